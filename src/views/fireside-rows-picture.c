/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "views/fireside-rows-picture.h"

#include <glib/gi18n.h>

#include "render/picture/fireside-page.h"
#include "render/text/fireside-verdict.h"
#include "views/fireside-parts.h"

#define ROW_HEIGHT 22
#define TITLE_HEIGHT 17
#define PADDING 7
#define SHARE_GAP 10
#define MAX_TEXT_WIDTH 130
#define SWATCH_SIZE 9
#define INDENT 12

/* Columns are dropped to leave the names this share of the width. */
#define MIN_NAME_SHARE 0.3

typedef struct
{
  double x;
  double width;
  double share_width;
} Column;

typedef struct
{
  FiresideAnalysis *analysis;
  guint32 selected;
  const guint8 *matches;
  const GArray *callouts;
  FiresidePicture *picture;
  FiresideRows rows;
  const FiresideField *fields;
  Column *columns;
  guint n_columns;
  double indent;
} Table;

static FiresideOutlineRow *
get_row (const Table *self, guint index)
{
  return &g_array_index (self->rows.rows, FiresideOutlineRow, index);
}

static double
measure (const Table *self, FiresideFont font, const char *text)
{
  return text != NULL ? ceil (fireside_typeface_measure (self->picture->typeface, font, text)) : 0;
}

static Column
measure_column (const Table *self, guint index)
{
  const FiresideField *field = &self->fields[index];
  Column column = { 0 };

  for (guint i = 0; i < self->rows.rows->len; i++)
    {
      g_auto (FiresideValue) value = fireside_sheet_get_value (
          self->rows.sheet, get_row (self, i)->node, index, self->picture->numbers);

      column.width = MAX (column.width, measure (self, FIRESIDE_FONT_BODY, value.text));
      if (value.share != NULL)
        column.share_width =
            MAX (column.share_width, measure (self, FIRESIDE_FONT_BODY, value.share) + SHARE_GAP);
    }

  column.width =
      field->is_numeric ? column.width + column.share_width : MIN (column.width, MAX_TEXT_WIDTH);
  if (field->kind == FIRESIDE_FIELD_SPARKS)
    column.width = FIRESIDE_SPARKS_WIDTH;
  if (field->has_change_bar)
    column.width = (column.width + PADDING) / (1 - FIRESIDE_CHANGE_BAR_ROOM);

  column.width = MAX (column.width, MAX (measure (self, FIRESIDE_FONT_BOLD, field->title),
                                         measure (self, FIRESIDE_FONT_BODY, field->run_name)));
  column.width = ceil (column.width) + 2 * PADDING;
  return column;
}

/* Gives the room of the columns with the most slack to the names. Of those that have none, the
 * first goes, which leaves the change to the last. Returns how many that were. */
static guint
drop_columns (Table *self)
{
  guint slack = 0, n_dropped = 0;

  for (guint i = 1; i < self->n_columns; i++)
    slack = MAX (slack, self->columns[i].width > 0 ? self->fields[i].slack : 0);

  for (guint i = 1; i < self->n_columns && (slack > 0 || n_dropped == 0); i++)
    if (self->columns[i].width > 0 && self->fields[i].slack == slack)
      {
        self->columns[0].width += self->columns[i].width;
        self->columns[i].width = 0;
        n_dropped++;
      }
  return n_dropped;
}

/* Returns how many columns were dropped, which have no width. */
static guint
place_columns (Table *self)
{
  double page = fireside_page_get_width (self->picture);
  guint max_depth = 1, n_dropped = 0;

  self->columns[0] = (Column){ FIRESIDE_PAGE_MARGIN, page, 0 };
  for (guint i = 1; i < self->n_columns; i++)
    {
      self->columns[i] = measure_column (self, i);
      self->columns[0].width -= self->columns[i].width;
    }

  while (self->columns[0].width < page * MIN_NAME_SHARE && n_dropped + 2 < self->n_columns)
    n_dropped += drop_columns (self);

  for (guint i = 1; i < self->n_columns; i++)
    self->columns[i].x = self->columns[i - 1].x + self->columns[i - 1].width;

  for (guint i = 0; i < self->rows.rows->len; i++)
    max_depth = MAX (max_depth, get_row (self, i)->depth);
  self->indent = MIN (INDENT, self->columns[0].width / 2 / max_depth);
  return n_dropped;
}

static void
draw_text (const Table *self,
           guint index,
           double y,
           const char *text,
           FiresideFont font,
           FiresideColor color)
{
  const Column *column = &self->columns[index];
  g_autofree char *fitted = text != NULL
                                ? fireside_typeface_fit (self->picture->typeface, font, text,
                                                         column->width - 2 * PADDING + 1)
                                : NULL;

  if (self->fields[index].is_numeric)
    fireside_picture_add_text_before (self->picture, column->x + column->width - PADDING, y, fitted,
                                      font, color);
  else
    fireside_picture_add_text (self->picture, column->x + PADDING, y, fitted, font, color);
}

