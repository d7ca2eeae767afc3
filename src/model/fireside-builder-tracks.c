/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gi18n.h>

#include "model/fireside-builder-private.h"
#include "model/fireside-tracks.h"

static void
clear_counter (gpointer counter)
{
  g_array_unref (((FiresideCounter *) counter)->points);
}

static void
free_tracks (gpointer data)
{
  FiresideTracks *tracks = data;

  g_array_unref (tracks->spells);
  g_array_unref (tracks->markers);
  g_array_unref (tracks->counters);
  g_free (tracks);
}

const FiresideTracks *
fireside_profile_get_tracks (FiresideProfile *self)
{
  return self->tracks;
}

static FiresideTracks *
get_tracks (FiresideBuilder *self)
{
  FiresideTracks *tracks = self->profile->tracks;

  if (tracks != NULL)
    return tracks;

  tracks = self->profile->tracks = g_new0 (FiresideTracks, 1);
  tracks->spells = g_array_new (FALSE, FALSE, sizeof (FiresideSpell));
  tracks->markers = g_array_new (FALSE, FALSE, sizeof (FiresideMarker));
  tracks->counters = g_array_new (FALSE, FALSE, sizeof (FiresideCounter));
  g_array_set_clear_func (tracks->counters, clear_counter);
  g_object_set_data_full (G_OBJECT (self->profile), "tracks", tracks, free_tracks);
  return tracks;
}

static void
append (FiresideBuilder *self, GArray *array, gconstpointer item)
{
  if (self->error == NULL
      && (array->len % 65536 != 0
          || fireside_check_memory (2 * (gsize) array->len * g_array_get_element_size (array),
                                    &self->error)))
    g_array_append_vals (array, item, 1);
}

void
fireside_builder_add_spell (FiresideBuilder *self, FiresideSpell spell)
{
  if (spell.end <= spell.start)
    return;

  spell.start = fireside_builder_take_time (self, spell.start);
  spell.end = fireside_builder_take_time (self, spell.end);
  append (self, get_tracks (self)->spells, &spell);
}

void
fireside_builder_add_marker (FiresideBuilder *self, FiresideMarker marker)
{
  if (marker.start == FIRESIDE_UNKNOWN && marker.end == FIRESIDE_UNKNOWN)
    return;

  marker.name = fireside_builder_intern (self, fireside_span (marker.name)) ?: "";
  marker.group = fireside_builder_intern (self, fireside_span (marker.group));
  marker.detail = fireside_builder_intern (self, fireside_span (marker.detail));
  append (self, get_tracks (self)->markers, &marker);
}

guint32
fireside_builder_add_counter (FiresideBuilder *self,
                              FiresideSpan name,
                              FiresideUnit unit,
                              gint64 pid)
{
  FiresideCounter counter = { fireside_builder_intern (self, name) ?: "", unit, pid,
                              g_array_new (FALSE, FALSE, sizeof (FiresideCounterPoint)) };

  return g_array_append_val (get_tracks (self)->counters, counter)->len - 1;
}

void
fireside_builder_add_counter_point (FiresideBuilder *self,
                                    guint32 counter,
                                    gint64 time,
                                    double value)
{
  if (isfinite (value) && time != FIRESIDE_UNKNOWN)
    append (self, g_array_index (get_tracks (self)->counters, FiresideCounter, counter).points,
            &(FiresideCounterPoint){ time, value });
}

/* A spell, a marker and a point each begin with their time. */
static int
compare_times (gconstpointer a, gconstpointer b)
{
  return (*(const gint64 *) a > *(const gint64 *) b) - (*(const gint64 *) a < *(const gint64 *) b);
}

static int
compare_spells (gconstpointer a, gconstpointer b)
{
  const FiresideSpell *first = a, *second = b;

  if (first->thread != second->thread)
    return first->thread > second->thread ? 1 : -1;
  return compare_times (a, b);
}

static void
finish_markers (FiresideBuilder *self, GArray *markers)
{
  gint64 first = self->profile->first_time, last = self->profile->last_time;
  guint n_kept = 0, n_outside;

  for (guint i = 0; i < markers->len; i++)
    {
      FiresideMarker marker = g_array_index (markers, FiresideMarker, i);

      marker.is_partial |= marker.start == FIRESIDE_UNKNOWN || marker.end == FIRESIDE_UNKNOWN;
      marker.start = marker.start != FIRESIDE_UNKNOWN ? marker.start : MIN (first, marker.end);
      marker.end = MAX (marker.start, marker.end != FIRESIDE_UNKNOWN ? marker.end : last);
      marker.start = MAX (marker.start, 1 - FIRESIDE_COST_LIMIT);
      marker.end = MIN (marker.end, FIRESIDE_COST_LIMIT - 1);
      if (marker.start <= last && marker.end >= first)
        g_array_index (markers, FiresideMarker, n_kept++) = marker;
    }

  n_outside = markers->len - n_kept;
  if (n_outside > 0 && first <= last)
    fireside_builder_add_aside (
        self,
        ngettext ("%u marker lies outside the time that was profiled, and is not shown.",
                  "%u markers lie outside the time that was profiled, and are not shown.",
                  n_outside),
        n_outside);
  g_array_sort (g_array_set_size (markers, n_kept), compare_times);
}

/* The last point before the run gives the value with which the run begins. Returns whether any
 * point is left. A run whose samples have no times keeps all points. */
static gboolean
finish_points (const FiresideProfile *profile, GArray *points)
{
  guint n_kept = 0;

  g_array_sort (points, compare_times);
  if (profile->first_time > profile->last_time)
    return points->len > 0;

  for (guint i = 0; i < points->len; i++)
    {
      FiresideCounterPoint point = g_array_index (points, FiresideCounterPoint, i);

      if (point.time <= profile->first_time)
        {
          point.time = profile->first_time;
          n_kept = 0;
        }
      if (point.time <= profile->last_time)
        g_array_index (points, FiresideCounterPoint, n_kept++) = point;
    }
  return g_array_set_size (points, n_kept)->len > 0;
}

void
fireside_builder_finish_tracks (FiresideBuilder *self)
{
  FiresideTracks *tracks = self->profile->tracks;

  if (tracks == NULL)
    return;

  g_array_sort (tracks->spells, compare_spells);
  finish_markers (self, tracks->markers);
  for (guint i = tracks->counters->len; i-- > 0;)
    if (!finish_points (self->profile, g_array_index (tracks->counters, FiresideCounter, i).points))
      g_array_remove_index (tracks->counters, i);
}
