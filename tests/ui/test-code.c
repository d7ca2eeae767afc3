/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gstdio.h>

#include "ui-util.h"
#include "ui/details/fireside-listing-widget.h"
#include "ui/widgets/fireside-settings.h"

static const char *
get_view (void)
{
  return fireside_document_get_state (ui_get_document ())->view->id;
}

static const FiresideListingRow *
get_cursor (void)
{
  return fireside_listing_widget_get_cursor (ui_find ("FiresideListingWidget"));
}

static void
show_main (void)
{
  ui_click_text (ui_find ("FiresideDetails"), "main");
  ui_send ("key ctrl+u");
  g_assert_cmpstr (get_view (), ==, "source");
}

static void
test_moved_file (void)
{
  const char *folders[] = { test_get_fixture ("") };

  show_main ();
  assert_shows (ui_find ("FiresideCodePage"), "There is no file");
  g_assert_cmpuint (get_cursor ()->place.line, ==, 154);
  g_assert_cmpint (get_cursor ()->costs[1], ==, 700);

  g_settings_set_value (fireside_get_settings (), "source-folders",
                        g_variant_new_bytestring_array (folders, 1));
  ui_settle ();
  g_assert_nonnull (fireside_listing_widget_get_listing (ui_find ("FiresideListingWidget"))->path);
  g_assert_cmpuint (get_cursor ()->place.line, ==, 154);
  g_assert_cmpfloat (
      fireside_scrollable_get_range (ui_find ("FiresideListingWidget"), GTK_ORIENTATION_VERTICAL)
          .offset,
      >, 0);
  g_settings_reset (fireside_get_settings (), "source-folders");
}

static void
test_keys (void)
{
  show_main ();
  ui_send ("key ctrl+j");
  g_assert_cmpuint (get_cursor ()->place.line, ==, 155);
  ui_send ("key ctrl+j");
  g_assert_cmpuint (get_cursor ()->place.line, ==, 153);
  ui_send ("key ctrl+shift+j");
  g_assert_cmpuint (get_cursor ()->place.line, ==, 155);
  ui_send ("key Up");
  g_assert_cmpuint (get_cursor ()->place.line, ==, 154);
}

static guint
count_view_buttons (void)
{
  g_autoptr (GListModel) pages =
      G_LIST_MODEL (adw_view_stack_get_pages (fireside_tab_get_views (ui_find ("FiresideTab"))));
  guint count = 0;

  for (guint i = 0; i < g_list_model_get_n_items (pages); i++)
    {
      g_autoptr (AdwViewStackPage) page = g_list_model_get_item (pages, i);

      count +=
          adw_view_stack_page_get_visible (page) && adw_view_stack_page_get_title (page) != NULL;
    }
  return count;
}

static void
test_switcher (void)
{
  g_assert_cmpuint (count_view_buttons (), ==, 6);
  ui_send ("key ctrl+u");
  ui_settle ();
  g_assert_cmpstr (get_view (), ==, "source");
  g_assert_cmpuint (count_view_buttons (), ==, 6);
}

static void
test_leaving (void)
{
  const char *before = get_view ();

  show_main ();
  ui_send ("key Escape");
  g_assert_cmpstr (get_view (), ==, before);
  assert_shows (ui_find ("FiresideDetails"), "main");

  ui_send ("key ctrl+u");
  g_assert_cmpstr (get_view (), ==, "source");
  ui_send ("key alt+Left");
  g_assert_cmpstr (get_view (), ==, before);
}

static void
assert_linked (GtkWidget *paned)
{
  const FiresideListingRow *instruction = fireside_listing_widget_get_cursor (
      ui_try_find (gtk_paned_get_end_child (GTK_PANED (paned)), "FiresideListingWidget"));

  g_assert_nonnull (instruction);
  g_assert_cmpuint (instruction->place.line, ==, get_cursor ()->place.line);
}

/* Only a binary that is there has instructions, so this test records one. */
static void
test_division (void)
{
  static const char script[] =
      "printf 'int main (int n, char **v) {\\n unsigned long s = 1;\\n"
      " for (long i = 0; i < 30000000; i++)\\n s = (s | 1ul << 63) / (n + 2ul);\\n"
      " return s == 0; }\\n' > a.c && cc -g -O1 a.c && "
      "perf record -qN -e cpu-clock -o perf.data ./a.out";
  static const char *const made[] = { "a.c", "a.out", "perf.data", "" };
  g_autofree char *folder = g_dir_make_tmp (NULL, NULL);
  g_autoptr (GFile) file = g_file_new_build_filename (folder, "perf.data", NULL);
  int status = 1;

  g_spawn_sync (folder, (GStrv) (const char *[]){ "sh", "-c", script, NULL }, NULL,
                G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, &status, NULL);
  if (status == 0)
    {
      ui_open (g_file_peek_path (file));
      ui_send ("key ctrl+u");
      g_assert_cmpuint (get_cursor ()->place.line, ==, 4);
      assert_linked (ui_find ("GtkPaned"));

      ui_send ("key Up");
      g_assert_cmpuint (get_cursor ()->place.line, ==, 3);
      assert_linked (ui_find ("GtkPaned"));

      ui_send ("key Tab End");
      g_assert_cmpuint (get_cursor ()->place.line, ==, 5);
      assert_linked (ui_find ("GtkPaned"));
    }
  else
    {
      g_test_skip ("It needs cc and perf");
    }

  for (guint i = 0; i < G_N_ELEMENTS (made); i++)
    {
      g_autofree char *path = g_build_filename (folder, made[i], NULL);

      (void) g_remove (path);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  ui_init ();
  ui_add_test ("/code/moved-file", "views/lines.callgrind", test_moved_file);
  ui_add_test ("/code/keys", "views/lines.callgrind", test_keys);
  ui_add_test ("/code/leaving", "views/lines.callgrind", test_leaving);
  ui_add_test ("/code/division", NULL, test_division);
  ui_add_test ("/code/switcher", "views/shop.perf", test_switcher);
  return g_test_run ();
}
