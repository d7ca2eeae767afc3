/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "formats/common/fireside-addresses.h"
#include "formats/perf-data/fireside-perf-sample.h"

/* Tracks the processes and threads of a recording as they stand at one moment: what they are
 * called, and what code they have mapped where. It runs on the reader's thread, but any thread may
 * search a space while no record is replayed. */
typedef struct _FiresidePerfTasks FiresidePerfTasks;

typedef struct
{
  guint64 start;
  guint64 end;
  guint64 bias; /* subtract this from an address to get the module's own */
  guint32 module;
} FiresidePerfMap;

typedef struct
{
  GArray *maps;    /* sorted */
  guint32 version; /* unique to this state of this space */
} FiresidePerfSpace;

FiresidePerfTasks *fireside_perf_tasks_new (FiresidePerfFile *header, FiresideAddresses *addresses);
void fireside_perf_tasks_free (FiresidePerfTasks *self);

/* Applies a record that is not a sample. Records must come in order of time. */
void fireside_perf_tasks_replay (FiresidePerfTasks *self, const FiresidePerfRecord *record);

/* Returns a number, from 0, for the thread under its current name; or FIRESIDE_NONE without a
 * @tid. */
guint32 fireside_perf_tasks_get_thread (FiresidePerfTasks *self, gint64 pid, gint64 tid);
const FiresideThread *fireside_perf_tasks_describe_thread (FiresidePerfTasks *self, guint32 thread);

/* Returns whether @tid is known as a thread of the process @pid. */
gboolean fireside_perf_tasks_has_thread (FiresidePerfTasks *self, gint64 pid, gint64 tid);

const FiresidePerfSpace *fireside_perf_tasks_get_space (FiresidePerfTasks *self, gint64 pid);

/* Returns the module of the kernel's addresses. */
guint32 fireside_perf_tasks_get_kernel (FiresidePerfTasks *self);

/* Returns the map that holds @address, or NULL. */
const FiresidePerfMap *fireside_perf_space_find (const FiresidePerfSpace *self, guint64 address);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresidePerfTasks, fireside_perf_tasks_free)
