/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Tests the markers, counters and waits of the readers other than perf's. The binary fixtures come
 * from fixtures/make-binary.py. */

#include "model/fireside-tracks.h"
#include "test-chart.h"
#include "test-util.h"

/* Lists the tracks, with times in units of @tick nanoseconds from the run's start. */
static void
assert_tracks (GPtrArray *runs, gint64 tick, const char *want)
{
  const FiresideTracks *tracks = fireside_profile_get_tracks (runs->pdata[0]);
  const FiresideThread *threads = fireside_profile_get_threads (runs->pdata[0], NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  gint64 first, last;

  fireside_profile_get_time_range (runs->pdata[0], &first, &last);
  g_string_append_printf (text, "run %d\n", (int) ((last - first) / tick));
  for (guint i = 0; i < tracks->spells->len; i++)
    {
      const FiresideSpell *spell = &g_array_index (tracks->spells, FiresideSpell, i);

      g_string_append_printf (
          text, "%s %d..%d\n", spell->state == FIRESIDE_BLOCKED ? "blocked" : "running",
          (int) ((spell->start - first) / tick), (int) ((spell->end - first) / tick));
    }
  for (guint i = 0; i < tracks->markers->len; i++)
    {
      const FiresideMarker *marker = &g_array_index (tracks->markers, FiresideMarker, i);

      g_string_append_printf (text, "%s/%s/%s %d..%d%s", marker->group ?: "", marker->name,
                              marker->detail ?: "", (int) ((marker->start - first) / tick),
                              (int) ((marker->end - first) / tick), marker->is_partial ? "?" : "");
      if (marker->thread != FIRESIDE_NONE)
        g_string_append_printf (text, " on %d", (int) threads[marker->thread].tid);
      g_string_append_c (text, '\n');
    }
  for (guint i = 0; i < tracks->counters->len; i++)
    {
      const FiresideCounter *counter = &g_array_index (tracks->counters, FiresideCounter, i);
      const FiresideCounterPoint *points = (gpointer) counter->points->data;

      g_string_append (text, counter->name);
      for (guint n = 0; n < counter->points->len; n++)
        g_string_append_printf (text, " %d=%g", (int) ((points[n].time - first) / tick),
                                points[n].value);
      g_string_append_c (text, '\n');
    }
  g_assert_cmpstr (text->str, ==, want);
}

/* Loads JSON that is written with single quotes. */
static GPtrArray *
load_json (const char *text, const char *format)
{
  g_autofree char *json = g_strdelimit (g_strdup (text), "'", '"');

  return test_load_text (json, format);
}

#define WORK "{'ph': 'X', 'name': 'work', 'pid': 1, 'tid': 2, 'ts': 1000, 'dur': 100}"

static void
test_chrome_spans (void)
{
  g_autoptr (GPtrArray) runs = load_json (
      "[" WORK ","
      "{'ph': 'e', 'name': 'get', 'cat': 'net', 'id': 7, 'pid': 1, 'tid': 3, 'ts': 1040},"
      "{'ph': 'b', 'name': 'get', 'cat': 'net', 'id': 7, 'pid': 1, 'tid': 2, 'ts': 1010},"
      "{'ph': 'b', 'name': 'get', 'cat': 'net', 'id': 8, 'pid': 1, 'tid': 2, 'ts': 1020},"
      "{'ph': 'b', 'name': 'dns', 'cat': 'net', 'id': 7, 'pid': 1, 'tid': 2, 'ts': 1030},"
      "{'ph': 'e', 'name': 'dns', 'cat': 'net', 'id': 7, 'pid': 1, 'tid': 2, 'ts': 1045},"
      "{'ph': 'S', 'name': 'key', 'id': 7, 'pid': 1, 'tid': 9, 'ts': 990},"
      "{'ph': 'F', 'name': '', 'id': 7, 'pid': 1, 'tid': 9, 'ts': 1060},"
      "{'ph': 'b', 'name': 'ipc', 'id2': {'global': 'a'}, 'pid': 4, 'ts': 1070},"
      "{'ph': 'e', 'name': 'ipc', 'id2': {'global': 'a'}, 'pid': 5, 'ts': 1080},"
      "{'ph': 'e', 'name': 'old', 'id': 1, 'pid': 1, 'tid': 2, 'ts': 1005},"
      "{'ph': 'I', 'name': 'paint', 'pid': 1, 'tid': 2, 'ts': 1090},"
      "{'ph': 'R', 'name': 'long ago', 'pid': 1, 'tid': 2, 'ts': 0}]",
      "chrome-trace");

  assert_tracks (
      runs, 1000,
      "run 100\n/key/ -10..60\n/old/ 0..5? on 2\nnet/get/ 10..40 on 2\n"
      "net/get/ 20..100? on 2\nnet/dns/ 30..45 on 2\n/ipc/ 70..80\n/paint/ 90..90 on 2\n");
  assert_identities (runs, NULL, "work 0.0001\n");
  g_assert_true (test_has_note (runs->pdata[0], "1 marker lies outside"));
}

static void
test_chrome_counters (void)
{
  g_autoptr (GPtrArray) runs = load_json (
      "[" WORK ","
      "{'args': {'cats': 2, 'note': 'x', 'dogs': 5}, 'ph': 'C', 'name': 'pets', 'ts': 1050},"
      "{'ph': 'C', 'name': 'pets', 'ts': 10, 'args': {'cats': 9}},"
      "{'ph': 'C', 'name': 'pets', 'ts': 20, 'args': {'cats': 1}},"
      "{'ph': 'C', 'name': 'load', 'ts': 1010, 'args': {'value': 0.5}},"
      "{'ph': 'C', 'name': 'late', 'ts': 9000, 'args': {'value': 1}}]",
      "chrome-trace");

  assert_tracks (runs, 1000, "run 100\npets cats 0=1 50=2\npets dogs 50=5\nload 10=0.5\n");
}

static void
test_llvm_calls_are_no_markers (void)
{
  g_autoptr (GPtrArray) runs =
      load_json ("{'traceEvents': [{'ph': 'b', 'name': 'Source', 'id': 0, 'ts': 1},"
                 "{'ph': 'e', 'name': 'Source', 'id': 0, 'ts': 9}], 'beginningOfTime': 1}",
                 "chrome-trace");

  g_assert_null (fireside_profile_get_tracks (runs->pdata[0]));
}

static void
test_firefox_processed (void)
{
  g_autoptr (GPtrArray) runs = load_json (
      "{'meta': {'preprocessedProfileVersion': 55, 'categories': [{'name': 'DOM'}]},"
      "'counters': [{'name': 'malloc', 'category': 'Memory',"
      "  'samples': {'timeDeltas': [10, 2, 3], 'count': [9000, 64, -16]}},"
      " {'name': 'power', 'sampleGroups': [{'samples': {'time': [10, 14, 18], 'count': [99, 3, "
      "4]}}]}],"
      "'threads': [{'tid': 2, 'stringArray': ['main', 'Paint', 'Event'],"
      "'stackTable': {'frame': [0], 'prefix': [null]}, 'frameTable': {'func': [0]},"
      "'funcTable': {'name': [0]}, 'samples': {'stack': [0, 0], 'time': [10, 20]},"
      "'markers': {'name': [1, 2, 1, 2], 'phase': [2, 1, 3, 0], 'category': [null, 0, null, 0],"
      " 'startTime': [11, 12, 0, 19], 'endTime': [0, 13, 15, 0],"
      " 'data': [null, {'eventType': 'click'}, null, {'name': 2}]}}]}",
      "firefox");

  assert_tracks (runs, 1000000,
                 "run 10\n/Paint/ 1..5 on 2\nDOM/Event/click 2..3 on 2\nDOM/Event/ 9..9 on 2\n"
                 "malloc, change in memory 0=0 2=64 5=48\npower, per sample 0=3 4=4\n");
}

/* The child process began 100 ms after its parent, and its markers have no phases yet. */
static void
test_firefox_gecko (void)
{
  g_autoptr (GPtrArray) runs =
      load_json ("{'meta': {'version': 13, 'startTime': 5000}, 'threads': [], 'processes': ["
                 "{'meta': {'version': 13, 'startTime': 5100}, 'threads': [{'tid': 3,"
                 "'stringTable': ['main', 'Paint', 'GC'],"
                 "'stackTable': {'schema': {'prefix': 0, 'frame': 1}, 'data': [[null, 0]]},"
                 "'frameTable': {'schema': {'location': 0}, 'data': [[0]]},"
                 "'samples': {'schema': {'stack': 0, 'time': 1}, 'data': [[0, 0], [0, 10]]},"
                 "'markers': {'schema': {'name': 0, 'time': 1, 'data': 2}, 'data': ["
                 " [1, 1, {'interval': 'start'}], [1, 3, {'interval': 'end'}],"
                 " [2, 8, {'startTime': 4, 'endTime': 7}], [2, 9]]}}]}]}",
                 "firefox");

  assert_tracks (runs, 1000000, "run 10\n/Paint/ 1..3 on 3\n/GC/ 4..7 on 3\n/GC/ 9..9 on 3\n");
}

static void
test_sysprof (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("sysprof/tracks.syscap", "sysprof");

  assert_tracks (runs, 1,
                 "run 8000\nGTK/layout/window 1000..1500\nGTK/click/ 4000..4000\n"
                 "Shop: carts 0=-3 3000=7\nShop: load 0=0.5 3000=1.25\n");
}

/* Six waits have 100 ms each within the recording. Samples of 20 ms came 25 ms apart. */
static void
test_jfr_timed_waits (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("jfr/waits.jfr", "jfr");
  g_autoptr (FiresideAnalysis) off_cpu = test_analyse (runs, 0, "off-cpu");
  g_autoptr (FiresideAnalysis) wall = test_analyse (runs, 0, "wall");

  assert_tracks (runs, 1000000,
                 "run 700\nblocked 0..100\nrunning 100..170\nblocked 200..300\nblocked 300..400\n"
                 "blocked 400..500\nblocked 500..600\nblocked 600..700\n"
                 "Garbage collection/grind/wait 170..185\nHeap at collections 185=4096\n");
  assert_identities (runs, NULL, "Mill.grind (Ab) Mill.java 3\n");
  assert_identities (runs, "parked", "Mill.wait (Ab) Mill.java 0.1\n");
  assert_identities (runs, "blocked", "Mill.wait (Ab) Mill.java 0.1\n");
  assert_function (off_cpu, "Mill.wait", 0.6, 0.6);
  assert_function (off_cpu, "[blocked]", 0, 0.6);
  assert_function (wall, "Mill.grind", 0.07, 0.07);
  assert_figure (test_get_run_total (wall), 0.67);
  g_assert_null (fireside_profile_find_metric (runs->pdata[0], "off-cpu")->title);
  g_assert_nonnull (fireside_profile_find_metric (runs->pdata[0], "wall")->title);
  g_assert_true (test_has_note (runs->pdata[0], "threshold"));
}

/* The wall clock has two running and four sleeping samples of 200 ms. */
static void
test_jfr_wall_samples (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("jfr/cpu-and-wall.jfr", "jfr");
  g_autoptr (GPtrArray) no_period = test_load_fixture ("jfr/without-settings.jfr", "jfr");

  assert_identities (runs, "off-cpu", "[blocked] 0.8\n");
  assert_identities (runs, "wall", "Mill.grind (Ab) Mill.java 0.4\n[blocked] 0.8\n");
  g_assert_nonnull (fireside_profile_find_metric (runs->pdata[0], "off-cpu")->title);
  g_assert_null (fireside_profile_find_metric (no_period->pdata[0], "off-cpu"));
}

/* The collector interrupts "main" for two samples, and later follows "(program)". */
static void
test_collector_in_chart (void)
{
  g_autoptr (GPtrArray) runs = load_json (
      "{'nodes': [{'id': 1, 'callFrame': {'functionName': '(root)'}, 'children': [2, 3, 4]},"
      "{'id': 2, 'callFrame': {'functionName': 'main'}},"
      "{'id': 3, 'callFrame': {'functionName': '(garbage collector)'}},"
      "{'id': 4, 'callFrame': {'functionName': '(program)'}}], 'startTime': 0, 'endTime': 6000,"
      "'samples': [2, 3, 3, 2, 4, 3], 'timeDeltas': [0, 1000, 1000, 1000, 1000, 1000]}",
      "cpuprofile");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, "samples");
  g_autoptr (FiresideCallTree) chart = test_make_chart (analysis, NULL);
  guint32 collector = test_find_function (analysis, "(garbage collector)");
  guint32 n_roots, n_callees;
  guint32 root = fireside_call_tree_get_children (chart, FIRESIDE_ROOT, &n_roots);
  guint32 callee = fireside_call_tree_get_children (chart, root, &n_callees);

  g_assert_cmpuint (n_roots, ==, 3);
  assert_figure (chart->widths[root], 0.004);
  g_assert_cmpuint (n_callees, ==, 1);
  g_assert_cmpuint (chart->nodes[callee].entry, ==, collector);
  assert_figure (chart->widths[callee], 0.002);
  g_assert_cmpuint (chart->nodes[root + 2].entry, ==, collector);
  assert_function (analysis, "main", 2, 2);
  assert_function (analysis, "(garbage collector)", 3, 3);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/tracks/chrome-spans", test_chrome_spans);
  g_test_add_func ("/tracks/chrome-counters", test_chrome_counters);
  g_test_add_func ("/tracks/llvm-calls-are-no-markers", test_llvm_calls_are_no_markers);
  g_test_add_func ("/tracks/firefox-processed", test_firefox_processed);
  g_test_add_func ("/tracks/firefox-gecko", test_firefox_gecko);
  g_test_add_func ("/tracks/sysprof", test_sysprof);
  g_test_add_func ("/tracks/jfr-timed-waits", test_jfr_timed_waits);
  g_test_add_func ("/tracks/jfr-wall-samples", test_jfr_wall_samples);
  g_test_add_func ("/tracks/collector-in-chart", test_collector_in_chart);
  return g_test_run ();
}
