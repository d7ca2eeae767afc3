/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/table/fireside-value-cell.h"

#include "ui/widgets/fireside-cell-text.h"
#include "ui/widgets/fireside-snapshot.h"

#define BAR_RADIUS 3
#define PADDING 6

struct _FiresideValueCell
{
  GtkWidget parent_instance;

  FiresideValue value;
  gboolean is_numeric;
  int share_width;
};

G_DEFINE_FINAL_TYPE (FiresideValueCell, fireside_value_cell, GTK_TYPE_WIDGET)

static void
draw_bar (FiresideValueCell *self, GtkSnapshot *snapshot, FiresideBar bar)
{
  GdkRGBA color = fireside_color_to_rgba (bar.color);
  double width = gtk_widget_get_width (GTK_WIDGET (self));
  float height = (float) gtk_widget_get_height (GTK_WIDGET (self));
  graphene_rect_t bounds = GRAPHENE_RECT_INIT ((float) round (width * bar.start), 0,
                                               (float) ceil (width * bar.size), height);

  if (!self->value.is_change)
    {
      bounds.origin.y = height - 1;
      bounds.size.height = FIRESIDE_COST_BAR_HEIGHT;
    }

  if (self->value.is_change && bounds.size.width >= 2 * BAR_RADIUS)
    fireside_snapshot_rounded_box (snapshot, &bounds, BAR_RADIUS, bar.color);
  else
    gtk_snapshot_append_color (snapshot, &color, &bounds);
}

static void
draw_sparks (FiresideValueCell *self, GtkSnapshot *snapshot, FiresideColor color)
{
  GdkRGBA rgba = fireside_color_to_rgba (color);
  double bottom =
      round ((gtk_widget_get_height (GTK_WIDGET (self)) + FIRESIDE_SPARKS_HEIGHT) / 2.0);

  for (guint i = 0; i < self->value.n_sparks; i++)
    {
      double width, height,
          x = PADDING + fireside_value_place_spark (&self->value, i, &width, &height);

      gtk_snapshot_append_color (snapshot, &rgba,
                                 &GRAPHENE_RECT_INIT ((float) x, (float) (bottom - height),
                                                      (float) width, (float) height));
    }
}

static void
fireside_value_cell_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  FiresideValueCell *self = FIRESIDE_VALUE_CELL (widget);
  const FiresidePalette *palette = fireside_get_current_palette ();
  GdkRGBA verdict = fireside_color_to_rgba (fireside_value_get_color (&self->value, palette));
  int right = gtk_widget_get_width (widget) - PADDING;
  FiresideBar bars[FIRESIDE_MAX_BARS];
  guint n_bars = fireside_value_get_bars (&self->value, palette, bars);

  for (guint i = 0; i < n_bars; i++)
    draw_bar (self, snapshot, bars[i]);

  if (self->value.n_sparks > 0)
    {
      draw_sparks (self, snapshot, palette->spark);
      return;
    }

  fireside_cell_draw_text (widget, snapshot, self->value.text, PADDING, right - self->share_width,
                           self->is_numeric ? PANGO_ELLIPSIZE_NONE : PANGO_ELLIPSIZE_END,
                           self->value.verdict != FIRESIDE_SAME ? &verdict : NULL,
                           self->value.is_dim ? FIRESIDE_DIM_OPACITY : 1);
  fireside_cell_draw_text (widget, snapshot, self->value.share, right - self->share_width, right,
                           PANGO_ELLIPSIZE_NONE, NULL, FIRESIDE_DIM_OPACITY);
}

static void
fireside_value_cell_measure (GtkWidget *widget,
                             GtkOrientation orientation,
                             int for_size,
                             int *minimum,
                             int *natural,
                             int *minimum_baseline,
                             int *natural_baseline)
{
  /* The name sets the height of the row, and the column sets the width. */
  *minimum = *natural = 0;
}

static void
fireside_value_cell_finalize (GObject *object)
{
  fireside_value_clear (&FIRESIDE_VALUE_CELL (object)->value);

  G_OBJECT_CLASS (fireside_value_cell_parent_class)->finalize (object);
}

static void
fireside_value_cell_class_init (FiresideValueCellClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = fireside_value_cell_finalize;
  widget_class->measure = fireside_value_cell_measure;
  widget_class->snapshot = fireside_value_cell_snapshot;

  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_LABEL);
}

static void
fireside_value_cell_init (FiresideValueCell *self)
{
}

GtkWidget *
fireside_value_cell_new (gboolean is_numeric)
{
  FiresideValueCell *self = g_object_new (FIRESIDE_TYPE_VALUE_CELL, NULL);

  self->is_numeric = is_numeric;
  return GTK_WIDGET (self);
}

void
fireside_value_cell_set_value (FiresideValueCell *self, FiresideValue value, int share_width)
{
  g_autofree char *label = g_strjoin (", ", value.text, value.share, NULL);

  fireside_value_clear (&self->value);
  self->value = value;
  self->share_width = share_width;
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

const FiresideValue *
fireside_value_cell_get_value (FiresideValueCell *self)
{
  return &self->value;
}
