/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "render/fireside-value.h"

char *
fireside_value_to_string (const FiresideValue *value)
{
  return value->share != NULL && *value->share != '\0'
             ? g_strdup_printf ("%s (%s)", value->text, value->share)
             : g_strdup (value->text);
}

double
fireside_value_place_spark (const FiresideValue *value, guint index, double *width, double *height)
{
  double step = MIN (FIRESIDE_SPARKS_WIDTH / value->n_sparks, 12);

  *width = step - 1;
  *height = ceilf (value->sparks[index] * FIRESIDE_SPARKS_HEIGHT);
  return step * index;
}

guint
fireside_value_get_bars (const FiresideValue *value,
                         const FiresidePalette *palette,
                         FiresideBar bars[FIRESIDE_MAX_BARS])
{
  double half = FIRESIDE_CHANGE_BAR_ROOM / 2;
  guint n_bars = 0;

  if (value->is_change && fabs (value->bar) > 0)
    {
      FiresideColor color = value->verdict != FIRESIDE_SAME ? fireside_palette_get_change (
                                palette, copysign (FIRESIDE_CHANGE_BAR_STRENGTH, value->bar))
                                                            : palette->neutral_frame;

      bars[n_bars++] =
          (FiresideBar){ half + MIN (value->bar, 0) * half, fabs (value->bar) * half, color };
      return n_bars;
    }

  if (value->bar_max > value->bar)
    bars[n_bars++] =
        (FiresideBar){ 0, MIN (value->bar_max, 1), fireside_color_with_alpha (palette->bar, 0x68) };
  if (value->bar > 0)
    bars[n_bars++] = (FiresideBar){ 0, MIN (value->bar, 1), palette->bar };
  return n_bars;
}

FiresideColor
fireside_value_get_color (const FiresideValue *value, const FiresidePalette *palette)
{
  if (value->verdict != FIRESIDE_SAME)
    return value->verdict == FIRESIDE_WORSE ? palette->worse : palette->better;
  return value->is_dim ? palette->dim_text : palette->text;
}

void
fireside_value_clear (FiresideValue *value)
{
  g_clear_pointer (&value->text, g_free);
  g_clear_pointer (&value->share, g_free);
}
