/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "test-util.h"

static void
test_unrolled_recursion (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("callgrind/unrolled.txt", "callgrind");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);
  g_autoptr (FiresideAnalysis) formula = test_analyse (runs, 0, "Both");
  gint64 calls;

  assert_figure (test_get_run_total (analysis), 100);
  assert_function (analysis, "main", 5, 100);
  assert_function (analysis, "walk", 90, 90);
  assert_function (analysis, "(below main)", 5, 5);
  assert_figure (test_get_call (analysis, "walk", "walk", &calls), NAN);
  g_assert_cmpint (calls, ==, 6);
  assert_figure (test_get_cell (analysis, "walk", "calls").number, 7);
  g_assert_cmpstr (test_get_function (analysis, "walk")->module, ==, "/bin/shop");
  assert_function (formula, "walk", 110, 110);
  g_assert_cmpuint (test_count_functions (analysis), ==, 3);
  g_assert_cmpuint (test_count_notes (runs->pdata[0]), ==, 0);
}

static void
test_cycle (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("callgrind/cycle.txt", "callgrind");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  /* Everything enters by "even", so only its total is known. */
  assert_function (analysis, "{main}", 4e-6, 10e-6);
  assert_function (analysis, "even", 3e-6, 6e-6);
  assert_figure (test_get_total_max (analysis, "even"), 6e-6);
  assert_function (analysis, "odd", 3e-6, 3e-6);
  assert_figure (test_get_total_max (analysis, "odd"), 4e-6);
  g_assert_cmpint (fireside_profile_find_metric (runs->pdata[0], "Memory_(bytes)")->unit, ==,
                   FIRESIDE_UNIT_BYTES);
}

static void
test_without_calls (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("callgrind/cachegrind.txt", "callgrind");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  g_assert_cmpint (fireside_analysis_get_evidence (analysis), ==, FIRESIDE_EVIDENCE_FLAT);
  assert_function (analysis, "main", 10, NAN);
}

static void
test_parts (void)
{
  g_autoptr (GPtrArray) runs = test_load_text (
      "events: A B\nfn=(1) f\n1 1 2\ntotals: 1 2\npart: 2\nevents: B A\nfn=(1)\n1 10 20\n",
      "callgrind");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, "B");

  assert_figure (test_get_self (analysis, "f"), 12);
  g_assert_true (test_has_note (runs->pdata[0], "do not add up"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/callgrind/unrolled-recursion", test_unrolled_recursion);
  g_test_add_func ("/callgrind/cycle", test_cycle);
  g_test_add_func ("/callgrind/without-calls", test_without_calls);
  g_test_add_func ("/callgrind/parts", test_parts);
  return g_test_run ();
}
