/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Makes the complete, top-down call graph from the stacks of each run. */

#include "analysis/fireside-call-graph-private.h"

/* Pushes the stacks that have cost onto @tree, and returns where each frame went. */
static guint32 *
merge (FiresideStackTree *tree, const FiresideStackSet *set)
{
  g_autofree guint8 *is_needed = g_new0 (guint8, set->n_frames);
  guint32 *merged = g_new0 (guint32, set->n_frames);

  for (guint32 frame = set->n_frames; frame-- > 1;)
    if (is_needed[frame] || set->costs[frame] != 0)
      is_needed[frame] = is_needed[set->parents[frame]] = TRUE;

  for (guint32 frame = 1; frame < set->n_frames; frame++)
    {
      if (!is_needed[frame])
        continue;

      merged[frame] = merged[set->parents[frame]];
      if (set->entries[frame] != FIRESIDE_NONE)
        merged[frame] = fireside_stack_tree_push (tree, merged[frame], set->entries[frame], 0);
    }
  return merged;
}

static void
draft_stacks (FiresideCallGraph *draft, FiresideStackSet *const *sets)
{
  g_autoptr (GPtrArray) merged = g_ptr_array_new_with_free_func (g_free);
  g_auto (FiresideStackTree) tree;

  fireside_stack_tree_init (&tree);
  for (guint run = 0; run < draft->n_runs; run++)
    g_ptr_array_add (merged, merge (&tree, sets[run]));
  fireside_stack_tree_seal (&tree);

  fireside_call_graph_append (draft, tree.n_stacks);
  for (guint32 node = 1; node < tree.n_stacks; node++)
    draft->nodes[node] =
        (FiresideNode){ .parent = tree.stacks[node].parent, .entry = tree.stacks[node].function };

  for (guint run = 0; run < draft->n_runs; run++)
    {
      const guint32 *nodes = merged->pdata[run];

      for (guint32 frame = 0; frame < sets[run]->n_frames; frame++)
        draft->self_costs[(gsize) nodes[frame] * draft->n_runs + run] += sets[run]->costs[frame];
    }
}

/* Works out totals and widths, and counts children. */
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
      for (guint run = 0; run < n_runs; run++)
        draft->totals[parent * n_runs + run] += draft->totals[node * n_runs + run];
      for (guint shape = 0; shape < n_shapes; shape++)
        draft->widths[parent * n_shapes + shape] += draft->widths[node * n_shapes + shape];
    }
}

/* Lists the nodes family by family. Each node's first_child then says where its own are listed. */
static guint32 *
list_children (FiresideCallGraph *draft)
{
  guint32 *children = g_new (guint32, draft->n_nodes);
  guint32 end = 0;

  for (guint32 node = 0; node < draft->n_nodes; node++)
    {
      end += draft->nodes[node].n_children;
      draft->nodes[node].first_child = end;
    }
  for (guint32 node = draft->n_nodes; node-- > 1;)
    children[--draft->nodes[draft->nodes[node].parent].first_child] = node;
  return children;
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
  g_autofree guint32 *children = NULL;
  FiresideCallGraph *self;
  FiresideWalk walk;
  guint depth = 0;

  draft_stacks (draft, sets);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  add_up (draft);
  children = list_children (draft);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  self = fireside_call_graph_new (catalog, runs, n_runs, NULL);
  fireside_call_graph_append_root (self, draft, draft->n_nodes);

  /* Depth first, so that a chain of calls lies together in memory, in both graphs. */
  walk = (FiresideWalk){ self };
  do
    {
      const FiresideNode *node = &self->nodes[walk.node];

      if (walk.leaving)
        {
          depth--;
        }
      else
        {
          self->max_depth = MAX (self->max_depth, depth);
          depth++;
          fireside_call_graph_adopt (self, walk.node, draft, children + node->first_child,
                                     node->n_children);
        }
    }
  while (fireside_walk_next (&walk));

  return self;
}
