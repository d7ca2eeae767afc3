/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "document/fireside-document.h"

/* Notices when a document's files are written again, and emits "changed". Main thread only. */
#define FIRESIDE_TYPE_WATCHER (fireside_watcher_get_type ())
G_DECLARE_FINAL_TYPE (FiresideWatcher, fireside_watcher, FIRESIDE, WATCHER, GObject)

FiresideWatcher *fireside_watcher_new (FiresideDocument *document);

/* The file that changed last, or NULL. */
GFile *fireside_watcher_get_changed (FiresideWatcher *self);

/* What is written to @file between these two calls is the document itself, and so no change. */
void fireside_watcher_begin_saving (FiresideWatcher *self, GFile *file);
void fireside_watcher_end_saving (FiresideWatcher *self, gboolean is_saved);

/* These start a new document that looks as the watched one does. */

/* With the files that have changed read again, or all of them if none was seen to. */
FiresideDocument *fireside_watcher_reload (FiresideWatcher *self);

/* With all files read again, and their binaries looked for in the folder @symfs. */
FiresideDocument *fireside_watcher_reload_with_binaries (FiresideWatcher *self, const char *symfs);

/* With the file that changed last set against what it held before. NULL if that had not loaded. */
FiresideDocument *fireside_watcher_compare (FiresideWatcher *self);

/* With the stacks of all runs turned round. The document must have loaded. */
FiresideDocument *fireside_watcher_reverse (FiresideWatcher *self);
