/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the text of callgrind_annotate and cg_annotate, which is described in
 * https://valgrind.org/docs/manual/cl-manual.html#cl-manual.callgrind_annotate-options
 *
 *   9,000 (100.0%)  PROGRAM TOTALS
 *   Ir              file:function
 *   6,000 (66.67%)  < shop.c:main (2x) [/bin/shop]     a caller, with --tree
 *   4,000 (44.44%)  *  shop.c:parse [/bin/shop]        the function's own row
 *   2,000 (22.22%)  >   shop.c:scan (8x) [/bin/shop]   a callee
 *
 * Since Valgrind 3.21, cg_annotate has a table of "function:file", whose entries start with ">".
 * Its other table and the annotated source repeat the same costs, and are passed over. */

#include <glib/gi18n.h>
#include <math.h>

#include "formats/callgrind/fireside-callgrind-annotation.h"
#include "formats/common/fireside-units.h"
#include "formats/fireside-format.h"

#define MAX_EVENTS 64

typedef struct
{
  FiresideInput *input;
  FiresideBuilder *builder;
  FiresideCallgrindAnnotation *table; /* or NULL between tables */
  guint n_events;
  gboolean is_by_function;
  gboolean has_rows;
  gboolean is_in_entry; /* the indented lines of an entry of "function:file" may follow */
  GString *totals;      /* the latest row of totals */
  GString *command;     /* likewise */
} Reader;

/* Takes a figure and the share in brackets that may follow it. @share is NaN without one. */
static gboolean
take_figure (FiresideSpan *rest, FiresideCost *cost, double *share)
{
  FiresideSpan word = fireside_span_take_word (rest), after = *rest, inside;
  FiresideFigure figure = { 0 };

  if (!fireside_span_is (word, ".") && (!fireside_parse_figure (word, &figure) || figure.has_unit))
    return FALSE;

  *cost = fireside_cost_from_double (figure.value, 0);
  *share = NAN;
  if (fireside_span_strip_prefix (&after, "(") && fireside_span_next (&after, ')', &inside)
      && (fireside_span_strip_suffix (&inside, "%") || fireside_span_has_suffix (inside, "n/a")))
    {
      if (!fireside_span_to_double (fireside_span_trim (inside), share))
        *share = NAN;
      *rest = fireside_span_trim (after);
    }
  return TRUE;
}

static gboolean
is_totals (FiresideSpan line)
{
  FiresideCost cost;
  double share;

  if (!take_figure (&line, &cost, &share))
    return FALSE;
  for (FiresideSpan rest = line; take_figure (&rest, &cost, &share);)
    line = rest;
  return fireside_span_has_prefix (line, "PROGRAM TOTALS");
}

/* Returns whether @line is the names of events and then @title, which is removed. */
static gboolean
strip_heading (FiresideSpan *line, const char *title)
{
  FiresideSpan events = *line;

  if (!fireside_span_is (fireside_span_take_last_word (&events), title) || events.length == 0
      || !g_ascii_isalpha (*events.data))
    return FALSE;
  *line = events;
  return TRUE;
}

static gboolean
recognize (const FiresideHead *head)
{
  FiresideSpan text = head->text, line;
  gboolean is_after_rule = FALSE;

  while (fireside_span_next (&text, '\n', &line))
    {
      line = fireside_span_trim (line);
      if (is_after_rule
          && (is_totals (line) || strip_heading (&line, "file:function")
              || strip_heading (&line, "function:file")))
        return TRUE;
      if (line.length > 0)
        is_after_rule = fireside_span_has_prefix (line, "--------------------");
    }
  return FALSE;
}

static void
finish_table (Reader *self)
{
  if (self->table != NULL)
    fireside_callgrind_annotation_finish (self->table, self->builder);
  g_clear_pointer (&self->table, fireside_callgrind_annotation_free);
}

