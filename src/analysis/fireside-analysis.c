/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/fireside-analysis-private.h"

#include <glib/gi18n.h>

#include "analysis/compare/fireside-causes.h"
#include "analysis/compare/fireside-elapsed.h"
#include "analysis/compare/fireside-outcome.h"
#include "analysis/query/fireside-soundness.h"
#include "analysis/table/fireside-estimate.h"
#include "analysis/table/fireside-function-table-private.h"
#include "analysis/tree/fireside-call-tree-private.h"
#include "base/fireside-error.h"

G_DEFINE_FINAL_TYPE (FiresideAnalysis, fireside_analysis, G_TYPE_OBJECT)

static void
fireside_analysis_finalize (GObject *object)
{
  FiresideAnalysis *self = FIRESIDE_ANALYSIS (object);

  for (guint run = 0; self->sets != NULL && run < self->n_runs; run++)
    g_clear_pointer (&self->sets[run], fireside_stack_set_free);
  g_clear_pointer (&self->sets, g_free);
  g_mutex_clear (&self->sets_lock);
  g_clear_pointer (&self->query, fireside_query_free);
  g_clear_pointer (&self->catalog, fireside_catalog_unref);
  fireside_run_set_clear (&self->run_set);
  g_clear_pointer (&self->matches, g_ptr_array_unref);
  g_clear_pointer (&self->dropped, g_free);
  g_clear_pointer (&self->table, fireside_function_table_unref);
  g_clear_pointer (&self->tree, fireside_call_tree_unref);
  g_clear_pointer (&self->arcs, fireside_arcs_unref);
  g_clear_pointer (&self->notes, g_ptr_array_unref);
  g_clear_pointer (&self->timings, g_array_unref);

  G_OBJECT_CLASS (fireside_analysis_parent_class)->finalize (object);
}

static void
fireside_analysis_class_init (FiresideAnalysisClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fireside_analysis_finalize;
}

static void
fireside_analysis_init (FiresideAnalysis *self)
{
  self->matches = g_ptr_array_new_with_free_func (g_free);
  g_mutex_init (&self->sets_lock);
}

static void
list_arcs (FiresideAnalysis *self)
{
  gboolean only_arcs = !self->is_estimated;

  for (guint run = 0; run < self->n_runs; run++)
    only_arcs &= self->runs[run].metric->evidence == FIRESIDE_EVIDENCE_ARCS;
  if (only_arcs)
    self->arcs = fireside_arcs_new (self->catalog, self->runs, 0, self->n_runs);
}

static void
list_notes (FiresideAnalysis *self, FiresideAnalysis *earlier)
{
  gboolean is_same = earlier != NULL && earlier->catalog == self->catalog;

  for (guint run = 0; is_same && run < self->n_runs; run++)
    is_same = earlier->runs[run].metric == self->runs[run].metric;
  if (is_same)
    {
      self->notes = g_ptr_array_ref (earlier->notes);
      self->looks_reversed = earlier->looks_reversed;
      return;
    }

  self->notes = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);
  for (guint run = 0; run < self->n_runs; run++)
    g_ptr_array_add (self->notes,
                     fireside_list_run_notes (self->runs[run].profile, self->runs[run].metric,
                                              &self->looks_reversed));
}

static void
measure_timings (FiresideAnalysis *self, FiresideAnalysis *earlier)
{
  if (earlier != NULL && earlier->catalog == self->catalog)
    {
      self->timings = g_array_ref (earlier->timings);
      return;
    }

  self->timings = g_array_new (FALSE, FALSE, sizeof (FiresideTiming));
  for (guint run = 0; run < self->n_runs; run++)
    {
      FiresideTiming timing = fireside_measure_timing (self->runs[run].profile);

      g_array_append_val (self->timings, timing);
    }
}

static gboolean
make_catalog (FiresideAnalysis *self,
              GPtrArray *profiles,
              FiresideAnalysis *earlier,
              GError **error)
{
  g_autofree FiresideSide *sides = g_new (FiresideSide, self->n_runs);
  FiresideCatalogOptions options = { (self->query->switches & FIRESIDE_MERGE_CLONES) != 0, sides,
                                     (const char *const *) self->query->pairs,
                                     (self->query->switches & FIRESIDE_MERGE_TEMPLATES) != 0 };

  for (guint run = 0; run < self->n_runs; run++)
    sides[run] = self->runs[run].side;

  if (earlier != NULL && fireside_catalog_is_for (earlier->catalog, profiles, &options))
    self->catalog = fireside_catalog_ref (earlier->catalog);
  else
    self->catalog = fireside_catalog_new (profiles, &options, error);
  return self->catalog != NULL;
}

