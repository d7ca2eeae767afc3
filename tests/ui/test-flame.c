/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gstdio.h>

#include "ui/flame/fireside-flame-widget.h"
#include "ui/ui-util.h"

/* Frames are placed to a pixel, in a view that is some 900 wide. */
#define TOLERANCE 0.003

/* Empty if the frame is not drawn. */
static graphene_rect_t
locate (const char *path)
{
  FiresideCallTree *tree =
      fireside_document_get_part (ui_get_document (), &fireside_flame_tree_part);
  graphene_rect_t bounds = { 0 };

  fireside_flame_widget_locate (ui_find ("FiresideFlameWidget"), test_find_node (tree, path),
                                &bounds);
  return bounds;
}

/* The root always fills the view. */
#define assert_width(path, share)                                                                  \
  g_assert_cmpfloat_with_epsilon (locate (path).size.width / locate ("").size.width, share,        \
                                  TOLERANCE)

#define assert_selected(name)                                                                      \
  g_assert_cmpstr (test_get_selected_name (ui_get_document ()), ==, name)

static void
point_at (const char *path)
{
  graphene_rect_t bounds = locate (path);

  g_assert_cmpfloat (bounds.size.width, >, 0);
  ui_point_at (ui_find ("FiresideFlameWidget"), &bounds);
}

static void
test_layout (void)
{
  assert_width ("main;render", 0.6);
  assert_width ("main;parse;copy", 0.1);
  g_assert_cmpfloat (locate ("main;render").origin.y, <, locate ("main").origin.y);

  gtk_widget_activate_action (ui_get_window (), "tab.icicle", NULL);
  ui_settle ();
  g_assert_cmpfloat (locate ("main;render").origin.y, >, locate ("main").origin.y);

  ui_click_text (ui_get_window (), "Inverted");
  assert_width ("copy", 0.25);
  assert_width ("copy;render", 0.15);

  ui_choose ("Metric", "samples");
  assert_width ("copy", 0.3);
}

/* The fixture has twelve frames that only start the program. */
static void
test_unfold (void)
{
  const char *trunk = "s1;s2;s3;s4;s5;s6;s7;s8;s9;s10;s11;s12";
  g_autofree char *work = g_strconcat (trunk, ";work", NULL);
  graphene_rect_t fold = locate ("");

  g_assert_cmpfloat (locate ("s1;s2").size.width, ==, 0);
  g_assert_cmpfloat (locate (work).origin.y, ==, fold.origin.y - 2 * fold.size.height);

  fold.origin.y -= fold.size.height;
  ui_point_at (ui_find ("FiresideFlameWidget"), &fold);
  ui_send ("mousedown 1 mouseup 1");
  assert_width (trunk, 1);

  ui_send ("key alt+Left");
  g_assert_cmpfloat (locate ("s1;s2").size.width, ==, 0);
}

/* Any change of the adjustment's value would make GTK animate the scrollbar for seconds. */
static void
test_tall (void)
{
  g_autofree char *path = NULL;
  g_autoptr (GString) stack = g_string_new ("main");
  g_autoptr (GString) text = g_string_new (NULL);
  GtkAdjustment *down;
  double root;

  for (guint depth = 0; depth < 200; depth++)
    {
      g_string_append_printf (text, "%s;leaf%u %u\n", stack->str, depth, 1);
      g_string_append_printf (stack, ";f%u", depth);
    }
  g_string_append_printf (text, "%s 1000\n", stack->str);
  g_close (g_file_open_tmp (NULL, &path, NULL), NULL);
  g_assert_true (g_file_set_contents (path, text->str, -1, NULL));
  ui_open (path);
  g_object_set (ui_get_document (), "unfold", TRUE, NULL);
  ui_settle ();

  down = gtk_scrollable_get_vadjustment (ui_find ("FiresideFlameWidget"));
  g_assert_cmpfloat (gtk_adjustment_get_value (down), ==, 0);
  g_assert_cmpfloat (gtk_adjustment_get_lower (down), <, -10);
  root = locate ("").origin.y;

  gtk_adjustment_set_value (down, -10);
  ui_settle ();
  g_assert_cmpfloat_with_epsilon (locate ("").origin.y, root + 10, 0.5);
  gtk_adjustment_set_value (down, 1000);
  ui_settle ();
  g_assert_cmpfloat (locate ("").origin.y, ==, root);
  g_unlink (path);
}

static void
test_minimap (void)
{
  GtkWidget *flame = ui_find ("FiresideFlameWidget");
  FiresideCamera *camera = fireside_document_get_camera (ui_get_document (), NULL);
  double start, size;

  fireside_camera_zoom_by (camera, 10, 0);
  ui_settle ();
  ui_point_at (flame, &GRAPHENE_RECT_INIT ((float) gtk_widget_get_width (flame) - 94, 40, 1, 1));
  ui_send ("mousedown 1 mouseup 1");
  fireside_camera_get_extent (camera, &start, &size);
  g_assert_cmpfloat_with_epsilon (start + size / 2, 0.5, 0.03);
}

