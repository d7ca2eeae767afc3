/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/compare/fireside-comparison.h"

#include "analysis/compare/fireside-noise.h"

/* Together, these significance levels keep the chance of any false alarm well under 5%. */
#define LEVEL_FOR_ROWS 0.03
#define LEVEL_FOR_SMALL_ROWS 0.005
#define LEVEL_FOR_TOTAL 0.005

/* With fewer samples than this a row can hardly be significant, so it is not tested. */
#define MIN_SAMPLES 8

/* How large a change has to be to matter: as a part of the base's total, and of its own cost. */
#define MIN_OF_TOTAL 0.001
#define MIN_OF_OWN 0.01
#define MIN_OF_TOTAL_UNTESTED 0.005
#define MIN_OF_OWN_UNTESTED 0.02

/* A row is beyond jitter if it is this many standard deviations out. */
#define JITTER_DEVIATIONS 3

/* A ratio that the rows share is put down to the machine up to this, and is real beyond it. */
#define MAX_DRIFT 0.1

/* One run's figure for what is being judged. */
typedef struct
{
  FiresideCost least;
  FiresideCost most;
  double samples;
  gboolean is_present;
} Figure;

/* The figures of one side's runs together. */
typedef struct
{
  double least;
  double most;
  double samples;
  double exposure;
  double all_samples;
  guint n_runs;
  gboolean is_present;
  gboolean is_cut;
  double values[FIRESIDE_MAX_RUNS]; /* last, so that it need not be cleared */
} Side;

static void
add_figure (Side *side, const FiresideRun *run, const Figure *figure)
{
  double least = fireside_cost_to_double (figure->least, 0) * run->factor;
  double most = fireside_cost_to_double (figure->most, 0) * run->factor;

  /* A cost that a report does not list is at most the report's whole unlisted cost. */
  if (figure->least == FIRESIDE_UNKNOWN)
    {
      least = 0;
      most = (double) (run->metric->evidence != FIRESIDE_EVIDENCE_LOOSE && !figure->is_present
                           ? run->unlisted
                           : run->total)
             * run->factor;
      side->is_cut |= !figure->is_present;
    }

  side->least += least;
  side->most += most;
  side->values[side->n_runs++] = run->factor != 0 ? least / run->factor * run->scale : 0;
  side->is_present |= figure->is_present;
  side->samples += figure->samples;
  side->all_samples += (double) run->n_samples;
}

static double
test_samples (const FiresideComparison *self, const Side *base, const Side *new, double difference)
{
  double exposure_base = self->by_share ? base->all_samples : base->exposure;
  double exposure_new = self->by_share ? new->all_samples : new->exposure;

  /* Periods vary, so the cost can move where the count does not. */
  if ((new->samples / exposure_new - base->samples / exposure_base) * difference <= 0)
    return 1;
  if (self->by_share)
    return fireside_test_shares (base->samples, new->samples, exposure_base, exposure_new);
  return fireside_test_counts (base->samples, new->samples, exposure_base, exposure_new);
}

static gboolean
has_counts (const FiresideComparison *self)
{
  for (guint i = 0; i < self->n_runs; i++)
    if (self->runs[i].side != FIRESIDE_SIDE_NEITHER && self->runs[i].n_samples == FIRESIDE_UNKNOWN)
      return FALSE;
  return !self->by_total;
}

static gboolean
is_beyond_jitter (const FiresideComparison *self, const Side *base, const Side *new)
{
  double log_ratio = log (new->least / base->least);
  double drift = log_ratio * self->drift > 0 ? MIN (fabs (self->drift), MAX_DRIFT) : 0;

  return !isfinite (log_ratio)
         || fabs (log_ratio) - drift > JITTER_DEVIATIONS * G_SQRT2 * self->jitter;
}

