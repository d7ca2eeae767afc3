/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "formats/fireside-format.h"

/* Reads one file or stream, for fireside-loader.h. The functions block, and any thread may call
 * them. Their messages name the cause but not the file. */

/* A zeroed struct gives the defaults. */
typedef struct
{
  const FiresideFormat *format; /* NULL to recognise it by content */
  guint n_threads;              /* 0 to suit the machine */
  FiresideProgress *progress;   /* kept up to date, if given */
  const char *symfs;            /* a folder with the binaries of another machine, or NULL */
  gboolean skips_addresses;     /* the runs are not for listing instructions, or for saving */

  /* If this is given, a file among several that cannot be read is left out, and a sentence that
   * says so is added here. */
  GPtrArray *skipped;
} FiresideLoadOptions;

/* Is given each file by its @path, with either its @runs, an array of FiresideProfile, or why it
 * has none. It returns FALSE to end the loading. */
typedef struct
{
  gboolean (*take) (
      gpointer data, const char *path, GPtrArray *runs, const GError *failure, GError **error);
  gpointer data;
} FiresideSink;

/* These set @runs to those of a report. Of an archive they give each file to @members instead.
 * @name stands in for the file's name. */
gboolean fireside_read_file (GFile *file,
                             const char *name,
                             const FiresideLoadOptions *options,
                             const FiresideSink *members,
                             GPtrArray **runs,
                             GCancellable *cancellable,
                             GError **error);
gboolean fireside_read_stream (GInputStream *stream,
                               const char *name,
                               const FiresideLoadOptions *options,
                               const FiresideSink *members,
                               GPtrArray **runs,
                               GCancellable *cancellable,
                               GError **error);

guint fireside_count_threads (const FiresideLoadOptions *options);

/* Returns the name by which profiles know @file: valid UTF-8, without folders. */
char *fireside_get_file_name (GFile *file);
