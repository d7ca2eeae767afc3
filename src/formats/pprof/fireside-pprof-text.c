/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads what pprof prints with "-top" and with "-traces". See printText() and printTraces() in
 * https://github.com/google/pprof/blob/main/internal/report/report.go
 *
 *   Showing nodes accounting for 0.90s, 97.83% of 0.92s total
 *         flat  flat%   sum%        cum   cum%
 *        0.22s 23.91% 23.91%      0.27s 29.35%  main.mix (inline)
 *
 *   -----------+-------------------------------------------------------
 *        stage:  math
 *         10ms   main.fib
 *                main.main
 *
 * The pprof of gperftools and jeprof print the same rows with no heading, and with bare figures in
 * the unit of the line above them, "Total: 12.5 MB". Each table or list of traces is a run. */

#include <glib/gi18n.h>

#include "formats/common/fireside-frame-name.h"
#include "formats/common/fireside-units.h"
#include "formats/fireside-format.h"

#define HEADING "flat flat% sum% cum cum%"
#define RULE "-----------+-------------------------------------------------------"
#define ADDRESS_DIGITS 16

/* A row or a trace. A zero has no unit, so costs wait until the metric's unit is known. */
typedef struct
{
  FiresideFigure flat;
  FiresideFigure cumulative;
  double percent; /* of the cumulative cost */
  FiresideFrame frame;
  guint32 line;
  FiresideSample sample;
} Item;

typedef struct
{
  FiresideInput *input;
  FiresideBuilder *builder; /* NULL before a run's first item */
  GArray *items;
  GString *type;
  FiresideFigure total;   /* its value is NaN if the report does not give it */
  FiresideFigure of_bare; /* what a figure without a unit stands for */
  gboolean is_in_table;
  gboolean is_in_traces;
  gboolean has_runs;

  /* The fields in this group describe the trace being read. */
  GArray *frames;
  GString *labels;
  FiresideFigure value;
  gboolean has_stray_line;
} Reader;

static gboolean
take_figure (FiresideSpan *rest, FiresideFigure *figure)
{
  return fireside_parse_figure (fireside_span_take_word (rest), figure)
         && figure->unit != FIRESIDE_UNIT_PERCENT;
}

/* Leaves the name in @line. */
static gboolean
take_row (FiresideSpan *line, Item *row)
{
  return take_figure (line, &row->flat) && fireside_take_percentage (line, &row->percent)
         && fireside_take_percentage (line, &row->percent) && take_figure (line, &row->cumulative)
         && fireside_take_percentage (line, &row->percent) && line->length > 0;
}

static gboolean
recognize (const FiresideHead *head)
{
  FiresideSpan rest = head->text, line, above = FIRESIDE_NO_SPAN;
  Item item;

  while (fireside_span_next (&rest, '\n', &line))
    {
      FiresideSpan name = line = fireside_span_trim (line);

      if (fireside_span_is_words (line, HEADING)
          || (fireside_span_has_prefix (above, "Total: ") && take_row (&name, &item)))
        return TRUE;

      /* A database prints such rules too, but bars between its cells. */
      if (fireside_span_is (above, RULE) && fireside_span_find (line, "|") == NULL
          && (fireside_span_find (line, ":  ") != NULL
              || (take_figure (&name, &item.flat) && name.length > 0)))
        return TRUE;
      above = line.length > 0 ? line : above;
    }
  return FALSE;
}

