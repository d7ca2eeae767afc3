/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/fireside-window.h"

#include <glib/gi18n.h>

#include "document/fireside-export.h"
#include "render/fireside-name.h"
#include "ui/fireside-compare-menu.h"
#include "ui/fireside-compat.h"
#include "ui/fireside-export-dialog.h"
#include "ui/fireside-recent.h"
#include "ui/fireside-share.h"

struct _FiresideWindow
{
  AdwApplicationWindow parent_instance;

  AdwToastOverlay *toasts;
  AdwSplitButton *open_button;
  AdwViewSwitcherTitle *switcher;
  AdwViewSwitcherBar *switcher_bar;
  GtkWidget *document_buttons;
  GtkMenuButton *compare_button;
  GtkStack *stack;
  AdwBin *start_bin;
  AdwTabView *tabs;
  GMenu *recent_menu;
};

G_DEFINE_FINAL_TYPE (FiresideWindow, fireside_window, ADW_TYPE_APPLICATION_WINDOW)

static void
update_header (FiresideWindow *self)
{
  static const char *const need_results[] = { "compare", "compare-uri",  "compare-tab",
                                              "export",  "copy-picture", "copy-markdown" };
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
  gtk_widget_set_sensitive (self->document_buttons, is_ready);
  for (guint i = 0; i < G_N_ELEMENTS (need_results); i++)
    g_simple_action_set_enabled (
        G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), need_results[i])),
        is_ready);
  gtk_stack_set_visible_child_name (self->stack, tab != NULL ? "tabs" : "start");
}

/* Most windows are opened on a file, and need never pay for the start page and its picture. */
static void
start_mapped_cb (FiresideWindow *self)
{
  g_autoptr (GtkBuilder) builder = NULL;

  if (adw_bin_get_child (self->start_bin) != NULL)
    return;

  builder = gtk_builder_new_from_resource ("/app/fireside/Fireside/fireside-start-page.ui");
  adw_bin_set_child (self->start_bin, GTK_WIDGET (gtk_builder_get_object (builder, "page")));
}

static void
document_loaded_cb (FiresideWindow *self, FiresideDocument *document)
{
  g_autoptr (GPtrArray) files = fireside_document_list_files (document);

  g_signal_handlers_disconnect_by_func (document, document_loaded_cb, self);
  update_header (self);

  for (guint i = 0; fireside_document_get_results (document) != NULL && i < files->len; i++)
    fireside_recent_add (files->pdata[i]);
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
fireside_window_compare (FiresideWindow *self, GPtrArray *origins)
{
  g_autoptr (GPtrArray) all = fireside_document_dup_shown_origins (
      fireside_tab_get_document (fireside_window_get_tab (self)));
  g_autoptr (FiresideDocument) document = NULL;

  for (guint i = 0; i < origins->len; i++)
    g_ptr_array_add (all, g_object_ref (origins->pdata[i]));

  document = fireside_document_new ((FiresideOrigin **) all->pdata, all->len);
  return fireside_window_add_document (self, document);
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

static gboolean
can_compare (FiresideWindow *self)
{
  return g_action_group_get_action_enabled (G_ACTION_GROUP (self), "compare");
}

/* With nothing to compare them with, the files are just opened. */
static void
compare_with_files (GtkWidget *window, GListModel *files)
{
  g_autoptr (GPtrArray) origins = g_ptr_array_new_with_free_func (g_object_unref);

  if (!can_compare (FIRESIDE_WINDOW (window)))
    {
      files_chosen_cb (window, files);
      return;
    }

  for (guint i = 0; i < g_list_model_get_n_items (files); i++)
    {
      g_autoptr (GFile) file = g_list_model_get_item (files, i);

      g_ptr_array_add (origins, fireside_origin_new_for_file (file));
    }
  fireside_window_compare (FIRESIDE_WINDOW (window), origins);
}

static void
compare_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  fireside_choose_files (self, _ ("Compare With"), compare_with_files);
}

static void
compare_uri_cb (GSimpleAction *action, GVariant *uri, gpointer self)
{
  g_autoptr (GListStore) files = g_list_store_new (G_TYPE_FILE);
  g_autoptr (GFile) file = g_file_new_for_uri (g_variant_get_string (uri, NULL));

  g_list_store_append (files, file);
  compare_with_files (self, G_LIST_MODEL (files));
}

static void
compare_tab_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FiresideWindow *self = data;
  int position = g_variant_get_int32 (parameter);
  g_autoptr (GPtrArray) origins = NULL;
  FiresideDocument *other;

  if (position < 0 || position >= adw_tab_view_get_n_pages (self->tabs))
    return;

  other = fireside_tab_get_document (
      FIRESIDE_TAB (adw_tab_page_get_child (adw_tab_view_get_nth_page (self->tabs, position))));
  if (fireside_document_get_results (other) == NULL)
    return;

  origins = fireside_document_dup_shown_origins (other);
  fireside_window_compare (self, origins);
}

