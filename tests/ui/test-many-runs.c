/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gstdio.h>

#include "ui/ui-util.h"

#define N_RUNS 8

typedef struct
{
  char *folder;
  GFile *files[N_RUNS];
} Runs;

/* From the run @first_slow to the one before @end_slow, "solve" costs 30,000 in place of 10,000. */
static Runs
write_runs (guint first_slow, guint end_slow)
{
  Runs runs = { g_dir_make_tmp (NULL, NULL) };

  for (guint i = 0; i < N_RUNS; i++)
    {
      g_autofree char *name = g_strdup_printf ("run%u.folded", i + 5);
      g_autofree char *text = g_strdup_printf ("main;solve %u\nmain;read 20000\nmain;write 10000\n",
                                               i >= first_slow && i < end_slow ? 30000 : 10000);

      runs.files[i] = g_file_new_build_filename (runs.folder, name, NULL);
      g_assert_true (g_file_set_contents (g_file_peek_path (runs.files[i]), text, -1, NULL));
    }
  return runs;
}

static void
remove_runs (Runs *runs)
{
  for (guint i = 0; i < N_RUNS; i++)
    {
      g_file_delete (runs->files[i], NULL, NULL);
      g_object_unref (runs->files[i]);
    }
  g_rmdir (runs->folder);
  g_free (runs->folder);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Runs, remove_runs)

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

static void
test_step (void)
{
  g_auto (Runs) runs = write_runs (5, N_RUNS);
  guint n_runs;

  open_files (runs.files, N_RUNS);
  assert_shows (ui_get_window (), "Step at run10. 50% more");
  ui_settle ();
  g_assert_cmpstr (fireside_document_get_state (ui_get_document ())->view->id, ==, "trend");

  ui_click_text (ui_get_window (), "+50%\u2002run10");
  assert_shows (ui_get_window (), "solve costs 3 times as much|+20,000");
  ui_settle ();
  fireside_analysis_get_runs (fireside_document_get_analysis (ui_get_document ()), &n_runs);
  g_assert_cmpuint (n_runs, ==, N_RUNS);
  g_assert_cmpuint (fireside_document_get_query (ui_get_document ())->n_base, ==, 5);
  g_assert_cmpuint (fireside_document_get_query (ui_get_document ())->n_new, ==, 3);
}

static void
test_balance (void)
{
  g_auto (Runs) runs = write_runs (2, 3);

  open_files (runs.files, N_RUNS);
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
  g_auto (Runs) runs = write_runs (1, 2);

  open_files (runs.files, 2);
  assert_shows (ui_get_window (), "60,000 weight");
  ui_settle ();
  ui_click_text (ui_get_window (), "Add Up");
  assert_shows (ui_get_window (), "100,000 weight");
}

static void
test_unreadable (void)
{
  g_auto (Runs) runs = write_runs (0, 0);

  g_file_set_contents (g_file_peek_path (runs.files[3]), "No profile.\n", -1, NULL);
  open_files (runs.files, N_RUNS);
  assert_shows (ui_get_window (), "run8.folded: ");
  ui_wait_for_paint ();
  ui_click_text (ui_get_window (), "Leave Out Unreadable Files");
  assert_shows (ui_get_window (), "No step in 7 runs");
}

static void
test_unlike (void)
{
  g_auto (Runs) runs = write_runs (0, 0);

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
  ui_add_test ("/many-runs/step", NULL, test_step);
  ui_add_test ("/many-runs/balance", NULL, test_balance);
  ui_add_test ("/many-runs/add-up-two", NULL, test_add_up_two);
  ui_add_test ("/many-runs/unreadable", NULL, test_unreadable);
  ui_add_test ("/many-runs/unlike", NULL, test_unlike);
  return g_test_run ();
}
