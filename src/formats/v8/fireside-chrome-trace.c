/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads Chrome's trace events, specified by the Trace Event Format:
 * https://docs.google.com/document/d/1CvAClvFfyA5R-PhYUmn5OOQtYMH4h6I0nSsKchNAySU
 *
 * A trace is an array of events, perhaps under "traceEvents" and often never closed. Times are in
 * microseconds, and in no particular order. Only their times say that one span is inside another;
 * here load calls parse, and has a self cost of 7:
 *
 *   {"ph": "X", "name": "parse", "ts": 2, "dur": 3},
 *   {"ph": "X", "name": "load", "ts": 0, "dur": 10},
 *
 * Besides spans, a trace can hold V8's samples, and samples that index "stackFrames". Spans and
 * samples cover the same time, so they are separate metrics. Asynchronous spans, instants and
 * counters have no cost, and go to the timeline. */

#include <glib/gi18n.h>

#include "formats/common/fireside-idle.h"
#include "formats/fireside-format.h"
#include "formats/v8/fireside-trace-markers.h"
#include "formats/v8/fireside-trace-samples.h"
#include "formats/v8/fireside-trace-threads.h"
#include "formats/v8/fireside-v8.h"

/* The keys of one event, which may come in any order. */
typedef struct
{
  char phase;
  gint64 time;
  gint64 duration;
  gboolean is_summary;
  gboolean has_data;
  gboolean has_global_id;
  GString *name;
  GString *category;
  GString *pid;
  GString *tid;
  GString *id;
  GString *argument;
  GString *detail;
  GString *series; /* the keys of the arguments that are numbers, each ended by a NUL */
  GArray *values;  /* those numbers */
} Event;

typedef struct
{
  FiresideV8Profile *profile;
  guint32 thread;
} Recording;

typedef struct
{
  FiresideJsonReader *json;
  FiresideBuilder *builder;
  FiresideV8Decoder *decoder;
  FiresideTraceThreads *threads;
  FiresideTraceSamples *samples;
  Event event;
  FiresideV8Profile *data; /* any piece of a V8 profile that the event holds */
  FiresideStringPool *recording_keys;
  GArray *recordings;
  FiresideTraceMarkers *markers;
  gboolean has_async_spans;
} Reader;

static gboolean
recognize (const FiresideHead *head)
{
  /* DevTools' metadata and a system trace may come first, and be longer than the head. */
  if (!head->is_everything
      && (fireside_head_has_json_key (head, "systemTraceEvents")
          || (fireside_head_has_json_key (head, "dataOrigin")
              && fireside_span_find (head->text, "\"TraceEvents\"") != NULL)))
    return TRUE;

  return fireside_head_has_json_key (head, "traceEvents")
         || fireside_head_has_json_key (head, "stackFrames")
         || ((fireside_head_has_json_key (head, "ph") || fireside_head_has_json_key (head, "sf"))
             && fireside_head_has_json_key (head, "ts"));
}

/* Any argument may be a series of a counter, since the phase can come after it. */
static void
read_series (Reader *self, FiresideSpan key)
{
  Event *event = &self->event;
  gsize start = event->series->len;
  double value;

  g_string_append_len (event->series, key.data, (gssize) strnlen (key.data, key.length));
  g_string_append_c (event->series, '\0');
  value = fireside_json_read_double (self->json);
  if (isnan (value))
    g_string_truncate (event->series, start);
  else
    g_array_append_val (event->values, value);
}

static void
read_arguments (Reader *self)
{
  Event *event = &self->event;
  gboolean is_counter = event->phase == 'C';

  fireside_json_foreach_key (self->json, key)
    {
      /* Clang sums up each kind of span once more, on a thread that it makes up. */
      event->is_summary |= fireside_span_is (key, "avg ms");
      event->has_data |= fireside_span_is (key, "data");

      if (!is_counter && fireside_span_is (key, "name"))
        fireside_json_copy_text (self->json, event->argument);
      else if (!is_counter && fireside_span_is (key, "detail"))
        fireside_json_copy_text (self->json, event->detail);
      else if (!is_counter && fireside_span_is (key, "data"))
        fireside_v8_decoder_read (self->decoder, self->data);
      else if (is_counter || event->phase == '\0')
        read_series (self, key);
      else
        fireside_json_skip (self->json);
    }
}

