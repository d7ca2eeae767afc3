/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/compare/fireside-run-set.h"
#include "analysis/fireside-analysis.h"

/* Shared by fireside-analysis.c and fireside-analysis-costs.c, which applies the query. */
struct _FiresideAnalysis
{
  GObject parent_instance;

  FiresideQuery *query;
  FiresideCatalog *catalog;
  FiresideRunSet run_set;
  FiresideRun *runs; /* those of the set */
  guint n_runs;
  FiresideEvidence evidence;
  gboolean is_estimated;

  GPtrArray *matches; /* for each transform, a flag per entry */
  guint8 *dropped;    /* the entries that any of them drops */

  /* The totals are added up from a stack set for each run that goes by stacks. Tables read those
   * sets, until the tree uses them up; a later table collects them again. */
  FiresideStackSet **sets; /* by run; any may be NULL */
  GMutex sets_lock;

  FiresideFunctionTable *table;
  gsize table_is_complete; /* for g_once_init_enter() */
  FiresideCallTree *tree;  /* NULL until it is first asked for */
  FiresideArcs *arcs;
  GPtrArray *notes; /* a GStrv per run */
  GArray *timings;  /* a FiresideTiming per run */
  gboolean looks_reversed;
  gboolean is_only_for_table; /* so that no spreads need be found */
};

/* Works out the runs' totals, and the table's figures for the runs that do not go by stacks. */
gboolean fireside_analysis_work_out_costs (FiresideAnalysis *self,
                                           GCancellable *cancellable,
                                           GError **error);

/* Whether a run's figures are read off stacks, rather than taken from its rows. */
gboolean fireside_analysis_goes_by_stacks (FiresideAnalysis *self, guint run);

/* Adds the rows of the query's threads to @table, and returns the sum of their known self costs. */
FiresideCost fireside_analysis_add_rows (FiresideAnalysis *self,
                                         FiresideFunctionTable *table,
                                         guint run,
                                         const guint8 *dropped);

/* Adds the figures of a run that goes by stacks to @table. */
void fireside_analysis_add_stacks (FiresideAnalysis *self, FiresideFunctionTable *table, guint run);

/* The tree of the runs' stacks, real or estimated. The first call makes it, and uses up the sets.
 */
FiresideCallTree *fireside_analysis_get_tree_of_stacks (FiresideAnalysis *self);
