/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "render/fireside-text-table.h"

/* Deeper rows give their depth as a number, or a deep stack would print quadratic text. */
#define MAX_INDENT 100

struct _FiresideTextTable
{
  GByteArray *align_right; /* a flag per column */
  GPtrArray *cells;        /* starting with the titles; NULL where empty */
};

FiresideTextTable *
fireside_text_table_new (void)
{
  FiresideTextTable *self = g_new0 (FiresideTextTable, 1);

  self->align_right = g_byte_array_new ();
  self->cells = g_ptr_array_new_with_free_func (g_free);
  return self;
}

void
fireside_text_table_free (FiresideTextTable *self)
{
  g_byte_array_unref (self->align_right);
  g_ptr_array_unref (self->cells);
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
  g_ptr_array_add (self->cells, text);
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

void
fireside_text_table_add_row (
    FiresideTextTable *self, FiresideSheet *sheet, guint32 row, guint depth, const char *suffix)
{
  g_auto (FiresideValue) name = fireside_sheet_get_value (sheet, row, 0, FIRESIDE_NUMBERS_LOCAL);
  g_autofree char *level =
      depth > MAX_INDENT ? g_strdup_printf ("[%u] ", depth + 1) : g_strdup ("");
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

  fireside_text_table_add_cell (self,
                                g_strdup_printf ("%*s%s%s%s", 2 * (int) MIN (depth, MAX_INDENT), "",
                                                 level, name.text, suffix));
}

static int
count_terminal_cells (const char *text)
{
  int width = 0;

  for (; text != NULL && *text != '\0'; text = g_utf8_next_char (text))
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

static void
append_spaces (GString *text, int n_spaces)
{
  for (int i = 0; i < n_spaces; i++)
    g_string_append_c (text, ' ');
}

char *
fireside_text_table_to_string (FiresideTextTable *self)
{
  guint n_columns = self->align_right->len;
  g_autofree int *widths = g_new0 (int, n_columns);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < self->cells->len; i++)
    {
      int width =
          is_padded (self, i % n_columns) ? count_terminal_cells (self->cells->pdata[i]) : 0;

      widths[i % n_columns] = MAX (widths[i % n_columns], width);
    }

  for (guint i = 0; i < self->cells->len; i++)
    {
      guint column = i % n_columns;
      const char *cell = self->cells->pdata[i];
      gboolean is_last = column + 1 == n_columns;
      int padding = is_padded (self, column) ? widths[column] - count_terminal_cells (cell) : 0;

      append_spaces (text, self->align_right->data[column] ? padding : 0);
      if (cell != NULL)
        g_string_append (text, cell);
      append_spaces (text, (self->align_right->data[column] ? 0 : padding) + (is_last ? 0 : 2));
      if (is_last)
        g_string_append_c (text, '\n');
    }
  return g_string_free (text, FALSE);
}