static void
read_event_key (Reader *self, FiresideSpan key)
{
  FiresideJsonReader *json = self->json;
  Event *event = &self->event;

  if (fireside_span_is (key, "ph"))
    event->phase = *fireside_json_read_text (json).data;
  else if (fireside_span_is (key, "ts"))
    event->time = fireside_json_read_cost (json, 3);
  else if (fireside_span_is (key, "dur"))
    event->duration = fireside_json_read_cost (json, 3);
  else if (fireside_span_is (key, "name"))
    fireside_json_copy_text (json, event->name);
  else if (fireside_span_is (key, "cat"))
    fireside_json_copy_text (json, event->category);
  else if (fireside_span_is (key, "pid"))
    fireside_json_copy_text (json, event->pid);
  else if (fireside_span_is (key, "tid"))
    fireside_json_copy_text (json, event->tid);
  else if (fireside_span_is (key, "id"))
    fireside_json_copy_text (json, event->id);
  else if (fireside_span_is (key, "args"))
    read_arguments (self);
  else if (fireside_span_is (key, "id2"))
    fireside_json_foreach_key (json, scope)
      {
        event->has_global_id = fireside_span_is (scope, "global");
        fireside_json_copy_text (json, event->id);
      }
  else
    fireside_json_skip (json);
}

static guint32
get_thread (Reader *self)
{
  return fireside_trace_threads_find (self->threads, fireside_span_of (self->event.pid),
                                      fireside_span_of (self->event.tid));
}

/* What a compiler was working on, or else the category, stands as the module. */
static guint32
get_function (Reader *self)
{
  const Event *event = &self->event;
  FiresideFunctionInfo info = {
    .name = fireside_span_of (event->name),
    .module = fireside_span_of (event->detail->len > 0 ? event->detail : event->category),
  };

  return fireside_builder_add_function (self->builder, &info);
}

/* Adds a piece of a V8 profile to its recording. Pieces come from the sampler's thread. Only the
 * event that starts them tells whose they are. */
static void
add_piece (Reader *self, gboolean names_thread)
{
  const Event *event = &self->event;
  g_autofree char *key = g_strjoin ("\n", event->pid->str, event->id->str,
                                    event->phase == 'P' ? "" : event->tid->str, NULL);
  guint32 index = fireside_string_pool_add (self->recording_keys, fireside_span (key));
  Recording *recording;

  if (index == self->recordings->len)
    g_array_append_vals (self->recordings,
                         &(Recording){ fireside_v8_profile_new (), get_thread (self) }, 1);

  recording = &g_array_index (self->recordings, Recording, index);
  if (names_thread)
    recording->thread = get_thread (self);
  fireside_v8_profile_take (recording->profile, self->data);
}

static void
add_span (Reader *self)
{
  const Event *event = &self->event;
  guint32 thread = get_thread (self);

  if (event->phase == 'X')
    fireside_trace_threads_add_span (self->threads, thread, get_function (self), event->time,
                                     event->duration);
  else
    fireside_trace_threads_add_mark (self->threads, thread,
                                     g_ascii_tolower (event->phase) == 'b' ? get_function (self)
                                                                           : FIRESIDE_NONE,
                                     event->time, g_ascii_islower (event->phase));
}

