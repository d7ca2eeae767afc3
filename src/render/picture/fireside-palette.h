/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/catalog/fireside-catalog.h"

/* The colours of flame graphs and pictures, the same in the window and in exports. Any thread may
 * call. */

/* 0xRRGGBBAA. */
typedef guint32 FiresideColor;

typedef struct
{
  gboolean is_dark;
  FiresideColor background;
  FiresideColor text;
  FiresideColor dim_text;
  FiresideColor rule;
  FiresideColor bar;
  FiresideColor spark; /* the columns of small charts */

  FiresideColor neutral_frame; /* what is no function */
  FiresideColor faded_frame;   /* what a search passes over, and frames too thin to draw */
  FiresideColor muted_frame;   /* what is no cause of a change */
  FiresideColor match;
  FiresideColor callout;

  /* For text and bars. Orange and blue stay apart for readers who cannot tell red from green. */
  FiresideColor worse;
  FiresideColor better;
} FiresidePalette;

const FiresidePalette *fireside_palette_get (gboolean dark);

/* The families of colours, which tell whose code a frame is. */
typedef enum
{
  FIRESIDE_HUE_PROGRAM,
  FIRESIDE_HUE_PACKAGE,
  FIRESIDE_HUE_SYSTEM,
  FIRESIDE_HUE_KERNEL,
  FIRESIDE_HUE_NONE, /* code without a name, and what is no code */
} FiresideHue;

FiresideHue fireside_get_hue (FiresideCatalog *catalog, guint32 entry);

/* Within its family, the colour goes by module and name, so a function keeps it from run to run. */
FiresideColor fireside_palette_get_frame (const FiresidePalette *self,
                                          FiresideCatalog *catalog,
                                          guint32 entry);

/* The middle shade of a family, for a legend. */
FiresideColor fireside_palette_get_swatch (const FiresidePalette *self, FiresideHue hue);

/* One of seven colours that stay apart as neighbours in a stack, whatever they stand for. */
FiresideColor fireside_palette_get_band (const FiresidePalette *self, guint index);

/* For a frame that changed by @strength, from −1 (gone) to 1 (new). */
FiresideColor fireside_palette_get_change (const FiresidePalette *self, double strength);

static inline FiresideColor
fireside_color_with_alpha (FiresideColor color, guint8 alpha)
{
  return (color & 0xffffff00) | alpha;
}

/* Channel 0 is red and 3 is alpha; from 0 to 1. */
static inline float
fireside_color_get_channel (FiresideColor color, guint channel)
{
  return (float) (color >> (24 - 8 * channel) & 0xff) / 255;
}
