/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/details/fireside-strand-chart.h"

#include <glib/gi18n.h>

#include "model/fireside-name.h"
#include "render/text/fireside-number.h"
#include "ui/widgets/fireside-snapshot.h"

#define HEIGHT 64
#define MIN_COLUMN_WIDTH 2

struct _FiresideStrandChart
{
  GtkWidget parent_instance;

  GArray *costs;
  GPtrArray *names;
  FiresideSpread spread;
  FiresideUnit unit;
};

G_DEFINE_FINAL_TYPE (FiresideStrandChart, fireside_strand_chart, GTK_TYPE_WIDGET)

static guint
count_columns (FiresideStrandChart *self)
{
  return MIN (self->costs->len,
              (guint) gtk_widget_get_width (GTK_WIDGET (self)) / MIN_COLUMN_WIDTH);
}

static double
get_cost (FiresideStrandChart *self, guint strand)
{
  return g_array_index (self->costs, double, strand);
}

/* Where a column stands for several strands, it shows the costliest. */
static guint
get_strand (FiresideStrandChart *self, guint column)
{
  guint64 n_strands = self->costs->len;
  guint found = (guint) (column * n_strands / count_columns (self));

  for (guint i = found; i < (column + 1) * n_strands / count_columns (self); i++)
    if (get_cost (self, i) > get_cost (self, found) || isnan (get_cost (self, found)))
      found = i;
  return found;
}

static void
fireside_strand_chart_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  FiresideStrandChart *self = FIRESIDE_STRAND_CHART (widget);
  const FiresidePalette *palette = fireside_get_current_palette ();
  GdkRGBA line = fireside_color_to_rgba (palette->dim_text);
  float width = (float) gtk_widget_get_width (widget);
  guint n_columns = count_columns (self);

  for (guint i = 0; self->spread.most > 0 && i < n_columns; i++)
    {
      guint strand = get_strand (self, i);
      GdkRGBA color =
          fireside_color_to_rgba (strand == self->spread.most_in ? palette->spark : palette->bar);
      float left = roundf (width * (float) i / (float) n_columns);
      float room = roundf (width * (float) (i + 1) / (float) n_columns) - left;
      float inset = floorf (room / 8);
      float height = (float) ceil (HEIGHT * get_cost (self, strand) / self->spread.most);

      if (height > 0)
        gtk_snapshot_append_color (
            snapshot, &color,
            &GRAPHENE_RECT_INIT (left + inset, HEIGHT - height, room - 2 * inset, height));
    }

  if (self->spread.mean > 0)
    gtk_snapshot_append_color (
        snapshot, &line,
        &GRAPHENE_RECT_INIT (
            0, (float) round (HEIGHT * (1 - self->spread.mean / self->spread.most)), width, 1));
}

static gboolean
fireside_strand_chart_query_tooltip (
    GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  FiresideStrandChart *self = FIRESIDE_STRAND_CHART (widget);
  guint column = (guint) x * count_columns (self) / (guint) MAX (gtk_widget_get_width (widget), 1);
  g_autofree char *name = NULL;
  g_autofree char *cost = NULL;
  g_autofree char *text = NULL;

  if (by_keyboard || column >= count_columns (self))
    return FALSE;

  name = fireside_name_limit (self->names->pdata[get_strand (self, column)]);
  cost = fireside_format_amount (get_cost (self, get_strand (self, column)), self->unit,
                                 FIRESIDE_NUMBERS_LOCAL);
  text = g_strjoin (": ", name, cost, NULL);
  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
}

static void
fireside_strand_chart_finalize (GObject *object)
{
  FiresideStrandChart *self = FIRESIDE_STRAND_CHART (object);

  g_array_unref (self->costs);
  g_ptr_array_unref (self->names);

  G_OBJECT_CLASS (fireside_strand_chart_parent_class)->finalize (object);
}

static void
fireside_strand_chart_class_init (FiresideStrandChartClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = fireside_strand_chart_finalize;
  widget_class->snapshot = fireside_strand_chart_snapshot;
  widget_class->query_tooltip = fireside_strand_chart_query_tooltip;

  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
fireside_strand_chart_init (FiresideStrandChart *self)
{
  g_object_set (self, "height-request", HEIGHT, "has-tooltip", TRUE, NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("The cost in each file or thread"), -1);
}

GtkWidget *
fireside_strand_chart_new (const FiresideSpreads *spreads,
                           guint32 entry,
                           GArray *costs,
                           FiresideUnit unit)
{
  FiresideStrandChart *self = g_object_new (FIRESIDE_TYPE_STRAND_CHART, NULL);

  self->costs = g_array_ref (costs);
  self->names = g_ptr_array_ref (spreads->names);
  self->spread = spreads->entries[entry];
  self->unit = unit;
  return GTK_WIDGET (self);
}
