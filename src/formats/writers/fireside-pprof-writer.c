/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Writes the gzipped protocol buffer of proto/profile.proto in https://github.com/google/pprof.
 * Fields may come in any order, so each mapping, function and location is written when it is first
 * needed, and the strings come last. */

#include <glib/gi18n.h>

#include "base/fireside-id-map.h"
#include "base/fireside-string-pool.h"
#include "formats/pprof/fireside-pprof-schema.h"
#include "formats/pprof/fireside-protobuf.h"
#include "formats/writers/fireside-sample-list.h"
#include "formats/writers/fireside-writers.h"

/* Higher levels take several times as long, for little gain. */
#define GZIP_LEVEL 3

typedef struct
{
  FiresideSampleList *sample_list;
  GString *profile;
  FiresideStringPool *strings;

  FiresideStringPool *inlinings; /* numbers the lists of frames that share a location */

  /* See find_id(). */
  FiresideIdMap mappings;
  FiresideIdMap functions;
  FiresideIdMap locations;

  guint32 *location_of_frame; /* 0 until it is needed */
  guint32 *label_of_thread;   /* 0 until it is needed */
} Writer;

static void
put_varint (GString *message, guint64 value)
{
  for (; value >= 0x80; value >>= 7)
    g_string_append_c (message, (char) (value | 0x80));
  g_string_append_c (message, (char) value);
}

static void
put_number (GString *message, guint field, guint64 value)
{
  put_varint (message, field << 3 | FIRESIDE_WIRE_VARINT);
  put_varint (message, value);
}

static void
put_bytes (GString *message, guint field, FiresideSpan bytes)
{
  put_varint (message, field << 3 | FIRESIDE_WIRE_BYTES);
  put_varint (message, bytes.length);
  g_string_append_len (message, bytes.data, (gssize) bytes.length);
}

/* Appends @part to @message as a field, and empties @part so that it can be used again. */
static void
put_part (GString *message, guint field, GString *part)
{
  put_bytes (message, field, (FiresideSpan){ part->str, part->len });
  g_string_truncate (part, 0);
}

static guint32
intern (Writer *self, const char *text)
{
  return fireside_string_pool_add (self->strings, fireside_span (text));
}

/* Numbers distinct pairs from 1, fastest where @first is 0. Returns FALSE for a pair that is new.
 */
static gboolean
find_id (FiresideIdMap *pairs, guint32 first, guint32 second, guint32 *id)
{
  *id = fireside_id_map_get (pairs, fireside_id_pair (first, second));
  if (*id != FIRESIDE_NONE)
    return TRUE;

  *id = (guint32) pairs->n_set + 1;
  fireside_id_map_set (pairs, fireside_id_pair (first, second), *id);
  return FALSE;
}

static guint32
ensure_mapping (Writer *self, const char *module)
{
  g_autoptr (GString) mapping = NULL;
  guint32 file = intern (self, module);
  guint32 id;

  if (find_id (&self->mappings, 0, file, &id))
    return id;

  /* The flag keeps pprof from looking for symbols in the binary. */
  mapping = g_string_new (NULL);
  put_number (mapping, MAPPING_ID, id);
  put_number (mapping, MAPPING_FILENAME, file);
  put_number (mapping, MAPPING_HAS_FUNCTIONS, TRUE);
  put_part (self->profile, PROFILE_MAPPING, mapping);
  return id;
}

/* A line has no file of its own in pprof, so a function is repeated for each file that it runs
 * in. */
static guint32
ensure_function (Writer *self, guint32 entry, const char *file)
{
  const FiresideFunction *function = fireside_catalog_get (self->sample_list->catalog, entry);
  g_autoptr (GString) message = NULL;
  g_autofree char *name = NULL;
  gboolean is_own_file = g_strcmp0 (file, function->file) == 0;
  guint32 file_name = intern (self, file);
  guint32 id;

  if (find_id (&self->functions, is_own_file ? 0 : file_name + 1, entry, &id))
    return id;

  message = g_string_new (NULL);
  name = fireside_sample_list_get_name (self->sample_list, entry);
  put_number (message, FUNCTION_ID, id);
  put_number (message, FUNCTION_NAME, intern (self, name));
  put_number (message, FUNCTION_FILENAME, file_name);
  if (is_own_file)
    put_number (message, FUNCTION_START_LINE, function->line);
  put_part (self->profile, PROFILE_FUNCTION, message);
  return id;
}

