/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/time/fireside-lane-layout.h"

#include "analysis/tree/fireside-flame-layout.h"

/* A chart is cut to what the lanes leave of this many lines, so that they stay in sight. */
#define LINES_IN_SIGHT 28
#define MIN_ROWS 8

/* A chart is searched this deep, and at this width, for the end of its trunk. */
#define MAX_TRUNK_ROWS 100
#define TRUNK_WIDTH 1000

#define COUNTER_LINES 2

static FiresideLaneOpening
get_opening (const FiresideLane *lane, const char *const *choices)
{
  for (; choices != NULL && *choices != NULL; choices++)
    if (**choices != '\0' && g_str_equal (*choices + 1, lane->key))
      return (FiresideLaneOpening) (*choices)[0];
  return lane->kind < FIRESIDE_LANE_THREAD || lane->is_busiest ? FIRESIDE_LANE_OPEN
                                                               : FIRESIDE_LANE_CLOSED;
}

/* A chart cannot be folded, so it first loses the rows at its root that only pass the cost on. */
static void
cut_chart (FiresidePlacedLane *placed, guint n_rows)
{
  FiresideCallTree *chart = placed->chart;
  g_autoptr (FiresideFlameLayout) layout = NULL;

  if (chart->max_depth <= n_rows + 1 || !(chart->widths[FIRESIDE_ROOT] > 0))
    return;

  layout = fireside_flame_layout_new (
      chart, NULL, FIRESIDE_SIZE_BY_ALL,
      (FiresideViewport){ FIRESIDE_ROOT, 0, chart->widths[FIRESIDE_ROOT] }, TRUNK_WIDTH, 0,
      MAX_TRUNK_ROWS);
  placed->first_row = MIN (MAX (fireside_flame_layout_count_trunk_rows (layout, chart), 1) - 1,
                           MAX (layout->n_rows, n_rows) - n_rows);
  placed->n_rows = MIN (n_rows, MAX (layout->n_rows, 1));
}

static void
clear_placed (gpointer placed)
{
  g_clear_pointer (&((FiresidePlacedLane *) placed)->chart, fireside_call_tree_unref);
}

FiresideLaneLayout *
fireside_lane_layout_new (FiresideTimeline *timeline,
                          const char *const *choices,
                          gboolean cuts_charts,
                          GCancellable *cancellable)
{
  FiresideLaneLayout *self = g_new0 (FiresideLaneLayout, 1);
  guint max_indent = G_MAXUINT;

  self->timeline = fireside_timeline_ref (timeline);
  self->placed = g_array_new (FALSE, FALSE, sizeof (FiresidePlacedLane));
  g_array_set_clear_func (self->placed, clear_placed);
  for (guint i = 0; i < timeline->lanes->len; i++)
    {
      const FiresideLane *lane = timeline->lanes->pdata[i];
      FiresideLaneOpening opening = get_opening (lane, choices);
      FiresidePlacedLane placed = {
        self->n_lines, 1, i, lane, opening != FIRESIDE_LANE_CLOSED && fireside_lane_can_open (lane)
      };

      if (lane->indent > max_indent)
        continue;
      max_indent = lane->kind < FIRESIDE_LANE_THREAD && !placed.is_open ? lane->indent : G_MAXUINT;

      if (lane->kind == FIRESIDE_LANE_MARKERS)
        placed.n_lines = lane->levels->len;
      else if (lane->kind == FIRESIDE_LANE_COUNTER)
        placed.n_lines = COUNTER_LINES;
      else if (lane->kind == FIRESIDE_LANE_THREAD && placed.is_open)
        {
          placed.chart = fireside_make_chart (lane->moments, lane->slot, cancellable);
          placed.n_rows = placed.chart->max_depth;
          if (cuts_charts && opening != FIRESIDE_LANE_WHOLE)
            cut_chart (&placed, MAX ((LINES_IN_SIGHT - MIN (timeline->lanes->len, LINES_IN_SIGHT))
                                         / timeline->runs->len,
                                     MIN_ROWS));
          placed.n_lines += placed.n_rows + (placed.n_rows < placed.chart->max_depth);
        }
      self->n_lines += placed.n_lines;
      g_array_append_val (self->placed, placed);
    }
  return self;
}

void
fireside_lane_layout_free (FiresideLaneLayout *self)
{
  g_array_unref (self->placed);
  fireside_timeline_unref (self->timeline);
  g_free (self);
}

