/* SPDX-License-Identifier: GPL-3.0-or-later */

/* If one edit made the difference, then one part of the cost changed by some factor, and all the
 * rest by the machine's drift. So each candidate is set against the rest of the program in a table
 * of two sides by two parts, and the one whose table is furthest from independence, by the
 * likelihood ratio G, best separates what changed from what did not. It is a cause if G is large
 * for the noise that such a part has. Its cost is then taken out, and the search goes on in what is
 * left.
 *
 * Costs are counted in samples throughout. Metrics without samples are given a nominal number. */

#include "analysis/compare/fireside-causes.h"

#include "analysis/compare/fireside-blame.h"
#include "analysis/compare/fireside-noise.h"

#define MAX_CAUSES 5

/* The chance of a false alarm, which is shared among the functions that could raise one. */
#define LEVEL 0.02

/* A change matters from this share of the base's total, and of the part's own cost. */
#define MIN_OF_TOTAL 0.005
#define MIN_OF_OWN 0.05
#define MIN_OF_TOTAL_EXACT 0.001
#define MIN_OF_OWN_EXACT 0.005

/* A timer's figures are about as steady as this many samples would be. */
#define NOMINAL_SAMPLES 2000
#define NOMINAL_SAMPLES_EXACT 1e7

/* The least jitter of one function in one run, and that of code from a JIT, a garbage collector or
 * the kernel, whose cost depends on more than the program. */
#define MIN_JITTER 0.04
#define MIN_RUNTIME_JITTER 0.15

/* With fewer samples, a function shows nothing of jitter, or can raise no alarm. */
#define MIN_SAMPLES_FOR_JITTER 15
#define MIN_SAMPLES_FOR_ALARM 8

/* Real noise has longer tails than a normal one, about those of Student's t with this freedom. */
#define PRIOR_FREEDOM 30

/* The estimate of jitter weighs as much as this many repeated runs. */
#define JITTER_FREEDOM 4

/* Machines drift by about this much between two runs. Runs can also differ in length by any factor,
 * so no drift is less likely than one at this G. */
#define DRIFT 0.1
#define MAX_DRIFT_PENALTY 7

/* What a candidate loses, in G, for being an unlikely place of an edit. Large Gs are not that
 * precise, so handicaps grow by as much again for each HANDICAP_SCALE of G. */
#define HANDICAP_PER_KIND 1.5
#define HANDICAP_FOR_CLOSURE 3
#define HANDICAP_FOR_PACKAGE 0.5
#define HANDICAP_FOR_SYSTEM 6
#define HANDICAP_SCALE 40

/* Where a JIT has visibly moved cost, it will also have moved some that we cannot trace. A cause
 * must be this many times the largest such move. */
#define MOVE_MARGIN 1.5

/* Only the best candidates are checked for having moved. */
#define MAX_TRIALS 100

/* A part with more than this share leaves no rest to be set against. */
#define MAX_SHARE 0.9

typedef struct
{
  FiresideComparison *comparison;
  FiresideCandidates *candidates;
  FiresideBlame blame;
  gboolean is_exact;
  gboolean is_sampled;
  FiresideCatalog *catalog;

  double *samples_per_cost; /* by run */
  double exposures[2];      /* by side, the samples behind one unit of its mean cost */
  guint freedom;            /* degrees of freedom of the spread between runs */
  double jitters[2];        /* of self costs, and of all other kinds */
  double critical_square;
  double largest_move; /* the most cost that a JIT has only moved between functions */
} Search;

/* One candidate, set against the rest of the program. Each array is by side, and in samples. */
typedef struct
{
  guint32 candidate;
  double part[2];
  double rest[2];
  double drift;     /* the ratio that the part would have if it had not changed */
  double log_ratio; /* the logarithm of the part's ratio, beyond drift */
  double square;    /* the square of Student's t */
  double score;
  gboolean has_only_moved;
} Trial;

#define BASE FIRESIDE_SIDE_BASE
#define NEW FIRESIDE_SIDE_NEW

static const FiresideRun *
get_run (const Search *self, guint run)
{
  return &self->comparison->runs[run];
}

static void
count_samples (const Search *self, const double *costs, double samples[2])
{
  samples[BASE] = samples[NEW] = 0;
  for (guint run = 0; run < self->comparison->n_runs; run++)
    if (get_run (self, run)->side != FIRESIDE_SIDE_NEITHER)
      samples[get_run (self, run)->side] += costs[run] * self->samples_per_cost[run];
}

/* Returns the logarithm of the ratio of the new side's cost to the base's. Adding about half a
 * sample to each side keeps it finite. */
