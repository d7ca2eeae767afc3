/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gio/gio.h>

#include "model/fireside-span.h"

/* The bytes of a file, decompressed, and converted to UTF-8 if a byte-order mark declares another
 * encoding. It only reads forwards, so pipes work as files do. One thread at a time. */
typedef struct _FiresideSource FiresideSource;

/* How far loading has come, in bytes of the file as it is stored. Any thread may read it. */
typedef struct
{
  _Atomic goffset done;
  _Atomic goffset size; /* 0 if unknown */
} FiresideProgress;

/* Reads the start of @stream. @progress, if given, must outlive the source. */
FiresideSource *fireside_source_new (GInputStream *stream,
                                     FiresideProgress *progress,
                                     GCancellable *cancellable,
                                     GError **error);
void fireside_source_free (FiresideSource *self);

/* JSON is often a single line, of which this much is searched for keys. */
#define FIRESIDE_JSON_HEAD_SIZE (1 << 20)

/* The first 128 kB, or more if it takes that to finish a line. Reading starts with them too. */
FiresideSpan fireside_source_get_head (FiresideSource *self, gboolean *is_everything);

/* Fills @buffer. Returns less than @size only at the end, and -1 on failure. */
gssize fireside_source_read (FiresideSource *self, void *buffer, gsize size, GError **error);

/* Whether the end came in the middle of compressed data or of a character. */
gboolean fireside_source_is_cut_off (FiresideSource *self);

/* Whether the file had a byte-order mark, which overrules what the text says of its encoding. */
gboolean fireside_source_has_mark (FiresideSource *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideSource, fireside_source_free)
