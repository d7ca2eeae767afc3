/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "test-util.h"

#define FORMAT "flamegraph-text"

static void
assert_walk (GPtrArray *runs)
{
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  g_assert_cmpstr (fireside_profile_get_title (runs->pdata[0]), ==, "Walk & save");
  g_assert_cmpuint (test_count_functions (analysis), ==, 5);
  assert_figure (test_get_run_total (analysis), 2000);
  assert_function (analysis, "get(a, b)(int&)", NAN, 1000);
  assert_figure (test_get_total_max (analysis, "get(a, b)(int&)"), 1000);

  /* Its frames count 1,500, 1,300 and 1, and nothing is more than the total. */
  assert_function (analysis, "walk", NAN, 1500);
  assert_figure (test_get_total_max (analysis, "walk"), 2000);
}

static void
test_lines (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture (FORMAT "/walk.txt", FORMAT);

  assert_walk (runs);
  g_assert_cmpuint (test_count_notes (runs->pdata[0]), ==, 0);
}

static void
test_one_line (void)
{
  g_autoptr (GPtrArray) runs = test_load_text (
      "Walk &amp; save walk (1,500 samples, 75.00%) walk walk (1,300 samples, 65.00%) wa.. "
      "get(a, b)(int&amp;) (1,000 samples, 50.00%) get(a, .. all (2,000 samples, 100%) "
      "save (400 samples, 20.00%) write (399 samples, 19.95%) write main (2,000 samples, 100.00%) "
      "main",
      FORMAT);

  assert_walk (runs);
  g_assert_true (test_has_note (runs->pdata[0], "line breaks"));
}

static void
test_script_and_units (void)
{
  g_autoptr (GPtrArray) runs = test_load_text (
      "function s(info) {\n}\nOff CPU\n \nReset Zoom\nSearch\nic\n"
      "all (1,500 us, 100%)\nall (1,500 us, 100.00%)\nall\nf (x.py:2) (500 us, 33.33%; +1.00%)\n",
      FORMAT);
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  g_assert_cmpstr (fireside_profile_get_title (runs->pdata[0]), ==, "Off CPU");
  assert_figure (test_get_run_total (analysis), 0.0015);
  assert_function (analysis, "all", NAN, 0.0015);
  assert_function (analysis, "f (x.py:2)", NAN, 0.0005);
  g_assert_true (test_has_note (runs->pdata[0], "differential"));
}

static void
test_damage (void)
{
  g_autoptr (GPtrArray) runs =
      test_load_text ("a (3 samples, 0.07%)\nb (1,000 samples, 25.00%)\nc (1,5 samples, 0.04%)\n"
                      "d (99999999999999999999 samples, 1.00%)\na (4 samples, 0.10%)\ne (12",
                      FORMAT);
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  g_assert_cmpuint (test_count_functions (analysis), ==, 2);
  assert_figure (test_get_run_total (analysis), 4000);
  assert_figure (test_get_total_max (analysis, "a"), 7);
  g_assert_true (test_has_note (runs->pdata[0], "estimated"));
  g_assert_true (test_has_note (runs->pdata[0], "3 lines"));
}

static void
test_errors (void)
{
  static const char *const cases[][2] = {
    { "We saw f (3 samples, 1.00%) and\nthen g (4 samples, 2.00%) under\nall (9 samples, 100%) "
      "too.\n",
      "not a report" },
    { "all (9 samples, 100%)f (3 samples, 33.33%)fg (3 samples, 33.33%)", "run together" },
    { "a (1 samples, 0.00%)\nb (1 samples, 0.00%)\nc (1 samples, 0.00%)\n",
      "do not tell the total" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (GPtrArray) runs = test_try_text (cases[i][0], &error);

      g_assert_null (runs);
      g_assert_nonnull (strstr (error->message, cases[i][1]));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/flamegraph-text/lines", test_lines);
  g_test_add_func ("/flamegraph-text/one-line", test_one_line);
  g_test_add_func ("/flamegraph-text/script-and-units", test_script_and_units);
  g_test_add_func ("/flamegraph-text/damage", test_damage);
  g_test_add_func ("/flamegraph-text/errors", test_errors);
  return g_test_run ();
}