/* Parses "[ADDRESS] NAME [FILE[:LINE[:COLUMN]]] [(inline)]". */
static FiresideFrame
add_frame (Reader *self, FiresideSpan text, guint32 *line)
{
  gboolean is_inlined = fireside_span_strip_suffix (&text, " (inline)");
  FiresideFunctionInfo info = { .file = FIRESIDE_NO_SPAN };
  FiresideSpan rest, word;
  FiresideFrame frame = { 0 };
  const char *blank;
  guint64 address;

  if (self->builder == NULL)
    self->builder = fireside_input_add_run (self->input);

  fireside_span_strip_suffix (&text, " (partial-inline)");
  rest = text;
  word = fireside_span_take_word (&rest);
  if (word.length == ADDRESS_DIGITS && rest.length > 0 && fireside_span_to_hex (word, &address))
    text = rest;

  *line = 0;
  blank = fireside_span_find (text, " /");
  if (memchr (text.data, ' ', text.length) != NULL && fireside_split_file_line (text, &text, line))
    {
      fireside_split_file_line (text, &text, line);
      blank = blank != NULL ? blank : memrchr (text.data, ' ', text.length);
    }

  info.name = text;
  if (blank != NULL && blank < fireside_span_end (text))
    {
      info.name = fireside_span_between (text.data, blank);
      info.file = fireside_span_between (blank + 1, fireside_span_end (text));
    }
  info.kind = fireside_guess_kind (info.name, FIRESIDE_NO_SPAN);

  frame.function = fireside_builder_add_function (self->builder, &info);
  if (*line > 0)
    frame.location = fireside_builder_add_location (self->builder, info.file, *line);
  if (is_inlined && self->is_in_traces)
    frame.location =
        fireside_builder_inline_location (self->builder, frame.location, FIRESIDE_NONE);
  return frame;
}

static void
read_row (Reader *self, FiresideSpan line)
{
  FiresideSpan name = line;
  Item row = { 0 };

  if (take_row (&name, &row))
    {
      row.frame = add_frame (self, name, &row.line);
      g_array_append_val (self->items, row);
      fireside_input_doubt_last_name (self->input, self->builder);
    }
  else if (take_figure (&line, &row.flat) && fireside_take_percentage (&line, &row.percent))
    fireside_input_skip_line (self->input);
}

/* A size, such as that of each object in a heap, would split the samples without end. */
static void
read_label (Reader *self, FiresideSpan key, FiresideSpan text)
{
  FiresideFigure figure;

  if (!fireside_span_is (key, "bytes")
      && !(fireside_parse_figure (text, &figure) && figure.has_unit)
      && self->labels->len <= FIRESIDE_MAX_NAME_LENGTH)
    g_string_append_printf (self->labels, "%s%.*s=%.*s", self->labels->len > 0 ? "\n" : "",
                            (int) key.length, key.data, (int) text.length, text.data);
}

static void
read_trace_line (Reader *self, FiresideSpan line)
{
  const char *colon = fireside_span_find (line, ":  ");
  FiresideSpan name = line;
  guint32 number;

  /* A colon and a space are in messages, but in no function's name. */
  if (self->frames->len > 0 && fireside_span_find (line, ": ") != NULL)
    fireside_input_skip_line (self->input);
  else if (self->frames->len > 0
           || (colon == NULL && take_figure (&name, &self->value) && name.length > 0))
    {
      FiresideFrame frame = add_frame (self, name, &number);

      g_array_append_val (self->frames, frame);
    }
  else if (colon != NULL)
    read_label (self, fireside_span_between (line.data, colon),
                fireside_span_trim (fireside_span_between (colon + 1, fireside_span_end (line))));
  else
    self->has_stray_line = TRUE;
}

static void
end_trace (Reader *self)
{
  Item trace = { self->value, .sample = { FIRESIDE_ROOT, FIRESIDE_NONE, FIRESIDE_UNKNOWN } };

  for (guint i = self->frames->len; i-- > 0;)
    {
      FiresideFrame frame = g_array_index (self->frames, FiresideFrame, i);

      trace.sample.stack =
          fireside_builder_push (self->builder, trace.sample.stack, frame.function, frame.location);
    }

  if (self->frames->len > 0 && self->labels->len > 0)
    trace.sample.thread =
        fireside_builder_add_labelled_thread (self->builder, FIRESIDE_NO_SPAN, FIRESIDE_UNKNOWN,
                                              FIRESIDE_UNKNOWN, fireside_span_of (self->labels));
  if (self->frames->len > 0)
    g_array_append_val (self->items, trace);
  else if (self->has_stray_line)
    fireside_input_skip_line (self->input);
}

static void
start_trace (Reader *self)
{
  g_array_set_size (self->frames, 0);
  g_string_truncate (self->labels, 0);
  self->has_stray_line = FALSE;
}

static FiresideCost
to_cost (Reader *self, FiresideFigure figure)
{
  return fireside_cost_from_double (figure.value * (figure.has_unit ? 1 : self->of_bare.value),
                                    fireside_builder_get_metric (self->builder, 0)->decimals);
}