static void
create_compare_menu_cb (GtkMenuButton *button, gpointer self)
{
  g_autoptr (GMenuModel) menu = fireside_compare_menu_new (FIRESIDE_WINDOW (self)->tabs);

  gtk_menu_button_set_menu_model (button, menu);
}

static gboolean
drop_cb (FiresideWindow *self, const GValue *value, double x, double y, GtkDropTarget *target)
{
  g_autoptr (GListStore) files = g_list_store_new (G_TYPE_FILE);
  gboolean is_on_profile =
      gtk_event_controller_get_widget (GTK_EVENT_CONTROLLER (target)) == GTK_WIDGET (self->tabs);

  for (GSList *link = g_value_get_boxed (value); link != NULL; link = link->next)
    g_list_store_append (files, link->data);

  (is_on_profile ? compare_with_files : files_chosen_cb) (GTK_WIDGET (self), G_LIST_MODEL (files));
  return TRUE;
}

static void
accept_drops (FiresideWindow *self, gpointer widget)
{
  GtkDropTarget *target = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  g_signal_connect_swapped (target, "drop", G_CALLBACK (drop_cb), self);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (target));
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
export_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FiresideWindow *self = data;
  g_autoptr (FiresideScene) scene = fireside_tab_make_scene (fireside_window_get_tab (self));
  g_autoptr (GPtrArray) inputs = g_ptr_array_new_with_free_func (g_object_unref);

  for (int i = 0; i < adw_tab_view_get_n_pages (self->tabs); i++)
    {
      GtkWidget *tab = adw_tab_page_get_child (adw_tab_view_get_nth_page (self->tabs, i));

      g_ptr_array_extend_and_steal (
          inputs, fireside_document_list_files (fireside_tab_get_document (FIRESIDE_TAB (tab))));
    }
  gtk_window_present (fireside_export_dialog_new (GTK_WINDOW (self), scene, inputs));
}

static void
copy_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autoptr (FiresideScene) scene = fireside_tab_make_scene (fireside_window_get_tab (self));
  gboolean is_picture = g_str_equal (g_action_get_name (G_ACTION (action)), "copy-picture");

  /* Sharp on any screen. */
  scene->scale = 2;
  fireside_copy_scene (self, scene, is_picture ? FIRESIDE_EXPORT_PNG : FIRESIDE_EXPORT_MARKDOWN);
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

  /* GTK would keep the group, and with it the document, after the window has gone. */
  gtk_widget_insert_action_group (GTK_WIDGET (self), "tab", NULL);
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
  gtk_widget_class_bind_template_child (widget_class, FiresideWindow, start_bin);
  gtk_widget_class_bind_template_child (widget_class, FiresideWindow, compare_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideWindow, tabs);
  gtk_widget_class_bind_template_child (widget_class, FiresideWindow, recent_menu);
  gtk_widget_class_bind_template_callback (widget_class, update_header);
  gtk_widget_class_bind_template_callback (widget_class, start_mapped_cb);
}

static void
fireside_window_init (FiresideWindow *self)
{
  static const GActionEntry actions[] = {
    { "open", open_cb },
    { "open-uri", open_uri_cb, "s" },
    { "open-example", open_example_cb },
    { "compare", compare_cb },
    { "compare-uri", compare_uri_cb, "s" },
    { "compare-tab", compare_tab_cb, "i" },
    { "export", export_cb },
    { "copy-picture", copy_cb },
    { "copy-markdown", copy_cb },
    { "close-tab", close_tab_cb },
    { "tell", tell_cb, "s" },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (self->compare_button, create_compare_menu_cb, self, NULL);
  accept_drops (self, self->toasts);
  accept_drops (self, self->tabs);
  g_signal_connect_object (adw_split_button_get_popover (self->open_button), "show",
                           G_CALLBACK (recent_shown_cb), self, G_CONNECT_SWAPPED);
  update_header (self);
}

FiresideWindow *
fireside_window_new (GtkApplication *application)
{
  return g_object_new (FIRESIDE_TYPE_WINDOW, "application", application, NULL);
}
