/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The callers of one function above it, and its callees below. */

#include <glib/gi18n.h>

#include "analysis/fireside-sandwich.h"
#include "views/fireside-flames.h"
#include "views/fireside-functions-view.h"
#include "views/fireside-parts.h"

#define MAX_PASSED_OVER 10

/* Returns whether @entry has neither callers nor callees, as a garbage collector may not. */
static gboolean
stands_alone (FiresideAnalysis *analysis, guint32 entry)
{
  FiresideCallTree *tree = fireside_analysis_get_tree (analysis);
  guint32 node =
      tree != NULL ? fireside_call_tree_find_child (tree, FIRESIDE_ROOT, entry) : FIRESIDE_NONE;

  return node != FIRESIDE_NONE && !fireside_call_tree_has_children (tree, node)
         && fireside_call_tree_get_total (tree, node, 0)
                == fireside_function_table_get (fireside_analysis_get_table (analysis), entry, 0)
                       ->total;
}

/* Unless the user has chosen a function that still has cost, it is the first of the table that has
 * something to show. */
static guint32
find_centre (FiresidePresentation *presentation, GCancellable *cancellable)
{
  FiresideAnalysis *analysis = fireside_presentation_get_analysis (presentation);
  guint32 centre =
      fireside_named_stack_find_entry (fireside_presentation_get_state (presentation)->centre,
                                       fireside_analysis_get_catalog (analysis));
  GArray *ranking;

  if (centre != FIRESIDE_NONE
      && fireside_function_table_has (fireside_analysis_get_table (analysis), centre))
    return centre;

  ranking = fireside_presentation_build (presentation, &fireside_ranking_part, cancellable, NULL);
  for (guint i = 0; i < MIN (ranking->len, MAX_PASSED_OVER); i++)
    if (!stands_alone (analysis, g_array_index (ranking, guint32, i)))
      return g_array_index (ranking, guint32, i);
  return ranking->len > 0 ? g_array_index (ranking, guint32, 0) : FIRESIDE_NONE;
}

static gpointer
build_callers (FiresidePresentation *presentation, GCancellable *cancellable, GError **error)
{
  return fireside_make_sandwich (fireside_presentation_get_analysis (presentation),
                                 find_centre (presentation, cancellable), FIRESIDE_CALLER,
                                 cancellable, error);
}

static gpointer
build_callees (FiresidePresentation *presentation, GCancellable *cancellable, GError **error)
{
  return fireside_make_sandwich (fireside_presentation_get_analysis (presentation),
                                 find_centre (presentation, cancellable), FIRESIDE_CALLEE,
                                 cancellable, error);
}

static gboolean
has_same_centre (const FiresideViewState *state, const FiresideViewState *other)
{
  return fireside_named_stack_equal (state->centre, other->centre);
}

static const FiresidePart callers_part = { build_callers, (GDestroyNotify) fireside_call_tree_unref,
                                           .suits_state = has_same_centre };
static const FiresidePart callees_part = { build_callees, (GDestroyNotify) fireside_call_tree_unref,
                                           .suits_state = has_same_centre };

static guint
list_graphs (const FiresideViewState *state, FiresideFlameGraph graphs[FIRESIDE_MAX_GRAPHS])
{
  graphs[0] = (FiresideFlameGraph){ "callers", &callers_part, .n_panels = 1 };
  graphs[1] = (FiresideFlameGraph){ "callees", &callees_part, .n_panels = 1, .hangs = TRUE };
  return 2;
}

static void
draw (FiresidePresentation *presentation, FiresideRowLimit limit, FiresidePicture *picture)
{
  fireside_draw_flames (presentation, picture);
}

const FiresideView fireside_sandwich_view = {
  .id = "sandwich",
  .title = N_ ("Sandwich"),
  .icon_name = "fireside-sandwich-symbolic",
  .key = "<Control>6",
  .controls = (const char *const[]){ "unfold", NULL },
  .find_obstacle = fireside_find_flame_obstacle,
  .stand_in = "functions",
  .parts = (const FiresidePart *const[]){ &callers_part, &callees_part, NULL },
  .list_graphs = list_graphs,
  .draw = draw,
  .list_rows = fireside_list_function_rows,
};
