/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gi18n.h>

#include "model/fireside-builder-private.h"

/* Every sample and every view walks the metrics, so a file must not be able to name millions. */
#define MAX_METRICS 4096

static FiresideMetric *
get_metric (FiresideBuilder *self, guint32 metric)
{
  return &g_array_index (self->profile->metrics, FiresideMetric, metric);
}

static void
refuse_overflow (FiresideBuilder *self)
{
  fireside_builder_refuse (self, _ ("The costs add up to more than 64 bits can hold"));
}

guint32
fireside_builder_add_metric (FiresideBuilder *self,
                             const char *name,
                             FiresideUnit unit,
                             guint decimals,
                             FiresideEvidence evidence)
{
  GArray *metrics = self->profile->metrics;
  FiresideMetric metric = {
    .name = fireside_builder_intern (self, fireside_span (name)),
    .unit = unit,
    .decimals = decimals,
    .evidence = evidence,
    .total = FIRESIDE_UNKNOWN,
    .sample_metric = FIRESIDE_NONE,
  };

  if (metric.name == NULL)
    metric.name = fireside_unit_to_string (unit);

  for (guint i = 0; i < metrics->len; i++)
    if (g_str_equal (get_metric (self, i)->name, metric.name))
      return i;

  if (metrics->len == MAX_METRICS)
    fireside_builder_refuse (self, _ ("There are more metrics than the limit of 4,096"));

  metric.samples = g_array_new (FALSE, FALSE, sizeof (FiresideSample));
  metric.rows = g_array_new (FALSE, FALSE, sizeof (FiresideRow));
  metric.arcs = g_array_new (FALSE, FALSE, sizeof (FiresideArc));
  metric.lines = g_array_new (FALSE, FALSE, sizeof (FiresideLineCost));
  g_array_append_val (metrics, metric);
  return metrics->len - 1;
}

const FiresideMetric *
fireside_builder_get_metric (FiresideBuilder *self, guint32 metric)
{
  return get_metric (self, metric);
}

guint
fireside_builder_get_n_metrics (FiresideBuilder *self)
{
  return self->profile->metrics->len;
}

void
fireside_builder_set_default_metric (FiresideBuilder *self, guint32 metric)
{
  self->profile->default_metric = metric;
}

void
fireside_builder_rename_metric (FiresideBuilder *self, guint32 metric, const char *name)
{
  const char *copy = fireside_builder_intern (self, fireside_span (name));

  if (copy != NULL)
    get_metric (self, metric)->name = copy;
}

void
fireside_builder_describe_metric (FiresideBuilder *self,
                                  guint32 metric,
                                  FiresideSpan title,
                                  gboolean is_derived)
{
  get_metric (self, metric)->title = fireside_builder_intern (self, title);
  get_metric (self, metric)->is_derived = is_derived;
}

void
fireside_builder_set_evidence (FiresideBuilder *self, guint32 metric, FiresideEvidence evidence)
{
  get_metric (self, metric)->evidence = evidence;
}

void
fireside_builder_set_sample_metric (FiresideBuilder *self, guint32 metric, guint32 sample_metric)
{
  get_metric (self, metric)->sample_metric = sample_metric;
  get_metric (self, sample_metric)->sample_metric = sample_metric;
}

void
fireside_builder_set_period (FiresideBuilder *self,
                             guint32 sample_metric,
                             FiresideSpan event,
                             FiresideUnit unit,
                             double amount)
{
  if (amount > 0 && isfinite (amount))
    get_metric (self, sample_metric)->period =
        (FiresidePeriod){ fireside_builder_intern (self, event), unit, amount };
}

void
fireside_builder_set_total (FiresideBuilder *self,
                            guint32 metric,
                            FiresideCost total,
                            FiresideTotalFlags flags)
{
  get_metric (self, metric)->total = total;
  get_metric (self, metric)->total_flags = flags;
}

void
fireside_builder_set_baseline (FiresideBuilder *self, guint32 metric, FiresideCost baseline)
{
  get_metric (self, metric)->baseline = baseline;
}

/* Weights are stored only once one of them is not 1, which spares plain counts a column. */
static void
store_weights (FiresideMetric *metric)
{
  metric->weights = g_array_sized_new (FALSE, FALSE, sizeof (FiresideCost), metric->samples->len);
  g_array_set_size (metric->weights, metric->samples->len);
  for (guint i = 0; i < metric->samples->len; i++)
    g_array_index (metric->weights, FiresideCost, i) = 1;
}

