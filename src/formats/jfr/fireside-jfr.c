/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads Java Flight Recorder files. There is no public specification. The JDK's reader defines the
 * format, in
 * https://github.com/openjdk/jdk/tree/master/src/jdk.jfr/share/classes/jdk/jfr/internal/consumer
 * and src/jfrMetadata.cpp of async-profiler defines the events called "profiler.*".
 *
 * A file is a series of chunks, each complete in itself. An event refers to its stack through the
 * chunk's constant pools, whose keys hold only within that chunk:
 *
 *   jdk.ExecutionSample.stackTrace -> frames[0].method -> name -> "run"
 *
 * Each kind of event with a stack feeds a metric; see event_types. */

#include <glib/gi18n.h>

#include "base/fireside-id-map.h"
#include "formats/common/fireside-frame-name.h"
#include "formats/fireside-format.h"
#include "formats/jfr/fireside-jfr-collections.h"
#include "formats/jfr/fireside-jfr-sampling.h"
#include "formats/jfr/fireside-jfr-signature.h"
#include "formats/jfr/fireside-jfr-waits.h"

#define FLAG_COMPRESSED_INTEGERS 1

/* Metrics are in order of preference: the first that a file has is its default. */
typedef enum
{
  METRIC_EXECUTION,
  METRIC_CPU_TIME,
  METRIC_WALL,
  METRIC_ALLOCATED,
  METRIC_TLAB,
  METRIC_LIVE,
  METRIC_MALLOC,
  METRIC_NATIVE,
  METRIC_BLOCKED,
  METRIC_PARKED,
  N_METRICS,
  ONLY_WAIT = N_METRICS, /* an event that has no metric of its own kind */
} Metric;

static const struct
{
  const char *name;
  FiresideUnit unit;
  FiresideJfrSampler sampler;
  const char *clock; /* for a count of samples, the kind of time that their period measures */
} metrics[N_METRICS] = {
  [METRIC_EXECUTION] = { "samples", FIRESIDE_UNIT_COUNT, FIRESIDE_JFR_EXECUTION, "cpu" },
  [METRIC_CPU_TIME] = { "cpu samples", FIRESIDE_UNIT_COUNT, .clock = "cpu" },
  [METRIC_WALL] = { "wall samples", FIRESIDE_UNIT_COUNT, FIRESIDE_JFR_WALL, "wall" },
  [METRIC_ALLOCATED] = { "allocated", FIRESIDE_UNIT_BYTES },
  [METRIC_TLAB] = { "allocated by TLAB", FIRESIDE_UNIT_BYTES },
  [METRIC_LIVE] = { "live", FIRESIDE_UNIT_BYTES },
  [METRIC_MALLOC] = { "allocated by malloc", FIRESIDE_UNIT_BYTES },
  [METRIC_NATIVE] = { "native samples", FIRESIDE_UNIT_COUNT, FIRESIDE_JFR_NATIVE, "wall" },
  [METRIC_BLOCKED] = { "blocked", FIRESIDE_UNIT_SECONDS },
  [METRIC_PARKED] = { "parked", FIRESIDE_UNIT_SECONDS },
};

typedef struct
{
  const char *name;
  Metric metric;
  const char *weight; /* the field that holds the cost; NULL if each event is one sample */
} EventType;

static const EventType event_types[] = {
  { "jdk.ExecutionSample", METRIC_EXECUTION },
  { "jdk.CPUTimeSample", METRIC_CPU_TIME },
  { "jdk.NativeMethodSample", METRIC_NATIVE },
  { "jdk.ObjectAllocationSample", METRIC_ALLOCATED, "weight" },
  { "jdk.ObjectAllocationInNewTLAB", METRIC_TLAB, "tlabSize" },
  { "jdk.ObjectAllocationOutsideTLAB", METRIC_TLAB, "allocationSize" },
  { "jdk.JavaMonitorEnter", METRIC_BLOCKED, "duration" },
  { "jdk.ThreadPark", METRIC_PARKED, "duration" },
  { "jdk.JavaMonitorWait", ONLY_WAIT, "duration" },
  { "jdk.ThreadSleep", ONLY_WAIT, "duration" },
  { "jdk.SocketRead", ONLY_WAIT, "duration" },
  { "jdk.SocketWrite", ONLY_WAIT, "duration" },
  { "profiler.WallClockSample", METRIC_WALL, "samples" },
  { "profiler.LiveObject", METRIC_LIVE, "allocationSize" },
  { "profiler.Malloc", METRIC_MALLOC, "size" },
};

