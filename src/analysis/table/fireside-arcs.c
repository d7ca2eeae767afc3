/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/table/fireside-arcs.h"

/* Reports round their figures, so a function's callers are taken to account for all of its total
 * unless they fall short by more than this part of it. */
#define ROUNDING_SLACK 0.05

static FiresideCost
find_common_divisor (FiresideCost divisor, FiresideCost cost)
{
  while (divisor != 1 && cost > 0)
    {
      FiresideCost rest = divisor % cost;

      divisor = cost;
      cost = rest;
    }
  return divisor;
}

static guint32
find_or_add (FiresideArcs *self, FiresideIndex *index, guint32 caller, guint32 callee)
{
  FiresideProbe probe =
      fireside_index_probe (index, fireside_hash_add (fireside_hash_add (0, caller), callee));

  while (fireside_index_next (index, &probe))
    if (self->ends[FIRESIDE_CALLER][probe.id] == caller
        && self->ends[FIRESIDE_CALLEE][probe.id] == callee)
      return probe.id;

  self->ends[FIRESIDE_CALLER][self->n_arcs] = caller;
  self->ends[FIRESIDE_CALLEE][self->n_arcs] = callee;
  fireside_index_insert (index, &probe, self->n_arcs);
  return self->n_arcs++;
}

/* Groups the arcs by the entry at their @end, with a counting sort. The arcs of an entry then lie
 * in sorted from starts[entry] up to starts[entry + 1]. */
static void
index_end (FiresideArcs *self, FiresideEnd end, guint n_entries)
{
  guint32 *starts = self->starts[end] = g_new0 (guint32, n_entries + 1);

  self->sorted[end] = g_new (guint32, self->n_arcs + 1);
  for (guint32 arc = 0; arc < self->n_arcs; arc++)
    starts[self->ends[end][arc]]++;
  for (guint entry = 1; entry <= n_entries; entry++)
    starts[entry] += starts[entry - 1];
  for (guint32 arc = self->n_arcs; arc-- > 0;)
    self->sorted[end][--starts[self->ends[end][arc]]] = arc;
}

FiresideArcs *
fireside_arcs_new (FiresideCatalog *catalog, const FiresideRun *runs, guint first_run, guint n_runs)
{
  FiresideArcs *self = g_atomic_rc_box_new0 (FiresideArcs);
  g_auto (FiresideIndex) index;
  g_autoptr (GPtrArray) lists = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  g_autofree guint32 *ids = NULL;
  gsize most = 0, n_ids = 0;

  for (guint run = 0; run < n_runs; run++)
    {
      g_ptr_array_add (lists, fireside_run_select_arcs (&runs[first_run + run]));
      most += ((GArray *) lists->pdata[run])->len;
    }

  ids = g_new0 (guint32, most);
  self->n_runs = n_runs;
  self->ends[FIRESIDE_CALLER] = g_new0 (guint32, most);
  self->ends[FIRESIDE_CALLEE] = g_new0 (guint32, most);
  self->steps = g_new0 (FiresideCost, n_runs);

  /* The runs have most arcs in common, so the distinct ones are counted before they get room. */
  fireside_index_init (&index);
  for (guint run = 0; run < n_runs; run++)
    {
      const guint32 *entries = fireside_catalog_get_entries_of_run (catalog, first_run + run);
      GArray *arcs = lists->pdata[run];

      for (guint i = 0; i < arcs->len; i++)
        ids[n_ids++] =
            find_or_add (self, &index, entries[g_array_index (arcs, FiresideArc, i).caller],
                         entries[g_array_index (arcs, FiresideArc, i).callee]);
    }

  self->costs = g_new0 (FiresideCost, (gsize) self->n_arcs * n_runs);
  self->calls = g_new0 (gint64, (gsize) self->n_arcs * n_runs);
  n_ids = 0;
  for (guint run = 0; run < n_runs; run++)
    {
      GArray *arcs = lists->pdata[run];

      for (guint i = 0; i < arcs->len; i++)
        {
          const FiresideArc *arc = &g_array_index (arcs, FiresideArc, i);
          gsize cell = (gsize) ids[n_ids++] * n_runs + run;

          self->costs[cell] = fireside_cost_add (self->costs[cell], arc->cost);
          self->calls[cell] = fireside_cost_add (self->calls[cell], arc->calls);
          self->steps[run] = find_common_divisor (self->steps[run], arc->cost);
        }
    }

  index_end (self, FIRESIDE_CALLER, fireside_catalog_get_n_entries (catalog));
  index_end (self, FIRESIDE_CALLEE, fireside_catalog_get_n_entries (catalog));
  return self;
}