FiresideCost
fireside_builder_scale (FiresideBuilder *self, FiresideCost cost, FiresideCost factor)
{
  if (cost != FIRESIDE_UNKNOWN && __builtin_mul_overflow (cost, factor, &cost))
    refuse_overflow (self);
  return cost;
}

/* Scales the cost at @offset in each of @items, which may be NULL. */
static void
scale_all (FiresideBuilder *self, GArray *items, gsize offset, FiresideCost factor)
{
  for (gsize i = 0; items != NULL && i < items->len; i++)
    {
      FiresideCost *cost =
          G_STRUCT_MEMBER_P (items->data, i * g_array_get_element_size (items) + offset);

      *cost = fireside_builder_scale (self, *cost, factor);
    }
}

void
fireside_builder_widen_metric (FiresideBuilder *self, guint32 metric, guint decimals)
{
  FiresideMetric *widened = get_metric (self, metric);
  GArray *site_costs = fireside_profile_get_metric_sites (self->profile, widened).costs;
  FiresideCost factor;

  if (decimals <= widened->decimals)
    return;
  if (widened->weights == NULL && fireside_metric_has_samples (widened))
    store_weights (widened);

  factor = fireside_cost_from_double (1, decimals - widened->decimals);
  widened->decimals = decimals;
  widened->total = fireside_builder_scale (self, widened->total, factor);
  widened->baseline = fireside_builder_scale (self, widened->baseline, factor);
  widened->grain *= (double) factor;
  scale_all (self, widened->weights, 0, factor);
  scale_all (self, widened->rows, offsetof (FiresideRow, self), factor);
  scale_all (self, widened->rows, offsetof (FiresideRow, total), factor);
  scale_all (self, widened->rows, offsetof (FiresideRow, total_max), factor);
  scale_all (self, widened->arcs, offsetof (FiresideArc, cost), factor);
  scale_all (self, widened->lines, offsetof (FiresideLineCost, cost), factor);
  scale_all (self, site_costs, offsetof (FiresideSiteCost, self), factor);
  scale_all (self, site_costs, offsetof (FiresideSiteCost, calls), factor);
  scale_all (self, widened->portions, offsetof (FiresidePortion, total), factor);
}

void
fireside_builder_share_samples (FiresideBuilder *self, guint32 metric, guint32 leader)
{
  GArray *samples = g_array_ref (get_metric (self, leader)->samples);

  g_array_unref (get_metric (self, metric)->samples);
  get_metric (self, metric)->samples = samples;
}

void
fireside_builder_mark_exact (FiresideBuilder *self, guint32 metric)
{
  get_metric (self, metric)->is_exact = TRUE;
}

void
fireside_builder_set_grain (FiresideBuilder *self, guint32 metric, double grain)
{
  get_metric (self, metric)->grain = grain;
}

void
fireside_builder_mark_durations (FiresideBuilder *self, guint32 metric)
{
  get_metric (self, metric)->is_duration = TRUE;
}

guint32
fireside_builder_add_sample_count (FiresideBuilder *self, guint32 leader, const char *name)
{
  guint32 count =
      fireside_builder_add_metric (self, name, FIRESIDE_UNIT_COUNT, 0, FIRESIDE_EVIDENCE_STACKS);

  if (leader == FIRESIDE_NONE)
    leader = count;
  fireside_builder_share_samples (self, count, leader);
  fireside_builder_set_sample_metric (self, leader, count);
  return count;
}

void
fireside_builder_add_sample (FiresideBuilder *self,
                             guint32 leader,
                             FiresideSample sample,
                             const FiresideCost *weights)
{
  FiresideProfile *profile = self->profile;
  GArray *samples = get_metric (self, leader)->samples;

  if (G_UNLIKELY (sample.stack == FIRESIDE_ROOT))
    {
      FiresideFunctionInfo info = { .name = fireside_span ("[no stack]"),
                                    .kind = FIRESIDE_KIND_UNKNOWN };

      sample.stack = fireside_stack_tree_push (&profile->tree, FIRESIDE_ROOT,
                                               fireside_builder_add_function (self, &info), 0);
    }

  if (sample.time != FIRESIDE_UNKNOWN)
    {
      sample.time = fireside_builder_take_time (self, sample.time);
      if (get_metric (self, leader)->is_duration)
        fireside_builder_take_time (
            self, sample.time + CLAMP (*weights, 0, FIRESIDE_COST_LIMIT - 1 - sample.time));
    }

  for (guint i = leader; i < profile->metrics->len; i++)
    {
      FiresideMetric *metric = get_metric (self, i);

      if (metric->samples != samples)
        continue;
      if (metric->weights == NULL && *weights != 1)
        store_weights (metric);
      if (metric->weights != NULL)
        g_array_append_vals (metric->weights, weights, 1);
      weights++;
    }

  g_array_append_val (samples, sample);
}

