/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/jfr/fireside-jfr-waits.h"

#include <glib/gi18n.h>

#include "base/fireside-id-map.h"

struct _FiresideJfrWaits
{
  FiresideBuilder *builder;
  GPtrArray *threads; /* an array of stretches for FIRESIDE_NONE, and then for each thread */
  FiresideIdMap system_threads;
  gboolean has[FIRESIDE_JFR_N_SOURCES];
  gboolean lacks_length[FIRESIDE_JFR_N_SOURCES];
  gint64 longest_period[FIRESIDE_JFR_N_SOURCES];

  /* The fields below are set for building. */
  gboolean uses[FIRESIDE_JFR_N_SOURCES];
  guint32 off_cpu;
  guint32 wall; /* or FIRESIDE_NONE */
  guint32 blocked;
};

FiresideJfrWaits *
fireside_jfr_waits_new (FiresideBuilder *builder)
{
  FiresideJfrWaits *self = g_new0 (FiresideJfrWaits, 1);

  self->builder = builder;
  self->threads = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  return self;
}

void
fireside_jfr_waits_free (FiresideJfrWaits *self)
{
  g_ptr_array_unref (self->threads);
  fireside_id_map_clear (&self->system_threads);
  g_free (self);
}

void
fireside_jfr_waits_mark_system_thread (FiresideJfrWaits *self, guint32 thread)
{
  fireside_id_map_set (&self->system_threads, thread, TRUE);
}

void
fireside_jfr_waits_add (FiresideJfrWaits *self, const FiresideJfrStretch *stretch)
{
  guint32 index = stretch->sample.thread != FIRESIDE_NONE ? stretch->sample.thread + 1 : 0;
  FiresideJfrSource source = stretch->source;

  self->lacks_length[source] |= stretch->length == FIRESIDE_UNKNOWN;
  if (stretch->length <= 0 || stretch->sample.time <= -FIRESIDE_COST_LIMIT
      || fireside_cost_add (stretch->sample.time, stretch->length) == FIRESIDE_UNKNOWN)
    return;

  while (self->threads->len <= index)
    g_ptr_array_add (self->threads, g_array_new (FALSE, FALSE, sizeof (FiresideJfrStretch)));
  g_array_append_vals (self->threads->pdata[index], stretch, 1);
  self->has[source] = TRUE;
  self->longest_period[source] = MAX (self->longest_period[source], stretch->period);
}

static int
compare_stretches (gconstpointer a, gconstpointer b)
{
  const FiresideJfrStretch *left = a, *right = b;

  return (left->sample.time > right->sample.time) - (left->sample.time < right->sample.time);
}

/* Leaves the stretches that are used, from @start on and in order. */
static void
select_stretches (FiresideJfrWaits *self, GArray *stretches, gint64 start)
{
  guint n_kept = 0;

  for (guint i = 0; i < stretches->len; i++)
    {
      FiresideJfrStretch stretch = g_array_index (stretches, FiresideJfrStretch, i);

      if (stretch.sample.time < start)
        {
          stretch.length -= start - stretch.sample.time;
          stretch.sample.time = start;
        }
      if (self->uses[stretch.source] && stretch.length > 0)
        g_array_index (stretches, FiresideJfrStretch, n_kept++) = stretch;
    }
  g_array_sort (g_array_set_size (stretches, n_kept), compare_stretches);
}

/* Samplers run late, so a sample lasts until the thread's next event if that is within a further
 * period. Whole periods would fall short of the time, and leave a gap after each sample. */
static void
close_gaps (GArray *stretches)
{
  for (guint i = 0; i + 1 < stretches->len; i++)
    {
      FiresideJfrStretch *stretch = &g_array_index (stretches, FiresideJfrStretch, i);
      gint64 until_next = stretch[1].sample.time - stretch->sample.time;

      if (stretch->period > 0 && until_next - stretch->length <= stretch->period)
        stretch->length = until_next;
    }
}

