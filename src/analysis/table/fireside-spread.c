/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/table/fireside-spread.h"

/* An imbalance matters from this ratio of the most to the mean on, if balance would save this part
 * of a strand's mean total. */
#define MIN_RATIO 1.15
#define MIN_SAVING 0.02

/* A strand is idle below this part of the mean total. */
#define IDLE_SHARE 0.05

/* The greatest of n equal counts lies about sqrt(2 ln n) deviations above their mean. It has to be
 * this many more. */
#define NOISE_DEVIATIONS 2.5

static void
add_value (FiresideSpread *spread, guint *count, double value, guint strand)
{
  if (isnan (value))
    return;

  if ((*count)++ == 0)
    *spread = (FiresideSpread){ value, 0, value, strand };
  spread->least = MIN (spread->least, value);
  spread->mean += value;
  if (value > spread->most)
    {
      spread->most = value;
      spread->most_in = strand;
    }
}

/* @count strands gave a value, and @n_zeros more are known to have no such cost. */
static void
settle (FiresideSpread *spread, guint count, guint n_zeros, guint n_strands)
{
  if (count == 0)
    *spread = (FiresideSpread){ 0, 0, n_zeros == n_strands ? 0 : NAN, FIRESIDE_NONE };
  if (n_zeros > 0)
    spread->least = MIN (spread->least, 0);

  spread->mean /= n_strands;
  if (count + n_zeros < n_strands)
    spread->least = spread->mean = NAN;
}

/* Returns the cost of one sample in base units: 0 if costs are exact, or if nothing tells. */
static double
get_grain (const FiresideRun *run)
{
  const FiresideMetric *metric = run->metric;

  if (metric->is_exact)
    return 0;
  if (run->n_samples > 0)
    return fabs (fireside_cost_to_double (run->total, metric->decimals)) / (double) run->n_samples;
  if (metric->decimals == 0 && g_str_equal (metric->name, FIRESIDE_METRIC_WEIGHT))
    return 1;
  return metric->grain / exp10 (metric->decimals);
}

static guint32
find_worst (const FiresideSpreads *self, guint n_entries, const FiresideRun *run)
{
  double deviations = sqrt (2 * log (self->names->len)) + NOISE_DEVIATIONS;
  double largest = MIN_SAVING * fabs (self->whole.mean);
  double grain = get_grain (run);
  guint count = self->names->len;
  guint32 worst = FIRESIDE_NONE;

  /* A main thread that only waits lowers every mean, although its workers may be in balance. */
  guint n_busy = count - (count > 2 && self->whole.least < IDLE_SHARE * self->whole.mean);

  for (guint32 entry = 0; entry < n_entries; entry++)
    {
      const FiresideSpread *spread = &self->entries[entry];
      double mean = spread->mean * count / n_busy;

      /* On the scale of square roots, a count of samples has a deviation of one half. */
      if (fireside_spread_get_saving (spread) > largest && spread->most >= MIN_RATIO * mean
          && sqrt (spread->most) - sqrt (mean) > deviations * sqrt (grain) / 2)
        {
          largest = fireside_spread_get_saving (spread);
          worst = entry;
        }
    }
  return worst;
}

static guint
get_spark (const FiresideSpreads *self, guint strand)
{
  return (guint) ((guint64) strand * self->n_sparks / MAX (self->names->len, 1));
}

FiresideSpreads *
fireside_spreads_new (FiresideBreakdown *breakdown,
                      FiresideCatalog *catalog,
                      const FiresideRun *run,
                      gboolean of_total)
{
  FiresideSpreads *self = g_new0 (FiresideSpreads, 1);
  guint n_entries = fireside_catalog_get_n_entries (catalog);
  double unit = fireside_cost_to_double (1, run->metric->decimals);
  g_autofree guint *counts = g_new0 (guint, n_entries);
  g_autofree guint *in_whole_strands = g_new0 (guint, n_entries);
  guint spark_sizes[FIRESIDE_MAX_SPARKS] = { 0 };
  guint n_totals = 0, n_whole_strands = 0;

  self->of_total = of_total;
  self->names = fireside_breakdown_ref_names (breakdown, FALSE);
  self->short_names = fireside_breakdown_ref_names (breakdown, TRUE);
  self->entries = g_new0 (FiresideSpread, n_entries);
  if (fireside_profile_get_sum_kind (run->profile) == FIRESIDE_SUM_SERIES)
    self->n_sparks = MIN (self->names->len, FIRESIDE_MAX_SPARKS);
  self->sparks = g_new0 (float, (gsize) n_entries * self->n_sparks + 1);
  for (guint i = 0; i < self->names->len; i++)
    spark_sizes[get_spark (self, i)]++;

  for (const FiresideStrand *strand; (strand = fireside_breakdown_next (breakdown)) != NULL;)
    {
      guint spark = get_spark (self, strand->index);

      add_value (&self->whole, &n_totals, fireside_cost_to_double (strand->cost, 0) * unit,
                 strand->index);
      n_whole_strands += !strand->leaves_out;
      for (guint i = 0; i < strand->n_entries; i++)
        {
          guint32 entry = strand->entries[i];
          FiresideCost cost = fireside_strand_get (strand, entry, of_total);
          double value = cost != FIRESIDE_UNKNOWN ? (double) cost * unit : NAN;

          add_value (&self->entries[entry], &counts[entry], value, strand->index);
          in_whole_strands[entry] += !strand->leaves_out;
          if (self->n_sparks > 0)
            self->sparks[(gsize) entry * self->n_sparks + spark] +=
                (float) (value / spark_sizes[spark]);
        }
    }

  settle (&self->whole, n_totals, 0, self->names->len);
  for (guint32 entry = 0; entry < n_entries; entry++)
    settle (&self->entries[entry], counts[entry], n_whole_strands - in_whole_strands[entry],
            self->names->len);
  self->worst = find_worst (self, n_entries, run);
  return self;
}

void
fireside_spreads_free (FiresideSpreads *self)
{
  g_ptr_array_unref (self->names);
  g_ptr_array_unref (self->short_names);
  g_free (self->entries);
  g_free (self->sparks);
  g_free (self);
}
