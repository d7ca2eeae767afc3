/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/fireside-sandwich.h"

#include <glib/gi18n.h>

#include "analysis/tree/fireside-call-tree-private.h"
#include "base/fireside-error.h"

/* Each stack through @entry, cut off above or below its outermost call. */
static FiresideStackSet *
cut_stacks (const FiresideCallTree *tree, guint run, guint32 entry, FiresideEnd end)
{
  FiresideStackSet *stacks = fireside_stack_set_new (tree->n_nodes);
  g_autofree guint8 *is_under = g_new0 (guint8, tree->n_nodes);

  for (guint32 node = 1; node < tree->n_nodes; node++)
    {
      guint32 parent = tree->nodes[node].parent;
      gboolean is_outermost = !is_under[parent] && tree->nodes[node].entry == entry;

      is_under[node] = is_under[parent] || is_outermost;
      stacks->parents[node] = is_outermost && end == FIRESIDE_CALLEE ? FIRESIDE_ROOT : parent;
      stacks->entries[node] = tree->nodes[node].entry;
      if (end == FIRESIDE_CALLEE && is_under[node])
        stacks->costs[node] = fireside_call_tree_get_self (tree, node, run);
      else if (is_outermost)
        stacks->costs[node] = fireside_call_tree_get_total (tree, node, run);
    }
  return stacks;
}

FiresideCallTree *
fireside_make_sandwich (FiresideAnalysis *analysis,
                        guint32 entry,
                        FiresideEnd end,
                        GCancellable *cancellable,
                        GError **error)
{
  const FiresideCallTree *whole = fireside_analysis_get_tree (analysis);
  g_autoptr (GPtrArray) sets =
      g_ptr_array_new_with_free_func ((GDestroyNotify) fireside_stack_set_free);
  g_autoptr (FiresideCallTree) part = NULL;
  FiresideCallTree *tree;

  if (!fireside_evidence_has_callers (fireside_analysis_get_evidence (analysis)))
    {
      g_set_error_literal (error, FIRESIDE_ERROR, FIRESIDE_ERROR_QUERY,
                           _ ("This report does not say who calls whom."));
      return NULL;
    }

  for (guint run = 0; run < whole->n_runs; run++)
    g_ptr_array_add (sets, cut_stacks (whole, run, entry, end));
  part = fireside_call_tree_new_from_stacks (whole->catalog, whole->runs, sets);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  tree = end == FIRESIDE_CALLER ? fireside_call_tree_new_inverted (part, cancellable)
                                : g_steal_pointer (&part);
  tree->kind = FIRESIDE_TREE_SANDWICH;
  return tree;
}
