/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/tree/fireside-thread-split.h"

/* The samples that the filter takes and the transforms leave, those of one thread together. */
static GArray *
group_samples (const FiresideRun *run,
               const FiresideSampleFilter *filter,
               const FiresideStackSet *shaped)
{
  const FiresideSample *samples = (const FiresideSample *) (gpointer) run->metric->samples->data;
  GArray *order = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autofree guint32 *ends = NULL;
  guint n_threads;

  fireside_profile_get_threads (run->profile, &n_threads);
  ends = g_new0 (guint32, n_threads + 2);
  for (guint pass = 0; pass < 2; pass++)
    {
      for (guint32 i = 0; i < run->metric->samples->len; i++)
        {
          guint32 thread = MIN (samples[i].thread, n_threads);

          if (shaped->costs[samples[i].stack] == 0
              || fireside_sample_filter_weigh (filter, run->metric, i) == 0)
            continue;
          if (pass == 0)
            ends[thread + 1]++;
          else
            g_array_index (order, guint32, ends[thread]++) = i;
        }

      for (guint i = 0; pass == 0 && i <= n_threads; i++)
        ends[i + 1] += ends[i];
      g_array_set_size (order, ends[n_threads + 1]);
    }
  return order;
}

typedef struct
{
  guint32 parent;
  guint32 entry;
  gboolean is_inlined;
} Frame;

/* Copies stacks into a tree, one thread after another. */
typedef struct
{
  const FiresideStackSet *shaped;
  GArray *frames;
  guint32 *copies; /* of each of the shaped frames; those before the root are another thread's */
  guint32 *path;
  guint32 root;
} Splitter;

static guint32
add_frame (Splitter *self, guint32 parent, guint32 entry)
{
  return g_array_append_vals (self->frames, &(Frame){ parent, entry }, 1)->len - 1;
}

static guint32
copy_stack (Splitter *self, guint32 frame)
{
  guint32 depth = 0, copy;

  for (; self->copies[frame] < self->root; frame = self->shaped->parents[frame])
    self->path[depth++] = frame;

  for (copy = self->copies[frame]; depth-- > 0; self->copies[self->path[depth]] = copy)
    if (self->shaped->entries[self->path[depth]] != FIRESIDE_NONE)
      {
        copy = add_frame (self, copy, self->shaped->entries[self->path[depth]]);
        g_array_index (self->frames, Frame, copy).is_inlined =
            self->shaped->inlined != NULL && self->shaped->inlined[self->path[depth]];
      }
  return copy;
}

FiresideStackSet *
fireside_split_by_thread (FiresideCatalog *catalog,
                          const FiresideRun *runs,
                          guint run,
                          const FiresideQuery *query,
                          const FiresideStackSet *shaped)
{
  const FiresideRun *source = &runs[run];
  const FiresideMetric *counts = fireside_run_get_counts (source);
  const FiresideSample *samples = (const FiresideSample *) (gpointer) source->metric->samples->data;
  g_auto (FiresideSampleFilter) filter = fireside_sample_filter_make (source->profile, query);
  g_autoptr (GArray) order = group_samples (source, &filter, shaped);
  g_autoptr (GArray) frames = g_array_sized_new (FALSE, FALSE, sizeof (Frame), shaped->n_frames);
  g_autofree guint32 *copies = g_new0 (guint32, shaped->n_frames);
  g_autofree guint32 *path = g_new (guint32, shaped->n_frames);
  g_autofree guint32 *leaves = g_new (guint32, order->len);
  Splitter self = { shaped, frames, copies, path };
  FiresideStackSet *stacks;

  add_frame (&self, FIRESIDE_ROOT, FIRESIDE_NONE);
  for (guint i = 0; i < order->len; i++)
    {
      const FiresideSample *sample = &samples[g_array_index (order, guint32, i)];

      if (i == 0 || sample->thread != samples[g_array_index (order, guint32, i - 1)].thread)
        copies[FIRESIDE_ROOT] = self.root = add_frame (
            &self, FIRESIDE_ROOT, fireside_catalog_get_thread (catalog, run, sample->thread));
      leaves[i] = copy_stack (&self, sample->stack);
    }

  stacks = fireside_stack_set_new (frames->len);
  stacks->samples = counts != NULL ? g_new0 (gint64, frames->len + 1) : NULL;
  stacks->inlined = shaped->inlined != NULL ? g_new0 (guint8, frames->len + 1) : NULL;
  for (guint32 frame = 0; frame < frames->len; frame++)
    {
      stacks->parents[frame] = g_array_index (frames, Frame, frame).parent;
      stacks->entries[frame] = g_array_index (frames, Frame, frame).entry;
      if (stacks->inlined != NULL)
        stacks->inlined[frame] = (guint8) g_array_index (frames, Frame, frame).is_inlined;
    }

  for (guint i = 0; i < order->len; i++)
    {
      stacks->costs[leaves[i]] +=
          fireside_sample_filter_weigh (&filter, source->metric, g_array_index (order, guint32, i));
      if (counts != NULL)
        stacks->samples[leaves[i]] +=
            fireside_metric_get_weight (counts, g_array_index (order, guint32, i));
    }
  return stacks;
}
