/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The timeline's pointer, touch and keyboard handling, and its tooltip. */

#include "document/fireside-query-edits.h"
#include "render/text/fireside-lane-words.h"
#include "ui/timeline/fireside-timeline-widget-private.h"

#define ZOOM_PER_NOTCH 1.25
#define PIXELS_PER_NOTCH 30
#define DRAG_THRESHOLD 6

/* The pointer catches what lies this many pixels from it, where nothing is right under it. */
#define REACH 3

static const FiresidePlacedLane *
get_lane (FiresideTimelineWidget *self, FiresideLaneItem item)
{
  return self->painter.layout != NULL ? fireside_lane_layout_get (self->painter.layout, item.line)
                                      : NULL;
}

static gboolean
is_frame (FiresideTimelineWidget *self, FiresideLaneItem item)
{
  return item.index != FIRESIDE_NONE
         && fireside_placed_lane_get_row (get_lane (self, item), item.line) != FIRESIDE_NONE;
}

static FiresideLaneItem
pick (FiresideTimelineWidget *self, double x, double y)
{
  const FiresideLanePainter *painter = &self->painter;
  FiresideLaneItem line = { (guint) (MAX (y - painter->top, 0) / painter->flames.row_step),
                            FIRESIDE_NONE };

  if (y < FIRESIDE_FLAME_HEADING_HEIGHT || get_lane (self, line) == NULL)
    return FIRESIDE_NO_ITEM;

  for (guint reach = 0; x >= painter->flames.x && reach <= REACH; reach += REACH)
    {
      FiresideLaneItem item = fireside_lane_layout_find (
          painter->layout, line.line, fireside_lane_painter_get_time (painter, x - reach) - 1);

      if (item.index != FIRESIDE_NONE
          && item.start <= fireside_lane_painter_get_time (painter, x + reach))
        return item;
    }
  return line;
}

static void
go_to (FiresideTimelineWidget *self, FiresideLaneItem item)
{
  fireside_timeline_widget_set_cursor (self, item);
  if (is_frame (self, item))
    fireside_document_select_node (self->document, get_lane (self, item)->chart, item.index);
}

static void
select_range (FiresideTimelineWidget *self, FiresideLaneItem item)
{
  if (item.end > item.start)
    fireside_document_set_time_range (self->document, (double) item.start / 1e9,
                                      (double) item.end / 1e9);
}

/* A lane opens or closes, a marker becomes the time range, and anything else fills the view. */
static void
activate (FiresideTimelineWidget *self, FiresideLaneItem item)
{
  const FiresidePlacedLane *placed = get_lane (self, item);

  if (placed == NULL)
    return;

  if (fireside_placed_lane_is_cut_at (placed, item.line))
    fireside_document_open_lane (self->document, placed->lane->key, FIRESIDE_LANE_WHOLE);
  else if (item.index == FIRESIDE_NONE && fireside_lane_can_open (placed->lane))
    fireside_document_open_lane (self->document, placed->lane->key,
                                 placed->is_open ? FIRESIDE_LANE_CLOSED : FIRESIDE_LANE_OPEN);
  else if (placed->lane->kind == FIRESIDE_LANE_MARKERS)
    select_range (self, item);
  else if (item.end > item.start)
    fireside_camera_show_time (self->camera, (double) item.start / 1e9,
                               (double) (item.end - item.start) / 1e9);
}

/* Whether one click at a point does what activate() does. */
static gboolean
is_link (FiresideTimelineWidget *self, FiresideLaneItem item, double x)
{
  const FiresidePlacedLane *placed = get_lane (self, item);

  return placed != NULL
         && (fireside_placed_lane_is_cut_at (placed, item.line)
             || (placed->lane->kind == FIRESIDE_LANE_MARKERS && item.end > item.start)
             || (item.line == placed->line && fireside_lane_can_open (placed->lane)
                 && (x < self->painter.flames.x || placed->lane->kind != FIRESIDE_LANE_THREAD)));
}

static void
select_at (FiresideCanvas *canvas, double x, double y)
{
  FiresideTimelineWidget *self = FIRESIDE_TIMELINE_WIDGET (canvas);
  FiresideLaneItem item = pick (self, x, y);

  if (!is_frame (self, item))
    fireside_document_select (self->document, FIRESIDE_NONE);
  go_to (self, item.index != FIRESIDE_NONE ? item : FIRESIDE_NO_ITEM);
}

static gboolean
locate_selection (FiresideCanvas *canvas, graphene_rect_t *bounds)
{
  FiresideTimelineWidget *self = FIRESIDE_TIMELINE_WIDGET (canvas);

  *bounds = fireside_timeline_widget_locate (self, self->cursor);
  return self->cursor.line != FIRESIDE_NONE;
}

void
fireside_timeline_widget_canvas_init (FiresideCanvasInterface *iface)
{
  iface->select_at = select_at;
  iface->locate_selection = locate_selection;
}

static void
motion_cb (FiresideTimelineWidget *self, double x, double y)
{
  graphene_point_init (&self->pointer, (float) x, (float) y);
  self->hovered = self->is_dragging ? FIRESIDE_NO_ITEM : pick (self, x, y);
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self),
                                   is_link (self, self->hovered, x) ? "pointer" : NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
