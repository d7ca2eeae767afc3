/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A node of a chart is a run of consecutive samples whose stacks agree down to its depth. Expanding
 * it cuts that run where they part. */

#include "analysis/time/fireside-chart.h"

#include "analysis/time/fireside-coverage.h"
#include "analysis/tree/fireside-call-tree-private.h"

/* Frames that are this share of the whole or more are worked out at once, up to this many steps. */
#define EAGER_SHARE (1.0 / 2048)
#define EAGER_WORK (32 << 20)

typedef struct
{
  guint32 first;
  guint32 end;
  guint32 frame;
} Range;

typedef struct
{
  FiresideExpander expander;
  FiresideMoments *all;
  const FiresideMoment *moments; /* those of its thread */
  const guint32 *leaves;
  guint32 n_samples;
  GArray *ranges; /* by tag */
} Chart;

gboolean
fireside_run_has_times (const FiresideRun *run)
{
  gint64 first, last;

  return run->metric->samples->len > 0
         && g_array_index (run->metric->samples, FiresideSample, 0).time != FIRESIDE_UNKNOWN
         && fireside_profile_get_time_range (run->profile, &first, &last) && last > first;
}

gboolean
fireside_analysis_has_times (FiresideAnalysis *analysis)
{
  guint n_runs;
  const FiresideRun *runs = fireside_analysis_get_runs (analysis, &n_runs);

  return fireside_run_has_times (&runs[n_runs - 1]);
}

static void
add_node (Chart *self, FiresideCallTree *tree, guint32 parent, Range range)
{
  guint32 node = fireside_call_tree_append (tree, 1);
  const FiresideMoment *first = &self->moments[range.first];
  FiresideCost self_cost = 0;
  gboolean has_callees = FALSE;

  for (guint32 i = range.first; i < range.end; i++)
    if (self->leaves[i] == range.frame)
      self_cost += self->moments[i + 1].cost_before - self->moments[i].cost_before;
    else
      has_callees = TRUE;

  tree->nodes[node] = (FiresideNode){ parent, self->all->entries[range.frame], 0,
                                      has_callees ? FIRESIDE_NONE : 0, self->ranges->len };
  tree->self_costs[node] = self_cost;
  tree->totals[node] = self->moments[range.end].cost_before - first->cost_before;
  tree->widths[node] = range.end > range.first
                           ? (double) (self->moments[range.end - 1].end - first->start) / 1e9
                           : 0;
  g_array_append_vals (tree->starts, &(double){ (double) first->start / 1e9 }, 1);
  g_array_append_val (self->ranges, range);
}

static void
expand (FiresideExpander *expander, FiresideCallTree *tree, guint32 node)
{
  Chart *self = (Chart *) expander;
  Range range = g_array_index (self->ranges, Range, tree->nodes[node].tag);
  guint32 first_child = tree->n_nodes;

  for (guint32 i = range.first; i < range.end;)
    {
      Range child = { i, 0, self->leaves[i] };

      i++;

      if (child.frame == range.frame)
        continue;

      /* The first callee is the next frame, which spares most of the way up. */
      if (child.frame - (range.frame + 1) < self->all->sizes[range.frame + 1])
        child.frame = range.frame + 1;
      while (self->all->parents[child.frame] != range.frame)
        child.frame = self->all->parents[child.frame];

      while (i < range.end && self->leaves[i] - child.frame < self->all->sizes[child.frame]
             && self->moments[i].start <= self->moments[i - 1].end)
        i++;
      child.end = i;
      add_node (self, tree, node, child);
    }

  tree->work += range.end - range.first;
  tree->nodes[node].first_child = first_child;
  tree->nodes[node].n_children = tree->n_nodes - first_child;
}

static void
chart_free (FiresideExpander *expander)
{
  Chart *self = (Chart *) expander;

  fireside_moments_unref (self->all);
  g_array_unref (self->ranges);
  g_free (self);
}

static FiresideCallTree *
new_tree (const FiresideMoments *moments, FiresideExpander *expander)
{
  FiresideCallTree *tree = fireside_call_tree_new (
      fireside_analysis_get_catalog (moments->analysis), moments->run, 1, expander);

  tree->starts = g_array_new (FALSE, FALSE, sizeof (double));
  tree->kind = FIRESIDE_TREE_CHART;
  return tree;
}

