/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "render/fireside-listing-painter.h"

#include <glib/gi18n.h>

#define GAP 10
#define LANE_WIDTH 6
#define ARROWHEAD 5
#define LOOP_WIDTH 5

/* With less room for text than this, a column has only its shares. In a comparison it has only its
 * costs, since the share of a line may fall while its cost rises. */
#define MIN_TEXT_WIDTH 440

#define MIN_REMARK_WIDTH 50
#define POINTER "◀"

/* Rows that are this hot have bold figures, and those below the second have dim ones. */
#define STRONG_HEAT 0.25
#define FAINT_HEAT 0.03

static double
measure (const FiresideListingPainter *self, const char *text)
{
  return text != NULL
             ? fireside_typeface_measure (self->picture->typeface, FIRESIDE_FONT_BOLD, text)
             : 0;
}

static void
place_columns (FiresideListingPainter *self, gboolean has_room)
{
  const FiresideCodeListing *listing = self->listing;
  double x = self->left;

  self->has_costs = has_room || listing->columns[0].run_name != NULL;
  self->has_shares = has_room || !self->has_costs;
  for (guint i = 0; i < listing->n_columns; i++)
    {
      const FiresideListingColumn *column = &listing->columns[i];
      g_autofree char *most = fireside_code_listing_format_cost (
          column, (FiresideCost) column->most, self->picture->numbers);
      double share =
          !self->has_shares || isnan (column->whole) ? 0 : measure (self, "100.0%") + GAP / 2.0;
      double cost = self->has_costs || share == 0
                        ? fmax (measure (self, most), measure (self, "00.0 ms"))
                        : 0;

      x += GAP
           + fmax (cost + share,
                   fmax (measure (self, column->title), measure (self, column->run_name)));
      self->share_ends[i] = round (x);
      self->cost_ends[i] = round (x - share);
    }

  self->label_end =
      round (x + GAP
             + fmax (listing->label_length * self->character_width,
                     measure (self, listing->has_addresses ? _ ("Address") : _ ("Line"))));
  self->arrow_end = self->label_end + GAP / 2.0
                    + (listing->n_lanes > 0 ? listing->n_lanes * LANE_WIDTH + ARROWHEAD + 2 : 0);
  self->text_x = self->arrow_end + GAP / 2.0
                 + MIN (listing->n_loop_levels, FIRESIDE_MAX_LOOP_MARKS) * LOOP_WIDTH;
}

FiresideListingPainter
fireside_listing_painter_start (const FiresideCodeListing *listing,
                                FiresidePicture *picture,
                                double left,
                                double right)
{
  FiresideListingPainter self = { listing, picture, left, right };

  self.row_height =
      round (1.45 * fireside_typeface_get_size (picture->typeface, FIRESIDE_FONT_BODY));
  self.heading_height = (listing->columns[0].run_name != NULL ? 2 : 1) * self.row_height + 4;
  self.character_width = fireside_typeface_measure (picture->typeface, FIRESIDE_FONT_CODE, "0");
  place_columns (&self, TRUE);
  if (right - self.text_x < MIN_TEXT_WIDTH)
    place_columns (&self, FALSE);
  return self;
}

void
fireside_listing_painter_draw_heading (const FiresideListingPainter *self, double top)
{
  const FiresideCodeListing *listing = self->listing;
  FiresidePicture *picture = self->picture;
  FiresideColor color = picture->palette->dim_text;
  double y = top + self->row_height / 2 + 1;

  for (guint i = 0; i < listing->n_columns; i++)
    {
      fireside_picture_add_text_before (picture, self->share_ends[i], y, listing->columns[i].title,
                                        FIRESIDE_FONT_BOLD, color);
      fireside_picture_add_text_before (picture, self->share_ends[i], y + self->row_height,
                                        listing->columns[i].run_name, FIRESIDE_FONT_BODY, color);
    }
  fireside_picture_add_text_before (picture, self->label_end, y,
                                    listing->has_addresses ? _ ("Address") : _ ("Line"),
                                    FIRESIDE_FONT_BOLD, color);
  fireside_picture_add_text (picture, self->text_x, y,
                             listing->has_addresses ? _ ("Instruction") : _ ("Source"),
                             FIRESIDE_FONT_BOLD, color);
  fireside_picture_add_box (picture, self->left, top + self->heading_height - 1,
                            self->right - self->left, 1, picture->palette->rule);
}

