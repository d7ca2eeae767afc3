/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/common/fireside-printed-table.h"

#define MAX_COLUMNS 1024
#define MAX_FIGURE_LENGTH 64
#define BLANKS ' '

typedef struct
{
  char *title;
  char *unit;  /* or NULL */
  gsize start; /* where its dashes lie, in characters */
  gsize end;
} Column;

struct _FiresidePrintedTable
{
  FiresideInput *input; /* NULL while a head is being recognised */
  FiresideSpan head;
  const FiresideHeading *heading;

  GArray *columns; /* empty outside a table */
  char delimiter;
  gboolean has_dashes;
  gboolean has_rows;
  gboolean follows_gap;

  GArray *cells; /* FiresideSpan */
  GString *unquoted;
  guint indentation;
};

static gboolean
is_one_of (char c, const char *set)
{
  return c != '\0' && strchr (set, c) != NULL;
}

static Column *
get_column (FiresidePrintedTable *self, guint column)
{
  return &g_array_index (self->columns, Column, column);
}

static void
clear_column (gpointer data)
{
  Column *column = data;

  g_free (column->title);
  g_free (column->unit);
}

FiresidePrintedTable *
fireside_printed_table_new (FiresideInput *input, const FiresideHeading *heading)
{
  FiresidePrintedTable *self = g_new0 (FiresidePrintedTable, 1);

  self->input = input;
  self->heading = heading;
  self->columns = g_array_new (FALSE, FALSE, sizeof (Column));
  g_array_set_clear_func (self->columns, clear_column);
  self->cells = g_array_new (FALSE, FALSE, sizeof (FiresideSpan));
  self->unquoted = g_string_new (NULL);
  return self;
}

void
fireside_printed_table_free (FiresidePrintedTable *self)
{
  g_array_unref (self->columns);
  g_array_unref (self->cells);
  g_string_free (self->unquoted, TRUE);
  g_free (self);
}

FiresideSpan
fireside_printed_table_get_text (FiresidePrintedTable *self, guint32 column)
{
  return column < self->cells->len ? g_array_index (self->cells, FiresideSpan, column)
                                   : FIRESIDE_NO_SPAN;
}

guint
fireside_printed_table_get_indentation (FiresidePrintedTable *self)
{
  return self->indentation;
}

static void
add_cell (FiresidePrintedTable *self, FiresideSpan cell)
{
  cell = fireside_span_trim (cell);
  g_array_append_val (self->cells, cell);
}

static void
cut_by_delimiter (FiresidePrintedTable *self, FiresideSpan line, char delimiter)
{
  /* The buffer gets all its room now, because cells point into it. */
  g_string_set_size (self->unquoted, line.length);
  g_string_truncate (self->unquoted, 0);

  for (gboolean has_more = TRUE; has_more && self->cells->len < MAX_COLUMNS;)
    {
      gsize start = self->unquoted->len;
      FiresideSpan bare = FIRESIDE_NO_SPAN;

      while (fireside_span_strip_prefix (&line, " "))
        continue;
      fireside_span_take_quoted (&line, self->unquoted);
      has_more = memchr (line.data, delimiter, line.length) != NULL;
      fireside_span_next (&line, delimiter, &bare);
      g_string_append_len (self->unquoted, bare.data, (gssize) bare.length);
      add_cell (self, (FiresideSpan){ self->unquoted->str + start, self->unquoted->len - start });
    }
}

/* The last of @n_cells takes the rest of the line. */
static void
cut_by_blanks (FiresidePrintedTable *self, FiresideSpan line, guint n_cells)
{
  while ((line = fireside_span_trim (line)).length > 0)
    {
      const char *end = fireside_span_end (line);
      const char *gap = self->cells->len + 1 < n_cells ? fireside_span_find (line, "  ") : NULL;

      add_cell (self, fireside_span_between (line.data, gap != NULL ? gap : end));
      line = fireside_span_between (gap != NULL ? gap : end, end);
    }
}

