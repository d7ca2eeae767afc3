/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gstdio.h>

#include "ui/shell/fireside-window.h"
#include "ui/ui-util.h"
#include "ui/widgets/fireside-settings.h"

static void
activate (const char *action)
{
  g_assert_true (gtk_widget_activate_action (ui_get_window (), action, NULL));
  ui_settle ();
}

static int
count_tabs (void)
{
  return adw_tab_view_get_n_pages (ui_find ("AdwTabView"));
}

static void
rewrite (const char *path, const char *text, GFileSetContentsFlags flags)
{
  g_assert_true (g_file_set_contents_full (path, text, -1, flags, 0600, NULL));
  assert_shows (ui_get_window (), "has changed on disk");
  ui_settle ();
}

/* Each step of the loop must let go of the document before it. */
static void
replace_document (const char *action)
{
  GWeakRef watch;

  g_weak_ref_init (&watch, ui_get_document ());
  activate (action);
  test_wait_for_finalize (&watch);
}

static void
test_reload (void)
{
  g_autofree char *folder = g_dir_make_tmp (NULL, NULL);
  g_autofree char *path = g_build_filename (folder, "run", NULL);
  g_autoptr (GFile) file = g_file_new_for_path (path);

  g_file_set_contents (path, "main;work 1000\n", -1, NULL);
  fireside_window_open_files (FIRESIDE_WINDOW (ui_get_window ()), &file, 1);
  assert_shows (ui_get_window (), "1,000 weight");
  ui_send ("key ctrl+3");

  /* In place, as a shell's ">" does. */
  rewrite (path, "main;work 2000\n", G_FILE_SET_CONTENTS_NONE);
  ui_click_text (ui_get_window (), "Reload");
  assert_shows (ui_get_window (), "\nwork|2,000|");

  /* By renaming, and twice: each time against the run just before. */
  rewrite (path, "main;work 6000\n", G_FILE_SET_CONTENTS_CONSISTENT);
  replace_document ("win.compare-previous");
  assert_shows (ui_get_window (), "3 times as much cost");

  rewrite (path, "main;work 3000\n", G_FILE_SET_CONTENTS_CONSISTENT);
  replace_document ("win.compare-previous");
  assert_shows (ui_get_window (), "50% less cost");

  rewrite (path, "main;work 1500\n", G_FILE_SET_CONTENTS_CONSISTENT);
  replace_document ("win.reload");
  assert_shows (ui_get_window (), "75% less cost");
  g_assert_cmpint (count_tabs (), ==, 1);

  g_assert_no_errno (g_remove (path));
  g_rmdir (folder);
}

static void
test_paste_text (void)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (ui_get_window ()),
                          "As promised:\r\n> main;parse 30\r\n> main;draw 12\r\n");
  ui_send ("key ctrl+v");
  assert_shows (ui_get_window (), "Pasted Text\u200242 weight");

  /* In the search entry the same keys paste text. */
  ui_send ("key ctrl+f ctrl+v");
  g_assert_cmpint (count_tabs (), ==, 1);
}

static void
test_several_files (void)
{
  g_autoptr (GFile) before = g_file_new_for_path (test_get_fixture ("compare/before.folded"));
  g_autoptr (GFile) after = g_file_new_for_path (test_get_fixture ("compare/after.folded"));
  g_autoptr (GSList) files = g_slist_append (g_slist_append (NULL, before), after);

  gdk_clipboard_set (gtk_widget_get_clipboard (ui_get_window ()), GDK_TYPE_FILE_LIST, files);
  activate ("report.paste");
  assert_shows (ui_get_window (), "Opened 2 files");
  assert_shows (ui_get_window (), "4,000 weight");

  ui_click_text (ui_get_window (), "Compare");
  assert_shows (ui_get_window (), "2 times as much cost");
  g_assert_cmpint (count_tabs (), ==, 3);
}

static void
test_start_page (void)
{
  test_several_files ();
  ui_send ("key ctrl+w ctrl+w ctrl+w");
  assert_shows (ui_get_window (), "Recent Comparisons");

  ui_click_text (ui_get_window (), "before.folded → after.folded");
  assert_shows (ui_get_window (), "2 times as much cost");
}

static void
test_uri (void)
{
  gtk_widget_activate_action (ui_get_window (), "win.open-uri", "s",
                              "resource:///app/fireside/Fireside/example/example.perf.gz");
  assert_shows (ui_get_window (), "4,345 samples");
}

static void
test_remembered (void)
{
  g_autoptr (GFile) file = g_file_new_for_path (test_get_fixture (TEST_SHOP));
  g_autofree char *uri = g_file_get_uri (file);

  test_wait_until (gtk_recent_manager_has_item (gtk_recent_manager_get_default (), uri));

  activate ("tab.icicle");
  g_assert_true (g_settings_get_boolean (fireside_get_settings (), "icicle"));
  ui_open (TEST_TWO_RUNS);
  g_assert_true (fireside_view_state_is_on (fireside_document_get_state (ui_get_document ()),
                                            FIRESIDE_ICICLE));

  gtk_widget_activate_action (ui_get_window (), "app.style", "s", "dark");
  g_assert_true (adw_style_manager_get_dark (adw_style_manager_get_default ()));
  g_settings_reset (fireside_get_settings (), "style");
}

static void
test_sort_by_menu (void)
{
  ui_send ("key ctrl+3");
  gtk_widget_activate_action (ui_get_window (), "tab.sort", "u", 0);
  assert_names ("copy lex main paint parse render");
  gtk_widget_activate_action (ui_get_window (), "tab.sort", "u", 0);
  assert_names ("render parse paint main lex copy");
}

/* Warnings are fatal. */
static void
test_shortcuts_window (void)
{
  GtkWidget *shortcuts;

  ui_send ("key ctrl+question");
  shortcuts = GTK_WIDGET (
      gtk_application_window_get_help_overlay (GTK_APPLICATION_WINDOW (ui_get_window ())));
  assert_shows (shortcuts, "Copy the picture");
  gtk_window_close (GTK_WINDOW (shortcuts));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  ui_init ();
  ui_add_test ("/open/reload", NULL, test_reload);
  ui_add_test ("/open/paste-text", NULL, test_paste_text);
  ui_add_test ("/open/several-files", NULL, test_several_files);
  ui_add_test ("/open/start-page", NULL, test_start_page);
  ui_add_test ("/open/uri", NULL, test_uri);
  ui_add_test ("/open/remembered", TEST_SHOP, test_remembered);
  ui_add_test ("/open/sort-by-menu", TEST_SHOP, test_sort_by_menu);
  ui_add_test ("/open/shortcuts-window", NULL, test_shortcuts_window);
  return g_test_run ();
}
