/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/graph/fireside-graph-widget-private.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "render/picture/fireside-cairo.h"
#include "render/text/fireside-graph-words.h"
#include "ui/widgets/fireside-snapshot.h"

#define MARGIN 16
#define MIN_ZOOM 0.05
#define MAX_ZOOM 4
#define LEAST_LEGIBLE_ZOOM 0.8

static void canvas_init (FiresideCanvasInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (FiresideGraphWidget,
                               fireside_graph_widget,
                               FIRESIDE_TYPE_SCROLLABLE,
                               G_IMPLEMENT_INTERFACE (FIRESIDE_TYPE_CANVAS, canvas_init))

static void
invalidate (FiresideGraphWidget *self)
{
  g_clear_pointer (&self->picture, fireside_picture_free);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* The nodes were measured in the typeface of exports, so the widget draws in that too. */
static FiresidePicture *
get_picture (FiresideGraphWidget *self)
{
  FiresideGraphStyle style =
      fireside_get_graph_style (fireside_document_get_presentation (self->document));

  if (self->picture != NULL)
    return self->picture;

  style.by_self =
      fireside_view_state_is_on (fireside_document_get_state (self->document), FIRESIDE_BY_SELF);
  style.selected = fireside_document_get_selection (self->document);
  self->picture = fireside_picture_new (self->typeface, fireside_get_current_palette ());
  self->picture->numbers = FIRESIDE_NUMBERS_LOCAL;
  if (self->drawing != NULL)
    fireside_graph_drawing_paint (self->drawing, &style, (FiresidePoint){ 0, 0 }, self->picture);
  return self->picture;
}

static double
get_offset (FiresideGraphWidget *self, GtkOrientation orientation)
{
  return fireside_scrollable_get_range (FIRESIDE_SCROLLABLE (self), orientation).offset;
}

static double
get_extent (FiresideGraphWidget *self, GtkOrientation orientation)
{
  return orientation == GTK_ORIENTATION_HORIZONTAL ? self->drawing->layout.width
                                                   : self->drawing->layout.height;
}

/* Scrolls to @offset. A graph that is smaller than the widget is centred, unless it @stays there.
 */
static void
scroll_to (FiresideGraphWidget *self, GtkOrientation orientation, double offset, gboolean stays)
{
  double page = gtk_widget_get_size (GTK_WIDGET (self), orientation);
  double extent = get_extent (self, orientation) * self->zoom;
  double margin = MAX (MARGIN, (page - extent) / 2);
  double lower = -margin, upper = extent + margin;

  if (stays)
    {
      lower = MIN (lower, offset);
      upper = MAX (upper, offset + page);
    }
  fireside_scrollable_set_range (FIRESIDE_SCROLLABLE (self), orientation,
                                 (FiresideScrollRange){ offset, lower, upper, page, page / 10 });
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

guint
fireside_graph_widget_find_selection (FiresideGraphWidget *self)
{
  return self->drawing != NULL ? fireside_call_graph_find (
             self->drawing->graph, fireside_document_get_selection (self->document))
                               : FIRESIDE_NONE;
}

static graphene_rect_t
get_bounds (FiresideGraphWidget *self, guint node)
{
  const FiresideDotBox *box = &self->drawing->layout.boxes[node];

  return GRAPHENE_RECT_INIT ((float) ((box->middle.x - box->width / 2) * self->zoom
                                      - get_offset (self, GTK_ORIENTATION_HORIZONTAL)),
                             (float) ((box->middle.y - box->height / 2) * self->zoom
                                      - get_offset (self, GTK_ORIENTATION_VERTICAL)),
                             (float) (box->width * self->zoom), (float) (box->height * self->zoom));
}

static void
reveal_stretch (FiresideGraphWidget *self, GtkOrientation orientation, double middle, double size)
{
  FiresideScrollRange range =
      fireside_scrollable_get_range (FIRESIDE_SCROLLABLE (self), orientation);
  double reach = size / 2 * self->zoom + MARGIN;

  middle *= self->zoom;
  range.offset =
      fireside_offset_to_reveal (range.offset, range.page, middle - reach, middle + reach);
  fireside_scrollable_set_range (FIRESIDE_SCROLLABLE (self), orientation, range);
}

static void
reveal (FiresideGraphWidget *self, guint node)
{
  const FiresideDotBox *box = &self->drawing->layout.boxes[node];

  reveal_stretch (self, GTK_ORIENTATION_HORIZONTAL, box->middle.x, box->width);
  reveal_stretch (self, GTK_ORIENTATION_VERTICAL, box->middle.y, box->height);
}

/* A new graph starts at its top, with the selection or else its costliest node in sight. */
static void
fireside_graph_widget_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  FiresideGraphWidget *self = FIRESIDE_GRAPH_WIDGET (widget);
  guint selected = fireside_graph_widget_find_selection (self);

  if (self->drawing == NULL)
    return;

  if (self->least_fit > 0)
    self->zoom = CLAMP (fmin ((width - 2.0 * MARGIN) / self->drawing->layout.width,
                              (height - 2.0 * MARGIN) / self->drawing->layout.height),
                        self->least_fit, 1);
  scroll_to (self, GTK_ORIENTATION_HORIZONTAL,
             self->is_placed ? get_offset (self, GTK_ORIENTATION_HORIZONTAL)
                             : (self->drawing->layout.width * self->zoom - width) / 2,
             FALSE);
  scroll_to (self, GTK_ORIENTATION_VERTICAL,
             self->is_placed ? get_offset (self, GTK_ORIENTATION_VERTICAL) : -MARGIN, FALSE);
  if (!self->is_placed && self->drawing->layout.n_boxes > 0)
    reveal (self, selected != FIRESIDE_NONE ? selected : 0);
  self->is_placed = TRUE;
}

void
fireside_graph_widget_pan (FiresideGraphWidget *self, double dx, double dy)
{
  fireside_scrollable_scroll_by (FIRESIDE_SCROLLABLE (self), GTK_ORIENTATION_HORIZONTAL, -dx);
  fireside_scrollable_scroll_by (FIRESIDE_SCROLLABLE (self), GTK_ORIENTATION_VERTICAL, -dy);
}

void
fireside_graph_widget_zoom_at (FiresideGraphWidget *self, double factor, double x, double y)
{
  if (self->drawing == NULL)
    return;

  factor = CLAMP (self->zoom * factor, MIN_ZOOM, MAX_ZOOM) / self->zoom;
  self->zoom *= factor;
  self->least_fit = 0;
  scroll_to (self, GTK_ORIENTATION_HORIZONTAL,
             (get_offset (self, GTK_ORIENTATION_HORIZONTAL) + x) * factor - x, FALSE);
  scroll_to (self, GTK_ORIENTATION_VERTICAL,
             (get_offset (self, GTK_ORIENTATION_VERTICAL) + y) * factor - y, FALSE);
}

void
fireside_graph_widget_zoom_by (FiresideGraphWidget *self, double factor)
{
  fireside_graph_widget_zoom_at (self, factor, gtk_widget_get_width (GTK_WIDGET (self)) / 2.0,
                                 gtk_widget_get_height (GTK_WIDGET (self)) / 2.0);
}

void
fireside_graph_widget_fit (FiresideGraphWidget *self)
{
  self->least_fit = MIN_ZOOM;
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

const FiresideSpot *
fireside_graph_widget_pick (FiresideGraphWidget *self, double x, double y)
{
  GArray *spots = get_picture (self)->spots;

  x = (x + get_offset (self, GTK_ORIENTATION_HORIZONTAL)) / self->zoom;
  y = (y + get_offset (self, GTK_ORIENTATION_VERTICAL)) / self->zoom;
  for (guint i = 0; i < spots->len; i++)
    {
      const FiresideSpot *spot = &g_array_index (spots, FiresideSpot, i);

      if (x >= spot->x && x < spot->x + spot->width && y >= spot->y && y < spot->y + spot->height)
        return spot;
    }
  return NULL;
}

static void
select_at (FiresideCanvas *canvas, double x, double y)
{
  FiresideGraphWidget *self = FIRESIDE_GRAPH_WIDGET (canvas);
  const FiresideSpot *spot = fireside_graph_widget_pick (self, x, y);

  fireside_document_select (self->document, spot != NULL ? spot->entry : FIRESIDE_NONE);
}

static gboolean
locate_selection (FiresideCanvas *canvas, graphene_rect_t *bounds)
{
  guint node = fireside_graph_widget_find_selection (FIRESIDE_GRAPH_WIDGET (canvas));

  if (node != FIRESIDE_NONE)
    *bounds = get_bounds (FIRESIDE_GRAPH_WIDGET (canvas), node);
  return node != FIRESIDE_NONE;
}

static void
canvas_init (FiresideCanvasInterface *iface)
{
  iface->select_at = select_at;
  iface->locate_selection = locate_selection;
}

/* A screen reader gets the figures of the selected node, and then its edges. */
static void
update_words (FiresideGraphWidget *self)
{
  guint node = fireside_graph_widget_find_selection (self);
  const FiresideCallGraph *graph = node != FIRESIDE_NONE ? self->drawing->graph : NULL;
  g_autofree char *label = graph != NULL
                               ? fireside_describe_graph_node (graph, node, FIRESIDE_NUMBERS_LOCAL)
                               : g_strdup (_ ("Call Graph"));
  g_autoptr (GString) edges = g_string_new (NULL);

  for (guint i = 0; graph != NULL && i < graph->edges->len; i++)
    {
      const guint *ends = fireside_call_graph_get_edge (graph, i)->ends;
      g_autofree char *words = ends[FIRESIDE_CALLER] == node || ends[FIRESIDE_CALLEE] == node
                                   ? fireside_describe_graph_edge (graph, i, FIRESIDE_NUMBERS_LOCAL)
                                   : NULL;

      if (words != NULL)
        g_string_append_printf (edges, "%s\n", words);
    }
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, edges->str, -1);
}

static void
selection_changed_cb (FiresideGraphWidget *self)
{
  guint node = fireside_graph_widget_find_selection (self);

  if (node != FIRESIDE_NONE && self->is_placed)
    reveal (self, node);
  update_words (self);
  invalidate (self);
}

/* When only the choice of nodes changes, the selected one stays where the user is looking. */
static void
take_drawing (FiresideGraphWidget *self, FiresideGraphDrawing *drawing)
{
  g_autoptr (FiresideGraphDrawing) earlier = self->drawing;
  graphene_rect_t before, after;
  gboolean stays =
      self->is_placed && drawing != NULL && earlier != NULL
      && drawing->graph->analysis == earlier->graph->analysis
      && (drawing->graph->centre == FIRESIDE_NONE) == (earlier->graph->centre == FIRESIDE_NONE)
      && locate_selection (FIRESIDE_CANVAS (self), &before);

  self->drawing = drawing != NULL ? fireside_graph_drawing_ref (drawing) : NULL;
  self->is_placed = stays && locate_selection (FIRESIDE_CANVAS (self), &after);
  if (!self->is_placed)
    {
      gtk_widget_queue_resize (GTK_WIDGET (self));
      return;
    }

  scroll_to (self, GTK_ORIENTATION_HORIZONTAL,
             get_offset (self, GTK_ORIENTATION_HORIZONTAL) + after.origin.x - before.origin.x,
             TRUE);
  scroll_to (self, GTK_ORIENTATION_VERTICAL,
             get_offset (self, GTK_ORIENTATION_VERTICAL) + after.origin.y - before.origin.y, TRUE);
}

/* While another view is shown no graph is built. The last one is kept, with the user's place in it,
 * as long as its entries mean the same. */
static void
document_changed_cb (FiresideGraphWidget *self)
{
  FiresidePresentation *presentation = fireside_document_get_presentation (self->document);
  FiresideGraphDrawing *drawing = fireside_presentation_get (presentation, &fireside_graph_part);
  gboolean is_kept =
      self->drawing != NULL && !fireside_presentation_has_tried (presentation, &fireside_graph_part)
      && self->drawing->graph->analysis == fireside_presentation_get_analysis (presentation);

  if (drawing != self->drawing && !is_kept)
    take_drawing (self, drawing);
  update_words (self);
  invalidate (self);
}

static void
fireside_graph_widget_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  FiresideGraphWidget *self = FIRESIDE_GRAPH_WIDGET (widget);
  cairo_t *cr = gtk_snapshot_append_cairo (
      snapshot, &GRAPHENE_RECT_INIT (0, 0, (float) gtk_widget_get_width (widget),
                                     (float) gtk_widget_get_height (widget)));

  cairo_translate (cr, -round (get_offset (self, GTK_ORIENTATION_HORIZONTAL)),
                   -round (get_offset (self, GTK_ORIENTATION_VERTICAL)));
  cairo_scale (cr, self->zoom, self->zoom);
  fireside_draw_items (cr, get_picture (self));
  cairo_destroy (cr);
}

static void
fireside_graph_widget_dispose (GObject *object)
{
  FiresideGraphWidget *self = FIRESIDE_GRAPH_WIDGET (object);

  g_clear_pointer (&self->picture, fireside_picture_free);
  g_clear_pointer (&self->typeface, fireside_typeface_free);
  g_clear_pointer (&self->drawing, fireside_graph_drawing_unref);
  g_clear_object (&self->document);

  G_OBJECT_CLASS (fireside_graph_widget_parent_class)->dispose (object);
}

static void
fireside_graph_widget_class_init (FiresideGraphWidgetClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->dispose = fireside_graph_widget_dispose;
  widget_class->size_allocate = fireside_graph_widget_size_allocate;
  widget_class->snapshot = fireside_graph_widget_snapshot;

  fireside_graph_widget_class_add_input (widget_class);
  gtk_widget_class_set_css_name (widget_class, "canvas");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
fireside_graph_widget_init (FiresideGraphWidget *self)
{
  self->typeface = fireside_typeface_new_for_export ();
  self->zoom = 1;
  self->least_fit = LEAST_LEGIBLE_ZOOM;
  fireside_graph_widget_add_input (self);
}

GtkWidget *
fireside_graph_widget_new (FiresideDocument *document)
{
  FiresideGraphWidget *self = g_object_new (FIRESIDE_TYPE_GRAPH_WIDGET, NULL);

  self->document = g_object_ref (document);
  g_signal_connect_object (document, "changed", G_CALLBACK (document_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "selection-changed", G_CALLBACK (selection_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "notify::by-self", G_CALLBACK (invalidate), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (adw_style_manager_get_default (), "notify", G_CALLBACK (invalidate),
                           self, G_CONNECT_SWAPPED);
  document_changed_cb (self);
  return GTK_WIDGET (self);
}