leave_cb (FiresideTimelineWidget *self)
{
  motion_cb (self, 0, 0);
}

static void
released_cb (FiresideTimelineWidget *self, int n_press, double x, double y)
{
  FiresideLaneItem item = pick (self, x, y);

  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (is_link (self, item, x))
    activate (self, item);
  else if (n_press == 1)
    select_at (FIRESIDE_CANVAS (self), x, y);
  else if (self->cursor.index != FIRESIDE_NONE)
    activate (self, self->cursor);
}

/* The pointer drags out a time range. A finger pans, and so does the pointer with Shift. */
static void
drag_update_cb (FiresideTimelineWidget *self, double dx, double dy, GtkGestureDrag *drag)
{
  double x;

  if (self->painter.layout == NULL || (!self->is_dragging && hypot (dx, dy) < DRAG_THRESHOLD))
    return;

  if (!self->is_dragging)
    {
      self->is_dragging = TRUE;
      self->is_picking_range =
          gtk_gesture_single_get_current_sequence (GTK_GESTURE_SINGLE (drag)) == NULL
          && !(gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (drag))
               & GDK_SHIFT_MASK);
      graphene_point_init (&self->dragged, 0, 0);
      gtk_gesture_set_state (GTK_GESTURE (drag), GTK_EVENT_SEQUENCE_CLAIMED);
    }

  gtk_gesture_drag_get_start_point (drag, &x, NULL);
  self->range.start = fireside_lane_painter_get_time (&self->painter, MIN (x, x + dx));
  self->range.end = fireside_lane_painter_get_time (&self->painter, MAX (x, x + dx));
  if (!self->is_picking_range)
    {
      fireside_scrollable_scroll_by (FIRESIDE_SCROLLABLE (self), GTK_ORIENTATION_HORIZONTAL,
                                     self->dragged.x - dx);
      fireside_scrollable_scroll_by (FIRESIDE_SCROLLABLE (self), GTK_ORIENTATION_VERTICAL,
                                     self->dragged.y - dy);
    }
  graphene_point_init (&self->dragged, (float) dx, (float) dy);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
drag_end_cb (FiresideTimelineWidget *self)
{
  if (self->is_picking_range)
    select_range (self, self->range);
  self->is_dragging = self->is_picking_range = FALSE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
zoom_at (FiresideTimelineWidget *self, double factor, double x)
{
  fireside_camera_zoom_by (self->camera, factor,
                           CLAMP ((x - self->painter.flames.x) / self->painter.flames.width, 0, 1));
}

static gboolean
scroll_cb (FiresideTimelineWidget *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  GdkModifierType keys =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller));
  gboolean is_wheel = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL;
  double step = is_wheel ? 2 * PIXELS_PER_NOTCH : 1;

  if (keys & GDK_CONTROL_MASK)
    {
      zoom_at (self, pow (ZOOM_PER_NOTCH, is_wheel ? -dy : -dy / PIXELS_PER_NOTCH),
               self->pointer.x);
      return GDK_EVENT_STOP;
    }

  fireside_scrollable_scroll_by (FIRESIDE_SCROLLABLE (self), GTK_ORIENTATION_HORIZONTAL, dx * step);
  fireside_scrollable_scroll_by (
      FIRESIDE_SCROLLABLE (self),
      keys & GDK_SHIFT_MASK ? GTK_ORIENTATION_HORIZONTAL : GTK_ORIENTATION_VERTICAL, dy * step);
  return GDK_EVENT_STOP;
}

static void
pinch_begin_cb (FiresideTimelineWidget *self)
{
  self->pinch_scale = 1;
}

static void
pinch_cb (FiresideTimelineWidget *self, double scale, GtkGesture *gesture)
{
  double x, y;

  if (scale <= 0 || !gtk_gesture_get_bounding_box_center (gesture, &x, &y))
    return;

  zoom_at (self, scale / self->pinch_scale, x);
  self->pinch_scale = scale;
}

/* The cursor lands on a lane as a whole, and in a chart on the frame at its time. */
static FiresideLaneItem
move_down (FiresideTimelineWidget *self, int n_lines)
{
  const FiresideLaneLayout *layout = self->painter.layout;
  FiresideLaneItem from = self->cursor;
  gint64 line = (from.line != FIRESIDE_NONE ? (gint64) from.line : -1) + n_lines;
  FiresideLaneItem to = { (guint) CLAMP (line, 0, layout->n_lines - 1), FIRESIDE_NONE };

  if (fireside_placed_lane_get_row (get_lane (self, to), to.line) == FIRESIDE_NONE)
    return to;
  return fireside_lane_layout_find (
      layout, to.line, MAX (from.start, fireside_lane_painter_get_time (&self->painter, 0)));
}

static FiresideLaneItem
move_along (FiresideTimelineWidget *self, int step)
{
  if (self->cursor.index != FIRESIDE_NONE)
    return fireside_lane_layout_step (self->painter.layout, self->cursor, step);
  return fireside_lane_layout_find (self->painter.layout, self->cursor.line,
                                    fireside_lane_painter_get_time (&self->painter, 0) - 1);
}

