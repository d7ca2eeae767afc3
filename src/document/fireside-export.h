/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "document/fireside-document.h"
#include "render/fireside-scene.h"

/* Exports from a document, off the main thread. Call these on the main thread. */

/* The document's view as it stands, but for which rows of a tree are expanded. */
FiresideScene *fireside_document_make_scene (FiresideDocument *document);

/* The GFile of each origin that has one. */
GPtrArray *fireside_document_list_files (FiresideDocument *document);

/* Exports a copy of @scene. If @file is given it also writes that, unless it is one of @inputs.
 * @owner is the source object. */
void fireside_export_async (gpointer owner,
                            const FiresideScene *scene,
                            FiresideExportFormat format,
                            GFile *file,
                            GPtrArray *inputs,
                            GCancellable *cancellable,
                            GAsyncReadyCallback callback,
                            gpointer data);
GBytes *fireside_export_finish (GAsyncResult *result, GError **error);