FiresideCallTree *
fireside_make_axis (const FiresideMoments *moments, double from, double to)
{
  FiresideCallTree *tree = new_tree (moments, NULL);

  fireside_call_tree_append (tree, 1);
  tree->nodes[FIRESIDE_ROOT] = (FiresideNode){ .entry = FIRESIDE_NONE };
  tree->widths[FIRESIDE_ROOT] = MAX (to - from, 0);
  g_array_append_val (tree->starts, from);
  return tree;
}

FiresideCallTree *
fireside_make_chart (FiresideMoments *moments, guint32 slot, GCancellable *cancellable)
{
  Chart *self = g_new0 (Chart, 1);
  FiresideCallTree *tree;
  guint32 n_children;

  self->expander = (FiresideExpander){ .expand = expand, .free = chart_free };
  self->ranges = g_array_new (FALSE, FALSE, sizeof (Range));
  self->all = fireside_moments_ref (moments);
  self->moments = moments->moments + moments->firsts[slot];
  self->leaves = moments->leaves + moments->firsts[slot];
  self->n_samples = moments->firsts[slot + 1] - moments->firsts[slot];

  tree = new_tree (moments, &self->expander);
  for (guint32 i = 0; i < self->n_samples; i++)
    tree->max_depth = MAX (tree->max_depth, moments->depths[self->leaves[i]]);
  add_node (self, tree, FIRESIDE_ROOT, (Range){ 0, self->n_samples, FIRESIDE_ROOT });

  for (guint32 node = 0;
       node < tree->n_nodes && tree->work < EAGER_WORK && !g_cancellable_is_cancelled (cancellable);
       node++)
    if (tree->widths[node] >= tree->widths[FIRESIDE_ROOT] * EAGER_SHARE)
      fireside_call_tree_get_children (tree, node, &n_children);
  return tree;
}

static Range
get_range (const FiresideCallTree *chart, guint32 node)
{
  return g_array_index (((Chart *) chart->expander)->ranges, Range, chart->nodes[node].tag);
}

static guint32
find_child (FiresideCallTree *chart, guint32 parent, guint32 sample)
{
  guint32 n_children;
  guint32 node = fireside_call_tree_get_children (chart, parent, &n_children);

  while (get_range (chart, node).end <= sample)
    node++;
  return node;
}

static guint32
descend_to_match (FiresideCallTree *chart, const guint8 *matches, guint32 sample)
{
  guint32 node = FIRESIDE_ROOT;

  do
    node = find_child (chart, node, sample);
  while (!matches[chart->nodes[node].entry]);
  return node;
}

/* Returns the frame in @row of the first sample from @sample on that has one. */
static guint32
seek_frame (FiresideCallTree *chart, guint row, guint32 sample, int step)
{
  Chart *self = (Chart *) chart->expander;
  guint32 node = FIRESIDE_ROOT;

  while (sample < self->n_samples && self->all->depths[self->leaves[sample]] <= row)
    sample += (guint32) step;
  if (sample >= self->n_samples)
    return FIRESIDE_NONE;

  for (guint i = 0; i <= row; i++)
    node = find_child (chart, node, sample);
  return node;
}

guint32
fireside_chart_find_frame (FiresideCallTree *chart, guint row, gint64 time)
{
  Chart *self = (Chart *) chart->expander;

  return seek_frame (
      chart, row,
      fireside_count_until (&self->moments->end, sizeof *self->moments, self->n_samples, time), 1);
}

guint32
fireside_chart_find_neighbour (FiresideCallTree *chart, guint32 node, int step)
{
  Range range = get_range (chart, node);

  return seek_frame (chart, fireside_call_tree_get_depth (chart, node) - 1,
                     step > 0 ? range.end : range.first - 1, step);
}

guint32
fireside_chart_find_match (FiresideCallTree *chart, const guint8 *matches, guint32 from, int step)
{
  Chart *self = (Chart *) chart->expander;
  g_autofree guint8 *is_under =
      fireside_light_frames ((FiresideLight){ matches }, self->all->parents, self->all->entries,
                             self->all->sizes[FIRESIDE_ROOT]);
  Range range = get_range (chart, from != FIRESIDE_NONE ? from : FIRESIDE_ROOT);

  /* From a frame that is no match, the search starts within it. */
  if (!is_under[range.frame])
    range = (Range){ range.end, range.first };
  for (guint64 i = 0; i < self->n_samples; i++)
    {
      guint32 sample =
          (guint32) ((step > 0 ? range.end + i : range.first + (self->n_samples - 1 - i))
                     % self->n_samples);

      if (is_under[self->leaves[sample]])
        return descend_to_match (chart, matches, sample);
    }
  return FIRESIDE_NONE;
}

