/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gstdio.h>

#include "ui/ui-util.h"
#include "ui/widgets/fireside-picture-widget.h"

static void
open_files (GFile **files, guint n_files)
{
  fireside_window_open_files (FIRESIDE_WINDOW (ui_get_window ()), files, n_files);
}

static int
count_tabs (void)
{
  return adw_tab_view_get_n_pages (ui_find ("AdwTabView"));
}

/* The trend is drawn again before the document has caught up with the change of view. */
static void
test_back_to_trend (void)
{
  g_auto (UiRuns) runs = ui_write_runs (5, UI_N_RUNS);
  guint n_spots;

  open_files (runs.files, UI_N_RUNS);
  test_await_presentation (ui_get_document ());
  ui_settle ();
  n_spots = fireside_picture_widget_get_picture (ui_find ("FiresidePictureWidget"))->spots->len;

  for (const FiresideView *const *view = fireside_view_get_all (); *view != NULL; view++)
    {
      GtkWidget *trend = ui_find ("FiresidePictureWidget");

      fireside_tab_set_view (ui_find ("FiresideTab"), *view);
      ui_settle ();
      gtk_widget_measure (trend, GTK_ORIENTATION_VERTICAL, 700, NULL, NULL, NULL, NULL);
      fireside_tab_set_view (ui_find ("FiresideTab"), fireside_view_find ("trend"));
      ui_settle ();
      g_assert_cmpuint (
          fireside_picture_widget_get_picture (FIRESIDE_PICTURE_WIDGET (trend))->spots->len, ==,
          n_spots);
    }
}

static void
test_step (void)
{
  g_auto (UiRuns) runs = ui_write_runs (5, UI_N_RUNS);
  guint n_runs;

  open_files (runs.files, UI_N_RUNS);
  assert_shows (ui_get_window (), "Step at run10. 50% more");
  ui_settle ();
  g_assert_cmpstr (fireside_document_get_state (ui_get_document ())->view->id, ==, "trend");

  ui_click_text (ui_get_window (), "+50%\u2002run10");
  assert_shows (ui_get_window (), "solve costs 3 times as much|+20,000");
  ui_settle ();
  fireside_analysis_get_runs (fireside_document_get_analysis (ui_get_document ()), &n_runs);
  g_assert_cmpuint (n_runs, ==, UI_N_RUNS);
  g_assert_cmpuint (fireside_document_get_query (ui_get_document ())->n_base, ==, 5);
  g_assert_cmpuint (fireside_document_get_query (ui_get_document ())->n_new, ==, 3);
}

static void
test_balance (void)
{
  g_auto (UiRuns) runs = ui_write_runs (2, 3);

  open_files (runs.files, UI_N_RUNS);
  assert_shows (ui_get_window (), "340,000 weight");
  ui_settle ();
  ui_choose ("How to Read the Runs", "Add Up");
  assert_shows (ui_get_window (), "run7 spends 2.4 times the mean in solve");
  ui_settle ();
  ui_click_text (ui_get_window (), "Show Balance");
  assert_shows (ui_get_window (), "\nsolve|17,500|");
  g_assert_cmpint (count_tabs (), ==, 1);
}

static void
test_add_up_two (void)
{
  g_auto (UiRuns) runs = ui_write_runs (1, 2);

  open_files (runs.files, 2);
  assert_shows (ui_get_window (), "60,000 weight");
  ui_settle ();
  ui_click_text (ui_get_window (), "Add Up");
  assert_shows (ui_get_window (), "100,000 weight");
}

static void
test_unreadable (void)
{
  g_auto (UiRuns) runs = ui_write_runs (0, 0);

  g_file_set_contents (g_file_peek_path (runs.files[3]), "No profile.\n", -1, NULL);
  open_files (runs.files, UI_N_RUNS);
  assert_shows (ui_get_window (), "run8.folded: ");
  ui_wait_for_paint ();
  ui_click_text (ui_get_window (), "Leave Out Unreadable Files");
  assert_shows (ui_get_window (), "No step in 7 runs");
}

static void
test_unlike (void)
{
  g_auto (UiRuns) runs = ui_write_runs (0, 0);

  g_file_set_contents (g_file_peek_path (runs.files[2]),
                       "# callgrind format\nevents: Ir\nfn=main\n1 500\n", -1, NULL);
  open_files (runs.files, 3);
  assert_shows (ui_get_window (), "Opened 3 files");
  g_assert_cmpint (count_tabs (), ==, 3);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  ui_init ();
  ui_add_test ("/many-runs/back-to-trend", NULL, test_back_to_trend);
  ui_add_test ("/many-runs/step", NULL, test_step);
  ui_add_test ("/many-runs/balance", NULL, test_balance);
  ui_add_test ("/many-runs/add-up-two", NULL, test_add_up_two);
  ui_add_test ("/many-runs/unreadable", NULL, test_unreadable);
  ui_add_test ("/many-runs/unlike", NULL, test_unlike);
  return g_test_run ();
}
