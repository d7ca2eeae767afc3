/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What each profile should give is worked out from its text. */

#include "test-util.h"

#define AT(line, column) "\"url\": \"a.js\", \"lineNumber\": " #line ", \"columnNumber\": " #column
#define IN_EVAL(script) "\"scriptId\": \"" #script "\", \"lineNumber\": 0, \"columnNumber\": 0"

#define IDLE_PROFILE                                                                               \
  "{\"nodes\": [{\"id\": 1, \"callFrame\": {\"functionName\": \"work\"}},"                         \
  " {\"id\": 2, \"callFrame\": {\"functionName\": \"(idle)\"}}],"                                  \
  " \"startTime\": 0, \"endTime\": 9000, \"samples\": [1, 2, 2, 1], "                              \
  "\"timeDeltas\": [0, 1000, 3000, 3000]}"

static void
assert_idle_is_aside (GPtrArray *runs)
{
  assert_identities (runs, NULL, "work 0.003\n");
  assert_identities (runs, "samples", "work 2\n");
  assert_identities (runs, "wall with idle", "(idle) 0.006\nwork 0.003\n");
  assert_figure (fireside_profile_find_metric (runs->pdata[0], "samples")->period.amount, 0.0015);
}

static void
test_idle (void)
{
  g_autoptr (GPtrArray) profile = test_load_text (IDLE_PROFILE, "cpuprofile");
  g_autoptr (GPtrArray) trace =
      test_load_text ("[{\"ph\": \"X\", \"name\": \"Task\", \"ts\": 0, \"dur\": 5},"
                      " {\"ph\": \"I\", \"name\": \"CpuProfile\", \"ts\": 0, \"args\": {\"data\": "
                      "{\"cpuProfile\": " IDLE_PROFILE "}}}]",
                      "chrome-trace");

  assert_idle_is_aside (profile);
  assert_idle_is_aside (trace);
}

/* The samples are a at 0 ms, b at 10, c at 1 and a at 11, and the profile ends at 12. */
static void
test_late_sample (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("cpuprofile/late-sample.json", "cpuprofile");

  assert_identities (runs, NULL, "a /a.js:3 0.002\nb /a.js:4 0.001\nc /a.js:5 0.009\n");
}

static void
test_anonymous_functions (void)
{
  static const char *const frames[] = { AT (0, 50), AT (0, 9),    AT (0, 20),
                                        AT (4, 9),  IN_EVAL (12), IN_EVAL (3) };
  g_autoptr (GString) text = g_string_new ("{\"nodes\": [{}");
  g_autoptr (GPtrArray) runs = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (frames); i++)
    g_string_append_printf (text, ", {\"hitCount\": %u, \"callFrame\": {%s}}", i + 1, frames[i]);
  runs = test_load_text (g_string_append (text, "]}")->str, "cpuprofile");

  assert_identities (runs, NULL,
                     "(anonymous) a.js:1 2\n"
                     "(anonymous) a.js:1#1 3\n"
                     "(anonymous) a.js:1#2 1\n"
                     "(anonymous) a.js:5 4\n"
                     "(anonymous):1 6\n"
                     "(anonymous):1#1 5\n");
}

#define ASYNC_SPANS                                                                                \
  "{\"ph\": \"b\", \"id\": \"0x1\", \"ts\": 0}, {\"ph\": \"e\", \"id\": \"0x1\", \"ts\": 9},"      \
  "{\"ph\": \"S\", \"id\": 2, \"ts\": 0}, {\"ph\": \"F\", \"id\": 2, \"ts\": 9}"

static void
test_events_that_are_passed_over (void)
{
  g_autoptr (GPtrArray) runs = test_load_text (
      "[" ASYNC_SPANS ", {\"ph\": \"X\", \"name\": \"sync\", \"ts\": 0, \"dur\": 1000},"
      " {\"ph\": \"C\", \"ts\": 1}, {\"ph\": \"i\", \"ts\": 2}, {\"ph\": \"X\"}, {\"ph\": \"M\"}]",
      "chrome-trace");

  assert_identities (runs, NULL, "sync 0.001\n");
  test_assert_refused (fireside_span ("[" ASYNC_SPANS "]"), "only asynchronous spans");
}

static void
test_breakpoints_file (void)
{
  test_assert_refused (fireside_span ("{\"breakpoints\": [{\"hitCount\": 3}]}"), "not a profile");
}

static void
test_events_after_long_metadata (void)
{
  g_autoptr (GString) text =
      g_string_new ("{\"metadata\": {\"dataOrigin\": \"TraceEvents\", \"maps\": [\n");
  g_autoptr (GPtrArray) runs = NULL;

  while (text->len < FIRESIDE_JSON_HEAD_SIZE * 3 / 2)
    g_string_append (text, "{\"url\": \"a.js\"},\n");
  g_string_append (
      text, "{}]}, \"traceEvents\": [{\"ph\": \"X\", \"name\": \"f\", \"ts\": 0, \"dur\": 1000}]}");
  runs = test_load_text (text->str, "chrome-trace");
  assert_identities (runs, NULL, "f 0.001\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/v8/idle", test_idle);
  g_test_add_func ("/v8/late-sample", test_late_sample);
  g_test_add_func ("/v8/anonymous-functions", test_anonymous_functions);
  g_test_add_func ("/v8/events-that-are-passed-over", test_events_that_are_passed_over);
  g_test_add_func ("/v8/breakpoints-file", test_breakpoints_file);
  g_test_add_func ("/v8/events-after-long-metadata", test_events_after_long_metadata);
  return g_test_run ();
}
