/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/fireside-stack-set.h"

#include "model/fireside-bulk.h"

FiresideStackSet *
fireside_stack_set_new (guint32 n_frames)
{
  FiresideStackSet *self = g_new0 (FiresideStackSet, 1);

  /* The spare frame is for the cost that is not listed. */
  self->n_frames = n_frames;
  self->parents = fireside_bulk_new0 (guint32, n_frames + 1);
  self->entries = fireside_bulk_new (guint32, n_frames + 1);
  self->costs = fireside_bulk_new0 (FiresideCost, n_frames + 1);
  self->entries[FIRESIDE_ROOT] = FIRESIDE_NONE;
  return self;
}

void
fireside_stack_set_free (FiresideStackSet *self)
{
  g_free (self->parents);
  g_free (self->entries);
  g_free (self->costs);
  g_free (self->samples);
  g_free (self);
}

void
fireside_stack_set_add_unlisted (FiresideStackSet *self,
                                 FiresideCatalog *catalog,
                                 FiresideCost cost)
{
  if (cost <= 0)
    return;

  self->entries[self->n_frames] = fireside_catalog_get_unlisted (catalog);
  self->costs[self->n_frames++] = cost;
}

guint8 *
fireside_select_threads (FiresideProfile *profile, const FiresideQuery *query)
{
  guint n_threads;
  const FiresideThread *threads = fireside_profile_get_threads (profile, &n_threads);
  guint8 *selected;

  if (query->threads->len == 0)
    return NULL;

  selected = g_new0 (guint8, n_threads + 1);
  for (guint i = 0; i < n_threads; i++)
    selected[i] = (guint8) fireside_query_includes_thread (query, &threads[i]);
  return selected;
}

FiresideSampleFilter
fireside_sample_filter_make (FiresideProfile *profile, const FiresideQuery *query)
{
  FiresideSampleFilter self = {
    .threads = fireside_select_threads (profile, query),
    .by_time = fireside_query_has_time_range (query),
    .from = round (query->from * 1e9),
    .to = round (query->to * 1e9),
  };
  gint64 last_time;

  fireside_profile_get_time_range (profile, &self.first_time, &last_time);
  return self;
}

void
fireside_sample_filter_clear (FiresideSampleFilter *self)
{
  g_clear_pointer (&self->threads, g_free);
}

FiresideStackSet *
fireside_stack_set_new_from_samples (const FiresideRun *run,
                                     const guint32 *entries,
                                     const FiresideQuery *query)
{
  const FiresideMetric *metric = run->metric;
  const FiresideMetric *counts = NULL;
  g_auto (FiresideSampleFilter) filter = fireside_sample_filter_make (run->profile, query);
  guint n_stacks, n_functions, n_locations;
  const FiresideStack *stacks = fireside_profile_get_stacks (run->profile, &n_stacks);
  FiresideStackSet *self = fireside_stack_set_new (n_stacks);

  for (guint i = 1; i < n_stacks; i++)
    {
      self->parents[i] = stacks[i].parent;
      self->entries[i] = entries[stacks[i].function];
    }

  fireside_profile_get_functions (run->profile, &n_functions);
  fireside_profile_get_locations (run->profile, &n_locations);
  self->is_merged = n_locations == 1;
  for (guint32 function = 0; function < n_functions; function++)
    self->is_merged &= entries[function] == function;

  if (metric->sample_metric != FIRESIDE_NONE)
    {
      counts = &fireside_profile_get_metrics (run->profile, NULL)[metric->sample_metric];
      self->samples = fireside_bulk_new0 (gint64, n_stacks + 1);
    }

  for (guint i = 0; i < metric->samples->len; i++)
    {
      const FiresideSample *sample = &g_array_index (metric->samples, FiresideSample, i);

      if (!fireside_sample_filter_takes (&filter, sample))
        continue;

      self->costs[sample->stack] += fireside_metric_get_weight (metric, i);
      if (counts != NULL)
        self->samples[sample->stack] += fireside_metric_get_weight (counts, i);
    }
  return self;
}
