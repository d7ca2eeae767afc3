/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The text of `perf report --stdio`; see perf-report(1). Each event, or group of events, has a
 * table. The call graphs under its rows are pruned and count a sample many times, so only the rows
 * are read. */

#include <glib/gi18n.h>

#include "formats/fireside-format.h"
#include "formats/fireside-frame-name.h"
#include "formats/fireside-perf-event.h"
#include "formats/perf-report/fireside-perf-report-row.h"

#define WHOLE 10000 /* 100.00% */

typedef struct
{
  guint32 function;
  guint32 thread;
  guint32 file; /* a location */
  guint32 line;
  FiresideCost figures[FIRESIDE_REPORT_N_FIGURES];
} Row;

typedef struct
{
  FiresideInput *input;
  FiresideBuilder *builder;

  /* The table being read. */
  GPtrArray *events;
  gint64 n_samples; /* unknown if the header rounds it */
  gint64 period;
  GString *only_module;
  FiresideReportHeading heading;
  GArray *rows; /* for each line, one per event */
} Reader;

/* What may fill a short line, until a heading tells the separator. */
#define ANY_PADDING ",;"

static FiresideSpan
unquote_cells (FiresideSpan line, GString *buffer)
{
  g_string_truncate (buffer, 0);
  for (fireside_span_take_quoted (&line, buffer); line.length > 0;)
    {
      char character = *line.data++;

      line.length--;
      g_string_append_c (buffer, character);
      if (character == ',' || character == ';' || character == '\t')
        fireside_span_take_quoted (&line, buffer);
    }
  return fireside_span_of (buffer);
}

/* A spreadsheet quotes cells and pads short lines with empty ones. The result may be in @buffer. */
static FiresideSpan
undo_spreadsheet (FiresideSpan line, const char *padding, GString *buffer)
{
  if (fireside_span_find (line, "\"") != NULL)
    line = unquote_cells (line, buffer);
  while (line.length > 0 && strchr (padding, line.data[line.length - 1]) != NULL)
    line.length--;
  return line;
}

static gboolean
recognize (const FiresideHead *head)
{
  g_autoptr (GString) unquoted = g_string_new (NULL);
  FiresideReportHeading heading;
  FiresideSpan text = head->text, line;

  while (fireside_span_next (&text, '\n', &line))
    {
      line = fireside_span_trim (undo_spreadsheet (line, ANY_PADDING, unquoted));
      if ((fireside_span_has_prefix (line, "# Samples: ")
           && fireside_span_find (line, " of event") != NULL)
          || (fireside_report_parse_heading (line, &heading)
              && (heading.has[FIRESIDE_REPORT_SYMBOL] || heading.has[FIRESIDE_REPORT_MODULE]
                  || heading.has[FIRESIDE_REPORT_COMMAND])))
        return TRUE;
    }
  return FALSE;
}

static guint
count_events (Reader *self)
{
  return MAX (self->events->len, 1);
}

static FiresideCost
add_up (Reader *self, guint event, FiresideReportColumn column)
{
  FiresideCost sum = 0;

  for (guint i = event; i < self->rows->len; i += count_events (self))
    sum = fireside_cost_add (sum, MAX (g_array_index (self->rows, Row, i).figures[column], 0));
  return sum;
}

/* Children is a share of the periods. It tells how much of @column that is only if each row's
 * share of the column is its Self. */
static gboolean
is_proportional (Reader *self, guint event, FiresideReportColumn column, FiresideCost total)
{
  for (guint i = event; i < self->rows->len; i += count_events (self))
    {
      const FiresideCost *figures = g_array_index (self->rows, Row, i).figures;

      if (fabs ((double) figures[column] * WHOLE / (double) total
                - (double) figures[FIRESIDE_REPORT_SELF])
          > 0.51)
        return FALSE;
    }
  return total > 0;
}

