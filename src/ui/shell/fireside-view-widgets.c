/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/shell/fireside-view-widgets.h"

#include "ui/details/fireside-code-page.h"
#include "ui/flame/fireside-flame-pane.h"
#include "ui/graph/fireside-graph-page.h"
#include "ui/table/fireside-functions-page.h"
#include "ui/table/fireside-tree-page.h"
#include "ui/timeline/fireside-timeline-page.h"
#include "ui/widgets/fireside-picture-widget.h"

static const struct
{
  const char *view;
  GtkWidget *(*make) (FiresideDocument *document, const FiresideView *view);
} widgets[] = {
  { "flame", fireside_flames_page_new },        { "side-by-side", fireside_flames_page_new },
  { "diff", fireside_flames_page_new },         { "timeline", fireside_timeline_page_new },
  { "sandwich", fireside_flames_page_new },     { "tree", fireside_tree_page_new },
  { "functions", fireside_functions_page_new }, { "bars", fireside_picture_page_new },
  { "trend", fireside_picture_page_new },       { "graph", fireside_graph_page_new },
  { "source", fireside_code_page_new },         { "asm", fireside_code_page_new },
};

GtkWidget *
fireside_view_widget_new (FiresideDocument *document, const FiresideView *view)
{
  for (guint i = 0; i < G_N_ELEMENTS (widgets); i++)
    if (g_str_equal (widgets[i].view, view->id))
      return widgets[i].make (document, view);
  g_return_val_if_reached (NULL);
}
