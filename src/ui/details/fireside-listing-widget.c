/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/details/fireside-listing-widget.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "render/fireside-listing-painter.h"
#include "ui/details/fireside-highlighter.h"
#include "ui/widgets/fireside-share.h"
#include "ui/widgets/fireside-snapshot.h"

#define MARK_WIDTH 4

struct _FiresideListingWidget
{
  GtkWidget parent_instance;

  const FiresideCodeListing *listing;
  FiresideHighlighter *highlighter; /* of source, once it is drawn */
  FiresideSnapshotter *snapshotter;
  guint font_serial;
  GtkAdjustment *adjustments[2]; /* by orientation, in pixels */
  double row_height;
  double heading_height;

  guint32 cursor;
  guint rank; /* among the hottest, of the row that was last stepped to */
  FiresidePlace marked;
  gboolean reveals_cursor; /* at the next allocation */
  gboolean is_new;         /* the listing has not been allocated yet */
};

G_DEFINE_FINAL_TYPE_WITH_CODE (FiresideListingWidget,
                               fireside_listing_widget,
                               GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
};

static guint moved_signal;

static guint32
count_rows (FiresideListingWidget *self)
{
  return self->listing != NULL ? self->listing->rows->len : 0;
}

static double
get_scroll (FiresideListingWidget *self, GtkOrientation orientation)
{
  return round (gtk_adjustment_get_value (self->adjustments[orientation]));
}

static FiresidePicture *
new_picture (FiresideListingWidget *self)
{
  if (fireside_has_new_font (GTK_WIDGET (self), &self->font_serial) || self->snapshotter == NULL)
    {
      g_clear_pointer (&self->snapshotter, fireside_snapshotter_free);
      self->snapshotter = fireside_snapshotter_new (GTK_WIDGET (self));
    }
  return fireside_snapshotter_new_picture (self->snapshotter);
}

static void
configure (GtkAdjustment *adjustment, double size, double page, double step)
{
  page = fmax (page, 1);
  gtk_adjustment_configure (adjustment, gtk_adjustment_get_value (adjustment), 0, fmax (size, page),
                            step, 0.9 * page, page);
}

/* A row next to those in view is scrolled in, and one further off is put near the middle. */
static void
reveal_cursor (FiresideListingWidget *self)
{
  GtkAdjustment *adjustment = self->adjustments[GTK_ORIENTATION_VERTICAL];
  double top = self->cursor * self->row_height;
  double page = gtk_adjustment_get_page_size (adjustment);
  double offset = top - gtk_adjustment_get_value (adjustment);

  if (self->is_new || offset < -2 * self->row_height || offset > page + self->row_height)
    gtk_adjustment_set_value (adjustment, top - 0.4 * page);
  else
    gtk_adjustment_clamp_page (adjustment, top - self->row_height, top + 2 * self->row_height);
}

static void
fireside_listing_widget_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  FiresideListingWidget *self = FIRESIDE_LISTING_WIDGET (widget);
  g_autoptr (FiresidePicture) picture = NULL;
  FiresideListingPainter painter;

  if (self->listing == NULL)
    return;

  picture = new_picture (self);
  painter = fireside_listing_painter_start (self->listing, picture, 0, width);
  self->row_height = painter.row_height;
  self->heading_height = painter.heading_height;
  configure (self->adjustments[GTK_ORIENTATION_HORIZONTAL],
             (self->listing->text_length + 3) * painter.character_width, width - painter.text_x,
             4 * painter.character_width);
  configure (self->adjustments[GTK_ORIENTATION_VERTICAL], count_rows (self) * painter.row_height,
             height - painter.heading_height, painter.row_height);
  if (self->reveals_cursor && self->cursor != FIRESIDE_NONE)
    reveal_cursor (self);
  self->reveals_cursor = self->is_new = FALSE;
}

