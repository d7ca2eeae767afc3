/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <signal.h>

#include "document/fireside-export-task.h"
#include "document/fireside-output-tail.h"
#include "ui/shell/fireside-record-dialog.h"
#include "ui/ui-util.h"

static char *folder;

/* The open dialog, or NULL. */
static GtkWidget *
get_dialog (void)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (GList *link = windows; link != NULL; link = link->next)
    if (FIRESIDE_IS_RECORD_DIALOG (link->data))
      return link->data;
  return NULL;
}

static gpointer
get_child (const char *name)
{
  return gtk_widget_get_template_child (get_dialog (), FIRESIDE_TYPE_RECORD_DIALOG, name);
}

static void
press (const char *label)
{
  GtkWidget *button =
      gtk_widget_get_ancestor (ui_find_text (get_dialog (), label), GTK_TYPE_BUTTON);

  g_assert_true (gtk_widget_is_sensitive (button));
  g_signal_emit_by_name (button, "clicked");
}

static void
fill_in (const char *command, const char *environment, const char *build)
{
  g_assert_true (gtk_widget_activate_action (ui_get_window (), "win.record", NULL));
  gtk_editable_set_text (get_child ("command"), command);
  gtk_editable_set_text (get_child ("folder"), folder);
  gtk_editable_set_text (get_child ("environment"), environment);
  gtk_editable_set_text (get_child ("build"), build);
}

static char *
read_output (void)
{
  char *text;

  g_object_get (gtk_text_view_get_buffer (get_child ("output")), "text", &text, NULL);
  return text;
}

/* The number after @prefix in the output, or 0. */
static int
read_number (const char *prefix)
{
  g_autofree char *text = read_output ();
  g_auto (GStrv) parts = g_strsplit (text, prefix, 2);

  return g_strv_length (parts) == 2 ? (int) g_ascii_strtoll (parts[1], NULL, 10) : 0;
}

static void
await_tab (void)
{
  test_wait_until (get_dialog () == NULL);
  g_assert_nonnull (test_await_presentation (ui_get_document ()));
  ui_settle ();

  /* Weston does not give the keyboard back when a dialog closes. */
  if (ui_is_under_weston ())
    {
      ui_point_at (ui_get_window (), &GRAPHENE_RECT_INIT (190, 3, 0, 0));
      ui_send ("click 1");
    }
}

static gboolean
skip_without_perf (void)
{
  g_autofree char *obstacle = fireside_profiler_find_obstacle (fireside_profiler_find ("perf"));

  if (obstacle != NULL)
    g_test_skip (obstacle);
  return obstacle != NULL;
}

/* The program spends a third of a second of CPU time in a function of that name. The linker
 * gives programs the same build id if they differ only in a name of the same length. */
static void
write_program (const char *function)
{
  g_autofree char *path = g_build_filename (folder, "slow.c", NULL);
  g_autofree char *text = g_strdup_printf (
      "#include <time.h>\n"
      "void %s (void) { while (clock () < CLOCKS_PER_SEC / 3) for (int i = 0; i < 99999; i++); }\n"
      "int main (void) { %s (); }\n",
      function, function);

  g_assert_true (g_file_set_contents (path, text, -1, NULL));
}

static void
test_again (void)
{
  g_autoptr (GPtrArray) files = NULL;

  if (skip_without_perf ())
    return;

  write_program ("first_version");
  fill_in ("./slow", "SOURCE=slow.c", "cc -o slow $SOURCE");
  press ("Record");
  await_tab ();
  ui_send ("key ctrl+3");
  assert_shows (ui_get_window (), "first_version");

  write_program ("second_version");
  ui_send ("key F7");
  test_wait_until (fireside_document_get_origins (ui_get_document ())->len == 2);
  await_tab ();

  /* The base stays the first run, whose binary is long gone. */
  write_program ("the_third_version");
  ui_click (ui_find_by_tooltip ("Record Again and Compare"));
  test_wait_until (adw_tab_view_get_n_pages (ui_find ("AdwTabView")) == 3);
  await_tab ();
  g_assert_cmpuint (fireside_document_get_run_list (ui_get_document ())->members->len, ==, 2);
  for (guint run = 0; run < 2; run++)
    {
      g_autoptr (GPtrArray) runs = g_ptr_array_new ();
      g_autoptr (FiresideAnalysis) analysis = NULL;

      g_ptr_array_add (
          runs, fireside_run_list_get (fireside_document_get_run_list (ui_get_document ()), run)
                    ->profile);
      analysis = test_analyse (runs, 0, NULL);
      g_assert_cmpfloat (test_get_self (analysis, run == 0 ? "first_version" : "the_third_version"),
                         >, 0);
    }

  files = fireside_document_list_files (ui_get_document ());
  g_assert_cmpuint (files->len, ==, 2);
  g_assert_false (g_file_equal (files->pdata[0], files->pdata[1]));

  /* A file that came from elsewhere has no command. */
  ui_open (TEST_SHOP);
  g_assert_false (
      g_action_group_get_action_enabled (G_ACTION_GROUP (ui_get_window ()), "record-again"));

  /* The environment is not stored. */
  gtk_widget_activate_action (ui_get_window (), "win.record", NULL);
  g_assert_cmpstr (gtk_editable_get_text (get_child ("command")), ==, "./slow");
  g_assert_cmpstr (gtk_editable_get_text (get_child ("environment")), ==, "");
  press ("Cancel");
}

