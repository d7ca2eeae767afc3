/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/table/fireside-function-table-private.h"

#include "analysis/query/fireside-timing.h"

struct _FiresideFunctionTable
{
  FiresideFunctionTable *base; /* the table that owns all but the added columns; or NULL */
  GArray *added_columns;

  FiresideCatalog *catalog;
  FiresideGrouping grouping;
  guint n_runs;
  guint n_entries;
  FiresideFigures *figures;
  GHashTable *bounds; /* a Proof by the address of the figures; or NULL */
  const FiresideColumn *columns;
  FiresideComparison *comparison;
  GDestroyNotify free_comparison;
  FiresideSpreads *spreads;
  gboolean is_about_spreads;
  guint n_columns;
  gboolean has_self;
  gboolean has_total;
  gboolean has_inlining;
};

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

FiresideFunctionTable *
fireside_function_table_new (FiresideCatalog *catalog,
                             const FiresideRun *runs,
                             guint n_runs,
                             FiresideGrouping grouping)
{
  FiresideFunctionTable *self = g_atomic_rc_box_new0 (FiresideFunctionTable);

  self->catalog = fireside_catalog_ref (catalog);
  self->grouping = grouping;
  self->n_runs = n_runs;
  self->n_entries = fireside_catalog_get_n_entries (catalog);
  self->figures = g_new0 (FiresideFigures, (gsize) self->n_entries * n_runs);

  if (!fireside_catalog_is_matched (catalog) && grouping == FIRESIDE_BY_FUNCTION)
    self->columns = fireside_profile_get_columns (runs->profile, &self->n_columns);

  /* The columns of a sum, such as its calls, count all of its members. */
  if (runs->members != NULL)
    self->n_columns = 0;
  return self;
}

FiresideFunctionTable *
fireside_function_table_extend (FiresideFunctionTable *base, GArray *columns)
{
  FiresideFunctionTable *self = g_atomic_rc_box_dup (sizeof *base, base);
  FiresideColumn *all = g_new (FiresideColumn, base->n_columns + columns->len);

  for (guint i = 0; i < base->n_columns; i++)
    all[i] = base->columns[i];
  for (guint i = 0; i < columns->len; i++)
    all[self->n_columns++] = g_array_index (columns, FiresideColumn, i);

  self->base = fireside_function_table_ref (base);
  self->added_columns = g_array_ref (columns);
  self->columns = all;
  return self;
}

FiresideFunctionTable *
fireside_function_table_ref (FiresideFunctionTable *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  FiresideFunctionTable *self = data;

  if (self->base != NULL)
    {
      fireside_function_table_unref (self->base);
      g_array_unref (self->added_columns);
      g_free ((gpointer) self->columns);
      return;
    }

  fireside_catalog_unref (self->catalog);
  g_free (self->figures);
  g_clear_pointer (&self->bounds, g_hash_table_unref);
  g_clear_pointer (&self->spreads, fireside_spreads_free);
  if (self->comparison != NULL)
    self->free_comparison (self->comparison);
}