/* What has been read of one metric. The period may change during a recording, so it is a mean. */
typedef struct
{
  gboolean exists;
  guint32 id; /* the builder's id for the metric */
  double n_samples;
  double sum_of_periods; /* NaN once a sample's period is unknown */
} Tally;

/* One constant may be used in several of these roles. */
typedef enum
{
  ROLE_STACK,
  ROLE_METHOD,
  ROLE_THREAD,
  ROLE_FRAME_TYPE,
  ROLE_LINE, /* plus the index of a method; the constant is the number of a line */
} Role;

typedef struct
{
  guint32 function;
  char *file; /* or NULL */
} Method;

typedef struct
{
  FiresideBuilder *builder;
  FiresideJfrSampling *sampling;
  GHashTable *signatures; /* by descriptor */
  FiresideJfrWaits *waits;
  Tally tallies[N_METRICS];
  gint64 start; /* of the earliest chunk */
  guint32 heap_counter;

  /* The fields below hold for one chunk. */
  FiresideJfrChunk *chunk;
  FiresideIdMap made; /* from a Role and a constant to a stack, a method or a thread */
  GArray *methods;
  GArray *frames; /* FiresideFrame */
} Reader;

static gboolean
recognize (const FiresideHead *head)
{
  return head->bytes.length >= 4 && memcmp (head->bytes.data, "FLR", 4) == 0;
}

/* async-profiler adds native frames, whose "class" is a library if anything. */
static FiresideKind
get_kind (Reader *self, FiresideJfrValue frame, const char *class_name, const char *descriptor)
{
  g_autofree char *type = fireside_jfr_get_text (
      self->chunk, fireside_jfr_get (self->chunk, frame, "type", NULL), "description");
  gboolean has_signature = *descriptor == '(' && !g_str_equal (descriptor, "()L;");

  if (g_str_equal (type, "Kernel"))
    return FIRESIDE_KIND_KERNEL;
  return *class_name != '\0' && has_signature && !g_str_equal (type, "C++") ? FIRESIDE_KIND_JIT
                                                                            : FIRESIDE_KIND_NATIVE;
}

/* Every chunk lists its methods again, and many methods share a descriptor. */
static const char *
get_signature (Reader *self, const char *descriptor)
{
  char *signature = g_hash_table_lookup (self->signatures, descriptor);

  if (signature == NULL)
    {
      signature = fireside_jfr_describe_signature (descriptor);
      g_hash_table_insert (self->signatures, g_strdup (descriptor), signature);
    }
  return signature;
}

static Method
read_method (Reader *self, FiresideJfrValue frame, FiresideJfrValue method)
{
  g_autofree char *class_name = fireside_jfr_get_text (
      self->chunk, fireside_jfr_get (self->chunk, method, "type", NULL), "name");
  g_autofree char *own_name = fireside_jfr_get_text (self->chunk, method, "name");
  g_autofree char *descriptor = fireside_jfr_get_text (self->chunk, method, "descriptor");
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
      info.signature = fireside_span (get_signature (self, descriptor));
    }
  return (Method){ fireside_builder_add_function (self->builder, &info), file };
}

