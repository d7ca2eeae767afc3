/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/fireside-reverse.h"

#include <glib/gi18n.h>

#include "model/fireside-builder.h"
#include "model/fireside-profile-private.h"

/* Returns a copy of @samples with reversed stacks, or NULL past the memory limit. @turned caches
 * the new id of each stack that has been reversed. */
static GArray *
turn_samples (FiresideProfile *self, GArray *samples, guint32 *turned, GError **error)
{
  const FiresideStack *stacks = self->whole->tree.stacks;
  g_autoptr (GArray) copy = g_array_copy (samples);

  for (guint i = 0; i < copy->len; i++)
    {
      guint32 *stack = &g_array_index (copy, FiresideSample, i).stack;

      for (guint32 frame = turned[*stack] == FIRESIDE_ROOT ? *stack : FIRESIDE_ROOT;
           frame != FIRESIDE_ROOT; frame = stacks[frame].parent)
        turned[*stack] = fireside_stack_tree_push (&self->tree, turned[*stack],
                                                   stacks[frame].function, stacks[frame].location);
      *stack = turned[*stack];

      if (!fireside_check_memory (2 * sizeof (FiresideStack) * self->tree.n_stacks, error))
        return NULL;
    }
  return g_steal_pointer (&copy);
}

FiresideProfile *
fireside_profile_reverse (FiresideProfile *profile, GError **error)
{
  g_autoptr (FiresideProfile) self = fireside_profile_new_derived (profile);
  g_autofree guint32 *turned = g_new0 (guint32, profile->tree.n_stacks);
  g_autoptr (GHashTable) copies =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);

  if (fireside_profile_find_metric (profile, NULL)->evidence != FIRESIDE_EVIDENCE_STACKS)
    {
      g_set_error_literal (error, FIRESIDE_ERROR, FIRESIDE_ERROR_QUERY,
                           _ ("There are no stacks to turn round"));
      return NULL;
    }

  for (guint i = 0; i < profile->metrics->len; i++)
    {
      FiresideMetric metric = g_array_index (profile->metrics, FiresideMetric, i);

      /* Metrics that share their samples go on doing so. */
      GArray *samples = g_hash_table_lookup (copies, metric.samples);

      if (samples == NULL)
        {
          samples = turn_samples (self, metric.samples, turned, error);
          if (samples == NULL)
            return NULL;
          g_hash_table_insert (copies, metric.samples, samples);
        }

      metric.samples = g_array_ref (samples);
      metric.weights = metric.weights != NULL ? g_array_ref (metric.weights) : NULL;
      metric.portions = metric.portions != NULL ? g_array_ref (metric.portions) : NULL;
      g_array_ref (metric.rows);
      g_array_ref (metric.arcs);
      g_array_ref (metric.lines);
      g_array_append_val (self->metrics, metric);
    }

  fireside_stack_tree_seal (&self->tree);
  return g_steal_pointer (&self);
}

gboolean
fireside_reverse_all (GPtrArray *profiles, GError **error)
{
  for (guint i = 0; i < profiles->len; i++)
    {
      FiresideProfile *reversed = fireside_profile_reverse (profiles->pdata[i], error);

      if (reversed == NULL)
        return FALSE;
      g_object_unref (profiles->pdata[i]);
      profiles->pdata[i] = reversed;
    }
  return TRUE;
}
