/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A lane is drawn in columns, each filled by the shares of its time that the thread spent in each
 * state. Any share above zero gets at least a pixel, so nothing is too short to be seen. */

#include "render/picture/fireside-lane-painter.h"

#include <glib/gi18n.h>

#include "model/fireside-name.h"
#include "render/picture/fireside-page.h"
#include "render/picture/fireside-ruler.h"
#include "render/text/fireside-lane-words.h"

#define TITLE_SHARE 0.22
#define MIN_TITLE_LINES 6
#define MAX_TITLE_LINES 10
#define INDENT 10
#define ARROW_WIDTH 14
#define PADDING 4
#define LIGHT_HEIGHT 5
#define MIN_MARKER_WIDTH 2

/* A lane with more changes than this many to a pixel has wider columns, and so fewer boxes. */
#define CROWDED 0.25
#define CROWDED_COLUMN 4

typedef struct
{
  guint count;
  double width; /* of one */
  gint64 *edges;
} Columns;

typedef struct
{
  const FiresideLanePainter *painter;
  FiresidePicture *picture;
  double line_height;
  Columns fine;
  Columns coarse;
  float *heights[FIRESIDE_N_LAYERS];
  gboolean has_chart;
} Pass;

void
fireside_lane_painter_place (FiresideLanePainter *self,
                             FiresideTypeface *typeface,
                             double left,
                             double width)
{
  double line = fireside_flame_get_row_height (typeface);
  double titles =
      round (CLAMP (width * TITLE_SHARE, MIN_TITLE_LINES * line, MAX_TITLE_LINES * line));

  self->left = left;
  self->flames.row_step = line;
  self->flames.x = left + titles;
  self->flames.width = MAX (floor (width - titles), 1);
}

double
fireside_lane_painter_get_x (const FiresideLanePainter *self, gint64 time)
{
  return self->flames.x
         + CLAMP (((double) time / 1e9 - self->from) / self->span, 0, 1) * self->flames.width;
}

gint64
fireside_lane_painter_get_time (const FiresideLanePainter *self, double x)
{
  return fireside_to_nanoseconds (
      self->from + CLAMP ((x - self->flames.x) / self->flames.width, 0, 1) * self->span);
}

static FiresideColor
get_layer_color (const FiresidePalette *palette, guint layer)
{
  const FiresideColor colors[FIRESIDE_N_LAYERS] = { palette->spark,
                                                    fireside_palette_get_band (palette, 1),
                                                    palette->neutral_frame, palette->bar };

  return colors[layer];
}

static Columns
make_columns (const FiresideLanePainter *self, double width)
{
  Columns columns = { (guint) ceil (self->flames.width / width), width };

  columns.edges = g_new0 (gint64, columns.count + 1);
  for (guint i = 0; i <= columns.count; i++)
    columns.edges[i] = fireside_lane_painter_get_time (self, self->flames.x + i * width);
  return columns;
}

/* Neighbours of one height become one box. */
static void
paint_columns (const Pass *self,
               const Columns *columns,
               const float *heights,
               double bottom,
               FiresideColor color)
{
  const FiresideFlamePainter *area = &self->painter->flames;

  for (guint first = 0, end = 0; first < columns->count; first = end)
    {
      while (end < columns->count && heights[end] == heights[first])
        end++;
      if (heights[first] > 0)
        fireside_picture_add_box (self->picture, area->x + first * columns->width,
                                  bottom - heights[first],
                                  MIN (end * columns->width, area->width) - first * columns->width,
                                  heights[first], color);
    }
}

static const Columns *
choose_columns (const Pass *self, GArray *const *layers, guint n_layers)
{
  guint n_changes = 0;

  for (guint i = 0; i < n_layers; i++)
    n_changes += fireside_coverage_count (layers[i], self->fine.edges[self->fine.count])
                 - fireside_coverage_count (layers[i], self->fine.edges[0]);
  return n_changes > CROWDED * self->fine.count ? &self->coarse : &self->fine;
}

/* Stacks the layers from @bottom up. Each is drawn down to the bottom, behind those before it,
 * which takes fewer boxes. */
