/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/compare/fireside-run-set.h"

#include <glib/gi18n.h>

#include "analysis/query/fireside-run-names.h"
#include "analysis/sum/fireside-batches.h"
#include "analysis/transforms/fireside-transform.h"
#include "base/fireside-error.h"
#include "model/fireside-members.h"

/* Each thread of such a report takes a table of its own, and perhaps an estimate of its stacks. */
#define MAX_SPLIT_ROWS 256

/* These are the bytes that each run takes for a row of the table, and for a frame of the tree. */
#define ROW_SIZE 40
#define FRAME_SIZE 16

static gboolean
has_selected_thread (FiresideProfile *profile, const FiresideQuery *query)
{
  g_autofree guint8 *selected = fireside_select_threads (profile, query);
  guint n_threads;

  fireside_profile_get_threads (profile, &n_threads);
  return selected == NULL || memchr (selected, TRUE, n_threads) != NULL;
}

static guint8 *
select_members (FiresideProfile *profile, const FiresideQuery *query)
{
  guint n_threads, n_members;
  const FiresideThread *threads = fireside_profile_get_threads (profile, &n_threads);
  guint8 *selected;

  fireside_profile_get_members (profile, &n_members);
  if (n_members == 0 || query->threads->len == 0)
    return NULL;

  selected = g_new0 (guint8, n_members);
  for (guint i = 0; i < n_threads; i++)
    selected[threads[i].member] |= fireside_query_includes_thread (query, &threads[i]);
  return selected;
}

/* Why the run cannot answer the query, or NULL. */
static char *
find_obstacle (const FiresideRun *run, const FiresideQuery *query, gboolean is_alone)
{
  gboolean wants_spread = is_alone && (query->switches & FIRESIDE_SPREAD) != 0;
  gboolean has_samples = fireside_metric_has_samples (run->metric);
  gboolean has_callers = fireside_evidence_has_callers (run->metric->evidence);
  gint64 first, last;
  guint n_threads;

  if (!has_selected_thread (run->profile, query))
    return g_strdup_printf (_ ("There is no such thread in %s"), run->name);

  if (fireside_query_has_time_range (query)
      && (!has_samples || !fireside_profile_get_time_range (run->profile, &first, &last)))
    return g_strdup_printf (_ ("There are no sample times in %s"), run->name);

  fireside_profile_get_threads (run->profile, &n_threads);
  if ((query->switches & FIRESIDE_SPLIT_THREADS) != 0 && !has_samples)
    {
      if (n_threads == 0 || !fireside_evidence_has_self_costs (run->metric->evidence))
        return g_strdup_printf (_ ("There are no stacks in %s to split by thread"), run->name);
      if (n_threads > MAX_SPLIT_ROWS)
        return g_strdup_printf (_ ("A report without stacks can be split into at most %d threads"),
                                MAX_SPLIT_ROWS);
    }

  if (wants_spread && n_threads < 2)
    return g_strdup_printf (_ ("A spread needs several files or threads, and %s has one"),
                            run->name);
  if (wants_spread && !has_samples && has_callers && query->transforms->len > 0)
    return g_strdup_printf (
        _ ("There are no stacks in %s, so a spread cannot follow the transforms"), run->name);

  for (guint i = 0; !has_samples && !has_callers && i < query->transforms->len; i++)
    if (!g_array_index (query->transforms, FiresideTransform, i).kind->drops_stacks)
      return g_strdup_printf (
          _ ("Functions can only be dropped from %s, because it does not say who calls whom"),
          run->name);
  return NULL;
}

static gboolean
refuse (GError **error, char *message)
{
  g_set_error_literal (error, FIRESIDE_ERROR, FIRESIDE_ERROR_QUERY, message);
  g_free (message);
  return FALSE;
}

static gboolean
choose_mode (FiresideRunSet *self, FiresideMode mode, GError **error)
{
  gboolean is_percent = self->runs[self->n_runs - 1].metric->unit == FIRESIDE_UNIT_PERCENT;

  if (self->n_runs == 1)
    return TRUE;
  if (mode == FIRESIDE_MODE_ABSOLUTE && self->likeness == FIRESIDE_UNLIKE)
    return refuse (
        error,
        g_strdup (_ ("The runs measure different things, so only their shares can be compared")));

  self->by_share = is_percent || mode == FIRESIDE_MODE_SHARE
                   || (mode == FIRESIDE_MODE_AUTOMATIC && self->likeness != FIRESIDE_ALIKE);
  return TRUE;
}

static gboolean
has_same_runs (const FiresideRunSet *self, const FiresideRunSet *other)
{
  return other != NULL && self->given->len == other->given->len
         && memcmp (self->given->pdata, other->given->pdata, self->given->len * sizeof (gpointer))
                == 0
         && self->query->n_base == other->query->n_base && self->query->n_new == other->query->n_new
         && g_strcmp0 (self->query->metric, other->query->metric) == 0
         && g_strv_equal ((const char *const *) self->query->names,
                          (const char *const *) other->query->names);
}

/* Sets the profiles, and the names and sides of their runs. */
static gboolean
arrange_runs (FiresideRunSet *self,
              const FiresideRunSet *earlier,
              GCancellable *cancellable,
              GError **error)
{
  g_autoptr (FiresideQuery) layout = fireside_query_copy (self->query);
  gboolean is_same = has_same_runs (self, earlier);

  if (is_same)
    self->profiles = g_ptr_array_ref (earlier->profiles);
  else if (fireside_need_batches (self->given))
    self->profiles = fireside_make_batches (self->given, layout, cancellable, error);
  else
    self->profiles = g_ptr_array_ref (self->given);
  if (self->profiles == NULL)
    return FALSE;

  self->n_runs = self->profiles->len;
  self->runs = g_new0 (FiresideRun, self->n_runs);
  self->names = g_strdupv (is_same ? earlier->names : layout->names);
  for (guint i = 0; i < self->n_runs; i++)
    self->runs[i] = (FiresideRun){
      .profile = self->profiles->pdata[i],
      .name = self->names[i],
      .side = is_same ? earlier->runs[i].side : fireside_query_get_side (layout, i, self->n_runs),
      .n_batched = fireside_count_batched (self->profiles->pdata[i]),
      .members = select_members (self->profiles->pdata[i], self->query),
    };
  return TRUE;
}

