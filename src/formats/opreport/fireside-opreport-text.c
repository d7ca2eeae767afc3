/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds the headings and the rows in text, whether each has its own line, mail has wrapped them,
 * or a web page has run them together. */

#include "formats/opreport/fireside-opreport-text.h"

#include <glib/gi18n.h>

#include "formats/common/fireside-frame-name.h"
#include "formats/opreport/fireside-opreport-bare.h"
#include "formats/opreport/fireside-opreport-preamble.h"
#include "formats/opreport/fireside-opreport-table.h"

#define MAX_PREAMBLE_LENGTH ((gsize) 1 << 18)
#define MAX_WRAPPED_LINES 16
#define TAB_WIDTH 8

/* The counts of a summary are right-aligned in this many columns. */
#define SUMMARY_WIDTH 9

typedef struct
{
  FiresideInput *input;
  FiresideBuilder *builder;
  guint n_reports;

  FiresideOpreportTable *table; /* NULL before the first heading */
  FiresideOpreportHeading heading;
  gsize margin;       /* the heading's indentation */
  gboolean is_run_on; /* line breaks do not separate the rows */
  gboolean has_rows;
  gboolean is_after_gap; /* prose or a blank line has come since the last row */

  /* The lines since the last row, which may turn out to be a preamble and a heading. */
  GString *prose;
  gint64 first_stray;
  gint64 n_strays;

  /* A row whose end may be on the next line. */
  GString *held;
  gint64 held_line;
  guint n_wraps;
  gboolean is_held_indented;
} Reader;

static void
append_line (GString *text, FiresideSpan line)
{
  /* Quoted-printable mail ends a line that it broke, perhaps within a word, with "=". */
  gboolean is_broken = fireside_span_strip_suffix (&line, "=");

  g_string_append_len (text, line.data, (gssize) line.length);
  if (!is_broken)
    g_string_append_c (text, ' ');
}

static gsize
measure_indentation (FiresideSpan line)
{
  gsize width = 0;

  for (gsize i = 0; i < line.length && fireside_is_space (line.data[i]); i++)
    width += line.data[i] == '\t' ? TAB_WIDTH : 1;
  return width;
}

static gboolean
starts_with_figures (Reader *reader, FiresideSpan text)
{
  return reader->table != NULL && fireside_opreport_take_figures (&reader->heading, &text, NULL);
}

static gboolean
is_whole_row (Reader *reader, FiresideSpan row)
{
  FiresideOpreportNames names;

  return !fireside_span_has_suffix (row, "=")
         && fireside_opreport_take_figures (&reader->heading, &row, NULL)
         && fireside_opreport_split_names (&reader->heading, row, &names)
         && !fireside_name_is_open (row);
}

static void
add_row (Reader *reader, FiresideSpan row, gboolean is_indented, gint64 line)
{
  if (row.length == 0)
    return;

  reader->n_wraps = 0;
  if (fireside_opreport_table_add_row (reader->table, row, is_indented))
    reader->has_rows = TRUE;
  else
    fireside_input_skip_lines (reader->input, line, 1);
}

static void
hold (Reader *reader, FiresideSpan row, gboolean is_indented)
{
  append_line (reader->held, row);
  reader->held_line = fireside_input_get_line_number (reader->input);
  reader->is_held_indented = is_indented;
}

/* Nothing marks the end of the last of some rows that were run together, and prose may follow it.
 */
static FiresideSpan
strip_prose (Reader *reader, FiresideSpan row)
{
  FiresideOpreportNames names;
  FiresideSpan rest = row;

  if (!fireside_opreport_take_figures (&reader->heading, &rest, NULL)
      || !fireside_opreport_split_names (&reader->heading, rest, &names) || names.is_self)
    return row;
  return fireside_span_between (
      row.data, fireside_span_end (fireside_take_function_name (&names.function.name)));
}

static void
release (Reader *reader)
{
  FiresideSpan row = fireside_span_of (reader->held);

  add_row (reader, reader->is_run_on ? strip_prose (reader, row) : row, reader->is_held_indented,
           reader->held_line);
  g_string_truncate (reader->held, 0);
}

