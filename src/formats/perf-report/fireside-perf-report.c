/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the text of `perf report --stdio`, and what people copy from it or from the screens of
 * `perf report` and `perf top`. There is no specification; the columns are described in
 * https://man7.org/linux/man-pages/man1/perf-report.1.html
 *
 *   # Samples: 7K of event 'cpu-clock'
 *   # Children      Self  Command  Shared Object  Symbol
 *       23.84%    13.80%  shop     libc.so.6      [.] write
 *
 * Each event, or group of events, has a table. The call graphs under its rows are pruned and count
 * a sample many times, so they give only the calls, and the rows give each function's figures.
 *
 * A mail often has rows alone, from before and after a change. perf sorts them by their first
 * figure and lists a function once. So after a gap, rows that start higher than the last one ended,
 * or that repeat a function, are another table. A table is part of another run if it repeats an
 * event, or names none. */

#include <glib/gi18n.h>

#include "formats/common/fireside-perf-event.h"
#include "formats/fireside-format.h"
#include "formats/perf-report/fireside-perf-report-graph.h"
#include "formats/perf-report/fireside-perf-report-paste.h"
#include "formats/perf-report/fireside-perf-report-run.h"

/* A few rows far down a long text are an example in a manual, and not what the text is about. */
#define MAX_INTRODUCTION 150
#define PLENTY_OF_ROWS 30

/* A spreadsheet may pad a short line with either of these, until a heading tells the separator. */
#define ANY_PADDING ",;"

/* What lies between the previous row and this line. */
typedef enum
{
  GAP_NONE,
  GAP_BLANK,
  GAP_PROSE,
} Gap;

typedef struct
{
  FiresideInput *input;
  FiresideStringPool *texts;
  GPtrArray *runs;
  gboolean has_left_out; /* a table whose columns could not be told */

  /* The fields in this group describe the report being read. */
  GPtrArray *tables;
  GHashTable *events;
  FiresideSpan command;
  FiresideSpan only_module;
  gboolean has_lost_samples;

  /* The fields in this group describe the table being read. */
  FiresideReportTable *table;
  gboolean is_ambiguous; /* a row did not fit the columns */
  gboolean has_graphs;
  Gap gap;
  guint block;         /* the first of the latest rows, which may prove to be another table; or 0 */
  GHashTable *earlier; /* the functions before that row */
  GString *wrapped;    /* the previous line, if it looked like the start of a row */
} Reader;

static gboolean
is_title (FiresideSpan line)
{
  return fireside_span_has_prefix (line, "Samples: ")
         && fireside_span_find (line, " of event") != NULL;
}

static FiresideSpan
without_hash (FiresideSpan line)
{
  fireside_span_strip_prefix (&line, "#");
  return fireside_span_trim (line);
}

static gboolean
recognize (const FiresideHead *head)
{
  g_auto (FiresideReportPaste) paste = { 0 };
  FiresideReportHeading heading = { 0 }, bare;
  FiresideSpan text = head->text, line;
  guint n_rows = 0, n_lines = 0;
  FiresideReportRow row;

  fireside_report_paste_init (&paste, text);
  for (; fireside_span_next (&text, '\n', &line); n_lines++)
    {
      gboolean is_comment, is_evidence;

      line = fireside_span_trim (fireside_report_paste_undo (&paste, line, ANY_PADDING));
      is_comment = fireside_span_has_prefix (line, "#");
      if (is_comment && is_title (without_hash (line)))
        return TRUE;

      /* The rows of `perf diff` look much the same. */
      if (fireside_span_has_prefix (without_hash (line), "Baseline  "))
        return FALSE;

      if (fireside_report_parse_heading (line, &heading))
        is_evidence = is_comment && fireside_report_names_code (&heading);
      else
        is_evidence =
            fireside_report_parse_bare_row (line, 1, &bare, &row) != FIRESIDE_REPORT_NO_ROW
            || (fireside_report_names_code (&heading)
                && fireside_report_parse_row (line, &heading, 1, &row));
      if (is_evidence && (n_lines < MAX_INTRODUCTION || ++n_rows == PLENTY_OF_ROWS))
        return TRUE;
    }
  return FALSE;
}

