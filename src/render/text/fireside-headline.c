/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "render/text/fireside-headline.h"

#include <glib/gi18n.h>

#include "analysis/catalog/fireside-label.h"
#include "analysis/compare/fireside-outcome.h"
#include "render/text/fireside-memory-words.h"
#include "render/text/fireside-timing-words.h"
#include "render/text/fireside-verdict.h"

/* From here on, "2 times" is easier to grasp than "100% more". */
#define TWICE 1.95
#define NEARLY_ALL 0.9

/* Numbers of calls that differ by less than this factor are as good as equal. */
#define AS_MANY 1.05

/* Two digits are all that noise leaves, and a change never reads as none or as everything. */
static char *
format_percent (double fraction, FiresideNumbers style)
{
  double percent = 100 * fabs (fraction);
  gboolean is_extreme = percent < 1.95 || (percent > 99 && percent < 100);

  return fireside_format_number (percent, 0, percent < 0.095 ? 2 : is_extreme, style);
}

/* The figure for @ratio where that of the whole phrase is @scale: a factor or a percentage. */
static char *
format_figure (double ratio, double scale, FiresideNumbers style)
{
  return scale >= TWICE ? fireside_format_number (ratio, 0, ratio < 9.95, style)
                        : format_percent (ratio - 1, style);
}

/* "3 times as much", "26% more" or "58% less"; or the same for how @often. */
static char *
describe_ratio (double ratio, gboolean often, FiresideNumbers style)
{
  g_autofree char *figure = format_figure (ratio, ratio, style);

  if (ratio >= TWICE)
    return g_strdup_printf (often ? _ ("%s times as often") : _ ("%s times as much"), figure);
  if (ratio > 1)
    return g_strdup_printf (often ? _ ("%s%% more often") : _ ("%s%% more"), figure);
  return g_strdup_printf (often ? _ ("%s%% less often") : _ ("%s%% less"), figure);
}

/* A bare count would not say what it counts. */
static char *
format_amount (const FiresideComparison *comparison, double amount, FiresideNumbers style)
{
  g_autofree char *figure = fireside_format_side (comparison, amount, style);
  g_autofree char *name =
      fireside_name_limit (comparison->runs[comparison->n_runs - 1].metric->name);

  if (comparison->by_share || comparison->unit != FIRESIDE_UNIT_COUNT)
    return g_steal_pointer (&figure);
  return g_strjoin (" ", figure, name, NULL);
}

static char *
describe_call (const FiresideComparison *comparison,
               const FiresideCause *cause,
               const char *caller,
               const char *callee,
               FiresideNumbers style)
{
  double ratio = cause->change.new / cause->change.base;
  double calls = cause->calls[FIRESIDE_SIDE_NEW] / cause->calls[FIRESIDE_SIDE_BASE];
  gboolean often = isfinite (log (calls)) && log (calls) / log (ratio) > 0.5;
  g_autofree char *figure = NULL;

  if (cause->change.presence != FIRESIDE_IN_BOTH)
    {
      figure = format_amount (comparison, fabs (cause->change.certain), style);
      return g_strdup_printf (cause->change.presence == FIRESIDE_NEW
                                  ? _ ("%s now spends %s in %s")
                                  : _ ("%s no longer spends %s in %s"),
                              caller, figure, callee);
    }

  figure = describe_ratio (often ? calls : ratio, often, style);
  /* Translators: as in "write calls encode 3 times as much", or "… 58% less often". */
  return g_strdup_printf (_ ("%s calls %s %s"), caller, callee, figure);
}

static char *
describe_cost (const FiresideComparison *comparison,
               const FiresideCause *cause,
               const char *name,
               FiresideNumbers style)
{
  double ratio = cause->change.new / cause->change.base;
  double calls = cause->calls[FIRESIDE_SIDE_NEW] / cause->calls[FIRESIDE_SIDE_BASE];
  g_autofree char *figure = NULL;

  if (!isfinite (log (ratio)) || comparison->by_share)
    {
      figure = fireside_format_difference (comparison, &cause->change, style);
      /* Translators: the second is a signed amount, such as "+20 ms". */
      return g_strdup_printf (_ ("%s changes by %s"), name, figure);
    }

  figure = describe_ratio (ratio, FALSE, style);
  if (fabs (log (calls)) < log (AS_MANY))
    return g_strdup_printf (_ ("%s costs %s, in as many calls"), name, figure);
  /* Translators: as in "parse costs 3 times as much", or "… 58% less". */
  return g_strdup_printf (_ ("%s costs %s"), name, figure);
}

