/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "test-util.h"

/* What happens to a report on its way to us. */
typedef enum
{
  INTACT,
  ONE_LINE,
  INDENTED,
  UNINDENTED,
  N_MANGLINGS,
} Mangling;

static char *
read_fixture (const char *name)
{
  g_autofree char *path = g_build_filename ("opreport", name, NULL);
  char *text = NULL;

  g_assert_true (g_file_get_contents (test_get_fixture (path), &text, NULL, NULL));
  return text;
}

static char *
replace (const char *text, const char *pattern, const char *replacement)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_MULTILINE, 0, NULL);

  return g_regex_replace_literal (regex, text, -1, 0, replacement, 0, NULL);
}

static GPtrArray *
load_edited (const char *name, const char *pattern, const char *replacement)
{
  g_autofree char *text = read_fixture (name);
  g_autofree char *edited = replace (text, pattern, replacement);

  return test_load_text (edited, "opreport");
}

static GPtrArray *
load (const char *name, gconstpointer mangling)
{
  static const char *const edits[N_MANGLINGS][2] = {
    [INTACT] = { "\n", "\n" },
    [ONE_LINE] = { "\\s+", " " },
    [INDENTED] = { "^", "    " },
    [UNINDENTED] = { "^[ \t]+", "" },
  };
  const char *const *edit = edits[GPOINTER_TO_UINT (mangling)];

  return load_edited (name, edit[0], edit[1]);
}

static void
assert_symbols (GPtrArray *runs)
{
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, "samples");
  const FiresideFunction *find =
      test_get_function (analysis, "Table<int, 3>::find(char const*) const");

  assert_figure (test_get_run_total (analysis), 200000);
  g_assert_cmpuint (test_count_functions (analysis), ==, 7);
  g_assert_cmpuint (test_count_notes (runs->pdata[0]), ==, 0);
  assert_function (analysis, "libc.so.6`strcmp", 50000, NAN);
  assert_function (analysis, "ld.so`strcmp", 20000, NAN);
  assert_function (analysis, "anonymous symbol from section .plt", 1, NAN);

  g_assert_cmpstr (find->file, ==, "pack.c");
  g_assert_cmpuint (find->line, ==, 41);
  g_assert_cmpstr (test_get_cell (analysis, "libc.so.6`strcmp", "address").text, ==, "080e5600");
  g_assert_cmpstr (test_get_function (analysis, "(no symbols)")->module, ==,
                   "anon (tgid:7 range:0x1000-0x2000)");
  g_assert_cmpint (test_get_function (analysis, "(no symbols)")->kind, ==, FIRESIDE_KIND_UNKNOWN);
  g_assert_cmpint (test_get_function (analysis, "schedule")->kind, ==, FIRESIDE_KIND_KERNEL);
  g_assert_cmpint (test_get_function (analysis, "void Main.run(int, int)~1")->kind, ==,
                   FIRESIDE_KIND_JIT);
}

static void
test_symbols (gconstpointer mangling)
{
  g_autoptr (GPtrArray) runs = load ("symbols.txt", mangling);

  assert_symbols (runs);
}

static void
test_cpus (gconstpointer mangling)
{
  g_autoptr (GPtrArray) runs = load ("cpus.txt", mangling);
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);
  guint n_threads;
  const FiresideThread *threads = fireside_profile_get_threads (runs->pdata[0], &n_threads);

  g_assert_cmpuint (n_threads, ==, 2);
  g_assert_cmpstr (threads[1].name, ==, "CPU 1");
  assert_function (analysis, "inflate", 630, NAN);
  assert_figure (test_get_run_total (analysis), 1070);
  assert_figure (test_get_unlisted (analysis), 130);
  g_assert_cmpint (fireside_profile_find_metric (runs->pdata[0], NULL)->total_flags, ==,
                   FIRESIDE_TOTAL_CUT);
}

static void
test_threads (gconstpointer mangling)
{
  g_autoptr (GPtrArray) runs = load ("threads.txt", mangling);
  const FiresideMetric *metric = fireside_profile_find_metric (runs->pdata[0], NULL);
  const FiresideThread *threads = fireside_profile_get_threads (runs->pdata[0], NULL);
  FiresideCost of_second = 0;

  for (guint i = 0; i < metric->rows->len; i++)
    {
      const FiresideRow *row = &g_array_index (metric->rows, FiresideRow, i);

      of_second += threads[row->thread].tid == 42 ? row->self : 0;
    }

  g_assert_cmpint (of_second, ==, 40);
  g_assert_cmpint (metric->total, ==, 940);
  g_assert_cmpint (metric->total_flags, ==, FIRESIDE_TOTAL_EXACT);
}

