/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/flame/fireside-flame-widget.h"
#include "ui/ui-util.h"

/* Under main. Before: parse 1,000, draw 600, check 400. After: parse 3,400, draw 600. */
#define BEFORE "compare/before.folded"
#define AFTER "compare/after.folded"
#define WORSE "2 times as much cost: parse costs 3.4 times as much"

#define assert_verdict(want) assert_shows (ui_find ("FiresideVerdictBar"), want)

static void
activate (const char *action, const char *parameter)
{
  gtk_widget_activate_action (ui_get_window (), action, parameter != NULL ? "s" : NULL, parameter);
  ui_settle ();
}

static void
compare_with (const char *fixture)
{
  g_autofree char *uri = g_filename_to_uri (test_get_fixture (fixture), NULL, NULL);

  activate ("win.compare-uri", uri);
  test_await_presentation (ui_get_document ());
  ui_settle ();
}

/* In the last panel that draws it. */
static graphene_rect_t
find_frame (const char *path)
{
  guint32 node = test_find_node (
      fireside_document_get_part (ui_get_document (), &fireside_flame_tree_part), path);
  graphene_rect_t box = { 0 };

  fireside_flame_widget_locate (ui_find ("FiresideFlameWidget"), node, &box);
  return box;
}

static void
assert_widths (const char *path, const char *other, double ratio)
{
  g_assert_cmpfloat_with_epsilon (find_frame (path).size.width / find_frame (other).size.width,
                                  ratio, 0.02);
}

/* A checksum of the pixels that the flame widget draws in @area. */
static char *
photograph (graphene_rect_t area)
{
  GtkWidget *flame = ui_find ("FiresideFlameWidget");
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  g_autoptr (GskRenderNode) node = NULL;
  g_autoptr (GdkTexture) texture = NULL;
  g_autoptr (GBytes) png = NULL;

  GTK_WIDGET_GET_CLASS (flame)->snapshot (flame, snapshot);
  node = gtk_snapshot_free_to_node (snapshot);
  texture = gsk_renderer_render_texture (gtk_native_get_renderer (GTK_NATIVE (ui_get_window ())),
                                         node, &area);
  png = gdk_texture_save_to_png_bytes (texture);
  return g_compute_checksum_for_bytes (G_CHECKSUM_SHA1, png);
}

static void
assert_redrawn (graphene_rect_t area, char *earlier)
{
  g_autofree char *now = photograph (area);

  g_assert_cmpstr (now, !=, earlier);
  g_free (earlier);
}

static void
test_menu (void)
{
  ui_open (BEFORE);
  ui_click (ui_find_by_tooltip ("Compare"));
  assert_shows (ui_find ("GtkPopoverMenu"), "Open Tabs|after.folded");
  ui_send ("key Return");
  test_wait_until (ui_try_find (ui_get_window (), "FiresideVerdictBar") != NULL);
  assert_verdict (WORSE);

  ui_click (ui_find_by_tooltip ("Swap Base and New"));
  assert_verdict ("50% less cost: parse costs 71% less");
  ui_choose ("Mode", "Shares");
  assert_verdict ("Shares differ: ");
  assert_verdict ("Shares of each run");
}

static void
test_runs (void)
{
  compare_with (AFTER);
  compare_with (BEFORE);
  assert_verdict ("No change");

  ui_click (ui_find_by_tooltip ("Rename and Choose Runs"));
  gtk_editable_set_text (ui_try_find (ui_find ("FiresideRunsPopover"), "GtkEntry"), "<old>");
  assert_shows (ui_get_window (), "<old>");

  /* The first run joins the last, and the one between them becomes the base. */
  g_signal_emit_by_name (
      gtk_widget_get_parent (ui_find_text (ui_find ("FiresideRunsPopover"), "New")), "clicked");
  assert_verdict ("50% less cost");
  assert_verdict ("tested against the spread between runs");
  ui_send ("key Escape");
}

static void
test_hide_noise (void)
{
  compare_with (AFTER);
  activate ("tab.view", "functions");
  assert_names ("parse main check draw");
  ui_click_text (ui_get_window (), "Hide Noise");
  assert_names ("parse main check");
}

static void
test_cause (void)
{
  compare_with (AFTER);
  activate ("tab.view", "functions");
  ui_click (ui_try_find (ui_find ("FiresideVerdictBar"), "GtkButton"));
  assert_names ("[parse] main check draw");
  assert_shows (ui_find ("FiresideDetails"), "1,000 → 3,400 in its own code");
}

static void
select_function (const char *name)
{
  FiresideDocument *document = ui_get_document ();

  fireside_document_select (document,
                            test_find_function (fireside_document_get_analysis (document), name));
  ui_settle ();
}

static void
test_pair_and_part (void)
{
  g_autoptr (GList) windows = NULL;

  compare_with (AFTER);
  activate ("tab.view", "functions");
  select_function ("draw");
  activate ("tab.part", NULL);
  assert_shows (ui_find ("FiresideFilterBar"), "Parted: draw");
  assert_shows (ui_find ("FiresideFunctionsPage"), "+600|new");

  select_function ("check");
  activate ("tab.pair", NULL);
  windows = gtk_window_list_toplevels ();
  for (GList *window = windows; window != NULL; window = window->next)
    if (g_str_equal (G_OBJECT_TYPE_NAME (window->data), "FiresidePairDialog"))
      {
        assert_shows (window->data, "draw #1|0 → 600");
        ui_click_text (window->data, "draw #1");
      }
  assert_shows (ui_find ("FiresideFunctionsPage"), "check → draw #1|400|600");
}

