/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/common/fireside-idle.h"

#include "model/fireside-builder-addresses.h"

/* The metrics that share one array of samples, and the copies that leave out the idle ones. */
typedef struct
{
  FiresideBuilder *builder;
  const GArray *samples;
  GArray *members;      /* guint32, in the builder's order */
  FiresideIdMap copies; /* from each member to its copy */
} Group;

static gboolean
is_idle_function (const FiresideFunction *function)
{
  return function->name[0] == '(' && g_str_equal (function->name, "(idle)")
         && function->file == NULL;
}

/* Returns a flag for each of the builder's stacks, or NULL if none of them is idle. */
static guint8 *
mark_idle_stacks (FiresideBuilder *builder, const FiresideIdMap *idle_stacks)
{
  const FiresideStackTree *tree = fireside_builder_get_stacks (builder);
  g_autofree guint8 *is_idle = g_new0 (guint8, tree->n_stacks);
  guint32 n_functions = 0;
  g_auto (FiresideIdMap) idle_functions = { 0 };

  for (guint32 stack = 1; stack < tree->n_stacks; stack++)
    n_functions = MAX (n_functions, tree->stacks[stack].function + 1);
  for (guint32 function = 0; function < n_functions; function++)
    if (is_idle_function (fireside_builder_get_function (builder, function)))
      fireside_id_map_set (&idle_functions, function, TRUE);
  if (idle_functions.n_set == 0 && (idle_stacks == NULL || idle_stacks->n_set == 0))
    return NULL;

  for (guint32 stack = 1; stack < tree->n_stacks; stack++)
    is_idle[stack] =
        fireside_id_map_get (&idle_functions, tree->stacks[stack].function) != FIRESIDE_NONE
        || (idle_stacks != NULL && fireside_id_map_get (idle_stacks, stack) != FIRESIDE_NONE);
  return g_steal_pointer (&is_idle);
}

static guint32
get_member (const Group *self, guint index)
{
  return g_array_index (self->members, guint32, index);
}

static guint32
get_copy (const Group *self, guint32 member)
{
  return fireside_id_map_get (&self->copies, member);
}

/* The copy takes over the member's name, since that is what users and other runs ask for. */
static void
add_copy (Group *self, guint32 member)
{
  FiresideMetric whole = *fireside_builder_get_metric (self->builder, member);
  g_autofree char *name = g_strconcat (whole.name, " with idle", NULL);
  guint32 copy;

  fireside_builder_rename_metric (self->builder, member, name);
  copy = fireside_builder_add_metric (self->builder, whole.name, whole.unit, whole.decimals,
                                      whole.evidence);
  fireside_id_map_set (&self->copies, member, copy);

  fireside_builder_share_samples (self->builder, copy, get_copy (self, get_member (self, 0)));
  fireside_builder_set_period (self->builder, copy, fireside_span (whole.period.event),
                               whole.period.unit, whole.period.amount);
  if (whole.is_duration)
    fireside_builder_mark_durations (self->builder, copy);
  for (guint i = 0; i < whole.lines->len; i++)
    fireside_builder_add_line_cost (self->builder, copy,
                                    &g_array_index (whole.lines, FiresideLineCost, i));
}

static void
copy_busy_samples (Group *self, const guint8 *is_idle)
{
  g_autofree FiresideCost *weights = g_new (FiresideCost, self->members->len);
  guint32 leader = get_copy (self, get_member (self, 0));

  for (guint i = 0; i < self->samples->len; i++)
    {
      FiresideSample sample = g_array_index (self->samples, FiresideSample, i);

      if (is_idle[sample.stack])
        continue;
      for (guint n = 0; n < self->members->len; n++)
        weights[n] = fireside_metric_get_weight (
            fireside_builder_get_metric (self->builder, get_member (self, n)), i);
      fireside_builder_add_sample (self->builder, leader, sample, weights);
      fireside_builder_trace_sample (
          self->builder, leader,
          fireside_builder_get_trace (self->builder, get_member (self, 0), i));
    }
}

static gboolean
has_idle_sample (const GArray *samples, const guint8 *is_idle)
{
  for (guint i = 0; i < samples->len; i++)
    if (is_idle[g_array_index (samples, FiresideSample, i).stack])
      return TRUE;
  return FALSE;
}

/* Returns whether the file's own metrics already have a name that ends in " with idle". Adding a
 * metric under an existing name would return the existing metric. */
static gboolean
has_name_clash (FiresideBuilder *builder, const GArray *samples)
{
  for (guint32 i = 0; i < fireside_builder_get_n_metrics (builder); i++)
    {
      const FiresideMetric *metric = fireside_builder_get_metric (builder, i);

      if (metric->samples == samples && g_str_has_suffix (metric->name, " with idle"))
        return TRUE;
    }
  return FALSE;
}

guint32
fireside_set_idle_aside (FiresideBuilder *builder, guint32 metric, const FiresideIdMap *idle_stacks)
{
  g_autofree guint8 *is_idle = mark_idle_stacks (builder, idle_stacks);
  g_autoptr (GArray) members = g_array_new (FALSE, FALSE, sizeof (guint32));
  Group self = { builder, fireside_builder_get_metric (builder, metric)->samples, members };

  if (is_idle == NULL || !has_idle_sample (self.samples, is_idle)
      || has_name_clash (builder, self.samples))
    return metric;

  for (guint32 i = 0; i < fireside_builder_get_n_metrics (builder); i++)
    if (fireside_builder_get_metric (builder, i)->samples == self.samples)
      g_array_append_val (members, i);

  for (guint i = 0; i < members->len; i++)
    add_copy (&self, get_member (&self, i));
  for (guint i = 0; i < members->len; i++)
    {
      guint32 counts = fireside_builder_get_metric (builder, get_member (&self, i))->sample_metric;

      if (counts != FIRESIDE_NONE)
        fireside_builder_set_sample_metric (builder, get_copy (&self, get_member (&self, i)),
                                            get_copy (&self, counts));
    }
  copy_busy_samples (&self, is_idle);

  metric = get_copy (&self, metric);
  fireside_id_map_clear (&self.copies);
  return metric;
}
