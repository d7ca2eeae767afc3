/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/query/fireside-metric-choice.h"

#include <glib/gi18n.h>

#include "analysis/query/fireside-timing.h"
#include "base/fireside-error.h"
#include "base/fireside-span.h"

/* Periods are means, which waver a little between runs at one rate. */
#define SAME_RATE_SLACK 0.005

/* Returns the bare name of an event: "cycles" for perf's "cycles:uppp", "cycles/freq=99/" and
 * "cpu_core/cycles/u". */
static FiresideSpan
get_event (const char *name)
{
  const char *colon = strrchr (name, ':');
  FiresideSpan rest = fireside_span (name);
  FiresideSpan event = rest, inner;

  if (strchr (name, '/') != NULL)
    {
      fireside_span_next (&rest, '/', &event);
      if (fireside_span_has_prefix (event, "cpu") && !fireside_span_has_prefix (event, "cpu-")
          && fireside_span_next (&rest, '/', &inner))
        event = inner;
    }
  else if (colon != NULL && colon[1 + strspn (colon + 1, "ukhpPGHIDSWe")] == '\0')
    {
      event = fireside_span_between (name, colon);
    }
  return fireside_span_is (event, "cpu-cycles") ? fireside_span ("cycles") : event;
}

static gboolean
are_alike (FiresideUnit unit, const char *name, FiresideUnit other_unit, const char *other_name)
{
  /* Times are alike whatever a format calls them, and so are percentages. */
  if (unit != other_unit || unit == FIRESIDE_UNIT_SECONDS || unit == FIRESIDE_UNIT_PERCENT)
    return unit == other_unit;
  return fireside_span_equal (get_event (name), get_event (other_name));
}

static FiresideLikeness
get_likeness (const FiresideMetric *a, const FiresideMetric *b)
{
  if (fireside_metric_has_waits (a) != fireside_metric_has_waits (b)
      && fireside_metric_is_on_cpu (fireside_metric_has_waits (a) ? b : a))
    return FIRESIDE_UNLIKE;
  if (a->period.event != NULL && b->period.event != NULL)
    return are_alike (a->period.unit, a->period.event, b->period.unit, b->period.event)
               ? FIRESIDE_ALIKE
               : FIRESIDE_UNLIKE;
  if (are_alike (a->unit, a->name, b->unit, b->name))
    return a->period.event == b->period.event ? FIRESIDE_ALIKE : FIRESIDE_PERHAPS_ALIKE;
  if (a->unit == b->unit
      && (g_str_equal (a->name, FIRESIDE_METRIC_WEIGHT)
          || g_str_equal (b->name, FIRESIDE_METRIC_WEIGHT)))
    return FIRESIDE_PERHAPS_ALIKE;
  return FIRESIDE_UNLIKE;
}

gboolean
fireside_are_same_event (const FiresideMetric *a, const FiresideMetric *b)
{
  return a->unit == b->unit && fireside_span_equal (get_event (a->name), get_event (b->name))
         && get_likeness (a, b) != FIRESIDE_UNLIKE;
}

/* Returns which of the user's code, the kernel and the hypervisor an event was limited to. */
static guint
get_scope (const char *name)
{
  const char *modifiers = strrchr (name, strchr (name, '/') != NULL ? '/' : ':');
  guint scope = 0;

  for (guint i = 0; modifiers != NULL && i < strlen ("ukh"); i++)
    scope |= (guint) (strchr (modifiers, "ukh"[i]) != NULL) << i;
  return scope;
}

static gboolean
counts_event (const FiresideMetric *metric, const char *event)
{
  return metric->unit == FIRESIDE_UNIT_COUNT && !fireside_metric_counts_samples (metric)
         && fireside_span_is (get_event (metric->name), event);
}

gboolean
fireside_find_instructions_and_cycles (FiresideProfile *profile,
                                       const FiresideMetric **instructions,
                                       const FiresideMetric **cycles)
{
  guint n_metrics;
  const FiresideMetric *metrics = fireside_profile_get_metrics (profile, &n_metrics);

  for (*instructions = metrics; *instructions < metrics + n_metrics; (*instructions)++)
    for (*cycles = metrics;
         counts_event (*instructions, "instructions") && *cycles < metrics + n_metrics; (*cycles)++)
      if (counts_event (*cycles, "cycles")
          && get_scope ((*cycles)->name) == get_scope ((*instructions)->name))
        return TRUE;
  return FALSE;
}

