/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/common/fireside-indented-tree.h"

/* A row whose children may still follow. */
typedef struct
{
  guint indentation;
  guint32 stack;
  FiresideTreeCost costs[FIRESIDE_MAX_TREE_METRICS];
  FiresideCost of_children[FIRESIDE_MAX_TREE_METRICS];
} Row;

struct _FiresideIndentedTree
{
  FiresideBuilder *builder;
  guint32 metrics[FIRESIDE_MAX_TREE_METRICS];
  guint n_metrics;
  guint32 thread;
  GArray *open;
};

FiresideIndentedTree *
fireside_indented_tree_new (FiresideBuilder *builder, const guint32 *metrics, guint n_metrics)
{
  FiresideIndentedTree *self = g_new0 (FiresideIndentedTree, 1);

  self->builder = builder;
  self->n_metrics = MIN (n_metrics, FIRESIDE_MAX_TREE_METRICS);
  self->thread = FIRESIDE_NONE;
  self->open = g_array_new (FALSE, FALSE, sizeof (Row));
  for (guint i = 0; i < self->n_metrics; i++)
    self->metrics[i] = metrics[i];
  return self;
}

static Row *
get_innermost (FiresideIndentedTree *self)
{
  return self->open->len > 0 ? &g_array_index (self->open, Row, self->open->len - 1) : NULL;
}

/* Costs are kept within the limit, which the builder refuses, so that none of this overflows. */
static FiresideCost
add (FiresideCost a, FiresideCost b)
{
  return CLAMP (a + b, 0, FIRESIDE_COST_LIMIT - 1);
}

static void
add_sample (FiresideIndentedTree *self, guint metric, guint32 stack, FiresideCost cost)
{
  if (cost > 0)
    fireside_builder_add_sample (self->builder, self->metrics[metric],
                                 (FiresideSample){ stack, self->thread, FIRESIDE_UNKNOWN }, &cost);
}

static guint32
push_unlisted (FiresideIndentedTree *self, guint32 stack)
{
  FiresideFunctionInfo info = { fireside_span ("[not listed]"), .kind = FIRESIDE_KIND_GROUP };

  return fireside_builder_push (self->builder, stack,
                                fireside_builder_add_function (self->builder, &info), 0);
}

static void
close_row (FiresideIndentedTree *self)
{
  Row row = *get_innermost (self);
  Row *parent;

  g_array_set_size (self->open, self->open->len - 1);
  parent = get_innermost (self);
  for (guint i = 0; i < self->n_metrics; i++)
    {
      const FiresideTreeCost *cost = &row.costs[i];
      FiresideCost total = CLAMP (cost->total, 0, FIRESIDE_COST_LIMIT - 1);
      FiresideCost own = cost->self != FIRESIDE_UNKNOWN
                             ? CLAMP (cost->self, 0, FIRESIDE_COST_LIMIT - 1)
                             : MAX (total - row.of_children[i], 0);
      FiresideCost listed = add (own, row.of_children[i]);
      gboolean leaves_out = total - listed > cost->rounding;

      add_sample (self, i, row.stack, own);
      if (leaves_out)
        add_sample (self, i, push_unlisted (self, row.stack), total - listed);

      /* The rounding of every row below this one may lie in its figure. */
      if (parent != NULL)
        {
          parent->of_children[i] = add (parent->of_children[i], leaves_out ? total : listed);
          parent->costs[i].rounding = add (parent->costs[i].rounding, cost->rounding);
        }
    }
}

void
fireside_indented_tree_start_thread (FiresideIndentedTree *self, guint32 thread)
{
  while (self->open->len > 0)
    close_row (self);
  self->thread = thread;
}

void
fireside_indented_tree_free (FiresideIndentedTree *self)
{
  fireside_indented_tree_start_thread (self, FIRESIDE_NONE);
  g_array_unref (self->open);
  g_free (self);
}

void
fireside_indented_tree_add (FiresideIndentedTree *self,
                            guint indentation,
                            FiresideFrame frame,
                            const FiresideTreeCost *costs)
{
  Row row = { indentation };

  while (self->open->len > 0 && get_innermost (self)->indentation >= indentation)
    close_row (self);

  row.stack = fireside_builder_push (
      self->builder, self->open->len > 0 ? get_innermost (self)->stack : FIRESIDE_ROOT,
      frame.function, frame.location);
  for (guint i = 0; i < self->n_metrics; i++)
    row.costs[i] = (FiresideTreeCost){ costs[i].self, costs[i].total, add (0, costs[i].rounding) };

  /* The builder refuses a deeper tree anyway. */
  if (self->open->len <= FIRESIDE_MAX_DEPTH)
    g_array_append_val (self->open, row);
}
