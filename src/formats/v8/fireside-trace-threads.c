/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/v8/fireside-trace-threads.h"

#include <glib/gi18n.h>

#include "formats/common/fireside-event-stack.h"

/* Writers round starts and lengths to a microsecond each. */
#define ROUNDING_SLACK 2000

#define UNFINISHED G_MAXINT64

typedef struct
{
  gint64 time;
  guint32 function;
} Mark;

typedef struct
{
  char *pid;
  char *tid;
  char *name;
  guint32 id; /* the builder's id, once it has one */
  GArray *spans;
  GArray *marks;
  GArray *async_marks;
} Thread;

struct _FiresideTraceThreads
{
  FiresideBuilder *builder;
  FiresideStringPool *keys;
  GString *key;
  GArray *threads;
  GHashTable *process_names;
  gint64 last_time;
};

static void
clear_thread (gpointer data)
{
  Thread *thread = data;

  g_free (thread->pid);
  g_free (thread->tid);
  g_free (thread->name);
  g_array_unref (thread->spans);
  g_array_unref (thread->marks);
  g_array_unref (thread->async_marks);
}

FiresideTraceThreads *
fireside_trace_threads_new (FiresideBuilder *builder)
{
  FiresideTraceThreads *self = g_new0 (FiresideTraceThreads, 1);

  self->builder = builder;
  self->keys = fireside_string_pool_new ();
  self->key = g_string_new (NULL);
  self->threads = g_array_new (FALSE, FALSE, sizeof (Thread));
  self->process_names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->last_time = FIRESIDE_UNKNOWN;
  g_array_set_clear_func (self->threads, clear_thread);
  return self;
}

void
fireside_trace_threads_free (FiresideTraceThreads *self)
{
  fireside_string_pool_free (self->keys);
  g_string_free (self->key, TRUE);
  g_array_unref (self->threads);
  g_hash_table_unref (self->process_names);
  g_free (self);
}

static Thread *
get_thread (FiresideTraceThreads *self, guint32 thread)
{
  return &g_array_index (self->threads, Thread, thread);
}

guint32
fireside_trace_threads_find (FiresideTraceThreads *self, FiresideSpan pid, FiresideSpan tid)
{
  guint32 index;

  /* uftrace leaves out the id of a main thread. */
  if (tid.length == 0)
    tid = pid;

  fireside_span_copy (pid, self->key);
  g_string_append_c (self->key, '\n');
  g_string_append_len (self->key, tid.data, (gssize) tid.length);
  index = fireside_string_pool_add (self->keys, fireside_span_of (self->key));

  if (index == self->threads->len)
    {
      Thread thread = {
        .pid = fireside_span_dup (pid),
        .tid = fireside_span_dup (tid),
        .id = FIRESIDE_NONE,
        .spans = g_array_new (FALSE, FALSE, sizeof (FiresideInterval)),
        .marks = g_array_new (FALSE, FALSE, sizeof (Mark)),
        .async_marks = g_array_new (FALSE, FALSE, sizeof (Mark)),
      };

      g_array_append_val (self->threads, thread);
    }
  return index;
}

void
fireside_trace_threads_name (FiresideTraceThreads *self, guint32 thread, const char *name)
{
  g_free (get_thread (self, thread)->name);
  get_thread (self, thread)->name = g_strdup (name);
}

void
fireside_trace_threads_name_process (FiresideTraceThreads *self, const char *pid, const char *name)
{
  g_hash_table_replace (self->process_names, g_strdup (pid), g_strconcat ("process=", name, NULL));
}

void
fireside_trace_threads_add_span (
    FiresideTraceThreads *self, guint32 thread, guint32 function, gint64 start, gint64 duration)
{
  GArray *spans = get_thread (self, thread)->spans;
  gint64 end = fireside_cost_add (start, duration);

  /* A span is written when it ends, so of two that coincide the later is the caller. */
  FiresideInterval span = { start, end != FIRESIDE_UNKNOWN ? end : UNFINISHED, function,
                            G_MAXUINT32 - spans->len };

  g_array_append_val (spans, span);
  self->last_time = MAX (self->last_time, MAX (start, end));
}

