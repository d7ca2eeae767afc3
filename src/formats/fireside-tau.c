/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads one of the files profile.NODE.CONTEXT.THREAD that TAU writes for each thread of a job. See
 * src/Profile/Profiler.cpp in https://github.com/UO-OACISS/tau2.
 *
 *   3 templated_functions_MULTI_TIME
 *   # Name Calls Subrs Excl Incl ProfileCalls # <metadata>...</metadata>
 *   "main [{a.c} {5,1}-{9,1}]" 1 2 10 40 0 GROUP="TAU_DEFAULT"
 *   "solve" 2 0 30 30 0 GROUP="TAU_USER"
 *   "main [{a.c} {5,1}-{9,1}] => solve" 2 0 30 30 0 GROUP="TAU_CALLPATH"
 *
 * A call path repeats a part of its last function's flat row. A root has no path. */

#include <glib/gi18n.h>

#include "formats/common/fireside-frame-name.h"
#include "formats/fireside-format.h"

/* Whoever allows paths of this depth wants them whole. Shorter ones are read as arcs. */
#define DEPTH_OF_STACKS 20

#define DECIMALS_OF_MICROSECONDS 3

typedef struct
{
  gint64 calls;
  FiresideCost self;
  FiresideCost total;
  guint first; /* its functions in the reader's frames, the outermost first */
  guint length;
} Row;

/* What the flat rows of a function have beyond the paths that end in it. */
typedef struct
{
  double calls;
  double self;
} Remainder;

typedef struct
{
  FiresideBuilder *builder;
  GArray *rows;
  GArray *frames;
  GArray *remainders; /* by function */
  guint decimals;     /* that are kept of a figure */
  gint64 depth;       /* the limit on paths, which is 1 if there are none; or FIRESIDE_UNKNOWN */
} Reader;

static gboolean
parse_first_line (FiresideSpan line, gint64 *n_rows, FiresideSpan *counter)
{
  if (!fireside_span_to_integer (fireside_span_take_word (&line), n_rows)
      || !fireside_span_strip_prefix (&line, "templated_functions"))
    return FALSE;
  *counter = fireside_span_strip_prefix (&line, "_MULTI_") ? fireside_span_trim (line)
                                                           : fireside_span ("TIME");
  return TRUE;
}

static gboolean
recognize (const FiresideHead *head)
{
  FiresideSpan rest = head->text, line, counter;
  gint64 n_rows;

  while (fireside_span_next (&rest, '\n', &line))
    if (parse_first_line (line, &n_rows, &counter))
      return fireside_span_has_prefix (fireside_span_trim (rest), "# Name Calls");
  return FALSE;
}

static FiresideSpan
find_attribute (FiresideSpan metadata, const char *name)
{
  g_autofree char *start = g_strdup_printf ("<name>%s</name><value>", name);
  const char *found = fireside_span_find (metadata, start);
  FiresideSpan value = FIRESIDE_NO_SPAN;

  if (found != NULL)
    {
      metadata = fireside_span_between (found + strlen (start), fireside_span_end (metadata));
      fireside_span_next (&metadata, '<', &value);
    }
  return value;
}

static void
read_metadata (Reader *self, FiresideSpan line)
{
  FiresideSpan has_paths = find_attribute (line, "TAU_CALLPATH");

  if (fireside_span_is (has_paths, "off"))
    self->depth = 1;
  else if (fireside_span_is (has_paths, "on"))
    fireside_span_to_integer (find_attribute (line, "TAU_CALLPATH_DEPTH"), &self->depth);
}

/* A name may end in "[{file} {line,column}]", perhaps with the place where the function ends. */
static guint32
add_function (Reader *self, FiresideSpan text)
{
  FiresideFunctionInfo info = { fireside_span_trim (text) };
  const char *place, *middle;

  if (fireside_span_strip_suffix (&info.name, "[THROTTLED]"))
    fireside_builder_add_note (self->builder,
                               _ ("TAU stopped measuring some functions that were called very "
                                  "often. Their later cost is in their callers’ own."));

  place = fireside_span_find (info.name, "[{");
  text = fireside_span_between (place ?: info.name.data, fireside_span_end (info.name));
  if (place != NULL && (middle = fireside_span_find (text, "} {")) != NULL)
    {
      info.name = fireside_span_between (info.name.data, place);
      info.file = fireside_span_between (place + 2, middle);
      info.line = fireside_to_line (g_ascii_strtoll (middle + 3, NULL, 10));
    }

  info.name = fireside_span_trim (info.name);
  if (fireside_span_is (info.name, ".TAU application"))
    info.kind = FIRESIDE_KIND_GROUP;
  return fireside_builder_add_function (self->builder, &info);
}

