/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "io/fireside-cursor.h"

/* One chunk of a flight recording, which describes its own types. Values stay where they are, and
 * are decoded by name when asked for. It borrows the chunk's bytes, and belongs to one thread. */
typedef struct _FiresideJfrChunk FiresideJfrChunk;
typedef struct _FiresideJfrType FiresideJfrType;

#define FIRESIDE_JFR_HEADER_SIZE 68

typedef struct
{
  const FiresideJfrType *type; /* NULL for a value that is null or not there */
  FiresideCursor at;
  guint32 constant; /* numbers the chunk's pooled values; FIRESIDE_NONE for other values */
} FiresideJfrValue;

/* Returns NULL if the chunk has no usable metadata. */
FiresideJfrChunk *fireside_jfr_chunk_new (FiresideSpan bytes);
void fireside_jfr_chunk_free (FiresideJfrChunk *self);

gboolean fireside_jfr_chunk_is_damaged (FiresideJfrChunk *self);

/* Returns when the chunk began, in nanoseconds from 1970. */
gint64 fireside_jfr_chunk_get_start (FiresideJfrChunk *self);

/* These functions return NULL if the chunk has no such type. */
const FiresideJfrType *fireside_jfr_chunk_find_type (FiresideJfrChunk *self, const char *name);
const FiresideJfrType *fireside_jfr_chunk_get_type (FiresideJfrChunk *self, guint64 id);

/* Gives the events in the file's order. After returning FALSE, it starts again with the first. */
gboolean fireside_jfr_chunk_next_event (FiresideJfrChunk *self, FiresideJfrValue *event);

/* Returns the chunk's jdk.ActiveSetting events, as FiresideJfrValue. In the file, a setting may
 * come after the samples that it describes. */
const GArray *fireside_jfr_chunk_get_settings (FiresideJfrChunk *self);

/* Converts ticks to nanoseconds, which for a point in time count from 1970. */
gint64 fireside_jfr_chunk_to_time (FiresideJfrChunk *self, gint64 ticks, gboolean is_duration);

/* Returns a field of @object, or the first item of an array. @n_items, if given, gets its length.
 */
FiresideJfrValue fireside_jfr_get (FiresideJfrChunk *self,
                                   FiresideJfrValue object,
                                   const char *field,
                                   guint64 *n_items);

/* Moves on to the next item of an array whose items are not pooled. */
void fireside_jfr_advance (FiresideJfrValue *item);

/* Returns FIRESIDE_UNKNOWN unless the field is a whole number or a boolean. */
gint64 fireside_jfr_get_integer (FiresideJfrChunk *self,
                                 FiresideJfrValue object,
                                 const char *field);

/* Returns when @event began, in nanoseconds from 1970; or FIRESIDE_UNKNOWN. */
gint64 fireside_jfr_get_start (FiresideJfrChunk *self, FiresideJfrValue event);

/* Returns a copy of a field that is a string, or a wrapper of one such as a symbol. Any other field
 * gives an empty string. */
char *fireside_jfr_get_text (FiresideJfrChunk *self, FiresideJfrValue object, const char *field);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideJfrChunk, fireside_jfr_chunk_free)
