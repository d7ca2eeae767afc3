/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Makes the complete, top-down call graph from the stacks of each run. Every step is one loop over
 * ids, with no chasing of links, so that the processor can overlap its cache misses. */

#include "analysis/fireside-call-graph-private.h"
#include "model/fireside-bulk.h"

/* Marks the frames that have cost at or under them with FIRESIDE_NONE, and the rest with 0. */
static guint32 *
find_needed (const FiresideStackSet *set)
{
  guint32 *nodes = fireside_bulk_new0 (guint32, set->n_frames);

  for (guint32 frame = set->n_frames; frame-- > 1;)
    if (nodes[frame] != 0 || set->costs[frame] != 0)
      nodes[frame] = nodes[set->parents[frame]] = FIRESIDE_NONE;

  nodes[FIRESIDE_ROOT] = FIRESIDE_ROOT;
  return nodes;
}

/* Returns the node of each frame. @tree is NULL if no two frames can be the same node. */
static guint32 *
draft_frames (FiresideCallGraph *draft, FiresideStackTree *tree, const FiresideStackSet *set)
{
  guint32 *nodes = find_needed (set);

  for (guint32 frame = 1; frame < set->n_frames; frame++)
    {
      guint32 parent = nodes[set->parents[frame]];
      guint32 entry = set->entries[frame];

      if (nodes[frame] == 0)
        continue;

      if (entry == FIRESIDE_NONE)
        nodes[frame] = parent;
      else
        nodes[frame] =
            tree != NULL ? fireside_stack_tree_push (tree, parent, entry, 0) : draft->n_nodes;

      if (nodes[frame] == draft->n_nodes)
        draft->nodes[draft->n_nodes++] = (FiresideNode){ .parent = parent, .entry = entry };
    }
  return nodes;
}

static void
draft_stacks (FiresideCallGraph *draft, FiresideStackSet *const *sets)
{
  gboolean needs_merging = draft->n_runs > 1 || !sets[0]->is_merged;
  g_auto (FiresideStackTree) tree;
  gsize n_frames = 0;

  for (guint run = 0; run < draft->n_runs; run++)
    n_frames += sets[run]->n_frames;

  fireside_stack_tree_init (&tree);
  fireside_call_graph_reserve (draft, n_frames);
  fireside_call_graph_append (draft, 1);

  for (guint run = 0; run < draft->n_runs; run++)
    {
      g_autofree guint32 *nodes = draft_frames (draft, needs_merging ? &tree : NULL, sets[run]);

      for (guint32 frame = 0; frame < sets[run]->n_frames; frame++)
        if (sets[run]->costs[frame] != 0)
          draft->self_costs[(gsize) nodes[frame] * draft->n_runs + run] += sets[run]->costs[frame];
    }
}

/* Works out totals, widths and the depth, and counts children. A node's tag is its height. */
static void
add_up (FiresideCallGraph *draft)
{
  gsize n_runs = draft->n_runs;
  gsize n_shapes = draft->n_shapes;

  for (guint32 node = draft->n_nodes; node-- > 0;)
    {
      guint32 parent = draft->nodes[node].parent;

      fireside_call_graph_add_costs (draft, node, draft->self_costs + node * n_runs);
      if (node == FIRESIDE_ROOT)
        break;

      draft->nodes[parent].n_children++;
      draft->nodes[parent].tag = MAX (draft->nodes[parent].tag, draft->nodes[node].tag + 1);
      for (guint run = 0; run < n_runs; run++)
        draft->totals[parent * n_runs + run] += draft->totals[node * n_runs + run];
      for (guint shape = 0; shape < n_shapes; shape++)
        draft->widths[parent * n_shapes + shape] += draft->widths[node * n_shapes + shape];
    }
}

/* The nodes in their final order: the root, and then each node's children in turn. A node's
 * first_child then says where its own are. */
static guint32 *
order_nodes (FiresideCallGraph *draft)
{
  guint32 *order = fireside_bulk_new0 (guint32, draft->n_nodes);
  guint32 end = 1;

  for (guint32 node = 0; node < draft->n_nodes; node++)
    {
      end += draft->nodes[node].n_children;
      draft->nodes[node].first_child = end;
    }
  for (guint32 node = draft->n_nodes; node-- > 1;)
    order[--draft->nodes[draft->nodes[node].parent].first_child] = node;

  for (guint32 node = 0; node < draft->n_nodes; node++)
    if (draft->nodes[node].n_children > 1)
      fireside_call_graph_sort_siblings (draft, order + draft->nodes[node].first_child,
                                         draft->nodes[node].n_children);
  return order;
}

FiresideCallGraph *
fireside_call_graph_new_from_stacks (FiresideCatalog *catalog,
                                     const FiresideRun *runs,
                                     FiresideStackSet *const *sets,
                                     guint n_runs,
                                     GCancellable *cancellable,
                                     GError **error)
{
  g_autoptr (FiresideCallGraph) draft = fireside_call_graph_new (catalog, runs, n_runs, NULL);
  g_autofree guint32 *order = NULL;
  FiresideCallGraph *self;

  draft_stacks (draft, sets);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  add_up (draft);
  order = order_nodes (draft);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  self = fireside_call_graph_new (catalog, runs, n_runs, NULL);
  self->max_depth = draft->nodes[FIRESIDE_ROOT].tag;
  fireside_call_graph_take_in_order (self, draft, order);

  for (guint32 node = 0; node < self->n_nodes; node++)
    for (guint32 i = 0; i < self->nodes[node].n_children; i++)
      self->nodes[self->nodes[node].first_child + i].parent = node;
  return self;
}
