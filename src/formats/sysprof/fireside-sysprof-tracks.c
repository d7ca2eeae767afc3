/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/sysprof/fireside-sysprof-tracks.h"

#define GROUP_SIZE 24
#define MARK_NAME_SIZE 40
#define COUNTER_NAME_SIZE 32
#define DESCRIPTION_SIZE 52
#define VALUES_PER_SET 8
#define TYPE_DOUBLE 1

void
fireside_sysprof_tracks_clear (FiresideSysprofTracks *self)
{
  fireside_id_map_clear (&self->counters);
  fireside_id_map_clear (&self->is_real);
}

void
fireside_sysprof_read_mark (FiresideSysprofTracks *self, FiresideCursor body, gint64 time)
{
  gint64 duration = (gint64) fireside_cursor_read (&body, 8);
  g_autofree char *group = fireside_span_dup (fireside_cursor_read_text (&body, GROUP_SIZE));
  g_autofree char *name = fireside_span_dup (fireside_cursor_read_text (&body, MARK_NAME_SIZE));
  g_autofree char *message = fireside_span_dup (fireside_cursor_read_string (&body));

  if (!body.failed)
    fireside_builder_add_marker (self->builder,
                                 (FiresideMarker){ time, fireside_cost_add (time, duration), name,
                                                   group, message, FIRESIDE_NONE });
}

/* Both frames of counters begin with a count of 16 bits, padded to 64. */
static guint64
read_count (FiresideCursor *body)
{
  guint64 count = fireside_cursor_read (body, 2);

  fireside_cursor_take (body, 6);
  return count;
}

/* A counter has no unit in the file. */
void
fireside_sysprof_define_counters (FiresideSysprofTracks *self, FiresideCursor body, gint32 pid)
{
  for (guint64 n = read_count (&body); n > 0; n--)
    {
      FiresideSpan category = fireside_cursor_read_text (&body, COUNTER_NAME_SIZE);
      FiresideSpan name = fireside_cursor_read_text (&body, COUNTER_NAME_SIZE);
      g_autofree char *title = NULL;
      guint32 id, type, counter;

      fireside_cursor_take (&body, DESCRIPTION_SIZE);
      id = (guint32) fireside_cursor_read (&body, 3);
      type = (guint32) fireside_cursor_read (&body, 1);
      fireside_cursor_take (&body, 8);
      if (body.failed)
        return;

      title = g_strdup_printf ("%.*s%s%.*s", (int) category.length, category.data,
                               category.length > 0 ? ": " : "", (int) name.length, name.data);
      counter =
          fireside_builder_add_counter (self->builder, fireside_span (title), FIRESIDE_UNIT_COUNT,
                                        pid > 0 ? pid : FIRESIDE_UNKNOWN);
      fireside_id_map_set (&self->is_real, counter, type == TYPE_DOUBLE);
      fireside_id_map_set (&self->counters, fireside_id_pair ((guint32) pid, id), counter);
      fireside_id_map_set (&self->counters, id, counter);
    }
}

/* Programs number their counters themselves, so one that the same process defined comes first. */
static guint32
find_counter (FiresideSysprofTracks *self, gint32 pid, guint32 id)
{
  guint32 own = fireside_id_map_get (&self->counters, fireside_id_pair ((guint32) pid, id));

  return own != FIRESIDE_NONE ? own : fireside_id_map_get (&self->counters, id);
}

/* Values come in sets, all the ids first. A place that is not used has the id 0. */
void
fireside_sysprof_set_counters (FiresideSysprofTracks *self,
                               FiresideCursor body,
                               gint32 pid,
                               gint64 time)
{
  for (guint64 n = read_count (&body); n > 0 && !body.failed; n--)
    {
      FiresideCursor ids = fireside_cursor_split (&body, 4 * (guint64) VALUES_PER_SET);

      for (guint i = 0; i < VALUES_PER_SET; i++)
        {
          guint32 id = (guint32) fireside_cursor_read (&ids, 4);
          guint32 counter = id != 0 ? find_counter (self, pid, id) : FIRESIDE_NONE;
          double value = fireside_id_map_get (&self->is_real, counter) == TRUE
                             ? fireside_cursor_read_double (&body)
                             : (double) (gint64) fireside_cursor_read (&body, 8);

          if (counter != FIRESIDE_NONE && !body.failed)
            fireside_builder_add_counter_point (self->builder, counter, time, value);
        }
    }
}