void
fireside_function_table_unref (FiresideFunctionTable *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

static inline FiresideFigures *
get_figures (FiresideFunctionTable *self, guint32 entry, guint run)
{
  return &self->figures[(gsize) entry * self->n_runs + run];
}

static inline guint32
get_group (FiresideFunctionTable *self, guint32 entry)
{
  return self->grouping == FIRESIDE_BY_FUNCTION
             ? entry
             : fireside_catalog_get_group (self->catalog, entry, self->grouping);
}

/* The entries of a stack by depth, and the depth at which each was last the outermost. */
typedef struct
{
  guint32 *entries;
  guint32 *depths;
} Path;

static inline gboolean
is_above (const Path *path, guint32 entry, guint32 depth)
{
  return (path->depths[entry] < depth) & (path->entries[path->depths[entry]] == entry);
}

/* Every wait ends in the same few frames of the system, so it counts as the self cost of the
 * function that waits. This returns its entry for each node, or FIRESIDE_NONE. */
static guint32 *
find_waiters (FiresideCatalog *catalog, const FiresideCallTree *tree)
{
  guint32 *waiters = g_new (guint32, tree->n_nodes);

  waiters[FIRESIDE_ROOT] = FIRESIDE_NONE;
  for (guint32 node = 1; node < tree->n_nodes; node++)
    {
      guint32 entry = tree->nodes[node].entry, outer = waiters[tree->nodes[node].parent];

      waiters[node] = fireside_is_likelier_waiter (catalog, entry, outer) ? entry : outer;
    }
  return waiters;
}

void
fireside_function_table_add_tree (FiresideFunctionTable *self,
                                  guint run,
                                  const FiresideCallTree *tree)
{
  g_autofree guint32 *entries = g_new0 (guint32, tree->max_depth + 1);
  g_autofree guint32 *depths = g_new0 (guint32, self->n_entries);
  Path path = { entries, depths };
  gboolean has_callers = tree->runs[run].metric->evidence != FIRESIDE_EVIDENCE_FLAT;
  g_autofree guint32 *waiters = fireside_metric_has_waits (tree->runs[run].metric)
                                    ? find_waiters (self->catalog, tree)
                                    : NULL;

  self->has_self = TRUE;
  self->has_total |= has_callers;
  entries[0] = FIRESIDE_NONE;

  for (guint32 node = 1; node < tree->n_nodes; node++)
    {
      const FiresideNode *parent = &tree->nodes[tree->nodes[node].parent];
      guint32 entry = get_group (self, tree->nodes[node].entry);
      FiresideFigures *figures = get_figures (self, entry, run);
      FiresideCost self_cost = fireside_call_tree_get_self (tree, node, run);
      FiresideCost total = fireside_call_tree_get_total (tree, node, run);

      /* Families come depth first, so the rest of the path is there already. */
      if (parent->entry != FIRESIDE_NONE)
        {
          guint32 caller = get_group (self, parent->entry);

          depths[caller] = is_above (&path, caller, parent->tag) ? depths[caller] : parent->tag;
          entries[parent->tag] = caller;
        }

      figures->is_present |= self_cost != 0 || total != 0 || self->n_runs == 1;
      if (self->grouping == FIRESIDE_BY_FUNCTION)
        {
          figures->inlining |= tree->nodes[node].inlining;
          self->has_inlining |= (tree->nodes[node].inlining & FIRESIDE_INLINED) != 0;
        }
      if (waiters != NULL && waiters[node] != FIRESIDE_NONE
          && fireside_is_wait_leaf (fireside_catalog_get (self->catalog, tree->nodes[node].entry)))
        get_figures (self, get_group (self, waiters[node]), run)->self += self_cost;
      else
        figures->self += self_cost;
      figures->total += is_above (&path, entry, parent->tag + 1) ? 0 : total;
      figures->total_max = figures->total;
    }

  /* Without callers, a total is at least the self cost, and could be the whole. */
  for (guint32 entry = 0; !has_callers && entry < self->n_entries; entry++)
    if (get_figures (self, entry, run)->is_present)
      get_figures (self, entry, run)->total_max = tree->runs[run].total;

  /* Threads have figures, but are no rows. */
  for (guint32 entry = fireside_catalog_get_n_functions (self->catalog); entry < self->n_entries;
       entry++)
    get_figures (self, entry, run)->is_present &=
        !fireside_catalog_is_thread (self->catalog, entry);
}

void
fireside_function_table_add_samples (FiresideFunctionTable *self,
                                     guint run,
                                     const FiresideStackSet *stacks)
{
  g_autofree guint32 *leaves = NULL;

  if (stacks->samples == NULL)
    return;

  leaves = g_memdup2 (stacks->entries, stacks->n_frames * sizeof (guint32));
  for (guint32 frame = 1; frame < stacks->n_frames; frame++)
    {
      if (leaves[frame] == FIRESIDE_NONE)
        leaves[frame] = leaves[stacks->parents[frame]];
      if (leaves[frame] != FIRESIDE_NONE && stacks->samples[frame] != 0)
        get_figures (self, get_group (self, leaves[frame]), run)->samples += stacks->samples[frame];
    }
}

void
fireside_function_table_add_samples_of (FiresideFunctionTable *self,
                                        guint run,
                                        FiresideFunctionTable *functions)
{
  for (guint32 entry = 0; entry < self->n_entries; entry++)
    get_figures (self, get_group (self, entry), run)->samples +=
        get_figures (functions, entry, run)->samples;
}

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

typedef struct
{
  FiresideCost bound;
  gboolean is_leaf;
} Proof;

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
  g_hash_table_insert (self->bounds, figures,
                       g_memdup2 (&(Proof){ bound, mentions->ends == 2 }, sizeof (Proof)));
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
      entry = get_group (self, entries[function]);
      add_row (get_figures (self, entry, run), &bounds[entry], &row);
      add_bound (self, get_figures (self, entry, run), &mentions[function], metric->total);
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
        get_figures (self, get_group (self, entries[row->function]), run)->samples += row->self;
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
      guint32 entry = get_group (self, entries[row->function]);

      if (is_taken (row, entries[row->function], threads, dropped))
        add_row (get_figures (self, entry, run), &bounds[entry], row);
    }

  if (threads == NULL || source->members != NULL)
    add_arc_ends (self, run, source, bounds);
  if (metric->sample_metric != FIRESIDE_NONE)
    add_row_samples (self, run, source, threads, dropped);

  for (guint32 entry = 0; entry < self->n_entries; entry++)
    {
      FiresideFigures *figures = get_figures (self, entry, run);

      if (!figures->is_present)
        continue;

      settle_total (figures, &bounds[entry], metric->total);
      listed += bounds[entry].known_self;
      self->has_self |= figures->self != FIRESIDE_UNKNOWN;
      self->has_total |= figures->total != FIRESIDE_UNKNOWN;
    }
  return listed;
}

