/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the text reports that HP Caliper prints for its fprof, cgprof, scgprof and cstack
 * measurements. No source or specification is public; the HP Caliper User Guide describes the
 * columns. The call graph looks like gprof's, but holds percentages with two bases:
 *
 *               100.00  8/8    100    shop::main [2]
 *   [3]  40.0    25.00  8           shop::checkout [3]
 *                75.00  6/20    30    libc.so.1::qsort [4]
 *
 * checkout has 40% of the run. The rest are parts of that: 10% of the run is its own, and 30% goes
 * to qsort. Text may start anywhere, and have the headers and footers of pages in it. */

#include <glib/gi18n.h>

#include "formats/caliper/fireside-caliper-report.h"
#include "formats/common/fireside-listing-text.h"
#include "formats/fireside-format.h"

#define MAX_HEADING_LENGTH 4096
#define MAX_FACTS 64

static const FiresideListingTitle openings[] = {
  { "HP Caliper" },
  { "% Total Cumulat" },
  { "Function Summary" },
  { "Hot Call Paths" },
  { "Call Graph" },
  { "Process Summary" },
  { "Load Module Summary" },
  { "Function Details" },
  { "Function Indexes" },
  { "Blocking Primitives" },
  { NULL },
};

typedef enum
{
  SECTION_UNKNOWN, /* an excerpt, which may be inside a call graph */
  SECTION_HEADER,
  SECTION_SUMMARY,
  SECTION_PATHS,
  SECTION_GRAPH,
  SECTION_OTHER,
} Section;

typedef struct
{
  FiresideInput *input;
  FiresideListingText text;
  FiresideCaliperReport *report;
  Section section;
  guint sections_seen; /* a bit for each */

  char *title;
  GPtrArray *facts; /* labels and values in turn */
  char *thread;     /* NULL for all threads */
  GString *heading; /* the lines above the current table */
  gboolean in_heading;

  FiresideBuilder *whole_process; /* the last run with all threads, or NULL */
  guint n_runs;
} Parser;

static gboolean
is_function (FiresideSpan label)
{
  return fireside_span_find (label, "::") != NULL || fireside_span_has_prefix (label, "*");
}

static FiresideListingLine
split_line (FiresideSpan text)
{
  FiresideListingLine line = fireside_listing_line_split (text);

  if (fireside_span_strip_suffix (&line.label, "{ inline }"))
    line.label = fireside_span_trim (line.label);
  return line;
}

/* A primary line has the total, self and calls. cstack's has no calls, and on HP-UX it has the
 * running and the blocked part of the total before self. */
static gboolean
parse_primary (const FiresideListingLine *line, FiresideListingCosts *costs)
{
  guint self = line->n_figures == 4 ? 3 : 1;

  if (!line->is_primary || line->index == 0 || line->n_figures > 4
      || !fireside_listing_line_is_decimal (line, 0)
      || !fireside_listing_line_is_decimal (line, self))
    return FALSE;

  costs->total = fireside_listing_line_get_number (line, 0);
  costs->self = costs->total * fireside_listing_line_get_number (line, self) / 100;
  return fireside_listing_line_get_calls (line, self + 1, &costs->calls, &costs->recursive_calls);
}

static gboolean
is_row (const FiresideListingLine *line)
{
  return !line->is_primary && line->n_figures >= 3 && line->label.length > 0
         && fireside_listing_line_is_decimal (line, 0) && fireside_listing_line_is_decimal (line, 1)
         && !fireside_listing_line_is_decimal (line, 2)
         && !isnan (fireside_listing_line_get_number (line, 2));
}

/* Returns whether @line is recognisable as a row of a function summary without any heading. */
static gboolean
is_bare_row (const FiresideListingLine *line)
{
  FiresideSpan label = line->label;

  return is_row (line) && line->index == 0 && is_function (fireside_span_take_word (&label));
}

static gboolean
starts_heading (FiresideSpan text)
{
  return fireside_span_has_prefix (text, "% Total")
         && fireside_span_find (text, " Cumulat") != NULL;
}

static gboolean
is_banner (FiresideSpan text)
{
  return fireside_span_has_prefix (text, "HP Caliper ")
         && fireside_span_find (text, " Report ") != NULL;
}

