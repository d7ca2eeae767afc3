/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Steps are found by seeded binary segmentation (Kovács and others, 2023).
 *
 * A step is tested by Student's t between the runs before it and those after, for each feature.
 * That is done within the whole stretch, and within windows of half its length, a quarter and so
 * on, since a regression that was mended later would otherwise count as noise. The clearest step
 * that passes splits the stretch in two, and each half is searched in turn.
 *
 * In a short window, each plateau of a few runs is tested against the runs around it too, as in
 * circular binary segmentation, since neither of its edges would pass alone.
 *
 * A steady slope would pass as a step in its middle. So where a line fits better than the clearest
 * step does, that is a creep; it is taken out of the values, and the search goes on. */

#include "analysis/trend/fireside-breaks.h"

/* The chance of a false step in the total. That in any share is a multiple of it, since a
 * comparison still has to find a cause. Windows and plateaus each get a part of the chance. */
#define LEVEL 0.01
#define LEVEL_OF_SHARES 3
#define LEVEL_OF_WINDOWS 0.25
#define LEVEL_OF_PLATEAUS 0.25
#define LEVEL_OF_CREEP 0.004

/* A feature that passes at this level has a say in where a step is. */
#define LEVEL_OF_VOTE 0.1

/* Few runs say little about their noise, so a guess counts for this many degrees of freedom. It is
 * a usual noise for the total, and the middle one among the shares for those. */
#define PRIOR_FREEDOM_OF_TOTAL 2
#define PRIOR_FREEDOM_OF_SHARES 6
#define PRIOR_OF_TOTAL (0.03 * 0.03)

/* A squared difference this many times the middle one is 3 standard deviations. */
#define FAR_DIFFERENCE 20

#define MIN_WINDOW 6
#define MIN_CREEP 6
#define MAX_WINDOW_OF_PLATEAU 24

/* A value that is this many standard deviations beyond both of its neighbours is a stray. */
#define STRAY 4

/* The total drifts with the machine, so it has less say than a share in where a step is. */
#define SAY_OF_TOTAL 0.5

/* Beyond this many breaks, only the newest runs are still searched. */
#define MAX_BREAKS 64

typedef struct
{
  FiresideFeature *features;
  guint n_features;
  guint n_runs;
  double prior_of_shares;
  double level;
  GArray *breaks;
} Search;

/* How well a step or a line explains one feature in a window. */
typedef struct
{
  guint feature;
  FiresideExtent window;
  double explained;       /* the sum of squares that it accounts for */
  double clarity;         /* 0 at the limit of significance, and more beyond */
  FiresideExtent plateau; /* empty for a step or a line */
} Fit;

typedef struct
{
  double mean;
  double squares;
  double slope;
  double by_line; /* the squares that the slope accounts for */
} Moments;

static Moments
measure (const double *values, FiresideExtent window)
{
  double count = window.end - window.first, middle = (window.first + window.end - 1) / 2.0;
  double spread = count * (count * count - 1) / 12;
  Moments self = { 0 };

  for (guint i = window.first; i < window.end; i++)
    self.mean += values[i] / count;
  for (guint i = window.first; i < window.end; i++)
    {
      self.squares += pow (values[i] - self.mean, 2);
      self.slope += (values[i] - self.mean) * (i - middle) / spread;
    }
  self.by_line = self.slope * self.slope * spread;
  return self;
}

static double
get_prior (const Search *self, guint feature)
{
  return feature == 0 ? PRIOR_OF_TOTAL : self->prior_of_shares;
}

/* Returns the square of the normal deviate that is as unlikely as this much being @explained. */
static double
get_evidence (
    const Search *self, guint feature, FiresideExtent window, double squares, double explained)
{
  double weight = feature == 0 ? PRIOR_FREEDOM_OF_TOTAL : PRIOR_FREEDOM_OF_SHARES;
  double freedom = window.end - window.first - 2 + weight;
  double prior = get_prior (self, feature);
  double variance = MAX ((squares - explained + weight * prior) / freedom,
                         self->features[feature].least_variance);

  /* This is Wallace's approximation of Student's distribution. */
  return (freedom - 0.5) * log1p (explained / variance / freedom);
}