static void
draw_selection (FiresideListingWidget *self, FiresidePicture *picture, guint32 row, double top)
{
  FiresideColor color = picture->palette->better;

  if (row == self->cursor)
    fireside_picture_add_outline (picture, 0, top, picture->width, self->row_height,
                                  gtk_widget_has_focus (GTK_WIDGET (self)) ? 2 : 1, color);
  if (row != self->cursor
      && !fireside_listing_row_is_at (fireside_code_listing_get_row (self->listing, row),
                                      self->marked))
    return;

  fireside_picture_add_box (picture, 0, top, MARK_WIDTH, self->row_height, color);
  fireside_picture_add_box (picture, 0, top, picture->width, self->row_height,
                            fireside_color_with_alpha (color, 0x18));
}

static void
draw_rows (FiresideListingWidget *self, FiresideListingPainter *painter, GtkSnapshot *snapshot)
{
  FiresidePicture *picture = painter->picture;
  double scroll = get_scroll (self, GTK_ORIENTATION_VERTICAL);
  guint32 first = MIN ((guint32) (scroll / painter->row_height), count_rows (self));
  guint n_rows =
      MIN ((guint) (picture->height / painter->row_height) + 2, count_rows (self) - first);
  g_autofree guint32 *rows = g_new (guint32, n_rows);
  double top = painter->heading_height + first * painter->row_height - scroll;

  for (guint i = 0; i < n_rows; i++)
    rows[i] = first + i;
  fireside_listing_painter_draw_rows (painter, rows, n_rows, top);
  for (guint i = 0; i < n_rows; i++)
    draw_selection (self, picture, rows[i], top + i * painter->row_height);

  gtk_snapshot_push_clip (
      snapshot, &GRAPHENE_RECT_INIT (0, (float) painter->heading_height, (float) picture->width,
                                     (float) fmax (picture->height - painter->heading_height, 0)));
  fireside_snapshotter_draw (self->snapshotter, picture, snapshot);
  gtk_snapshot_pop (snapshot);
}

static void
fireside_listing_widget_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  FiresideListingWidget *self = FIRESIDE_LISTING_WIDGET (widget);
  g_autoptr (FiresidePicture) picture = NULL;
  FiresideListingPainter painter;

  if (self->listing == NULL)
    return;

  picture = new_picture (self);
  picture->width = gtk_widget_get_width (widget);
  picture->height = gtk_widget_get_height (widget);
  painter = fireside_listing_painter_start (self->listing, picture, 0, picture->width);
  painter.skipped =
      (guint) (get_scroll (self, GTK_ORIENTATION_HORIZONTAL) / painter.character_width);
  if (self->listing->path != NULL && !fireside_wants_high_contrast ())
    {
      if (self->highlighter == NULL)
        self->highlighter = fireside_highlighter_new (self->listing, widget);
      painter.highlight = fireside_highlighter_get_color;
      painter.highlight_data = self->highlighter;
    }

  fireside_listing_painter_draw_heading (&painter, 0);
  fireside_snapshotter_draw (self->snapshotter, picture, snapshot);
  g_array_set_size (picture->items, 0);
  draw_rows (self, &painter, snapshot);
}

static void
move_to (FiresideListingWidget *self, gint64 row)
{
  if (count_rows (self) == 0)
    return;

  fireside_listing_widget_set_cursor (self, (guint32) CLAMP (row, 0, count_rows (self) - 1));
  g_signal_emit (self, moved_signal, 0);
}

static void
follow_jump (FiresideListingWidget *self)
{
  const FiresideListingRow *row = fireside_listing_widget_get_cursor (self);

  if (row != NULL && row->target != FIRESIDE_NONE)
    move_to (self, row->target);
}

static guint32
find_row (FiresideListingWidget *self, double y)
{
  double row =
      (y - self->heading_height + get_scroll (self, GTK_ORIENTATION_VERTICAL)) / self->row_height;

  return y >= self->heading_height && row < count_rows (self) ? (guint32) row : FIRESIDE_NONE;
}

