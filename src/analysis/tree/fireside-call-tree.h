/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/catalog/fireside-catalog.h"
#include "analysis/catalog/fireside-run.h"

/* A tree of calls with a cost column per run. A node's id is greater than its parent's, and its
 * children have consecutive ids, widest first and the cost that is not listed last. The root is
 * FIRESIDE_ROOT and has no entry.
 *
 * A top-down tree is complete and never changes, so any thread may read it. Its groups of siblings
 * lie in a depth-first order of their parents, and a node's tag is its depth.
 *
 * An inverted tree, or a walk along arcs, can be far larger than its profile. These are *lazy*:
 * they grow when children are asked for, and so belong to one thread at a time. Ids stay valid as
 * they do, pointers do not. The fields may be read directly. */
typedef struct _FiresideCallTree FiresideCallTree;

/* Which costs give the frames their widths. A single run has only the first. */
typedef enum
{
  FIRESIDE_SIZE_BY_ALL, /* of each stack, the larger side; no other sizing is ever wider */
  FIRESIDE_SIZE_BY_BASE,
  FIRESIDE_SIZE_BY_NEW,
  FIRESIDE_SIZE_BY_CHANGES, /* of each stack, the difference between the sides */
  FIRESIDE_N_SIZINGS,
} FiresideSizing;

/* How the frames that a node or a row adds up came about. It is 0 where that is not known. */
typedef enum
{
  FIRESIDE_CALLED = 1 << 0,
  FIRESIDE_INLINED = 1 << 1,
  FIRESIDE_PARTLY_INLINED = FIRESIDE_CALLED | FIRESIDE_INLINED,
} FiresideInlining;

/* Returns the word for JSON and CSV, or NULL unless some frames are inlined. */
static inline const char *
fireside_inlining_to_string (FiresideInlining inlining)
{
  if (inlining == FIRESIDE_PARTLY_INLINED)
    return "partly";
  return inlining == FIRESIDE_INLINED ? "always" : NULL;
}

typedef struct
{
  guint32 parent;
  guint32 entry;
  guint32 first_child;
  guint32 n_children; /* FIRESIDE_NONE while there are some, but they are not worked out */
  guint32 tag;        /* for the use of whatever made the tree */
  FiresideInlining inlining;
} FiresideNode;

typedef enum
{
  FIRESIDE_TREE_WHOLE,    /* all stacks, merged */
  FIRESIDE_TREE_ARC_WALK, /* follows the arcs of a report, so children need not add up */
  FIRESIDE_TREE_SANDWICH, /* the callers or the callees of one function */
  FIRESIDE_TREE_CHART,    /* the stacks of one thread, in the order of time */
} FiresideTreeKind;

typedef struct _FiresideExpander FiresideExpander;

struct _FiresideCallTree
{
  FiresideCatalog *catalog;
  FiresideRun *runs;
  guint n_runs;
  guint n_sizings;
  guint max_depth; /* no node lies deeper; the root is at 0 */
  FiresideTreeKind kind;
  gboolean inverted; /* whether the children of a node are its callers */

  guint32 n_nodes;
  FiresideNode *nodes;
  FiresideCost *self_costs;
  FiresideCost *totals;
  double *widths;

  /* In a chart, when each node begins, in seconds; else NULL. Its children are in that order. */
  GArray *starts;

  /* How many steps growing has taken so far, for callers with a budget. */
  guint64 work;

  /*< private >*/
  gsize capacity;
  guint32 unlisted;
  FiresideExpander *expander;
};

FiresideCallTree *fireside_call_tree_ref (FiresideCallTree *self);
void fireside_call_tree_unref (FiresideCallTree *self);

/* Returns the id of the first child. */
guint32 fireside_call_tree_get_children (FiresideCallTree *self, guint32 node, guint32 *n_children);

/* The child with @entry, or FIRESIDE_NONE. */
guint32 fireside_call_tree_find_child (FiresideCallTree *self, guint32 node, guint32 entry);

/* The widest node with @entry among those worked out so far, or FIRESIDE_NONE. */
guint32 fireside_call_tree_find_widest (const FiresideCallTree *self, guint32 entry);

guint fireside_call_tree_get_depth (const FiresideCallTree *self, guint32 node);

/* The entries from the root's child down to @node. */
GArray *fireside_call_tree_get_path (const FiresideCallTree *self, guint32 node);

/* The distance from its parent's left edge to that of @node. */
double fireside_call_tree_get_offset (const FiresideCallTree *self,
                                      guint32 node,
                                      FiresideSizing sizing);

/* Whether the node's entry is also that of one of its ancestors. */
gboolean fireside_call_tree_is_recursive (const FiresideCallTree *self, guint32 node);

/* The node's total on one side of a comparison, on the scale of the widths. */
double fireside_call_tree_get_side (const FiresideCallTree *self, guint32 node, FiresideSide side);

/* How often the node's parent called it, where the tree follows arcs; else FIRESIDE_UNKNOWN. */
gint64 fireside_call_tree_get_calls (const FiresideCallTree *self, guint32 node, guint run);

/* Whether the tree shows only a part of the profile. Its root then stands for nothing, and is not
 * drawn. */
static inline gboolean
fireside_call_tree_is_excerpt (const FiresideCallTree *self)
{
  return self->kind == FIRESIDE_TREE_SANDWICH || self->kind == FIRESIDE_TREE_CHART;
}

static inline gboolean
fireside_call_tree_has_children (const FiresideCallTree *self, guint32 node)
{
  return self->nodes[node].n_children != 0;
}

static inline FiresideCost
fireside_call_tree_get_self (const FiresideCallTree *self, guint32 node, guint run)
{
  return self->self_costs[(gsize) node * self->n_runs + run];
}

static inline FiresideCost
fireside_call_tree_get_total (const FiresideCallTree *self, guint32 node, guint run)
{
  return self->totals[(gsize) node * self->n_runs + run];
}

/* The sum of the magnitudes of the self costs at and under the node, times the runs' factors. */
static inline double
fireside_call_tree_get_width (const FiresideCallTree *self, guint32 node, FiresideSizing sizing)
{
  return self->widths[(gsize) node * self->n_sizings + (self->n_sizings > 1 ? sizing : 0)];
}

/* A depth-first walk over the nodes under the root, which meets each on the way down and again on
 * the way up. Start it as { tree }. It passes over children that are not worked out. */
typedef struct
{
  const FiresideCallTree *tree;
  guint32 node;
  gboolean leaving; /* set it on the way down to skip the children and the way up */
} FiresideWalk;

static inline gboolean
fireside_walk_next (FiresideWalk *walk)
{
  const FiresideNode *node = &walk->tree->nodes[walk->node];
  const FiresideNode *parent = &walk->tree->nodes[node->parent];

  if (!walk->leaving)
    {
      if (node->n_children == 0 || node->n_children == FIRESIDE_NONE)
        walk->leaving = TRUE;
      else
        walk->node = node->first_child;
    }
  else if (walk->node + 1 < parent->first_child + parent->n_children)
    {
      walk->node++;
      walk->leaving = FALSE;
    }
  else
    {
      walk->node = node->parent;
    }
  return walk->node != FIRESIDE_ROOT;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideCallTree, fireside_call_tree_unref)
