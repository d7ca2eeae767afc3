/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <adwaita.h>

#include "ui/graph/fireside-graph-widget.h"

/* The call graph with its controls and its legend, or the reason why there is none. */
#define FIRESIDE_TYPE_GRAPH_PAGE (fireside_graph_page_get_type ())
G_DECLARE_FINAL_TYPE (FiresideGraphPage, fireside_graph_page, FIRESIDE, GRAPH_PAGE, AdwBin)

GtkWidget *fireside_graph_page_new (FiresideDocument *document, const FiresideView *view);
FiresideGraphWidget *fireside_graph_page_get_graph (FiresideGraphPage *self);
