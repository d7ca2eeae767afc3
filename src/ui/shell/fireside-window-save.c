/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Saving a tab to a file, and keeping all tabs from one start to the next. */

#include <glib/gi18n.h>

#include "document/fireside-last-tabs.h"
#include "document/fireside-save-task.h"
#include "ui/shell/fireside-tab-private.h"
#include "ui/shell/fireside-window-private.h"
#include "ui/widgets/fireside-compat.h"
#include "ui/widgets/fireside-recent.h"

/* The tab, and its window, may be closed while this is under way. */
typedef struct
{
  GWeakRef tab;
  GFile *file;
  gboolean keeps_private;
} Saving;

static void
end_saving (FiresideTab *tab, const Saving *saving, gboolean is_saved)
{
  tab->is_saving = FALSE;
  fireside_watcher_end_saving (tab->watcher, is_saved);
  if (!is_saved)
    return;

  g_set_object (&tab->saved_file, saving->file);
  tab->keeps_private = saving->keeps_private;
  if (fireside_watcher_get_changed (tab->watcher) == NULL)
    gtk_revealer_set_reveal_child (tab->change_bar, FALSE);
}

static void
saved_cb (GObject *window, GAsyncResult *result, gpointer data)
{
  g_autofree Saving *saving = data;
  g_autoptr (GFile) file = saving->file;
  g_autoptr (FiresideTab) tab = g_weak_ref_get (&saving->tab);
  g_autoptr (GError) error = NULL;
  gboolean is_saved = fireside_save_finish (result, &error);
  g_autofree char *name = fireside_get_file_name (file);
  g_autofree char *message =
      is_saved ? g_strdup_printf (_ ("Saved “%s”"), name)
               : g_strdup_printf (_ ("Could not save “%s”: %s"), name, error->message);

  g_weak_ref_clear (&saving->tab);
  if (tab != NULL && tab->watcher != NULL)
    end_saving (tab, saving, is_saved);
  if (is_saved)
    fireside_recent_add (file);
  if (gtk_widget_get_realized (GTK_WIDGET (window)))
    fireside_window_tell (FIRESIDE_WINDOW (window), message);
  g_application_release (g_application_get_default ());
}

void
fireside_window_save (FiresideWindow *self, GFile *file, gboolean keeps_private)
{
  FiresideTab *tab = fireside_window_get_tab (self);
  g_autoptr (FiresideExport) export = NULL;
  g_autoptr (GPtrArray) inputs = NULL;
  Saving *saving;

  if (tab->is_saving)
    {
      fireside_window_tell (self, _ ("This tab is still being saved"));
      return;
    }

  export = fireside_tab_make_export (tab);
  inputs = fireside_window_list_inputs (self);
  saving = g_new0 (Saving, 1);
  g_weak_ref_init (&saving->tab, tab);
  saving->file = g_object_ref (file);
  saving->keeps_private = keeps_private;

  tab->is_saving = TRUE;
  fireside_watcher_begin_saving (tab->watcher, file);
  g_application_hold (g_application_get_default ());
  fireside_save_async (self, tab->document, export->state, file, keeps_private, inputs, saved_cb,
                       saving);
}

/* Another process may have opened a tab while the chooser was up. */
static void
chosen_cb (GtkWidget *tab, GFile *file, gboolean keeps_private)
{
  FiresideWindow *self = FIRESIDE_WINDOW (gtk_widget_get_root (tab));

  adw_tab_view_set_selected_page (self->tabs,
                                  adw_tab_view_get_page (self->tabs, gtk_widget_get_parent (tab)));
  fireside_window_save (self, file, keeps_private);
}

static void
save_as_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  FiresideTab *tab = fireside_window_get_tab (self);
  GFile *file = tab->saved_file ?: fireside_document_get_saved_file (tab->document);
  g_autofree char *name = file != NULL ? fireside_get_file_name (file)
                                       : fireside_document_suggest_saved_name (tab->document);

  fireside_choose_file_to_save_with_option (GTK_WIDGET (tab), _ ("Save Investigation"), name,
                                            _ ("Keep folders, hosts and command lines"), chosen_cb);
}

static void
save_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  FiresideTab *tab = fireside_window_get_tab (self);
  GFile *file = tab->saved_file ?: fireside_document_get_saved_file (tab->document);
  GFile *changed = fireside_watcher_get_changed (tab->watcher);

  /* What someone else has written is not replaced unasked. The runs of a saved file have only
   * those private details that the file has, and it keeps them. */
  if (file == NULL || (changed != NULL && g_file_equal (changed, file)))
    save_as_cb (action, parameter, self);
  else
    fireside_window_save (self, file, tab->saved_file == NULL || tab->keeps_private);
}

static GVariant *
describe (FiresideTab *tab)
{
  g_autoptr (FiresideExport) export = fireside_document_get_presentation (tab->document) != NULL
                                          ? fireside_tab_make_export (tab)
                                          : NULL;

  if (fireside_document_get_error (tab->document) != NULL)
    return NULL;
  return fireside_describe_tab (tab->document, export != NULL ? export->state : NULL);
}

void
fireside_window_remember_tabs (FiresideWindow *self)
{
  g_autoptr (GPtrArray) tabs = g_ptr_array_new_with_free_func ((GDestroyNotify) g_variant_unref);
  g_autoptr (GError) error = NULL;
  guint selected = 0;

  if (!fireside_recent_is_enabled ())
    {
      fireside_last_tabs_forget ();
      return;
    }

  for (int i = 0; i < adw_tab_view_get_n_pages (self->tabs); i++)
    {
      AdwTabPage *page = adw_tab_view_get_nth_page (self->tabs, i);
      GVariant *tab = describe (fireside_tab_from_page (page));

      if (tab == NULL)
        continue;
      if (adw_tab_page_get_selected (page))
        selected = tabs->len;
      g_ptr_array_add (tabs, tab);
    }

  /* A start in which nothing was opened does not cost the user the tabs of the one before. */
  if (tabs->len > 0 && !fireside_last_tabs_store (tabs, selected, &error))
    g_message ("%s", error->message);
}

static void
restore_tabs_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FiresideWindow *self = data;
  guint selected;
  g_autoptr (GPtrArray) tabs = fireside_last_tabs_load (&selected);
  AdwTabPage *page = NULL;

  for (guint i = 0; i < tabs->len; i++)
    {
      g_autoptr (FiresideDocument) document = fireside_reopen_tab (tabs->pdata[i]);

      if (document != NULL)
        fireside_window_add_document (self, document);
      if (i == selected)
        page = adw_tab_view_get_selected_page (self->tabs);
    }
  if (page != NULL)
    adw_tab_view_set_selected_page (self->tabs, page);
}

void
fireside_window_add_save_actions (FiresideWindow *self)
{
  static const GActionEntry actions[] = {
    { "save", save_cb },
    { "save-as", save_as_cb },
    { "restore-tabs", restore_tabs_cb },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
}
