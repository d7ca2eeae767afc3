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
  FiresideScrollable parent_instance;

  const FiresideCodeListing *listing;
  FiresideHighlighter *highlighter; /* of source, once it is drawn */
  FiresideSnapshotter *snapshotter;
  guint font_serial;
  double row_height;
  double heading_height;

  guint32 cursor;
  guint rank; /* among the hottest, of the row that was last stepped to */
  FiresidePlace marked;
  gboolean reveals_cursor; /* at the next allocation */
  gboolean is_new;         /* the listing has not been allocated yet */
};

G_DEFINE_FINAL_TYPE (FiresideListingWidget, fireside_listing_widget, FIRESIDE_TYPE_SCROLLABLE)

static guint moved_signal;

static guint32
count_rows (FiresideListingWidget *self)
{
  return self->listing != NULL ? self->listing->rows->len : 0;
}

static FiresideScrollRange
get_range (FiresideListingWidget *self, GtkOrientation orientation)
{
  return fireside_scrollable_get_range (FIRESIDE_SCROLLABLE (self), orientation);
}

static double
get_scroll (FiresideListingWidget *self, GtkOrientation orientation)
{
  return round (get_range (self, orientation).offset);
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

/* A row next to those in view is scrolled in, and one further off is put near the middle. */
static double
get_offset_of_cursor (FiresideListingWidget *self, FiresideScrollRange range)
{
  double row = self->row_height, top = self->cursor * row;

  if (self->is_new || top < range.offset - 2 * row || top > range.offset + range.page + row)
    return top - 0.4 * range.page;
  return fireside_offset_to_reveal (range.offset, range.page, top - row, top + 2 * row);
}

static void
fireside_listing_widget_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  FiresideListingWidget *self = FIRESIDE_LISTING_WIDGET (widget);
  g_autoptr (FiresidePicture) picture = NULL;
  FiresideListingPainter painter;
  FiresideScrollRange across, down;

  if (self->listing == NULL)
    return;

  picture = new_picture (self);
  painter = fireside_listing_painter_start (self->listing, picture, 0, width);
  self->row_height = painter.row_height;
  self->heading_height = painter.heading_height;
  across =
      (FiresideScrollRange){ .offset =
                                 self->is_new ? 0 : get_scroll (self, GTK_ORIENTATION_HORIZONTAL),
                             .upper = (self->listing->text_length + 3) * painter.character_width,
                             .page = width - painter.text_x,
                             .step = 4 * painter.character_width };
  down = (FiresideScrollRange){ .offset =
                                    self->is_new ? 0 : get_scroll (self, GTK_ORIENTATION_VERTICAL),
                                .upper = count_rows (self) * painter.row_height,
                                .page = height - painter.heading_height,
                                .step = painter.row_height };
  if (self->reveals_cursor && self->cursor != FIRESIDE_NONE)
    down.offset = get_offset_of_cursor (self, down);

  fireside_scrollable_set_range (FIRESIDE_SCROLLABLE (self), GTK_ORIENTATION_HORIZONTAL, across);
  fireside_scrollable_set_range (FIRESIDE_SCROLLABLE (self), GTK_ORIENTATION_VERTICAL, down);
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

  page = (gint64) (0.9 * get_range (self, GTK_ORIENTATION_VERTICAL).page / self->row_height);
  at = row != NULL ? self->cursor
                   : (gint64) (get_scroll (self, GTK_ORIENTATION_VERTICAL) / self->row_height);
  if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    move_to (self, at + sign);
  else if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    move_to (self, at + sign * page);
  else if (key == GDK_KEY_Home || key == GDK_KEY_End)
    move_to (self, key == GDK_KEY_Home ? 0 : G_MAXUINT32);
  else if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    fireside_scrollable_scroll_by (FIRESIDE_SCROLLABLE (self), GTK_ORIENTATION_HORIZONTAL,
                                   sign * get_range (self, GTK_ORIENTATION_HORIZONTAL).step);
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
fireside_listing_widget_dispose (GObject *object)
{
  FiresideListingWidget *self = FIRESIDE_LISTING_WIDGET (object);

  self->listing = NULL;
  g_clear_pointer (&self->highlighter, fireside_highlighter_free);
  g_clear_pointer (&self->snapshotter, fireside_snapshotter_free);

  G_OBJECT_CLASS (fireside_listing_widget_parent_class)->dispose (object);
}

static void
fireside_listing_widget_class_init (FiresideListingWidgetClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->dispose = fireside_listing_widget_dispose;
  widget_class->size_allocate = fireside_listing_widget_size_allocate;
  widget_class->snapshot = fireside_listing_widget_snapshot;
  widget_class->query_tooltip = fireside_listing_widget_query_tooltip;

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
  gtk_widget_queue_resize (GTK_WIDGET (self));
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
