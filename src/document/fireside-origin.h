/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "formats/fireside-loader.h"

/* Where some of a document's runs come from. An origin never changes, and any thread may load it.
 * The kinds are in fireside-origins.h. */
#define FIRESIDE_TYPE_ORIGIN (fireside_origin_get_type ())
G_DECLARE_INTERFACE (FiresideOrigin, fireside_origin, FIRESIDE, ORIGIN, GObject)

struct _FiresideOriginInterface
{
  GTypeInterface parent_interface;

  const char *(*get_name) (FiresideOrigin *self);
  GPtrArray *(*load) (FiresideOrigin *self,
                      gsize held_size,
                      FiresideProgress *progress,
                      GCancellable *cancellable,
                      GError **error);

  /* These may be left out. */
  const char *(*get_label) (FiresideOrigin *self);
  GPtrArray *(*get_files) (FiresideOrigin *self);
  FiresideOrigin *(*renew) (FiresideOrigin *self, const char *symfs);
  void (*describe) (FiresideOrigin *self, GVariantDict *dict);
};

/* The name of its file, without folders, or of whatever else it is. */
const char *fireside_origin_get_name (FiresideOrigin *self);

/* What to call its run in place of the run's own name, or NULL. */
const char *fireside_origin_get_label (FiresideOrigin *self);

/* The array of each GFile behind it, or NULL; and the last of those. */
GPtrArray *fireside_origin_get_files (FiresideOrigin *self);
GFile *fireside_origin_get_file (FiresideOrigin *self);

/* Returns an array of FiresideProfile. It blocks. @held_size is the bytes of the runs that these
 * are to be compared with, which count towards the limit on memory. */
GPtrArray *fireside_origin_load (FiresideOrigin *self,
                                 gsize held_size,
                                 FiresideProgress *progress,
                                 GCancellable *cancellable,
                                 GError **error);

/* Returns an origin that reads the file once more, with the binaries in the folder @symfs if that
 * is given. An origin without a file returns itself. */
FiresideOrigin *fireside_origin_renew (FiresideOrigin *self, const char *symfs);

/* Returns a floating "a{sv}" for fireside_origin_new_from_variant(), or NULL unless the origin has
 * files that will be there again. */
GVariant *fireside_origin_to_variant (FiresideOrigin *self);

/* Whether @file will be there again, as a pipe from the shell will not. */
gboolean fireside_file_is_lasting (GFile *file);
