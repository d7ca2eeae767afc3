/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/query/fireside-soundness.h"

#include <glib/gi18n.h>

#include "analysis/query/fireside-reversal.h"
#include "analysis/query/fireside-timing.h"

/* With this many samples, a function that has a tenth of them is known to within two thirds of its
 * cost. */
#define ENOUGH_SAMPLES 100

#define MAX_UNKNOWN_SHARE 0.2
#define MAX_CUT_SHARE 0.02
#define MAX_STRAY_SHARE 0.3

/* Waits are missed in a run of this many seconds in which fewer threads ran on average. */
#define MIN_SECONDS_FOR_WAITS 0.1
#define FEW_RUNNING 0.6

/* The default of kernel.perf_event_max_stack. */
#define KERNEL_DEPTH_LIMIT 127

typedef struct
{
  const char *format;
  const char *faster;
  gboolean is_unwound_by_kernel;
} Recorder;

static const Recorder recorders[] = {
  { "perf-data", "perf record -F 10000", TRUE },
  { "perf-script", "perf record -F 10000", TRUE },
  { "perf-report", "perf record -F 10000" },
  { "sysprof", NULL, TRUE },
  { "cpuprofile", "node --cpu-prof-interval 100" },
  { "firefox", "samply record --rate 10000" },
  { "speedscope", "py-spy record --rate 1000" },
  { "stack-counts", "profile -F 999" },
  { "jfr", "-XX:StartFlightRecording=settings=profile" },
  { "opreport", "operf --events NAME:COUNT" },
  { NULL },
};

static const Recorder *
find_recorder (FiresideProfile *profile)
{
  const Recorder *recorder = recorders;

  while (recorder->format != NULL
         && !g_str_equal (recorder->format, fireside_profile_get_format (profile)))
    recorder++;
  return recorder;
}

static char *
doubt_count (FiresideProfile *profile, const FiresideMetric *metric)
{
  const char *faster = find_recorder (profile)->faster;
  long long count;

  if (metric->sample_metric == FIRESIDE_NONE)
    return NULL;

  count = fireside_profile_get_metrics (profile, NULL)[metric->sample_metric].total;
  if (count >= ENOUGH_SAMPLES || count < 0)
    return NULL;
  if (faster == NULL)
    return g_strdup_printf (
        _ ("The figures are rough, since there are so few samples: %lld. Record for longer."),
        count);
  return g_strdup_printf (_ ("The figures are rough, since there are so few samples: %lld. Record "
                             "for longer, or faster, as with “%s”."),
                          count, faster);
}

static char *
doubt_waits (FiresideProfile *profile, const FiresideMetric *metric)
{
  FiresideTiming timing;

  if (!g_str_has_prefix (fireside_profile_get_format (profile), "perf-")
      || !fireside_metric_is_on_cpu (metric) || fireside_find_waits (profile) != NULL)
    return NULL;

  timing = fireside_measure_timing (profile);
  if (!(timing.elapsed >= MIN_SECONDS_FOR_WAITS && timing.cpu < FEW_RUNNING * timing.elapsed))
    return NULL;
  return g_strdup_printf (
      _ ("Much of the run was spent off the CPU. To see where, record with “%s”."),
      FIRESIDE_COMMAND_FOR_WAITS);
}

static char *
doubt_names (FiresideProfile *profile, const FiresideMetric *metric)
{
  guint n_functions, n_named = 0;
  const FiresideFunction *functions = fireside_profile_get_functions (profile, &n_functions);
  const FiresideStack *stacks = fireside_profile_get_stacks (profile, NULL);
  double costs[2] = { 0, 0 };

  while (n_named < n_functions && functions[n_named].kind != FIRESIDE_KIND_UNKNOWN)
    n_named++;
  if (n_named == n_functions)
    return NULL;

  for (guint i = 0; i < metric->samples->len; i++)
    {
      guint32 stack = g_array_index (metric->samples, FiresideSample, i).stack;

      costs[stack != FIRESIDE_ROOT
            && functions[stacks[stack].function].kind == FIRESIDE_KIND_UNKNOWN] +=
          fabs ((double) fireside_metric_get_weight (metric, i));
    }

  for (guint i = 0; i < metric->rows->len; i++)
    {
      const FiresideRow *row = &g_array_index (metric->rows, FiresideRow, i);

      if (row->self != FIRESIDE_UNKNOWN)
        costs[functions[row->function].kind == FIRESIDE_KIND_UNKNOWN] += fabs ((double) row->self);
    }

  if (costs[TRUE] <= MAX_UNKNOWN_SHARE * (costs[FALSE] + costs[TRUE]))
    return NULL;
  return g_strdup_printf (_ ("%.0f%% of the cost is in code without a name. Build with “-g” and "
                             "without stripping, and install the libraries’ debug symbols."),
                          100 * costs[TRUE] / (costs[FALSE] + costs[TRUE]));
}

