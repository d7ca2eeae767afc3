/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/bars/fireside-threads-popover.h"

#include "analysis/time/fireside-threads.h"
#include "model/fireside-name.h"

/* With fewer, all are in sight. */
#define MIN_TO_SEARCH 10

struct _FiresideThreadsPopover
{
  GtkPopover parent_instance;

  GtkWidget *entry;
  GtkFilterListModel *filtered;
  GtkWidget *all_button;

  FiresideDocument *document;
  GArray *facets; /* those listed */
};

G_DEFINE_FINAL_TYPE (FiresideThreadsPopover, fireside_threads_popover, GTK_TYPE_POPOVER)

static const FiresideFacet *
get_facet (gpointer item)
{
  return g_object_get_data (item, "facet");
}

static void
show_check (GtkListItem *item, FiresideDocument *document)
{

  if (gtk_list_item_get_item (item) != NULL)
    gtk_check_button_set_active (
        GTK_CHECK_BUTTON (gtk_widget_get_first_child (gtk_list_item_get_child (item))),
        g_ptr_array_find_with_equal_func (fireside_document_get_query (document)->threads,
                                          get_facet (gtk_list_item_get_item (item))->selector,
                                          g_str_equal, NULL));
}

static void
setup_cb (FiresideThreadsPopover *self, GtkListItem *item)
{
  GtkBox *row = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8));
  const char *const numeric[] = { "numeric", "dim-label", NULL };

  gtk_box_append (
      row, g_object_new (GTK_TYPE_CHECK_BUTTON, "can-target", FALSE, "focusable", FALSE, NULL));
  gtk_box_append (row, g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                                     PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 36, NULL));
  gtk_box_append (row, g_object_new (GTK_TYPE_LABEL, "css-classes", numeric, NULL));
  gtk_list_item_set_child (item, GTK_WIDGET (row));
  g_signal_connect_object (self->document, "changed", G_CALLBACK (show_check), item,
                           G_CONNECT_SWAPPED);
}

static void
bind_cb (FiresideThreadsPopover *self, GtkListItem *item)
{
  GtkWidget *share = gtk_widget_get_last_child (gtk_list_item_get_child (item));
  g_autofree char *text = fireside_format_share (get_facet (gtk_list_item_get_item (item))->share,
                                                 FIRESIDE_NUMBERS_LOCAL);

  gtk_label_set_text (GTK_LABEL (share), text);
  gtk_label_set_text (GTK_LABEL (gtk_widget_get_prev_sibling (share)),
                      gtk_string_object_get_string (gtk_list_item_get_item (item)));
  show_check (item, self->document);
}

static void
activate_cb (FiresideThreadsPopover *self, guint position)
{
  g_autoptr (GObject) item = g_list_model_get_item (G_LIST_MODEL (self->filtered), position);
  g_autoptr (FiresideQuery) query =
      fireside_query_copy (fireside_document_get_query (self->document));

  fireside_query_toggle_thread (query, get_facet (item)->selector);
  fireside_document_set_query (self->document, query);
}

static void
show_all_cb (FiresideThreadsPopover *self)
{
  g_autoptr (FiresideQuery) query =
      fireside_query_copy (fireside_document_get_query (self->document));

  g_ptr_array_set_size (query->threads, 0);
  fireside_document_set_query (self->document, query);
}

static void
update (FiresideThreadsPopover *self)
{
  FiresideAnalysis *analysis = fireside_document_get_analysis (self->document);
  GArray *facets = fireside_document_get_part (self->document, &fireside_facets_part);
  g_autoptr (GListStore) items = NULL;

  gtk_widget_set_sensitive (self->all_button,
                            fireside_analysis_get_query (analysis)->threads->len > 0);
  if (facets == self->facets)
    return;

  items = g_list_store_new (GTK_TYPE_STRING_OBJECT);
  for (guint i = 0; i < facets->len; i++)
    {
      FiresideFacet *facet = &g_array_index (facets, FiresideFacet, i);
      g_autofree char *title = fireside_name_limit (facet->title);
      g_autoptr (GObject) item = G_OBJECT (gtk_string_object_new (title));

      g_object_set_data (item, "facet", facet);
      g_list_store_append (items, item);
    }
  gtk_filter_list_model_set_model (self->filtered, G_LIST_MODEL (items));
  g_clear_pointer (&self->facets, g_array_unref);
  self->facets = g_array_ref (facets);
  gtk_widget_set_visible (self->entry, self->facets->len >= MIN_TO_SEARCH);
}

static void
fireside_threads_popover_finalize (GObject *object)
{
  g_clear_pointer (&FIRESIDE_THREADS_POPOVER (object)->facets, g_array_unref);

  G_OBJECT_CLASS (fireside_threads_popover_parent_class)->finalize (object);
}

static void
fireside_threads_popover_class_init (FiresideThreadsPopoverClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = fireside_threads_popover_finalize;

  gtk_widget_class_set_template_from_resource (
      widget_class, "/app/fireside/Fireside/fireside-threads-popover.ui");
  gtk_widget_class_bind_template_child (widget_class, FiresideThreadsPopover, entry);
  gtk_widget_class_bind_template_child (widget_class, FiresideThreadsPopover, filtered);
  gtk_widget_class_bind_template_child (widget_class, FiresideThreadsPopover, all_button);
  gtk_widget_class_bind_template_callback (widget_class, setup_cb);
  gtk_widget_class_bind_template_callback (widget_class, bind_cb);
  gtk_widget_class_bind_template_callback (widget_class, activate_cb);
  gtk_widget_class_bind_template_callback (widget_class, show_all_cb);
}

static void
fireside_threads_popover_init (FiresideThreadsPopover *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
fireside_threads_popover_new (FiresideDocument *document)
{
  FiresideThreadsPopover *self = g_object_new (FIRESIDE_TYPE_THREADS_POPOVER, NULL);

  self->document = document;
  g_signal_connect_object (document, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self);
  return GTK_WIDGET (self);
}
