/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Makes the complete, top-down call tree from the stacks of each run.
 *
 * The runs' stack sets are joined into one and merged (see fireside-merge.c), so that a stack which
 * several runs have becomes one node. Each frame's cost is then added to its node's self cost, in
 * the column of its own run. Last, one backward pass over the nodes works out the totals. */

#include "analysis/tree/fireside-call-tree-private.h"

/* Returns a FiresideInlining for each frame, or NULL if none is inlined. A frame that was folded
 * says nothing about the node that it is in. */
static guint8 *
list_inlinings (FiresideStackSet *set, FiresideCatalog *catalog)
{
  guint8 *inlinings = g_steal_pointer (&set->inlined);
  guint n_functions = fireside_catalog_get_n_functions (catalog);

  for (guint32 frame = 0; inlinings != NULL && frame < set->n_frames; frame++)
    if (set->entries[frame] < n_functions)
      inlinings[frame] = inlinings[frame] ? FIRESIDE_INLINED : FIRESIDE_CALLED;
    else
      inlinings[frame] = 0;
  return inlinings;
}

static void
add_stacks (FiresideCallTree *self, GPtrArray *sets)
{
  g_autofree guint32 *ends = g_new0 (guint32, self->n_runs);
  g_autoptr (FiresideStackSet) all = g_ptr_array_steal_index (sets, 0);
  g_autofree guint32 *nodes = NULL;
  g_autofree guint8 *inlinings = NULL;

  g_clear_pointer (&all->samples, g_free);
  ends[0] = all->n_frames;
  for (guint run = 1; run < self->n_runs; run++)
    {
      g_autoptr (FiresideStackSet) set = g_ptr_array_steal_index (sets, 0);

      fireside_stack_set_append (all, set);
      ends[run] = all->n_frames;
    }

  inlinings = list_inlinings (all, self->catalog);
  nodes = fireside_call_tree_merge (self, all);
  for (guint32 run = 0, frame = 0; run < self->n_runs; run++)
    for (; frame < ends[run]; frame++)
      if (all->costs[frame] != 0)
        self->self_costs[(gsize) nodes[frame] * self->n_runs + run] += all->costs[frame];

  for (guint32 frame = 1; inlinings != NULL && frame < all->n_frames; frame++)
    if (nodes[frame] != FIRESIDE_NONE)
      self->nodes[nodes[frame]].inlining |= inlinings[frame];
}

/* Works out totals and widths, and sorts each node's children by width. Children have greater ids
 * than their parent, so a backward loop has finished them by the time that it reaches the
 * parent. */
static void
add_up (FiresideCallTree *self)
{
  gsize n_runs = self->n_runs;
  gsize n_sizings = self->n_sizings;

  for (guint32 node = self->n_nodes; node-- > 0;)
    {
      const FiresideNode *links = &self->nodes[node];

      if (fireside_call_tree_has_self_cost (self, node))
        fireside_call_tree_add_costs (self, node, self->self_costs + node * n_runs);
      if (links->n_children > 1)
        fireside_call_tree_sort_children (self, node);

      for (guint32 child = links->first_child; child < links->first_child + links->n_children;
           child++)
        {
          for (guint run = 0; run < n_runs; run++)
            self->totals[node * n_runs + run] += self->totals[child * n_runs + run];
          for (guint sizing = 0; sizing < n_sizings; sizing++)
            self->widths[node * n_sizings + sizing] += self->widths[child * n_sizings + sizing];
        }
    }
}

FiresideCallTree *
fireside_call_tree_new_from_stacks (FiresideCatalog *catalog,
                                    const FiresideRun *runs,
                                    GPtrArray *sets)
{
  FiresideCallTree *self = fireside_call_tree_new (catalog, runs, sets->len, NULL);

  add_stacks (self, sets);
  add_up (self);
  return self;
}
