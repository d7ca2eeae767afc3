/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/fireside-analysis.h"
#include "render/text/fireside-number.h"

/* Sentences for metrics of memory, which is held or leaked rather than spent. Any thread may
 * call. */

typedef enum
{
  FIRESIDE_MEMORY_NONE,
  FIRESIDE_MEMORY_PEAK,
  FIRESIDE_MEMORY_IN_USE,
  FIRESIDE_MEMORY_LEAKED,
  FIRESIDE_MEMORY_ALLOCATED,
  FIRESIDE_MEMORY_ALLOCATIONS,
} FiresideMemoryKind;

/* Returns what of memory @metric measures, if anything. */
FiresideMemoryKind fireside_get_memory_kind (const FiresideMetric *metric);

/* "26% more memory at the peak", for a @ratio of "26% more". That of allocations is "26% more
 * often". */
char *fireside_describe_memory_total (FiresideMemoryKind kind, const char *ratio);

/* "load holds 2 MB more". */
char *fireside_describe_memory_change (FiresideMemoryKind kind,
                                       const char *subject,
                                       const char *amount,
                                       gboolean has_grown);

/* Containers allocate on behalf of their users, so the functions with the most self cost say
 * little. This names the user's functions that they work for, in new, printable text. It is NULL
 * unless
 * @analysis is of one run's memory, most of which libraries allocated. */
char *fireside_describe_holders (FiresideAnalysis *analysis, FiresideNumbers style);