static void
draw_figures (const FiresideListingPainter *self, const FiresideListingRow *row, double y)
{
  FiresidePicture *picture = self->picture;
  FiresideFont font = row->heat >= STRONG_HEAT ? FIRESIDE_FONT_BOLD : FIRESIDE_FONT_BODY;
  FiresideColor color =
      row->heat >= FAINT_HEAT ? picture->palette->text : picture->palette->dim_text;

  for (guint i = 0; i < self->listing->n_columns; i++)
    {
      const FiresideListingColumn *column = &self->listing->columns[i];
      g_autofree char *cost =
          fireside_code_listing_format_cost (column, row->costs[i], picture->numbers);
      g_autofree char *share =
          fireside_code_listing_format_share (column, row->costs[i], picture->numbers);

      if (*cost != '\0' && (self->has_costs || *share == '\0'))
        fireside_picture_add_text_before (
            picture, self->has_costs ? self->cost_ends[i] : self->share_ends[i], y, cost, font,
            color);
      if (*share != '\0' && self->has_shares)
        fireside_picture_add_text_before (picture, self->share_ends[i], y, share, font, color);
    }
}

/* Draws the text up to @right, and returns where it ends. */
static double
draw_text (const FiresideListingPainter *self, guint32 index, double right, double y)
{
  FiresidePicture *picture = self->picture;
  const char *whole = fireside_code_listing_get_row (self->listing, index)->text;
  const char *shown =
      g_utf8_offset_to_pointer (whole, MIN (self->skipped, g_utf8_strlen (whole, -1)));
  g_autofree char *fitted =
      fireside_typeface_fit (picture->typeface, FIRESIDE_FONT_CODE, shown, right - self->text_x);
  gsize offset = (gsize) (shown - whole), length = fitted != NULL ? strlen (fitted) : 0;
  double x = self->text_x;

  /* The colours of the dark style are hard to read on a hot row. */
  gboolean is_highlighted =
      self->highlight != NULL
      && !(picture->palette->is_dark
           && fireside_code_listing_get_row (self->listing, index)->heat >= STRONG_HEAT);

  for (gsize start = 0, end; start < length; start = end)
    {
      FiresideColor color = picture->palette->text;
      g_autofree char *piece = NULL;

      end = G_MAXSIZE;
      if (is_highlighted)
        color = self->highlight (self->highlight_data, index, offset + start, &end);

      /* The last piece takes the ellipsis, if there is one, whole. */
      end -= offset;
      if (end <= start || end >= length || strncmp (fitted, shown, end + 1) != 0)
        end = length;
      piece = g_strndup (fitted + start, end - start);
      fireside_picture_add_text (picture, x, y, piece, FIRESIDE_FONT_CODE, color);
      x += fireside_typeface_measure (picture->typeface, FIRESIDE_FONT_CODE, piece);
    }
  return x;
}

/* A remark gets the room that the text leaves. A suspect keeps at least a pointer. */
static void
draw_text_and_remark (const FiresideListingPainter *self, guint32 index, double y)
{
  FiresidePicture *picture = self->picture;
  const FiresideListingRow *row = fireside_code_listing_get_row (self->listing, index);
  double right = self->right - GAP;
  double start =
      GAP
      + draw_text (self, index, right - (row->is_suspect ? measure (self, POINTER) + GAP : 0), y);
  g_autofree char *remark = NULL;

  if (row->is_suspect)
    {
      remark = g_strjoin (" ", POINTER, row->remark, NULL);
      fireside_picture_add_text (picture, start, y,
                                 start + measure (self, remark) <= right ? remark : POINTER,
                                 FIRESIDE_FONT_BOLD, picture->palette->worse);
    }
  else if (row->remark != NULL && right - start > MIN_REMARK_WIDTH)
    {
      remark =
          fireside_typeface_fit (picture->typeface, FIRESIDE_FONT_BODY, row->remark, right - start);
      fireside_picture_add_text_before (picture, right, y, remark, FIRESIDE_FONT_BODY,
                                        picture->palette->dim_text);
    }
}

