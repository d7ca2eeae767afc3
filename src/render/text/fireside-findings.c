/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "render/text/fireside-findings.h"

#include <glib/gi18n.h>

#include "model/fireside-name.h"
#include "render/text/fireside-headline.h"

char *
fireside_describe_balance (FiresideAnalysis *analysis, FiresideNumbers style)
{
  guint n_runs;
  const FiresideRun *run = fireside_analysis_get_runs (analysis, &n_runs);
  FiresideSumKind kind = fireside_profile_get_sum_kind (run->profile);
  gboolean is_wanted =
      n_runs == 1
      && (kind == FIRESIDE_SUM_WHOLE
          || (fireside_analysis_get_query (analysis)->switches & FIRESIDE_SPREAD) != 0);
  const FiresideSpreads *spreads =
      is_wanted ? fireside_function_table_get_spreads (fireside_analysis_get_table (analysis))
                : NULL;
  guint count = spreads != NULL ? spreads->names->len : 0;
  g_autofree char *strand = NULL;
  g_autofree char *ratio = NULL;
  g_autofree char *name = NULL;
  const FiresideSpread *spread;

  if (count < 2)
    return NULL;
  if (spreads->worst == FIRESIDE_NONE)
    return g_strdup_printf (
        kind != FIRESIDE_SUM_NONE
            ? ngettext ("No function is clearly out of balance in the %u file",
                        "No function is clearly out of balance across the %u files", count)
            : ngettext ("No function is clearly out of balance in the %u thread",
                        "No function is clearly out of balance across the %u threads", count),
        count);

  spread = &spreads->entries[spreads->worst];
  strand = fireside_name_limit (spreads->short_names->pdata[spread->most_in]);
  ratio = fireside_format_number (spread->most / spread->mean, 0, 1, style);
  name = fireside_get_name_in_sentence (fireside_analysis_get_catalog (analysis), spreads->worst);
  /* Translators: as in "rank2 spends 2.3 times the mean in solve". */
  return g_strdup_printf (_ ("%s spends %s times the mean in %s"), strand, ratio, name);
}

static char *
get_run_name (const FiresideTrend *trend, guint run)
{
  return fireside_name_limit (trend->short_names->pdata[run]);
}

static char *
describe_creep (const FiresideTrend *trend, const FiresideStep *step, FiresideNumbers style)
{
  g_autofree char *first = get_run_name (trend, step->runs.first);
  g_autofree char *last = get_run_name (trend, step->runs.end - 1);
  double change = 100 * (step->ratio - 1);
  g_autofree char *percent = fireside_format_number (fabs (change), 0, 0, style);
  g_autofree char *words = NULL;
  g_autofree char *cause = NULL;

  /* One function can creep while the total stays, or drifts the other way. */
  if (fabs (change) < 1 || (change > 0) != (step->verdict == FIRESIDE_WORSE))
    words = g_strdup_printf (_ ("Slow change from %s to %s"), first, last);
  else
    words = g_strdup_printf (change > 0 ? _ ("The total creeps up by %s%% from %s to %s")
                                        : _ ("The total creeps down by %s%% from %s to %s"),
                             percent, first, last);
  if (fireside_analysis_get_comparison (step->analysis)->causes->len == 0)
    return g_steal_pointer (&words);

  cause = fireside_describe_cause (step->analysis, 0, style);
  return g_strdup_printf (C_ ("verdict", "%s: %s"), words, cause);
}

char *
fireside_describe_step (const FiresideTrend *trend, const FiresideStep *step, FiresideNumbers style)
{
  g_autofree char *name = get_run_name (trend, step->runs.first);
  g_autofree char *verdict = NULL;

  if (step->is_creep)
    return describe_creep (trend, step, style);

  verdict = fireside_describe_verdict (step->analysis, style);
  /* Translators: the name of a run, and the verdict on what changed with it. */
  return g_strdup_printf (_ ("Step at %s. %s"), name, verdict);
}

char *
fireside_describe_trend (const FiresideTrend *trend, FiresideUnit unit, FiresideNumbers style)
{
  const FiresideStep *step = fireside_trend_get_main_step (trend);
  double least = INFINITY, most = -INFINITY;
  g_autofree char *range = NULL;
  guint count = 0;

  if (step != NULL)
    return fireside_describe_step (trend, step, style);

  for (guint run = 0; run < trend->n_runs; run++)
    if (trend->is_judged[run])
      {
        least = MIN (least, trend->totals[run]);
        most = MAX (most, trend->totals[run]);
        count++;
      }
  if (count < FIRESIDE_MIN_SERIES)
    return g_strdup (_ ("Too few whole runs to find a step"));

  range = fireside_format_range (fireside_format_amount (least, unit, style),
                                 fireside_format_amount (most, unit, style));
  return g_strdup_printf (ngettext ("No step in %u run, whose total is %s",
                                    "No step in %u runs, whose totals are %s", count),
                          count, range);
}

char *
fireside_describe_unjudged (const FiresideTrend *trend)
{
  g_autofree char *name = NULL;
  guint count = 0;

  for (guint run = 0; run < trend->n_runs; run++)
    if (!trend->is_judged[run] && count++ == 0)
      name = get_run_name (trend, run);

  if (count <= 1)
    return count == 1
               ? g_strdup_printf (_ ("%s is cut off or has no cost, and is not judged."), name)
               : NULL;
  return g_strdup_printf (
      ngettext ("%s and %u other run are cut off or have no cost, and are not judged.",
                "%s and %u other runs are cut off or have no cost, and are not judged.", count - 1),
      name, count - 1);
}

char *
fireside_format_step (const FiresideStep *step, FiresideNumbers style)
{
  g_autofree char *percent = fireside_format_number (100 * fabs (step->ratio - 1), 0, 0, style);

  return g_strconcat (step->ratio < 1 ? "−" : "+", percent, "%", NULL);
}
