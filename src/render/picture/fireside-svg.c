/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "render/picture/fireside-svg.h"

static void
append_coordinate (GString *svg, double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append (svg, g_ascii_formatd (text, sizeof text, "%.7g", round (value * 100) / 100));
}

static void
append_number (GString *svg, const char *name, double value)
{
  g_string_append_printf (svg, " %s=\"", name);
  append_coordinate (svg, value);
  g_string_append_c (svg, '"');
}

static void
append_fill (GString *svg, FiresideColor color)
{
  g_string_append_printf (svg, " fill=\"#%06x\"", color >> 8);
  if ((color & 0xff) != 0xff)
    append_number (svg, "fill-opacity", fireside_color_get_channel (color, 3));
}

/* Ends the start tag of @element, and adds its text and its end. */
static void
append_content (GString *svg, const char *element, const char *text)
{
  g_autofree char *escaped = g_markup_escape_text (text, -1);

  g_string_append_printf (svg, ">%s</%s>", escaped, element);
}

static void
append_box (GString *svg, const FiresideItem *item)
{
  g_string_append_printf (svg, "<rect%s", item->attributes != NULL ? item->attributes : "");

  /* A box that only carries figures has no size, and so is not drawn. */
  if (item->width == 0)
    {
      g_string_append (svg, " width=\"0\" height=\"0\"/>");
      return;
    }

  append_number (svg, "x", item->x);
  append_number (svg, "y", item->y);
  append_number (svg, "width", item->width);
  append_number (svg, "height", item->height);
  if (item->radius > 0)
    append_number (svg, "rx", item->radius);
  append_fill (svg, item->color);
  g_string_append (svg, "/>");
}

static void
append_path (GString *svg, const FiresideItem *item)
{
  const FiresideShape *shape = item->shape;

  g_string_append (svg, "<path d=\"");
  for (guint i = 0; i < shape->n_points; i++)
    {
      g_string_append (svg, i == 0                                          ? "M"
                            : i == 1 && shape->style & FIRESIDE_PATH_CURVES ? "C"
                                                                            : " ");
      append_coordinate (svg, shape->points[i].x);
      append_coordinate (g_string_append_c (svg, ','), shape->points[i].y);
    }
  g_string_append_c (svg, '"');

  if (shape->style & FIRESIDE_PATH_FILLED)
    {
      append_fill (svg, item->color);
    }
  else
    {
      g_string_append_printf (svg, " fill=\"none\" stroke=\"#%06x\" stroke-linejoin=\"round\"",
                              item->color >> 8);
      append_number (svg, "stroke-opacity", fireside_color_get_channel (item->color, 3));
      append_number (svg, "stroke-width", shape->thickness);
    }
  if (shape->style & FIRESIDE_PATH_DASHED)
    append_number (svg, "stroke-dasharray", FIRESIDE_DASH_LENGTH);
  g_string_append (svg, "/>");
}

static void
append_text (GString *svg, const FiresidePicture *picture, const FiresideItem *item)
{
  g_string_append (svg, "<text");
  append_number (svg, "x", item->x);
  append_number (svg, "y", item->y);
  append_fill (svg, item->color);

  /* The viewer may have a wider font than the one that the text was fitted in. */
  append_number (svg, "textLength", item->width);
  g_string_append (svg, " lengthAdjust=\"spacingAndGlyphs\"");

  if (item->align_end)
    g_string_append (svg, " text-anchor=\"end\"");
  if (item->font == FIRESIDE_FONT_CODE)
    g_string_append (svg, " font-family=\"monospace\" xml:space=\"preserve\"");
  else if (item->font != FIRESIDE_FONT_BODY)
    g_string_append (svg, " font-weight=\"bold\"");
  if (item->font == FIRESIDE_FONT_TITLE)
    append_number (svg, "font-size", fireside_typeface_get_size (picture->typeface, item->font));
  append_content (svg, "text", item->text);
}

static void
append_title (GString *svg, const char *title)
{
  if (title != NULL)
    append_content (g_string_append (svg, "<title"), "title", title);
}

static void
append_start (GString *svg, const FiresidePicture *picture)
{
  int width = (int) ceil (picture->width);
  int height = (int) ceil (picture->height);

  g_string_append_printf (svg,
                          "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                          "<svg xmlns=\"http://www.w3.org/2000/svg\" data-generator=\"Fireside\""
                          " width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" font-family=\"%s\"",
                          width, height, width, height,
                          fireside_typeface_get_family (picture->typeface));
  append_number (svg, "font-size",
                 fireside_typeface_get_size (picture->typeface, FIRESIDE_FONT_BODY));
  g_string_append (svg, ">\n");

  append_title (svg, picture->title);
  append_box (svg, &(FiresideItem){ .width = (float) width,
                                    .height = (float) height,
                                    .color = picture->palette->background });
}

GBytes *
fireside_picture_to_svg (const FiresidePicture *picture)
{
  GString *svg = g_string_new (NULL);

  append_start (svg, picture);
  for (guint i = 0; i < picture->items->len; i++)
    {
      const FiresideItem *item = &g_array_index (picture->items, FiresideItem, i);

      switch (item->kind)
        {
        case FIRESIDE_ITEM_BOX:
          append_box (svg, item);
          break;
        case FIRESIDE_ITEM_TEXT:
          append_text (svg, picture, item);
          break;
        case FIRESIDE_ITEM_PATH:
          append_path (svg, item);
          break;
        case FIRESIDE_ITEM_GROUP:
          g_string_append_printf (svg, "\n<g%s>", item->attributes != NULL ? item->attributes : "");
          append_title (svg, item->text);
          break;
        case FIRESIDE_ITEM_GROUP_END:
          g_string_append (svg, "</g>");
          break;
        }
    }

  return g_string_free_to_bytes (g_string_append (svg, "\n</svg>\n"));
}
