/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "document/fireside-document.h"
#include "ui/widgets/fireside-canvas.h"
#include "ui/widgets/fireside-scrollable.h"

/* Shows a document's call graph, to be panned, zoomed and walked through. It goes directly in a
 * GtkScrolledWindow. */
#define FIRESIDE_TYPE_GRAPH_WIDGET (fireside_graph_widget_get_type ())
G_DECLARE_FINAL_TYPE (
    FiresideGraphWidget, fireside_graph_widget, FIRESIDE, GRAPH_WIDGET, FiresideScrollable)

GtkWidget *fireside_graph_widget_new (FiresideDocument *document);

/* Zooms around the middle of the widget. */
void fireside_graph_widget_zoom_by (FiresideGraphWidget *self, double factor);

/* Shows the whole graph, however small that makes it. */
void fireside_graph_widget_fit (FiresideGraphWidget *self);
