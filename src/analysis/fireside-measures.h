/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/fireside-analysis.h"

/* All that can be said in figures of a function in a single run: its cost in each metric, its
 * instructions per cycle and its cost per call. They follow the query of their analysis, and a
 * comparison has none. A metric's figures are worked out when they are first needed, which takes
 * time. Any thread may call. */
typedef struct _FiresideMeasures FiresideMeasures;

/* The id of a column is that of its measure for the self cost, and has this prefix for the total.
 */
#define FIRESIDE_TOTAL_PREFIX "total:"

typedef struct
{
  const char *id; /* a metric's name, "ipc" or "per-call" */
  char *name;     /* short, for the title of a column; not yet printable */
  char *label;    /* longer; not yet printable */
  FiresideUnit unit;
  const FiresideMetric *metric; /* NULL for a ratio */
} FiresideMeasure;

/* This is quick. */
FiresideMeasures *fireside_measures_new (FiresideAnalysis *analysis);
void fireside_measures_free (FiresideMeasures *self);

const FiresideMeasure *fireside_measures_list (FiresideMeasures *self, guint *n_measures);

/* Returns the measure of a column's id, or NULL. */
const FiresideMeasure *fireside_measures_find (FiresideMeasures *self,
                                               const char *column,
                                               gboolean *of_total);

/* Returns the figure of @entry in base units, or NaN where it is unknown or only a range. */
double fireside_measures_get (FiresideMeasures *self,
                              const FiresideMeasure *measure,
                              FiresideGrouping grouping,
                              guint32 entry,
                              gboolean of_total);

/* Returns what the shares of a metric are of, or NaN for a ratio. */
double fireside_measures_get_whole (FiresideMeasures *self,
                                    const FiresideMeasure *measure,
                                    FiresideGrouping grouping);

/* Returns the analysis's table with further @columns, which are ids or NULL. Those that the run
 * lacks are left out. */
FiresideFunctionTable *fireside_measures_make_table (FiresideMeasures *self,
                                                     FiresideGrouping grouping,
                                                     const char *const *columns);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideMeasures, fireside_measures_free)
