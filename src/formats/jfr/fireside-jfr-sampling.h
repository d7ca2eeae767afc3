/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "formats/jfr/fireside-jfr-chunk.h"

/* Tracks what the samples of a flight recording stand for, as its jdk.ActiveSetting events tell. It
 * runs on the reader's thread. */
typedef struct _FiresideJfrSampling FiresideJfrSampling;

typedef enum
{
  FIRESIDE_JFR_EXECUTION, /* threads that run; for async-profiler, the event that it was given */
  FIRESIDE_JFR_WALL,      /* all threads, also those that sleep */
  FIRESIDE_JFR_NATIVE,    /* threads in native methods, where they may be blocked */
  FIRESIDE_JFR_N_SAMPLERS,
} FiresideJfrSampler;

FiresideJfrSampling *fireside_jfr_sampling_new (void);
void fireside_jfr_sampling_free (FiresideJfrSampling *self);

/* Moves on to @chunk. A chunk without settings keeps the earlier ones, since async-profiler writes
 * them only once. */
void fireside_jfr_sampling_enter (FiresideJfrSampling *self, FiresideJfrChunk *chunk);

/* Returns which sampler took a jdk.ExecutionSample of the current chunk. */
FiresideJfrSampler fireside_jfr_sampling_classify (FiresideJfrSampling *self,
                                                   FiresideJfrValue sample);

/* Returns whether a sample of the wall clock found its thread asleep. */
gboolean fireside_jfr_sampling_is_asleep (FiresideJfrSampling *self, FiresideJfrValue sample);

/* Returns the period that was in force at @time, or FIRESIDE_UNKNOWN. It is in nanoseconds, unless
 * the sampler is FIRESIDE_JFR_EXECUTION and there is a counted event. */
gint64 fireside_jfr_sampling_get_period (FiresideJfrSampling *self,
                                         FiresideJfrSampler sampler,
                                         gint64 time);

/* Returns the event, such as "cache-misses", that async-profiler sampled in place of time; or
 * NULL. */
const char *fireside_jfr_sampling_get_counted_event (FiresideJfrSampling *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideJfrSampling, fireside_jfr_sampling_free)
