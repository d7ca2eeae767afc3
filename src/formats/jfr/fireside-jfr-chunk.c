/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/jfr/fireside-jfr-chunk.h"

#include "base/fireside-id-map.h"

/* Real types and metadata nest a few levels. */
#define MAX_NESTING 16

enum
{
  EVENT_METADATA,
  EVENT_CHECKPOINT,
};

enum
{
  STRING_NULL,
  STRING_EMPTY,
  STRING_POOLED,
  STRING_UTF8,
  STRING_UTF16,
  STRING_LATIN1,
};

typedef enum
{
  ENCODING_FIELDS,
  ENCODING_BYTE,
  ENCODING_INT,
  ENCODING_LONG,
  ENCODING_FLOAT,
  ENCODING_DOUBLE,
  ENCODING_STRING,
} Encoding;

typedef struct
{
  const char *name;
  guint64 type_id;
  const FiresideJfrType *type;
  gboolean is_pooled;
  gboolean is_array;
} Field;

struct _FiresideJfrType
{
  const char *name;
  guint64 id;
  Encoding encoding;
  GArray *fields;
  FiresideIdMap pool;
};

struct _FiresideJfrChunk
{
  FiresideSpan bytes;
  FiresideCursor all_events;
  FiresideCursor events; /* the events that have not been given yet */
  gboolean is_damaged;
  gint64 start_time;
  gint64 start_ticks;
  double nanoseconds_per_tick;

  GPtrArray *names; /* the metadata's strings */
  GPtrArray *types;
  FiresideIdMap type_ids;
  GArray *constants; /* a pointer to the first byte of each pooled value */
  GArray *settings;
};

static inline guint64
read_number (FiresideCursor *cursor)
{
  return fireside_cursor_read_varint (cursor, 9);
}

/* Reads a number of items. Every item takes at least a byte, so a count beyond the remaining bytes
 * is damage. */
static guint64
read_count (FiresideCursor *cursor)
{
  guint64 count = read_number (cursor);

  if (count > cursor->rest.length)
    fireside_cursor_fail (cursor);
  return cursor->failed ? 0 : count;
}

static void
append_converted (FiresideSpan bytes, const char *charset, GString *text)
{
  g_autofree char *converted =
      g_convert (bytes.data, (gssize) bytes.length, "UTF-8", charset, NULL, NULL, NULL);

  g_string_append (text, converted != NULL ? converted : "\357\277\275");
}

/* Appends a string to @text, if given. For a string in the pool, sets @key and returns TRUE. */
static gboolean
read_string (FiresideCursor *cursor, GString *text, guint64 *key)
{
  guint64 tag = fireside_cursor_read (cursor, 1);
  g_autoptr (GString) units = NULL;
  FiresideSpan bytes;

  if (tag == STRING_POOLED)
    {
      *key = read_number (cursor);
    }
  else if (tag == STRING_UTF16)
    {
      units = g_string_new (NULL);
      for (guint64 n = read_count (cursor); n > 0; n--)
        g_string_append_len (units,
                             (const char *) &(guint16){ GUINT16_TO_LE (read_number (cursor)) }, 2);
      if (text != NULL)
        append_converted (fireside_span_of (units), "UTF-16LE", text);
    }
  else if (tag == STRING_UTF8 || tag == STRING_LATIN1)
    {
      bytes = fireside_cursor_take (cursor, read_count (cursor));
      if (text != NULL && tag == STRING_LATIN1)
        append_converted (bytes, "ISO-8859-1", text);
      else if (text != NULL)
        g_string_append_len (text, bytes.data, (gssize) bytes.length);
    }
  else if (tag > STRING_EMPTY)
    {
      fireside_cursor_fail (cursor);
    }
  return tag == STRING_POOLED;
}

static void skip_items (const Field *field, FiresideCursor *cursor, guint depth);

/* NOLINTBEGIN(misc-no-recursion): MAX_NESTING bounds it. */

/* Nearly every field is one number, which is skipped without a call. */
static inline void
skip_field (const Field *field, FiresideCursor *cursor, guint depth)
{
  if (!field->is_array
      && (field->is_pooled
          || (field->type != NULL
              && (field->type->encoding == ENCODING_INT
                  || field->type->encoding == ENCODING_LONG))))
    read_number (cursor);
  else
    skip_items (field, cursor, depth);
}

