/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The flame widget's pointer, touch and keyboard handling, and its tooltip. */

#include <glib/gi18n.h>

#include "model/fireside-name.h"
#include "render/text/fireside-describe.h"
#include "ui/flame/fireside-flame-widget-private.h"

#define ZOOM_PER_NOTCH 1.25
#define PIXELS_PER_NOTCH 30
#define DRAG_THRESHOLD 6

/* How many frames an arrow key may pass over in search of a neighbour. */
#define MAX_SIDESTEPS 100000

static void
select_node (FiresideFlameWidget *self, guint32 node)
{
  if (node != FIRESIDE_NONE)
    fireside_document_select_node (self->document, self->tree, node);
  else
    fireside_document_select (self->document, FIRESIDE_NONE);
}

static void
set_hovered (FiresideFlameWidget *self, guint32 node)
{
  if (node == self->hovered)
    return;

  self->hovered = node;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
motion_cb (FiresideFlameWidget *self, double x, double y)
{
  const FiresideBox *box = fireside_flame_widget_pick_box (self, x, y);
  gboolean is_link = (box != NULL && box->kind == FIRESIDE_BOX_FOLD)
                     || fireside_flame_widget_is_on_minimap (self, x, y);

  if (!self->is_dragging)
    gtk_widget_set_cursor_from_name (GTK_WIDGET (self), is_link ? "pointer" : NULL);
  graphene_point_init (&self->pointer, (float) x, (float) y);
  set_hovered (self, self->is_dragging ? FIRESIDE_NONE : fireside_flame_widget_pick (self, x, y));
}

static void
leave_cb (FiresideFlameWidget *self)
{
  set_hovered (self, FIRESIDE_NONE);
}

static void
pressed_cb (FiresideFlameWidget *self, int n_press, double x, double y)
{
  gtk_widget_grab_focus (GTK_WIDGET (self));
  self->is_on_minimap = fireside_flame_widget_is_on_minimap (self, x, y);
  if (self->is_on_minimap)
    fireside_flame_widget_go_on_minimap (self, x, y);
}

static void
select_at (FiresideCanvas *canvas, double x, double y)
{
  FiresideFlameWidget *self = FIRESIDE_FLAME_WIDGET (canvas);

  select_node (self, fireside_flame_widget_pick (self, x, y));
}

static gboolean
locate_selection (FiresideCanvas *canvas, graphene_rect_t *bounds)
{
  FiresideFlameWidget *self = FIRESIDE_FLAME_WIDGET (canvas);

  return fireside_flame_widget_locate (self, self->selected, bounds);
}

void
fireside_flame_widget_canvas_init (FiresideCanvasInterface *iface)
{
  iface->select_at = select_at;
  iface->locate_selection = locate_selection;
}

/* A sandwich moves on to the function instead. */
static void
zoom_to_selected (FiresideFlameWidget *self)
{
  if (self->selected != FIRESIDE_NONE && self->tree->kind == FIRESIDE_TREE_SANDWICH)
    fireside_document_select (self->document, self->tree->nodes[self->selected].entry);
  else
    fireside_flame_widget_zoom_to (self, self->selected != FIRESIDE_NONE ? self->selected
                                                                         : FIRESIDE_ROOT);
}

static void
released_cb (FiresideFlameWidget *self, int n_press, double x, double y)
{
  const FiresideBox *box = fireside_flame_widget_pick_box (self, x, y);

  if (self->tree == NULL || self->is_on_minimap)
    return;

  /* The first click may have moved the view, so the second goes by what that one did. */
  if (n_press == 1)
    self->has_unfolded = box != NULL && box->kind == FIRESIDE_BOX_FOLD;

  if (n_press == 1 && box != NULL && box->kind == FIRESIDE_BOX_FOLD)
    fireside_document_open_fold (self->document, self->tree, box->node, box->n_folded);
  else if (n_press == 1)
    select_at (FIRESIDE_CANVAS (self), x, y);
  else if (n_press == 2 && !self->has_unfolded)
    zoom_to_selected (self);
}

static void
drag_update_cb (FiresideFlameWidget *self, double x, double y, GtkGesture *gesture)
{
  double start_x, start_y;

  if (self->is_on_minimap
      && gtk_gesture_drag_get_start_point (GTK_GESTURE_DRAG (gesture), &start_x, &start_y))
    {
      fireside_flame_widget_go_on_minimap (self, start_x + x, start_y + y);
      return;
    }
  if (!self->is_dragging && hypot (x, y) < DRAG_THRESHOLD)
    return;

  if (!self->is_dragging)
    {
      self->is_dragging = TRUE;
      graphene_point_init (&self->dragged, 0, 0);
      gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
      gtk_widget_set_cursor_from_name (GTK_WIDGET (self), "grabbing");
    }

  fireside_scrollable_scroll_by (FIRESIDE_SCROLLABLE (self), GTK_ORIENTATION_HORIZONTAL,
                                 self->dragged.x - x);
  fireside_scrollable_scroll_by (FIRESIDE_SCROLLABLE (self), GTK_ORIENTATION_VERTICAL,
                                 self->dragged.y - y);
  graphene_point_init (&self->dragged, (float) x, (float) y);
}

static void
drag_end_cb (FiresideFlameWidget *self)
{
  self->is_dragging = FALSE;
  gtk_widget_set_cursor (GTK_WIDGET (self), NULL);
}

static void
zoom_at (FiresideFlameWidget *self, double factor, double x, double y)
{
  const FiresideFlamePanel *panel = fireside_flame_widget_get_panel (self, x, y);

  if (panel != NULL)
    fireside_camera_zoom_by (self->camera, factor,
                             CLAMP ((x - panel->bounds.origin.x) / panel->bounds.size.width, 0, 1));
}

static gboolean
scroll_cb (FiresideFlameWidget *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  if (!(gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller))
        & GDK_CONTROL_MASK))
    return GDK_EVENT_PROPAGATE;

  if (gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_SURFACE)
    dy /= PIXELS_PER_NOTCH;
  zoom_at (self, pow (ZOOM_PER_NOTCH, -dy), self->pointer.x, self->pointer.y);
  return GDK_EVENT_STOP;
}

