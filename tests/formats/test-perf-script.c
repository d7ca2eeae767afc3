/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The fixtures are recordings of one small program, printed with various fields. The figures are
 * those of `perf report`. */

#include "test-chart.h"
#include "test-util.h"

static FiresideAnalysis *
analyse_fixture (const char *name, const char *metric)
{
  g_autofree char *path = g_strconcat ("perf-script/", name, ".txt", NULL);
  g_autoptr (GPtrArray) runs = test_load_fixture (path, "perf-script");

  g_test_message ("%s", path);
  g_assert_cmpuint (test_count_notes (runs->pdata[0]), ==, 0);
  return test_analyse (runs, 0, metric);
}

static void
assert_reads_as (const char *text, const char *want, guint n_notes)
{
  g_autoptr (GPtrArray) runs = test_load_text (text, "perf-script");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, "samples");

  assert_folded (fireside_analysis_get_tree (analysis), want);
  g_assert_cmpuint (test_count_notes (runs->pdata[0]), ==, n_notes);
}

static void
test_call_chains (void)
{
  static const char *const names[] = {
    "default",
    "chains/comm-tid",
    "chains/ip",
    "chains/event",
    "chains/comm-event",
    "chains/tid-period",
    "chains/comm-pid-tid-time-period",
  };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autoptr (FiresideAnalysis) analysis = analyse_fixture (names[i], "samples");

      assert_figure (test_get_run_total (analysis), 18);
      assert_function (analysis, "descend", 13, 15);
      assert_function (analysis, "main", 0, 10);
      assert_function (analysis, "worker", 0, 7);
      assert_function (analysis, "add", 4, 4);
    }
}

static void
test_no_call_chains (void)
{
  static const char *const names[] = {
    "default",      "comm-tid",   "ip",
    "event",        "comm-event", "tid-period",
    "period-event", "time",       "comm-pid-tid-time-period",
    "misc",         "srcline",    "task-events",
  };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *name = g_strconcat ("no-chains/", names[i], NULL);
      g_autoptr (FiresideAnalysis) analysis = analyse_fixture (name, "samples");

      g_assert_cmpuint (test_count_functions (analysis), ==, 2);
      assert_function (analysis, "add", 3, 3);
      assert_figure (test_get_total_max (analysis, "add"), 10);
      assert_function (analysis, "descend", 7, 7);
    }
}

static void
test_threads (void)
{
  static const char *const names[] = {
    "default",
    "chains/comm-tid",
    "no-chains/comm-tid",
    "no-chains/misc",
    "no-chains/comm-pid-tid-time-period",
  };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autoptr (FiresideAnalysis) analysis = analyse_fixture (names[i], NULL);
      guint n_threads;
      const FiresideThread *threads = fireside_profile_get_threads (
          fireside_analysis_get_runs (analysis, NULL)->profile, &n_threads);
      guint first = threads[0].tid < threads[1].tid ? 0 : 1;

      g_assert_cmpuint (n_threads, ==, 2);
      g_assert_cmpstr (threads[first].name, ==, "demo");
      g_assert_cmpstr (threads[1 - first].name, ==, "pool 2 [io] 7");
    }
}

static void
test_events (void)
{
  g_autoptr (FiresideAnalysis) time = analyse_fixture ("two-events", "cpu-clock/freq=400/");
  g_autoptr (FiresideAnalysis) faults = analyse_fixture ("two-events", "page-faults/period=200/");
  g_autoptr (FiresideAnalysis) by_default = analyse_fixture ("default", NULL);

  assert_figure (test_get_run_total (time), 5 / 400.0);
  assert_figure (test_get_run_total (faults), 5 * 200);
  g_assert_cmpint (fireside_analysis_get_runs (faults, NULL)->n_samples, ==, 5);
  assert_function (by_default, "descend", 0.013, 0.015);
}

static void
test_inlined_frames (void)
{
  g_autoptr (FiresideAnalysis) analysis = analyse_fixture ("dwarf-srcline", "samples");

  assert_function (analysis, "mix", 14, 14);
  assert_function (analysis, "descend", 0, 15);
  g_assert_cmpstr (test_get_function (analysis, "mix")->module, ==, "/opt/demo/demo");
  g_assert_cmpstr (test_get_function (analysis, "mix")->file, ==, "demo.c");
}

