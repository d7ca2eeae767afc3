/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "formats/jfr/fireside-jfr-chunk.h"
#include "model/fireside-tracks.h"

/* These functions put the garbage collections of a flight recording on the timeline. */

/* Adds a jdk.GarbageCollection as a marker. */
void fireside_jfr_add_collection (FiresideBuilder *builder,
                                  FiresideJfrChunk *chunk,
                                  FiresideJfrValue event);

/* Adds a jdk.GCHeapSummary to @counter, which is made if it is FIRESIDE_NONE. */
void fireside_jfr_add_heap_summary (FiresideBuilder *builder,
                                    FiresideJfrChunk *chunk,
                                    FiresideJfrValue event,
                                    guint32 *counter);
