/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/table/fireside-function-table.h"
#include "analysis/tree/fireside-stack-set.h"

/* For the analysis, which fills in each run's column group in one of two ways. */

struct _FiresideFunctionTable
{
  FiresideFunctionTable *base; /* the table that owns all but the added columns; or NULL */
  GArray *added_columns;

  FiresideCatalog *catalog;
  FiresideGrouping grouping;
  guint n_runs;
  guint n_entries;
  FiresideFigures *figures;
  GHashTable *bounds; /* a FiresideProof by the address of the figures; or NULL */
  const FiresideColumn *columns;
  FiresideComparison *comparison;
  GDestroyNotify free_comparison;
  FiresideSpreads *spreads;
  gboolean is_about_spreads;
  guint n_columns;
  gboolean has_self;
  gboolean has_total;
  gboolean has_inlining;
};

/* What the arcs prove about the total of a function that has no row. */
typedef struct
{
  FiresideCost bound;
  gboolean is_leaf;
} FiresideProof;

static inline FiresideFigures *
fireside_function_table_at (FiresideFunctionTable *self, guint32 entry, guint run)
{
  return &self->figures[(gsize) entry * self->n_runs + run];
}

/* Returns the entry under which the table counts @entry. */
static inline guint32
fireside_function_table_row_of (FiresideFunctionTable *self, guint32 entry)
{
  return self->grouping == FIRESIDE_BY_FUNCTION
             ? entry
             : fireside_catalog_get_group (self->catalog, entry, self->grouping);
}

FiresideFunctionTable *fireside_function_table_new (FiresideCatalog *catalog,
                                                    const FiresideRun *runs,
                                                    guint n_runs,
                                                    FiresideGrouping grouping);

/* Returns a table that shares the figures of @base, which is complete, and has further @columns. It
 * keeps a reference to that array of FiresideColumn. */
FiresideFunctionTable *fireside_function_table_extend (FiresideFunctionTable *base,
                                                       GArray *columns);

/* From the @stacks of @source, which is the table's @run. */
void fireside_function_table_add_stacks (FiresideFunctionTable *self,
                                         guint run,
                                         const FiresideRun *source,
                                         const FiresideStackSet *stacks);

/* From the rows of the run's metric. The flags, either of which may be NULL, pick the threads to
 * take and the entries to leave out. Returns the sum of the known self costs taken. */
FiresideCost fireside_function_table_add_rows (FiresideFunctionTable *self,
                                               guint run,
                                               const FiresideRun *source,
                                               const guint8 *threads,
                                               const guint8 *dropped);

void fireside_function_table_add_unlisted (FiresideFunctionTable *self,
                                           guint run,
                                           FiresideCost cost);

/* Before runs are compared, this makes the figures unknown, and not zero, of each function that is
 * missing from a run which leaves functions out. */
void fireside_function_table_mark_missing (FiresideFunctionTable *self, const FiresideRun *runs);

/* Makes the table own the comparison of its runs. */
void fireside_function_table_take_comparison (FiresideFunctionTable *self,
                                              FiresideComparison *comparison,
                                              GDestroyNotify free_comparison);

void fireside_function_table_take_spreads (FiresideFunctionTable *self,
                                           FiresideSpreads *spreads,
                                           gboolean were_asked_for);