static gboolean
is_inlined (Reader *self, FiresideJfrValue frame)
{
  guint32 type = fireside_jfr_get (self->chunk, frame, "type", NULL).constant;
  guint64 key = fireside_id_pair (ROLE_FRAME_TYPE, type);
  guint32 answer = type != FIRESIDE_NONE ? fireside_id_map_get (&self->made, key) : FALSE;

  if (answer == FIRESIDE_NONE)
    {
      g_autofree char *description = fireside_jfr_get_text (self->chunk, frame, "type");

      answer = g_str_equal (description, "Inlined");
      fireside_id_map_set (&self->made, key, answer);
    }
  return answer != FALSE;
}

static FiresideFrame
read_frame (Reader *self, FiresideJfrValue frame)
{
  FiresideJfrValue value = fireside_jfr_get (self->chunk, frame, "method", NULL);
  guint32 line = fireside_to_line (fireside_jfr_get_integer (self->chunk, frame, "lineNumber"));
  guint64 key = fireside_id_pair (ROLE_METHOD, value.constant);
  guint32 index = fireside_id_map_get (&self->made, key);
  guint32 location;
  Method method;

  if (index == FIRESIDE_NONE)
    {
      method = read_method (self, frame, value);
      index = self->methods->len;
      fireside_id_map_set (&self->made, key, index);
      g_array_append_val (self->methods, method);
    }

  method = g_array_index (self->methods, Method, index);
  key = fireside_id_pair (ROLE_LINE + index, line);
  location = line > 0 ? fireside_id_map_get (&self->made, key) : 0;
  if (location == FIRESIDE_NONE)
    {
      location = fireside_builder_add_location (self->builder, fireside_span (method.file), line);
      fireside_id_map_set (&self->made, key, location);
    }
  return (FiresideFrame){ method.function, location };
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

      if (is_inlined (self, frame))
        read.location =
            fireside_builder_inline_location (self->builder, read.location, FIRESIDE_NONE);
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
  g_autofree char *java_name = fireside_jfr_get_text (self->chunk, thread, "javaName");
  g_autofree char *system_name = fireside_jfr_get_text (self->chunk, thread, "osName");
  gint64 tid = fireside_jfr_get_integer (self->chunk, thread, "osThreadId");
  guint32 id = fireside_builder_add_thread (
      self->builder, fireside_span (*java_name != '\0' ? java_name : system_name), FIRESIDE_UNKNOWN,
      tid > 0 ? tid : FIRESIDE_UNKNOWN);

  if (tid > 0)
    fireside_jfr_waits_mark_system_thread (self->waits, id);
  return id;
}

/* Returns what @read makes of @value, and calls it only once for each constant. */
static guint32
make (Reader *self, Role role, FiresideJfrValue value, guint32 (*read) (Reader *, FiresideJfrValue))
{
  guint64 key = fireside_id_pair (role, value.constant);
  guint32 made =
      value.constant != FIRESIDE_NONE ? fireside_id_map_get (&self->made, key) : FIRESIDE_NONE;

  if (made == FIRESIDE_NONE)
    fireside_id_map_set (&self->made, key, made = read (self, value));
  return made;
}

static Tally *
get_tally (Reader *self, Metric metric)
{
  Tally *tally = &self->tallies[metric];
  FiresideUnit unit = metrics[metric].unit;

  if (tally->exists)
    return tally;

  tally->exists = TRUE;
  tally->id =
      unit == FIRESIDE_UNIT_COUNT
          ? fireside_builder_add_sample_count (self->builder, FIRESIDE_NONE, metrics[metric].name)
          : fireside_builder_add_metric (self->builder, metrics[metric].name, unit,
                                         unit == FIRESIDE_UNIT_SECONDS ? 9 : 0,
                                         FIRESIDE_EVIDENCE_STACKS);
  return tally;
}

/* A jdk.CPUTimeSample carries its own period. Other samples go by the recording's settings. */
static gint64
get_period (Reader *self, Metric metric, FiresideJfrValue event, gint64 time)
{
  if (metric == METRIC_CPU_TIME)
    return fireside_jfr_chunk_to_time (
        self->chunk, fireside_jfr_get_integer (self->chunk, event, "samplingPeriod"), TRUE);
  return fireside_jfr_sampling_get_period (self->sampling, metrics[metric].sampler, time);
}

