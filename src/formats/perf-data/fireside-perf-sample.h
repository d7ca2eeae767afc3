/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "formats/perf-data/fireside-perf-file.h"

/* Parses the kernel's records, as perf_event_open(2) lays them out. Any thread may call. */

typedef struct
{
  guint32 type;
  guint16 misc;
  guint32 event; /* FIRESIDE_NONE if it names none of the header's events */
  guint64 time;  /* 0 if it has none */
  FiresideCursor body;
} FiresidePerfRecord;

/* Fields that a sample does not hold are empty, or FIRESIDE_UNKNOWN. */
typedef struct
{
  gboolean has_address;
  guint64 address;
  gint64 pid;
  gint64 tid;
  gint64 time;
  gint64 period;
  guint64 n_counters;
  FiresideCursor counters;
  FiresideCursor chain;     /* addresses, leaf first, and marks */
  FiresideCursor branches;  /* only if they are a stack of calls */
  FiresideCursor registers; /* of 64-bit user space */
  FiresideSpan stack;
  FiresideCursor raw;
} FiresidePerfSample;

/* Fills in the event and the time of a record. */
void fireside_perf_identify (const FiresidePerfFile *header, FiresidePerfRecord *record);

/* Parses the @body of a sample record. Returns FALSE if it is damaged. */
gboolean fireside_perf_parse_sample (const FiresidePerfEvent *event,
                                     FiresideCursor body,
                                     FiresidePerfSample *sample);

/* Reads the thread that a record other than a sample ends with. Returns FALSE if it has none. */
gboolean fireside_perf_read_owner (const FiresidePerfFile *header,
                                   const FiresidePerfRecord *record,
                                   gint32 *pid,
                                   gint32 *tid);

/* Takes one of a sample's counters off @counters. */
void fireside_perf_take_counter (const FiresidePerfEvent *event,
                                 FiresideCursor *counters,
                                 guint64 *id,
                                 guint64 *value);
