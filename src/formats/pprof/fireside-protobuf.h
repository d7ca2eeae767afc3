/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "io/fireside-cursor.h"

/* Reads protobuf's wire format from a cursor. */

typedef enum
{
  FIRESIDE_WIRE_VARINT = 0,
  FIRESIDE_WIRE_FIXED64 = 1,
  FIRESIDE_WIRE_BYTES = 2,
  FIRESIDE_WIRE_FIXED32 = 5,
} FiresideWireType;

typedef struct
{
  guint64 number;
  FiresideWireType type;
  guint64 value; /* or the length of the bytes, even if they are not all there */
  FiresideSpan bytes;
} FiresideProtoField;

static inline guint64
fireside_protobuf_read_varint (FiresideCursor *cursor)
{
  if (fireside_cursor_has_more (cursor) && (guint8) *cursor->rest.data < 0x80)
    return fireside_cursor_read (cursor, 1);
  return fireside_cursor_read_varint (cursor, 10);
}

/* Reads a number of a packed list. Their lengths differ at random, so those of up to four bytes are
 * decoded without a branch for each byte. */
static inline guint64
fireside_protobuf_read_packed (FiresideCursor *packed)
{
  FiresideCursor ahead = *packed;
  guint32 bytes = (guint32) fireside_cursor_read (&ahead, 4);
  guint32 ends = ~bytes & 0x80808080;

  if (ahead.failed || ends == 0)
    return fireside_protobuf_read_varint (packed);

  fireside_cursor_take (packed, (guint) __builtin_ctz (ends) / 8 + 1);
  bytes &= ends ^ (ends - 1);
  return (bytes & 0x7f) | (bytes >> 1 & 0x7f << 7) | (bytes >> 2 & 0x7f << 14)
         | (bytes >> 3 & 0x7f << 21);
}

/* Returns FALSE at the end of @message, or at damage, which fails the cursor. */
G_ALWAYS_INLINE static inline gboolean
fireside_protobuf_next (FiresideCursor *message, FiresideProtoField *field)
{
  guint64 key;

  if (!fireside_cursor_has_more (message))
    return FALSE;

  key = fireside_protobuf_read_varint (message);
  *field = (FiresideProtoField){ key >> 3, key & 7, 0, FIRESIDE_NO_SPAN };
  if (field->type == FIRESIDE_WIRE_VARINT || field->type == FIRESIDE_WIRE_BYTES)
    field->value = fireside_protobuf_read_varint (message);
  else if (field->type == FIRESIDE_WIRE_FIXED64 || field->type == FIRESIDE_WIRE_FIXED32)
    field->value = fireside_cursor_read (message, field->type == FIRESIDE_WIRE_FIXED64 ? 8 : 4);
  else
    fireside_cursor_fail (message);

  if (field->type == FIRESIDE_WIRE_BYTES)
    field->bytes = fireside_cursor_take (message, field->value);
  return !message->failed;
}

/* Puts @field into @values, by its number, if it is a plain number that has a place there. */
static inline void
fireside_protobuf_keep_number (const FiresideProtoField *field, guint64 *values, guint n_values)
{
  if (field->number < n_values && field->type == FIRESIDE_WIRE_VARINT)
    values[field->number] = field->value;
}

/* Sets @values, by field number, from a message of plain numbers. Returns FALSE at damage. */
static inline gboolean
fireside_protobuf_read_numbers (FiresideSpan bytes, guint64 *values, guint n_values)
{
  FiresideCursor message = fireside_cursor (bytes);
  FiresideProtoField field;

  memset (values, 0, n_values * sizeof *values);
  while (fireside_protobuf_next (&message, &field))
    fireside_protobuf_keep_number (&field, values, n_values);
  return !message.failed;
}

/* Appends a repeated number, packed or not, to an array of guint64. */
static inline void
fireside_protobuf_append_numbers (const FiresideProtoField *field, GArray *numbers)
{
  FiresideCursor packed = fireside_cursor (field->bytes);
  guint length = numbers->len;

  g_array_set_size (numbers, length + (guint) field->bytes.length + 1);
  if (field->type == FIRESIDE_WIRE_VARINT)
    g_array_index (numbers, guint64, length++) = field->value;
  while (fireside_cursor_has_more (&packed))
    g_array_index (numbers, guint64, length++) = fireside_protobuf_read_packed (&packed);
  g_array_set_size (numbers, length);
}
