/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "document/fireside-document.h"

/* Saves a document that has loaded, off the main thread. Call these on the main thread. */

/* Returns a name such as "before-after.fireside". */
char *fireside_document_suggest_saved_name (FiresideDocument *document);

/* Writes the runs and @state to @file, unless that is one of @inputs and no saved file itself.
 * @owner is the source object. */
void fireside_save_async (gpointer owner,
                          FiresideDocument *document,
                          const FiresideViewState *state,
                          GFile *file,
                          gboolean keeps_private,
                          GPtrArray *inputs,
                          GAsyncReadyCallback callback,
                          gpointer data);
gboolean fireside_save_finish (GAsyncResult *result, GError **error);
