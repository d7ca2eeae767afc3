/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "formats/fireside-cursor.h"

/* One chunk of a flight recording, which describes its own types. Values stay where they are, and
 * are decoded by name when asked for. It borrows the chunk's bytes, and belongs to one thread. */
typedef struct _FiresideJfrChunk FiresideJfrChunk;
typedef struct _FiresideJfrType FiresideJfrType;

#define FIRESIDE_JFR_HEADER_SIZE 68

typedef struct
{
  const FiresideJfrType *type; /* NULL for a value that is null or not there */
  FiresideCursor at;
  guint32 constant; /* numbers the chunk's pooled values; FIRESIDE_NONE for the others */
} FiresideJfrValue;

/* Returns NULL if the chunk has no usable metadata. */
FiresideJfrChunk *fireside_jfr_chunk_new (FiresideSpan bytes);
void fireside_jfr_chunk_free (FiresideJfrChunk *self);

gboolean fireside_jfr_chunk_is_damaged (FiresideJfrChunk *self);

/* NULL if there is none of that name. */
const FiresideJfrType *fireside_jfr_chunk_find_type (FiresideJfrChunk *self, const char *name);

gboolean fireside_jfr_chunk_next_event (FiresideJfrChunk *self, FiresideJfrValue *event);

/* In nanoseconds: since 1970 for a point in time, or else a duration. */
gint64 fireside_jfr_chunk_to_time (FiresideJfrChunk *self, gint64 ticks, gboolean is_duration);

/* A field of @object. For an array, its first item; @n_items, if given, is set to how many. */
FiresideJfrValue fireside_jfr_get (FiresideJfrChunk *self,
                                   FiresideJfrValue object,
                                   const char *field,
                                   guint64 *n_items);

/* Moves on to the next item of an array whose items are not pooled. */
void fireside_jfr_advance (FiresideJfrValue *item);

/* FIRESIDE_UNKNOWN unless that field is a whole number or a boolean. */
gint64 fireside_jfr_get_integer (FiresideJfrChunk *self,
                                 FiresideJfrValue object,
                                 const char *field);

/* Appends a field that is a string, or a wrapper of one such as a symbol. */
void fireside_jfr_append_text (FiresideJfrChunk *self,
                               FiresideJfrValue object,
                               const char *field,
                               GString *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideJfrChunk, fireside_jfr_chunk_free)
