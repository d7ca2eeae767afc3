/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/shell/fireside-window-private.h"

#include <glib/gi18n.h>

#include "document/fireside-export-task.h"
#include "model/fireside-name.h"
#include "ui/shell/fireside-compare-menu.h"
#include "ui/shell/fireside-export-dialog.h"
#include "ui/shell/fireside-start-page.h"
#include "ui/widgets/fireside-recent.h"
#include "ui/widgets/fireside-settings.h"
#include "ui/widgets/fireside-share.h"
#include "ui/widgets/fireside-widgets.h"

/* A long series must not push all else out of the recent files. */
#define MAX_REMEMBERED 4

G_DEFINE_FINAL_TYPE (FiresideWindow, fireside_window, ADW_TYPE_APPLICATION_WINDOW)

/* The bar's many buttons are made only while the window is too narrow for those of the header. */
static void
update_switcher_bar (FiresideWindow *self)
{
  gboolean is_needed = adw_view_switcher_title_get_title_visible (self->switcher);

  adw_view_switcher_bar_set_stack (
      self->switcher_bar, is_needed ? adw_view_switcher_title_get_stack (self->switcher) : NULL);
}

static gboolean
update_switcher_bar_cb (gpointer data)
{
  FiresideWindow *self = data;

  self->switcher_source = 0;
  update_switcher_bar (self);
  return G_SOURCE_REMOVE;
}

/* This comes in the middle of a layout, when no widgets may be added. */
static void
title_visible_cb (FiresideWindow *self)
{
  if (self->switcher_source == 0)
    self->switcher_source = g_idle_add (update_switcher_bar_cb, self);
}

static void
update_header (FiresideWindow *self)
{
  static const char *const need_content[] = { "compare",       "compare-uri",     "compare-tab",
                                              "compare-range", "choose-binaries", "export",
                                              "copy-picture",  "copy-markdown",   "reverse",
                                              "compare-step",  "read-as",         "save",
                                              "save-as" };
  FiresideTab *tab = fireside_window_get_tab (self);
  FiresideDocument *document = tab != NULL ? fireside_tab_get_document (tab) : NULL;
  gboolean is_ready = document != NULL && fireside_document_get_presentation (document) != NULL;
  AdwViewStack *views = is_ready ? fireside_tab_get_views (tab) : NULL;
  g_autofree char *title =
      document != NULL ? fireside_document_dup_title (document) : g_strdup (_ ("Fireside"));

  gtk_window_set_title (GTK_WINDOW (self), title);
  adw_view_switcher_title_set_title (self->switcher, title);
  adw_view_switcher_title_set_stack (self->switcher, views);
  update_switcher_bar (self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "tab",
                                  is_ready ? fireside_tab_get_actions (tab) : NULL);
  gtk_widget_set_visible (self->history_buttons, tab != NULL);
  gtk_widget_set_visible (self->document_buttons, tab != NULL);
  gtk_widget_set_sensitive (self->document_buttons, is_ready);
  for (guint i = 0; i < G_N_ELEMENTS (need_content); i++)
    g_simple_action_set_enabled (
        G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), need_content[i])),
        is_ready);
  fireside_window_update_record_actions (self);
  gtk_stack_set_visible_child_name (self->stack, tab != NULL ? "tabs" : "start");
  if (is_ready && gtk_root_get_focus (GTK_ROOT (self)) == NULL)
    g_action_group_activate_action (fireside_tab_get_actions (tab), "focus-view", NULL);
}

/* Most windows are opened on a file, and need never pay for the start page and its picture. */
static void
start_mapped_cb (FiresideWindow *self)
{
  if (adw_bin_get_child (self->start_bin) == NULL)
    adw_bin_set_child (self->start_bin, g_object_new (FIRESIDE_TYPE_START_PAGE, NULL));
}

static void
document_loaded_cb (FiresideWindow *self, FiresideDocument *document)
{
  g_autoptr (GPtrArray) files = fireside_document_list_files (document);

  g_signal_handlers_disconnect_by_func (document, document_loaded_cb, self);
  update_header (self);

  if (fireside_document_get_presentation (document) == NULL)
    return;

  for (guint i = files->len - MIN (files->len, MAX_REMEMBERED); i < files->len; i++)
    fireside_recent_add (files->pdata[i]);
  if (files->len > 1 && files->len == fireside_document_get_origins (document)->len
      && !g_file_equal (files->pdata[0], files->pdata[1]))
    fireside_recent_add_comparison (files);
}

static void
loading_ended_cb (AdwTabPage *page)
{
  adw_tab_page_set_loading (page, FALSE);
}

/* GTK 4.8 may never release a widget that is hidden while the focus is within it. */
static void
take_focus_from (FiresideWindow *self, GtkWidget *widget)
{
  GtkWidget *focus = gtk_root_get_focus (GTK_ROOT (self));

  if (focus != NULL && gtk_widget_is_ancestor (focus, widget))
    gtk_root_set_focus (GTK_ROOT (self), NULL);
}

