/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The flame graphs of the two sides of a comparison, on one scale. */

#include <glib/gi18n.h>

#include "views/fireside-flames.h"
#include "views/fireside-functions-view.h"

static guint
list_graphs (const FiresideViewState *state, FiresideFlameGraph graphs[FIRESIDE_MAX_GRAPHS])
{
  graphs[0] = fireside_get_main_graph (state);
  graphs[0].sizings[0] = FIRESIDE_SIZE_BY_BASE;
  graphs[0].sizings[1] = FIRESIDE_SIZE_BY_NEW;
  graphs[0].n_panels = 2;
  graphs[0].note = _ ("Both graphs are on one scale.");
  graphs[0].is_stacked = fireside_view_state_is_on (state, FIRESIDE_STACKED);
  return 1;
}

static void
draw (FiresidePresentation *presentation, FiresideRowLimit limit, FiresidePicture *picture)
{
  fireside_draw_flames (presentation, picture);
}

const FiresideView fireside_side_by_side_view = {
  .id = "side-by-side",
  .title = N_ ("Side by Side"),
  .icon_name = "fireside-compare-symbolic",
  .controls = (const char *const[]){ "inverted", "icicle", "stacked", "unfold", NULL },
  .runs = FIRESIDE_FOR_SEVERAL_RUNS,
  .find_obstacle = fireside_find_flame_obstacle,
  .gives_way = TRUE,
  .stand_in = "flame",
  .parts = (const FiresidePart *const[]){ &fireside_flame_tree_part, NULL },
  .is_eager = TRUE,
  .frames = &fireside_flame_tree_part,
  .step = fireside_search_step,
  .list_graphs = list_graphs,
  .draw = draw,
  .list_rows = fireside_list_function_rows,
};