static void
paint_layers (const Pass *self,
              GArray *const *layers,
              const FiresideColor *colors,
              guint n_layers,
              double bottom,
              float height)
{
  const Columns *columns = choose_columns (self, layers, n_layers);

  for (guint i = 0; i < n_layers; i++)
    {
      memset (self->heights[i], 0, columns->count * sizeof (float));
      fireside_coverage_spread (layers[i], columns->edges, columns->count, self->heights[i]);
    }

  for (guint column = 0; column < columns->count; column++)
    {
      float share = 0, below = 0, n_above = 0;

      for (guint i = 0; i < n_layers; i++)
        n_above += self->heights[i][column] > 0 ? 1.0F : 0.0F;
      for (guint i = 0; i < n_layers; i++)
        if (self->heights[i][column] > 0)
          {
            float wanted;

            share += self->heights[i][column];
            wanted = (float) (int) (share * height + 0.5F);
            n_above--;
            below = self->heights[i][column] = CLAMP (wanted, below + 1, height - n_above);
          }
    }

  for (guint i = n_layers; i-- > 0;)
    if (layers[i] != NULL)
      paint_columns (self, columns, self->heights[i], bottom, colors[i]);
}

/* A column is lit or not, since a strip is too low to show a share. */
static void
paint_light (const Pass *self, GArray *coverage, double bottom, FiresideColor color)
{
  const Columns *columns = choose_columns (self, &coverage, 1);
  float *heights = self->heights[0];

  memset (heights, 0, columns->count * sizeof *heights);
  fireside_coverage_spread (coverage, columns->edges, columns->count, heights);
  for (guint i = 0; i < columns->count; i++)
    heights[i] = heights[i] > 0 ? LIGHT_HEIGHT - 1.0F : 0;
  paint_columns (self, columns, heights, bottom, color);
}

static void
paint_thread (const Pass *self, const FiresidePlacedLane *placed, double top)
{
  const FiresideLanePainter *painter = self->painter;
  const FiresidePalette *palette = self->picture->palette;
  const GPtrArray *lights[] = { painter->selected, painter->matched };
  const FiresideColor light_colors[] = { palette->better, palette->callout };
  FiresideColor colors[FIRESIDE_N_LAYERS];
  double bottom = top + self->line_height - 2;

  for (guint i = 0; i < G_N_ELEMENTS (lights); i++)
    if (lights[i] != NULL)
      {
        paint_light (self, lights[i]->pdata[placed->index], bottom, light_colors[i]);
        bottom -= LIGHT_HEIGHT;
      }

  for (guint i = 0; i < FIRESIDE_N_LAYERS; i++)
    colors[i] = get_layer_color (palette, i);
  paint_layers (self, placed->lane->layers, colors, FIRESIDE_N_LAYERS, bottom,
                (float) MAX (bottom - top - 3, FIRESIDE_N_LAYERS));
}

/* An SVG is read back as one run, so only its first chart has the figures for that. */
static void
paint_chart (Pass *self, const FiresidePlacedLane *placed, guint first, guint end)
{
  const FiresideLanePainter *painter = self->painter;
  FiresideFlamePainter flames = painter->flames;
  FiresideViewport viewport = { FIRESIDE_ROOT,
                                painter->from
                                    - g_array_index (placed->chart->starts, double, FIRESIDE_ROOT),
                                painter->span };
  gint64 line = placed->line + 1;
  guint n_above = (guint) CLAMP (first - line, 0, placed->n_rows);
  g_autoptr (FiresideFlameLayout) layout = NULL;
  guint first_row;

  flames.style.tree = placed->chart;
  flames.root_y = painter->top + (double) (line - placed->first_row) * self->line_height;
  flames.first_row = placed->first_row + n_above;
  flames.end_row = placed->first_row + (guint) CLAMP (end - line, n_above, placed->n_rows);
  flames.is_aside |= self->has_chart;
  flames.n_rows_read_back = flames.end_row;
  self->has_chart = TRUE;

  first_row = self->picture->is_read_back ? 0 : flames.first_row;
  if (flames.end_row > flames.first_row)
    {
      layout = fireside_flame_layout_new (placed->chart, NULL, FIRESIDE_SIZE_BY_ALL, viewport,
                                          flames.width, first_row, flames.end_row - first_row);
      fireside_flame_paint (&flames, layout, self->picture);
    }

  if (placed->n_rows < placed->chart->max_depth)
    {
      g_autofree char *words = fireside_describe_cut_chart (placed);
      g_autofree char *label = g_strconcat ("… ", words, NULL);

      fireside_picture_add_text (self->picture, flames.x + PADDING,
                                 painter->top
                                     + ((double) line + placed->n_rows + 0.5) * self->line_height,
                                 label, FIRESIDE_FONT_BODY, self->picture->palette->dim_text);
    }
}

