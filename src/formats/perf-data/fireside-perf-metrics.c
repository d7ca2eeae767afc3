/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perf-data/fireside-perf-metrics.h"

#include <linux/perf_event.h>

#include "formats/common/fireside-perf-event.h"
#include "formats/common/fireside-perf-waits.h"

/* These are the bits X and Z in the prev_state of sched:sched_switch. */
#define STATES_OF_THE_DEAD 0x30

typedef struct
{
  FiresideSample sample; /* with the replay's stack, and a thread of the tasks */
  FiresideCost period;
  guint32 event;
  gboolean has_callers; /* in a group, that depends on the leader */
} Sample;

/* What becomes of an event's samples. */
typedef struct
{
  gboolean has_samples;
  gboolean has_callers;
  guint32 metric;
  char *core;            /* or NULL */
  FiresideIdMap threads; /* the builder's thread, by the tasks' thread plus one */
} Outlet;

struct _FiresidePerfMetrics
{
  FiresidePerfFile *header;
  FiresidePerfTasks *tasks;
  GArray *samples;
  GArray *switches; /* FiresideSwitch, with threads of the tasks */

  /* The last value of each counter, by its id and then by its thread. */
  FiresideIdMap number_of_id;
  guint32 n_ids;
  FiresideIdMap counter_of_thread;
  GArray *counters;
};

FiresidePerfMetrics *
fireside_perf_metrics_new (FiresidePerfFile *header, FiresidePerfTasks *tasks)
{
  FiresidePerfMetrics *self = g_new0 (FiresidePerfMetrics, 1);

  self->header = header;
  self->tasks = tasks;
  self->samples = g_array_new (FALSE, FALSE, sizeof (Sample));
  self->switches = g_array_new (FALSE, FALSE, sizeof (FiresideSwitch));
  self->counters = g_array_new (FALSE, TRUE, sizeof (guint64));
  return self;
}

void
fireside_perf_metrics_free (FiresidePerfMetrics *self)
{
  g_array_unref (self->samples);
  g_array_unref (self->switches);
  fireside_id_map_clear (&self->number_of_id);
  fireside_id_map_clear (&self->counter_of_thread);
  g_array_unref (self->counters);
  g_free (self);
}

static guint64 *
get_counter (FiresidePerfMetrics *self, guint64 id, guint32 tid)
{
  guint64 key;

  if (fireside_id_map_get (&self->number_of_id, id) == FIRESIDE_NONE)
    fireside_id_map_set (&self->number_of_id, id, self->n_ids++);

  key = fireside_id_pair (tid, fireside_id_map_get (&self->number_of_id, id));
  if (fireside_id_map_get (&self->counter_of_thread, key) == FIRESIDE_NONE)
    {
      fireside_id_map_set (&self->counter_of_thread, key, self->counters->len);
      g_array_set_size (self->counters, self->counters->len + 1);
    }
  return &g_array_index (self->counters, guint64,
                         fireside_id_map_get (&self->counter_of_thread, key));
}

/* A group's leader samples for all of its members. Each member's sample weighs what its counter has
 * gained since the previous one. */
static void
add_counters (FiresidePerfMetrics *self, const FiresidePerfSample *source, Sample sample)
{
  const FiresidePerfEvent *leader = fireside_perf_file_get_event (self->header, sample.event);
  FiresideCursor counters = source->counters;

  for (guint64 i = 0; i < source->n_counters; i++)
    {
      guint64 id, value, *previous;

      fireside_perf_take_counter (leader, &counters, &id, &value);
      sample.event = fireside_id_map_get (&self->header->event_of_id, id);
      if (sample.event == FIRESIDE_NONE)
        continue;

      /* A counter that has gone back belongs to a new thread with an old thread's id. */
      previous = get_counter (self, id, leader->is_inherited ? (guint32) source->tid : 0);
      sample.period = (FiresideCost) (value >= *previous ? value - *previous : value);
      *previous = value;
      if (sample.period > 0)
        g_array_append_val (self->samples, sample);
    }
}

