/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/table/fireside-function-table-private.h"

/* The totals of one entry's rows, as they are gathered thread by thread. */
typedef struct
{
  guint32 thread;

  gboolean any_known;
  FiresideCost known_self;
  FiresideCost earlier_threads;
  FiresideCost largest_in_thread;
  FiresideCost sum;
} Bounds;

static void
add_row (FiresideFigures *figures, Bounds *bounds, const FiresideRow *row)
{
  if (!figures->is_present)
    bounds->thread = row->thread;

  if (row->thread != bounds->thread)
    {
      bounds->earlier_threads =
          fireside_cost_add (bounds->earlier_threads, bounds->largest_in_thread);
      bounds->largest_in_thread = 0;
      bounds->thread = row->thread;
    }

  figures->is_present = TRUE;
  figures->self = fireside_cost_add (figures->self, row->self);

  bounds->any_known |= row->total != FIRESIDE_UNKNOWN;
  bounds->known_self += row->self != FIRESIDE_UNKNOWN ? row->self : 0;
  bounds->largest_in_thread = MAX (bounds->largest_in_thread, row->total);
  bounds->sum = fireside_cost_add (bounds->sum, row->total_max);
}

static void
settle_total (FiresideFigures *figures, const Bounds *bounds, FiresideCost whole)
{
  FiresideCost least = fireside_cost_add (bounds->earlier_threads, bounds->largest_in_thread);

  if (!bounds->any_known || least == FIRESIDE_UNKNOWN)
    {
      figures->total = figures->total_max = FIRESIDE_UNKNOWN;
      return;
    }

  /* A single row stands as the file printed it, however it was rounded. */
  if (bounds->sum != FIRESIDE_UNKNOWN && bounds->sum <= least)
    {
      figures->total = figures->total_max = bounds->sum;
      return;
    }

  figures->total = MAX (least, bounds->known_self);
  figures->total_max =
      bounds->sum == FIRESIDE_UNKNOWN || (whole != FIRESIDE_UNKNOWN && whole < bounds->sum)
          ? whole
          : bounds->sum;
  figures->total_max = MAX (figures->total_max, figures->total);
}

static gboolean
is_taken (const FiresideRow *row, guint32 entry, const guint8 *threads, const guint8 *dropped)
{
  return (threads == NULL || (row->thread != FIRESIDE_NONE && threads[row->thread]))
         && (dropped == NULL || !dropped[entry]);
}

/* What the arcs say of a function that has no row. */
typedef struct
{
  FiresideCost sums[2]; /* of its calls, and of the calls to it */
  FiresideCost largest;
  guint8 ends; /* a bit for each of those that it has */
} Mentions;

/* A function that both calls and is called may be recursive, and its arcs may then overlap. */
static void
add_bound (FiresideFunctionTable *self,
           FiresideFigures *figures,
           const Mentions *mentions,
           FiresideCost whole)
{
  FiresideCost bound =
      mentions->ends == 3 ? mentions->largest : MAX (mentions->sums[0], mentions->sums[1]);

  if (bound <= 0 || self->grouping != FIRESIDE_BY_FUNCTION)
    return;
  if (self->bounds == NULL)
    self->bounds = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  bound = whole != FIRESIDE_UNKNOWN ? MIN (bound, whole) : bound;
  g_hash_table_insert (
      self->bounds, figures,
      g_memdup2 (&(FiresideProof){ bound, mentions->ends == 2 }, sizeof (FiresideProof)));
}

