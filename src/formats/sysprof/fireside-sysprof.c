/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads Sysprof's captures, as laid out in src/libsysprof-capture/sysprof-capture-types.h of
 * https://gitlab.gnome.org/GNOME/sysprof
 *
 * A header is followed by records, which Sysprof calls frames, that each start with their length.
 * Samples have no weight, and hold only addresses, leaf first, among marks that say whose they
 * are:
 *
 *   (kernel mark) 0xffffffff81234567 (user mark) 0x7f0000001040 0x550000002080
 *
 * The maps and symbols that name them may come later in the file, so stacks wait in a draft. */

#include <glib/gi18n.h>

#include "formats/common/fireside-parent-links.h"
#include "formats/common/fireside-perf-event.h"
#include "formats/fireside-format.h"
#include "formats/sysprof/fireside-sysprof-names.h"
#include "formats/sysprof/fireside-sysprof-tracks.h"
#include "io/fireside-records.h"

#define HEADER_SIZE 256
#define FRAME_HEADER_SIZE 24
#define DATE_SIZE 64
#define VERSION 1

enum
{
  FRAME_SAMPLE = 2,
  FRAME_MAP = 3,
  FRAME_PROCESS = 4,
  FRAME_FORK = 5,
  FRAME_JIT_MAP = 7,
  FRAME_DEFINE_COUNTERS = 8,
  FRAME_SET_COUNTERS = 9,
  FRAME_MARK = 10,
  FRAME_FILE_CHUNK = 13,
  FRAME_ALLOCATION = 14,
};

typedef struct
{
  gint64 time;
  FiresideCost bytes; /* 0 for a sample of the processor */
  guint32 stack;      /* in the draft */
  gint32 pid;
  gint32 tid;
} Sample;

typedef struct
{
  FiresideBuilder *builder;
  FiresideSysprofNames *names;
  GArray *samples;
  GArray *frames;       /* of one sample */
  GHashTable *programs; /* by pid */
  FiresideSysprofTracks tracks;
  FiresideStackTree draft;
} Reader;

static gboolean
is_big_endian (FiresideSpan start)
{
  return fireside_span_has_prefix (start, "\xfd\xca\x97\x5e");
}

static gboolean
recognize (const FiresideHead *head)
{
  return fireside_span_has_prefix (head->bytes, "\x5e\x97\xca\xfd") || is_big_endian (head->bytes);
}

static void
read_stack (Reader *self, FiresideCursor body, guint64 n_addresses, Sample sample)
{
  FiresideSysprofFrame frame = { .pid = sample.pid };

  g_array_set_size (self->frames, 0);
  for (; n_addresses > 0 && body.rest.length >= 8; n_addresses--)
    {
      frame.address = fireside_cursor_read (&body, 8);
      if (frame.address >= FIRESIDE_PERF_CONTEXT_MAX)
        {
          frame.is_kernel = frame.address == FIRESIDE_PERF_CONTEXT_KERNEL;
          frame.is_return = FALSE;
          continue;
        }

      g_array_append_vals (
          self->frames,
          &(guint32){ fireside_sysprof_names_add_frame (self->names, frame, sample.time) }, 1);
      frame.is_return = TRUE;
    }

  for (guint i = self->frames->len; i-- > 0;)
    sample.stack = fireside_stack_tree_push (&self->draft, sample.stack,
                                             g_array_index (self->frames, guint32, i), 0);
  g_array_append_val (self->samples, sample);
}

static void
read_sample (Reader *self, FiresideCursor body, Sample sample)
{
  guint64 n_addresses = fireside_cursor_read (&body, 2);

  fireside_cursor_take (&body, 2);
  sample.tid = (gint32) fireside_cursor_read (&body, 4);
  read_stack (self, body, n_addresses, sample);
}

/* An allocation record without a size is a free, and is ignored. */
static void
read_allocation (Reader *self, FiresideCursor body, Sample sample)
{
  guint64 n_addresses;

  fireside_cursor_take (&body, 8);
  sample.bytes = (gint64) fireside_cursor_read (&body, 8);
  sample.tid = (gint32) fireside_cursor_read (&body, 4);
  n_addresses = fireside_cursor_read (&body, 2);
  fireside_cursor_take (&body, 2);
  if (sample.bytes > 0)
    read_stack (self, body, n_addresses, sample);
}

/* Only the program's name is kept: its arguments may be private. */
static void
read_process (Reader *self, FiresideCursor body, gint32 pid)
{
  FiresideSpan command = fireside_cursor_read_string (&body);
  g_autofree char *program = fireside_span_dup (fireside_span_take_word (&command));

  if (*program != '\0')
    g_hash_table_replace (self->programs, GINT_TO_POINTER (pid), g_path_get_basename (program));
}

