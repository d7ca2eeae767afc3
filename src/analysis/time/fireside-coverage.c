/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/time/fireside-coverage.h"

void
fireside_coverage_add (GArray **self, gint64 start, gint64 end)
{
  FiresideStretch stretch = { start, MAX (end, start + 1) };
  FiresideStretch *last =
      *self != NULL ? &g_array_index (*self, FiresideStretch, (*self)->len - 1) : NULL;

  if (last == NULL)
    *self = g_array_new (FALSE, FALSE, sizeof stretch);
  else
    stretch.covered_before = last->covered_before + (last->end - last->start);

  if (last != NULL && start <= last->end)
    last->end = MAX (last->end, stretch.end);
  else
    g_array_append_val (*self, stretch);
}

guint
fireside_coverage_count (const GArray *self, gint64 time)
{
  return self != NULL ? fireside_count_until (&g_array_index (self, FiresideStretch, 0).end,
                                              sizeof (FiresideStretch), self->len, time)
                      : 0;
}

/* @n_ended stretches have ended by @time. */
static gint64
measure_at (const GArray *self, guint n_ended, gint64 time)
{
  const FiresideStretch *stretch =
      &g_array_index (self, FiresideStretch, MIN (n_ended, self->len - 1));

  return stretch->covered_before + CLAMP (time, stretch->start, stretch->end) - stretch->start;
}

gint64
fireside_coverage_measure (const GArray *self, gint64 time)
{
  return self != NULL ? measure_at (self, fireside_coverage_count (self, time), time) : 0;
}

void
fireside_coverage_spread (const GArray *self, const gint64 *edges, guint n_shares, float *shares)
{
  guint n_ended = fireside_coverage_count (self, edges[0]);
  gint64 before = fireside_coverage_measure (self, edges[0]);

  for (guint i = 0; self != NULL && i < n_shares && n_ended < self->len; i++)
    {
      const FiresideStretch *next = &g_array_index (self, FiresideStretch, n_ended);
      gint64 edge = MAX (edges[i + 1], edges[i] + 1), covered;
      guint reach = 1;

      /* The next edge is mostly near, so the search widens from here. */
      while (reach < self->len - n_ended && next[reach - 1].end <= edge)
        reach *= 2;
      reach =
          fireside_count_until (&next->end, sizeof *next, MIN (reach, self->len - n_ended), edge);
      covered = measure_at (self, n_ended + reach, edge);
      shares[i] += (float) (covered - before) / (float) (edge - edges[i]);

      /* Several columns can lie within one nanosecond, and each then shows it. */
      if (edge == edges[i + 1])
        {
          n_ended += reach;
          before = covered;
        }
    }
}
