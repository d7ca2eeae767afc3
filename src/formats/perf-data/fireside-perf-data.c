/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads perf.data, the file that perf record writes. It is described in
 * https://github.com/torvalds/linux/blob/master/tools/perf/Documentation/perf.data-file-format.txt
 *
 * A header points at the events and at the records, and the features follow those. In a pipe,
 * everything is a record. Samples hold only addresses, which mean nothing without the earlier
 * records:
 *
 *   MMAP2   pid 7 maps /bin/app, from offset 0x1000, at 0x5000
 *   SAMPLE  pid 7 is at 0x5040, which is offset 0x1040 of /bin/app
 *
 * So fireside-perf-stream.c puts the records in order of time, fireside-perf-replay.c turns them
 * into stacks, and fireside-perf-metrics.c weighs the samples. */

#include <glib/gi18n.h>

#include "formats/fireside-format.h"
#include "formats/perf-data/fireside-perf-stream.h"

#define MAGIC_SIZE 8
#define PIPE_HEADER_SIZE 16
#define FILE_HEADER_SIZE 104
#define SECTION_SIZE 16
#define N_FEATURES 256
#define FEATURE_FOLDER 24 /* HEADER_DIR_FORMAT */

typedef struct
{
  guint64 offset;
  guint64 size;
} Section;

typedef struct
{
  FiresideInput *input;
  FiresideRecords *records;
  FiresidePerfFile header;
  gboolean is_part_of_folder;
} Reader;

static gboolean
is_big_endian (FiresideSpan start)
{
  return fireside_span_has_prefix (start, "2ELIFREP");
}

static gboolean
recognize (const FiresideHead *head)
{
  return fireside_span_has_prefix (head->bytes, "PERFILE")
         || fireside_span_has_prefix (head->bytes, "PERFFILE") || is_big_endian (head->bytes);
}

static Section
read_section (FiresideCursor *cursor)
{
  Section section;

  section.offset = fireside_cursor_read (cursor, 8);
  section.size = fireside_cursor_read (cursor, 8);
  return section;
}

static FiresideCursor
cut_out (Reader *self, FiresideSpan bytes, Section section)
{
  FiresideCursor cursor = { bytes, self->header.big_endian };

  fireside_cursor_take (&cursor, section.offset);
  return fireside_cursor_split (&cursor, section.size);
}

/* An event's entry is its attributes, followed by the offset and size of its list of ids. */
static void
read_events (Reader *self, Section events, guint64 entry_size, guint64 data_offset)
{
  FiresideSpan start = fireside_records_peek (
      self->records, events.offset < data_offset ? data_offset : G_MAXUINT64);
  FiresideCursor entries = cut_out (self, start, events);

  while (entry_size > SECTION_SIZE && entries.rest.length >= entry_size)
    {
      FiresideCursor attributes = fireside_cursor_split (&entries, entry_size - SECTION_SIZE);

      fireside_perf_file_add_event (&self->header, attributes,
                                    cut_out (self, start, read_section (&entries)));
    }
}

/* Returns the file's bytes from @offset on, without consuming the input. The build ids are at the
 * end, but decide which binaries may unwind the records before them. A plain file is opened a
 * second time; input that cannot be read twice is held in memory. */
static GString *
read_from (Reader *self, guint64 offset)
{
  const FiresideContext *context = fireside_input_get_context (self->input);
  g_autoptr (GFileInputStream) stream =
      context->file != NULL ? g_file_read (context->file, context->cancellable, NULL) : NULL;

  GString *bytes = g_string_new (NULL);
  char magic[MAGIC_SIZE] = "";
  FiresideCursor whole;

  if (stream != NULL && offset <= G_MAXINT64
      && g_input_stream_read (G_INPUT_STREAM (stream), magic, sizeof magic, NULL, NULL) > 0
      && fireside_span_equal (fireside_records_peek (self->records, sizeof magic),
                              (FiresideSpan){ magic, sizeof magic })
      && g_seekable_seek (G_SEEKABLE (stream), (goffset) offset, G_SEEK_SET, NULL, NULL))
    {
      for (gssize length = 1; length > 0 && fireside_input_may_hold (self->input, 2 * bytes->len);)
        {
          char block[1 << 14];

          length = g_input_stream_read (G_INPUT_STREAM (stream), block, sizeof block,
                                        context->cancellable, NULL);
          g_string_append_len (bytes, block, MAX (length, 0));
        }
      return bytes;
    }

  whole = fireside_cursor (fireside_records_peek (self->records, G_MAXUINT64));
  fireside_cursor_take (&whole, offset);
  fireside_span_copy (whole.rest, bytes);
  return bytes;
}

