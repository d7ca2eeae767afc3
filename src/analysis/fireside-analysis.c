/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/fireside-analysis.h"

#include <glib/gi18n.h>

#include "analysis/compare/fireside-causes.h"
#include "analysis/compare/fireside-outcome.h"
#include "analysis/compare/fireside-run-set.h"
#include "analysis/query/fireside-soundness.h"
#include "analysis/table/fireside-estimate.h"
#include "analysis/table/fireside-function-table-private.h"
#include "analysis/transforms/fireside-transform.h"
#include "analysis/tree/fireside-call-tree-private.h"
#include "analysis/tree/fireside-thread-split.h"
#include "base/fireside-error.h"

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
  gboolean looks_reversed;
};

G_DEFINE_FINAL_TYPE (FiresideAnalysis, fireside_analysis, G_TYPE_OBJECT)

static void
fireside_analysis_finalize (GObject *object)
{
  FiresideAnalysis *self = FIRESIDE_ANALYSIS (object);

  g_clear_pointer (&self->query, fireside_query_free);
  g_clear_pointer (&self->catalog, fireside_catalog_unref);
  fireside_run_set_clear (&self->run_set);
  g_clear_pointer (&self->matches, g_ptr_array_unref);
  g_clear_pointer (&self->dropped, g_free);
  g_clear_pointer (&self->table, fireside_function_table_unref);
  g_clear_pointer (&self->stack_tree, fireside_call_tree_unref);
  g_clear_pointer (&self->tree, fireside_call_tree_unref);
  g_clear_pointer (&self->arcs, fireside_arcs_unref);
  g_clear_pointer (&self->notes, g_ptr_array_unref);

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
}

static const FiresideTransform *
get_transform (FiresideAnalysis *self, guint index)
{
  return &g_array_index (self->query->transforms, FiresideTransform, index);
}

static gboolean
match_transforms (FiresideAnalysis *self, GCancellable *cancellable, GError **error)
{
  guint n_entries = fireside_catalog_get_n_entries (self->catalog);

  for (guint i = 0; i < self->query->transforms->len; i++)
    {
      const FiresideTransform *transform = get_transform (self, i);
      guint8 *matches = transform->kind->match (transform, self->catalog, cancellable, error);

      if (matches == NULL)
        return FALSE;
      g_ptr_array_add (self->matches, matches);

      if (!transform->kind->drops_stacks)
        continue;
      if (self->dropped == NULL)
        self->dropped = g_new0 (guint8, n_entries);
      for (guint entry = 0; entry < n_entries; entry++)
        self->dropped[entry] |= matches[entry];
    }
  return TRUE;
}

static void
transform (FiresideAnalysis *self, FiresideStackSet *stacks)
{
  for (guint i = 0; i < self->matches->len; i++)
    get_transform (self, i)->kind->apply (get_transform (self, i), self->catalog,
                                          self->matches->pdata[i], stacks);
}

FiresideStackSet *
fireside_analysis_shape_stacks (FiresideAnalysis *self, guint run)
{
  FiresideStackSet *stacks = fireside_stack_set_new_from_stacks (
      &self->runs[run], fireside_catalog_get_entries_of_run (self->catalog, run));

  fireside_stack_set_add_unlisted (stacks, self->catalog, 1);
  transform (self, stacks);
  return stacks;
}

/* Whether a run's figures are read off stacks, rather than taken from its rows. */
static gboolean
goes_by_stacks (FiresideAnalysis *self, guint run)
{
  const FiresideMetric *metric = self->runs[run].metric;

  return fireside_metric_has_samples (metric)
         || (metric->evidence == FIRESIDE_EVIDENCE_ARCS
             && (self->query->transforms->len > 0
                 || (self->query->switches & FIRESIDE_SPLIT_THREADS) != 0));
}

static FiresideCost
add_rows (FiresideAnalysis *self, FiresideFunctionTable *table, guint run, const guint8 *dropped)
{
  g_autofree guint8 *threads = fireside_select_threads (self->runs[run].profile, self->query);

  return fireside_function_table_add_rows (table, run, &self->runs[run], threads, dropped);
}

