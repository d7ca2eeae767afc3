/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Java Flight Recorder: a series of chunks, each complete in itself. Each kind of event with a
 * stack is a metric of its own. */

#include <glib/gi18n.h>

#include "formats/fireside-format.h"
#include "formats/fireside-frame-name.h"
#include "formats/jfr/fireside-jfr-chunk.h"
#include "model/fireside-id-map.h"

#define FLAG_COMPRESSED_INTEGERS 1

/* The first that a file has is its default. */
static const struct
{
  const char *event;
  const char *metric;
  FiresideUnit unit;
  const char *weight; /* NULL if each event is a sample */
} kinds[] = {
  { "jdk.ExecutionSample", "samples", FIRESIDE_UNIT_COUNT },
  { "jdk.CPUTimeSample", "cpu samples", FIRESIDE_UNIT_COUNT },
  { "profiler.WallClockSample", "wall samples", FIRESIDE_UNIT_COUNT, "samples" },
  { "jdk.ObjectAllocationSample", "allocated", FIRESIDE_UNIT_BYTES, "weight" },
  { "jdk.ObjectAllocationInNewTLAB", "allocated by TLAB", FIRESIDE_UNIT_BYTES, "tlabSize" },
  { "jdk.ObjectAllocationOutsideTLAB", "allocated by TLAB", FIRESIDE_UNIT_BYTES, "allocationSize" },
  { "jdk.NativeMethodSample", "native samples", FIRESIDE_UNIT_COUNT },
  { "jdk.JavaMonitorEnter", "blocked", FIRESIDE_UNIT_SECONDS, "duration" },
  { "jdk.ThreadPark", "parked", FIRESIDE_UNIT_SECONDS, "duration" },
};

typedef struct
{
  guint32 function;
  char *file; /* or NULL */
} Method;

typedef struct
{
  FiresideBuilder *builder;
  guint32 metrics[G_N_ELEMENTS (kinds)];

  /* For one chunk. */
  FiresideJfrChunk *chunk;
  FiresideIdMap made; /* from each constant: a stack, a thread, or one of the methods */
  GArray *methods;
  GArray *frames; /* FiresideFrame */
} Reader;

static gboolean
recognize (const FiresideHead *head)
{
  return head->bytes.length >= 4 && memcmp (head->bytes.data, "FLR", 4) == 0;
}

static char *
get_text (Reader *self, FiresideJfrValue object, const char *field)
{
  GString *text = g_string_new (NULL);

  fireside_jfr_append_text (self->chunk, object, field, text);
  return g_string_free (text, FALSE);
}

/* async-profiler adds native frames, whose "class" is a library if anything. */
static FiresideKind
get_kind (Reader *self, FiresideJfrValue frame, const char *class_name, const char *descriptor)
{
  g_autofree char *type =
      get_text (self, fireside_jfr_get (self->chunk, frame, "type", NULL), "description");
  gboolean has_signature = *descriptor == '(' && !g_str_equal (descriptor, "()L;");

  if (g_str_equal (type, "Kernel"))
    return FIRESIDE_KIND_KERNEL;
  return *class_name != '\0' && has_signature && !g_str_equal (type, "C++") ? FIRESIDE_KIND_JIT
                                                                            : FIRESIDE_KIND_NATIVE;
}

static Method
read_method (Reader *self, FiresideJfrValue frame, FiresideJfrValue method)
{
  g_autofree char *class_name =
      get_text (self, fireside_jfr_get (self->chunk, method, "type", NULL), "name");
  g_autofree char *own_name = get_text (self, method, "name");
  g_autofree char *descriptor = get_text (self, method, "descriptor");
  FiresideFunctionInfo info = { fireside_span (own_name), fireside_span (class_name),
                                .kind = get_kind (self, frame, class_name, descriptor) };
  g_autofree char *name = NULL;
  const char *package_end;
  char *file = NULL;

  if (info.kind == FIRESIDE_KIND_JIT)
    {
      /* The recording has no file names. This is where Java's rules put the class. */
      gsize outer_length = strcspn (class_name, "$");

      file = g_strdup_printf ("%.*s.java", (int) outer_length, class_name);
      package_end = memrchr (class_name, '/', outer_length);
      name = g_strjoin (".", g_strdelimit (class_name, "/", '.'), own_name, NULL);

      info.name = fireside_span (name);
      info.module =
          fireside_span_between (class_name, package_end != NULL ? package_end : class_name);
      info.file = fireside_span (file);

      /* Overloads differ only here. */
      info.variant = g_str_hash (descriptor);
    }
  return (Method){ fireside_builder_add_function (self->builder, &info), file };
}

