/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/ui-util.h"

#define START_PAGE "See Where the Cost Is"
#define NO_REPORT "The text is not a report in any format that Fireside reads"

static void
test_example (void)
{
  assert_shows (ui_get_window (), START_PAGE);
  ui_click_text (ui_get_window (), "Try an Example");
  g_assert_nonnull (test_await_presentation (ui_get_document ()));
  ui_settle ();
  assert_shows (ui_find ("FiresideDetails"), "Largest Self Costs");
}

static void
test_errors (void)
{
  assert_shows (ui_get_window (), "Could Not Open “prose.txt”|" NO_REPORT);
  ui_open ("views/<b>&missing");
  assert_shows (ui_get_window (), "Could Not Open “<b>&missing”|The file does not exist");
}

static void
test_refusal (void)
{
  fireside_document_set_metric (ui_get_document (), "<joules>");
  assert_shows (ui_get_window (), "There is no metric “<joules>”");
}

static void
test_cancel (void)
{
  g_autoptr (GOutputStream) writer = NULL;
  FiresideDocument *document = test_start_stalled_document (&writer);

  fireside_window_add_document (FIRESIDE_WINDOW (ui_get_window ()), document);
  g_object_unref (document);
  assert_shows (ui_get_window (), "Reading “pipe”");
  ui_settle ();

  ui_click_text (ui_get_window (), "Cancel");
  assert_shows (ui_get_window (), START_PAGE);
  test_wait_for_hang_up (writer);
}

static void
test_close_tab (void)
{
  GWeakRef tab, document, profile;

  ui_open (TEST_SHOP);
  g_weak_ref_init (&tab, ui_find ("FiresideTab"));
  g_weak_ref_init (&document, ui_get_document ());
  g_weak_ref_init (
      &profile,
      fireside_run_list_get (fireside_document_get_run_list (ui_get_document ()), 0)->profile);

  ui_send ("key Up ctrl+2");
  ui_send ("key ctrl+3");
  assert_names ("paint copy lex parse [main] render");
  ui_send ("key ctrl+w");
  test_wait_for_finalize (&tab);
  test_wait_for_finalize (&document);
  test_wait_for_finalize (&profile);

  /* The keys now belong to the tab that is left. */
  g_assert_cmpstr (gtk_window_get_title (GTK_WINDOW (ui_get_window ())), ==, "two-runs.folded");
  ui_send ("key ctrl+3");
  assert_shows (ui_find ("GtkColumnView"), "\nnew|0|60|+60|");
}

static void
assert_menu (const char *tooltip, const char *item)
{
  GtkMenuButton *button = ui_find_by_tooltip (tooltip);

  gtk_menu_button_popup (button);
  assert_shows (GTK_WIDGET (gtk_menu_button_get_popover (button)), item);
  gtk_menu_button_popdown (button);
  ui_settle ();
}

static void
test_menus (void)
{
  assert_menu ("Main Menu", "About Fireside");
  assert_menu ("Export", "Copy as Markdown");
  assert_menu ("View Options", "Root at the Top");
  ui_send ("key ctrl+3");
  assert_menu ("View Options", "Sort By");
}

static void
test_narrow (void)
{
  GtkWidget *bar = ui_find ("AdwViewSwitcherBar");

  if (ui_is_under_weston ())
    {
      g_test_skip ("The kiosk shell gives a window no say in its size");
      return;
    }

  gtk_window_set_default_size (GTK_WINDOW (ui_get_window ()), 600, 500);
  assert_shows (bar, "Call Tree");
  ui_settle ();
  ui_click_text (bar, "Functions");
  g_assert_cmpstr (fireside_document_get_state (ui_get_document ())->view->id, ==, "functions");

  gtk_window_set_default_size (GTK_WINDOW (ui_get_window ()), 1240, 760);
  assert_shows (ui_find ("AdwViewSwitcherTitle"), "Call Tree");
  test_wait_until (gtk_widget_get_height (bar) == 0);
}

static void
assert_exit (const char *fixture, int status, const char *message)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *printed = NULL;
  g_autoptr (GSubprocess) process =
      g_subprocess_new (G_SUBPROCESS_FLAGS_STDERR_PIPE, &error,
                        g_test_get_filename (G_TEST_BUILT, "..", "src", "ui", "fireside", NULL),
                        "--quit-after-draw", test_get_fixture (fixture), NULL);

  g_assert_no_error (error);
  g_assert_true (g_subprocess_communicate_utf8 (process, NULL, NULL, NULL, &printed, NULL));
  g_test_message ("%s", printed);
  g_assert_true (g_subprocess_get_if_exited (process));
  g_assert_cmpint (g_subprocess_get_exit_status (process), ==, status);
  if (message != NULL)
    g_assert_nonnull (strstr (printed, message));
}

static void
test_quit_after_draw (void)
{
  assert_exit (TEST_SHOP, 0, NULL);
  assert_exit (TEST_PROSE, 2, "fireside: prose.txt: " NO_REPORT);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  ui_init ();
  ui_add_test ("/window/example", NULL, test_example);
  ui_add_test ("/window/errors", TEST_PROSE, test_errors);
  ui_add_test ("/window/refusal", TEST_SHOP, test_refusal);
  ui_add_test ("/window/cancel", NULL, test_cancel);
  ui_add_test ("/window/close-tab", TEST_TWO_RUNS, test_close_tab);
  ui_add_test ("/window/menus", TEST_SHOP, test_menus);
  ui_add_test ("/window/narrow", TEST_SHOP, test_narrow);
  g_test_add_func ("/window/quit-after-draw", test_quit_after_draw);
  return g_test_run ();
}