static void
test_pin (void)
{
  point_at ("main;parse");
  ui_send ("mousedown 1 mouseup 1");
  fireside_document_pin (ui_get_document (), "Reads <twice>");
  fireside_document_select (ui_get_document (), FIRESIDE_NONE);
  ui_settle ();
  assert_shows (ui_find ("FiresideCalloutBar"), "1\u2002parse\u2002Reads <twice>");

  ui_click (ui_try_find (ui_find ("FiresideCalloutBar"), "GtkButton"));
  assert_selected ("parse");
  fireside_document_pin (ui_get_document (), "");
  ui_settle ();
  g_assert_null (ui_try_find (ui_get_window (), "FiresideCalloutBar"));
}

static void
test_bars (void)
{
  ui_send ("key ctrl+7");
  ui_send ("key Down Down");
  assert_selected ("copy");
}

static void
test_click (void)
{
  point_at ("main;parse;copy");
  ui_send ("mousedown 1 mouseup 1");
  assert_shows (ui_find ("FiresideDetails"), "copy|/lib/libc.so.6");
  assert_width ("main;parse;copy", 0.1);

  ui_send ("key ctrl+2");
  assert_names ("main render paint copy parse lex [copy]");
}

static void
test_breadcrumb (void)
{
  GtkWidget *view = ui_find ("FiresideFlamePane");

  point_at ("main;parse;lex");
  ui_double_click_here ();
  assert_width ("main;parse;lex", 1);
  assert_width ("main;render", 0);
  assert_shows (view, "|main|parse|lex");

  ui_click_text (view, "parse");
  assert_width ("main;parse;lex", 200.0 / 370);

  ui_click (ui_find_by_tooltip ("Zoom All the Way Out"));
  assert_width ("main;parse;lex", 0.2);
  g_assert_null (ui_try_find (view, "GtkButton"));
}

static void
test_wheel (void)
{
  graphene_rect_t before = locate ("main;parse;lex");
  graphene_rect_t after;

  point_at ("main;parse;lex");
  ui_send ("click 4");
  assert_width ("main;parse;lex", 0.2);

  /* Each notch magnifies by a quarter, round the pointer. */
  ui_send ("keydown ctrl click 4 click 4 keyup ctrl");
  assert_width ("main;parse;lex", 0.2 * 1.25 * 1.25);
  after = locate ("main;parse;lex");
  g_assert_cmpfloat_with_epsilon (after.origin.x + after.size.width / 2,
                                  before.origin.x + before.size.width / 2, 2);

  ui_send ("mousedown 1 mousemove_relative 50 0 mouseup 1");
  g_assert_cmpfloat_with_epsilon (locate ("main;parse;lex").origin.x, after.origin.x + 50, 2);
  assert_selected ("");

  ui_send ("keydown ctrl click 5 click 5 keyup ctrl");
  assert_width ("main;parse;lex", 0.2);
}

static void
test_keys (void)
{
  ui_send ("key Up Up Up");
  assert_selected ("paint");
  ui_send ("key Right Right");
  assert_selected ("lex");
  ui_send ("key Down Return");
  assert_selected ("parse");
  assert_width ("main;parse", 1);

  /* The view follows the selection. */
  ui_send ("key Left");
  assert_selected ("render");
  assert_width ("main;render", 1);

  ui_send ("key BackSpace");
  assert_width ("main;render", 0.6);
  ui_send ("key Escape");
  assert_selected ("");
}

static void
test_search (void)
{
  ui_send ("key ctrl+f");
  ui_send ("type copy");
  assert_shows (ui_find ("GtkSearchBar"), "25.0% matches");
  ui_send ("key Return");
  assert_selected ("copy");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  ui_init ();
  ui_add_test ("/flame/layout", TEST_SHOP, test_layout);
  ui_add_test ("/flame/click", TEST_SHOP, test_click);
  ui_add_test ("/flame/fold", "views/deep.folded", test_unfold);
  ui_add_test ("/flame/tall", NULL, test_tall);
  ui_add_test ("/flame/minimap", TEST_SHOP, test_minimap);
  ui_add_test ("/flame/pin", TEST_SHOP, test_pin);
  ui_add_test ("/flame/bars", TEST_SHOP, test_bars);
  ui_add_test ("/flame/breadcrumb", TEST_SHOP, test_breadcrumb);
  ui_add_test ("/flame/wheel", TEST_SHOP, test_wheel);
  ui_add_test ("/flame/keys", TEST_SHOP, test_keys);
  ui_add_test ("/flame/search", TEST_SHOP, test_search);
  return g_test_run ();
}
