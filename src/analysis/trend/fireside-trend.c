/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The total of a run drifts with the machine, but the shares of its functions hardly do, so a step
 * is sought in both. Each break that fireside-breaks.c finds is then put to a comparison of the
 * runs around it, which names its causes. Without a cause, only a large change of the total counts.
 */

#include "analysis/trend/fireside-trend.h"

#include <glib/gi18n.h>

#include "analysis/compare/fireside-function-list.h"
#include "analysis/trend/fireside-breaks.h"
#include "base/fireside-error.h"
#include "model/fireside-members.h"

/* The shares of this many functions are watched, by self cost and again by total. */
#define N_WATCHED 24

/* The least changes of interest: of the total's logarithm, and of the angle of a share. */
#define LEAST_CHANGE_OF_TOTAL 0.01
#define LEAST_CHANGE_OF_SHARE 0.015

/* Timed runs differ by this much at least. The other figure only keeps exact counts from 0. */
#define LEAST_NOISE_OF_TOTAL 0.01
#define LEAST_NOISE 0.001

/* A machine's speed can shift by this much and stay there. */
#define MAX_DRIFT 0.08

/* A JIT or a garbage collector moves less than this part of the total from run to run. */
#define LEAST_CAUSE 0.02

/* More runs a side than this add little to a comparison. */
#define MAX_COMPARED 16

typedef struct
{
  guint32 entry;
  gboolean of_total;
  double swing; /* from the least angle of its share to the greatest */
} Watched;

/* The shares that a function has in the runs that have it, by self cost and by total. */
typedef struct
{
  float least[2];
  float most[2];
  guint n_runs;
} Range;

typedef struct
{
  FiresideTrend *trend;
  FiresideAnalysis *analysis;
  const FiresideRun *run;
  GArray *watched;
  GArray *features; /* the total, and then one for each that is watched; over the judged runs */
  GArray *judged;   /* the index of each of those runs */
  GArray *members;  /* and its member */
  guint n_functions;
  guint8 *is_stray; /* by judged run */
} Survey;

gboolean
fireside_has_trend (FiresideAnalysis *analysis)
{
  guint n_runs, n_members;
  FiresideProfile *profile = fireside_analysis_get_runs (analysis, &n_runs)->profile;

  fireside_profile_get_members (profile, &n_members);
  return n_runs == 1 && fireside_profile_get_sum_kind (profile) == FIRESIDE_SUM_SERIES
         && n_members >= FIRESIDE_MIN_SERIES;
}

static void
choose_bands (Survey *self)
{
  FiresideFunctionTable *table = fireside_analysis_get_table (self->analysis);
  g_autoptr (GArray) ranking = fireside_list_first_functions (
      table, (FiresideSort){ FIRESIDE_SORT_SELF }, FIRESIDE_MAX_BANDS);
  FiresideTrend *trend = self->trend;

  for (guint i = 0; i < ranking->len && trend->n_bands < FIRESIDE_MAX_BANDS; i++)
    {
      guint32 entry = g_array_index (ranking, guint32, i);

      if (entry < self->n_functions && fireside_function_table_get (table, entry, 0)->self > 0)
        {
          trend->bands[trend->n_bands] = g_new0 (double, trend->n_runs);
          trend->band_entries[trend->n_bands++] = entry;
        }
    }
}

static gboolean
can_judge (const Survey *self, const FiresideStrand *strand)
{
  return strand->cost > 0
         && !fireside_profile_get_members (self->run->profile, NULL)[strand->member].is_cut_off;
}

static double
get_share (const FiresideStrand *strand, guint32 entry, gboolean of_total)
{
  return (double) CLAMP (fireside_strand_get (strand, entry, of_total), 0, strand->cost)
         / (double) strand->cost;
}

/* Twice the angle whose sine is the root of a share has a variance of 1 over the samples. */
static double
to_angle (double share)
{
  return 2 * asin (sqrt (share));
}

static void
widen_range (Range *range, const FiresideStrand *strand, guint32 entry)
{
  for (int of_total = 0; of_total < 2; of_total++)
    {
      float share = (float) get_share (strand, entry, of_total);

      range->least[of_total] = range->n_runs > 0 ? MIN (range->least[of_total], share) : share;
      range->most[of_total] = MAX (range->most[of_total], share);
    }
  range->n_runs++;
}

static int
compare_swings (gconstpointer a, gconstpointer b)
{
  const Watched *first = a, *second = b;

  return (first->swing < second->swing) - (first->swing > second->swing);
}

