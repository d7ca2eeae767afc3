/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Steps are found by seeded binary segmentation (Kovács and others, 2023).
 *
 * A step is tested by Student's t between the runs before it and those after, for each feature.
 * That is done within the whole stretch, and within windows of half its length, a quarter and so
 * on, since a regression that was mended later would otherwise count as noise. The clearest step
 * that passes splits the stretch in two, and each half is searched in turn.
 *
 * A steady slope would pass as a step in its middle. So where a line fits better than the clearest
 * step does, that is a creep; it is taken out of the values, and the search goes on. */

#include "analysis/trend/fireside-breaks.h"

/* The chance of a false step in the total, and again in any share. Windows get a quarter of it. */
#define LEVEL 0.01
#define LEVEL_OF_WINDOWS 0.25
#define LEVEL_OF_CREEP 0.004

/* Few runs say little about their noise, so a guess counts for this many degrees of freedom. It is
 * a usual noise for the total, and the middle one among the shares for those. */
#define PRIOR_FREEDOM 2
#define PRIOR_OF_TOTAL (0.03 * 0.03)

#define MIN_WINDOW 6
#define MIN_CREEP 6
#define MAX_BREAKS 32

typedef struct
{
  FiresideFeature *features;
  guint n_features;
  guint n_runs;
  double prior_of_shares;
  GArray *breaks;
} Search;

/* How well a step or a line explains one feature in a window. */
typedef struct
{
  guint feature;
  FiresideExtent window;
  double explained; /* the sum of squares that it accounts for */
  double clarity;   /* 0 at the limit of significance, and more beyond */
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

/* Returns the square of the normal deviate that is as unlikely as this much being @explained. */
static double
get_evidence (
    const Search *self, guint feature, FiresideExtent window, double squares, double explained)
{
  double freedom = window.end - window.first - 2 + PRIOR_FREEDOM;
  double prior = feature == 0 ? PRIOR_OF_TOTAL : self->prior_of_shares;
  double variance = MAX ((squares - explained + PRIOR_FREEDOM * prior) / freedom,
                         self->features[feature].least_variance);

  /* This is Wallace's approximation of Student's distribution. */
  return (freedom - 0.5) * log1p (explained / variance / freedom);
}

/* Returns by how much @evidence passes a test at @level, which the shares have to divide. */
static double
get_clarity (const Search *self, guint feature, double evidence, double level)
{
  double chance = erfc (sqrt (evidence / 2));

  level /= feature == 0 ? 1 : self->n_features - 1;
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

static void
try_window (const Search *self, FiresideExtent window, double level, Fit *best)
{
  for (guint feature = 0; feature < self->n_features; feature++)
    {
      Fit fit = fit_step (self, feature, window, level);

      if (fit.clarity > best->clarity)
        *best = fit;
    }
}

static Fit
find_clearest_step (const Search *self, FiresideExtent stretch)
{
  guint length = stretch.end - stretch.first;
  double level = LEVEL * length / self->n_runs;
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

      if (feature != fit->feature && fit_step (self, feature, window, 1).clarity < 0)
        continue;
      for (guint run = window.first + 1; run < window.end; run++)
        votes[run - window.first] += get_evidence (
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

/* Differences between neighbours show the noise, whatever the level is. */
static double
guess_noise_of_shares (const Search *self)
{
  g_autoptr (GArray) variances = g_array_new (FALSE, FALSE, sizeof (double));

  for (guint feature = 1; feature < self->n_features; feature++)
    {
      const double *values = self->features[feature].values;
      double sum = 0, largest = 0;

      for (guint i = 1; i < self->n_runs; i++)
        {
          sum += pow (values[i] - values[i - 1], 2);
          largest = MAX (largest, pow (values[i] - values[i - 1], 2));
        }

      /* The largest difference may be a step. */
      g_array_append_vals (variances, &(double){ (sum - largest) / (self->n_runs - 2) / 2 }, 1);
    }

  g_array_sort (variances, compare_doubles);
  return variances->len > 0 ? g_array_index (variances, double, variances->len / 2) : 0;
}

static int
compare_breaks (gconstpointer a, gconstpointer b)
{
  return (int) ((const FiresideBreak *) a)->runs.first
         - (int) ((const FiresideBreak *) b)->runs.first;
}

GArray *
fireside_find_breaks (FiresideFeature *features, guint n_features, guint n_runs)
{
  Search self = { features, n_features, n_runs, 0,
                  g_array_new (FALSE, FALSE, sizeof (FiresideBreak)) };
  g_autoptr (GArray) stretches = g_array_new (FALSE, FALSE, sizeof (FiresideExtent));

  if (n_runs < 3)
    return self.breaks;

  self.prior_of_shares = guess_noise_of_shares (&self);
  g_array_append_vals (stretches, &(FiresideExtent){ 0, n_runs }, 1);
  for (guint i = 0; i < stretches->len && self.breaks->len < MAX_BREAKS; i++)
    {
      FiresideExtent stretch = g_array_index (stretches, FiresideExtent, i);
      FiresideExtent halves[2] = { stretch, stretch };
      Fit fit;

      if (stretch.end - stretch.first < 3)
        continue;

      remove_creep (&self, stretch);
      fit = find_clearest_step (&self, stretch);
      if (fit.clarity <= 0)
        continue;

      halves[0].end = halves[1].first = place_step (&self, &fit);
      g_array_append_vals (
          self.breaks,
          &(FiresideBreak){ FALSE, halves[1], fit_step (&self, 0, fit.window, LEVEL).clarity > 0 },
          1);
      g_array_append_vals (stretches, halves, 2);
    }

  g_array_sort (self.breaks, compare_breaks);
  return self.breaks;
}