static void
draw_row (const FiresideListingPainter *self, guint32 index, double top)
{
  FiresidePicture *picture = self->picture;
  const FiresidePalette *palette = picture->palette;
  const FiresideListingRow *row = fireside_code_listing_get_row (self->listing, index);
  double y = top + self->row_height / 2;

  if (row->heat > 0)
    fireside_picture_add_box (
        picture, self->left, top, self->right - self->left, self->row_height,
        fireside_color_with_alpha (palette->bar, (guint8) (0x0c + 0xa0 * pow (row->heat, 0.7))));
  for (guint level = 0; level < MIN (row->loop_depth, FIRESIDE_MAX_LOOP_MARKS); level++)
    fireside_picture_add_box (picture, self->arrow_end + 3 + level * LOOP_WIDTH, top, 2,
                              self->row_height, fireside_color_with_alpha (palette->callout, 0x90));

  draw_figures (self, row, y);
  fireside_picture_add_text_before (picture, self->label_end, y, row->label, FIRESIDE_FONT_CODE,
                                    row->heat >= STRONG_HEAT ? palette->text : palette->dim_text);
  draw_text_and_remark (self, index, y);
}

/* Returns whether @row is drawn. Sets @y to its middle, or else to the edge where it would be. */
static gboolean
locate (const FiresideListingPainter *self,
        const guint32 *rows,
        const double *tops,
        guint n_rows,
        guint32 row,
        float *y)
{
  guint low = 0, high = n_rows;

  while (low < high)
    if (rows[(low + high) / 2] < row)
      low = (low + high) / 2 + 1;
    else
      high = (low + high) / 2;

  *y = (float) (low == 0 ? tops[0] : tops[low - 1] + self->row_height);
  if (low == n_rows || rows[low] != row)
    return FALSE;
  *y = (float) (floor (tops[low] + self->row_height / 2) + 0.5);
  return TRUE;
}

/* An arrow is drawn if one of its ends is, so those that only pass by add no clutter. */
static void
draw_arrows (const FiresideListingPainter *self,
             const guint32 *rows,
             const double *tops,
             guint n_rows)
{
  const FiresidePalette *palette = self->picture->palette;
  float end = (float) self->arrow_end;

  for (guint32 i = 0; i < self->listing->rows->len; i++)
    {
      const FiresideListingRow *row = fireside_code_listing_get_row (self->listing, i);
      FiresideColor color = row->target <= i ? palette->callout : palette->dim_text;
      float x = end - ARROWHEAD - 3.5f - (float) row->lane * LANE_WIDTH;
      gboolean has_start, has_end;
      float from, to;

      if (row->target == FIRESIDE_NONE)
        continue;
      has_start = locate (self, rows, tops, n_rows, i, &from);
      has_end = locate (self, rows, tops, n_rows, row->target, &to);
      if (!has_start && !has_end)
        continue;

      fireside_picture_add_path (self->picture,
                                 (FiresidePoint[]){ { has_start ? end : x, from },
                                                    { x, from },
                                                    { x, to },
                                                    { has_end ? end - ARROWHEAD : x, to } },
                                 4, FIRESIDE_PATH_LINES, 1, color);
      if (has_end)
        fireside_picture_add_arrowhead (self->picture, (FiresidePoint){ end - ARROWHEAD, to },
                                        (FiresidePoint){ end, to }, ARROWHEAD + 1, color);
    }
}

double
fireside_listing_painter_draw_rows (const FiresideListingPainter *self,
                                    const guint32 *rows,
                                    guint n_rows,
                                    double top)
{
  g_autofree double *tops = g_new (double, n_rows);
  double y = top;

  for (guint i = 0; i < n_rows; i++)
    {
      if (i > 0 && rows[i] != rows[i - 1] + 1)
        {
          fireside_picture_add_text_before (self->picture, self->label_end,
                                            y + self->row_height / 2, "…", FIRESIDE_FONT_BODY,
                                            self->picture->palette->dim_text);
          y += self->row_height;
        }
      draw_row (self, rows[i], tops[i] = y);
      y += self->row_height;
    }
  if (n_rows > 0 && self->listing->n_lanes > 0)
    draw_arrows (self, rows, tops, n_rows);
  return y - top;
}
