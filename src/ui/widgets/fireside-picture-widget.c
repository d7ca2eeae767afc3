/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/widgets/fireside-picture-widget.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "render/picture/fireside-page.h"
#include "ui/widgets/fireside-snapshot.h"
#include "ui/widgets/fireside-view-page.h"

/* The table has the rest. */
#define MAX_ROWS 100

#define MIN_WIDTH 480
#define MARGIN 10

struct _FiresidePictureWidget
{
  GtkWidget parent_instance;

  FiresideDocument *document;
  const FiresideView *view;
  FiresideSnapshotter *snapshotter;
  FiresidePicture *picture; /* or NULL until it is needed */
  guint font_serial;
  guint cursor; /* the spot that the arrow keys start from */
};

static void canvas_init (FiresideCanvasInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (FiresidePictureWidget,
                               fireside_picture_widget,
                               GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (FIRESIDE_TYPE_CANVAS, canvas_init))

static void
invalidate (FiresidePictureWidget *self)
{
  g_clear_pointer (&self->picture, fireside_picture_free);
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

static FiresidePicture *
draw (FiresidePictureWidget *self, int width)
{
  FiresidePresentation *presentation = fireside_document_get_presentation (self->document);

  width = MAX (width, MIN_WIDTH);
  if (self->picture != NULL && self->picture->width == width)
    return self->picture;

  if (self->snapshotter == NULL)
    self->snapshotter = fireside_snapshotter_new (GTK_WIDGET (self));
  g_clear_pointer (&self->picture, fireside_picture_free);
  self->picture = fireside_snapshotter_new_picture (self->snapshotter);
  self->picture->width = width;

  fireside_page_take (self->picture, MARGIN);
  if (fireside_view_is_built (self->view, presentation)
      && fireside_presentation_get (presentation, self->view->parts[0]) != NULL)
    self->view->draw (presentation, (FiresideRowLimit){ MAX_ROWS }, self->picture);
  fireside_page_add_note (self->picture,
                          fireside_presentation_get_failure (presentation, self->view->parts[0]));
  fireside_page_write_notes (self->picture, TRUE);
  fireside_page_take (self->picture, MARGIN);
  return self->picture;
}

static GArray *
get_spots (FiresidePictureWidget *self)
{
  return draw (self, gtk_widget_get_width (GTK_WIDGET (self)))->spots;
}

static graphene_rect_t
get_bounds (FiresidePictureWidget *self, guint index)
{
  const FiresideSpot *spot = &g_array_index (get_spots (self), FiresideSpot, index);

  return GRAPHENE_RECT_INIT (spot->x, spot->y, spot->width, spot->height);
}

static guint32
get_entry (FiresidePictureWidget *self, guint index)
{
  return index < get_spots (self)->len ? g_array_index (get_spots (self), FiresideSpot, index).entry
                                       : FIRESIDE_NONE;
}

/* These two return the index of a spot, or FIRESIDE_NONE. */

static guint
pick (FiresidePictureWidget *self, double x, double y)
{
  for (guint i = get_spots (self)->len; i-- > 0;)
    {
      graphene_rect_t bounds = get_bounds (self, i);

      if (graphene_rect_contains_point (&bounds, &GRAPHENE_POINT_INIT ((float) x, (float) y)))
        return i;
    }
  return FIRESIDE_NONE;
}

static guint
find_selection (FiresidePictureWidget *self)
{
  guint32 selected = fireside_document_get_selection (self->document);

  if (self->cursor < get_spots (self)->len && get_entry (self, self->cursor) == selected)
    return self->cursor;
  for (guint i = 0; selected != FIRESIDE_NONE && i < get_spots (self)->len; i++)
    if (get_entry (self, i) == selected)
      return i;
  return FIRESIDE_NONE;
}

static void
select_spot (FiresidePictureWidget *self, guint index)
{
  self->cursor = index;
  fireside_document_select (self->document, get_entry (self, index));
}

static void
select_at (FiresideCanvas *canvas, double x, double y)
{
  select_spot (FIRESIDE_PICTURE_WIDGET (canvas), pick (FIRESIDE_PICTURE_WIDGET (canvas), x, y));
}

static gboolean
locate_selection (FiresideCanvas *canvas, graphene_rect_t *bounds)
{
  guint index = find_selection (FIRESIDE_PICTURE_WIDGET (canvas));

  if (index != FIRESIDE_NONE)
    *bounds = get_bounds (FIRESIDE_PICTURE_WIDGET (canvas), index);
  return index != FIRESIDE_NONE;
}

static void
canvas_init (FiresideCanvasInterface *iface)
{
  iface->select_at = select_at;
  iface->locate_selection = locate_selection;
}

static void
selection_changed_cb (FiresidePictureWidget *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  guint index = gtk_widget_get_mapped (widget) ? find_selection (self) : FIRESIDE_NONE;
  const FiresideSpot *spot =
      index != FIRESIDE_NONE ? &g_array_index (get_spots (self), FiresideSpot, index) : NULL;

  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  spot != NULL ? spot->words : _ (self->view->title), -1);
  if (spot != NULL)
    gtk_adjustment_clamp_page (
        gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (gtk_widget_get_parent (widget))),
        spot->y - MARGIN, spot->y + spot->height + MARGIN);
}

/* Returns FALSE unless the spot under the cursor is a step. */
static gboolean
open_step (FiresidePictureWidget *self)
{
  guint index = find_selection (self);
  guint step =
      index != FIRESIDE_NONE ? g_array_index (get_spots (self), FiresideSpot, index).step : 0;

  return step > 0
         && gtk_widget_activate_action (GTK_WIDGET (self), "win.compare-step", "u", step - 1);
}

