/* SPDX-License-Identifier: GPL-3.0-or-later */

/* All threads along one axis of time, with the markers and counters of their runs. */

#include "views/fireside-timeline-view.h"

#include <glib/gi18n.h>

#include "render/picture/fireside-page.h"
#include "views/fireside-flames.h"
#include "views/fireside-functions-view.h"
#include "views/fireside-parts.h"

/* No picture has more lanes of one run than this. */
#define MAX_LANES 500
#define LEGEND_GAP 8

static gpointer
build_timeline (FiresidePresentation *presentation, GCancellable *cancellable, GError **error)
{
  return fireside_timeline_new (fireside_presentation_get_analysis (presentation), error);
}

static const FiresidePart timeline_part = { build_timeline,
                                            (GDestroyNotify) fireside_timeline_unref };

static gpointer
build_axis (FiresidePresentation *presentation, GCancellable *cancellable, GError **error)
{
  FiresideTimeline *timeline =
      fireside_presentation_build (presentation, &timeline_part, cancellable, error);

  return timeline != NULL ? fireside_call_tree_ref (timeline->axis) : NULL;
}

static const FiresidePart axis_part = { build_axis, (GDestroyNotify) fireside_call_tree_unref };

static gpointer
build_lanes (FiresidePresentation *presentation, GCancellable *cancellable, GError **error)
{
  FiresideTimeline *timeline =
      fireside_presentation_build (presentation, &timeline_part, cancellable, error);

  if (timeline == NULL)
    return NULL;
  return fireside_lane_layout_new (
      timeline, (const char *const *) fireside_presentation_get_state (presentation)->lanes,
      !fireside_presentation_is_on (presentation, FIRESIDE_UNFOLD), cancellable);
}

static gboolean
has_same_lanes (const FiresideViewState *state, const FiresideViewState *other)
{
  if (state->lanes == NULL || other->lanes == NULL)
    return state->lanes == other->lanes;
  return g_strv_equal ((const char *const *) state->lanes, (const char *const *) other->lanes);
}

const FiresidePart fireside_lanes_part = { build_lanes, (GDestroyNotify) fireside_lane_layout_free,
                                           FIRESIDE_UNFOLD, has_same_lanes };

static GPtrArray *
light_lanes (FiresidePresentation *presentation, FiresideLight light)
{
  FiresideTimeline *timeline = fireside_presentation_get (presentation, &timeline_part);

  return timeline != NULL && fireside_light_is_on (light)
             ? fireside_timeline_light (timeline, light)
             : NULL;
}

static gpointer
build_selected (FiresidePresentation *presentation, GCancellable *cancellable, GError **error)
{
  return light_lanes (presentation, fireside_get_selection_light (presentation));
}

static const FiresidePart selected_part = { build_selected, (GDestroyNotify) g_ptr_array_unref, 0,
                                            fireside_has_same_selection };

static gpointer
build_matched (FiresidePresentation *presentation, GCancellable *cancellable, GError **error)
{
  return light_lanes (presentation, fireside_build_search_light (presentation, cancellable));
}

static const FiresidePart matched_part = { build_matched, (GDestroyNotify) g_ptr_array_unref,
                                           FIRESIDE_SEARCH_SWITCHES, fireside_has_same_search };

static guint
list_graphs (const FiresideViewState *state, FiresideFlameGraph graphs[FIRESIDE_MAX_GRAPHS])
{
  graphs[0] = (FiresideFlameGraph){ "timeline", &axis_part, .n_panels = 1, .hangs = TRUE };
  return 1;
}

static void
list_charts (FiresidePresentation *presentation, GPtrArray *charts)
{
  const FiresideLaneLayout *layout = fireside_presentation_get (presentation, &fireside_lanes_part);

  for (guint i = 0; layout != NULL && i < layout->placed->len; i++)
    if (g_array_index (layout->placed, FiresidePlacedLane, i).chart != NULL)
      g_ptr_array_add (charts, g_array_index (layout->placed, FiresidePlacedLane, i).chart);
}

