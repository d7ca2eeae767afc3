/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib.h>

/* A *coverage* is a GArray of FiresideStretch, or NULL for an empty one. Its running sum makes the
 * time that it covers between any two moments a subtraction, however many stretches lie between
 * them. Once it is filled, any thread may read it. */
typedef struct
{
  gint64 start;
  gint64 end;
  gint64 covered_before;
} FiresideStretch;

/* Stretches are added by their starts. Those that touch become one, and an instant lasts 1 ns. */
void fireside_coverage_add (GArray **self, gint64 start, gint64 end);

/* Returns how many stretches have ended by @time, and how much is covered before it. */
guint fireside_coverage_count (const GArray *self, gint64 time);
gint64 fireside_coverage_measure (const GArray *self, gint64 time);

/* Adds to each of @shares the part that is covered between two neighbours among @edges, of which
 * there is one more. */
void fireside_coverage_spread (const GArray *self,
                               const gint64 *edges,
                               guint n_shares,
                               float *shares);

/* Returns how many of @count ascending times, which lie @stride bytes apart, are at most @time. */
static inline guint
fireside_count_until (const gint64 *times, gsize stride, guint count, gint64 time)
{
  guint low = 0;

  while (low < count)
    {
      guint middle = low + (count - low) / 2;

      if (times[middle * (stride / sizeof *times)] <= time)
        low = middle + 1;
      else
        count = middle;
    }
  return low;
}
