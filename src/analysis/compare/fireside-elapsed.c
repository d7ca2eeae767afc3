/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Judges whether the runs' elapsed time changed by more than their CPU time explains.
 *
 * Elapsed time is far noisier than CPU time, since it grows with whatever else the machine does.
 * Context switches show how much: a busy machine preempts threads, and hardly adds to the time in
 * which all of them are blocked. So that time is tested first, and then the whole, less all of the
 * time in which a thread was preempted. */

#include "analysis/compare/fireside-elapsed.h"

#include "analysis/compare/fireside-noise.h"
#include "analysis/compare/fireside-waits.h"
#include "model/fireside-path.h"

#define BASE FIRESIDE_SIDE_BASE
#define NEW FIRESIDE_SIDE_NEW

#define LEVEL 0.01

/* The least ratios that are more than drift: of repeated runs and of sleeps, which a timer keeps
 * steady; of one run a side; and of one run a side where preemption cannot be seen. */
#define STEADY_RATIO 1.1
#define ONE_RUN_RATIO 1.35
#define BLIND_RATIO 1.5

/* A change matters from this part of the shorter side, and from these seconds. Go's profiler takes
 * up to 0.2 s to stop, which the duration that it states includes. */
#define MIN_OF_ELAPSED 0.03
#define MIN_SECONDS 0.02
#define MIN_SECONDS_STATED 0.25

/* The span of the samples is uncertain by about this many of the gaps between them. */
#define UNCERTAIN_GAPS 10

/* A thread that is woken on a busy machine seems blocked until it gets a processor. That may add
 * this part of the time in which threads were preempted. */
#define WAKING_OF_CONTENDED 0.15

/* A change of the stalled time counts if this part of it shows in the elapsed time. In a recording
 * of a fixed length, it only mirrors the CPU time. */
#define MIN_SHOWN 0.25

/* CPU time that is less than this part of the elapsed time says nothing of a run's length. */
#define MIN_BUSY 0.05

/* One figure of each run, by side. */
typedef struct
{
  double values[2][FIRESIDE_MAX_RUNS];
  guint counts[2];
  double means[2];
} Figures;

/* @offset is that of a figure in a FiresideTiming. */
static void
gather (Figures *figures,
        const FiresideComparison *self,
        const FiresideTiming *timings,
        glong offset)
{
  *figures = (Figures){ 0 };
  for (guint i = 0; i < self->n_runs; i++)
    {
      FiresideSide side = self->runs[i].side;
      double value = G_STRUCT_MEMBER (double, &timings[i], offset);

      if (side == FIRESIDE_SIDE_NEITHER)
        continue;
      figures->values[side][figures->counts[side]++] = value;
      figures->means[side] += value / self->n_on_side[side];
    }
}

static double
get_change (const Figures *figures)
{
  return figures->means[NEW] - figures->means[BASE];
}

static gboolean
lie_apart (const Figures *figures)
{
  for (guint i = 0; i < figures->counts[BASE]; i++)
    for (guint k = 0; k < figures->counts[NEW]; k++)
      if ((figures->values[NEW][k] - figures->values[BASE][i]) * get_change (figures) <= 0)
        return FALSE;
  return TRUE;
}

/* Whether the sides still differ once @explained seconds are taken off the longer one. */
static gboolean
is_beyond_noise (const Figures *figures, double explained, double least, double one_run_ratio)
{
  double excess = fabs (get_change (figures)) - explained;
  double ratio = 1 + excess / (MIN (figures->means[BASE], figures->means[NEW]) + explained);

  if (!(excess > least))
    return FALSE;
  if (ratio > one_run_ratio && lie_apart (figures))
    return TRUE;
  return ratio > STEADY_RATIO && MIN (figures->counts[BASE], figures->counts[NEW]) > 1
         && fireside_test_means (figures->values[BASE], figures->counts[BASE], figures->values[NEW],
                                 figures->counts[NEW])
                <= LEVEL;
}

static gboolean
has_fixed_length (FiresideProfile *profile)
{
  guint n_facts;
  const FiresideFact *facts = fireside_profile_get_facts (profile, &n_facts);

  for (guint i = 0; i < n_facts; i++)
    {
      g_autofree char *words = fireside_find_watch_words (facts[i].value);

      if (words != NULL)
        return TRUE;
    }
  return FALSE;
}

/* Elapsed time belongs to whole runs, and only beside their time. */
static gboolean
can_judge (const FiresideRun *run)
{
  return (fireside_metric_is_on_cpu (run->metric)
          || (fireside_metric_has_waits (run->metric)
              && fireside_find_waits (run->profile) != NULL))
         && run->total == run->metric->total && !fireside_profile_is_cut_off (run->profile)
         && !has_fixed_length (run->profile);
}