void
fireside_trace_threads_add_mark (
    FiresideTraceThreads *self, guint32 thread, guint32 function, gint64 time, gboolean is_async)
{
  Thread *owner = get_thread (self, thread);

  g_array_append_vals (is_async ? owner->async_marks : owner->marks, &(Mark){ time, function }, 1);
  self->last_time = MAX (self->last_time, time);
}

static gint64
to_id (const char *text)
{
  gint64 id;

  return fireside_span_to_integer (fireside_span (text), &id) ? id : FIRESIDE_UNKNOWN;
}

guint32
fireside_trace_threads_build (FiresideTraceThreads *self, guint32 thread)
{
  Thread *source = get_thread (self, thread);
  const char *name = source->name;

  if (source->id != FIRESIDE_NONE)
    return source->id;

  if (name == NULL && to_id (source->tid) == FIRESIDE_UNKNOWN)
    name = source->tid;

  /* uftrace names each thread as if it were a process. */
  if (name == NULL)
    {
      g_autofree char *key = g_strjoin ("\n", source->tid, source->tid, NULL);
      guint32 namesake = fireside_string_pool_find (self->keys, fireside_span (key));

      name = namesake != FIRESIDE_NONE ? get_thread (self, namesake)->name : NULL;
    }

  source->id = fireside_builder_add_labelled_thread (
      self->builder, fireside_span (name), to_id (source->pid), to_id (source->tid),
      fireside_span (g_hash_table_lookup (self->process_names, source->pid)));
  return source->id;
}

guint32
fireside_trace_threads_get_built (FiresideTraceThreads *self, guint32 thread)
{
  return get_thread (self, thread)->id;
}

static int
compare_marks (gconstpointer a, gconstpointer b)
{
  const Mark *left = a;
  const Mark *right = b;

  return (left->time > right->time) - (left->time < right->time);
}

/* Returns how many ends had nothing open, which is normal at the start of a recording. */
static guint
pair_marks (GArray *marks, GArray *spans)
{
  g_autofree guint *open = g_new (guint, marks->len);
  guint depth = 0, n_unpaired = 0;

  for (guint i = 0; i < marks->len; i++)
    {
      Mark mark = g_array_index (marks, Mark, i);

      if (mark.function != FIRESIDE_NONE)
        {
          g_array_append_vals (
              spans, &(FiresideInterval){ mark.time, UNFINISHED, mark.function, depth }, 1);
          open[depth++] = spans->len - 1;
        }
      else if (depth > 0)
        {
          g_array_index (spans, FiresideInterval, open[--depth]).end = mark.time;
        }
      else
        {
          n_unpaired++;
        }
    }
  return n_unpaired;
}

static void
play (FiresideTraceThreads *self, guint32 thread)
{
  GArray *spans = get_thread (self, thread)->spans;
  FiresideEventStack event_stack = {
    self->builder,
    fireside_builder_add_metric (self->builder, "duration", FIRESIDE_UNIT_SECONDS, 9,
                                 FIRESIDE_EVIDENCE_STACKS),
    fireside_trace_threads_build (self, thread),
    TRUE,
  };
  gboolean any_unfinished = FALSE;

  for (guint i = 0; i < spans->len; i++)
    {
      gint64 *end = &g_array_index (spans, FiresideInterval, i).end;

      any_unfinished |= *end == UNFINISHED;
      *end = MIN (*end, self->last_time);
    }

  if (any_unfinished)
    fireside_builder_add_note (self->builder,
                               _ ("Some spans never end. They count until the end of the trace."));
  if (fireside_event_stack_play (&event_stack, spans, ROUNDING_SLACK) > 0)
    fireside_builder_add_note (
        self->builder,
        _ ("Some spans outlast the one that they began in, and were cut short with it."));
}

void
fireside_trace_threads_build_spans (FiresideTraceThreads *self, gboolean with_async)
{
  for (guint32 i = 0; i < self->threads->len; i++)
    {
      Thread *thread = get_thread (self, i);

      g_array_sort (thread->marks, compare_marks);
      if (pair_marks (thread->marks, thread->spans) > 0)
        fireside_builder_add_note (self->builder,
                                   _ ("Some spans began before the trace, and were left out."));
      if (with_async)
        pair_marks (thread->async_marks, thread->spans);
      if (thread->spans->len > 0)
        play (self, i);
    }
}