static double
get_log_ratio (const Search *self, const double samples[2])
{
  double base_half = self->exposures[BASE] / (self->exposures[BASE] + self->exposures[NEW]);

  return log ((samples[NEW] + 1 - base_half) / self->exposures[NEW])
         - log ((samples[BASE] + base_half) / self->exposures[BASE]);
}

static double
get_sampling_variance (const double samples[2])
{
  return 1 / (samples[BASE] + 0.5) + 1 / (samples[NEW] + 0.5);
}

/* Returns how unlikely it is that the machine alone moved these @samples as they moved, on the
 * scale of G. */
static double
measure_drift (const Search *self, const double samples[2])
{
  return pow (get_log_ratio (self, samples), 2)
         / ((self->is_exact ? 0 : DRIFT * DRIFT) + get_sampling_variance (samples));
}

/* Works like measure_drift(), but caps the result, because runs can also differ in length. Sets
 * @drift to the likeliest ratio of the machine's speeds. */
static double
judge_drift (const Search *self, const double samples[2], double *drift)
{
  double log_ratio = get_log_ratio (self, samples);
  double expected = self->is_exact ? 0 : DRIFT * DRIFT;
  double variance = expected + get_sampling_variance (samples);
  double penalty = measure_drift (self, samples);

  /* The shares of a run say nothing about its speed. */
  if (self->comparison->by_share)
    {
      *drift = exp (log_ratio);
      return 0;
    }

  *drift = exp (penalty < MAX_DRIFT_PENALTY ? log_ratio * expected / variance : log_ratio);
  return MIN (penalty, MAX_DRIFT_PENALTY);
}

/* Returns pearson's statistic for how much the part's share differs among the runs of each side. */
static double
measure_spread (const Search *self, const Trial *trial)
{
  const double *costs = fireside_candidates_get_costs (self->candidates, trial->candidate);
  double sum = 0;

  for (guint run = 0; run < self->comparison->n_runs; run++)
    {
      FiresideSide side = get_run (self, run)->side;
      double whole = self->candidates->wholes[run] * self->samples_per_cost[run];
      double share = side != FIRESIDE_SIDE_NEITHER
                         ? trial->part[side] / (trial->part[side] + trial->rest[side])
                         : 0;

      if (share > 0 && share < 1 && whole > 0)
        sum += pow (costs[run] * self->samples_per_cost[run] - share * whole, 2)
               / (whole * share * (1 - share));
    }
  return sum;
}

static gboolean
is_compiled_on_the_fly (const Search *self, guint32 candidate)
{
  guint32 entry = fireside_candidates_get (self->candidates, candidate)->entry;

  return self->is_sampled && fireside_catalog_get (self->catalog, entry)->kind == FIRESIDE_KIND_JIT;
}

/* Returns the variance of the trial's ratio, as a multiple of what pure sampling would give. */
static double
get_dispersion (const Search *self, const Trial *trial)
{
  const FiresideCandidate *candidate = fireside_candidates_get (self->candidates, trial->candidate);
  double jitter = self->jitters[candidate->kind != FIRESIDE_CAUSE_SELF];
  double sampling = get_sampling_variance (trial->part) + get_sampling_variance (trial->rest);
  double expected;

  if (fireside_candidates_get_suspect (self->candidates, candidate->entry)->owner
          == FIRESIDE_OWNER_SYSTEM
      || is_compiled_on_the_fly (self, trial->candidate))
    jitter = MAX (jitter, MIN_RUNTIME_JITTER);
  expected =
      1
      + jitter * jitter
            * (1.0 / self->comparison->n_on_side[BASE] + 1.0 / self->comparison->n_on_side[NEW])
            / sampling;
  return MAX ((JITTER_FREEDOM * expected + measure_spread (self, trial))
                  / (JITTER_FREEDOM + self->freedom),
              1);
}

static double
get_handicap (const Search *self, guint32 id)
{
  const FiresideCandidate *candidate = fireside_candidates_get (self->candidates, id);
  const FiresideSuspect *suspect =
      fireside_candidates_get_suspect (self->candidates, candidate->entry);
  const double by_owner[] = { 0, HANDICAP_FOR_PACKAGE, HANDICAP_FOR_SYSTEM };

  return candidate->kind * HANDICAP_PER_KIND + by_owner[suspect->owner]
         + (suspect->is_closure ? HANDICAP_FOR_CLOSURE : 0);
}

static double
get_mean (const Search *self, const double samples[2], FiresideSide side)
{
  return samples[side] / self->exposures[side];
}

