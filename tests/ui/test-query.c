/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/flame/fireside-flame-widget.h"
#include "ui/ui-util.h"

#define assert_selected(name)                                                                      \
  g_assert_cmpstr (test_get_selected_name (ui_get_document ()), ==, name)

static FiresideCallTree *
get_tree (const char *graph)
{
  return fireside_camera_get_tree (fireside_document_get_camera (ui_get_document (), graph));
}

static void
point_at (const char *graph, const char *path)
{
  FiresideFlameWidget *flame = ui_find ("FiresideFlameWidget");
  graphene_rect_t bounds;

  g_assert_true (
      fireside_flame_widget_locate (flame, test_find_node (get_tree (graph), path), &bounds));
  ui_point_at (GTK_WIDGET (flame), &bounds);
}

static void
test_menu_and_chips (void)
{
  point_at ("main", "main;parse");
  ui_send ("click 3");
  ui_click_text (ui_find ("GtkPopoverMenu"), "Focus on Function");
  assert_shows (ui_find ("FiresideFilterBar"), "Focus on parse|37.0% of the profile");

  ui_send ("key ctrl+3");
  ui_point_at (ui_find_text (ui_find ("FiresideSheetView"), "lex"), NULL);
  ui_send ("click 3");
  ui_click_text (ui_find ("GtkPopoverMenu"), "Drop Its Samples");
  assert_names ("copy parse");

  ui_click (ui_find_by_tooltip ("Remove “Focus on parse”"));
  assert_shows (ui_find ("FiresideFilterBar"), "Without stacks through lex|80.0% of the profile");
  ui_send ("click 8");
  assert_names ("copy parse");
  ui_send ("key alt+Right");
  assert_names ("paint copy parse main render");
}

static void
test_keys (void)
{
  ui_send ("key Up Up");
  assert_selected ("render");
  ui_send ("key Delete");
  g_assert_cmpint (get_tree ("main")->totals[test_find_node (get_tree ("main"), "main;paint")], ==,
                   450);
  ui_send ("key alt+Left");
  assert_selected ("render");
  ui_send ("key ctrl+Return");
  assert_folded (get_tree ("main"), "render;copy 150\nrender;paint 450\n");
}

static void
test_matches (void)
{
  ui_send ("key ctrl+f ctrl+shift+f");
  ui_send ("type lex|paint(");
  assert_shows (ui_find ("GtkSearchBar"), "Bad expression");
  ui_send ("key BackSpace");
  assert_shows (ui_find ("GtkSearchBar"), "65.0% matches");
  ui_send ("key ctrl+g");
  assert_selected ("paint");
  ui_send ("key ctrl+2 ctrl+g");
  assert_selected ("lex");
  ui_send ("key ctrl+3");
  ui_send ("key ctrl+shift+g");
  assert_selected ("paint");
  ui_send ("key ctrl+5");
  ui_send ("key ctrl+shift+g");
  assert_selected ("lex");
}

static void
test_sandwich (void)
{
  point_at ("main", "main;parse;copy");
  ui_send ("mousedown 1 mouseup 1");
  assert_selected ("copy");
  ui_send ("key ctrl+6");
  assert_folded (get_tree ("callees"), "copy 250\n");

  /* Without a pause, the history takes both moves for one. */
  ui_send ("sleep 0.5");
  point_at ("callers", "copy;render");
  ui_double_click_here ();
  assert_folded (get_tree ("callees"), "render;copy 150\nrender;paint 450\n");
  ui_send ("key alt+Left");
  assert_folded (get_tree ("callees"), "copy 250\n");
}

/* The ten samples are evenly spaced. */
static void
drag (double from, double to)
{
  GtkWidget *strip = ui_find ("FiresideActivityStrip");
  float width = (float) gtk_widget_get_width (strip);

  ui_point_at (strip, &GRAPHENE_RECT_INIT ((float) from * width, 30, 1, 1));
  ui_send ("mousedown 1");
  ui_point_at (strip, &GRAPHENE_RECT_INIT ((float) to * width, 30, 1, 1));
  ui_send ("mouseup 1");
}

static void
assert_totals (FiresideCost base, FiresideCost new)
{
  g_assert_cmpint (get_tree ("main")->runs[0].total, ==, base);
  g_assert_cmpint (get_tree ("main")->runs[1].total, ==, new);
}

static void
test_time (void)
{
  drag (0.17, 0.001);
  assert_folded (get_tree ("main"), "main;render;copy 150\nmain;render;paint 450\n");

  gtk_widget_activate_action (ui_get_window (), "tab.compare-rest", NULL);
  ui_settle ();
  assert_totals (400, 600);
  assert_shows (ui_find ("FiresideQueryBar"), "the rest →");

  ui_send ("key ctrl+w");
  gtk_widget_activate_action (ui_get_window (), "tab.compare-range", NULL);
  drag (0.18, 0.6);
  assert_totals (200, 600);
}

static void
test_threads (void)
{
  ui_click_text (ui_get_window (), "Threads");
  assert_shows (ui_find ("FiresideThreadsPopover"), "pool (2)|75.0%\nmain (1)|25.0%");
  ui_click_text (ui_find ("FiresideThreadsPopover"), "pool (2)");
  ui_click_text (ui_find ("FiresideThreadsPopover"), "Split by Thread");
  ui_send ("key Escape");
  assert_folded (get_tree ("main"), "pool (2);work 30\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  ui_init ();
  ui_add_test ("/query/menu-and-chips", TEST_SHOP, test_menu_and_chips);
  ui_add_test ("/query/keys", TEST_SHOP, test_keys);
  ui_add_test ("/query/matches", TEST_SHOP, test_matches);
  ui_add_test ("/query/sandwich", TEST_SHOP, test_sandwich);
  ui_add_test ("/query/time", TEST_SHOP, test_time);
  ui_add_test ("/query/threads", "views/threads.perf", test_threads);
  return g_test_run ();
}
