/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "document/document-util.h"

#include "document/fireside-origins.h"

/* The runs of files that are called as the words of @names. */
static FiresideRunList *
line_up (const char *names)
{
  FiresideRunList *run_list = fireside_run_list_new ();
  g_auto (GStrv) words = g_strsplit (names, " ", -1);

  for (guint i = 0; words[i] != NULL; i++)
    {
      g_autoptr (GInputStream) stream =
          g_memory_input_stream_new_from_data ("m;a 1\nm;b 2\n", -1, NULL);
      g_autoptr (FiresideOrigin) origin = fireside_stream_origin_new (stream, words[i], NULL);
      g_autoptr (GPtrArray) runs = fireside_origin_load (origin, 0, NULL, NULL, NULL);

      fireside_run_list_add (run_list, origin, runs);
    }
  return run_list;
}

static void
assert_order (const FiresideRunList *run_list, const char *want, guint n_base, guint n_new)
{
  g_autoptr (FiresideQuery) query = fireside_query_new ();
  g_autoptr (GPtrArray) profiles = fireside_run_list_apply (run_list, query);
  g_autofree char *names = g_strjoinv (" ", query->names);

  g_assert_cmpstr (names, ==, want);
  g_assert_cmpuint (profiles->len, ==, g_strv_length (query->names));
  g_assert_cmpuint (query->n_base, ==, n_base);
  g_assert_cmpuint (query->n_new, ==, n_new);
}

static void
test_names (void)
{
  static const char *const cases[][2] = {
    { "app-before.txt app-after.txt", "before after" },
    { "app-v1.2.txt app-v1.3.txt", "v1.2 v1.3" },
    { "run-1.txt run-2.txt", "run-1 run-2" },
    { "out out", "out #1 out #2" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (FiresideRunList) run_list = line_up (cases[i][0]);

      assert_order (run_list, cases[i][1], 1, 1);
    }
}

static void
test_pair (void)
{
  g_autoptr (FiresideRunList) run_list = line_up ("a b");

  fireside_run_list_rename (run_list, 0, "old");
  fireside_run_list_rename (run_list, 1, " ");
  fireside_run_list_swap (run_list);
  assert_order (run_list, "b old", 1, 1);
  fireside_run_list_set_side (run_list, 0, FIRESIDE_SIDE_BASE);
  assert_order (run_list, "old b", 1, 1);
  fireside_run_list_set_side (run_list, 0, FIRESIDE_SIDE_NEITHER);
  assert_order (run_list, "old b", 1, 1);
}

static void
test_groups (void)
{
  g_autoptr (FiresideRunList) run_list = line_up ("a b c d");

  fireside_run_list_set_side (run_list, 2, FIRESIDE_SIDE_BASE);
  assert_order (run_list, "a c b d", 2, 1);
  fireside_run_list_swap (run_list);
  assert_order (run_list, "d b a c", 1, 2);
  fireside_run_list_set_side (run_list, 3, FIRESIDE_SIDE_NEW);
  assert_order (run_list, "b a c d", 1, 3);
}

static void
test_held_runs (void)
{
  g_autoptr (GFile) file =
      g_file_new_for_path (g_test_get_filename (G_TEST_DIST, "fixtures", TEST_SHOP, NULL));
  g_autoptr (FiresideOrigin) origin = fireside_file_origin_new (file, NULL);
  g_autoptr (GPtrArray) runs =
      fireside_origin_load (origin, fireside_get_memory_limit () / 2, NULL, NULL, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_nonnull (runs);
  g_assert_null (fireside_origin_load (origin, fireside_get_memory_limit (), NULL, NULL, &error));
  g_assert_error (error, FIRESIDE_ERROR, FIRESIDE_ERROR_LIMIT);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/run-list/names", test_names);
  g_test_add_func ("/run-list/pair", test_pair);
  g_test_add_func ("/run-list/groups", test_groups);
  g_test_add_func ("/run-list/held-runs", test_held_runs);
  return g_test_run ();
}