/* @callee may be NULL. */
static char *
describe_memory (const FiresideComparison *comparison,
                 const FiresideCause *cause,
                 FiresideMemoryKind memory,
                 const char *name,
                 const char *callee,
                 FiresideNumbers style)
{
  double change = cause->change.new - cause->change.base;
  g_autofree char *amount = fireside_format_side (comparison, fabs (change), style);
  g_autofree char *subject =
      /* Translators: the subject of a sentence, such as "load, called by main, holds 2 MB more". */
      callee != NULL ? g_strdup_printf (_ ("%s, called by %s,"), callee, name) : g_strdup (name);

  return fireside_describe_memory_change (memory, subject, amount, change > 0);
}

char *
fireside_describe_cause (FiresideAnalysis *analysis, guint index, FiresideNumbers style)
{
  const FiresideComparison *comparison = fireside_analysis_get_comparison (analysis);
  const FiresideCause *cause = &g_array_index (comparison->causes, FiresideCause, index);
  FiresideCatalog *catalog = fireside_analysis_get_catalog (analysis);
  g_autofree char *name = fireside_get_name_in_sentence (catalog, cause->entry);
  g_autofree char *callee = cause->kind == FIRESIDE_CAUSE_CALL
                                ? fireside_get_name_in_sentence (catalog, cause->callee)
                                : NULL;
  FiresideMemoryKind memory =
      fireside_get_memory_kind (comparison->runs[comparison->n_runs - 1].metric);

  if (memory != FIRESIDE_MEMORY_NONE && !comparison->by_share)
    return describe_memory (comparison, cause, memory, name, callee, style);
  if (callee == NULL)
    return describe_cost (comparison, cause, name, style);
  return describe_call (comparison, cause, name, callee, style);
}

GStrv
fireside_list_causes (FiresideAnalysis *analysis, FiresideNumbers style)
{
  static const char *const parts[] = {
    [FIRESIDE_CAUSE_SELF] = N_ ("in its own code"),
    [FIRESIDE_CAUSE_OWN] = N_ ("with its library calls"),
    [FIRESIDE_CAUSE_TOTAL] = N_ ("with all that it calls"),
    [FIRESIDE_CAUSE_CALL] = N_ ("in those calls"),
  };
  const FiresideComparison *comparison = fireside_analysis_get_comparison (analysis);
  GStrv lines = g_new0 (char *, comparison->causes->len + 2);
  guint n_lines = 0;

  lines[0] = fireside_describe_wait_in_full (analysis, style);
  n_lines += lines[0] != NULL;

  for (guint i = 0; i < comparison->causes->len; i++)
    {
      const FiresideCause *cause = &g_array_index (comparison->causes, FiresideCause, i);
      g_autofree char *words = fireside_describe_cause (analysis, i, style);
      g_autofree char *base = fireside_format_side (comparison, cause->change.base, style);
      g_autofree char *new = fireside_format_side (comparison, cause->change.new, style);

      lines[n_lines++] =
          g_strdup_printf ("%s: %s → %s %s", words, base, new, _ (parts[cause->kind]));
    }
  return lines;
}

/* Samples, cycles and the weights of folded stacks stand for time, as seconds do. */
static gboolean
measures_time (const FiresideMetric *metric)
{
  if (metric->unit == FIRESIDE_UNIT_SECONDS)
    return TRUE;
  if (metric->period.event != NULL)
    return metric->period.unit == FIRESIDE_UNIT_SECONDS
           || g_str_has_prefix (metric->period.event, "cycles");
  return g_str_equal (metric->name, "samples") || g_str_has_prefix (metric->name, "cycles");
}

/* "26% slower", "58% less time" or "3 times as much memory leaked". */
static char *
describe_total_change (const FiresideComparison *comparison, FiresideNumbers style)
{
  const FiresideMetric *metric = comparison->runs[comparison->n_runs - 1].metric;
  FiresideMemoryKind memory = fireside_get_memory_kind (metric);
  double ratio = comparison->total.new / comparison->total.base;
  g_autofree char *name = fireside_name_limit (metric->name);
  g_autofree char *figure = NULL;

  if (!isfinite (log (ratio)))
    {
      figure = fireside_format_difference (comparison, &comparison->total, style);
      return g_strdup_printf (_ ("The total changes by %s"), figure);
    }

  if (memory != FIRESIDE_MEMORY_NONE)
    {
      figure = describe_ratio (ratio, metric->unit == FIRESIDE_UNIT_COUNT, style);
      return fireside_describe_memory_total (memory, figure);
    }

  if (!measures_time (metric))
    {
      figure = describe_ratio (ratio, FALSE, style);
      /* Translators: as in "26% more instructions", where the last is the name of a metric. */
      return g_strdup_printf (C_ ("change of a metric", "%s %s"), figure,
                              g_str_equal (name, FIRESIDE_METRIC_WEIGHT) ? _ ("cost") : name);
    }

  figure = format_figure (ratio, ratio, style);
  if (ratio >= TWICE)
    return g_strdup_printf (_ ("%s times as slow"), figure);
  return g_strdup_printf (ratio > 1 ? _ ("%s%% slower") : _ ("%s%% less time"), figure);
}

