/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/catalog/fireside-run.h"

GArray *
fireside_run_select (const FiresideRun *run,
                     const FiresideMetric *metric,
                     GArray *items,
                     gsize offset)
{
  guint size = g_array_get_element_size (items);
  GArray *selected;

  if (run->members == NULL)
    return g_array_ref (items);

  selected = g_array_new (FALSE, FALSE, size);
  for (guint32 member = 0; member < metric->portions->len; member++)
    {
      FiresidePortion portion = fireside_metric_get_portion (metric, member);
      FiresideExtent extent = G_STRUCT_MEMBER (FiresideExtent, &portion, offset);

      if (run->members[member] && extent.first < extent.end)
        g_array_append_vals (selected, items->data + (gsize) extent.first * size,
                             extent.end - extent.first);
    }
  return selected;
}

double
fireside_average_side (const FiresideRun *runs,
                       guint n_runs,
                       const double *values,
                       FiresideSide side)
{
  double sum = 0, count = 0;

  for (guint run = 0; run < n_runs; run++)
    if (runs[run].side == side)
      {
        sum += values[run] * MAX (runs[run].n_batched, 1);
        count += MAX (runs[run].n_batched, 1);
      }
  return sum / count;
}