static void
skip_value (const FiresideJfrType *type, FiresideCursor *cursor, guint depth)
{
  guint64 key;

  if (type == NULL || depth > MAX_NESTING
      || (type->encoding == ENCODING_FIELDS && type->fields->len == 0))
    fireside_cursor_fail (cursor);
  else if (type->encoding == ENCODING_INT || type->encoding == ENCODING_LONG)
    read_number (cursor);
  else if (type->encoding == ENCODING_STRING)
    read_string (cursor, NULL, &key);
  else if (type->encoding == ENCODING_BYTE)
    fireside_cursor_take (cursor, 1);
  else if (type->encoding != ENCODING_FIELDS)
    fireside_cursor_take (cursor, type->encoding == ENCODING_FLOAT ? 4 : 8);
  else
    for (guint i = 0; i < type->fields->len && !cursor->failed; i++)
      skip_field (&g_array_index (type->fields, Field, i), cursor, depth + 1);
}

static void
skip_items (const Field *field, FiresideCursor *cursor, guint depth)
{
  for (guint64 n = field->is_array ? read_count (cursor) : 1; n > 0 && !cursor->failed; n--)
    if (field->is_pooled)
      read_number (cursor);
    else
      skip_value (field->type, cursor, depth);
}
/* NOLINTEND(misc-no-recursion) */

static const char *
read_name (FiresideJfrChunk *self, FiresideCursor *cursor)
{
  guint64 index = read_number (cursor);

  return index < self->names->len ? self->names->pdata[index] : "";
}

static FiresideJfrType *
add_type (FiresideJfrChunk *self, const char *name, guint64 id)
{
  static const struct
  {
    const char *name;
    Encoding encoding;
  } primitives[] = {
    { "boolean", ENCODING_BYTE },
    { "byte", ENCODING_BYTE },
    { "char", ENCODING_INT },
    { "short", ENCODING_INT },
    { "int", ENCODING_INT },
    { "long", ENCODING_LONG },
    { "float", ENCODING_FLOAT },
    { "double", ENCODING_DOUBLE },
    { "java.lang.String", ENCODING_STRING },
  };
  FiresideJfrType *type = g_new0 (FiresideJfrType, 1);

  type->name = name;
  type->id = id;
  type->fields = g_array_new (FALSE, FALSE, sizeof (Field));
  for (guint i = 0; i < G_N_ELEMENTS (primitives); i++)
    if (g_str_equal (name, primitives[i].name))
      type->encoding = primitives[i].encoding;

  fireside_id_map_set (&self->type_ids, id, self->types->len);
  g_ptr_array_add (self->types, type);
  return type;
}

/* A class and a field have their names and ids in attributes. */
static Field
read_attributes (FiresideJfrChunk *self, FiresideCursor *cursor)
{
  Field field = { "" };

  for (guint64 n = read_count (cursor); n > 0; n--)
    {
      const char *key = read_name (self, cursor);
      const char *value = read_name (self, cursor);

      if (g_str_equal (key, "name"))
        field.name = value;
      else if (g_str_equal (key, "id") || g_str_equal (key, "class"))
        field.type_id = g_ascii_strtoull (value, NULL, 10);
      else if (g_str_equal (key, "constantPool"))
        field.is_pooled = g_str_equal (value, "true");
      else if (g_str_equal (key, "dimension"))
        field.is_array = g_str_equal (value, "1");
    }
  return field;
}

static void
read_elements (FiresideJfrChunk *self, FiresideCursor *cursor)
{
  FiresideJfrType *type = NULL;

  /* Each element is followed by its children, so a field belongs to the latest class. */
  for (guint64 n_left = 1; n_left > 0 && !cursor->failed; n_left--)
    {
      const char *element = read_name (self, cursor);
      Field field = read_attributes (self, cursor);

      if (g_str_equal (element, "class"))
        type = add_type (self, field.name, field.type_id);
      else if (g_str_equal (element, "field") && type != NULL)
        g_array_append_val (type->fields, field);
      n_left += read_count (cursor);
    }
}

static FiresideJfrType *
get_type (FiresideJfrChunk *self, guint64 id)
{
  guint32 index = fireside_id_map_get (&self->type_ids, id);

  return index != FIRESIDE_NONE ? self->types->pdata[index] : NULL;
}

/* An event's size includes itself. */
static gboolean
next_event (FiresideCursor *events, guint64 *type_id, FiresideCursor *payload)
{
  FiresideCursor size = *events;

  if (!fireside_cursor_has_more (events))
    return FALSE;

  *payload = fireside_cursor_split (events, read_number (&size));
  read_number (payload);
  *type_id = read_number (payload);
  if (payload->failed)
    fireside_cursor_fail (events);
  return !payload->failed;
}