static char *
describe_elapsed_change (const FiresideChange *change, FiresideNumbers style)
{
  g_autofree char *figure = describe_ratio (change->new / change->base, FALSE, style);

  /* Translators: as in "57% less elapsed time", or "3 times as much elapsed time". */
  return g_strdup_printf (_ ("%s elapsed time"), figure);
}

static gboolean
has_interval (const FiresideComparison *comparison)
{
  return comparison->interval[1] > comparison->interval[0];
}

static gboolean
has_total_changed (const FiresideComparison *comparison)
{
  if (has_interval (comparison))
    return comparison->interval[0] > 1 || comparison->interval[1] < 1;
  return comparison->total.verdict != FIRESIDE_SAME
         || (comparison->noise_test == FIRESIDE_NOISE_EXACT && comparison->total.certain != 0);
}

/* Adds the interval of the total to @words, which it takes. It is in the terms of those words if
 * they @have_figure, and else has signs. */
static char *
add_interval (char *words,
              const FiresideComparison *comparison,
              gboolean have_figure,
              FiresideNumbers style)
{
  g_autofree char *start = words;
  const double *ends = comparison->interval;
  double ratio = have_figure ? comparison->total.new / comparison->total.base : 1;
  g_autofree char *low = format_figure (ends[ratio < 1], ratio, style);
  g_autofree char *high = format_figure (ends[!(ratio < 1)], ratio, style);

  if (!has_interval (comparison))
    return g_steal_pointer (&start);
  if (have_figure)
    return g_strdup_printf ("%s (%s–%s%s)", start, low, high, ratio < TWICE ? "%" : "");
  /* Translators: the interval of a change, as in "No change (−2% to +3%)". */
  return g_strdup_printf (_ ("%s (%s%s%% to %s%s%%)"), start, ends[0] < 1 ? "−" : "+", low,
                          ends[1] < 1 ? "−" : "+", high);
}

static char *
describe_total (const FiresideComparison *comparison, FiresideNumbers style)
{
  gboolean has_changed = has_total_changed (comparison);

  if (comparison->by_share)
    return g_strdup (_ ("Shares differ"));
  return add_interval (has_changed ? describe_total_change (comparison, style)
                                   : g_strdup (_ ("No clear change in total")),
                       comparison, has_changed, style);
}

/* Rounds up to two digits. */
static char *
format_need (double count, FiresideNumbers style)
{
  double step = pow (10, MAX (floor (log10 (count)) - 1, 0));

  return fireside_format_number (ceil (count / step) * step, 0, 0, style);
}

static char *
describe_need (const FiresideComparison *comparison, FiresideNumbers style)
{
  g_autofree char *change = format_percent (FIRESIDE_CHANGE_THAT_MATTERS, style);
  g_autofree char *count = format_need (comparison->needed, style);

  return g_strdup_printf (fireside_comparison_has_repeats (comparison)
                              ? _ ("it takes about %s runs a side to see a change of %s%%")
                              : _ ("it takes about %s a side to see a change of %s%%"),
                          count, change);
}

/* Where one function has nearly all of the cost, there is no rest to tell its change from drift. It
 * is named all the same, since it is where the change lies. Returns NULL if there is none. */
static char *
describe_lone_function (FiresideAnalysis *analysis)
{
  const FiresideComparison *comparison = fireside_analysis_get_comparison (analysis);
  guint32 entry = comparison->verdicts->len > 0 ? g_array_index (comparison->verdicts, guint32, 0)
                                                : FIRESIDE_NONE;
  g_autofree char *name = NULL;

  if (entry == FIRESIDE_NONE || comparison->by_total
      || !(comparison->changes[entry].base >= NEARLY_ALL * comparison->total.base))
    return NULL;

  name = fireside_get_name_in_sentence (fireside_analysis_get_catalog (analysis), entry);
  return g_strdup_printf (_ ("nearly all of the cost is in %s"), name);
}

/* A wait that is not named may be no more than a busy machine, so it must not hide a cause that is
 * known. */
