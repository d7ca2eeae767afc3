/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A recording tells of waits in up to three ways. Switches say when a thread left its processor and
 * when it got one again. Samples of context-switches or sched:sched_switch, taken just before it
 * left, say where. And samples of offcpu-time, from `perf record --off-cpu`, are whole waits.
 *
 * The switches and the samples become *steps*, which are sorted by thread and time. A walk over one
 * thread's steps cuts its life into spells. The spells of waiting are then the samples of
 * "off-cpu", and together with the samples of the CPU's event those of "wall". */

#include "formats/common/fireside-perf-waits.h"

#include <glib/gi18n.h>

#include "base/fireside-id-map.h"
#include "formats/common/fireside-perf-event.h"
#include "formats/common/fireside-wait-stacks.h"
#include "model/fireside-builder-addresses.h"
#include "model/fireside-tracks.h"

typedef enum
{
  STATE_RUNNING,
  STATE_PREEMPTED,
  STATE_BLOCKED,
  STATE_OFF_CPU, /* one of the two before */
  STATE_UNKNOWN,
} State;

static const char *const state_names[] = { "[running]", "[preempted]", "[blocked]", "[off-cpu]" };

typedef struct
{
  gint64 time;
  gint32 tid;
  guint32 thread;
  FiresideSwitchKind kind;
  guint32 sample; /* of the CPU's event if SEEN, of the switches' if LEAVING; or FIRESIDE_NONE */
} Step;

typedef struct
{
  gint64 start;
  gint64 end;
  guint32 thread;
  guint32 sample; /* of the switches' event, or FIRESIDE_NONE */
  State state;
} Spell;

typedef struct
{
  FiresideBuilder *builder;

  /* These are the metrics of perf's events, or FIRESIDE_NONE. */
  guint32 cpu;
  guint32 leaving;
  guint32 whole_waits;

  gboolean has_records; /* of --switch-events */
  gboolean has_traces;  /* of sched:sched_switch, with its fields */
  GArray *steps;
  GArray *spells;
  gint64 end;
  guint n_waits;
  guint n_open_waits; /* after which the thread ran again, though no switch says when */

  guint32 off_cpu;
  guint32 wall;
  FiresideIdMap wait_stacks; /* by the sampled stack and the state */
} Waits;

static const FiresideMetric *
get_metric (Waits *self, guint32 metric)
{
  return fireside_builder_get_metric (self->builder, metric);
}

static guint
count_samples (Waits *self, guint32 metric)
{
  return metric != FIRESIDE_NONE ? get_metric (self, metric)->samples->len : 0;
}

static FiresideSample
get_sample (Waits *self, guint32 metric, guint sample)
{
  return g_array_index (get_metric (self, metric)->samples, FiresideSample, sample);
}

static FiresideCost
get_weight (Waits *self, guint32 metric, guint sample)
{
  return fireside_metric_get_weight (get_metric (self, metric), sample);
}

static gint32
get_tid (Waits *self, guint32 thread)
{
  return thread != FIRESIDE_NONE ? (gint32) CLAMP (
             fireside_builder_get_thread (self->builder, thread)->tid, -1, G_MAXINT32)
                                 : -1;
}

/* Returns the first metric of the event with the earliest of the @names. */
static guint32
find_event (FiresideBuilder *builder, const char *const *names)
{
  for (; *names != NULL; names++)
    for (guint32 i = 0; i < fireside_builder_get_n_metrics (builder); i++)
      if (fireside_perf_event_is (fireside_builder_get_metric (builder, i)->name, *names))
        return i;
  return FIRESIDE_NONE;
}

static gboolean
samples_every_switch (Waits *self)
{
  return self->leaving != FIRESIDE_NONE && get_metric (self, self->leaving)->weights == NULL;
}

/* Thread 0 stands for every idle processor. */
static void
add_step (Waits *self, Step step)
{
  if (step.time < 0 || step.time >= FIRESIDE_COST_LIMIT)
    return;

  self->end = MAX (self->end, step.time);
  if (step.tid > 0)
    g_array_append_val (self->steps, step);
}

static void
add_sample_steps (Waits *self, guint32 metric, FiresideSwitchKind kind)
{
  for (guint i = 0; i < count_samples (self, metric); i++)
    {
      FiresideSample sample = get_sample (self, metric, i);

      add_step (self, (Step){ sample.time, get_tid (self, sample.thread), sample.thread, kind, i });
    }
}