static gboolean
is_beyond_noise (
    const FiresideComparison *self, Side *base, Side *new, double difference, double level)
{
  if (self->noise_test == FIRESIDE_NOISE_RUNS
      && fireside_test_means (base->values, base->n_runs, new->values, new->n_runs) > level)
    return FALSE;
  if (!is_beyond_jitter (self, base, new))
    return FALSE;
  if (!has_counts (self))
    return TRUE;

  /* A side that a filter has emptied has no shares, and shows no rate of its own. */
  if (self->by_share && (base->all_samples == 0 || new->all_samples == 0))
    return FALSE;
  if (base->all_samples == 0)
    base->exposure = new->exposure;
  if (new->all_samples == 0)
    new->exposure = base->exposure;

  /* A bound stands in for the count of a row that is not listed. */
  if (base->least != base->most)
    base->samples = (difference > 0 ? base->most : base->least) * base->exposure;
  if (new->least != new->most)
    new->samples = (difference > 0 ? new->least : new->most) * new->exposure;
  if (base->samples + new->samples < MIN_SAMPLES)
    return FALSE;
  return test_samples (self, base, new, difference) <= level;
}

static FiresidePresence
get_presence (const Side *base, const Side *new)
{
  if (base->is_present == new->is_present)
    return FIRESIDE_IN_BOTH;
  if ((base->is_present ? new : base)->is_cut)
    return FIRESIDE_UNLISTED;
  return base->is_present ? FIRESIDE_GONE : FIRESIDE_NEW;
}

static gboolean
is_large (const FiresideComparison *self, double difference, double own, double whole)
{
  gboolean is_tested = self->noise_test != FIRESIDE_NOISE_NONE;

  return fabs (difference) >= fabs (whole) * (is_tested ? MIN_OF_TOTAL : MIN_OF_TOTAL_UNTESTED)
         && fabs (difference) >= fabs (own) * (is_tested ? MIN_OF_OWN : MIN_OF_OWN_UNTESTED);
}

static FiresideChange
judge (const FiresideComparison *self, const Figure *figures, double level)
{
  Side sides[2];
  Side *base = &sides[FIRESIDE_SIDE_BASE];
  Side *new = &sides[FIRESIDE_SIDE_NEW];
  double wholes[2] = { 0, 0 };
  FiresideChange change;

  for (guint side = 0; side < G_N_ELEMENTS (sides); side++)
    memset (&sides[side], 0, G_STRUCT_OFFSET (Side, values));

  for (guint i = 0; i < self->n_runs; i++)
    {
      const FiresideRun *run = &self->runs[i];

      if (run->side != FIRESIDE_SIDE_NEITHER)
        {
          add_figure (&sides[run->side], run, &figures[i]);
          wholes[run->side] += (double) run->total * run->factor;
        }
    }
  base->exposure = base->all_samples / fabs (wholes[FIRESIDE_SIDE_BASE]);
  new->exposure = new->all_samples / fabs (wholes[FIRESIDE_SIDE_NEW]);

  change = (FiresideChange){
    .base = base->least == base->most && !base->is_cut ? base->least : NAN,
    .new = new->least == new->most && !new->is_cut ? new->least : NAN,
    .certain = MAX (new->least - base->most, 0) + MIN (new->most - base->least, 0),
    .presence = get_presence (base, new),
  };

  /* Equal costs can differ by a rounding error after being scaled by different factors. */
  if (fabs (change.certain) <= 1e-12 * fabs (base->most))
    change.certain = 0;

  change.is_real = change.certain != 0 && is_beyond_noise (self, base, new, change.certain, level);
  if (change.is_real && is_large (self, change.certain, base->least, wholes[FIRESIDE_SIDE_BASE]))
    change.verdict = change.certain > 0 ? FIRESIDE_WORSE : FIRESIDE_BETTER;
  return change;
}

static Figure
make_figure (const FiresideRun *run, FiresideCost cost)
{
  double samples = cost != FIRESIDE_UNKNOWN && run->total != 0
                       ? fabs ((double) cost / (double) run->total) * (double) run->n_samples
                       : 0;

  return (Figure){ cost, cost, samples, cost != 0 };
}

static FiresideChange
judge_costs (const FiresideComparison *self, const FiresideCost *costs, double level)
{
  Figure figures[FIRESIDE_MAX_RUNS];

  for (guint i = 0; i < self->n_runs; i++)
    figures[i] = make_figure (&self->runs[i], costs[i]);
  return judge (self, figures, level);
}

FiresideChange
fireside_comparison_judge (const FiresideComparison *self, const FiresideCost *costs)
{
  return judge_costs (self, costs, self->level);
}

