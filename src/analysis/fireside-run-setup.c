/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/fireside-run-setup.h"

#include <glib/gi18n.h>

#include "analysis/fireside-stack-set.h"
#include "model/fireside-error.h"

static const FiresideMetric *
find_metric (FiresideProfile *profile, const char *name, GError **error)
{
  const FiresideMetric *metric = fireside_profile_find_metric (profile, name);
  g_autoptr (GString) names = g_string_new (NULL);
  guint n_metrics;
  const FiresideMetric *metrics = fireside_profile_get_metrics (profile, &n_metrics);

  if (metric != NULL)
    return metric;

  for (guint i = 0; i < n_metrics; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? ", " : "", metrics[i].name);
  g_set_error (error, FIRESIDE_ERROR, FIRESIDE_ERROR_QUERY,
               _ ("There is no metric “%s” in %s, only: %s"), name,
               fireside_profile_get_name (profile), names->str);
  return NULL;
}

static gboolean
has_selected_thread (FiresideProfile *profile, const FiresideQuery *query)
{
  g_autofree guint8 *selected = fireside_select_threads (profile, query);
  guint n_threads;

  fireside_profile_get_threads (profile, &n_threads);
  return selected == NULL || memchr (selected, TRUE, n_threads) != NULL;
}

/* Why the run cannot answer the query, or NULL. */
static char *
find_obstacle (const FiresideRun *run, const FiresideQuery *query)
{
  const char *name = fireside_profile_get_name (run->profile);
  FiresideEvidence evidence = run->metric->evidence;
  gint64 first, last;

  if (!has_selected_thread (run->profile, query))
    return g_strdup_printf (_ ("There is no such thread in %s"), name);

  if (fireside_query_has_time_range (query)
      && (evidence != FIRESIDE_EVIDENCE_STACKS
          || !fireside_profile_get_time_range (run->profile, &first, &last)))
    return g_strdup_printf (_ ("There are no sample times in %s"), name);

  for (guint i = 0; evidence >= FIRESIDE_EVIDENCE_FLAT && i < query->transforms->len; i++)
    if (g_array_index (query->transforms, FiresideTransform, i).kind != FIRESIDE_TRANSFORM_DROP)
      return g_strdup_printf (
          _ ("Functions can only be dropped from %s, because it does not say who calls whom"),
          name);
  return NULL;
}

FiresideRun *
fireside_runs_new (GPtrArray *profiles, const FiresideQuery *query, GError **error)
{
  g_autofree FiresideRun *runs = g_new0 (FiresideRun, profiles->len);

  for (guint i = 0; i < profiles->len; i++)
    {
      g_autofree char *obstacle = NULL;

      runs[i].profile = profiles->pdata[i];
      runs[i].metric = find_metric (runs[i].profile, query->metric, error);
      if (runs[i].metric == NULL)
        return NULL;

      obstacle = find_obstacle (&runs[i], query);
      if (obstacle != NULL)
        {
          g_set_error_literal (error, FIRESIDE_ERROR, FIRESIDE_ERROR_QUERY, obstacle);
          return NULL;
        }

      if (i + 1 < profiles->len)
        runs[i].side = i == 0 ? FIRESIDE_SIDE_BASE : FIRESIDE_SIDE_NEITHER;
    }
  return g_steal_pointer (&runs);
}

void
fireside_runs_set_factors (FiresideRun *runs, guint n_runs, const FiresideQuery *query)
{
  for (guint i = 0; i < n_runs; i++)
    runs[i].factor = fireside_cost_to_double (1, runs[i].metric->decimals);
}
