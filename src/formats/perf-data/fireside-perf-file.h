/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "base/fireside-id-map.h"
#include "io/fireside-cursor.h"
#include "model/fireside-builder.h"

/* Holds what a perf.data file says about itself: its events, and its "features". A file has them in
 * sections, and a pipe as records. The fields may be read directly, on the reader's thread. */

/* The fields of struct perf_event_attr that say how to read an event's samples. */
typedef struct
{
  guint32 type;
  guint64 config;
  guint64 period; /* 0 if a frequency is given instead */
  guint64 sample_type;
  guint64 read_format;
  guint64 branch_sample_type;
  guint64 user_registers;
  gboolean has_ids_in_all;
  gboolean is_inherited; /* each new thread gets a counter of its own, under the same id */
  gboolean is_sched_switch;
  gboolean has_wait_in_raw; /* as `perf record --off-cpu` has since Linux 6.16 */
  char *name;
} FiresidePerfEvent;

typedef struct
{
  FiresideBuilder *builder;
  gboolean big_endian;
  GArray *events;
  FiresideIdMap event_of_id;
  GHashTable *build_ids; /* by path */
  GHashTable *pmus;      /* names by type */
  char *machine;

  /* These are offsets in the raw data of sched:sched_switch, or 0 if they are unknown. */
  guint prev_state_offset;
  guint prev_state_size;
  guint next_pid_offset;

  gboolean is_from_this_host;
  gboolean is_from_this_release;
} FiresidePerfFile;

void fireside_perf_file_init (FiresidePerfFile *self,
                              FiresideBuilder *builder,
                              gboolean big_endian);
void fireside_perf_file_clear (FiresidePerfFile *self);

/* Adds an event. @ids are the numbers by which records refer to it. */
void fireside_perf_file_add_event (FiresidePerfFile *self,
                                   FiresideCursor attributes,
                                   FiresideCursor ids);

void fireside_perf_file_read_feature (FiresidePerfFile *self,
                                      guint64 feature,
                                      FiresideCursor section);

/* Reads the descriptions of tracepoints. */
void fireside_perf_file_read_tracing (FiresidePerfFile *self, FiresideSpan data);

/* These functions read the body of a record, which is what follows its header. */
void fireside_perf_file_read_build_id (FiresidePerfFile *self, guint misc, FiresideCursor body);
void fireside_perf_file_read_update (FiresidePerfFile *self, FiresideCursor body);

/* Returns the event's name without its kind of core. @core is set to that kind, or to NULL. Free
 * both. */
char *fireside_perf_file_split_event (const FiresidePerfFile *self, guint32 event, char **core);

/* Returns whether the event's samples say who called the code that was running. */
gboolean fireside_perf_event_has_callers (const FiresidePerfEvent *event);

static inline FiresidePerfEvent *
fireside_perf_file_get_event (const FiresidePerfFile *self, guint32 event)
{
  return &g_array_index (self->events, FiresidePerfEvent, event);
}