FiresideLanePainter
fireside_get_lane_painter (FiresidePresentation *presentation, FiresideViewport viewport)
{
  const FiresideLaneLayout *layout = fireside_presentation_get (presentation, &fireside_lanes_part);
  FiresideLanePainter painter = {
    .flames = fireside_flame_graph_get_painter (&(FiresideFlameGraph){ .tree = &axis_part }, 0,
                                                presentation),
    .selected = fireside_presentation_get (presentation, &selected_part),
    .matched = fireside_presentation_get (presentation, &matched_part),
    .span = viewport.span,
  };

  if (layout != NULL && layout->n_lines > 0 && viewport.span > 0)
    {
      painter.layout = layout;
      painter.from =
          g_array_index (layout->timeline->axis->starts, double, FIRESIDE_ROOT) + viewport.offset;
    }
  return painter;
}

/* Draws at most @limit of the lanes from @first on that are of its run, and returns their end. */
static guint
draw_run (FiresideLanePainter *painter, guint first, guint limit, FiresidePicture *picture)
{
  const FiresidePlacedLane *placed =
      &g_array_index (painter->layout->placed, FiresidePlacedLane, first);
  guint count = 0, n_lines = 0;

  for (;
       first + count < painter->layout->placed->len && placed[count].lane->run == placed->lane->run;
       count++)
    n_lines += count < limit ? placed[count].n_lines : 0;

  painter->top = round (fireside_page_take (picture, n_lines * painter->flames.row_step))
                 - (double) placed->line * painter->flames.row_step;
  fireside_paint_lanes (painter, (guint) placed->line, (guint) placed->line + n_lines, picture);
  if (count > limit)
    fireside_page_add_remark (
        picture,
        ngettext ("%u more lane is left out.", "%u more lanes are left out.", count - limit),
        count - limit);
  painter->flames.is_aside = TRUE;
  return first + count;
}

static void
draw (FiresidePresentation *presentation, FiresideRowLimit limit, FiresidePicture *picture)
{
  const FiresideZoom *zoom =
      fireside_view_state_get_zoom (fireside_presentation_get_state (presentation), "timeline");
  FiresideLanePainter painter = fireside_get_lane_painter (
      presentation,
      fireside_zoom_to_viewport (zoom, fireside_presentation_get (presentation, &axis_part),
                                 &(FiresideSizing){ FIRESIDE_SIZE_BY_ALL }, 1));
  g_autoptr (GArray) legend = fireside_legend_new ();
  guint n_runs;

  if (painter.layout == NULL)
    {
      fireside_page_add_remark (picture, "%s", _ ("There is no cost to draw."));
      return;
    }

  fireside_lane_painter_place (&painter, picture->typeface, FIRESIDE_PAGE_MARGIN,
                               fireside_page_get_width (picture));
  fireside_paint_lane_ruler (&painter,
                             round (fireside_page_take (picture, FIRESIDE_FLAME_HEADING_HEIGHT))
                                 + FIRESIDE_FLAME_HEADING_HEIGHT,
                             picture);
  for (guint first = 0; first < painter.layout->placed->len;)
    first = draw_run (&painter, first, limit.count > 0 ? MIN (limit.count, MAX_LANES) : MAX_LANES,
                      picture);

  fireside_explain_lanes (&painter, picture->palette, legend);
  fireside_page_take (picture, LEGEND_GAP);
  fireside_page_add_legend (picture, legend);
  fireside_analysis_get_runs (painter.flames.style.analysis, &n_runs);
  fireside_page_add_note (picture,
                          n_runs > 2 ? _ ("Only the first and the last run are drawn.") : NULL);
}

const FiresideView fireside_timeline_view = {
  .id = "timeline",
  .alias = "chart",
  .title = N_ ("Timeline"),
  .icon_name = "fireside-chart-symbolic",
  .key = "<Control>5",
  .find_obstacle = fireside_find_timeline_obstacle,
  .stand_in = "flame",
  .parts = (const FiresidePart *const[]){ &axis_part, &fireside_lanes_part, &selected_part,
                                          &matched_part, NULL },
  .frames = &axis_part,
  .list_charts = list_charts,
  .step = fireside_chart_find_match,
  .list_graphs = list_graphs,
  .draw = draw,
  .list_rows = fireside_list_function_rows,
};