/* The capital phases are the older way to write asynchronous spans. */
static void
add_to_timeline (Reader *self)
{
  const Event *event = &self->event;
  const char *series = event->series->str;
  FiresideTraceEvent marker = {
    .phase = (char) (strchr ("bS", event->phase) != NULL   ? 'b'
                     : strchr ("eF", event->phase) != NULL ? 'e'
                                                           : 'i'),
    .time = event->time,
    .thread = get_thread (self),
    .name = fireside_span_of (event->name),
    .category = fireside_span_of (event->category),
    .id = fireside_span_of (event->id),
    .process = fireside_span (event->has_global_id ? "" : event->pid->str),
  };

  self->has_async_spans |= marker.phase == 'b';
  if (event->phase != 'C')
    fireside_trace_markers_add (self->markers, &marker);
  else
    for (guint i = 0; i < event->values->len; i++, series += strlen (series) + 1)
      fireside_trace_markers_count (self->markers, &marker, series,
                                    g_array_index (event->values, double, i));
}

static void
add_event (Reader *self)
{
  const Event *event = &self->event;
  FiresideSpan name = fireside_span_of (event->name);
  gboolean is_async = event->phase == 'b' || event->phase == 'e';

  if (fireside_span_is (name, "CpuProfile")
      || (event->phase == 'P' && fireside_span_has_prefix (name, "Profile")))
    add_piece (self, !fireside_span_is (name, "ProfileChunk"));
  else if (event->phase == 'M' && fireside_span_is (name, "thread_name"))
    fireside_trace_threads_name (self->threads, get_thread (self), event->argument->str);
  else if (event->phase == 'M' && fireside_span_is (name, "process_name"))
    fireside_trace_threads_name_process (self->threads, event->pid->str, event->argument->str);
  else if (event->phase == 'M' || event->phase == '\0' || event->is_summary)
    return;
  else if (event->time != FIRESIDE_UNKNOWN
           && (strchr ("XBE", event->phase) != NULL
               || (is_async && g_str_equal (event->id->str, "0"))))
    add_span (self);

  if (event->time != FIRESIDE_UNKNOWN && strchr ("benSFiIRC", event->phase) != NULL
      && !fireside_span_is (name, "CpuProfile"))
    add_to_timeline (self);
}

static void
read_events (Reader *self)
{
  Event *event = &self->event;
  GString **texts[] = { &event->name, &event->category, &event->pid,    &event->tid,
                        &event->id,   &event->argument, &event->detail, &event->series };
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (double));

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    *texts[i] = g_string_new (NULL);

  fireside_json_foreach_item (self->json)
    {
      event->phase = '\0';
      event->time = event->duration = FIRESIDE_UNKNOWN;
      event->is_summary = event->has_data = event->has_global_id = FALSE;
      event->values = g_array_set_size (values, 0);
      for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
        g_string_truncate (*texts[i], 0);

      fireside_json_foreach_key (self->json, key)
        read_event_key (self, key);
      if (!fireside_json_is_broken (self->json))
        add_event (self);
      if (event->has_data)
        fireside_v8_profile_take (NULL, self->data);
    }

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    g_string_free (*texts[i], TRUE);
}

/* With both tracing and --cpu-prof, node records its thread twice. */
static gboolean
is_repeat (const Recording *recording, FiresideIdMap *latest, GArray *recordings)
{
  guint32 other = fireside_id_map_get (latest, recording->thread);
  gint64 start, end, other_start, other_end;

  return other != FIRESIDE_NONE && fireside_v8_profile_get_times (recording->profile, &start, &end)
         && fireside_v8_profile_get_times (g_array_index (recordings, Recording, other).profile,
                                           &other_start, &other_end)
         && start < other_end && other_start < end;
}