static void
add_rows (Reader *self, guint32 metric, guint event, FiresideReportColumn column, double per_share)
{
  for (guint i = event; i < self->rows->len; i += count_events (self))
    {
      const Row *source = &g_array_index (self->rows, Row, i);
      FiresideCost children = source->figures[FIRESIDE_REPORT_CHILDREN];
      FiresideRow row = { source->function, source->thread, source->figures[column], children,
                          children };

      if (column != FIRESIDE_REPORT_SELF && (children == FIRESIDE_UNKNOWN || isnan (per_share)))
        {
          row.total = row.total_max = FIRESIDE_UNKNOWN;
        }
      else if (column != FIRESIDE_REPORT_SELF)
        {
          /* All that rounds to this share. */
          row.total =
              MAX (fireside_cost_from_double (ceil (((double) children - 0.501) * per_share), 0),
                   MAX (row.self, 0));
          row.total_max = MAX (fireside_cost_from_double (
                                   floor (MIN ((double) children + 0.501, WHOLE) * per_share), 0),
                               row.total);
        }

      fireside_builder_add_row (self->builder, metric, &row);
      if (source->line > 0 && row.self > 0)
        fireside_builder_add_line_cost (
            self->builder, metric,
            &(FiresideLineCost){ row.function, source->file, source->line, FALSE, row.self });
    }
}

/* @listed is the share that the rows hold, if they leave some out; @stated is the header's total.
 */
static void
add_counts (Reader *self,
            guint32 metric,
            guint event,
            FiresideReportColumn column,
            double listed,
            gint64 stated)
{
  FiresideCost total = add_up (self, event, column);

  if (count_events (self) == 1 && stated > total)
    fireside_builder_set_total (self->builder, metric, total = stated, FIRESIDE_TOTAL_CUT);
  else if (listed < 1 && listed > 0 && total != FIRESIDE_UNKNOWN)
    fireside_builder_set_total (self->builder, metric,
                                total = fireside_cost_from_double ((double) total / listed, 0),
                                FIRESIDE_TOTAL_CUT | FIRESIDE_TOTAL_ESTIMATED);

  add_rows (self, metric, event, column,
            is_proportional (self, event, column, total) ? (double) total / WHOLE : NAN);
}

/* A name that comes again, as in two reports in one file, is another metric all the same. */
static guint32
add_metric (Reader *self, const char *event, const char *suffix, FiresideUnit unit, guint decimals)
{
  guint n_metrics = fireside_builder_get_n_metrics (self->builder);
  g_autofree char *name = g_strconcat (event, suffix, NULL);
  g_autofree char *numbered = g_strdup_printf ("%s %u", name, n_metrics + 1);

  if (fireside_builder_add_metric (self->builder, name, unit, decimals, FIRESIDE_EVIDENCE_FLAT)
      == n_metrics)
    return n_metrics;
  return fireside_builder_add_metric (self->builder, numbered, unit, decimals,
                                      FIRESIDE_EVIDENCE_FLAT);
}

static void
add_event (Reader *self, guint event)
{
  const char *name = self->events->len > 0 ? self->events->pdata[event] : "overhead";
  gboolean is_first = fireside_builder_get_n_metrics (self->builder) == 0;
  gboolean is_time = fireside_event_is_clock (name);
  FiresideUnit unit = is_time ? FIRESIDE_UNIT_SECONDS : FIRESIDE_UNIT_COUNT;
  guint decimals = is_time ? 9 : 0;
  FiresideCost shares = add_up (self, event, FIRESIDE_REPORT_SELF);
  guint n_rows = self->rows->len / count_events (self);
  gboolean is_cut =
      self->heading.has[FIRESIDE_REPORT_SELF] && 2 * (WHOLE - shares) > (gint64) n_rows;
  double listed = is_cut ? (double) shares / WHOLE : 1;
  guint32 leader;

  if (self->heading.has[FIRESIDE_REPORT_PERIOD])
    {
      leader = add_metric (self, name, "", unit, decimals);
      add_counts (self, leader, event, FIRESIDE_REPORT_PERIOD, listed, self->period);
    }
  else
    {
      leader = add_metric (self, name, "", FIRESIDE_UNIT_PERCENT, FIRESIDE_REPORT_DECIMALS);
      add_rows (self, leader, event, FIRESIDE_REPORT_SELF, 1);
      fireside_builder_set_total (self->builder, leader, WHOLE,
                                  is_cut ? FIRESIDE_TOTAL_CUT : FIRESIDE_TOTAL_EXACT);
    }

  if (self->heading.has[FIRESIDE_REPORT_SAMPLES])
    {
      guint32 count = add_metric (self, is_first ? "" : name, is_first ? "samples" : " samples",
                                  FIRESIDE_UNIT_COUNT, 0);
      FiresideCost n_samples = add_up (self, event, FIRESIDE_REPORT_SAMPLES);

      add_counts (self, count, event, FIRESIDE_REPORT_SAMPLES, listed, self->n_samples);
      fireside_builder_set_sample_metric (self->builder, leader, count);
      if (count_events (self) == 1 && !is_cut && self->period > 0)
        fireside_builder_set_period (self->builder, count, fireside_span (name), unit,
                                     fireside_cost_to_double (self->period, decimals)
                                         / (double) n_samples);
    }
  fireside_builder_add_fact (self->builder, _ ("Event"),
                             fireside_span (self->events->len > 0 ? name : NULL));
}

