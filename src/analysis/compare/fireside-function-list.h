/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/compare/fireside-comparison.h"

/* Puts the rows of a function table in order. Any thread may call. */

typedef enum
{
  FIRESIDE_SORT_SELF,
  FIRESIDE_SORT_TOTAL,
  FIRESIDE_SORT_NAME,
  FIRESIDE_SORT_MODULE,
  FIRESIDE_SORT_FILE,
  FIRESIDE_SORT_COLUMN,
  FIRESIDE_SORT_IMPORTANCE, /* causes first, then real changes, then the rest, each by size */
  FIRESIDE_SORT_RATIO,
  FIRESIDE_SORT_TOTAL_CHANGE, /* by size, whichever its direction */
  FIRESIDE_SORT_LEAST,
  FIRESIDE_SORT_MEAN,
  FIRESIDE_SORT_MOST,
  FIRESIDE_SORT_SAVING,
} FiresideSortKey;

typedef struct
{
  FiresideSortKey key;
  guint index; /* the run for a cost, which stands for its side if that has repeats; the column for
                  one of the format's own */
  gboolean ascending;
} FiresideSort;

/* Returns the default order: by importance in a comparison, and by what balance would save in a
 * table of spreads; else by self cost, or by total where no
 * self cost is known. */
FiresideSort fireside_sort_by_default (FiresideFunctionTable *table);

/* Returns the table's entries in order, as an array of guint32. Unknown values come last in either
 * direction, and the unlisted cost after them. @matches, if given, has a flag per entry, and only
 * flagged entries are listed. */
GArray *fireside_list_functions (FiresideFunctionTable *table,
                                 FiresideSort sort,
                                 const guint8 *matches);

/* Returns the first @limit of all entries, and then the unlisted cost, without sorting the rest. 0
 * is no limit. */
GArray *fireside_list_first_functions (FiresideFunctionTable *table,
                                       FiresideSort sort,
                                       guint limit);

/* Returns a copy of @entries, with only those flagged in @matches if that is given. */
GArray *fireside_filter_functions (const GArray *entries, const guint8 *matches);

/* Removes from @entries the rows that are not a cause and have no verdict. */
void fireside_keep_real_changes (GArray *entries, FiresideFunctionTable *table);

/* Fills in the self cost or the total of @entry in each run. A range counts as unknown. */
void fireside_get_costs (FiresideFunctionTable *table,
                         guint32 entry,
                         gboolean of_total,
                         FiresideCost *costs);

/* Returns the change in an entry's total, in a table of several runs. */
FiresideChange fireside_judge_total (FiresideFunctionTable *table, guint32 entry);

/* Returns the figure of an entry's spread that @key, one of the last four, sorts by. */
double fireside_get_spread_figure (FiresideFunctionTable *table,
                                   guint32 entry,
                                   FiresideSortKey key);
