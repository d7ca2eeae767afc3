/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The costliest functions as a ranked bar chart, with a pair of bars each in a comparison. */

#include <glib/gi18n.h>

#include "model/fireside-name.h"
#include "render/picture/fireside-page.h"
#include "render/picture/fireside-svg-figures.h"
#include "render/text/fireside-describe.h"
#include "render/text/fireside-verdict.h"
#include "views/fireside-functions-view.h"
#include "views/fireside-hot-path.h"
#include "views/fireside-parts.h"

#define GAP 10
#define MAX_NAME_SHARE 0.4
#define MIN_ROWS 10

/* An SVG holds the figures of this many functions, to be read back. */
#define MAX_READ_BACK 2000

/* A row has a cost and its share, or else the cost of each side and the change. */
#define N_FIGURES 3

typedef struct
{
  guint32 entry;
  FiresideValue name;
  char *figures[N_FIGURES];
  FiresideColor figure_color; /* of the last */
  double lengths[2];          /* the least and the most, or the base and the new; NaN if unknown */
  char *remark;               /* follows the bar */
} Row;

typedef struct
{
  FiresidePresentation *presentation;
  FiresidePicture *picture;
  FiresideSheet *sheet;
  FiresideCatalog *catalog;
  const FiresideComparison *comparison; /* or NULL */
  FiresideFieldKind kind;               /* of the costs that are drawn */
  GArray *rows;

  double name_width;
  double figure_widths[N_FIGURES];
  double longest;
} Chart;

static void
clear_row (gpointer data)
{
  Row *row = data;

  fireside_value_clear (&row->name);
  for (guint i = 0; i < N_FIGURES; i++)
    g_free (row->figures[i]);
  g_free (row->remark);
}

/* Returns the first or the last field of a kind, or 0 if there is none. */
static guint
find_field (const Chart *self, FiresideFieldKind kind, gboolean last)
{
  guint n_fields, found = 0;
  const FiresideField *fields = fireside_sheet_get_fields (self->sheet, &n_fields);

  for (guint i = 1; i < n_fields; i++)
    if (fields[i].kind == kind && (last || found == 0))
      found = i;
  return found;
}

static FiresideValue
get_value (const Chart *self, guint32 entry, FiresideFieldKind kind, gboolean last)
{
  return fireside_sheet_get_value (self->sheet, entry, find_field (self, kind, last),
                                   self->picture->numbers);
}

static void
fill_single_row (const Chart *self, Row *row)
{
  FiresideFunctionTable *table = fireside_sheet_get_table (self->sheet);
  FiresideFigures figures = *fireside_function_table_get (table, row->entry, 0);
  FiresideCost bound = fireside_function_table_get_bound (table, row->entry, 0);
  gboolean of_total = self->kind == FIRESIDE_FIELD_TOTAL;
  gboolean is_bound =
      bound != FIRESIDE_UNKNOWN && find_field (self, FIRESIDE_FIELD_TOTAL, FALSE) > 0
      && (of_total || fireside_function_table_is_bounded_leaf (table, row->entry, 0));
  FiresideValue value =
      get_value (self, row->entry, is_bound ? FIRESIDE_FIELD_TOTAL : self->kind, FALSE);
  const char *module = fireside_sheet_get_module (self->sheet, row->entry);

  row->figures[0] = value.text;
  row->figures[1] = value.share;
  row->lengths[0] =
      is_bound ? 0 : fabs (fireside_cost_to_double (of_total ? figures.total : figures.self, 0));
  row->lengths[1] =
      is_bound ? (double) bound
               : fabs (fireside_cost_to_double (of_total ? figures.total_max : figures.self, 0));

  if (is_bound && !of_total)
    row->remark = g_strdup (_ ("with what it calls"));
  else if (module != NULL && row->entry < fireside_catalog_get_n_functions (self->catalog))
    row->remark = fireside_get_place_label (module);
}

