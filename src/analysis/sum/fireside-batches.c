/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/sum/fireside-batches.h"

#include <glib/gi18n.h>

#include "analysis/sum/fireside-sum.h"
#include "base/fireside-id-map.h"
#include "base/fireside-index.h"
#include "base/fireside-workers.h"
#include "model/fireside-members.h"

/* Up to this many runs always stand for themselves. */
#define MAX_FEW_RUNS 16

/* The most frames times runs. A frame takes 16 bytes for each run. */
#define MAX_CELLS 4e6
#define CELLS_OF_ROW 3

#define MIN_BATCHES 3
#define MAX_BATCHES 16

/* Distinct items are counted by those whose hash this divides. */
#define SAMPLING 16

static void
count_in (FiresideIdMap *seen, guint64 hash, double weight, double *count)
{
  if (hash % SAMPLING != 0 || fireside_id_map_get (seen, hash) != FIRESIDE_NONE)
    return;

  fireside_id_map_set (seen, hash, 0);
  *count += SAMPLING * weight;
}

/* Estimates how many cells each run would take, from the distinct names and stacks of them all. */
static double
estimate_cells (GPtrArray *profiles)
{
  g_auto (FiresideIdMap) seen = { 0 };
  double count = 1;

  for (guint run = 0; run < profiles->len; run++)
    {
      guint n_functions, n_stacks;
      const FiresideFunction *functions =
          fireside_profile_get_functions (profiles->pdata[run], &n_functions);
      const FiresideStack *stacks = fireside_profile_get_stacks (profiles->pdata[run], &n_stacks);
      g_autofree guint64 *names = g_new0 (guint64, n_functions);
      g_autofree guint64 *paths = g_new0 (guint64, n_stacks);

      for (guint i = 0; i < n_functions; i++)
        {
          names[i] = fireside_hash_add (1, g_str_hash (functions[i].name));
          count_in (&seen, names[i], CELLS_OF_ROW, &count);
        }
      for (guint i = 1; i < n_stacks; i++)
        {
          paths[i] = fireside_hash_add (paths[stacks[i].parent] + 1, names[stacks[i].function]);
          count_in (&seen, paths[i], 1, &count);
        }
    }
  return count;
}

gboolean
fireside_need_batches (GPtrArray *profiles)
{
  return profiles->len > FIRESIDE_MAX_RUNS
         || (profiles->len > MAX_FEW_RUNS && estimate_cells (profiles) * profiles->len > MAX_CELLS);
}

typedef struct
{
  FiresideExtent runs;
  FiresideProfile *profile;
  GError *error;
} Batch;

/* What the workers share. */
typedef struct
{
  GPtrArray *profiles;
  const FiresideQuery *query;
  GCancellable *cancellable;
  Batch *batches;
  _Atomic gsize size; /* of the runs, and of the batches that are done */
} Job;

static gboolean
is_alone (const Batch *batch)
{
  return batch->runs.first + 1 == batch->runs.end;
}

static FiresideProfile *
add_up (Job *job, FiresideExtent runs, GError **error)
{
  GStrv names = job->query->names;
  g_autoptr (FiresideSum) sum = fireside_sum_new (FIRESIDE_SUM_BATCH, job->query->metric);
  g_autofree char *name =
      g_strdup_printf (_ ("sum of %s to %s"), names[runs.first], names[runs.end - 1]);

  for (guint run = runs.first; run < runs.end; run++)
    if (g_cancellable_set_error_if_cancelled (job->cancellable, error)
        || !fireside_check_memory_of_runs (job->size, error)
        || !fireside_sum_add (sum, job->profiles->pdata[run], names[run], error))
      return NULL;
  return fireside_sum_finish (sum, name, FALSE, error);
}

static void
add_up_cb (gpointer data, guint index, guint worker)
{
  Job *job = data;
  Batch *batch = &job->batches[index];

  batch->profile = is_alone (batch) ? g_object_ref (job->profiles->pdata[batch->runs.first])
                                    : add_up (job, batch->runs, &batch->error);
  if (batch->profile != NULL)
    job->size += fireside_profile_get_size (batch->profile);
}

static void
clear_batch (gpointer data)
{
  g_clear_object (&((Batch *) data)->profile);
  g_clear_error (&((Batch *) data)->error);
}

/* Returns an array of Batch, and counts those of each side in @n_batches. */
static GArray *
plan_batches (GPtrArray *profiles, const FiresideQuery *query, guint *n_batches)
{
  GArray *plan = g_array_new (FALSE, FALSE, sizeof (Batch));
  guint most = (guint) CLAMP (MAX_CELLS / estimate_cells (profiles) / 2, MIN_BATCHES, MAX_BATCHES);

  g_array_set_clear_func (plan, clear_batch);
  for (guint first = 0, end = 0; first < profiles->len; first = end)
    {
      FiresideSide side = fireside_query_get_side (query, first, profiles->len);

      while (end < profiles->len && fireside_query_get_side (query, end, profiles->len) == side)
        end++;

      n_batches[side] = side != FIRESIDE_SIDE_NEITHER ? MIN (end - first, most) : 1;
      for (guint i = 0; i < n_batches[side]; i++)
        {
          Batch batch = { { first + (end - first) * i / n_batches[side],
                            first + (end - first) * (i + 1) / n_batches[side] } };

          g_array_append_val (plan, batch);
        }
    }
  return plan;
}

GPtrArray *
fireside_make_batches (GPtrArray *profiles,
                       FiresideQuery *query,
                       GCancellable *cancellable,
                       GError **error)
{
  g_autoptr (GPtrArray) batches = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  guint n_batches[FIRESIDE_SIDE_NEITHER + 1] = { 0 };
  g_autoptr (GArray) plan = plan_batches (profiles, query, n_batches);
  Job job = { profiles, query, cancellable, (Batch *) (gpointer) plan->data,
              fireside_get_size_of_runs (profiles) };

  fireside_work_in_parallel (plan->len, fireside_get_thread_limit (), add_up_cb, &job);
  for (Batch *batch = job.batches; batch < job.batches + plan->len; batch++)
    {
      if (batch->profile == NULL)
        {
          g_propagate_error (error, g_steal_pointer (&batch->error));
          return NULL;
        }
      g_ptr_array_add (batches, g_object_ref (batch->profile));
      g_strv_builder_add (names, is_alone (batch) ? query->names[batch->runs.first]
                                                  : fireside_profile_get_name (batch->profile));
    }

  g_strfreev (query->names);
  query->names = g_strv_builder_end (names);
  query->n_base = n_batches[FIRESIDE_SIDE_BASE];
  query->n_new = n_batches[FIRESIDE_SIDE_NEW];
  return g_steal_pointer (&batches);
}

guint
fireside_count_batched (FiresideProfile *profile)
{
  guint n_members;

  fireside_profile_get_members (profile, &n_members);
  return fireside_profile_get_sum_kind (profile) == FIRESIDE_SUM_BATCH ? n_members : 1;
}
