/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/time/fireside-timeline.h"

#include <glib/gi18n.h>

#include "base/fireside-error.h"

/* Further markers that overlap share the last level. */
#define MAX_LEVELS 5

/* More lanes of markers or counters than this go below the threads, which they would hide. */
#define MAX_LEADING_LANES 4

/* A thread while its run's lanes are gathered. */
typedef struct
{
  FiresideLane *lane; /* or NULL */
  GPtrArray *markers; /* its lanes of them, or NULL */
  gint64 pid;
  double load;
  double process_load;
} Strand;

typedef struct
{
  FiresideTimeline *timeline;
  FiresideLane model; /* what all lanes of the run have in common */
  const FiresideTracks *tracks;
  const FiresideThread *threads;
  FiresideSampleFilter filter;
  Strand *strands; /* by slot */
  gint64 end;
} Gathering;

static void
free_array (gpointer array)
{
  if (array != NULL)
    g_array_unref (array);
}

static void
free_lane (gpointer data)
{
  FiresideLane *lane = data;

  for (guint i = 0; i < FIRESIDE_N_LAYERS; i++)
    free_array (lane->layers[i]);
  free_array (lane->spells);
  g_clear_pointer (&lane->levels, g_ptr_array_unref);
  g_free (lane->bounds);
  g_free (lane->title);
  g_free (lane->key);
  g_free (lane);
}

/* Takes @title. */
static FiresideLane *
new_lane (const Gathering *self, FiresideLaneKind kind, gint64 id, char *title)
{
  FiresideLane *lane = g_memdup2 (&self->model, sizeof *lane);

  lane->kind = kind;
  lane->title = title;
  lane->key = g_strdup_printf ("%u/%u/%" G_GINT64_FORMAT, lane->run, kind, id);
  return lane;
}

static FiresideLane *
get_thread_lane (Gathering *self, guint32 slot)
{
  Strand *strand = &self->strands[slot];
  gboolean is_known = slot < self->model.moments->n_threads;

  if (strand->lane == NULL)
    {
      strand->lane = new_lane (self, FIRESIDE_LANE_THREAD, slot,
                               is_known ? fireside_thread_get_label (&self->threads[slot])
                                        : g_strdup (_ ("Samples")));
      strand->lane->slot = slot;
      strand->pid = is_known ? self->threads[slot].pid : FIRESIDE_UNKNOWN;
    }
  return strand->lane;
}

static gboolean
takes (const Gathering *self, guint32 thread, gint64 start, gint64 end)
{
  return (thread == FIRESIDE_NONE || self->filter.threads == NULL || self->filter.threads[thread])
         && end - self->model.origin >= self->filter.from
         && start - self->model.origin <= self->filter.to;
}

static int
compare_spells (gconstpointer a, gconstpointer b, gpointer spells)
{
  gint64 left = ((FiresideSpell *) spells)[*(const guint32 *) a].start;
  gint64 right = ((FiresideSpell *) spells)[*(const guint32 *) b].start;

  return (left > right) - (left < right);
}

static void
gather_spells (Gathering *self)
{
  for (guint32 i = 0; i < self->tracks->spells->len; i++)
    {
      const FiresideSpell *spell = &g_array_index (self->tracks->spells, FiresideSpell, i);
      FiresideLane *lane;

      if (!takes (self, spell->thread, spell->start, spell->end))
        continue;

      lane = get_thread_lane (self, fireside_moments_get_slot (self->model.moments, spell->thread));
      if (lane->spells == NULL)
        lane->spells = g_array_new (FALSE, FALSE, sizeof (guint32));
      g_array_append_val (lane->spells, i);
    }
}

static void
cover_spells (Gathering *self, FiresideLane *lane)
{
  /* A thread that the profile lists several times has its spells in as many runs. */
  if (fireside_lane_get_spell (lane, 0)->thread
      != fireside_lane_get_spell (lane, lane->spells->len - 1)->thread)
    g_array_sort_with_data (lane->spells, compare_spells, self->tracks->spells->data);

  for (guint i = 0; i < lane->spells->len; i++)
    {
      const FiresideSpell *spell = &g_array_index (self->tracks->spells, FiresideSpell,
                                                   g_array_index (lane->spells, guint32, i));

      fireside_coverage_add (&lane->layers[spell->state],
                             MAX (spell->start - lane->origin, self->filter.from),
                             MIN (spell->end - lane->origin, self->filter.to));
    }
}

