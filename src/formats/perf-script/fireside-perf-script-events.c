/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perf-script/fireside-perf-script-events.h"

#include <glib/gi18n.h>

#include "base/fireside-id-map.h"
#include "base/fireside-string-pool.h"
#include "formats/common/fireside-perf-event.h"
#include "formats/common/fireside-perf-waits.h"
#include "model/fireside-builder-addresses.h"

typedef enum
{
  HAS_SAMPLES = 1 << 0,
  HAS_CALL_CHAINS = 1 << 1,
  HAS_WRAPPED_PERIODS = 1 << 2,
} Traits;

struct _FiresidePerfFindings
{
  GMutex mutex;
  GHashTable *traits; /* by the name of a metric */
  GArray *switches;   /* FiresideSwitch, whose threads are ids in thread_texts */
  FiresideStringPool *thread_texts;
};

typedef struct
{
  FiresideSpan text;
  gboolean has_period;
  FiresideSpan core;
  gboolean is_sched_switch;
  guint32 metric;
  Traits traits;
} Event;

struct _FiresidePerfEvents
{
  FiresideBuilder *builder;
  FiresidePerfFindings *findings;
  FiresideStringPool *event_texts;
  FiresideIdMap event_of_text;
  GArray *events;
  guint32 latest; /* the event of the previous sample */
  FiresideStringPool *thread_texts;
  FiresideIdMap thread_of_text;
  GArray *switches; /* as in the findings */
};

FiresidePerfFindings *
fireside_perf_findings_new (void)
{
  FiresidePerfFindings *self = g_new0 (FiresidePerfFindings, 1);

  g_mutex_init (&self->mutex);
  self->traits = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->switches = g_array_new (FALSE, FALSE, sizeof (FiresideSwitch));
  self->thread_texts = fireside_string_pool_new ();
  return self;
}

void
fireside_perf_findings_free (FiresidePerfFindings *self)
{
  g_mutex_clear (&self->mutex);
  g_hash_table_unref (self->traits);
  g_array_unref (self->switches);
  fireside_string_pool_free (self->thread_texts);
  g_free (self);
}

static Traits
get_traits (FiresidePerfFindings *self, const char *metric)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (self->traits, metric));
}

static guint32
add_thread (FiresideBuilder *builder, FiresideSpan text, FiresideSpan core)
{
  FiresideSpan name;
  gint64 pid, tid;

  fireside_perf_parse_thread (text, &name, &pid, &tid);
  return fireside_add_perf_thread (builder, name, pid, tid, core);
}

static int
compare_switches (gconstpointer a, gconstpointer b)
{
  const FiresideSwitch *left = a, *right = b;

  if (left->tid != right->tid)
    return left->tid > right->tid ? 1 : -1;
  return (left->time > right->time) - (left->time < right->time);
}

/* The parsers report in any order, so sorting keeps the order of new threads the same. */
static void
add_waits (FiresidePerfFindings *self, FiresideBuilder *builder)
{
  guint32 text = FIRESIDE_NONE, thread = FIRESIDE_NONE;

  g_array_sort (self->switches, compare_switches);
  for (guint i = 0; i < self->switches->len; i++)
    {
      FiresideSwitch *one = &g_array_index (self->switches, FiresideSwitch, i);

      if (one->thread == FIRESIDE_NONE)
        continue;
      if (one->thread != text)
        thread = add_thread (builder, fireside_string_pool_get (self->thread_texts, one->thread),
                             FIRESIDE_NO_SPAN);
      text = one->thread;
      one->thread = thread;
    }
  fireside_add_perf_waits (builder, self->switches);
}

void
fireside_perf_findings_apply (FiresidePerfFindings *self, FiresideBuilder *builder)
{
  for (guint32 i = 0; i < fireside_builder_get_n_metrics (builder); i++)
    {
      const FiresideMetric *metric = fireside_builder_get_metric (builder, i);
      Traits traits = get_traits (self, metric->name);

      if (traits & HAS_SAMPLES && !(traits & HAS_CALL_CHAINS))
        fireside_mark_perf_event_flat (builder, i);

      /* Older perf subtracts one thread's counter from another's, and the text does not tell which
       * two, so only the number of samples is right. */
      if (!(traits & HAS_WRAPPED_PERIODS))
        continue;
      fireside_builder_add_note (builder,
                                 _ ("perf mixed up the threads’ counters, so the periods of “%s” "
                                    "are wrong. Open the perf.data file instead."),
                                 metric->name);
      if (i == 0)
        fireside_builder_set_default_metric (builder, metric->sample_metric);
    }

  add_waits (self, builder);
  fireside_finish_perf_events (builder);
}

