/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Presses real keys and moves the real pointer at random, with fixed seeds. Warnings are fatal, the
 * sanitizers watch, and the window must take everything along when it closes. */

#include "ui/ui-util.h"

#define N_MOVES 60

/* The pointer stays below the header bar, whose buttons open dialogs and other programs. */
#define HEADER_HEIGHT 50

static const char *const keys[] = {
  "ctrl+1",     "ctrl+2", "ctrl+3", "ctrl+4",       "ctrl+5",       "ctrl+6",    "ctrl+r",
  "ctrl+Tab",   "ctrl+f", "Escape", "Up",           "Down",         "Left",      "Right",
  "Home",       "End",    "Delete", "shift+Delete", "alt+Left",     "alt+Right", "ctrl+plus",
  "ctrl+minus", "ctrl+0", "a",      "BackSpace",    "F9",           "ctrl+g",    "ctrl+Return",
  "ctrl+u",     "ctrl+t", "ctrl+l", "ctrl+m",       "ctrl+shift+d", "ctrl+7",    "ctrl+8",
  "ctrl+9",     "ctrl+j", "ctrl+b", "ctrl+i",       "ctrl+k",       "Page_Down", "Page_Up",
};

static void
move_pointer (GRand *dice)
{
  GtkWidget *window = ui_get_window ();
  int x = g_rand_int_range (dice, 0, gtk_widget_get_width (window));
  int y = g_rand_int_range (dice, HEADER_HEIGHT, gtk_widget_get_height (window));

  ui_point_at (window, &GRAPHENE_RECT_INIT ((float) x, (float) y, 0, 0));
}

/* A view may ask for a missing file, and the monkey is not to browse the disk. */
static void
close_dialogs (void)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (GList *each = windows; each != NULL; each = each->next)
    if (GTK_IS_DIALOG (each->data) && gtk_widget_get_visible (each->data))
      {
        gtk_window_close (each->data);
        return;
      }
}

/* Clicks stay within the view, away from the header bar. */
static void
click (GRand *dice)
{
  GtkWidget *views = ui_find ("AdwViewStack");
  int x = g_rand_int_range (dice, 0, MAX (gtk_widget_get_width (views) / 2, 1));
  int y = g_rand_int_range (dice, 0, MAX (gtk_widget_get_height (views), 1));

  ui_point_at (views, &GRAPHENE_RECT_INIT ((float) x, (float) y, 0, 0));
  if (g_rand_int_range (dice, 0, 4) == 0)
    ui_double_click_here ();
  else
    ui_send (g_rand_boolean (dice) ? "mousedown 1 mouseup 1"
                                   : "mousedown 1 mousemove_relative 40 9 mouseup 1");
  ui_settle ();
  close_dialogs ();
}

static void
turn_wheel (GRand *dice)
{
  static const char *const turns[] = { "click 4", "click 5", "keydown ctrl click 4 keyup ctrl",
                                       "keydown ctrl click 5 keyup ctrl" };

  ui_point_at (ui_find ("AdwViewStack"), NULL);
  ui_send (turns[g_rand_int_range (dice, 0, G_N_ELEMENTS (turns))]);
}

/* With a @view, the monkey is led back to it every few moves. */
static void
play (guint32 seed, const char *view)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (seed);

  for (guint i = 0; i < (view != NULL ? N_MOVES / 3 : N_MOVES) * (g_test_slow () ? 20 : 1); i++)
    {
      g_autofree char *key =
          g_strconcat ("key ", keys[g_rand_int_range (dice, 0, G_N_ELEMENTS (keys))], NULL);

      if (view != NULL && i % 5 == 0)
        {
          fireside_tab_set_view (ui_find ("FiresideTab"), fireside_view_find (view));
          ui_settle ();
        }
      if (g_rand_int_range (dice, 0, 5) == 0)
        turn_wheel (dice);
      if (g_rand_boolean (dice))
        move_pointer (dice);
      if (g_rand_int_range (dice, 0, 3) == 0)
        click (dice);
      ui_send (key);
      test_await_presentation (ui_get_document ());
      ui_settle ();
      g_assert_nonnull (fireside_document_get_presentation (ui_get_document ()));
    }
}

static void
play_in_tabs (guint32 seed)
{
  ui_open (TEST_TWO_RUNS);
  ui_open ("views/threads.perf");
  play (seed, NULL);
}

static void
play_in_view (guint32 seed, const char *view)
{
  fireside_tab_set_view (ui_find ("FiresideTab"), fireside_view_find (view));
  ui_settle ();
  g_assert_cmpstr (fireside_document_get_state (ui_get_document ())->view->id, ==, view);
  play (seed, view);
}

static void
test_stacks (void)
{
  play_in_tabs (1);
}

static void
test_arcs (void)
{
  play_in_tabs (2);
}

static void
test_graph (void)
{
  play_in_view (3, "graph");
}

static void
test_timeline (void)
{
  play_in_view (4, "timeline");
}

static void
test_instructions (void)
{
  play_in_view (5, "asm");
}

static void
test_trend (void)
{
  g_auto (UiRuns) runs = ui_write_runs (5, UI_N_RUNS);

  fireside_window_open_files (FIRESIDE_WINDOW (ui_get_window ()), runs.files, UI_N_RUNS);
  test_await_presentation (ui_get_document ());
  play_in_view (6, "trend");
}

static void
test_saved (void)
{
  play (7, "flame");
}

static void
test_reload_under_pointer (void)
{
  FiresideDocument *before;

  ui_open (TEST_TWO_RUNS);
  ui_send ("key ctrl+Tab");
  before = ui_get_document ();
  ui_point_at (ui_find ("AdwTabBar"), NULL);
  ui_send ("key ctrl+r");
  test_await_presentation (ui_get_document ());
  g_assert_true (ui_get_document () != before);
  assert_shows (ui_find ("AdwTabBar"), "shop.perf|two-runs.folded");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  ui_init ();
  ui_add_test ("/monkey/reload-under-pointer", TEST_SHOP, test_reload_under_pointer);
  ui_add_test ("/monkey/stacks", TEST_SHOP, test_stacks);
  ui_add_test ("/monkey/arcs", "views/lines.callgrind", test_arcs);
  ui_add_test ("/monkey/graph", "views/lines.callgrind", test_graph);
  ui_add_test ("/monkey/timeline", "firefox/gecko.json", test_timeline);
  ui_add_test ("/monkey/instructions", "callgrind/unrolled.txt", test_instructions);
  ui_add_test ("/monkey/trend", NULL, test_trend);
  ui_add_test ("/monkey/saved", "fireside/version-1.fireside", test_saved);
  return g_test_run ();
}