static void
end_table (Reader *reader)
{
  if (reader->table != NULL)
    fireside_opreport_table_finish (reader->table);
  g_clear_pointer (&reader->table, fireside_opreport_table_free);
}

static void
name_run (Reader *reader)
{
  g_autofree char *name = g_strdup_printf ("report %u", reader->n_reports);

  fireside_builder_set_name (reader->builder, fireside_span (name));
}

static void
start_run (Reader *reader)
{
  if (reader->n_reports == 1)
    name_run (reader);

  reader->builder = fireside_input_add_run (reader->input);
  reader->has_rows = FALSE;
  if (++reader->n_reports > 1)
    name_run (reader);
}

static void
start_report (Reader *reader,
              const FiresideOpreportHeading *heading,
              FiresideSpan preamble,
              gsize margin)
{
  release (reader);
  reader->n_strays = 0;

  /* A heading with no rows under it makes no run of its own. */
  if (reader->has_rows)
    end_table (reader);
  if (reader->has_rows || reader->n_reports == 0)
    start_run (reader);

  g_clear_pointer (&reader->table, fireside_opreport_table_free);
  reader->table = fireside_opreport_table_new (reader->input, reader->builder, heading, preamble);
  reader->heading = *heading;
  reader->margin = margin;
}

/* In a summary, a heading without a preamble starts the breakdown of a row. */
static void
start_table (Reader *reader,
             const FiresideOpreportHeading *heading,
             FiresideSpan preamble,
             gsize margin)
{
  release (reader);
  if (reader->has_rows && reader->heading.is_summary && heading->is_summary
      && heading->n_classes == reader->heading.n_classes
      && fireside_opreport_find_preamble (preamble) == fireside_span_end (preamble))
    {
      reader->n_strays = 0;
      fireside_opreport_table_start_breakdown (reader->table);
    }
  else
    start_report (reader, heading, preamble, margin);
}

/* Reads rows that nothing but their figures sets apart, the first from @line. The last is held. */
static void
split_rows (Reader *reader, FiresideSpan text, gint64 line)
{
  const char *row;

  text = fireside_span_trim (text);
  for (row = text.data; text.length > 0;)
    {
      FiresideSpan rest = text;
      FiresideSpan word = fireside_span_take_word (&rest);
      gboolean is_rule = fireside_opreport_is_rule (word);

      if (is_rule)
        text = rest;
      else if (!fireside_opreport_take_figures (&reader->heading, &text, NULL))
        continue;

      add_row (reader, fireside_span_between (row, word.data), FALSE, line);
      line = fireside_input_get_line_number (reader->input);
      if (is_rule)
        fireside_opreport_table_add_rule (reader->table, word);
      row = is_rule ? rest.data : word.data;
    }

  if (row < text.data)
    hold (reader, fireside_span_between (row, text.data), FALSE);
}

/* Reads @text, which follows a heading on its line and may hold further reports. */
static void
read_run_on (Reader *reader, FiresideSpan text)
{
  gint64 line = fireside_input_get_line_number (reader->input);
  FiresideOpreportHeading heading;

  while (fireside_opreport_find_heading (text, text.data, &heading))
    {
      FiresideSpan before = fireside_span_between (text.data, heading.text.data);
      const char *preamble = fireside_opreport_find_preamble (before);

      split_rows (reader, fireside_span_between (text.data, preamble), line);
      start_table (reader, &heading, fireside_span_between (preamble, heading.text.data), 0);
      text = fireside_span_between (fireside_span_end (heading.text), fireside_span_end (text));
    }
  split_rows (reader, text, line);
}

/* Returns whether @line goes on with rows that were run together and then wrapped anywhere. */
static gboolean
continues_run_on (Reader *reader, FiresideSpan line)
{
  FiresideOpreportHeading heading;
  FiresideSpan rest = line;

  /* A table that has looked normal so far counts as run together only if the line has a second
   * row. */
  if (!reader->is_run_on
      && (reader->table == NULL || !fireside_opreport_take_figures (&reader->heading, &rest, NULL)))
    return FALSE;

  while (rest.length > 0)
    if (fireside_opreport_take_figures (&reader->heading, &rest, NULL))
      return !fireside_opreport_find_heading (line, line.data, &heading);
  return FALSE;
}