double
fireside_get_rate_factor (const FiresideMetric *metric, const FiresideMetric *reference)
{
  double factor;

  if (metric->period.event == NULL || reference->period.event == NULL
      || get_likeness (metric, reference) != FIRESIDE_ALIKE)
    return 1;

  factor = metric->period.amount / reference->period.amount;
  return fabs (factor - 1) > SAME_RATE_SLACK ? factor : 1;
}

/* Returns the metric of @profile that is most like @reference. A tie goes to the metric of the same
 * name, and then to the default one. */
static const FiresideMetric *
find_most_like (FiresideProfile *profile, const FiresideMetric *reference)
{
  guint n_metrics;
  const FiresideMetric *metrics = fireside_profile_get_metrics (profile, &n_metrics);
  const FiresideMetric *best = fireside_profile_find_metric (profile, reference->name);

  if (best == NULL || get_likeness (best, reference) == FIRESIDE_UNLIKE)
    best = fireside_profile_find_metric (profile, NULL);
  if (g_str_equal (reference->name, FIRESIDE_METRIC_WEIGHT)
      && fireside_profile_find_metric (profile, "samples") != NULL)
    best = fireside_profile_find_metric (profile, "samples");

  for (guint i = 0; i < n_metrics; i++)
    if (get_likeness (&metrics[i], reference) < get_likeness (best, reference))
      best = &metrics[i];
  return best;
}

static FiresideLikeness
follow (FiresideRun *runs, guint n_runs, const FiresideMetric *reference)
{
  FiresideLikeness worst = FIRESIDE_ALIKE;

  runs[n_runs - 1].metric = reference;
  for (guint i = 0; i + 1 < n_runs; i++)
    {
      runs[i].metric = find_most_like (runs[i].profile, reference);
      worst = MAX (worst, get_likeness (runs[i].metric, reference));
    }
  return worst;
}

static gboolean
refuse_metric (const FiresideRun *run, const char *name, GError **error)
{
  g_autoptr (GString) names = g_string_new (NULL);
  guint n_metrics;
  const FiresideMetric *metrics = fireside_profile_get_metrics (run->profile, &n_metrics);

  for (guint i = 0; i < n_metrics; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? ", " : "", metrics[i].name);
  if (g_str_has_prefix (fireside_profile_get_format (run->profile), "perf-")
      && (g_str_equal (name, FIRESIDE_METRIC_OFF_CPU) || g_str_equal (name, "wall")))
    g_string_append_printf (names, _ (". For waits, record with “%s”"), FIRESIDE_COMMAND_FOR_WAITS);
  g_set_error (error, FIRESIDE_ERROR, FIRESIDE_ERROR_QUERY,
               _ ("There is no metric “%s” in %s, only: %s"), name, run->name, names->str);
  return FALSE;
}

gboolean
fireside_choose_metrics (
    FiresideRun *runs, guint n_runs, const char *name, FiresideLikeness *likeness, GError **error)
{
  FiresideProfile *last = runs[n_runs - 1].profile;
  const FiresideMetric *reference = fireside_profile_find_metric (last, name);
  const FiresideMetric *samples = fireside_profile_find_metric (last, "samples");
  const FiresideMetric *as_first;

  if (reference == NULL)
    return refuse_metric (&runs[n_runs - 1], name, error);

  *likeness = follow (runs, n_runs, reference);
  if (*likeness == FIRESIDE_ALIKE)
    return TRUE;

  /* Someone who asks for cache misses does not want them set against another run's time. */
  for (guint i = 0; name != NULL && i < n_runs; i++)
    if (reference != fireside_profile_find_metric (last, NULL)
        && get_likeness (runs[i].metric, reference) == FIRESIDE_UNLIKE)
      {
        runs[i].metric = fireside_profile_find_metric (runs[i].profile, name);
        if (runs[i].metric == NULL)
          return refuse_metric (&runs[i], name, error);
      }
  if (name != NULL)
    return TRUE;

  /* The runs may have another metric in common. */
  as_first = find_most_like (last, fireside_profile_find_metric (runs[0].profile, NULL));
  if (follow (runs, n_runs, as_first) < *likeness)
    reference = as_first;
  else if (samples != NULL && follow (runs, n_runs, samples) < *likeness)
    reference = samples;

  *likeness = follow (runs, n_runs, reference);
  return TRUE;
}