/* Returns by how much @evidence passes a test at @level, which the shares have to divide. */
static double
get_clarity (const Search *self, guint feature, double evidence, double level)
{
  double chance = erfc (sqrt (evidence / 2));

  level *= feature == 0 ? 1 : LEVEL_OF_SHARES / (self->n_features - 1.0);
  return log (level) - (chance > 0 ? log (chance) : -evidence / 2);
}

/* One run alone may be an accident, and makes a side only at an end of the series. */
static gboolean
is_split_allowed (const Search *self, FiresideExtent window, guint run)
{
  return (run - window.first > 1 || window.first == 0)
         && (window.end - run > 1 || window.end == self->n_runs);
}

/* Returns the squares that a step before @run accounts for. @excess is the sum of the values before
 * it, less their part of the window's mean. */
static double
explain_by_step (FiresideExtent window, guint run, double excess, double *change)
{
  double weight = 1.0 / (run - window.first) + 1.0 / (window.end - run);

  *change = -excess * weight;
  return excess * excess * weight;
}

static Fit
fit_step (const Search *self, guint feature, FiresideExtent window, double level)
{
  const double *values = self->features[feature].values;
  Moments moments = measure (values, window);
  Fit fit = { feature, window };
  double excess = 0, change;

  for (guint run = window.first + 1; run < window.end; run++)
    {
      double explained =
          explain_by_step (window, run, excess += values[run - 1] - moments.mean, &change);

      if (is_split_allowed (self, window, run)
          && fabs (change) >= self->features[feature].least_change)
        fit.explained = MAX (fit.explained, explained);
    }

  fit.clarity = get_clarity (self, feature,
                             get_evidence (self, feature, window, moments.squares, fit.explained),
                             level / (window.end - window.first - 1));
  return fit;
}

/* Finds the runs within @window that differ most from those on both sides of them. */
static Fit
fit_plateau (const Search *self, guint feature, FiresideExtent window, double level)
{
  const double *values = self->features[feature].values;
  guint length = window.end - window.first;
  Moments moments = measure (values, window);
  Fit fit = { feature, window };

  for (guint first = window.first + 1; first + 2 < window.end; first++)
    {
      double excess = values[first] - moments.mean;

      for (guint end = first + 2; end < window.end; end++)
        {
          double weight = 1.0 / (end - first) + 1.0 / (length - (end - first));

          excess += values[end - 1] - moments.mean;
          if (excess * excess * weight > fit.explained
              && fabs (excess * weight) >= self->features[feature].least_change
              && is_split_allowed (self, window, first) && is_split_allowed (self, window, end))
            {
              fit.explained = excess * excess * weight;
              fit.plateau = (FiresideExtent){ first, end };
            }
        }
    }

  fit.clarity = get_clarity (self, feature,
                             get_evidence (self, feature, window, moments.squares, fit.explained),
                             level * 2 / ((length - 2) * (length - 3)));
  return fit;
}

static void
try_window (const Search *self, FiresideExtent window, double level, Fit *best)
{
  guint length = window.end - window.first;

  for (guint feature = 0; feature < self->n_features; feature++)
    {
      Fit fit = fit_step (self, feature, window, level);

      if (fit.clarity > best->clarity)
        *best = fit;
      if (length < MIN_WINDOW || length > MAX_WINDOW_OF_PLATEAU)
        continue;

      fit = fit_plateau (self, feature, window, level * LEVEL_OF_PLATEAUS);
      if (fit.clarity > best->clarity && fit.explained > 0)
        *best = fit;
    }
}

static Fit
find_clearest_step (const Search *self, FiresideExtent stretch)
{
  guint length = stretch.end - stretch.first;
  double level = self->level * length / self->n_runs;
  Fit best = { .clarity = -INFINITY };

  try_window (self, stretch, level * (1 - LEVEL_OF_WINDOWS), &best);
  for (guint size = (length + 1) / 2, count = 3; size >= MIN_WINDOW;
       size = (size + 1) / 2, count = 2 * count + 1)
    for (guint i = 0; i < count; i++)
      {
        guint first = stretch.first + (guint) ((guint64) (length - size) * i / (count - 1));

        try_window (self, (FiresideExtent){ first, first + size },
                    level * LEVEL_OF_WINDOWS / count / log2 (length), &best);
      }
  return best;
}