/* Passes on @count samples that measure time. Native samples do not tell running from waiting. */
static void
add_stretch (Reader *self,
             Metric metric,
             FiresideJfrValue event,
             FiresideSample sample,
             gint64 count,
             gint64 period)
{
  FiresideJfrStretch stretch = { sample, FIRESIDE_UNKNOWN, period, FIRESIDE_JFR_CPU_TIME_SAMPLE };

  if (metric == METRIC_NATIVE
      || (metric == METRIC_EXECUTION
          && fireside_jfr_sampling_get_counted_event (self->sampling) != NULL))
    return;

  if (period > 0)
    stretch.length = fireside_cost_from_double ((double) count * (double) period, 0);
  if (metric != METRIC_CPU_TIME)
    stretch.source =
        metric == METRIC_WALL ? FIRESIDE_JFR_WALL_SAMPLE : FIRESIDE_JFR_EXECUTION_SAMPLE;
  stretch.is_waiting =
      metric == METRIC_WALL && fireside_jfr_sampling_is_asleep (self->sampling, event);
  fireside_jfr_waits_add (self->waits, &stretch);
}

static void
read_event (Reader *self, const EventType *type, FiresideJfrValue event)
{
  FiresideJfrChunk *chunk = self->chunk;
  FiresideJfrValue thread = fireside_jfr_get (chunk, event, "sampledThread", NULL);
  FiresideCost weight =
      type->weight != NULL ? fireside_jfr_get_integer (chunk, event, type->weight) : 1;
  Metric metric = type->metric;
  gboolean is_wait = metric == ONLY_WAIT || metrics[metric].unit == FIRESIDE_UNIT_SECONDS;
  FiresideSample sample;
  Tally *tally;

  if (metric == METRIC_EXECUTION
      && fireside_jfr_sampling_classify (self->sampling, event) == FIRESIDE_JFR_WALL)
    metric = METRIC_WALL;
  if (is_wait)
    weight = fireside_jfr_chunk_to_time (chunk, weight, TRUE);
  if (weight == FIRESIDE_UNKNOWN)
    {
      fireside_builder_add_note (self->builder, _ ("Some samples are damaged, and were left out."));
      return;
    }

  if (thread.type == NULL)
    thread = fireside_jfr_get (chunk, event, "eventThread", NULL);
  sample.thread =
      thread.type != NULL ? make (self, ROLE_THREAD, thread, read_thread) : FIRESIDE_NONE;
  sample.stack =
      make (self, ROLE_STACK, fireside_jfr_get (chunk, event, "stackTrace", NULL), read_stack);
  sample.time = fireside_jfr_get_start (chunk, event);

  if (is_wait)
    fireside_jfr_waits_add (
        self->waits, &(FiresideJfrStretch){ sample, weight, 0, FIRESIDE_JFR_TIMED_WAIT, TRUE });
  if (metric == ONLY_WAIT)
    return;

  tally = get_tally (self, metric);
  fireside_builder_add_sample (self->builder, tally->id, sample, &weight);
  if (metrics[metric].clock != NULL)
    {
      gint64 period = get_period (self, metric, event, sample.time);

      tally->n_samples += (double) weight;
      tally->sum_of_periods += period > 0 ? (double) weight * (double) period : NAN;
      add_stretch (self, metric, event, sample, weight, period);
    }
}