static void
draw_rule (FiresidePicture *picture)
{
  fireside_picture_add_box (picture, FIRESIDE_PAGE_MARGIN, fireside_page_take (picture, 5) + 2,
                            fireside_page_get_width (picture), 1, picture->palette->rule);
}

static void
draw_titles (const Table *self)
{
  gboolean has_runs = fireside_analysis_get_comparison (self->analysis) != NULL;
  double y = fireside_page_take (self->picture, TITLE_HEIGHT * (1 + has_runs)) + TITLE_HEIGHT / 2.0;

  for (guint i = 0; i < self->n_columns; i++)
    {
      if (self->columns[i].width == 0)
        continue;
      draw_text (self, i, y, self->fields[i].title, FIRESIDE_FONT_BOLD,
                 self->picture->palette->text);
      draw_text (self, i, y + TITLE_HEIGHT, self->fields[i].run_name, FIRESIDE_FONT_BODY,
                 self->picture->palette->dim_text);
    }
  draw_rule (self->picture);
}

static void
draw_name (const Table *self,
           const FiresideOutlineRow *row,
           double y,
           const char *label,
           FiresideColor color)
{
  FiresidePicture *picture = self->picture;
  guint32 entry = fireside_sheet_get_entry (self->rows.sheet, row->node);
  gboolean is_match = self->matches != NULL && self->matches[entry];
  const FiresideCallout *callout = fireside_callouts_find (self->callouts, entry);
  const char *suffix = row->is_repeat ? _ (" (see above)") : NULL;
  double x = round (self->columns[0].x + PADDING + row->depth * self->indent);
  g_autofree char *name = NULL;

  if (fireside_sheet_get_tree (self->rows.sheet) != NULL)
    {
      fireside_picture_add_box (
          picture, x, round (y - SWATCH_SIZE / 2.0), SWATCH_SIZE, SWATCH_SIZE,
          is_match ? picture->palette->match
                   : fireside_palette_get_frame (
                       picture->palette, fireside_analysis_get_catalog (self->analysis), entry));
      x += SWATCH_SIZE + PADDING;
    }

  if (row->n_folded > 0)
    {
      g_autofree char *fold = fireside_describe_folded_callers (row->n_folded);

      x += fireside_picture_add_text (picture, x, y, fold, FIRESIDE_FONT_BODY,
                                      picture->palette->dim_text)
           + PADDING;
    }
  if (callout != NULL)
    {
      fireside_callout_paint_badge (callout, x, y, picture);
      x += FIRESIDE_BADGE_SIZE + PADDING;
    }

  name = fireside_typeface_fit_name (picture->typeface, FIRESIDE_FONT_BODY, label,
                                     self->columns[1].x - x
                                         - measure (self, FIRESIDE_FONT_BODY, suffix));
  x += fireside_picture_add_text (picture, x, y, name, FIRESIDE_FONT_BODY, color);
  if (suffix != NULL)
    fireside_picture_add_text (picture, x + 4, y, suffix + strspn (suffix, " "), FIRESIDE_FONT_BODY,
                               picture->palette->dim_text);
}

static void
draw_cell (const Table *self, const FiresideOutlineRow *row, guint index, double top)
{
  FiresidePicture *picture = self->picture;
  const Column *column = &self->columns[index];
  g_auto (FiresideValue) value =
      fireside_sheet_get_value (self->rows.sheet, row->node, index, picture->numbers);
  FiresideColor color = fireside_value_get_color (&value, picture->palette);
  double right = column->x + column->width - PADDING;
  double y = top + ROW_HEIGHT / 2.0 - 1;
  double bar_height = value.is_change ? ROW_HEIGHT - 3 : FIRESIDE_COST_BAR_HEIGHT;
  FiresideBar bars[FIRESIDE_MAX_BARS];
  guint n_bars = fireside_value_get_bars (&value, picture->palette, bars);

  for (guint i = 0; i < n_bars; i++)
    fireside_picture_add_box (picture, round (column->x + 2 + bars[i].start * (column->width - 4)),
                              top + ROW_HEIGHT - 1 - bar_height,
                              ceil (bars[i].size * (column->width - 4)), bar_height, bars[i].color);

  if (index == 0)
    {
      draw_name (self, row, y, value.text, color);
    }
  else if (value.n_sparks > 0)
    {
      for (guint i = 0; i < value.n_sparks; i++)
        {
          double width, height, x = fireside_value_place_spark (&value, i, &width, &height);

          fireside_picture_add_box (picture, column->x + PADDING + x,
                                    y + FIRESIDE_SPARKS_HEIGHT / 2.0 - height, width, height,
                                    picture->palette->spark);
        }
    }
  else if (column->share_width == 0)
    {
      draw_text (self, index, y, value.text, FIRESIDE_FONT_BODY, color);
    }
  else
    {
      fireside_picture_add_text_before (picture, right - column->share_width, y, value.text,
                                        FIRESIDE_FONT_BODY, color);
      fireside_picture_add_text_before (picture, right, y, value.share, FIRESIDE_FONT_BODY,
                                        picture->palette->dim_text);
    }
}

