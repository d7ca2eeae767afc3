/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gi18n.h>

#include "render/text/fireside-lane-words.h"
#include "ui/timeline/fireside-timeline-widget-private.h"

#define MARGIN 8
#define RULER_HEIGHT FIRESIDE_FLAME_HEADING_HEIGHT

G_DEFINE_FINAL_TYPE_WITH_CODE (FiresideTimelineWidget,
                               fireside_timeline_widget,
                               FIRESIDE_TYPE_SCROLLABLE,
                               G_IMPLEMENT_INTERFACE (FIRESIDE_TYPE_CANVAS,
                                                      fireside_timeline_widget_canvas_init))

static void
set_ranges (FiresideTimelineWidget *self)
{
  FiresideScrollable *scrollable = FIRESIDE_SCROLLABLE (self);
  FiresideScrollRange down = fireside_scrollable_get_range (scrollable, GTK_ORIENTATION_VERTICAL);
  double line = self->painter.flames.row_step;

  down.upper = self->painter.layout->n_lines * line;
  down.page = gtk_widget_get_height (GTK_WIDGET (self)) - RULER_HEIGHT;
  down.step = 3 * line;
  fireside_scrollable_set_range (scrollable, GTK_ORIENTATION_VERTICAL, down);
  fireside_scrollable_follow_camera (scrollable, self->camera, self->painter.flames.width);
}

static void
place_lanes (FiresideTimelineWidget *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  if (self->snapshotter == NULL)
    self->snapshotter = fireside_snapshotter_new (widget);

  self->painter =
      fireside_get_lane_painter (self->presentation, fireside_camera_get_viewport (self->camera));
  fireside_lane_painter_place (&self->painter,
                               fireside_snapshotter_get_typeface (self->snapshotter), MARGIN,
                               gtk_widget_get_width (widget) - 2 * MARGIN);
  if (self->painter.layout != NULL)
    set_ranges (self);
  self->painter.top =
      RULER_HEIGHT
      - round (fireside_scrollable_get_range (FIRESIDE_SCROLLABLE (self), GTK_ORIENTATION_VERTICAL)
                   .offset);
  g_clear_pointer (&self->lanes, gsk_render_node_unref);
  gtk_widget_queue_draw (widget);
}

static void
fireside_timeline_widget_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  place_lanes (FIRESIDE_TIMELINE_WIDGET (widget));
}

static void
draw_under_ruler (FiresideTimelineWidget *self,
                  const FiresidePicture *picture,
                  GtkSnapshot *snapshot)
{
  GtkWidget *widget = GTK_WIDGET (self);

  gtk_snapshot_push_clip (
      snapshot,
      &GRAPHENE_RECT_INIT (0, RULER_HEIGHT, (float) gtk_widget_get_width (widget),
                           (float) MAX (gtk_widget_get_height (widget) - RULER_HEIGHT, 0)));
  fireside_snapshotter_draw (self->snapshotter, picture, snapshot);
  gtk_snapshot_pop (snapshot);
}

static GskRenderNode *
draw_lanes (FiresideTimelineWidget *self)
{
  const FiresideLanePainter *painter = &self->painter;
  g_autoptr (FiresidePicture) ruler = fireside_snapshotter_new_picture (self->snapshotter);
  g_autoptr (FiresidePicture) lanes = fireside_snapshotter_new_picture (self->snapshotter);
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  double bottom = MAX (gtk_widget_get_height (GTK_WIDGET (self)), RULER_HEIGHT);

  fireside_paint_lane_ruler (painter, RULER_HEIGHT, ruler);
  fireside_snapshotter_draw (self->snapshotter, ruler, snapshot);
  fireside_paint_lanes (painter, (guint) ((RULER_HEIGHT - painter->top) / painter->flames.row_step),
                        (guint) ceil ((bottom - painter->top) / painter->flames.row_step), lanes);
  draw_under_ruler (self, lanes, snapshot);
  return gtk_snapshot_free_to_node (snapshot);
}

static void
outline (FiresideTimelineWidget *self,
         FiresideLaneItem item,
         double thickness,
         FiresidePicture *picture)
{
  graphene_rect_t bounds;

  if (item.line == FIRESIDE_NONE)
    return;

  bounds = fireside_timeline_widget_locate (self, item);
  fireside_picture_add_outline (picture, bounds.origin.x, bounds.origin.y, bounds.size.width,
                                bounds.size.height, thickness, picture->palette->text);
}

