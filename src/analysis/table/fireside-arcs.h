/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/table/fireside-function-table.h"
#include "analysis/tree/fireside-call-tree.h"

/* Holds the arcs of some runs between the entries of a catalog, with duplicates merged, and indexed
 * by caller and by callee. It never changes, and any thread may read it and its fields. */

typedef enum
{
  FIRESIDE_CALLER,
  FIRESIDE_CALLEE,
} FiresideEnd;

typedef struct
{
  guint n_runs;
  guint32 n_arcs;
  guint32 *ends[2];    /* by FiresideEnd, the entry of each arc */
  FiresideCost *costs; /* n_runs per arc; 0 in a run without the arc */
  gint64 *calls;       /* n_runs per arc; 0 in a run without the arc */

  /*< private >*/
  FiresideCost *steps; /* by run, the greatest common divisor of its costs */
  guint32 *starts[2];
  guint32 *sorted[2];
} FiresideArcs;

/* Collects the arcs of @n_runs of the catalog's runs, from @first_run on. @runs has all of the
 * catalog's runs. */
FiresideArcs *fireside_arcs_new (FiresideCatalog *catalog,
                                 const FiresideRun *runs,
                                 guint first_run,
                                 guint n_runs);

/* Collects the calls in a top-down tree, whose numbers are unknown. A call that recurs counts once
 * per stack. If @kept is given, it has a flag per entry, and the arcs are instead the *detours*:
 * the ways from one kept entry to the next that lead through others. */
FiresideArcs *fireside_arcs_new_from_tree (const FiresideCallTree *tree, const guint8 *kept);

/* Makes arcs without figures between @n_entries nodes of any kind, and takes ownership of @callers
 * and @callees. */
FiresideArcs *fireside_arcs_new_bare (guint32 *callers,
                                      guint32 *callees,
                                      guint32 n_arcs,
                                      guint n_entries);

FiresideArcs *fireside_arcs_ref (FiresideArcs *self);
void fireside_arcs_unref (FiresideArcs *self);

/* Returns the arcs that have @entry at their @end. */
static inline const guint32 *
fireside_arcs_get (const FiresideArcs *self, FiresideEnd end, guint32 entry, guint32 *n_arcs)
{
  *n_arcs = self->starts[end][entry + 1] - self->starts[end][entry];
  return self->sorted[end] + self->starts[end][entry];
}

/* Finds the cycles (strongly connected components) among the first @n_entries entries. Returns a
 * number per entry: two entries have the same number exactly if each can reach the other, and a
 * caller's number is never greater than its callee's. Free with g_free(). */
guint32 *fireside_arcs_find_cycles (const FiresideArcs *self, guint n_entries);

/* Returns the part of @total, the total of @entry in @run, that the calls to @entry do not account
 * for. A thread starts with such cost: clone() is called for a few instructions, and then returns
 * in another thread, where it calls everything. The result is 0 if the cost of a call is unknown,
 * or if rounding can explain the gap. */
FiresideCost fireside_arcs_get_uncalled_cost (const FiresideArcs *self,
                                              guint32 entry,
                                              guint run,
                                              FiresideCost total);

/* Returns a lazy call tree that follows the arcs with the files' own figures, and stops where a
 * function recurs. A node's cost need not be part of its parent's, so the tree cannot be drawn as a
 * flame graph. */
FiresideCallTree *fireside_arcs_walk (FiresideArcs *self,
                                      FiresideFunctionTable *table,
                                      const FiresideRun *runs,
                                      gboolean inverted);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideArcs, fireside_arcs_unref)