static gboolean
read_metadata (FiresideJfrChunk *self, guint64 offset)
{
  FiresideCursor events = fireside_cursor (self->bytes);
  FiresideCursor cursor;
  guint64 id;

  fireside_cursor_take (&events, offset);
  if (offset < FIRESIDE_JFR_HEADER_SIZE || !next_event (&events, &id, &cursor)
      || id != EVENT_METADATA)
    return FALSE;

  /* The event's start, its duration and its own id are of no use here. */
  for (guint i = 0; i < 3; i++)
    read_number (&cursor);

  for (guint64 n = read_count (&cursor); n > 0; n--)
    {
      GString *name = g_string_new (NULL);

      read_string (&cursor, name, &id);
      g_ptr_array_add (self->names, g_string_free (name, FALSE));
    }
  read_elements (self, &cursor);

  for (guint i = 0; i < self->types->len; i++)
    {
      GArray *fields = ((FiresideJfrType *) self->types->pdata[i])->fields;

      for (guint n = 0; n < fields->len; n++)
        g_array_index (fields, Field, n).type =
            get_type (self, g_array_index (fields, Field, n).type_id);
    }
  return !cursor.failed;
}

static void
read_checkpoint (FiresideJfrChunk *self, FiresideCursor cursor)
{
  /* The pools follow a start, a duration, the distance to the previous checkpoint, and flags. */
  for (guint i = 0; i < 3; i++)
    read_number (&cursor);
  fireside_cursor_take (&cursor, 1);

  for (guint64 n_pools = read_count (&cursor); n_pools > 0 && !cursor.failed; n_pools--)
    {
      FiresideJfrType *type = get_type (self, read_number (&cursor));

      for (guint64 n = read_count (&cursor); n > 0 && !cursor.failed; n--)
        {
          guint64 key = read_number (&cursor);
          const char *start = cursor.rest.data;

          skip_value (type, &cursor, 0);
          if (type == NULL || cursor.failed)
            break;
          fireside_id_map_set (&type->pool, key, self->constants->len);
          g_array_append_val (self->constants, start);
        }
    }
  self->is_damaged |= cursor.failed;
}

static void
free_type (gpointer data)
{
  FiresideJfrType *type = data;

  g_array_unref (type->fields);
  fireside_id_map_clear (&type->pool);
  g_free (type);
}

FiresideJfrChunk *
fireside_jfr_chunk_new (FiresideSpan bytes)
{
  g_autoptr (FiresideJfrChunk) self = g_new0 (FiresideJfrChunk, 1);
  FiresideCursor cursor = { bytes, TRUE };
  FiresideCursor payload;
  const FiresideJfrType *setting_type;
  guint64 metadata, id;

  self->bytes = bytes;
  self->names = g_ptr_array_new_with_free_func (g_free);
  self->types = g_ptr_array_new_with_free_func (free_type);
  self->constants = g_array_new (FALSE, FALSE, sizeof (const char *));
  self->settings = g_array_new (FALSE, FALSE, sizeof (FiresideJfrValue));

  fireside_cursor_take (&cursor, 24);
  metadata = fireside_cursor_read (&cursor, 8);
  self->start_time = (gint64) fireside_cursor_read (&cursor, 8);
  fireside_cursor_take (&cursor, 8);
  self->start_ticks = (gint64) fireside_cursor_read (&cursor, 8);
  self->nanoseconds_per_tick = 1e9 / (double) fireside_cursor_read (&cursor, 8);
  fireside_cursor_take (&cursor, 4);
  self->events = self->all_events = cursor;
  if (!read_metadata (self, metadata))
    return NULL;

  setting_type = fireside_jfr_chunk_find_type (self, "jdk.ActiveSetting");
  while (next_event (&cursor, &id, &payload))
    if (id == EVENT_CHECKPOINT)
      read_checkpoint (self, payload);
    else if (id != EVENT_METADATA && setting_type != NULL && id == setting_type->id)
      g_array_append_vals (self->settings,
                           &(FiresideJfrValue){ setting_type, payload, FIRESIDE_NONE }, 1);
  self->is_damaged |= cursor.failed;
  return g_steal_pointer (&self);
}

void
fireside_jfr_chunk_free (FiresideJfrChunk *self)
{
  g_ptr_array_unref (self->names);
  g_ptr_array_unref (self->types);
  fireside_id_map_clear (&self->type_ids);
  g_array_unref (self->constants);
  g_array_unref (self->settings);
  g_free (self);
}

gboolean
fireside_jfr_chunk_is_damaged (FiresideJfrChunk *self)
{
  return self->is_damaged;
}

gint64
fireside_jfr_chunk_get_start (FiresideJfrChunk *self)
{
  return self->start_time;
}

const FiresideJfrType *
fireside_jfr_chunk_find_type (FiresideJfrChunk *self, const char *name)
{
  for (guint i = 0; i < self->types->len; i++)
    if (g_str_equal (((FiresideJfrType *) self->types->pdata[i])->name, name))
      return self->types->pdata[i];
  return NULL;
}

