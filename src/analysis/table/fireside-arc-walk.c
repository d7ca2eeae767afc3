/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Makes a lazy call tree for a report that has arcs but no stacks, using only the report's own
 * figures. The children of a node are all the arcs out of its function, or into it if the tree is
 * inverted. A node's tag is the arc that leads to it.
 *
 * An arc's cost covers the whole run, whatever path led to the caller. So with these arcs, g costs
 * 40 under both a and b, even though f costs only 10 under a:
 *
 *   a -> f 10      b -> f 50      f -> g 40
 *
 * A function that is already on the path becomes a leaf, which ends cycles. fireside-estimate.c
 * instead shares the costs out, so that they can be drawn as a flame graph. */

#include "analysis/table/fireside-arcs.h"
#include "analysis/tree/fireside-call-tree-private.h"

typedef struct
{
  FiresideExpander expander;
  FiresideArcs *arcs;
  FiresideFunctionTable *table;
  FiresideCallTree *draft;
  FiresideEnd near; /* the end of an arc that is nearer to the root */
  guint32 latest;   /* the node that was expanded last */
  guint8 *on_path;  /* a flag per entry, for those from the root down to that node */
} Walk;

static guint32
count_arcs (const Walk *self, FiresideEnd end, guint32 entry)
{
  guint32 n_arcs;

  fireside_arcs_get (self->arcs, end, entry, &n_arcs);
  return n_arcs;
}

/* Sets @costs, unless it is NULL, to what @entry costs in each run without having been called.
 * Returns whether there is any such cost. */
static gboolean
find_uncalled_costs (const Walk *self, guint32 entry, FiresideCost *costs)
{
  gboolean has_any = FALSE;

  for (guint run = 0; run < self->arcs->n_runs; run++)
    {
      FiresideCost cost = fireside_arcs_get_uncalled_cost (
          self->arcs, entry, run, fireside_function_table_get (self->table, entry, run)->total);

      has_any |= cost > 0;
      if (costs != NULL)
        costs[run] = cost;
    }
  return has_any;
}

/* Adds a node for @entry to the draft, with one of @costs per run. The function's self cost is
 * shown only where the node stands for all of its calls, as the file does not say how it splits
 * between them. */
static void
draft_node (Walk *self, guint32 entry, guint32 arc, const FiresideCost *costs, gboolean is_whole)
{
  FiresideCallTree *draft = self->draft;
  guint32 node = fireside_call_tree_append (draft, 1);

  draft->nodes[node].entry = entry;
  draft->nodes[node].tag = arc;
  draft->nodes[node].n_children = count_arcs (self, self->near, entry) > 0 ? FIRESIDE_NONE : 0;
  fireside_call_tree_add_costs (draft, node, costs);

  for (guint run = 0; run < draft->n_runs; run++)
    draft->self_costs[(gsize) node * draft->n_runs + run] =
        is_whole ? fireside_function_table_get (self->table, entry, run)->self : FIRESIDE_UNKNOWN;
}

/* Returns a flag per entry, which is clear for the roots of the top-down tree: the functions that
 * nothing calls, and the costliest member of each cycle that nothing enters. Those roots keep all
 * of their cost. */
static guint8 *
find_called (const Walk *self, guint n_entries)
{
  const FiresideArcs *arcs = self->arcs;
  g_autofree guint32 *cycles = fireside_arcs_find_cycles (arcs, n_entries);
  g_autofree guint8 *is_entered = g_new0 (guint8, n_entries + 1);
  g_autofree guint32 *heads = g_new0 (guint32, n_entries + 1);
  guint8 *is_called = g_new0 (guint8, n_entries);

  for (guint32 arc = 0; arc < arcs->n_arcs; arc++)
    if (cycles[arcs->ends[FIRESIDE_CALLER][arc]] != cycles[arcs->ends[FIRESIDE_CALLEE][arc]])
      is_entered[cycles[arcs->ends[FIRESIDE_CALLEE][arc]]] = TRUE;

  for (guint32 entry = 0; entry < n_entries; entry++)
    heads[cycles[entry]] = entry;
  for (guint32 entry = 0; entry < n_entries; entry++)
    if (fireside_function_table_get (self->table, entry, 0)->total
        > fireside_function_table_get (self->table, heads[cycles[entry]], 0)->total)
      heads[cycles[entry]] = entry;

  for (guint32 entry = 0; entry < n_entries; entry++)
    is_called[entry] = is_entered[cycles[entry]] || heads[cycles[entry]] != entry;
  return is_called;
}