/* Functions that only arcs mention get a row of unknowns, and a bound. */
static void
add_arc_ends (FiresideFunctionTable *self, guint run, const FiresideRun *source, Bounds *bounds)
{
  const guint32 *entries = fireside_catalog_get_entries_of_run (self->catalog, run);
  const FiresideMetric *metric = source->metric;
  g_autoptr (GArray) rows =
      fireside_run_select (source, metric, metric->rows, offsetof (FiresidePortion, rows));
  g_autoptr (GArray) arcs = fireside_run_select_arcs (source);
  g_autofree guint8 *has_row = NULL;
  g_autofree Mentions *mentions = NULL;
  guint n_functions;

  fireside_profile_get_functions (source->profile, &n_functions);
  has_row = g_new0 (guint8, n_functions);
  mentions = g_new0 (Mentions, n_functions);
  for (guint i = 0; i < rows->len; i++)
    has_row[g_array_index (rows, FiresideRow, i).function] = TRUE;

  for (guint i = 0; i < 2 * arcs->len; i++)
    {
      const FiresideArc *arc = &g_array_index (arcs, FiresideArc, i / 2);
      guint32 function = i % 2 ? arc->callee : arc->caller;
      Mentions *own = &mentions[function];

      if (has_row[function])
        continue;
      own->ends |= 1 << i % 2;
      own->sums[i % 2] = fireside_cost_add (own->sums[i % 2], MAX (arc->cost, 0));
      own->largest = MAX (own->largest, arc->cost);
    }

  for (guint32 function = 0; function < n_functions; function++)
    {
      FiresideRow row = { function, FIRESIDE_NONE, FIRESIDE_UNKNOWN, FIRESIDE_UNKNOWN,
                          FIRESIDE_UNKNOWN };
      guint32 entry;

      if (has_row[function] || mentions[function].ends == 0)
        continue;
      entry = fireside_function_table_row_of (self, entries[function]);
      add_row (fireside_function_table_at (self, entry, run), &bounds[entry], &row);
      add_bound (self, fireside_function_table_at (self, entry, run), &mentions[function],
                 metric->total);
    }
}

static void
add_row_samples (FiresideFunctionTable *self,
                 guint run,
                 const FiresideRun *source,
                 const guint8 *threads,
                 const guint8 *dropped)
{
  const guint32 *entries = fireside_catalog_get_entries_of_run (self->catalog, run);
  GArray *rows =
      fireside_profile_get_metrics (source->profile, NULL)[source->metric->sample_metric].rows;

  for (guint i = 0; i < rows->len; i++)
    {
      const FiresideRow *row = &g_array_index (rows, FiresideRow, i);

      if (row->self != FIRESIDE_UNKNOWN && is_taken (row, entries[row->function], threads, dropped))
        fireside_function_table_at (
            self, fireside_function_table_row_of (self, entries[row->function]), run)
            ->samples += row->self;
    }
}

FiresideCost
fireside_function_table_add_rows (FiresideFunctionTable *self,
                                  guint run,
                                  const FiresideRun *source,
                                  const guint8 *threads,
                                  const guint8 *dropped)
{
  const guint32 *entries = fireside_catalog_get_entries_of_run (self->catalog, run);
  const FiresideMetric *metric = source->metric;
  g_autofree Bounds *bounds = g_new0 (Bounds, self->n_entries);
  FiresideCost listed = 0;

  for (guint i = 0; i < metric->rows->len; i++)
    {
      const FiresideRow *row = &g_array_index (metric->rows, FiresideRow, i);
      guint32 entry = fireside_function_table_row_of (self, entries[row->function]);

      if (is_taken (row, entries[row->function], threads, dropped))
        add_row (fireside_function_table_at (self, entry, run), &bounds[entry], row);
    }

  if (threads == NULL || source->members != NULL)
    add_arc_ends (self, run, source, bounds);
  if (metric->sample_metric != FIRESIDE_NONE)
    add_row_samples (self, run, source, threads, dropped);

  for (guint32 entry = 0; entry < self->n_entries; entry++)
    {
      FiresideFigures *figures = fireside_function_table_at (self, entry, run);

      if (!figures->is_present)
        continue;

      settle_total (figures, &bounds[entry], metric->total);
      listed += bounds[entry].known_self;
      self->has_self |= figures->self != FIRESIDE_UNKNOWN;
      self->has_total |= figures->total != FIRESIDE_UNKNOWN;
    }
  return listed;
}