/* The argument is a step along the line, and a number of lines. */
static gboolean
move_cb (GtkWidget *widget, GVariant *argument, gpointer data)
{
  FiresideTimelineWidget *self = FIRESIDE_TIMELINE_WIDGET (widget);
  int step, n_lines;

  if (self->painter.layout == NULL)
    return FALSE;

  g_variant_get (argument, "(ii)", &step, &n_lines);
  go_to (self, step != 0 && self->cursor.line != FIRESIDE_NONE ? move_along (self, step)
                                                               : move_down (self, n_lines));
  fireside_timeline_widget_pan_to (self, self->cursor);
  return TRUE;
}

static gboolean
pan_cb (GtkWidget *widget, GVariant *distance, gpointer data)
{
  fireside_camera_pan (FIRESIDE_TIMELINE_WIDGET (widget)->camera, g_variant_get_double (distance));
  return TRUE;
}

static gboolean
activate_cb (GtkWidget *widget, GVariant *as_range, gpointer data)
{
  FiresideTimelineWidget *self = FIRESIDE_TIMELINE_WIDGET (widget);

  (g_variant_get_boolean (as_range) ? select_range : activate) (self, self->cursor);
  return TRUE;
}

char *
fireside_timeline_widget_describe_at (FiresideTimelineWidget *self, double x, double y)
{
  FiresideLaneItem item = pick (self, x, y);

  return item.index != FIRESIDE_NONE || (item.line != FIRESIDE_NONE && x < self->painter.flames.x)
             ? fireside_describe_lane_item (self->painter.layout, item, FIRESIDE_NUMBERS_LOCAL)
             : NULL;
}

static gboolean
query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  FiresideTimelineWidget *self = FIRESIDE_TIMELINE_WIDGET (widget);
  g_autofree char *words = fireside_timeline_widget_describe_at (self, x, y);
  g_autofree char *markup = NULL;
  g_auto (GStrv) parts = NULL;

  if (words == NULL || *words == '\0' || self->is_dragging)
    return FALSE;

  parts = g_strsplit (words, "\n", 2);
  markup = g_markup_printf_escaped ("<b>%s</b>%s", parts[0], words + strlen (parts[0]));
  gtk_tooltip_set_markup (tooltip, markup);
  return TRUE;
}

void
fireside_timeline_widget_class_add_input (GtkWidgetClass *widget_class)
{
  static const struct
  {
    guint key;
    int step;
    int n_lines;
  } moves[] = {
    { GDK_KEY_Left, -1, 0 },        { GDK_KEY_Right, 1, 0 },      { GDK_KEY_Up, 0, -1 },
    { GDK_KEY_Down, 0, 1 },         { GDK_KEY_Page_Up, 0, -20 },  { GDK_KEY_Page_Down, 0, 20 },
    { GDK_KEY_Home, 0, -G_MAXINT }, { GDK_KEY_End, 0, G_MAXINT },
  };

  widget_class->query_tooltip = query_tooltip;

  for (guint i = 0; i < G_N_ELEMENTS (moves); i++)
    gtk_widget_class_add_binding (widget_class, moves[i].key, 0, move_cb, "(ii)", moves[i].step,
                                  moves[i].n_lines);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Left, GDK_SHIFT_MASK, pan_cb, "d", -0.2);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Right, GDK_SHIFT_MASK, pan_cb, "d", 0.2);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Return, 0, activate_cb, "b", FALSE);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_KP_Enter, 0, activate_cb, "b", FALSE);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Return, GDK_SHIFT_MASK, activate_cb, "b",
                                TRUE);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_BackSpace, 0, "tab.zoom-reset", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "tab.copy-stack",
                                       NULL);
}

static void
add_controller (FiresideTimelineWidget *self,
                gpointer controller,
                const char *signal,
                GCallback callback,
                const char *other_signal,
                GCallback other_callback)
{
  g_signal_connect_swapped (controller, signal, callback, self);
  if (other_signal != NULL)
    g_signal_connect_swapped (controller, other_signal, other_callback, self);
  gtk_widget_add_controller (GTK_WIDGET (self), controller);
}

void
fireside_timeline_widget_add_input (FiresideTimelineWidget *self)
{
  add_controller (self, gtk_event_controller_motion_new (), "motion", G_CALLBACK (motion_cb),
                  "leave", G_CALLBACK (leave_cb));
  add_controller (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES),
                  "scroll", G_CALLBACK (scroll_cb), NULL, NULL);
  add_controller (self, gtk_gesture_click_new (), "released", G_CALLBACK (released_cb), NULL, NULL);
  add_controller (self, gtk_gesture_drag_new (), "drag-update", G_CALLBACK (drag_update_cb),
                  "drag-end", G_CALLBACK (drag_end_cb));
  add_controller (self, gtk_gesture_zoom_new (), "begin", G_CALLBACK (pinch_begin_cb),
                  "scale-changed", G_CALLBACK (pinch_cb));

  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
}
