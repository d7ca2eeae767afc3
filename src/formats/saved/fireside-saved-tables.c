/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/saved/fireside-saved-tables.h"

#include "model/fireside-builder-private.h"

#define MAX_VARINT_SIZE 10

static FiresideCursor
take_block (FiresideCursor *cursor)
{
  return fireside_cursor_split (cursor, fireside_cursor_read (cursor, sizeof (guint64)));
}

FiresideSpan
fireside_saved_peek_section (FiresideCursor *body, const char *wanted)
{
  for (;;)
    {
      FiresideCursor next = *body;
      FiresideSpan tag = fireside_cursor_take (&next, FIRESIDE_SAVED_TAG_SIZE);

      if (tag.length == 0 || !g_ascii_islower (*tag.data) || fireside_span_is (tag, wanted))
        return tag;
      take_block (&next);
      *body = next;
    }
}

FiresideCursor
fireside_saved_take_section (FiresideCursor *body, const char *tag)
{
  if (!fireside_span_is (fireside_saved_peek_section (body, tag), tag))
    fireside_cursor_fail (body);
  fireside_cursor_take (body, FIRESIDE_SAVED_TAG_SIZE);
  return take_block (body);
}

FiresideSavedTables
fireside_saved_tables_begin (FiresideInput *input, FiresideCursor *body)
{
  FiresideSavedTables self = { input, fireside_input_add_run (input), body, g_ptr_array_new () };
  FiresideCursor section = fireside_saved_take_section (body, FIRESIDE_SAVED_TEXTS);

  g_ptr_array_add (self.texts, NULL);
  while (fireside_cursor_has_more (&section)
         && fireside_saved_tables_require (
             &self, self.texts->len < G_MAXINT32
                        && fireside_input_may_hold (input, 8 * sizeof (char *) * self.texts->len)))
    g_ptr_array_add (
        self.texts,
        (gpointer) (fireside_builder_intern (self.builder, fireside_cursor_read_string (&section))
                        ?: ""));
  return self;
}

void
fireside_saved_tables_clear (FiresideSavedTables *self)
{
  g_ptr_array_unref (self->texts);
}

static gboolean
set_text (const FiresideSavedTables *self, const FiresideField *field, gpointer at, guint64 value)
{
  const char *text = value < self->texts->len ? self->texts->pdata[value] : NULL;

  if (text == NULL && (value != 0 || !field->is_optional))
    return FALSE;

  if (field->type == FIRESIDE_FIELD_WORD)
    {
      for (guint32 *word = at; field->words[*word] != NULL; (*word)++)
        if (g_strcmp0 (field->words[*word], text) == 0)
          return TRUE;
      return FALSE;
    }

  /* In a profile, a string that is optional is never empty. */
  if (field->type == FIRESIDE_FIELD_SPAN)
    *(FiresideSpan *) at = fireside_span (text);
  else if (!field->is_optional || g_strcmp0 (text, "") != 0)
    *(const char **) at = text;
  return TRUE;
}

/* Returns whether the field may have that value. */
static inline gboolean
set_value (const FiresideSavedTables *self, const FiresideField *field, gpointer at, guint64 value)
{
  switch (field->type)
    {
    case FIRESIDE_FIELD_32_BITS:
      *(guint32 *) at = (guint32) value;
      return value <= G_MAXUINT32;
    case FIRESIDE_FIELD_64_BITS:
      memcpy (at, &value, sizeof value);
      return TRUE;
    case FIRESIDE_FIELD_FLAG:
      *(guint32 *) at |= value != 0 ? MAX (field->detail, TRUE) : 0;
      return value <= 1;
    case FIRESIDE_FIELD_ID:
      *(guint32 *) at = (guint32) value - (field->is_optional ? 1 : 0);
      return value < (guint64) self->n_ids[field->detail] + (field->is_optional ? 1 : 0);
    case FIRESIDE_FIELD_WORD:
    case FIRESIDE_FIELD_TEXT:
    case FIRESIDE_FIELD_SPAN:
    default:
      return set_text (self, field, at, value);
    }
}

static gboolean
read_column (const FiresideSavedTables *self,
             const FiresideField *field,
             FiresideCursor column,
             GArray *rows,
             guint first)
{
  gsize row_size = g_array_get_element_size (rows);
  guint64 has_steps = fireside_cursor_read (&column, 1);
  guint64 value = 0;

  for (gsize i = first; i < rows->len; i++)
    {
      guint64 step = fireside_cursor_read_varint (&column, MAX_VARINT_SIZE);

      value = (has_steps ? value : 0) + (step >> 1 ^ (0 - (step & 1)));
      if (!set_value (self, field, rows->data + i * row_size + field->offset, value))
        return FALSE;
    }
  return has_steps <= 1 && !column.failed && !fireside_cursor_has_more (&column);
}

void
fireside_saved_tables_append (FiresideSavedTables *self, FiresideSavedTable table, GArray *rows)
{
  const FiresideSavedLayout *layout = fireside_saved_get_layout (table);
  FiresideCursor section = fireside_saved_take_section (self->body, layout->tag);
  gsize n_rows = fireside_cursor_read (&section, sizeof (guint32));
  guint first = rows->len;

  /* Each value takes at least a byte, which bounds the rows that a small file can ask for. */
  if (!fireside_saved_tables_require (
          self, n_rows < G_MAXINT32 && n_rows <= section.rest.length / layout->n_fields
                    && fireside_input_may_hold (self->input, n_rows * layout->row_size)))
    return;

  self->n_ids[table] = layout->first_id + (guint32) n_rows;
  g_array_set_size (rows, first + (guint) n_rows);
  if (n_rows > 0)
    memset (rows->data + (gsize) first * layout->row_size, 0, n_rows * layout->row_size);

  for (guint i = 0; i < layout->n_fields; i++)
    if (!fireside_saved_tables_require (
            self, read_column (self, &layout->fields[i], take_block (&section), rows, first)))
      {
        g_array_set_size (rows, first);
        return;
      }
}

GArray *
fireside_saved_tables_read (FiresideSavedTables *self, FiresideSavedTable table)
{
  GArray *rows = g_array_new (FALSE, FALSE, fireside_saved_get_layout (table)->row_size);

  fireside_saved_tables_append (self, table, rows);
  return rows;
}