/* Returns the arc that ends in each node of @tree, or FIRESIDE_NONE. */
static guint32 *
find_arcs_of_nodes (FiresideArcs *self, const FiresideCallTree *tree, const guint8 *kept)
{
  guint32 *arcs = g_new (guint32, tree->n_nodes);
  g_autofree guint32 *last_kept = g_new (guint32, tree->n_nodes);
  g_auto (FiresideIndex) index;

  fireside_index_init (&index);
  last_kept[FIRESIDE_ROOT] = FIRESIDE_ROOT;
  for (guint32 node = FIRESIDE_ROOT + 1; node < tree->n_nodes; node++)
    {
      guint32 entry = tree->nodes[node].entry, parent = tree->nodes[node].parent;
      guint32 caller = last_kept[parent];
      gboolean is_kept = kept == NULL || kept[entry];

      last_kept[node] = is_kept ? node : caller;
      arcs[node] = is_kept && caller != FIRESIDE_ROOT && (kept == NULL || caller != parent)
                       ? find_or_add (self, &index, tree->nodes[caller].entry, entry)
                       : FIRESIDE_NONE;
    }
  return arcs;
}

FiresideArcs *
fireside_arcs_new_from_tree (const FiresideCallTree *tree, const guint8 *kept)
{
  FiresideArcs *self = g_atomic_rc_box_new0 (FiresideArcs);
  g_autofree guint32 *arcs = NULL;
  g_autofree guint32 *n_open = NULL;
  FiresideWalk walk = { tree };
  gsize n_runs = self->n_runs = tree->n_runs;

  self->ends[FIRESIDE_CALLER] = g_new0 (guint32, tree->n_nodes);
  self->ends[FIRESIDE_CALLEE] = g_new0 (guint32, tree->n_nodes);
  arcs = find_arcs_of_nodes (self, tree, kept);

  n_open = g_new0 (guint32, self->n_arcs);
  self->steps = g_new0 (FiresideCost, n_runs);
  self->costs = g_new0 (FiresideCost, self->n_arcs * n_runs);
  self->calls = g_new (gint64, self->n_arcs * n_runs);
  for (gsize cell = 0; cell < self->n_arcs * n_runs; cell++)
    self->calls[cell] = FIRESIDE_UNKNOWN;

  while (fireside_walk_next (&walk))
    {
      guint32 arc = arcs[walk.node];

      if (arc != FIRESIDE_NONE && walk.leaving)
        n_open[arc]--;
      else if (arc != FIRESIDE_NONE && n_open[arc]++ == 0)
        for (guint run = 0; run < n_runs; run++)
          self->costs[arc * n_runs + run] += fireside_call_tree_get_total (tree, walk.node, run);
    }

  index_end (self, FIRESIDE_CALLER, fireside_catalog_get_n_entries (tree->catalog));
  index_end (self, FIRESIDE_CALLEE, fireside_catalog_get_n_entries (tree->catalog));
  return self;
}

FiresideArcs *
fireside_arcs_new_bare (guint32 *callers, guint32 *callees, guint32 n_arcs, guint n_entries)
{
  FiresideArcs *self = g_atomic_rc_box_new0 (FiresideArcs);

  self->n_arcs = n_arcs;
  self->ends[FIRESIDE_CALLER] = callers;
  self->ends[FIRESIDE_CALLEE] = callees;
  index_end (self, FIRESIDE_CALLER, n_entries);
  index_end (self, FIRESIDE_CALLEE, n_entries);
  return self;
}

