/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gstdio.h>

#include "document/fireside-last-tabs.h"
#include "ui/shell/fireside-tab-private.h"
#include "ui/ui-util.h"

static FiresideTab *
get_tab (void)
{
  return fireside_window_get_tab (FIRESIDE_WINDOW (ui_get_window ()));
}

static void
close_tab (void)
{
  g_action_group_activate_action (G_ACTION_GROUP (ui_get_window ()), "close-tab", NULL);
  ui_wait_for_paint ();
}

static void
count_cb (guint *count, GFile *file, GFile *other, GFileMonitorEvent event)
{
  *count += event == G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT;
}

static void
test_save_and_reopen (void)
{
  g_autofree char *folder = g_dir_make_tmp (NULL, NULL);
  g_autofree char *path = g_build_filename (folder, "shop.fireside", NULL);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileMonitor) monitor = NULL;
  g_autofree char *content = NULL;
  g_autofree char *rows = NULL;
  guint n_writes = 0;
  gsize size;

  ui_send ("key ctrl+2");
  ui_click_text (ui_get_window (), "parse");
  ui_send ("key Right");
  fireside_document_pin (ui_get_document (), "Slow");
  ui_settle ();
  rows = ui_read_names ();
  g_assert_nonnull (strstr (rows, "lex"));
  fireside_window_save (FIRESIDE_WINDOW (ui_get_window ()), file, FALSE);
  assert_shows (ui_get_window (), "Saved “shop.fireside”");
  close_tab ();

  ui_open (path);
  assert_names (rows);
  assert_shows (ui_get_window (), "Slow");

  /* Ctrl+S asks nothing now, and its own writing is no change on disk. */
  monitor = g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, NULL);
  g_signal_connect_swapped (monitor, "changed", G_CALLBACK (count_cb), &n_writes);
  fireside_document_set_search (ui_get_document (), "lex");
  ui_settle ();
  ui_send ("key ctrl+s");
  test_wait_until (n_writes > 0 && !get_tab ()->is_saving);
  ui_settle ();
  g_assert_null (fireside_watcher_get_changed (get_tab ()->watcher));

  g_assert_true (g_file_get_contents (path, &content, &size, NULL));
  g_assert_true (g_file_set_contents (path, content, (gssize) size, NULL));
  assert_shows (ui_get_window (), "has changed on disk");
  close_tab ();

  ui_open (path);
  g_assert_cmpstr (fireside_document_get_search (ui_get_document ()), ==, "lex");
  assert_shows (ui_get_window (), "matches");
  g_unlink (path);
  g_rmdir (folder);
}

static void
close_request (void)
{
  GTK_WINDOW_GET_CLASS (ui_get_window ())->close_request (GTK_WINDOW (ui_get_window ()));
}

static void
test_restore_tabs (void)
{
  g_autoptr (GPtrArray) tabs = NULL;
  guint selected;

  ui_send ("key ctrl+3");
  ui_click_text (ui_get_window (), "lex");
  close_request ();
  close_tab ();
  ui_click_text (ui_get_window (), "Restore 1 Tab From Last Time");
  ui_settle ();
  g_assert_cmpstr (fireside_document_get_state (ui_get_document ())->view->id, ==, "functions");
  g_assert_cmpstr (test_get_selected_name (ui_get_document ()), ==, "lex");

  g_object_set (gtk_settings_get_default (), "gtk-recent-files-enabled", FALSE, NULL);
  close_request ();
  gtk_settings_reset_property (gtk_settings_get_default (), "gtk-recent-files-enabled");
  tabs = fireside_last_tabs_load (&selected);
  g_assert_cmpuint (tabs->len, ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  ui_init ();
  ui_add_test ("/save/and-reopen", TEST_SHOP, test_save_and_reopen);
  ui_add_test ("/save/restore-tabs", TEST_SHOP, test_restore_tabs);
  return g_test_run ();
}
