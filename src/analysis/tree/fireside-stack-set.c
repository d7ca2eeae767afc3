/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/tree/fireside-stack-set.h"

#include <string.h>

FiresideStackSet *
fireside_stack_set_new (guint32 n_frames)
{
  FiresideStackSet *self = g_new0 (FiresideStackSet, 1);

  /* The spare frame is for the cost that is not listed. */
  self->n_frames = n_frames;
  self->parents = g_new0 (guint32, n_frames + 1);
  self->entries = g_new (guint32, n_frames + 1);
  self->costs = g_new0 (FiresideCost, n_frames + 1);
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
  g_free (self->inlined);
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

void
fireside_stack_set_append (FiresideStackSet *self, const FiresideStackSet *other)
{
  guint32 start = self->n_frames;

  self->n_frames += other->n_frames;
  self->parents = g_renew (guint32, self->parents, self->n_frames + 1);
  self->entries = g_renew (guint32, self->entries, self->n_frames + 1);
  self->costs = g_renew (FiresideCost, self->costs, self->n_frames + 1);
  memcpy (self->entries + start, other->entries, other->n_frames * sizeof (guint32));
  memcpy (self->costs + start, other->costs, other->n_frames * sizeof (FiresideCost));

  if (self->inlined != NULL || other->inlined != NULL)
    {
      g_autofree guint8 *own = g_steal_pointer (&self->inlined);

      self->inlined = g_new0 (guint8, self->n_frames + 1);
      if (own != NULL)
        memcpy (self->inlined, own, start);
      if (other->inlined != NULL)
        memcpy (self->inlined + start, other->inlined, other->n_frames);
    }

  self->parents[start] = self->parents[self->n_frames] = FIRESIDE_ROOT;
  for (guint32 frame = 1; frame < other->n_frames; frame++)
    self->parents[start + frame] = start + other->parents[frame];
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
    .from = fireside_to_nanoseconds (query->from),
    .to = fireside_to_nanoseconds (query->to),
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

static void
mark_inlined (FiresideStackSet *self, FiresideProfile *profile)
{
  const FiresideStack *stacks = fireside_profile_get_stacks (profile, NULL);
  const FiresideLocation *locations = fireside_profile_get_locations (profile, NULL);

  self->inlined = g_new0 (guint8, self->n_frames + 1);
  for (guint32 frame = 1; frame < self->n_frames; frame++)
    self->inlined[frame] = (guint8) locations[stacks[frame].location].is_inlined;
}

/* An inlined frame at the root of a cut stack stays, because its holder is unknown. */
static void
fold_inlined (FiresideStackSet *self, FiresideProfile *profile, const guint32 *entries)
{
  const FiresideStack *stacks = fireside_profile_get_stacks (profile, NULL);
  const FiresideLocation *locations = fireside_profile_get_locations (profile, NULL);

  for (guint32 frame = 1; frame < self->n_frames; frame++)
    {
      const FiresideLocation *location = &locations[stacks[frame].location];

      if (location->holder != 0)
        self->entries[frame] = entries[location->holder - 1];
      else if (location->is_inlined && stacks[frame].parent != FIRESIDE_ROOT)
        self->entries[frame] = FIRESIDE_NONE;
    }
}

static FiresideStackSet *
copy_stacks (const FiresideRun *run, const guint32 *entries, const FiresideQuery *query)
{
  guint n_stacks;
  const FiresideStack *stacks = fireside_profile_get_stacks (run->profile, &n_stacks);
  FiresideStackSet *self = fireside_stack_set_new (n_stacks);

  for (guint i = 1; i < n_stacks; i++)
    {
      self->parents[i] = stacks[i].parent;
      self->entries[i] = entries[stacks[i].function];
    }

  if (fireside_profile_has_inlining (run->profile) && query->switches & FIRESIDE_NO_INLINE)
    fold_inlined (self, run->profile, entries);
  else if (fireside_profile_has_inlining (run->profile))
    mark_inlined (self, run->profile);
  return self;
}

FiresideStackSet *
fireside_stack_set_new_from_stacks (const FiresideRun *run,
                                    const guint32 *entries,
                                    const FiresideQuery *query)
{
  FiresideStackSet *self = copy_stacks (run, entries, query);

  for (guint32 frame = 0; frame < self->n_frames; frame++)
    self->costs[frame] = 1;
  return self;
}

FiresideStackSet *
fireside_stack_set_new_from_samples (const FiresideRun *run,
                                     const guint32 *entries,
                                     const FiresideQuery *query)
{
  const FiresideMetric *counts = fireside_run_get_counts (run);
  g_auto (FiresideSampleFilter) filter = fireside_sample_filter_make (run->profile, query);
  FiresideStackSet *self = copy_stacks (run, entries, query);

  if (counts != NULL)
    self->samples = g_new0 (gint64, self->n_frames + 1);

  for (guint i = 0; i < run->metric->samples->len; i++)
    {
      guint32 stack = g_array_index (run->metric->samples, FiresideSample, i).stack;

      self->costs[stack] += fireside_sample_filter_weigh (&filter, run->metric, i);
      if (counts != NULL)
        self->samples[stack] += fireside_sample_filter_weigh (&filter, counts, i);
    }
  return self;
}

guint32 *
fireside_order_depth_first (const guint32 *parents, guint32 n_nodes, guint32 *sizes)
{
  g_autofree guint32 *room = g_new0 (guint32, n_nodes);
  guint32 *order = g_new0 (guint32, n_nodes);

  for (guint32 node = n_nodes; node-- > 0;)
    {
      room[node]++;
      if (node > 0)
        room[parents[node]] += room[node];
    }
  if (sizes != NULL)
    memcpy (sizes, room, n_nodes * sizeof *sizes);

  /* Until a node is placed, room has the size of its subtree. Afterwards, it has the position of
   * the node's next child. */
  room[0] = 1;
  for (guint32 node = 1; node < n_nodes; node++)
    {
      guint32 position = room[parents[node]];

      room[parents[node]] += room[node];
      room[node] = position + 1;
      order[position] = node;
    }
  return order;
}