/* Puts a new tab for @document in @page, whose child is the bin that holds it. */
static FiresideTab *
fill_page (FiresideWindow *self, AdwTabPage *page, FiresideDocument *document)
{
  FiresideTab *tab = fireside_tab_new (document);
  g_autofree char *title = fireside_document_dup_title (document);
  GFile *file = fireside_origin_get_file (fireside_document_get_origins (document)->pdata[0]);
  g_autofree char *location = file != NULL ? g_file_get_parse_name (file) : g_strdup (title);
  g_autofree char *tooltip = g_markup_escape_text (location, -1);

  take_focus_from (self, GTK_WIDGET (self->tabs));
  gtk_widget_insert_action_group (GTK_WIDGET (self), "tab", NULL);
  adw_bin_set_child (ADW_BIN (adw_tab_page_get_child (page)), GTK_WIDGET (tab));
  adw_tab_page_set_title (page, title);
  adw_tab_page_set_tooltip (page, tooltip);
  adw_tab_page_set_loading (page, TRUE);
  adw_tab_view_set_selected_page (self->tabs, page);
  update_header (self);

  g_signal_connect_object (document, "changed", G_CALLBACK (loading_ended_cb), page,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "changed", G_CALLBACK (document_loaded_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "refused", G_CALLBACK (fireside_window_tell), self,
                           G_CONNECT_SWAPPED);
  return tab;
}

FiresideTab *
fireside_window_add_document (FiresideWindow *self, FiresideDocument *document)
{
  return fill_page (self, adw_tab_view_append (self->tabs, adw_bin_new ()), document);
}

/* The page stays, since libadwaita 1.2 reads freed memory when one is replaced under the pointer.
 */
void
fireside_window_replace_document (FiresideWindow *self, FiresideDocument *document)
{
  G_GNUC_UNUSED g_autoptr (FiresideTab) old = g_object_ref (fireside_window_get_tab (self));

  fill_page (self, adw_tab_view_get_selected_page (self->tabs), document);
}

FiresideDocument *
fireside_window_get_nth_document (FiresideWindow *self, int position)
{
  if (position < 0 || position >= adw_tab_view_get_n_pages (self->tabs))
    return NULL;
  return fireside_tab_get_document (
      fireside_tab_from_page (adw_tab_view_get_nth_page (self->tabs, position)));
}

FiresideTab *
fireside_window_get_tab (FiresideWindow *self)
{
  AdwTabPage *page = adw_tab_view_get_selected_page (self->tabs);

  return page != NULL ? fireside_tab_from_page (page) : NULL;
}

void
fireside_window_tell (FiresideWindow *self, const char *message)
{
  g_autofree char *printable = fireside_make_printable (message);
  g_autofree char *markup = g_markup_escape_text (printable, -1);

  adw_toast_overlay_add_toast (self->toasts, adw_toast_new (markup));
}

static void
create_compare_menu_cb (GtkMenuButton *button, gpointer self)
{
  g_autoptr (GMenuModel) menu = fireside_compare_menu_new (FIRESIDE_WINDOW (self)->tabs);

  gtk_menu_button_set_menu_model (button, menu);
}

GPtrArray *
fireside_window_list_inputs (FiresideWindow *self)
{
  GPtrArray *inputs = g_ptr_array_new_with_free_func (g_object_unref);

  for (int i = 0; i < adw_tab_view_get_n_pages (self->tabs); i++)
    g_ptr_array_extend_and_steal (
        inputs, fireside_document_list_files (fireside_window_get_nth_document (self, i)));
  return inputs;
}

static void
export_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FiresideWindow *self = data;
  g_autoptr (FiresideExport) export = fireside_tab_make_export (fireside_window_get_tab (self));
  g_autoptr (GPtrArray) inputs = fireside_window_list_inputs (self);

  gtk_window_present (fireside_export_dialog_new (GTK_WINDOW (self), export, inputs));
}

static void
copy_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autoptr (FiresideExport) export = fireside_tab_make_export (fireside_window_get_tab (self));
  gboolean is_picture = g_str_equal (g_action_get_name (G_ACTION (action)), "copy-picture");

  /* Sharp on any screen. */
  export->scale = 2;
  fireside_copy_export (self, export,
                        is_picture ? fireside_export_find_kind ("png")
                                   : fireside_export_find_kind ("md"));
}

/* GTK would build this along with every window, at a twentieth of its time to appear. */
static void
shortcuts_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autoptr (GtkBuilder) builder = NULL;

  if (gtk_application_window_get_help_overlay (self) == NULL)
    {
      builder = gtk_builder_new_from_resource ("/app/fireside/Fireside/fireside-shortcuts.ui");
      gtk_application_window_set_help_overlay (
          self, GTK_SHORTCUTS_WINDOW (gtk_builder_get_object (builder, "help_overlay")));
    }
  g_action_group_activate_action (self, "show-help-overlay", NULL);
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

