/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Works out the confidence interval of a comparison's total, and the outcome that follows from that
 * and from the causes. */

#include "analysis/compare/fireside-outcome.h"

#include "analysis/compare/fireside-noise.h"

#define CONFIDENCE_LEVEL 0.05
#define NORMAL_QUANTILE 1.96

/* A machine runs this much faster or slower from one recording to the next, as a standard
 * deviation. Repeated runs show most of that, but not what changed between recording one side and
 * the other. */
#define DRIFT_OF_ONE_RUN 0.1
#define DRIFT_BETWEEN_SIDES 0.03
#define DRIFT_DEVIATIONS 3

/* A change that lay in one function would be found from about this G on. */
#define FINDABLE 25

/* Functions whose ratios scatter by more than this have not moved alike. */
#define MAX_JITTER_OF_ALIKE 0.25

/* Summarises the costs of one side's runs. */
typedef struct
{
  guint n_runs;    /* or batches */
  guint n_batched; /* the runs in those */
  double mean;
  double squares; /* the sum of their squared distances from the mean */
  double samples; /* in all of the side's runs; NaN if unknown */
} Summary;

static Summary
summarise (const FiresideComparison *self, const FiresideCost *costs, FiresideSide side)
{
  Summary summary = { 0 };

  for (guint i = 0; i < self->n_runs; i++)
    if (self->runs[i].side == side)
      {
        summary.n_runs++;
        summary.n_batched += self->runs[i].n_batched;
        summary.mean += fireside_cost_to_double (costs[i], 0) * self->runs[i].factor;
        summary.samples += self->runs[i].counting != FIRESIDE_COUNTS_AT_MOST
                               ? fireside_cost_to_double (self->runs[i].n_samples, 0)
                                     * fireside_run_get_share (&self->runs[i], costs[i])
                               : NAN;
      }

  for (guint i = 0; i < self->n_runs; i++)
    if (self->runs[i].side == side)
      summary.squares +=
          pow (fireside_cost_to_double (costs[i], 0) * self->runs[i].scale - summary.mean, 2);
  return summary;
}

double
fireside_comparison_get_spread (const FiresideComparison *self,
                                const FiresideCost *costs,
                                FiresideSide side)
{
  Summary summary = summarise (self, costs, side);

  /* The mean of a batch varies less than one run does, by the root of its size. */
  return sqrt (summary.squares / (summary.n_runs - 1.0) * summary.n_batched / summary.n_runs)
         / fabs (summary.mean);
}

/* Returns the standard error of the logarithm of the sides' ratio, or NaN. Sets @reach to half the
 * width of the confidence interval, on the same scale. */
static double
get_error (const FiresideComparison *self, const Summary *base, const Summary *new, double *reach)
{
  guint freedom = base->n_runs + new->n_runs - 2;
  double error = sqrt (1 / base->samples + 1 / new->samples);

  *reach = NORMAL_QUANTILE * error;
  if (self->noise_test == FIRESIDE_NOISE_EXACT)
    return *reach = 0;
  if (freedom == 0)
    return error;

  error = sqrt ((base->squares / pow (base->mean, 2) + new->squares / pow (new->mean, 2)) / freedom
                * (1.0 / base->n_runs + 1.0 / new->n_runs));
  *reach = fireside_get_critical_t (CONFIDENCE_LEVEL, freedom) * error;
  return error;
}

static void
get_interval (const FiresideComparison *self,
              const Summary *base,
              const Summary *new,
              double interval[2])
{
  double ratio = base->mean > 0 && new->mean > 0 ? new->mean / base->mean : NAN;
  double reach;

  get_error (self, base, new, &reach);
  interval[0] = ratio * exp (-reach);
  interval[1] = ratio * exp (reach);
}

void
fireside_comparison_get_interval (const FiresideComparison *self,
                                  const FiresideCost *costs,
                                  double interval[2])
{
  Summary base = summarise (self, costs, FIRESIDE_SIDE_BASE);
  Summary new = summarise (self, costs, FIRESIDE_SIDE_NEW);

  get_interval (self, &base, &new, interval);
}

/* Shares have no total to move, so the question is how finely the share of a function is known. */
static double
get_resolution (const FiresideComparison *self, const Summary *base, const Summary *new)
{
  if (self->by_share)
    return NORMAL_QUANTILE * sqrt (1 / base->samples + 1 / new->samples) / 2;
  return log (self->interval[1] / self->interval[0]) / 2;
}

/* Returns how many samples or runs a side needs, or 0 if there are enough. The error falls with the
 * square root of that number. */
static double
count_needed (const FiresideComparison *self, const Summary *base, const Summary *new, double error)
{
  double wanted = log1p (FIRESIDE_CHANGE_THAT_MATTERS);
  double resolution = get_resolution (self, base, new);

  if (!(resolution > wanted))
    return 0;
  if (!fireside_comparison_has_repeats (self))
    return pow (resolution / wanted, 2) * 2
           / (1 / MAX (base->samples, 1) + 1 / MAX (new->samples, 1));

  /* Student's t asks for about one run more than a normal distribution would. */
  return MAX (pow (NORMAL_QUANTILE * error / wanted, 2) * 2
                  / (1.0 / base->n_batched + 1.0 / new->n_batched),
              MIN (base->n_batched, new->n_batched))
         + 1;
}

static Summary
summarise_totals (const FiresideComparison *self, FiresideSide side)
{
  FiresideCost totals[FIRESIDE_MAX_RUNS];

  for (guint i = 0; i < self->n_runs; i++)
    totals[i] = self->runs[i].total;
  return summarise (self, totals, side);
}

void
fireside_settle_total (FiresideComparison *self)
{
  Summary base = summarise_totals (self, FIRESIDE_SIDE_BASE);
  Summary new = summarise_totals (self, FIRESIDE_SIDE_NEW);
  double log_ratio = fabs (log (self->total.new / self->total.base));
  double drift = MIN (base.n_runs, new.n_runs) > 1 ? DRIFT_BETWEEN_SIDES : DRIFT_OF_ONE_RUN;
  double reach;
  double error = fmax (get_error (self, &base, &new, &reach), 0);

  self->interval[0] = self->interval[1] = NAN;
  if (!self->by_share)
    get_interval (self, &base, &new, self->interval);
  self->needed = count_needed (self, &base, &new, error);
  self->is_past_drift = self->total.is_real
                        && (self->noise_test == FIRESIDE_NOISE_EXACT
                            || !(log_ratio < DRIFT_DEVIATIONS * hypot (drift, error)));
}

void
fireside_settle_outcome (FiresideComparison *self)
{
  double log_ratio = fabs (log (self->total.new / self->total.base));
  double samples = MIN (summarise_totals (self, FIRESIDE_SIDE_BASE).samples,
                        summarise_totals (self, FIRESIDE_SIDE_NEW).samples);

  if (self->elapsed.change.is_real)
    self->outcome = FIRESIDE_OUTCOME_WAITED;
  else if (self->causes->len > 0)
    self->outcome = FIRESIDE_OUTCOME_CAUSED;
  else if (self->total.verdict == FIRESIDE_SAME)
    self->outcome = self->needed > 0 ? FIRESIDE_OUTCOME_CANNOT_TELL : FIRESIDE_OUTCOME_NO_CHANGE;
  else if (log_ratio * samples < FINDABLE || self->jitter > MAX_JITTER_OF_ALIKE)
    self->outcome = FIRESIDE_OUTCOME_UNLOCATED;
  else
    self->outcome = FIRESIDE_OUTCOME_ALIKE;
}
