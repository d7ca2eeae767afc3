/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/ui-util.h"
#include "ui/widgets/fireside-canvas.h"

#define FIXTURE "views/diamond.folded"

static void
assert_selected_after (const char *input, const char *name)
{
  FiresideDocument *document = ui_get_document ();

  ui_send (input);
  ui_settle ();
  g_assert_cmpuint (fireside_document_get_selection (document), !=, FIRESIDE_NONE);
  g_assert_cmpstr (fireside_catalog_get (
                       fireside_analysis_get_catalog (fireside_document_get_analysis (document)),
                       fireside_document_get_selection (document))
                       ->name,
                   ==, name);
}

static void
show_graph (void)
{
  ui_send ("key ctrl+9");
  assert_shows (ui_get_window (), "Functions shown: 5 of 5.");
  ui_settle ();
}

static graphene_rect_t
locate (void)
{
  graphene_rect_t bounds;

  g_assert_true (fireside_canvas_locate_selection (ui_find ("FiresideGraphWidget"), &bounds));
  return bounds;
}

static void
test_keys_and_pointer (void)
{
  graphene_rect_t bounds;

  show_graph ();
  assert_selected_after ("key Down", "main");
  assert_selected_after ("key Down", "parse");
  assert_selected_after ("key Down", "copy");
  bounds = locate ();
  assert_selected_after ("key Up", "parse");
  assert_selected_after ("key Next", "write");

  ui_point_at (ui_find ("FiresideGraphWidget"), &bounds);
  assert_selected_after ("click 1", "copy");
  ui_send ("key ctrl+plus");
  g_assert_cmpfloat_with_epsilon (locate ().size.width, 1.5 * bounds.size.width, 0.1);
  ui_send ("key ctrl+0");
  g_assert_cmpfloat_with_epsilon (locate ().size.width, bounds.size.width, 0.1);
}

static void
test_surroundings (void)
{
  show_graph ();
  assert_selected_after ("key Down Down Return", "parse");
  assert_shows (ui_get_window (),
                "Around parse, with the figures of the whole program. Functions shown: 3 of 5.");
  assert_selected_after ("key Down", "copy");
  assert_shows (ui_get_window (), "Functions shown: 4 of 5.");
}

static void
test_fewer_and_search (void)
{
  show_graph ();
  gtk_spin_button_set_value (ui_find ("GtkSpinButton"), 2);
  assert_shows (ui_get_window (), "Functions shown: 2 of 5.");
  ui_send ("key ctrl+f r a r e");
  assert_shows (ui_get_window (), "Functions shown: 3 of 5.");
  assert_selected_after ("key Return", "rare");
  g_assert_cmpfloat (locate ().size.width, >, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  ui_init ();
  ui_add_test ("/graph/keys-and-pointer", FIXTURE, test_keys_and_pointer);
  ui_add_test ("/graph/surroundings", FIXTURE, test_surroundings);
  ui_add_test ("/graph/fewer-and-search", FIXTURE, test_fewer_and_search);
  return g_test_run ();
}
