/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "test-util.h"

#define MIB (1024.0 * 1024.0)
#define PPROF_HEADING "flat flat% sum% cum cum%\n"
#define PSTATS_HEADING "ncalls tottime percall cumtime percall filename:lineno(function)\n"

static void
test_pprof_top (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("pprof-text/top.txt", "pprof-text");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, "inuse_space");

  assert_figure (test_get_run_total (analysis), 4 * MIB);
  assert_figure (test_get_unlisted (analysis), MIB);
  assert_function (analysis, "main.(*T).grow", 2.5 * MIB, 2.5 * MIB);
  assert_function (analysis, "main.main", 0, 4 * MIB);
}

static void
test_pprof_traces (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("pprof-text/traces.txt", "pprof-text");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, "cpu");
  g_autoptr (GString) text = test_read_fixture ("pprof-text/traces.txt");
  g_autoptr (GPtrArray) cut =
      test_load_text (g_string_truncate (text, text->len - 70)->str, "pprof-text");

  assert_function (analysis, "main.fib", 0.03, 0.03);
  assert_function (analysis, "main.main", 1.5, 1.53);
  g_assert_true (fireside_profile_is_cut_off (cut->pdata[0]));
  g_assert_cmpint (fireside_profile_find_metric (cut->pdata[0], NULL)->unlisted, ==, 1500000000);
}

static void
test_pprof_tables (void)
{
  g_autoptr (GPtrArray) runs = test_load_text (PPROF_HEADING "1s 25% 25% 2s 50% f /a b/f.go:3\n"
                                                             "1s 25% 50% 1s 25% f /a b/f.go:4\n"
                                                             "Total: 8.0 MB\n"
                                                             "2.0 25.0% 25.0% 4.0 50.0% g\n",
                                               "pprof-text");
  g_autoptr (FiresideAnalysis) lines = test_analyse (runs, 0, NULL);
  g_autoptr (FiresideAnalysis) bare = test_analyse (runs, 1, NULL);

  assert_figure (test_get_run_total (lines), 4);
  assert_figure (test_get_self (lines, "f"), 2);
  g_assert_cmpstr (test_get_function (lines, "f")->file, ==, "/a b/f.go");
  assert_figure (test_get_run_total (bare), 8 * MIB);
  assert_function (bare, "g", 2 * MIB, 4 * MIB);
}

static void
test_pstats (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("pstats-text/callees.txt", "pstats-text");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, "time");
  gint64 calls;

  assert_figure (test_get_unlisted (analysis), 0.25);
  assert_function (analysis, "main", 0.25, 2);
  g_assert_cmpstr (test_get_function (analysis, "main")->file, ==, "C:\\my (x86)\\a.py");
  assert_figure (test_get_cell (analysis, "fib", "calls").number, 9);
  assert_figure (test_get_call (analysis, "main", "fib", &calls), 1);
  g_assert_cmpint (calls, ==, 1);
  assert_figure (test_get_call (analysis, "main", "<built-in method time.sleep>", NULL), 0.5);
}

static void
test_pstats_tables (void)
{
  g_autoptr (GPtrArray) runs = test_load_text (
      "2 function calls in 3.000 seconds\n" PSTATS_HEADING "1 1.0 1.0 3.0 3.0 a.py:1(f)\n"
      "2 function calls in 3.000 seconds\n" PSTATS_HEADING "1 2.0 2.0 2.0 2.0 a.py:5(g)\n"
      "1 1.0 1.0 3.0 3.0 a.py:1(f)\n" PSTATS_HEADING "0 1.0 5.0 a.py:1(f)\n",
      "pstats-text");
  g_autoptr (FiresideAnalysis) first = test_analyse (runs, 0, NULL);
  g_autoptr (FiresideAnalysis) second = test_analyse (runs, 1, NULL);

  g_assert_cmpuint (runs->len, ==, 2);
  assert_function (first, "f", 1, 3);
  assert_function (first, "g", 2, 2);
  assert_figure (test_get_run_total (second), 5);
}

static void
test_v8 (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("v8-prof-text/report.txt", "v8-prof-text");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, "ticks");

  assert_figure (test_get_run_total (analysis), 100);
  assert_figure (test_get_unlisted (analysis), 10);
  assert_function (analysis, "get size", 55, NAN);
  assert_figure (test_get_self (analysis, "(anonymous)"), 7);
  assert_figure (test_get_self (analysis, "node::Read(int)"), 8);
  assert_figure (test_get_self (analysis, "[libc.so.6]"), 20);
}

static void
test_v8_bottom_up_alone (void)
{
  g_autoptr (GString) text = test_read_fixture ("v8-prof-text/report.txt");
  g_autoptr (GPtrArray) runs = test_load_text (strstr (text->str, " [Bottom"), "v8-prof-text");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  assert_figure (test_get_self (analysis, "get size"), 40);
  assert_figure (test_get_unlisted (analysis), 60);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/printed-reports/pprof-top", test_pprof_top);
  g_test_add_func ("/printed-reports/pprof-traces", test_pprof_traces);
  g_test_add_func ("/printed-reports/pprof-tables", test_pprof_tables);
  g_test_add_func ("/printed-reports/pstats", test_pstats);
  g_test_add_func ("/printed-reports/pstats-tables", test_pstats_tables);
  g_test_add_func ("/printed-reports/v8", test_v8);
  g_test_add_func ("/printed-reports/v8-bottom-up-alone", test_v8_bottom_up_alone);
  return g_test_run ();
}
