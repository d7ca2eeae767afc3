/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/flame/fireside-flame-pane.h"

#include <glib/gi18n.h>

#include "model/fireside-name.h"
#include "render/picture/fireside-flame-painter.h"
#include "render/picture/fireside-page.h"
#include "render/text/fireside-describe.h"
#include "ui/flame/fireside-flame-widget.h"
#include "ui/widgets/fireside-legend.h"
#include "ui/widgets/fireside-snapshot.h"
#include "ui/widgets/fireside-view-page.h"
#include "ui/widgets/fireside-widgets.h"
#include "views/fireside-flames.h"

#define MAX_CRUMBS 4

struct _FiresideFlamePane
{
  AdwBin parent_instance;

  GtkStack *stack;
  AdwStatusPage *status_page;
  GtkWidget *caveat_box;
  GtkLabel *caveat;
  GtkWidget *graph_button;
  GtkBox *crumbs;
  GtkScrolledWindow *scroller;
  GtkBox *legend;

  FiresideDocument *document;
  const FiresideView *view;
  guint index; /* of its graph in that view */
  FiresideCamera *camera;
  FiresideFlameWidget *flame;

  /* What the breadcrumb shows. The graph is only compared. */
  const FiresideCallTree *crumbs_tree;
  guint32 crumbs_anchor;
};

G_DEFINE_FINAL_TYPE (FiresideFlamePane, fireside_flame_pane, ADW_TYPE_BIN)

static FiresideFlameGraph
get_graph (FiresideFlamePane *self)
{
  return fireside_view_get_graph (self->view, fireside_document_get_state (self->document),
                                  self->index);
}

static void
zoom_to_cb (GtkWidget *widget, const char *action, GVariant *node)
{
  FiresideFlamePane *self = FIRESIDE_FLAME_PANE (widget);

  gtk_widget_grab_focus (GTK_WIDGET (self->flame));
  fireside_flame_widget_zoom_to (self->flame, g_variant_get_uint32 (node));
}

static void
prepend_crumb (FiresideFlamePane *self,
               const FiresideCallTree *tree,
               guint32 node,
               const char *label)
{
  g_autofree char *short_name = fireside_get_node_label (tree, node);
  g_autofree char *whole_name =
      node != FIRESIDE_ROOT
          ? fireside_get_name_tooltip (tree->catalog, tree->nodes[node].entry, NULL)
          : NULL;
  g_autofree char *tail = fireside_name_get_tail (short_name, 2);
  GtkWidget *button = gtk_button_new_with_label (label != NULL ? label : tail);

  if (node != FIRESIDE_ROOT && label == NULL)
    gtk_label_set_ellipsize (GTK_LABEL (gtk_button_get_child (GTK_BUTTON (button))),
                             PANGO_ELLIPSIZE_END);
  gtk_button_set_has_frame (GTK_BUTTON (button), FALSE);
  gtk_widget_set_tooltip_text (button,
                               node != FIRESIDE_ROOT ? whole_name : _ ("Zoom All the Way Out"));
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "u", node);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "flame.zoom-to");

  if (gtk_widget_get_first_child (GTK_WIDGET (self->crumbs)) != NULL)
    gtk_box_prepend (self->crumbs, gtk_image_new_from_icon_name ("pan-end-symbolic"));
  gtk_box_prepend (self->crumbs, button);
}

static void
update_crumbs (FiresideFlamePane *self)
{
  FiresideCamera *camera = self->camera;
  FiresideCallTree *tree = fireside_camera_get_tree (camera);
  guint32 node = fireside_camera_get_viewport (camera).anchor;

  gtk_widget_set_visible (GTK_WIDGET (self->crumbs), fireside_camera_is_zoomed (camera));
  if (tree == NULL || (tree == self->crumbs_tree && node == self->crumbs_anchor))
    return;

  self->crumbs_tree = tree;
  self->crumbs_anchor = node;
  fireside_unparent_children (GTK_WIDGET (self->crumbs));

  for (guint n = 0; node != FIRESIDE_ROOT && n <= MAX_CRUMBS; n++, node = tree->nodes[node].parent)
    prepend_crumb (self, tree, node, n == MAX_CRUMBS ? "…" : NULL);
  prepend_crumb (self, tree, FIRESIDE_ROOT, NULL);
}