void
fireside_function_table_add_unlisted (FiresideFunctionTable *self, guint run, FiresideCost cost)
{
  if (cost > 0)
    *get_figures (self, fireside_catalog_get_unlisted (self->catalog), run) =
        (FiresideFigures){ .self = cost, .total = cost, .total_max = cost, .is_present = TRUE };
}

void
fireside_function_table_mark_missing (FiresideFunctionTable *self, const FiresideRun *runs)
{
  for (guint run = 0; run < self->n_runs; run++)
    {
      const FiresideMetric *metric = runs[run].metric;
      gboolean is_cut =
          metric->total_flags & FIRESIDE_TOTAL_CUT || metric->evidence == FIRESIDE_EVIDENCE_LOOSE;

      gboolean has_totals = fireside_evidence_has_callers (metric->evidence);
      guint32 end = fireside_catalog_get_unlisted (self->catalog);

      /* Without totals, a function that has no cost of its own may still have called others. */
      for (guint32 entry = 0; !has_totals && entry < end; entry++)
        has_totals = get_figures (self, entry, run)->is_present
                     && get_figures (self, entry, run)->total != FIRESIDE_UNKNOWN;
      for (guint32 entry = 0; (is_cut || !has_totals) && entry < end; entry++)
        if (!get_figures (self, entry, run)->is_present)
          *get_figures (self, entry, run) = (FiresideFigures){ is_cut ? FIRESIDE_UNKNOWN : 0,
                                                               FIRESIDE_UNKNOWN, FIRESIDE_UNKNOWN };
    }
}

void
fireside_function_table_take_comparison (FiresideFunctionTable *self,
                                         FiresideComparison *comparison,
                                         GDestroyNotify free_comparison)
{
  self->comparison = comparison;
  self->free_comparison = free_comparison;
}

const FiresideComparison *
fireside_function_table_get_comparison (FiresideFunctionTable *self)
{
  return self->comparison;
}

void
fireside_function_table_take_spreads (FiresideFunctionTable *self,
                                      FiresideSpreads *spreads,
                                      gboolean were_asked_for)
{
  self->spreads = spreads;
  self->is_about_spreads = were_asked_for;
}

const FiresideSpreads *
fireside_function_table_get_spreads (FiresideFunctionTable *self)
{
  return self->spreads;
}

gboolean
fireside_function_table_is_about_spreads (FiresideFunctionTable *self)
{
  return self->is_about_spreads;
}

FiresideCatalog *
fireside_function_table_get_catalog (FiresideFunctionTable *self)
{
  return self->catalog;
}

FiresideGrouping
fireside_function_table_get_grouping (FiresideFunctionTable *self)
{
  return self->grouping;
}

const FiresideFigures *
fireside_function_table_get (FiresideFunctionTable *self, guint32 entry, guint run)
{
  return get_figures (self, entry, run);
}

static const Proof *
find_proof (FiresideFunctionTable *self, guint32 entry, guint run)
{
  const FiresideFigures *figures = get_figures (self, entry, run);

  return self->bounds != NULL && figures->total == FIRESIDE_UNKNOWN
             ? g_hash_table_lookup (self->bounds, figures)
             : NULL;
}

FiresideCost
fireside_function_table_get_bound (FiresideFunctionTable *self, guint32 entry, guint run)
{
  const Proof *proof = find_proof (self, entry, run);

  return proof != NULL ? proof->bound : FIRESIDE_UNKNOWN;
}

gboolean
fireside_function_table_is_bounded_leaf (FiresideFunctionTable *self, guint32 entry, guint run)
{
  const Proof *proof = find_proof (self, entry, run);

  return proof != NULL && proof->is_leaf;
}

FiresideInlining
fireside_function_table_get_inlining (FiresideFunctionTable *self, guint32 entry)
{
  FiresideInlining inlining = 0;

  for (guint run = 0; run < self->n_runs; run++)
    inlining |= get_figures (self, entry, run)->inlining;
  return inlining;
}

gboolean
fireside_function_table_has_inlining (FiresideFunctionTable *self)
{
  return self->has_inlining;
}

gboolean
fireside_function_table_has (FiresideFunctionTable *self, guint32 entry)
{
  for (guint run = 0; run < self->n_runs; run++)
    if (get_figures (self, entry, run)->is_present)
      return TRUE;
  return FALSE;
}

gboolean
fireside_function_table_has_self (FiresideFunctionTable *self)
{
  return self->has_self;
}

gboolean
fireside_function_table_has_total (FiresideFunctionTable *self)
{
  return self->has_total;
}

const FiresideColumn *
fireside_function_table_get_columns (FiresideFunctionTable *self, guint *n_columns)
{
  *n_columns = self->n_columns;
  return self->columns;
}

FiresideCell
fireside_function_table_get_cell (FiresideFunctionTable *self, guint32 entry, guint column)
{
  GArray *cells = self->columns[column].cells;

  return entry < cells->len ? g_array_index (cells, FiresideCell, entry)
                            : (FiresideCell){ NAN, NULL };
}
