/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/query/fireside-query.h"

#include "base/fireside-span.h"

static void
clear_transform (gpointer data)
{
  g_free (((FiresideTransform *) data)->pattern);
  g_array_unref (((FiresideTransform *) data)->targets);
}

FiresideQuery *
fireside_query_new (void)
{
  FiresideQuery *self = g_new0 (FiresideQuery, 1);

  self->threads = g_ptr_array_new_with_free_func (g_free);
  self->from = -INFINITY;
  self->to = INFINITY;
  self->n_base = self->n_new = 1;
  self->transforms = g_array_new (FALSE, FALSE, sizeof (FiresideTransform));
  g_array_set_clear_func (self->transforms, clear_transform);
  return self;
}

FiresideQuery *
fireside_query_copy (const FiresideQuery *self)
{
  FiresideQuery *copy = fireside_query_new ();

  copy->metric = g_strdup (self->metric);
  copy->from = self->from;
  copy->to = self->to;
  copy->switches = self->switches;
  copy->mode = self->mode;
  copy->n_base = self->n_base;
  copy->n_new = self->n_new;
  copy->names = g_strdupv (self->names);
  copy->pairs = g_strdupv (self->pairs);

  for (guint i = 0; i < self->threads->len; i++)
    g_ptr_array_add (copy->threads, g_strdup (self->threads->pdata[i]));

  for (guint i = 0; i < self->transforms->len; i++)
    {
      const FiresideTransform *transform = &g_array_index (self->transforms, FiresideTransform, i);

      GArray *targets =
          fireside_query_add_transform (copy, transform->kind, transform->pattern)->targets;

      g_array_set_size (targets, transform->targets->len);
      for (guint n = 0; n < targets->len; n++)
        g_array_index (targets, FiresideTarget, n) =
            fireside_target_copy (fireside_transform_get_target (transform, n));
    }
  return copy;
}

void
fireside_query_free (FiresideQuery *self)
{
  g_free (self->metric);
  g_strfreev (self->names);
  g_strfreev (self->pairs);
  g_ptr_array_unref (self->threads);
  g_array_unref (self->transforms);
  g_free (self);
}

FiresideTransform *
fireside_query_add_transform (FiresideQuery *self,
                              const FiresideTransformKind *kind,
                              const char *pattern)
{
  FiresideTransform transform = { kind, g_strdup (pattern),
                                  g_array_new (FALSE, TRUE, sizeof (FiresideTarget)) };

  g_array_set_clear_func (transform.targets, (GDestroyNotify) fireside_target_clear);
  g_array_append_val (self->transforms, transform);
  return &g_array_index (self->transforms, FiresideTransform, self->transforms->len - 1);
}

void
fireside_query_add_pair (FiresideQuery *self, const char *old_name, const char *new_name)
{
  guint length = self->pairs != NULL ? g_strv_length (self->pairs) : 0;

  self->pairs = g_renew (char *, self->pairs, length + 2);
  self->pairs[length] = g_strconcat (old_name, "=", new_name, NULL);
  self->pairs[length + 1] = NULL;
}

void
fireside_query_remove_pair (FiresideQuery *self, guint index)
{
  guint length = g_strv_length (self->pairs);

  g_free (self->pairs[index]);
  memmove (self->pairs + index, self->pairs + index + 1, (length - index) * sizeof (char *));
  if (self->pairs[0] == NULL)
    g_clear_pointer (&self->pairs, g_free);
}

void
fireside_query_toggle_thread (FiresideQuery *self, const char *selector)
{
  guint index;

  if (g_ptr_array_find_with_equal_func (self->threads, selector, g_str_equal, &index))
    g_ptr_array_remove_index (self->threads, index);
  else
    g_ptr_array_add (self->threads, g_strdup (selector));
}

static gboolean
same_transform (const FiresideTransform *self, const FiresideTransform *other)
{
  gboolean is_same = self->kind == other->kind && g_strcmp0 (self->pattern, other->pattern) == 0
                     && self->targets->len == other->targets->len;

  for (guint i = 0; is_same && i < self->targets->len; i++)
    is_same = fireside_target_equal (fireside_transform_get_target (self, i),
                                     fireside_transform_get_target (other, i));
  return is_same;
}

