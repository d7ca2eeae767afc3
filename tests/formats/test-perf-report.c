/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "test-util.h"

static void
test_children (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("perf-report/children.txt", "perf-report");
  g_autoptr (FiresideAnalysis) shares = test_analyse (runs, 0, NULL);
  g_autoptr (FiresideAnalysis) samples = test_analyse (runs, 0, "samples");

  assert_function (shares, "main", 25, 100);
  assert_function (samples, "main", 50, 200);
  assert_function (samples, "operator new(unsigned long)", 100, 100);
  g_assert_cmpint (test_get_function (shares, "read")->kind, ==, FIRESIDE_KIND_KERNEL);
  g_assert_cmpuint (test_count_functions (shares), ==, 3);
  g_assert_cmpuint (test_count_notes (runs->pdata[0]), ==, 0);
}

static void
test_group (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("perf-report/group.txt", "perf-report");
  g_autoptr (FiresideAnalysis) cycles = test_analyse (runs, 0, "cycles");
  g_autoptr (FiresideAnalysis) faults = test_analyse (runs, 0, "faults");

  assert_function (cycles, "parse", 60, NAN);
  assert_figure (test_get_unlisted (cycles), 10);
  assert_function (faults, "memset", 90, NAN);
}

static void
test_periods (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("perf-report/separator.txt", "perf-report");
  g_autoptr (FiresideAnalysis) cycles = test_analyse (runs, 0, NULL);
  g_autoptr (FiresideAnalysis) samples = test_analyse (runs, 0, "samples");

  assert_figure (test_get_self (cycles, "parse"), 900);
  assert_figure (test_get_self (samples, "parse"), 1);
}

static void
test_pasted (void)
{
  g_autoptr (GPtrArray) runs = test_load_text (
      "# Overhead Command Shared Object Symbol\n99,50% pool 2 libc.so.6 [.] f(int, int)\n",
      "perf-report");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  assert_figure (test_get_self (analysis, "f(int, int)"), 99.5);
  g_assert_cmpstr (test_get_function (analysis, "f(int, int)")->module, ==, "libc.so.6");
  g_assert_cmpstr (fireside_profile_get_threads (runs->pdata[0], NULL)->name, ==, "pool 2");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/perf-report/children", test_children);
  g_test_add_func ("/perf-report/group", test_group);
  g_test_add_func ("/perf-report/periods", test_periods);
  g_test_add_func ("/perf-report/pasted", test_pasted);
  return g_test_run ();
}