/* Returns the change of the part: the smaller of its plain difference and its difference beyond
 * drift, or 0 if those two disagree in sign. */
static double
get_excess (const Search *self, const Trial *trial)
{
  double difference = get_mean (self, trial->part, NEW) - get_mean (self, trial->part, BASE);
  double excess =
      get_mean (self, trial->part, NEW) - get_mean (self, trial->part, BASE) * trial->drift;

  if (difference * excess <= 0)
    return 0;
  return fabs (difference) < fabs (excess) ? difference : excess;
}

static gboolean
matters (const Search *self, const Trial *trial)
{
  double excess = fabs (get_excess (self, trial));

  return excess > 0
         && excess >= self->comparison->total.base
                          * (self->is_exact ? MIN_OF_TOTAL_EXACT : MIN_OF_TOTAL)
         && excess >= get_mean (self, trial->part, BASE)
                          * (self->is_exact ? MIN_OF_OWN_EXACT : MIN_OF_OWN);
}

/* G overstates the evidence of a handful of samples. This is Williams' correction, for one part. */
static double
discount (double separation, const double samples[2])
{
  return separation / (1 + 2 / (samples[BASE] + samples[NEW]));
}

/* Returns FALSE for a candidate whose change would not matter even if it were real. */
static gboolean
try_candidate (const Search *self, guint32 id, const double wholes[2], Trial *trial)
{
  const FiresideCandidate *candidate = fireside_candidates_get (self->candidates, id);
  const FiresideChange *row = &self->comparison->changes[candidate->entry];
  double separation, gain, unused;

  /* The cost of a library function with one client is that client's own cost, and is judged
   * there. */
  if (candidate->is_doubtful
      || fireside_candidates_get_suspect (self->candidates, candidate->entry)->has_one_client)
    return FALSE;

  /* A function that is a cause already can be one again only by a particular call. */
  if (candidate->kind != FIRESIDE_CAUSE_CALL
      && fireside_comparison_find_cause (self->comparison, candidate->entry) != FIRESIDE_NONE)
    return FALSE;

  *trial = (Trial){ id };
  count_samples (self, fireside_candidates_get_costs (self->candidates, id), trial->part);
  for (FiresideSide side = 0; side < FIRESIDE_SIDE_NEITHER; side++)
    trial->rest[side] = MAX (wholes[side] - trial->part[side], 0);

  gain = judge_drift (self, wholes, &unused) - judge_drift (self, trial->rest, &trial->drift);
  if (!matters (self, trial)
      || (row->presence == FIRESIDE_UNLISTED && row->verdict == FIRESIDE_SAME)
      || (candidate->kind != FIRESIDE_CAUSE_SELF
          && MIN (trial->part[BASE] / wholes[BASE], trial->part[NEW] / wholes[NEW]) > MAX_SHARE))
    return FALSE;

  separation = fireside_measure_separation (trial->part[BASE], trial->part[NEW], trial->rest[BASE],
                                            trial->rest[NEW]);
  trial->log_ratio = get_log_ratio (self, trial->part) - log (trial->drift);
  trial->square = self->is_exact
                      ? INFINITY
                      : (discount (separation, trial->part) + gain) / get_dispersion (self, trial);
  trial->score = separation + (gain - get_handicap (self, id)) * (1 + separation / HANDICAP_SCALE);
  return TRUE;
}

static int
compare_scores (gconstpointer a, gconstpointer b)
{
  return (((const Trial *) a)->score < ((const Trial *) b)->score)
         - (((const Trial *) a)->score > ((const Trial *) b)->score);
}

static gboolean
find_best (Search *self, Trial *best)
{
  g_autoptr (GArray) trials = g_array_new (FALSE, FALSE, sizeof (Trial));
  double wholes[2];

  count_samples (self, self->candidates->wholes, wholes);
  for (guint32 id = 0; id < self->candidates->candidates->len; id++)
    if (try_candidate (self, id, wholes, best) && best->square >= self->critical_square)
      g_array_append_val (trials, *best);

  g_array_sort (trials, compare_scores);
  g_array_set_size (trials, MIN (trials->len, MAX_TRIALS));
  for (guint i = 0; i < trials->len; i++)
    {
      Trial *trial = &g_array_index (trials, Trial, i);

      trial->has_only_moved =
          fireside_blame_has_only_moved (&self->blame, trial->candidate, trial->drift);
      if (trial->has_only_moved && is_compiled_on_the_fly (self, trial->candidate)
          && fireside_candidates_get (self->candidates, trial->candidate)->kind
                 == FIRESIDE_CAUSE_SELF)
        self->largest_move = MAX (self->largest_move, fabs (get_excess (self, trial)));
    }

  for (guint i = 0; i < trials->len; i++)
    {
      *best = g_array_index (trials, Trial, i);
      if (!best->has_only_moved
          && fabs (get_excess (self, best)) > MOVE_MARGIN * self->largest_move)
        return TRUE;
    }
  return FALSE;
}

