/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Each processor has a buffer of its own, and perf empties them in rounds, so the file is not in
 * order of time. A record can be older than those of the round before its own, but not than those
 * of the round before that.
 *
 * So at the end of a round, the waiting records are sorted, and those up to the latest time of the
 * previous round are replayed. No record waits past the end of the next round, which is why two
 * arenas, used in turn, can hold all their bytes. */

#include "formats/perf-data/fireside-perf-stream.h"

#include <linux/perf_event.h>
#include <zstd.h>

#include "base/fireside-sort.h"
#include "formats/common/fireside-perf-event.h"

#define RECORD_HEADER_SIZE 8
#define CHUNK_SIZE (1 << 20)
#define INFLATE_SIZE (1 << 17)

/* In a file without rounds, this many bytes of records count as one. */
#define MAX_ROUND_SIZE (512 << 20)

enum
{
  RECORD_ATTRIBUTES = 64,
  RECORD_TRACING_DATA = 66,
  RECORD_BUILD_ID = 67,
  RECORD_FINISHED_ROUND = 68,
  RECORD_AUX_TRACE = 71,
  RECORD_EVENT_UPDATE = 78,
  RECORD_FEATURE = 80,
  RECORD_COMPRESSED = 81,
  RECORD_COMPRESSED_PADDED = 83,
};

/* The bytes of one round's records. Its chunks are used again and again. */
typedef struct
{
  GPtrArray *chunks;
  gsize size;
} Arena;

typedef struct
{
  FiresideInput *input;
  FiresidePerfFile *header;
  FiresidePerfReplay *replay;
  GArray *waiting;
  Arena arenas[2];
  guint round;
  gboolean has_parts; /* the records lie in several files, so the rounds of one mean nothing */
  guint64 latest;
  guint64 latest_of_last_round;

  ZSTD_DStream *inflater;
  GString *inflated;
} Stream;

static FiresideSpan
keep (Arena *arena, FiresideSpan bytes)
{
  char *copy;

  if (arena->size % CHUNK_SIZE + bytes.length >= CHUNK_SIZE)
    arena->size += CHUNK_SIZE - arena->size % CHUNK_SIZE;
  if (arena->size / CHUNK_SIZE == arena->chunks->len)
    g_ptr_array_add (arena->chunks, g_malloc (CHUNK_SIZE));

  copy = (char *) arena->chunks->pdata[arena->size / CHUNK_SIZE] + arena->size % CHUNK_SIZE;
  arena->size += bytes.length;
  return (FiresideSpan){ memcpy (copy, bytes.data, bytes.length), bytes.length };
}

static void
finish_round (Stream *self, guint64 limit)
{
  const FiresidePerfRecord *records = (const FiresidePerfRecord *) (gpointer) self->waiting->data;
  guint n_ready = 0;

  fireside_sort_by_key (self->waiting, offsetof (FiresidePerfRecord, time));
  while (n_ready < self->waiting->len && records[n_ready].time <= limit)
    n_ready++;

  fireside_perf_replay_run (self->replay, records, n_ready);
  if (n_ready > 0)
    g_array_remove_range (self->waiting, 0, n_ready);
  self->latest_of_last_round = self->latest;
  self->arenas[++self->round % 2].size = 0;
}

static void
queue (Stream *self, FiresidePerfRecord record)
{
  Arena *arena = &self->arenas[self->round % 2];

  fireside_perf_identify (self->header, &record);
  record.body.rest = keep (arena, record.body.rest);
  self->latest = MAX (self->latest, record.time);
  g_array_append_val (self->waiting, record);

  if (self->has_parts)
    fireside_input_may_hold (self->input, arena->size + self->waiting->len * sizeof record);
  else if (arena->size + self->waiting->len * sizeof record > MAX_ROUND_SIZE)
    finish_round (self, self->latest_of_last_round);
}

