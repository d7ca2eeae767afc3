/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <gio/gunixoutputstream.h>
#include <glib-unix.h>

#include "test-util.h"

/* Each holds the lines "main;step_N N" for N from 1 to 100. */
static const char *const compressed[] = {
  "loader/steps.gz", "loader/steps.zst", "loader/steps.xz", "loader/steps.bz2", "loader/steps.lz4",
};

#define STEPS_TOTAL 5050

static GString *
repeat (FiresideSpan bytes, guint count)
{
  GString *result = g_string_new (NULL);

  for (guint i = 0; i < count; i++)
    g_string_append_len (result, bytes.data, (gssize) bytes.length);
  return result;
}

static GString *
repeat_fixture (const char *name, guint count)
{
  g_autofree char *contents = NULL;
  gsize length;

  g_test_message ("%s", name);
  g_assert_true (g_file_get_contents (test_get_fixture (name), &contents, &length, NULL));
  return repeat ((FiresideSpan){ contents, length }, count);
}

static GPtrArray *
load (const GString *bytes, GError **error)
{
  return test_try_bytes ((FiresideSpan){ bytes->str, bytes->len }, &(FiresideLoadOptions){ 0 },
                         error);
}

static FiresideAnalysis *
analyse (const GString *bytes, const char *note)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) runs = load (bytes, &error);

  g_assert_no_error (error);
  g_assert_cmpuint (test_count_notes (runs->pdata[0]), ==, note != NULL);
  g_assert_true (note == NULL || test_has_note (runs->pdata[0], note));
  return test_analyse (runs, 0, NULL);
}

static void
assert_fails (const GString *bytes, const char *cause)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (load (bytes, &error));
  if (strstr (error->message, cause) == NULL)
    g_error ("“%s” does not mention “%s”", error->message, cause);
}

static void
test_compression (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (compressed); i++)
    for (guint n_members = 1; n_members <= 400; n_members *= 20)
      {
        g_autoptr (GString) bytes = repeat_fixture (compressed[i], n_members);
        g_autoptr (FiresideAnalysis) analysis = analyse (bytes, NULL);

        assert_figure (test_get_run_total (analysis), STEPS_TOTAL * n_members);
      }
}

static void
test_cut_compression (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (compressed); i++)
    {
      g_autoptr (GString) bytes = repeat_fixture (compressed[i], 400);
      g_autoptr (FiresideAnalysis) analysis =
          analyse (g_string_truncate (bytes, bytes->len - 100), "cut off");

      g_assert_cmpfloat (test_get_run_total (analysis), >, STEPS_TOTAL * 300);
      g_assert_cmpfloat (test_get_run_total (analysis), <, STEPS_TOTAL * 400);
      assert_figure (fmod (test_get_self (analysis, "step_77"), 77), 0);
    }
}

static void
test_every_cut_is_reported (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (compressed); i++)
    {
      g_autoptr (GString) bytes = repeat_fixture (compressed[i], 1);

      while (bytes->len > 16)
        {
          g_autoptr (GError) error = NULL;
          g_autoptr (GPtrArray) runs = load (g_string_truncate (bytes, bytes->len - 1), &error);

          if (runs != NULL)
            g_assert_true (test_has_note (runs->pdata[0], "cut off"));
          else if (strstr (error->message, "cut off") == NULL)
            g_error ("%zu bytes: %s", bytes->len, error->message);
        }
    }
}

static void
test_damaged_compression (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (compressed); i++)
    {
      g_autoptr (GString) bytes = repeat_fixture (compressed[i], 1);

      for (gsize at = 16; at < bytes->len; at++)
        {
          g_autoptr (GPtrArray) runs = NULL;
          g_autoptr (FiresideAnalysis) analysis = NULL;

          bytes->str[at] ^= 1;
          runs = load (bytes, NULL);
          bytes->str[at] ^= 1;

          /* A few bits mean nothing, and some make the data look longer than it is. */
          if (runs == NULL || test_has_note (runs->pdata[0], "cut off"))
            continue;
          analysis = test_analyse (runs, 0, NULL);
          assert_function (analysis, "main", 0, STEPS_TOTAL);
          g_assert_cmpuint (test_count_functions (analysis), ==, 101);
        }

      bytes->str[bytes->len / 2] ^= 1;
      assert_fails (bytes, "damaged");
    }
}

static void
test_damage_between_members (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (compressed); i++)
    {
      g_autoptr (GString) bytes = repeat_fixture (compressed[i], 2);
      g_autoptr (GPtrArray) runs = NULL;

      memset (bytes->str + bytes->len / 2, 0, 8);
      runs = load (bytes, NULL);
      g_assert_true (runs == NULL || test_has_note (runs->pdata[0], "cut off"));
    }
}

static void
test_padded_gzip (void)
{
  g_autoptr (GString) bytes = repeat_fixture ("loader/steps.gz", 1);
  g_autoptr (FiresideAnalysis) analysis = analyse (g_string_append_len (bytes, "\0\0\0", 3), NULL);

  assert_figure (test_get_run_total (analysis), STEPS_TOTAL);
}

