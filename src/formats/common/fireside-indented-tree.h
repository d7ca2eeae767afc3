/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-builder.h"

/* Turns a call tree that is printed as rows, parents first, into stacks. A row's parent is the
 * nearest one above it with less indentation. It belongs to the builder's thread. */
typedef struct _FiresideIndentedTree FiresideIndentedTree;

#define FIRESIDE_MAX_TREE_METRICS 8

/* A row gives its self cost, its total or both, and the other is FIRESIDE_UNKNOWN. */
typedef struct
{
  FiresideCost self;
  FiresideCost total;
  FiresideCost rounding; /* how far either may be from the truth */
} FiresideTreeCost;

/* Each of the @metrics has stacks, and shares its samples with no other. */
FiresideIndentedTree *fireside_indented_tree_new (FiresideBuilder *builder,
                                                  const guint32 *metrics,
                                                  guint n_metrics);

/* Adds the costs of the rows that are still open. */
void fireside_indented_tree_free (FiresideIndentedTree *self);

/* Ends all rows. Those that follow belong to @thread, which may be FIRESIDE_NONE. */
void fireside_indented_tree_start_thread (FiresideIndentedTree *self, guint32 thread);

/* Adds a row with a cost for each metric. A row that is no function, such as "Total", has
 * FIRESIDE_NONE for one.
 *
 * Without a self cost, that is what the children leave of the total. With one, what they leave
 * beyond it and beyond rounding goes to a callee "[not listed]". */
void fireside_indented_tree_add (FiresideIndentedTree *self,
                                 guint indentation,
                                 FiresideFrame frame,
                                 const FiresideTreeCost *costs);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideIndentedTree, fireside_indented_tree_free)