static void
fill_paired_row (const Chart *self, Row *row)
{
  gboolean of_total = self->kind == FIRESIDE_FIELD_TOTAL;
  FiresideChange change = fireside_sheet_get_change (self->sheet, row->entry, of_total);

  for (guint i = 0; i < N_FIGURES; i++)
    {
      FiresideFieldKind kind = of_total ? FIRESIDE_FIELD_TOTAL_CHANGE : FIRESIDE_FIELD_SELF_CHANGE;
      g_auto (FiresideValue) value = get_value (self, row->entry, i < 2 ? self->kind : kind, i > 0);

      row->figure_color = fireside_value_get_color (&value, self->picture->palette);
      row->figures[i] = g_steal_pointer (&value.text);
    }
  row->lengths[0] = fabs (change.base);
  row->lengths[1] = fabs (change.new);
}

static double
measure (const Chart *self, FiresideFont font, const char *text)
{
  return text != NULL ? ceil (fireside_typeface_measure (self->picture->typeface, font, text)) : 0;
}

static const FiresideCallout *
find_callout (const Chart *self, guint32 entry)
{
  return fireside_callouts_find (
      fireside_presentation_get (self->presentation, &fireside_callouts_part), entry);
}

/* A function with no cost, or none that is known, has no bar to show. */
static void
add_row (Chart *self, guint32 entry)
{
  Row row = { entry, fireside_sheet_get_value (self->sheet, entry, 0, self->picture->numbers) };

  (self->comparison != NULL ? fill_paired_row : fill_single_row) (self, &row);
  if (!(fmax (row.lengths[0], row.lengths[1]) > 0) && find_callout (self, entry) == NULL)
    {
      clear_row (&row);
      return;
    }

  self->name_width = MAX (
      self->name_width, measure (self, FIRESIDE_FONT_BODY, row.name.text)
                            + (find_callout (self, entry) != NULL ? FIRESIDE_BADGE_SIZE + GAP : 0));
  for (guint i = 0; i < N_FIGURES; i++)
    self->figure_widths[i] =
        MAX (self->figure_widths[i], measure (self, FIRESIDE_FONT_BODY, row.figures[i]));
  self->longest = fmax (self->longest, fmax (row.lengths[0], row.lengths[1]));
  g_array_append_val (self->rows, row);
}

/* Returns where the figures up to the one before @index end, which for N_FIGURES is the bars'
 * start. */
static double
get_edge (const Chart *self, guint index)
{
  double x = FIRESIDE_PAGE_MARGIN + self->name_width;

  for (guint i = 0; i < index; i++)
    x += self->figure_widths[i] > 0 ? GAP + self->figure_widths[i] : 0;
  return x;
}

static double
get_bar_room (const Chart *self)
{
  return MAX (self->picture->width - FIRESIDE_PAGE_MARGIN - get_edge (self, N_FIGURES) - GAP, 1);
}

/* Returns the bar's length. One that is not zero has at least a pixel. */
static double
draw_bar (const Chart *self, double value, double top, double height, FiresideColor color)
{
  double length = value > 0 ? ceil (get_bar_room (self) * value / self->longest) : 0;

  if (length > 0)
    fireside_picture_add_box (self->picture, round (get_edge (self, N_FIGURES) + GAP), top, length,
                              height, color);
  return length;
}

static void
draw_single_bar (const Chart *self, const Row *row, double top, double height)
{
  FiresidePicture *picture = self->picture;
  FiresideColor color = fireside_palette_get_frame (picture->palette, self->catalog, row->entry);
  double length =
      row->lengths[1] > row->lengths[0]
          ? draw_bar (self, row->lengths[1], top, height, fireside_color_with_alpha (color, 0x70))
          : 0;
  double x = get_edge (self, N_FIGURES) + GAP * 1.5;
  gboolean is_inside;
  g_autofree char *remark = NULL;

  length = fmax (length, draw_bar (self, row->lengths[0], top, height, color));
  is_inside = length > get_bar_room (self) / 2;
  if (row->remark != NULL)
    remark = fireside_typeface_fit (picture->typeface, FIRESIDE_FONT_BODY, row->remark,
                                    (is_inside ? length : get_bar_room (self) - length) - GAP);
  fireside_picture_add_text (picture, is_inside ? x : x + length, top + height / 2, remark,
                             FIRESIDE_FONT_BODY,
                             is_inside ? picture->palette->text : picture->palette->dim_text);
}

