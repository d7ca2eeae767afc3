/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What each profile should give is worked out from its text, or from fixtures/make-binary.py. */

#include "test-util.h"

/* A native function calls a script and a label, with 1, 2 and 4 samples. */
static char *
make_profile (int version, const char *frames, const char *functions, const char *more)
{
  return g_strdup_printf (
      "{\"meta\": {\"preprocessedProfileVersion\": %d,"
      "  \"categories\": [{\"name\": \"Other\"}, {\"name\": \"Idle\"}]},"
      " \"libs\": [{\"name\": \"libxul.so\", \"path\": \"/lib/libxul.so\"}],"
      " \"shared\": {\"stringArray\": [\"main\", \"draw\", \"Label\", \"libxul.so\", \"a.js\"],"
      "  \"stackTable\": {\"frame\": [0, 1, 2], \"prefixOffset\": [0, 1, 2]},"
      "  \"resourceTable\": {\"name\": [3]}, \"sources\": {\"filename\": [4]},"
      "  \"frameTable\": {\"func\": [0, 1, 2], %s}, \"funcTable\": {\"name\": [0, 1, 2], %s}},"
      " \"threads\": [{\"samples\": {\"stack\": [0, 1, 2], \"weight\": [1, 2, 4]}%s}]}",
      version, frames, functions, more);
}

static GPtrArray *
load (int version, const char *frames, const char *functions, const char *more)
{
  g_autofree char *text = make_profile (version, frames, functions, more);

  return test_load_text (text, "firefox");
}

#define OLD_FRAMES "\"lib\": [0, -1, -1], \"address\": [16, -1, -1]"
#define NEW_FRAMES "\"lib\": [0, 0, 0], \"address\": [16, 0, 0], \"flags\": [2, 0, 0]"
#define OLD_FUNCTIONS                                                                              \
  "\"isJS\": [false, true, false], \"resource\": [0, -1, -1], \"source\": [null, 0, null], "       \
  "\"lineNumber\": [null, 5, null]"
#define NEW_FUNCTIONS                                                                              \
  "\"resource\": [0, 0, 0], \"source\": [0, 0, 0], \"lineNumber\": [9, 5, 9], "                    \
  "\"flags\": [4, 25, 0]"

static void
test_flags (void)
{
  static const struct
  {
    int version;
    const char *frames, *functions;
  } cases[] = {
    { 70, OLD_FRAMES, OLD_FUNCTIONS },
    { 71, NEW_FRAMES, OLD_FUNCTIONS },
    { 75, NEW_FRAMES, NEW_FUNCTIONS },
    { 77, "\"lib\": [0, 0, 0], \"flags\": [0, 0, 0]", NEW_FUNCTIONS },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GPtrArray) runs = load (cases[i].version, cases[i].frames, cases[i].functions, "");
      g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

      assert_identities (runs, NULL, "Label 4\ndraw a.js:5 2\nmain /lib/libxul.so 1\n");
      g_assert_cmpint (test_get_function (analysis, "draw")->kind, ==, FIRESIDE_KIND_JIT);
      g_assert_cmpuint (test_count_notes (runs->pdata[0]), ==, 0);
    }
}

static void
test_unknown_version (void)
{
  g_autofree char *text = make_profile (78, NEW_FRAMES, NEW_FUNCTIONS, "");

  test_assert_refused (fireside_span (text), "version 78");
}

/* The script has no category of its own, and so it has that of its caller. */
static void
test_idle_category (void)
{
  g_autoptr (GPtrArray) runs =
      load (75, "\"category\": [1, 0, 0], \"flags\": [4, 0, 4]", NEW_FUNCTIONS, "");

  assert_identities (runs, NULL, "Label 4\n");
  assert_identities (runs, "samples with idle", "Label 4\ndraw a.js:5 2\nmain /lib/libxul.so 1\n");
}