static void
test_data_addresses (void)
{
  g_autoptr (FiresideAnalysis) analysis = analyse_fixture ("data-addresses", "samples");

  g_assert_cmpuint (test_count_functions (analysis), ==, 1);
  assert_figure (test_get_self (analysis, "__memset_avx512_unaligned_erms"), 10);
}

static void
test_symbols (void)
{
  static const char text[] = "dd 7 1.5: cycles:\n"
                             "\tffffffff81000010 read+0x4 ([kernel.kallsyms])\n"
                             "\t10 Grid<int, 2>::operator()+0x1f (/opt/my (old) app (deleted))\n"
                             "\t20 Ptr::operator-> (/opt/app)\n"
                             "\t30 LA;::f->LB;::g (/tmp/perf-7.map)\n"
                             "\t40 StubRoutines (1) (/tmp/perf-7.map)\n"
                             "\t50 [unknown] (/lib/libc.so.6)\n"
                             "\t60 [unknown] ([unknown])";
  g_autoptr (GPtrArray) runs = test_load_text (text, "perf-script");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  assert_folded (fireside_analysis_get_tree (analysis),
                 "[unknown];[unknown];StubRoutines (1);LA;::f;LB;::g;"
                 "Ptr::operator->;Grid<int, 2>::operator();read 1\n");
  g_assert_cmpuint (test_count_functions (analysis), ==, 8);
  g_assert_cmpint (test_get_function (analysis, "read")->kind, ==, FIRESIDE_KIND_KERNEL);
  g_assert_cmpint (test_get_function (analysis, "LB;::g")->kind, ==, FIRESIDE_KIND_JIT);
  g_assert_cmpstr (test_get_function (analysis, "Grid<int, 2>::operator()")->module, ==,
                   "/opt/my (old) app");
}

static void
test_layouts (void)
{
  /* A payload that ends in a newline, and a sample without frames. */
  assert_reads_as (
      "sh 5 [001] 1.0: printk:console: hello\n\n\t1 f (a)\n\nsh 5 [001] 2.0: printk:console: x\n",
      "[no stack] 1\nf 1\n", 0);

  /* Lost indentation, under a comm that looks like an address. */
  assert_reads_as ("cc1 5 1.0: cycles:\n1 f (a)\n2 g (a)\ncc1 5 2.0: cycles:\n2 g (a)\n",
                   "g 1\ng;f 1\n", 0);

  /* Old perf without times, after one of its warnings. */
  assert_reads_as ("Warning:\ndd 5 cycles:\n\t1 f (a)\n\ndd 5 cycles:\n\t2 g (a)\n", "f 1\ng 1\n",
                   0);

  /* Few fields, so that blank lines matter, and carriage returns for line ends. */
  assert_reads_as ("dd 5\r\t1 f\r\rdd 5\r\t2 g\r", "f 1\ng 1\n", 0);

  /* simpleperf. */
  assert_reads_as ("app\t5/6 [000] 1.0: 9 cpu-cycles:\n   1 f (a)\n   2 g (a)\n\n", "g;f 1\n", 0);

  assert_reads_as ("app 5 1.0: cycles:\n\t1 f (a)\n\napp 5 2.0: PERF_RECORD_LOST lost 3\n", "f 1\n",
                   1);
}

static void
test_header_facts (void)
{
  g_autoptr (GPtrArray) runs =
      test_load_text ("# ========\n# cmdline : perf record -e cycles:u app\n# ========\n#\n"
                      "app 5 1.0: cycles:u:\n\t1 f (a)\n",
                      "perf-script");
  const FiresideFact *facts = fireside_profile_get_facts (runs->pdata[0], NULL);

  g_assert_cmpstr (facts[0].value, ==, "perf record -e cycles:u app");
  g_assert_cmpstr (facts[1].value, ==, "cycles:u");
}

