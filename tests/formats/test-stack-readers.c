/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The formats that hold whole stacks. What each fixture should give is worked out from its text, or
 * from fixtures/make-binary.py. */

#include "test-util.h"

typedef struct
{
  const char *fixture; /* in the folder of its format */
  const char *metric;
  const char *stacks;
  guint n_notes;
} Case;

static const Case cases[] = {
  { "stack-counts/dtrace.txt", NULL, "main;0x4011a0 5\nmain;operator+;sys_syscall;read 2\n" },
  { "stack-counts/bpftrace.txt", NULL,
    "[no stack] 1\nmain;write;entry_SYSCALL_64_after_hwframe;vfs_write 4000\n" },
  { "stack-counts/bpftrace.txt", "@calls", "main;geo::sort(int) 7\n" },
  { "stack-counts/offcputime.txt", NULL, "nanosleep;do_nanosleep;schedule 0.0015\n" },
  { "pprof/heap.pb", "objects", "main 5\nmain;main;inlined 3\nmain;main;inlined;0x120 1\n", 2 },
  { "pprof/heap.pb", NULL, "main 8192\nmain;main;inlined -1024\nmain;main;inlined;0x120 2048\n",
    2 },
  { "speedscope/sampled.json", NULL,
    "<module> 0.01\n<module>;größe;work 0.004\n<module>;work 0.0035\n[no stack] 0.0005\n" },
  { "speedscope/evented.json", NULL, "main 3\nmain;work 5\nwork 1\n" },
  { "cpuprofile/current.json", "samples with idle",
    "(anonymous) 1\n(anonymous);work 2\n(idle) 1\n" },
  { "cpuprofile/current.json", NULL, "(anonymous) 0.001\n(anonymous);work 0.001\n" },
  { "cpuprofile/old.json", NULL, "main 1\nmain;work 3\n" },
  { "cpuprofile/heap.json", NULL, "load 4096\n" },
  { "chrome-trace/spans.json", NULL,
    "main 5.85e-05\nmain;parent;child 3e-05\nmain;sibling 1.05e-05\n", 1 },
  { "chrome-trace/chunks.json", "samples", "main 2\nmain;work 1\n" },
  { "chrome-trace/frames.json", NULL, "[root];work 2\n" },
  { "chrome-trace/frames.json", "samples with idle", "[root] 1\n[root];work 2\n" },
  { "firefox/gecko.json", NULL,
    "0x1010;Run(int) 1\n0x1010;Run(int);on (load) 1\n[no stack] 1\npaint 1\n" },
  { "firefox/samply.json", NULL, "main 40\nmain;0x99 1\nmain;work 1\n", 1 },
  { "firefox/samply.json", "cpu", "main 2e-05\nmain;0x99 0.0003\n", 1 },
  { "jfr/two-chunks.jfr", NULL,
    "[truncated];demo.Shop$Cart.größe 2\ndemo.Shop$Cart.main;demo.Shop$Cart.größe 4\n", 1 },
  { "jfr/two-chunks.jfr", "allocated", "demo.Shop$Cart.main;demo.Shop$Cart.größe 8192\n", 1 },
  /* These two as perf script lists them. */
  { "perf-data/compressed.data", NULL, "[unknown];[unknown];[unknown];[unknown];[unknown] 0.016\n",
    1 },
  { "perf-data/piped.data", "samples", "[unknown];[unknown];[unknown];[unknown];[unknown] 3\n", 1 },
  { "sysprof/shop.syscap", NULL, "main;[unknown];script 1\nmain;work 1\nmain;work;read 1\n", 1 },
  { "sysprof/shop.syscap", "allocated", "main 64\n", 1 },
};

/* By its path, so that what lies beside it counts. */
static GPtrArray *
load (const char *fixture)
{
  g_autoptr (GFile) file = g_file_new_for_path (test_get_fixture (fixture));
  g_autofree char *format = g_path_get_dirname (fixture);
  g_autoptr (GError) error = NULL;
  GPtrArray *runs = fireside_load_file (file, &(FiresideLoadOptions){ 0 }, NULL, &error);

  g_assert_no_error (error);
  g_assert_cmpstr (fireside_profile_get_format (runs->pdata[0]), ==, format);
  return runs;
}

static void
test_case (gconstpointer data)
{
  const Case *want = data;
  g_autoptr (GPtrArray) runs = load (want->fixture);
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, want->metric);

  assert_folded (fireside_analysis_get_tree (analysis), want->stacks);
  g_assert_cmpuint (test_count_notes (runs->pdata[0]), ==, want->n_notes);
}

