/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "document/fireside-output-tail.h"
#include "document/fireside-record-form.h"

/* Runs the build command of @form in a shell, in the form's folder and environment. What it prints
 * goes to @output, which must last until @callback. Cancelling ends all that it started. Main
 * thread only. */
void fireside_build_step_run_async (const FiresideRecordForm *form,
                                    FiresideOutputTail *output,
                                    GCancellable *cancellable,
                                    GAsyncReadyCallback callback,
                                    gpointer user_data);

/* Fails unless the command succeeded. */
gboolean fireside_build_step_run_finish (GAsyncResult *result, GError **error);
