/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "document/document-util.h"

/* The runs of files that are called as the words of @names. */
static FiresideLineup *
line_up (const char *names)
{
  FiresideLineup *lineup = fireside_lineup_new ();
  g_auto (GStrv) words = g_strsplit (names, " ", -1);

  for (guint i = 0; words[i] != NULL; i++)
    {
      g_autoptr (GInputStream) stream =
          g_memory_input_stream_new_from_data ("m;a 1\nm;b 2\n", -1, NULL);
      g_autoptr (FiresideOrigin) origin = fireside_origin_new_for_stream (stream, words[i]);
      g_autoptr (GPtrArray) runs = fireside_origin_load (origin, NULL, NULL, NULL);

      fireside_lineup_add (lineup, origin, runs);
    }
  return lineup;
}

static void
assert_order (const FiresideLineup *lineup, const char *want, guint n_base, guint n_new)
{
  g_autoptr (FiresideQuery) query = fireside_query_new ();
  g_autoptr (GPtrArray) profiles = fireside_lineup_apply (lineup, query);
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
      g_autoptr (FiresideLineup) lineup = line_up (cases[i][0]);

      assert_order (lineup, cases[i][1], 1, 1);
    }
}

static void
test_pair (void)
{
  g_autoptr (FiresideLineup) lineup = line_up ("a b");

  fireside_lineup_rename (lineup, 0, "old");
  fireside_lineup_rename (lineup, 1, " ");
  fireside_lineup_swap (lineup);
  assert_order (lineup, "b old", 1, 1);
  fireside_lineup_set_side (lineup, 0, FIRESIDE_SIDE_BASE);
  assert_order (lineup, "old b", 1, 1);
  fireside_lineup_set_side (lineup, 0, FIRESIDE_SIDE_NEITHER);
  assert_order (lineup, "old b", 1, 1);
}

static void
test_groups (void)
{
  g_autoptr (FiresideLineup) lineup = line_up ("a b c d");

  fireside_lineup_set_side (lineup, 2, FIRESIDE_SIDE_BASE);
  assert_order (lineup, "a c b d", 2, 1);
  fireside_lineup_swap (lineup);
  assert_order (lineup, "d b a c", 1, 2);
  fireside_lineup_set_side (lineup, 3, FIRESIDE_SIDE_NEW);
  assert_order (lineup, "b a c d", 1, 3);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/lineup/names", test_names);
  g_test_add_func ("/lineup/pair", test_pair);
  g_test_add_func ("/lineup/groups", test_groups);
  return g_test_run ();
}