static void
watch_widest (Survey *self, const Range *ranges, guint n_judged, gboolean of_total)
{
  g_autoptr (GArray) ranking = g_array_new (FALSE, FALSE, sizeof (Watched));
  double previous = INFINITY;

  for (guint32 entry = 0; entry < self->n_functions; entry++)
    {
      const Range *range = &ranges[entry];
      double least = range->n_runs == n_judged ? range->least[of_total] : 0;
      Watched watched = { entry, of_total, to_angle (range->most[of_total]) - to_angle (least) };

      if (watched.swing > 0 && (!of_total || range->most[TRUE] > range->most[FALSE]))
        g_array_append_val (ranking, watched);
    }

  /* A function that only passes its cost on swings as its callee does, and tells nothing. */
  g_array_sort (ranking, compare_swings);
  for (guint i = 0, count = 0; i < ranking->len && count < N_WATCHED; i++)
    if (!of_total || g_array_index (ranking, Watched, i).swing < previous)
      {
        g_array_append_val (self->watched, g_array_index (ranking, Watched, i));
        previous = g_array_index (ranking, Watched, i).swing;
        count++;
      }
}

/* Watches the shares that swing most. The costliest functions would not do, since one that is new
 * in the last of a thousand runs has next to nothing of their sum. */
static void
choose_watched (Survey *self)
{
  g_autoptr (FiresideBreakdown) breakdown =
      fireside_analysis_break_down (self->analysis, 0, FIRESIDE_BY_FUNCTION);
  g_autofree Range *ranges = g_new0 (Range, self->n_functions);
  guint n_judged = 0;

  for (const FiresideStrand *strand; (strand = fireside_breakdown_next (breakdown)) != NULL;)
    {
      if (!can_judge (self, strand))
        continue;

      n_judged++;
      for (guint i = 0; i < strand->n_entries; i++)
        if (strand->entries[i] < self->n_functions)
          widen_range (&ranges[strand->entries[i]], strand, strand->entries[i]);
    }

  watch_widest (self, ranges, n_judged, FALSE);
  watch_widest (self, ranges, n_judged, TRUE);
}

static void
clear_feature (gpointer data)
{
  g_free (((FiresideFeature *) data)->values);
}

static void
add_features (Survey *self)
{
  gboolean is_exact = self->run->metric->is_exact;
  double sampling = self->run->n_samples > 0 && !is_exact
                        ? self->trend->n_runs / (double) self->run->n_samples
                        : 0;

  for (guint i = 0; i <= self->watched->len; i++)
    {
      FiresideFeature feature = {
        g_new0 (double, self->trend->n_runs),
        i == 0 ? pow (is_exact ? LEAST_NOISE : LEAST_NOISE_OF_TOTAL, 2)
               : MAX (sampling, pow (LEAST_NOISE, 2)),
        i == 0 ? LEAST_CHANGE_OF_TOTAL : LEAST_CHANGE_OF_SHARE,
      };

      g_array_append_val (self->features, feature);
    }
}

static void
add_run (Survey *self, const FiresideStrand *strand)
{
  FiresideTrend *trend = self->trend;
  FiresideFeature *features = (FiresideFeature *) (gpointer) self->features->data;
  guint decimals = self->run->metric->decimals;

  trend->totals[strand->index] = fireside_cost_to_double (strand->cost, decimals);
  for (guint band = 0; band < trend->n_bands; band++)
    trend->bands[band][strand->index] = fireside_cost_to_double (
        fireside_strand_get (strand, trend->band_entries[band], FALSE), decimals);

  if (!can_judge (self, strand))
    return;

  features->values[self->judged->len] = log ((double) strand->cost);
  for (guint i = 0; i < self->watched->len; i++)
    {
      Watched watched = g_array_index (self->watched, Watched, i);

      features[i + 1].values[self->judged->len] =
          to_angle (get_share (strand, watched.entry, watched.of_total));
    }

  trend->is_judged[strand->index] = TRUE;
  g_array_append_vals (self->judged, &strand->index, 1);
  g_array_append_vals (self->members, &strand->member, 1);
}

static void
clear_step (gpointer data)
{
  FiresideStep *step = data;

  g_clear_object (&step->analysis);
  g_clear_pointer (&step->sides[0], g_ptr_array_unref);
  g_clear_pointer (&step->sides[1], g_ptr_array_unref);
}