static void
pressed_cb (FiresideListingWidget *self, int n_press, double x, double y)
{
  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (n_press == 2)
    follow_jump (self);
  else if (find_row (self, y) != FIRESIDE_NONE)
    move_to (self, find_row (self, y));
}

static gboolean
key_pressed_cb (FiresideListingWidget *self, guint key, guint code, GdkModifierType modifiers)
{
  GtkAdjustment *sideways = self->adjustments[GTK_ORIENTATION_HORIZONTAL];
  const FiresideListingRow *row = fireside_listing_widget_get_cursor (self);
  int sign = key == GDK_KEY_Up || key == GDK_KEY_Page_Up || key == GDK_KEY_Left ? -1 : 1;
  gint64 page, at;

  modifiers &= gtk_accelerator_get_default_mod_mask ();
  if (row != NULL && key == GDK_KEY_c && modifiers == GDK_CONTROL_MASK)
    {
      fireside_copy_text (GTK_WIDGET (self), *row->text != '\0' ? row->text : row->label,
                          _ ("Row copied"));
      return GDK_EVENT_STOP;
    }
  if (modifiers != 0 || count_rows (self) == 0 || self->row_height == 0)
    return GDK_EVENT_PROPAGATE;

  page = (gint64) (gtk_adjustment_get_page_increment (self->adjustments[GTK_ORIENTATION_VERTICAL])
                   / self->row_height);
  at = row != NULL ? self->cursor
                   : (gint64) (get_scroll (self, GTK_ORIENTATION_VERTICAL) / self->row_height);
  if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    move_to (self, at + sign);
  else if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    move_to (self, at + sign * page);
  else if (key == GDK_KEY_Home || key == GDK_KEY_End)
    move_to (self, key == GDK_KEY_Home ? 0 : G_MAXUINT32);
  else if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    gtk_adjustment_set_value (sideways, gtk_adjustment_get_value (sideways)
                                            + sign * gtk_adjustment_get_step_increment (sideways));
  else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
    follow_jump (self);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static gboolean
fireside_listing_widget_query_tooltip (
    GtkWidget *widget, int x, int y, gboolean by_key, GtkTooltip *tooltip)
{
  FiresideListingWidget *self = FIRESIDE_LISTING_WIDGET (widget);
  guint32 row = by_key ? self->cursor : find_row (self, y);
  g_autofree char *words =
      row != FIRESIDE_NONE ? fireside_code_listing_describe_row (self->listing, row) : NULL;

  gtk_tooltip_set_text (tooltip, words);
  return words != NULL && strchr (words, '\n') != NULL;
}

static void
restyle (FiresideListingWidget *self)
{
  g_clear_pointer (&self->highlighter, fireside_highlighter_free);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
fireside_listing_widget_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id <= PROP_VADJUSTMENT)
    g_value_set_object (value,
                        FIRESIDE_LISTING_WIDGET (object)->adjustments[id - PROP_HADJUSTMENT]);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
fireside_listing_widget_set_property (GObject *object,
                                      guint id,
                                      const GValue *value,
                                      GParamSpec *pspec)
{
  if (id <= PROP_VADJUSTMENT
      && g_set_object (&FIRESIDE_LISTING_WIDGET (object)->adjustments[id - PROP_HADJUSTMENT],
                       g_value_get_object (value))
      && g_value_get_object (value) != NULL)
    g_signal_connect_object (g_value_get_object (value), "value-changed",
                             G_CALLBACK (gtk_widget_queue_draw), object, G_CONNECT_SWAPPED);
}

static void
fireside_listing_widget_dispose (GObject *object)
{
  FiresideListingWidget *self = FIRESIDE_LISTING_WIDGET (object);

  self->listing = NULL;
  g_clear_pointer (&self->highlighter, fireside_highlighter_free);
  g_clear_pointer (&self->snapshotter, fireside_snapshotter_free);
  g_clear_object (&self->adjustments[GTK_ORIENTATION_HORIZONTAL]);
  g_clear_object (&self->adjustments[GTK_ORIENTATION_VERTICAL]);

  G_OBJECT_CLASS (fireside_listing_widget_parent_class)->dispose (object);
}

static void
fireside_listing_widget_class_init (FiresideListingWidgetClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->dispose = fireside_listing_widget_dispose;
  object_class->get_property = fireside_listing_widget_get_property;
  object_class->set_property = fireside_listing_widget_set_property;
  widget_class->size_allocate = fireside_listing_widget_size_allocate;
  widget_class->snapshot = fireside_listing_widget_snapshot;
  widget_class->query_tooltip = fireside_listing_widget_query_tooltip;

  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  moved_signal = g_signal_new ("moved", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_css_name (widget_class, "listing");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
fireside_listing_widget_init (FiresideListingWidget *self)
{
  GtkEventController *click = GTK_EVENT_CONTROLLER (gtk_gesture_click_new ());
  GtkEventController *keys = gtk_event_controller_key_new ();

  self->cursor = FIRESIDE_NONE;
  g_object_set (self, "focusable", TRUE, "has-tooltip", TRUE, "overflow", GTK_OVERFLOW_HIDDEN,
                NULL);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (pressed_cb), self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (key_pressed_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self), click);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
  g_signal_connect (self, "notify::has-focus", G_CALLBACK (gtk_widget_queue_draw), NULL);
  g_signal_connect_object (adw_style_manager_get_default (), "notify", G_CALLBACK (restyle), self,
                           G_CONNECT_SWAPPED);
}

void
fireside_listing_widget_set_listing (FiresideListingWidget *self,
                                     const FiresideCodeListing *listing)
{
  self->listing = listing;
  self->rank = 0;
  self->is_new = TRUE;
  self->marked = (FiresidePlace){ 0 };
  restyle (self);

  /* Scrollbars may come or go, which GTK allows only while it allocates their window too. */
  gtk_widget_queue_resize (GTK_WIDGET (self));
  gtk_adjustment_set_value (self->adjustments[GTK_ORIENTATION_HORIZONTAL], 0);
  gtk_adjustment_set_value (self->adjustments[GTK_ORIENTATION_VERTICAL], 0);
  fireside_listing_widget_set_cursor (self, listing != NULL && listing->hottest->len > 0
                                                ? fireside_code_listing_get_hot_row (listing, 0)
                                                : FIRESIDE_NONE);
}

const FiresideCodeListing *
fireside_listing_widget_get_listing (FiresideListingWidget *self)
{
  return self->listing;
}

const FiresideListingRow *
fireside_listing_widget_get_cursor (FiresideListingWidget *self)
{
  return self->cursor != FIRESIDE_NONE ? fireside_code_listing_get_row (self->listing, self->cursor)
                                       : NULL;
}

void
fireside_listing_widget_set_cursor (FiresideListingWidget *self, guint32 row)
{
  g_autofree char *words =
      row != FIRESIDE_NONE ? fireside_code_listing_describe_row (self->listing, row) : NULL;
  const char *name =
      self->listing != NULL && self->listing->has_addresses ? _ ("Assembly") : _ ("Source");

  self->cursor = row;
  self->reveals_cursor = TRUE;
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  words != NULL ? words : name, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  name, -1);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
fireside_listing_widget_mark (FiresideListingWidget *self, FiresidePlace place)
{
  self->marked = place;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
fireside_listing_widget_step (FiresideListingWidget *self, int step)
{
  guint n_hot = self->listing != NULL ? self->listing->hottest->len : 0;

  if (n_hot == 0)
    return;

  /* After the user has moved elsewhere, the steps start again at the hottest. */
  self->rank = fireside_code_listing_get_hot_row (self->listing, self->rank) == self->cursor
                   ? (self->rank + n_hot + (guint) step) % n_hot
                   : 0;
  move_to (self, fireside_code_listing_get_hot_row (self->listing, self->rank));
}