static void
finish_report (Reader *self)
{
  FiresideBuilder *builder;

  if (self->tables->len == 0)
    return;

  builder = fireside_input_add_run (self->input);
  g_ptr_array_add (self->runs, builder);
  fireside_builder_add_fact (builder, _ ("Command"), self->command);
  if (self->has_lost_samples)
    fireside_note_lost_samples (builder);
  fireside_report_add_tables (builder, self->tables);

  g_hash_table_remove_all (self->events);
  g_ptr_array_set_size (self->tables, 0);
  self->command = FIRESIDE_NO_SPAN;
  self->has_lost_samples = FALSE;
}

/* Adds a finished table to the current report or to a new one, and takes ownership of @table. */
static void
add_table (Reader *self, FiresideReportTable *table)
{
  gboolean is_another_run = table->events->len == 0 || g_hash_table_size (self->events) == 0;

  for (guint i = 0; i < table->events->len; i++)
    is_another_run |= g_hash_table_contains (self->events, table->events->pdata[i]);
  if (is_another_run)
    finish_report (self);

  for (guint i = 0; i < table->events->len; i++)
    g_hash_table_add (self->events, table->events->pdata[i]);
  g_ptr_array_add (self->tables, table);
}

/* Ends the table being read, and goes on with @next. */
static void
replace_table (Reader *self, FiresideReportTable *next)
{
  FiresideReportTable *table = self->table;

  if ((self->is_ambiguous && (table->heading.is_inferred || table->entries->len == 0))
      || (table->heading.is_inferred && !fireside_report_table_check_columns (table)))
    {
      self->has_left_out = TRUE;
      fireside_report_table_free (table);
    }
  else if (table->entries->len == 0)
    {
      fireside_report_table_free (table);
    }
  else
    {
      add_table (self, table);
    }

  self->table = next;
  self->is_ambiguous = self->has_graphs = FALSE;
  self->gap = GAP_NONE;
  self->block = 0;
  g_hash_table_remove_all (self->earlier);
}

/* Reads the rest of a title, such as "7K of event 'cpu-clock'" or "621 of events 'anon group {
 * cpu-clock, page-faults }'". */
static void
read_title (Reader *self, FiresideSpan text)
{
  g_autofree char *line = fireside_span_dup (text);
  g_auto (GStrv) quoted = g_strsplit (line, "'", 3);
  g_auto (GStrv) names = NULL;
  char *list;

  replace_table (self, fireside_report_table_new ());
  if (!fireside_span_to_integer (fireside_span_take_word (&text), &self->table->n_samples))
    self->table->n_samples = FIRESIDE_UNKNOWN;
  if (line == NULL || g_strv_length (quoted) < 2)
    return;

  list = strchr (quoted[1], '{') != NULL ? strchr (quoted[1], '{') + 1 : quoted[1];
  names = g_strsplit (g_strdelimit (list, "}", ' '), ", ", FIRESIDE_REPORT_MAX_EVENTS);
  for (guint i = 0; names[i] != NULL; i++)
    g_ptr_array_add (self->table->events, g_strdup (g_strstrip (names[i])));
}

/* Returns what follows @label in @line, up to the first of @stops. It is empty if there is no such
 * label. */
static FiresideSpan
find_value (FiresideSpan line, const char *label, const char *stops)
{
  const char *found = fireside_span_find (line, label);
  FiresideSpan value = { found != NULL ? found + strlen (label) : fireside_span_end (line), 0 };

  while (fireside_span_end (value) < fireside_span_end (line)
         && strchr (stops, value.data[value.length]) == NULL)
    value.length++;
  return value;
}