static gboolean
read_chunk (Reader *self, FiresideSpan bytes)
{
  g_autoptr (FiresideJfrChunk) chunk = fireside_jfr_chunk_new (bytes);
  const FiresideJfrType *types[G_N_ELEMENTS (event_types)];
  const FiresideJfrType *collection, *heap_summary;
  FiresideJfrValue event;

  if (chunk == NULL)
    return FALSE;

  self->chunk = chunk;
  self->start = MIN (self->start, fireside_jfr_chunk_get_start (chunk));
  collection = fireside_jfr_chunk_find_type (chunk, "jdk.GarbageCollection");
  heap_summary = fireside_jfr_chunk_find_type (chunk, "jdk.GCHeapSummary");
  fireside_jfr_sampling_enter (self->sampling, chunk);
  for (guint i = 0; i < G_N_ELEMENTS (event_types); i++)
    types[i] = fireside_jfr_chunk_find_type (chunk, event_types[i].name);

  while (fireside_jfr_chunk_next_event (chunk, &event))
    {
      if (event.type == NULL)
        continue;

      if (event.type == collection)
        fireside_jfr_add_collection (self->builder, chunk, event);
      if (event.type == heap_summary)
        fireside_jfr_add_heap_summary (self->builder, chunk, event, &self->heap_counter);
      for (guint i = 0; i < G_N_ELEMENTS (event_types); i++)
        if (event.type == types[i])
          read_event (self, &event_types[i], event);
    }

  fireside_id_map_clear (&self->made);
  g_array_set_size (self->methods, 0);
  return !fireside_jfr_chunk_is_damaged (chunk);
}

static void
clear_method (gpointer data)
{
  g_free (((Method *) data)->file);
}

/* Reads all chunks, and sets @is_whole unless damage stops it before the end. */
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

static void
finish_metrics (Reader *self)
{
  for (Metric metric = N_METRICS; metric-- > 0;)
    {
      const Tally *tally = &self->tallies[metric];
      const char *event = metric == METRIC_EXECUTION
                              ? fireside_jfr_sampling_get_counted_event (self->sampling)
                              : NULL;

      if (!tally->exists)
        continue;

      fireside_builder_set_default_metric (self->builder, tally->id);
      fireside_builder_add_fact (self->builder, _ ("Event"), fireside_span (event));
      if (event != NULL)
        fireside_builder_set_period (self->builder, tally->id, fireside_span (event),
                                     FIRESIDE_UNIT_COUNT, tally->sum_of_periods / tally->n_samples);
      else if (metrics[metric].clock != NULL)
        fireside_builder_set_period (self->builder, tally->id,
                                     fireside_span (metrics[metric].clock), FIRESIDE_UNIT_SECONDS,
                                     tally->sum_of_periods / tally->n_samples / 1e9);
    }
}

static gboolean
read_jfr (FiresideInput *input, GError **error)
{
  g_autoptr (GArray) methods = g_array_new (FALSE, FALSE, sizeof (Method));
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (FiresideFrame));
  g_autoptr (FiresideJfrSampling) sampling = fireside_jfr_sampling_new ();
  g_autoptr (GHashTable) signatures =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  FiresideBuilder *builder = fireside_input_add_run (input);
  g_autoptr (FiresideJfrWaits) waits = fireside_jfr_waits_new (builder);
  Reader self = { builder,
                  sampling,
                  signatures,
                  waits,
                  .start = G_MAXINT64,
                  .heap_counter = FIRESIDE_NONE,
                  .methods = methods,
                  .frames = frames };
  gboolean is_whole = FALSE;

  g_array_set_clear_func (methods, clear_method);
  if (!read_chunks (&self, input, &is_whole, error))
    return FALSE;

  fireside_jfr_waits_build (waits, self.start);
  if (fireside_builder_get_n_metrics (self.builder) == 0)
    return fireside_input_fail (
        input, error,
        is_whole ? _ ("The flight recording holds no samples. Record with “settings=profile”.")
                 : _ ("The file is cut off before its first figures"));
  if (!is_whole)
    fireside_builder_note_cut (self.builder,
                               _ ("The file is cut off or damaged. Only its first part was read."));

  finish_metrics (&self);
  return TRUE;
}

const FiresideFormat fireside_jfr_format = {
  .id = "jfr",
  .title = N_ ("Java flight recording"),
  .recognize = recognize,
  .read = read_jfr,
};