static void
test_cut_sample_is_left_out (void)
{
  static const char *const ends[] = {
    "app 5 2.0: 1",
    "app 5 2.0: 1 cyc",
    "app 5 2.0: 1 cycles:",
    "app 5 2.0: 1 cycles:  2 gr",
    "app 5 2.0: 1 cycles:\n\t2 gr",
    "app 5 2.0: 1 cycles:\n\t2 grow (a)\n\t  ",
    "app 5 2.0: 1 cycles:\n\t2 grow (a)\n\t3 main (/op",
  };

  for (guint i = 0; i < G_N_ELEMENTS (ends); i++)
    {
      g_autofree char *text = g_strconcat ("app 5 1.0: 1 cycles:\n\t1 f (a)\n\n", ends[i], NULL);

      assert_reads_as (text, "f 1\n", 1);
    }
}

/* Large enough to be read in several blocks, whose threads must keep their labels. */
static void
test_hybrid_cores (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (FiresideQuery) query = fireside_query_new ();
  g_autoptr (GPtrArray) runs = NULL;
  g_autoptr (FiresideAnalysis) all = NULL;
  g_autoptr (FiresideAnalysis) atom = NULL;
  g_autoptr (FiresideCallTree) chart = NULL;

  for (guint i = 0; i < 40000; i++)
    g_string_append_printf (text, "app 5 %u.0: %s/cycles/P:\n\t1 f (a)\n\n", i,
                            i % 4 == 0 ? "3 cpu_atom" : "10 cpu_core");
  runs = test_try_bytes (fireside_span_of (text), &(FiresideLoadOptions){ .n_threads = 3 }, NULL);
  all = test_analyse (runs, 0, NULL);
  fireside_query_toggle_thread (query, "core=cpu_atom");
  atom = test_query (runs, query);

  assert_figure (test_get_self (all, "f"), 10000 * 3 + 30000 * 10);
  assert_figure (test_get_self (atom, "f"), 10000 * 3);

  /* The thread is one, whichever core it ran on. */
  chart = test_make_chart (all, NULL);
  g_assert_cmpint (fireside_call_tree_get_total (chart, 0, 0), ==, 10000 * 3 + 30000 * 10);
}

static void
test_event_names (void)
{
  /* Two events, and the metric that has both samples, or NULL if they are unlike. */
  static const char *const cases[][3] = {
    { "cpu_core/cycles:u/", "cpu_lowpower/cycles:u/", "cycles:u" },
    { "armv8_cortex_a55/cycles/", "armv9_cortex_x2/cycles/", "cycles" },
    { "apple_icestorm_pmu/cycles/P", "apple_firestorm_pmu/cycles/P", "cycles:P" },
    { "cpu_core/branches,period=7/u", "cpu_atom/branches,period=7/u", "branches/period=7/u" },
    { "cpu_core/cycles/", "cpu_atom/instructions/", NULL },
    { "cpu_core/cycles/u", "cpu_atom/cycles/k", NULL },
    { "cpu_core/event=0x3c/", "cpu_atom/event=0x3c/", NULL },
    { "cpu_core/r1a/", "cpu_atom/r1a/", NULL },
    { "armv8_pmuv3_0/cycles/", "arm_dsu_0/cycles/", NULL },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = g_strdup_printf (
          "app 5 1.0: 3 %s:\n\t1 f (a)\n\napp 5 2.0: 4 %s:\n\t1 f (a)\n", cases[i][0], cases[i][1]);
      g_autoptr (GPtrArray) runs = test_load_text (text, "perf-script");

      g_assert_cmpint (fireside_profile_find_metric (runs->pdata[0], cases[i][2])->total, ==,
                       cases[i][2] != NULL ? 7 : 3);
    }
}