static gboolean
recognize (const FiresideHead *head)
{
  g_auto (FiresideListingText) lines = { 0 };
  gboolean has_heading = FALSE;
  double sum = NAN;
  FiresideSpan text;

  fireside_listing_text_init (&lines, head, NULL, openings);
  while (fireside_listing_text_next (&lines, &text))
    {
      FiresideListingLine line = split_line (text);
      FiresideListingCosts costs;

      has_heading |= starts_heading (line.label) || is_banner (line.label)
                     || fireside_span_has_prefix (line.label, "Hot Call Paths");
      if (line.n_figures > 0 && is_function (line.label)
          && (parse_primary (&line, &costs)
              || (has_heading && !line.is_primary
                  && (fireside_listing_line_is_decimal (&line, 0)
                      || fireside_listing_line_is_decimal (&line, 1)))))
        return TRUE;

      /* Two rows whose running sum is right are a summary, even with no heading. */
      if (is_bare_row (&line) && fireside_listing_line_adds_up (&line, 0, sum))
        return TRUE;
      if (is_bare_row (&line))
        sum = fireside_listing_line_get_number (&line, 1);
    }
  return FALSE;
}

static void
add_run (Parser *parser)
{
  FiresideBuilder *builder = fireside_input_add_run (parser->input);

  fireside_builder_set_name (builder, fireside_span (parser->thread));
  fireside_builder_set_title (builder, fireside_span (parser->title));
  for (guint i = 0; i < parser->facts->len; i += 2)
    fireside_builder_add_fact (builder, parser->facts->pdata[i],
                               fireside_span (parser->facts->pdata[i + 1]));

  fireside_caliper_report_build (parser->report, builder);
  if (parser->thread == NULL)
    parser->whole_process = builder;
  parser->n_runs++;
}

/* A thread's sections count the same samples again, out of a 100% of their own. */
static void
finish_report (Parser *parser)
{
  parser->sections_seen = 0;
  if (fireside_caliper_report_is_empty (parser->report))
    return;

  if (parser->thread != NULL && parser->whole_process != NULL)
    fireside_builder_add_aside (
        parser->whole_process, _ ("The figures are for all threads. The sections on single threads "
                                  "were skipped."));
  else
    add_run (parser);

  fireside_caliper_report_free (parser->report);
  parser->report = fireside_caliper_report_new ();
}

static void
start_section (Parser *parser, Section section, const char *thread)
{
  if (g_strcmp0 (thread, parser->thread) != 0 || parser->sections_seen & (1u << section))
    finish_report (parser);

  g_free (parser->thread);
  parser->thread = g_strdup (thread);
  parser->sections_seen |= 1u << section;
  parser->section = section;
}

static gboolean
read_title (Parser *parser, FiresideSpan text)
{
  static const struct
  {
    const char *title;
    Section section;
  } titles[] = {
    { "Function Summary", SECTION_SUMMARY },
    { "Hot Call Paths", SECTION_PATHS },
    { "Call Graph", SECTION_GRAPH },
    { "Process Summary", SECTION_OTHER },
    { "Load Module Summary", SECTION_OTHER },
    { "Function Details", SECTION_OTHER },
    { "Function Indexes", SECTION_OTHER },
    { "Blocking Primitives Summary", SECTION_OTHER },
    { "Blocking Primitives Details", SECTION_OTHER },
    { "Diagnostic Messages", SECTION_OTHER },
  };

  for (guint i = 0; i < G_N_ELEMENTS (titles); i++)
    {
      g_autofree char *thread = NULL;
      FiresideSpan scope = text;

      if (!fireside_span_strip_prefix (&scope, titles[i].title))
        continue;

      scope = fireside_span_trim (scope);
      if (fireside_span_strip_prefix (&scope, "(Thread ")
          && fireside_span_strip_suffix (&scope, ")"))
        thread = fireside_span_dup (scope);
      else if (scope.length > 0 && !fireside_span_is (scope, "(All Threads)"))
        continue;

      if (titles[i].section == SECTION_OTHER)
        parser->section = SECTION_OTHER;
      else
        start_section (parser, titles[i].section, thread);
      return TRUE;
    }
  return FALSE;
}

static void
read_banner (Parser *parser, FiresideSpan text)
{
  if (!fireside_caliper_report_is_empty (parser->report))
    {
      finish_report (parser);
      g_ptr_array_set_size (parser->facts, 0);
    }

  g_clear_pointer (&parser->thread, g_free);
  g_free (parser->title);
  parser->title = fireside_span_dup (text);
  parser->whole_process = NULL;
  parser->section = SECTION_HEADER;
}

static void
read_fact (Parser *parser, FiresideSpan text)
{
  const char *colon = fireside_span_find (text, ": ");

  if (colon == NULL || parser->facts->len == 2 * MAX_FACTS)
    return;

  g_ptr_array_add (parser->facts, fireside_span_dup (fireside_span_between (text.data, colon)));
  g_ptr_array_add (parser->facts, fireside_span_dup (fireside_span_trim (fireside_span_between (
                                      colon + 1, fireside_span_end (text)))));
}