static gboolean
activate_cb (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  return open_step (FIRESIDE_PICTURE_WIDGET (widget))
         || gtk_widget_activate_action (widget, "tab.show-details", NULL);
}

static void
pressed_cb (FiresidePictureWidget *self, int n_press, double x, double y)
{
  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (n_press == 1)
    {
      select_at (FIRESIDE_CANVAS (self), x, y);
      open_step (self);
    }
  else
    {
      gtk_widget_activate_action (GTK_WIDGET (self), "tab.show-details", NULL);
    }
}

static gboolean
move_cb (GtkWidget *widget, GVariant *step, gpointer data)
{
  FiresidePictureWidget *self = FIRESIDE_PICTURE_WIDGET (widget);
  guint index = find_selection (self);

  index = index != FIRESIDE_NONE ? index + (guint) g_variant_get_int32 (step) : 0;
  if (index < get_spots (self)->len)
    {
      select_spot (self, index);
      selection_changed_cb (self);
    }
  else
    {
      gtk_widget_error_bell (widget);
    }
  return TRUE;
}

static gboolean
fireside_picture_widget_query_tooltip (
    GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  FiresidePictureWidget *self = FIRESIDE_PICTURE_WIDGET (widget);
  guint index = by_keyboard ? find_selection (self) : pick (self, x, y);
  const FiresideSpot *spot =
      index != FIRESIDE_NONE ? &g_array_index (get_spots (self), FiresideSpot, index) : NULL;

  if (spot != NULL)
    gtk_tooltip_set_text (tooltip, spot->tooltip);
  return spot != NULL && spot->tooltip != NULL;
}

static GtkSizeRequestMode
fireside_picture_widget_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
fireside_picture_widget_measure (GtkWidget *widget,
                                 GtkOrientation orientation,
                                 int for_size,
                                 int *minimum,
                                 int *natural,
                                 int *minimum_baseline,
                                 int *natural_baseline)
{
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    *minimum = *natural = MIN_WIDTH;
  else if (for_size >= 0)
    *minimum = *natural = (int) ceil (draw (FIRESIDE_PICTURE_WIDGET (widget), for_size)->height);
}

static void
fireside_picture_widget_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  FiresidePictureWidget *self = FIRESIDE_PICTURE_WIDGET (widget);
  FiresidePicture *picture = draw (self, gtk_widget_get_width (widget));

  fireside_snapshotter_draw (self->snapshotter, picture, snapshot);
}

static void
fireside_picture_widget_css_changed (GtkWidget *widget, GtkCssStyleChange *change)
{
  FiresidePictureWidget *self = FIRESIDE_PICTURE_WIDGET (widget);

  GTK_WIDGET_CLASS (fireside_picture_widget_parent_class)->css_changed (widget, change);

  if (fireside_has_new_font (widget, &self->font_serial))
    {
      invalidate (self);
      g_clear_pointer (&self->snapshotter, fireside_snapshotter_free);
    }
}

static void
fireside_picture_widget_dispose (GObject *object)
{
  FiresidePictureWidget *self = FIRESIDE_PICTURE_WIDGET (object);

  g_clear_pointer (&self->picture, fireside_picture_free);
  g_clear_pointer (&self->snapshotter, fireside_snapshotter_free);
  g_clear_object (&self->document);

  G_OBJECT_CLASS (fireside_picture_widget_parent_class)->dispose (object);
}

static void
fireside_picture_widget_class_init (FiresidePictureWidgetClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fireside_picture_widget_dispose;
  widget_class->css_changed = fireside_picture_widget_css_changed;
  widget_class->get_request_mode = fireside_picture_widget_get_request_mode;
  widget_class->measure = fireside_picture_widget_measure;
  widget_class->query_tooltip = fireside_picture_widget_query_tooltip;
  widget_class->snapshot = fireside_picture_widget_snapshot;

  gtk_widget_class_add_binding (widget_class, GDK_KEY_Up, 0, move_cb, "i", -1);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Down, 0, move_cb, "i", 1);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Return, 0, activate_cb, NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "tab.copy-name",
                                       NULL);

  gtk_widget_class_set_css_name (widget_class, "canvas");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
fireside_picture_widget_init (FiresidePictureWidget *self)
{
  GtkGesture *click = gtk_gesture_click_new ();

  g_signal_connect_swapped (click, "pressed", G_CALLBACK (pressed_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
  self->cursor = FIRESIDE_NONE;
  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
}

GtkWidget *
fireside_picture_page_new (FiresideDocument *document, const FiresideView *view)
{
  FiresidePictureWidget *self = g_object_new (FIRESIDE_TYPE_PICTURE_WIDGET, NULL);
  GtkWidget *viewport =
      g_object_new (GTK_TYPE_VIEWPORT, "child", self, "scroll-to-focus", FALSE, NULL);

  self->document = g_object_ref (document);
  self->view = view;
  g_signal_connect_object (document, "changed", G_CALLBACK (invalidate), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "selection-changed", G_CALLBACK (selection_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (adw_style_manager_get_default (), "notify", G_CALLBACK (invalidate),
                           self, G_CONNECT_SWAPPED);
  selection_changed_cb (self);
  return fireside_view_page_new (
      g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", viewport, "focusable", FALSE, NULL),
      GTK_WIDGET (self));
}

const FiresidePicture *
fireside_picture_widget_get_picture (FiresidePictureWidget *self)
{
  return self->picture;
}
