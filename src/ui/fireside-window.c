/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/fireside-window.h"

#include <glib/gi18n.h>

#include "render/fireside-name.h"
#include "ui/fireside-compat.h"
#include "ui/fireside-recent.h"

struct _FiresideWindow
{
  AdwApplicationWindow parent_instance;

  AdwToastOverlay *toasts;
  AdwSplitButton *open_button;
  AdwViewSwitcherTitle *switcher;
  AdwViewSwitcherBar *switcher_bar;
  GtkWidget *document_buttons;
  GtkStack *stack;
  AdwTabView *tabs;
  GMenu *recent_menu;
};

G_DEFINE_FINAL_TYPE (FiresideWindow, fireside_window, ADW_TYPE_APPLICATION_WINDOW)

static void
update_header (FiresideWindow *self)
{
  FiresideTab *tab = fireside_window_get_tab (self);
  FiresideDocument *document = tab != NULL ? fireside_tab_get_document (tab) : NULL;
  gboolean is_ready = document != NULL && fireside_document_get_results (document) != NULL;
  AdwViewStack *views = is_ready ? fireside_tab_get_views (tab) : NULL;
  g_autofree char *title =
      document != NULL ? fireside_document_dup_title (document) : g_strdup (_ ("Fireside"));

  gtk_window_set_title (GTK_WINDOW (self), title);
  adw_view_switcher_title_set_title (self->switcher, title);
  adw_view_switcher_title_set_stack (self->switcher, views);
  adw_view_switcher_bar_set_stack (self->switcher_bar, views);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "tab",
                                  is_ready ? fireside_tab_get_actions (tab) : NULL);
  gtk_widget_set_visible (self->document_buttons, tab != NULL);
  gtk_stack_set_visible_child_name (self->stack, tab != NULL ? "tabs" : "start");
}

static void
document_loaded_cb (FiresideWindow *self, FiresideDocument *document)
{
  GPtrArray *origins = fireside_document_get_origins (document);

  g_signal_handlers_disconnect_by_func (document, document_loaded_cb, self);
  update_header (self);

  for (guint i = 0; fireside_document_get_results (document) != NULL && i < origins->len; i++)
    if (fireside_origin_get_file (origins->pdata[i]) != NULL)
      fireside_recent_add (fireside_origin_get_file (origins->pdata[i]));
}

static void
loading_ended_cb (AdwTabPage *page)
{
  adw_tab_page_set_loading (page, FALSE);
}

FiresideTab *
fireside_window_add_document (FiresideWindow *self, FiresideDocument *document)
{
  FiresideTab *tab = fireside_tab_new (document);
  AdwTabPage *page = adw_tab_view_append (self->tabs, GTK_WIDGET (tab));
  g_autofree char *title = fireside_document_dup_title (document);
  GFile *file = fireside_origin_get_file (fireside_document_get_origins (document)->pdata[0]);
  g_autofree char *location = file != NULL ? g_file_get_parse_name (file) : g_strdup (title);
  g_autofree char *tooltip = g_markup_escape_text (location, -1);

  adw_tab_page_set_title (page, title);
  adw_tab_page_set_tooltip (page, tooltip);
  adw_tab_page_set_loading (page, TRUE);
  adw_tab_view_set_selected_page (self->tabs, page);

  g_signal_connect_object (document, "changed", G_CALLBACK (loading_ended_cb), page,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "changed", G_CALLBACK (document_loaded_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "refused", G_CALLBACK (fireside_window_tell), self,
                           G_CONNECT_SWAPPED);
  return tab;
}

static FiresideTab *
open_origin (FiresideWindow *self, FiresideOrigin *origin)
{
  g_autoptr (FiresideDocument) document = fireside_document_new (&origin, 1);

  return fireside_window_add_document (self, document);
}

FiresideTab *
fireside_window_open_file (FiresideWindow *self, GFile *file)
{
  g_autoptr (FiresideOrigin) origin = fireside_origin_new_for_file (file);

  return open_origin (self, origin);
}

FiresideTab *
fireside_window_get_tab (FiresideWindow *self)
{
  AdwTabPage *page = adw_tab_view_get_selected_page (self->tabs);

  return page != NULL ? FIRESIDE_TAB (adw_tab_page_get_child (page)) : NULL;
}

void
fireside_window_tell (FiresideWindow *self, const char *message)
{
  g_autofree char *printable = fireside_make_printable (message);
  g_autofree char *markup = g_markup_escape_text (printable, -1);

  adw_toast_overlay_add_toast (self->toasts, adw_toast_new (markup));
}

static void
files_chosen_cb (GtkWidget *window, GListModel *files)
{
  for (guint i = 0; i < g_list_model_get_n_items (files); i++)
    {
      g_autoptr (GFile) file = g_list_model_get_item (files, i);

      fireside_window_open_file (FIRESIDE_WINDOW (window), file);
    }
}

static void
open_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  fireside_choose_files (self, _ ("Open Profile"), files_chosen_cb);
}

