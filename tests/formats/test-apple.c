/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The fixtures are written by hand in the layouts of Apple's tools, and added up by hand. */

#include "test-util.h"

#define WEIGHTS "Weight\tSelf Weight\tSymbol Names\n"
#define EXPORT(nodes) "<trace-query-result>" nodes "</trace-query-result>\n"

static void
test_sample (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("macos-sample/sample.txt", "macos-sample");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  assert_figure (test_get_run_total (analysis), 20);
  assert_function (analysis, "main", 1, 10);
  assert_function (analysis, "-[View draw]", 7, 9);
  assert_function (analysis, "0x58", 2, 2);
  g_assert_cmpstr (test_get_function (analysis, "operator+(A, B)")->module, ==, "Helper (GPU)");
  g_assert_true (test_has_note (runs->pdata[0], "wall time"));
  g_assert_false (test_has_note (runs->pdata[0], "ends early"));
}

static void
test_spindump (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("macos-sample/spindump.txt", "macos-sample");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  assert_figure (test_get_run_total (analysis), 11);
  assert_function (analysis, "app`main", 1, 10);
  assert_function (analysis, "kernel`trap", 8, 8);
  assert_function (analysis, "libsystem_kernel.dylib`trap", 0, 7);
  assert_function (analysis, "0xff", 2, 2);
  assert_function (analysis, "<truncated backtrace>", 0, 1);
}

static void
test_resource_report (void)
{
  g_autoptr (GPtrArray) runs =
      test_load_text ("Report Version: 35\nSteps: 5\nPowerstats for: app [7]\nNum samples: 5\n"
                      "  5  main + 4 (app + 20) [0x1004]\n    3  f + 1 (app + 40) [0x1028]\n",
                      "macos-sample");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  assert_function (analysis, "main", 2, 5);
  g_assert_true (test_has_note (runs->pdata[0], "ends early"));
  g_assert_false (test_has_note (runs->pdata[0], "wall time"));
}

static void
test_lost_indentation (void)
{
  test_assert_refused (fireside_span ("9 Thread_1\n+ 9 a (in x) [0x1]\n+ 9 b (in x) [0x2]\n"),
                       "indentation");
  test_assert_refused (fireside_span (WEIGHTS "2.00 s 100.0% 0 s a\n2.00 s 100.0% 2.00 s b\n"),
                       "indentation");
}

/* Mail turns tabs into blanks, and some regions write decimal commas. */
static void
test_deep_copy (void)
{
  static const char *const changes[][2] = { { "\t", "\t" }, { "\t", "    " }, { ".", "," } };

  for (guint i = 0; i < G_N_ELEMENTS (changes); i++)
    {
      g_autoptr (GString) text = test_read_fixture ("instruments-text/time.txt");
      g_autoptr (GPtrArray) runs = NULL;
      g_autoptr (FiresideAnalysis) analysis = NULL;

      g_string_replace (text, changes[i][0], changes[i][1], 0);
      runs = test_load_text (text->str, "instruments-text");
      analysis = test_analyse (runs, 0, NULL);
      assert_figure (test_get_run_total (analysis), 2);
      assert_function (analysis, "main", 0.3, 1.5);
      assert_function (analysis, "work(int)", 1.3, 1.7);
      assert_function (analysis, "[not listed]", 0.4, 0.4);
      g_assert_cmpuint (test_count_functions (analysis), ==, 3);
    }
}

static void
test_allocations (void)
{
  g_autoptr (GPtrArray) runs =
      test_load_fixture ("instruments-text/allocations.txt", "instruments-text");
  g_autoptr (FiresideAnalysis) bytes = test_analyse (runs, 0, NULL);
  g_autoptr (FiresideAnalysis) blocks = test_analyse (runs, 0, "allocations");

  assert_function (bytes, "main", 0, 3072);
  assert_function (blocks, "grow", 3, 3);
  g_assert_false (test_has_note (runs->pdata[0], "missing"));
}

static void
test_cut_allocations (void)
{
  g_autoptr (GPtrArray) runs = test_load_text ("Bytes Used\tCount\tSymbol Name\n"
                                               "3.00 KB 100.0%\t5\tmain\n2.00 KB 66.6%\t3\t grow\n",
                                               "instruments-text");

  g_assert_true (test_has_note (runs->pdata[0], "missing"));
}

static void
test_inverted (void)
{
  g_autoptr (GPtrArray) runs = test_load_text ("Running Time\tSelf (ms)\t\tSymbol Name\n"
                                               "70.0ms 70.0%\t70\t \tleaf\n"
                                               "70.0ms 70.0%\t0\t \t main\n"
                                               "30.0ms 30.0%\t30\t \tmain\n",
                                               "instruments-text");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  assert_function (analysis, "main", 0.03, 0.1);
  assert_function (analysis, "leaf", 0.07, 0.07);
}

static void
test_export (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("xctrace/time.xml", "xctrace");
  g_autoptr (FiresideAnalysis) time = test_analyse (runs, 0, NULL);
  g_autoptr (FiresideAnalysis) samples = test_analyse (runs, 0, "samples");

  assert_figure (test_get_run_total (time), 0.0048);
  assert_function (time, "f<int>", 0.0024, 0.0024);
  assert_function (samples, "main", 1, 3);
  g_assert_cmpstr (test_get_function (time, "main")->module, ==, "/bin/app");
}