static void
test_events (gconstpointer mangling)
{
  g_autoptr (GPtrArray) runs = load ("events.txt", mangling);
  g_autoptr (FiresideAnalysis) cycles = test_analyse (runs, 0, NULL);
  g_autoptr (FiresideAnalysis) misses = test_analyse (runs, 0, "L2_MISSES samples");
  guint n_facts;
  const FiresideFact *facts = fireside_profile_get_facts (runs->pdata[0], &n_facts);

  assert_figure (test_get_run_total (cycles), 900);
  assert_figure (test_get_run_total (misses), 40);
  assert_function (cycles, "inflate", 600, NAN);
  assert_function (misses, "inflate", 30, NAN);
  g_assert_cmpuint (n_facts, ==, 3);
  g_assert_cmpstr (facts[0].value, ==, "Core 2, speed 2000 MHz");
  g_assert_cmpstr (facts[2].value, ==, "L2_MISSES, one sample in 500");
}

static void
test_summary (gconstpointer mangling)
{
  g_autoptr (GPtrArray) runs = load ("summary.txt", mangling);
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  g_assert_cmpuint (runs->len, ==, 1);
  assert_figure (test_get_run_total (analysis), 1000);
  assert_figure (test_get_unlisted (analysis), 100);
  assert_figure (test_get_self (analysis, "pack"), 400);
  assert_figure (test_get_self (analysis, "libc.so.6"), 250);
  assert_figure (test_get_self (analysis, "vmlinux"), 100);
  g_assert_false (test_has_note (runs->pdata[0], "skipped"));
}

static void
test_details (gconstpointer mangling)
{
  g_autoptr (GPtrArray) runs = load ("details.txt", mangling);
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  assert_figure (test_get_run_total (analysis), 100);
  assert_function (analysis, "pack", 75, NAN);
  g_assert_cmpuint (test_count_functions (analysis), ==, 2);
  g_assert_cmpuint (test_count_notes (runs->pdata[0]), ==, 0);
}

static void
test_difference (gconstpointer mangling)
{
  g_autoptr (GPtrArray) runs = load ("difference.txt", mangling);
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  assert_figure (test_get_run_total (analysis), 100);
  assert_function (analysis, "old_hash", 0, NAN);
  assert_figure (test_get_cell (analysis, "old_hash", "samples_before").number, 40);
  assert_figure (test_get_cell (analysis, "main", "share_change").number, -50);
  g_assert_cmpstr (test_get_cell (analysis, "new_hash", "presence").text, ==, "new");
}

static void
test_call_graph (gconstpointer mangling)
{
  g_autoptr (GPtrArray) runs = load ("call-graph.txt", mangling);
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);
  gint64 calls = 0;

  assert_figure (test_get_run_total (analysis), 100);
  assert_function (analysis, "main", 10, 100);
  assert_function (analysis, "walk", 50, 80);
  assert_function (analysis, "hash", 40, 40);
  assert_function (analysis, "start", NAN, NAN);
  assert_figure (test_get_call (analysis, "start", "main", NULL), 100);
  assert_figure (test_get_call (analysis, "main", "walk", &calls), 80);
  g_assert_cmpint (calls, ==, FIRESIDE_UNKNOWN);
  g_assert_cmpuint (test_count_notes (runs->pdata[0]), ==, 1);
}

static void
test_cut_call_graph (void)
{
  g_autoptr (GPtrArray) runs = load_edited ("call-graph.txt", "(?s)  40 +100.000.*", "");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  assert_figure (test_get_run_total (analysis), 100);
  assert_figure (test_get_unlisted (analysis), 10);
  assert_function (analysis, "hash", 40, NAN);
}

static void
test_wrapped (void)
{
  g_autofree char *text = read_fixture ("symbols.txt");
  g_autofree char *line = replace (text, "\\s+", " ");
  g_autoptr (GPtrArray) mailed =
      load_edited ("symbols.txt", " +(?=pack +Table|const\\*|app name)", "\n");
  g_autoptr (GPtrArray) encoded = load_edited ("symbols.txt", "(?<=sched)", "=\n");
  const char *last_name = strstr (line, "anonymous");

  assert_symbols (mailed);
  assert_symbols (encoded);

  /* The last name is left whole: there, a word on a line of its own could be a prompt. */
  for (char *at = strchr (line, ' '); at < last_name; at = strchr (at + 1, ' '))
    {
      g_autoptr (GPtrArray) runs = NULL;

      *at = '\n';
      g_test_message ("Wrapped before %.20s", at + 1);
      runs = test_load_text (line, "opreport");
      assert_symbols (runs);
      *at = ' ';
    }
}