/* Returns an analysis that has its runs and its catalog, but no costs yet. */
static FiresideAnalysis *
prepare (GPtrArray *profiles,
         const FiresideQuery *query,
         FiresideAnalysis *earlier,
         GCancellable *cancellable,
         GError **error)
{
  g_autoptr (FiresideAnalysis) self = g_object_new (FIRESIDE_TYPE_ANALYSIS, NULL);

  self->query = fireside_query_copy (query);
  if (!fireside_run_set_init (&self->run_set, profiles, query,
                              earlier != NULL ? &earlier->run_set : NULL, cancellable, error))
    return NULL;

  self->runs = self->run_set.runs;
  self->n_runs = self->run_set.n_runs;

  for (guint run = 0; run < self->n_runs; run++)
    self->evidence = fireside_evidence_intersect (self->evidence, self->runs[run].metric->evidence);

  if (!fireside_run_set_check_memory (&self->run_set, 0, error)
      || !make_catalog (self, self->run_set.profiles, earlier, error)
      || !fireside_run_set_check_memory (&self->run_set,
                                         fireside_catalog_get_n_entries (self->catalog), error))
    return NULL;
  return g_steal_pointer (&self);
}

FiresideAnalysis *
fireside_analysis_new (GPtrArray *profiles,
                       const FiresideQuery *query,
                       FiresideAnalysis *earlier,
                       GCancellable *cancellable,
                       GError **error)
{
  g_autoptr (FiresideAnalysis) self = NULL;

  g_return_val_if_fail (profiles != NULL && profiles->len > 0, NULL);

  self = prepare (profiles, query, earlier, cancellable, error);
  if (self == NULL)
    return NULL;

  list_notes (self, earlier);
  measure_timings (self, earlier);
  if (!fireside_analysis_work_out_costs (self, cancellable, error))
    return NULL;

  list_arcs (self);
  return g_steal_pointer (&self);
}

FiresideFunctionTable *
fireside_analysis_make_table_in (FiresideAnalysis *self,
                                 const FiresideMetric *metric,
                                 FiresideGrouping grouping,
                                 FiresideRun *run)
{
  g_autoptr (FiresideQuery) query = fireside_query_copy (self->query);
  g_autoptr (FiresideAnalysis) other = NULL;

  if (metric == self->runs->metric)
    {
      *run = *self->runs;
      return fireside_analysis_make_table (self, grouping);
    }

  g_free (query->metric);
  query->metric = g_strdup (metric->name);
  other = prepare (self->run_set.given, query, self, NULL, NULL);
  if (other == NULL)
    return NULL;

  other->is_only_for_table = TRUE;
  if (!fireside_analysis_work_out_costs (other, NULL, NULL))
    return NULL;

  *run = (FiresideRun){ other->runs->profile, self->runs->name,      metric,
                        other->runs->total,   other->runs->unlisted, other->runs->n_samples };
  return fireside_analysis_make_table (other, grouping);
}

const FiresideQuery *
fireside_analysis_get_query (FiresideAnalysis *self)
{
  return self->query;
}

FiresideCatalog *
fireside_analysis_get_catalog (FiresideAnalysis *self)
{
  return self->catalog;
}

const FiresideRun *
fireside_analysis_get_runs (FiresideAnalysis *self, guint *n_runs)
{
  if (n_runs != NULL)
    *n_runs = self->n_runs;
  return self->runs;
}

FiresideLikeness
fireside_analysis_get_likeness (FiresideAnalysis *self)
{
  return self->run_set.likeness;
}

const FiresideComparison *
fireside_analysis_get_comparison (FiresideAnalysis *self)
{
  return self->n_runs > 1
             ? fireside_function_table_get_comparison (fireside_analysis_get_table (self))
             : NULL;
}

FiresideEvidence
fireside_analysis_get_evidence (FiresideAnalysis *self)
{
  return self->evidence;
}

gboolean
fireside_analysis_is_estimated (FiresideAnalysis *self)
{
  return self->is_estimated;
}