/* All features that move have a say in where the step is. Those that only waver have none. */
static guint
place_step (const Search *self, const Fit *fit)
{
  FiresideExtent window = fit->window;
  g_autofree double *votes = g_new0 (double, window.end - window.first);
  guint best = 0;

  for (guint feature = 0; feature < self->n_features; feature++)
    {
      const double *values = self->features[feature].values;
      Moments moments = measure (values, window);
      double excess = 0, change;

      if (feature != fit->feature && fit_step (self, feature, window, LEVEL_OF_VOTE).clarity < 0)
        continue;
      for (guint run = window.first + 1; run < window.end; run++)
        votes[run - window.first] +=
            (feature == 0 ? SAY_OF_TOTAL : 1)
            * get_evidence (
                self, feature, window, moments.squares,
                explain_by_step (window, run, excess += values[run - 1] - moments.mean, &change));
    }

  for (guint run = window.first + 1; run < window.end; run++)
    if (is_split_allowed (self, window, run)
        && (best == 0 || votes[run - window.first] > votes[best - window.first]))
      best = run;
  return best;
}

static Fit
fit_line (const Search *self, guint feature, FiresideExtent stretch)
{
  Moments moments = measure (self->features[feature].values, stretch);
  guint length = stretch.end - stretch.first;
  Fit fit = { feature, stretch, moments.by_line, -INFINITY };

  if (length >= MIN_CREEP
      && fabs (moments.slope) * (length - 1) >= self->features[feature].least_change)
    fit.clarity = get_clarity (
        self, feature, get_evidence (self, feature, stretch, moments.squares, moments.by_line),
        LEVEL_OF_CREEP * length / self->n_runs);
  return fit;
}

/* If @stretch creeps, this notes that and takes the slopes out of it. */
static void
remove_creep (Search *self, FiresideExtent stretch)
{
  guint length = stretch.end - stretch.first;
  Fit best = { .clarity = 0 };
  double best_of_steps = 0;

  for (guint feature = 0; feature < self->n_features; feature++)
    {
      Fit line = fit_line (self, feature, stretch);
      Fit step =
          fit_step (self, feature, stretch, LEVEL_OF_CREEP * length / self->n_runs * (length - 1));

      best = line.clarity > best.clarity ? line : best;
      best_of_steps = MAX (best_of_steps, step.clarity);
    }
  if (best.clarity <= best_of_steps)
    return;

  /* A comparison would find the creep's cause across any step, and so cannot reject a false one. */
  self->level = LEVEL / LEVEL_OF_SHARES / 2;
  g_array_append_vals (
      self->breaks,
      &(FiresideBreak){ TRUE, stretch, fit_line (self, 0, stretch).clarity > 0,
                        measure (self->features->values, stretch).slope * (length - 1) },
      1);
  for (guint feature = 0; feature < self->n_features; feature++)
    {
      double *values = self->features[feature].values;
      double slope = measure (values, stretch).slope;

      for (guint i = 0; i < length; i++)
        values[stretch.first + i] -= slope * i;
    }
}

