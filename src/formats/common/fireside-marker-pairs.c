/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/common/fireside-marker-pairs.h"

#include "base/fireside-id-map.h"

static int
compare_halves (gconstpointer a, gconstpointer b)
{
  const FiresideMarker *first = a, *second = b;
  gint64 left = MAX (first->start, first->end), right = MAX (second->start, second->end);

  return (left > right) - (left < right);
}

/* Each start is on two stacks: that of its scope and name, and that of its whole scope. An end pops
 * one of them, and the other drops the start when it comes to the top. */
void
fireside_add_marker_halves (FiresideBuilder *builder, GArray *halves)
{
  g_auto (FiresideIdMap) tops = { 0 };
  g_autofree guint32 *below_by_name = g_new (guint32, halves->len);
  g_autofree guint32 *below_by_scope = g_new (guint32, halves->len);
  FiresideMarkerHalf *all = (FiresideMarkerHalf *) (gpointer) halves->data;

  g_array_sort (halves, compare_halves);
  for (guint32 i = 0; i < halves->len; i++)
    {
      guint64 by_name = fireside_id_pair (all[i].scope, all[i].name);
      guint64 by_scope = fireside_id_pair (all[i].scope, FIRESIDE_NONE);
      const guint32 *below = by_name != by_scope ? below_by_name : below_by_scope;
      guint32 top = fireside_id_map_get (&tops, by_name);

      if (all[i].marker.start != FIRESIDE_UNKNOWN)
        {
          below_by_name[i] = top;
          below_by_scope[i] = fireside_id_map_get (&tops, by_scope);
          fireside_id_map_set (&tops, by_name, i);
          fireside_id_map_set (&tops, by_scope, i);
          continue;
        }

      while (top != FIRESIDE_NONE && all[top].marker.end != FIRESIDE_UNKNOWN)
        top = below[top];
      fireside_id_map_set (&tops, by_name, top);
      if (top != FIRESIDE_NONE)
        {
          all[top].marker.end = all[i].marker.end;
          all[top].marker.detail = all[i].marker.detail ?: all[top].marker.detail;
        }
      else
        {
          fireside_builder_add_marker (builder, all[i].marker);
        }
    }

  for (guint i = 0; i < halves->len; i++)
    if (all[i].marker.start != FIRESIDE_UNKNOWN)
      fireside_builder_add_marker (builder, all[i].marker);
}