static void
read_attributes (Stream *self, FiresideCursor body)
{
  FiresideCursor size = body;
  FiresideCursor attributes;

  fireside_cursor_take (&size, 4);
  attributes = fireside_cursor_split (&body, fireside_cursor_read (&size, 4));
  fireside_perf_file_add_event (self->header, attributes, body);
}

static void
read_record (Stream *self, FiresidePerfRecord record)
{
  guint64 feature;

  switch (record.type)
    {
    case PERF_RECORD_SAMPLE:
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
    case PERF_RECORD_COMM:
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
    case PERF_RECORD_SWITCH:
    case PERF_RECORD_SWITCH_CPU_WIDE:
      queue (self, record);
      break;
    case PERF_RECORD_LOST:
    case PERF_RECORD_LOST_SAMPLES:
      fireside_cursor_take (&record.body, record.type == PERF_RECORD_LOST ? 8 : 0);
      if (fireside_cursor_read (&record.body, 8) > 0)
        fireside_note_lost_samples (self->header->builder);
      break;
    case RECORD_FINISHED_ROUND:
      if (!self->has_parts)
        finish_round (self, self->latest_of_last_round);
      break;
    case RECORD_ATTRIBUTES:
      read_attributes (self, record.body);
      break;
    case RECORD_BUILD_ID:
      fireside_perf_file_read_build_id (self->header, record.misc, record.body);
      break;
    case RECORD_EVENT_UPDATE:
      fireside_perf_file_read_update (self->header, record.body);
      break;
    case RECORD_FEATURE:
      feature = fireside_cursor_read (&record.body, 8);
      fireside_perf_file_read_feature (self->header, feature, record.body);
      break;
    default:
      break;
    }
}

/* Returns the size of the record that @bytes start with, or 0 if they are too few to tell. */
static gsize
parse_header (Stream *self, FiresideSpan bytes, FiresidePerfRecord *record)
{
  FiresideCursor cursor = { bytes, self->header->big_endian };
  gsize size;

  record->type = (guint32) fireside_cursor_read (&cursor, 4);
  record->misc = (guint16) fireside_cursor_read (&cursor, 2);
  size = fireside_cursor_read (&cursor, 2);
  record->body = fireside_cursor_split (&cursor, size - RECORD_HEADER_SIZE);
  return size;
}

static gboolean
read_inflated (Stream *self)
{
  FiresideSpan rest = fireside_span_of (self->inflated);
  FiresidePerfRecord record;

  while (rest.length >= RECORD_HEADER_SIZE)
    {
      gsize size = parse_header (self, rest, &record);

      if (size < RECORD_HEADER_SIZE)
        return FALSE;
      if (size > rest.length)
        break;
      read_record (self, record);
      rest = fireside_span_between (rest.data + size, fireside_span_end (rest));
    }

  g_string_erase (self->inflated, 0, rest.data - self->inflated->str);
  return TRUE;
}

/* All compressed records form one stream, and a record within it may lie across two of them. */
static gboolean
inflate (Stream *self, FiresidePerfRecord record)
{
  FiresideSpan bytes =
      record.type == RECORD_COMPRESSED_PADDED
          ? fireside_cursor_take (&record.body, fireside_cursor_read (&record.body, 8))
          : record.body.rest;
  ZSTD_inBuffer in = { bytes.data, bytes.length, 0 };
  ZSTD_outBuffer out;

  if (self->inflater == NULL)
    self->inflater = ZSTD_createDStream ();

  do
    {
      gsize start = self->inflated->len;

      out = (ZSTD_outBuffer){ g_string_set_size (self->inflated, start + INFLATE_SIZE)->str + start,
                              INFLATE_SIZE, 0 };
      if (ZSTD_isError (ZSTD_decompressStream (self->inflater, &out, &in)))
        return FALSE;
      g_string_truncate (self->inflated, start + out.pos);
      if (!read_inflated (self) || !fireside_input_check (self->input, NULL))
        return FALSE;
    }
  while (in.pos < in.size || out.pos == out.size);
  return TRUE;
}