static void
spread (FiresideActivity *self, double from, double to, double cost)
{
  guint first = (guint) CLAMP (from, 0, FIRESIDE_ACTIVITY_BINS - 1);
  guint last = (guint) CLAMP (to, first, FIRESIDE_ACTIVITY_BINS - 1);

  if (first == last)
    self->bins[first] += cost;
  for (guint bin = first; first < last && bin <= last; bin++)
    self->bins[bin] += cost * (MIN (to, bin + 1) - MAX (from, bin)) / (to - from);
}

/* A bin has the highest value that the counter takes in it, so that no peak is lost. */
static FiresideActivity *
measure_level (FiresideProfile *profile)
{
  const FiresideTracks *tracks = fireside_profile_get_tracks (profile);
  const FiresideCounterPoint *points;
  const FiresideCounter *counter;
  FiresideActivity *self;
  double length;
  guint last;

  if (tracks == NULL || tracks->counters->len == 0)
    return NULL;

  counter = &g_array_index (tracks->counters, FiresideCounter, 0);
  points = (gconstpointer) counter->points->data;
  last = counter->points->len - 1;
  length = counter->points->len > 0 ? (double) points[last].time - (double) points[0].time : 0;
  if (length <= 0)
    return NULL;

  self = g_atomic_rc_box_new0 (FiresideActivity);
  *self = (FiresideActivity){ length / 1e9, G_MAXUINT, .level = counter };
  for (guint i = 0; i <= last; i++)
    {
      double from = ((double) points[i].time - (double) points[0].time) / length;
      double to = ((double) points[MIN (i + 1, last)].time - (double) points[0].time) / length;
      guint bin = MIN ((guint) (from * FIRESIDE_ACTIVITY_BINS), FIRESIDE_ACTIVITY_BINS - 1);

      do
        self->bins[bin] = fmax (self->bins[bin], points[i].value);
      while (++bin < MIN (to, 1) * FIRESIDE_ACTIVITY_BINS);
      self->peak = fmax (self->peak, points[i].value);
    }
  return self;
}

FiresideActivity *
fireside_measure_activity (FiresideAnalysis *analysis, const FiresideLight *light)
{
  guint n_runs;
  const FiresideRun *run = fireside_analysis_get_runs (analysis, &n_runs) + n_runs - 1;
  const FiresideQuery *query = fireside_analysis_get_query (analysis);
  g_auto (FiresideSampleFilter) filter = fireside_sample_filter_make (run->profile, query);
  g_autoptr (FiresideStackSet) shaped = NULL;
  g_autofree guint8 *is_lit = NULL;
  FiresideActivity *self;
  gint64 first, last;
  double scale;

  if (!fireside_analysis_has_times (analysis))
    return light == NULL ? measure_level (run->profile) : NULL;

  shaped = query->transforms->len > 0 || light != NULL
               ? fireside_analysis_shape_stacks (analysis, n_runs - 1)
               : NULL;
  if (light != NULL)
    is_lit = fireside_light_frames (*light, shaped->parents, shaped->entries, shaped->n_frames);
  fireside_profile_get_time_range (run->profile, &first, &last);
  scale = FIRESIDE_ACTIVITY_BINS / (double) (last - first);
  filter.by_time = FALSE;

  self = g_atomic_rc_box_new0 (FiresideActivity);
  self->duration = (double) (last - first) / 1e9;
  self->n_samples = run->metric->samples->len;
  for (guint i = 0; i < run->metric->samples->len; i++)
    {
      const FiresideSample *sample = &g_array_index (run->metric->samples, FiresideSample, i);
      double cost = fabs ((double) fireside_sample_filter_weigh (&filter, run->metric, i));

      if (sample->time != FIRESIDE_UNKNOWN && cost > 0 && (is_lit == NULL || is_lit[sample->stack])
          && (shaped == NULL || shaped->costs[sample->stack] != 0))
        spread (self, (double) (sample->time - first) * scale,
                ((double) (sample->time - first) + (run->metric->is_duration ? cost : 0)) * scale,
                cost);
    }
  return self;
}
