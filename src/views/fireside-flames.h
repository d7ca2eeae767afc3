/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/tree/fireside-tree-search.h"
#include "render/picture/fireside-flame-painter.h"
#include "views/fireside-view.h"

/* What the views that are drawn as flames share. */

/* The FiresideCallTree of all stacks, top-down or inverted. */
extern const FiresidePart fireside_flame_tree_part;

/* The graph of that tree in one panel. All views of it share its zoom. */
FiresideFlameGraph fireside_get_main_graph (const FiresideViewState *state);

/* Returns the obstacle to all of these views, or NULL. */
const char *fireside_find_flame_obstacle (FiresideAnalysis *analysis);

/* Returns how @tree folds in @state, which may be NULL for not at all. The causes, the callouts and
 * the folds that were opened stay in sight. */
FiresideFolding *fireside_fold_flames (FiresidePresentation *presentation,
                                       const FiresideViewState *state,
                                       FiresideCallTree *tree);

/* Returns a painter for one panel of @graph, as yet without a place. */
FiresideFlamePainter fireside_flame_graph_get_painter (const FiresideFlameGraph *graph,
                                                       guint panel,
                                                       FiresidePresentation *presentation);

/* Draws the graphs of the presentation's view, and their legend. */
void fireside_draw_flames (FiresidePresentation *presentation, FiresidePicture *picture);

/* Returns why @graph has no frames, in translated words. */
const char *fireside_flame_graph_explain_emptiness (const FiresideFlameGraph *graph);

/* Returns how to read @tree if it is the inverted tree of all stacks, and else NULL. */
const char *fireside_explain_inversion (const FiresideCallTree *tree);
