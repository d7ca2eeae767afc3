/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "views/fireside-trend-view.h"

#include <glib/gi18n.h>

#include "model/fireside-name.h"
#include "render/picture/fireside-page.h"
#include "render/picture/fireside-ruler.h"
#include "render/text/fireside-findings.h"
#include "views/fireside-functions-view.h"
#include "views/fireside-parts.h"
#include "views/fireside-rows-picture.h"

#define CHART_HEIGHT 210
#define GAP 8
#define N_TICKS 4
#define MIN_COLUMN_WIDTH 3
#define MAX_RUN_LABEL_WIDTH 130
#define MAX_BAND_LABEL_WIDTH 220
#define MAX_LISTED_STEPS 8
#define DEFAULT_ROWS 10
#define PALE 0x50

typedef struct
{
  FiresidePresentation *presentation;
  FiresidePicture *picture;
  const FiresideTrend *trend;
  FiresideUnit unit;

  /* Where the runs are too many for a column each, a column is the mean of several. */
  guint n_columns;
  double left;
  double width;
  double bottom;
  double most; /* the cost at the top of the chart */
} Chart;

static gpointer
build_trend (FiresidePresentation *presentation, GCancellable *cancellable, GError **error)
{
  FiresideAnalysis *analysis = fireside_presentation_get_analysis (presentation);

  return fireside_has_trend (analysis)
             ? (gpointer) fireside_get_trend (analysis, cancellable, error)
             : NULL;
}

static void
leave_to_analysis (gpointer trend)
{
}

const FiresidePart fireside_trend_part = { build_trend, leave_to_analysis };

static FiresideExtent
get_runs (const Chart *self, guint column)
{
  guint64 n_runs = self->trend->n_runs;

  return (FiresideExtent){ (guint32) (column * n_runs / self->n_columns),
                           (guint32) ((column + 1) * n_runs / self->n_columns) };
}

/* Returns the mean of those of @costs in @runs that are known, or NaN. */
static double
get_mean (const double *costs, FiresideExtent runs)
{
  double sum = 0;
  guint count = 0;

  for (guint run = runs.first; run < runs.end; run++)
    if (!isnan (costs[run]))
      {
        sum += costs[run];
        count++;
      }
  return count > 0 ? sum / count : NAN;
}

static double
get_x (const Chart *self, double run)
{
  return round (self->left + self->width * run / self->trend->n_runs);
}

static double
get_y (const Chart *self, double cost)
{
  return round (self->bottom - CHART_HEIGHT * CLAMP (cost / self->most, 0, 1));
}

static double
measure (const Chart *self, FiresideFont font, const char *text)
{
  return fireside_typeface_measure (self->picture->typeface, font, text);
}

/* Takes the room of the chart from the page, and draws the axis of costs. */
static void
draw_axis (Chart *self)
{
  FiresidePicture *picture = self->picture;
  g_autoptr (GPtrArray) labels = g_ptr_array_new_with_free_func (g_free);
  double line = fireside_page_get_line_height (picture);
  double label_width = 0, tick;

  self->n_columns = MIN (self->trend->n_runs,
                         (guint) (fireside_page_get_width (picture) * 0.85 / MIN_COLUMN_WIDTH));
  for (guint column = 0; column < self->n_columns; column++)
    self->most = fmax (self->most, get_mean (self->trend->totals, get_runs (self, column)));
  self->most = self->most > 0 ? self->most : 1;
  tick = fireside_round_up_tick (self->most / (N_TICKS + 1));

  for (guint i = 0; i * tick <= self->most; i++)
    {
      g_ptr_array_add (labels, i > 0
                                   ? fireside_format_amount (i * tick, self->unit, picture->numbers)
                                   : g_strdup ("0"));
      label_width = MAX (label_width, measure (self, FIRESIDE_FONT_BODY, labels->pdata[i]));
    }

  self->left = FIRESIDE_PAGE_MARGIN + ceil (label_width) + GAP;
  self->width = picture->width - FIRESIDE_PAGE_MARGIN - self->left;
  fireside_page_take (picture, self->trend->steps->len > 0 ? line + GAP : GAP);
  self->bottom = round (fireside_page_take (picture, CHART_HEIGHT + 1) + CHART_HEIGHT);

  for (guint i = 0; i < labels->len; i++)
    {
      fireside_picture_add_box (picture, self->left, get_y (self, i * tick), self->width, 1,
                                picture->palette->rule);
      fireside_picture_add_text_before (picture, self->left - GAP, get_y (self, i * tick),
                                        labels->pdata[i], FIRESIDE_FONT_BODY,
                                        picture->palette->dim_text);
    }
}

static char *
describe_column (const Chart *self, FiresideExtent runs)
{
  g_autofree char *names =
      fireside_format_range (fireside_name_limit (self->trend->names->pdata[runs.first]),
                             fireside_name_limit (self->trend->names->pdata[runs.end - 1]));
  g_autofree char *total = fireside_format_amount (get_mean (self->trend->totals, runs), self->unit,
                                                   self->picture->numbers);

  return g_strjoin (": ", names, total, NULL);
}