static void
open_uri_cb (GSimpleAction *action, GVariant *uri, gpointer self)
{
  g_autoptr (GFile) file = g_file_new_for_uri (g_variant_get_string (uri, NULL));

  fireside_window_open_file (self, file);
}

static void
open_example_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autoptr (GInputStream) stream = g_resources_open_stream (
      "/app/fireside/Fireside/example/example.perf.gz", G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
  g_autoptr (FiresideOrigin) origin = fireside_origin_new_for_stream (stream, _ ("Example"));

  open_origin (self, origin);
}

static void
tell_cb (GSimpleAction *action, GVariant *message, gpointer self)
{
  fireside_window_tell (self, g_variant_get_string (message, NULL));
}

static void
close_tab_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FiresideWindow *self = data;
  AdwTabPage *page = adw_tab_view_get_selected_page (self->tabs);

  if (page != NULL)
    adw_tab_view_close_page (self->tabs, page);
  else
    gtk_window_close (GTK_WINDOW (self));
}

static void
recent_shown_cb (FiresideWindow *self)
{
  g_autoptr (GMenuModel) files = fireside_recent_make_menu ("win.open-uri");

  g_menu_remove_all (self->recent_menu);
  if (g_menu_model_get_n_items (files) > 0)
    g_menu_append_section (self->recent_menu, _ ("Recent Files"), files);
}

static void
fireside_window_dispose (GObject *object)
{
  FiresideWindow *self = FIRESIDE_WINDOW (object);

  if (self->tabs != NULL)
    g_signal_handlers_disconnect_by_data (self->tabs, self);
  gtk_widget_dispose_template (GTK_WIDGET (self), FIRESIDE_TYPE_WINDOW);

  G_OBJECT_CLASS (fireside_window_parent_class)->dispose (object);
}

static void
fireside_window_class_init (FiresideWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fireside_window_dispose;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/fireside/Fireside/fireside-window.ui");
  gtk_widget_class_bind_template_child (widget_class, FiresideWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, FiresideWindow, open_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideWindow, switcher);
  gtk_widget_class_bind_template_child (widget_class, FiresideWindow, switcher_bar);
  gtk_widget_class_bind_template_child (widget_class, FiresideWindow, document_buttons);
  gtk_widget_class_bind_template_child (widget_class, FiresideWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, FiresideWindow, tabs);
  gtk_widget_class_bind_template_child (widget_class, FiresideWindow, recent_menu);
  gtk_widget_class_bind_template_callback (widget_class, update_header);
}

static void
fireside_window_init (FiresideWindow *self)
{
  static const GActionEntry actions[] = {
    { "open", open_cb },
    { "open-uri", open_uri_cb, "s" },
    { "open-example", open_example_cb },
    { "close-tab", close_tab_cb },
    { "tell", tell_cb, "s" },
  };

  gtk_widget_init_template (GTK_WIDGET (self));
  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  g_signal_connect_object (adw_split_button_get_popover (self->open_button), "show",
                           G_CALLBACK (recent_shown_cb), self, G_CONNECT_SWAPPED);
  update_header (self);
}

FiresideWindow *
fireside_window_new (GtkApplication *application)
{
  return g_object_new (FIRESIDE_TYPE_WINDOW, "application", application, NULL);
}
