/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/time/fireside-moments.h"

#include "analysis/tree/fireside-call-tree-private.h"

/* A sample reaches to the next unless that comes this many periods later: the thread slept. */
#define MAX_PERIODS 2

static int
compare_times (gconstpointer a, gconstpointer b, gpointer data)
{
  const FiresideSample *samples = data;
  gint64 left = samples[*(const guint32 *) a].time;
  gint64 right = samples[*(const guint32 *) b].time;

  return (left > right) - (left < right);
}

/* Returns the samples by thread, whatever the query leaves, since each ends where the next begins.
 * @ends is filled with where each thread's end. */
static guint32 *
group_samples (const FiresideMoments *self, guint32 *ends)
{
  const GArray *all = self->run->metric->samples;
  const FiresideSample *samples = (const FiresideSample *) (gpointer) all->data;
  guint32 *order = g_new0 (guint32, all->len + 1);

  for (guint32 i = 0; i < all->len; i++)
    if (samples[i].time != FIRESIDE_UNKNOWN)
      ends[fireside_moments_get_slot (self, samples[i].thread) + 1]++;
  for (guint32 slot = 1; slot <= self->n_threads; slot++)
    ends[slot] += ends[slot - 1];
  for (guint32 i = 0; i < all->len; i++)
    if (samples[i].time != FIRESIDE_UNKNOWN)
      order[ends[fireside_moments_get_slot (self, samples[i].thread)]++] = i;
  return order;
}

static void
sort_samples (FiresideSample *samples, guint32 *order, guint count)
{
  for (guint i = 1; i < count; i++)
    if (samples[order[i]].time < samples[order[i - 1]].time)
      {
        g_qsort_with_data (order, (int) count, sizeof *order, compare_times, samples);
        return;
      }
}

static int
compare_gaps (gconstpointer a, gconstpointer b, gpointer data)
{
  return (*(const gint64 *) a > *(const gint64 *) b) - (*(const gint64 *) a < *(const gint64 *) b);
}

/* The median time between some of the samples. */
static gint64
find_period (const FiresideMetric *metric, const guint32 *order, guint count)
{
  const FiresideSample *samples = (const FiresideSample *) (gpointer) metric->samples->data;
  gint64 gaps[256] = { 1 };
  guint n_gaps = 0;

  for (guint i = 1; i < count && n_gaps < G_N_ELEMENTS (gaps); i += 1 + count / G_N_ELEMENTS (gaps))
    gaps[n_gaps++] = samples[order[i]].time - samples[order[i - 1]].time;
  g_qsort_with_data (gaps, (int) n_gaps, sizeof *gaps, compare_gaps, NULL);
  return MAX (gaps[n_gaps / 2], 1);
}

static gint64
get_duration (const FiresideMetric *metric, guint32 sample, gint64 period, gint64 until_next)
{
  double duration = (double) period;

  if (metric->is_duration)
    return fireside_metric_get_weight (metric, sample);

  if (metric->unit == FIRESIDE_UNIT_SECONDS && metric->decimals == 9)
    duration = (double) ABS (fireside_metric_get_weight (metric, sample));
  else if (fireside_metric_counts_samples (metric))
    duration *= (double) fireside_metric_get_weight (metric, sample);
  return (double) until_next <= MAX_PERIODS * duration
             ? until_next
             : (gint64) MIN (duration, (double) FIRESIDE_COST_LIMIT / 2);
}

/* V8 samples its garbage collector without a stack, which would cut the code that it interrupts to
 * pieces. Where a run has that root, it is the first callee of every frame, and a sample of it
 * stands on the one just before, unless that is no code, such as "(idle)". */
static guint32
place_collector (const FiresideMoments *self, guint32 moment, guint32 leaf)
{
  FiresideCatalog *catalog = fireside_analysis_get_catalog (self->analysis);
  guint32 before = self->leaves[moment - 1];

  if (leaf != self->collector || before == FIRESIDE_ROOT
      || self->moments[moment].start > self->moments[moment - 1].end
      || fireside_catalog_get (catalog, self->entries[before])->kind == FIRESIDE_KIND_GROUP)
    return leaf;
  return self->entries[before] == self->entries[leaf] ? before : before + 1;
}

