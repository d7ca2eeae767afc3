/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "document/fireside-document.h"
#include "export/fireside-export.h"

/* Exports from a document, off the main thread. Call these on the main thread. */

/* Returns an export of what the document shows. Only a widget knows which rows are expanded. */
FiresideExport *fireside_document_make_export (FiresideDocument *document);

/* Each GFile of the origins. */
GPtrArray *fireside_document_list_files (FiresideDocument *document);

/* Exports a copy of @export. If @file is given it also writes that, unless it is one of @inputs.
 * @owner is the source object. */
void fireside_export_async (gpointer owner,
                            const FiresideExport *export,
                            const FiresideExportKind *kind,
                            GFile *file,
                            GPtrArray *inputs,
                            GCancellable *cancellable,
                            GAsyncReadyCallback callback,
                            gpointer data);
GBytes *fireside_export_finish (GAsyncResult *result, GError **error);