static void
continue_run_on (Reader *reader, FiresideSpan line)
{
  g_autoptr (GString) text = g_steal_pointer (&reader->held);
  gint64 first_line =
      text->len > 0 ? reader->held_line : fireside_input_get_line_number (reader->input);

  reader->is_run_on = TRUE;
  reader->held = g_string_new (NULL);
  g_string_append_len (text, line.data, (gssize) line.length);
  split_rows (reader, fireside_span_of (text), first_line);
}

static gboolean
continues_held_row (Reader *reader, FiresideSpan line)
{
  FiresideSpan row = fireside_span_of (reader->held);

  if (row.length == 0 || reader->n_wraps++ == MAX_WRAPPED_LINES)
    return FALSE;

  /* The line before was broken within a word. */
  if (!fireside_span_has_suffix (row, " "))
    return TRUE;

  /* A further row may have started at the very end of the line before. */
  return !is_whole_row (reader, row) || (reader->is_run_on && g_ascii_isdigit (*line.data));
}

static void
continue_row (Reader *reader, FiresideSpan line)
{
  if (reader->is_run_on)
    continue_run_on (reader, line);
  else
    append_line (reader->held, line);
}

/* A mail may quote a row again, or go on with another report and not repeat the heading. Returns
 * whether @row is still to be read. */
static gboolean
cross_gap (Reader *reader, FiresideSpan row)
{
  FiresideOpreportSequel sequel = fireside_opreport_table_judge_row (reader->table, row);
  FiresideOpreportHeading heading = reader->heading;

  if (sequel == FIRESIDE_OPREPORT_OTHER_REPORT)
    start_report (reader, &heading, fireside_span_of (reader->prose), reader->margin);
  reader->is_after_gap = sequel == FIRESIDE_OPREPORT_QUOTED_ROW;
  return !reader->is_after_gap;
}

static void
read_row (Reader *reader, FiresideSpan line, gsize indentation)
{
  FiresideSpan rest = line;
  gboolean is_indented = indentation > reader->margin;

  if (reader->heading.is_summary)
    is_indented =
        indentation + fireside_span_take_word (&rest).length >= reader->margin + SUMMARY_WIDTH + 2;

  release (reader);
  if (reader->is_after_gap && !is_indented && !cross_gap (reader, line))
    return;
  if (reader->n_strays > 0)
    fireside_input_skip_lines (reader->input, reader->first_stray, reader->n_strays);
  reader->n_strays = 0;
  g_string_truncate (reader->prose, 0);

  /* An indented address needs no name. */
  if ((is_indented && reader->heading.has_address) || is_whole_row (reader, line))
    add_row (reader, line, is_indented, fireside_input_get_line_number (reader->input));
  else
    hold (reader, line, is_indented);
}

/* Handles a line that is not a row. It is reported as skipped only if it starts like a row, if rows
 * follow it, or if it @may_end_name, the name in the last of some rows that were run together. */
static void
count_stray (Reader *reader, FiresideSpan line, gboolean may_end_name)
{
  if (reader->table == NULL || fireside_span_has_suffix (line, "|"))
    return;

  if (g_ascii_isdigit (*line.data)
      || (may_end_name && fireside_opreport_find_preamble (line) != line.data))
    fireside_input_skip_line (reader->input);
  else if (reader->n_strays++ == 0)
    reader->first_stray = fireside_input_get_line_number (reader->input);
}

static void
read_prose (Reader *reader, FiresideSpan line, gsize indentation)
{
  GString *prose = reader->prose;
  gboolean may_end_name = reader->is_run_on && reader->held->len > 0;
  FiresideOpreportHeading heading;
  FiresideSpan rest;
  gsize start, from;

  release (reader);
  reader->is_after_gap = TRUE;
  if (prose->len > 2 * MAX_PREAMBLE_LENGTH)
    g_string_erase (prose, 0, (gssize) (prose->len - MAX_PREAMBLE_LENGTH));

  /* A heading can be wrapped even between its last two words. */
  start = prose->len;
  from = start - MIN (start, strlen ("symbol "));
  append_line (prose, line);
  if (!fireside_opreport_find_heading (fireside_span_of (prose), prose->str + from, &heading))
    {
      count_stray (reader, line, may_end_name);
      return;
    }

  /* The first column of a summary is right-aligned too. */
  if (heading.is_summary)
    indentation -= MIN (indentation, SUMMARY_WIDTH - strlen ("samples"));

  start_table (reader, &heading, fireside_span_between (prose->str, heading.text.data),
               indentation);

  /* The line may hold the whole report, so its copy is freed before the rows are read. */
  fireside_span_strip_suffix (&line, "=");
  rest =
      fireside_span_between (line.data + (fireside_span_end (heading.text) - (prose->str + start)),
                             fireside_span_end (line));
  g_string_free (prose, TRUE);
  reader->prose = g_string_new (NULL);

  reader->is_run_on = fireside_span_trim (rest).length > 0;
  read_run_on (reader, rest);
}

