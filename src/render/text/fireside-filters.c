/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "render/text/fireside-filters.h"

#include <glib/gi18n.h>

#include "analysis/transforms/fireside-transform.h"
#include "model/fireside-name.h"
#include "render/text/fireside-costs.h"

static char *
describe_target (const FiresideTransform *transform)
{
  if (transform->pattern != NULL)
    return g_strdup (transform->pattern);
  if (transform->targets->len == 0)
    return NULL;
  return fireside_name_shorten (fireside_target_get_label (
      fireside_transform_get_target (transform, transform->targets->len - 1)));
}

static char *
describe_transform (const FiresideTransform *transform)
{
  g_autofree char *target = describe_target (transform);
  GString *text = g_string_new (_ (transform->kind->chip));

  g_string_replace (text, "%s", target != NULL ? target : "", 1);
  return g_string_free (text, FALSE);
}

char *
fireside_describe_time_range (double from, double to, FiresideNumbers style)
{
  double start = MAX (from, 0);
  double resolution = (isfinite (to) && to > start ? to - start : start) / 100;
  g_autofree char *first = fireside_format_time (start, resolution, style);

  if (!isfinite (to))
    return g_strdup_printf (_ ("From %s on"), first);
  return fireside_format_range (g_steal_pointer (&first),
                                fireside_format_time (to, resolution, style));
}

static char *
describe_pair (const char *pair)
{
  g_autofree char *text = fireside_name_shorten (pair);

  if (!g_str_has_suffix (text, "="))
    return g_strdup_printf (_ ("Paired: %s"), text);
  text[strlen (text) - 1] = '\0';
  return g_strdup_printf (_ ("Parted: %s"), text);
}

static void
take_line (GStrvBuilder *lines, char *text)
{
  g_autofree char *printable = fireside_name_limit (text);

  g_strv_builder_add (lines, printable);
  g_free (text);
}

GStrv
fireside_list_filters (const FiresideQuery *query, FiresideNumbers style)
{
  g_autoptr (GStrvBuilder) lines = g_strv_builder_new ();

  for (guint i = 0; i < query->threads->len; i++)
    {
      const char *selector = query->threads->pdata[i];

      take_line (lines, strchr (selector, '=') != NULL
                            ? g_strdup (selector)
                            : g_strdup_printf (_ ("Thread %s"), selector));
    }
  if (fireside_query_has_time_range (query))
    take_line (lines, fireside_describe_time_range (query->from, query->to, style));
  for (guint i = 0; i < query->transforms->len; i++)
    take_line (lines,
               describe_transform (&g_array_index (query->transforms, FiresideTransform, i)));
  for (const FiresideSwitch *each = fireside_get_switches (); each->id != NULL; each++)
    if (query->switches & each->flag && each->chip != NULL)
      g_strv_builder_add (lines, _ (each->chip));
  for (guint i = 0; query->pairs != NULL && query->pairs[i] != NULL; i++)
    take_line (lines, describe_pair (query->pairs[i]));
  return g_strv_builder_end (lines);
}

/* Counts off the filters in the order of fireside_list_filters(). */
void
fireside_remove_filter (FiresideQuery *query, guint position)
{
  guint count = 0;

  for (guint i = 0; i < query->threads->len; i++)
    if (count++ == position)
      g_ptr_array_remove_index (query->threads, i);
  if (fireside_query_has_time_range (query) && count++ == position)
    fireside_query_set_time_range (query, -INFINITY, INFINITY);
  for (guint i = 0; i < query->transforms->len; i++)
    if (count++ == position)
      g_array_remove_index (query->transforms, i);
  for (const FiresideSwitch *each = fireside_get_switches (); each->id != NULL; each++)
    if (query->switches & each->flag && each->chip != NULL && count++ == position)
      query->switches &= ~each->flag;
  if (position >= count)
    fireside_query_remove_pair (query, position - count);
}

char *
fireside_describe_what_is_left (FiresideAnalysis *analysis, FiresideNumbers style)
{
  guint n_runs;
  const FiresideRun *runs = fireside_analysis_get_runs (analysis, &n_runs);
  g_autofree char *text = NULL;
  g_autofree char *marked = NULL;
  double shares[FIRESIDE_MAX_RUNS] = { 0 };

  if (fireside_analysis_get_evidence (analysis) == FIRESIDE_EVIDENCE_LOOSE)
    return NULL;
  for (guint run = 0; run < n_runs; run++)
    {
      const FiresideRun whole = { .metric = runs[run].metric, .total = runs[run].metric->total };

      shares[run] = fireside_run_get_share (&whole, runs[run].total);
    }

  text = fireside_describe_shares (runs, n_runs, shares, style);
  marked = g_strconcat (fireside_analysis_is_estimated (analysis) ? "≈" : "", text, NULL);
  return g_strdup_printf (_ ("%s of the profile"), marked);
}

char *
fireside_describe_filters (FiresideAnalysis *analysis, FiresideNumbers style)
{
  g_auto (GStrv) lines = fireside_list_filters (fireside_analysis_get_query (analysis), style);
  g_autofree char *filters = g_strjoinv (" · ", lines);
  g_autofree char *left = fireside_describe_what_is_left (analysis, style);

  return lines[0] != NULL ? g_strjoin (" · ", filters, left, NULL) : NULL;
}
