/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-builder.h"

/* What a run records along its time besides samples: the states of threads, markers and counters.
 * Times are nanoseconds on the clock of the samples. A finished profile's tracks never change, and
 * any thread may read them. Sums have none. Where the samples have no times, a counter's clock may
 * count something else, such as instructions, and must not be shown as seconds. */

typedef enum
{
  FIRESIDE_RUNNING,
  FIRESIDE_PREEMPTED, /* ready to run, but without a processor */
  FIRESIDE_BLOCKED,
} FiresideThreadState;

/* A stretch of time in which a thread stayed in one state. Those of one thread do not overlap, and
 * between them its state is unknown. */
typedef struct
{
  gint64 start;
  gint64 end;
  guint32 thread;
  guint32 stack; /* where it waited, or FIRESIDE_ROOT */
  FiresideThreadState state;
} FiresideSpell;

/* Something that the program or its runtime reported, such as a garbage collection. It touches the
 * run's range of time, but may begin before it or end after it. */
typedef struct
{
  gint64 start;
  gint64 end; /* equal to the start for an instant */
  const char *name;
  const char *group;   /* the lane that it shares with others, or NULL */
  const char *detail;  /* or NULL */
  guint32 thread;      /* or FIRESIDE_NONE */
  gboolean is_partial; /* its start or end was not recorded, and is that of the run */
} FiresideMarker;

typedef struct
{
  gint64 time;
  double value; /* in base units; it holds until the next point */
} FiresideCounterPoint;

typedef struct
{
  const char *name;
  FiresideUnit unit;
  gint64 pid;     /* or FIRESIDE_UNKNOWN */
  GArray *points; /* FiresideCounterPoint, by time, within the run's range; never empty */
} FiresideCounter;

typedef struct
{
  GArray *spells;   /* FiresideSpell, by thread and then by start */
  GArray *markers;  /* FiresideMarker, by start */
  GArray *counters; /* FiresideCounter */
} FiresideTracks;

/* Returns NULL if the run has none. */
const FiresideTracks *fireside_profile_get_tracks (FiresideProfile *self);

/* A reader adds these in any order. The builder copies their texts. Spells extend the run's range
 * of time. Markers and counters do not, and those outside it are left out. A marker's start or end
 * may be FIRESIDE_UNKNOWN. */

void fireside_builder_add_spell (FiresideBuilder *self, FiresideSpell spell);
void fireside_builder_add_marker (FiresideBuilder *self, FiresideMarker marker);

/* Returns the id of a new counter. */
guint32 fireside_builder_add_counter (FiresideBuilder *self,
                                      FiresideSpan name,
                                      FiresideUnit unit,
                                      gint64 pid);
void fireside_builder_add_counter_point (FiresideBuilder *self,
                                         guint32 counter,
                                         gint64 time,
                                         double value);