/* Returns a coverage of a thread's samples, or with @is_lit of those whose frame has that flag. */
static GArray *
cover_samples (const FiresideLane *lane, const guint8 *is_lit)
{
  const FiresideMoments *all = lane->moments;
  GArray *coverage = NULL;

  for (guint32 i = all->firsts[lane->slot]; i < all->firsts[lane->slot + 1]; i++)
    if (is_lit == NULL || is_lit[all->leaves[i]])
      fireside_coverage_add (&coverage, all->moments[i].start, all->moments[i].end);
  return coverage;
}

static void
cover_thread (Gathering *self, Strand *strand)
{
  FiresideLane *lane = strand->lane;

  if (lane->spells != NULL)
    cover_spells (self, lane);
  else
    lane->layers[FIRESIDE_SAMPLED] = cover_samples (lane, NULL);

  for (guint i = 0; i < FIRESIDE_N_LAYERS; i++)
    self->timeline->layers |= lane->layers[i] != NULL ? 1U << i : 0;
  if (fireside_lane_can_open (lane))
    self->end =
        MAX (self->end, lane->moments->moments[lane->moments->firsts[lane->slot + 1] - 1].end);

  strand->load =
      lane->spells != NULL
          ? (double) fireside_coverage_measure (lane->layers[FIRESIDE_RUNNING], G_MAXINT64)
          : fabs ((double) fireside_lane_get_cost (lane));
}

static void
add_marker (FiresideLane *lane, const FiresideMarker *marker)
{
  FiresideLevelItem item = { marker->end - lane->origin, marker };
  GArray *level = NULL;
  gint64 reach = G_MAXINT64;

  for (guint i = 0; i < MAX_LEVELS && reach > marker->start - lane->origin; i++)
    {
      if (i == lane->levels->len)
        g_ptr_array_add (lane->levels, g_array_new (FALSE, FALSE, sizeof item));
      level = lane->levels->pdata[i];
      reach = level->len > 0 ? g_array_index (level, FiresideLevelItem, level->len - 1).reach
                             : G_MININT64;
    }
  item.reach = MAX (item.reach, reach);
  g_array_append_val (level, item);
}

/* Markers of no thread go into @shared. */
static void
gather_markers (Gathering *self, GPtrArray *shared)
{
  g_autoptr (GHashTable) lanes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GString) name = g_string_new (NULL);

  for (guint i = 0; i < self->tracks->markers->len; i++)
    {
      const FiresideMarker *marker = &g_array_index (self->tracks->markers, FiresideMarker, i);
      guint32 slot = fireside_moments_get_slot (self->model.moments, marker->thread);
      const char *group = marker->group != NULL ? marker->group : _ ("Markers");
      GPtrArray **siblings =
          marker->thread != FIRESIDE_NONE ? &self->strands[slot].markers : &shared;
      FiresideLane *lane;

      if (!takes (self, marker->thread, marker->start, marker->end))
        continue;

      g_string_printf (name, "%u/%s", slot, group);
      lane = g_hash_table_lookup (lanes, name->str);
      if (lane == NULL)
        {
          lane = new_lane (self, FIRESIDE_LANE_MARKERS, i, g_strdup (group));
          lane->levels = g_ptr_array_new_with_free_func (free_array);
          g_hash_table_insert (lanes, g_strdup (name->str), lane);
          if (*siblings == NULL)
            *siblings = g_ptr_array_new ();
          g_ptr_array_add (*siblings, lane);
        }
      if (marker->thread != FIRESIDE_NONE)
        get_thread_lane (self, slot);
      add_marker (lane, marker);
    }
}

static FiresideBounds
join (FiresideBounds a, FiresideBounds b)
{
  return (FiresideBounds){ fmin (a.least, b.least), fmax (a.most, b.most) };
}

static void
gather_counters (Gathering *self, GPtrArray *lanes)
{
  for (guint i = 0; i < self->tracks->counters->len; i++)
    {
      const FiresideCounter *counter = &g_array_index (self->tracks->counters, FiresideCounter, i);
      gsize n_points = counter->points->len;
      FiresideLane *lane;

      lane = new_lane (self, FIRESIDE_LANE_COUNTER, i, g_strdup (counter->name));
      lane->counter = counter;
      lane->bounds = g_new0 (FiresideBounds, 2 * n_points);
      for (gsize point = 0; point < n_points; point++)
        lane->bounds[n_points + point].least = lane->bounds[n_points + point].most =
            g_array_index (counter->points, FiresideCounterPoint, point).value;
      for (gsize node = n_points - 1; node > 0; node--)
        lane->bounds[node] = join (lane->bounds[2 * node], lane->bounds[2 * node + 1]);
      g_ptr_array_add (lanes, lane);
    }
}