static void
fireside_timeline_widget_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  FiresideTimelineWidget *self = FIRESIDE_TIMELINE_WIDGET (widget);
  g_autoptr (FiresidePicture) picture = NULL;

  if (self->painter.layout == NULL)
    return;
  if (self->lanes == NULL)
    self->lanes = draw_lanes (self);
  gtk_snapshot_append_node (snapshot, self->lanes);

  picture = fireside_snapshotter_new_picture (self->snapshotter);
  if (self->hovered.index != FIRESIDE_NONE)
    outline (self, self->hovered, 1, picture);
  outline (self, self->cursor, self->cursor.index != FIRESIDE_NONE ? 2 : 1, picture);
  if (self->is_picking_range)
    {
      graphene_rect_t bounds = fireside_timeline_widget_locate (self, self->range);

      fireside_picture_add_box (picture, bounds.origin.x, 0, bounds.size.width,
                                gtk_widget_get_height (widget),
                                fireside_color_with_alpha (picture->palette->better, 0x38));
    }
  draw_under_ruler (self, picture, snapshot);
}

static void
fireside_timeline_widget_css_changed (GtkWidget *widget, GtkCssStyleChange *change)
{
  FiresideTimelineWidget *self = FIRESIDE_TIMELINE_WIDGET (widget);

  GTK_WIDGET_CLASS (fireside_timeline_widget_parent_class)->css_changed (widget, change);

  if (self->presentation != NULL && fireside_has_new_font (widget, &self->font_serial))
    {
      g_clear_pointer (&self->snapshotter, fireside_snapshotter_free);
      place_lanes (self);
    }
}

static void
describe_cursor (FiresideTimelineWidget *self)
{
  const FiresideLaneLayout *layout = self->painter.layout;
  const FiresidePlacedLane *placed =
      layout != NULL ? fireside_lane_layout_get (layout, self->cursor.line) : NULL;
  g_autofree char *words =
      placed != NULL ? fireside_describe_lane_item (layout, self->cursor, FIRESIDE_NUMBERS_LOCAL)
                     : g_strdup (_ ("Timeline"));

  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, words, -1);
  if (placed != NULL && self->cursor.index == FIRESIDE_NONE
      && fireside_lane_can_open (placed->lane))
    gtk_accessible_update_state (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_STATE_EXPANDED,
                                 placed->is_open, -1);
  else
    gtk_accessible_reset_state (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_STATE_EXPANDED);
}

