/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-tracks.h"

/* The start or the end of a marker, in a format that writes them apart. */
typedef struct
{
  FiresideMarker marker; /* with either its start or its end unknown */
  guint32 scope;         /* only halves of the same scope belong together */
  guint32 name;          /* an id of the name; FIRESIDE_NONE if an end fits any name */
} FiresideMarkerHalf;

/* Joins each end in @halves to the latest open start of its scope and name, and adds the markers to
 * @builder. A half that stays single becomes a partial marker. This sorts and alters @halves. */
void fireside_add_marker_halves (FiresideBuilder *builder, GArray *halves);
