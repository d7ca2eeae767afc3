/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/fireside-site-costs.h"

struct _FiresideSiteCosts
{
  const FiresideAddressTable *table;
  gboolean has_calls;
  gboolean is_unfiltered;

  /* These are by site. The calls are only those that the report lists. */
  FiresideCost *self;
  FiresideCost *calls;
  double *weights;

  FiresideCost *totals; /* by trace */
};

static gboolean
has_addresses (const FiresideRun *run, const FiresideMetric *metric)
{
  FiresideMetricSites sites = fireside_profile_get_metric_sites (run->profile, metric);

  return sites.traces != NULL || sites.costs != NULL || sites.terms != NULL;
}

const FiresideMetric *
fireside_find_addressed_metric (const FiresideRun *run)
{
  const FiresideMetric *counts = fireside_run_get_counts (run);

  if (has_addresses (run, run->metric))
    return run->metric;
  return counts != NULL && has_addresses (run, counts) ? counts : NULL;
}

/* Transforms decide which samples count, but an instruction keeps its own callees. */
static void
add_samples (FiresideSiteCosts *self,
             FiresideAnalysis *analysis,
             guint run,
             const FiresideMetric *metric)
{
  FiresideProfile *profile = fireside_analysis_get_runs (analysis, NULL)[run].profile;
  const FiresideQuery *query = fireside_analysis_get_query (analysis);
  FiresideMetricSites sites = fireside_profile_get_metric_sites (profile, metric);
  g_auto (FiresideSampleFilter) filter = fireside_sample_filter_make (profile, query);
  g_autoptr (FiresideStackSet) shaped =
      query->transforms->len > 0 ? fireside_analysis_shape_stacks (analysis, run) : NULL;
  const FiresideTrace *traces = (const FiresideTrace *) (gpointer) self->table->traces->data;

  for (guint i = 0; i < metric->samples->len; i++)
    if (shaped == NULL
        || shaped->costs[g_array_index (metric->samples, FiresideSample, i).stack] != 0)
      self->totals[fireside_metric_sites_get_trace (sites, i)] +=
          fireside_sample_filter_weigh (&filter, metric, i);

  for (guint32 id = 1; id < self->table->traces->len; id++)
    if (traces[id].site != FIRESIDE_NONE)
      self->self[traces[id].site] += self->totals[id];

  for (guint32 id = self->table->traces->len; id-- > 1;)
    {
      self->totals[traces[id].parent] += self->totals[id];
      self->has_calls |= traces[id].parent != FIRESIDE_ROOT;
      if (traces[id].site != FIRESIDE_NONE)
        self->weights[traces[id].site] += fabs ((double) self->totals[id]);
    }
}

static void
add_listed (FiresideSiteCosts *self,
            const FiresideRun *run,
            const FiresideQuery *query,
            GArray *costs)
{
  g_autofree guint8 *threads = fireside_select_threads (run->profile, query);

  self->is_unfiltered = query->transforms->len > 0;
  for (guint i = 0; i < costs->len; i++)
    {
      const FiresideSiteCost *cost = &g_array_index (costs, FiresideSiteCost, i);

      self->has_calls |= cost->calls != 0;
      self->is_unfiltered |= threads != NULL && cost->thread == FIRESIDE_NONE;
      if (threads != NULL && cost->thread != FIRESIDE_NONE && !threads[cost->thread])
        continue;

      self->self[cost->site] = fireside_cost_add (self->self[cost->site], cost->self);
      self->calls[cost->site] =
          fireside_cost_add (self->calls[cost->site], fireside_cost_add (cost->self, cost->calls));
      self->weights[cost->site] +=
          fabs ((double) cost->self)
          + (cost->calls != FIRESIDE_UNKNOWN ? fabs ((double) cost->calls) : 0);
    }
}

FiresideSiteCosts *
fireside_site_costs_new (FiresideAnalysis *analysis, guint run)
{
  const FiresideRun *own = &fireside_analysis_get_runs (analysis, NULL)[run];
  const FiresideMetric *metric = fireside_find_addressed_metric (own);
  FiresideMetricSites sites = fireside_profile_get_metric_sites (own->profile, metric);
  g_autoptr (GArray) listed = fireside_profile_list_site_costs (own->profile, metric);
  FiresideSiteCosts *self = g_new0 (FiresideSiteCosts, 1);

  self->table = fireside_profile_get_addresses (own->profile);
  self->self = g_new0 (FiresideCost, self->table->sites->len);
  self->calls = g_new0 (FiresideCost, self->table->sites->len);
  self->weights = g_new0 (double, self->table->sites->len);
  self->totals = g_new0 (FiresideCost, self->table->traces->len);

  if (sites.traces != NULL)
    add_samples (self, analysis, run, metric);
  if (listed != NULL)
    add_listed (self, own, fireside_analysis_get_query (analysis), listed);
  self->has_calls &=
      fireside_evidence_has_callers (metric->evidence) && !self->table->lacks_callers;
  return self;
}

void
fireside_site_costs_free (FiresideSiteCosts *self)
{
  g_free (self->self);
  g_free (self->calls);
  g_free (self->weights);
  g_free (self->totals);
  g_free (self);
}

gboolean
fireside_site_costs_is_unfiltered (FiresideSiteCosts *self)
{
  return self->is_unfiltered;
}

double
fireside_site_costs_get_weight (FiresideSiteCosts *self, guint32 site)
{
  return self->weights[site];
}

/* Traces are visited depth first. One adds to its instruction's total only if it is not under
 * another at the same instruction, so that recursion counts once. */
static void
add_totals (FiresideSiteCosts *self, const guint32 *rows, GArray *instructions)
{
  const FiresideTrace *traces = (const FiresideTrace *) (gpointer) self->table->traces->data;
  guint32 n_traces = self->table->traces->len;
  g_autofree guint32 *parents = g_new (guint32, n_traces);
  g_autofree guint32 *sizes = g_new (guint32, n_traces);
  g_autofree guint32 *counted_until = g_new0 (guint32, instructions->len);
  g_autofree guint32 *order = NULL;

  for (guint32 id = 0; id < n_traces; id++)
    parents[id] = traces[id].parent;
  order = fireside_order_depth_first (parents, n_traces, sizes);

  for (guint32 i = 1; i < n_traces; i++)
    {
      guint32 site = traces[order[i]].site;
      guint32 row = site != FIRESIDE_NONE ? rows[site] : FIRESIDE_NONE;
      FiresideCost *total;

      if (row == FIRESIDE_NONE || i < counted_until[row])
        continue;
      total = &g_array_index (instructions, FiresideInstruction, row).total;
      *total = fireside_cost_add (*total, self->totals[order[i]]);
      counted_until[row] = i + sizes[order[i]];
    }
}

void
fireside_site_costs_distribute (FiresideSiteCosts *self, const guint32 *rows, GArray *instructions)
{
  for (guint i = 0; i < instructions->len; i++)
    g_array_index (instructions, FiresideInstruction, i).total =
        self->has_calls ? 0 : FIRESIDE_UNKNOWN;

  for (guint32 site = 0; site < self->table->sites->len; site++)
    if (rows[site] != FIRESIDE_NONE)
      {
        FiresideInstruction *instruction =
            &g_array_index (instructions, FiresideInstruction, rows[site]);

        instruction->self = fireside_cost_add (instruction->self, self->self[site]);
        instruction->total = fireside_cost_add (instruction->total, self->calls[site]);
      }

  if (self->has_calls && instructions->len > 0)
    add_totals (self, rows, instructions);
}
