/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "formats/perf-data/fireside-perf-tasks.h"
#include "io/fireside-input.h"

/* Weighs the samples of a recording, and keeps them until their stacks have names and their events
 * can become metrics. It runs on the reader's thread. */
typedef struct _FiresidePerfMetrics FiresidePerfMetrics;

/* @header and @tasks must outlive the result. */
FiresidePerfMetrics *fireside_perf_metrics_new (FiresidePerfFile *header, FiresidePerfTasks *tasks);
void fireside_perf_metrics_free (FiresidePerfMetrics *self);

/* Adds a sample. Samples must come in order of time. @stack is any number by which the calling code
 * knows the stack. */
void fireside_perf_metrics_add (FiresidePerfMetrics *self,
                                guint32 event,
                                const FiresidePerfSample *sample,
                                guint32 stack);

/* Notes what a record other than a sample says of when its thread ran. */
void fireside_perf_metrics_add_record (FiresidePerfMetrics *self, const FiresidePerfRecord *record);

/* Returns how many bytes the samples take. */
gsize fireside_perf_metrics_get_size (FiresidePerfMetrics *self);

/* Hands the samples to the header's builder. @stacks maps the numbers that were passed as @stack to
 * the builder's stacks. */
void fireside_perf_metrics_finish (FiresidePerfMetrics *self,
                                   FiresideInput *input,
                                   const guint32 *stacks,
                                   const guint32 *traces);
