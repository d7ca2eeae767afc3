/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "render/picture/fireside-ruler.h"

#define MIN_TICK_DISTANCE 90
#define LABEL_GAP 4

double
fireside_round_up_tick (double least)
{
  double power = pow (10, floor (log10 (least)));

  if (least <= 2 * power)
    return least <= power ? power : 2 * power;
  return least <= 5 * power ? 5 * power : 10 * power;
}

void
fireside_ruler_paint (const FiresideRuler *self, FiresideNumbers numbers, FiresidePicture *picture)
{
  double scale = self->width / self->span;
  double step = fireside_round_up_tick (MAX (MIN_TICK_DISTANCE / scale, 1e-9));
  double first = ceil (self->from / step);

  fireside_picture_add_box (picture, self->x, self->bottom - 1, self->width, 1,
                            picture->palette->rule);
  for (guint i = 0; self->span > 0 && i <= self->width / MIN_TICK_DISTANCE; i++)
    {
      double time = (first + i) * step;
      double x = round ((time - self->from) * scale);
      g_autofree char *label = fireside_format_time (time, step, numbers);

      if (x >= self->width)
        break;
      fireside_picture_add_box (picture, self->x + x, self->bottom - self->height, 1, self->height,
                                picture->palette->rule);
      if (x + LABEL_GAP + fireside_typeface_measure (picture->typeface, FIRESIDE_FONT_BODY, label)
          <= self->width)
        fireside_picture_add_text (picture, self->x + x + LABEL_GAP,
                                   self->bottom - self->height / 2, label, FIRESIDE_FONT_BODY,
                                   picture->palette->dim_text);
    }
}
