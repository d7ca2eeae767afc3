/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gio/gio.h>

#include "analysis/fireside-call-graph.h"
#include "analysis/fireside-stack-set.h"

/* For the makers of call graphs. */

/* The start of a lazy graph's own state. */
struct _FiresideExpander
{
  /* Makes @graph adopt the children of @node. */
  void (*expand) (FiresideExpander *self, FiresideCallGraph *graph, guint32 node);
  gint64 (*get_calls) (FiresideExpander *self, guint32 tag, guint run);
  void (*free) (FiresideExpander *self);
};

/* A graph with no nodes, not even a root. It takes @expander, which may be NULL. */
FiresideCallGraph *fireside_call_graph_new (FiresideCatalog *catalog,
                                            const FiresideRun *runs,
                                            guint n_runs,
                                            FiresideExpander *expander);

/* Takes a FiresideStackSet per run out of @sets. Stacks without cost are left out. */
FiresideCallGraph *fireside_call_graph_new_from_stacks (FiresideCatalog *catalog,
                                                        const FiresideRun *runs,
                                                        GPtrArray *sets,
                                                        GCancellable *cancellable,
                                                        GError **error);

/* Gives an empty graph the distinct stacks of @set, unsorted and without their costs, which are
 * all that the set keeps. Returns the node of each frame that has cost at or under it. */
guint32 *fireside_call_graph_merge (FiresideCallGraph *graph, FiresideStackSet *set);

/* A lazy graph with the leaves of @top_down next to its root, and their callers under them. */
FiresideCallGraph *fireside_call_graph_new_inverted (FiresideCallGraph *top_down,
                                                     GCancellable *cancellable);

/* Adds @count nodes with no children and no cost, and returns the first. */
guint32 fireside_call_graph_append (FiresideCallGraph *self, guint32 count);

/* Gives an empty graph @nodes, which have no cost. */
void fireside_call_graph_take_nodes (FiresideCallGraph *self, FiresideNode *nodes, guint32 n_nodes);

/* Adds a copy of a node of @other. */
void fireside_call_graph_append_copy (FiresideCallGraph *self,
                                      guint32 parent,
                                      const FiresideCallGraph *other,
                                      guint32 node);

/* Adds a stack's @costs, one per run, to the node's totals and widths. */
void fireside_call_graph_add_costs (FiresideCallGraph *self,
                                    guint32 node,
                                    const FiresideCost *costs);

/* Puts the widest first, which changes their ids. */
void fireside_call_graph_sort_children (FiresideCallGraph *self, guint32 parent);

/* Sorts all nodes of @draft in under @parent, and empties it. */
void fireside_call_graph_adopt_all (FiresideCallGraph *self,
                                    guint32 parent,
                                    FiresideCallGraph *draft);

static inline gboolean
fireside_call_graph_has_self_cost (const FiresideCallGraph *self, guint32 node)
{
  gboolean has_any = FALSE;

  for (guint run = 0; run < self->n_runs; run++)
    has_any |= fireside_call_graph_get_self (self, node, run) != 0;
  return has_any;
}