static void
test_byte_order_marks (void)
{
  static const char *const charsets[] = { "UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE" };
  g_autoptr (GString) text =
      g_string_prepend (repeat (fireside_span ("größe;𝑓 12\r\n"), 30000), "\uFEFF");

  for (guint i = 0; i < G_N_ELEMENTS (charsets); i++)
    {
      gsize length;
      g_autofree char *encoded =
          g_convert (text->str, -1, charsets[i], "UTF-8", NULL, &length, NULL);
      g_autoptr (GString) bytes = g_string_new_len (encoded, (gssize) length);
      g_autoptr (FiresideAnalysis) whole = analyse (bytes, NULL);
      g_autoptr (FiresideAnalysis) cut = NULL;

      assert_folded (fireside_analysis_get_tree (whole), "größe;𝑓 360000\n");
      if (i == 0)
        continue;

      cut = analyse (g_string_truncate (bytes, length - 5), "cut off");
      assert_figure (test_get_run_total (cut), 360000 - 12);
    }
}

static void
test_pasted_text (void)
{
  static const char *const texts[] = {
    "a;b 1\ra;c 2\r",          "a;b 1\r\r\na;c 2\r\r\n",     "\033[1;32ma;b\033[0m 1\na;c\u00a02\n",
    "> a;b 1\n>\n> > a;c 2\n", "```text\na;b 1\na;c 2\n```",
  };

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (GString) text = g_string_new (texts[i]);
      g_autoptr (FiresideAnalysis) analysis = analyse (text, NULL);

      assert_folded (fireside_analysis_get_tree (analysis), "a;b 1\na;c 2\n");
    }
}

static void
test_unreadable_content (void)
{
  g_autoptr (GString) bytes = g_string_new (NULL);

  assert_fails (bytes, "empty");
  assert_fails (g_string_append (bytes, "Dear diary\n"), "not a report");
  assert_fails (g_string_append_c (bytes, '\0'), "binary");
}

static void
test_limits (void)
{
  g_autoptr (GString) deep =
      g_string_append (repeat (fireside_span ("f;"), FIRESIDE_MAX_DEPTH - 1), "g 1\n");
  g_autoptr (GString) wide =
      g_string_append (repeat (fireside_span ("x"), FIRESIDE_MAX_NAME_LENGTH), ";g 1\n");
  g_autoptr (GString) heavy = repeat (fireside_span ("a;b 4000000000000000000\n"), 2);
  g_autoptr (FiresideAnalysis) deepest = analyse (deep, NULL);
  g_autoptr (FiresideAnalysis) widest = analyse (wide, NULL);

  g_assert_cmpuint (fireside_analysis_get_tree (deepest)->max_depth, ==, FIRESIDE_MAX_DEPTH);
  assert_function (widest, "g", 1, 1);
  assert_fails (g_string_prepend (deep, "f;"), "deeper");
  assert_fails (g_string_prepend (wide, "x"), "longer");
  assert_fails (heavy, "64 bits");
}

static void
test_joined_reports (void)
{
  static const char *const reports[] = {
    "caliper/cstack.txt",
    "callgrind-annotate/tree.txt",
    "gprof/brief.txt",
    "instruments-text/time.txt",
    "macos-sample/sample.txt",
    "maqao/oneview.txt",
    "nvidia-summary/nvprof.txt",
    "opreport/symbols.txt",
    "perf-report/children.txt",
    "pprof-text/top.txt",
    "pprof/names.pb",
    "pstats/current.prof",
    "v8-prof-text/report.txt",
    "visual-studio/sampled.csv",
    "vtune/top-down.csv",
  };

  for (guint i = 0; i < G_N_ELEMENTS (reports); i++)
    {
      g_autoptr (GString) most = repeat_fixture (reports[i], 1000);
      g_autoptr (GString) too_many = repeat_fixture (reports[i], 1001);
      g_autoptr (GError) error = NULL;
      g_autoptr (GPtrArray) runs = load (most, &error);

      g_assert_no_error (error);
      g_assert_cmpuint (runs->len, ==, 1000);
      assert_fails (too_many, "more reports than the limit");
    }
}

static gboolean
shrink_and_read (FiresideInput *input, GError **error)
{
  g_assert_no_errno (
      truncate (g_file_peek_path (fireside_input_get_context (input)->file), 600000));
  return fireside_format_find ("folded")->read (input, error);
}