const FiresidePlacedLane *
fireside_lane_layout_get (const FiresideLaneLayout *self, guint line)
{
  const FiresidePlacedLane *all = (const FiresidePlacedLane *) (gpointer) self->placed->data;

  return line < self->n_lines
             ? &all[fireside_count_until (&all->line, sizeof *all, self->placed->len, line) - 1]
             : NULL;
}

FiresideLaneItem
fireside_placed_lane_get_frame (const FiresidePlacedLane *self, guint32 node)
{
  guint row = fireside_call_tree_get_depth (self->chart, node) - 1 - self->first_row;
  double start = g_array_index (self->chart->starts, double, node);

  if (row >= self->n_rows)
    return (FiresideLaneItem){ (guint) self->line, FIRESIDE_NONE };
  return (FiresideLaneItem){ (guint) self->line + 1 + row, node, fireside_to_nanoseconds (start),
                             fireside_to_nanoseconds (start + self->chart->widths[node]) };
}

/* Returns the array that holds the items of a line which is no row of a chart, or NULL. */
static const GArray *
get_items (const FiresidePlacedLane *placed, guint line)
{
  const FiresideLane *lane = placed->lane;

  if (lane->kind == FIRESIDE_LANE_MARKERS)
    return lane->levels->pdata[line - placed->line];
  if (lane->kind == FIRESIDE_LANE_COUNTER)
    return lane->counter->points;
  if (line > placed->line)
    return NULL;
  return lane->spells != NULL ? lane->spells : lane->layers[FIRESIDE_SAMPLED];
}

static FiresideLaneItem
get_item (const FiresidePlacedLane *placed, guint line, guint32 index)
{
  const FiresideLane *lane = placed->lane;
  const GArray *items = get_items (placed, line);
  FiresideLaneItem item = { line, index };

  if (index != FIRESIDE_NONE && fireside_placed_lane_get_row (placed, line) != FIRESIDE_NONE)
    return fireside_placed_lane_get_frame (placed, index);
  if (items == NULL || index >= items->len)
    return (FiresideLaneItem){ line, FIRESIDE_NONE };

  if (lane->kind == FIRESIDE_LANE_MARKERS)
    {
      item.start = g_array_index (items, FiresideLevelItem, index).marker->start - lane->origin;
      item.end = g_array_index (items, FiresideLevelItem, index).marker->end - lane->origin;
    }
  else if (lane->kind == FIRESIDE_LANE_COUNTER)
    {
      gint64 first, last;

      fireside_profile_get_time_range (lane->moments->run->profile, &first, &last);
      item.start = g_array_index (items, FiresideCounterPoint, index).time - first;
      item.end =
          (index + 1 < items->len ? g_array_index (items, FiresideCounterPoint, index + 1).time
                                  : last)
          - first;
    }
  else if (lane->spells != NULL)
    {
      item.start = fireside_lane_get_spell (lane, index)->start - lane->origin;
      item.end = fireside_lane_get_spell (lane, index)->end - lane->origin;
    }
  else
    {
      item.start = g_array_index (items, FiresideStretch, index).start;
      item.end = g_array_index (items, FiresideStretch, index).end;
    }
  return item;
}

FiresideLaneItem
fireside_lane_layout_find (const FiresideLaneLayout *self, guint line, gint64 time)
{
  const FiresidePlacedLane *placed = fireside_lane_layout_get (self, line);
  guint row = fireside_placed_lane_get_row (placed, line);
  const GArray *items = get_items (placed, line);
  guint low = 0, high = items != NULL ? items->len : 0;

  if (row != FIRESIDE_NONE)
    return get_item (placed, line, fireside_chart_find_frame (placed->chart, row, time));

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if ((placed->lane->kind == FIRESIDE_LANE_MARKERS
               ? g_array_index (items, FiresideLevelItem, middle).reach
               : get_item (placed, line, middle).end)
          <= time)
        low = middle + 1;
      else
        high = middle;
    }
  return get_item (placed, line, low);
}

FiresideLaneItem
fireside_lane_layout_step (const FiresideLaneLayout *self, FiresideLaneItem item, int step)
{
  const FiresidePlacedLane *placed = fireside_lane_layout_get (self, item.line);

  return get_item (placed, item.line,
                   fireside_placed_lane_get_row (placed, item.line) != FIRESIDE_NONE
                       ? fireside_chart_find_neighbour (placed->chart, item.index, step)
                       : item.index + (guint32) step);
}