static void
test_flat_events (void)
{
  g_autoptr (GPtrArray) runs =
      test_load_text ("app 5 1.0: 3 cycles:  30 A::f->B::g (/tmp/perf-5.map)\n"
                      "app 5 2.0: 4 faults:\n\t1 f (a)\n",
                      "perf-script");
  g_autoptr (FiresideAnalysis) flat = test_analyse (runs, 0, "cycles");
  g_autoptr (FiresideAnalysis) chains = test_analyse (runs, 0, "faults");
  g_autofree char *notes = g_strjoinv ("\n", (char **) fireside_analysis_get_notes (flat, 0));

  g_assert_cmpint (fireside_analysis_get_evidence (flat), ==, FIRESIDE_EVIDENCE_FLAT);
  g_assert_cmpint (fireside_analysis_get_evidence (chains), ==, FIRESIDE_EVIDENCE_STACKS);
  assert_figure (test_get_self (flat, "B::g"), 3);
  g_assert_cmpuint (test_find_function (flat, "A::f"), ==, FIRESIDE_NONE);
  g_assert_nonnull (strstr (notes, "perf record -g"));
}

static void
test_wrapped_periods (void)
{
  g_autoptr (GPtrArray) runs =
      test_load_text ("app 5 1.0: 900 cycles:\n\t1 f (a)\n\n"
                      "app 6 2.0: 18446744073709551000 cycles:\n\t2 g (a)\n",
                      "perf-script");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  assert_folded (fireside_analysis_get_tree (analysis), "f 1\ng 1\n");
  g_assert_true (test_has_note (runs->pdata[0], "Open the perf.data file"));
}

static void
test_other_text (void)
{
  static const char *const texts[] = {
    "Example:\n  add sugar\n  add milk\n",
    "\n                   891f5 leaf\n                   2724a caller\n", /* tabs expanded */
    "0000000000001139 T main\n0000000000001040 T _start\n",
    "          1234567      cycles\n          7654321      instructions\n",

    /* Assembly, and listings of objdump, GDB and perf annotate. */
    "f:  // 1\n\tadd\tx0, x0, x1\n\tret\n.LBB0_2\n\tadd\tx0, x0, 4\n",
    "0000000000001139 <main>:\n    1139:\t55   \tpush   %rbp\n    113a:\tc3   \tret\n",
    "main 1\n 1139 push %rbp\nmain 2\n 113a mov %rsp,%rbp\n",
    "Dump of code:\n   0x0000000000001139 <+0>:\tpush   %rbp\n   0x000000000000113a <+1>:\tret\n",
    "    0.00 :   1139:   push   %rbp\n   12.50 :   113a:   add    $0x1,%eax\n",
    "     55de629cb1f4 push   %rbp\n     55de629cb1f5 mov    %rsp,%rbp\n",

    /* Hex dumps and backtraces. */
    "Stack 1\n ffff880012345678 ffffffff81000010\nStack 2\n ffff880012345678 ffffffff81000010\n",
    "rx 5 1.500000: 45 00 00 54\nrx 5 1.600000: 45 00 00 54\n",
    "Backtrace:\n\t    7f12345678ab abort (/lib/libc.so.6)\n\t    55de629cb1f4 main (/bin/a)\n",
    "Thread 1\n  #0  0x00007f12345678ab in abort ()\n  #1  0x000055de629cb1f4 in main ()\n",

    /* A log, a changelog, and a table with a column that could be an address. */
    "worker 12.5: error: no such file\nworker 13.5: error: no such file\n",
    "Version 1.2:\n  2 bugs fixed\nVersion 1.1:\n  add colours\n",
    "total 1\n CAF Main 532 0\ntotal 2\n CAF Text 533 0\n",
  };

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      FiresideHead head = { fireside_span (texts[i]), fireside_span (texts[i]), TRUE };

      g_test_message ("%s", texts[i]);
      g_assert_false (fireside_format_find ("perf-script")->recognize (&head));
    }
}

static void
test_quoted_sample (void)
{
  g_autoptr (GPtrArray) runs = test_load_text (
      "Flame Graph\nall (400 samples, 100%)\nserve (300 samples, 75.00%)\nserve\n"
      "Unrecognized line: \t          87a1fa [unknown] (/u at fold.pl (100 samples, 25.00%)\n"
      "Unrecognized line: \t          87a1fa [unknown] (/u..\n",
      "flamegraph-text");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  assert_figure (test_get_total (analysis, "serve"), 300);
}

