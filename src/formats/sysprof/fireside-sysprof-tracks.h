/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "base/fireside-id-map.h"
#include "io/fireside-cursor.h"
#include "model/fireside-tracks.h"

/* Reads the marks and counters of a Sysprof capture. It runs on the reader's thread. */
typedef struct
{
  FiresideBuilder *builder;
  FiresideIdMap counters; /* the builder's ids, by the process and the capture's id */
  FiresideIdMap is_real;  /* by the builder's id: whether the values are doubles */
} FiresideSysprofTracks;

void fireside_sysprof_tracks_clear (FiresideSysprofTracks *self);

/* Each of these functions reads the @body of one kind of frame. */

void fireside_sysprof_read_mark (FiresideSysprofTracks *self, FiresideCursor body, gint64 time);
void fireside_sysprof_define_counters (FiresideSysprofTracks *self,
                                       FiresideCursor body,
                                       gint32 pid);
void fireside_sysprof_set_counters (FiresideSysprofTracks *self,
                                    FiresideCursor body,
                                    gint32 pid,
                                    gint64 time);