/* Each screen of `perf top --stdio` starts "PerfTop: 812 irqs/sec ... [4000Hz cycles], (all, ...".
 */
static void
read_top_title (Reader *self, FiresideSpan line)
{
  FiresideSpan event = find_value (find_value (line, "[", "]"), " ", "");

  replace_table (self, fireside_report_table_new ());
  if (event.length > 0)
    g_ptr_array_add (self->table->events, fireside_span_dup (event));
}

static FiresideSpan
keep (Reader *self, FiresideSpan text)
{
  return fireside_string_pool_get (self->texts, fireside_string_pool_add (self->texts, text));
}

/* Reads the comments that perf prints once, above all tables. After a table they start a report. */
static void
read_preamble (Reader *self, FiresideSpan text)
{
  static const char *const starts[] = { "To display the perf.data header", "captured on",
                                        "cmdline :", "dso: ", "Total Lost Samples: " };
  gint64 n_lost;

  for (guint i = 0; i < G_N_ELEMENTS (starts) && self->table->entries->len + self->tables->len > 0;
       i++)
    if (fireside_span_has_prefix (text, starts[i]))
      {
        replace_table (self, fireside_report_table_new ());
        finish_report (self);
        self->only_module = FIRESIDE_NO_SPAN;
      }

  if (fireside_span_strip_prefix (&text, "dso: "))
    self->only_module = keep (self, text);
  else if (fireside_span_strip_prefix (&text, "cmdline : "))
    self->command = keep (self, text);
  else if (fireside_span_strip_prefix (&text, "Total Lost Samples: "))
    self->has_lost_samples = fireside_span_to_integer (text, &n_lost) && n_lost > 0;
}

static char *
get_function_key (Reader *self, guint index)
{
  const FiresideReportEntry *entry =
      &g_array_index (self->table->entries, FiresideReportEntry, index);

  return g_strdup_printf ("%.*s\n%.*s\n%.*s", (int) entry->name.length, entry->name.data,
                          (int) entry->module.length, entry->module.data,
                          (int) entry->thread.length, entry->thread.data);
}

/* Returns whether the latest row starts higher than the one before, against the order that perf
 * sorts in. */
static gboolean
has_risen (const FiresideReportTable *table)
{
  FiresideReportColumn column = table->heading.columns[0];
  guint last = table->entries->len - 1;

  return last > 0 && column < FIRESIDE_REPORT_N_FIGURES && table->events->len <= 1
         && fireside_report_table_get_figures (table, last, 0)[column]
                > fireside_report_table_get_figures (table, last - 1, 0)[column];
}

static void
add_row (Reader *self, const FiresideReportRow *row)
{
  guint index = self->table->entries->len;
  gboolean rises, is_another;
  g_autofree char *key = NULL;

  fireside_report_table_add (self->table, row, self->only_module, self->texts);
  rises = has_risen (self->table);
  is_another = rises && self->gap != GAP_NONE;

  /* A rise without a gap may only mean that someone has picked the rows by hand. */
  if (is_another || (index > 0 && self->gap == GAP_PROSE && !self->has_graphs)
      || (rises && self->table->heading.is_inferred))
    for (; self->block < index; self->block++)
      g_hash_table_add (self->earlier, get_function_key (self, self->block));

  key = self->block > 0 ? get_function_key (self, index) : NULL;
  if (is_another || (key != NULL && g_hash_table_contains (self->earlier, key)))
    replace_table (self, fireside_report_table_split (self->table, self->block));
  self->gap = GAP_NONE;
}

static gboolean
have_same_figures (const FiresideReportHeading *a, const FiresideReportHeading *b)
{
  return memcmp (a->has, b->has, FIRESIDE_REPORT_N_FIGURES * sizeof *a->has) == 0;
}