/* The low byte of a state is 0 for a thread that could go on running. */
static void
add_traced_switch (FiresidePerfMetrics *self, const FiresidePerfSample *sample)
{
  FiresideCursor at_state = sample->raw, at_next = sample->raw;
  FiresideSwitch pair[] = {
    { sample->time, (gint32) MAX (sample->tid, -1), FIRESIDE_NONE, FIRESIDE_SWITCH_BLOCKED, TRUE },
    { sample->time, 0, FIRESIDE_NONE, FIRESIDE_SWITCH_IN, TRUE },
  };
  guint64 state;

  fireside_cursor_take (&at_state, self->header->prev_state_offset);
  fireside_cursor_take (&at_next, self->header->next_pid_offset);
  state = fireside_cursor_read (&at_state, self->header->prev_state_size);
  pair[1].tid = (gint32) fireside_cursor_read (&at_next, 4);

  if ((state & 0xff) == 0)
    pair[0].kind = FIRESIDE_SWITCH_PREEMPTED;
  else if (state & STATES_OF_THE_DEAD)
    pair[0].kind = FIRESIDE_SWITCH_DEAD;
  if (!at_state.failed && !at_next.failed)
    g_array_append_vals (self->switches, pair, G_N_ELEMENTS (pair));
}

void
fireside_perf_metrics_add (FiresidePerfMetrics *self,
                           guint32 event,
                           const FiresidePerfSample *sample,
                           guint32 stack)
{
  Sample kept = {
    { stack, fireside_perf_tasks_get_thread (self->tasks, sample->pid, sample->tid), sample->time },
    sample->period,
    event,
    fireside_perf_event_has_callers (fireside_perf_file_get_event (self->header, event)),
  };

  if (fireside_perf_file_get_event (self->header, event)->is_sched_switch
      && self->header->next_pid_offset > 0)
    add_traced_switch (self, sample);

  if (sample->n_counters > 0)
    add_counters (self, sample, kept);
  else
    g_array_append_val (self->samples, kept);
}

void
fireside_perf_metrics_add_record (FiresidePerfMetrics *self, const FiresidePerfRecord *record)
{
  FiresideSwitch one = { (gint64) record->time, .thread = FIRESIDE_NONE };
  FiresideCursor body = record->body;
  gint32 pid;

  if (record->time == 0)
    return;

  if (record->type == PERF_RECORD_FORK || record->type == PERF_RECORD_EXIT)
    {
      fireside_cursor_take (&body, 8);
      one.tid = (gint32) fireside_cursor_read (&body, 4);
      one.kind = record->type == PERF_RECORD_FORK ? FIRESIDE_SWITCH_BORN : FIRESIDE_SWITCH_EXITING;
    }
  else if (record->type == PERF_RECORD_COMM && record->misc & PERF_RECORD_MISC_COMM_EXEC)
    {
      fireside_cursor_take (&body, 4);
      one.tid = (gint32) fireside_cursor_read (&body, 4);
      one.kind = FIRESIDE_SWITCH_SEEN;
    }
  else if ((record->type == PERF_RECORD_SWITCH || record->type == PERF_RECORD_SWITCH_CPU_WIDE)
           && fireside_perf_read_owner (self->header, record, &pid, &one.tid) && one.tid > 0)
    {
      one.thread = fireside_perf_tasks_get_thread (self->tasks, pid, one.tid);
      one.kind = FIRESIDE_SWITCH_IN;
      if (record->misc & PERF_RECORD_MISC_SWITCH_OUT)
        one.kind = record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? FIRESIDE_SWITCH_PREEMPTED
                                                                      : FIRESIDE_SWITCH_BLOCKED;
    }

  if (one.tid > 0)
    g_array_append_val (self->switches, one);
}

gsize
fireside_perf_metrics_get_size (FiresidePerfMetrics *self)
{
  return self->samples->len * sizeof (Sample) + 4 * sizeof (FiresideSwitch) * self->switches->len;
}

/* Events of one name share a metric if they are on different kinds of core. On the same kind they
 * count the same work twice, so the repeats are numbered. @seen counts the events of each name and
 * core so far. */
static char *
name_metric (FiresidePerfMetrics *self, guint32 event, GHashTable *seen, char **core)
{
  g_autofree char *name = fireside_perf_file_split_event (self->header, event, core);
  char *key = g_strconcat (name, "\n", *core, NULL);
  guint number = GPOINTER_TO_UINT (g_hash_table_lookup (seen, key)) + 1;

  g_hash_table_insert (seen, key, GUINT_TO_POINTER (number));
  return number > 1 ? g_strdup_printf ("%s#%u", name, number) : g_steal_pointer (&name);
}