static void
pinch_begin_cb (FiresideFlameWidget *self, GdkEventSequence *sequence, GtkGesture *gesture)
{
  self->pinch_scale = 1;
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
}

static void
pinch_cb (FiresideFlameWidget *self, double scale, GtkGesture *gesture)
{
  double x, y;

  if (scale > 0 && gtk_gesture_get_bounding_box_center (gesture, &x, &y))
    {
      zoom_at (self, scale / self->pinch_scale, x, y);
      self->pinch_scale = scale;
    }
}

static gboolean
is_drawn (FiresideFlameWidget *self, guint32 node)
{
  guint n_sizings;
  const FiresideSizing *sizings = fireside_camera_get_sizings (self->camera, &n_sizings);

  return fireside_viewport_fit (self->tree, node, sizings, n_sizings).span > 0;
}

static guint32
find_child (FiresideFlameWidget *self, guint32 node)
{
  guint32 n_children;
  guint32 first = fireside_call_tree_get_children (self->tree, node, &n_children);

  for (guint32 child = first; child < first + n_children; child++)
    if (is_drawn (self, child))
      return child;
  return FIRESIDE_NONE;
}

/* The next frame of the same row, which may have another parent. @step is -1 or 1. */
static guint32
find_neighbour (FiresideFlameWidget *self, guint32 node, int step)
{
  guint n_levels_up = 0;

  for (guint n = 0; node != FIRESIDE_ROOT && n < MAX_SIDESTEPS; n++)
    {
      guint32 parent = self->tree->nodes[node].parent;
      guint32 sibling = node + (guint32) step;

      if (sibling - self->tree->nodes[parent].first_child >= self->tree->nodes[parent].n_children)
        {
          node = parent;
          n_levels_up++;
          continue;
        }

      for (node = sibling; n_levels_up > 0 && fireside_call_tree_has_children (self->tree, node);
           n_levels_up--)
        {
          guint32 n_children;

          node = fireside_call_tree_get_children (self->tree, node, &n_children);
          node += step < 0 ? n_children - 1 : 0;
        }
      if (n_levels_up == 0 && is_drawn (self, node))
        return node;
    }
  return FIRESIDE_NONE;
}

static gboolean
move_cb (GtkWidget *widget, GVariant *argument, gpointer data)
{
  FiresideFlameWidget *self = FIRESIDE_FLAME_WIDGET (widget);
  GtkDirectionType direction = (GtkDirectionType) g_variant_get_int32 (argument);
  GtkDirectionType outwards = fireside_flame_widget_hangs (self) ? GTK_DIR_DOWN : GTK_DIR_UP;
  guint32 anchor = fireside_camera_get_viewport (self->camera).anchor;
  guint32 node;

  if (self->tree == NULL)
    return FALSE;

  if (self->selected == FIRESIDE_NONE)
    node = anchor != FIRESIDE_ROOT ? anchor : find_child (self, FIRESIDE_ROOT);
  else if (direction == GTK_DIR_LEFT || direction == GTK_DIR_RIGHT)
    node = find_neighbour (self, self->selected, direction == GTK_DIR_LEFT ? -1 : 1);
  else
    node = direction == outwards ? find_child (self, self->selected)
                                 : self->tree->nodes[self->selected].parent;

  if (node != FIRESIDE_NONE && node != FIRESIDE_ROOT)
    select_node (self, node);
  else
    gtk_widget_error_bell (widget);
  return TRUE;
}

static gboolean
zoom_in_cb (GtkWidget *widget, GVariant *argument, gpointer data)
{
  FiresideFlameWidget *self = FIRESIDE_FLAME_WIDGET (widget);

  if (self->selected != FIRESIDE_NONE)
    zoom_to_selected (self);
  return TRUE;
}

