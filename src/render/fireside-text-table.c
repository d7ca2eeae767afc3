/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "render/fireside-text-table.h"

#include <stdio.h>

/* Deeper rows give their depth as a number, or a deep stack would print quadratic text. */
#define MAX_INDENT 100

struct _FiresideTextTable
{
  GByteArray *align_right; /* a flag per column */
  GString *cells;          /* starting with the titles, each ended by a NUL */
};

FiresideTextTable *
fireside_text_table_new (void)
{
  FiresideTextTable *self = g_new0 (FiresideTextTable, 1);

  self->align_right = g_byte_array_new ();
  self->cells = g_string_new (NULL);
  return self;
}

void
fireside_text_table_free (FiresideTextTable *self)
{
  g_byte_array_unref (self->align_right);
  g_string_free (self->cells, TRUE);
  g_free (self);
}

void
fireside_text_table_add_column (FiresideTextTable *self, const char *title, gboolean align_right)
{
  g_byte_array_append (self->align_right, &(guint8){ align_right != FALSE }, 1);
  fireside_text_table_add_cell (self, g_strdup (title));
}

void
fireside_text_table_add_cell (FiresideTextTable *self, char *text)
{
  g_string_append (self->cells, text != NULL ? text : "");
  g_string_append_c (self->cells, '\0');
  g_free (text);
}

FiresideTextTable *
fireside_text_table_new_for_sheet (FiresideSheet *sheet)
{
  FiresideTextTable *self = fireside_text_table_new ();
  guint n_fields;
  const FiresideField *fields = fireside_sheet_get_fields (sheet, &n_fields);

  for (guint i = 1; i <= n_fields; i++)
    {
      const FiresideField *field = &fields[i % n_fields];
      g_autofree char *title = fireside_field_get_title (field, " ");

      fireside_text_table_add_column (self, title, field->is_numeric);
      if (field->has_share)
        fireside_text_table_add_column (self, "", TRUE);
    }
  return self;
}

static void
append_spaces (GString *text, int n_spaces)
{
  gsize start = text->len;

  memset (g_string_set_size (text, start + (gsize) n_spaces)->str + start, ' ', (gsize) n_spaces);
}

void
fireside_text_table_add_row (
    FiresideTextTable *self, FiresideSheet *sheet, guint32 row, guint depth, const char *suffix)
{
  g_auto (FiresideValue) name = fireside_sheet_get_value (sheet, row, 0, FIRESIDE_NUMBERS_LOCAL);
  guint n_fields;
  const FiresideField *fields = fireside_sheet_get_fields (sheet, &n_fields);

  for (guint i = 1; i < n_fields; i++)
    {
      g_auto (FiresideValue) value =
          fireside_sheet_get_value (sheet, row, i, FIRESIDE_NUMBERS_LOCAL);

      fireside_text_table_add_cell (self, g_steal_pointer (&value.text));
      if (fields[i].has_share)
        fireside_text_table_add_cell (self, g_steal_pointer (&value.share));
    }

  append_spaces (self->cells, 2 * (int) MIN (depth, MAX_INDENT));
  if (depth > MAX_INDENT)
    g_string_append_printf (self->cells, "[%u] ", depth + 1);
  fireside_text_table_add_cell (self, g_strconcat (name.text, suffix, NULL));
}

static int
count_terminal_cells (const char *text)
{
  int width = 0;

  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar c = (guchar) *text < 128 ? (guchar) *text : g_utf8_get_char (text);

      width += c < 128 ? 1 : g_unichar_iszerowidth (c) ? 0 : 1 + g_unichar_iswide (c);
    }
  return width;
}

static gboolean
is_padded (FiresideTextTable *self, guint column)
{
  return self->align_right->data[column] || column + 1 < self->align_right->len;
}

/* Appends the lines to @text, which is emptied into @file after each, if that is given. */
static void
write_lines (FiresideTextTable *self, GString *text, FILE *file)
{
  const char *end = self->cells->str + self->cells->len;
  guint n_columns = self->align_right->len;
  g_autofree int *widths = g_new0 (int, n_columns);
  guint column = 0;

  for (const char *cell = self->cells->str; cell < end; cell += strlen (cell) + 1)
    {
      int width = is_padded (self, column) ? count_terminal_cells (cell) : 0;

      widths[column] = MAX (widths[column], width);
      column = (column + 1) % n_columns;
    }

  column = 0;
  for (const char *cell = self->cells->str; cell < end; cell += strlen (cell) + 1)
    {
      gboolean is_last = column + 1 == n_columns;
      int padding = is_padded (self, column) ? widths[column] - count_terminal_cells (cell) : 0;

      append_spaces (text, self->align_right->data[column] ? padding : 0);
      g_string_append (text, cell);
      append_spaces (text, (self->align_right->data[column] ? 0 : padding) + (is_last ? 0 : 2));
      column = is_last ? 0 : column + 1;
      if (is_last)
        g_string_append_c (text, '\n');
      if (is_last && file != NULL)
        {
          (void) fputs (text->str, file);
          g_string_truncate (text, 0);
        }
    }
}

char *
fireside_text_table_to_string (FiresideTextTable *self)
{
  GString *text = g_string_new (NULL);

  write_lines (self, text, NULL);
  return g_string_free (text, FALSE);
}

void
fireside_text_table_print (FiresideTextTable *self)
{
  g_autoptr (GString) line = g_string_new (NULL);

  write_lines (self, line, stdout);
}