static void
update_legend (FiresideFlamePane *self)
{
  FiresideFlameGraph graph = get_graph (self);
  FiresideFlameStyle style = fireside_flame_graph_get_painter (
                                 &graph, 0, fireside_document_get_presentation (self->document))
                                 .style;
  g_autoptr (GArray) legend = fireside_legend_new ();

  if (graph.is_last && style.tree != NULL && gtk_widget_get_mapped (GTK_WIDGET (self)))
    fireside_flame_explain_colors (&style, fireside_get_current_palette (), legend);
  fireside_show_legend (self->legend, legend);
}

static void
update (FiresideFlamePane *self)
{
  FiresideAnalysis *analysis = fireside_document_get_analysis (self->document);
  FiresidePresentation *presentation = fireside_document_get_presentation (self->document);
  FiresideFlameGraph graph = get_graph (self);
  const char *failure = fireside_presentation_get_failure (presentation, graph.tree);
  const char *caveat = graph.is_first ? fireside_get_flame_caveat (analysis) : NULL;
  gboolean is_coming = !fireside_presentation_has_tried (presentation, graph.tree);

  fireside_show_page (self->stack, is_coming || fireside_camera_get_viewport (self->camera).span > 0
                                       ? "graph"
                                       : "status");
  adw_status_page_set_description (
      self->status_page,
      failure != NULL ? failure : fireside_flame_graph_explain_emptiness (&graph));

  gtk_widget_set_visible (self->caveat_box, caveat != NULL);
  gtk_label_set_text (self->caveat, caveat);
  gtk_widget_set_visible (self->graph_button, fireside_analysis_walks_arcs (analysis));
  update_crumbs (self);
  update_legend (self);
}

static gboolean
fireside_flame_pane_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (FIRESIDE_FLAME_PANE (widget)->flame));
}

static void
fireside_flame_pane_dispose (GObject *object)
{
  g_clear_object (&FIRESIDE_FLAME_PANE (object)->document);

  G_OBJECT_CLASS (fireside_flame_pane_parent_class)->dispose (object);
}

static void
fireside_flame_pane_class_init (FiresideFlamePaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fireside_flame_pane_dispose;
  widget_class->grab_focus = fireside_flame_pane_grab_focus;

  gtk_widget_class_install_action (widget_class, "flame.zoom-to", "u", zoom_to_cb);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/fireside/Fireside/fireside-flame-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, FiresideFlamePane, stack);
  gtk_widget_class_bind_template_child (widget_class, FiresideFlamePane, status_page);
  gtk_widget_class_bind_template_child (widget_class, FiresideFlamePane, caveat_box);
  gtk_widget_class_bind_template_child (widget_class, FiresideFlamePane, caveat);
  gtk_widget_class_bind_template_child (widget_class, FiresideFlamePane, graph_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideFlamePane, crumbs);
  gtk_widget_class_bind_template_child (widget_class, FiresideFlamePane, scroller);
  gtk_widget_class_bind_template_child (widget_class, FiresideFlamePane, legend);
}

static void
fireside_flame_pane_init (FiresideFlamePane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static GtkWidget *
make_pane (FiresideDocument *document, const FiresideView *view, guint index)
{
  FiresideFlamePane *self = g_object_new (FIRESIDE_TYPE_FLAME_PANE, NULL);

  self->document = g_object_ref (document);
  self->view = view;
  self->index = index;
  self->camera = fireside_document_get_camera (document, get_graph (self).id);
  self->flame = FIRESIDE_FLAME_WIDGET (fireside_flame_widget_new (document, view, index));
  gtk_scrolled_window_set_child (self->scroller, GTK_WIDGET (self->flame));
  gtk_widget_set_visible (GTK_WIDGET (self->legend), get_graph (self).is_last);

  g_signal_connect_object (document, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->camera, "changed", G_CALLBACK (update_crumbs), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "notify", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark",
                           G_CALLBACK (update_legend), self, G_CONNECT_SWAPPED);
  g_signal_connect_after (self, "map", G_CALLBACK (update), NULL);
  update (self);
  return GTK_WIDGET (self);
}

GtkWidget *
fireside_flames_page_new (FiresideDocument *document, const FiresideView *view)
{
  FiresideFlameGraph graphs[FIRESIDE_MAX_GRAPHS];
  guint index =
      fireside_view_list_graphs (view, fireside_document_get_state (document), graphs) - 1;
  GtkWidget *last = make_pane (document, view, index);
  GtkWidget *panes = last;

  while (index-- > 0)
    panes = g_object_new (GTK_TYPE_PANED, "orientation", GTK_ORIENTATION_VERTICAL,
                          "shrink-start-child", FALSE, "shrink-end-child", FALSE, "start-child",
                          make_pane (document, view, index), "end-child", panes, NULL);
  return fireside_view_page_new (panes, last);
}