static void
test_failure (void)
{
  if (skip_without_perf ())
    return;

  fill_in ("echo said $WORD; i=0; while [ $i -lt 50000 ]; do i=$((i+1)); done; exit 3",
           "WORD='42 times'", "");
  press ("Record");
  assert_shows (get_dialog (), "failed with status 3");
  g_assert_cmpint (read_number ("said "), ==, 42);
  press ("Open Anyway");
  await_tab ();
}

static void
test_stop (void)
{
  if (skip_without_perf ())
    return;

  fill_in ("i=0; while :; do i=$((i+1)); [ $i = 50000 ] && echo pid $$; done", "", "");
  press ("Record");
  test_wait_until (read_number ("pid ") > 0);
  press ("Stop");
  await_tab ();
}

static void
assert_cancel_ends (const char *command, const char *build)
{
  int pid;

  fill_in (command, "", build);
  press ("Record");
  test_wait_until ((pid = read_number ("pid ")) > 0);
  press ("Cancel");
  test_wait_until (kill (pid, 0) != 0);
  g_assert_null (fireside_window_get_tab (FIRESIDE_WINDOW (ui_get_window ())));
}

static void
test_cancel (void)
{
  assert_cancel_ends ("true", "sleep 600 & echo pid $!; wait");
  if (!skip_without_perf ())
    assert_cancel_ends ("sleep 600 & echo pid $!; wait", "");
}

static void
test_quit (void)
{
  int pid;

  if (skip_without_perf ())
    return;

  fill_in ("sleep 600 & echo pid $!; wait", "", "");
  press ("Record");
  test_wait_until ((pid = read_number ("pid ")) > 0);
  g_action_group_activate_action (G_ACTION_GROUP (g_application_get_default ()), "quit", NULL);
  test_wait_until (kill (pid, 0) != 0 && get_dialog () == NULL);
  ui_open_window ();
}

static void
test_refusals (void)
{
  fill_in ("true", "", "echo line 7; exit 2");
  press ("Record");
  assert_shows (get_dialog (), "The build failed with status 2");
  g_assert_cmpint (read_number ("line "), ==, 7);

  press ("Edit");
  gtk_editable_set_text (get_child ("environment"), "VERBOSE");
  press ("Record");
  assert_shows (get_dialog (), "“VERBOSE” in the environment is not of the form NAME=value");
  press ("Cancel");
}

static void
test_remedy (void)
{
  g_autofree char *path = g_strdup (g_getenv ("PATH"));
  g_auto (GValue) copied = G_VALUE_INIT;

  g_setenv ("PATH", folder, TRUE);
  fill_in ("/bin/true", "", "");
  g_setenv ("PATH", path, TRUE);
  assert_shows (get_dialog (), "perf is not installed");

  gtk_widget_activate_action (get_dialog (), "record.copy-problem", NULL);
  gdk_content_provider_get_value (
      gdk_clipboard_get_content (gtk_widget_get_clipboard (get_dialog ())),
      g_value_init (&copied, G_TYPE_STRING), NULL);
  g_assert_cmpstr (g_value_get_string (&copied), ==, "sudo apt install linux-perf");
  press ("Cancel");
}

static void
test_output_tail (void)
{
  g_autoptr (FiresideOutputTail) tail = fireside_output_tail_new ();
  g_autofree char *text = NULL;
  g_autofree char *flooded = NULL;

  for (const char *at = "\033[1;31mgrün\033[0m\r\n10%\r99%\rdone\n"; *at != 0; at++)
    fireside_output_tail_add (tail, at, 1);
  text = fireside_output_tail_dup_text (tail);
  g_assert_cmpstr (text, ==, "grün\ndone\n");

  for (guint i = 0; i < FIRESIDE_OUTPUT_TAIL_SIZE; i++)
    fireside_output_tail_add (tail, "y\n", 2);
  flooded = fireside_output_tail_dup_text (tail);
  g_assert_true (g_str_has_prefix (flooded, "…y\n"));
  g_assert_cmpuint (strlen (flooded), ==, strlen ("…") + FIRESIDE_OUTPUT_TAIL_SIZE);
}

int
main (int argc, char **argv)
{
  int status;

  g_test_init (&argc, &argv, NULL);

  /* This takes in the recordings, and perf's cache of binaries. */
  folder = g_dir_make_tmp (NULL, NULL);
  g_setenv ("HOME", folder, TRUE);
  g_setenv ("XDG_DATA_HOME", folder, TRUE);

  ui_init ();
  ui_add_test ("/record/again", NULL, test_again);
  ui_add_test ("/record/failure", NULL, test_failure);
  ui_add_test ("/record/stop", NULL, test_stop);
  ui_add_test ("/record/cancel", NULL, test_cancel);
  ui_add_test ("/record/quit", NULL, test_quit);
  ui_add_test ("/record/refusals", NULL, test_refusals);
  ui_add_test ("/record/remedy", NULL, test_remedy);
  g_test_add_func ("/record/output-tail", test_output_tail);
  status = g_test_run ();

  g_spawn_sync (NULL, (char *[]){ "rm", "-r", folder, NULL }, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
                NULL, NULL, NULL, NULL);
  return status;
}
