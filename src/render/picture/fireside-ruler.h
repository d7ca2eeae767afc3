/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "render/picture/fireside-picture.h"
#include "render/text/fireside-number.h"

/* The time axis of a flame chart or of the activity strip. Call it on the picture's thread. */

typedef struct
{
  double from; /* in seconds */
  double span;
  double x;
  double bottom;
  double width;
  double height;
} FiresideRuler;

void fireside_ruler_paint (const FiresideRuler *self,
                           FiresideNumbers numbers,
                           FiresidePicture *picture);

/* Returns the least distance between ticks from @least on that is 1, 2 or 5 times a power of ten.
 */
double fireside_round_up_tick (double least);