/* Nobody knows which threads the cost that is not listed belongs to. */
static FiresideCost
get_unlisted (FiresideAnalysis *self, const FiresideRun *run)
{
  return self->query->threads->len > 0 || fireside_query_has_time_range (self->query)
             ? 0
             : run->metric->unlisted;
}

/* Returns stand-ins for the stacks of one thread of a run that has rows. */
static FiresideStackSet *
stack_rows_of_thread (FiresideAnalysis *self, guint run, guint32 thread)
{
  g_autofree FiresideRun *runs = g_memdup2 (self->runs, self->n_runs * sizeof *runs);
  g_autoptr (FiresideFunctionTable) figures =
      fireside_function_table_new (self->catalog, runs, self->n_runs, FIRESIDE_BY_FUNCTION);
  guint n_threads, n_members;
  guint32 member = fireside_profile_get_threads (runs[run].profile, &n_threads)[thread].member;
  g_autofree guint8 *threads = g_new0 (guint8, n_threads);
  g_autofree guint8 *members = NULL;
  FiresideStackSet *stacks;

  fireside_profile_get_members (runs[run].profile, &n_members);
  if (member != FIRESIDE_NONE)
    {
      runs[run].members = members = g_new0 (guint8, n_members);
      members[member] = TRUE;
    }

  threads[thread] = TRUE;
  runs[run].total = fireside_function_table_add_rows (figures, run, &runs[run], threads, NULL);
  stacks = runs[run].metric->evidence == FIRESIDE_EVIDENCE_ARCS
               ? fireside_estimate_stacks (figures, runs, run)
               : fireside_stack_by_module (figures, runs, run);
  transform (self, stacks);
  return stacks;
}

static FiresideStackSet *
split_rows (FiresideAnalysis *self, guint run)
{
  g_autofree guint8 *selected = fireside_select_threads (self->runs[run].profile, self->query);
  FiresideStackSet *stacks = fireside_stack_set_new (1);
  guint n_threads;

  fireside_profile_get_threads (self->runs[run].profile, &n_threads);
  for (guint32 thread = 0; thread < n_threads; thread++)
    if (selected == NULL || selected[thread])
      {
        g_autoptr (FiresideStackSet) own = stack_rows_of_thread (self, run, thread);

        own->entries[FIRESIDE_ROOT] = fireside_catalog_get_thread (self->catalog, run, thread);
        fireside_stack_set_append (stacks, own);
      }

  fireside_stack_set_add_unlisted (stacks, self->catalog,
                                   self->runs[run].metric->evidence == FIRESIDE_EVIDENCE_FLAT
                                       ? get_unlisted (self, &self->runs[run])
                                       : 0);
  return stacks;
}

static FiresideStackSet *
collect_stacks (FiresideAnalysis *self, guint run)
{
  const FiresideRun *source = &self->runs[run];
  g_autoptr (FiresideFunctionTable) figures = NULL;
  FiresideStackSet *stacks;

  if ((self->query->switches & FIRESIDE_SPLIT_THREADS) != 0
      && !fireside_metric_has_samples (source->metric))
    return split_rows (self, run);

  if ((self->query->switches & FIRESIDE_SPLIT_THREADS) != 0)
    {
      g_autoptr (FiresideStackSet) shaped = fireside_analysis_shape_stacks (self, run);

      stacks = fireside_split_by_thread (self->catalog, self->runs, run, self->query, shaped);
      fireside_stack_set_add_unlisted (
          stacks, self->catalog, shaped->costs[shaped->n_frames - 1] * get_unlisted (self, source));
      return stacks;
    }

  if (fireside_metric_has_samples (source->metric))
    {
      stacks = fireside_stack_set_new_from_samples (
          source, fireside_catalog_get_entries_of_run (self->catalog, run), self->query);
      fireside_stack_set_add_unlisted (stacks, self->catalog, get_unlisted (self, source));
    }
  else if (source->metric->evidence == FIRESIDE_EVIDENCE_ARCS)
    {
      figures = fireside_function_table_new (self->catalog, self->runs, self->n_runs,
                                             FIRESIDE_BY_FUNCTION);
      add_rows (self, figures, run, NULL);
      stacks = fireside_estimate_stacks (figures, self->runs, run);
    }
  else
    {
      stacks = fireside_stack_set_new (1);
    }

  transform (self, stacks);
  return stacks;
}

