/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "formats/fireside-reading.h"

/* Turns files, folders and archives into profiles. The functions block, and any thread may call
 * them.
 *
 * In a folder or an archive, what is no profile is passed over, unless it is named like the
 * profiles beside it. Where one file among several cannot be read, loading fails with
 * FIRESIDE_ERROR_ONE_OF_MANY and names it. Other messages name the cause but not the file. */

#define FIRESIDE_MAX_FILES 100000

/* Is given the runs of each file in turn, as an array of FiresideProfile. The calls come from any
 * thread, but one at a time. It returns FALSE to end the loading. */
typedef gboolean (*FiresideRunsFunc) (gpointer data,
                                      const char *path,
                                      GPtrArray *runs,
                                      GError **error);

/* Loads @files, an array of GFile, several at once. Only a few are in memory at any time. */
gboolean fireside_load_each (GPtrArray *files,
                             const FiresideLoadOptions *options,
                             FiresideRunsFunc func,
                             gpointer data,
                             GCancellable *cancellable,
                             GError **error);

/* These return all runs in one array. */

GPtrArray *fireside_load_file (GFile *file,
                               const FiresideLoadOptions *options,
                               GCancellable *cancellable,
                               GError **error);

/* @name stands in for the file's name. */
GPtrArray *fireside_load_stream (GInputStream *stream,
                                 const char *name,
                                 const FiresideLoadOptions *options,
                                 GCancellable *cancellable,
                                 GError **error);

/* These functions tell which of @runs, the result of loading one file, folder or archive, came from
 * the same file. */
gboolean fireside_is_last_of_its_file (GPtrArray *runs, guint index);
gboolean fireside_are_of_several_files (GPtrArray *runs);
