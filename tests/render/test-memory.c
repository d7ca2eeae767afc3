/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/fireside-tracks.h"
#include "render/text/fireside-headline.h"
#include "render/text/fireside-memory-words.h"
#include "test-util.h"

static void
assert_stacks (GPtrArray *runs, const char *metric, const char *want)
{
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, metric);

  assert_folded (fireside_analysis_get_tree (analysis), want);
}

static void
test_heaptrack (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("heaptrack/store.txt", "heaptrack");

  /* On its own, main holds 200 bytes later on, but only 100 at the peak. */
  assert_stacks (runs, NULL, "main 100\nmain;load;grow 2000\n");
  assert_stacks (runs, "leaked", "main 200\n");
  assert_stacks (runs, "allocations", "main 3\nmain;load;grow 2\n");
  assert_stacks (runs, "allocated", "main 300\nmain;load;grow 2000\n");
  assert_stacks (runs, "temporary", "main 1\nmain;load;grow 1\n");
  g_assert_cmpuint (test_count_notes (runs->pdata[0]), ==, 0);
  test_assert_refused (fireside_span ("v 10400 3\nx 6 /store\n"), "heaptrack -i");
}

/* The first kind is freed after another kind, and so is not temporary. heaptrack_print says that it
 * is, since it has one number for that kind and for none. The blanks are those of a pasted text. */
static void
test_heaptrack_first_kind (void)
{
  g_autoptr (GPtrArray) runs = test_load_text ("v 10400 3  \ns 1 a  \ns 1 b\ni 1 0 1\ni 2 0 2\n"
                                               "t 1 0\nt 2 0\na 8 1\na 8 2\n+ 0\n+ 1\n- 1\n- 0\n",
                                               "heaptrack");

  assert_stacks (runs, "temporary", "b 1\n");
}

static void
test_massif (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("massif/store.out", "massif");

  assert_stacks (runs, NULL,
                 "[not listed] 100\nload(int);allocate 5\nmain;load(int);allocate 895\n");
  assert_stacks (runs, "last", "main 40\n");
  g_assert_true (test_has_note (runs->pdata[0], "callers of 105"));
}

static void
test_massif_cut (void)
{
  g_autoptr (GString) text = test_read_fixture ("massif/store.out");
  g_autoptr (GPtrArray) runs = NULL;

  g_string_truncate (text, (gsize) (strstr (text->str, " n0: 40") - text->str));
  runs = test_load_text (text->str, "massif");
  g_assert_true (test_has_note (runs->pdata[0], "cut off"));
  test_assert_refused (fireside_span_between (text->str, strstr (text->str, " n0: 100")),
                       "cut off");
}

static void
test_massif_joined (void)
{
  g_autoptr (GString) text = test_read_fixture ("massif/store.out");
  g_autofree char *twice = g_strconcat (text->str, text->str, NULL);

  test_assert_refused (fireside_span (twice), "joined");
}

static void
test_dhat (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("dhat/store.json", "dhat");

  assert_stacks (runs, NULL, "main;<T as a::B>::load 500\nmain;build;build 300\n");
  assert_stacks (runs, "leaked", "main;<T as a::B>::load 500\n");
  assert_stacks (runs, "allocated", "main;<T as a::B>::load 500\nmain;build;build 900\n");
  assert_stacks (runs, "allocations", "main;<T as a::B>::load 1\nmain;build;build 3\n");
  assert_stacks (runs, "read", "main;build;build 7\n");
}

static void
test_dhat_copies (void)
{
  g_autoptr (GPtrArray) runs = test_load_text (
      "{\"dhatFileVersion\":2,\"mode\":\"copy\",\"pps\":[{\"tb\":64,\"tbk\":2,\"fs\":[1]}],"
      "\"ftbl\":[\"[root]\",\"0x1: main (m.c:1)\"]}",
      "dhat");

  assert_stacks (runs, NULL, "main 64\n");
  assert_stacks (runs, "copies", "main 2\n");
}

static void
test_heap_counter (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("massif/store.out", "massif");
  GArray *counters = fireside_profile_get_tracks (runs->pdata[0])->counters;
  GArray *points = g_array_index (counters, FiresideCounter, 0).points;

  g_assert_cmpuint (points->len, ==, 3);
  g_assert_cmpint (g_array_index (points, FiresideCounterPoint, 1).time, ==, 5000000);
  assert_figure (g_array_index (points, FiresideCounterPoint, 1).value, 1000);
}

static void
test_holders (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("massif/store.out", "massif");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);
  g_autofree char *holders = fireside_describe_holders (analysis, FIRESIDE_NUMBERS_PLAIN);

  g_assert_cmpstr (holders, ==, "With what libraries allocate for them: load(int) 90%");
}

static void
test_growth (void)
{
  g_autoptr (GString) text = test_read_fixture ("heaptrack/store.txt");
  g_autoptr (GPtrArray) runs = test_load_text (text->str, "heaptrack");
  g_autoptr (FiresideQuery) query = fireside_query_new ();
  g_autoptr (FiresideAnalysis) analysis = NULL;
  g_autofree char *verdict = NULL;

  /* Two blocks grow from 1,000 bytes to 1,210. */
  g_string_replace (text, "a 3e8", "a 4ba", 1);
  g_ptr_array_extend_and_steal (runs, test_load_text (text->str, "heaptrack"));
  analysis = test_query (runs, query);
  verdict = fireside_describe_verdict (analysis, FIRESIDE_NUMBERS_PLAIN);
  g_assert_cmpstr (verdict, ==, "20% more memory at the peak: grow holds 420 B more");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/memory/heaptrack", test_heaptrack);
  g_test_add_func ("/memory/massif", test_massif);
  g_test_add_func ("/memory/massif-cut", test_massif_cut);
  g_test_add_func ("/memory/massif-joined", test_massif_joined);
  g_test_add_func ("/memory/dhat", test_dhat);
  g_test_add_func ("/memory/dhat-copies", test_dhat_copies);
  g_test_add_func ("/memory/heap-counter", test_heap_counter);
  g_test_add_func ("/memory/holders", test_holders);
  g_test_add_func ("/memory/growth", test_growth);
  g_test_add_func ("/memory/heaptrack-first-kind", test_heaptrack_first_kind);
  return g_test_run ();
}
