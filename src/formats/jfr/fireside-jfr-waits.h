/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-tracks.h"

/* Works out from a flight recording when its threads ran and waited: the metrics "off-cpu" and
 * "wall", and the threads' spells. It runs on the reader's thread. */
typedef struct _FiresideJfrWaits FiresideJfrWaits;

/* Several of these may cover the same time, so only some are used. */
typedef enum
{
  FIRESIDE_JFR_TIMED_WAIT,
  FIRESIDE_JFR_EXECUTION_SAMPLE,
  FIRESIDE_JFR_CPU_TIME_SAMPLE,
  FIRESIDE_JFR_WALL_SAMPLE,
  FIRESIDE_JFR_N_SOURCES,
} FiresideJfrSource;

typedef struct
{
  FiresideSample sample;
  gint64 length; /* in nanoseconds, or FIRESIDE_UNKNOWN */
  gint64 period; /* of the sampler; 0 for a timed wait */
  FiresideJfrSource source;
  gboolean is_waiting;
} FiresideJfrStretch;

FiresideJfrWaits *fireside_jfr_waits_new (FiresideBuilder *builder);
void fireside_jfr_waits_free (FiresideJfrWaits *self);

/* Says that the builder's @thread is one thread of the system. Any other may stand for many virtual
 * threads, whose stretches overlap. */
void fireside_jfr_waits_mark_system_thread (FiresideJfrWaits *self, guint32 thread);

void fireside_jfr_waits_add (FiresideJfrWaits *self, const FiresideJfrStretch *stretch);

/* Adds the metrics and spells, if the recording tells of any wait. Time before @start, when the
 * recording began, does not count. */
void fireside_jfr_waits_build (FiresideJfrWaits *self, gint64 start);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideJfrWaits, fireside_jfr_waits_free)