static int
compare_steps (gconstpointer a, gconstpointer b)
{
  const Step *left = a, *right = b;

  if (left->tid != right->tid)
    return left->tid > right->tid ? 1 : -1;
  if (left->time != right->time)
    return left->time > right->time ? 1 : -1;
  return (int) left->kind - (int) right->kind;
}

static void
list_steps (Waits *self, const GArray *switches)
{
  for (guint i = 0; i < switches->len; i++)
    {
      const FiresideSwitch *one = &g_array_index (switches, FiresideSwitch, i);

      if (!one->is_traced || !self->has_records || one->kind == FIRESIDE_SWITCH_DEAD)
        add_step (self, (Step){ one->time, one->tid, one->thread, one->kind, FIRESIDE_NONE });
    }
  add_sample_steps (self, self->cpu, FIRESIDE_SWITCH_SEEN);
  add_sample_steps (self, self->leaving, FIRESIDE_SWITCH_LEAVING);
  g_array_sort (self->steps, compare_steps);
}

/* Where the walk over one thread's steps stands. */
typedef struct
{
  Spell spell;     /* the open one, whose end is the last sign of it so far */
  guint32 leaving; /* the sample for the next wait */
  gboolean is_exiting;
} Walk;

static void
enter (Waits *self, Walk *walk, State state, gint64 time)
{
  if (walk->spell.state != STATE_UNKNOWN && walk->spell.end > walk->spell.start
      && walk->spell.thread != FIRESIDE_NONE)
    g_array_append_val (self->spells, walk->spell);
  walk->spell = (Spell){ time, time, walk->spell.thread, FIRESIDE_NONE, state };
}

static gboolean
is_waiting (State state)
{
  return state != STATE_RUNNING && state != STATE_UNKNOWN;
}

/* Takes in that the thread has a processor at the time of @step. A wait that no switch has ended is
 * over by now. That is close to its end only if the CPU's event is sampled, and if the switch was
 * not simply lost. */
static void
see_running (Waits *self, Walk *walk, const Step *step)
{
  if (is_waiting (walk->spell.state))
    {
      self->n_waits++;
      self->n_open_waits += step->kind != FIRESIDE_SWITCH_IN;
      if (step->kind == FIRESIDE_SWITCH_IN || (!self->has_records && self->cpu != FIRESIDE_NONE))
        walk->spell.end = step->time;
    }
  if (walk->spell.state != STATE_RUNNING || step->kind == FIRESIDE_SWITCH_IN)
    enter (self, walk, STATE_RUNNING, step->time);
  walk->spell.end = step->time;

  /* The samples of the CPU's event may have a thread for each kind of core. */
  if (step->thread != FIRESIDE_NONE
      && (step->kind != FIRESIDE_SWITCH_SEEN || walk->spell.thread == FIRESIDE_NONE))
    walk->spell.thread = step->thread;
}

static void
start_wait (Waits *self, Walk *walk, State state, gint64 time)
{
  enter (self, walk, state, time);
  walk->spell.sample = walk->leaving;
  walk->leaving = FIRESIDE_NONE;
}

static void
take_step (Waits *self, Walk *walk, const Step *step)
{
  if (step->kind == FIRESIDE_SWITCH_BORN)
    {
      enter (self, walk, STATE_UNKNOWN, step->time);
      *walk = (Walk){ { .thread = FIRESIDE_NONE, .state = STATE_UNKNOWN }, FIRESIDE_NONE };
      return;
    }

  see_running (self, walk, step);
  walk->is_exiting |= step->kind == FIRESIDE_SWITCH_EXITING || step->kind == FIRESIDE_SWITCH_DEAD;
  if (step->kind == FIRESIDE_SWITCH_IN)
    walk->leaving = FIRESIDE_NONE;

  if (step->kind == FIRESIDE_SWITCH_LEAVING)
    {
      walk->leaving = step->sample;
      walk->is_exiting |= fireside_is_last_switch (
          self->builder, get_sample (self, self->leaving, step->sample).stack);
      if (!self->has_records && !self->has_traces)
        start_wait (self, walk, STATE_OFF_CPU, step->time);
    }
  else if (step->kind == FIRESIDE_SWITCH_PREEMPTED)
    start_wait (self, walk, STATE_PREEMPTED, step->time);
  else if (step->kind == FIRESIDE_SWITCH_BLOCKED)
    start_wait (self, walk, STATE_BLOCKED, step->time);
  else if (step->kind == FIRESIDE_SWITCH_DEAD)
    enter (self, walk, STATE_UNKNOWN, step->time);
}

