/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/query/fireside-timing.h"

#include "analysis/catalog/fireside-ownership.h"
#include "model/fireside-tracks.h"

static const char *
get_event (const FiresideMetric *metric)
{
  return metric->period.event != NULL ? metric->period.event : metric->name;
}

static gboolean
is_cpu_clock (const char *event)
{
  return g_str_equal (event, "cpu") || g_str_has_prefix (event, "cpu-clock")
         || g_str_has_prefix (event, "task-clock");
}

gboolean
fireside_metric_is_on_cpu (const FiresideMetric *metric)
{
  const char *event = get_event (metric);

  return is_cpu_clock (event) || g_str_has_prefix (event, "cycles")
         || g_str_has_prefix (event, "cpu-cycles") || strstr (event, "/cycles") != NULL;
}

gboolean
fireside_metric_has_waits (const FiresideMetric *metric)
{
  return g_str_equal (metric->name, FIRESIDE_METRIC_OFF_CPU) || g_str_equal (metric->name, "wall");
}

const FiresideMetric *
fireside_find_waits (FiresideProfile *profile)
{
  const FiresideMetric *metric = fireside_profile_find_metric (profile, FIRESIDE_METRIC_OFF_CPU);

  return metric != NULL && metric->unit == FIRESIDE_UNIT_SECONDS
                 && fireside_metric_has_samples (metric)
             ? metric
             : NULL;
}

gboolean
fireside_is_wait_leaf (const FiresideFunction *function)
{
  static const char *const names[] = { "[blocked]", "[off-cpu]", NULL };

  return function->kind == FIRESIDE_KIND_GROUP && g_strv_contains (names, function->name);
}

static guint
rank_waiter (FiresideCatalog *catalog, guint32 entry)
{
  FiresideKind kind =
      entry != FIRESIDE_NONE ? fireside_catalog_get (catalog, entry)->kind : FIRESIDE_KIND_GROUP;

  if (kind == FIRESIDE_KIND_GROUP || kind == FIRESIDE_KIND_UNKNOWN)
    return 0;
  if (kind == FIRESIDE_KIND_KERNEL)
    return 1;
  return fireside_catalog_get_owner (catalog, entry) == FIRESIDE_OWNER_SYSTEM ? 2 : 3;
}

gboolean
fireside_is_likelier_waiter (FiresideCatalog *catalog, guint32 entry, guint32 outer)
{
  return rank_waiter (catalog, entry) >= MAX (rank_waiter (catalog, outer), 1);
}

static double
find_cpu_time (FiresideProfile *profile)
{
  guint n_metrics;
  const FiresideMetric *metrics = fireside_profile_get_metrics (profile, &n_metrics);

  for (const FiresideMetric *metric = metrics; metric < metrics + n_metrics; metric++)
    if (metric->unit == FIRESIDE_UNIT_SECONDS && is_cpu_clock (metric->name) && metric->total >= 0
        && metric->baseline == 0)
      return fireside_cost_to_double (metric->total, metric->decimals);
  return NAN;
}

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  gint64 left = (*(const FiresideSpell *const *) a)->start;
  gint64 right = (*(const FiresideSpell *const *) b)->start;

  return (left > right) - (left < right);
}

/* The time that spells cover, to which they are added in the order of their starts. */
typedef struct
{
  gint64 end;
  gint64 length;
} Cover;

static void
cover (Cover *self, const FiresideSpell *spell)
{
  self->length += MAX (spell->end, self->end) - MAX (spell->start, self->end);
  self->end = MAX (spell->end, self->end);
}

static void
add_spells (FiresideTiming *self, GArray *spells, gint64 first)
{
  g_autoptr (GPtrArray) ordered = g_ptr_array_sized_new (spells->len);
  Cover known = { first }, ready = { first }, preempted = { first };
  double running = 0;

  for (guint i = 0; i < spells->len; i++)
    {
      FiresideSpell *spell = &g_array_index (spells, FiresideSpell, i);

      g_ptr_array_add (ordered, spell);
      if (spell->state == FIRESIDE_RUNNING)
        running += (double) (spell->end - spell->start) / 1e9;
    }

  /* A recording of waits alone does not tell what the other threads did meanwhile. */
  if (running == 0)
    return;

  g_ptr_array_sort (ordered, compare_starts);
  for (guint i = 0; i < ordered->len; i++)
    {
      const FiresideSpell *spell = ordered->pdata[i];

      cover (&known, spell);
      if (spell->state != FIRESIDE_BLOCKED)
        cover (&ready, spell);
      if (spell->state == FIRESIDE_PREEMPTED)
        cover (&preempted, spell);
    }

  self->source = FIRESIDE_ELAPSED_OF_SWITCHES;
  self->stalled = (double) (known.length - ready.length) / 1e9;
  self->contended = (double) preempted.length / 1e9;
  if (isnan (self->cpu))
    self->cpu = running;
}

FiresideTiming
fireside_measure_timing (FiresideProfile *profile)
{
  FiresideTiming self = { NAN, FIRESIDE_ELAPSED_OF_SAMPLES, NAN, NAN, NAN };
  const FiresideTracks *tracks = fireside_profile_get_tracks (profile);
  gint64 first, last;

  /* The members of a sum may have run side by side or in turn. */
  if (fireside_profile_get_sum_kind (profile) != FIRESIDE_SUM_NONE
      || fireside_profile_is_slice (profile))
    return self;

  self.cpu = find_cpu_time (profile);
  if (fireside_profile_get_duration (profile) > 0)
    {
      self.elapsed = (double) fireside_profile_get_duration (profile) / 1e9;
      self.source = FIRESIDE_ELAPSED_STATED;
    }
  else if (fireside_profile_get_time_range (profile, &first, &last) && last > first)
    {
      self.elapsed = (double) (last - first) / 1e9;
      if (tracks != NULL)
        add_spells (&self, tracks->spells, first);
    }
  return self;
}
