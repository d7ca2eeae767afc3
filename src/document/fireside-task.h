/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gio/gio.h>

/* Makes a task that may run in a thread on behalf of a widget. A plain GTask lets go of its source
 * object on whichever thread finishes last. This one keeps @owner to the calling thread, and passes
 * it to @callback as the source. */
GTask *fireside_task_new (gpointer owner,
                          GCancellable *cancellable,
                          GAsyncReadyCallback callback,
                          gpointer data);
