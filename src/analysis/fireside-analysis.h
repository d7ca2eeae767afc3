/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gio/gio.h>

#include "analysis/compare/fireside-comparison.h"
#include "analysis/query/fireside-metric-choice.h"
#include "analysis/table/fireside-calls.h"
#include "analysis/tree/fireside-stack-set.h"

/* The answer to a query on one or more runs, from which every view is made. It never changes, and
 * any thread may use it. The functions that make something take time, so the window calls them
 * from a worker. What the getters return lives as long as the analysis. */
#define FIRESIDE_TYPE_ANALYSIS (fireside_analysis_get_type ())
G_DECLARE_FINAL_TYPE (FiresideAnalysis, fireside_analysis, FIRESIDE, ANALYSIS, GObject)

/* @profiles is an array of FiresideProfile. If an @earlier analysis of the same ones is given, the
 * two share their catalog. Fails with FIRESIDE_ERROR_QUERY if the evidence does not allow what
 * the query asks. */
FiresideAnalysis *fireside_analysis_new (GPtrArray *profiles,
                                         const FiresideQuery *query,
                                         FiresideAnalysis *earlier,
                                         GCancellable *cancellable,
                                         GError **error);

const FiresideQuery *fireside_analysis_get_query (FiresideAnalysis *self);
FiresideCatalog *fireside_analysis_get_catalog (FiresideAnalysis *self);
const FiresideRun *fireside_analysis_get_runs (FiresideAnalysis *self, guint *n_runs);

/* How far the metrics of the runs measure the same thing. */
FiresideLikeness fireside_analysis_get_likeness (FiresideAnalysis *self);

/* The comparison of the runs, function by function, with its causes. It is NULL with one run. */
const FiresideComparison *fireside_analysis_get_comparison (FiresideAnalysis *self);

/* The evidence that all runs have. With arcs, flame graphs are estimated; with flat reports, they
 * and call trees go by module; with loose frames, there are none. */
FiresideEvidence fireside_analysis_get_evidence (FiresideAnalysis *self);

/* Whether tables, trees and calls are estimates too, as they are once arcs are transformed. */
gboolean fireside_analysis_is_estimated (FiresideAnalysis *self);

/* The table by function, which the first call completes. */
FiresideFunctionTable *fireside_analysis_get_table (FiresideAnalysis *self);

/* The top-down tree that flame graphs show, or NULL with loose frames. The first call makes it. */
FiresideCallTree *fireside_analysis_get_tree (FiresideAnalysis *self);
gboolean fireside_analysis_has_tree (FiresideAnalysis *self);

/* Makes both the table and the tree now, in the order that takes the least time and memory. */
void fireside_analysis_complete (FiresideAnalysis *self);

FiresideFunctionTable *fireside_analysis_make_table (FiresideAnalysis *self,
                                                     FiresideGrouping grouping);

/* Makes the table that the query gives in any @metric of the only run, and sets @run to that
 * metric's totals. Returns NULL if the metric's evidence does not allow the query. */
FiresideFunctionTable *fireside_analysis_make_table_in (FiresideAnalysis *self,
                                                        const FiresideMetric *metric,
                                                        FiresideGrouping grouping,
                                                        FiresideRun *run);

/* Whether the frames of a node, in any tree of this analysis, are inlined. */
FiresideInlining fireside_analysis_get_inlining (FiresideAnalysis *self,
                                                 const FiresideCallTree *tree,
                                                 guint32 node);

/* The next three functions fail, and say why, where the evidence supports no such thing. */

FiresideCallTree *fireside_analysis_make_flame_tree (FiresideAnalysis *self,
                                                     gboolean inverted,
                                                     GCancellable *cancellable,
                                                     GError **error);

/* The tree for the Call Tree view. It is that of the flame graph, unless
 * fireside_analysis_walks_arcs(). */
FiresideCallTree *fireside_analysis_make_call_tree (FiresideAnalysis *self,
                                                    gboolean inverted,
                                                    GCancellable *cancellable,
                                                    GError **error);
FiresideCalls *fireside_analysis_make_calls (FiresideAnalysis *self, guint32 entry, GError **error);

/* All calls, for evidence that has callers. */
FiresideArcs *fireside_analysis_make_arcs (FiresideAnalysis *self);

/* A run's stacks, numbered as in its profile, after the query's transforms. Those that survive have
 * a cost of 1. One more frame stands for the cost that is not listed. */
FiresideStackSet *fireside_analysis_shape_stacks (FiresideAnalysis *self, guint run);

/* Goes through a run by its members or threads. The analysis must outlive the result. Returns NULL
 * where the figures are estimated, as those of all members together only are. */
FiresideBreakdown *fireside_analysis_break_down (FiresideAnalysis *self,
                                                 guint run,
                                                 FiresideGrouping grouping);

/* What was skipped, cut or lost in a run, and what makes it doubtful, as translated sentences. */
const char *const *fireside_analysis_get_notes (FiresideAnalysis *self, guint run);

/* How long a whole run lasted, whatever the query leaves of it. */
const FiresideTiming *fireside_analysis_get_timing (FiresideAnalysis *self, guint run);

/* Whether the last run's stacks seem to be upside down. */
gboolean fireside_analysis_looks_reversed (FiresideAnalysis *self);

/* Whether call trees and calls come straight from the files' arcs, and so have call counts. */
gboolean fireside_analysis_walks_arcs (FiresideAnalysis *self);
