/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perf-data/fireside-perf-sample.h"

#include <linux/perf_event.h>

#define BRANCH_SIZE 24
#define FORMAT_TIMES (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)

/* These flags are newer than the oldest headers that Fireside builds with. */
#define FORMAT_LOST (1 << 4)
#define BRANCH_COUNTERS (1 << 19)

/* Returns the bytes taken by those of @fields that are in @enabled. Each takes 8. */
static inline gsize
measure (guint64 enabled, guint64 fields)
{
  return 8 * (gsize) __builtin_popcountll (enabled & fields);
}

static guint64
read_at (FiresideCursor body, gsize offset)
{
  fireside_cursor_take (&body, offset);
  return fireside_cursor_read (&body, 8);
}

/* Returns the id of a record's event. A sample has it among its first fields, and other records
 * among their last. */
static guint64
read_id (const FiresidePerfRecord *record, guint64 type)
{
  if (record->type == PERF_RECORD_SAMPLE)
    return read_at (record->body, type & PERF_SAMPLE_IDENTIFIER
                                      ? 0
                                      : measure (type, PERF_SAMPLE_IP | PERF_SAMPLE_TID
                                                           | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR));
  return read_at (record->body,
                  record->body.rest.length - 8
                      - (type & PERF_SAMPLE_IDENTIFIER
                             ? 0
                             : measure (type, PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU)));
}

static guint64
read_time (const FiresidePerfRecord *record, guint64 type)
{
  if (record->type == PERF_RECORD_SAMPLE)
    return read_at (record->body,
                    measure (type, PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID));
  return read_at (record->body,
                  record->body.rest.length - 8
                      - measure (type, PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU
                                           | PERF_SAMPLE_IDENTIFIER));
}

void
fireside_perf_identify (const FiresidePerfFile *header, FiresidePerfRecord *record)
{
  const FiresidePerfEvent *event;

  record->event = FIRESIDE_NONE;
  record->time = 0;
  if (header->events->len == 0)
    return;

  event = fireside_perf_file_get_event (header, 0);
  if (record->type != PERF_RECORD_SAMPLE && !event->has_ids_in_all)
    return;

  /* The id is in the same place for all events. Records that perf made up itself have the id 0. */
  record->event = 0;
  if (header->events->len > 1 && event->sample_type & (PERF_SAMPLE_ID | PERF_SAMPLE_IDENTIFIER)
      && read_id (record, event->sample_type) != 0)
    record->event =
        fireside_id_map_get (&header->event_of_id, read_id (record, event->sample_type));

  if (record->event != FIRESIDE_NONE
      && (event = fireside_perf_file_get_event (header, record->event))->sample_type
             & PERF_SAMPLE_TIME)
    record->time = read_time (record, event->sample_type);
}

gboolean
fireside_perf_read_owner (const FiresidePerfFile *header,
                          const FiresidePerfRecord *record,
                          gint32 *pid,
                          gint32 *tid)
{
  guint64 type = record->event != FIRESIDE_NONE
                     ? fireside_perf_file_get_event (header, record->event)->sample_type
                     : 0;
  FiresideCursor body = record->body;

  fireside_cursor_take (&body,
                        body.rest.length
                            - measure (type, PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID
                                                 | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU
                                                 | PERF_SAMPLE_IDENTIFIER));
  *pid = (gint32) fireside_cursor_read (&body, 4);
  *tid = (gint32) fireside_cursor_read (&body, 4);
  return type & PERF_SAMPLE_TID && !body.failed;
}

static FiresideCursor
take_array (FiresideCursor *body, guint64 n_items, gsize item_size)
{
  return fireside_cursor_split (body, MIN (n_items, G_MAXUINT32) * item_size);
}

static void
read_counters (const FiresidePerfEvent *event, FiresideCursor *body, FiresidePerfSample *sample)
{
  guint64 format = event->read_format;
  gsize size = 8 + measure (format, PERF_FORMAT_ID | FORMAT_LOST);

  if (format & PERF_FORMAT_GROUP)
    {
      sample->n_counters = fireside_cursor_read (body, 8);
      fireside_cursor_take (body, measure (format, FORMAT_TIMES));
      sample->counters = take_array (body, sample->n_counters, size);
    }
  else
    {
      sample->n_counters = 1;
      sample->counters = fireside_cursor_split (body, size + measure (format, FORMAT_TIMES));
    }

  if (!(format & PERF_FORMAT_ID))
    sample->n_counters = 0;
}