/* Returns the part by which a run would last longer if it only did more of the same. */
static double
get_growth_of_work (const FiresideComparison *self, FiresideSide longer)
{
  const FiresideTiming *sides = self->elapsed.sides;
  double ratio = sides[NEW].cpu / sides[BASE].cpu;

  if (sides[longer].cpu < MIN_BUSY * sides[longer].elapsed)
    return 0;
  if (isnan (ratio) && fireside_metric_is_on_cpu (self->runs->metric))
    ratio = self->total.new / self->total.base;
  return fmax ((longer == NEW ? ratio : 1 / ratio) - 1, 0);
}

static double
get_least_change (const FiresideComparison *self, const FiresideTiming *timings)
{
  const FiresideChange *change = &self->elapsed.change;
  double least = MAX (MIN_OF_ELAPSED * MIN (change->base, change->new), MIN_SECONDS);

  for (guint i = 0; i < self->n_runs; i++)
    if (timings[i].source == FIRESIDE_ELAPSED_STATED)
      least = MAX (least, MIN_SECONDS_STATED);
    else if (timings[i].source == FIRESIDE_ELAPSED_OF_SAMPLES)
      least = fmax (least, UNCERTAIN_GAPS * timings[i].elapsed
                               / MAX (self->runs[i].metric->samples->len, 1));
  return least;
}

static void
judge (FiresideComparison *self,
       FiresideCatalog *catalog,
       const Figures *elapsed,
       const Figures *stalled,
       double least)
{
  FiresideElapsed *result = &self->elapsed;
  double change = get_change (elapsed);
  FiresideSide side = change > 0 ? NEW : BASE;
  const FiresideTiming *longer = &result->sides[side];
  const FiresideTiming *shorter = &result->sides[side == NEW ? BASE : NEW];
  double growth = get_growth_of_work (self, side);
  FiresideWait wait = { FIRESIDE_NONE };
  gboolean is_real = FALSE;

  if (fabs (change) > least && change / get_change (stalled) > MIN_SHOWN)
    {
      wait = fireside_find_wait (self, catalog, get_change (stalled), TRUE);
      is_real = is_beyond_noise (
          stalled, growth * shorter->stalled + WAKING_OF_CONTENDED * longer->contended, least,
          wait.kind == FIRESIDE_WAIT_SLEEP ? STEADY_RATIO : ONE_RUN_RATIO);
    }

  if (!is_real)
    {
      double by_work = fmax (growth * shorter->elapsed, longer->cpu - shorter->cpu);

      if (!is_beyond_noise (elapsed, by_work + fmax (longer->contended, 0), least,
                            isnan (longer->contended) ? BLIND_RATIO : ONE_RUN_RATIO))
        return;
      wait = fireside_find_wait (self, catalog, change, FALSE);
    }

  result->wait = wait;
  result->change.is_real = TRUE;
  result->change.verdict = change > 0 ? FIRESIDE_WORSE : FIRESIDE_BETTER;
}

void
fireside_settle_elapsed (FiresideComparison *self,
                         FiresideCatalog *catalog,
                         const FiresideTiming *timings)
{
  FiresideElapsed *result = &self->elapsed;
  FiresideElapsedSource source = FIRESIDE_ELAPSED_STATED;
  gboolean is_judged = !self->by_share;
  Figures elapsed, cpu, stalled, contended;

  gather (&elapsed, self, timings, G_STRUCT_OFFSET (FiresideTiming, elapsed));
  gather (&cpu, self, timings, G_STRUCT_OFFSET (FiresideTiming, cpu));
  gather (&stalled, self, timings, G_STRUCT_OFFSET (FiresideTiming, stalled));
  gather (&contended, self, timings, G_STRUCT_OFFSET (FiresideTiming, contended));

  result->has_waits = TRUE;
  for (guint i = 0; i < self->n_runs; i++)
    if (self->runs[i].side != FIRESIDE_SIDE_NEITHER)
      {
        source = MIN (source, timings[i].source);
        result->has_waits &= fireside_find_waits (self->runs[i].profile) != NULL;
        is_judged = is_judged && !isnan (timings[i].elapsed) && can_judge (&self->runs[i]);
      }

  for (FiresideSide side = 0; side < FIRESIDE_SIDE_NEITHER; side++)
    result->sides[side] = (FiresideTiming){ elapsed.means[side], source, cpu.means[side],
                                            stalled.means[side], contended.means[side] };
  result->change =
      (FiresideChange){ elapsed.means[BASE], elapsed.means[NEW], get_change (&elapsed) };
  if (is_judged)
    judge (self, catalog, &elapsed, &stalled, get_least_change (self, timings));
}