static FiresideSpan
take_characters (FiresideSpan *line, gsize count)
{
  const char *start = line->data, *at = start, *end = fireside_span_end (*line);

  for (; count > 0 && at < end; count--)
    do
      at++;
    while (at < end && ((guchar) *at & 0xc0) == 0x80);
  *line = fireside_span_between (at, end);
  return fireside_span_between (start, at);
}

/* Gives no cells if the row does not stand under the dashes. */
static void
cut_by_dashes (FiresidePrintedTable *self, FiresideSpan line)
{
  for (guint i = 0; i < self->columns->len; i++)
    {
      const Column *column = get_column (self, i);
      gsize gap = column->start - (i > 0 ? get_column (self, i - 1)->end : 0);

      if (fireside_span_trim (take_characters (&line, gap)).length > 0 || line.length == 0)
        {
          g_array_set_size (self->cells, 0);
          return;
        }
      add_cell (self, i + 1 < self->columns->len
                          ? take_characters (&line, column->end - column->start)
                          : line);
    }
}

static void
cut_row (FiresidePrintedTable *self, FiresideSpan line)
{
  FiresideSpan text = fireside_span_trim (line);

  g_array_set_size (self->cells, 0);
  if (self->delimiter != BLANKS)
    cut_by_delimiter (self, line, self->delimiter);
  else if (self->has_dashes)
    cut_by_dashes (self, line);

  if (self->cells->len == 0)
    {
      if (text.length > 0 && g_ascii_isdigit (*text.data)
          && fireside_printed_table_find (self, self->heading->group) == 0)
        add_cell (self, FIRESIDE_NO_SPAN);
      cut_by_blanks (self, line, self->columns->len);
    }

  self->indentation = 0;
  for (gsize i = 0; i < line.length && (line.data[i] == '"' || fireside_is_space (line.data[i]));
       i++)
    self->indentation += line.data[i] != '"';
}

/* Removes a unit, as in "Time (ns)", from @title and returns it. */
static FiresideSpan
take_unit (FiresideSpan *title)
{
  const char *bracket = fireside_span_find (*title, "(");
  FiresideSpan unit;

  if (bracket == NULL || !fireside_span_has_suffix (*title, ")"))
    return FIRESIDE_NO_SPAN;
  unit = fireside_span_between (bracket + 1, fireside_span_end (*title) - 1);
  if (fireside_parse_unit (unit).unit == FIRESIDE_UNIT_COUNT)
    return FIRESIDE_NO_SPAN;

  *title = fireside_span_trim (fireside_span_between (title->data, bracket));
  return unit;
}

static gboolean
is_among (FiresideSpan title, const char *titles)
{
  FiresideSpan rest = fireside_span (titles), choice;

  while (fireside_span_next (&rest, '|', &choice))
    if (fireside_span_equal (title, choice))
      return TRUE;
  return FALSE;
}

guint32
fireside_printed_table_find (FiresidePrintedTable *self, const char *titles)
{
  for (guint i = 0; i < self->columns->len; i++)
    if (is_among (fireside_span (get_column (self, i)->title), titles))
      return i;
  return FIRESIDE_NONE;
}

/* Returns what follows the first title, or 0 if @heading does not start with one of @titles. */
static char
find_delimiter (FiresideSpan heading, const char *titles)
{
  FiresideSpan rest = fireside_span (titles), title;

  while (heading.length > 0 && is_one_of (*heading.data, " \t,;\""))
    take_characters (&heading, 1);
  while (fireside_span_next (&rest, '|', &title))
    if (heading.length > title.length && memcmp (heading.data, title.data, title.length) == 0)
      {
        FiresideSpan after = { heading.data + title.length, heading.length - title.length };

        fireside_span_strip_prefix (&after, "\"");
        for (gsize i = 0; i < after.length; i++)
          if (is_one_of (after.data[i], "\t,;|"))
            return after.data[i];
          else if (after.data[i] != ' ')
            {
              if (i >= 2)
                return BLANKS;
              break;
            }
      }
  return 0;
}