static gboolean
start_table (Reader *self, FiresideSpan events, gboolean is_by_function, GError **error)
{
  FiresideSpan totals = fireside_span_of (self->totals);
  FiresideCost wholes[MAX_EVENTS];
  double share;

  finish_table (self);
  self->builder = fireside_input_add_run (self->input);
  for (self->n_events = 0; events.length > 0; self->n_events++)
    {
      FiresideSpan name = fireside_span_take_word (&events);
      g_autofree char *text = NULL;

      while (name.length > 1 && fireside_span_strip_suffix (&name, "_"))
        continue;
      text = fireside_span_dup (name);
      if (self->n_events == MAX_EVENTS
          || fireside_builder_add_metric (self->builder, text, FIRESIDE_UNIT_COUNT, 0,
                                          FIRESIDE_EVIDENCE_FLAT)
                 != self->n_events)
        return fireside_input_fail (self->input, error,
                                    _ ("The heading repeats an event, or has too many"));
      fireside_builder_mark_exact (self->builder, self->n_events);
      if (!take_figure (&totals, &wholes[self->n_events], &share))
        wholes[self->n_events] = FIRESIDE_UNKNOWN;
    }

  fireside_builder_add_fact (self->builder, _ ("Command"), fireside_span_of (self->command));
  self->table = fireside_callgrind_annotation_new (wholes, self->n_events);
  self->is_by_function = is_by_function;
  self->has_rows = self->is_in_entry = FALSE;
  g_string_truncate (self->totals, 0);
  g_string_truncate (self->command, 0);
  return TRUE;
}

/* Removes a final " (...)" or " [...]" from @text, and returns what is inside. */
static FiresideSpan
take_suffix (FiresideSpan *text, const char *opening, const char *closing)
{
  const char *start = g_strrstr_len (text->data, (gssize) text->length, opening);
  FiresideSpan inside = *text;

  if (start == NULL || !fireside_span_strip_suffix (&inside, closing))
    return FIRESIDE_NO_SPAN;
  *text = fireside_span_between (text->data, start);
  return fireside_span_between (start + strlen (opening), fireside_span_end (inside));
}

static gboolean
starts_with_drive (FiresideSpan text)
{
  return text.length > 2 && g_ascii_isalpha (text.data[0]) && text.data[1] == ':'
         && (text.data[2] == '\\' || text.data[2] == '/');
}

/* Parses "< file:function (2x) [module]". */
static gboolean
parse_file_function (FiresideSpan text, FiresideAnnotatedLine *line)
{
  FiresideSpan bare = text, module = take_suffix (&bare, " [", "]");
  FiresideFigure calls;
  const char *colon;
  gsize skip;

  /* "[clone .cold]" and "[abi:cxx11]" belong to the name. */
  if (fireside_span_has_suffix (text, " []") || fireside_span_is (module, "???")
      || fireside_span_find (module, "/") != NULL || starts_with_drive (module))
    {
      line->module = module;
      text = bare;
    }

  if (text.length > 2 && strchr ("<*>", *text.data) != NULL && text.data[1] == ' ')
    line->role = *fireside_span_take_word (&text).data;
  if (line->role != '*' && fireside_parse_figure (take_suffix (&text, " (", "x)"), &calls))
    line->calls = fireside_cost_from_double (calls.value, 0);

  skip = starts_with_drive (text) ? 2 : 0;
  colon = memchr (text.data + skip, ':', text.length - skip);
  if (colon == NULL)
    return FALSE;
  line->file = fireside_span_between (text.data, colon);
  line->name = fireside_span_between (colon + 1, fireside_span_end (text));
  return TRUE;
}

/* Parses "function:file". The file is empty if the lines below list several. */
static gboolean
parse_function_file (FiresideSpan text, FiresideAnnotatedLine *line)
{
  const char *colon = g_strrstr_len (text.data, (gssize) text.length, ":");

  if (colon == NULL)
    return FALSE;
  if (colon - text.data > 2 && colon[-2] == ':'
      && starts_with_drive (fireside_span_between (colon - 1, fireside_span_end (text))))
    colon -= 2;
  line->name = fireside_span_between (text.data, colon);
  line->file = fireside_span_between (colon + 1, fireside_span_end (text));
  return TRUE;
}

