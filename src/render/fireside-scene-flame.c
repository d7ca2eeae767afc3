/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The flame graph of an exported picture, with its legend. */

#include <glib/gi18n.h>

#include "render/fireside-describe.h"
#include "render/fireside-flame-painter.h"
#include "render/fireside-scene-private.h"

#define MAX_ROWS 150
#define MAX_SWATCHES 10
#define MAX_LABELS_PER_SWATCH 3
#define LEGEND_GAP 8
#define TALL_ROW_EXTRA 160

/* One colour of the legend, and what it stands for. */
typedef struct
{
  FiresideColor color;
  GPtrArray *labels;
} Meaning;

static const char *
get_color_label (const FiresideFunction *function)
{
  if (function->kind == FIRESIDE_KIND_KERNEL)
    return _ ("kernel");
  if (function->kind == FIRESIDE_KIND_JIT)
    return _ ("JIT or interpreted");
  if (function->kind == FIRESIDE_KIND_UNKNOWN)
    return _ ("unknown");
  if (function->kind == FIRESIDE_KIND_GROUP)
    return NULL;
  return function->module != NULL ? fireside_path_get_name (function->module) : _ ("program");
}

static void
explain_colors (const FiresideCallGraph *graph,
                const FiresideFlameLayout *layout,
                const FiresidePalette *palette,
                GArray *legend)
{
  Meaning meanings[MAX_SWATCHES];
  guint n_meanings = 0;

  for (guint i = 0; i < layout->boxes->len; i++)
    {
      guint32 node = g_array_index (layout->boxes, FiresideBox, i).node;
      const FiresideFunction *function =
          node != FIRESIDE_ROOT ? fireside_catalog_get (graph->catalog, graph->nodes[node].entry)
                                : NULL;
      const char *label = function != NULL ? get_color_label (function) : NULL;
      guint m = 0;

      if (label == NULL)
        continue;

      while (m < n_meanings && meanings[m].color != fireside_palette_get_swatch (palette, function))
        m++;
      if (m == n_meanings && m < MAX_SWATCHES)
        meanings[n_meanings++] = (Meaning){ fireside_palette_get_swatch (palette, function),
                                            g_ptr_array_new_null_terminated (0, NULL, TRUE) };

      if (m < n_meanings && meanings[m].labels->len <= MAX_LABELS_PER_SWATCH
          && !g_ptr_array_find_with_equal_func (meanings[m].labels, label, g_str_equal, NULL))
        g_ptr_array_add (
            meanings[m].labels,
            (gpointer) (meanings[m].labels->len < MAX_LABELS_PER_SWATCH ? label : "…"));
    }

  for (guint m = 0; m < n_meanings; m++)
    {
      g_autoptr (GPtrArray) labels = meanings[m].labels;
      g_autofree char *text = g_strjoinv (", ", (char **) labels->pdata);

      /* With one colour, colour has no meaning. */
      if (n_meanings > 1)
        fireside_legend_add (legend, meanings[m].color, text);
    }
}

static gboolean
has_thin_frames (const FiresideFlameLayout *layout)
{
  for (guint i = 0; i < layout->boxes->len; i++)
    if (g_array_index (layout->boxes, FiresideBox, i).is_thin_frames)
      return TRUE;
  return FALSE;
}

static void
draw_legend (const FiresideFlamePainter *painter,
             const FiresideFlameLayout *layout,
             FiresidePicture *picture)
{
  g_autoptr (GArray) legend = fireside_legend_new ();

  if (painter->matches != NULL)
    fireside_legend_add (legend, picture->palette->match, _ ("matches the search"));
  else
    explain_colors (painter->graph, layout, picture->palette, legend);
  if (painter->matches == NULL && has_thin_frames (layout))
    fireside_legend_add (legend, picture->palette->faded_frame, _ ("too thin to draw"));

  fireside_page_take (picture, LEGEND_GAP);
  fireside_page_add_legend (picture, legend);
}

gboolean
fireside_scene_draw_flame (const FiresideScene *self,
                           const guint8 *matches,
                           FiresidePicture *picture,
                           GCancellable *cancellable,
                           GError **error)
{
  g_autoptr (FiresideCallGraph) graph =
      fireside_analysis_make_flame_graph (self->analysis, self->inverted, cancellable, error);
  g_autoptr (FiresideFlameLayout) layout = NULL;
  double row_height = fireside_flame_get_row_height (picture->typeface);
  FiresideFlamePainter painter = {
    .analysis = self->analysis,
    .graph = graph,
    .matches = matches,
    .selected = self->selected,
    .numbers = FIRESIDE_NUMBERS_PLAIN,
    .x = FIRESIDE_PAGE_MARGIN,
    .row_step = self->look.icicle ? row_height : -row_height,
    .annotate = TRUE,
  };
  guint n_rows;
  double height;

  if (graph == NULL)
    return FALSE;

  layout = fireside_flame_layout_new (
      graph, painter.shape, fireside_viewport_fit (graph, FIRESIDE_ROOT, &painter.shape, 1),
      fireside_page_get_width (picture), 0, MAX_ROWS);
  if (layout->boxes->len == 0)
    {
      fireside_page_add_remark (picture, _ ("There is no cost to draw."));
      return TRUE;
    }

  n_rows = g_array_index (layout->boxes, FiresideBox, layout->boxes->len - 1).row + 1;
  painter.extra_height = fireside_flame_get_extra_height (self->analysis, graph, TALL_ROW_EXTRA);
  height = n_rows * row_height + painter.extra_height;
  painter.root_y = fireside_page_take (picture, height) + (self->look.icicle ? 0 : height - row_height);
  fireside_flame_paint (&painter, layout, picture);
  draw_legend (&painter, layout, picture);

  if (self->inverted)
    fireside_page_add_remark (
        picture, _ ("Inverted: self costs are next to the root, and their callers beyond them."));
  if (layout->n_rows > MAX_ROWS)
    fireside_page_add_remark (picture, _ ("Cut at a depth of %d frames."), MAX_ROWS - 1);
  fireside_page_add_paragraph (picture, fireside_get_flame_caveat (self->analysis),
                               FIRESIDE_FONT_BODY, picture->palette->dim_text);
  return TRUE;
}
