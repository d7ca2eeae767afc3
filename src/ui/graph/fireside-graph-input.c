/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The graph widget's pointer, touch and keyboard handling, and its tooltip. */

#include "render/text/fireside-describe.h"
#include "render/text/fireside-graph-words.h"
#include "ui/graph/fireside-graph-widget-private.h"

#define ZOOM_PER_NOTCH 1.15
#define PIXELS_PER_NOTCH 30
#define DRAG_THRESHOLD 6

/* How much further a node seems to Left and Right for lying in another row. */
#define ROW_PENALTY 4

static void
motion_cb (FiresideGraphWidget *self, double x, double y)
{
  graphene_point_init (&self->pointer, (float) x, (float) y);
}

static void
released_cb (FiresideGraphWidget *self, int n_press, double x, double y)
{
  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (n_press == 1)
    fireside_canvas_select_at (FIRESIDE_CANVAS (self), x, y);
  else if (n_press == 2 && fireside_graph_widget_find_selection (self) != FIRESIDE_NONE)
    gtk_widget_activate_action (GTK_WIDGET (self), "tab.around", NULL);
}

static void
drag_update_cb (FiresideGraphWidget *self, double x, double y, GtkGesture *gesture)
{
  if (!self->is_dragging && hypot (x, y) < DRAG_THRESHOLD)
    return;

  self->is_dragging = TRUE;
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), "grabbing");
  fireside_graph_widget_pan (self, x - self->dragged.x, y - self->dragged.y);
  graphene_point_init (&self->dragged, (float) x, (float) y);
}

static void
drag_end_cb (FiresideGraphWidget *self)
{
  graphene_point_init (&self->dragged, 0, 0);
  self->is_dragging = FALSE;
  gtk_widget_set_cursor (GTK_WIDGET (self), NULL);
}

static gboolean
scroll_cb (FiresideGraphWidget *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  GdkModifierType keys =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller));
  gboolean is_smooth = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_SURFACE;

  if (keys & GDK_CONTROL_MASK)
    fireside_graph_widget_zoom_at (self,
                                   pow (ZOOM_PER_NOTCH, is_smooth ? -dy / PIXELS_PER_NOTCH : -dy),
                                   self->pointer.x, self->pointer.y);
  return (keys & GDK_CONTROL_MASK) != 0;
}

static void
pinch_begin_cb (FiresideGraphWidget *self, GdkEventSequence *sequence, GtkGesture *gesture)
{
  self->pinch_scale = 1;
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
}

static void
pinch_cb (FiresideGraphWidget *self, double scale, GtkGesture *gesture)
{
  double x, y;

  if (scale > 0 && gtk_gesture_get_bounding_box_center (gesture, &x, &y))
    {
      fireside_graph_widget_zoom_at (self, scale / self->pinch_scale, x, y);
      self->pinch_scale = scale;
    }
}

/* Returns the node at the @end of the strongest edge that leads from @node to another. */
static guint
follow_edge (const FiresideCallGraph *graph, guint node, FiresideEnd end)
{
  for (guint i = 0; i < graph->edges->len; i++)
    {
      const guint *ends = fireside_call_graph_get_edge (graph, i)->ends;

      if (ends[!end] == node && ends[end] != node)
        return ends[end];
    }
  return FIRESIDE_NONE;
}

/* Returns the nearest node on one side. @step is -1 for the left, and 1 for the right. */
static guint
find_beside (const FiresideDotLayout *layout, guint node, int step)
{
  guint nearest = FIRESIDE_NONE;
  double least = INFINITY;

  for (guint i = 0; i < layout->n_boxes; i++)
    {
      double across = (double) (layout->boxes[i].middle.x - layout->boxes[node].middle.x) * step;
      double distance =
          across + ROW_PENALTY * fabsf (layout->boxes[i].middle.y - layout->boxes[node].middle.y);

      if (across > 0 && distance < least)
        {
          least = distance;
          nearest = i;
        }
    }
  return nearest;
}

/* Selects the node with that index, which may be beyond the last. */
static gboolean
go_to (FiresideGraphWidget *self, guint node)
{
  if (self->drawing != NULL && node < self->drawing->graph->nodes->len)
    fireside_document_select (self->document,
                              fireside_call_graph_get_node (self->drawing->graph, node)->entry);
  else
    gtk_widget_error_bell (GTK_WIDGET (self));
  return TRUE;
}

