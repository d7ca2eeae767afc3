/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "render/picture/fireside-palette.h"

/* Hues are angles in OKLCH, where equal lightness looks equal. The program is warm and strong, like
 * a flame, and the code that its author is unlikely to edit recedes in cool, pale colours. */
static const struct
{
  double angle;
  double chroma;
} hues[] = {
  [FIRESIDE_HUE_PROGRAM] = { 62, 0.11 },
  [FIRESIDE_HUE_PACKAGE] = { 128, 0.075 },
  [FIRESIDE_HUE_SYSTEM] = { 228, 0.045 },
  [FIRESIDE_HUE_KERNEL] = { 305, 0.06 },
};

#define WORSE_HUE 55
#define BETTER_HUE 252

/* How far a library's hue may lie from its family's. */
#define MODULE_SPREAD 22

const FiresidePalette *
fireside_palette_get (gboolean dark)
{
  static const FiresidePalette light_palette = {
    .background = 0xffffffff,
    .text = 0x241f31ff,
    .dim_text = 0x68666fff,
    .rule = 0xe1e0deff,
    .bar = 0xf7b267ff,
    .spark = 0xd9822bff,
    .neutral_frame = 0xdeddddff,
    .faded_frame = 0xeeedecff,
    .muted_frame = 0xe8e7e6ff,
    .match = 0xe9a3eeff,
    .callout = 0x813d9cff,
    .worse = 0xb54a00ff,
    .better = 0x1a5fb4ff,
  };
  static const FiresidePalette dark_palette = {
    .is_dark = TRUE,
    .background = 0x1e1e1eff,
    .text = 0xffffffff,
    .dim_text = 0xababadff,
    .rule = 0x3c3c3eff,
    .bar = 0xb5732cff,
    .spark = 0xd9964aff,
    .neutral_frame = 0x47474bff,
    .faded_frame = 0x303032ff,
    .muted_frame = 0x39393cff,
    .match = 0x9a4aa6ff,
    .callout = 0xe3a7f0ff,
    .worse = 0xffb066ff,
    .better = 0x8fbcf5ff,
  };

  return dark ? &dark_palette : &light_palette;
}

/* sRGB's curve, from a table because a flame graph needs it thousands of times a frame. */
static guint32
encode_channel (double linear)
{
  static guint8 table[4096];
  static gsize is_filled;
  const guint last = G_N_ELEMENTS (table) - 1;

  if (g_once_init_enter (&is_filled))
    {
      for (guint i = 0; i <= last; i++)
        {
          double value = (double) i / last;

          table[i] = (guint8) lround (
              255 * (value <= 0.0031308 ? 12.92 * value : 1.055 * pow (value, 1 / 2.4) - 0.055));
        }
      g_once_init_leave (&is_filled, TRUE);
    }
  return table[(guint) (CLAMP (linear, 0, 1) * last)];
}

static inline double
cube (double value)
{
  return value * value * value;
}

/* The matrices are those that define the Oklab colour space. */
static FiresideColor
from_oklch (double lightness, double chroma, double hue)
{
  double a = chroma * cos (hue * G_PI / 180);
  double b = chroma * sin (hue * G_PI / 180);
  double l = cube (lightness + 0.3963377774 * a + 0.2158037573 * b);
  double m = cube (lightness - 0.1055613458 * a - 0.0638541728 * b);
  double s = cube (lightness - 0.0894841775 * a - 1.2914855480 * b);

  return encode_channel (4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s) << 24
         | encode_channel (-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s) << 16
         | encode_channel (-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s) << 8 | 0xff;
}

/* Hashes the text before any of @stop, so that versions and argument lists leave the colour alone.
 */
static guint32
hash_text (const char *text, const char *stop)
{
  guint64 hash = 0;
  gsize length = *text != '\0' ? 1 + strcspn (text + 1, stop) : 0;

  /* Long names differ at their ends. */
  for (gsize i = length - MIN (length, 24); i < length; i++)
    hash = fireside_hash_add (hash, (guchar) text[i]);
  return (guint32) hash;
}

/* Returns a number from -1 to 1. */
static double
scatter (const char *text, const char *stop)
{
  return (double) (hash_text (text, stop) % 201) / 100 - 1;
}

FiresideHue
fireside_get_hue (FiresideCatalog *catalog, guint32 entry)
{
  static const FiresideHue of_owner[] = {
    [FIRESIDE_OWNER_USER] = FIRESIDE_HUE_PROGRAM,
    [FIRESIDE_OWNER_PACKAGE] = FIRESIDE_HUE_PACKAGE,
    [FIRESIDE_OWNER_SYSTEM] = FIRESIDE_HUE_SYSTEM,
  };
  const FiresideFunction *function = fireside_catalog_get (catalog, entry);

  if (function->kind == FIRESIDE_KIND_UNKNOWN
      || (function->kind == FIRESIDE_KIND_GROUP && function->module == NULL))
    return FIRESIDE_HUE_NONE;
  return function->kind == FIRESIDE_KIND_KERNEL
             ? FIRESIDE_HUE_KERNEL
             : of_owner[fireside_catalog_get_owner (catalog, entry)];
}

/* @shade runs from -1 to 1, and @turn is in degrees. */
static FiresideColor
get_color (const FiresidePalette *self, FiresideHue hue, double shade, double turn)
{
  if (hue == FIRESIDE_HUE_NONE)
    return self->neutral_frame;
  if (self->is_dark)
    return from_oklch (0.49 + 0.03 * shade, hues[hue].chroma,
                       hues[hue].angle + turn - 8 + 10 * shade);
  return from_oklch (0.86 + 0.03 * shade, hues[hue].chroma, hues[hue].angle + turn + 12 * shade);
}

FiresideColor
fireside_palette_get_frame (const FiresidePalette *self, FiresideCatalog *catalog, guint32 entry)
{
  const FiresideFunction *function = fireside_catalog_get (catalog, entry);
  const char *module = function->module != NULL ? fireside_path_get_name (function->module) : "";
  gboolean is_library = g_str_has_prefix (module, "lib") || g_str_has_suffix (module, ".dll");

  return get_color (self, fireside_get_hue (catalog, entry), scatter (function->name, "("),
                    is_library ? MODULE_SPREAD * scatter (module, ".-") : 0);
}

FiresideColor
fireside_palette_get_swatch (const FiresidePalette *self, FiresideHue hue)
{
  return get_color (self, hue, 0, 0);
}

FiresideColor
fireside_palette_get_band (const FiresidePalette *self, guint index)
{
  static const double angles[] = { 62, 200, 320, 130, 20, 265, 95 };
  double angle = angles[index % G_N_ELEMENTS (angles)];
  double shade = index % 2 == 0 ? 0.03 : -0.03;

  return from_oklch ((self->is_dark ? 0.58 : 0.8) + shade, 0.1, angle);
}

FiresideColor
fireside_palette_get_change (const FiresidePalette *self, double strength)
{
  double hue = strength > 0 ? WORSE_HUE : BETTER_HUE;
  double depth = 0.2 + 0.8 * sqrt (MIN (fabs (strength), 1));

  if (self->is_dark)
    return from_oklch (0.36 + 0.19 * depth, 0.14 * depth, hue);
  return from_oklch (0.95 - 0.2 * depth, (strength > 0 ? 0.16 : 0.13) * depth, hue);
}