static const FiresideLocation *
get_place (Writer *self, const FiresideStack *frame)
{
  return &fireside_profile_get_locations (self->sample_list->run->profile, NULL)[frame->location];
}

static const FiresideFunction *
get_function (Writer *self, const FiresideStack *frame)
{
  return fireside_catalog_get (self->sample_list->catalog, frame->function);
}

/* Returns how many of @frames, which are leaf first, make one location: those that are inlined, and
 * the one that holds them. A location has only one module. */
static guint
count_lines (Writer *self, const guint32 *frames, guint n_frames)
{
  const FiresideStack *stacks = self->sample_list->tree.stacks;
  guint count = 1;

  while (count < n_frames && get_place (self, &stacks[frames[count - 1]])->is_inlined
         && g_strcmp0 (get_function (self, &stacks[frames[count]])->module,
                       get_function (self, &stacks[*frames])->module)
                == 0)
    count++;
  return count;
}

static gboolean
find_location (Writer *self, const guint32 *frames, guint n_lines, guint32 *id)
{
  const FiresideStack *stacks = self->sample_list->tree.stacks;
  g_autoptr (GString) key = NULL;

  if (n_lines == 1)
    return find_id (&self->locations, stacks[*frames].location, stacks[*frames].function, id);

  key = g_string_new (NULL);
  for (guint i = 0; i < n_lines; i++)
    {
      put_varint (key, stacks[frames[i]].function);
      put_varint (key, stacks[frames[i]].location);
    }
  return find_id (&self->locations, FIRESIDE_NONE,
                  fireside_string_pool_add (self->inlinings, fireside_span_of (key)), id);
}

static guint32
ensure_location (Writer *self, const guint32 *frames, guint n_lines)
{
  const FiresideStack *stacks = self->sample_list->tree.stacks;
  g_autoptr (GString) location = NULL;
  g_autoptr (GString) line = NULL;
  guint32 id;

  if (find_location (self, frames, n_lines, &id))
    return id;

  line = g_string_new (NULL);
  location = g_string_new (NULL);
  put_number (location, LOCATION_ID, id);
  put_number (location, LOCATION_MAPPING_ID,
              ensure_mapping (self, get_function (self, &stacks[*frames])->module));
  for (guint i = 0; i < n_lines; i++)
    {
      const FiresideStack *frame = &stacks[frames[i]];
      const FiresideLocation *place = get_place (self, frame);

      put_number (
          line, LINE_FUNCTION_ID,
          ensure_function (self, frame->function,
                           place->file != NULL ? place->file : get_function (self, frame)->file));
      put_number (line, LINE_LINE, place->line);
      put_part (location, LOCATION_LINE, line);
    }
  put_part (self->profile, PROFILE_LOCATION, location);
  return id;
}

static guint32
ensure_thread_label (Writer *self, guint32 thread)
{
  if (self->label_of_thread[thread] == 0)
    {
      g_autofree char *label = fireside_thread_get_label (
          &fireside_profile_get_threads (self->sample_list->run->profile, NULL)[thread]);

      self->label_of_thread[thread] = intern (self, label);
    }
  return self->label_of_thread[thread];
}

static void
put_sample_types (Writer *self, GPtrArray *notes)
{
  g_autoptr (GString) type = g_string_new (NULL);

  for (guint i = 0; i < self->sample_list->columns->len; i++)
    {
      const FiresideSampleListColumn *column =
          fireside_sample_list_get_column (self->sample_list, i);
      g_autofree char *unit = column->decimals > 0
                                  ? g_strdup_printf ("%s/1e%u", column->unit, column->decimals)
                                  : g_strdup (column->unit);

      if (column->decimals > 0)
        g_ptr_array_add (notes,
                         g_strdup_printf (_ ("pprof holds only whole numbers, so the metric “%s” "
                                             "was written in the unit %s."),
                                          column->metric->name, unit));

      put_number (type, VALUE_TYPE_TYPE, intern (self, column->metric->name));
      put_number (type, VALUE_TYPE_UNIT, intern (self, unit));
      put_part (self->profile, PROFILE_SAMPLE_TYPE, type);
    }

  put_number (self->profile, PROFILE_DEFAULT_SAMPLE_TYPE,
              intern (self, self->sample_list->run->metric->name));
}