static void
read_frame (Reader *self, FiresideCursor frame)
{
  Sample sample = { 0 };
  guint64 type;

  fireside_cursor_take (&frame, 4);
  sample.pid = (gint32) fireside_cursor_read (&frame, 4);
  sample.time = (gint64) fireside_cursor_read (&frame, 8);
  type = fireside_cursor_read (&frame, 1);
  fireside_cursor_take (&frame, 7);

  if (type == FRAME_SAMPLE)
    read_sample (self, frame, sample);
  else if (type == FRAME_ALLOCATION)
    read_allocation (self, frame, sample);
  else if (type == FRAME_MAP)
    fireside_sysprof_names_read_map (self->names, frame, sample.pid, sample.time);
  else if (type == FRAME_PROCESS)
    read_process (self, frame, sample.pid);
  else if (type == FRAME_FORK)
    fireside_sysprof_names_add_fork (self->names, sample.pid,
                                     (gint32) fireside_cursor_read (&frame, 4));
  else if (type == FRAME_JIT_MAP)
    fireside_sysprof_names_read_jit_map (self->names, frame);
  else if (type == FRAME_FILE_CHUNK)
    fireside_sysprof_names_read_chunk (self->names, frame);
  else if (type == FRAME_MARK)
    fireside_sysprof_read_mark (&self->tracks, frame, sample.time);
  else if (type == FRAME_DEFINE_COUNTERS)
    fireside_sysprof_define_counters (&self->tracks, frame, sample.pid);
  else if (type == FRAME_SET_COUNTERS)
    fireside_sysprof_set_counters (&self->tracks, frame, sample.pid, sample.time);
}

static void
read_frames (Reader *self, FiresideRecords *records, gboolean big_endian)
{
  FiresideCursor frame = { fireside_records_peek (records, 2), big_endian };

  while (fireside_cursor_has_more (&frame))
    {
      guint64 length = fireside_cursor_read (&frame, 2);

      frame.rest = fireside_records_take (records, length);
      if (length < FRAME_HEADER_SIZE || frame.rest.length < length)
        {
          fireside_builder_note_cut (
              self->builder, _ ("The file is cut off or damaged. Only its first part was read."));
          return;
        }

      read_frame (self, frame);
      frame.rest = fireside_records_peek (records, 2);
    }
}

static void
add_samples (Reader *self)
{
  g_autofree guint32 *stacks =
      fireside_link_draft (&self->draft, fireside_sysprof_names_push, self->names);
  g_autofree guint32 *traces =
      fireside_link_draft (&self->draft, fireside_sysprof_names_trace, self->names);
  guint32 metrics[] = { FIRESIDE_NONE, FIRESIDE_NONE };

  for (guint i = 0; i < self->samples->len; i++)
    {
      const Sample *sample = &g_array_index (self->samples, Sample, i);
      const char *program =
          sample->pid != 0 ? g_hash_table_lookup (self->programs, GINT_TO_POINTER (sample->pid))
                           : "idle";
      guint32 thread =
          fireside_builder_add_thread (self->builder, fireside_span (program), sample->pid,
                                       sample->tid > 0 ? sample->tid : FIRESIDE_UNKNOWN);
      guint32 *metric = &metrics[sample->bytes > 0];

      if (*metric == FIRESIDE_NONE && sample->bytes > 0)
        *metric = fireside_builder_add_metric (self->builder, "allocated", FIRESIDE_UNIT_BYTES, 0,
                                               FIRESIDE_EVIDENCE_STACKS);
      else if (*metric == FIRESIDE_NONE)
        *metric = fireside_builder_add_sample_count (self->builder, FIRESIDE_NONE, "samples");
      fireside_builder_add_sample (self->builder, *metric,
                                   (FiresideSample){ stacks[sample->stack], thread, sample->time },
                                   &(FiresideCost){ MAX (sample->bytes, 1) });
      fireside_builder_trace_sample (self->builder, *metric, traces[sample->stack]);
    }

  if (metrics[0] != FIRESIDE_NONE)
    fireside_builder_set_default_metric (self->builder, metrics[0]);
}

static gboolean
read_sysprof (FiresideInput *input, GError **error)
{
  FiresideBuilder *builder = fireside_input_add_run (input);
  g_autoptr (FiresideRecords) records = fireside_records_new (input);
  g_autoptr (FiresideSysprofNames) names = fireside_sysprof_names_new (input, builder);
  g_autoptr (GArray) samples = g_array_new (FALSE, FALSE, sizeof (Sample));
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GHashTable) programs = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  FiresideCursor header = fireside_cursor (fireside_records_take (records, HEADER_SIZE));
  gboolean big_endian = is_big_endian (fireside_cursor_take (&header, 4));
  guint version = (guint) fireside_cursor_read (&header, 1);
  Reader self = { builder, names, samples, frames, programs, { builder } };

  if (!header.failed && version != VERSION)
    return fireside_input_fail (
        input, error, _ ("The Sysprof capture has version %u, and Fireside reads only version 1"),
        version);

  fireside_cursor_take (&header, 3);
  fireside_builder_add_fact (builder, _ ("Recorded"),
                             fireside_cursor_read_text (&header, DATE_SIZE));

  fireside_stack_tree_init (&self.draft);
  read_frames (&self, records, big_endian);
  fireside_sysprof_names_resolve (names, big_endian);
  add_samples (&self);
  fireside_stack_tree_clear (&self.draft);
  fireside_sysprof_tracks_clear (&self.tracks);
  return TRUE;
}

const FiresideFormat fireside_sysprof_format = {
  .id = "sysprof",
  .title = N_ ("Sysprof capture"),
  .recognize = recognize,
  .read = read_sysprof,
};