/* Two kinds of record are followed by bytes that their size does not count. */
static guint64
measure_payload (FiresidePerfRecord record)
{
  if (record.type == RECORD_TRACING_DATA)
    return (fireside_cursor_read (&record.body, 4) + 7) / 8 * 8;
  return record.type == RECORD_AUX_TRACE ? fireside_cursor_read (&record.body, 8) : 0;
}

static gboolean
read_records (Stream *self, FiresideRecords *records, guint64 size)
{
  for (guint64 position = 0;
       position < size && (!self->has_parts || fireside_input_check (self->input, NULL));)
    {
      FiresideSpan bytes = fireside_records_peek (records, RECORD_HEADER_SIZE);
      FiresidePerfRecord record;
      gsize length = parse_header (self, bytes, &record);
      guint64 payload;

      if (bytes.length == 0)
        return size == G_MAXUINT64;

      parse_header (self, fireside_records_take (records, length), &record);
      if (length < RECORD_HEADER_SIZE || record.body.failed)
        return FALSE;

      payload = measure_payload (record);
      if (record.type != RECORD_COMPRESSED && record.type != RECORD_COMPRESSED_PADDED)
        read_record (self, record);
      else if (!inflate (self, record))
        return FALSE;

      if (record.type == RECORD_TRACING_DATA)
        fireside_perf_file_read_tracing (self->header, fireside_records_peek (records, payload));
      if (!fireside_records_skip (records, payload))
        return FALSE;
      position += length + payload;
    }
  return TRUE;
}

/* Returns the file with that @number beside the input, or NULL. */
static GFileInputStream *
open_part (FiresideInput *input, guint number)
{
  const FiresideContext *context = fireside_input_get_context (input);
  g_autofree char *own_name = context->file != NULL ? g_file_get_basename (context->file) : NULL;
  g_autofree char *path = g_strdup_printf ("../data.%u", number);
  g_autoptr (GFile) part =
      g_strcmp0 (own_name, "data") == 0 ? g_file_resolve_relative_path (context->file, path) : NULL;

  return part != NULL ? g_file_read (part, context->cancellable, NULL) : NULL;
}

/* Each part has bare records, and is compressed on its own. */
static gboolean
read_parts (Stream *self)
{
  gboolean is_whole = TRUE;

  for (guint number = 0;; number++)
    {
      g_autoptr (GFileInputStream) stream = open_part (self->input, number);
      g_autoptr (FiresideInput) part =
          stream != NULL ? fireside_input_new_nested (self->input, G_INPUT_STREAM (stream)) : NULL;
      g_autoptr (FiresideRecords) records = part != NULL ? fireside_records_new (part) : NULL;

      if (stream == NULL)
        return is_whole;

      g_clear_pointer (&self->inflater, ZSTD_freeDStream);
      is_whole &=
          records != NULL && read_records (self, records, G_MAXUINT64) && self->inflated->len == 0;
      g_string_truncate (self->inflated, 0);
    }
}

gboolean
fireside_perf_read_stream (FiresideInput *input,
                           FiresideRecords *records,
                           guint64 size,
                           FiresidePerfFile *header,
                           FiresidePerfReplay *replay)
{
  g_autoptr (GArray) waiting = g_array_new (FALSE, FALSE, sizeof (FiresidePerfRecord));
  g_autoptr (GPtrArray) even = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) odd = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) inflated = g_string_new (NULL);
  g_autoptr (GFileInputStream) first_part = open_part (input, 0);
  Stream self = { input,
                  header,
                  replay,
                  waiting,
                  { { even }, { odd } },
                  .has_parts = first_part != NULL,
                  .inflated = inflated };
  gboolean is_whole = read_records (&self, records, size);

  is_whole &= read_parts (&self);
  finish_round (&self, G_MAXUINT64);
  ZSTD_freeDStream (self.inflater);
  return is_whole && inflated->len == 0;
}
