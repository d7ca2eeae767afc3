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

  FiresideFunctionTable *table;
  gsize table_is_complete;      /* for g_once_init_enter() */
  FiresideCallTree *stack_tree; /* of the runs with stacks, real or estimated */
  FiresideCallTree *tree;
  FiresideArcs *arcs;
  GPtrArray *notes; /* a GStrv per run */
  GArray *timings;  /* a FiresideTiming per run */
  gboolean looks_reversed;
  gboolean is_only_for_table; /* so that no stacks need be estimated, and no spreads found */
};

/* Makes the stack tree, the runs' totals, and as much of the table as needs no walk of the tree. */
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