/* While a band is selected or searched for, the others are pale. */
static FiresideColor
get_band_color (const Chart *self, guint band)
{
  const guint8 *matches = fireside_presentation_get_matches (self->presentation);
  guint32 selected = fireside_presentation_get_selected (self->presentation);
  FiresideColor color = fireside_palette_get_band (self->picture->palette, band);
  guint32 entry = self->trend->band_entries[band];
  gboolean is_pale = matches != NULL && !matches[entry];

  for (guint i = 0; i < self->trend->n_bands; i++)
    is_pale |= self->trend->band_entries[i] == selected && i != band;
  return is_pale ? fireside_color_with_alpha (color, PALE) : color;
}

static void
draw_column (const Chart *self, guint column)
{
  const FiresideTrend *trend = self->trend;
  FiresidePicture *picture = self->picture;
  FiresideExtent runs = get_runs (self, column);
  double total = get_mean (trend->totals, runs);
  double room = get_x (self, runs.end) - get_x (self, runs.first);
  double inset = floor (room / 8);
  double x = get_x (self, runs.first) + inset;
  gboolean is_judged = memchr (trend->is_judged + runs.first, TRUE, runs.end - runs.first) != NULL;
  g_autofree char *words = describe_column (self, runs);
  double below = 0;

  fireside_picture_open_group (picture, words);
  for (guint band = 0; !isnan (total) && band <= trend->n_bands; band++)
    {
      gboolean is_rest = band == trend->n_bands;
      double above = is_rest ? total : below + fmax (get_mean (trend->bands[band], runs), 0);
      double height = get_y (self, below) - get_y (self, above);
      FiresideColor color = is_rest ? picture->palette->neutral_frame : get_band_color (self, band);

      if (height > 0)
        fireside_picture_add_box (picture, x, get_y (self, above), room - 2 * inset, height,
                                  is_judged ? color : fireside_color_with_alpha (color, PALE));
      below = above;
    }
  fireside_picture_close_group (picture);
  fireside_picture_add_spot (picture, (FiresideSpot){ FIRESIDE_NONE, (float) (x - inset),
                                                      (float) (self->bottom - CHART_HEIGHT),
                                                      (float) room, CHART_HEIGHT, words, words });
}

/* Names as many runs as fit, at even distances. */
static void
draw_run_names (const Chart *self)
{
  FiresidePicture *picture = self->picture;
  GPtrArray *names = self->trend->short_names;
  double line = fireside_page_get_line_height (picture);
  double middle = fireside_page_take (picture, line + GAP) + line / 2 + 2;
  double widest = 0;
  guint stride;

  for (guint column = 0; column < self->n_columns; column++)
    {
      g_autofree char *name = fireside_name_limit (names->pdata[get_runs (self, column).first]);

      widest = CLAMP (measure (self, FIRESIDE_FONT_BODY, name), widest, MAX_RUN_LABEL_WIDTH);
    }

  stride = (guint) ceil ((widest + GAP) * names->len / self->width);
  for (guint run = 0; run < names->len; run += stride)
    {
      g_autofree char *name = fireside_name_limit (names->pdata[run]);
      g_autofree char *fitted =
          fireside_typeface_fit (picture->typeface, FIRESIDE_FONT_BODY, name, widest + 1);
      double width = fitted != NULL ? measure (self, FIRESIDE_FONT_BODY, fitted) : 0;
      double x = get_x (self, run + 0.5) - width / 2;

      if (x + width <= picture->width - 2)
        fireside_picture_add_text (picture, MAX (x, 2), middle, fitted, FIRESIDE_FONT_BODY,
                                   picture->palette->dim_text);
    }
}

static FiresideColor
get_step_color (const Chart *self, const FiresideStep *step)
{
  return step->verdict == FIRESIDE_BETTER ? self->picture->palette->better
                                          : self->picture->palette->worse;
}

/* A step is an upright line, and a creep a line over its runs. Each has a label with its change,
 * unless that would cover the label before it. */
