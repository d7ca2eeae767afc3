/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "render/fireside-look.h"

static const char *const view_words[] = {
  "flame", "tree", "functions", "side-by-side", "diff", NULL
};

const char *const *
fireside_get_view_words (void)
{
  return view_words;
}

gboolean
fireside_view_from_string (const char *word, FiresideView *view)
{
  for (FiresideView i = 0; i < FIRESIDE_N_VIEWS; i++)
    if (g_str_equal (word, view_words[i]))
      {
        *view = i;
        return TRUE;
      }
  return FALSE;
}

const char *
fireside_view_to_string (FiresideView view)
{
  return view_words[view];
}

FiresideView
fireside_view_for_runs (FiresideView view, guint n_runs)
{
  if (n_runs == 1 && fireside_view_is_flame (view))
    return FIRESIDE_VIEW_FLAME;
  return view == FIRESIDE_VIEW_FLAME ? FIRESIDE_VIEW_SIDE_BY_SIDE : view;
}

guint
fireside_look_get_shapes (const FiresideLook *self, FiresideShape shapes[FIRESIDE_MAX_PANELS])
{
  if (self->view == FIRESIDE_VIEW_SIDE_BY_SIDE)
    {
      shapes[0] = FIRESIDE_SHAPE_BASE;
      shapes[1] = FIRESIDE_SHAPE_NEW;
      return 2;
    }

  shapes[0] = self->view == FIRESIDE_VIEW_DIFF && self->changes_only ? FIRESIDE_SHAPE_CHANGES
                                                                     : FIRESIDE_SHAPE_ALL;
  return 1;
}