static guint32
get_frame (Reader *self, const Row *row, guint index)
{
  return g_array_index (self->frames, guint32, row->first + index);
}

static Remainder *
get_remainder (Reader *self, guint32 function)
{
  g_array_set_size (self->remainders, MAX (self->remainders->len, function + 1));
  return &g_array_index (self->remainders, Remainder, function);
}

static void
add_row (Reader *self, Row row, FiresideSpan name)
{
  Remainder *remainder;

  row.first = self->frames->len;
  for (const char *arrow = name.data; arrow != NULL; row.length++)
    {
      guint32 function;

      arrow = fireside_span_find (name, " => ");
      function =
          add_function (self, fireside_span_between (name.data, arrow ?: fireside_span_end (name)));
      g_array_append_val (self->frames, function);
      if (arrow != NULL)
        name = fireside_span_between (arrow + strlen (" => "), fireside_span_end (name));
    }

  remainder = get_remainder (self, get_frame (self, &row, row.length - 1));
  remainder->calls += (double) row.calls * (row.length == 1 ? 1 : -1);
  remainder->self += (double) row.self * (row.length == 1 ? 1 : -1);
  g_array_append_val (self->rows, row);
}

static gboolean
take_figure (FiresideSpan *line, guint decimals, FiresideCost *cost)
{
  return fireside_span_to_cost (fireside_span_take_last_word (line), decimals, cost);
}

static gboolean
is_of_samples (FiresideSpan name)
{
  static const char *const marks[] = { "[CONTEXT]", "[SAMPLE]", "[SUMMARY]", "[UNWIND]",
                                       "[INTERMEDIATE]" };

  for (guint i = 0; i < G_N_ELEMENTS (marks); i++)
    if (fireside_span_find (name, marks[i]) != NULL)
      return TRUE;
  return FALSE;
}

/* A name can hold quotes and blanks, so the figures are taken from the right. */
static gboolean
read_row (Reader *self, FiresideSpan line)
{
  const char *group = g_strrstr_len (line.data, (gssize) line.length, " GROUP=\"");
  FiresideSpan name = fireside_span_between (line.data, group ?: line.data);
  FiresideCost unused;
  Row row = { 0 };

  if (group == NULL || !fireside_span_has_suffix (line, "\"") || !take_figure (&name, 0, &unused)
      || !take_figure (&name, self->decimals, &row.total)
      || !take_figure (&name, self->decimals, &row.self) || !take_figure (&name, 0, &unused)
      || !take_figure (&name, 0, &row.calls) || !fireside_span_strip_prefix (&name, "\"")
      || !fireside_span_strip_suffix (&name, "\""))
    return FALSE;

  /* Samples, call sites and the values of parameters all measure the timers' cost once more. */
  if (is_of_samples (name))
    fireside_builder_add_note (self->builder,
                               _ ("TAU’s samples are left out. The figures are its timers’."));
  else if (strstr (group, "TAU_PARAM") == NULL && fireside_span_find (name, "[CALLSITE]") == NULL)
    add_row (self, row, name);
  return TRUE;
}

static gboolean
starts_at_root (Reader *self, const Row *row)
{
  return get_remainder (self, get_frame (self, row, 0))->calls > 0;
}

/* The files of a job can only be added up if they have the same evidence. So the job's settings
 * decide where they are known, and not the paths that one thread happens to have. */
static FiresideEvidence
choose_evidence (Reader *self)
{
  FiresideEvidence evidence = FIRESIDE_EVIDENCE_FLAT;

  if (self->depth != FIRESIDE_UNKNOWN)
    return self->depth >= DEPTH_OF_STACKS ? FIRESIDE_EVIDENCE_STACKS
           : self->depth > 1              ? FIRESIDE_EVIDENCE_ARCS
                                          : FIRESIDE_EVIDENCE_FLAT;

  for (guint i = 0; i < self->rows->len && evidence != FIRESIDE_EVIDENCE_ARCS; i++)
    if (g_array_index (self->rows, Row, i).length > 1)
      evidence = starts_at_root (self, &g_array_index (self->rows, Row, i))
                     ? FIRESIDE_EVIDENCE_STACKS
                     : FIRESIDE_EVIDENCE_ARCS;
  return evidence;
}