void
fireside_timeline_widget_set_cursor (FiresideTimelineWidget *self, FiresideLaneItem item)
{
  double line = self->painter.flames.row_step;

  self->cursor = item;
  if (item.line != FIRESIDE_NONE)
    fireside_scrollable_reveal (FIRESIDE_SCROLLABLE (self), GTK_ORIENTATION_VERTICAL,
                                item.line * line, (item.line + 1) * line);
  describe_cursor (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
fireside_timeline_widget_pan_to (FiresideTimelineWidget *self, FiresideLaneItem item)
{
  double from = self->painter.from, span = self->painter.span;
  double start = (double) item.start / 1e9, end = (double) item.end / 1e9;

  if (item.index != FIRESIDE_NONE && (end <= from || start >= from + span))
    fireside_camera_show_time (self->camera, start - MAX (span - (end - start), 0) / 2, span);
}

/* Moves the cursor to a frame that something else has selected, as a search does. */
static void
follow_selection (FiresideTimelineWidget *self)
{
  FiresideCallTree *chart = fireside_document_get_selected_chart (self->document);
  const FiresideLaneLayout *layout = self->painter.layout;

  for (guint i = 0; chart != NULL && layout != NULL && i < layout->placed->len; i++)
    if (g_array_index (layout->placed, FiresidePlacedLane, i).chart == chart)
      {
        fireside_timeline_widget_set_cursor (
            self, fireside_placed_lane_get_frame (
                      &g_array_index (layout->placed, FiresidePlacedLane, i),
                      fireside_document_find_selection (self->document, chart)));
        fireside_timeline_widget_pan_to (self, self->cursor);
      }
}

/* Returns the own line of the lane with @key. */
static FiresideLaneItem
find_lane (const FiresideLaneLayout *layout, const char *key)
{
  for (guint i = 0; layout != NULL && i < layout->placed->len; i++)
    if (g_str_equal (g_array_index (layout->placed, FiresidePlacedLane, i).lane->key, key))
      return (FiresideLaneItem){ (guint) g_array_index (layout->placed, FiresidePlacedLane, i).line,
                                 FIRESIDE_NONE };
  return FIRESIDE_NO_ITEM;
}

/* The earlier presentation is kept until the cursor has found its lane again. */
static void
document_changed_cb (FiresideTimelineWidget *self)
{
  G_GNUC_UNUSED g_autoptr (FiresidePresentation) earlier = self->presentation;
  const FiresideLaneLayout *before = self->painter.layout;
  const FiresidePlacedLane *placed =
      before != NULL ? fireside_lane_layout_get (before, self->cursor.line) : NULL;

  self->presentation =
      fireside_presentation_ref (fireside_document_get_presentation (self->document));
  place_lanes (self);
  if (self->painter.layout != before)
    {
      self->hovered = FIRESIDE_NO_ITEM;
      self->cursor =
          placed != NULL ? find_lane (self->painter.layout, placed->lane->key) : FIRESIDE_NO_ITEM;
    }
  describe_cursor (self);
}

static void
fireside_timeline_widget_scrolled (FiresideScrollable *scrollable,
                                   GtkOrientation orientation,
                                   double distance)
{
  FiresideTimelineWidget *self = FIRESIDE_TIMELINE_WIDGET (scrollable);

  if (self->painter.layout == NULL)
    return;

  self->hovered = FIRESIDE_NO_ITEM;
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    fireside_camera_pan (self->camera, distance / self->painter.flames.width);
  else
    place_lanes (self);
}

static void
fireside_timeline_widget_finalize (GObject *object)
{
  FiresideTimelineWidget *self = FIRESIDE_TIMELINE_WIDGET (object);

  g_clear_pointer (&self->lanes, gsk_render_node_unref);
  g_clear_pointer (&self->snapshotter, fireside_snapshotter_free);
  fireside_presentation_unref (self->presentation);
  g_object_unref (self->document);

  G_OBJECT_CLASS (fireside_timeline_widget_parent_class)->finalize (object);
}

static void
fireside_timeline_widget_class_init (FiresideTimelineWidgetClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = fireside_timeline_widget_finalize;
  widget_class->css_changed = fireside_timeline_widget_css_changed;
  widget_class->size_allocate = fireside_timeline_widget_size_allocate;
  widget_class->snapshot = fireside_timeline_widget_snapshot;
  FIRESIDE_SCROLLABLE_CLASS (klass)->scrolled = fireside_timeline_widget_scrolled;

  gtk_widget_class_set_css_name (widget_class, "flamegraph");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
  fireside_timeline_widget_class_add_input (widget_class);
}

static void
fireside_timeline_widget_init (FiresideTimelineWidget *self)
{
  self->hovered = self->cursor = FIRESIDE_NO_ITEM;
  fireside_timeline_widget_add_input (self);
}

GtkWidget *
fireside_timeline_widget_new (FiresideDocument *document)
{
  FiresideTimelineWidget *self =
      g_object_new (FIRESIDE_TYPE_TIMELINE_WIDGET, "hexpand", TRUE, "vexpand", TRUE, NULL);

  self->document = g_object_ref (document);
  self->camera = fireside_document_get_camera (document, "timeline");
  g_signal_connect_object (document, "changed", G_CALLBACK (document_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "selection-changed", G_CALLBACK (follow_selection), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->camera, "changed", G_CALLBACK (document_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (adw_style_manager_get_default (), "notify", G_CALLBACK (place_lanes),
                           self, G_CONNECT_SWAPPED);
  document_changed_cb (self);
  return GTK_WIDGET (self);
}

graphene_rect_t
fireside_timeline_widget_locate (FiresideTimelineWidget *self, FiresideLaneItem item)
{
  const FiresideLanePainter *painter = &self->painter;
  gboolean is_line = item.index == FIRESIDE_NONE;
  double left = is_line ? painter->left : round (fireside_lane_painter_get_x (painter, item.start));
  double right = is_line ? painter->flames.x + painter->flames.width
                         : round (fireside_lane_painter_get_x (painter, item.end));

  return GRAPHENE_RECT_INIT ((float) left,
                             (float) (painter->top + item.line * painter->flames.row_step),
                             (float) MAX (right - left, 1), (float) painter->flames.row_step);
}