static void
estimate_jitter (Search *self)
{
  for (guint beyond_self = FALSE; beyond_self <= TRUE; beyond_self++)
    {
      g_autoptr (GArray) wobbles = g_array_new (FALSE, FALSE, sizeof (FiresideWobble));
      FiresideCauseKind kind = beyond_self ? FIRESIDE_CAUSE_OWN : FIRESIDE_CAUSE_SELF;
      double unused;

      for (guint32 id = 0; id < self->candidates->candidates->len; id++)
        {
          double samples[2];

          count_samples (self, fireside_candidates_get_costs (self->candidates, id), samples);
          if (fireside_candidates_get (self->candidates, id)->kind == kind
              && MIN (samples[BASE], samples[NEW]) >= MIN_SAMPLES_FOR_JITTER)
            g_array_append_vals (wobbles,
                                 &(FiresideWobble){ get_log_ratio (self, samples),
                                                    get_sampling_variance (samples),
                                                    MIN (get_mean (self, samples, BASE),
                                                         get_mean (self, samples, NEW)) },
                                 1);
        }

      /* The estimate is the jitter of a side's mean, and is scaled up to that of one run. */
      self->jitters[beyond_self] = MAX (fireside_estimate_jitter (wobbles, &unused)
                                            * sqrt (2
                                                    / (1.0 / self->comparison->n_on_side[BASE]
                                                       + 1.0 / self->comparison->n_on_side[NEW])),
                                        MIN_JITTER);
    }
}

/* Returns FALSE if the sides cannot be set against each other. */
static gboolean
calibrate (Search *self)
{
  const FiresideComparison *comparison = self->comparison;
  double nominal = self->is_exact ? NOMINAL_SAMPLES_EXACT : NOMINAL_SAMPLES;

  self->freedom = self->comparison->n_on_side[BASE] + self->comparison->n_on_side[NEW] - 2;

  for (guint i = 0; i < comparison->n_runs; i++)
    {
      const FiresideRun *run = get_run (self, i);
      double unit = run->side != FIRESIDE_SIDE_NEITHER ? run->scale : 0;
      double counted =
          run->n_samples > 0 ? (double) run->n_samples / (double) run->total : INFINITY;

      self->samples_per_cost[i] = counted;
      if (run->n_samples <= 0 || run->counting == FIRESIDE_COUNTS_AT_MOST || self->is_exact)
        self->samples_per_cost[i] = MIN (nominal * unit / comparison->total.base, counted);
      if (run->side != FIRESIDE_SIDE_NEITHER)
        self->exposures[run->side] += self->samples_per_cost[i] / unit;
    }
  return comparison->total.base > 0 && comparison->total.new > 0
         && isfinite (self->exposures[BASE] * self->exposures[NEW]);
}

/* Many candidates are nearly the same part, so only the functions with a cost of their own that is
 * large enough to raise an alarm count as separate chances. */
static double
find_critical_square (const Search *self)
{
  guint n_chances = 0;

  for (guint32 id = 0; id < self->candidates->candidates->len; id++)
    {
      double samples[2];

      count_samples (self, fireside_candidates_get_costs (self->candidates, id), samples);
      n_chances += fireside_candidates_get (self->candidates, id)->kind == FIRESIDE_CAUSE_SELF
                   && samples[BASE] + samples[NEW] >= MIN_SAMPLES_FOR_ALARM;
    }
  return pow (fireside_get_critical_t (LEVEL / MAX (n_chances, 3), PRIOR_FREEDOM + self->freedom),
              2);
}