typedef struct
{
  guint32 root;
  guint32 depth;
} Shape;

/* Boyer and Moore's vote for the root that most of a thread's samples have. */
typedef struct
{
  guint32 root;
  guint32 lead;
} Vote;

static Shape *
measure_stacks (FiresideProfile *profile)
{
  guint n_stacks;
  const FiresideStack *stacks = fireside_profile_get_stacks (profile, &n_stacks);
  Shape *shapes = g_new0 (Shape, n_stacks);

  for (guint32 i = 1; i < n_stacks; i++)
    shapes[i] = (Shape){ stacks[i].parent != FIRESIDE_ROOT ? shapes[stacks[i].parent].root
                                                           : stacks[i].function,
                         shapes[stacks[i].parent].depth + 1 };
  return shapes;
}

static void
add_advice_on_callers (GPtrArray *doubts)
{
  g_ptr_array_add (doubts,
                   g_strdup (_ ("The samples have no callers. Record with “perf record -g”.")));
}

static void
doubt_stacks (FiresideProfile *profile, const FiresideMetric *metric, GPtrArray *doubts)
{
  const FiresideSample *samples = (const FiresideSample *) (gpointer) metric->samples->data;
  g_autofree Shape *shapes = measure_stacks (profile);
  g_autofree Vote *votes = NULL;
  guint n_threads, n_cut = 0, n_stray = 0, deepest = 0;

  fireside_profile_get_threads (profile, &n_threads);
  votes = g_new0 (Vote, n_threads + 1);
  for (guint i = 0; i < metric->samples->len; i++)
    {
      Vote *vote = &votes[MIN (samples[i].thread, n_threads)];

      if (vote->lead == 0)
        vote->root = shapes[samples[i].stack].root;
      vote->lead += vote->root == shapes[samples[i].stack].root ? 1 : -1;
    }

  for (guint i = 0; i < metric->samples->len; i++)
    {
      Shape shape = shapes[samples[i].stack];
      gboolean is_stray = shape.root != votes[MIN (samples[i].thread, n_threads)].root;
      gboolean is_cut =
          shape.depth == KERNEL_DEPTH_LIMIT || (shape.depth > KERNEL_DEPTH_LIMIT && is_stray);

      n_cut += is_cut;
      n_stray += is_stray && !is_cut;
      deepest = MAX (deepest, shape.depth);
    }

  if (deepest == 1)
    add_advice_on_callers (doubts);
  else if (n_stray > MAX_STRAY_SHARE * metric->samples->len)
    g_ptr_array_add (
        doubts,
        g_strdup_printf (
            _ ("%.0f%% of the stacks never reach their thread’s root, so totals are too low. Build "
               "with “-fno-omit-frame-pointer”, or record with “--call-graph dwarf”."),
            100.0 * n_stray / metric->samples->len));

  if (n_cut > MAX_CUT_SHARE * metric->samples->len)
    g_ptr_array_add (doubts,
                     g_strdup_printf (_ ("%.0f%% of the stacks seem to be cut at 127 frames. Raise "
                                         "“sysctl kernel.perf_event_max_stack”, and record again."),
                                      100.0 * n_cut / metric->samples->len));
}

GStrv
fireside_list_run_notes (FiresideProfile *profile,
                         const FiresideMetric *metric,
                         gboolean *looks_reversed)
{
  gboolean is_reversed = fireside_looks_reversed (profile, metric);
  GPtrArray *doubts = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  char *single[] = { doubt_count (profile, metric), doubt_names (profile, metric),
                     doubt_waits (profile, metric) };
  guint n_own;
  const char *const *own = fireside_profile_get_notes (profile, &n_own);

  for (guint i = 0; i < n_own; i++)
    g_ptr_array_add (doubts, g_strdup (own[i]));

  for (guint i = 0; i < G_N_ELEMENTS (single); i++)
    if (single[i] != NULL)
      g_ptr_array_add (doubts, single[i]);

  if (looks_reversed != NULL)
    *looks_reversed = is_reversed;
  if (is_reversed)
    g_ptr_array_add (doubts,
                     g_strdup (_ ("The stacks look reversed, since one function tops nearly every "
                                  "tower. “Reverse Stacks” or “--reverse” turns them round.")));

  if (find_recorder (profile)->is_unwound_by_kernel && metric->evidence == FIRESIDE_EVIDENCE_FLAT)
    add_advice_on_callers (doubts);
  else if (find_recorder (profile)->is_unwound_by_kernel
           && metric->samples->len >= ENOUGH_SAMPLES / 2)
    doubt_stacks (profile, metric, doubts);
  return (GStrv) g_ptr_array_free (doubts, FALSE);
}

char *
fireside_get_gist (const char *text)
{
  GString *gist = g_string_new (NULL);

  for (; *text != '\0'; text++)
    if (!g_ascii_isdigit (*text) && *text != '.' && *text != ',')
      g_string_append_c (gist, *text);
  return g_string_free (gist, FALSE);
}
