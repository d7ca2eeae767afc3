/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "views/fireside-tree-view.h"

#include <glib/gi18n.h>

#include "views/fireside-flames.h"
#include "views/fireside-rows-picture.h"

/* A tree spends many rows on getting to the cost, so by default it has this many more than a table.
 */
#define EXTRA_ROWS 7

/* A tree that is too long even without calls below this share is folded. */
#define FOLD_FROM_SHARE 0.01

/* Unless it walks along arcs, the tree is that of the flame graph, and the two share their nodes.
 */
static gpointer
build_sheet (FiresidePresentation *presentation, GCancellable *cancellable, GError **error)
{
  FiresideAnalysis *analysis = fireside_presentation_get_analysis (presentation);
  g_autoptr (FiresideCallTree) tree = NULL;

  /* The sheet takes its columns from the table. */
  fireside_analysis_get_table (analysis);
  if (fireside_analysis_walks_arcs (analysis))
    tree = fireside_analysis_make_call_tree (
        analysis, fireside_presentation_is_on (presentation, FIRESIDE_INVERTED), cancellable,
        error);
  else if (fireside_presentation_build (presentation, &fireside_flame_tree_part, cancellable, error)
           != NULL)
    tree = fireside_call_tree_ref (
        fireside_presentation_get (presentation, &fireside_flame_tree_part));
  return tree != NULL ? fireside_sheet_new_for_tree (analysis, tree) : NULL;
}

const FiresidePart fireside_tree_sheet_part = { build_sheet, g_object_unref, FIRESIDE_INVERTED };

static GArray *
outline_as_expanded (FiresideCallTree *tree, GPtrArray *stacks)
{
  g_autoptr (GHashTable) expanded = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < stacks->len; i++)
    g_hash_table_add (expanded,
                      GUINT_TO_POINTER (fireside_named_stack_follow (stacks->pdata[i], tree)));
  return fireside_outline_new (tree, (FiresideOutlineLimits){ .expanded = expanded });
}

/* Leaves out ever wider calls until the rest fits. */
static GArray *
outline_to_fit (FiresideRows *self, FiresideCallTree *tree, gboolean may_fold, guint limit)
{
  static const double shares[] = { 0, 0.001, 0.005, 0.01, 0.02, 0.05, 0.1 };
  GArray *rows = NULL;
  guint step = 0;

  for (;; step++)
    {
      FiresideOutlineLimits limits = { .min_share = shares[step],
                                       .once_per_entry = tree->kind == FIRESIDE_TREE_ARC_WALK };
      gboolean folds = may_fold && shares[step] >= FOLD_FROM_SHARE;
      gboolean is_last = limit == 0 || step + 1 == G_N_ELEMENTS (shares);

      limits.max_rows = is_last || folds ? 0 : limit + 1;
      rows = fireside_outline_new (tree, limits);
      if (folds && rows->len > limit)
        fireside_outline_fold (rows, tree);
      if (is_last || rows->len <= limit)
        break;
      g_array_unref (rows);
    }

  if (step > 0)
    {
      g_autofree char *share = fireside_format_share (shares[step], FIRESIDE_NUMBERS_PLAIN);

      self->omission = g_strdup_printf (_ ("Calls that cost less than %s are left out."), share);
    }
  return rows;
}

static gboolean
list_rows (FiresidePresentation *presentation,
           FiresideRowLimit limit,
           FiresideRows *rows,
           GCancellable *cancellable,
           GError **error)
{
  GPtrArray *expanded = fireside_presentation_get_state (presentation)->expanded;
  guint count = limit.count + (limit.is_default && limit.count > 0 ? EXTRA_ROWS : 0);
  FiresideCallTree *tree;

  rows->sheet =
      fireside_presentation_build (presentation, &fireside_tree_sheet_part, cancellable, error);
  if (rows->sheet == NULL)
    return FALSE;

  tree = fireside_sheet_get_tree (rows->sheet);
  rows->rows =
      expanded != NULL
          ? outline_as_expanded (tree, expanded)
          : outline_to_fit (rows, tree,
                            limit.is_default
                                && !fireside_presentation_is_on (presentation, FIRESIDE_UNFOLD),
                            count);
  if (count > 0 && rows->rows->len > count)
    {
      g_autofree char *cut = fireside_describe_cut_rows (count, rows->rows->len);
      g_autofree char *narrow = rows->omission;

      rows->omission = g_strjoin (" ", cut, narrow, NULL);
      g_array_set_size (rows->rows, count);
    }
  return TRUE;
}

static void
draw (FiresidePresentation *presentation, FiresideRowLimit limit, FiresidePicture *picture)
{
  fireside_draw_rows (presentation, list_rows, limit,
                      fireside_presentation_is_on (presentation, FIRESIDE_INVERTED)
                          ? _ ("Inverted: under each function are its callers.")
                          : NULL,
                      picture);
}

static const char *
find_obstacle (FiresideAnalysis *analysis)
{
  return fireside_analysis_has_tree (analysis) ? NULL
                                               : _ ("This report does not say who calls whom.");
}

const FiresideView fireside_tree_view = {
  .id = "tree",
  .title = N_ ("Call Tree"),
  .icon_name = "fireside-tree-symbolic",
  .key = "<Control>2",
  .controls = (const char *const[]){ "inverted", "hot-path", NULL },
  .find_obstacle = find_obstacle,
  .stand_in = "bars",
  .parts = (const FiresidePart *const[]){ &fireside_tree_sheet_part, NULL },
  .is_eager = TRUE,
  .frames = &fireside_flame_tree_part,
  .step = fireside_search_step,
  .draw = draw,
  .list_rows = list_rows,
};
