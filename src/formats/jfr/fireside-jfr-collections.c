/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/jfr/fireside-jfr-collections.h"

#include <glib/gi18n.h>

void
fireside_jfr_add_collection (FiresideBuilder *builder,
                             FiresideJfrChunk *chunk,
                             FiresideJfrValue event)
{
  g_autofree char *name = fireside_jfr_get_text (chunk, event, "name");
  g_autofree char *cause = fireside_jfr_get_text (chunk, event, "cause");
  gint64 start = fireside_jfr_get_start (chunk, event);
  gint64 length =
      fireside_jfr_chunk_to_time (chunk, fireside_jfr_get_integer (chunk, event, "duration"), TRUE);

  fireside_builder_add_marker (builder,
                               (FiresideMarker){ start, fireside_cost_add (start, length), name,
                                                 _ ("Garbage collection"), cause, FIRESIDE_NONE });
}

void
fireside_jfr_add_heap_summary (FiresideBuilder *builder,
                               FiresideJfrChunk *chunk,
                               FiresideJfrValue event,
                               guint32 *counter)
{
  gint64 used = fireside_jfr_get_integer (chunk, event, "heapUsed");

  if (*counter == FIRESIDE_NONE)
    *counter = fireside_builder_add_counter (builder, fireside_span (_ ("Heap at collections")),
                                             FIRESIDE_UNIT_BYTES, FIRESIDE_UNKNOWN);
  if (used >= 0)
    fireside_builder_add_counter_point (builder, *counter, fireside_jfr_get_start (chunk, event),
                                        (double) used);
}