static void
test_places (void)
{
  static const struct
  {
    const char *fixture, *name, *module, *file;
    guint32 line;
  } places[] = {
    { "stack-counts/dtrace.txt", "read", "genunix" },
    { "stack-counts/bpftrace.txt", "geo::sort(int)", "/bin/shop" },
    { "pprof/heap.pb", "inlined", NULL, "a.go" },
    { "pprof/heap.pb", "0x120", "/nowhere/shop" },
    { "cpuprofile/current.json", "work", NULL, "/a b.js", 2 },
    { "cpuprofile/old.json", "work", NULL, "a.js", 2 },
    { "firefox/gecko.json", "0x1010", "libxul.so" },
    { "firefox/gecko.json", "on (load)", NULL, "https://x/a.js", 12 },
    { "jfr/two-chunks.jfr", "demo.Shop$Cart.main", "demo", "demo/Shop.java" },
    { "sysprof/shop.syscap", "work", "/nowhere/shop" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (places); i++)
    {
      g_autoptr (GPtrArray) runs = load (places[i].fixture);
      g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, i == 1 ? "@calls" : NULL);
      const FiresideFunction *function = test_get_function (analysis, places[i].name);

      g_assert_cmpstr (function->module, ==, places[i].module);
      g_assert_cmpstr (function->file, ==, places[i].file);
      g_assert_cmpuint (function->line, ==, places[i].line);
    }
}

static void
test_threads (void)
{
  static const char *const labels[][2] = {
    { "stack-counts/dtrace.txt", "shop" },
    { "stack-counts/offcputime.txt", "shop 1 (2930)" },
    { "pprof/heap.pb", "job=a" },
    { "speedscope/sampled.json", "main" },
    { "chrome-trace/spans.json", "Main (1)" },
    { "chrome-trace/chunks.json", "5" },
    { "firefox/samply.json", "shop (7)" },
    { "jfr/two-chunks.jfr", "worker (77)" },
    { "sysprof/shop.syscap", "shop (8)" },
    { "perf-data/compressed.data", "shop (16201)" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (labels); i++)
    {
      g_autoptr (GPtrArray) runs = load (labels[i][0]);
      g_autofree char *label =
          fireside_thread_get_label (fireside_profile_get_threads (runs->pdata[0], NULL));

      g_assert_cmpstr (label, ==, labels[i][1]);
    }
}

static void
test_ids_that_loop_or_point_nowhere (void)
{
  g_autoptr (GPtrArray) runs = test_load_text (
      "{\"nodes\": [{\"id\": 1, \"parent\": 2, \"callFrame\": {\"functionName\": \"a\"}},"
      "{\"id\": 2, \"parent\": 1, \"callFrame\": {\"functionName\": \"b\"}}], \"samples\": [1, 9]}",
      "cpuprofile");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  assert_folded (fireside_analysis_get_tree (analysis), "[unknown] 1\nb;a 1\n");
  g_assert_true (test_has_note (runs->pdata[0], "form a loop"));
}

static void
test_refusals (void)
{
  static const struct
  {
    char start[256];
    gsize length; /* 0 for text */
    const char *message;
  } refusals[] = {
    { "gmon\1", 20, "gprof PROGRAM gmon.out" },
    { "JAVA PROFILE 1.0.2", 40, "Java heap dump" },
    { "{\"snapshot\":{\"meta\":{\"node_fields\":[]}}}", 0, "heap snapshot" },
    { "heap profile: 1: 2 [3: 4] @ heap/5\n", 0, "pprof -proto" },
    { "{\"name\": \"shop\"}", 0, "The JSON is not a profile" },
    { "FLR\0\0\0\0\11", 68, "version 0.9" },
    { "\x5e\x97\xca\xfd\2\1", 256, "version 2" },
    { "version: 2\nevents: Ir\nfn=main\n1 1\n", 0, "version 2" },
    { "{\"meta\": {\"preprocessedProfileVersion\": 200}}", 0, "version 200" },
    { "# Overhead  Command / Shared Object / Symbol\n", 0, "--hierarchy" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (refusals); i++)
    {
      FiresideSpan bytes = { refusals[i].start, refusals[i].length > 0
                                                    ? refusals[i].length
                                                    : strlen (refusals[i].start) };

      test_assert_refused (bytes, refusals[i].message);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strdup_printf (
          "/%s/%s", cases[i].fixture, cases[i].metric != NULL ? cases[i].metric : "default");

      g_test_add_data_func (path, &cases[i], test_case);
    }
  g_test_add_func ("/readers/places", test_places);
  g_test_add_func ("/readers/threads", test_threads);
  g_test_add_func ("/readers/ids-that-loop-or-point-nowhere", test_ids_that_loop_or_point_nowhere);
  g_test_add_func ("/readers/refusals", test_refusals);
  return g_test_run ();
}