static FiresideComparison *
compare_rows (FiresideAnalysis *self, FiresideFunctionTable *table)
{
  FiresideComparison *comparison;

  fireside_function_table_mark_missing (table, self->runs);
  comparison = fireside_comparison_new (table, self->runs, self->n_runs, self->run_set.by_share);
  fireside_function_table_take_comparison (table, comparison,
                                           (GDestroyNotify) fireside_comparison_free);
  return comparison;
}

static void
compare (FiresideAnalysis *self)
{
  FiresideComparison *comparison = compare_rows (self, self->table);

  fireside_settle_total (comparison);
  fireside_find_causes (comparison, self->table,
                        fireside_evidence_has_callers (self->evidence)
                            ? fireside_analysis_get_tree_of_stacks (self)
                            : NULL,
                        self->arcs);
  fireside_settle_elapsed (comparison, self->catalog, fireside_analysis_get_timing (self, 0));
  fireside_settle_outcome (comparison);
}

FiresideBreakdown *
fireside_analysis_break_down (FiresideAnalysis *self, guint run, FiresideGrouping grouping)
{
  if (self->is_estimated && self->query->transforms->len > 0)
    return NULL;
  return fireside_breakdown_new (self->catalog, self->runs, run, self->query, grouping,
                                 fireside_metric_has_samples (self->runs[run].metric)
                                     ? fireside_analysis_shape_stacks (self, run)
                                     : NULL,
                                 self->dropped);
}

static void
add_spreads (FiresideAnalysis *self, FiresideFunctionTable *table)
{
  gboolean are_asked_for = (self->query->switches & FIRESIDE_SPREAD) != 0;
  g_autoptr (FiresideBreakdown) breakdown = NULL;

  if (self->is_only_for_table)
    return;
  if (are_asked_for || fireside_profile_get_sum_kind (self->runs->profile) != FIRESIDE_SUM_NONE)
    breakdown =
        fireside_analysis_break_down (self, 0, fireside_function_table_get_grouping (table));
  if (breakdown != NULL)
    fireside_function_table_take_spreads (
        table,
        fireside_spreads_new (breakdown, self->catalog, self->runs,
                              (self->query->switches & FIRESIDE_SPREAD_OF_TOTAL) != 0
                                  || !fireside_function_table_has_self (table)),
        are_asked_for);
}

FiresideFunctionTable *
fireside_analysis_get_table (FiresideAnalysis *self)
{
  /* This takes a walk over all stacks, which a flame graph alone can do without. */
  if (g_once_init_enter (&self->table_is_complete))
    {
      for (guint run = 0; run < self->n_runs; run++)
        if (fireside_analysis_goes_by_stacks (self, run))
          fireside_analysis_add_stacks (self, self->table, run);
      if (self->n_runs > 1)
        compare (self);
      else
        add_spreads (self, self->table);
      g_once_init_leave (&self->table_is_complete, TRUE);
    }
  return self->table;
}

/* Whether the tree shows the runs' stacks, and not their functions by module. */
static gboolean
has_tree_of_stacks (FiresideAnalysis *self)
{
  return fireside_evidence_has_callers (self->evidence)
         || (self->query->switches & FIRESIDE_SPLIT_THREADS) != 0;
}

gboolean
fireside_analysis_has_tree (FiresideAnalysis *self)
{
  return has_tree_of_stacks (self) || self->evidence == FIRESIDE_EVIDENCE_FLAT;
}

static FiresideCallTree *
get_tree_of_modules (FiresideAnalysis *self)
{
  if (g_once_init_enter (&self->tree))
    {
      FiresideFunctionTable *table = fireside_analysis_get_table (self);
      g_autoptr (GPtrArray) sets =
          g_ptr_array_new_with_free_func ((GDestroyNotify) fireside_stack_set_free);

      for (guint run = 0; run < self->n_runs; run++)
        g_ptr_array_add (sets, fireside_stack_by_module (table, self->runs, run));
      g_once_init_leave (&self->tree,
                         fireside_call_tree_new_from_stacks (self->catalog, self->runs, sets));
    }
  return self->tree;
}

FiresideCallTree *
fireside_analysis_get_tree (FiresideAnalysis *self)
{
  if (has_tree_of_stacks (self))
    return fireside_analysis_get_tree_of_stacks (self);
  return fireside_analysis_has_tree (self) ? get_tree_of_modules (self) : NULL;
}

void
fireside_analysis_complete (FiresideAnalysis *self)
{
  /* The table comes first, since the tree uses up the stacks that both are made of. */
  fireside_analysis_get_table (self);
  fireside_analysis_get_tree (self);
}

