/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "base/fireside-id-map.h"
#include "model/fireside-builder.h"
#include "model/fireside-profile-private.h"

struct _FiresideBuilder
{
  FiresideProfile *profile;
  FiresideIdMap first_functions; /* by the id of a name, the first function that has it */
  FiresideIndex function_index;  /* all other functions */
  FiresideIndex location_index;
  FiresideIndex thread_index;
  FiresideIndex module_index;
  FiresideIndex site_index;
  FiresideIdMap trace_ids;
  FiresideIdMap inlined_locations; /* by the plain location and the holder */
  GHashTable *remarks;             /* the notes and facts so far */
  GError *error;
};

/* Returns the profile's own valid copy of @text, or NULL if that is empty. */
const char *fireside_builder_intern (FiresideBuilder *self, FiresideSpan text);

/* Interns a thread whose texts are the profile's own. */
guint32 fireside_builder_intern_thread (FiresideBuilder *self, FiresideThread thread);

/* Multiplies @cost by @factor unless it is unknown. */
FiresideCost fireside_builder_scale (FiresideBuilder *self, FiresideCost cost, FiresideCost factor);

/* Extends the run's range to @time, which it returns. Times are clamped so that the difference of
 * any two fits in 64 bits. */
static inline gint64
fireside_builder_take_time (FiresideBuilder *self, gint64 time)
{
  time = CLAMP (time, 1 - FIRESIDE_COST_LIMIT, FIRESIDE_COST_LIMIT - 1);
  self->profile->first_time = MIN (self->profile->first_time, time);
  self->profile->last_time = MAX (self->profile->last_time, time);
  return time;
}

/* Records that a limit was exceeded. Only the first message is kept. */
void fireside_builder_refuse (FiresideBuilder *self, const char *message);

/* fireside_builder_finish() calls these to work out what can only be known at the end. */
void fireside_builder_finish_metrics (FiresideBuilder *self);
void fireside_builder_finish_columns (FiresideBuilder *self);
void fireside_builder_finish_tracks (FiresideBuilder *self);