/* After each box it goes on with the first marker that reaches past it, so any number of them
 * within a pixel cost one search. */
static void
paint_level (const Pass *self, const FiresideLane *lane, const GArray *level, double top)
{
  const FiresideLanePainter *painter = self->painter;
  const FiresideLevelItem *items = (const FiresideLevelItem *) (gpointer) level->data;
  double x = painter->flames.x, end = x + painter->flames.width;
  FiresidePicture *picture = self->picture;

  for (guint i = 0; x < end; i++)
    {
      const FiresideMarker *marker;
      double left, width;

      i += fireside_count_until (&items[i].reach, sizeof *items, level->len - i,
                                 fireside_lane_painter_get_time (painter, x) - 1);
      if (i == level->len
          || items[i].marker->start - lane->origin > self->fine.edges[self->fine.count])
        break;

      marker = items[i].marker;
      left =
          MAX (x, MIN (floor (fireside_lane_painter_get_x (painter, marker->start - lane->origin)),
                       end - MIN_MARKER_WIDTH));
      x = MAX (floor (fireside_lane_painter_get_x (painter, items[i].reach)),
               left + MIN_MARKER_WIDTH);
      width = x - left - (x - left > MIN_MARKER_WIDTH);
      fireside_picture_add_box (
          picture, left, top + 2, width, self->line_height - 3,
          fireside_palette_get_band (picture->palette, g_str_hash (marker->name)));
      if (width >= FIRESIDE_MIN_LABEL_WIDTH)
        {
          g_autofree char *name = fireside_name_shorten (marker->name);
          g_autofree char *label = fireside_typeface_fit (picture->typeface, FIRESIDE_FONT_BODY,
                                                          name, width - 2 * PADDING);

          fireside_picture_add_text (picture, left + PADDING, top + self->line_height / 2, label,
                                     FIRESIDE_FONT_BODY, picture->palette->text);
        }
    }
}

/* A column is solid up to the least value in it, and pale up to the greatest. */
static void
paint_counter (const Pass *self, const FiresidePlacedLane *placed, double top)
{
  const FiresideLane *lane = placed->lane;
  const Columns *columns =
      lane->counter->points->len > CROWDED * self->fine.count ? &self->coarse : &self->fine;
  double height = placed->n_lines * self->line_height - PADDING;
  double base = MIN (lane->bounds[1].least, 0);
  double scale = lane->bounds[1].most > base ? (height - 1) / (lane->bounds[1].most - base) : 0;
  FiresideColor color = fireside_palette_get_band (self->picture->palette, 5);
  gint64 first, last;

  fireside_profile_get_time_range (lane->moments->run->profile, &first, &last);
  for (guint i = 0; i < columns->count; i++)
    {
      FiresideBounds bounds =
          fireside_lane_get_bounds (lane, columns->edges[i], columns->edges[i + 1]);
      gboolean is_known =
          isfinite ((bounds.most - base) * scale) && columns->edges[i] <= last - first;

      self->heights[0][i] = is_known ? 1 + (float) round ((bounds.least - base) * scale) : 0;
      self->heights[1][i] = is_known ? 1 + (float) round ((bounds.most - base) * scale) : 0;
    }
  paint_columns (self, columns, self->heights[1], top + height + 3,
                 fireside_color_with_alpha (color, 0x70));
  paint_columns (self, columns, self->heights[0], top + height + 3, color);
}

