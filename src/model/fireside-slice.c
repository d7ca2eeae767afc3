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

/* Samples that are left out stay, with no weight, so that metrics go on sharing theirs. */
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
  metric.total = metric.unlisted = 0;
  metric.total_flags = FIRESIDE_TOTAL_EXACT;

  for (guint i = 0; i < whole->samples->len; i++)
    metric.total += g_array_index (metric.weights, FiresideCost, i) =
        weigh (whole, i, origin, slice);
  return metric;
}

static void
share (GArray **array, GArray *other)
{
  g_array_unref (*array);
  *array = g_array_ref (other);
}

FiresideProfile *
fireside_profile_slice (FiresideProfile *whole, FiresideSlice slice)
{
  FiresideProfile *self = g_object_new (FIRESIDE_TYPE_PROFILE, NULL);

  self->whole = g_object_ref (whole);
  self->name = whole->name;
  self->file_name = whole->file_name;
  self->format = whole->format;
  self->title = whole->title;
  self->default_metric = whole->default_metric;
  self->first_time = whole->first_time;
  self->last_time = whole->last_time;

  share (&self->functions, whole->functions);
  share (&self->locations, whole->locations);
  share (&self->threads, whole->threads);
  share (&self->columns, whole->columns);
  share (&self->facts, whole->facts);
  g_ptr_array_extend (self->notes, whole->notes, NULL, NULL);
  fireside_stack_tree_clear (&self->tree);
  self->tree = whole->tree;

  for (guint i = 0; i < whole->metrics->len; i++)
    {
      FiresideMetric metric = slice_metric (&g_array_index (whole->metrics, FiresideMetric, i),
                                            whole->first_time, slice);

      g_array_append_val (self->metrics, metric);
    }
  return self;
}