static void
add_spot (const Table *self, const FiresideOutlineRow *row, double top)
{
  FiresideSheet *sheet = self->rows.sheet;
  g_autofree char *name = fireside_sheet_get_whole_label (sheet, row->node);
  g_autofree char *cost = fireside_sheet_describe (sheet, row->node, 1, self->picture->numbers);
  g_autofree char *words = g_strjoin (", ", name, cost, NULL);

  fireside_picture_add_spot (
      self->picture, (FiresideSpot){ fireside_sheet_get_entry (sheet, row->node), 0, (float) top,
                                     (float) self->picture->width, ROW_HEIGHT, words });
}

static void
draw_row (const Table *self, guint index)
{
  const FiresideOutlineRow *row = get_row (self, index);
  FiresidePicture *picture = self->picture;
  double top = fireside_page_take (picture, ROW_HEIGHT);

  /* Stripes lead the eye from a short name to its figures. */
  if (index % 2 == 1)
    fireside_picture_add_box (picture, FIRESIDE_PAGE_MARGIN, top, fireside_page_get_width (picture),
                              ROW_HEIGHT, fireside_color_with_alpha (picture->palette->text, 0x09));

  if (fireside_sheet_get_entry (self->rows.sheet, row->node) == self->selected)
    fireside_picture_add_outline (picture, FIRESIDE_PAGE_MARGIN, top,
                                  fireside_page_get_width (picture), ROW_HEIGHT, 1,
                                  picture->palette->text);
  for (guint i = 0; i < self->n_columns; i++)
    if (self->columns[i].width > 0)
      draw_cell (self, row, i, top);
  if (!picture->is_read_back)
    add_spot (self, row, top);
}

static void
draw_legend (const Table *self)
{
  const FiresideComparison *comparison = fireside_analysis_get_comparison (self->analysis);
  const FiresidePalette *palette = self->picture->palette;
  g_autoptr (GArray) legend = fireside_legend_new ();

  if (comparison != NULL)
    {
      fireside_legend_add (legend,
                           fireside_palette_get_change (palette, FIRESIDE_CHANGE_BAR_STRENGTH),
                           _ ("+ worse"));
      fireside_legend_add (legend,
                           fireside_palette_get_change (palette, -FIRESIDE_CHANGE_BAR_STRENGTH),
                           _ ("− better"));
      fireside_legend_add (legend, palette->neutral_frame,
                           fireside_get_no_change_label (comparison));
    }
  if (self->matches != NULL && fireside_sheet_get_tree (self->rows.sheet) != NULL)
    fireside_legend_add (legend, palette->match, _ ("matches the search"));
  fireside_page_add_legend (self->picture, legend);
}

void
fireside_draw_rows (FiresidePresentation *presentation,
                    FiresideListRowsFunc list_rows,
                    FiresideRowLimit limit,
                    const char *note,
                    FiresidePicture *picture)
{
  Table self = { fireside_presentation_get_analysis (presentation),
                 fireside_presentation_get_selected (presentation),
                 fireside_presentation_get_matches (presentation),
                 fireside_presentation_get (presentation, &fireside_callouts_part), picture };
  g_autofree char *dropped = NULL;
  guint n_dropped;

  list_rows (presentation, limit, &self.rows, NULL, NULL);
  self.fields = fireside_sheet_get_fields (self.rows.sheet, &self.n_columns);
  self.columns = g_new0 (Column, self.n_columns);
  n_dropped = place_columns (&self);

  draw_titles (&self);
  for (guint i = 0; i < self.rows.rows->len; i++)
    draw_row (&self, i);
  draw_rule (picture);
  draw_legend (&self);

  dropped = g_strdup_printf (ngettext ("%u more column does not fit this width.",
                                       "%u more columns do not fit this width.", n_dropped),
                             n_dropped);
  fireside_page_add_note (picture, note);
  fireside_page_add_note (picture, self.rows.omission);
  fireside_page_add_note (picture, n_dropped > 0 ? dropped : NULL);

  g_free (self.columns);
  fireside_rows_clear (&self.rows);
}

char *
fireside_describe_folded_callers (guint n_frames)
{
  return g_strdup_printf (ngettext ("… %u frame ›", "… %u frames ›", n_frames), n_frames);
}

char *
fireside_describe_cut_rows (guint n_shown, guint n_rows)
{
  g_autofree char *shown = fireside_format_number (n_shown, 0, 0, FIRESIDE_NUMBERS_PLAIN);
  g_autofree char *all = fireside_format_number (n_rows, 0, 0, FIRESIDE_NUMBERS_PLAIN);

  return g_strdup_printf (ngettext ("Cut after %s of %s row.", "Cut after %s of %s rows.", n_rows),
                          shown, all);
}
