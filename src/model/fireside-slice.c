/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/fireside-slice.h"

#include "model/fireside-profile-private.h"

static FiresideCost
weigh (const FiresideMetric *metric, guint sample, gint64 origin, FiresideSlice slice)
{
  FiresideCost inside =
      fireside_metric_weigh_between (metric, sample, origin, fireside_to_nanoseconds (slice.from),
                                     fireside_to_nanoseconds (slice.to));

  return slice.is_rest ? fireside_metric_get_weight (metric, sample) - inside : inside;
}

/* Samples outside the slice stay, with a weight of 0, so that the arrays of samples can still be
 * shared. */
static FiresideMetric
slice_metric (const FiresideMetric *whole, gint64 origin, FiresideSlice slice)
{
  FiresideMetric metric = *whole;

  metric.samples = g_array_ref (whole->samples);
  metric.weights =
      g_array_set_size (g_array_new (FALSE, FALSE, sizeof (FiresideCost)), whole->samples->len);
  metric.rows = g_array_new (FALSE, FALSE, sizeof (FiresideRow));
  metric.arcs = g_array_new (FALSE, FALSE, sizeof (FiresideArc));
  metric.lines = g_array_new (FALSE, FALSE, sizeof (FiresideLineCost));
  metric.portions = NULL;
  metric.total = metric.unlisted = 0;
  metric.total_flags = FIRESIDE_TOTAL_EXACT;

  for (guint i = 0; i < whole->samples->len; i++)
    metric.total += g_array_index (metric.weights, FiresideCost, i) =
        weigh (whole, i, origin, slice);
  return metric;
}

FiresideProfile *
fireside_profile_slice (FiresideProfile *whole, FiresideSlice slice)
{
  FiresideProfile *self = fireside_profile_new_derived (whole);

  fireside_stack_tree_clear (&self->tree);
  self->is_slice = TRUE;
  self->tree = whole->tree;
  self->addresses = whole->addresses;
  self->tracks = whole->tracks;

  for (guint i = 0; i < whole->metrics->len; i++)
    {
      FiresideMetric metric = slice_metric (&g_array_index (whole->metrics, FiresideMetric, i),
                                            whole->first_time, slice);

      g_array_append_val (self->metrics, metric);
    }
  return self;
}