FiresidePerfEvents *
fireside_perf_events_new (FiresideBuilder *builder, FiresidePerfFindings *findings)
{
  FiresidePerfEvents *self = g_new0 (FiresidePerfEvents, 1);

  self->builder = builder;
  self->findings = findings;
  self->event_texts = fireside_string_pool_new ();
  self->events = g_array_new (FALSE, FALSE, sizeof (Event));
  self->switches = g_array_new (FALSE, FALSE, sizeof (FiresideSwitch));
  self->thread_texts = fireside_string_pool_new ();
  return self;
}

static void
report (FiresidePerfEvents *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->findings->mutex);

  for (guint i = 0; i < self->events->len; i++)
    {
      const Event *event = &g_array_index (self->events, Event, i);
      const char *metric = fireside_builder_get_metric (self->builder, event->metric)->name;

      g_hash_table_insert (self->findings->traits, g_strdup (metric),
                           GUINT_TO_POINTER (event->traits | get_traits (self->findings, metric)));
    }

  for (guint i = 0; i < self->switches->len; i++)
    {
      FiresideSwitch one = g_array_index (self->switches, FiresideSwitch, i);

      if (one.thread != FIRESIDE_NONE)
        one.thread =
            fireside_string_pool_add (self->findings->thread_texts,
                                      fireside_string_pool_get (self->thread_texts, one.thread));
      g_array_append_val (self->findings->switches, one);
    }
}

void
fireside_perf_events_free (FiresidePerfEvents *self)
{
  report (self);
  fireside_string_pool_free (self->event_texts);
  fireside_id_map_clear (&self->event_of_text);
  g_array_unref (self->events);
  g_array_unref (self->switches);
  fireside_string_pool_free (self->thread_texts);
  fireside_id_map_clear (&self->thread_of_text);
  g_free (self);
}

static guint32
find_event (FiresidePerfEvents *self, FiresideSpan text, gboolean has_period)
{
  guint32 text_id = fireside_string_pool_add (self->event_texts, text);
  guint64 key = 2 * (guint64) text_id + (has_period ? 1 : 0);

  if (fireside_id_map_get (&self->event_of_text, key) == FIRESIDE_NONE)
    {
      Event event = { fireside_string_pool_get (self->event_texts, text_id), has_period };
      g_autofree char *name = fireside_split_perf_event (event.text.data, &event.core);

      event.is_sched_switch = fireside_perf_event_is (name, FIRESIDE_PERF_SCHED_SWITCH);
      event.metric = fireside_add_perf_event (
          self->builder, has_period && *name == '\0' ? "period" : name, has_period);
      fireside_id_map_set (&self->event_of_text, key, self->events->len);
      g_array_append_val (self->events, event);
    }
  return fireside_id_map_get (&self->event_of_text, key);
}

static Event *
get_event (FiresidePerfEvents *self, FiresideSpan text, gboolean has_period)
{
  Event *latest = self->events->len > 0 ? &g_array_index (self->events, Event, self->latest) : NULL;

  if (latest == NULL || latest->has_period != has_period
      || !fireside_span_equal (latest->text, text))
    self->latest = find_event (self, text, has_period);
  return &g_array_index (self->events, Event, self->latest);
}

/* Returns the thread that @text names. @core is the latest event's kind of core. */
static guint32
get_thread (FiresidePerfEvents *self, FiresideSpan text, FiresideSpan core)
{
  guint64 key = fireside_id_pair (core.length > 0 ? self->latest + 1 : 0,
                                  fireside_string_pool_add (self->thread_texts, text));
  guint32 thread = fireside_id_map_get (&self->thread_of_text, key);

  if (thread != FIRESIDE_NONE)
    return thread;

  thread = add_thread (self->builder, text, core);
  if (thread != FIRESIDE_NONE)
    fireside_id_map_set (&self->thread_of_text, key, thread);
  return thread;
}