static void
add_metric (Reader *self)
{
  FiresideUnit unit = self->total.has_unit ? self->total.unit : FIRESIDE_UNIT_COUNT;

  for (guint i = 0; i < self->items->len; i++)
    {
      const Item *item = &g_array_index (self->items, Item, i);

      if (item->flat.has_unit || item->cumulative.has_unit)
        unit = item->flat.has_unit ? item->flat.unit : item->cumulative.unit;
    }

  fireside_builder_add_metric (
      self->builder, self->type->len > 0 ? self->type->str : FIRESIDE_METRIC_WEIGHT, unit,
      unit == FIRESIDE_UNIT_SECONDS ? 9 : 0,
      self->is_in_traces ? FIRESIDE_EVIDENCE_STACKS : FIRESIDE_EVIDENCE_FLAT);
  if (unit == FIRESIDE_UNIT_COUNT && g_str_equal (self->type->str, "samples"))
    fireside_builder_set_sample_metric (self->builder, 0, 0);
}

static void
add_item (Reader *self, const Item *item)
{
  FiresideCost cost = to_cost (self, item->flat);

  if (self->is_in_traces)
    fireside_builder_add_sample (self->builder, 0, item->sample, &cost);
  else
    fireside_builder_add_costs (self->builder, 0, item->frame.function, cost,
                                to_cost (self, item->cumulative));

  if (item->line > 0 && cost > 0)
    fireside_builder_add_line_cost (
        self->builder, 0,
        &(FiresideLineCost){ item->frame.function, item->frame.location, item->line, FALSE, cost });
}

static void
add_items (Reader *self)
{
  FiresideFigure total = self->total, listed = { .has_unit = total.has_unit };
  FiresideTotalFlags flags = FIRESIDE_TOTAL_EXACT;
  gboolean is_difference = FALSE, has_lines = FALSE, is_cut;
  Item largest = { 0 };

  for (guint i = 0; i < self->items->len; i++)
    {
      const Item *item = &g_array_index (self->items, Item, i);
      double scale = item->flat.has_unit ? 1 : self->of_bare.value;

      add_item (self, item);
      listed.value += fabs (item->flat.value) * scale;
      listed.rounding += item->flat.value != 0 && (item->flat.has_unit || total.has_unit)
                             ? item->flat.rounding * scale
                             : 0;
      is_difference |= item->flat.value < 0 || item->cumulative.value < 0;
      has_lines |= item->line > 0;
      if (fabs (item->percent) > fabs (largest.percent))
        largest = *item;
    }

  if (isnan (total.value))
    {
      total.value = largest.percent != 0 ? fabs (largest.cumulative.value * 100 / largest.percent)
                                         : listed.value;
      flags = self->is_in_traces ? FIRESIDE_TOTAL_EXACT : FIRESIDE_TOTAL_ESTIMATED;
    }
  is_cut = total.value - listed.value
           > (self->is_in_traces ? total.rounding + listed.rounding : listed.rounding);

  if (is_difference)
    {
      fireside_builder_set_baseline (self->builder, 0, MAX (to_cost (self, total), 0));
      fireside_builder_add_note (
          self->builder,
          _ ("This is a difference of two profiles. Its total is that of the listed changes."));
    }
  else if (is_cut || !self->is_in_traces)
    fireside_builder_set_total (self->builder, 0, to_cost (self, total),
                                flags | (is_cut ? FIRESIDE_TOTAL_CUT : 0));

  if (has_lines && is_cut)
    fireside_builder_add_note (
        self->builder,
        _ ("The report leaves lines out, so a function may cost more than is shown."));
}

static void
finish_run (Reader *self)
{
  if (self->builder != NULL)
    {
      add_metric (self);
      add_items (self);
      if (self->frames->len > 0)
        fireside_builder_note_cut (
            self->builder, _ ("The file ends in the middle of a sample, which was left out."));
      self->total = (FiresideFigure){ NAN };
      self->of_bare = (FiresideFigure){ 1 };
      self->has_runs |= self->items->len > 0;
    }

  self->builder = NULL;
  self->is_in_table = self->is_in_traces = FALSE;
  g_array_set_size (self->items, 0);
  start_trace (self);
}