static FiresideColor
get_new_color (const FiresidePalette *palette, FiresideVerdict verdict)
{
  if (verdict == FIRESIDE_SAME)
    return fireside_color_with_alpha (palette->dim_text, 0xb0);
  return fireside_palette_get_change (palette, verdict == FIRESIDE_WORSE ? 1 : -1);
}

static void
draw_paired_bars (const Chart *self, const Row *row, double top, double height)
{
  const FiresidePalette *palette = self->picture->palette;
  double half = floor (height / 2);

  draw_bar (self, row->lengths[0], top, half, palette->neutral_frame);
  draw_bar (
      self, row->lengths[1], top + half, half,
      get_new_color (palette, fireside_comparison_get_verdict (self->comparison, row->entry)));
}

static void
draw_row (const Chart *self, const Row *row)
{
  FiresidePicture *picture = self->picture;
  const FiresideCallout *callout = find_callout (self, row->entry);
  double height = fireside_page_get_line_height (picture) + 4;
  double top = fireside_page_take (picture, height);
  double middle = top + height / 2;
  g_autofree char *name = fireside_typeface_fit_name (
      picture->typeface, FIRESIDE_FONT_BODY, row->name.text,
      self->name_width - (callout != NULL ? FIRESIDE_BADGE_SIZE + GAP : 0) + 1);
  g_autofree char *words =
      g_strjoin (", ", row->name.text, row->figures[0], row->figures[1], row->figures[2], NULL);
  g_autofree char *tooltip = fireside_get_name_tooltip (self->catalog, row->entry, name);
  double width = fireside_picture_add_text_before (
      picture, get_edge (self, 0), middle, name, FIRESIDE_FONT_BODY,
      fireside_value_get_color (&row->name, picture->palette));

  if (callout != NULL)
    fireside_callout_paint_badge (
        callout, get_edge (self, 0) - width - GAP / 2.0 - FIRESIDE_BADGE_SIZE, middle, picture);
  for (guint i = 0; i < N_FIGURES; i++)
    {
      FiresideColor color =
          i == (self->comparison != NULL) ? picture->palette->text : picture->palette->dim_text;

      fireside_picture_add_text_before (picture, get_edge (self, i + 1), middle, row->figures[i],
                                        FIRESIDE_FONT_BODY,
                                        i + 1 < N_FIGURES ? color : row->figure_color);
    }
  (self->comparison != NULL ? draw_paired_bars : draw_single_bar) (self, row, top + 2, height - 4);

  fireside_picture_add_spot (picture,
                             (FiresideSpot){ row->entry, 0, (float) top, (float) picture->width,
                                             (float) height, words, tooltip });
  if (row->entry == fireside_presentation_get_selected (self->presentation))
    fireside_picture_add_outline (picture, FIRESIDE_PAGE_MARGIN - 4, top,
                                  fireside_page_get_width (picture) + 8, height, 1,
                                  picture->palette->text);
}

