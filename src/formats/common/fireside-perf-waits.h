/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-builder.h"

/* Works out when the threads of a perf recording ran and where they waited, for the readers of
 * perf.data and perf script. Call it on the builder's thread. */

/* What happened to a thread. Of two things at one time, the earlier in this list came first. */
typedef enum
{
  FIRESIDE_SWITCH_BORN,
  FIRESIDE_SWITCH_IN,
  FIRESIDE_SWITCH_SEEN, /* it was running */
  FIRESIDE_SWITCH_EXITING,
  FIRESIDE_SWITCH_LEAVING, /* a sample shows where it is about to wait */
  FIRESIDE_SWITCH_PREEMPTED,
  FIRESIDE_SWITCH_BLOCKED,
  FIRESIDE_SWITCH_DEAD,
} FiresideSwitchKind;

typedef struct
{
  gint64 time;
  gint32 tid;
  guint32 thread; /* the builder's, or FIRESIDE_NONE to leave that to the thread's samples */
  FiresideSwitchKind kind;
  gboolean is_traced; /* it is from sched:sched_switch, and not from a record of its own */
} FiresideSwitch;

/* Adds the metrics "off-cpu" and "wall" and the threads' spells, if the recording tells them. The
 * builder must have all samples of perf's events. @switches are FiresideSwitch, in any order. */
void fireside_add_perf_waits (FiresideBuilder *builder, const GArray *switches);
