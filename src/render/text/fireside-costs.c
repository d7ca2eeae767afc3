/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "render/text/fireside-costs.h"

#include <glib/gi18n.h>

#include "analysis/catalog/fireside-label.h"
#include "model/fireside-name.h"

#define MAX_WHOLE_NAME 32

char *
fireside_describe_range (const FiresideRun *run,
                         FiresideCost least,
                         FiresideCost most,
                         FiresideNumbers style)
{
  g_autofree char *amount = fireside_format_range (fireside_format_cost (least, run->metric, style),
                                                   fireside_format_cost (most, run->metric, style));
  g_autofree char *share = NULL;

  if (run->metric->unit == FIRESIDE_UNIT_PERCENT || isnan (fireside_run_get_share (run, least)))
    return g_steal_pointer (&amount);

  share = fireside_format_range (fireside_format_share (fireside_run_get_share (run, least), style),
                                 fireside_format_share (fireside_run_get_share (run, most), style));
  return g_strdup_printf ("%s (%s)", amount, share);
}

char *
fireside_describe_cost (const FiresideRun *run, FiresideCost cost, FiresideNumbers style)
{
  return fireside_describe_range (run, cost, cost, style);
}

char *
fireside_describe_metric_total (const FiresideMetric *metric, FiresideNumbers style)
{
  g_autofree char *total = fireside_format_cost (metric->total, metric, style);

  return g_strconcat (metric->total_flags & FIRESIDE_TOTAL_ESTIMATED ? "≈" : "", total, NULL);
}

static char *
describe_samples (gint64 n_samples, FiresideNumbers style)
{
  g_autofree char *count = fireside_format_number ((double) n_samples, 0, 0, style);

  return g_strdup_printf (ngettext ("%s sample", "%s samples", (gulong) n_samples), count);
}

static char *
describe_amount (const FiresideRun *run, FiresideNumbers style)
{
  g_autofree char *amount = fireside_format_cost (run->total, run->metric, style);
  g_autofree char *label = fireside_metric_get_label (run->metric);
  g_autofree char *metric =
      fireside_name_limit (run->metric->is_derived ? label : run->metric->name);
  g_autofree char *samples = NULL;

  if (g_str_equal (metric, "samples") && run->metric->unit == FIRESIDE_UNIT_COUNT
      && run->metric->decimals == 0 && run->total >= 0)
    return describe_samples (run->total, style);

  if (run->metric->unit == FIRESIDE_UNIT_PERCENT && run->total == run->metric->total)
    return g_strdup_printf (_ ("%s in percent"), metric);

  if (run->n_samples == FIRESIDE_UNKNOWN || run->n_samples == run->total
      || run->counting != FIRESIDE_COUNTS_STATED)
    /* Translators: an amount and the name of what was measured, as in "798 ms cpu-clock". */
    return g_strdup_printf (C_ ("total", "%s %s"), amount, metric);

  samples = describe_samples (run->n_samples, style);
  /* Translators: as in "798 ms cpu-clock in 797 samples". */
  return g_strdup_printf (_ ("%s %s in %s"), amount, metric, samples);
}

char *
fireside_describe_total (const FiresideRun *run, FiresideNumbers style)
{
  g_autofree char *amount = describe_amount (run, style);

  if (run->metric->total_flags & FIRESIDE_TOTAL_ESTIMATED && run->unlisted == run->metric->unlisted)
    /* Translators: before a total that is estimated, as in "about 417,000 samples". */
    return g_strdup_printf (_ ("about %s"), amount);
  return g_steal_pointer (&amount);
}

char *
fireside_format_measure (double figure, double whole, FiresideUnit unit, FiresideNumbers style)
{
  if (!isnan (whole))
    return fireside_format_amount_of (figure, whole, unit, style);
  if (unit != FIRESIDE_UNIT_COUNT)
    return fireside_format_amount (figure, unit, style);
  return fireside_format_number (figure, figure < 100 ? 2 : 0, figure < 100 ? 2 : 0, style);
}

char *
fireside_get_name_in_sentence (FiresideCatalog *catalog, guint32 entry)
{
  g_autofree char *label = fireside_get_short_label (catalog, entry);

  if (g_utf8_strlen (label, -1) <= MAX_WHOLE_NAME
      || *fireside_catalog_get_qualifier (catalog, entry) != '\0'
      || fireside_catalog_get_former_name (catalog, entry) != NULL)
    return g_steal_pointer (&label);
  return fireside_name_get_tail (label, 2);
}

char *
fireside_describe_shares (const FiresideRun *runs,
                          guint n_runs,
                          const double *shares,
                          FiresideNumbers style)
{
  g_autofree char *base = fireside_format_share (
      fireside_average_side (runs, n_runs, shares, FIRESIDE_SIDE_BASE), style);
  g_autofree char *new = fireside_format_share (
      fireside_average_side (runs, n_runs, shares, FIRESIDE_SIDE_NEW), style);

  return n_runs > 1 ? g_strconcat (base, " → ", new, NULL) : g_steal_pointer (&new);
}

char *
fireside_format_calls (const FiresideRun *runs,
                       guint n_runs,
                       const gint64 *calls,
                       FiresideNumbers style)
{
  double means[FIRESIDE_MAX_RUNS] = { 0 };
  g_autofree char *base = NULL;
  g_autofree char *new = NULL;

  for (guint run = 0; run < n_runs; run++)
    {
      if (calls[run] == FIRESIDE_UNKNOWN)
        return NULL;
      means[run] = (double) calls[run] / MAX (runs[run].n_batched, 1);
    }

  base = fireside_format_number (fireside_average_side (runs, n_runs, means, FIRESIDE_SIDE_BASE), 0,
                                 0, style);
  new = fireside_format_number (fireside_average_side (runs, n_runs, means, FIRESIDE_SIDE_NEW), 0,
                                0, style);
  return n_runs > 1 && !g_str_equal (base, new) ? g_strconcat (base, " → ", new, NULL)
                                                : g_steal_pointer (&new);
}