FiresideBounds
fireside_lane_get_bounds (const FiresideLane *self, gint64 from, gint64 to)
{
  const GArray *points = self->counter->points;
  const gint64 *times = &g_array_index (points, FiresideCounterPoint, 0).time;
  gsize low =
      fireside_count_until (times, sizeof (FiresideCounterPoint), points->len, self->origin + from);
  gsize high = fireside_count_until (times, sizeof (FiresideCounterPoint), points->len,
                                     self->origin + MAX (to - 1, from));
  FiresideBounds bounds = { NAN, NAN };

  for (low += points->len - (low > 0), high += points->len; low < high; low /= 2, high /= 2)
    {
      if (low % 2 == 1)
        bounds = join (bounds, self->bounds[low++]);
      if (high % 2 == 1)
        bounds = join (bounds, self->bounds[--high]);
    }
  return bounds;
}

static int
compare_strands (gconstpointer a, gconstpointer b)
{
  const Strand *left = a, *right = b;

  if (left->process_load != right->process_load)
    return left->process_load < right->process_load ? 1 : -1;
  if (left->pid != right->pid)
    return left->pid < right->pid ? -1 : 1;
  return (left->load < right->load) - (left->load > right->load);
}

/* Returns the threads that have a lane, by the load of their process and then by their own. */
static GArray *
rank_strands (Gathering *self)
{
  GArray *ranked = g_array_new (FALSE, FALSE, sizeof (Strand));
  Strand *strands, *busiest = NULL;

  for (guint32 slot = 0; slot <= self->model.moments->n_threads; slot++)
    if (self->strands[slot].lane != NULL)
      {
        cover_thread (self, &self->strands[slot]);
        g_array_append_val (ranked, self->strands[slot]);
      }

  g_array_sort (ranked, compare_strands);
  strands = (Strand *) (gpointer) ranked->data;
  for (guint first = 0, end = 0; first < ranked->len; first = end)
    {
      double load = 0;

      for (; end < ranked->len && strands[end].pid == strands[first].pid; end++)
        load += strands[end].load;
      for (guint i = first; i < end; i++)
        {
          strands[i].process_load = load;
          if (fireside_lane_can_open (strands[i].lane)
              && (busiest == NULL || strands[i].load > busiest->load))
            busiest = &strands[i];
        }
    }
  if (busiest != NULL)
    busiest->lane->is_busiest = TRUE;
  g_array_sort (ranked, compare_strands);
  return ranked;
}

static void
add_threads (Gathering *self)
{
  g_autoptr (GArray) ranked = rank_strands (self);
  Strand *strands = (Strand *) (gpointer) ranked->data;
  GPtrArray *lanes = self->timeline->lanes;

  for (guint i = 0; i < ranked->len; i++)
    {
      gint64 pid = strands[i].pid;
      gboolean is_first = i == 0 || strands[i - 1].pid != pid;
      gboolean is_last = i + 1 == ranked->len || strands[i + 1].pid != pid;
      gboolean has_heading = pid != FIRESIDE_UNKNOWN && !(is_first && is_last)
                             && strands[0].pid != strands[ranked->len - 1].pid;

      if (has_heading && is_first)
        g_ptr_array_add (lanes, new_lane (self, FIRESIDE_LANE_PROCESS, pid,
                                          g_strdup_printf (_ ("Process %lld"), (long long) pid)));
      strands[i].lane->indent += has_heading;
      g_ptr_array_add (lanes, strands[i].lane);

      for (guint j = 0; strands[i].markers != NULL && j < strands[i].markers->len; j++)
        ((FiresideLane *) strands[i].markers->pdata[j])->indent = strands[i].lane->indent + 1;
      if (strands[i].markers != NULL)
        g_ptr_array_extend_and_steal (lanes, strands[i].markers);
    }
}

