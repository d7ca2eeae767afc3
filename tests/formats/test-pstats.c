/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "test-util.h"

static void
test_figures (gconstpointer fixture)
{
  g_autoptr (GPtrArray) runs = test_load_fixture (fixture, "pstats");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);
  gint64 calls;

  assert_figure (test_get_run_total (analysis), 4);
  assert_function (analysis, "main", 0.5, 4);
  assert_function (analysis, "fib", 2.5, 2.5);
  assert_figure (test_get_cell (analysis, "fib", "calls").number, ldexp (1, 40));
  assert_figure (test_get_call (analysis, "fib", "fib", &calls), 2.25);
  g_assert_cmpint (calls, ==, 8);
  assert_figure (test_get_call (analysis, "main", "<built-in method time.sleep>", &calls), NAN);
  g_assert_cmpint (calls, ==, 3);
  g_assert_null (test_get_function (analysis, "<built-in method time.sleep>")->file);
  g_assert_cmpuint (test_get_function (analysis, "fib")->line, ==, 5);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/pstats/current", "pstats/current.prof", test_figures);
  g_test_add_data_func ("/pstats/old", "pstats/old.prof", test_figures);
  return g_test_run ();
}