static void
draft_roots (Walk *self, const FiresideCallTree *tree)
{
  guint n_entries = fireside_catalog_get_n_entries (tree->catalog);
  g_autofree guint8 *is_called = tree->inverted ? NULL : find_called (self, n_entries);
  g_autofree FiresideCost *costs = g_new (FiresideCost, tree->n_runs);

  for (guint32 entry = 0; entry < n_entries; entry++)
    {
      if (!fireside_function_table_has (self->table, entry))
        continue;

      if (is_called != NULL && is_called[entry])
        {
          if (find_uncalled_costs (self, entry, costs))
            draft_node (self, entry, FIRESIDE_NONE, costs, FALSE);
          continue;
        }

      for (guint run = 0; run < tree->n_runs; run++)
        {
          const FiresideFigures *figures = fireside_function_table_get (self->table, entry, run);

          if (tree->inverted)
            costs[run] = figures->self;
          else
            costs[run] = figures->total == figures->total_max ? figures->total : FIRESIDE_UNKNOWN;
        }
      draft_node (self, entry, FIRESIDE_NONE, costs, TRUE);
    }
}

static void
draft_neighbours (Walk *self, guint32 entry)
{
  guint32 n_arcs;
  const guint32 *arcs = fireside_arcs_get (self->arcs, self->near, entry, &n_arcs);

  for (guint32 i = 0; i < n_arcs; i++)
    {
      guint32 other = self->arcs->ends[!self->near][arcs[i]];

      draft_node (self, other, arcs[i], self->arcs->costs + (gsize) arcs[i] * self->arcs->n_runs,
                  self->near == FIRESIDE_CALLER && count_arcs (self, FIRESIDE_CALLEE, other) == 1
                      && !find_uncalled_costs (self, other, NULL));
    }
}

/* Moves the end of the path to @node, by way of their common ancestor, which is only a few steps in
 * a depth-first walk. No function is twice on a path, but one may be on both the old and the new
 * branch, so flags are flipped. */
static void
move_path (Walk *self, const FiresideCallTree *tree, guint32 node)
{
  for (guint32 old = self->latest, new = node; old != new;)
    {
      guint32 *later = old > new ? &old : &new;

      self->on_path[tree->nodes[*later].entry] ^= TRUE;
      *later = tree->nodes[*later].parent;
    }
  self->latest = node;
}

static void
expand (FiresideExpander *expander, FiresideCallTree *tree, guint32 node)
{
  Walk *self = (Walk *) expander;

  if (node == FIRESIDE_ROOT)
    draft_roots (self, tree);
  else
    draft_neighbours (self, tree->nodes[node].entry);

  move_path (self, tree, node);
  fireside_call_tree_adopt_all (tree, node, self->draft);
  for (guint32 child = tree->nodes[node].first_child; child < tree->n_nodes; child++)
    if (self->on_path[tree->nodes[child].entry])
      tree->nodes[child].n_children = 0;
}

static gint64
get_calls (FiresideExpander *expander, guint32 arc, guint run)
{
  const FiresideArcs *arcs = ((Walk *) expander)->arcs;

  return arc != FIRESIDE_NONE ? arcs->calls[(gsize) arc * arcs->n_runs + run] : FIRESIDE_UNKNOWN;
}

static void
walk_free (FiresideExpander *expander)
{
  Walk *self = (Walk *) expander;

  fireside_arcs_unref (self->arcs);
  fireside_function_table_unref (self->table);
  fireside_call_tree_unref (self->draft);
  g_free (self->on_path);
  g_free (self);
}

FiresideCallTree *
fireside_arcs_walk (FiresideArcs *self,
                    FiresideFunctionTable *table,
                    const FiresideRun *runs,
                    gboolean inverted)
{
  FiresideCatalog *catalog = fireside_function_table_get_catalog (table);
  Walk *walk = g_new0 (Walk, 1);
  FiresideCallTree *tree;

  walk->expander = (FiresideExpander){ expand, get_calls, walk_free };
  walk->arcs = fireside_arcs_ref (self);
  walk->table = fireside_function_table_ref (table);
  walk->draft = fireside_call_tree_new (catalog, runs, self->n_runs, NULL);
  walk->on_path = g_new0 (guint8, fireside_catalog_get_n_entries (catalog));
  walk->near = inverted ? FIRESIDE_CALLEE : FIRESIDE_CALLER;

  tree = fireside_call_tree_new (catalog, runs, self->n_runs, &walk->expander);
  tree->kind = FIRESIDE_TREE_ARC_WALK;
  tree->inverted = inverted;
  tree->max_depth = fireside_catalog_get_n_functions (catalog) + 1;

  fireside_call_tree_append (tree, 1);
  tree->nodes[FIRESIDE_ROOT].tag = FIRESIDE_NONE;
  for (guint run = 0; run < tree->n_runs; run++)
    tree->totals[run] = runs[run].total;

  expand (&walk->expander, tree, FIRESIDE_ROOT);
  return tree;
}