static gboolean
read_heading (FiresidePrintedTable *self, FiresideSpan line)
{
  const char *glue = self->heading->glue;
  const char *glued = glue != NULL ? fireside_span_find (line, glue) : NULL;
  gboolean has_figures = FALSE;
  char delimiter;

  if (glued != NULL)
    line = fireside_span_between (glued + strlen (glue), fireside_span_end (line));
  delimiter = find_delimiter (line, self->heading->first);
  if (delimiter == 0)
    return FALSE;

  g_array_set_size (self->cells, 0);
  if (delimiter == BLANKS)
    cut_by_blanks (self, line, MAX_COLUMNS);
  else
    cut_by_delimiter (self, line, delimiter);
  while (self->cells->len > 0
         && fireside_printed_table_get_text (self, self->cells->len - 1).length == 0)
    g_array_set_size (self->cells, self->cells->len - 1);

  for (guint i = 0; i < self->cells->len; i++)
    {
      FiresideSpan title = fireside_printed_table_get_text (self, i);

      take_unit (&title);
      has_figures |= is_among (title, self->heading->figures);
    }
  if (!has_figures)
    return FALSE;

  g_array_set_size (self->columns, 0);
  for (guint i = 0; i < self->cells->len; i++)
    {
      FiresideSpan title = fireside_printed_table_get_text (self, i);
      FiresideSpan unit = take_unit (&title);
      Column column = { fireside_span_dup (title),
                        unit.length > 0 ? fireside_span_dup (unit) : NULL };

      g_array_append_val (self->columns, column);
    }
  self->delimiter = delimiter;
  self->has_dashes = self->has_rows = self->follows_gap = FALSE;
  return TRUE;
}

/* A NUL need not follow @line, so strspn() will not do. */
static gboolean
has_only (FiresideSpan line, const char *characters)
{
  for (gsize i = 0; i < line.length; i++)
    if (strchr (characters, line.data[i]) == NULL)
      return FALSE;
  return TRUE;
}

static void
read_dashes (FiresidePrintedTable *self, FiresideSpan line)
{
  FiresideSpan rest = line, run;
  guint n_runs = 0;

  for (; (run = fireside_span_take_word (&rest)).length > 0; n_runs++)
    if (n_runs < self->columns->len)
      {
        get_column (self, n_runs)->start = (gsize) (run.data - line.data);
        get_column (self, n_runs)->end = (gsize) (fireside_span_end (run) - line.data);
      }
  self->has_dashes = n_runs == self->columns->len;
}

/* nvprof's CSV has a row of units under its heading. */
static gboolean
read_units (FiresidePrintedTable *self)
{
  gboolean has_units = FALSE;

  for (guint i = 0; i < self->columns->len; i++)
    {
      FiresideSpan cell = fireside_printed_table_get_text (self, i);

      if (fireside_parse_unit (cell).unit != FIRESIDE_UNIT_COUNT)
        {
          g_free (get_column (self, i)->unit);
          get_column (self, i)->unit = fireside_span_dup (cell);
          has_units = TRUE;
        }
    }
  return has_units;
}

static gboolean
has_figure (FiresidePrintedTable *self)
{
  FiresideFigure figure;

  for (guint i = 0; i < MIN (self->cells->len, self->columns->len); i++)
    if (fireside_printed_table_get_figure (self, i, "", &figure))
      return TRUE;
  return FALSE;
}

static gboolean
fills_columns (FiresidePrintedTable *self)
{
  for (guint i = self->columns->len; i < self->cells->len; i++)
    if (fireside_printed_table_get_text (self, i).length > 0)
      return FALSE;
  return self->cells->len >= self->columns->len;
}

/* Returns FIRESIDE_TABLE_END for a line that the reader need not see. A table goes on past messages
 * and past empty lines, but not past a message after an empty line, nor past another's dashes. */