static void
total_stacks (FiresideAnalysis *self, FiresideRun *run, const FiresideStackSet *stacks)
{
  guint32 last = stacks->n_frames - 1;

  run->total = 0;
  run->n_samples = stacks->samples != NULL ? 0 : FIRESIDE_UNKNOWN;
  run->unlisted = stacks->entries[last] == fireside_catalog_get_unlisted (self->catalog)
                      ? stacks->costs[last]
                      : 0;

  for (guint32 frame = 0; frame <= last; frame++)
    {
      run->total += stacks->costs[frame];
      if (stacks->samples != NULL)
        run->n_samples += stacks->samples[frame];
    }
}

static void
total_rows (FiresideAnalysis *self, FiresideRun *run, FiresideCost listed)
{
  const FiresideMetric *metric = run->metric;
  gboolean is_whole =
      !fireside_query_is_filtered (self->query) || metric->evidence == FIRESIDE_EVIDENCE_LOOSE;

  run->unlisted = get_unlisted (self, run);
  run->total = is_whole ? metric->total : listed + run->unlisted;
  run->n_samples = FIRESIDE_UNKNOWN;

  if (metric->sample_metric != FIRESIDE_NONE)
    {
      const FiresideMetric *counts = fireside_run_get_counts (run);

      run->n_samples =
          is_whole ? counts->total : get_unlisted (self, &(FiresideRun){ .metric = counts });
      for (guint entry = 0; !is_whole && entry < fireside_catalog_get_n_functions (self->catalog);
           entry++)
        run->n_samples +=
            fireside_function_table_get (self->table, entry, (guint) (run - self->runs))->samples;
    }

  fireside_function_table_add_unlisted (self->table, (guint) (run - self->runs), run->unlisted);
}

static gboolean
work_out_costs (FiresideAnalysis *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) sets =
      g_ptr_array_new_with_free_func ((GDestroyNotify) fireside_stack_set_free);

  self->table =
      fireside_function_table_new (self->catalog, self->runs, self->n_runs, FIRESIDE_BY_FUNCTION);

  for (guint run = 0; run < self->n_runs; run++)
    {
      g_ptr_array_add (sets, collect_stacks (self, run));
      if (goes_by_stacks (self, run))
        {
          total_stacks (self, &self->runs[run], sets->pdata[run]);
          fireside_function_table_add_samples (self->table, run, sets->pdata[run]);
          self->is_estimated |= self->runs[run].metric->evidence == FIRESIDE_EVIDENCE_ARCS;
        }
      else
        {
          total_rows (self, &self->runs[run], add_rows (self, self->table, run, self->dropped));
        }
    }

  fireside_run_set_finish (&self->run_set);
  self->stack_tree =
      fireside_call_tree_new_from_stacks (self->catalog, self->runs, sets, cancellable, error);
  return self->stack_tree != NULL;
}

static gboolean
work_out_tree (FiresideAnalysis *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) sets =
      g_ptr_array_new_with_free_func ((GDestroyNotify) fireside_stack_set_free);
  gboolean only_arcs = !self->is_estimated;

  for (guint run = 0; run < self->n_runs; run++)
    only_arcs &= self->runs[run].metric->evidence == FIRESIDE_EVIDENCE_ARCS;
  if (only_arcs)
    self->arcs = fireside_arcs_new (self->catalog, self->runs, 0, self->n_runs);

  if (fireside_evidence_has_callers (self->evidence)
      || (self->query->switches & FIRESIDE_SPLIT_THREADS) != 0)
    self->tree = fireside_call_tree_ref (self->stack_tree);
  if (self->evidence != FIRESIDE_EVIDENCE_FLAT || self->tree != NULL)
    return TRUE;

  for (guint run = 0; run < self->n_runs; run++)
    g_ptr_array_add (
        sets, fireside_stack_by_module (fireside_analysis_get_table (self), self->runs, run));
  self->tree =
      fireside_call_tree_new_from_stacks (self->catalog, self->runs, sets, cancellable, error);
  return self->tree != NULL;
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