/* Reads the "12.5 MB" or "1024 samples" of gperftools. */
static void
read_bare_total (Reader *self, FiresideSpan text)
{
  FiresideFigure number;

  if (!take_figure (&text, &number))
    return;

  finish_run (self);
  self->is_in_table = TRUE;
  self->total = number;
  fireside_span_copy (text, self->type);
  if (fireside_parse_unit (text).unit != FIRESIDE_UNIT_COUNT)
    {
      FiresideScale scale = fireside_parse_unit (text);

      self->of_bare.value = (double) scale.factor / exp10 (scale.decimals);
      self->total = (FiresideFigure){ number.value * self->of_bare.value, 0, scale.unit, TRUE };
      g_string_assign (self->type, fireside_unit_to_string (scale.unit));
    }
}

/* A session names its type only at the start, so it is unknown once a command has chosen another.
 */
static void
read_command (Reader *self, FiresideSpan command)
{
  static const char *const choices[] = { "sample_index", "alloc_", "inuse_", "samples", "cpu",
                                         "contentions",  "delay",  "total_", "mean" };

  finish_run (self);
  for (guint i = 0; i < G_N_ELEMENTS (choices); i++)
    if (fireside_span_has_prefix (command, choices[i]))
      {
        g_string_truncate (self->type, 0);
        self->total = (FiresideFigure){ NAN };
      }
}

/* Finds the figure in "97.83% of 0.92s total" or "Total samples = 920ms". */
static gboolean
parse_total (FiresideSpan line, FiresideFigure *total)
{
  const char *words = fireside_span_has_prefix (line, "Duration: ") ? "Total samples = " : " of ";
  const char *found = fireside_span_find (line, words);

  if (found == NULL)
    return FALSE;
  line = fireside_span_between (found + strlen (words), fireside_span_end (line));
  return take_figure (&line, total) && (*words != ' ' || fireside_span_has_prefix (line, "total"));
}

static void
read_line (Reader *self, FiresideSpan line)
{
  FiresideFigure total;

  if (fireside_span_is (line, RULE))
    {
      if (self->is_in_traces)
        end_trace (self);
      else
        finish_run (self);
      self->is_in_traces = TRUE;
      start_trace (self);
    }
  else if (fireside_span_is_words (line, HEADING))
    {
      finish_run (self);
      self->is_in_table = TRUE;
    }
  else if (parse_total (line, &total))
    {
      finish_run (self);
      self->total = total;
    }
  else if (fireside_span_strip_prefix (&line, "(pprof)"))
    read_command (self, fireside_span_trim (line));
  else if (fireside_span_find (line, ":  ") == NULL && fireside_span_strip_prefix (&line, "Type: "))
    {
      finish_run (self);
      fireside_span_copy (line, self->type);
    }
  else if (self->is_in_traces)
    read_trace_line (self, line);
  else if (fireside_span_strip_prefix (&line, "Total: "))
    read_bare_total (self, line);
  else if (self->is_in_table)
    read_row (self, line);
}

static gboolean
read_pprof_text (FiresideInput *input, GError **error)
{
  g_autoptr (GArray) items = g_array_new (FALSE, FALSE, sizeof (Item));
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (FiresideFrame));
  g_autoptr (GString) type = g_string_new (NULL);
  g_autoptr (GString) labels = g_string_new (NULL);
  Reader self = { input, NULL, items, type, { NAN }, { 1 }, .frames = frames, .labels = labels };
  FiresideSpan line;

  while (fireside_input_next_line (input, &line))
    if (fireside_span_trim (line).length > 0
        && fireside_input_may_hold (input, items->len * sizeof (Item)
                                               + frames->len * sizeof (FiresideFrame)))
      read_line (&self, fireside_span_trim (line));
  finish_run (&self);

  return self.has_runs
         || fireside_input_fail (input, error, _ ("The file is cut off before its first figures"));
}

const FiresideFormat fireside_pprof_text_format = {
  .id = "pprof-text",
  .title = N_ ("pprof report"),
  .recognize = recognize,
  .read = read_pprof_text,
};