static void
finish_table (Reader *self)
{
  if (self->rows->len == 0)
    return;

  for (guint event = 0; event < count_events (self) && fireside_input_check (self->input, NULL);
       event++)
    add_event (self, event);
  g_array_set_size (self->rows, 0);
  g_ptr_array_set_size (self->events, 0);
  self->n_samples = self->period = FIRESIDE_UNKNOWN;
}

/* "7K of event 'cpu-clock'", or "621 of events 'anon group { cpu-clock, page-faults }'" */
static void
read_events (Reader *self, FiresideSpan text)
{
  g_autofree char *line = fireside_span_dup (text);
  g_auto (GStrv) quoted = g_strsplit (line, "'", 3);
  g_auto (GStrv) names = NULL;
  char *list;

  finish_table (self);
  g_ptr_array_set_size (self->events, 0);
  self->heading.n_columns = 0;
  if (!fireside_span_to_integer (fireside_span_take_word (&text), &self->n_samples))
    self->n_samples = FIRESIDE_UNKNOWN;
  if (g_strv_length (quoted) < 2)
    return;

  list = strchr (quoted[1], '{') != NULL ? strchr (quoted[1], '{') + 1 : quoted[1];
  names = g_strsplit (g_strdelimit (list, "}", ' '), ", ", FIRESIDE_REPORT_MAX_EVENTS);
  for (guint i = 0; names[i] != NULL; i++)
    g_ptr_array_add (self->events, g_strdup (g_strstrip (names[i])));
}

static gboolean
read_comment (Reader *self, FiresideSpan line, GError **error)
{
  FiresideReportHeading heading;
  gint64 n_lost;

  if (fireside_span_strip_prefix (&line, "# Samples: "))
    read_events (self, line);
  else if (fireside_span_strip_prefix (&line, "# Event count (approx.): "))
    fireside_span_to_integer (line, &self->period);
  else if (fireside_span_strip_prefix (&line, "# dso: "))
    fireside_span_copy (line, self->only_module);
  else if (fireside_span_strip_prefix (&line, "# cmdline : "))
    fireside_builder_add_fact (self->builder, _ ("Command"), line);
  else if (fireside_span_strip_prefix (&line, "# Total Lost Samples: ")
           && fireside_span_to_integer (line, &n_lost) && n_lost > 0)
    fireside_note_lost_samples (self->builder);
  else if (fireside_report_parse_heading (line, &heading))
    {
      if (fireside_span_find (line, " / ") != NULL)
        return fireside_input_fail (
            self->input, error,
            _ ("The report is a hierarchy. Run “perf report --stdio” without “--hierarchy”."));
      finish_table (self);
      self->heading = heading;
    }
  return TRUE;
}