void
fireside_perf_take_counter (const FiresidePerfEvent *event,
                            FiresideCursor *counters,
                            guint64 *id,
                            guint64 *value)
{
  *value = fireside_cursor_read (counters, 8);
  if (!(event->read_format & PERF_FORMAT_GROUP))
    fireside_cursor_take (counters, measure (event->read_format, FORMAT_TIMES));
  *id = fireside_cursor_read (counters, 8);
  fireside_cursor_take (counters, measure (event->read_format, FORMAT_LOST));
}

static void
read_branches (const FiresidePerfEvent *event, FiresideCursor *body, FiresidePerfSample *sample)
{
  guint64 n_branches = fireside_cursor_read (body, 8);
  FiresideCursor branches;

  fireside_cursor_take (body, measure (event->branch_sample_type, PERF_SAMPLE_BRANCH_HW_INDEX));
  branches = take_array (body, n_branches, BRANCH_SIZE);
  take_array (body, n_branches, measure (event->branch_sample_type, BRANCH_COUNTERS));
  if (event->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK)
    sample->branches = branches;
}

static void
read_user_state (const FiresidePerfEvent *event, FiresideCursor *body, FiresidePerfSample *sample)
{
  guint64 abi = event->sample_type & PERF_SAMPLE_REGS_USER ? fireside_cursor_read (body, 8)
                                                           : PERF_SAMPLE_REGS_ABI_NONE;
  FiresideCursor registers = fireside_cursor_split (
      body, abi != PERF_SAMPLE_REGS_ABI_NONE ? measure (event->user_registers, G_MAXUINT64) : 0);

  if (abi == PERF_SAMPLE_REGS_ABI_64)
    sample->registers = registers;

  if (event->sample_type & PERF_SAMPLE_STACK_USER)
    sample->stack = fireside_cursor_take (body, fireside_cursor_read (body, 8));
  if (sample->stack.length > 0)
    {
      guint64 n_valid = fireside_cursor_read (body, 8);

      sample->stack.length = MIN (sample->stack.length, n_valid);
    }
}

/* The sample's own fields are those of whichever thread was running. See __set_offcpu_sample() in
 * perf's evsel.c. */
static gboolean
read_wait (FiresidePerfSample *sample)
{
  FiresideCursor raw = sample->raw;

  *sample = (FiresidePerfSample){ .time = sample->time };
  sample->pid = (gint32) fireside_cursor_read (&raw, 4);
  sample->tid = (gint32) fireside_cursor_read (&raw, 4);
  sample->period = (gint64) fireside_cursor_read (&raw, 8);
  sample->chain = take_array (&raw, fireside_cursor_read (&raw, 8), 8);
  return !raw.failed;
}

gboolean
fireside_perf_parse_sample (const FiresidePerfEvent *event,
                            FiresideCursor body,
                            FiresidePerfSample *sample)
{
  guint64 type = event->sample_type;

  *sample = (FiresidePerfSample){
    .has_address = (type & PERF_SAMPLE_IP) != 0,
    .pid = FIRESIDE_UNKNOWN,
    .tid = FIRESIDE_UNKNOWN,
    .time = FIRESIDE_UNKNOWN,
    .period = (gint64) event->period,
  };

  fireside_cursor_take (&body, measure (type, PERF_SAMPLE_IDENTIFIER));
  if (sample->has_address)
    sample->address = fireside_cursor_read (&body, 8);
  if (type & PERF_SAMPLE_TID)
    {
      sample->pid = (gint32) fireside_cursor_read (&body, 4);
      sample->tid = (gint32) fireside_cursor_read (&body, 4);
    }
  if (type & PERF_SAMPLE_TIME)
    sample->time = (gint64) fireside_cursor_read (&body, 8);
  fireside_cursor_take (&body, measure (type, PERF_SAMPLE_ADDR | PERF_SAMPLE_ID
                                                  | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU));
  if (type & PERF_SAMPLE_PERIOD)
    sample->period = (gint64) fireside_cursor_read (&body, 8);
  if (type & PERF_SAMPLE_READ)
    read_counters (event, &body, sample);
  if (type & PERF_SAMPLE_CALLCHAIN)
    sample->chain = take_array (&body, fireside_cursor_read (&body, 8), 8);
  if (type & PERF_SAMPLE_RAW)
    sample->raw = fireside_cursor_split (&body, fireside_cursor_read (&body, 4));
  if (type & PERF_SAMPLE_BRANCH_STACK)
    read_branches (event, &body, sample);
  read_user_state (event, &body, sample);

  /* The sums of waits that --off-cpu writes last have times just below 2^64, to sort them there. */
  if (sample->time < 0)
    sample->time = FIRESIDE_UNKNOWN;
  return !body.failed && (!event->has_wait_in_raw || read_wait (sample));
}