static void
mark_steps (const Chart *self)
{
  FiresidePicture *picture = self->picture;
  double line = fireside_page_get_line_height (picture);
  double top = self->bottom - CHART_HEIGHT - line - GAP;
  double taken = 0;

  for (guint i = 0; i < self->trend->steps->len; i++)
    {
      const FiresideStep *step = fireside_trend_get_step (self->trend, i);
      g_autofree char *label = fireside_format_step (step, picture->numbers);
      g_autofree char *words = fireside_describe_step (self->trend, step, picture->numbers);
      double width = measure (self, FIRESIDE_FONT_BOLD, label);
      double x = get_x (self, step->runs.first);
      double end = get_x (self, step->runs.end);
      double label_x = MIN (x + GAP / 2.0, picture->width - 2 - width);
      FiresideSpot spot = { FIRESIDE_NONE,        (float) x, (float) top, (float) (end - x),
                            (float) (line + GAP), words,     words,       i + 1 };

      if (step->is_creep)
        {
          fireside_picture_add_box (picture, x, top + line + 1, end - x, 2,
                                    get_step_color (self, step));
        }
      else
        {
          double start = label_x > x ? top : top + line;

          fireside_picture_add_box (picture, x - 1, start, 2, self->bottom - start,
                                    get_step_color (self, step));
          fireside_picture_add_spot (
              picture, (FiresideSpot){ FIRESIDE_NONE, (float) x - GAP, (float) top, 2 * GAP,
                                       (float) (self->bottom - top), words, words, i + 1 });
          spot.width = (float) width + GAP;
        }

      if (label_x < taken)
        continue;
      fireside_picture_add_text (picture, label_x, top + line / 2, label, FIRESIDE_FONT_BOLD,
                                 get_step_color (self, step));
      fireside_picture_add_spot (picture, spot);
      taken = label_x + width + GAP;
    }
}

static void
draw_legend (const Chart *self)
{
  FiresideCatalog *catalog =
      fireside_analysis_get_catalog (fireside_presentation_get_analysis (self->presentation));
  g_autoptr (GArray) legend = fireside_legend_new ();

  for (guint band = 0; band < self->trend->n_bands; band++)
    {
      g_autofree char *name = fireside_get_short_label (catalog, self->trend->band_entries[band]);
      g_autofree char *fitted = fireside_typeface_fit_name (
          self->picture->typeface, FIRESIDE_FONT_BODY, name, MAX_BAND_LABEL_WIDTH);

      fireside_legend_add (legend, get_band_color (self, band), fitted);
    }
  fireside_legend_add (legend, self->picture->palette->neutral_frame, _ ("The rest"));
  fireside_page_add_legend (self->picture, legend);
}

/* A lone step is the headline, and needs no list. */
static void
list_steps (const Chart *self)
{
  FiresidePicture *picture = self->picture;
  guint n_steps = self->trend->steps->len;
  guint first = n_steps - MIN (n_steps, MAX_LISTED_STEPS);

  if (n_steps < 2)
    return;

  fireside_page_take (picture, GAP);
  if (first > 0)
    fireside_page_add_remark (
        picture,
        ngettext ("%u earlier step is only marked.", "%u earlier steps are only marked.", first),
        first);
  for (guint i = first; i < n_steps; i++)
    {
      const FiresideStep *step = fireside_trend_get_step (self->trend, i);
      g_autofree char *words = fireside_describe_step (self->trend, step, picture->numbers);
      double top = picture->height;

      fireside_page_add_indented (picture, GAP, words, FIRESIDE_FONT_BODY, picture->palette->text);
      fireside_picture_add_box (picture, FIRESIDE_PAGE_MARGIN, top + 2, 3,
                                picture->height - top - 4, get_step_color (self, step));
      fireside_picture_add_spot (
          picture, (FiresideSpot){ FIRESIDE_NONE, 0, (float) top, (float) picture->width,
                                   (float) (picture->height - top), words, NULL, i + 1 });
    }
}

static void
draw (FiresidePresentation *presentation, FiresideRowLimit limit, FiresidePicture *picture)
{
  FiresideAnalysis *analysis = fireside_presentation_get_analysis (presentation);
  Chart self = { presentation, picture,
                 fireside_presentation_get (presentation, &fireside_trend_part),
                 fireside_analysis_get_runs (analysis, NULL)->metric->unit };
  g_autofree char *unjudged = fireside_describe_unjudged (self.trend);

  draw_axis (&self);
  for (guint column = 0; column < self.n_columns; column++)
    draw_column (&self, column);
  mark_steps (&self);
  draw_run_names (&self);
  draw_legend (&self);
  list_steps (&self);

  fireside_page_take (picture, 2 * GAP);
  if (limit.is_default)
    limit.count = DEFAULT_ROWS;
  fireside_draw_rows (presentation, fireside_list_function_rows, limit, NULL, picture);
  fireside_page_add_note (picture, unjudged);
  if (self.n_columns < self.trend->n_runs)
    fireside_page_add_note (picture, _ ("Each column is the mean of several runs."));
}

const FiresideView fireside_trend_view = {
  .id = "trend",
  .title = N_ ("Trend"),
  .icon_name = "fireside-trend-symbolic",
  .key = "<Control>8",
  .runs = FIRESIDE_FOR_A_SERIES,
  .stand_in = "flame",
  .parts = (const FiresidePart *const[]){ &fireside_trend_part, &fireside_table_sheet_part,
                                          &fireside_table_rows_part, NULL },
  .is_eager = TRUE,
  .draw = draw,
  .list_rows = fireside_list_function_rows,
};