static FiresideFrame
read_frame (Reader *self, FiresideJfrValue frame)
{
  FiresideJfrValue value = fireside_jfr_get (self->chunk, frame, "method", NULL);
  guint32 line = fireside_to_line (fireside_jfr_get_integer (self->chunk, frame, "lineNumber"));
  guint64 key = fireside_id_pair (1, value.constant);
  guint32 index = fireside_id_map_get (&self->made, key);
  Method method;

  if (index == FIRESIDE_NONE)
    {
      method = read_method (self, frame, value);
      index = self->methods->len;
      fireside_id_map_set (&self->made, key, index);
      g_array_append_val (self->methods, method);
    }

  method = g_array_index (self->methods, Method, index);
  return (FiresideFrame){ .function = method.function,
                          .location = line > 0 ? fireside_builder_add_location (
                                          self->builder, fireside_span (method.file), line)
                                               : 0 };
}

static guint32
read_stack (Reader *self, FiresideJfrValue trace)
{
  guint64 n_frames;
  FiresideJfrValue frame = fireside_jfr_get (self->chunk, trace, "frames", &n_frames);
  guint32 stack = FIRESIDE_ROOT;

  if (fireside_jfr_get_integer (self->chunk, trace, "truncated") > 0)
    {
      FiresideFunctionInfo marker = { fireside_span ("[truncated]"), .kind = FIRESIDE_KIND_GROUP };

      stack = fireside_builder_push (self->builder, stack,
                                     fireside_builder_add_function (self->builder, &marker), 0);
      fireside_builder_add_note (self->builder,
                                 _ ("Deep stacks lost their roots, and lie under “[truncated]”. "
                                    "Record with “-XX:FlightRecorderOptions:stackdepth=2048”."));
    }

  g_array_set_size (self->frames, 0);
  for (; n_frames > 0 && !frame.at.failed; n_frames--, fireside_jfr_advance (&frame))
    {
      FiresideFrame read = read_frame (self, frame);

      g_array_append_val (self->frames, read);
    }

  for (guint i = self->frames->len; i-- > 0;)
    stack = fireside_builder_push (self->builder, stack,
                                   g_array_index (self->frames, FiresideFrame, i).function,
                                   g_array_index (self->frames, FiresideFrame, i).location);
  return stack;
}

static guint32
read_thread (Reader *self, FiresideJfrValue thread)
{
  g_autofree char *java_name = get_text (self, thread, "javaName");
  g_autofree char *system_name = get_text (self, thread, "osName");
  gint64 tid = fireside_jfr_get_integer (self->chunk, thread, "osThreadId");

  return fireside_builder_add_thread (self->builder,
                                      fireside_span (*java_name != '\0' ? java_name : system_name),
                                      FIRESIDE_UNKNOWN, tid > 0 ? tid : FIRESIDE_UNKNOWN);
}

/* Reads each constant once. @role keeps apart the uses of one. */
static guint32
make (Reader *self,
      guint32 role,
      FiresideJfrValue value,
      guint32 (*read) (Reader *, FiresideJfrValue))
{
  guint64 key = fireside_id_pair (role, value.constant);
  guint32 made =
      value.constant != FIRESIDE_NONE ? fireside_id_map_get (&self->made, key) : FIRESIDE_NONE;

  if (made == FIRESIDE_NONE)
    fireside_id_map_set (&self->made, key, made = read (self, value));
  return made;
}

static void
read_event (Reader *self, guint kind, FiresideJfrValue event)
{
  FiresideJfrChunk *chunk = self->chunk;
  FiresideJfrValue thread = fireside_jfr_get (chunk, event, "sampledThread", NULL);
  FiresideCost weight =
      kinds[kind].weight != NULL ? fireside_jfr_get_integer (chunk, event, kinds[kind].weight) : 1;
  FiresideUnit unit = kinds[kind].unit;
  FiresideSample sample;

  if (unit == FIRESIDE_UNIT_SECONDS)
    weight = fireside_jfr_chunk_to_time (chunk, weight, TRUE);
  if (weight == FIRESIDE_UNKNOWN)
    {
      fireside_builder_add_note (self->builder, _ ("Some samples are damaged, and were left out."));
      return;
    }

  if (self->metrics[kind] == FIRESIDE_NONE && unit == FIRESIDE_UNIT_COUNT)
    self->metrics[kind] =
        fireside_builder_add_sample_count (self->builder, FIRESIDE_NONE, kinds[kind].metric);
  else if (self->metrics[kind] == FIRESIDE_NONE)
    self->metrics[kind] = fireside_builder_add_metric (self->builder, kinds[kind].metric, unit,
                                                       unit == FIRESIDE_UNIT_SECONDS ? 9 : 0,
                                                       FIRESIDE_EVIDENCE_STACKS);

  if (thread.type == NULL)
    thread = fireside_jfr_get (chunk, event, "eventThread", NULL);
  sample.thread = thread.type != NULL ? make (self, 2, thread, read_thread) : FIRESIDE_NONE;
  sample.stack = make (self, 0, fireside_jfr_get (chunk, event, "stackTrace", NULL), read_stack);
  sample.time = fireside_jfr_chunk_to_time (
      chunk, fireside_jfr_get_integer (chunk, event, "startTime"), FALSE);
  fireside_builder_add_sample (self->builder, self->metrics[kind], sample, &weight);
}

