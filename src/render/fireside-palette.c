/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "render/fireside-palette.h"

#include "analysis/fireside-catalog.h"

/* Hues are angles in OKLCH, where equal lightness looks equal. Programs are warm, like a flame;
 * libraries stand out from them in cooler hues. */
#define PROGRAM_HUE 62
#define KERNEL_HUE 300
#define JIT_HUE 140
#define LIBC_HUE 180
#define LIBCXX_HUE 235
static const double library_hues[] = { 15, 105, 208, 345, 265 };

const FiresidePalette *
fireside_palette_get (gboolean dark)
{
  static const FiresidePalette light_palette = {
    .background = 0xffffffff,
    .text = 0x241f31ff,
    .dim_text = 0x68666fff,
    .rule = 0xe1e0deff,
    .bar = 0xffddb8ff,
    .neutral_frame = 0xdeddddff,
    .faded_frame = 0xeeedecff,
    .match = 0xe9a3eeff,
  };
  static const FiresidePalette dark_palette = {
    .is_dark = TRUE,
    .background = 0x1e1e1eff,
    .text = 0xffffffff,
    .dim_text = 0xababadff,
    .rule = 0x3c3c3eff,
    .bar = 0x664019ff,
    .neutral_frame = 0x47474bff,
    .faded_frame = 0x303032ff,
    .match = 0x9a4aa6ff,
  };

  return dark ? &dark_palette : &light_palette;
}

static guint32
encode_channel (double linear)
{
  linear = CLAMP (linear, 0, 1);
  return (guint32) lround (
      255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow (linear, 1 / 2.4) - 0.055));
}

/* The matrices are those that define the Oklab colour space. */
static FiresideColor
from_oklch (double lightness, double chroma, double hue)
{
  double a = chroma * cos (hue * G_PI / 180);
  double b = chroma * sin (hue * G_PI / 180);
  double l = pow (lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
  double m = pow (lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
  double s = pow (lightness - 0.0894841775 * a - 1.2914855480 * b, 3);

  return encode_channel (4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s) << 24
         | encode_channel (-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s) << 16
         | encode_channel (-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s) << 8 | 0xff;
}

/* Of the text before any of @stop, so that versions and clone suffixes keep the colour. */
static guint32
hash_text (const char *text, const char *stop)
{
  guint64 hash = 0;

  for (guint i = 0; text[i] != '\0' && i < 96 && (i == 0 || strchr (stop, text[i]) == NULL); i++)
    hash = fireside_hash_add (hash, (guchar) text[i]);
  return (guint32) hash;
}

static double
get_hue (const FiresideFunction *function)
{
  const char *module = function->module != NULL ? fireside_path_get_name (function->module) : "";

  if (function->kind == FIRESIDE_KIND_KERNEL)
    return KERNEL_HUE;
  if (function->kind == FIRESIDE_KIND_JIT)
    return JIT_HUE;
  if (strstr (module, ".so") == NULL && !g_str_has_suffix (module, ".dll")
      && !g_str_has_prefix (module, "lib"))
    return PROGRAM_HUE;
  /* These two turn up together too often to be left to chance. */
  if (g_str_has_prefix (module, "libc.") || g_str_has_prefix (module, "libc-"))
    return LIBC_HUE;
  if (g_str_has_prefix (module, "libstdc++") || g_str_has_prefix (module, "libc++"))
    return LIBCXX_HUE;
  return library_hues[hash_text (module, ".-") % G_N_ELEMENTS (library_hues)];
}

/* @shade runs from -1 to 1. */
static FiresideColor
get_color (const FiresidePalette *self, const FiresideFunction *function, double shade)
{
  double hue = get_hue (function);
  double chroma = hue == PROGRAM_HUE ? 0.105 : 0.075;

  if (function->kind == FIRESIDE_KIND_UNKNOWN
      || (function->kind == FIRESIDE_KIND_GROUP && function->module == NULL))
    return self->neutral_frame;

  if (self->is_dark)
    return from_oklch (0.51 + 0.03 * shade, chroma, hue - 8 + 10 * shade);
  return from_oklch (0.85 + 0.035 * shade, chroma, hue + 12 * shade);
}

FiresideColor
fireside_palette_get_frame (const FiresidePalette *self, const FiresideFunction *function)
{
  return get_color (self, function, (double) (hash_text (function->name, "(") % 201) / 100 - 1);
}

FiresideColor
fireside_palette_get_swatch (const FiresidePalette *self, const FiresideFunction *function)
{
  return get_color (self, function, 0);
}