gboolean
fireside_run_set_init (FiresideRunSet *self,
                       GPtrArray *profiles,
                       const FiresideQuery *query,
                       const FiresideRunSet *earlier,
                       GCancellable *cancellable,
                       GError **error)
{
  guint n_runs;

  *self = (FiresideRunSet){ .query = fireside_query_copy (query),
                            .given = g_ptr_array_new_with_free_func (g_object_unref) };
  for (guint i = 0; i < profiles->len; i++)
    g_ptr_array_add (self->given, g_object_ref (profiles->pdata[i]));
  if (query->names == NULL || g_strv_length (query->names) != profiles->len)
    {
      g_strfreev (self->query->names);
      self->query->names = fireside_name_runs (profiles);
    }

  if (!arrange_runs (self, earlier, cancellable, error))
    return FALSE;

  n_runs = self->n_runs;
  if (!fireside_choose_metrics (self->runs, n_runs, query->metric, &self->likeness, error))
    return FALSE;

  for (guint i = 0; i < n_runs; i++)
    {
      char *obstacle = find_obstacle (&self->runs[i], query, n_runs == 1);

      if (obstacle != NULL)
        return refuse (error, obstacle);
    }
  return choose_mode (self, query->mode, error);
}

gboolean
fireside_run_set_check_memory (const FiresideRunSet *self, guint n_entries, GError **error)
{
  gsize size = (gsize) n_entries * self->n_runs * (ROW_SIZE + FRAME_SIZE);

  size += fireside_get_size_of_runs (self->given);
  if (self->n_runs != self->given->len)
    size += fireside_get_size_of_runs (self->profiles);
  return self->n_runs == 1 || fireside_check_memory_of_runs (size, error);
}

void
fireside_run_set_clear (FiresideRunSet *self)
{
  for (guint i = 0; i < self->n_runs; i++)
    g_free (self->runs[i].members);
  g_clear_pointer (&self->runs, g_free);
  g_clear_pointer (&self->profiles, g_ptr_array_unref);
  g_clear_pointer (&self->given, g_ptr_array_unref);
  g_clear_pointer (&self->query, fireside_query_free);
  g_clear_pointer (&self->names, g_strfreev);
}

/* Whole weights of no stated kind cannot be more samples than their largest common divisor goes
 * into them, which bounds the noise from below. If many of them are just that divisor, they are
 * samples. */
static void
count_weights (FiresideRun *run)
{
  const FiresideMetric *metric = run->metric;
  guint64 divisor = 0;
  guint n_weights = 0, n_smallest = 0;

  for (guint i = 0; i < metric->samples->len && divisor != 1; i++)
    for (guint64 weight = (guint64) ABS (fireside_metric_get_weight (metric, i)); weight != 0;)
      {
        guint64 remainder = divisor % weight;

        divisor = weight;
        weight = remainder;
      }

  for (guint i = 0; i < metric->samples->len; i++)
    {
      /* These are differences already, and no counts. */
      if (fireside_metric_get_weight (metric, i) < 0)
        return;

      n_weights += fireside_metric_get_weight (metric, i) != 0;
      n_smallest += (guint64) fireside_metric_get_weight (metric, i) == divisor;
    }

  /* In a short file a common divisor is likely to be chance, as with round numbers. */
  if (n_weights < 20)
    divisor = 1;

  run->n_samples = ABS (run->total) / (gint64) divisor;
  run->counting = n_weights >= 20 && n_smallest * 10 >= n_weights ? FIRESIDE_COUNTS_ASSUMED
                                                                  : FIRESIDE_COUNTS_AT_MOST;
}

void
fireside_run_set_finish (FiresideRunSet *self)
{
  const FiresideMetric *reference = self->runs[self->n_runs - 1].metric;
  guint n_on_side[FIRESIDE_SIDE_NEITHER + 1] = { 0 };

  for (guint i = 0; i < self->n_runs; i++)
    n_on_side[self->runs[i].side] += self->runs[i].n_batched;

  for (guint i = 0; i < self->n_runs; i++)
    {
      FiresideRun *run = &self->runs[i];

      if (self->by_share)
        run->scale = run->total != 0 ? 1 / fabs ((double) run->total) : 0;
      else
        run->scale = fireside_cost_to_double (1, run->metric->decimals)
                     * fireside_get_rate_factor (run->metric, reference) / run->n_batched;
      run->factor = run->side != FIRESIDE_SIDE_NEITHER
                        ? run->scale * run->n_batched / n_on_side[run->side]
                        : run->scale;

      if (self->n_runs > 1 && run->n_samples == FIRESIDE_UNKNOWN && run->metric->decimals == 0
          && g_str_equal (run->metric->name, FIRESIDE_METRIC_WEIGHT))
        count_weights (run);
      if (self->n_runs > 1 && run->n_samples == FIRESIDE_UNKNOWN && run->metric->grain > 0)
        {
          run->n_samples = (gint64) ceil (fabs ((double) run->total) / run->metric->grain);
          run->counting = FIRESIDE_COUNTS_ESTIMATED;
        }
    }
}