static char *
explain_elapsed (FiresideAnalysis *analysis, FiresideNumbers style)
{
  const FiresideComparison *comparison = fireside_analysis_get_comparison (analysis);
  g_autofree char *wait = fireside_describe_wait (analysis, style);
  g_autofree char *cause = NULL;

  if (comparison->elapsed.wait.entry != FIRESIDE_NONE || comparison->causes->len == 0)
    return g_steal_pointer (&wait);

  cause = fireside_describe_cause (analysis, 0, style);
  /* Translators: as in "it waits more, or the machine was busier. Also, parse costs 3 times as
   * much". */
  return g_strdup_printf (_ ("%s. Also, %s"), wait, cause);
}

char *
fireside_describe_verdict (FiresideAnalysis *analysis, FiresideNumbers style)
{
  const FiresideComparison *comparison = fireside_analysis_get_comparison (analysis);
  g_autofree char *total = NULL;
  g_autofree char *reason = NULL;

  switch (comparison->outcome)
    {
    case FIRESIDE_OUTCOME_NO_CHANGE:
      return add_interval (g_strdup (comparison->by_share ? _ ("No change in any function’s share")
                                                          : _ ("No change")),
                           comparison, FALSE, style);
    case FIRESIDE_OUTCOME_CANNOT_TELL:
      total = add_interval (g_strdup (fireside_comparison_has_repeats (comparison)
                                          ? _ ("Too few runs to tell")
                                          : _ ("Too few samples to tell")),
                            comparison, FALSE, style);
      reason = describe_need (comparison, style);
      break;
    case FIRESIDE_OUTCOME_UNLOCATED:
      reason = g_strdup (_ ("noise hides which function did it"));
      break;
    case FIRESIDE_OUTCOME_ALIKE:
      reason = describe_lone_function (analysis);
      if (reason == NULL)
        reason = g_strdup (comparison->is_past_drift
                               ? _ ("everything moved alike, as in a run of another length")
                               : _ ("everything moved alike, as when a machine drifts"));
      break;
    case FIRESIDE_OUTCOME_WAITED:
      total = describe_elapsed_change (&comparison->elapsed.change, style);
      reason = explain_elapsed (analysis, style);
      break;
    case FIRESIDE_OUTCOME_CAUSED:
      reason = fireside_describe_cause (analysis, 0, style);
      break;
    }

  if (total == NULL)
    total = describe_total (comparison, style);
  /* Translators: the change of the total, and its reason. */
  return g_strdup_printf (C_ ("verdict", "%s: %s"), total, reason);
}

char *
fireside_describe_gate (FiresideAnalysis *analysis,
                        FiresideGate gate,
                        double threshold,
                        FiresideNumbers style)
{
  const FiresideComparison *comparison = fireside_analysis_get_comparison (analysis);
  g_autofree char *limit = fireside_format_number (100 * threshold, 0, 3, style);
  g_autofree char *excess =
      fireside_format_number (100 * gate.fraction, 0, 1 + (gate.fraction < 0.01), style);
  g_autofree char *name = NULL;

  switch (gate.result)
    {
    case FIRESIDE_GATE_FAILED_BY_CAUSE:
      name = fireside_describe_cause (analysis, gate.index, style);
      return g_strdup_printf (
          _ ("Failed: %s, which adds %s%% of the base’s total. The limit is %s%%."), name, excess,
          limit);
    case FIRESIDE_GATE_FAILED_BY_TOTAL:
      if (!isfinite (gate.fraction))
        return g_strdup (_ ("Failed: the base has no such cost, and the new run has."));
      return g_strdup_printf (_ ("Failed: the total grew by %s%%. The limit is %s%%."), excess,
                              limit);
    case FIRESIDE_GATE_FAILED_BY_ELAPSED:
      name = fireside_describe_wait (analysis, style);
      return g_strdup_printf (_ ("Failed: the elapsed time grew by %s%%: %s. The limit is %s%%."),
                              excess, name, limit);
    case FIRESIDE_GATE_CUT_OFF:
    case FIRESIDE_GATE_EMPTY:
      name = fireside_name_limit (comparison->runs[gate.index].name);
      return g_strdup_printf (gate.result == FIRESIDE_GATE_EMPTY
                                  ? _ ("Not judged: %s has no cost, or the filters leave none.")
                                  : _ ("Not judged: %s is cut off."),
                              name);
    case FIRESIDE_GATE_PASSED:
      break;
    }

  if (gate.fraction > threshold)
    return g_strdup_printf (_ ("Passed: the total grew by %s%%, but that is within noise and "
                               "drift, and no function adds more than %s%%."),
                            excess, limit);
  return g_strdup_printf (_ ("Passed: nothing is clearly worse by more than %s%%."), limit);
}