static gboolean
read_chunk (Reader *self, FiresideSpan bytes)
{
  g_autoptr (FiresideJfrChunk) chunk = fireside_jfr_chunk_new (bytes);
  const FiresideJfrType *types[G_N_ELEMENTS (kinds)];
  FiresideJfrValue event;

  if (chunk == NULL)
    return FALSE;

  self->chunk = chunk;
  for (guint kind = 0; kind < G_N_ELEMENTS (kinds); kind++)
    types[kind] = fireside_jfr_chunk_find_type (chunk, kinds[kind].event);

  while (fireside_jfr_chunk_next_event (chunk, &event))
    for (guint kind = 0; event.type != NULL && kind < G_N_ELEMENTS (kinds); kind++)
      if (event.type == types[kind])
        read_event (self, kind, event);

  fireside_id_map_clear (&self->made);
  g_array_set_size (self->methods, 0);
  return !fireside_jfr_chunk_is_damaged (chunk);
}

static void
clear_method (gpointer data)
{
  g_free (((Method *) data)->file);
}

/* Sets @is_whole unless it has to stop before the end. */
static gboolean
read_chunks (Reader *self, FiresideInput *input, gboolean *is_whole, GError **error)
{
  g_autoptr (GString) bytes = g_string_new (NULL);

  while (fireside_input_append (input, g_string_truncate (bytes, 0), FIRESIDE_JFR_HEADER_SIZE))
    {
      FiresideCursor header = { fireside_span_of (bytes), TRUE };
      gboolean has_magic = fireside_span_is (fireside_cursor_read_text (&header, 4), "FLR");
      guint major = (guint) fireside_cursor_read (&header, 2);
      guint minor = (guint) fireside_cursor_read (&header, 2);
      guint64 size = fireside_cursor_read (&header, 8);

      if (has_magic && (major < 1 || major > 2))
        return fireside_input_fail (
            input, error,
            _ ("The flight recording has version %u.%u, and Fireside reads only versions 1 and 2"),
            major, minor);
      if (has_magic && major == 2 && minor > 0
          && !(bytes->str[FIRESIDE_JFR_HEADER_SIZE - 1] & FLAG_COMPRESSED_INTEGERS))
        return fireside_input_fail (
            input, error,
            _ ("The flight recording has uncompressed integers, which Fireside does not read"));

      if (!has_magic || size < FIRESIDE_JFR_HEADER_SIZE
          || !fireside_input_append (input, bytes, size - FIRESIDE_JFR_HEADER_SIZE)
          || !read_chunk (self, fireside_span_of (bytes)))
        return TRUE;
    }
  *is_whole = bytes->len == 0;
  return TRUE;
}

static gboolean
read_jfr (FiresideInput *input, GError **error)
{
  g_autoptr (GArray) methods = g_array_new (FALSE, FALSE, sizeof (Method));
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (FiresideFrame));
  Reader self = { fireside_input_add_run (input), .methods = methods, .frames = frames };
  gboolean is_whole = FALSE;

  g_array_set_clear_func (methods, clear_method);
  memset (self.metrics, 0xff, sizeof self.metrics);
  if (!read_chunks (&self, input, &is_whole, error))
    return FALSE;

  if (fireside_builder_get_n_metrics (self.builder) == 0)
    return fireside_input_fail (
        input, error,
        is_whole ? _ ("The flight recording holds no samples. Record with “settings=profile”.")
                 : _ ("The file is cut off before its first figures"));
  if (!is_whole)
    fireside_builder_add_note (self.builder,
                               _ ("The file is cut off or damaged. Only its first part was read."));

  for (guint kind = G_N_ELEMENTS (kinds); kind-- > 0;)
    if (self.metrics[kind] != FIRESIDE_NONE)
      fireside_builder_set_default_metric (self.builder, self.metrics[kind]);
  return TRUE;
}

const FiresideFormat fireside_jfr_format = {
  .id = "jfr",
  .title = N_ ("Java flight recording"),
  .recognize = recognize,
  .read = read_jfr,
};
