/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "render/picture/fireside-lane-painter.h"
#include "views/fireside-view.h"

/* The FiresideLaneLayout of the timeline. */
extern const FiresidePart fireside_lanes_part;

/* Returns a painter that is as yet without a place. Its layout is NULL if there is nothing to draw.
 * @viewport is on the timeline's axis. */
FiresideLanePainter fireside_get_lane_painter (FiresidePresentation *presentation,
                                               FiresideViewport viewport);
