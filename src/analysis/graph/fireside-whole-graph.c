/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/graph/fireside-whole-graph.h"

/* What a function's rank gains from each kind of cost, where its self cost counts as 1. */
#define WORTH_OF_BRANCH 0.5
#define WORTH_OF_TOTAL 0.005
#define WORTH_OF_CHANGE 3

/* What is left of a function's worth with each call that lies between it and the centre. */
#define FADING 0.3

/* A function next to those that are chosen around the centre. */
typedef struct
{
  guint32 entry;
  FiresideEnd side; /* whether it is among the centre's callers or its callees */
  double worth;
} Candidate;

/* Returns NaN if no cost is known. */
static double
weigh_costs (FiresideAnalysis *analysis, const FiresideCost *costs)
{
  guint n_runs;
  const FiresideRun *runs = fireside_analysis_get_runs (analysis, &n_runs);
  double sides[FIRESIDE_SIDE_NEITHER + 1] = { 0 };

  for (guint run = 0; run < n_runs; run++)
    sides[runs[run].side] +=
        costs[run] != FIRESIDE_UNKNOWN ? fabs ((double) costs[run]) * runs[run].factor : NAN;
  return n_runs == 1 ? sides[runs->side]
                     : fmax (sides[FIRESIDE_SIDE_BASE], sides[FIRESIDE_SIDE_NEW]);
}

/* A total that is unknown is at least the self cost, and at least what the arcs prove. */
static double
weigh_function (const FiresideWholeGraph *self, guint32 entry, gboolean of_total)
{
  FiresideFunctionTable *table = fireside_analysis_get_table (self->analysis);
  FiresideCost costs[FIRESIDE_MAX_RUNS];

  for (guint run = 0; run < self->arcs->n_runs; run++)
    {
      const FiresideFigures *figures = fireside_function_table_get (table, entry, run);

      costs[run] = of_total ? figures->total : figures->self;
      if (of_total && costs[run] == FIRESIDE_UNKNOWN)
        costs[run] = fireside_function_table_get_bound (table, entry, run);
      if (costs[run] == FIRESIDE_UNKNOWN)
        costs[run] = figures->self;
    }
  return fmax (weigh_costs (self->analysis, costs), 0);
}

double
fireside_whole_graph_weigh (const FiresideWholeGraph *self, const FiresideArcs *arcs, guint32 arc)
{
  guint32 caller = arcs->ends[FIRESIDE_CALLER][arc], callee = arcs->ends[FIRESIDE_CALLEE][arc];
  double weight = weigh_costs (self->analysis, arcs->costs + (gsize) arc * arcs->n_runs);

  /* A report may count a recursive call at each level, so that it exceeds the totals. The total of
   * one end may also be only the lower bound of a range. */
  return isnan (weight) ? fmin (self->weights[caller], self->weights[callee]) / 2
                        : fmin (weight, fmax (self->weights[caller], self->weights[callee]));
}

/* Returns the weight of the heaviest call to or from another function that has @entry at its @end,
 * and sets @other to that function. */
static double
find_heaviest (const FiresideWholeGraph *self, FiresideEnd end, guint32 entry, guint32 *other)
{
  guint32 n_arcs;
  const guint32 *arcs = fireside_arcs_get (self->arcs, end, entry, &n_arcs);
  double heaviest = 0;

  *other = FIRESIDE_NONE;
  for (guint32 i = 0; i < n_arcs; i++)
    {
      double weight = fireside_whole_graph_weigh (self, self->arcs, arcs[i]);

      if (self->arcs->ends[!end][arcs[i]] != entry && weight > heaviest)
        {
          heaviest = weight;
          *other = self->arcs->ends[!end][arcs[i]];
        }
    }
  return heaviest;
}

/* Ranking by total would fill the picture with the chain from _start() to where the work begins. A
 * function tells something if cost ends in it, if cost divides in it, or if it is the first of a
 * branch. So it is worth the cost that it does not pass on to its main callee, or else a part of
 * the cost by which it differs from its main caller. */
static double
find_worth (const FiresideWholeGraph *self, guint32 entry)
{
  const FiresideComparison *comparison = fireside_analysis_get_comparison (self->analysis);
  double total = self->weights[entry], own = weigh_function (self, entry, FALSE);
  guint32 caller, callee;
  double kept = total - find_heaviest (self, FIRESIDE_CALLER, entry, &callee);
  double received = find_heaviest (self, FIRESIDE_CALLEE, entry, &caller);
  double branch = caller != FIRESIDE_NONE ? fmin (total, self->weights[caller] - received) : total;
  double worth = fmax (fmax (own, kept), WORTH_OF_BRANCH * branch) + WORTH_OF_TOTAL * total;

  if (comparison != NULL && comparison->changes[entry].verdict != FIRESIDE_SAME)
    worth += WORTH_OF_CHANGE * fabs (comparison->changes[entry].certain);
  return worth;
}

