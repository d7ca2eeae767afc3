/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-builder.h"

/* The readers of perf.data, perf script and perf report share these helpers. Call them on the
 * builder's thread. */

/* These values, from <linux/perf_event.h>, lie in a call chain to say whose addresses follow. */
#define FIRESIDE_PERF_CONTEXT_KERNEL ((guint64) -128)
#define FIRESIDE_PERF_CONTEXT_MAX ((guint64) -4095)

#define FIRESIDE_PERF_SCHED_SWITCH "sched:sched_switch"
#define FIRESIDE_PERF_OFF_CPU "offcpu-time"

/* Returns whether @text is the event @name, perhaps with terms or modifiers. */
gboolean fireside_perf_event_is (const char *text, const char *name);

/* Returns whether the periods of @event are nanoseconds. */
gboolean fireside_event_is_clock (const char *event);

/* A processor with several kinds of core has a PMU for each, and perf opens an event once on every
 * one: "cpu_atom/cycles/P" and "cpu_core/cycles/P". Returns the name that they have in common,
 * "cycles:P", and points @core at the PMU. Any other event keeps its name, and @core is empty. */
char *fireside_split_perf_event (const char *event, FiresideSpan *core);

/* Adds the thread for samples that were taken on @core, which becomes the label "core=cpu_atom".
 * Returns FIRESIDE_NONE if nothing is known of the thread. */
guint32 fireside_add_perf_thread (
    FiresideBuilder *builder, FiresideSpan name, gint64 pid, gint64 tid, FiresideSpan core);

/* Adds a metric for the event's periods, if it has them, and one for its samples. Returns the
 * metric to add samples to. */
guint32 fireside_add_perf_event (FiresideBuilder *builder, const char *event, gboolean has_period);

/* Says that the samples of the event with that @metric were recorded without their callers. */
void fireside_mark_perf_event_flat (FiresideBuilder *builder, guint32 metric);

/* If there is only one event, renames its count of samples to plain "samples". */
void fireside_finish_perf_events (FiresideBuilder *builder);

void fireside_note_lost_samples (FiresideBuilder *builder);