static void
add_cause (const Search *self, const Trial *trial)
{
  guint32 culprit = fireside_blame_find_culprit (&self->blame, trial->candidate, trial->log_ratio);
  const FiresideCandidate *candidate = fireside_candidates_get (self->candidates, culprit);
  FiresideCause cause = { candidate->kind, candidate->entry, candidate->callee,
                          .excess = get_excess (self, trial) };
  double samples[2];

  count_samples (self, fireside_candidates_get_costs (self->candidates, culprit), samples);
  cause.change = (FiresideChange){
    .base = get_mean (self, samples, BASE),
    .new = get_mean (self, samples, NEW),
    .certain = get_mean (self, samples, NEW) - get_mean (self, samples, BASE),
    .is_real = TRUE,
    .verdict = cause.excess > 0 ? FIRESIDE_WORSE : FIRESIDE_BETTER,
  };
  if (samples[BASE] == 0 || samples[NEW] == 0)
    cause.change.presence = samples[BASE] == 0 ? FIRESIDE_NEW : FIRESIDE_GONE;
  fireside_blame_count_calls (&self->blame, culprit, cause.calls);

  g_array_append_val (self->comparison->causes, cause);
  fireside_candidates_take_out (self->candidates, trial->candidate);
  if (culprit != trial->candidate)
    fireside_candidates_take_out (self->candidates, culprit);
}

/* A program, or what is left of it, that is nearly all one function has too little rest to show the
 * machine's speed. If its total has moved by more than a machine drifts, that function is the
 * cause, unless what rest there is has clearly moved too. */
static gboolean
find_dominant (const Search *self, Trial *trial)
{
  gboolean is_past_drift;
  double wholes[2];

  count_samples (self, self->candidates->wholes, wholes);
  is_past_drift = self->comparison->causes->len == 0
                      ? self->comparison->is_past_drift
                      : measure_drift (self, wholes) >= self->critical_square;
  for (guint32 id = 0; is_past_drift && id < self->candidates->candidates->len; id++)
    {
      if (fireside_candidates_get (self->candidates, id)->kind > FIRESIDE_CAUSE_OWN
          || !try_candidate (self, id, wholes, trial)
          || MAX (trial->part[BASE] / wholes[BASE], trial->part[NEW] / wholes[NEW]) < MAX_SHARE)
        continue;

      if (trial->rest[BASE] + trial->rest[NEW] < MIN_SAMPLES_FOR_JITTER
          || get_log_ratio (self, trial->rest) / get_log_ratio (self, trial->part) < 0.5)
        return TRUE;
    }
  return FALSE;
}

/* Where costs cannot be divided into parts, the rows that changed are all that can be named. */
static void
add_rows (FiresideComparison *comparison)
{
  for (guint i = 0; i < MIN (comparison->verdicts->len, MAX_CAUSES); i++)
    {
      guint32 entry = g_array_index (comparison->verdicts, guint32, i);
      FiresideCause cause = {
        comparison->by_total ? FIRESIDE_CAUSE_TOTAL : FIRESIDE_CAUSE_SELF,
        entry,
        FIRESIDE_NONE,
        comparison->changes[entry],
        comparison->changes[entry].certain,
        { NAN, NAN },
      };

      g_array_append_val (comparison->causes, cause);
    }
}

/* The change of the total is the first thing to explain, so causes that go its way come first. */
static int
compare_directions (gconstpointer a, gconstpointer b, gpointer data)
{
  FiresideVerdict total = ((const FiresideComparison *) data)->total.verdict;

  return (((const FiresideCause *) b)->change.verdict == total)
         - (((const FiresideCause *) a)->change.verdict == total);
}

void
fireside_find_causes (FiresideComparison *comparison,
                      FiresideFunctionTable *table,
                      const FiresideCallTree *tree,
                      const FiresideArcs *arcs)
{
  gboolean is_exact = comparison->noise_test == FIRESIDE_NOISE_EXACT;
  g_autofree double *samples_per_cost = g_new0 (double, comparison->n_runs);
  g_autoptr (FiresideCandidates) candidates =
      comparison->by_total
          ? NULL
          : fireside_candidates_new (table, tree, comparison->runs, comparison->n_runs,
                                     (is_exact ? MIN_OF_TOTAL_EXACT : MIN_OF_TOTAL) / 2);
  Search self = { comparison,
                  candidates,
                  { candidates, comparison->runs, arcs },
                  is_exact,
                  comparison->runs->n_samples != FIRESIDE_UNKNOWN,
                  fireside_function_table_get_catalog (table),
                  samples_per_cost };
  Trial best;

  if (candidates == NULL || !calibrate (&self))
    {
      add_rows (comparison);
      return;
    }

  if (arcs != NULL)
    fireside_candidates_check (candidates, table, arcs);
  estimate_jitter (&self);
  self.critical_square = find_critical_square (&self);
  while (comparison->causes->len < MAX_CAUSES
         && (find_best (&self, &best) || find_dominant (&self, &best)))
    add_cause (&self, &best);
  if (comparison->is_past_drift)
    g_array_sort_with_data (comparison->causes, compare_directions, comparison);
}