static int
compare_worth (gconstpointer a, gconstpointer b, gpointer data)
{
  const double *worths = data;
  double left = worths[*(const guint32 *) a], right = worths[*(const guint32 *) b];

  return (left < right) - (left > right);
}

static void
rank (FiresideWholeGraph *self, guint n_functions)
{
  const FiresideComparison *comparison = fireside_analysis_get_comparison (self->analysis);
  g_autofree double *worths = g_new0 (double, n_functions + 1);

  for (guint32 entry = 0; entry < n_functions; entry++)
    if (fireside_function_table_has (fireside_analysis_get_table (self->analysis), entry))
      {
        worths[entry] =
            comparison != NULL
                    && fireside_comparison_find_cause (comparison, entry) != FIRESIDE_NONE
                ? INFINITY
                : find_worth (self, entry);
        g_array_append_val (self->ranking, entry);
      }
  g_array_sort_with_data (self->ranking, compare_worth, worths);
}

static void
find_cycles (FiresideWholeGraph *self, guint n_entries)
{
  g_autofree guint32 *sizes = g_new0 (guint32, n_entries + 1);

  self->cycles = fireside_arcs_find_cycles (self->arcs, n_entries);
  for (guint32 entry = 0; entry < n_entries; entry++)
    sizes[self->cycles[entry]]++;
  for (guint32 entry = 0; entry < n_entries; entry++)
    if (sizes[self->cycles[entry]] == 1)
      self->cycles[entry] = FIRESIDE_NONE;
}

FiresideWholeGraph *
fireside_whole_graph_new (FiresideAnalysis *analysis)
{
  FiresideWholeGraph *self = g_new0 (FiresideWholeGraph, 1);
  FiresideCatalog *catalog = fireside_analysis_get_catalog (analysis);
  guint n_functions = fireside_catalog_get_n_functions (catalog);

  fireside_analysis_complete (analysis);
  self->analysis = g_object_ref (analysis);
  self->arcs = fireside_analysis_make_arcs (analysis);
  self->ranking = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->weights = g_new0 (double, fireside_catalog_get_n_entries (catalog));
  for (guint32 entry = 0; entry < n_functions; entry++)
    self->weights[entry] = weigh_function (self, entry, TRUE);

  find_cycles (self, fireside_catalog_get_n_entries (catalog));
  rank (self, n_functions);
  return self;
}

void
fireside_whole_graph_free (FiresideWholeGraph *self)
{
  g_object_unref (self->analysis);
  fireside_arcs_unref (self->arcs);
  g_array_unref (self->ranking);
  g_free (self->weights);
  g_free (self->cycles);
  g_free (self);
}

static void
add_candidates (const FiresideWholeGraph *self, Candidate from, GArray *candidates)
{
  guint32 n_arcs, main_neighbour;
  const guint32 *arcs = fireside_arcs_get (self->arcs, !from.side, from.entry, &n_arcs);
  double heaviest = find_heaviest (self, !from.side, from.entry, &main_neighbour);

  for (guint32 i = 0; i < n_arcs; i++)
    {
      double weight = fireside_whole_graph_weigh (self, self->arcs, arcs[i]);

      /* Callers are measured against each other, since a report may leave the cost of the calls
       * within a cycle unknown, and the way to the centre is wanted all the same. */
      double whole = from.side == FIRESIDE_CALLER ? heaviest : self->weights[from.entry];
      Candidate next = { self->arcs->ends[from.side][arcs[i]], from.side,
                         FADING * from.worth * (whole > 0 ? weight / whole : 1.0 / n_arcs) };

      g_array_append_val (candidates, next);
    }
}

GArray *
fireside_whole_graph_list_around (const FiresideWholeGraph *self, guint32 centre, guint count)
{
  FiresideCatalog *catalog = fireside_analysis_get_catalog (self->analysis);
  g_autofree guint8 *is_chosen = g_new0 (guint8, fireside_catalog_get_n_entries (catalog));
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (Candidate));
  GArray *entries = g_array_new (FALSE, FALSE, sizeof (guint32));

  is_chosen[centre] = TRUE;
  g_array_append_val (entries, centre);
  add_candidates (self, (Candidate){ centre, FIRESIDE_CALLER, 1 }, candidates);
  add_candidates (self, (Candidate){ centre, FIRESIDE_CALLEE, 1 }, candidates);

  while (entries->len < count)
    {
      Candidate best = { FIRESIDE_NONE, .worth = -1 };

      for (guint i = 0; i < candidates->len; i++)
        {
          const Candidate *each = &g_array_index (candidates, Candidate, i);

          if (each->worth > best.worth && !is_chosen[each->entry]
              && each->entry < fireside_catalog_get_n_functions (catalog))
            best = *each;
        }
      if (best.entry == FIRESIDE_NONE)
        break;

      is_chosen[best.entry] = TRUE;
      g_array_append_val (entries, best.entry);
      add_candidates (self, best, candidates);
    }
  return entries;
}
