/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The profilers of Java, Ruby, R and PHP. The figures were worked out by hand. */

#include "test-util.h"

static void
test_packed_page (void)
{
  g_autoptr (GPtrArray) runs =
      test_load_fixture ("async-profiler-html/packed.html", "async-profiler-html");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  assert_figure (test_get_run_total (analysis), 10);
  assert_function (analysis, "Worker.main", 3, 10);
  assert_function (analysis, "Worker.step", 5, 5);
  g_assert_cmpint (test_get_function (analysis, "vfs_read")->kind, ==, FIRESIDE_KIND_KERNEL);
  g_assert_cmpstr (fireside_profile_get_threads (runs->pdata[0], NULL)->name, ==, "pool 1");
  g_assert_cmpuint (test_count_notes (runs->pdata[0]), ==, 0);
}

static void
test_changed_page (void)
{
  g_autoptr (GString) page = test_read_fixture ("async-profiler-html/packed.html");
  g_autoptr (GPtrArray) runs = NULL;
  g_autoptr (FiresideAnalysis) analysis = NULL;

  g_string_replace (page, "inverted = false;", "inverted = true;\nconst units = 'bytes';", 1);
  g_string_replace (page, "search();\n</script>\n", "u(1", 1);
  runs = test_load_text (page->str, "async-profiler-html");
  analysis = test_analyse (runs, 0, "bytes");
  assert_function (analysis, "Worker.main", 0, 5);
  g_assert_true (fireside_profile_is_cut_off (runs->pdata[0]));
  g_assert_true (test_has_note (runs->pdata[0], "not to be reversed"));

  g_string_replace (page, "n(16,1)", "n(16,7)", 1);
  test_assert_refused (fireside_span_of (page), "damaged");
}

static void
test_reversed_page (void)
{
  g_autoptr (GPtrArray) runs =
      test_load_fixture ("async-profiler-html/reversed.html", "async-profiler-html");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  assert_function (analysis, "leaf", 5, 5);
  assert_function (analysis, "it's", 0, 4);
  g_assert_cmpint (test_get_function (analysis, "leaf")->kind, ==, FIRESIDE_KIND_KERNEL);
}

static void
test_stackprof_stacks (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("stackprof/raw.json", "stackprof");
  g_autoptr (FiresideAnalysis) samples = test_analyse (runs, 0, NULL);
  g_autoptr (FiresideAnalysis) wall = test_analyse (runs, 0, "wall");

  assert_function (samples, "main", 1, 3);
  assert_function (wall, "main", 0.0005, 0.0045);
  g_assert_true (test_has_note (runs->pdata[0], "missed"));
  test_assert_refused (fireside_span ("\4\b{\r:\fversionf\b1.2:\tmode:\bcpu:\023missed_samples"),
                       "--json");
}

static void
test_stackprof_edges (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("stackprof/edges.json", "stackprof");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  assert_function (analysis, "fib", 4, 4);
  assert_figure (test_get_call (analysis, "main", "fib", NULL), 4);
  assert_figure (test_get_call (analysis, "fib", "fib", NULL), NAN);
}

static void
test_rprof (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("rprof/appended.out", "rprof");
  g_autoptr (FiresideAnalysis) time = test_analyse (runs, 0, NULL);
  g_autoptr (FiresideAnalysis) growth = test_analyse (runs, 0, "estimated heap growth");

  assert_figure (test_get_run_total (time), 0.04);
  assert_function (time, "fit model", 0.01, 0.02);
  assert_function (time, "c", 0.01, 0.03);
  assert_function (growth, "fit model", 2 * 8 + 100, 2 * 8 + 100);
  g_assert_cmpstr (test_get_function (time, "main")->file, ==, "a.R");
  g_assert_cmpuint (test_count_notes (runs->pdata[0]), ==, 0);
}

static void
test_xhprof_json (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("xhprof/xhgui.json", "xhprof");
  g_autoptr (FiresideAnalysis) wall = test_analyse (runs, 0, NULL);
  g_autoptr (FiresideAnalysis) memory = test_analyse (runs, 0, "memory change");

  g_assert_cmpuint (runs->len, ==, 2);
  assert_figure (test_get_run_total (wall), 100e-6);
  assert_function (wall, "fib", 45e-6, 70e-6);
  assert_function (wall, "A\\b", 25e-6, 25e-6);
  assert_function (memory, "fib", -8, 8);
  assert_figure (test_get_cell (wall, "fib", "calls").number, 3);
}

static void
test_xhprof_serialized (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("xhprof/serialized.xhprof", "xhprof");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);
  g_autoptr (GString) text = test_read_fixture ("xhprof/serialized.xhprof");

  assert_function (analysis, "main()", 30e-6, 100e-6);
  assert_function (analysis, "a;b", 70e-6, 70e-6);
  test_assert_refused ((FiresideSpan){ text->str, text->len - 9 }, "cut off");
}

static void
test_xhprof_unsound (void)
{
  g_autoptr (GPtrArray) runs =
      test_load_text ("{\"main()\":{\"ct\":1,\"wt\":50},\"main()==>a\":{\"ct\":1,\"wt\":10},"
                      "\"a==>b\":{\"ct\":1,\"wt\":30}}",
                      "xhprof");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  assert_function (analysis, "a", 0, 10e-6);
  g_assert_true (test_has_note (runs->pdata[0], "unsound"));
}

static void
test_xhprof_sampled (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("xhprof/sampled.json", "xhprof");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  assert_function (analysis, "main()", 1, 2);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/async-profiler-html/packed", test_packed_page);
  g_test_add_func ("/async-profiler-html/changed", test_changed_page);
  g_test_add_func ("/async-profiler-html/reversed", test_reversed_page);
  g_test_add_func ("/stackprof/stacks", test_stackprof_stacks);
  g_test_add_func ("/stackprof/edges", test_stackprof_edges);
  g_test_add_func ("/rprof/appended", test_rprof);
  g_test_add_func ("/xhprof/json", test_xhprof_json);
  g_test_add_func ("/xhprof/serialized", test_xhprof_serialized);
  g_test_add_func ("/xhprof/unsound", test_xhprof_unsound);
  g_test_add_func ("/xhprof/sampled", test_xhprof_sampled);
  return g_test_run ();
}
