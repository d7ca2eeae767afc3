/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "render/picture/fireside-graph-drawing.h"

#include <glib/gi18n.h>

#include "render/picture/fireside-callout.h"
#include "render/picture/fireside-flame-style.h"
#include "render/picture/fireside-page.h"
#include "render/text/fireside-describe.h"
#include "render/text/fireside-graph-words.h"

#define MAX_NAME_WIDTH 190
#define LINE_HEIGHT 16
#define PADDING 6
#define RADIUS 5
#define MAX_THICKNESS 5

/* The opacity of a node that has no self cost. */
#define PALEST 0.22

typedef struct
{
  const FiresideCallGraph *graph;
  const FiresideDotLayout *layout;
  const FiresideGraphStyle *style;
  const FiresideComparison *comparison;
  FiresidePoint origin;
  FiresidePicture *picture;
  double most_self;
} Painter;

/* The lines of a node or of an edge's label. Any of them may be NULL. */
typedef struct
{
  char *lines[3];
  FiresideFont first_font;
} Label;

static void
clear_label (Label *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (self->lines); i++)
    g_free (self->lines[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Label, clear_label)

static Label
label_node (const FiresideCallGraph *graph,
            guint index,
            FiresideTypeface *typeface,
            FiresideNumbers numbers)
{
  const FiresideGraphNode *node = fireside_call_graph_get_node (graph, index);
  g_autofree char *name =
      fireside_get_frame_label (fireside_analysis_get_catalog (graph->analysis), node->entry);

  return (Label){ { fireside_typeface_fit_name (typeface, FIRESIDE_FONT_BOLD, name, MAX_NAME_WIDTH),
                    fireside_label_graph_node (graph, index, numbers),
                    node->cycle > 0 ? g_strdup_printf (_ ("cycle %u"), node->cycle) : NULL },
                  FIRESIDE_FONT_BOLD };
}

static Label
label_edge (const FiresideCallGraph *graph, guint index, FiresideNumbers numbers)
{
  return (Label){ { fireside_label_edge_cost (graph, index, numbers),
                    fireside_label_edge_calls (graph, index, numbers) },
                  FIRESIDE_FONT_BODY };
}

static FiresideDotBox
measure_label (const Label *label, FiresideTypeface *typeface)
{
  FiresideDotBox box = { 0 };

  for (guint i = 0; i < G_N_ELEMENTS (label->lines); i++)
    if (label->lines[i] != NULL)
      {
        double width = fireside_typeface_measure (
            typeface, i == 0 ? label->first_font : FIRESIDE_FONT_BODY, label->lines[i]);

        box.width = fmaxf (box.width, (float) ceil (width) + 2 * PADDING);
        box.height += LINE_HEIGHT;
      }
  return box;
}

FiresideGraphDrawing *
fireside_graph_drawing_new (FiresideCallGraph *graph,
                            FiresideTypeface *typeface,
                            double row_width,
                            GCancellable *cancellable,
                            GError **error)
{
  g_autoptr (FiresideGraphDrawing) self = g_atomic_rc_box_new0 (FiresideGraphDrawing);

  self->graph = graph;
  fireside_dot_layout_init (&self->layout, graph->nodes->len, graph->edges->len);
  for (guint i = 0; i < graph->nodes->len; i++)
    {
      g_auto (Label) label = label_node (graph, i, typeface, FIRESIDE_NUMBERS_PLAIN);

      self->layout.boxes[i] = measure_label (&label, typeface);
      self->layout.boxes[i].height += PADDING;
    }

  for (guint i = 0; i < graph->edges->len; i++)
    {
      const FiresideGraphEdge *edge = fireside_call_graph_get_edge (graph, i);
      FiresideDotArrow *arrow = &self->layout.arrows[i];
      g_auto (Label) label = label_edge (graph, i, FIRESIDE_NUMBERS_PLAIN);

      arrow->from = edge->ends[FIRESIDE_CALLER];
      arrow->to = edge->ends[FIRESIDE_CALLEE];
      arrow->strength = edge->strength;
      arrow->label = measure_label (&label, typeface);
    }

  return fireside_dot_layout_place (&self->layout, row_width, cancellable, error)
             ? g_steal_pointer (&self)
             : NULL;
}

FiresideGraphDrawing *
fireside_graph_drawing_ref (FiresideGraphDrawing *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  FiresideGraphDrawing *self = data;

  fireside_call_graph_free (self->graph);
  fireside_dot_layout_clear (&self->layout);
}

void
fireside_graph_drawing_unref (FiresideGraphDrawing *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

static FiresideSpot
locate (const Painter *self, const FiresideDotBox *box)
{
  return (FiresideSpot){ FIRESIDE_NONE, roundf (self->origin.x + box->middle.x - box->width / 2),
                         roundf (self->origin.y + box->middle.y - box->height / 2), box->width,
                         box->height };
}

static void
paint_label (const Painter *self, const Label *label, FiresideSpot spot, FiresideColor color)
{
  FiresideTypeface *typeface = self->picture->typeface;
  double y = spot.y + (spot.height - measure_label (label, typeface).height + LINE_HEIGHT) / 2;

  for (guint i = 0; i < G_N_ELEMENTS (label->lines); i++)
    if (label->lines[i] != NULL)
      {
        FiresideFont font = i == 0 ? label->first_font : FIRESIDE_FONT_BODY;
        double width = fireside_typeface_measure (typeface, font, label->lines[i]);

        fireside_picture_add_text (self->picture, spot.x + (spot.width - width) / 2, y,
                                   label->lines[i], font, color);
        y += LINE_HEIGHT;
      }
}

/* Returns the size of a node's self cost, or 0 if that is unknown. */
static double
get_self_cost (const FiresideCallGraph *graph, guint node)
{
  FiresideCost cost =
      fireside_function_table_get (fireside_analysis_get_table (graph->analysis),
                                   fireside_call_graph_get_node (graph, node)->entry, 0)
          ->self;

  return cost != FIRESIDE_UNKNOWN ? fabs ((double) cost) : 0;
}

static FiresideColor
get_node_color (const Painter *self, guint node)
{
  const FiresidePalette *palette = self->picture->palette;
  guint32 entry = fireside_call_graph_get_node (self->graph, node)->entry;
  double heat =
      self->most_self > 0 ? sqrt (get_self_cost (self->graph, node) / self->most_self) : 1;

  if (self->style->matches != NULL)
    return self->style->matches[entry] ? palette->match : palette->faded_frame;
  if (self->comparison != NULL)
    return fireside_get_change_color (
        palette, fireside_judge_graph_node (self->graph, node, !self->style->by_self));
  return fireside_color_with_alpha (
      fireside_palette_get_swatch (
          palette, fireside_get_hue (fireside_analysis_get_catalog (self->graph->analysis), entry)),
      (guint8) (255 * (PALEST + (1 - PALEST) * heat)));
}

static void
paint_node (const Painter *self, guint index)
{
  FiresidePicture *picture = self->picture;
  guint32 entry = fireside_call_graph_get_node (self->graph, index)->entry;
  const FiresideCallout *callout = fireside_callouts_find (self->style->callouts, entry);
  g_auto (Label) label = label_node (self->graph, index, picture->typeface, picture->numbers);
  g_autofree char *words = fireside_describe_graph_node (self->graph, index, picture->numbers);
  FiresideSpot spot = locate (self, &self->layout->boxes[index]);

  fireside_picture_open_group (picture, words);
  if (entry == self->style->selected)
    {
      fireside_picture_add_rounded_box (picture, spot.x - 2, spot.y - 2, spot.width + 4,
                                        spot.height + 4, RADIUS + 2, picture->palette->text);
      fireside_picture_add_rounded_box (picture, spot.x, spot.y, spot.width, spot.height, RADIUS,
                                        picture->palette->background);
    }
  fireside_picture_add_rounded_box (picture, spot.x, spot.y, spot.width, spot.height, RADIUS,
                                    get_node_color (self, index));
  paint_label (self, &label, spot, picture->palette->text);
  fireside_picture_close_group (picture);
  if (callout != NULL)
    fireside_callout_paint_badge (callout, spot.x - FIRESIDE_BADGE_SIZE / 2.0, spot.y - 1, picture);

  spot.entry = entry;
  spot.words = spot.tooltip = words;
  fireside_picture_add_spot (picture, spot);
}

static FiresideColor
get_edge_color (const Painter *self, const FiresideGraphEdge *edge)
{
  const FiresidePalette *palette = self->picture->palette;
  guint selected = fireside_call_graph_find (self->graph, self->style->selected);
  FiresideVerdict verdict =
      self->comparison != NULL
          ? fireside_comparison_judge (self->comparison, edge->call.costs).verdict
          : FIRESIDE_SAME;

  if (verdict != FIRESIDE_SAME)
    return verdict == FIRESIDE_WORSE ? palette->worse : palette->better;
  return edge->ends[FIRESIDE_CALLER] == selected || edge->ends[FIRESIDE_CALLEE] == selected
             ? palette->text
             : palette->dim_text;
}

static void
paint_edge (const Painter *self, guint index)
{
  FiresidePicture *picture = self->picture;
  const FiresideGraphEdge *edge = fireside_call_graph_get_edge (self->graph, index);
  const FiresideDotArrow *arrow = &self->layout->arrows[index];
  guint n_points = arrow->curve->len;
  g_autofree FiresidePoint *points = g_memdup2 (arrow->curve->data, n_points * sizeof *points);
  g_auto (Label) label = label_edge (self->graph, index, picture->numbers);
  g_autofree char *words = fireside_describe_graph_edge (self->graph, index, picture->numbers);
  double thickness = 1 + (MAX_THICKNESS - 1) * edge->strength;
  FiresideColor color = get_edge_color (self, edge);
  FiresideSpot spot = locate (self, &arrow->label);
  FiresidePoint end;
  float angle;

  for (guint i = 0; i < n_points; i++)
    points[i] = (FiresidePoint){ points[i].x + self->origin.x, points[i].y + self->origin.y };
  end = points[n_points - 1];
  angle = atan2f (end.y - points[n_points - 2].y, end.x - points[n_points - 2].x);

  fireside_picture_open_group (picture, words);
  fireside_picture_add_path (picture, points, n_points,
                             FIRESIDE_PATH_CURVES | (edge->is_detour ? FIRESIDE_PATH_DASHED : 0),
                             thickness, color);
  fireside_picture_add_arrowhead (
      picture, end,
      (FiresidePoint){ end.x + FIRESIDE_ARROWHEAD_LENGTH * cosf (angle),
                       end.y + FIRESIDE_ARROWHEAD_LENGTH * sinf (angle) },
      5 + 1.5 * thickness, color);
  paint_label (self, &label, spot, color);
  fireside_picture_close_group (picture);

  spot.words = spot.tooltip = words;
  if (spot.width > 0)
    fireside_picture_add_spot (picture, spot);
}

void
fireside_graph_drawing_paint (const FiresideGraphDrawing *self,
                              const FiresideGraphStyle *style,
                              FiresidePoint origin,
                              FiresidePicture *picture)
{
  Painter painter = { self->graph, &self->layout,
                      style,       fireside_analysis_get_comparison (self->graph->analysis),
                      origin,      picture };

  for (guint i = 0; i < self->graph->nodes->len; i++)
    painter.most_self = fmax (painter.most_self, get_self_cost (self->graph, i));
  for (guint i = 0; i < self->graph->nodes->len; i++)
    paint_node (&painter, i);
  for (guint i = self->graph->edges->len; i-- > 0;)
    paint_edge (&painter, i);
}

void
fireside_graph_drawing_explain_colors (const FiresideGraphDrawing *self,
                                       const FiresideGraphStyle *style,
                                       const FiresidePalette *palette,
                                       GArray *legend)
{
  FiresideAnalysis *analysis = self->graph->analysis;
  FiresideCatalog *catalog = fireside_analysis_get_catalog (analysis);
  FiresideFlameStyle as_flames = { analysis, fireside_analysis_get_tree (analysis),
                                   FIRESIDE_SIZE_BY_ALL, style->by_self, style->matches };
  guint hues = 0;

  for (guint i = 0; i < self->graph->nodes->len; i++)
    hues |= 1U << fireside_get_hue (catalog, fireside_call_graph_get_node (self->graph, i)->entry);

  if (style->matches != NULL || fireside_analysis_get_comparison (analysis) != NULL)
    fireside_flame_explain_colors (&as_flames, palette, legend);
  else
    fireside_legend_add_hues (legend, palette, catalog, hues);
}