static void
get_figures (const FiresideComparison *self,
             FiresideFunctionTable *table,
             guint32 entry,
             Figure *figures)
{
  for (guint i = 0; i < self->n_runs; i++)
    {
      const FiresideRun *run = &self->runs[i];
      const FiresideFigures *row = fireside_function_table_get (table, entry, i);

      figures[i] = make_figure (run, row->self);
      figures[i].is_present = row->is_present != 0;
      if (self->by_total)
        figures[i] = (Figure){ row->total, row->total_max, 0, row->is_present != 0 };
      else if (run->metric->sample_metric != FIRESIDE_NONE)
        figures[i].samples = (double) row->samples;
    }
}

/* Small rows have a level of their own, so that they do not make the test stricter for the others.
 * Size is taken from both sides together: to pick rows by their difference would bias the test. */
static gboolean
is_small (const FiresideComparison *self, const Figure *figures)
{
  double n_samples = 0, shares = 0;
  guint n_judged = 0;

  for (guint i = 0; i < self->n_runs; i++)
    if (self->runs[i].side != FIRESIDE_SIDE_NEITHER)
      {
        n_samples += figures[i].samples;
        shares += fmax (fabs (fireside_run_get_share (&self->runs[i], figures[i].most)), 0);
        n_judged++;
      }

  return (has_counts (self) && n_samples < MIN_SAMPLES)
         || (self->noise_test == FIRESIDE_NOISE_RUNS && shares < n_judged * MIN_OF_TOTAL / 2);
}

static guint
count_tests (const FiresideComparison *self, FiresideFunctionTable *table, guint n_entries)
{
  Figure figures[FIRESIDE_MAX_RUNS];
  guint count = 0;

  for (guint32 entry = 0; entry < n_entries; entry++)
    {
      get_figures (self, table, entry, figures);
      count += !is_small (self, figures);
    }
  return MAX (count, 1);
}

static FiresideNoiseTest
choose_test (const FiresideComparison *self)
{
  gboolean are_samples = has_counts (self), are_exact = TRUE;

  for (guint i = 0; i < self->n_runs; i++)
    if (self->runs[i].side != FIRESIDE_SIDE_NEITHER)
      {
        are_exact &= self->runs[i].metric->is_exact;
        are_samples &= self->runs[i].counting != FIRESIDE_COUNTS_AT_MOST;
      }

  if (are_exact)
    return FIRESIDE_NOISE_EXACT;
  if (fireside_comparison_has_repeats (self))
    return FIRESIDE_NOISE_RUNS;
  return are_samples ? FIRESIDE_NOISE_SAMPLES : FIRESIDE_NOISE_NONE;
}

/* With one run a side, the other rows are all there is to tell how much a row varies by itself. */
static void
estimate_jitter (FiresideComparison *self, FiresideFunctionTable *table, guint n_entries)
{
  g_autoptr (GArray) wobbles = g_array_new (FALSE, FALSE, sizeof (FiresideWobble));
  const FiresideRun *base = &self->runs[0], *new = &self->runs[self->n_runs - 1];
  Figure figures[FIRESIDE_MAX_RUNS] = { 0 };

  for (guint32 entry = 0; entry < n_entries; entry++)
    {
      const Figure *before = &figures[0], *after = &figures[self->n_runs - 1];
      FiresideWobble wobble;

      get_figures (self, table, entry, figures);
      if (before->least <= 0 || after->least <= 0)
        continue;

      wobble = (FiresideWobble){
        log ((double) after->least * new->factor / ((double) before->least * base->factor)),
        has_counts (self) ? 1 / MAX (before->samples, 1) + 1 / MAX (after->samples, 1) : 0,
        MIN (fireside_run_get_share (base, before->least),
             fireside_run_get_share (new, after->least)),
      };
      if (wobble.share >= MIN_OF_TOTAL_UNTESTED)
        g_array_append_val (wobbles, wobble);
    }

  self->jitter = fireside_estimate_jitter (wobbles, &self->drift);
}

static int
compare_importance (gconstpointer a, gconstpointer b, gpointer data)
{
  const FiresideChange *changes = data;
  double left = fabs (changes[*(const guint32 *) a].certain);
  double right = fabs (changes[*(const guint32 *) b].certain);

  return (left < right) - (left > right);
}