static void
read_row (Reader *self, FiresideSpan text)
{
  FiresideAnnotatedLine line = { '*', FIRESIDE_NO_SPAN, FIRESIDE_NO_SPAN, FIRESIDE_NO_SPAN,
                                 FIRESIDE_UNKNOWN };

  /* The input may have taken the mark of an entry for that of a quoted mail. */
  gboolean is_entry =
      self->is_by_function && (fireside_span_strip_prefix (&text, ">") || !self->is_in_entry);
  FiresideCost costs[MAX_EVENTS];
  double shares[MAX_EVENTS];
  guint n_figures = 0;

  text = fireside_span_trim (text);
  while (n_figures < self->n_events && take_figure (&text, &costs[n_figures], &shares[n_figures]))
    n_figures++;

  self->is_in_entry = n_figures > 0 && (!is_entry || fireside_span_has_suffix (text, ":"));
  if (n_figures == 0)
    return;

  if (n_figures == self->n_events && self->is_by_function && !is_entry)
    fireside_callgrind_annotation_add_file (self->table, text);
  else if (n_figures == self->n_events
           && (is_entry ? parse_function_file : parse_file_function) (text, &line))
    fireside_callgrind_annotation_add (self->table, &line, costs, shares);
  else
    fireside_input_skip_line (self->input);

  self->has_rows = TRUE;
  if (fireside_input_is_line_unfinished (self->input) && line.module.length == 0)
    fireside_builder_add_note (self->builder,
                               _ ("The last row has no line break, so its name may be cut off."));
}

static gboolean
read_line (Reader *self, FiresideSpan line, gboolean *is_by_file, GError **error)
{
  if (fireside_span_has_prefix (line, "--"))
    {
      *is_by_file |= fireside_span_is (line, "-- File:function summary");
      if (self->has_rows || fireside_span_has_prefix (line, "-- "))
        finish_table (self);
    }
  else if (is_totals (line))
    {
      fireside_span_copy (line, self->totals);
    }
  else if (fireside_span_strip_prefix (&line, "Profiled target:")
           || fireside_span_strip_prefix (&line, "Command:"))
    {
      if (fireside_span_find (line, " (PID ") != NULL)
        take_suffix (&line, " (PID ", ")");
      fireside_span_copy (fireside_span_trim (line), self->command);
    }
  else if (strip_heading (&line, "function:file"))
    {
      *is_by_file = FALSE;
      return start_table (self, line, TRUE, error);
    }
  else if (!*is_by_file && strip_heading (&line, "file:function"))
    {
      return start_table (self, line, FALSE, error);
    }
  else if (self->table != NULL)
    {
      read_row (self, line);
    }
  return TRUE;
}

static gboolean
read_annotation (FiresideInput *input, GError **error)
{
  g_autoptr (GString) totals = g_string_new (NULL);
  g_autoptr (GString) command = g_string_new (NULL);
  Reader self = { input, .totals = totals, .command = command };
  gboolean ok = TRUE, is_by_file = FALSE;
  FiresideSpan line;

  while (
      ok && fireside_input_next_line (input, &line)
      && (self.table == NULL
          || fireside_input_may_hold (input, fireside_callgrind_annotation_get_size (self.table))))
    ok = read_line (&self, fireside_span_trim (line), &is_by_file, error);

  finish_table (&self);
  if (ok && self.builder == NULL)
    return fireside_input_fail (input, error, _ ("The report ends before its table of functions"));
  return ok;
}

const FiresideFormat fireside_callgrind_annotate_format = {
  .id = "callgrind-annotate",
  .title = N_ ("callgrind_annotate report"),
  .recognize = recognize,
  .read = read_annotation,
};