static gboolean
close_page_cb (FiresideWindow *self, AdwTabPage *page)
{
  take_focus_from (self, adw_tab_page_get_child (page));
  return GDK_EVENT_PROPAGATE;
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
restore_size (GtkWindow *window)
{
  GSettings *settings = fireside_get_settings ();

  gtk_window_set_default_size (window, MAX (g_settings_get_int (settings, "window-width"), -1),
                               MAX (g_settings_get_int (settings, "window-height"), -1));
  if (g_settings_get_boolean (settings, "window-maximized"))
    gtk_window_maximize (window);
}

static gboolean
fireside_window_close_request (GtkWindow *window)
{
  GSettings *settings = fireside_get_settings ();
  int width, height;

  gtk_window_get_default_size (window, &width, &height);
  g_settings_set_int (settings, "window-width", width);
  g_settings_set_int (settings, "window-height", height);
  g_settings_set_boolean (settings, "window-maximized", gtk_window_is_maximized (window));
  fireside_window_remember_tabs (FIRESIDE_WINDOW (window));

  return GTK_WINDOW_CLASS (fireside_window_parent_class)->close_request (window);
}

static void
fireside_window_dispose (GObject *object)
{
  FiresideWindow *self = FIRESIDE_WINDOW (object);

  if (self->tabs != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->tabs, self);
      g_signal_handlers_disconnect_by_data (self->switcher, self);
    }

  /* GTK would keep the group, and with it the document, after the window has gone. */
  gtk_widget_insert_action_group (GTK_WIDGET (self), "tab", NULL);
  gtk_widget_dispose_template (GTK_WIDGET (self), FIRESIDE_TYPE_WINDOW);
  g_clear_pointer (&self->record_forms, g_hash_table_unref);
  g_clear_handle_id (&self->switcher_source, g_source_remove);

  G_OBJECT_CLASS (fireside_window_parent_class)->dispose (object);
}

static void
fireside_window_class_init (FiresideWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fireside_window_dispose;
  GTK_WINDOW_CLASS (klass)->close_request = fireside_window_close_request;
  fireside_window_class_add_opening (widget_class);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/fireside/Fireside/fireside-window.ui");
  gtk_widget_class_bind_template_child (widget_class, FiresideWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, FiresideWindow, open_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideWindow, switcher);
  gtk_widget_class_bind_template_child (widget_class, FiresideWindow, switcher_bar);
  gtk_widget_class_bind_template_child (widget_class, FiresideWindow, history_buttons);
  gtk_widget_class_bind_template_child (widget_class, FiresideWindow, document_buttons);
  gtk_widget_class_bind_template_child (widget_class, FiresideWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, FiresideWindow, start_bin);
  gtk_widget_class_bind_template_child (widget_class, FiresideWindow, again_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideWindow, compare_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideWindow, export_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideWindow, main_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideWindow, export_menu);
  gtk_widget_class_bind_template_child (widget_class, FiresideWindow, main_menu);
  gtk_widget_class_bind_template_child (widget_class, FiresideWindow, tabs);
  gtk_widget_class_bind_template_child (widget_class, FiresideWindow, recent_menu);
  gtk_widget_class_bind_template_callback (widget_class, close_page_cb);
  gtk_widget_class_bind_template_callback (widget_class, update_header);
  gtk_widget_class_bind_template_callback (widget_class, title_visible_cb);
  gtk_widget_class_bind_template_callback (widget_class, start_mapped_cb);
}

static void
fireside_window_init (FiresideWindow *self)
{
  static const GActionEntry actions[] = {
    { "export", export_cb },       { "copy-picture", copy_cb },   { "copy-markdown", copy_cb },
    { "close-tab", close_tab_cb }, { "shortcuts", shortcuts_cb }, { "tell", tell_cb, "s" },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  fireside_window_add_open_actions (self);
  fireside_window_add_record_actions (self);
  fireside_window_add_save_actions (self);
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (self->compare_button, create_compare_menu_cb, self, NULL);
  fireside_set_menu_on_demand (self->export_button, self->export_menu);
  fireside_set_menu_on_demand (self->main_button, self->main_menu);
  fireside_window_accept_drops (self);
  restore_size (GTK_WINDOW (self));
  g_signal_connect_object (adw_split_button_get_popover (self->open_button), "show",
                           G_CALLBACK (recent_shown_cb), self, G_CONNECT_SWAPPED);
  update_header (self);
}

FiresideWindow *
fireside_window_new (GtkApplication *application)
{
  return g_object_new (FIRESIDE_TYPE_WINDOW, "application", application, NULL);
}