/* Returns whether @line was a row. */
static gboolean
read_row (Reader *self, FiresideSpan line)
{
  const FiresideReportHeading *heading = &self->table->heading;
  guint n_events = fireside_report_table_count_events (self->table);
  gboolean has_heading = heading->n_columns > 0 && !heading->is_inferred;
  gboolean has_rows = self->table->entries->len > 0;
  FiresideReportHeading bare;
  FiresideReportMatch match;
  FiresideReportRow row;

  if (has_heading && fireside_report_parse_row (line, heading, n_events, &row))
    {
      add_row (self, &row);
      return TRUE;
    }

  match = fireside_report_parse_bare_row (line, n_events, &bare, &row);
  if (match == FIRESIDE_REPORT_NO_ROW)
    return FALSE;

  /* A row that does not fit its table is damaged, unless some text has started another table. */
  if (has_rows && self->gap != GAP_NONE
      && (has_heading ? self->gap == GAP_PROSE
                      : match == FIRESIDE_REPORT_AMBIGUOUS || !have_same_figures (heading, &bare)))
    {
      replace_table (self, fireside_report_table_split (self->table, self->table->entries->len));
      self->table->heading = (FiresideReportHeading){ 0 };
      has_heading = has_rows = FALSE;
    }

  if (has_heading || match == FIRESIDE_REPORT_AMBIGUOUS
      || (has_rows && !have_same_figures (heading, &bare)))
    {
      self->is_ambiguous = TRUE;
      self->gap = GAP_NONE;
      fireside_input_skip_line (self->input);
      return TRUE;
    }

  self->table->heading = bare;
  add_row (self, &row);
  return TRUE;
}

/* A mail program may have moved the symbol to a line of its own. */
static gboolean
read_wrapped_row (Reader *self, FiresideSpan line)
{
  gboolean has_start = self->wrapped->len > 0;

  g_string_append_c (self->wrapped, ' ');
  g_string_append_len (self->wrapped, line.data, (gssize) line.length);
  return has_start && read_row (self, fireside_span_of (self->wrapped));
}

static void
read_body_line (Reader *self, FiresideSpan line)
{
  FiresideSpan text = fireside_span_trim (line);
  FiresideReportFiller filler;

  /* On the screen, a minus before a row says that its call graph follows. */
  if (text.length > 0 && *text.data != '|' && read_row (self, line))
    {
      self->has_graphs |= *text.data == '-';
      g_string_truncate (self->wrapped, 0);
      return;
    }

  if (!fireside_input_is_line_unfinished (self->input))
    fireside_report_read_graph_line (self->table, line);

  filler = fireside_report_classify_line (text);
  if (filler == FIRESIDE_REPORT_PROSE && read_wrapped_row (self, text))
    filler = FIRESIDE_REPORT_NO_WORDS;
  else if (filler != FIRESIDE_REPORT_ROW_START && fireside_report_has_symbol (text))
    fireside_input_skip_line (self->input);

  fireside_span_copy (text.length > 0 && g_ascii_isdigit (*text.data) ? line : FIRESIDE_NO_SPAN,
                      self->wrapped);
  self->has_graphs |= filler == FIRESIDE_REPORT_GRAPH;

  /* A call graph has bare names too, but indents them. */
  if (filler == FIRESIDE_REPORT_PROSE && (!self->has_graphs || text.data == line.data))
    self->gap = GAP_PROSE;
  else if (text.length == 0)
    self->gap = MAX (self->gap, GAP_BLANK);
}