static gboolean
make_catalog (FiresideAnalysis *self,
              GPtrArray *profiles,
              FiresideAnalysis *earlier,
              GError **error)
{
  g_autofree FiresideSide *sides = g_new (FiresideSide, self->n_runs);
  FiresideCatalogOptions options = { (self->query->switches & FIRESIDE_MERGE_CLONES) != 0, sides,
                                     (const char *const *) self->query->pairs };

  for (guint run = 0; run < self->n_runs; run++)
    sides[run] = self->runs[run].side;

  if (earlier != NULL && fireside_catalog_is_for (earlier->catalog, profiles, &options))
    self->catalog = fireside_catalog_ref (earlier->catalog);
  else
    self->catalog = fireside_catalog_new (profiles, &options, error);
  return self->catalog != NULL;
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

  self = g_object_new (FIRESIDE_TYPE_ANALYSIS, NULL);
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
  list_notes (self, earlier);

  if (!match_transforms (self, cancellable, error) || !work_out_costs (self, cancellable, error)
      || !work_out_tree (self, cancellable, error))
    return NULL;
  return g_steal_pointer (&self);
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
                        fireside_evidence_has_callers (self->evidence) ? self->tree : NULL,
                        self->arcs);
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
  /* This takes a walk over the whole tree, which a flame graph alone can do without. */
  if (g_once_init_enter (&self->table_is_complete))
    {
      for (guint run = 0; run < self->n_runs; run++)
        if (goes_by_stacks (self, run))
          fireside_function_table_add_tree (self->table, run, self->stack_tree);
      if (self->n_runs > 1)
        compare (self);
      else
        add_spreads (self, self->table);
      g_once_init_leave (&self->table_is_complete, TRUE);
    }
  return self->table;
}

FiresideCallTree *
fireside_analysis_get_tree (FiresideAnalysis *self)
{
  return self->tree;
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
      if (goes_by_stacks (self, run))
        {
          fireside_function_table_add_tree (table, run, self->stack_tree);
          fireside_function_table_add_samples_of (table, run, self->table);
        }
      else
        {
          add_rows (self, table, run, self->dropped);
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
  if (self->tree == NULL)
    {
      g_set_error_literal (error, FIRESIDE_ERROR, FIRESIDE_ERROR_QUERY,
                           _ ("This is only the text of a flame graph. It gives the total of each "
                              "frame, but not who calls whom, so any tree would be a guess."));
      return NULL;
    }

  return inverted ? fireside_call_tree_new_inverted (self->tree, cancellable)
                  : fireside_call_tree_ref (self->tree);
}

FiresideCallTree *
fireside_analysis_make_call_tree (FiresideAnalysis *self,
                                  gboolean inverted,
                                  GCancellable *cancellable,
                                  GError **error)
{
  if (self->arcs != NULL)
    return fireside_arcs_walk (self->arcs, fireside_analysis_get_table (self), self->runs,
                               inverted);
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
  return fireside_calls_new_from_tree (self->tree, entry);
}

FiresideArcs *
fireside_analysis_make_arcs (FiresideAnalysis *self)
{
  return self->arcs != NULL ? fireside_arcs_ref (self->arcs)
                            : fireside_arcs_new_from_tree (self->tree, NULL);
}

const char *const *
fireside_analysis_get_notes (FiresideAnalysis *self, guint run)
{
  return self->notes->pdata[run];
}

gboolean
fireside_analysis_looks_reversed (FiresideAnalysis *self)
{
  return self->looks_reversed;
}