static void
test_side_by_side (void)
{
  GtkWidget *flame;
  graphene_rect_t left, draw;
  char *unhovered;

  compare_with (AFTER);
  activate ("tab.view", "side-by-side");
  flame = ui_find ("FiresideFlameWidget");
  left = GRAPHENE_RECT_INIT (0, 0, find_frame ("").origin.x - 2,
                             (float) gtk_widget_get_height (flame));

  /* Only the base has check, so these two are in different panels. */
  assert_widths ("main;check", "main;draw", 400.0 / 600);
  g_assert_cmpfloat (find_frame ("main;check").origin.x, <, left.size.width);

  unhovered = photograph (left);
  draw = find_frame ("main;draw");
  ui_point_at (flame, &draw);
  ui_settle ();
  assert_redrawn (left, unhovered);

  ui_double_click_here ();
  assert_widths ("main;draw", "", 1);
  g_assert_cmpfloat (find_frame ("main;check").size.width, ==, 0);

  ui_click (ui_find_by_tooltip ("Zoom All the Way Out"));
  activate ("tab.stacked", NULL);
  g_assert_cmpfloat (find_frame ("main;check").origin.y, <, find_frame ("main;draw").origin.y);
  assert_widths ("main;check", "main;draw", 400.0 / 600);
}

static void
test_difference (void)
{
  char *by_total;

  compare_with (AFTER);
  activate ("tab.view", "diff");
  assert_shows (ui_find ("FiresideFlamePane"), "more total cost in after");
  assert_widths ("main;check", "main", 400.0 / 4400);

  by_total = photograph (find_frame ("main"));
  activate ("tab.by-self", NULL);
  assert_shows (ui_find ("FiresideFlamePane"), "more self cost in after");
  assert_redrawn (find_frame ("main"), by_total);

  activate ("tab.changes-only", NULL);
  assert_widths ("main;check", "main", 400.0 / 2800);
  assert_widths ("main;draw", "main", 0);
}

/* With no window manager, the source lies over the corner of the window. */
static void
test_drop (void)
{
  g_autoptr (GFile) file = g_file_new_for_path (test_get_fixture (AFTER));
  g_autoptr (GdkContentProvider) content =
      gdk_content_provider_new_typed (GDK_TYPE_FILE_LIST, &(GSList){ file });
  GtkWidget *source = g_object_new (GTK_TYPE_WINDOW, "decorated", FALSE, "default-width", 200,
                                    "default-height", 200, NULL);

  gtk_widget_add_controller (source, g_object_new (GTK_TYPE_DRAG_SOURCE, "content", content, NULL));
  gtk_window_present (GTK_WINDOW (source));
  ui_settle ();

  ui_send ("mousemove 50 50 mousedown 1 sleep 0.2");
  for (int i = 0; i < 8; i++)
    ui_send ("mousemove_relative 45 45 sleep 0.05");
  ui_send ("mouseup 1");
  assert_shows (ui_get_window (), WORSE);
  gtk_window_destroy (GTK_WINDOW (source));
}

static int
start_comparing (const char *base, const char *new)
{
  g_autoptr (GSubprocess) process = g_subprocess_new (
      G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL,
      g_test_get_filename (G_TEST_BUILT, "..", "src", "ui", "fireside", NULL), "--quit-after-draw",
      "--compare", test_get_fixture (base), test_get_fixture (new), NULL);

  g_assert_true (g_subprocess_wait (process, NULL, NULL));
  return g_subprocess_get_exit_status (process);
}

static void
test_narrow (void)
{
  for (const FiresideView *const *view = fireside_view_get_all (); *view != NULL; view++)
    {
      int least;

      gtk_widget_activate_action (ui_get_window (), "tab.view", "s", (*view)->id);
      ui_settle ();
      gtk_widget_measure (ui_get_window (), GTK_ORIENTATION_HORIZONTAL, -1, &least, NULL, NULL,
                          NULL);
      g_assert_cmpint (least, <=, 720);
    }
}

static void
test_option (void)
{
  g_assert_cmpint (start_comparing (BEFORE, AFTER), ==, 0);
  g_assert_cmpint (start_comparing (TEST_PROSE, AFTER), ==, 2);
}

/* What matters is that the window then takes its document along. */
static void
test_close_under_popover (void)
{
  ui_click (ui_find_by_tooltip ("Rename and Choose Runs"));
  assert_shows (ui_find ("FiresideRunsPopover"), "Base");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  ui_init ();
  ui_add_test ("/compare/menu", AFTER, test_menu);
  ui_add_test ("/compare/runs", BEFORE, test_runs);
  ui_add_test ("/compare/hide-noise", BEFORE, test_hide_noise);
  ui_add_test ("/compare/cause", BEFORE, test_cause);
  ui_add_test ("/compare/pair-and-part", BEFORE, test_pair_and_part);
  ui_add_test ("/compare/side-by-side", BEFORE, test_side_by_side);
  ui_add_test ("/compare/difference", BEFORE, test_difference);

  /* The kiosk shell cannot show two windows to drag between. */
  if (!ui_is_under_weston ())
    ui_add_test ("/compare/drop", BEFORE, test_drop);
  g_test_add_func ("/compare/option", test_option);
  ui_add_test ("/compare/narrow", TEST_TWO_RUNS, test_narrow);
  ui_add_test ("/compare/close-under-popover", TEST_TWO_RUNS, test_close_under_popover);
  return g_test_run ();
}