/* Gives @step the comparison of two extents of the judged runs, without their strays. */
static gboolean
compare (Survey *self,
         FiresideStep *step,
         FiresideExtent before,
         FiresideExtent after,
         GCancellable *cancellable,
         GError **error)
{
  g_autoptr (FiresideQuery) query =
      fireside_query_copy (fireside_analysis_get_query (self->analysis));
  g_autoptr (GPtrArray) profiles = g_ptr_array_new ();

  for (FiresideSide side = FIRESIDE_SIDE_NEITHER; side-- > 0;)
    {
      FiresideExtent runs = side == FIRESIDE_SIDE_BASE ? before : after;
      gboolean is_all_stray =
          memchr (self->is_stray + runs.first, FALSE, runs.end - runs.first) == NULL;

      step->sides[side] = g_ptr_array_new_with_free_func (g_object_unref);
      for (guint i = runs.first; i < runs.end; i++)
        {
          FiresideProfile *profile;

          if (self->is_stray[i] && !is_all_stray)
            continue;
          profile = fireside_profile_extract_member (
              self->run->profile, g_array_index (self->members, guint32, i), error);
          if (profile == NULL)
            return FALSE;
          g_ptr_array_add (step->sides[side], profile);
          g_ptr_array_add (profiles, profile);
        }
    }

  g_clear_pointer (&query->names, g_strfreev);
  query->switches &= FIRESIDE_MERGE_CLONES | FIRESIDE_MERGE_TEMPLATES | FIRESIDE_NO_INLINE;
  query->n_base = step->sides[FIRESIDE_SIDE_BASE]->len;
  query->n_new = step->sides[FIRESIDE_SIDE_NEW]->len;
  step->analysis = fireside_analysis_new (profiles, query, NULL, cancellable, error);
  return step->analysis != NULL;
}

/* Finds the runs to compare for the break at @index. Those of a step reach as far as the next. */
static void
choose_sides (
    Survey *self, GArray *breaks, guint index, FiresideExtent *before, FiresideExtent *after)
{
  const FiresideBreak *own = &g_array_index (breaks, FiresideBreak, index);
  guint run = own->runs.first, third = MIN ((own->runs.end - run) / 3, MAX_COMPARED);

  if (own->is_creep)
    {
      *before = (FiresideExtent){ run, run + third };
      *after = (FiresideExtent){ own->runs.end - third, own->runs.end };
      return;
    }

  *before = (FiresideExtent){ run - MIN (run, MAX_COMPARED), run };
  *after = (FiresideExtent){ run, MIN (run + MAX_COMPARED, self->judged->len) };
  for (guint i = 0; i < breaks->len; i++)
    {
      const FiresideBreak *other = &g_array_index (breaks, FiresideBreak, i);

      if (!other->is_creep && other->runs.first < run)
        before->first = MAX (before->first, other->runs.first);
      if (!other->is_creep && other->runs.first > run)
        after->end = MIN (after->end, other->runs.first);
    }
}

static void
judge (Survey *self, FiresideStep *step, const FiresideBreak *found)
{
  const FiresideComparison *comparison = fireside_analysis_get_comparison (step->analysis);
  const FiresideCause *cause = (const FiresideCause *) (gconstpointer) comparison->causes->data;
  gboolean is_exact = self->run->metric->is_exact;
  gboolean is_total_clear = found->is_in_total;

  step->ratio =
      found->is_creep ? exp (found->total_change) : comparison->total.new / comparison->total.base;

  /* The first run alone is often slow because the machine's caches are cold. */
  if (!found->is_creep && !is_exact)
    is_total_clear &= comparison->total.verdict != FIRESIDE_SAME && found->runs.first > 1;

  if (is_total_clear && fabs (log (step->ratio)) >= (is_exact ? LEAST_CHANGE_OF_TOTAL : MAX_DRIFT))
    step->verdict = step->ratio > 1 ? FIRESIDE_WORSE : FIRESIDE_BETTER;
  else if (comparison->causes->len > 0
           && (is_exact || fabs (cause->change.certain) >= LEAST_CAUSE * comparison->total.base))
    step->verdict = comparison->total.verdict != FIRESIDE_SAME ? comparison->total.verdict
                                                               : cause->change.verdict;
}

static gboolean
find_steps (Survey *self, GCancellable *cancellable, GError **error)
{
  g_autofree guint8 *is_stray = self->is_stray = g_new0 (guint8, self->judged->len);
  g_autoptr (GArray) breaks =
      fireside_find_breaks ((FiresideFeature *) (gpointer) self->features->data,
                            self->features->len, self->judged->len, is_stray);
  GArray *steps = self->trend->steps;

  while (steps->len < breaks->len)
    {
      guint index = steps->len;
      const FiresideBreak *found = &g_array_index (breaks, FiresideBreak, index);
      FiresideStep *step;
      FiresideExtent before, after;

      g_array_append_vals (steps, &(FiresideStep){ found->is_creep }, 1);
      step = &g_array_index (steps, FiresideStep, index);
      choose_sides (self, breaks, index, &before, &after);
      if (!compare (self, step, before, after, cancellable, error))
        return FALSE;

      step->runs = (FiresideExtent){ g_array_index (self->judged, guint, found->runs.first),
                                     g_array_index (self->judged, guint, after.end - 1) + 1 };
      judge (self, step, found);

      /* The step before a break that comes to nothing has more runs after it, and is done again. */
      if (step->verdict == FIRESIDE_SAME)
        {
          g_array_remove_index (breaks, index);
          g_array_set_size (steps, MAX (index, 1) - 1);
        }
    }
  return TRUE;
}