static void
read_line (Reader *reader, FiresideSpan line)
{
  gsize indentation = measure_indentation (line);

  line = fireside_span_trim (line);
  reader->is_after_gap |= line.length == 0;
  if (line.length == 0)
    return;

  if (reader->table != NULL && fireside_opreport_is_rule (line))
    {
      release (reader);
      fireside_opreport_table_add_rule (reader->table, line);
    }
  else if (continues_run_on (reader, line))
    continue_run_on (reader, line);
  else if (starts_with_figures (reader, line))
    read_row (reader, line, indentation);
  else if (continues_held_row (reader, line))
    continue_row (reader, line);
  else
    read_prose (reader, line, indentation);
}

/* Returns the column where a heading would start above the first @row, which comes after
 * @indentation and before the lines of @rest. The first row of a call graph is a caller, and so is
 * indented. */
static gsize
measure_margin (const FiresideOpreportHeading *heading,
                FiresideSpan indentation,
                FiresideSpan row,
                FiresideSpan rest)
{
  gsize margin = measure_indentation (indentation);
  FiresideSpan line;

  if (heading->is_summary)
    return MAX (margin + fireside_span_take_word (&row).length, SUMMARY_WIDTH) - SUMMARY_WIDTH;

  while (fireside_span_next (&rest, '\n', &line))
    if (measure_indentation (line) < margin)
      {
        row = line;
        if (fireside_opreport_take_figures (heading, &row, NULL))
          margin = measure_indentation (line);
      }
  return margin;
}

/* Reads the lines up to the first row, if the rows have no heading. */
static void
read_bare_start (Reader *reader)
{
  FiresideSpan head = fireside_input_get_head (reader->input)->text, line = FIRESIDE_NO_SPAN, row;
  FiresideOpreportHeading heading;
  const char *start = fireside_opreport_find_bare_rows (head, &heading);
  FiresideSpan preamble = fireside_span_between (head.data, start != NULL ? start : head.data);
  FiresideSpan margin = FIRESIDE_NO_SPAN;

  if (start == NULL)
    return;

  while (head.data <= start && fireside_span_next (&head, '\n', &margin))
    if (!fireside_input_next_line (reader->input, &line))
      return;

  margin = fireside_span_between (margin.data, start);
  row = fireside_span_trim (
      fireside_span_between (line.data + margin.length, fireside_span_end (line)));
  start_report (reader, &heading, preamble, measure_margin (&heading, margin, row, head));
  if (fireside_span_trim (margin).length > 0)
    {
      reader->is_run_on = TRUE;
      read_run_on (reader, row);
    }
  else
    read_line (reader, line);
}

gboolean
fireside_opreport_read_text (FiresideInput *input, GError **error)
{
  Reader reader = { .input = input, .prose = g_string_new (NULL), .held = g_string_new (NULL) };
  FiresideSpan line;

  read_bare_start (&reader);
  while (fireside_input_next_line (input, &line))
    read_line (&reader, line);

  release (&reader);
  end_table (&reader);
  g_string_free (reader.prose, TRUE);
  g_string_free (reader.held, TRUE);

  if (reader.n_reports == 0)
    return fireside_input_fail (
        input, error,
        _ ("There is no heading such as “samples %% symbol name”, so the columns are unknown"));
  if (reader.n_reports == 1 && !reader.has_rows)
    return fireside_input_fail (input, error, _ ("No row of samples follows the heading"));
  return TRUE;
}
