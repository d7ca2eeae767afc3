/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Applies the query of an analysis to the samples or rows of its runs. */

#include "analysis/fireside-analysis-private.h"
#include "analysis/table/fireside-estimate.h"
#include "analysis/table/fireside-function-table-private.h"
#include "analysis/transforms/fireside-transform.h"
#include "analysis/tree/fireside-call-tree-private.h"
#include "analysis/tree/fireside-thread-split.h"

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
      &self->runs[run], fireside_catalog_get_entries_of_run (self->catalog, run), self->query);

  fireside_stack_set_add_unlisted (stacks, self->catalog, 1);
  transform (self, stacks);
  return stacks;
}

gboolean
fireside_analysis_goes_by_stacks (FiresideAnalysis *self, guint run)
{
  const FiresideMetric *metric = self->runs[run].metric;

  return fireside_metric_has_samples (metric)
         || (metric->evidence == FIRESIDE_EVIDENCE_ARCS
             && (self->query->transforms->len > 0
                 || (self->query->switches & FIRESIDE_SPLIT_THREADS) != 0));
}

FiresideCost
fireside_analysis_add_rows (FiresideAnalysis *self,
                            FiresideFunctionTable *table,
                            guint run,
                            const guint8 *dropped)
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
      fireside_analysis_add_rows (self, figures, run, NULL);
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

gboolean
fireside_analysis_work_out_costs (FiresideAnalysis *self, GCancellable *cancellable, GError **error)
{
  if (!match_transforms (self, cancellable, error))
    return FALSE;

  self->sets = g_new0 (FiresideStackSet *, self->n_runs);
  self->table =
      fireside_function_table_new (self->catalog, self->runs, self->n_runs, FIRESIDE_BY_FUNCTION);

  for (guint run = 0; run < self->n_runs; run++)
    {
      if (fireside_analysis_goes_by_stacks (self, run))
        {
          self->sets[run] = collect_stacks (self, run);
          total_stacks (self, &self->runs[run], self->sets[run]);
          self->is_estimated |= self->runs[run].metric->evidence == FIRESIDE_EVIDENCE_ARCS;
        }
      else
        {
          total_rows (self, &self->runs[run],
                      fireside_analysis_add_rows (self, self->table, run, self->dropped));
        }
    }

  fireside_run_set_finish (&self->run_set);
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

void
fireside_analysis_add_stacks (FiresideAnalysis *self, FiresideFunctionTable *table, guint run)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->sets_lock);
  g_autoptr (FiresideStackSet) anew = self->sets[run] == NULL ? collect_stacks (self, run) : NULL;

  fireside_function_table_add_stacks (table, run, &self->runs[run], anew ?: self->sets[run]);
}

static FiresideStackSet *
take_stacks (FiresideAnalysis *self, guint run)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->sets_lock);

  return self->sets[run] != NULL ? g_steal_pointer (&self->sets[run]) : collect_stacks (self, run);
}

FiresideCallTree *
fireside_analysis_get_tree_of_stacks (FiresideAnalysis *self)
{
  /* The tree takes more time and memory than all else, and a table alone can do without it. */
  if (g_once_init_enter (&self->tree))
    {
      g_autoptr (GPtrArray) sets =
          g_ptr_array_new_with_free_func ((GDestroyNotify) fireside_stack_set_free);

      for (guint run = 0; run < self->n_runs; run++)
        g_ptr_array_add (sets, take_stacks (self, run));
      g_once_init_leave (&self->tree,
                         fireside_call_tree_new_from_stacks (self->catalog, self->runs, sets));
    }
  return self->tree;
}