static void
test_several_reports (gconstpointer mangling)
{
  g_autofree char *first = read_fixture ("summary.txt");
  g_autofree char *second = read_fixture ("threads.txt");
  g_autofree char *both = g_strconcat ("$ opreport\n", first, second, NULL);
  g_autofree char *text =
      replace (both, "\n", GPOINTER_TO_UINT (mangling) == ONE_LINE ? " " : "\n");
  g_autoptr (GPtrArray) runs = test_load_text (text, "opreport");

  g_assert_cmpuint (runs->len, ==, 2);
  g_assert_cmpint (fireside_profile_find_metric (runs->pdata[0], NULL)->total, ==, 1000);
  g_assert_cmpint (fireside_profile_find_metric (runs->pdata[1], NULL)->total, ==, 940);
}

static void
test_unexplained_columns (void)
{
  g_autoptr (GPtrArray) runs = load_edited ("cpus.txt", "^Samples on.*", "");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, "column 2");

  assert_figure (test_get_run_total (analysis), 70);
  g_assert_true (test_has_note (runs->pdata[0], "not added up"));
}

static void
test_estimated_total (void)
{
  g_autoptr (GPtrArray) runs =
      test_load_text ("samples % symbol name\n1000000 10.0000 f\n", "opreport");
  const FiresideMetric *metric = fireside_profile_find_metric (runs->pdata[0], NULL);

  g_assert_cmpint (metric->total, ==, 10000000);
  g_assert_cmpint (metric->total_flags, ==, FIRESIDE_TOTAL_CUT | FIRESIDE_TOTAL_ESTIMATED);
}

static void
test_damage (void)
{
  g_autoptr (GPtrArray) edited = load_edited ("events.txt", "^300 ", "310 ");
  g_autoptr (GPtrArray) garbled = load_edited ("events.txt", "^300 ", "3?0 ");
  g_autoptr (GPtrArray) remarked = load_edited ("events.txt", "name$", "name <- look");

  g_assert_true (test_has_note (remarked->pdata[0], "Line 4"));
  g_assert_cmpint (fireside_profile_find_metric (remarked->pdata[0], NULL)->unlisted, ==, 0);
  g_assert_true (test_has_note (edited->pdata[0], "do not agree"));
  g_assert_true (test_has_note (garbled->pdata[0], "Line 6"));
  g_assert_cmpint (fireside_profile_find_metric (garbled->pdata[0], NULL)->unlisted, ==, 300);
}

static void
test_image_with_spaces (void)
{
  g_autoptr (GPtrArray) runs =
      test_load_text ("samples  %        app name                 symbol name\n"
                      "5        100.000  Web Content              paint\n$ exit\n",
                      "opreport");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  g_assert_cmpstr (test_get_function (analysis, "paint")->module, ==, "Web Content");
}

static void
test_prose (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (test_try_text ("It prints samples % symbol name and then the rows.\n", &error));
  g_assert_nonnull (error);
}

static void
test_xml (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("opreport/threads.xml", "opreport");
  g_autoptr (FiresideAnalysis) cycles = test_analyse (runs, 0, "CYCLES samples");
  g_autoptr (FiresideAnalysis) misses = test_analyse (runs, 0, "MISSES samples");

  assert_figure (test_get_run_total (cycles), 100);
  assert_figure (test_get_run_total (misses), 4);
  assert_function (cycles, "/lib/libz.so`deflate", 50, NAN);
  assert_function (cycles, "/bin/pack`find<int>", 50, NAN);
  g_assert_cmpuint (test_get_function (cycles, "find<int>")->line, ==, 12);
  g_assert_cmpint (fireside_profile_get_threads (runs->pdata[0], NULL)[1].tid, ==, 42);
}

static void
test_xml_call_graph (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("opreport/call-graph.xml", "opreport");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, "samples");

  assert_figure (test_get_run_total (analysis), 100);
  assert_function (analysis, "main", 30, 100);
  assert_function (analysis, "/lib/libz.so`deflate", 70, 70);
  assert_figure (test_get_call (analysis, "main", "deflate", NULL), 70);
}

static void
test_xml_without_names (void)
{
  g_autoptr (GPtrArray) runs = load_edited ("threads.xml", "(?s)<symboltable.*", "");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  assert_function (analysis, "/lib/libz.so`(no symbols)", 50, NAN);
  g_assert_true (test_has_note (runs->pdata[0], "cut off"));
}

static void
add_layout (const char *name, GTestDataFunc test)
{
  static const char *const manglings[] = { "intact", "one-line", "indented", "unindented" };

  for (Mangling mangling = INTACT; mangling < N_MANGLINGS; mangling++)
    {
      g_autofree char *path = g_strdup_printf ("/opreport/%s/%s", name, manglings[mangling]);

      g_test_add_data_func (path, GUINT_TO_POINTER (mangling), test);
    }
}

