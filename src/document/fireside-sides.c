/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "document/fireside-sides.h"

#include "base/fireside-workers.h"
#include "model/fireside-builder.h"
#include "model/fireside-members.h"

/* A side may use several threads itself, and its memory is known only once it is loaded. */
#define SIDES_AT_ONCE 2

typedef struct
{
  GCancellable *cancellable;
  GPtrArray *runs;
  GError *error;
} Side;

typedef struct
{
  FiresideSideFunc func;
  gpointer data;
  Side *sides;
  guint n_sides;
  _Atomic gsize held_size;
} Loading;

static void
cancel_from (Loading *self, guint first)
{
  for (guint i = first; i < self->n_sides; i++)
    g_cancellable_cancel (self->sides[i].cancellable);
}

static void
cancelled_cb (GCancellable *cancellable, Loading *self)
{
  cancel_from (self, 0);
}

/* Earlier sides go on after a failure, so that the error does not depend on which was quicker. */
static void
load_side_cb (gpointer data, guint index, guint worker)
{
  Loading *self = data;
  Side *side = &self->sides[index];
  FiresideSideLoad load = { index, self->held_size, worker == 0, side->cancellable };

  side->runs = self->func (self->data, &load, &side->error);
  if (side->runs != NULL)
    self->held_size += fireside_get_size_of_runs (side->runs);
  else
    cancel_from (self, index + 1);
}

GPtrArray *
fireside_load_sides (
    guint n_sides, FiresideSideFunc func, gpointer data, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) results =
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  g_autofree Side *sides = g_new0 (Side, n_sides);
  Loading self = { func, data, sides, n_sides };
  gboolean is_loaded = TRUE;
  gulong handler = 0;

  for (guint i = 0; i < n_sides; i++)
    sides[i].cancellable = g_cancellable_new ();
  if (cancellable != NULL)
    handler = g_cancellable_connect (cancellable, G_CALLBACK (cancelled_cb), &self, NULL);
  fireside_work_in_parallel (n_sides, MIN (fireside_get_thread_limit (), SIDES_AT_ONCE),
                             load_side_cb, &self);
  g_cancellable_disconnect (cancellable, handler);

  for (guint i = 0; i < n_sides; i++)
    {
      if (sides[i].runs != NULL)
        g_ptr_array_add (results, sides[i].runs);
      else if (is_loaded)
        g_propagate_error (error, g_steal_pointer (&sides[i].error));
      is_loaded &= sides[i].runs != NULL;
      g_clear_error (&sides[i].error);
      g_object_unref (sides[i].cancellable);
    }

  return is_loaded && (n_sides == 1 || fireside_check_memory_of_runs (self.held_size, error))
             ? g_steal_pointer (&results)
             : NULL;
}
