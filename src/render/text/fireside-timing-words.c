/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "render/text/fireside-timing-words.h"

#include <glib/gi18n.h>

#include "render/text/fireside-costs.h"

/* Waiting is worth a word from this part of a run. */
#define MUCH_STALLED 0.3

static char *
format_seconds (double seconds, FiresideNumbers style)
{
  return fireside_format_amount (seconds, FIRESIDE_UNIT_SECONDS, style);
}

static char *
format_elapsed (const FiresideTiming *timing, FiresideNumbers style)
{
  return format_seconds (timing->elapsed, style);
}

static char *
format_cpu (const FiresideTiming *timing, FiresideNumbers style)
{
  return format_seconds (timing->cpu, style);
}

static char *
format_running (const FiresideTiming *timing, FiresideNumbers style)
{
  double count = timing->cpu / timing->elapsed;

  return fireside_format_number (count, 1 + (count < 10), count < 0.01 ? 4 : 1 + (count < 10),
                                 style);
}

static char *
format_sides (char *(*format) (const FiresideTiming *, FiresideNumbers),
              const FiresideTiming *base,
              const FiresideTiming *new,
              FiresideNumbers style)
{
  g_autofree char *before = base != NULL ? format (base, style) : NULL;
  g_autofree char *after = format (new, style);

  return base != NULL ? g_strconcat (before, " → ", after, NULL) : g_steal_pointer (&after);
}

static char *
describe_elapsed (const FiresideTiming *base, const FiresideTiming *new, FiresideNumbers style)
{
  g_autofree char *figure = format_sides (format_elapsed, base, new, style);

  if (isnan (new->elapsed) || (base != NULL && isnan (base->elapsed)))
    return NULL;
  return g_strdup_printf (new->source == FIRESIDE_ELAPSED_OF_SAMPLES
                              ? _ ("%s from first to last sample")
                              : _ ("%s elapsed"),
                          figure);
}

char *
fireside_describe_elapsed (const FiresideTiming *timing, FiresideNumbers style)
{
  return describe_elapsed (NULL, timing, style);
}

char *
fireside_describe_timing (const FiresideTiming *base,
                          const FiresideTiming *new,
                          FiresideNumbers style)
{
  g_autofree char *elapsed = describe_elapsed (base, new, style);
  g_autofree char *cpu = format_sides (format_cpu, base, new, style);
  g_autofree char *running = format_sides (format_running, base, new, style);

  if (elapsed == NULL || isnan (new->cpu) || (base != NULL && isnan (base->cpu)))
    return g_steal_pointer (&elapsed);
  /* Translators: the first is a phrase such as "2.10 s elapsed". */
  return g_strdup_printf (_ ("%s · %s CPU time · %s threads running on average"), elapsed, cpu,
                          running);
}

char *
fireside_describe_timings (FiresideAnalysis *analysis, FiresideNumbers style)
{
  const FiresideComparison *comparison = fireside_analysis_get_comparison (analysis);
  const FiresideRun *run = fireside_analysis_get_runs (analysis, NULL);
  g_autofree char *text =
      comparison != NULL
          ? fireside_describe_timing (&comparison->elapsed.sides[FIRESIDE_SIDE_BASE],
                                      &comparison->elapsed.sides[FIRESIDE_SIDE_NEW], style)
          : fireside_describe_timing (NULL, fireside_analysis_get_timing (analysis, 0), style);

  if (text != NULL && run->total != run->metric->total)
    return g_strdup_printf (_ ("Without filters: %s"), text);
  return g_steal_pointer (&text);
}

char *
fireside_describe_stall (FiresideAnalysis *analysis, FiresideNumbers style)
{
  guint n_runs;
  const FiresideRun *run = fireside_analysis_get_runs (analysis, &n_runs);
  const FiresideTiming *timing = fireside_analysis_get_timing (analysis, 0);
  double share = timing->stalled / timing->elapsed;
  g_autofree char *figure = fireside_format_share (share, style);

  if (n_runs > 1 || !(share >= MUCH_STALLED) || !fireside_metric_is_on_cpu (run->metric)
      || fireside_find_waits (run->profile) == NULL)
    return NULL;
  return g_strdup_printf (_ ("All threads wait for %s of the run"), figure);
}

char *
fireside_describe_wait (FiresideAnalysis *analysis, FiresideNumbers style)
{
  const FiresideElapsed *elapsed = &fireside_analysis_get_comparison (analysis)->elapsed;
  const FiresideWait *wait = &elapsed->wait;
  gboolean is_longer = elapsed->change.certain > 0;
  g_autofree char *amount = format_seconds (fabs (wait->change.certain), style);
  g_autofree char *name = NULL;

  if (wait->entry == FIRESIDE_NONE && isnan (elapsed->sides[0].stalled + elapsed->sides[1].stalled))
    return g_strdup (is_longer ? _ ("it waits more, or the machine was busier")
                               : _ ("it waits less, or the machine was less busy"));
  if (wait->entry == FIRESIDE_NONE)
    return g_strdup (is_longer ? _ ("fewer threads run at a time")
                               : _ ("more threads run at a time"));

  name = fireside_get_name_in_sentence (fireside_analysis_get_catalog (analysis), wait->entry);
  if (wait->kind == FIRESIDE_WAIT_SLEEP)
    return g_strdup_printf (is_longer ? _ ("%s sleeps %s longer") : _ ("%s sleeps %s less"), name,
                            amount);
  if (wait->kind == FIRESIDE_WAIT_LOCK)
    return g_strdup_printf (is_longer ? _ ("%s waits %s longer for a lock")
                                      : _ ("%s waits %s less for a lock"),
                            name, amount);
  if (wait->kind == FIRESIDE_WAIT_THREAD)
    return g_strdup_printf (is_longer ? _ ("%s waits %s longer for other threads")
                                      : _ ("%s waits %s less for other threads"),
                            name, amount);
  return g_strdup_printf (is_longer ? _ ("%s waits %s longer") : _ ("%s waits %s less"), name,
                          amount);
}

char *
fireside_describe_wait_in_full (FiresideAnalysis *analysis, FiresideNumbers style)
{
  const FiresideWait *wait = &fireside_analysis_get_comparison (analysis)->elapsed.wait;
  g_autofree char *base = format_seconds (wait->change.base, style);
  g_autofree char *new = format_seconds (wait->change.new, style);
  g_autofree char *words = NULL;

  if (wait->entry == FIRESIDE_NONE)
    return NULL;

  words = fireside_describe_wait (analysis, style);
  return g_strdup_printf (_ ("%s: %s → %s off the CPU"), words, base, new);
}

char *
fireside_format_wait_change (const FiresideWait *wait, FiresideNumbers style)
{
  g_autofree char *amount = format_seconds (wait->change.certain, style);

  return g_strconcat (wait->change.certain > 0 ? "+" : "", amount, NULL);
}