static void
test_old_tables (void)
{
  g_autoptr (GPtrArray) runs = test_load_text (
      EXPORT ("<node><schema name='time-profile'/><row><weight id='1'>1000000</weight>"
              "<backtrace id='2' fmt='f ← (2 other frames)'/></row></node>"
              "<node><schema name='cpu-profile'/><row><cycle-weight id='3'>70</cycle-weight>"
              "<backtrace ref='2'/></row></node>"),
      "xctrace");
  g_autoptr (FiresideAnalysis) time = test_analyse (runs, 0, NULL);
  g_autoptr (FiresideAnalysis) cycles = test_analyse (runs, 1, NULL);

  assert_function (time, "f", 0.001, NAN);
  assert_function (cycles, "f", 70, NAN);
}

static void
test_other_exports (void)
{
  test_assert_refused (fireside_span ("<?xml version=\"1.0\"?>\n<trace-toc></trace-toc>\n"),
                       "xctrace export");
  test_assert_refused (fireside_span (EXPORT ("<node><schema name='os-log'/><row/></node>")),
                       "time-profile");
  test_assert_refused (fireside_span (EXPORT ("<node><row><weight ref='1'/></row></node>")),
                       "refers to");
}

/* Asserts the self costs of the functions called "f", each with its file and variant. */
static void
assert_namesakes (const char *text, const char *format, const char *want)
{
  g_autoptr (GPtrArray) runs = test_load_text (text, format);
  const FiresideMetric *metric = fireside_profile_get_metrics (runs->pdata[0], NULL);
  guint n_stacks, n_functions;
  const FiresideStack *stacks = fireside_profile_get_stacks (runs->pdata[0], &n_stacks);
  const FiresideFunction *functions = fireside_profile_get_functions (runs->pdata[0], &n_functions);
  g_autoptr (GString) got = g_string_new (NULL);

  for (guint id = 0; id < n_functions; id++)
    {
      FiresideCost self = 0;

      for (guint i = 0; i < metric->samples->len; i++)
        if (stacks[g_array_index (metric->samples, FiresideSample, i).stack].function == id)
          self += metric->weights != NULL ? g_array_index (metric->weights, FiresideCost, i) : 1;
      if (g_str_equal (functions[id].name, "f"))
        g_string_append_printf (got, "%s#%u=%d ", functions[id].file ?: "", functions[id].variant,
                                (int) self);
    }
  g_assert_cmpstr (got->str, ==, want);
}

static void
test_printed_namesakes (void)
{
  assert_namesakes ("15 Thread_1\n"
                    "+ 8 f  (in x) + 4  [0x2004]\n"
                    "+ 4 f  (in x) + 16,4,...  [0x1010,0x1004,...]\n"
                    "+ 2 f  (in x) + 32  [0x2020]\n"
                    "+ 1 f  (in x) + 0  [0x1000]\n",
                    "macos-sample", "#0=5 #1=10 ");

  /* Each process has the module at another address. */
  assert_namesakes ("  Thread 0x1    3 samples\n"
                    "  2  f + 4 (x + 204) [0x10cc]\n"
                    "  1  f + 4 (x + 104) [0x1068]\n"
                    "  Thread 0x2    4 samples\n"
                    "  4  f + 8 (x + 108) [0x906c]\n",
                    "macos-sample", "#0=5 #1=2 ");

  assert_namesakes (WEIGHTS "9 cycles 100.0%\t-\tmain\n"
                            "5 cycles 55.6%\t5 cycles\t f\n"
                            "4 cycles 44.4%\t1 cycles\t f\n"
                            "3 cycles 33.3%\t3 cycles\t  f\n",
                    "instruments-text", "#0=5 #1=4 ");
}

#define ROW(weight, name, address, source)                                                         \
  "<row><weight>" weight "</weight><backtrace><frame name='" name "' addr='" address "'>"          \
  "<binary name='x' load-addr='0x100'/>" source "</frame></backtrace></row>"
#define IN(file) "<source line='1'><path>" file "</path></source>"
#define TABLE(rows) EXPORT ("<node><schema name='time-profile'/>" rows "</node>")

static void
test_exported_namesakes (void)
{
  assert_namesakes (TABLE (ROW ("1", "f", "0x110", "") ROW ("2", "f", "0x300", "")
                               ROW ("4", "g", "0x200", "") ROW ("8", "f", "0x120", "")),
                    "xctrace", "#0=9 #1=2 ");
  assert_namesakes (TABLE (ROW ("1", "f", "0x110", IN ("a.c")) ROW ("2", "f", "0x120", IN ("v.h"))
                               ROW ("4", "f", "0x130", IN ("b.c"))),
                    "xctrace", "a.c#0=3 b.c#0=4 ");

  /* An inlined function is in many places, some of which have no line. */
  assert_namesakes (TABLE (ROW ("1", "f", "0x110", IN ("v.h")) ROW ("2", "g", "0x120", IN ("a.c"))
                               ROW ("4", "f", "0x130", "")),
                    "xctrace", "v.h#0=5 ");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/apple/sample", test_sample);
  g_test_add_func ("/apple/spindump", test_spindump);
  g_test_add_func ("/apple/resource-report", test_resource_report);
  g_test_add_func ("/apple/lost-indentation", test_lost_indentation);
  g_test_add_func ("/apple/deep-copy", test_deep_copy);
  g_test_add_func ("/apple/allocations", test_allocations);
  g_test_add_func ("/apple/cut-allocations", test_cut_allocations);
  g_test_add_func ("/apple/inverted", test_inverted);
  g_test_add_func ("/apple/export", test_export);
  g_test_add_func ("/apple/old-tables", test_old_tables);
  g_test_add_func ("/apple/other-exports", test_other_exports);
  g_test_add_func ("/apple/printed-namesakes", test_printed_namesakes);
  g_test_add_func ("/apple/exported-namesakes", test_exported_namesakes);
  return g_test_run ();
}