static void
paint_title (const Pass *self, const FiresidePlacedLane *placed, double top)
{
  const FiresideLanePainter *painter = self->painter;
  const FiresideLane *lane = placed->lane;
  FiresidePicture *picture = self->picture;
  gboolean is_heading = lane->kind < FIRESIDE_LANE_THREAD;
  FiresideFont font = is_heading ? FIRESIDE_FONT_BOLD : FIRESIDE_FONT_BODY;
  double x = painter->left + lane->indent * INDENT, middle = top + self->line_height / 2;
  double room =
      painter->flames.x + (is_heading ? painter->flames.width : 0) - x - ARROW_WIDTH - PADDING;
  g_autofree char *title = fireside_name_shorten (lane->title);
  g_autofree char *label = NULL;

  /* Threads often differ only in the ids at their ends, so a title loses its middle. */
  label = fireside_typeface_measure (picture->typeface, font, title) <= room
              ? g_strdup (title)
              : fireside_name_abridge (
                  title,
                  (guint) MAX ((double) g_utf8_strlen (title, -1) * room
                                       / fireside_typeface_measure (picture->typeface, font, title)
                                   - 2,
                               5));

  fireside_picture_add_box (picture, painter->left, top,
                            painter->flames.x + painter->flames.width - painter->left, 1,
                            picture->palette->rule);
  if (fireside_lane_can_open (lane))
    fireside_picture_add_text (picture, x + 2, middle, placed->is_open ? "▾" : "▸",
                               FIRESIDE_FONT_BODY, picture->palette->dim_text);
  fireside_picture_add_text (picture, x + ARROW_WIDTH, middle, label, font,
                             lane->kind > FIRESIDE_LANE_THREAD ? picture->palette->dim_text
                                                               : picture->palette->text);

  if (lane->counter != NULL)
    {
      g_autofree char *most =
          fireside_format_amount (lane->bounds[1].most, lane->counter->unit, picture->numbers);
      g_autofree char *scale = g_strconcat ("≤ ", most, NULL);

      fireside_picture_add_text (picture, x + ARROW_WIDTH, middle + self->line_height - PADDING,
                                 scale, FIRESIDE_FONT_BODY, picture->palette->dim_text);
    }
}

static void
paint_lane (Pass *self, const FiresidePlacedLane *placed)
{
  const FiresideLane *lane = placed->lane;
  double top = self->painter->top + (double) placed->line * self->line_height;
  g_autofree char *tooltip =
      self->picture->is_read_back ? fireside_describe_lane (lane, self->picture->numbers) : NULL;

  fireside_picture_open_group (self->picture, tooltip);
  paint_title (self, placed, top);
  if (lane->kind == FIRESIDE_LANE_THREAD)
    paint_thread (self, placed, top);
  else if (lane->kind == FIRESIDE_LANE_COUNTER)
    paint_counter (self, placed, top);
  for (guint i = 0; lane->levels != NULL && i < lane->levels->len; i++)
    paint_level (self, lane, lane->levels->pdata[i], top + i * self->line_height);
  fireside_picture_close_group (self->picture);
}

void
fireside_paint_lanes (const FiresideLanePainter *self,
                      guint first,
                      guint end,
                      FiresidePicture *picture)
{
  Pass pass = { self, picture, self->flames.row_step, make_columns (self, 1),
                make_columns (self, CROWDED_COLUMN) };
  g_autofree float *heights = g_new0 (float, (gsize) pass.fine.count *FIRESIDE_N_LAYERS);

  for (gsize i = 0; i < FIRESIDE_N_LAYERS; i++)
    pass.heights[i] = heights + i * pass.fine.count;
  for (guint line = first; line < MIN (end, self->layout->n_lines);)
    {
      const FiresidePlacedLane *placed = fireside_lane_layout_get (self->layout, line);

      paint_lane (&pass, placed);
      if (placed->chart != NULL)
        paint_chart (&pass, placed, first, end);
      line = (guint) placed->line + placed->n_lines;
    }
  g_free (pass.fine.edges);
  g_free (pass.coarse.edges);
}

void
fireside_paint_lane_ruler (const FiresideLanePainter *self, double bottom, FiresidePicture *picture)
{
  FiresideRuler ruler = { self->from, self->span,         self->flames.x,
                          bottom,     self->flames.width, FIRESIDE_FLAME_HEADING_HEIGHT - 6 };

  fireside_ruler_paint (&ruler, picture->numbers, picture);
}

void
fireside_explain_lanes (const FiresideLanePainter *self,
                        const FiresidePalette *palette,
                        GArray *legend)
{
  for (guint layer = 0; layer < FIRESIDE_N_LAYERS; layer++)
    if (self->layout->timeline->layers & 1U << layer)
      fireside_legend_add (legend, get_layer_color (palette, layer),
                           fireside_get_layer_label (layer));
  if (self->selected != NULL)
    fireside_legend_add (legend, palette->better, _ ("Selection"));
  if (self->matched != NULL)
    fireside_legend_add (legend, palette->callout, _ ("Matches"));
}