static void
test_shrinking (void)
{
  const FiresideFormat format = { .id = "folded", .read = shrink_and_read };
  g_autoptr (GString) text = repeat (fireside_span ("a;b 1\n"), 200000);
  g_autoptr (GFileIOStream) stream = NULL;
  g_autoptr (GFile) file = g_file_new_tmp (NULL, &stream, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_true (g_file_set_contents (g_file_peek_path (file), text->str, -1, NULL));
  g_assert_null (fireside_load_file (file, &(FiresideLoadOptions){ &format }, NULL, &error));
  g_assert_nonnull (strstr (error->message, "shrank"));
  g_assert_true (g_file_delete (file, NULL, NULL));
}

static void
test_files (void)
{
  g_autoptr (GFile) file = g_file_new_for_path (test_get_fixture ("loader/steps.xz"));
  g_autoptr (GFile) folder = g_file_get_parent (file);
  g_autoptr (GFile) missing = g_file_get_child (folder, "missing");
  FiresideProgress progress = { 0 };
  FiresideLoadOptions options = { .progress = &progress };
  g_autoptr (GPtrArray) runs = fireside_load_file (file, &options, NULL, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_cmpstr (fireside_profile_get_file_name (runs->pdata[0]), ==, "steps.xz");
  g_assert_cmpint (progress.size, >, 0);
  g_assert_cmpint (progress.done, ==, progress.size);

  g_ptr_array_unref (runs);
  runs = fireside_load_file (folder, &options, NULL, NULL);
  g_assert_cmpuint (runs->len, ==, 5);
  g_assert_cmpstr (fireside_profile_get_file_name (runs->pdata[0]), ==, "steps.bz2");

  g_assert_null (fireside_load_file (missing, &options, NULL, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND);
}

typedef struct
{
  GInputStream *stream;
  GCancellable *cancellable;
} Load;

static gpointer
load_until_cancelled (gpointer data)
{
  Load *job = data;
  GError *error = NULL;

  g_assert_null (fireside_load_stream (
      job->stream, "pipe", &(FiresideLoadOptions){ .n_threads = 3 }, job->cancellable, &error));
  return error;
}

/* The pipe stays open, so nothing else can end the load. */
static void
test_cancellation (void)
{
  g_autoptr (GString) text = repeat (fireside_span ("main;work 1\n"), 100000);

  for (gsize length = 0; length <= text->len; length = length * 1000 + 1000)
    {
      g_autoptr (GCancellable) cancellable = g_cancellable_new ();
      g_autoptr (GInputStream) input = NULL;
      g_autoptr (GOutputStream) output = NULL;
      g_autoptr (GError) error = NULL;
      GThread *thread;
      Load job;
      int ends[2];

      g_assert_true (g_unix_open_pipe (ends, FD_CLOEXEC, NULL));
      input = g_unix_input_stream_new (ends[0], TRUE);
      output = g_unix_output_stream_new (ends[1], TRUE);
      job = (Load){ input, cancellable };

      thread = g_thread_new ("load", load_until_cancelled, &job);
      g_assert_true (g_output_stream_write_all (output, text->str, length, NULL, NULL, NULL));
      g_cancellable_cancel (cancellable);
      error = g_thread_join (thread);
      g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    }
}

typedef struct
{
  GCancellable *cancellable;
  guint n_left;
} Countdown;

static gboolean
count_down_cb (gpointer data, const char *path, GPtrArray *runs, GError **error)
{
  Countdown *countdown = data;

  g_assert_cmpuint (countdown->n_left, >, 0);
  if (--countdown->n_left == 0)
    g_cancellable_cancel (countdown->cancellable);
  return TRUE;
}

/* No file is handed on after that, and those that were cut short do not count as unreadable. */
static void
test_cancelling_many (void)
{
  const char *path = g_test_get_filename (G_TEST_DIST, "fixtures", compressed[0], NULL);
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < 200; i++)
    g_ptr_array_add (files, g_file_new_for_path (path));

  for (guint n_threads = 1; n_threads <= 4; n_threads++)
    for (guint n_taken = 1; n_taken < files->len; n_taken += 66)
      {
        g_autoptr (GCancellable) cancellable = g_cancellable_new ();
        g_autoptr (GPtrArray) skipped = g_ptr_array_new_with_free_func (g_free);
        g_autoptr (GError) error = NULL;
        FiresideLoadOptions options = { .n_threads = n_threads, .skipped = skipped };
        Countdown countdown = { cancellable, n_taken };

        g_assert_false (
            fireside_load_each (files, &options, count_down_cb, &countdown, cancellable, &error));
        g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
        g_assert_cmpuint (countdown.n_left, ==, 0);
        g_assert_cmpuint (skipped->len, ==, 0);
      }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/loader/compression", test_compression);
  g_test_add_func ("/loader/cut-compression", test_cut_compression);
  g_test_add_func ("/loader/every-cut-is-reported", test_every_cut_is_reported);
  g_test_add_func ("/loader/damaged-compression", test_damaged_compression);
  g_test_add_func ("/loader/damage-between-members", test_damage_between_members);
  g_test_add_func ("/loader/padded-gzip", test_padded_gzip);
  g_test_add_func ("/loader/byte-order-marks", test_byte_order_marks);
  g_test_add_func ("/loader/pasted-text", test_pasted_text);
  g_test_add_func ("/loader/unreadable-content", test_unreadable_content);
  g_test_add_func ("/loader/limits", test_limits);
  g_test_add_func ("/loader/joined-reports", test_joined_reports);
  g_test_add_func ("/loader/shrinking", test_shrinking);
  g_test_add_func ("/loader/files", test_files);
  g_test_add_func ("/loader/cancellation", test_cancellation);
  g_test_add_func ("/loader/cancelling-many", test_cancelling_many);

  return g_test_run ();
}