static const Step *
get_step (Waits *self, guint step)
{
  return &g_array_index (self->steps, Step, step);
}

/* Returns the end of the steps that are of the same thread as the @first. */
static guint
find_next_thread (Waits *self, guint first)
{
  guint end = first;

  while (end < self->steps->len && get_step (self, end)->tid == get_step (self, first)->tid)
    end++;
  return end;
}

static void
list_spells (Waits *self)
{
  for (guint first = 0, end; first < self->steps->len; first = end)
    {
      Walk walk = { { .thread = FIRESIDE_NONE, .state = STATE_UNKNOWN }, FIRESIDE_NONE };

      end = find_next_thread (self, first);
      for (guint i = first; i < end; i++)
        take_step (self, &walk, get_step (self, i));

      if (is_waiting (walk.spell.state) && !walk.is_exiting)
        walk.spell.end = self->end;
      enter (self, &walk, STATE_UNKNOWN, self->end);
    }
}

/* Returns the stack of a @sample of @metric, which may be FIRESIDE_NONE, ending in @state. */
static guint32
get_stack (Waits *self, guint32 metric, guint32 sample, State state)
{
  guint32 sampled =
      sample != FIRESIDE_NONE && fireside_evidence_has_stacks (get_metric (self, metric)->evidence)
          ? get_sample (self, metric, sample).stack
          : FIRESIDE_ROOT;
  guint64 key = fireside_id_pair (state, sampled);

  if (fireside_id_map_get (&self->wait_stacks, key) == FIRESIDE_NONE)
    {
      FiresideFunctionInfo leaf = { fireside_span (state_names[state]),
                                    .kind = FIRESIDE_KIND_GROUP };
      guint32 caller = fireside_trim_scheduler (self->builder, sampled, state != STATE_BLOCKED);

      fireside_id_map_set (
          &self->wait_stacks, key,
          fireside_builder_push (self->builder, caller,
                                 fireside_builder_add_function (self->builder, &leaf), 0));
    }
  return fireside_id_map_get (&self->wait_stacks, key);
}

/* Adds a sample to @metric, with the addresses of the sample @index of @source. */
static void
add_time (Waits *self,
          guint32 metric,
          FiresideSample sample,
          gint64 length,
          guint32 source,
          guint32 index)
{
  fireside_builder_add_sample (self->builder, metric, sample, &length);
  fireside_builder_trace_sample (self->builder, metric,
                                 index != FIRESIDE_NONE
                                     ? fireside_builder_get_trace (self->builder, source, index)
                                     : FIRESIDE_ROOT);
}

static void
add_wait (Waits *self, FiresideSample sample, gint64 length, guint32 source, guint32 index)
{
  add_time (self, self->off_cpu, sample, length, source, index);
  if (self->wall != FIRESIDE_NONE)
    add_time (self, self->wall, sample, length, source, index);
}

static FiresideThreadState
to_thread_state (State state)
{
  if (state == STATE_RUNNING)
    return FIRESIDE_RUNNING;
  return state == STATE_PREEMPTED ? FIRESIDE_PREEMPTED : FIRESIDE_BLOCKED;
}

static void
add_spells (Waits *self, gboolean as_waits)
{
  for (guint i = 0; i < self->spells->len; i++)
    {
      const Spell *spell = &g_array_index (self->spells, Spell, i);
      guint32 stack = is_waiting (spell->state)
                          ? get_stack (self, self->leaving, spell->sample, spell->state)
                          : FIRESIDE_ROOT;

      fireside_builder_add_spell (self->builder,
                                  (FiresideSpell){ spell->start, spell->end, spell->thread, stack,
                                                   to_thread_state (spell->state) });
      if (as_waits && is_waiting (spell->state))
        add_wait (self, (FiresideSample){ stack, spell->thread, spell->start },
                  spell->end - spell->start, self->leaving, spell->sample);
    }
}

/* perf takes such a sample as the wait ends, and only of a thread that was blocked. Those without a
 * time are sums of waits. */
