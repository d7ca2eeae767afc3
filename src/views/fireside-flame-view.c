/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The flame graph of one run. */

#include <glib/gi18n.h>

#include "views/fireside-flames.h"
#include "views/fireside-functions-view.h"

static guint
list_graphs (const FiresideViewState *state, FiresideFlameGraph graphs[FIRESIDE_MAX_GRAPHS])
{
  graphs[0] = fireside_get_main_graph (state);
  return 1;
}

static void
draw (FiresidePresentation *presentation, FiresideRowLimit limit, FiresidePicture *picture)
{
  fireside_draw_flames (presentation, picture);
}

const FiresideView fireside_flame_view = {
  .id = "flame",
  .title = N_ ("Flame Graph"),
  .icon_name = "fireside-flame-symbolic",
  .key = "<Control>1",
  .controls = (const char *const[]){ "inverted", "icicle", "unfold", NULL },
  .runs = FIRESIDE_FOR_ONE_RUN,
  .find_obstacle = fireside_find_flame_obstacle,
  .gives_way = TRUE,
  .stand_in = "side-by-side",
  .parts = (const FiresidePart *const[]){ &fireside_flame_tree_part, NULL },
  .is_eager = TRUE,
  .frames = &fireside_flame_tree_part,
  .step = fireside_search_step,
  .list_graphs = list_graphs,
  .draw = draw,
  .list_rows = fireside_list_function_rows,
};
