/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The flame graph of an exported picture, with its legend. */

#include <glib/gi18n.h>

#include "render/fireside-describe.h"
#include "render/fireside-flame-painter.h"
#include "render/fireside-name.h"
#include "render/fireside-scene-private.h"

#define MAX_ROWS 81
#define PANEL_GAP 14
#define MIN_PANEL_SHARE 0.45
#define MAX_SWATCHES 10
#define MAX_LABELS_PER_SWATCH 3
#define LEGEND_GAP 8
#define TALL_ROW_EXTRA 160

/* One colour of the legend, and what it stands for. */
typedef struct
{
  FiresideColor color;
  GPtrArray *labels;
} Meaning;

static const char *
get_color_label (const FiresideFunction *function)
{
  if (function->kind == FIRESIDE_KIND_KERNEL)
    return _ ("kernel");
  if (function->kind == FIRESIDE_KIND_JIT)
    return _ ("JIT or interpreted");
  if (function->kind == FIRESIDE_KIND_UNKNOWN)
    return _ ("unknown");
  if (function->kind == FIRESIDE_KIND_GROUP)
    return NULL;
  return function->module != NULL ? fireside_path_get_name (function->module) : _ ("program");
}

static void
explain_colors (const FiresideCallGraph *graph,
                const FiresideFlameLayout *layout,
                const FiresidePalette *palette,
                GArray *legend)
{
  Meaning meanings[MAX_SWATCHES];
  guint n_meanings = 0;

  for (guint i = 0; i < layout->boxes->len; i++)
    {
      guint32 node = g_array_index (layout->boxes, FiresideBox, i).node;
      const FiresideFunction *function =
          node != FIRESIDE_ROOT ? fireside_catalog_get (graph->catalog, graph->nodes[node].entry)
                                : NULL;
      const char *label = function != NULL ? get_color_label (function) : NULL;
      guint m = 0;

      if (label == NULL)
        continue;

      while (m < n_meanings && meanings[m].color != fireside_palette_get_swatch (palette, function))
        m++;
      if (m == n_meanings && m < MAX_SWATCHES)
        meanings[n_meanings++] = (Meaning){ fireside_palette_get_swatch (palette, function),
                                            g_ptr_array_new_null_terminated (0, NULL, TRUE) };

      if (m < n_meanings && meanings[m].labels->len <= MAX_LABELS_PER_SWATCH
          && !g_ptr_array_find_with_equal_func (meanings[m].labels, label, g_str_equal, NULL))
        g_ptr_array_add (
            meanings[m].labels,
            (gpointer) (meanings[m].labels->len < MAX_LABELS_PER_SWATCH ? label : "…"));
    }

  for (guint m = 0; m < n_meanings; m++)
    {
      g_autoptr (GPtrArray) labels = meanings[m].labels;
      g_autofree char *text = g_strjoinv (", ", (char **) labels->pdata);

      /* With one colour, colour has no meaning. */
      if (n_meanings > 1)
        fireside_legend_add (legend, meanings[m].color, text);
    }
}

static gboolean
has_thin_frames (const FiresideFlameLayout *layout)
{
  for (guint i = 0; i < layout->boxes->len; i++)
    if (g_array_index (layout->boxes, FiresideBox, i).is_thin_frames)
      return TRUE;
  return FALSE;
}

typedef struct
{
  FiresideFlamePainter painter;
  FiresideFlameLayout *layout;
  double width;
} Panel;

static void
draw_legend (const Panel *panels, guint n_panels, FiresidePicture *picture)
{
  const FiresideFlamePainter *painter = &panels->painter;
  g_autoptr (GArray) legend = fireside_legend_new ();
  g_autoptr (GArray) boxes = g_array_new (FALSE, FALSE, sizeof (FiresideBox));
  FiresideFlameLayout all = { boxes };

  for (guint i = 0; i < n_panels; i++)
    g_array_append_vals (boxes, panels[i].layout->boxes->data, panels[i].layout->boxes->len);

  if (painter->matches != NULL)
    fireside_legend_add (legend, picture->palette->match, _ ("matches the search"));
  else if (fireside_flame_shows_changes (painter))
    fireside_flame_explain_changes (painter->analysis, painter->by_self, picture->palette, legend);
  else
    explain_colors (painter->graph, &all, picture->palette, legend);
  if (painter->matches == NULL && has_thin_frames (&all))
    fireside_legend_add (legend, picture->palette->faded_frame, _ ("too thin to draw"));

  fireside_page_take (picture, LEGEND_GAP);
  fireside_page_add_legend (picture, legend);
}

static guint
count_rows (const FiresideFlameLayout *layout)
{
  return layout->boxes->len > 0
             ? g_array_index (layout->boxes, FiresideBox, layout->boxes->len - 1).row + 1
             : 0;
}

/* On one scale the cheaper side needs less room, so two panels share @width by their costs. Returns
 * the width of one, and narrows @viewport to match. */
static double
share_width (const FiresideCallGraph *graph,
             const FiresideShape *shapes,
             guint panel,
             double width,
             FiresideViewport *viewport)
{
  double spans[FIRESIDE_MAX_PANELS];

  for (guint i = 0; i < FIRESIDE_MAX_PANELS; i++)
    spans[i] = CLAMP (fireside_call_graph_get_width (graph, viewport->anchor, shapes[i])
                          - viewport->offset,
                      viewport->span * MIN_PANEL_SHARE, viewport->span);

  viewport->span = spans[panel];
  return width * spans[panel] / (spans[0] + spans[1]);
}