static void
add_whole_waits (Waits *self)
{
  for (guint i = 0; i < count_samples (self, self->whole_waits); i++)
    {
      FiresideSample sample = get_sample (self, self->whole_waits, i);
      gint64 length = CLAMP (get_weight (self, self->whole_waits, i), 0, FIRESIDE_COST_LIMIT);

      sample.stack = get_stack (self, self->whole_waits, i, STATE_BLOCKED);
      sample.time = sample.time >= length ? sample.time - length : FIRESIDE_UNKNOWN;
      add_wait (self, sample, length, self->whole_waits, i);
      if (self->spells->len == 0 && sample.time != FIRESIDE_UNKNOWN
          && sample.thread != FIRESIDE_NONE)
        fireside_builder_add_spell (
            self->builder, (FiresideSpell){ sample.time, sample.time + length, sample.thread,
                                            sample.stack, FIRESIDE_BLOCKED });
    }
}

static gboolean
is_cpu_sample (const Step *step)
{
  return step->kind == FIRESIDE_SWITCH_SEEN && step->sample != FIRESIDE_NONE;
}

static int
compare_doubles (gconstpointer a, gconstpointer b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

/* Returns the nanoseconds for each unit of the CPU's event, or 0. Most samples follow another of
 * their thread with no wait between the two, so the median is that of a thread which runs. */
static double
estimate_pace (Waits *self)
{
  g_autoptr (GArray) paces = g_array_new (FALSE, FALSE, sizeof (double));

  for (guint i = 1; i < self->steps->len; i++)
    {
      const Step *step = get_step (self, i), *before = step - 1;

      if (is_cpu_sample (step) && is_cpu_sample (before) && step->tid == before->tid)
        {
          double pace = (double) (step->time - before->time)
                        / (double) MAX (get_weight (self, self->cpu, step->sample), 1);

          g_array_append_val (paces, pace);
        }
    }
  g_array_sort (paces, compare_doubles);
  return paces->len > 0 ? g_array_index (paces, double, paces->len / 2) : 0;
}

static void
add_cpu_samples (Waits *self, guint first, guint end, double pace)
{
  for (guint i = first; i < end; i++)
    {
      guint32 sample = get_step (self, i)->sample;

      if (is_cpu_sample (get_step (self, i)))
        add_time (self, self->wall, get_sample (self, self->cpu, sample),
                  (gint64) CLAMP (pace * (double) get_weight (self, self->cpu, sample) + 0.5, 0,
                                  (double) FIRESIDE_COST_LIMIT),
                  self->cpu, sample);
    }
}

/* Shares out the time that each thread ran among its samples. A thread without any has its time
 * under "[running]". */
static void
share_running_time (Waits *self)
{
  const Spell *spells = (const Spell *) (gpointer) self->spells->data;

  for (guint first = 0, end, next = 0; first < self->steps->len; first = end)
    {
      double weight = 0, running = 0;

      end = find_next_thread (self, first);
      for (guint i = first; i < end; i++)
        if (is_cpu_sample (get_step (self, i)))
          weight += (double) get_weight (self, self->cpu, get_step (self, i)->sample);

      for (; next < self->spells->len
             && get_tid (self, spells[next].thread) == get_step (self, first)->tid;
           next++)
        {
          const Spell *spell = &spells[next];

          if (spell->state != STATE_RUNNING)
            continue;
          running += (double) (spell->end - spell->start);
          if (weight <= 0)
            add_time (self, self->wall,
                      (FiresideSample){ get_stack (self, self->cpu, FIRESIDE_NONE, STATE_RUNNING),
                                        spell->thread, spell->start },
                      spell->end - spell->start, self->cpu, FIRESIDE_NONE);
        }
      if (weight > 0)
        add_cpu_samples (self, first, end, running / weight);
    }
}

static void
add_cpu_time (Waits *self)
{
  if (self->cpu != FIRESIDE_NONE && get_metric (self, self->cpu)->unit == FIRESIDE_UNIT_SECONDS)
    {
      add_cpu_samples (self, 0, self->steps->len, 1);
    }
  else if (self->spells->len > 0
           && (self->has_records || self->n_open_waits <= self->n_waits / 100))
    {
      share_running_time (self);
    }
  else
    {
      add_cpu_samples (self, 0, self->steps->len, estimate_pace (self));
      fireside_builder_add_aside (
          self->builder, _ ("The CPU time in “wall” is estimated from how far apart the samples "
                            "are. Record with “-e cpu-clock” to measure it."));
    }
}

static guint32
add_metric (Waits *self, const char *name, gboolean has_stacks)
{
  guint32 metric =
      fireside_builder_add_metric (self->builder, name, FIRESIDE_UNIT_SECONDS, 9,
                                   has_stacks ? FIRESIDE_EVIDENCE_STACKS : FIRESIDE_EVIDENCE_FLAT);

  fireside_builder_mark_durations (self->builder, metric);
  return metric;
}

static void
add_notes (Waits *self)
{
  if (!samples_every_switch (self)
      || !fireside_evidence_has_stacks (get_metric (self, self->leaving)->evidence))
    fireside_builder_add_aside (self->builder,
                                _ ("Waits lack their stacks unless every switch is sampled. Record "
                                   "with “-g -e context-switches/period=1/”, which needs root or "
                                   "kernel.perf_event_paranoid=1."));
  if (!self->has_records && self->n_open_waits > self->n_waits / 100)
    fireside_builder_add_note (self->builder,
                               _ ("The lengths of waits are estimates: each lasts until the "
                                  "thread’s next sample. Record with “--switch-events”."));
}

static void
add_metrics (Waits *self)
{
  /* Switches also tell of preemption and of times, but are worth less without their stacks. */
  gboolean by_switches =
      self->whole_waits == FIRESIDE_NONE || (self->spells->len > 0 && samples_every_switch (self));
  gboolean has_wall = self->cpu != FIRESIDE_NONE || self->spells->len > 0;

  self->off_cpu = add_metric (self, "off-cpu", TRUE);
  self->wall = !has_wall ? FIRESIDE_NONE
                         : add_metric (self, "wall",
                                       self->cpu == FIRESIDE_NONE
                                           || fireside_evidence_has_stacks (
                                               get_metric (self, self->cpu)->evidence));

  add_spells (self, by_switches);
  if (by_switches)
    add_notes (self);
  else
    add_whole_waits (self);
  if (has_wall)
    add_cpu_time (self);

  if (self->cpu != FIRESIDE_NONE && (self->leaving == 0 || self->whole_waits == 0))
    fireside_builder_set_default_metric (self->builder, self->cpu);
  /* A program that only waits may end before its first sample of CPU time. */
  else if (self->cpu == FIRESIDE_NONE && self->leaving == 0 && has_wall)
    fireside_builder_set_default_metric (self->builder, self->wall);
}

void
fireside_add_perf_waits (FiresideBuilder *builder, const GArray *switches)
{
  static const char *const cpu[] = { "cpu-clock",  "task-clock", "cycles",
                                     "cpu-cycles", "ref-cycles", NULL };
  static const char *const leaving[] = { FIRESIDE_PERF_SCHED_SWITCH, "context-switches", "cs",
                                         NULL };
  static const char *const whole[] = { FIRESIDE_PERF_OFF_CPU, NULL };
  g_autoptr (GArray) steps = g_array_new (FALSE, FALSE, sizeof (Step));
  g_autoptr (GArray) spells = g_array_new (FALSE, FALSE, sizeof (Spell));
  Waits self = { builder,
                 find_event (builder, cpu),
                 find_event (builder, leaving),
                 find_event (builder, whole),
                 .steps = steps,
                 .spells = spells };
  gboolean has_switches;

  /* Without their periods, those samples do not say how long the waits were. */
  if (self.whole_waits != FIRESIDE_NONE
      && get_metric (&self, self.whole_waits)->unit != FIRESIDE_UNIT_SECONDS)
    self.whole_waits = FIRESIDE_NONE;

  for (guint i = 0; i < switches->len; i++)
    {
      const FiresideSwitch *one = &g_array_index (switches, FiresideSwitch, i);

      self.has_traces |= one->is_traced;
      self.has_records |=
          !one->is_traced
          && (one->kind == FIRESIDE_SWITCH_IN || one->kind >= FIRESIDE_SWITCH_PREEMPTED);
    }
  has_switches = self.has_records || self.has_traces
                 || (samples_every_switch (&self) && self.cpu != FIRESIDE_NONE);
  if (!has_switches && self.whole_waits == FIRESIDE_NONE)
    return;

  list_steps (&self, switches);
  if (has_switches)
    list_spells (&self);

  /* The tracepoint of one program shows its threads leave, but seldom come back. */
  if (!self.has_records && self.cpu == FIRESIDE_NONE
      && (self.n_waits == 0 || self.n_open_waits > self.n_waits / 20))
    g_array_set_size (spells, 0);

  if (spells->len > 0 || self.whole_waits != FIRESIDE_NONE)
    add_metrics (&self);
  fireside_id_map_clear (&self.wait_stacks);
}
