/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One flame graph of both sides of a comparison, coloured by what changed. */

#include <glib/gi18n.h>

#include "views/fireside-flames.h"
#include "views/fireside-functions-view.h"

static guint
list_graphs (const FiresideViewState *state, FiresideFlameGraph graphs[FIRESIDE_MAX_GRAPHS])
{
  graphs[0] = fireside_get_main_graph (state);
  graphs[0].note = _ ("Each stack is as wide as in the run where it costs more.");
  if (fireside_view_state_is_on (state, FIRESIDE_CHANGES_ONLY))
    {
      graphs[0].sizings[0] = FIRESIDE_SIZE_BY_CHANGES;
      graphs[0].note = _ ("Each stack is as wide as its change, up or down.");
      graphs[0].why_empty = _ ("No stack has changed.");
    }
  return 1;
}

static void
draw (FiresidePresentation *presentation, FiresideRowLimit limit, FiresidePicture *picture)
{
  fireside_draw_flames (presentation, picture);
}

const FiresideView fireside_diff_view = {
  .id = "diff",
  .title = N_ ("Difference"),
  .icon_name = "fireside-difference-symbolic",
  .key = "<Control>4",
  .controls =
      (const char *const[]){ "inverted", "icicle", "by-self", "changes-only", "unfold", NULL },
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