/* Returns when the run's last lane ends. */
static gint64
add_run (FiresideTimeline *timeline, FiresideAnalysis *analysis, guint run, gboolean has_heading)
{
  FiresideMoments *moments = fireside_moments_new (analysis, run);
  FiresideProfile *profile = moments->run->profile;
  g_autofree Strand *strands = g_new0 (Strand, moments->n_threads + 1);
  GPtrArray *shared = g_ptr_array_new ();
  Gathering self = { timeline,
                     { .run = run, .moments = moments },
                     fireside_profile_get_tracks (profile),
                     fireside_profile_get_threads (profile, NULL),
                     fireside_sample_filter_make (profile, fireside_analysis_get_query (analysis)),
                     strands };

  g_ptr_array_add (timeline->runs, moments);
  fireside_profile_get_time_range (profile, &self.model.origin, &self.end);
  self.end -= self.model.origin;
  if (has_heading)
    g_ptr_array_add (timeline->lanes,
                     new_lane (&self, FIRESIDE_LANE_RUN, 0, g_strdup (moments->run->name)));
  self.model.indent = (guint) has_heading;

  for (guint32 slot = 0; slot <= moments->n_threads; slot++)
    if (moments->firsts[slot + 1] > moments->firsts[slot])
      get_thread_lane (&self, slot);
  if (self.tracks != NULL)
    {
      gather_spells (&self);
      gather_markers (&self, shared);
      gather_counters (&self, shared);
    }

  if (shared->len <= MAX_LEADING_LANES)
    g_ptr_array_extend_and_steal (timeline->lanes, g_steal_pointer (&shared));
  add_threads (&self);
  if (shared != NULL)
    g_ptr_array_extend_and_steal (timeline->lanes, shared);
  fireside_sample_filter_clear (&self.filter);
  return self.end;
}

const char *
fireside_find_timeline_obstacle (FiresideAnalysis *analysis)
{
  return fireside_run_has_times (fireside_analysis_get_runs (analysis, NULL))
                 && fireside_analysis_has_times (analysis)
             ? NULL
             : _ ("A timeline needs samples that have times.");
}

FiresideTimeline *
fireside_timeline_new (FiresideAnalysis *analysis, GError **error)
{
  const char *obstacle = fireside_find_timeline_obstacle (analysis);
  const FiresideQuery *query = fireside_analysis_get_query (analysis);
  FiresideTimeline *self;
  gint64 end, other_end = 0;
  guint n_runs;

  if (obstacle != NULL)
    {
      g_set_error_literal (error, FIRESIDE_ERROR, FIRESIDE_ERROR_QUERY, obstacle);
      return NULL;
    }

  self = g_atomic_rc_box_new0 (FiresideTimeline);
  self->lanes = g_ptr_array_new_with_free_func (free_lane);
  self->runs = g_ptr_array_new_with_free_func ((GDestroyNotify) fireside_moments_unref);
  fireside_analysis_get_runs (analysis, &n_runs);
  end = add_run (self, analysis, 0, n_runs > 1);
  if (n_runs > 1)
    other_end = add_run (self, analysis, n_runs - 1, TRUE);
  self->axis = fireside_make_axis (self->runs->pdata[0], MAX (query->from, 0),
                                   MIN (query->to, (double) MAX (end, other_end) / 1e9));
  return self;
}

FiresideTimeline *
fireside_timeline_ref (FiresideTimeline *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  FiresideTimeline *self = data;

  g_ptr_array_unref (self->lanes);
  fireside_call_tree_unref (self->axis);
  g_ptr_array_unref (self->runs);
}

void
fireside_timeline_unref (FiresideTimeline *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

GPtrArray *
fireside_timeline_light (const FiresideTimeline *self, FiresideLight light)
{
  GPtrArray *coverages = g_ptr_array_new_with_free_func (free_array);

  for (guint run = 0; run < self->runs->len; run++)
    {
      const FiresideMoments *all = self->runs->pdata[run];
      g_autofree guint8 *is_lit =
          fireside_light_frames (light, all->parents, all->entries, all->sizes[FIRESIDE_ROOT]);

      for (guint i = 0; i < self->lanes->len; i++)
        {
          const FiresideLane *lane = self->lanes->pdata[i];

          if (lane->moments == all)
            g_ptr_array_add (coverages, lane->kind == FIRESIDE_LANE_THREAD
                                            ? cover_samples (lane, is_lit)
                                            : NULL);
        }
    }
  return coverages;
}