const FiresideJfrType *
fireside_jfr_chunk_get_type (FiresideJfrChunk *self, guint64 id)
{
  return get_type (self, id);
}

const GArray *
fireside_jfr_chunk_get_settings (FiresideJfrChunk *self)
{
  return self->settings;
}

gboolean
fireside_jfr_chunk_next_event (FiresideJfrChunk *self, FiresideJfrValue *event)
{
  guint64 id;

  if (!next_event (&self->events, &id, &event->at))
    {
      self->events = self->all_events;
      return FALSE;
    }

  event->type = id > EVENT_CHECKPOINT ? get_type (self, id) : NULL;
  event->constant = FIRESIDE_NONE;
  return TRUE;
}

gint64
fireside_jfr_chunk_to_time (FiresideJfrChunk *self, gint64 ticks, gboolean is_duration)
{
  if (ticks == FIRESIDE_UNKNOWN
      || __builtin_sub_overflow (ticks, is_duration ? 0 : self->start_ticks, &ticks))
    return FIRESIDE_UNKNOWN;
  return fireside_cost_add (
      is_duration ? 0 : self->start_time,
      fireside_cost_from_double ((double) ticks * self->nanoseconds_per_tick, 0));
}

static inline FiresideJfrValue
get_constant (FiresideJfrChunk *self, const FiresideJfrType *type, guint64 key)
{
  guint32 constant = type != NULL ? fireside_id_map_get (&type->pool, key) : FIRESIDE_NONE;

  if (constant == FIRESIDE_NONE)
    return (FiresideJfrValue){ NULL, fireside_cursor (FIRESIDE_NO_SPAN), FIRESIDE_NONE };
  return (FiresideJfrValue){ type,
                             fireside_cursor (fireside_span_between (
                                 g_array_index (self->constants, const char *, constant),
                                 fireside_span_end (self->bytes))),
                             constant };
}

FiresideJfrValue
fireside_jfr_get (FiresideJfrChunk *self,
                  FiresideJfrValue object,
                  const char *field,
                  guint64 *n_items)
{
  if (n_items != NULL)
    *n_items = 0;

  for (guint i = 0; object.type != NULL && i < object.type->fields->len; i++)
    {
      const Field *found = &g_array_index (object.type->fields, Field, i);
      guint64 count;

      if (*found->name != *field || !g_str_equal (found->name, field))
        {
          skip_field (found, &object.at, 0);
          continue;
        }

      count = found->is_array ? read_count (&object.at) : 1;
      if (n_items != NULL)
        *n_items = count;
      if (found->is_pooled)
        return get_constant (self, found->type, read_number (&object.at));
      return (FiresideJfrValue){ found->type, object.at, FIRESIDE_NONE };
    }
  return get_constant (self, NULL, 0);
}

void
fireside_jfr_advance (FiresideJfrValue *item)
{
  skip_value (item->type, &item->at, 0);
}

gint64
fireside_jfr_get_integer (FiresideJfrChunk *self, FiresideJfrValue object, const char *field)
{
  FiresideJfrValue value = fireside_jfr_get (self, object, field, NULL);
  Encoding encoding = value.type != NULL ? value.type->encoding : ENCODING_FIELDS;
  guint64 number =
      encoding == ENCODING_BYTE ? fireside_cursor_read (&value.at, 1) : read_number (&value.at);

  if (value.at.failed || encoding < ENCODING_BYTE || encoding > ENCODING_LONG)
    return FIRESIDE_UNKNOWN;
  return encoding == ENCODING_INT ? (gint32) number : (gint64) number;
}

gint64
fireside_jfr_get_start (FiresideJfrChunk *self, FiresideJfrValue event)
{
  return fireside_jfr_chunk_to_time (self, fireside_jfr_get_integer (self, event, "startTime"),
                                     FALSE);
}

char *
fireside_jfr_get_text (FiresideJfrChunk *self, FiresideJfrValue object, const char *field)
{
  GString *text = g_string_new (NULL);
  FiresideJfrValue value = fireside_jfr_get (self, object, field, NULL);
  guint64 key;

  if (value.type != NULL && value.type->fields->len == 1)
    value = fireside_jfr_get (self, value, g_array_index (value.type->fields, Field, 0).name, NULL);

  if (value.type != NULL && value.type->encoding == ENCODING_STRING
      && read_string (&value.at, text, &key))
    {
      value = get_constant (self, value.type, key);
      read_string (&value.at, text, &key);
    }
  return g_string_free (text, FALSE);
}