static guint32
get_thread (Reader *self, const FiresideReportRow *row)
{
  FiresideSpan name = row->keys[FIRESIDE_REPORT_THREAD], id;
  gint64 tid = FIRESIDE_UNKNOWN;

  if (!fireside_span_next (&name, ':', &id) || !fireside_span_to_integer (id, &tid))
    name = row->keys[FIRESIDE_REPORT_COMMAND];
  return name.length > 0 ? fireside_builder_add_thread (self->builder, name, FIRESIDE_UNKNOWN, tid)
                         : FIRESIDE_NONE;
}

/* Without symbols, a row stands for whatever the report was sorted by. */
static guint32
get_function (Reader *self, const FiresideReportRow *row)
{
  static const FiresideReportColumn stand_ins[] = { FIRESIDE_REPORT_SOURCE_LINE,
                                                    FIRESIDE_REPORT_MODULE, FIRESIDE_REPORT_THREAD,
                                                    FIRESIDE_REPORT_COMMAND,
                                                    FIRESIDE_REPORT_OTHER_KEY };
  FiresideFunctionInfo info = { row->keys[FIRESIDE_REPORT_SYMBOL],
                                self->heading.has[FIRESIDE_REPORT_MODULE]
                                    ? row->keys[FIRESIDE_REPORT_MODULE]
                                    : fireside_span_of (self->only_module) };

  fireside_span_strip_suffix (&info.name, " (inlined)");
  info.kind = fireside_guess_kind (info.name, info.module);
  if (info.kind == FIRESIDE_KIND_NATIVE && (row->mode == 'k' || row->mode == 'g'))
    info.kind = FIRESIDE_KIND_KERNEL;

  for (guint i = 0; info.name.length == 0 && i < G_N_ELEMENTS (stand_ins); i++)
    info.name = row->keys[stand_ins[i]];
  return fireside_builder_add_function (self->builder, &info);
}

static void
read_row (Reader *self, FiresideSpan line)
{
  FiresideReportRow parsed;
  FiresideSpan file;
  Row row = { 0 };

  if (!fireside_report_parse_row (line, &self->heading, count_events (self), &parsed))
    {
      if (fireside_span_find (line, " [.] ") != NULL || fireside_span_find (line, " [k] ") != NULL)
        fireside_input_skip_line (self->input);
      return;
    }

  row.function = get_function (self, &parsed);
  row.thread = get_thread (self, &parsed);
  if (fireside_split_file_line (parsed.keys[FIRESIDE_REPORT_SOURCE_LINE], &file, &row.line))
    row.file = fireside_builder_add_location (self->builder, file, 0);

  for (guint event = 0; event < count_events (self); event++)
    {
      for (guint column = 0; column < FIRESIDE_REPORT_N_FIGURES; column++)
        row.figures[column] =
            self->heading.has[column] ? parsed.figures[column][event] : FIRESIDE_UNKNOWN;
      g_array_append_val (self->rows, row);
    }
}

static gboolean
read_perf_report (FiresideInput *input, GError **error)
{
  g_autoptr (GPtrArray) events = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) only_module = g_string_new (NULL);
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (Row));
  Reader self = { input,
                  fireside_input_add_run (input),
                  events,
                  FIRESIDE_UNKNOWN,
                  FIRESIDE_UNKNOWN,
                  only_module,
                  .rows = rows };
  g_autoptr (GString) unquoted = g_string_new (NULL);
  FiresideSpan line;

  while (fireside_input_next_line (input, &line))
    {
      const char separator[] = { self.heading.separator, '\0' };
      FiresideSpan text;

      line =
          undo_spreadsheet (line, self.heading.n_columns > 0 ? separator : ANY_PADDING, unquoted);
      text = fireside_span_trim (line);

      if (fireside_span_has_prefix (text, "#") && !read_comment (&self, text, error))
        return FALSE;
      if (!fireside_span_has_prefix (text, "#") && self.heading.n_columns > 0)
        read_row (&self, line);
    }
  finish_table (&self);
  return TRUE;
}

const FiresideFormat fireside_perf_report_format = {
  .id = "perf-report",
  .title = N_ ("perf report"),
  .recognize = recognize,
  .read = read_perf_report,
};
