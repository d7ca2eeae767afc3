/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "test-util.h"

#define ID "callgrind-annotate"
#define HEAD "------------------------------\n100  PROGRAM TOTALS\nIr  file:function\n"

static void
test_tree (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture (ID "/tree.txt", ID);
  g_autoptr (FiresideAnalysis) instructions = test_analyse (runs, 0, NULL);
  g_autoptr (FiresideAnalysis) reads = test_analyse (runs, 0, "Dr");
  gint64 calls;

  assert_function (instructions, "parse", 8000, 8000);
  assert_function (instructions, "main", 800, 8800);
  assert_function (reads, "main", 10, 90);
  assert_figure (test_get_call (instructions, "main", "parse", &calls), 8000);
  g_assert_cmpint (calls, ==, 2);
  assert_figure (test_get_unlisted (instructions), 200);
}

static void
test_cachegrind (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture (ID "/cachegrind.txt", ID);
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, "Ir");

  assert_function (analysis, "ns::f(int)", 900, NAN);
  assert_function (analysis, "main", 90, NAN);
  g_assert_cmpstr (test_get_function (analysis, "ns::f(int)")->file, ==, "a.cc");
}

static void
test_inclusive (void)
{
  g_autoptr (GPtrArray) runs = test_load_text (
      HEAD "150  a.c:f'2 [/a]\n100  a.c:main [/a]\n60  a.c:f [/a]\n20  a.h:f\n", ID);
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  assert_function (analysis, "f", NAN, 60);
  assert_figure (test_get_run_total (analysis), 100);
}

static void
test_names (void)
{
  g_autoptr (GPtrArray) runs = test_load_text (
      HEAD "50  a.c:f [/a]\n30  b.c:f [/a]\n20  C:\\c.cc:n::g() [clone .cold]\n", ID);
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  g_assert_cmpuint (test_count_functions (analysis), ==, 3);
  assert_function (analysis, "n::g() [clone .cold]", 20, NAN);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/callgrind-annotate/tree", test_tree);
  g_test_add_func ("/callgrind-annotate/cachegrind", test_cachegrind);
  g_test_add_func ("/callgrind-annotate/inclusive", test_inclusive);
  g_test_add_func ("/callgrind-annotate/names", test_names);
  return g_test_run ();
}