/* The heading names the event, over the bars, and the sides over their figures. */
static void
draw_heading (Chart *self, const char *title)
{
  FiresidePicture *picture = self->picture;
  const FiresideField *fields = fireside_sheet_get_fields (self->sheet, NULL);
  guint n_runs;
  const FiresideRun *runs =
      fireside_analysis_get_runs (fireside_sheet_get_analysis (self->sheet), &n_runs);
  const char *titles[N_FIGURES] = { fields[find_field (self, self->kind, FALSE)].run_name,
                                    fields[find_field (self, self->kind, TRUE)].run_name,
                                    n_runs > 1 ? _ ("change") : NULL };
  g_autofree char *event = fireside_name_shorten (runs[n_runs - 1].metric->name);
  g_autofree char *words =
      g_strjoin (": ", fields[find_field (self, self->kind, FALSE)].title, event, NULL);
  g_autofree char *fitted = NULL;
  double height = fireside_page_get_line_height (picture) + 4;
  double middle = fireside_page_take (picture, height) + height / 2 - 2;

  self->name_width = MIN (MAX (self->name_width, measure (self, FIRESIDE_FONT_BOLD, title)),
                          MAX_NAME_SHARE * fireside_page_get_width (picture));
  for (guint i = 0; i < N_FIGURES; i++)
    {
      self->figure_widths[i] =
          MAX (self->figure_widths[i], measure (self, FIRESIDE_FONT_BOLD, titles[i]));
      fireside_picture_add_text_before (picture, get_edge (self, i + 1), middle, titles[i],
                                        FIRESIDE_FONT_BOLD, picture->palette->text);
    }
  fitted =
      fireside_typeface_fit (picture->typeface, FIRESIDE_FONT_BOLD, words, get_bar_room (self));
  fireside_picture_add_text_before (picture, get_edge (self, 0), middle, title, FIRESIDE_FONT_BOLD,
                                    picture->palette->text);
  fireside_picture_add_text (picture, get_edge (self, N_FIGURES) + GAP, middle, fitted,
                             FIRESIDE_FONT_BOLD, picture->palette->text);
}

static void
draw_legend (const Chart *self)
{
  const FiresidePalette *palette = self->picture->palette;
  g_autoptr (GArray) legend = fireside_legend_new ();
  guint hues = 0;
  gboolean has_ranges = FALSE;

  for (guint i = 0; i < self->rows->len; i++)
    {
      const Row *row = &g_array_index (self->rows, Row, i);

      hues |= 1U << fireside_get_hue (self->catalog, row->entry);
      has_ranges |= row->lengths[1] > row->lengths[0] && row->lengths[0] > 0;
    }

  if (self->comparison != NULL)
    {
      g_autofree char *base =
          fireside_get_side_name (fireside_sheet_get_analysis (self->sheet), FIRESIDE_SIDE_BASE);
      g_autofree char *new =
          fireside_get_side_name (fireside_sheet_get_analysis (self->sheet), FIRESIDE_SIDE_NEW);
      g_autofree char *same =
          g_strjoin (", ", new, fireside_get_no_change_label (self->comparison), NULL);

      fireside_legend_add (legend, palette->neutral_frame, base);
      fireside_legend_add (legend, get_new_color (palette, FIRESIDE_SAME), same);
      fireside_legend_add (legend, get_new_color (palette, FIRESIDE_WORSE), _ ("+ worse"));
      fireside_legend_add (legend, get_new_color (palette, FIRESIDE_BETTER), _ ("− better"));
    }
  else
    {
      fireside_legend_add_hues (legend, palette, self->catalog, hues);
      fireside_page_add_note (
          self->picture,
          has_ranges ? _ ("The pale end of a bar is the range in which its cost lies.") : NULL);
    }
  fireside_page_take (self->picture, GAP / 2.0);
  fireside_page_add_legend (self->picture, legend);
}

/* The SVG opens again as a flat report of each side. Its reader expects a box for the root. */
static void
add_figures (const Chart *self, guint run)
{
  FiresideAnalysis *analysis = fireside_sheet_get_analysis (self->sheet);
  FiresideFunctionTable *table = fireside_analysis_get_table (analysis);
  g_autoptr (GArray) entries = fireside_list_first_functions (
      table, (FiresideSort){ FIRESIDE_SORT_SELF, run }, MAX_READ_BACK);

  fireside_figures_open_run (self->picture, &fireside_analysis_get_runs (analysis, NULL)[run],
                             FIRESIDE_EVIDENCE_FLAT, 0);
  fireside_picture_add_box (self->picture, 0, 0, 0, 0, 0);
  for (guint i = 0; i < MIN (entries->len, MAX_READ_BACK); i++)
    {
      guint32 entry = g_array_index (entries, guint32, i);
      const FiresideFigures *figures = fireside_function_table_get (table, entry, run);

      if (!figures->is_present || figures->self == FIRESIDE_UNKNOWN)
        continue;
      fireside_picture_add_box (self->picture, 0, 0, 0, 0, 0);
      fireside_figures_annotate (self->picture, self->catalog, entry, entry + 1, FIRESIDE_ROOT,
                                 figures->self);
    }
  fireside_picture_close_group (self->picture);
}