static void
put_samples (Writer *self)
{
  FiresideSampleList *sample_list = self->sample_list;
  g_autoptr (GString) message = g_string_new (NULL);
  g_autoptr (GString) part = g_string_new (NULL);

  for (guint sample = 0; sample < sample_list->samples->len; sample++)
    {
      guint32 thread = g_array_index (sample_list->samples, FiresideSample, sample).thread;
      guint depth;
      const guint32 *frames = fireside_sample_list_trace (sample_list, sample, &depth);

      for (guint i = 0, n_lines; i < depth; i += n_lines)
        {
          guint32 *location = &self->location_of_frame[frames[i]];

          n_lines = count_lines (self, frames + i, depth - i);
          if (*location == 0)
            *location = ensure_location (self, frames + i, n_lines);
          put_varint (part, *location);
        }
      put_part (message, SAMPLE_LOCATION_ID, part);

      for (guint column = 0; column < sample_list->columns->len; column++)
        put_varint (part, (guint64) fireside_sample_list_get_weight (sample_list, column, sample));
      put_part (message, SAMPLE_VALUE, part);

      if (thread != FIRESIDE_NONE)
        {
          put_number (part, LABEL_KEY, intern (self, "thread"));
          put_number (part, LABEL_STR, ensure_thread_label (self, thread));
          put_part (message, SAMPLE_LABEL, part);
        }
      put_part (self->profile, PROFILE_SAMPLE, message);
    }
}

static void
put_notes_and_strings (Writer *self)
{
  guint n_notes;
  const char *const *notes = fireside_profile_get_notes (self->sample_list->run->profile, &n_notes);

  for (guint i = 0; i < n_notes; i++)
    put_number (self->profile, PROFILE_COMMENT, intern (self, notes[i]));
  for (guint32 i = 0; i < fireside_string_pool_get_count (self->strings); i++)
    put_bytes (self->profile, PROFILE_STRING_TABLE, fireside_string_pool_get (self->strings, i));
}

static GBytes *
compress (const GString *data, GError **error)
{
  g_autoptr (GZlibCompressor) gzip =
      g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, GZIP_LEVEL);
  g_autoptr (GOutputStream) memory = g_memory_output_stream_new_resizable ();
  g_autoptr (GOutputStream) stream = g_converter_output_stream_new (memory, G_CONVERTER (gzip));

  if (!g_output_stream_write_all (stream, data->str, data->len, NULL, NULL, error)
      || !g_output_stream_close (stream, NULL, error))
    return NULL;
  return g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (memory));
}

static GBytes *
write_sample_list (FiresideSampleList *sample_list, GPtrArray *notes, GError **error)
{
  g_autoptr (GString) profile = g_string_new (NULL);
  g_autoptr (FiresideStringPool) strings = fireside_string_pool_new ();
  g_autoptr (FiresideStringPool) inlinings = fireside_string_pool_new ();
  Writer writer = { sample_list, profile, strings, inlinings };
  guint n_threads;

  fireside_profile_get_threads (sample_list->run->profile, &n_threads);
  writer.location_of_frame = g_new0 (guint32, sample_list->tree.n_stacks);
  writer.label_of_thread = g_new0 (guint32, n_threads);

  /* The first string must be the empty one. pprof takes the first mapping for the program, which is
   * not known, so the first mapping is for the functions without a module. */
  intern (&writer, "");
  ensure_mapping (&writer, NULL);
  put_sample_types (&writer, notes);
  put_samples (&writer);
  put_notes_and_strings (&writer);

  fireside_id_map_clear (&writer.mappings);
  fireside_id_map_clear (&writer.functions);
  fireside_id_map_clear (&writer.locations);
  g_free (writer.location_of_frame);
  g_free (writer.label_of_thread);
  return compress (profile, error);
}

GBytes *
fireside_write_pprof (FiresideAnalysis *analysis, GPtrArray *notes, GError **error)
{
  g_autoptr (FiresideSampleList) sample_list = fireside_sample_list_new (
      analysis, FIRESIDE_KEEP_THREADS | FIRESIDE_KEEP_LINES | FIRESIDE_KEEP_METRICS, notes, error);

  return sample_list != NULL ? write_sample_list (sample_list, notes, error) : NULL;
}
