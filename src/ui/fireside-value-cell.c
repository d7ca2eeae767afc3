/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/fireside-value-cell.h"

#include "ui/fireside-snapshot.h"
#include "ui/fireside-widgets.h"

#define BAR_RADIUS 4

struct _FiresideValueCell
{
  GtkWidget parent_instance;

  GtkInscription *text;
  GtkInscription *share; /* or NULL */
  double bar;
  double bar_max;
};

G_DEFINE_FINAL_TYPE (FiresideValueCell, fireside_value_cell, GTK_TYPE_WIDGET)

static void
draw_bar (GtkWidget *widget, GtkSnapshot *snapshot, double fraction, FiresideColor color)
{
  GdkRGBA rgba = fireside_color_to_rgba (color);
  GskRoundedRect shape;

  gsk_rounded_rect_init_from_rect (
      &shape,
      &GRAPHENE_RECT_INIT (0, 0, (float) ceil (gtk_widget_get_width (widget) * MIN (fraction, 1)),
                           (float) gtk_widget_get_height (widget)),
      BAR_RADIUS);
  if (shape.bounds.size.width < 2 * BAR_RADIUS)
    {
      gtk_snapshot_append_color (snapshot, &rgba, &shape.bounds);
      return;
    }

  gtk_snapshot_push_rounded_clip (snapshot, &shape);
  gtk_snapshot_append_color (snapshot, &rgba, &shape.bounds);
  gtk_snapshot_pop (snapshot);
}

static void
fireside_value_cell_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  FiresideValueCell *self = FIRESIDE_VALUE_CELL (widget);
  FiresideColor color = fireside_get_current_palette ()->bar;

  if (self->bar_max > self->bar)
    draw_bar (widget, snapshot, self->bar_max, (color & 0xffffff00) | 0x68);
  if (self->bar > 0)
    draw_bar (widget, snapshot, self->bar, color);

  GTK_WIDGET_CLASS (fireside_value_cell_parent_class)->snapshot (widget, snapshot);
}

static void
fireside_value_cell_dispose (GObject *object)
{
  fireside_unparent_children (GTK_WIDGET (object));

  G_OBJECT_CLASS (fireside_value_cell_parent_class)->dispose (object);
}

static void
fireside_value_cell_class_init (FiresideValueCellClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fireside_value_cell_dispose;
  widget_class->snapshot = fireside_value_cell_snapshot;

  gtk_widget_class_set_css_name (widget_class, "value");
  gtk_widget_class_set_layout_manager_type (widget_class, GTK_TYPE_BOX_LAYOUT);
}

static void
fireside_value_cell_init (FiresideValueCell *self)
{
}

static GtkInscription *
add_text (FiresideValueCell *self, gboolean is_numeric)
{
  GtkInscription *text = GTK_INSCRIPTION (gtk_inscription_new (NULL));

  gtk_inscription_set_min_chars (text, 0);
  gtk_inscription_set_xalign (text, is_numeric ? 1 : 0);
  gtk_inscription_set_text_overflow (text, GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END);
  gtk_widget_set_parent (GTK_WIDGET (text), GTK_WIDGET (self));
  return text;
}

GtkWidget *
fireside_value_cell_new (gboolean is_numeric, int share_width)
{
  FiresideValueCell *self = g_object_new (FIRESIDE_TYPE_VALUE_CELL, NULL);

  self->text = add_text (self, is_numeric);
  gtk_widget_set_hexpand (GTK_WIDGET (self->text), TRUE);
  fireside_set_css_class (GTK_WIDGET (self), "numeric", is_numeric);

  if (share_width > 0)
    {
      self->share = add_text (self, TRUE);
      gtk_widget_add_css_class (GTK_WIDGET (self->share), "share");
      gtk_widget_set_size_request (GTK_WIDGET (self->share), share_width, -1);
    }
  return GTK_WIDGET (self);
}

void
fireside_value_cell_set_value (FiresideValueCell *self, const FiresideValue *value)
{
  self->bar = value->bar;
  self->bar_max = value->bar_max;

  gtk_inscription_set_text (self->text, value->text);
  if (self->share != NULL)
    gtk_inscription_set_text (self->share, value->share);
  fireside_set_css_class (GTK_WIDGET (self), "dim", value->is_dim);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
