/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/time/fireside-lane-layout.h"
#include "render/text/fireside-number.h"

/* The lanes of a timeline in words, for tooltips and screen readers. Call these on the thread of
 * the layout. All text is printable, and new unless it is const. */

const char *fireside_get_layer_label (guint layer);

/* Returns a line with the lane's title, and lines with its figures. */
char *fireside_describe_lane (const FiresideLane *lane, FiresideNumbers style);

/* Returns a line that says what the item is, and lines with its figures or its stack. */
char *fireside_describe_lane_item (const FiresideLaneLayout *layout,
                                   FiresideLaneItem item,
                                   FiresideNumbers style);

/* Returns "12 more rows", for a chart that is cut. */
char *fireside_describe_cut_chart (const FiresidePlacedLane *placed);