static gboolean
read_line (Reader *self, FiresideSpan line, GError **error)
{
  FiresideSpan trimmed = fireside_span_trim (line), text = without_hash (trimmed);
  FiresideReportHeading heading;

  if (is_title (text))
    {
      read_title (self, find_value (text, "Samples: ", ""));
    }
  else if (fireside_span_has_prefix (text, "PerfTop:"))
    {
      read_top_title (self, text);
    }
  else if (fireside_report_parse_heading (trimmed, &heading))
    {
      if (fireside_span_find (line, " / ") != NULL)
        return fireside_input_fail (
            self->input, error,
            _ ("The report is a hierarchy. Run “perf report --stdio” without “--hierarchy”."));
      if (self->table->entries->len > 0 || self->is_ambiguous)
        replace_table (self, fireside_report_table_new ());
      self->table->heading = heading;
    }
  else if (text.data != trimmed.data)
    {
      read_preamble (self, text);
    }
  else
    {
      read_body_line (self, line);
    }

  /* The screen has the event count in its title, and the text on a line of its own. */
  if (self->table->entries->len == 0 && self->table->period == FIRESIDE_UNKNOWN
      && !fireside_span_to_integer (find_value (text, "Event count (approx.): ", " ,"),
                                    &self->table->period))
    self->table->period = FIRESIDE_UNKNOWN;
  return TRUE;
}

static gboolean
read_lines (Reader *self, GError **error)
{
  g_auto (FiresideReportPaste) paste = { 0 };
  FiresideSpan line;

  fireside_report_paste_init (&paste, fireside_input_get_head (self->input)->text);
  while (fireside_input_next_line (self->input, &line)
         && fireside_input_may_hold (
             self->input, 4
                              * (fireside_string_pool_get_size (self->texts)
                                 + self->table->frames->len * sizeof (FiresideReportFrame))))
    {
      const FiresideReportHeading *heading = &self->table->heading;
      const char separator[] = { heading->separator, '\0' };
      FiresideSpan start;

      line = fireside_report_paste_undo (&paste, line,
                                         heading->n_columns > 0 ? separator : ANY_PADDING);
      start = fireside_span_trim (line);

      /* Titles, headings and comments start with a capital or a hash, and most lines do not. */
      if (start.length == 0 || (*start.data != '#' && !g_ascii_isupper (*start.data)))
        read_body_line (self, line);
      else if (!read_line (self, line, error))
        return FALSE;
    }

  replace_table (self, fireside_report_table_new ());
  finish_report (self);
  return TRUE;
}

static gboolean
finish_runs (Reader *self, GError **error)
{
  if (self->has_left_out && self->runs->len == 0)
    {
      g_set_error_literal (error, FIRESIDE_ERROR, FIRESIDE_ERROR_INVALID,
                           _ ("The columns of perf’s rows cannot be told apart. Include the lines "
                              "above them from “Samples” on, and put no tables side by side."));
      return FALSE;
    }

  for (guint i = 0; i < self->runs->len; i++)
    {
      g_autofree char *name = g_strdup_printf ("report %u", i + 1);

      if (self->runs->len > 1)
        fireside_builder_set_name (self->runs->pdata[i], fireside_span (name));
      if (self->has_left_out)
        fireside_builder_add_note (
            self->runs->pdata[i],
            _ ("A table was left out, since its columns cannot be told apart."));
    }
  return TRUE;
}

static gboolean
read_perf_report (FiresideInput *input, GError **error)
{
  g_autoptr (FiresideStringPool) texts = fireside_string_pool_new ();
  g_autoptr (GPtrArray) runs = g_ptr_array_new ();
  g_autoptr (GPtrArray) tables =
      g_ptr_array_new_with_free_func ((GDestroyNotify) fireside_report_table_free);
  g_autoptr (GHashTable) events = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) earlier = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GString) wrapped = g_string_new (NULL);
  Reader self = { input,
                  texts,
                  runs,
                  .tables = tables,
                  .events = events,
                  .command = FIRESIDE_NO_SPAN,
                  .only_module = FIRESIDE_NO_SPAN,
                  .table = fireside_report_table_new (),
                  .earlier = earlier,
                  .wrapped = wrapped };
  gboolean ok = read_lines (&self, error) && finish_runs (&self, error);

  fireside_report_table_free (self.table);
  return ok;
}

const FiresideFormat fireside_perf_report_format = {
  .id = "perf-report",
  .title = N_ ("perf report"),
  .recognize = recognize,
  .read = read_perf_report,
};