static gboolean
move_cb (GtkWidget *widget, GVariant *argument, gpointer data)
{
  FiresideGraphWidget *self = FIRESIDE_GRAPH_WIDGET (widget);
  GtkDirectionType direction = (GtkDirectionType) g_variant_get_int32 (argument);
  guint node = fireside_graph_widget_find_selection (self);

  if (node == FIRESIDE_NONE)
    return go_to (self, 0);
  if (direction == GTK_DIR_LEFT || direction == GTK_DIR_RIGHT)
    return go_to (self,
                  find_beside (&self->drawing->layout, node, direction == GTK_DIR_LEFT ? -1 : 1));
  return go_to (self, follow_edge (self->drawing->graph, node,
                                   direction == GTK_DIR_UP ? FIRESIDE_CALLER : FIRESIDE_CALLEE));
}

/* Going by total reaches every node, which edges and neighbours need not. */
static gboolean
step_cb (GtkWidget *widget, GVariant *step, gpointer data)
{
  guint node = fireside_graph_widget_find_selection (FIRESIDE_GRAPH_WIDGET (widget));

  return go_to (FIRESIDE_GRAPH_WIDGET (widget),
                node != FIRESIDE_NONE ? node + (guint) g_variant_get_int32 (step) : 0);
}

static gboolean
query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  FiresideGraphWidget *self = FIRESIDE_GRAPH_WIDGET (widget);
  graphene_point_t point = GRAPHENE_POINT_INIT ((float) x, (float) y);
  g_autofree char *whole_name = NULL;
  g_autofree char *text = NULL;
  const FiresideSpot *spot;
  graphene_rect_t bounds;

  if (by_keyboard && fireside_canvas_locate_selection (FIRESIDE_CANVAS (self), &bounds))
    graphene_rect_get_center (&bounds, &point);
  spot = fireside_graph_widget_pick (self, point.x, point.y);
  if (spot == NULL || self->is_dragging)
    return FALSE;

  if (spot->entry != FIRESIDE_NONE)
    {
      FiresideCatalog *catalog = fireside_analysis_get_catalog (self->drawing->graph->analysis);
      g_autofree char *label = fireside_get_frame_label (catalog, spot->entry);

      whole_name = fireside_get_name_tooltip (catalog, spot->entry, label);
    }
  text = g_strjoin ("\n", spot->tooltip, whole_name, NULL);
  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
}

void
fireside_graph_widget_class_add_input (GtkWidgetClass *widget_class)
{
  static const guint arrows[] = { [GTK_DIR_UP] = GDK_KEY_Up,
                                  [GTK_DIR_DOWN] = GDK_KEY_Down,
                                  [GTK_DIR_LEFT] = GDK_KEY_Left,
                                  [GTK_DIR_RIGHT] = GDK_KEY_Right };

  widget_class->query_tooltip = query_tooltip;
  for (int direction = GTK_DIR_UP; direction <= GTK_DIR_RIGHT; direction++)
    gtk_widget_class_add_binding (widget_class, arrows[direction], 0, move_cb, "i", direction);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Page_Up, 0, step_cb, "i", -1);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Page_Down, 0, step_cb, "i", 1);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Return, 0, "tab.around", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "tab.copy-name",
                                       NULL);
}

static void
add_controller (FiresideGraphWidget *self,
                gpointer controller,
                const char *signal,
                GCallback callback)
{
  g_signal_connect_swapped (controller, signal, callback, self);
  gtk_widget_add_controller (GTK_WIDGET (self), controller);
}

void
fireside_graph_widget_add_input (FiresideGraphWidget *self)
{
  GtkGesture *drag = gtk_gesture_drag_new ();
  GtkGesture *pinch = gtk_gesture_zoom_new ();

  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (drag_end_cb), self);
  g_signal_connect_swapped (pinch, "begin", G_CALLBACK (pinch_begin_cb), self);
  add_controller (self, gtk_event_controller_motion_new (), "motion", G_CALLBACK (motion_cb));
  add_controller (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_VERTICAL),
                  "scroll", G_CALLBACK (scroll_cb));
  add_controller (self, gtk_gesture_click_new (), "released", G_CALLBACK (released_cb));
  add_controller (self, drag, "drag-update", G_CALLBACK (drag_update_cb));
  add_controller (self, pinch, "scale-changed", G_CALLBACK (pinch_cb));

  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
}
