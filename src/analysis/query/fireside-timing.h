/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/catalog/fireside-catalog.h"

/* How long a whole run lasted, and what its threads did in that time. Times are in seconds, and NaN
 * where the recording does not tell them. Any thread may call. */

#define FIRESIDE_METRIC_OFF_CPU "off-cpu"
#define FIRESIDE_COMMAND_FOR_WAITS                                                                 \
  "perf record -g --switch-events -e cpu-clock -e context-switches/period=1/"

typedef enum
{
  FIRESIDE_ELAPSED_OF_SAMPLES, /* from the first sample to the last, so the run may be longer */
  FIRESIDE_ELAPSED_OF_SWITCHES,
  FIRESIDE_ELAPSED_STATED,
} FiresideElapsedSource;

typedef struct
{
  double elapsed;
  FiresideElapsedSource source;
  double cpu;
  double stalled;   /* while no thread was running or ready to run */
  double contended; /* while some thread was ready to run, but had no processor */
} FiresideTiming;

FiresideTiming fireside_measure_timing (FiresideProfile *profile);

/* Whether the metric is CPU time or cycles, or counts the samples of either. */
gboolean fireside_metric_is_on_cpu (const FiresideMetric *metric);

/* Whether the metric includes time in which threads waited. */
gboolean fireside_metric_has_waits (const FiresideMetric *metric);

/* Returns the metric that has the run's waits with their stacks, or NULL. */
const FiresideMetric *fireside_find_waits (FiresideProfile *profile);

/* Whether the function is no code, but the leaf under which a thread waited, unless it is known to
 * have been preempted. */
gboolean fireside_is_wait_leaf (const FiresideFunction *function);

/* The function that waits is the innermost one that is not the system's; failing that, the
 * innermost one outside the kernel. This returns whether @entry takes that place from @outer, which
 * has it among its callers, or is FIRESIDE_NONE. */
gboolean fireside_is_likelier_waiter (FiresideCatalog *catalog, guint32 entry, guint32 outer);