/* Lines that differ only in their address and offset are one function, and no others are. */
static void
test_similar_lines (void)
{
  assert_reads_as ("a 1 1.0: cycles:\n"
                   "\t            1001 f+0x1 (/lib/x+0x1 (deleted))\n\n"
                   "a 1 1.1: cycles:\n"
                   "\t            1002 f+0x2 (/lib/x+0x1 (deleted))\n\n"
                   "a 1 1.2: cycles:\n"
                   "\t            2001 g+0x1g (/lib/libstdc++.so)\n\n"
                   "a 1 1.3: cycles:\n"
                   "\t            2001 g+0x2g (/lib/libstdc++.so)\n\n"
                   "a 1 1.4: cycles:\n"
                   "\t3001           a b (/lib/x)\n\n"
                   "a 1 1.5: cycles:\n"
                   "\t3001           c b (/lib/x)\n\n",
                   "a b 1\nc b 1\nf 2\ng+0x1g 1\ng+0x2g 1\n", 0);
}

/* Deep stacks of many lengths share their outer frames, both with their neighbours and with samples
 * long before. Each must be read as its folded form is. */
static void
test_shared_callers (void)
{
  g_autoptr (GString) script = g_string_new (NULL);
  g_autoptr (GString) folded = g_string_new (NULL);
  g_autoptr (GRand) dice = g_rand_new_with_seed (1);
  g_autoptr (FiresideAnalysis) got = NULL;
  g_autoptr (FiresideAnalysis) want = NULL;
  g_autoptr (GPtrArray) script_runs = NULL;
  g_autoptr (GPtrArray) folded_runs = NULL;
  g_autofree char *wanted = NULL;
  int functions[400] = { 0 };

  for (int sample = 0; sample < 500; sample++)
    {
      int depth = sample % 100 == 0 ? 400 : g_rand_int_range (dice, 1, 24);

      functions[g_rand_int_range (dice, 0, 24)] = g_rand_int_range (dice, 0, 2);
      g_string_append_printf (script, "a 1 %d.0: cycles:\n", sample);
      for (int i = 0; i < depth; i++)
        {
          int function = functions[depth - 1 - i];

          /* A blank line may fall inside a sample. */
          g_string_append_printf (script, "\t%16x f%d+0x4 (/bin/a)\n%s", 4100 + 16 * function,
                                  function, g_rand_int_range (dice, 0, 100) == 0 ? "\n" : "");
          g_string_append_printf (folded, "f%d%s", functions[i], i + 1 < depth ? ";" : " 1\n");
        }
      g_string_append_c (script, '\n');
    }

  script_runs = test_load_text (script->str, "perf-script");
  folded_runs = test_load_text (folded->str, "folded");
  got = test_analyse (script_runs, 0, "samples");
  want = test_analyse (folded_runs, 0, NULL);
  wanted = test_fold (fireside_analysis_get_tree (want), 0);
  assert_folded (fireside_analysis_get_tree (got), wanted);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/perf-script/call-chains", test_call_chains);
  g_test_add_func ("/perf-script/no-call-chains", test_no_call_chains);
  g_test_add_func ("/perf-script/threads", test_threads);
  g_test_add_func ("/perf-script/events", test_events);
  g_test_add_func ("/perf-script/inlined-frames", test_inlined_frames);
  g_test_add_func ("/perf-script/data-addresses", test_data_addresses);
  g_test_add_func ("/perf-script/symbols", test_symbols);
  g_test_add_func ("/perf-script/similar-lines", test_similar_lines);
  g_test_add_func ("/perf-script/shared-callers", test_shared_callers);
  g_test_add_func ("/perf-script/layouts", test_layouts);
  g_test_add_func ("/perf-script/header-facts", test_header_facts);
  g_test_add_func ("/perf-script/cut-sample-is-left-out", test_cut_sample_is_left_out);
  g_test_add_func ("/perf-script/hybrid-cores", test_hybrid_cores);
  g_test_add_func ("/perf-script/event-names", test_event_names);
  g_test_add_func ("/perf-script/flat-events", test_flat_events);
  g_test_add_func ("/perf-script/wrapped-periods", test_wrapped_periods);
  g_test_add_func ("/perf-script/quoted-sample", test_quoted_sample);
  g_test_add_func ("/perf-script/other-text", test_other_text);

  return g_test_run ();
}
