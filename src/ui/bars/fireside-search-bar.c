/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/bars/fireside-search-bar.h"

#include <glib/gi18n.h>

#include "model/fireside-name.h"
#include "ui/widgets/fireside-widgets.h"

/* A search that is done sooner than this never says that it is busy. */
#define BUSY_DELAY_MS 150

struct _FiresideSearchBar
{
  AdwBin parent_instance;

  GtkSearchBar *bar;
  GtkEditable *entry;
  GtkLabel *summary;

  FiresideDocument *document;
  AdwViewStack *views;
  guint busy_source;
};

G_DEFINE_FINAL_TYPE (FiresideSearchBar, fireside_search_bar, ADW_TYPE_BIN)

static void
update (FiresideSearchBar *self)
{
  FiresidePresentation *presentation = fireside_document_get_presentation (self->document);
  const guint8 *matches = fireside_document_get_part (self->document, &fireside_matches_part);
  const char *text = fireside_document_get_part (self->document, &fireside_match_summary_part);
  g_autofree char *error = NULL;

  g_clear_handle_id (&self->busy_source, g_source_remove);
  if (presentation == NULL)
    return;

  if (fireside_presentation_get_failure (presentation, &fireside_matches_part) != NULL)
    {
      error = fireside_name_limit (
          fireside_presentation_get_failure (presentation, &fireside_matches_part));
      text = _ ("Bad expression");
    }
  else if (matches != NULL
           && memchr (matches, TRUE,
                      fireside_catalog_get_n_entries (fireside_analysis_get_catalog (
                          fireside_presentation_get_analysis (presentation))))
                  == NULL)
    {
      text = _ ("No matches");
    }

  gtk_label_set_text (self->summary, text != NULL ? text : "");
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->summary), error);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->entry), error);
  fireside_set_css_class (GTK_WIDGET (self->entry), "error", error != NULL);
}

static gboolean
busy_cb (gpointer data)
{
  FiresideSearchBar *self = data;

  self->busy_source = 0;
  if (fireside_document_is_busy (self->document))
    gtk_label_set_text (self->summary, _ ("Searching…"));
  return G_SOURCE_REMOVE;
}

static void
await_matches (FiresideSearchBar *self)
{
  if (self->busy_source == 0)
    self->busy_source = g_timeout_add (BUSY_DELAY_MS, busy_cb, self);
}

static void
changed_cb (FiresideSearchBar *self)
{
  /* Until there is something to show, the entry has yet to be given a saved search. */
  if (self->document == NULL || fireside_document_get_presentation (self->document) == NULL)
    return;

  fireside_document_set_search (self->document, gtk_editable_get_text (self->entry));
  await_matches (self);
}

static void
leave (FiresideSearchBar *self)
{
  gtk_widget_grab_focus (
      adw_bin_get_child (ADW_BIN (adw_view_stack_get_visible_child (self->views))));
}

static void
activated_cb (FiresideSearchBar *self)
{
  fireside_document_step_to_match (self->document, 1);
  leave (self);
}

static void
fireside_search_bar_dispose (GObject *object)
{
  g_clear_handle_id (&FIRESIDE_SEARCH_BAR (object)->busy_source, g_source_remove);
  g_clear_object (&FIRESIDE_SEARCH_BAR (object)->document);

  G_OBJECT_CLASS (fireside_search_bar_parent_class)->dispose (object);
}

static void
fireside_search_bar_class_init (FiresideSearchBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fireside_search_bar_dispose;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/fireside/Fireside/fireside-search-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, FiresideSearchBar, bar);
  gtk_widget_class_bind_template_child (widget_class, FiresideSearchBar, entry);
  gtk_widget_class_bind_template_child (widget_class, FiresideSearchBar, summary);
  gtk_widget_class_bind_template_callback (widget_class, changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, leave);
}

static void
fireside_search_bar_init (FiresideSearchBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_search_bar_connect_entry (self->bar, self->entry);
}

FiresideSearchBar *
fireside_search_bar_new (FiresideDocument *document, AdwViewStack *views)
{
  FiresideSearchBar *self = g_object_new (FIRESIDE_TYPE_SEARCH_BAR, NULL);

  self->document = g_object_ref (document);
  self->views = views;
  gtk_search_bar_set_key_capture_widget (self->bar, GTK_WIDGET (views));
  if (*fireside_document_get_search (document) != '\0')
    fireside_search_bar_open (self, fireside_document_get_search (document));
  g_signal_connect_object (document, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "notify::regex", G_CALLBACK (await_matches), self,
                           G_CONNECT_SWAPPED);
  return self;
}

GtkSearchBar *
fireside_search_bar_get_bar (FiresideSearchBar *self)
{
  return self->bar;
}

void
fireside_search_bar_open (FiresideSearchBar *self, const char *text)
{
  g_autofree char *own = g_strdup (text);

  gtk_search_bar_set_search_mode (self->bar, TRUE);
  if (own != NULL)
    {
      gtk_editable_set_text (self->entry, own);
      return;
    }
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  gtk_editable_select_region (self->entry, 0, -1);
}
