/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/time/fireside-lane-layout.h"
#include "render/picture/fireside-flame-painter.h"

/* Turns lanes into boxes and labels, for the widget and for exports alike. The work follows the
 * pixels in view, and not the events. The struct borrows its fields. Call these on the thread of
 * the picture and of the layout. */
typedef struct
{
  const FiresideLaneLayout *layout;
  FiresideFlamePainter flames; /* for the charts; its x and width are those of the axis */
  const GPtrArray *selected;   /* see fireside_timeline_light(); or NULL */
  const GPtrArray *matched;    /* likewise */

  double from; /* in seconds */
  double span;
  double left; /* of the titles */
  double top;  /* of line 0 */
} FiresideLanePainter;

/* Shares the width between the titles and the axis, and takes the height of lines from @typeface.
 */
void fireside_lane_painter_place (FiresideLanePainter *self,
                                  FiresideTypeface *typeface,
                                  double left,
                                  double width);

double fireside_lane_painter_get_x (const FiresideLanePainter *self, gint64 time);
gint64 fireside_lane_painter_get_time (const FiresideLanePainter *self, double x);

/* Paints the ruler, of FIRESIDE_FLAME_HEADING_HEIGHT, above @bottom. */
void fireside_paint_lane_ruler (const FiresideLanePainter *self,
                                double bottom,
                                FiresidePicture *picture);

/* Paints the lanes that have any of the lines from @first up to @end. */
void fireside_paint_lanes (const FiresideLanePainter *self,
                           guint first,
                           guint end,
                           FiresidePicture *picture);

/* Adds what the colours mean to a legend; see fireside-page.h. */
void fireside_explain_lanes (const FiresideLanePainter *self,
                             const FiresidePalette *palette,
                             GArray *legend);
