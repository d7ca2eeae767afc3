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

/* More runs a side than this add little to a comparison. */
#define MAX_COMPARED 16

typedef struct
{
  guint32 entry;
  gboolean of_total;
} Watched;

typedef struct
{
  FiresideTrend *trend;
  FiresideAnalysis *analysis;
  const FiresideRun *run;
  GArray *watched;
  GArray *features; /* the total, and then one for each that is watched; over the judged runs */
  GArray *judged;   /* the index of each of those runs */
  GArray *members;  /* and its member */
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
choose_entries (Survey *self, gboolean of_total)
{
  FiresideFunctionTable *table = fireside_analysis_get_table (self->analysis);
  g_autoptr (GArray) ranking = fireside_list_functions (
      table, (FiresideSort){ of_total ? FIRESIDE_SORT_TOTAL : FIRESIDE_SORT_SELF }, NULL);
  FiresideCost previous = self->run->total;
  FiresideTrend *trend = self->trend;

  for (guint i = 0, count = 0; i < ranking->len && count < N_WATCHED; i++)
    {
      guint32 entry = g_array_index (ranking, guint32, i);
      const FiresideFigures *figures = fireside_function_table_get (table, entry, 0);
      FiresideCost cost = of_total ? figures->total : figures->self;

      /* A function that only passes its cost on, or has it all itself, tells nothing new. */
      if (cost <= 0
          || entry >= fireside_catalog_get_n_functions (
                 fireside_analysis_get_catalog (self->analysis))
          || (of_total && (cost == figures->self || (double) cost > 0.99 * (double) previous)))
        continue;

      g_array_append_vals (self->watched, &(Watched){ entry, of_total }, 1);
      previous = cost;
      count++;
      if (!of_total && trend->n_bands < FIRESIDE_MAX_BANDS)
        {
          trend->bands[trend->n_bands] = g_new0 (double, trend->n_runs);
          trend->band_entries[trend->n_bands++] = entry;
        }
    }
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

  /* Twice the angle whose sine is the root of a share has a variance of 1 over the samples. */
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

  if (strand->cost <= 0
      || fireside_profile_get_members (self->run->profile, NULL)[strand->member].is_cut_off)
    return;

  features->values[self->judged->len] = log ((double) strand->cost);
  for (guint i = 0; i < self->watched->len; i++)
    {
      Watched watched = g_array_index (self->watched, Watched, i);
      double share = (double) MAX (fireside_strand_get (strand, watched.entry, watched.of_total), 0)
                     / (double) strand->cost;

      features[i + 1].values[self->judged->len] = 2 * asin (sqrt (MIN (share, 1)));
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

/* Gives @step the comparison of two extents of the judged runs. */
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

      step->sides[side] = g_ptr_array_new_with_free_func (g_object_unref);
      for (guint i = runs.first; i < runs.end; i++)
        {
          FiresideProfile *profile = fireside_profile_extract_member (
              self->run->profile, g_array_index (self->members, guint32, i), error);

          if (profile == NULL)
            return FALSE;
          g_ptr_array_add (step->sides[side], profile);
          g_ptr_array_add (profiles, profile);
        }
    }

  g_clear_pointer (&query->names, g_strfreev);
  query->switches &= FIRESIDE_MERGE_CLONES;
  query->n_base = before.end - before.first;
  query->n_new = after.end - after.first;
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

/* Sets the ratio and the verdict, which is SAME if the break is not worth telling. */
static void
judge (Survey *self, FiresideStep *step, const FiresideBreak *found)
{
  const FiresideComparison *comparison = fireside_analysis_get_comparison (step->analysis);
  gboolean has_total_moved;

  step->ratio =
      found->is_creep ? exp (found->total_change) : comparison->total.new / comparison->total.base;
  has_total_moved = found->is_in_total
                    && fabs (log (step->ratio))
                           >= (self->run->metric->is_exact ? LEAST_CHANGE_OF_TOTAL : MAX_DRIFT);

  if (has_total_moved)
    step->verdict = step->ratio > 1 ? FIRESIDE_WORSE : FIRESIDE_BETTER;
  else if (comparison->causes->len > 0)
    step->verdict = comparison->total.verdict != FIRESIDE_SAME
                        ? comparison->total.verdict
                        : g_array_index (comparison->causes, FiresideCause, 0).change.verdict;
}

static gboolean
find_steps (Survey *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) breaks = fireside_find_breaks (
      (FiresideFeature *) (gpointer) self->features->data, self->features->len, self->judged->len);

  for (guint i = 0; i < breaks->len; i++)
    {
      const FiresideBreak *found = &g_array_index (breaks, FiresideBreak, i);
      FiresideStep step = { found->is_creep };
      FiresideExtent before, after;

      choose_sides (self, breaks, i, &before, &after);
      if (!compare (self, &step, before, after, cancellable, error))
        {
          clear_step (&step);
          return FALSE;
        }

      step.runs = (FiresideExtent){ g_array_index (self->judged, guint, found->runs.first),
                                    g_array_index (self->judged, guint, after.end - 1) + 1 };
      judge (self, &step, found);
      if (step.verdict != FIRESIDE_SAME)
        g_array_append_val (self->trend->steps, step);
      else
        clear_step (&step);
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
  choose_entries (&self, FALSE);
  choose_entries (&self, TRUE);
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