static void
add_stack (Reader *self, guint32 metric, const Row *row)
{
  FiresideSample sample = { FIRESIDE_ROOT, FIRESIDE_NONE, FIRESIDE_UNKNOWN };
  FiresideCost cost = row->self;

  if (row->length == 1)
    {
      Remainder *remainder = get_remainder (self, get_frame (self, row, 0));

      cost = remainder->calls > 0 ? fireside_cost_from_double (remainder->self, 0) : 0;
      remainder->self = 0;
    }
  else if (!starts_at_root (self, row))
    {
      fireside_builder_add_note (self->builder,
                                 _ ("Paths deeper than TAU_CALLPATH_DEPTH have lost their outer "
                                    "callers, whose totals are too low."));
    }

  for (guint i = 0; i < row->length; i++)
    sample.stack = fireside_builder_push (self->builder, sample.stack, get_frame (self, row, i), 0);
  if (cost > 0)
    fireside_builder_add_sample (self->builder, metric, sample, &cost);
}

static void
build (Reader *self, const char *name, gboolean is_time)
{
  FiresideEvidence evidence = choose_evidence (self);
  guint32 metric = fireside_builder_add_metric (
      self->builder, name, is_time ? FIRESIDE_UNIT_SECONDS : FIRESIDE_UNIT_COUNT,
      is_time ? 6 + self->decimals : self->decimals, evidence);
  guint32 calls =
      fireside_builder_add_column (self->builder, "calls", _ ("Calls"), FIRESIDE_COLUMN_COUNT);

  for (guint i = 0; i < self->rows->len; i++)
    {
      const Row *row = &g_array_index (self->rows, Row, i);
      guint32 function = get_frame (self, row, row->length - 1);

      if (row->length == 1)
        fireside_builder_set_number (self->builder, calls, function, (double) row->calls);

      if (evidence == FIRESIDE_EVIDENCE_STACKS)
        add_stack (self, metric, row);
      else if (row->length == 1)
        fireside_builder_add_costs (self->builder, metric, function, row->self, row->total);
      else if (evidence == FIRESIDE_EVIDENCE_ARCS)
        fireside_builder_add_arc (self->builder, metric,
                                  &(FiresideArc){ get_frame (self, row, row->length - 2), function,
                                                  row->calls, row->total });
    }
}

static gboolean
read_tau (FiresideInput *input, GError **error)
{
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (Row));
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) remainders = g_array_new (FALSE, TRUE, sizeof (Remainder));
  Reader self = { fireside_input_add_run (input), rows, frames, remainders, 0, FIRESIDE_UNKNOWN };
  g_autofree char *name = NULL;
  FiresideSpan line, counter;
  gboolean is_time;
  gint64 n_left = 0;

  while (name == NULL && fireside_input_next_line (input, &line))
    if (parse_first_line (line, &n_left, &counter))
      name = fireside_span_dup (counter);
  is_time = name != NULL && strstr (name, "TIME") != NULL;
  self.decimals = is_time ? DECIMALS_OF_MICROSECONDS : 0;

  while (
      n_left > 0 && fireside_input_next_line (input, &line)
      && fireside_input_may_hold (input, rows->len * sizeof (Row) + frames->len * sizeof (guint)))
    {
      line = fireside_span_trim (line);
      if (fireside_span_has_prefix (line, "#"))
        read_metadata (&self, line);
      else if (fireside_span_has_suffix (line, " aggregates"))
        break;
      else if (read_row (&self, line))
        n_left--;
      else if (line.length > 0 && !fireside_input_is_line_unfinished (input))
        fireside_input_skip_line (input);
    }

  if (name == NULL || (rows->len == 0 && n_left > 0))
    return fireside_input_fail (input, error, _ ("The file is cut off before its first figures"));
  if (n_left > 0)
    fireside_builder_note_cut (self.builder, _ ("Some of the rows that the file announces are "
                                                "missing. It may be cut off."));
  build (&self, g_str_equal (name, "TIME") ? "time" : name, is_time);
  fireside_builder_mark_one_thread (self.builder, FIRESIDE_JOB_OF_FOLDER);
  return TRUE;
}

const FiresideFormat fireside_tau_format = {
  .id = "tau",
  .title = N_ ("TAU profile"),
  .recognize = recognize,
  .read = read_tau,
};