void
fireside_builder_add_row (FiresideBuilder *self, guint32 metric, const FiresideRow *row)
{
  g_array_append_vals (get_metric (self, metric)->rows, row, 1);
}

void
fireside_builder_add_costs (FiresideBuilder *self,
                            guint32 metric,
                            guint32 function,
                            FiresideCost self_cost,
                            FiresideCost total)
{
  fireside_builder_add_row (self, metric,
                            &(FiresideRow){ function, FIRESIDE_NONE, self_cost, total, total });
}

void
fireside_builder_add_arc (FiresideBuilder *self, guint32 metric, const FiresideArc *arc)
{
  g_array_append_vals (get_metric (self, metric)->arcs, arc, 1);
}

void
fireside_builder_add_line_cost (FiresideBuilder *self, guint32 metric, const FiresideLineCost *cost)
{
  g_array_append_vals (get_metric (self, metric)->lines, cost, 1);
}

typedef struct
{
  FiresideCost sum;
  FiresideCost magnitude;
} Tally;

static gboolean
tally_add (Tally *tally, FiresideCost cost)
{
  if (cost == FIRESIDE_UNKNOWN || ABS (cost) >= FIRESIDE_COST_LIMIT - tally->magnitude)
    return FALSE;

  tally->sum += cost;
  tally->magnitude += ABS (cost);
  return TRUE;
}

/* Returns the sum of the known self costs, or unknown if it would overflow. */
static FiresideCost
add_up (const FiresideMetric *metric)
{
  Tally tally = { 0, 0 };

  for (guint i = 0; i < metric->samples->len; i++)
    if (!tally_add (&tally, fireside_metric_get_weight (metric, i)))
      return FIRESIDE_UNKNOWN;

  for (guint i = 0; i < metric->rows->len; i++)
    {
      FiresideCost cost = g_array_index (metric->rows, FiresideRow, i).self;

      if (cost != FIRESIDE_UNKNOWN && !tally_add (&tally, cost))
        return FIRESIDE_UNKNOWN;
    }
  return tally.sum;
}

static int
compare_threads (gconstpointer a, gconstpointer b)
{
  const FiresideRow *left = a;
  const FiresideRow *right = b;

  return (left->thread > right->thread) - (left->thread < right->thread);
}

static void
finish_metric (FiresideBuilder *self, FiresideMetric *metric)
{
  FiresideCost listed = add_up (metric);

  if (listed == FIRESIDE_UNKNOWN
      || (metric->total != FIRESIDE_UNKNOWN && ABS (metric->total) >= FIRESIDE_COST_LIMIT))
    {
      refuse_overflow (self);
      return;
    }

  if (self->profile->threads->len > 0)
    g_array_sort (metric->rows, compare_threads);

  /* A loose metric has no self costs, so neither a total nor an unlisted part follows from them. */
  if (metric->evidence == FIRESIDE_EVIDENCE_LOOSE)
    return;

  if (metric->total == FIRESIDE_UNKNOWN)
    metric->total = listed;
  metric->unlisted = MAX (metric->total - listed, 0);
}

static void
work_out_period (FiresideBuilder *self, const FiresideMetric *metric)
{
  const FiresideMetric *counts =
      metric->sample_metric != FIRESIDE_NONE ? get_metric (self, metric->sample_metric) : metric;

  if (counts != metric && counts->period.event == NULL && metric->unit != FIRESIDE_UNIT_PERCENT)
    fireside_builder_set_period (
        self, metric->sample_metric, fireside_span (metric->name), metric->unit,
        fireside_cost_to_double (metric->total, metric->decimals) / (double) counts->total);
}

void
fireside_builder_finish_metrics (FiresideBuilder *self)
{
  const FiresideMetric *metric;

  for (guint i = 0; i < self->profile->metrics->len; i++)
    finish_metric (self, get_metric (self, i));

  if (self->error != NULL)
    return;

  for (guint i = 0; i < self->profile->metrics->len; i++)
    work_out_period (self, get_metric (self, i));

  metric = get_metric (self, self->profile->default_metric);
  if (metric->total_flags & FIRESIDE_TOTAL_CUT && metric->unlisted > 0 && metric->total > 0)
    fireside_builder_add_aside (self,
                                _ ("The report leaves functions out: %.3g%% of the total is in the "
                                   "own code of functions that are not listed."),
                                100.0 * (double) metric->unlisted / (double) metric->total);
}
