/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/v8/fireside-trace-markers.h"

#include "formats/common/fireside-marker-pairs.h"

typedef struct
{
  gint64 time;
  guint32 thread;
  guint32 name;
  guint32 category;
  guint32 key; /* what the spans of one asynchronous operation have in common */
  char phase;
  gboolean may_be_call;
} Event;

struct _FiresideTraceMarkers
{
  FiresideBuilder *builder;
  FiresideStringPool *texts;
  GString *scratch;
  GArray *events;
  FiresideIdMap counters; /* by the texts of their process and name */
};

FiresideTraceMarkers *
fireside_trace_markers_new (FiresideBuilder *builder)
{
  FiresideTraceMarkers *self = g_new0 (FiresideTraceMarkers, 1);

  self->builder = builder;
  self->texts = fireside_string_pool_new ();
  self->scratch = g_string_new (NULL);
  self->events = g_array_new (FALSE, FALSE, sizeof (Event));
  return self;
}

void
fireside_trace_markers_free (FiresideTraceMarkers *self)
{
  fireside_string_pool_free (self->texts);
  g_string_free (self->scratch, TRUE);
  g_array_unref (self->events);
  fireside_id_map_clear (&self->counters);
  g_free (self);
}

/* Returns the id of the text that has those of the three parts that are not empty. */
static guint32
join (FiresideTraceMarkers *self, FiresideSpan first, FiresideSpan second, FiresideSpan third)
{
  const FiresideSpan parts[] = { first, second, third };

  g_string_truncate (self->scratch, 0);
  for (guint i = 0; i < G_N_ELEMENTS (parts); i++)
    {
      if (self->scratch->len > 0 && parts[i].length > 0)
        g_string_append_c (self->scratch, ' ');
      g_string_append_len (self->scratch, parts[i].data, (gssize) parts[i].length);
    }
  return fireside_string_pool_add (self->texts, fireside_span_of (self->scratch));
}

void
fireside_trace_markers_add (FiresideTraceMarkers *self, const FiresideTraceEvent *event)
{
  Event copy = {
    .time = event->time,
    .thread = event->thread,
    .name = fireside_string_pool_add (self->texts, event->name),
    .category = fireside_string_pool_add (self->texts, event->category),
    .key = event->phase != 'i' ? join (self, event->process, event->category, event->id) : 0,
    .phase = event->phase,
    .may_be_call = event->phase != 'i' && fireside_span_is (event->id, "0"),
  };

  g_array_append_val (self->events, copy);
}

void
fireside_trace_markers_count (FiresideTraceMarkers *self,
                              const FiresideTraceEvent *event,
                              const char *series,
                              double value)
{
  /* A counter with only one series calls it "value". */
  guint32 name = join (self, event->name, event->id,
                       fireside_span (g_str_equal (series, "value") ? "" : series));
  guint64 key = fireside_id_pair (fireside_string_pool_add (self->texts, event->process), name);
  guint32 counter = fireside_id_map_get (&self->counters, key);
  gint64 pid;

  if (counter == FIRESIDE_NONE)
    {
      counter = fireside_builder_add_counter (
          self->builder, fireside_string_pool_get (self->texts, name), FIRESIDE_UNIT_COUNT,
          fireside_span_to_integer (event->process, &pid) ? pid : FIRESIDE_UNKNOWN);
      fireside_id_map_set (&self->counters, key, counter);
    }
  fireside_builder_add_counter_point (self->builder, counter, event->time, value);
}

void
fireside_trace_markers_build (FiresideTraceMarkers *self,
                              FiresideTraceThreads *threads,
                              gboolean are_calls)
{
  g_autoptr (GArray) halves = g_array_new (FALSE, FALSE, sizeof (FiresideMarkerHalf));

  for (guint i = 0; i < self->events->len; i++)
    {
      const Event *event = &g_array_index (self->events, Event, i);
      FiresideSpan name = fireside_string_pool_get (self->texts, event->name);
      FiresideMarker marker = {
        .start = event->phase != 'e' ? event->time : FIRESIDE_UNKNOWN,
        .end = event->phase != 'b' ? event->time : FIRESIDE_UNKNOWN,
        .name = name.data,
        .group = fireside_string_pool_get (self->texts, event->category).data,
        .thread = fireside_trace_threads_get_built (threads, event->thread),
      };
      FiresideMarkerHalf half = { marker, event->key,
                                  name.length > 0 ? event->name : FIRESIDE_NONE };

      if (event->phase == 'i')
        fireside_builder_add_marker (self->builder, marker);
      else if (!are_calls || !event->may_be_call)
        g_array_append_val (halves, half);
    }
  fireside_add_marker_halves (self->builder, halves);
}
