/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/table/fireside-function-table-private.h"

#include "analysis/query/fireside-timing.h"

/* A walk jumps about in memory, so it asks for each frame this many steps before it gets there. */
#define LOOK_AHEAD 24

/* A frame on the path from the root to the frame that a walk has reached. */
typedef struct
{
  guint32 frame;
  guint32 leaf;   /* the innermost entry so far, which a folded frame stands for */
  guint32 waiter; /* FIRESIDE_NONE unless the metric has waits */
  gboolean is_outermost;

  /* These are what the walk had counted before it reached the frame. */
  FiresideCost cost;
  guint32 n_costly;
} Visit;

/* A depth-first walk over a stack set. A frame's total is the cost that the walk counts between
 * entering the frame and leaving it. Only the outermost frame of a row adds that to the row, so
 * recursion counts once. */
typedef struct
{
  FiresideFunctionTable *table;
  guint run;
  const FiresideStackSet *stacks;
  gboolean has_waits;
  guint8 *is_on_path; /* by row */
  FiresideCost cost;
  guint32 n_costly; /* counts frames, since costs may cancel out */
} Walk;

static inline FiresideFigures *
get_figures (Walk *walk, guint32 entry)
{
  return fireside_function_table_at (
      walk->table, fireside_function_table_row_of (walk->table, entry), walk->run);
}

static inline void
add_self (Walk *walk, const Visit *visit)
{
  FiresideFunctionTable *self = walk->table;
  guint32 owner = visit->leaf;

  /* Every wait ends in the same few frames of the system, so it counts as the self cost of the
   * function that waits. */
  if (visit->waiter != FIRESIDE_NONE
      && fireside_is_wait_leaf (fireside_catalog_get (self->catalog, owner)))
    owner = visit->waiter;

  get_figures (walk, owner)->self += walk->stacks->costs[visit->frame];
  walk->cost += walk->stacks->costs[visit->frame];
  walk->n_costly++;
}

static inline Visit
enter (Walk *walk, const Visit *parent, guint32 frame)
{
  FiresideFunctionTable *self = walk->table;
  const FiresideStackSet *stacks = walk->stacks;
  guint32 entry = stacks->entries[frame];
  Visit visit = { frame, parent->leaf, parent->waiter, FALSE, walk->cost, walk->n_costly };

  if (entry != FIRESIDE_NONE)
    {
      visit.leaf = entry;
      visit.is_outermost = !walk->is_on_path[fireside_function_table_row_of (self, entry)];
      walk->is_on_path[fireside_function_table_row_of (self, entry)] = TRUE;
      if (walk->has_waits && fireside_is_likelier_waiter (self->catalog, entry, visit.waiter))
        visit.waiter = entry;
    }

  if (visit.leaf != FIRESIDE_NONE && stacks->costs[frame] != 0)
    add_self (walk, &visit);
  if (visit.leaf != FIRESIDE_NONE && stacks->samples != NULL && stacks->samples[frame] != 0)
    get_figures (walk, visit.leaf)->samples += stacks->samples[frame];
  return visit;
}

static inline void
leave (Walk *walk, const Visit *visit)
{
  FiresideFunctionTable *self = walk->table;
  guint32 entry = walk->stacks->entries[visit->frame];
  gboolean is_inlined = walk->stacks->inlined != NULL && walk->stacks->inlined[visit->frame];
  FiresideFigures *figures;

  if (visit->is_outermost)
    walk->is_on_path[fireside_function_table_row_of (self, entry)] = FALSE;
  if (entry == FIRESIDE_NONE || walk->n_costly == visit->n_costly)
    return;

  figures = get_figures (walk, entry);
  figures->is_present = TRUE;
  figures->total_max = figures->total += visit->is_outermost ? walk->cost - visit->cost : 0;
  if (self->grouping == FIRESIDE_BY_FUNCTION)
    {
      figures->inlining |= is_inlined ? FIRESIDE_INLINED : FIRESIDE_CALLED;
      self->has_inlining |= is_inlined;
    }
}

static void
walk_stacks (Walk *walk)
{
  const FiresideStackSet *stacks = walk->stacks;
  g_autofree guint32 *order = fireside_order_depth_first (stacks->parents, stacks->n_frames, NULL);
  g_autofree Visit *path = g_new (Visit, stacks->n_frames);
  Visit *top = path;

  *top = (Visit){ FIRESIDE_ROOT, FIRESIDE_NONE, FIRESIDE_NONE };
  for (guint32 i = 1; i < stacks->n_frames; i++, top++)
    {
      fireside_stack_set_prefetch (stacks, order[MIN (i + LOOK_AHEAD, stacks->n_frames - 1)]);
      for (; top > path && top->frame != stacks->parents[order[i]]; top--)
        leave (walk, top);
      top[1] = enter (walk, top, order[i]);
    }
  for (; top > path; top--)
    leave (walk, top);
}

void
fireside_function_table_add_stacks (FiresideFunctionTable *self,
                                    guint run,
                                    const FiresideRun *source,
                                    const FiresideStackSet *stacks)
{
  g_autofree guint8 *is_on_path = g_new0 (guint8, self->n_entries);
  gboolean has_callers = source->metric->evidence != FIRESIDE_EVIDENCE_FLAT;

  self->has_self = TRUE;
  self->has_total |= has_callers;
  walk_stacks (
      &(Walk){ self, run, stacks, fireside_metric_has_waits (source->metric), is_on_path });

  /* Without callers, a total is at least the self cost, and could be the whole. */
  for (guint32 entry = 0; !has_callers && entry < self->n_entries; entry++)
    if (fireside_function_table_at (self, entry, run)->is_present)
      fireside_function_table_at (self, entry, run)->total_max = source->total;

  /* Threads have figures, but are no rows. */
  for (guint32 entry = fireside_catalog_get_n_functions (self->catalog); entry < self->n_entries;
       entry++)
    fireside_function_table_at (self, entry, run)->is_present &=
        !fireside_catalog_is_thread (self->catalog, entry);
}