/* A profiler samples all threads at one rate, which shows best in the thread with the most samples.
 * The gaps of an idle one would make it look busy. */
static gint64
find_common_period (const FiresideMoments *self, const guint32 *order, const guint32 *ends)
{
  guint32 fullest = 0, count = 0;

  for (guint32 slot = 0, first = 0; slot <= self->n_threads; first = ends[slot++])
    if (ends[slot] - first > count)
      {
        fullest = first;
        count = ends[slot] - first;
      }
  return find_period (self->run->metric, order + fullest, count);
}

/* Adds one thread's samples after the first @n_moments, and returns how many there are then. */
static guint32
add_moments (FiresideMoments *self,
             guint32 n_moments,
             const FiresideSampleFilter *filter,
             const guint32 *frames,
             const guint32 *order,
             guint count,
             gint64 period)
{
  const FiresideMetric *metric = self->run->metric;
  FiresideSample *samples = (FiresideSample *) (gpointer) metric->samples->data;
  guint32 first = n_moments;
  gint64 origin, last;

  fireside_profile_get_time_range (self->run->profile, &origin, &last);
  for (guint i = 0; i < count; i++)
    {
      const FiresideSample *sample = &samples[order[i]];
      FiresideCost weight = fireside_sample_filter_weigh (filter, metric, order[i]);
      gint64 until_next = i + 1 < count ? samples[order[i + 1]].time - sample->time : G_MAXINT64;
      FiresideMoment *moment = &self->moments[n_moments];

      if (weight == 0 || frames[sample->stack] == FIRESIDE_NONE)
        continue;

      moment->start = sample->time - filter->first_time;
      moment->end = MAX (
          fireside_cost_add (moment->start, get_duration (metric, order[i], period, until_next)),
          moment->start);
      if (metric->is_duration)
        {
          moment->start = MAX (moment->start, filter->from);
          moment->end = MIN (moment->end, filter->to);
        }
      else if (fireside_metric_counts_samples (metric))
        {
          moment->end =
              MIN (moment->end, MAX (last - origin, fireside_cost_add (moment->start, period)));
        }
      moment[1].cost_before = moment->cost_before + weight;
      self->leaves[n_moments] = n_moments > first
                                    ? place_collector (self, n_moments, frames[sample->stack])
                                    : frames[sample->stack];
      n_moments++;
    }
  return n_moments;
}

/* Returns the root of @tree that is V8's garbage collector, or FIRESIDE_NONE. */
static guint32
find_collector (FiresideCallTree *tree, FiresideCatalog *catalog)
{
  guint32 n_roots;
  guint32 first = fireside_call_tree_get_children (tree, FIRESIDE_ROOT, &n_roots);

  for (guint32 node = first; node < first + n_roots; node++)
    if (g_str_equal (fireside_catalog_get (catalog, tree->nodes[node].entry)->name,
                     "(garbage collector)"))
      return node;
  return FIRESIDE_NONE;
}

static void
set_frame (FiresideMoments *self, guint32 frame, guint32 parent, guint32 entry)
{
  self->parents[frame] = parent;
  self->entries[frame] = entry;
  self->depths[frame] = self->depths[parent] + 1;
  self->sizes[frame] = 1;
}