static FiresideTablePart
read_under_heading (FiresidePrintedTable *self, FiresideSpan line)
{
  gboolean follows_gap = self->follows_gap;

  self->follows_gap = has_only (line, " \t,;\"");
  if (self->follows_gap)
    return FIRESIDE_TABLE_END;

  if (has_only (line, " -"))
    {
      if (self->has_rows)
        g_array_set_size (self->columns, 0);
      else
        read_dashes (self, line);
      return FIRESIDE_TABLE_END;
    }

  cut_row (self, line);
  if (fills_columns (self) && has_figure (self))
    {
      self->has_rows = TRUE;
      return FIRESIDE_TABLE_ROW;
    }
  if (fills_columns (self) && !self->has_rows && read_units (self))
    return FIRESIDE_TABLE_END;

  if (self->cells->len > 1 && (has_figure (self) || (fills_columns (self) && !follows_gap)))
    {
      if (self->input != NULL)
        fireside_input_skip_line (self->input);
    }
  else if (follows_gap)
    g_array_set_size (self->columns, 0);
  else if (self->input != NULL && fireside_input_is_line_unfinished (self->input)
           && fireside_span_find (line, ": ") == NULL)
    fireside_input_skip_line (self->input);
  return FIRESIDE_TABLE_TEXT;
}

FiresideTablePart
fireside_printed_table_next (FiresidePrintedTable *self, FiresideSpan *line)
{
  while (self->input != NULL ? fireside_input_next_line (self->input, line)
                             : fireside_span_next (&self->head, '\n', line))
    {
      FiresideTablePart part = FIRESIDE_TABLE_TEXT;
      FiresideFigure last;

      if (read_heading (self, *line))
        return FIRESIDE_TABLE_HEADING;
      if (self->columns->len > 0)
        part = read_under_heading (self, *line);

      if (part == FIRESIDE_TABLE_ROW && self->input != NULL
          && fireside_input_is_line_unfinished (self->input)
          && fireside_printed_table_get_figure (self, self->cells->len - 1, "", &last))
        fireside_input_doubt_last_figure (self->input);
      if (part != FIRESIDE_TABLE_END)
        return part;
    }
  return FIRESIDE_TABLE_END;
}

gboolean
fireside_printed_table_recognize (const FiresideHead *head, const FiresideHeading *heading)
{
  g_autoptr (FiresidePrintedTable) self = fireside_printed_table_new (NULL, heading);
  FiresideTablePart part;
  FiresideSpan line;

  self->head = head->text;
  do
    part = fireside_printed_table_next (self, &line);
  while (part != FIRESIDE_TABLE_END && part != FIRESIDE_TABLE_ROW);
  return part == FIRESIDE_TABLE_ROW;
}

/* Profilers print numbers in their user's locale. The last point or comma is the decimal sign,
 * unless three digits follow it and either it repeats or the column has whole numbers. */
static const char *
find_decimal_sign (FiresideSpan cell, gboolean is_whole)
{
  const char *sign = NULL, *end = fireside_span_end (cell);
  guint n_digits = 0;

  for (const char *at = cell.data; at < end; at++)
    if (*at == '.' || *at == ',')
      sign = at;
  if (sign == NULL)
    return NULL;

  while (sign + n_digits + 1 < end && g_ascii_isdigit (sign[n_digits + 1]))
    n_digits++;
  if (n_digits == 3 && (is_whole || memchr (cell.data, *sign, cell.length) != sign))
    return NULL;
  return sign;
}

gboolean
fireside_printed_table_get_figure (FiresidePrintedTable *self,
                                   guint32 column,
                                   const char *unit,
                                   FiresideFigure *figure)
{
  FiresideSpan cell = fireside_printed_table_get_text (self, column);
  char text[2 * MAX_FIGURE_LENGTH];
  gsize length = 0;
  gboolean is_bare;
  const char *sign;

  if (cell.length == 0 || cell.length > MAX_FIGURE_LENGTH || !g_ascii_isdigit (*cell.data)
      || column >= self->columns->len)
    return FALSE;

  if (get_column (self, column)->unit != NULL)
    unit = get_column (self, column)->unit;
  is_bare = g_ascii_isdigit (fireside_span_end (cell)[-1]);
  sign = find_decimal_sign (cell, is_bare && (*unit == '\0' || g_str_equal (unit, "ns")));

  for (const char *at = cell.data; at < fireside_span_end (cell); at++)
    if (at == sign)
      text[length++] = '.';
    else if (!is_one_of (*at, ".,' "))
      text[length++] = *at;
  text[length] = '\0';
  if (is_bare)
    g_strlcat (text, unit, sizeof text);
  return fireside_parse_figure (fireside_span (text), figure);
}