FiresideArcs *
fireside_arcs_ref (FiresideArcs *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  FiresideArcs *self = data;

  for (FiresideEnd end = FIRESIDE_CALLER; end <= FIRESIDE_CALLEE; end++)
    {
      g_free (self->ends[end]);
      g_free (self->starts[end]);
      g_free (self->sorted[end]);
    }
  g_free (self->costs);
  g_free (self->calls);
  g_free (self->steps);
}

void
fireside_arcs_unref (FiresideArcs *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

FiresideCost
fireside_arcs_get_uncalled_cost (const FiresideArcs *self,
                                 guint32 entry,
                                 guint run,
                                 FiresideCost total)
{
  guint32 n_arcs;
  const guint32 *arcs = fireside_arcs_get (self, FIRESIDE_CALLEE, entry, &n_arcs);
  FiresideCost called = 0;

  for (guint32 i = 0; i < n_arcs; i++)
    if (self->ends[FIRESIDE_CALLER][arcs[i]] != entry)
      called = fireside_cost_add (called, self->costs[(gsize) arcs[i] * self->n_runs + run]);

  if (called <= 0 || (double) called >= (double) total * (1 - ROUNDING_SLACK))
    return 0;

  /* gprof prints hundredths of a second, so each of its figures may be off by that step. */
  return (total - called) / find_common_divisor (self->steps[run], total) > n_arcs + 1
             ? total - called
             : 0;
}

/* Lists the entries in the order in which a depth-first search towards callees leaves them. */
static guint32 *
list_in_post_order (const FiresideArcs *self, guint n_entries)
{
  g_autofree guint32 *n_followed = g_new0 (guint32, n_entries);
  g_autofree guint8 *is_seen = g_new0 (guint8, n_entries);
  g_autofree guint32 *path = g_new (guint32, n_entries);
  guint32 *order = g_new0 (guint32, n_entries);
  guint n_left = 0;

  for (guint32 start = 0; start < n_entries; start++)
    {
      guint depth = 0;

      if (!is_seen[start])
        is_seen[path[depth++] = start] = TRUE;

      while (depth > 0)
        {
          guint32 entry = path[depth - 1];
          guint32 n_arcs, callee;
          const guint32 *arcs = fireside_arcs_get (self, FIRESIDE_CALLER, entry, &n_arcs);

          if (n_followed[entry] == n_arcs)
            {
              order[n_left++] = path[--depth];
              continue;
            }

          callee = self->ends[FIRESIDE_CALLEE][arcs[n_followed[entry]++]];
          if (!is_seen[callee])
            is_seen[path[depth++] = callee] = TRUE;
        }
    }
  return order;
}

/* This is Kosaraju's algorithm. The entry that a search towards callees leaves last has no caller
 * outside its cycle, so a search towards callers from there finds just that cycle. The same then
 * holds for the entries that remain. */
guint32 *
fireside_arcs_find_cycles (const FiresideArcs *self, guint n_entries)
{
  g_autofree guint32 *order = list_in_post_order (self, n_entries);
  g_autofree guint32 *pending = g_new (guint32, n_entries);
  guint32 *cycles = g_new0 (guint32, n_entries);
  guint32 n_cycles = 0;

  for (guint i = n_entries; i-- > 0;)
    {
      guint n_pending = 0;

      if (cycles[order[i]] == 0)
        cycles[pending[n_pending++] = order[i]] = ++n_cycles;

      while (n_pending > 0)
        {
          guint32 n_arcs;
          const guint32 *arcs =
              fireside_arcs_get (self, FIRESIDE_CALLEE, pending[--n_pending], &n_arcs);

          for (guint32 a = 0; a < n_arcs; a++)
            {
              guint32 caller = self->ends[FIRESIDE_CALLER][arcs[a]];

              if (cycles[caller] == 0)
                cycles[pending[n_pending++] = caller] = n_cycles;
            }
        }
    }
  return cycles;
}
