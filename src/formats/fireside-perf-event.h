/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-builder.h"

/* What perf's own file and its two reports share. These run on the builder's thread. */

/* From <linux/perf_event.h>: what lies in a call chain to say whose addresses follow. */
#define FIRESIDE_PERF_CONTEXT_KERNEL ((guint64) -128)
#define FIRESIDE_PERF_CONTEXT_MAX ((guint64) -4095)

/* Whether the periods of @event are nanoseconds. */
gboolean fireside_event_is_clock (const char *event);

/* Adds a metric for the event's periods, if it has them, and one for its samples. Returns the one
 * to add samples to. */
guint32 fireside_add_perf_event (FiresideBuilder *builder, const char *event, gboolean has_period);

/* With one event, its samples need no more of a name. */
void fireside_finish_perf_events (FiresideBuilder *builder);

void fireside_note_lost_samples (FiresideBuilder *builder);