/* Extends @open by @next, or else adds it and opens @next. Spells must not overlap. */
static void
continue_spell (FiresideJfrWaits *self, FiresideSpell *open, FiresideSpell next, gboolean may_join)
{
  if (may_join && next.start <= open->end && next.state == open->state && next.stack == open->stack)
    {
      open->end = MAX (open->end, next.end);
    }
  else if (next.end > open->end)
    {
      fireside_builder_add_spell (self->builder, *open);
      next.start = MAX (next.start, open->end);
      *open = next;
    }
}

static void
build_thread (FiresideJfrWaits *self, const GArray *stretches)
{
  FiresideSpell open = { 0 };

  for (guint i = 0; i < stretches->len; i++)
    {
      const FiresideJfrStretch *stretch = &g_array_index (stretches, FiresideJfrStretch, i);
      FiresideSample sample = stretch->sample;
      FiresideSpell spell = { sample.time, sample.time + stretch->length, sample.thread,
                              FIRESIDE_ROOT, FIRESIDE_RUNNING };

      if (stretch->is_waiting)
        {
          spell.state = FIRESIDE_BLOCKED;
          spell.stack = sample.stack =
              fireside_builder_push (self->builder, sample.stack, self->blocked, 0);
          fireside_builder_add_sample (self->builder, self->off_cpu, sample, &stretch->length);
        }
      if (self->wall != FIRESIDE_NONE)
        fireside_builder_add_sample (self->builder, self->wall, sample, &stretch->length);
      if (sample.thread != FIRESIDE_NONE)
        continue_spell (self, &open, spell, stretch->period > 0);
    }
  fireside_builder_add_spell (self->builder, open);
}

/* @period is that of the samples from which the metric is estimated, or 0 if it was timed. */
static guint32
add_metric (FiresideJfrWaits *self, const char *name, gint64 period)
{
  guint32 metric = fireside_builder_add_metric (self->builder, name, FIRESIDE_UNIT_SECONDS, 9,
                                                FIRESIDE_EVIDENCE_STACKS);

  fireside_builder_mark_durations (self->builder, metric);
  if (period > 0)
    {
      fireside_builder_describe_metric (self->builder, metric,
                                        fireside_span (_ ("estimated from samples")), TRUE);
      fireside_builder_set_grain (self->builder, metric, (double) period);
    }
  return metric;
}

/* A wall clock sees all waits, so the timed ones would count twice beside it. */
void
fireside_jfr_waits_build (FiresideJfrWaits *self, gint64 start)
{
  FiresideFunctionInfo blocked = { fireside_span ("[blocked]"), .kind = FIRESIDE_KIND_GROUP };
  FiresideJfrSource sampler = FIRESIDE_JFR_WALL_SAMPLE;
  gboolean is_timed;

  while (sampler != FIRESIDE_JFR_TIMED_WAIT && (!self->has[sampler] || self->lacks_length[sampler]))
    sampler--;
  is_timed = sampler != FIRESIDE_JFR_WALL_SAMPLE;
  if (is_timed && !self->has[FIRESIDE_JFR_TIMED_WAIT])
    return;

  self->uses[sampler] = TRUE;
  self->uses[FIRESIDE_JFR_TIMED_WAIT] = is_timed;
  self->blocked = fireside_builder_add_function (self->builder, &blocked);
  self->off_cpu = add_metric (self, "off-cpu", is_timed ? 0 : self->longest_period[sampler]);
  self->wall = sampler != FIRESIDE_JFR_TIMED_WAIT
                   ? add_metric (self, "wall", self->longest_period[sampler])
                   : FIRESIDE_NONE;
  if (is_timed)
    fireside_builder_add_aside (
        self->builder,
        _ ("Off-CPU and wall time lack some waits: those under Java’s "
           "threshold (20 ms by default), on files and pipes, or not over by the end."));

  for (guint i = 0; i < self->threads->len; i++)
    {
      select_stretches (self, self->threads->pdata[i], CLAMP (start, 0, FIRESIDE_COST_LIMIT));
      if (i > 0 && fireside_id_map_get (&self->system_threads, i - 1) != FIRESIDE_NONE)
        close_gaps (self->threads->pdata[i]);
      build_thread (self, self->threads->pdata[i]);
    }
}
