/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "render/picture/fireside-picture.h"

/* From the middle of a line of mixed case down to its baseline, in ems. */
#define BASELINE_DROP 0.35

FiresidePicture *
fireside_picture_new (FiresideTypeface *typeface, const FiresidePalette *palette)
{
  FiresidePicture *self = g_new0 (FiresidePicture, 1);

  self->items = g_array_new (FALSE, FALSE, sizeof (FiresideItem));
  self->spots = g_array_new (FALSE, FALSE, sizeof (FiresideSpot));
  self->notes = g_ptr_array_new_with_free_func (g_free);
  self->numbers = FIRESIDE_NUMBERS_PLAIN;
  self->strings = g_string_chunk_new (4096);
  self->shapes = g_ptr_array_new_with_free_func (g_free);
  self->typeface = typeface;
  self->palette = palette;
  return self;
}

void
fireside_picture_free (FiresidePicture *self)
{
  g_array_unref (self->items);
  g_array_unref (self->spots);
  g_ptr_array_unref (self->notes);
  g_string_chunk_free (self->strings);
  g_ptr_array_unref (self->shapes);
  g_free (self);
}

static const char *
keep (FiresidePicture *self, const char *text)
{
  return text != NULL ? g_string_chunk_insert (self->strings, text) : NULL;
}

static FiresideItem *
add_item (FiresidePicture *self, FiresideItem item)
{
  g_array_append_val (self->items, item);
  return &g_array_index (self->items, FiresideItem, self->items->len - 1);
}

void
fireside_picture_set_title (FiresidePicture *self, const char *title)
{
  self->title = keep (self, title);
}

void
fireside_picture_add_box (
    FiresidePicture *self, double x, double y, double width, double height, FiresideColor color)
{
  fireside_picture_add_rounded_box (self, x, y, width, height, 0, color);
}

void
fireside_picture_add_rounded_box (FiresidePicture *self,
                                  double x,
                                  double y,
                                  double width,
                                  double height,
                                  double radius,
                                  FiresideColor color)
{
  add_item (self, (FiresideItem){ .kind = FIRESIDE_ITEM_BOX,
                                  .color = color,
                                  .x = (float) x,
                                  .y = (float) y,
                                  .width = (float) width,
                                  .height = (float) height,
                                  .radius = (float) MIN (radius, MIN (width, height) / 2) });
}

void
fireside_picture_add_path (FiresidePicture *self,
                           const FiresidePoint *points,
                           guint n_points,
                           FiresidePathStyle style,
                           double thickness,
                           FiresideColor color)
{
  FiresideShape *shape = g_malloc (sizeof *shape + n_points * sizeof *points);
  FiresidePoint least = points[0], most = points[0];
  float margin = (float) thickness / 2 + 1;

  *shape = (FiresideShape){ style, (float) thickness, n_points };
  g_ptr_array_add (self->shapes, shape);
  for (guint i = 0; i < n_points; i++)
    {
      shape->points[i] = points[i];
      least = (FiresidePoint){ MIN (least.x, points[i].x), MIN (least.y, points[i].y) };
      most = (FiresidePoint){ MAX (most.x, points[i].x), MAX (most.y, points[i].y) };
    }

  add_item (self, (FiresideItem){ .kind = FIRESIDE_ITEM_PATH,
                                  .color = color,
                                  .x = least.x - margin,
                                  .y = least.y - margin,
                                  .width = most.x - least.x + 2 * margin,
                                  .height = most.y - least.y + 2 * margin,
                                  .shape = shape });
}

void
fireside_picture_add_arrowhead (
    FiresidePicture *self, FiresidePoint base, FiresidePoint tip, double width, FiresideColor color)
{
  float scale = (float) width / 2 / fmaxf (hypotf (tip.x - base.x, tip.y - base.y), 1e-3F);
  FiresidePoint side = { (base.y - tip.y) * scale, (tip.x - base.x) * scale };
  FiresidePoint corners[] = { tip,
                              { base.x + side.x, base.y + side.y },
                              { base.x - side.x, base.y - side.y } };

  fireside_picture_add_path (self, corners, G_N_ELEMENTS (corners), FIRESIDE_PATH_FILLED, 0, color);
}

void
fireside_picture_add_outline (FiresidePicture *self,
                              double x,
                              double y,
                              double width,
                              double height,
                              double thickness,
                              FiresideColor color)
{
  double side = MIN (thickness, width);

  fireside_picture_add_box (self, x, y, width, thickness, color);
  fireside_picture_add_box (self, x, y + height - thickness, width, thickness, color);
  fireside_picture_add_box (self, x, y, side, height, color);
  fireside_picture_add_box (self, x + width - side, y, side, height, color);
}

static double
add_text (FiresidePicture *self, double x, double y, const char *text, FiresideItem item)
{
  double drop = BASELINE_DROP * fireside_typeface_get_size (self->typeface, item.font);

  if (text == NULL || *text == '\0')
    return 0;

  item.kind = FIRESIDE_ITEM_TEXT;
  item.text = keep (self, text);
  item.x = (float) x;
  item.y = (float) round (y + drop);
  item.width = (float) fireside_typeface_measure (self->typeface, item.font, text);
  return add_item (self, item)->width;
}

double
fireside_picture_add_text (FiresidePicture *self,
                           double x,
                           double y,
                           const char *text,
                           FiresideFont font,
                           FiresideColor color)
{
  return add_text (self, x, y, text, (FiresideItem){ .font = font, .color = color });
}

double
fireside_picture_add_text_before (FiresidePicture *self,
                                  double x,
                                  double y,
                                  const char *text,
                                  FiresideFont font,
                                  FiresideColor color)
{
  return add_text (self, x, y, text,
                   (FiresideItem){ .font = font, .color = color, .align_end = TRUE });
}

void
fireside_picture_add_spot (FiresidePicture *self, FiresideSpot spot)
{
  spot.words = keep (self, spot.words);
  spot.tooltip = keep (self, spot.tooltip);
  g_array_append_val (self->spots, spot);
}

void
fireside_picture_open_group (FiresidePicture *self, const char *tooltip)
{
  add_item (self, (FiresideItem){ .kind = FIRESIDE_ITEM_GROUP, .text = keep (self, tooltip) });
}

void
fireside_picture_close_group (FiresidePicture *self)
{
  add_item (self, (FiresideItem){ .kind = FIRESIDE_ITEM_GROUP_END });
}

void
fireside_picture_annotate (FiresidePicture *self, const char *name, const char *value)
{
  FiresideItem *item = &g_array_index (self->items, FiresideItem, self->items->len - 1);
  g_autofree char *escaped = NULL;
  g_autofree char *attributes = NULL;

  if (value == NULL)
    return;

  escaped = g_markup_escape_text (value, -1);
  attributes = g_strdup_printf ("%s %s=\"%s\"", item->attributes != NULL ? item->attributes : "",
                                name, escaped);
  item->attributes = keep (self, attributes);
}

void
fireside_picture_annotate_number (FiresidePicture *self, const char *name, gint64 value)
{
  g_autofree char *text = g_strdup_printf ("%" G_GINT64_FORMAT, value);

  fireside_picture_annotate (self, name, text);
}
