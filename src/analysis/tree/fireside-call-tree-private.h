/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gio/gio.h>

#include "analysis/tree/fireside-call-tree.h"
#include "analysis/tree/fireside-stack-set.h"

/* This header is for the code that builds call trees. */

/* An expander works out the children of a lazy tree's nodes. Each kind of lazy tree has it as the
 * first member of its own state. */
struct _FiresideExpander
{
  /* Works out the children of @node, and adds them to @tree. */
  void (*expand) (FiresideExpander *self, FiresideCallTree *tree, guint32 node);
  gint64 (*get_calls) (FiresideExpander *self, guint32 tag, guint run);
  void (*free) (FiresideExpander *self);
};

/* Makes a tree with no nodes, not even a root. It takes ownership of @expander, which may be
 * NULL. */
FiresideCallTree *fireside_call_tree_new (FiresideCatalog *catalog,
                                          const FiresideRun *runs,
                                          guint n_runs,
                                          FiresideExpander *expander);

/* Makes a top-down tree, and consumes @sets, which has a FiresideStackSet per run. Stacks without
 * cost are left out. */
FiresideCallTree *fireside_call_tree_new_from_stacks (FiresideCatalog *catalog,
                                                      const FiresideRun *runs,
                                                      GPtrArray *sets);

/* Fills an empty tree with the distinct stacks of @set, unsorted and without costs. This consumes
 * the set's parents and entries, and leaves its costs. Returns the node of each frame, or
 * FIRESIDE_NONE for a frame with no cost at or under it. */
guint32 *fireside_call_tree_merge (FiresideCallTree *tree, FiresideStackSet *set);

/* Makes a lazy tree with the leaves of @top_down next to its root, and their callers under them. */
FiresideCallTree *fireside_call_tree_new_inverted (FiresideCallTree *top_down,
                                                   GCancellable *cancellable);

/* Adds @count nodes with no children and no cost, and returns the first. */
guint32 fireside_call_tree_append (FiresideCallTree *self, guint32 count);

/* Hands ownership of @nodes to an empty tree. Their costs start at zero. */
void fireside_call_tree_take_nodes (FiresideCallTree *self, FiresideNode *nodes, guint32 n_nodes);

/* Adds a copy of a node of @other. */
void fireside_call_tree_append_copy (FiresideCallTree *self,
                                     guint32 parent,
                                     const FiresideCallTree *other,
                                     guint32 node);

/* Adds a stack's @costs, one per run, to the node's totals and widths. */
void fireside_call_tree_add_costs (FiresideCallTree *self, guint32 node, const FiresideCost *costs);

/* Sorts the children of @parent, widest first, which changes their ids. */
void fireside_call_tree_sort_children (FiresideCallTree *self, guint32 parent);

/* Moves all nodes of @draft into @self as the sorted children of @parent, and empties @draft. */
void fireside_call_tree_adopt_all (FiresideCallTree *self, guint32 parent, FiresideCallTree *draft);

static inline gboolean
fireside_call_tree_has_self_cost (const FiresideCallTree *self, guint32 node)
{
  gboolean has_any = FALSE;

  for (guint run = 0; run < self->n_runs; run++)
    has_any |= fireside_call_tree_get_self (self, node, run) != 0;
  return has_any;
}
