/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "render/picture/fireside-cairo.h"

#include <cairo-pdf.h>
#include <gio/gio.h>
#include <glib/gi18n.h>
#include <pango/pangocairo.h>

#define POINTS_PER_PIXEL (72.0 / 96)

static void
set_color (cairo_t *cr, FiresideColor color)
{
  cairo_set_source_rgba (
      cr, fireside_color_get_channel (color, 0), fireside_color_get_channel (color, 1),
      fireside_color_get_channel (color, 2), fireside_color_get_channel (color, 3));
}

static void
draw_text (const FiresidePicture *picture, cairo_t *cr, const FiresideItem *item)
{
  g_autoptr (PangoLayout) layout =
      fireside_typeface_lay_out (picture->typeface, item->font, item->text);
  int width = 0;

  if (item->align_end)
    pango_layout_get_size (layout, &width, NULL);

  cairo_move_to (cr, item->x - pango_units_to_double (width), item->y);
  pango_cairo_show_layout_line (cr, pango_layout_get_line_readonly (layout, 0));
}

static void
draw_box (cairo_t *cr, const FiresideItem *item)
{
  double radius = item->radius;

  if (radius == 0)
    cairo_rectangle (cr, item->x, item->y, item->width, item->height);

  /* The corners come clockwise, from the bottom right. */
  for (int corner = 0; radius > 0 && corner < 4; corner++)
    cairo_arc (cr, item->x + (corner % 3 == 0 ? item->width - radius : radius),
               item->y + (corner < 2 ? item->height - radius : radius), radius, corner * G_PI_2,
               (corner + 1) * G_PI_2);
  cairo_fill (cr);
}

void
fireside_draw_path (cairo_t *cr, const FiresideItem *item)
{
  const FiresideShape *shape = item->shape;
  const FiresidePoint *at = shape->points;
  guint stride = shape->style & FIRESIDE_PATH_CURVES ? 3 : 1;

  cairo_new_path (cr);
  cairo_move_to (cr, at->x, at->y);
  for (; at + stride < shape->points + shape->n_points; at += stride)
    if (stride == 1)
      cairo_line_to (cr, at[1].x, at[1].y);
    else
      cairo_curve_to (cr, at[1].x, at[1].y, at[2].x, at[2].y, at[3].x, at[3].y);

  set_color (cr, item->color);
  cairo_set_line_width (cr, shape->thickness);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  cairo_set_dash (cr, (double[]){ FIRESIDE_DASH_LENGTH },
                  shape->style & FIRESIDE_PATH_DASHED ? 1 : 0, 0);
  (shape->style & FIRESIDE_PATH_FILLED ? cairo_fill : cairo_stroke) (cr);
}

void
fireside_draw_items (cairo_t *cr, const FiresidePicture *picture)
{
  for (guint i = 0; i < picture->items->len; i++)
    {
      const FiresideItem *item = &g_array_index (picture->items, FiresideItem, i);

      if (item->kind == FIRESIDE_ITEM_BOX)
        {
          set_color (cr, item->color);
          cairo_new_path (cr);
          draw_box (cr, item);
        }
      else if (item->kind == FIRESIDE_ITEM_PATH)
        {
          fireside_draw_path (cr, item);
        }
      else if (item->kind == FIRESIDE_ITEM_TEXT)
        {
          set_color (cr, item->color);
          draw_text (picture, cr, item);
        }
    }
}

static void
draw (const FiresidePicture *picture, cairo_surface_t *surface, double scale)
{
  cairo_t *cr = cairo_create (surface);

  cairo_scale (cr, scale, scale);
  set_color (cr, picture->palette->background);
  cairo_paint (cr);
  fireside_draw_items (cr, picture);
  cairo_destroy (cr);
}

static cairo_status_t
append_cb (void *bytes, const unsigned char *data, unsigned int length)
{
  g_byte_array_append (bytes, data, length);
  return CAIRO_STATUS_SUCCESS;
}

static GBytes *
finish (GByteArray *bytes, cairo_status_t status, GError **error)
{
  if (status == CAIRO_STATUS_SUCCESS)
    return g_byte_array_free_to_bytes (bytes);

  g_byte_array_unref (bytes);
  if (status == CAIRO_STATUS_INVALID_SIZE)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED,
                         _ ("The picture would be larger than the limit of 32,767 pixels a side"));
  else
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, _ ("The picture could not be drawn: %s"),
                 cairo_status_to_string (status));
  return NULL;
}

GBytes *
fireside_picture_to_png (const FiresidePicture *picture, double scale, GError **error)
{
  cairo_surface_t *surface =
      cairo_image_surface_create (CAIRO_FORMAT_RGB24, (int) ceil (picture->width * scale),
                                  (int) ceil (picture->height * scale));
  GByteArray *bytes = g_byte_array_new ();
  cairo_status_t status;

  draw (picture, surface, scale);
  status = cairo_surface_write_to_png_stream (surface, append_cb, bytes);
  cairo_surface_destroy (surface);
  return finish (bytes, status, error);
}

GBytes *
fireside_picture_to_pdf (const FiresidePicture *picture, GError **error)
{
  GByteArray *bytes = g_byte_array_new ();
  cairo_surface_t *surface = cairo_pdf_surface_create_for_stream (
      append_cb, bytes, ceil (picture->width) * POINTS_PER_PIXEL,
      ceil (picture->height) * POINTS_PER_PIXEL);
  cairo_status_t status;

  /* Cairo would put in the time of day, and the same picture must give the same bytes. */
  cairo_pdf_surface_set_metadata (surface, CAIRO_PDF_METADATA_CREATE_DATE, "1970-01-01T00:00:00Z");
  cairo_pdf_surface_set_metadata (surface, CAIRO_PDF_METADATA_CREATOR, "Fireside");
  if (picture->title != NULL)
    cairo_pdf_surface_set_metadata (surface, CAIRO_PDF_METADATA_TITLE, picture->title);

  draw (picture, surface, POINTS_PER_PIXEL);
  cairo_surface_finish (surface);
  status = cairo_surface_status (surface);
  cairo_surface_destroy (surface);
  return finish (bytes, status, error);
}