static gboolean
same_texts (GStrv a, GStrv b)
{
  return a == NULL || b == NULL ? a == b
                                : g_strv_equal ((const char *const *) a, (const char *const *) b);
}

gboolean
fireside_query_equal (const FiresideQuery *self, const FiresideQuery *other)
{
  if (g_strcmp0 (self->metric, other->metric) != 0 || self->from != other->from
      || self->to != other->to || self->threads->len != other->threads->len
      || self->transforms->len != other->transforms->len)
    return FALSE;

  if (self->switches != other->switches || self->mode != other->mode
      || self->n_base != other->n_base || self->n_new != other->n_new)
    return FALSE;
  if (!same_texts (self->names, other->names) || !same_texts (self->pairs, other->pairs))
    return FALSE;

  for (guint i = 0; i < self->threads->len; i++)
    if (!g_str_equal (self->threads->pdata[i], other->threads->pdata[i]))
      return FALSE;

  for (guint i = 0; i < self->transforms->len; i++)
    if (!same_transform (&g_array_index (self->transforms, FiresideTransform, i),
                         &g_array_index (other->transforms, FiresideTransform, i)))
      return FALSE;
  return TRUE;
}

FiresideSide
fireside_query_get_side (const FiresideQuery *self, guint run, guint n_runs)
{
  if (run + 1 == n_runs || (run >= self->n_base && run + self->n_new >= n_runs))
    return FIRESIDE_SIDE_NEW;
  return run < self->n_base ? FIRESIDE_SIDE_BASE : FIRESIDE_SIDE_NEITHER;
}

gboolean
fireside_query_has_time_range (const FiresideQuery *self)
{
  return isfinite (self->from) || isfinite (self->to);
}

gboolean
fireside_query_is_filtered (const FiresideQuery *self)
{
  return self->threads->len > 0 || self->transforms->len > 0
         || fireside_query_has_time_range (self);
}

char *
fireside_thread_get_process (const FiresideThread *thread)
{
  return g_strdup_printf ("pid=%" G_GINT64_FORMAT, thread->pid);
}

/* A member of a sum answers to the name of its file without the extension, and to the names that
 * its own threads had. It keeps the latter when it is taken out of the sum again. */
static gboolean
is_member_called (const FiresideThread *thread, const char *wanted)
{
  FiresideSpan labels = fireside_span (thread->labels), label;

  if (thread->member != FIRESIDE_NONE && g_str_has_prefix (thread->name, wanted)
      && strchr ("./", thread->name[strlen (wanted)]) != NULL)
    return TRUE;
  return fireside_span_next (&labels, '\n', &label)
         && fireside_span_strip_prefix (&label, FIRESIDE_THREAD_LABEL)
         && fireside_span_is (label, wanted);
}

static gboolean
has_label (const FiresideThread *thread, const char *wanted)
{
  FiresideSpan labels = fireside_span (thread->labels), label = fireside_span (wanted);
  gint64 pid;

  if (fireside_span_strip_prefix (&label, "pid=") && fireside_span_to_integer (label, &pid)
      && pid == thread->pid)
    return TRUE;

  while (fireside_span_next (&labels, '\n', &label))
    if (fireside_span_is (label, wanted))
      return TRUE;
  return FALSE;
}

gboolean
fireside_query_includes_thread (const FiresideQuery *self, const FiresideThread *thread)
{
  g_autofree char *label = self->threads->len > 0 ? fireside_thread_get_label (thread) : NULL;

  for (guint i = 0; i < self->threads->len; i++)
    {
      const char *wanted = self->threads->pdata[i];
      gint64 id;

      if (g_str_equal (wanted, label) || g_strcmp0 (wanted, thread->name) == 0
          || has_label (thread, wanted) || is_member_called (thread, wanted))
        return TRUE;
      if (fireside_span_to_integer (fireside_span (wanted), &id)
          && id == (thread->tid != FIRESIDE_UNKNOWN ? thread->tid : thread->pid))
        return TRUE;
    }
  return self->threads->len == 0;
}
