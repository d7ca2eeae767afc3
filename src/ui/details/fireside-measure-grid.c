/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/details/fireside-measure-grid.h"

#include <glib/gi18n.h>

#include "views/fireside-parts.h"

#define SPACING 6

static GtkWidget *
make_label (const char *text, gboolean is_dim)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE,
                                   "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);

  gtk_widget_add_css_class (label, "caption");
  gtk_widget_add_css_class (label, is_dim ? "dim-label" : "numeric");
  return label;
}

GtkWidget *
fireside_measure_grid_new (const GArray *rows)
{
  GtkGrid *grid =
      g_object_new (GTK_TYPE_GRID, "column-spacing", SPACING, "column-homogeneous", TRUE, NULL);
  const char *const titles[] = { _ ("Self"), _ ("Total") };

  for (int column = 0; column < 2; column++)
    {
      GtkWidget *title = make_label (titles[column], FALSE);

      gtk_widget_add_css_class (title, "caption-heading");
      gtk_grid_attach (grid, title, column, 0, 1, 1);
    }

  for (int i = 0; i < (int) rows->len; i++)
    {
      const FiresideMeasureRow *row = &g_array_index (rows, FiresideMeasureRow, i);
      GtkWidget *label = make_label (row->label, TRUE);

      gtk_widget_set_margin_top (label, SPACING);
      gtk_grid_attach (grid, label, 0, 2 * i + 1, 2, 1);
      for (int column = 0; column < 2; column++)
        {
          g_autofree char *text =
              row->shares[column] != NULL
                  ? g_strdup_printf ("%s (%s)", row->figures[column], row->shares[column])
                  : g_strdup (row->figures[column]);

          gtk_grid_attach (grid, make_label (text, FALSE), column, 2 * i + 2, 1, 1);
        }
    }
  return GTK_WIDGET (grid);
}