/* Adds a switch of the thread that @header names. */
static void
add_switch (FiresidePerfEvents *self,
            const FiresidePerfHeader *header,
            FiresideSwitchKind kind,
            gboolean is_traced)
{
  FiresideSwitch one = { header->time, 0, FIRESIDE_NONE, kind, is_traced };
  FiresideSpan name;
  gint64 pid, tid;

  fireside_perf_parse_thread (header->thread, &name, &pid, &tid);
  if (tid <= 0 || tid > G_MAXINT32)
    return;

  one.tid = (gint32) tid;
  if (kind != FIRESIDE_SWITCH_EXITING)
    one.thread = fireside_string_pool_add (self->thread_texts, header->thread);
  g_array_append_val (self->switches, one);
}

void
fireside_perf_events_add_record (FiresidePerfEvents *self, const FiresidePerfHeader *header)
{
  FiresideSpan rest = header->payload;
  FiresideSpan type = fireside_span_take_word (&rest);
  FiresideSwitchKind kind = FIRESIDE_SWITCH_IN;

  if (fireside_span_is (fireside_span_take_word (&rest), "OUT"))
    kind = fireside_span_is (fireside_span_take_word (&rest), "preempt") ? FIRESIDE_SWITCH_PREEMPTED
                                                                         : FIRESIDE_SWITCH_BLOCKED;
  if (fireside_span_has_prefix (type, "PERF_RECORD_SWITCH"))
    add_switch (self, header, kind, FALSE);
  else if (fireside_span_has_prefix (type, "PERF_RECORD_EXIT"))
    add_switch (self, header, FIRESIDE_SWITCH_EXITING, FALSE);
}

/* The text is "… prev_state=S ==> next_comm=cc next_pid=7 next_prio=120", or with the plugin of
 * libtraceevent "… [120] S ==> cc:7 [120]". */
static void
add_traced_switch (FiresidePerfEvents *self, const FiresidePerfHeader *header)
{
  FiresideSpan text = header->payload, before, state, next = FIRESIDE_NO_SPAN;
  const char *arrow = text.length > 0 ? fireside_span_find (text, " ==> ") : NULL;
  FiresideSwitch in = { header->time, 0, FIRESIDE_NONE, FIRESIDE_SWITCH_IN, TRUE };
  FiresideSwitchKind kind = FIRESIDE_SWITCH_BLOCKED;
  gint64 tid;

  if (arrow == NULL)
    return;

  before = fireside_span_between (text.data, arrow);
  state = fireside_span_take_last_word (&before);
  fireside_span_strip_prefix (&state, "prev_state=");
  if (fireside_span_has_prefix (state, "R"))
    kind = FIRESIDE_SWITCH_PREEMPTED;
  else if (fireside_span_is (state, "X") || fireside_span_is (state, "Z"))
    kind = FIRESIDE_SWITCH_DEAD;
  add_switch (self, header, kind, TRUE);

  for (text = fireside_span_between (arrow, fireside_span_end (text)); text.length > 0;)
    {
      FiresideSpan word = fireside_span_take_word (&text);

      if (fireside_span_has_prefix (word, "next_prio=")
          || (fireside_span_has_prefix (word, "[") && fireside_span_find (next, ":") != NULL))
        break;
      next = word;
    }
  for (gsize i = next.length; i-- > 0;)
    if (next.data[i] == '=' || next.data[i] == ':')
      {
        next = fireside_span_between (next.data + i + 1, fireside_span_end (next));
        break;
      }
  if (fireside_span_to_integer (next, &tid) && tid > 0 && tid <= G_MAXINT32)
    {
      in.tid = (gint32) tid;
      g_array_append_val (self->switches, in);
    }
}

void
fireside_perf_events_add_sample (FiresidePerfEvents *self,
                                 const FiresidePerfHeader *header,
                                 guint32 stack,
                                 guint32 trace,
                                 gboolean has_call_chain)
{
  Event *event = get_event (self, header->event, header->period != FIRESIDE_UNKNOWN);
  FiresideCost weights[] = { event->has_period ? header->period : 1, 1 };
  FiresideSample sample = { stack, get_thread (self, header->thread, event->core), header->time };

  event->traits |= HAS_SAMPLES | (has_call_chain ? HAS_CALL_CHAINS : 0);
  event->traits |= header->is_period_wrapped ? HAS_WRAPPED_PERIODS : 0;
  fireside_builder_add_sample (self->builder, event->metric, sample, weights);
  fireside_builder_trace_sample (self->builder, event->metric, trace);
  if (event->is_sched_switch)
    add_traced_switch (self, header);
}
