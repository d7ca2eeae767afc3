/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/compare/fireside-comparison.h"
#include "render/picture/fireside-palette.h"

/* What one cell of a sheet shows. It owns its texts. Any thread may call. */

typedef struct
{
  char *text;         /* printable; a name is shortened */
  char *share;        /* or the spread of a mean; or NULL */
  double bar;         /* from 0 to 1, or NaN */
  double bar_max;     /* more than bar in a range */
  gboolean is_change; /* the bar runs from −1 to 1, and starts in the middle of its room */
  FiresideVerdict verdict;
  gboolean is_dim;

  /* A sparkline, which is drawn in place of the text. Its heights are from 0 to 1. */
  guint n_sparks;
  float sparks[FIRESIDE_MAX_SPARKS];
} FiresideValue;

/* A bar in a cell, in fractions of its width. That of a cost runs under the digits, and that of a
 * change stands beside them. */
typedef struct
{
  double start;
  double size;
  FiresideColor color;
} FiresideBar;

#define FIRESIDE_MAX_BARS 2
#define FIRESIDE_COST_BAR_HEIGHT 3

/* The part of its cell, on the left, that the bar of a change may take. */
#define FIRESIDE_CHANGE_BAR_ROOM 0.42
#define FIRESIDE_CHANGE_BAR_STRENGTH 0.6

#define FIRESIDE_SPARKS_WIDTH 96
#define FIRESIDE_SPARKS_HEIGHT 14

/* Returns where one column of a sparkline is within it, and sets @width. Its height is in whole
 * pixels. */
double fireside_value_place_spark (const FiresideValue *value,
                                   guint index,
                                   double *width,
                                   double *height);

/* "176 ms (22.1%)". */
char *fireside_value_to_string (const FiresideValue *value);

/* Fills in the bars, back to front, and returns how many there are. */
guint fireside_value_get_bars (const FiresideValue *value,
                               const FiresidePalette *palette,
                               FiresideBar bars[FIRESIDE_MAX_BARS]);
FiresideColor fireside_value_get_color (const FiresideValue *value, const FiresidePalette *palette);

void fireside_value_clear (FiresideValue *value);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FiresideValue, fireside_value_clear)