/* Returns FALSE if the features are cut off. */
static gboolean
read_features (Reader *self, const guint64 *is_present, guint64 offset)
{
  g_autoptr (GString) bytes = read_from (self, offset);
  FiresideCursor table = { fireside_span_of (bytes), self->header.big_endian };
  gboolean is_whole = TRUE;

  for (guint feature = 0; feature < N_FEATURES; feature++)
    if (is_present[feature / 64] >> feature % 64 & 1)
      {
        Section section = read_section (&table);
        FiresideCursor content = cut_out (self, fireside_span_of (bytes),
                                          (Section){ section.offset - offset, section.size });

        fireside_perf_file_read_feature (&self->header, feature, content);
        is_whole &= !content.failed;
      }
  return is_whole;
}

/* Reads the header and leaves the input at the first record. Returns how many bytes the records
 * take. */
static guint64
read_file_header (Reader *self, gboolean *is_whole)
{
  FiresideCursor header =
      cut_out (self, fireside_records_peek (self->records, FILE_HEADER_SIZE),
               (Section){ PIPE_HEADER_SIZE, FILE_HEADER_SIZE - PIPE_HEADER_SIZE });
  guint64 entry_size = fireside_cursor_read (&header, 8);
  Section events = read_section (&header), data = read_section (&header);
  guint64 features[N_FEATURES / 64];

  read_section (&header);
  for (guint i = 0; i < G_N_ELEMENTS (features); i++)
    features[i] = fireside_cursor_read (&header, 8);

  self->is_part_of_folder = (features[0] >> FEATURE_FOLDER & 1) != 0;
  read_events (self, events, entry_size, data.offset);
  if (data.size > 0)
    *is_whole = read_features (self, features, data.offset + data.size);
  else
    fireside_builder_add_note (
        self->header.builder,
        _ ("perf was stopped before it had finished the file, so the last samples are missing."));

  fireside_records_skip (self->records, data.offset);
  return data.size > 0 ? data.size : G_MAXUINT64;
}

static gboolean
read_recording (Reader *self, GError **error)
{
  g_autoptr (FiresidePerfReplay) replay = fireside_perf_replay_new (self->input, &self->header);
  FiresideCursor start = { fireside_records_peek (self->records, PIPE_HEADER_SIZE),
                           self->header.big_endian };
  FiresideSpan magic = fireside_cursor_take (&start, MAGIC_SIZE);
  guint64 size = G_MAXUINT64;
  gboolean is_whole = TRUE;

  if (!start.failed && !fireside_span_is (magic, "PERFILE2") && !is_big_endian (magic))
    return fireside_input_fail (
        self->input, error,
        _ ("The perf.data file does not have version 2, the only one that Fireside reads"));

  if (fireside_cursor_read (&start, 8) == PIPE_HEADER_SIZE)
    fireside_records_skip (self->records, PIPE_HEADER_SIZE);
  else
    size = read_file_header (self, &is_whole);

  is_whole &= fireside_perf_read_stream (self->input, self->records, size, &self->header, replay);
  if (!is_whole)
    fireside_builder_note_cut (self->header.builder,
                               _ ("The file is cut off or damaged. Only its first part was read."));

  fireside_perf_replay_finish (replay);
  if (fireside_builder_get_n_metrics (self->header.builder) == 0 && self->is_part_of_folder)
    return fireside_input_fail (self->input, error,
                                _ ("The samples of “perf record --threads” are in the files "
                                   "“data.0” and so on. Open their folder, unpacked"));
  if (fireside_builder_get_n_metrics (self->header.builder) == 0)
    return fireside_input_fail (self->input, error,
                                is_whole ? _ ("The recording holds no samples")
                                         : _ ("The file is cut off before its first figures"));
  return TRUE;
}

static gboolean
read_perf_data (FiresideInput *input, GError **error)
{
  g_autoptr (FiresideRecords) records = fireside_records_new (input);
  Reader self = { input, records };
  gboolean ok;

  fireside_perf_file_init (&self.header, fireside_input_add_run (input),
                           is_big_endian (fireside_input_get_head (input)->bytes));
  ok = read_recording (&self, error);
  fireside_perf_file_clear (&self.header);
  return ok;
}

const FiresideFormat fireside_perf_data_format = {
  .id = "perf-data",
  .title = N_ ("perf recording"),
  .recognize = recognize,
  .read = read_perf_data,
};
