/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "export/fireside-thumbnail.h"

#include <math.h>

#include "analysis/compare/fireside-function-list.h"
#include "analysis/tree/fireside-flame-layout.h"
#include "render/picture/fireside-cairo.h"

/* Laid out at this size, and then scaled. */
#define SIDE 256
#define MARGIN 12
#define INSIDE (SIDE - 2 * MARGIN)
#define MIN_ROWS 6
#define MAX_ROWS 38
#define N_BARS 8

static FiresideColor
get_color (FiresidePicture *picture, FiresideCatalog *catalog, guint32 entry)
{
  return entry != FIRESIDE_NONE ? fireside_palette_get_frame (picture->palette, catalog, entry)
                                : picture->palette->faded_frame;
}

static gboolean
draw_flames (FiresideAnalysis *analysis, FiresidePicture *picture, GError **error)
{
  g_autoptr (FiresideCallTree) tree =
      fireside_analysis_make_flame_tree (analysis, FALSE, NULL, error);
  g_autoptr (FiresideFlameLayout) layout = NULL;
  FiresideSizing sizing = FIRESIDE_SIZE_BY_ALL;
  double row_height;

  if (tree == NULL)
    return FALSE;

  layout = fireside_flame_layout_new (tree, NULL, sizing,
                                      fireside_viewport_fit (tree, FIRESIDE_ROOT, &sizing, 1),
                                      INSIDE, 0, MAX_ROWS);
  row_height = floor ((double) INSIDE / CLAMP (layout->n_rows, MIN_ROWS, MAX_ROWS));

  for (guint i = 0; i < layout->boxes->len; i++)
    {
      const FiresideBox *box = &g_array_index (layout->boxes, FiresideBox, i);
      guint32 entry = box->kind == FIRESIDE_BOX_THIN_FRAMES || box->node == FIRESIDE_ROOT
                          ? FIRESIDE_NONE
                          : tree->nodes[box->node].entry;

      fireside_picture_add_box (
          picture, MARGIN + box->x, SIDE - MARGIN - (box->row + 1) * row_height,
          MAX (box->width - 1, 1), row_height - 1, get_color (picture, tree->catalog, entry));
    }
  return TRUE;
}

static void
draw_bars (FiresideAnalysis *analysis, FiresidePicture *picture)
{
  FiresideFunctionTable *table = fireside_analysis_get_table (analysis);
  g_autoptr (GArray) entries =
      fireside_list_first_functions (table, (FiresideSort){ .key = FIRESIDE_SORT_TOTAL }, N_BARS);
  double step = (double) INSIDE / N_BARS;
  FiresideCost largest = 0;

  for (guint i = 0; i < MIN (entries->len, N_BARS); i++)
    {
      guint32 entry = g_array_index (entries, guint32, i);
      FiresideCost total = fireside_function_table_get (table, entry, 0)->total;

      largest = MAX (largest, total);
      if (total > 0)
        fireside_picture_add_box (
            picture, MARGIN, MARGIN + i * step, INSIDE * (double) total / (double) largest,
            step - 4, get_color (picture, fireside_function_table_get_catalog (table), entry));
    }
}

GBytes *
fireside_make_thumbnail (FiresideAnalysis *analysis, int size, GError **error)
{
  g_autoptr (FiresidePicture) picture = fireside_picture_new (NULL, fireside_palette_get (FALSE));

  picture->width = picture->height = SIDE;
  if (!fireside_evidence_has_callers (fireside_analysis_get_evidence (analysis)))
    draw_bars (analysis, picture);
  else if (!draw_flames (analysis, picture, error))
    return NULL;

  return fireside_picture_to_png (picture, (double) size / SIDE, error);
}