FiresideComparison *
fireside_comparison_new (FiresideFunctionTable *table,
                         const FiresideRun *runs,
                         guint n_runs,
                         gboolean by_share)
{
  FiresideComparison *self = g_new0 (FiresideComparison, 1);
  guint32 unlisted = fireside_catalog_get_unlisted (fireside_function_table_get_catalog (table));
  FiresideCost totals[FIRESIDE_MAX_RUNS];
  Figure figures[FIRESIDE_MAX_RUNS];

  self->runs = g_memdup2 (runs, n_runs * sizeof *runs);
  self->n_runs = n_runs;
  self->by_share = by_share;
  self->elapsed.wait.entry = FIRESIDE_NONE;
  self->unit = runs[n_runs - 1].metric->unit;
  for (guint i = 0; i < n_runs; i++)
    {
      self->by_total |= runs[i].metric->evidence == FIRESIDE_EVIDENCE_LOOSE;
      totals[i] = runs[i].total;
      if (runs[i].side != FIRESIDE_SIDE_NEITHER)
        self->n_on_side[runs[i].side]++;
    }

  self->noise_test = choose_test (self);
  self->level = LEVEL_FOR_ROWS / count_tests (self, table, unlisted);
  self->total = judge_costs (self, totals, LEVEL_FOR_TOTAL);
  self->causes = g_array_new (FALSE, FALSE, sizeof (FiresideCause));
  if (self->noise_test <= FIRESIDE_NOISE_SAMPLES)
    estimate_jitter (self, table, unlisted);

  self->changes = g_new0 (FiresideChange, unlisted + 1);
  self->verdicts = g_array_new (FALSE, FALSE, sizeof (guint32));
  for (guint32 entry = 0; entry <= unlisted; entry++)
    {
      if (!fireside_function_table_has (table, entry))
        continue;

      get_figures (self, table, entry, figures);
      self->changes[entry] =
          judge (self, figures,
                 is_small (self, figures) ? LEVEL_FOR_SMALL_ROWS / (unlisted + 1) : self->level);

      /* How much a report leaves out says nothing about the program. */
      if (entry == unlisted)
        self->changes[entry] = (FiresideChange){ .base = NAN, .new = NAN };
      if (self->changes[entry].verdict != FIRESIDE_SAME)
        g_array_append_val (self->verdicts, entry);
    }

  g_array_sort_with_data (self->verdicts, compare_importance, self->changes);
  return self;
}

void
fireside_comparison_free (FiresideComparison *self)
{
  g_free (self->runs);
  g_free (self->changes);
  g_array_unref (self->verdicts);
  g_array_unref (self->causes);
  g_free (self);
}

guint
fireside_comparison_find_cause (const FiresideComparison *self, guint32 entry)
{
  for (guint i = 0; i < self->causes->len; i++)
    if (g_array_index (self->causes, FiresideCause, i).entry == entry)
      return i;
  return FIRESIDE_NONE;
}

FiresideVerdict
fireside_comparison_get_verdict (const FiresideComparison *self, guint32 entry)
{
  guint cause = fireside_comparison_find_cause (self, entry);

  return cause != FIRESIDE_NONE ? g_array_index (self->causes, FiresideCause, cause).change.verdict
                                : self->changes[entry].verdict;
}

const char *
fireside_noise_test_to_string (FiresideNoiseTest test)
{
  static const char *const words[] = { "none", "samples", "runs", "exact" };

  return words[test];
}

const char *
fireside_verdict_to_string (FiresideVerdict verdict)
{
  static const char *const words[] = { "same", "worse", "better" };

  return words[verdict];
}

const char *
fireside_presence_to_string (FiresidePresence presence)
{
  static const char *const words[] = { "both", "new", "gone", "unlisted" };

  return words[presence];
}

const char *
fireside_cause_kind_to_string (FiresideCauseKind kind)
{
  static const char *const words[] = { "self", "own", "total", "call" };

  return words[kind];
}

const char *
fireside_outcome_to_string (FiresideOutcome outcome)
{
  static const char *const words[] = { "no change", "cannot tell", "unlocated",
                                       "alike",     "caused",      "waited" };

  return words[outcome];
}