static gboolean
heading_has (Parser *parser, const char *word)
{
  return strstr (parser->heading->str, word) != NULL;
}

/* Any of cgprof's seconds, calls and milliseconds per call may be blank. */
static void
read_call_columns (const FiresideListingLine *line, FiresideCaliperRow *row)
{
  guint figure = 3;

  if (fireside_listing_line_is_decimal (line, figure))
    row->measures[FIRESIDE_CALIPER_SECONDS] = fireside_listing_line_get_number (line, figure++);
  if (fireside_listing_line_get_calls (line, figure, &row->calls, NULL))
    row->seconds_per_call = fireside_listing_line_get_number (line, figure + 1) / 1000;
}

/* Returns FALSE if the heading does not account for the figures. */
static gboolean
read_hit_columns (Parser *parser, const FiresideListingLine *line, FiresideCaliperRow *row)
{
  static const char *const words[] = { "Running", "Waiting", "Spinning", "Blocked" };
  const char *places[G_N_ELEMENTS (words)];
  guint n_figures = 3;

  for (guint i = 0; i < G_N_ELEMENTS (words); i++)
    {
      places[i] = strstr (parser->heading->str, words[i]);
      n_figures += places[i] != NULL;
    }
  if (n_figures != line->n_figures)
    return FALSE;

  for (guint i = 0; i < G_N_ELEMENTS (words); i++)
    {
      guint figure = 3;

      if (places[i] == NULL)
        continue;
      for (guint other = 0; other < G_N_ELEMENTS (words); other++)
        figure += places[other] != NULL && places[other] < places[i];
      row->measures[FIRESIDE_CALIPER_RUNNING + i] = fireside_listing_line_get_number (line, figure);
    }
  return TRUE;
}

/* The File column may be blank, and a function's name may hold spaces. */
static FiresideSpan
take_file (FiresideSpan *label)
{
  FiresideSpan name = *label;
  FiresideSpan word = fireside_span_take_last_word (&name);
  gboolean stands_apart = word.data - fireside_span_end (name) > 1;
  gboolean has_extension =
      fireside_span_find (word, ".") != NULL && g_ascii_isalpha (fireside_span_end (word)[-1]);

  if (name.length == 0 || !(stands_apart || has_extension))
    return FIRESIDE_NO_SPAN;

  *label = name;
  return word;
}

static gboolean
read_row (Parser *parser, const FiresideListingLine *line)
{
  FiresideCaliperReport *report = parser->report;
  FiresideCaliperRow row = { .label = line->label,
                             .percent = fireside_listing_line_get_number (line, 0),
                             .cumulative = fireside_listing_line_get_number (line, 1),
                             .calls = FIRESIDE_UNKNOWN,
                             .seconds_per_call = NAN };

  /* Other measurements have tables of this shape for cache misses and the like. */
  if (!is_row (line)
      || !(parser->heading->len == 0 || heading_has (parser, "IP") || heading_has (parser, "Hits")))
    return FALSE;
  if (fireside_span_is (row.label, "Total"))
    return TRUE;

  for (guint i = 0; i < FIRESIDE_CALIPER_N_MEASURES; i++)
    row.measures[i] = NAN;
  row.measures[FIRESIDE_CALIPER_SAMPLES] = fireside_listing_line_get_number (line, 2);

  if (heading_has (parser, "Call"))
    read_call_columns (line, &row);
  else if (!read_hit_columns (parser, line, &row))
    report->has_unknown_columns = TRUE;

  row.file = take_file (&row.label);
  fireside_caliper_report_add_row (report, &row);
  return TRUE;
}

static gboolean
read_frame (FiresideCaliperReport *report, const FiresideListingLine *line)
{
  /* On HP-UX a path's number comes before its percentage. */
  guint figure = fireside_listing_line_is_decimal (line, 0) ? 0 : 1;
  FiresideCaliperFrame frame = { .index = line->index,
                                 .percent = fireside_listing_line_get_number (line, figure) };

  if (!is_function (line->label) || (line->n_figures > 0 && !(frame.percent <= 100)))
    return FALSE;

  if (line->n_figures > 0 || report->frames->len > 0)
    {
      frame.label = fireside_listing_keep (report->listing, line->label);
      g_array_append_val (report->frames, frame);
    }
  return TRUE;
}