static void
draw (FiresidePresentation *presentation, FiresideRowLimit limit, FiresidePicture *picture)
{
  FiresideAnalysis *analysis = fireside_presentation_get_analysis (presentation);
  Chart self = { presentation, picture,
                 fireside_presentation_get (presentation, &fireside_table_sheet_part),
                 fireside_analysis_get_catalog (analysis) };
  FiresideFunctionTable *table = fireside_sheet_get_table (self.sheet);
  g_autofree guint8 *on_path = g_new0 (guint8, fireside_catalog_get_n_entries (self.catalog));
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (Row));
  g_auto (FiresideRows) listed = { 0 };
  guint n_path_rows = fireside_draw_hot_path (presentation, on_path, picture);
  guint n_runs;

  self.comparison = fireside_function_table_get_comparison (table);
  self.kind = find_field (&self, FIRESIDE_FIELD_SELF, FALSE) > 0 ? FIRESIDE_FIELD_SELF
                                                                 : FIRESIDE_FIELD_TOTAL;
  if (fireside_get_table_sort (presentation).key == FIRESIDE_SORT_TOTAL
      && find_field (&self, FIRESIDE_FIELD_TOTAL, FALSE) > 0)
    self.kind = FIRESIDE_FIELD_TOTAL;
  self.rows = rows;
  g_array_set_clear_func (rows, clear_row);

  /* The functions of the hot path are the first of the table, and need no bars. */
  if (limit.is_default && n_path_rows > 0)
    limit.count = MAX (limit.count + MIN_ROWS / 2, n_path_rows + MIN_ROWS) - n_path_rows;
  for (guint32 entry = 0; limit.count > 0 && n_path_rows > 0
                          && entry < fireside_catalog_get_n_functions (self.catalog);
       entry++)
    limit.count += on_path[entry];

  fireside_list_function_rows (presentation, limit, &listed, NULL, NULL);
  for (guint i = 0; i < listed.rows->len; i++)
    if (!on_path[g_array_index (listed.rows, FiresideOutlineRow, i).node])
      add_row (&self, g_array_index (listed.rows, FiresideOutlineRow, i).node);

  draw_heading (&self, n_path_rows > 0 ? _ ("The rest")
                                       : fireside_sheet_get_fields (self.sheet, NULL)->title);
  for (guint i = 0; i < rows->len; i++)
    draw_row (&self, &g_array_index (rows, Row, i));
  draw_legend (&self);
  fireside_page_add_note (picture, rows->len == 0 && n_path_rows == 0
                                       ? _ ("There is no cost to list.")
                                       : listed.omission);

  fireside_analysis_get_runs (analysis, &n_runs);
  for (guint run = 0;
       picture->is_read_back && fireside_function_table_has_self (table) && run < n_runs;
       run += MAX (n_runs - 1, 1))
    add_figures (&self, run);
}

static gboolean
is_spare (FiresideAnalysis *analysis)
{
  FiresideEvidence evidence = fireside_analysis_get_evidence (analysis);
  guint n_runs;

  /* A comparison of arcs needs the room for the call graph. */
  fireside_analysis_get_runs (analysis, &n_runs);
  return n_runs > 1 ? fireside_evidence_has_callers (evidence)
                    : fireside_evidence_has_stacks (evidence);
}

const FiresideView fireside_bars_view = {
  .id = "bars",
  .title = N_ ("Bars"),
  .icon_name = "fireside-bars-symbolic",
  .key = "<Control>7",
  .controls = (const char *const[]){ "hide-noise", "grouping", NULL },
  .is_spare = is_spare,
  .parts =
      (const FiresidePart *const[]){ &fireside_table_sheet_part, &fireside_table_rows_part, NULL },
  .is_eager = TRUE,
  .draw = draw,
  .list_rows = fireside_list_function_rows,
};
