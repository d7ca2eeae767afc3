/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/table/fireside-spread.h"
#include "analysis/tree/fireside-call-tree.h"

/* The figures of each function, module or file, with a column group per run. Once an analysis has
 * handed it out it never changes, and any thread may read it. */
typedef struct _FiresideFunctionTable FiresideFunctionTable;

typedef struct _FiresideComparison FiresideComparison;

/* For an entry that is not in the run, the costs are zero, or unknown if the run leaves functions
 * out. */
typedef struct
{
  FiresideCost self;
  FiresideCost total;     /* counts recursion once; the lower bound of a range */
  FiresideCost total_max; /* differs from total only in a range */
  gint64 samples : 61;    /* behind the self cost, where the run counts samples */
  guint64 inlining : 2;   /* a FiresideInlining */
  guint64 is_present : 1;
} FiresideFigures;

FiresideFunctionTable *fireside_function_table_ref (FiresideFunctionTable *self);
void fireside_function_table_unref (FiresideFunctionTable *self);

FiresideCatalog *fireside_function_table_get_catalog (FiresideFunctionTable *self);
FiresideGrouping fireside_function_table_get_grouping (FiresideFunctionTable *self);

const FiresideFigures *fireside_function_table_get (FiresideFunctionTable *self,
                                                    guint32 entry,
                                                    guint run);

/* For a function whose total is unknown, the least that its arcs prove; or FIRESIDE_UNKNOWN. */
FiresideCost fireside_function_table_get_bound (FiresideFunctionTable *self,
                                                guint32 entry,
                                                guint run);

/* Whether it has such a bound and calls nothing that is listed, so that the cost may all be its
 * own. */
gboolean fireside_function_table_is_bounded_leaf (FiresideFunctionTable *self,
                                                  guint32 entry,
                                                  guint run);

/* What changed, if there are several runs; else NULL. */
const FiresideComparison *fireside_function_table_get_comparison (FiresideFunctionTable *self);

/* How the costs are spread, in the table of one sum or where the query asks for that; else NULL. */
const FiresideSpreads *fireside_function_table_get_spreads (FiresideFunctionTable *self);

/* Whether the query asked for them, so that they are what the table is about. */
gboolean fireside_function_table_is_about_spreads (FiresideFunctionTable *self);

/* How a function's frames came about, in all runs together. */
FiresideInlining fireside_function_table_get_inlining (FiresideFunctionTable *self, guint32 entry);
gboolean fireside_function_table_has_inlining (FiresideFunctionTable *self);

/* Whether any run has the entry. */
gboolean fireside_function_table_has (FiresideFunctionTable *self, guint32 entry);

/* Whether any entry has a known self cost, or a known total. */
gboolean fireside_function_table_has_self (FiresideFunctionTable *self);
gboolean fireside_function_table_has_total (FiresideFunctionTable *self);

/* The format's own columns, which only a single run's table of functions has. Their cells go by
 * entry; use fireside_function_table_get_cell(). */
const FiresideColumn *fireside_function_table_get_columns (FiresideFunctionTable *self,
                                                           guint *n_columns);
FiresideCell fireside_function_table_get_cell (FiresideFunctionTable *self,
                                               guint32 entry,
                                               guint column);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideFunctionTable, fireside_function_table_unref)