/* Makes the frames, and returns the one for each shaped frame that survives. */
static guint32 *
add_frames (FiresideMoments *self, guint run)
{
  g_autoptr (FiresideStackSet) shaped = fireside_analysis_shape_stacks (self->analysis, run);
  g_autoptr (FiresideCallTree) merged =
      fireside_call_tree_new (fireside_analysis_get_catalog (self->analysis), self->run, 1, NULL);
  guint32 *frames = fireside_call_tree_merge (merged, shaped);
  FiresideWalk walk = { merged };
  guint32 collector = find_collector (merged, fireside_analysis_get_catalog (self->analysis));
  guint32 n_places = collector != FIRESIDE_NONE ? 2 * merged->n_nodes - 1 : merged->n_nodes;
  guint32 n_frames = 1;

  self->parents = g_new0 (guint32, n_places);
  self->entries = g_new (guint32, n_places);
  self->sizes = g_new0 (guint32, n_places + 1);
  self->depths = g_new0 (guint32, n_places);
  self->entries[FIRESIDE_ROOT] = FIRESIDE_NONE;
  self->sizes[FIRESIDE_ROOT] = n_places;

  /* A node's tag becomes its frame. */
  while (fireside_walk_next (&walk))
    {
      FiresideNode *node = &merged->nodes[walk.node];

      if (walk.leaving)
        {
          self->sizes[node->tag] = n_frames - node->tag;
          continue;
        }

      node->tag = n_frames++;
      set_frame (self, node->tag, merged->nodes[node->parent].tag, node->entry);
      if (collector != FIRESIDE_NONE)
        set_frame (self, n_frames++, node->tag, merged->nodes[collector].entry);
    }

  self->collector = collector != FIRESIDE_NONE ? merged->nodes[collector].tag : FIRESIDE_NONE;
  for (guint32 frame = 0; frame < shaped->n_frames; frame++)
    frames[frame] = shaped->costs[frame] != 0 ? merged->nodes[frames[frame]].tag : FIRESIDE_NONE;
  return frames;
}

FiresideMoments *
fireside_moments_new (FiresideAnalysis *analysis, guint run)
{
  FiresideMoments *self = g_atomic_rc_box_new0 (FiresideMoments);
  g_auto (FiresideSampleFilter) filter = { 0 };
  g_autofree guint32 *frames = NULL;
  g_autofree guint32 *order = NULL;
  g_autofree guint32 *ends = NULL;
  gint64 period;

  self->analysis = g_object_ref (analysis);
  self->run = fireside_analysis_get_runs (analysis, NULL) + run;
  self->united = fireside_unite_threads (self->run->profile);
  fireside_profile_get_threads (self->run->profile, &self->n_threads);
  self->moments = g_new0 (FiresideMoment, self->run->metric->samples->len + 1);
  self->leaves = g_new0 (guint32, self->run->metric->samples->len + 1);
  self->firsts = g_new0 (guint32, self->n_threads + 2);

  filter = fireside_sample_filter_make (self->run->profile, fireside_analysis_get_query (analysis));
  frames = add_frames (self, run);
  ends = g_new0 (guint32, self->n_threads + 2);
  order = group_samples (self, ends);
  for (guint32 slot = 0, first = 0; slot <= self->n_threads; first = ends[slot++])
    sort_samples ((FiresideSample *) (gpointer) self->run->metric->samples->data, order + first,
                  ends[slot] - first);
  period = find_common_period (self, order, ends);
  for (guint32 slot = 0, first = 0; slot <= self->n_threads; first = ends[slot++])
    self->firsts[slot + 1] = add_moments (self, self->firsts[slot], &filter, frames, order + first,
                                          ends[slot] - first, period);
  return self;
}

FiresideMoments *
fireside_moments_ref (FiresideMoments *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  FiresideMoments *self = data;

  g_object_unref (self->analysis);
  g_free (self->united);
  g_free (self->moments);
  g_free (self->leaves);
  g_free (self->firsts);
  g_free (self->parents);
  g_free (self->entries);
  g_free (self->sizes);
  g_free (self->depths);
}

void
fireside_moments_unref (FiresideMoments *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

guint8 *
fireside_light_frames (FiresideLight light,
                       const guint32 *parents,
                       const guint32 *entries,
                       guint32 n_frames)
{
  guint8 *is_lit = g_new0 (guint8, n_frames);

  for (guint32 frame = 1; frame < n_frames; frame++)
    is_lit[frame] = is_lit[parents[frame]]
                    || (entries[frame] != FIRESIDE_NONE
                        && (light.matches != NULL ? light.matches[entries[frame]]
                                                  : entries[frame] == light.entry));
  return is_lit;
}
