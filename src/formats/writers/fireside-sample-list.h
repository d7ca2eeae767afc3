/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/fireside-analysis.h"

/* A sample list is what a query leaves of one run, as the writers need it: stacks with their
 * weights. Unlike a call tree, it can keep threads, times, lines and several metrics apart. It
 * borrows from its analysis, and belongs to the thread that made it. */

/* These flags say what the target format can hold. Samples that differ in nothing else are added
 * up. */
typedef enum
{
  FIRESIDE_KEEP_THREADS = 1 << 0,
  FIRESIDE_KEEP_TIMES = 1 << 1,
  FIRESIDE_KEEP_LINES = 1 << 2,
  FIRESIDE_KEEP_METRICS = 1 << 3,      /* all metrics that share the chosen one's samples */
  FIRESIDE_KEEP_JIT_INLINING = 1 << 4, /* an inlined frame of JIT code has the location 1 */
} FiresideKeep;

typedef struct
{
  const FiresideMetric *metric;
  const char *unit; /* as pprof spells it, such as "nanoseconds" */
  guint decimals;   /* of the weights, in that unit */
  GArray *weights;  /* a FiresideCost per sample of the list */

  /*< private >*/
  FiresideCost factor;
} FiresideSampleListColumn;

typedef struct
{
  const FiresideRun *run;
  FiresideCatalog *catalog;
  FiresideStackTree tree; /* whose functions are entries of the catalog */
  GArray *samples;        /* FiresideSample, never empty, in the file's order */
  GArray *columns;        /* FiresideSampleListColumn */

  /*< private >*/
  GArray *path;
} FiresideSampleList;

/* Lists the samples of the only run of @analysis. The unlisted cost becomes a stack of its own, and
 * a sentence in @notes. */
FiresideSampleList *fireside_sample_list_new (FiresideAnalysis *analysis,
                                              FiresideKeep keep,
                                              GPtrArray *notes,
                                              GError **error);
void fireside_sample_list_free (FiresideSampleList *self);

/* Returns the frames of a sample as indexes into the tree, leaf first. The array is valid until the
 * next call. */
const guint32 *fireside_sample_list_trace (FiresideSampleList *self, guint sample, guint *depth);

/* Appends @weight exactly, in the column's unit. */
void fireside_sample_list_column_print (const FiresideSampleListColumn *column,
                                        FiresideCost weight,
                                        GString *text);

static inline FiresideSampleListColumn *
fireside_sample_list_get_column (const FiresideSampleList *self, guint column)
{
  return &g_array_index (self->columns, FiresideSampleListColumn, column);
}

static inline FiresideCost
fireside_sample_list_get_weight (const FiresideSampleList *self, guint column, guint sample)
{
  return g_array_index (fireside_sample_list_get_column (self, column)->weights, FiresideCost,
                        sample);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideSampleList, fireside_sample_list_free)

/* Returns the name of an entry as a new string, with its signature if only that tells it from
 * another. */
char *fireside_sample_list_get_name (const FiresideSampleList *self, guint32 entry);
