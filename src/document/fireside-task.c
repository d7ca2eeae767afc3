/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "document/fireside-task.h"

typedef struct
{
  GObject *owner;
  GAsyncReadyCallback callback;
  gpointer data;
} Caller;

static void
finished_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autofree Caller *caller = data;

  caller->callback (caller->owner, result, caller->data);
  g_object_unref (caller->owner);
}

GTask *
fireside_task_new (gpointer owner,
                   GCancellable *cancellable,
                   GAsyncReadyCallback callback,
                   gpointer data)
{
  Caller *caller = g_new (Caller, 1);

  *caller = (Caller){ g_object_ref (owner), callback, data };
  return g_task_new (NULL, cancellable, finished_cb, caller);
}
