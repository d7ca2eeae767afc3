/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "test-util.h"

static void
assert_reads_as (const char *text, const char *want, guint n_notes)
{
  g_autoptr (GPtrArray) runs = test_load_text (text, "folded");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, runs->len - 1, NULL);

  assert_folded (fireside_analysis_get_graph (analysis), want);
  g_assert_cmpuint (test_count_notes (runs->pdata[0]), ==, n_notes);
}

static void
test_annotations (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("folded/annotated.txt", "folded");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  /* The kernel's read is another function than the caller of that name. */
  assert_folded (fireside_analysis_get_graph (analysis),
                 "server;main;Cache.get 5\n"
                 "server;main;fib (report.py:2);fib (report.py:2) 8\n"
                 "server;main;libc.so.1`memcpy 9\n"
                 "server;main;read 13\n"
                 "server;main;read;read 5\n"
                 "server;main;schedule 6\n"
                 "server;main;worker 7 2\n");
  g_assert_cmpuint (test_count_functions (analysis), ==, 9);
  g_assert_cmpuint (test_count_notes (runs->pdata[0]), ==, 0);
  g_assert_cmpint (test_get_function (analysis, "schedule")->kind, ==, FIRESIDE_KIND_KERNEL);
  g_assert_cmpint (test_get_function (analysis, "Cache.get")->kind, ==, FIRESIDE_KIND_JIT);
  g_assert_cmpstr (test_get_function (analysis, "fib (report.py:2)")->file, ==, "report.py");
  g_assert_cmpstr (test_get_function (analysis, "libc.so.1`memcpy")->module, ==, "libc.so.1");
}

static void
test_differential (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("folded/differential.txt", "folded");
  g_autoptr (FiresideAnalysis) before = test_analyse (runs, 0, NULL);
  g_autoptr (FiresideAnalysis) after = test_analyse (runs, 1, NULL);

  assert_folded (fireside_analysis_get_graph (before), "main;parse 10\nmain;print 5\n");
  assert_folded (fireside_analysis_get_graph (after), "main;parse 4\nmain;parse;worker 7 3\n");
}

static void
test_doubtful_differential (void)
{
  assert_reads_as ("a;b 1 2\na;c 3 4\na;d 5", "a;b 2\na;c 4\n", 1);
  assert_reads_as ("a;b 1 2\na;c 3 4\na;d 5\n", "a;b 1 2\na;c 3 4\na;d 5\n", 1);
}

static void
test_weights (void)
{
  assert_reads_as ("a;b 2\na;c 0.25\na;b 19.0\na;d 1e3\na;e 0", "a;b 21\na;c 0.25\na;d 1000\n", 0);
  assert_reads_as ("a;b 9000000000\n", "a;b 9000000000\n", 0);
  assert_reads_as ("a;b 1\na;c 0.00000001\n", "a;b 1\n", 1);
  assert_reads_as ("# mode: wall\nP1;T2;app.py:run:3 1500\n", "P1;T2;app.py:run:3 0.0015\n", 0);
}

static void
test_shared_prefixes (void)
{
  assert_reads_as ("a;bc;d 1\na;b;d 2\na;b 4\na;bc 8\na;-;b 16\na;-x 32\n",
                   "a;-x 32\na;b 20\na;b;d 2\na;bc 8\na;bc;d 1\n", 0);
}

static void
test_noise (void)
{
  g_autoptr (GPtrArray) runs =
      test_load_text ("// rate 99\n\nSampling...\na;b 1\n#tick;b 2\na;c 1,024\n", "folded");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  assert_figure (test_get_run_total (analysis), 3);
  g_assert_true (test_has_note (
      runs->pdata[0], "2 lines were not understood, and were skipped. The first is line 3."));
}

static void
test_other_text (void)
{
  static const char *const texts[] = { "16 20\n17 4\n", "See you at 5\nor else at 6\n",
                                       "# only 1\n" };

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (test_try_text (texts[i], &error));
      g_assert_error (error, FIRESIDE_ERROR, FIRESIDE_ERROR_UNRECOGNIZED);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/folded/annotations", test_annotations);
  g_test_add_func ("/folded/differential", test_differential);
  g_test_add_func ("/folded/doubtful-differential", test_doubtful_differential);
  g_test_add_func ("/folded/weights", test_weights);
  g_test_add_func ("/folded/shared-prefixes", test_shared_prefixes);
  g_test_add_func ("/folded/noise", test_noise);
  g_test_add_func ("/folded/other-text", test_other_text);

  return g_test_run ();
}