static FiresideTrend *
trend_new (FiresideBreakdown *breakdown)
{
  FiresideTrend *self = g_new0 (FiresideTrend, 1);

  self->names = fireside_breakdown_ref_names (breakdown, FALSE);
  self->short_names = fireside_breakdown_ref_names (breakdown, TRUE);
  self->n_runs = self->names->len;
  self->totals = g_new0 (double, self->n_runs);
  self->is_judged = g_new0 (guint8, self->n_runs);
  self->steps = g_array_new (FALSE, FALSE, sizeof (FiresideStep));
  g_array_set_clear_func (self->steps, clear_step);
  return self;
}

static void
trend_free (FiresideTrend *self)
{
  g_ptr_array_unref (self->names);
  g_ptr_array_unref (self->short_names);
  g_free (self->totals);
  g_free (self->is_judged);
  for (guint band = 0; band < self->n_bands; band++)
    g_free (self->bands[band]);
  g_array_unref (self->steps);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideTrend, trend_free)

static FiresideTrend *
work_out (FiresideAnalysis *analysis, GCancellable *cancellable, GError **error)
{
  g_autoptr (FiresideBreakdown) breakdown =
      fireside_analysis_break_down (analysis, 0, FIRESIDE_BY_FUNCTION);
  g_autoptr (FiresideTrend) trend = breakdown != NULL ? trend_new (breakdown) : NULL;
  g_autoptr (GArray) watched = g_array_new (FALSE, FALSE, sizeof (Watched));
  g_autoptr (GArray) features = g_array_new (FALSE, FALSE, sizeof (FiresideFeature));
  g_autoptr (GArray) judged = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (GArray) members = g_array_new (FALSE, FALSE, sizeof (guint32));
  Survey self = { trend,  analysis, fireside_analysis_get_runs (analysis, NULL), watched, features,
                  judged, members };

  if (trend == NULL)
    {
      g_set_error_literal (error, FIRESIDE_ERROR, FIRESIDE_ERROR_QUERY,
                           _ ("The runs have no stacks, so a trend cannot follow the transforms."));
      return NULL;
    }

  g_array_set_clear_func (features, clear_feature);
  self.n_functions = fireside_catalog_get_n_functions (fireside_analysis_get_catalog (analysis));
  choose_bands (&self);
  choose_watched (&self);
  add_features (&self);
  for (const FiresideStrand *strand; (strand = fireside_breakdown_next (breakdown)) != NULL;)
    add_run (&self, strand);
  return find_steps (&self, cancellable, error) ? g_steal_pointer (&trend) : NULL;
}

const FiresideTrend *
fireside_get_trend (FiresideAnalysis *analysis, GCancellable *cancellable, GError **error)
{
  FiresideTrend *trend = g_object_get_data (G_OBJECT (analysis), "trend");

  if (trend != NULL)
    return trend;

  /* Another thread may have been quicker. */
  trend = work_out (analysis, cancellable, error);
  if (trend != NULL
      && !g_object_replace_data (G_OBJECT (analysis), "trend", NULL, trend,
                                 (GDestroyNotify) trend_free, NULL))
    trend_free (trend);
  return trend != NULL ? g_object_get_data (G_OBJECT (analysis), "trend") : NULL;
}

static gboolean
matters_more (const FiresideStep *step, const FiresideStep *other)
{
  return step->verdict != other->verdict ? step->verdict == FIRESIDE_WORSE
                                         : fabs (log (step->ratio)) > fabs (log (other->ratio));
}

const FiresideStep *
fireside_trend_get_main_step (const FiresideTrend *self)
{
  const FiresideStep *best = NULL;

  for (guint i = 0; i < self->steps->len; i++)
    if (best == NULL || matters_more (fireside_trend_get_step (self, i), best))
      best = fireside_trend_get_step (self, i);
  return best;
}

const FiresideStep *
fireside_trend_find_new_step (const FiresideTrend *self, guint n_newest)
{
  for (guint i = self->steps->len; i-- > 0;)
    {
      const FiresideStep *step = fireside_trend_get_step (self, i);

      if (!step->is_creep)
        return step->runs.first + n_newest >= self->n_runs ? step : NULL;
    }
  return NULL;
}