static gboolean
zoom_out_cb (GtkWidget *widget, GVariant *argument, gpointer data)
{
  FiresideFlameWidget *self = FIRESIDE_FLAME_WIDGET (widget);

  if (self->tree != NULL)
    fireside_flame_widget_zoom_to (
        self, self->tree->nodes[fireside_camera_get_viewport (self->camera).anchor].parent);
  return TRUE;
}

static char *
make_tooltip (FiresideFlameWidget *self, guint32 node)
{
  guint32 entry = self->tree->nodes[node].entry;
  g_autofree char *label = fireside_get_node_label (self->tree, node);
  g_autofree char *name = fireside_name_wrap (label);
  g_autofree char *figures = fireside_describe_node (self->panels[0].painter.style.analysis,
                                                     self->tree, node, FIRESIDE_NUMBERS_LOCAL);
  const FiresideFunction *function =
      node != FIRESIDE_ROOT ? fireside_catalog_get (self->tree->catalog, entry) : NULL;
  g_autofree char *whole_name = NULL;
  g_autofree char *module = NULL;

  if (function != NULL && function->kind != FIRESIDE_KIND_GROUP)
    {
      whole_name = fireside_get_name_tooltip (self->tree->catalog, entry, label);
      module = function->module != NULL ? fireside_get_place_label (function->module) : NULL;
    }
  return g_markup_printf_escaped ("<b>%s</b>\n%s<span alpha='70%%'>%s%s<small>%s%s</small></span>",
                                  name, figures, module != NULL ? "\n" : "",
                                  module != NULL ? module : "", whole_name != NULL ? "\n" : "",
                                  whole_name != NULL ? whole_name : "");
}

static gboolean
query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  FiresideFlameWidget *self = FIRESIDE_FLAME_WIDGET (widget);
  const FiresideBox *box = fireside_flame_widget_pick_box (self, x, y);
  guint32 node = by_keyboard ? self->selected : fireside_flame_widget_pick (self, x, y);
  g_autofree char *markup = NULL;
  graphene_rect_t bounds;

  if (!by_keyboard && !self->is_dragging && box != NULL && box->kind == FIRESIDE_BOX_FOLD)
    {
      g_autofree char *names = fireside_describe_fold (self->tree, box->node, box->n_folded);

      markup = g_markup_printf_escaped ("<b>%s</b>\n%s", _ ("Click to unfold"), names);
      gtk_tooltip_set_markup (tooltip, markup);
      return TRUE;
    }

  if (node == FIRESIDE_NONE || self->is_dragging
      || !fireside_flame_widget_locate (self, node, &bounds))
    return FALSE;

  /* GTK puts the tooltip under the middle of this area, which for a whole frame may be far off. */
  if (by_keyboard)
    gtk_tooltip_set_tip_area (
        tooltip, &(GdkRectangle){ (int) bounds.origin.x, (int) bounds.origin.y,
                                  (int) bounds.size.width + 1, (int) bounds.size.height });

  markup = make_tooltip (self, node);
  gtk_tooltip_set_markup (tooltip, markup);
  return TRUE;
}

void
fireside_flame_widget_class_add_input (GtkWidgetClass *widget_class)
{
  widget_class->query_tooltip = query_tooltip;

  gtk_widget_class_add_binding (widget_class, GDK_KEY_Left, 0, move_cb, "i", GTK_DIR_LEFT);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Right, 0, move_cb, "i", GTK_DIR_RIGHT);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Up, 0, move_cb, "i", GTK_DIR_UP);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Down, 0, move_cb, "i", GTK_DIR_DOWN);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Return, 0, zoom_in_cb, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_KP_Enter, 0, zoom_in_cb, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_BackSpace, 0, zoom_out_cb, NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "tab.copy-stack",
                                       NULL);
}

void
fireside_flame_widget_add_input (FiresideFlameWidget *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkEventController *scroll =
      gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_VERTICAL);
  GtkGesture *click = gtk_gesture_click_new ();
  GtkGesture *drag = gtk_gesture_drag_new ();
  GtkGesture *pinch = gtk_gesture_zoom_new ();

  g_signal_connect_swapped (motion, "enter", G_CALLBACK (motion_cb), self);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (motion_cb), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (leave_cb), self);
  g_signal_connect_swapped (scroll, "scroll", G_CALLBACK (scroll_cb), self);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (pressed_cb), self);
  g_signal_connect_swapped (click, "released", G_CALLBACK (released_cb), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (drag_update_cb), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (drag_end_cb), self);
  g_signal_connect_swapped (pinch, "begin", G_CALLBACK (pinch_begin_cb), self);
  g_signal_connect_swapped (pinch, "scale-changed", G_CALLBACK (pinch_cb), self);

  gtk_widget_add_controller (widget, motion);
  gtk_widget_add_controller (widget, scroll);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (click));
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (drag));
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (pinch));

  gtk_widget_set_focusable (widget, TRUE);
  gtk_widget_set_has_tooltip (widget, TRUE);
}
