/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "base/fireside-span.h"

/* A scale says what one of a file's own units is worth: @factor steps of a metric with
 * @decimals. */
typedef struct
{
  FiresideUnit unit;
  guint decimals;
  gint64 factor;
} FiresideScale;

/* Looks up a word such as "ms" or "kilobytes". An unknown word is a count. Any thread may call. */
FiresideScale fireside_parse_unit (FiresideSpan word);

/* A number as a report prints it for people. */
typedef struct
{
  double value;    /* in base units */
  double rounding; /* half of its last digit, likewise */
  FiresideUnit unit;
  gboolean has_unit;
} FiresideFigure;

/* Parses all of @text, such as "1,177,536", "34118.28kB", "2.45 s" or "49.7%". */
gboolean fireside_parse_figure (FiresideSpan text, FiresideFigure *figure);

/* Takes a word such as "4.5%" or "1e-05%" off @rest. Leaves @rest alone if there is none. */
gboolean fireside_take_percentage (FiresideSpan *rest, double *percent);
