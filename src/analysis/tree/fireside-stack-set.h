/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/catalog/fireside-catalog.h"
#include "analysis/catalog/fireside-run.h"
#include "analysis/query/fireside-query.h"

/* One run's stacks and their self costs, while an analysis works on them. Frames are numbered as
 * in a FiresideStackTree, but equal stacks need not be merged yet, so a transform is a single pass
 * that only rewrites entries and costs. It belongs to the thread that makes the analysis. */
typedef struct
{
  guint32 n_frames;
  guint32 *parents;
  guint32 *entries; /* FIRESIDE_NONE for a frame that has been folded into its parent */
  FiresideCost *costs;
  gint64 *samples; /* NULL unless the samples are counted */
  guint8 *inlined; /* a flag per frame; NULL if none is */
} FiresideStackSet;

/* Makes a set of @n_frames frames without cost, whose parents and entries are still to be filled
 * in. */
FiresideStackSet *fireside_stack_set_new (guint32 n_frames);
void fireside_stack_set_free (FiresideStackSet *self);

/* Makes a set of the stacks of @run, each with a cost of 1. @entries maps the run's functions to
 * the catalog's entries. */
FiresideStackSet *fireside_stack_set_new_from_stacks (const FiresideRun *run,
                                                      const guint32 *entries,
                                                      const FiresideQuery *query);

/* Returns the nodes of a tree in depth-first order, so that each is followed by its descendants.
 * Parents must have smaller numbers than their children. @sizes, if given, is filled with the size
 * of each node's subtree, itself included. */
guint32 *fireside_order_depth_first (const guint32 *parents, guint32 n_nodes, guint32 *sizes);

/* Makes a set of the samples of @run that are in the query's threads and time range. @entries maps
 * the run's functions to the catalog's entries. */
FiresideStackSet *fireside_stack_set_new_from_samples (const FiresideRun *run,
                                                       const guint32 *entries,
                                                       const FiresideQuery *query);

/* Adds a frame at the root for the cost that is not listed, if there is any. */
void fireside_stack_set_add_unlisted (FiresideStackSet *self,
                                      FiresideCatalog *catalog,
                                      FiresideCost cost);

/* Adds the frames of @other, its root included, to a set that does not count samples. */
void fireside_stack_set_append (FiresideStackSet *self, const FiresideStackSet *other);

/* Tells which of a profile's samples are in a query's threads and time range. */
typedef struct
{
  guint8 *threads; /* NULL for all */
  gboolean by_time;
  gint64 first_time;
  gint64 from; /* in nanoseconds since first_time */
  gint64 to;
} FiresideSampleFilter;

FiresideSampleFilter fireside_sample_filter_make (FiresideProfile *profile,
                                                  const FiresideQuery *query);
void fireside_sample_filter_clear (FiresideSampleFilter *self);

/* Returns the part of a sample's weight that passes the filter. */
static inline FiresideCost
fireside_sample_filter_weigh (const FiresideSampleFilter *self,
                              const FiresideMetric *metric,
                              guint sample)
{
  guint32 thread = g_array_index (metric->samples, FiresideSample, sample).thread;

  if (self->threads != NULL && (thread == FIRESIDE_NONE || !self->threads[thread]))
    return 0;
  if (self->by_time)
    return fireside_metric_weigh_between (metric, sample, self->first_time, self->from, self->to);
  return fireside_metric_get_weight (metric, sample);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FiresideSampleFilter, fireside_sample_filter_clear)

/* Returns one flag per thread of @profile, or NULL if the query takes them all. */
guint8 *fireside_select_threads (FiresideProfile *profile, const FiresideQuery *query);

/* Starts to fetch the memory that holds @frame. Unless this is inlined early, GCC takes it for a
 * function without effect, and drops the call. */
G_ALWAYS_INLINE static inline void
fireside_stack_set_prefetch (const FiresideStackSet *stacks, guint32 frame)
{
  __builtin_prefetch (&stacks->parents[frame]);
  __builtin_prefetch (&stacks->entries[frame]);
  __builtin_prefetch (&stacks->costs[frame]);
  if (stacks->samples != NULL)
    __builtin_prefetch (&stacks->samples[frame]);
}

/* Leaves the frame in its place, with no entry and no cost. */
static inline void
fireside_stack_set_remove_frame (FiresideStackSet *stacks, guint32 frame)
{
  stacks->entries[frame] = FIRESIDE_NONE;
  stacks->costs[frame] = 0;
  if (stacks->samples != NULL)
    stacks->samples[frame] = 0;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideStackSet, fireside_stack_set_free)