static void
test_bare_rows (void)
{
  g_autoptr (GPtrArray) symbol_runs = test_load_fixture ("opreport/no-heading.txt", "opreport");
  g_autoptr (GPtrArray) image_runs = test_load_fixture ("opreport/bare-images.txt", "opreport");
  g_autoptr (FiresideAnalysis) symbols = test_analyse (symbol_runs, 0, NULL);
  g_autoptr (FiresideAnalysis) images = test_analyse (image_runs, 0, NULL);

  assert_figure (test_get_run_total (symbols), 10000);
  assert_figure (test_get_self (symbols, "vmlinux`scan_table"), 4200);
  assert_figure (test_get_run_total (images), 100000);
  assert_figure (test_get_self (images, "/boot/vmlinux"), 30000);
  g_assert_cmpint (test_get_function (images, "/boot/vmlinux")->kind, ==, FIRESIDE_KIND_GROUP);
}

static void
test_bare_columns (void)
{
  static const char *const texts[] = {
    "60 30.0000 void f<int>(int)\n9 4.5000 work\n",
    "08051230 60 30.0000 a.c:3 libc.so tar f\n08051290 9 4.5000 b.c:7 tar tar work\n",
    "60 60 30.0000 30.0000 tar f\n9 69 4.5000 34.5000 tar work\n",
    "60 30.0000 1 10.0000 tar f\n9 4.5000 2 20.0000 tar work\n",
    "I get: 60 30.0000 tar f(int, char) 9 4.5000 tar work Is that normal?",
    "> 60 30.0000 tar f\n> 9 4.5000 tar work\n\nThis one is odd:\n60 30.0000 tar f\n",
  };

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (GPtrArray) runs = test_load_text (texts[i], "opreport");
      g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

      g_assert_cmpuint (runs->len, ==, 1);
      assert_figure (test_get_run_total (analysis), 200);
      assert_figure (test_get_unlisted (analysis), 131);
      assert_figure (test_get_self (analysis, "work"), 9);
    }
}

static void
test_two_bare_tables (void)
{
  g_autoptr (GPtrArray) runs = test_load_text ("Before:\n60 30.0000 tar f\n9 4.5000 tar work\n"
                                               "After:\n20 20.0000 tar f\n9 9.0000 tar work\n",
                                               "opreport");
  g_autoptr (FiresideAnalysis) before = test_analyse (runs, 0, NULL);
  g_autoptr (FiresideAnalysis) after = test_analyse (runs, 1, NULL);
  g_autoptr (GError) error = NULL;

  assert_figure (test_get_run_total (before), 200);
  assert_figure (test_get_run_total (after), 100);

  /* These figures are no shares of one total. */
  g_assert_null (test_try_text ("1 48.8566 Paris\n2 51.5072 London\n3 40.4168 Madrid\n", &error));
  g_assert_error (error, FIRESIDE_ERROR, FIRESIDE_ERROR_UNRECOGNIZED);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  add_layout ("symbols", test_symbols);
  add_layout ("cpus", test_cpus);
  add_layout ("threads", test_threads);
  add_layout ("events", test_events);
  add_layout ("summary", test_summary);
  add_layout ("details", test_details);
  add_layout ("difference", test_difference);
  add_layout ("call-graph", test_call_graph);
  g_test_add_data_func ("/opreport/several-reports/intact", GUINT_TO_POINTER (INTACT),
                        test_several_reports);
  g_test_add_data_func ("/opreport/several-reports/one-line", GUINT_TO_POINTER (ONE_LINE),
                        test_several_reports);
  g_test_add_func ("/opreport/cut-call-graph", test_cut_call_graph);
  g_test_add_func ("/opreport/wrapped", test_wrapped);
  g_test_add_func ("/opreport/unexplained-columns", test_unexplained_columns);
  g_test_add_func ("/opreport/estimated-total", test_estimated_total);
  g_test_add_func ("/opreport/damage", test_damage);
  g_test_add_func ("/opreport/image-with-spaces", test_image_with_spaces);
  g_test_add_func ("/opreport/prose", test_prose);
  g_test_add_func ("/opreport/xml/threads", test_xml);
  g_test_add_func ("/opreport/xml/call-graph", test_xml_call_graph);
  g_test_add_func ("/opreport/xml/without-names", test_xml_without_names);
  g_test_add_func ("/opreport/bare-rows", test_bare_rows);
  g_test_add_func ("/opreport/bare-columns", test_bare_columns);
  g_test_add_func ("/opreport/two-bare-tables", test_two_bare_tables);
  return g_test_run ();
}