/* One block is freed and its address used again, and one was allocated before the recording. */
static void
test_retained (void)
{
  g_autoptr (GPtrArray) runs =
      load (70, OLD_FRAMES, OLD_FUNCTIONS,
            ", \"nativeAllocations\": {\"stack\": [1, 2, 0, 2],"
            " \"weight\": [900, -900, 40, -7], \"memoryAddress\": [8, 8, 8, 16]}");
  g_autoptr (GPtrArray) without_addresses =
      load (70, OLD_FRAMES, OLD_FUNCTIONS,
            ", \"nativeAllocations\": {\"stack\": [1, 2], \"weight\": [9, -9]}");

  assert_identities (runs, "retained", "main /lib/libxul.so 40\n");
  assert_identities (runs, "allocated", "draw a.js:5 900\nmain /lib/libxul.so 40\n");
  assert_identities (without_addresses, "allocated", "draw a.js:5 9\n");
  g_assert_null (fireside_profile_find_metric (without_addresses->pdata[0], "retained"));
}

#define GECKO_PROFILE                                                                              \
  "{\"meta\": {\"version\": 9}, \"threads\": [{\"stringTable\": [\"f (a.js:1:90)\", "              \
  "\"f (a.js:1:7)\"], \"frameTable\": {\"schema\": {\"location\": 0}, \"data\": [[0], [1]]},"      \
  " \"stackTable\": {\"schema\": {\"frame\": 0}, \"data\": [[0], [1]]},"                           \
  " \"samples\": {\"schema\": {\"stack\": 0}, \"data\": [[0], [0], [1]]}}]}"

static void
test_namesakes_on_one_line (void)
{
  g_autoptr (GPtrArray) runs = test_load_text (GECKO_PROFILE, "firefox");

  assert_identities (runs, NULL, "f a.js:1 1\nf a.js:1#1 2\n");
}

static void
test_profile_after_many_markers (void)
{
  g_autoptr (GString) text = g_string_new ("{\"label\": \"\", \"duration\": 3, \"markers\": [");
  g_autoptr (GPtrArray) runs = NULL;

  while (text->len < FIRESIDE_JSON_HEAD_SIZE * 3 / 2)
    g_string_append (text, "{\"name\": \"Styles\"}, ");
  g_string_append (text, "{}], \"profile\": " GECKO_PROFILE "}");
  runs = test_load_text (text->str, "firefox");
  assert_identities (runs, NULL, "f a.js:1 1\nf a.js:1#1 2\n");
}

static void
test_slabs (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("firefox/slabs.jslb", "firefox");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);
  gint64 first, last;

  assert_folded (fireside_analysis_get_tree (analysis), "main 300\nmain;work -2\n");
  g_assert_true (fireside_profile_get_time_range (runs->pdata[0], &first, &last));
  g_assert_cmpint (first, ==, 500000);
  g_assert_cmpint (last, ==, 2500000);
  g_assert_cmpuint (test_count_notes (runs->pdata[0]), ==, 0);
}

static void
test_bad_slabs (void)
{
  g_autoptr (GString) bytes = test_read_fixture ("firefox/slabs.jslb");
  char *slab_of_threads = bytes->str + bytes->len - strlen ("5}}");

  test_assert_refused ((FiresideSpan){ bytes->str, bytes->len - 1 }, "cut off");

  *slab_of_threads = '6'; /* the root itself */
  test_assert_refused (fireside_span_of (bytes), "damaged");
  *slab_of_threads = '7'; /* past the table */
  test_assert_refused (fireside_span_of (bytes), "damaged");

  bytes->str[8] = 2;
  test_assert_refused (fireside_span_of (bytes), "version 2");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/firefox/flags", test_flags);
  g_test_add_func ("/firefox/unknown-version", test_unknown_version);
  g_test_add_func ("/firefox/idle-category", test_idle_category);
  g_test_add_func ("/firefox/retained", test_retained);
  g_test_add_func ("/firefox/namesakes-on-one-line", test_namesakes_on_one_line);
  g_test_add_func ("/firefox/profile-after-many-markers", test_profile_after_many_markers);
  g_test_add_func ("/firefox/slabs", test_slabs);
  g_test_add_func ("/firefox/bad-slabs", test_bad_slabs);
  return g_test_run ();
}