FiresideInlining
fireside_analysis_get_inlining (FiresideAnalysis *self, const FiresideCallTree *tree, guint32 node)
{
  gboolean has_any = FALSE;

  for (guint run = 0; run < self->n_runs; run++)
    has_any |= fireside_profile_has_inlining (self->runs[run].profile);
  if (!has_any || tree->nodes[node].entry == FIRESIDE_NONE)
    return 0;
  if (has_tree_of_stacks (self) && tree == fireside_analysis_get_tree (self))
    return tree->nodes[node].inlining;

  /* Other trees keep no marks, but what holds for all frames of a function holds for theirs. */
  return fireside_function_table_get_inlining (fireside_analysis_get_table (self),
                                               tree->nodes[node].entry)
                 == FIRESIDE_INLINED
             ? FIRESIDE_INLINED
             : 0;
}

gboolean
fireside_analysis_walks_arcs (FiresideAnalysis *self)
{
  return self->arcs != NULL;
}

FiresideFunctionTable *
fireside_analysis_make_table (FiresideAnalysis *self, FiresideGrouping grouping)
{
  FiresideFunctionTable *table;

  if (grouping == FIRESIDE_BY_FUNCTION)
    return fireside_function_table_ref (fireside_analysis_get_table (self));

  table = fireside_function_table_new (self->catalog, self->runs, self->n_runs, grouping);
  for (guint run = 0; run < self->n_runs; run++)
    {
      if (fireside_analysis_goes_by_stacks (self, run))
        {
          fireside_analysis_add_stacks (self, table, run);
        }
      else
        {
          fireside_analysis_add_rows (self, table, run, self->dropped);
          fireside_function_table_add_unlisted (table, run, self->runs[run].unlisted);
        }
    }

  if (self->n_runs > 1)
    compare_rows (self, table);
  else
    add_spreads (self, table);
  return table;
}

FiresideCallTree *
fireside_analysis_make_flame_tree (FiresideAnalysis *self,
                                   gboolean inverted,
                                   GCancellable *cancellable,
                                   GError **error)
{
  FiresideCallTree *tree = fireside_analysis_get_tree (self);

  if (tree == NULL)
    {
      g_set_error_literal (error, FIRESIDE_ERROR, FIRESIDE_ERROR_QUERY,
                           _ ("This is only the text of a flame graph. It gives the total of each "
                              "frame, but not who calls whom, so any tree would be a guess."));
      return NULL;
    }

  return inverted ? fireside_call_tree_new_inverted (tree, cancellable)
                  : fireside_call_tree_ref (tree);
}

FiresideCallTree *
fireside_analysis_make_call_tree (FiresideAnalysis *self,
                                  gboolean inverted,
                                  GCancellable *cancellable,
                                  GError **error)
{
  FiresideFunctionTable *table = fireside_analysis_get_table (self);

  if (self->arcs != NULL)
    return fireside_arcs_walk (self->arcs, table, self->runs, inverted);
  return fireside_analysis_make_flame_tree (self, inverted, cancellable, error);
}

FiresideCalls *
fireside_analysis_make_calls (FiresideAnalysis *self, guint32 entry, GError **error)
{
  if (!fireside_evidence_has_callers (self->evidence))
    {
      g_set_error_literal (error, FIRESIDE_ERROR, FIRESIDE_ERROR_QUERY,
                           _ ("This report does not say who calls whom."));
      return NULL;
    }

  if (self->arcs != NULL)
    return fireside_calls_new_from_arcs (self->arcs, self->runs, entry);
  return fireside_calls_new_from_tree (fireside_analysis_get_tree (self), entry);
}

FiresideArcs *
fireside_analysis_make_arcs (FiresideAnalysis *self)
{
  return self->arcs != NULL ? fireside_arcs_ref (self->arcs)
                            : fireside_arcs_new_from_tree (fireside_analysis_get_tree (self), NULL);
}

const char *const *
fireside_analysis_get_notes (FiresideAnalysis *self, guint run)
{
  return self->notes->pdata[run];
}

const FiresideTiming *
fireside_analysis_get_timing (FiresideAnalysis *self, guint run)
{
  return &g_array_index (self->timings, FiresideTiming, run);
}

gboolean
fireside_analysis_looks_reversed (FiresideAnalysis *self)
{
  return self->looks_reversed;
}