/* Adds a metric for each event that has samples, in the order in which they were asked for. */
static void
add_metrics (FiresidePerfMetrics *self, FiresideInput *input, Outlet *outlets)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < self->samples->len; i++)
    {
      const Sample *sample = &g_array_index (self->samples, Sample, i);

      outlets[sample->event].has_samples = TRUE;
      outlets[sample->event].has_callers |= sample->has_callers;
    }

  for (guint32 i = 0; i < self->header->events->len && fireside_input_check (input, NULL); i++)
    {
      const FiresidePerfEvent *event = fireside_perf_file_get_event (self->header, i);
      g_autofree char *name = name_metric (self, i, seen, &outlets[i].core);

      if (outlets[i].has_samples)
        outlets[i].metric = fireside_add_perf_event (
            self->header->builder, name,
            event->period > 0 || event->has_wait_in_raw
                || event->sample_type & (PERF_SAMPLE_PERIOD | PERF_SAMPLE_READ));
    }
}

static guint32
get_thread (FiresidePerfMetrics *self, Outlet *outlet, guint32 task)
{
  guint32 key = task + 1;
  guint32 thread = fireside_id_map_get (&outlet->threads, key);
  FiresideThread about = { NULL, FIRESIDE_UNKNOWN, FIRESIDE_UNKNOWN };

  if (thread != FIRESIDE_NONE)
    return thread;

  if (task != FIRESIDE_NONE)
    about = *fireside_perf_tasks_describe_thread (self->tasks, task);
  thread = fireside_add_perf_thread (self->header->builder, fireside_span (about.name), about.pid,
                                     about.tid, fireside_span (outlet->core));
  if (thread != FIRESIDE_NONE)
    fireside_id_map_set (&outlet->threads, key, thread);
  return thread;
}

static void
add_samples (FiresidePerfMetrics *self,
             Outlet *outlets,
             const guint32 *stacks,
             const guint32 *traces)
{
  FiresideBuilder *builder = self->header->builder;

  for (guint i = 0; i < self->samples->len; i++)
    {
      Sample sample = g_array_index (self->samples, Sample, i);
      Outlet *outlet = &outlets[sample.event];
      guint32 trace = traces[sample.sample.stack];
      FiresideCost weights[] = { sample.period, 1 };
      gboolean has_period =
          fireside_builder_get_metric (builder, outlet->metric)->sample_metric != outlet->metric;

      sample.sample.stack = stacks[sample.sample.stack];
      sample.sample.thread = get_thread (self, outlet, sample.sample.thread);
      fireside_builder_add_sample (builder, outlet->metric, sample.sample,
                                   has_period ? weights : weights + 1);
      fireside_builder_trace_sample (builder, outlet->metric, trace);
    }
}

static void
add_waits (FiresidePerfMetrics *self)
{
  Outlet outlet = { 0 };

  for (guint i = 0; i < self->switches->len; i++)
    {
      FiresideSwitch *one = &g_array_index (self->switches, FiresideSwitch, i);

      if (one->thread != FIRESIDE_NONE)
        one->thread = get_thread (self, &outlet, one->thread);
    }
  fireside_id_map_clear (&outlet.threads);
  fireside_add_perf_waits (self->header->builder, self->switches);
}

void
fireside_perf_metrics_finish (FiresidePerfMetrics *self,
                              FiresideInput *input,
                              const guint32 *stacks,
                              const guint32 *traces)
{
  guint n_events = self->header->events->len;
  g_autofree Outlet *outlets = g_new0 (Outlet, n_events + 1);

  add_metrics (self, input, outlets);
  if (fireside_input_check (input, NULL))
    {
      add_samples (self, outlets, stacks, traces);
      for (guint i = 0; i < n_events; i++)
        if (outlets[i].has_samples && !outlets[i].has_callers)
          fireside_mark_perf_event_flat (self->header->builder, outlets[i].metric);
      add_waits (self);
      fireside_finish_perf_events (self->header->builder);
    }

  for (guint i = 0; i < n_events; i++)
    {
      g_free (outlets[i].core);
      fireside_id_map_clear (&outlets[i].threads);
    }
}
