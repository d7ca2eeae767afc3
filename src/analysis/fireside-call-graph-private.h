/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gio/gio.h>

#include "analysis/fireside-call-graph.h"
#include "analysis/fireside-stack-set.h"

/* For the makers of call graphs. They put nodes into a draft in any order, and the real graph
 * takes them in sorted families. */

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

/* Merges one set of stacks per run. Stacks without cost are left out. */
FiresideCallGraph *fireside_call_graph_new_from_stacks (FiresideCatalog *catalog,
                                                        const FiresideRun *runs,
                                                        FiresideStackSet *const *sets,
                                                        guint n_runs,
                                                        GCancellable *cancellable,
                                                        GError **error);

/* A lazy graph with the leaves of @top_down next to its root, and their callers under them. */
FiresideCallGraph *fireside_call_graph_new_inverted (FiresideCallGraph *top_down,
                                                     GCancellable *cancellable);

/* Adds @count nodes with no children and no cost, and returns the first. */
guint32 fireside_call_graph_append (FiresideCallGraph *self, guint32 count);

/* Makes room for @count more nodes. In an empty graph, their costs are then zero. */
void fireside_call_graph_reserve (FiresideCallGraph *self, gsize count);

/* Adds a copy of a node of @other. */
void fireside_call_graph_append_copy (FiresideCallGraph *self,
                                      guint32 parent,
                                      const FiresideCallGraph *other,
                                      guint32 node);

/* Adds a stack's @costs, one per run, to the node's totals and widths. */
void fireside_call_graph_add_costs (FiresideCallGraph *self,
                                    guint32 node,
                                    const FiresideCost *costs);

/* Puts the widest first. */
void fireside_call_graph_sort_siblings (const FiresideCallGraph *self,
                                        guint32 *nodes,
                                        guint32 n_nodes);

/* Sorts all nodes of @draft in under @parent, and empties it. */
void fireside_call_graph_adopt_all (FiresideCallGraph *self,
                                    guint32 parent,
                                    FiresideCallGraph *draft);

/* Fills an empty graph with the nodes of @draft in the given @order, links as they are. The draft
 * gives up its memory as it goes, and can then only be freed. */
void fireside_call_graph_take_in_order (FiresideCallGraph *self,
                                        FiresideCallGraph *draft,
                                        const guint32 *order);
