/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/timeline/fireside-timeline-page.h"

#include <glib/gi18n.h>

#include "render/picture/fireside-page.h"
#include "ui/timeline/fireside-timeline-widget.h"
#include "ui/widgets/fireside-legend.h"
#include "ui/widgets/fireside-snapshot.h"
#include "ui/widgets/fireside-view-page.h"
#include "views/fireside-timeline-view.h"

#define LEGEND_SPACING 18

static void
update_legend (GtkBox *box)
{
  FiresidePresentation *presentation =
      fireside_document_get_presentation (g_object_get_data (G_OBJECT (box), "document"));
  FiresideLanePainter painter =
      fireside_get_lane_painter (presentation, (FiresideViewport){ .span = 1 });
  g_autoptr (GArray) legend = fireside_legend_new ();

  if (painter.layout != NULL)
    fireside_explain_lanes (&painter, fireside_get_current_palette (), legend);
  else if (fireside_presentation_has_tried (presentation, &fireside_lanes_part))
    fireside_legend_add (legend, 0, _ ("There is no cost to draw."));
  fireside_show_legend (box, legend);
}

static GtkWidget *
make_legend (FiresideDocument *document)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, LEGEND_SPACING);

  gtk_widget_add_css_class (box, "legend");
  gtk_widget_add_css_class (box, "caption");
  g_object_set_data_full (G_OBJECT (box), "document", g_object_ref (document), g_object_unref);
  g_signal_connect_object (document, "changed", G_CALLBACK (update_legend), box, G_CONNECT_SWAPPED);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark",
                           G_CALLBACK (update_legend), box, G_CONNECT_SWAPPED);
  update_legend (GTK_BOX (box));
  return box;
}

/* A scrollbar that is not needed keeps its room, so that the lanes stay where they are. */
static void
adjustment_changed_cb (GtkAdjustment *adjustment, GtkWidget *scrollbar)
{
  gtk_widget_set_opacity (scrollbar, gtk_adjustment_get_upper (adjustment)
                                         > gtk_adjustment_get_page_size (adjustment) + 1);
}

static GtkWidget *
make_scrollbar (GtkWidget *timeline, GtkOrientation orientation)
{
  GtkAdjustment *adjustment = orientation == GTK_ORIENTATION_HORIZONTAL
                                  ? gtk_scrollable_get_hadjustment (GTK_SCROLLABLE (timeline))
                                  : gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (timeline));
  GtkWidget *scrollbar = gtk_scrollbar_new (orientation, adjustment);

  g_signal_connect_object (adjustment, "changed", G_CALLBACK (adjustment_changed_cb), scrollbar,
                           G_CONNECT_DEFAULT);
  adjustment_changed_cb (adjustment, scrollbar);
  return scrollbar;
}

GtkWidget *
fireside_timeline_page_new (FiresideDocument *document, const FiresideView *view)
{
  GtkWidget *timeline = fireside_timeline_widget_new (document);
  GtkGrid *grid = GTK_GRID (gtk_grid_new ());

  gtk_grid_attach (grid, timeline, 0, 0, 1, 1);
  gtk_grid_attach (grid, make_scrollbar (timeline, GTK_ORIENTATION_VERTICAL), 1, 0, 1, 1);
  gtk_grid_attach (grid, make_scrollbar (timeline, GTK_ORIENTATION_HORIZONTAL), 0, 1, 1, 1);
  gtk_grid_attach (grid, make_legend (document), 0, 2, 2, 1);
  return fireside_view_page_new (GTK_WIDGET (grid), timeline);
}