static gboolean
read_primary (FiresideCaliperReport *report, const FiresideListingLine *line)
{
  FiresideCaliperSplit split = { .running = fireside_listing_line_get_number (line, 1),
                                 .blocked = fireside_listing_line_get_number (line, 2) };
  FiresideListingCosts costs;

  if (!parse_primary (line, &costs))
    return FALSE;

  split.node = fireside_listing_add_entry (report->listing, line, costs);
  if (split.node != NULL && line->n_figures == 4 && !line->is_whole_cycle)
    g_array_append_val (report->splits, split);

  report->counts_calls |= line->n_figures == 3;
  return split.node != NULL;
}

/* A caller or callee has a share of the entry, and perhaps calls and their percentage. In
 * recursion, it has only calls. */
static gboolean
read_call (FiresideCaliperReport *report, const FiresideListingLine *line)
{
  gboolean has_share = fireside_listing_line_is_decimal (line, 0);
  double share = has_share ? fireside_listing_line_get_number (line, 0) / 100 : NAN;
  gint64 calls;

  if (line->is_primary || line->index == 0 || line->n_figures > 3
      || !fireside_listing_line_get_calls (line, has_share ? 1 : 0, &calls, NULL))
    return FALSE;

  fireside_listing_add_call (report->listing, line, calls, share, TRUE);
  return TRUE;
}

/* Returns FALSE if the line makes no sense where it stands. */
static gboolean
read_figures (Parser *parser, const FiresideListingLine *line)
{
  if (read_primary (parser->report, line))
    {
      parser->section = SECTION_GRAPH;
      return TRUE;
    }

  if (parser->section == SECTION_SUMMARY
      || (parser->section == SECTION_UNKNOWN && is_bare_row (line)))
    return read_row (parser, line);

  /* Only line breaks separate the frames of a path, so run-on text has no usable paths. */
  if (parser->section == SECTION_PATHS)
    return !parser->text.is_run_on && read_frame (parser->report, line);
  if (parser->section == SECTION_GRAPH || parser->section == SECTION_UNKNOWN)
    return read_call (parser->report, line);
  return TRUE;
}

/* Processes and modules have summaries of the same shape, which count the same samples again. */
static void
read_heading (Parser *parser, FiresideSpan text)
{
  if (starts_heading (text))
    g_string_truncate (parser->heading, 0);

  g_string_append_len (parser->heading, text.data, (gssize) MIN (text.length, MAX_HEADING_LENGTH));
  g_string_append_c (parser->heading, '\n');
  parser->in_heading = parser->heading->len < MAX_HEADING_LENGTH;
  parser->section = heading_has (parser, "Function") ? SECTION_SUMMARY : SECTION_OTHER;
}

static void
read_line (Parser *parser, FiresideSpan text)
{
  FiresideListingLine line = split_line (text);
  gboolean has_costs = fireside_listing_line_has_costs (&line);

  if (fireside_listing_is_rule (text))
    {
      fireside_listing_close_entry (parser->report->listing);
      parser->in_heading = FALSE;
    }
  else if (has_costs || (parser->section == SECTION_PATHS && is_function (line.label)))
    {
      parser->in_heading = FALSE;
      if (fireside_listing_text_is_cut (&parser->text, text) || !read_figures (parser, &line))
        fireside_listing_text_skip_line (&parser->text);
    }
  else if (parser->in_heading || starts_heading (text))
    read_heading (parser, text);
  else if (is_banner (text))
    read_banner (parser, text);
  else if (!read_title (parser, text) && parser->section == SECTION_HEADER)
    read_fact (parser, text);
}

static void
parser_clear (Parser *parser)
{
  fireside_caliper_report_free (parser->report);
  g_ptr_array_unref (parser->facts);
  g_string_free (parser->heading, TRUE);
  g_free (parser->title);
  g_free (parser->thread);
  fireside_listing_text_clear (&parser->text);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Parser, parser_clear)

static gboolean
read_caliper (FiresideInput *input, GError **error)
{
  g_auto (Parser) parser = { .input = input,
                             .report = fireside_caliper_report_new (),
                             .facts = g_ptr_array_new_with_free_func (g_free),
                             .heading = g_string_new (NULL) };
  FiresideSpan text;

  fireside_listing_text_init (&parser.text, fireside_input_get_head (input), input, openings);
  while (fireside_listing_text_next (&parser.text, &text))
    {
      read_line (&parser, fireside_span_trim (text));
      if (!fireside_caliper_report_check (parser.report, error))
        return FALSE;
    }

  finish_report (&parser);
  if (parser.n_runs == 0)
    return fireside_input_fail (
        input, error, _ ("There is no call graph, no call path and no summary of IP samples"));
  return TRUE;
}

const FiresideFormat fireside_caliper_format = {
  .id = "caliper",
  .title = N_ ("HP Caliper report"),
  .recognize = recognize,
  .read = read_caliper,
};