static int
compare_doubles (gconstpointer a, gconstpointer b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static double
take_median (double *values, guint count)
{
  qsort (values, count, sizeof *values, compare_doubles);
  return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

/* Estimates the variance of a feature from the differences between neighbours, whatever its level
 * is. Those that are far larger than the middle one are steps or strays, and are left out. */
static double
guess_noise (const Search *self, guint feature)
{
  const double *values = self->features[feature].values;
  g_autofree double *halves = g_new0 (double, self->n_runs);
  double limit, sum = 0;
  guint count = 0;

  for (guint i = 1; i < self->n_runs; i++)
    halves[i - 1] = pow (values[i] - values[i - 1], 2) / 2;
  limit = FAR_DIFFERENCE
          * MAX (take_median (halves, self->n_runs - 1), self->features[feature].least_variance);

  /* The largest difference is always left out. */
  while (count + 2 < self->n_runs && halves[count] <= limit)
    sum += halves[count++];
  return MAX (sum / MAX (count, 1), self->features[feature].least_variance);
}

/* Gives each stray value that of its nearer neighbour, so that it neither hides a step as noise nor
 * draws one to itself. */
static void
remove_strays (Search *self, guint feature, double variance, guint8 *is_stray)
{
  double *values = self->features[feature].values;
  double limit = MAX (STRAY * sqrt (variance), self->features[feature].least_change);

  for (guint i = 1; i + 1 < self->n_runs; i++)
    {
      double tame =
          CLAMP (values[i], MIN (values[i - 1], values[i + 1]), MAX (values[i - 1], values[i + 1]));

      if (fabs (values[i] - tame) > limit)
        {
          values[i] = tame;
          is_stray[i] = TRUE;
        }
    }
}

/* Removes the strays, and sets the guess at the noise of a share. */
static void
prepare (Search *self, guint8 *is_stray)
{
  g_autofree double *variances = g_new0 (double, self->n_features);
  g_autofree double *sorted = g_new0 (double, self->n_features);

  for (guint feature = 0; feature < self->n_features; feature++)
    sorted[feature] = variances[feature] = guess_noise (self, feature);
  if (self->n_features > 1)
    self->prior_of_shares = take_median (sorted + 1, self->n_features - 1);

  for (guint feature = 0; feature < self->n_features; feature++)
    remove_strays (self, feature, MAX (variances[feature], get_prior (self, feature)), is_stray);
}

static void
add_step (Search *self, guint run, gboolean is_in_total)
{
  g_array_append_vals (self->breaks, &(FiresideBreak){ FALSE, { run, run + 1 }, is_in_total }, 1);
}

/* Notes the steps of @fit, and adds the parts of @stretch between them to @stretches. */
static void
split (Search *self, FiresideExtent stretch, const Fit *fit, GArray *stretches)
{
  gboolean is_plateau = fit->plateau.end > 0;
  Fit total = (is_plateau ? fit_plateau : fit_step) (self, 0, fit->window, LEVEL);
  guint first = is_plateau ? fit->plateau.first : place_step (self, fit);
  guint last = is_plateau ? fit->plateau.end : first;
  FiresideExtent parts[] = { { stretch.first, first }, { first, last }, { last, stretch.end } };

  add_step (self, first, total.clarity > 0);
  if (is_plateau)
    add_step (self, last, total.clarity > 0);
  g_array_append_vals (stretches, parts, G_N_ELEMENTS (parts));
}

static int
compare_breaks (gconstpointer a, gconstpointer b)
{
  return (int) ((const FiresideBreak *) a)->runs.first
         - (int) ((const FiresideBreak *) b)->runs.first;
}

GArray *
fireside_find_breaks (FiresideFeature *features, guint n_features, guint n_runs, guint8 *is_stray)
{
  Search self = { features, n_features, n_runs,
                  0,        LEVEL,      g_array_new (FALSE, FALSE, sizeof (FiresideBreak)) };
  g_autoptr (GArray) stretches = g_array_new (FALSE, FALSE, sizeof (FiresideExtent));

  if (n_runs < 3)
    return self.breaks;

  prepare (&self, is_stray);
  g_array_append_vals (stretches, &(FiresideExtent){ 0, n_runs }, 1);
  for (guint i = 0; i < stretches->len; i++)
    {
      FiresideExtent stretch = g_array_index (stretches, FiresideExtent, i);
      Fit fit;

      if (stretch.end - stretch.first < 3
          || (self.breaks->len >= MAX_BREAKS && stretch.end < n_runs))
        continue;

      remove_creep (&self, stretch);
      fit = find_clearest_step (&self, stretch);
      if (fit.clarity > 0)
        split (&self, stretch, &fit, stretches);
    }

  g_array_sort (self.breaks, compare_breaks);
  return self.breaks;
}