/* Draws panels next to each other. */
static void
draw_panels (const FiresideScene *self, Panel *panels, guint n_panels, FiresidePicture *picture)
{
  double row_height = fabs (panels->painter.row_step);
  double heading =
      self->look.view == FIRESIDE_VIEW_SIDE_BY_SIDE ? FIRESIDE_FLAME_HEADING_HEIGHT : 0;
  double height = 0;
  double top;

  for (guint i = 0; i < n_panels; i++)
    height =
        MAX (height, count_rows (panels[i].layout) * row_height + panels[i].painter.extra_height);
  top = fireside_page_take (picture, heading + height) + heading;

  for (guint i = 0; i < n_panels; i++)
    {
      FiresideFlamePainter *painter = &panels[i].painter;

      painter->x = FIRESIDE_PAGE_MARGIN + i * (panels[0].width + PANEL_GAP);
      painter->root_y = top + (self->look.icicle ? 0 : height - row_height);
      if (heading > 0)
        fireside_flame_paint_heading (self->analysis, painter->shape, FIRESIDE_NUMBERS_PLAIN,
                                      painter->x, top, panels[i].width, picture);
      fireside_flame_paint (painter, panels[i].layout, picture);
    }
}

static void
add_remarks (const FiresideScene *self,
             const FiresideCallGraph *graph,
             FiresideViewport viewport,
             gboolean is_cut,
             FiresidePicture *picture)
{
  g_autofree char *anchor = fireside_name_shorten (fireside_get_node_name (graph, viewport.anchor));

  if (self->zoom_path != NULL && viewport.anchor != FIRESIDE_ROOT)
    fireside_page_add_remark (picture, _ ("Zoomed in on %s."), anchor);
  else if (self->zoom_path != NULL)
    fireside_page_add_remark (picture, _ ("Zoomed in on part of the graph."));

  if (self->look.view == FIRESIDE_VIEW_SIDE_BY_SIDE)
    fireside_page_add_remark (picture, _ ("Both graphs are on one scale."));
  else if (self->look.view == FIRESIDE_VIEW_DIFF)
    fireside_page_add_remark (picture, "%s",
                              self->look.changes_only
                                  ? _ ("Each stack is as wide as its change, up or down.")
                                  : _ ("Each stack is as wide as in the run where it costs more."));

  if (self->inverted)
    fireside_page_add_remark (
        picture, _ ("Inverted: self costs are next to the root, and their callers beyond them."));
  if (is_cut)
    fireside_page_add_remark (picture, _ ("Cut at a depth of %d frames."), MAX_ROWS - 1);
  fireside_page_add_paragraph (picture, fireside_get_flame_caveat (self->analysis),
                               FIRESIDE_FONT_BODY, picture->palette->dim_text);
}

gboolean
fireside_scene_draw_flame (const FiresideScene *self,
                           const guint8 *matches,
                           FiresidePicture *picture,
                           GCancellable *cancellable,
                           GError **error)
{
  g_autoptr (FiresideCallGraph) graph =
      fireside_analysis_make_flame_graph (self->analysis, self->inverted, cancellable, error);
  double row_height = fireside_flame_get_row_height (picture->typeface);
  FiresideShape shapes[FIRESIDE_MAX_PANELS];
  guint n_panels = fireside_look_get_shapes (&self->look, shapes);
  guint n_across = self->look.stacked ? 1 : n_panels;

  Panel panels[FIRESIDE_MAX_PANELS];
  FiresideViewport viewport = self->zoom;
  gboolean is_cut = FALSE;

  g_assert (n_panels >= 1 && n_panels <= FIRESIDE_MAX_PANELS);
  if (graph == NULL)
    return FALSE;

  if (self->zoom_path != NULL)
    viewport.anchor = fireside_call_graph_follow_path (graph, self->zoom_path);
  else
    viewport = fireside_viewport_fit (graph, FIRESIDE_ROOT, shapes, n_panels);

  if (viewport.span == 0)
    {
      fireside_page_add_remark (picture, "%s",
                                shapes[0] == FIRESIDE_SHAPE_CHANGES
                                    ? _ ("No stack has changed.")
                                    : _ ("There is no cost to draw."));
      return TRUE;
    }

  for (guint i = 0; i < n_panels; i++)
    {
      FiresideViewport own = viewport;

      panels[i].width = fireside_page_get_width (picture);
      if (n_across > 1)
        panels[i].width = share_width (graph, shapes, i, panels[i].width - PANEL_GAP, &own);

      panels[i].layout =
          fireside_flame_layout_new (graph, shapes[i], own, panels[i].width, 0, MAX_ROWS);
      is_cut |= panels[i].layout->n_rows > MAX_ROWS;
      panels[i].painter = (FiresideFlamePainter){
        .analysis = self->analysis,
        .graph = graph,
        .shape = shapes[i],
        .by_self = self->look.by_self,
        .matches = matches,
        .selected = self->selected,
        .numbers = FIRESIDE_NUMBERS_PLAIN,
        .row_step = self->look.icicle ? row_height : -row_height,
        .extra_height = fireside_flame_get_extra_height (self->analysis, graph, TALL_ROW_EXTRA),
        .annotate = TRUE,
        .is_partial = self->zoom_path != NULL || panels[i].layout->n_rows > MAX_ROWS,
      };
    }

  for (guint i = 0; i < n_panels; i += n_across)
    {
      fireside_page_take (picture, i > 0 ? PANEL_GAP : 0);
      draw_panels (self, panels + i, n_across, picture);
    }
  draw_legend (panels, n_panels, picture);
  add_remarks (self, graph, viewport, is_cut, picture);

  for (guint i = 0; i < n_panels; i++)
    fireside_flame_layout_free (panels[i].layout);
  return TRUE;
}
