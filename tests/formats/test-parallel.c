/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "test-util.h"

#define N_SAMPLES 12000
#define FIRST_JUNK 9000

/* Writes the profile out with its ids, which must not depend on the threads either. */
static char *
dump (FiresideProfile *profile)
{
  GString *text = g_string_new (NULL);
  guint n_functions, n_stacks, n_threads, n_metrics, n_notes;
  const FiresideFunction *functions = fireside_profile_get_functions (profile, &n_functions);
  const FiresideStack *stacks = fireside_profile_get_stacks (profile, &n_stacks);
  const FiresideThread *threads = fireside_profile_get_threads (profile, &n_threads);
  const FiresideMetric *metrics = fireside_profile_get_metrics (profile, &n_metrics);
  const char *const *notes = fireside_profile_get_notes (profile, &n_notes);

  for (guint i = 0; i < n_functions; i++)
    g_string_append_printf (text, "%s %d\n", functions[i].name, functions[i].kind);
  for (guint i = 0; i < n_stacks; i++)
    g_string_append_printf (text, "%u %u %u\n", stacks[i].parent, stacks[i].function,
                            stacks[i].location);
  for (guint i = 0; i < n_threads; i++)
    g_string_append_printf (text, "%lld\n", (long long) threads[i].tid);
  for (guint i = 0; i < n_notes; i++)
    g_string_append (text, notes[i]);

  for (const FiresideMetric *metric = metrics; metric < metrics + n_metrics; metric++)
    {
      g_string_append_printf (text, "%s %u %u\n", metric->name, metric->decimals,
                              metric->sample_metric);
      for (guint i = 0; i < metric->samples->len; i++)
        {
          const FiresideSample *sample = &g_array_index (metric->samples, FiresideSample, i);

          g_string_append_printf (text, "%u %u %lld %lld\n", sample->stack, sample->thread,
                                  (long long) sample->time,
                                  (long long) fireside_metric_get_weight (metric, i));
        }
    }
  return g_string_free (text, FALSE);
}

static GPtrArray *
load (const GString *text, guint n_threads, GError **error)
{
  return test_try_bytes ((FiresideSpan){ text->str, text->len },
                         &(FiresideLoadOptions){ .n_threads = n_threads }, error);
}

/* Returns the runs, once several numbers of threads have agreed on them. */
static GPtrArray *
load_every_way (const GString *text)
{
  GPtrArray *alone = load (text, 1, NULL);
  g_autofree char *want = dump (alone->pdata[alone->len - 1]);

  g_assert_cmpuint (text->len, >, 1 << 20);
  for (guint n_threads = 2; n_threads <= 8; n_threads += 3)
    {
      g_autoptr (GPtrArray) runs = load (text, n_threads, NULL);
      g_autofree char *got = dump (runs->pdata[runs->len - 1]);

      g_assert_true (g_str_equal (got, want));
    }
  return alone;
}

/* New names keep coming to the end of the file, so that every block has some. */
static void
append_frames (GString *text, GRand *rand, int sample, const char *before, const char *after)
{
  for (int depth = g_rand_int_range (rand, 1, 8); depth > 0; depth--)
    g_string_append_printf (text, "%sname_space::some_function_%d%s", before,
                            g_rand_int_range (rand, 0, 3 + sample / 500), after);
}

static void
test_folded (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  GRand *rand = g_rand_new_with_seed (1);
  g_autoptr (FiresideAnalysis) before = NULL;
  g_autoptr (FiresideAnalysis) after = NULL;
  g_autoptr (GPtrArray) runs = NULL;

  for (int i = 0; i < N_SAMPLES; i++)
    {
      if (i >= FIRST_JUNK && i % 1000 == 0)
        g_string_append (text, "junk\n");
      g_string_append (text, "main");
      append_frames (text, rand, i, ";", "");
      g_string_append (text, i == N_SAMPLES / 2 ? " 2 3.25\r\n" : " 2 3\r\n");
    }

  runs = load_every_way (text);
  before = test_analyse (runs, 0, NULL);
  after = test_analyse (runs, 1, NULL);
  assert_function (before, "main", 0, 2 * N_SAMPLES);
  assert_function (after, "main", 0, 3 * N_SAMPLES + 0.25);
  g_assert_true (test_has_note (runs->pdata[1], "3 lines"));
  g_assert_true (test_has_note (runs->pdata[1], "line 9001."));
  g_rand_free (rand);
}

static void
check_perf_script (gboolean has_times)
{
  g_autoptr (GString) text = g_string_new (NULL);
  GRand *rand = g_rand_new_with_seed (2);
  g_autoptr (FiresideAnalysis) analysis = NULL;
  g_autoptr (GPtrArray) runs = NULL;

  for (int i = 0; i < N_SAMPLES; i++)
    {
      g_string_append_printf (text, "app %d", 100 + i / 700);
      if (has_times)
        g_string_append_printf (text, " %d.5: %d %s:", i, i + 1,
                                i < N_SAMPLES / 2 || i % 2 == 0 ? "cycles" : "faults");
      append_frames (text, rand, i, "\n\t            1234 ", " (/opt/app)\n  app.c:7");
      g_string_append (text, "\n\t            5678 main (/opt/app)\n\n");
    }
  g_string_append (text, has_times ? "app 100 0.5: 1 cyc" : "app 100\n\t            1234 na");

  runs = load_every_way (text);
  analysis = test_analyse (runs, 0, "samples");
  assert_figure (test_get_run_total (analysis), has_times ? N_SAMPLES * 0.75 : N_SAMPLES);
  assert_function (analysis, "main", 0, test_get_run_total (analysis));
  g_assert_cmpuint (test_count_notes (runs->pdata[0]), ==, 1);
  g_rand_free (rand);
}

static void
test_perf_script (void)
{
  check_perf_script (TRUE);
  check_perf_script (FALSE);
}

static void
test_limit_stops_every_thread (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *name = g_strnfill (FIRESIDE_MAX_NAME_LENGTH + 1, 'x');
  g_autoptr (GError) error = NULL;

  for (int i = 0; i < 200000; i++)
    g_string_append_printf (text, "main;%s 1\n", i == 70000 ? name : "work");

  g_assert_null (load (text, 4, &error));
  g_assert_error (error, FIRESIDE_ERROR, FIRESIDE_ERROR_LIMIT);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/parallel/folded", test_folded);
  g_test_add_func ("/parallel/perf-script", test_perf_script);
  g_test_add_func ("/parallel/limit-stops-every-thread", test_limit_stops_every_thread);

  return g_test_run ();
}