static void
add_recordings (Reader *self)
{
  g_auto (FiresideIdMap) latest = { 0 };
  gboolean timed = TRUE;
  gint64 start, end;

  fireside_v8_decoder_finish (self->decoder);
  for (guint i = 0; i < self->recordings->len; i++)
    {
      FiresideV8Profile *profile = g_array_index (self->recordings, Recording, i).profile;

      fireside_v8_profile_sort (profile);
      timed &= !fireside_v8_profile_has_samples (profile)
               || fireside_v8_profile_get_times (profile, &start, &end);
    }

  for (guint i = 0; i < self->recordings->len; i++)
    {
      const Recording *recording = &g_array_index (self->recordings, Recording, i);

      if (is_repeat (recording, &latest, self->recordings))
        {
          fireside_builder_add_note (
              self->builder,
              _ ("A thread was sampled twice at the same time. Only the first recording is used."));
        }
      else if (fireside_v8_profile_has_samples (recording->profile))
        {
          fireside_v8_profile_build (
              recording->profile, self->decoder, self->builder,
              fireside_trace_threads_build (self->threads, recording->thread), timed);
          fireside_id_map_set (&latest, recording->thread, i);
        }
    }
}

/* Samples name the code that ran, so they are the default where a trace has spans too. */
static void
add_samples (Reader *self)
{
  guint32 from_v8, from_frames;

  add_recordings (self);
  from_v8 = fireside_builder_get_n_metrics (self->builder) > 0
                ? fireside_set_idle_aside (self->builder, 0, NULL)
                : FIRESIDE_NONE;
  from_frames = fireside_trace_samples_build (self->samples);
  if (from_v8 != FIRESIDE_NONE || from_frames != FIRESIDE_NONE)
    fireside_builder_set_default_metric (self->builder,
                                         from_v8 != FIRESIDE_NONE ? from_v8 : from_frames);
}

static void
clear_recording (gpointer data)
{
  fireside_v8_profile_free (((Recording *) data)->profile);
}

static gboolean
read_trace (FiresideInput *input, GError **error)
{
  FiresideBuilder *builder = fireside_input_add_run (input);
  g_autoptr (FiresideJsonReader) json = fireside_json_reader_new (input);
  g_autoptr (FiresideV8Decoder) decoder = fireside_v8_decoder_new (json, builder);
  g_autoptr (FiresideTraceThreads) threads = fireside_trace_threads_new (builder);
  g_autoptr (FiresideTraceSamples) samples = fireside_trace_samples_new (builder, threads);
  g_autoptr (FiresideV8Profile) data = fireside_v8_profile_new ();
  g_autoptr (FiresideStringPool) recording_keys = fireside_string_pool_new ();
  g_autoptr (GArray) recordings = g_array_new (FALSE, FALSE, sizeof (Recording));
  g_autoptr (FiresideTraceMarkers) markers = fireside_trace_markers_new (builder);
  Reader self = { json,  builder, decoder,        threads,    samples,
                  { 0 }, data,    recording_keys, recordings, markers };
  gboolean is_from_llvm = FALSE;

  g_array_set_clear_func (recordings, clear_recording);
  if (fireside_json_peek (json) == FIRESIDE_JSON_ARRAY)
    read_events (&self);
  else
    fireside_json_foreach_key (json, key)
      {
        is_from_llvm |= fireside_span_is (key, "beginningOfTime");
        if (fireside_span_is (key, "traceEvents"))
          read_events (&self);
        else if (fireside_span_is (key, "stackFrames"))
          fireside_trace_samples_read_frames (samples, json);
        else if (fireside_span_is (key, "samples"))
          fireside_trace_samples_read (samples, json);
        else
          fireside_json_skip (json);
      }

  add_samples (&self);
  fireside_trace_threads_build_spans (threads, is_from_llvm);
  fireside_trace_markers_build (markers, threads, is_from_llvm);
  if (!fireside_json_finish (json, builder, error))
    return FALSE;

  if (fireside_builder_get_n_metrics (builder) == 0 && self.has_async_spans)
    return fireside_input_fail (
        input, error,
        _ ("The trace has only asynchronous spans, which are not part of a call stack"));
  return TRUE;
}

const FiresideFormat fireside_chrome_trace_format = {
  .id = "chrome-trace",
  .title = N_ ("Chrome trace"),
  .recognize = recognize,
  .read = read_trace,
};
