/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/graph/fireside-graph-page.h"

#include "render/picture/fireside-page.h"
#include "render/text/fireside-graph-words.h"
#include "ui/widgets/fireside-legend.h"
#include "ui/widgets/fireside-snapshot.h"
#include "ui/widgets/fireside-widgets.h"
#include "views/fireside-graph-view.h"

struct _FiresideGraphPage
{
  AdwBin parent_instance;

  GtkStack *stack;
  GtkScrolledWindow *scroller;
  AdwStatusPage *status_page;
  GtkLabel *remark;
  GtkBox *legend;
  GtkAdjustment *count;

  FiresideDocument *document;
  GtkWidget *graph;
  gboolean is_updating;
};

G_DEFINE_FINAL_TYPE (FiresideGraphPage, fireside_graph_page, ADW_TYPE_BIN)

static void
count_changed_cb (FiresideGraphPage *self)
{
  if (!self->is_updating && self->document != NULL)
    fireside_document_set_n_graph_nodes (self->document,
                                         (guint) gtk_adjustment_get_value (self->count));
}

static void
describe (FiresideGraphPage *self, const FiresideGraphDrawing *drawing)
{
  const FiresideViewState *state = fireside_document_get_state (self->document);
  FiresideGraphStyle style =
      fireside_get_graph_style (fireside_document_get_presentation (self->document));
  g_autofree char *extent = fireside_describe_graph_extent (drawing->graph, FIRESIDE_NUMBERS_LOCAL);
  g_autofree char *marks = fireside_explain_graph_marks (drawing->graph);
  g_autofree char *remark = g_strjoin (" ", extent, marks, NULL);
  g_autoptr (GArray) legend = fireside_legend_new ();

  style.by_self = fireside_view_state_is_on (state, FIRESIDE_BY_SELF);
  fireside_graph_drawing_explain_colors (drawing, &style, fireside_get_current_palette (), legend);
  fireside_show_legend (self->legend, legend);
  gtk_label_set_text (self->remark, remark);

  self->is_updating = TRUE;
  gtk_adjustment_set_value (self->count, state->n_graph_nodes > 0 ? state->n_graph_nodes
                                                                  : drawing->graph->nodes->len);
  self->is_updating = FALSE;
}

static void
update (FiresideGraphPage *self)
{
  FiresidePresentation *presentation = fireside_document_get_presentation (self->document);
  const FiresideGraphDrawing *drawing =
      fireside_presentation_get (presentation, &fireside_graph_part);
  const char *failure = fireside_presentation_get_failure (presentation, &fireside_graph_part);
  g_autofree char *markup = failure != NULL ? g_markup_escape_text (failure, -1) : NULL;

  adw_status_page_set_description (self->status_page, markup);
  fireside_show_page (
      self->stack,
      failure != NULL || (drawing != NULL && drawing->graph->nodes->len == 0) ? "status" : "graph");
  if (drawing != NULL)
    describe (self, drawing);
}

static gboolean
fireside_graph_page_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (FIRESIDE_GRAPH_PAGE (widget)->graph);
}

static void
fireside_graph_page_dispose (GObject *object)
{
  g_clear_object (&FIRESIDE_GRAPH_PAGE (object)->document);

  G_OBJECT_CLASS (fireside_graph_page_parent_class)->dispose (object);
}

static void
fireside_graph_page_class_init (FiresideGraphPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fireside_graph_page_dispose;
  widget_class->grab_focus = fireside_graph_page_grab_focus;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/fireside/Fireside/fireside-graph-page.ui");
  gtk_widget_class_bind_template_child (widget_class, FiresideGraphPage, stack);
  gtk_widget_class_bind_template_child (widget_class, FiresideGraphPage, scroller);
  gtk_widget_class_bind_template_child (widget_class, FiresideGraphPage, status_page);
  gtk_widget_class_bind_template_child (widget_class, FiresideGraphPage, remark);
  gtk_widget_class_bind_template_child (widget_class, FiresideGraphPage, legend);
  gtk_widget_class_bind_template_child (widget_class, FiresideGraphPage, count);
  gtk_widget_class_bind_template_callback (widget_class, count_changed_cb);
}

static void
fireside_graph_page_init (FiresideGraphPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_adjustment_set_upper (self->count, FIRESIDE_MAX_GRAPH_NODES);
}

GtkWidget *
fireside_graph_page_new (FiresideDocument *document, const FiresideView *view)
{
  FiresideGraphPage *self = g_object_new (FIRESIDE_TYPE_GRAPH_PAGE, NULL);

  self->document = g_object_ref (document);
  self->graph = fireside_graph_widget_new (document);
  gtk_scrolled_window_set_child (self->scroller, self->graph);

  g_signal_connect_object (document, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "notify::by-self", G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark", G_CALLBACK (update),
                           self, G_CONNECT_SWAPPED);
  update (self);
  return GTK_WIDGET (self);
}

FiresideGraphWidget *
fireside_graph_page_get_graph (FiresideGraphPage *self)
{
  return FIRESIDE_GRAPH_WIDGET (self->graph);
}
