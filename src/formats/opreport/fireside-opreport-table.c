/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/opreport/fireside-opreport-table.h"

#include <glib/gi18n.h>

#include "formats/opreport/fireside-opreport-calls.h"
#include "formats/opreport/fireside-opreport-common.h"
#include "formats/opreport/fireside-opreport-details.h"
#include "formats/opreport/fireside-opreport-preamble.h"

#define CALL_GRAPH_RULE_LENGTH 79

/* A mail may quote rows from the top of a table, so this many are checked for repeats. */
#define MAX_QUOTED_ROW 64

typedef struct
{
  guint32 function;
  guint32 program; /* the thread that stands for the program, or FIRESIDE_NONE */
  gboolean is_indented;
  gboolean is_self;
  gboolean ends_entry;
  gboolean has_breakdown;
} Row;

/* What the rows tell about the total of one class. */
typedef struct
{
  FiresideCost listed;
  FiresideOpreportBounds by_all;
  FiresideOpreportBounds by_largest;
  gint64 largest;
} Tally;

struct _FiresideOpreportTable
{
  FiresideInput *input;
  FiresideBuilder *builder;
  FiresideOpreportHeading heading;
  GString *preamble;
  gboolean is_call_graph;
  gboolean has_parts; /* some rows have percentages of another row */

  GArray *rows;
  GArray *details;
  GArray *figures; /* the figures of each row in turn, and room for those of the next */

  /* The two arrays below exist while the table is being finished, and have an item for each
   * class. */
  FiresideOpreportClass *classes;
  Tally *tallies;
};

FiresideOpreportTable *
fireside_opreport_table_new (FiresideInput *input,
                             FiresideBuilder *builder,
                             const FiresideOpreportHeading *heading,
                             FiresideSpan preamble)
{
  FiresideOpreportTable *self = g_new0 (FiresideOpreportTable, 1);

  self->input = input;
  self->builder = builder;
  self->heading = *heading;
  self->preamble = g_string_new (NULL);
  self->rows = g_array_new (FALSE, FALSE, sizeof (Row));
  self->details = g_array_new (FALSE, FALSE, sizeof (FiresideOpreportDetail));
  self->figures = g_array_new (FALSE, FALSE, sizeof (FiresideOpreportFigures));

  while (preamble.length > 0)
    {
      FiresideSpan word = fireside_span_take_word (&preamble);

      g_string_append_len (self->preamble, word.data, (gssize) word.length);
      g_string_append_c (self->preamble, ' ');
    }
  return self;
}

void
fireside_opreport_table_free (FiresideOpreportTable *self)
{
  g_string_free (self->preamble, TRUE);
  g_array_unref (self->rows);
  g_array_unref (self->details);
  g_array_unref (self->figures);
  g_free (self->classes);
  g_free (self->tallies);
  g_free (self);
}

static Row *
get_row (FiresideOpreportTable *self, guint row)
{
  return &g_array_index (self->rows, Row, row);
}

static FiresideOpreportFigures *
get_figures (FiresideOpreportTable *self, guint row)
{
  return &g_array_index (self->figures, FiresideOpreportFigures,
                         (gsize) row * self->heading.n_classes);
}

static gboolean
make_room (FiresideOpreportTable *self)
{
  gsize n_figures = ((gsize) self->rows->len + 1) * self->heading.n_classes;
  GError *error = NULL;

  if (!fireside_check_memory (n_figures * (sizeof (FiresideOpreportFigures) + sizeof (Row)),
                              &error))
    {
      fireside_input_stop (self->input, error);
      return FALSE;
    }

  g_array_set_size (self->figures, (guint) n_figures);
  return TRUE;
}

static guint32
add_program (FiresideOpreportTable *self, FiresideSpan name)
{
  return fireside_builder_add_thread (self->builder, name, FIRESIDE_UNKNOWN, FIRESIDE_UNKNOWN);
}

static guint32
add_function (FiresideOpreportTable *self, const FiresideOpreportNames *names)
{
  FiresideSpan name = names->function.name;
  FiresideFunctionInfo image = { .name = name, .module = name, .kind = FIRESIDE_KIND_GROUP };

  return self->heading.is_summary ? fireside_builder_add_function (self->builder, &image)
                                  : fireside_opreport_add_function (self->builder, names->function);
}

/* Takes the figures that were just read as those of @address in the last row. */
static void
add_details (FiresideOpreportTable *self, FiresideSpan address)
{
  const Row *row = get_row (self, self->rows->len - 1);
  FiresideOpreportDetail detail = { 0, row->function, row->program };

  for (; detail.class < self->heading.n_classes; detail.class ++)
    {
      detail.samples = get_figures (self, self->rows->len)[detail.class].samples;
      if (detail.samples > 0 && fireside_span_to_hex (address, &detail.address))
        g_array_append_val (self->details, detail);
    }
}

gboolean
fireside_opreport_table_add_row (FiresideOpreportTable *self,
                                 FiresideSpan text,
                                 gboolean is_indented)
{
  const FiresideOpreportHeading *heading = &self->heading;
  FiresideSpan rest = text;
  FiresideOpreportNames names;
  Row row = { .program = FIRESIDE_NONE, .is_indented = is_indented };

  if (!make_room (self)
      || !fireside_opreport_take_figures (heading, &rest, get_figures (self, self->rows->len)))
    return FALSE;

  /* An address without a symbol repeats some of the samples of the symbol above it. */
  if (!fireside_opreport_split_names (heading, rest, &names))
    {
      if (heading->has_address && self->rows->len > 0)
        add_details (self, fireside_span_take_word (&text));
      return heading->has_address;
    }

  row.is_self = names.is_self;
  row.function = add_function (self, &names);

  /* The program normally becomes a thread. With several classes, the threads may be needed for the
   * classes, so it goes in a column. */
  if (names.program.length > 0 && heading->n_classes == 1)
    row.program = add_program (self, names.program);
  else if (names.program.length > 0)
    fireside_builder_set_text (
        self->builder,
        fireside_builder_add_column (self->builder, "program", _ ("Program"), FIRESIDE_COLUMN_TEXT),
        row.function, names.program);

  if (heading->has_address)
    fireside_builder_set_text (
        self->builder,
        fireside_builder_add_column (self->builder, "address", _ ("Address"), FIRESIDE_COLUMN_TEXT),
        row.function, fireside_span_take_word (&text));

  self->has_parts |= is_indented;
  self->is_call_graph |= names.is_self && !heading->is_summary;
  g_array_append_val (self->rows, row);
  return TRUE;
}

FiresideOpreportSequel
fireside_opreport_table_judge_row (FiresideOpreportTable *self, FiresideSpan text)
{
  FiresideOpreportFigures *figures;
  FiresideOpreportBounds total;
  FiresideOpreportNames names;

  if (self->rows->len == 0 || self->has_parts || self->is_call_graph || !make_room (self))
    return FIRESIDE_OPREPORT_NEXT_ROW;

  figures = get_figures (self, self->rows->len);
  if (!fireside_opreport_take_figures (&self->heading, &text, figures)
      || !fireside_opreport_split_names (&self->heading, text, &names))
    return FIRESIDE_OPREPORT_NEXT_ROW;

  total = get_figures (self, 0)->total;
  if (!fireside_opreport_bounds_narrow (&total, figures->total))
    return FIRESIDE_OPREPORT_OTHER_REPORT;

  /* Rows are sorted by their samples, so only an earlier row can have more than the last. */
  for (guint row = 0; row < MIN (self->rows->len, MAX_QUOTED_ROW)
                      && figures->samples > get_figures (self, self->rows->len - 1)->samples;
       row++)
    if (get_figures (self, row)->samples == figures->samples
        && get_row (self, row)->function == add_function (self, &names))
      return FIRESIDE_OPREPORT_QUOTED_ROW;
  return FIRESIDE_OPREPORT_NEXT_ROW;
}

void
fireside_opreport_table_add_rule (FiresideOpreportTable *self, FiresideSpan rule)
{
  if (self->rows->len > 0)
    get_row (self, self->rows->len - 1)->ends_entry = TRUE;
  else if (rule.length == CALL_GRAPH_RULE_LENGTH && !self->heading.is_summary)
    self->is_call_graph = TRUE;
}

void
fireside_opreport_table_start_breakdown (FiresideOpreportTable *self)
{
  self->has_parts = TRUE;
  if (self->rows->len > 0)
    get_row (self, self->rows->len - 1)->has_breakdown = TRUE;
}

/* Counts a row whose percentages are of the whole run. */
static void
tally_row (FiresideOpreportTable *self, guint row)
{
  for (guint i = 0; i < self->heading.n_classes; i++)
    {
      const FiresideOpreportFigures *figures = &get_figures (self, row)[i];
      Tally *tally = &self->tallies[i];

      if (figures->is_gone)
        continue;

      tally->listed = fireside_cost_add (tally->listed, figures->samples);
      fireside_opreport_bounds_narrow (&tally->by_all, figures->total);
      if (figures->samples > tally->largest)
        {
          tally->largest = figures->samples;
          tally->by_largest = figures->total;
        }
    }
}

static void
add_cost (FiresideOpreportTable *self, guint row, guint class, FiresideCost total)
{
  const FiresideOpreportFigures *figures = &get_figures (self, row)[class];
  guint32 thread = self->classes[class].thread;
  FiresideRow cost = {
    .function = get_row (self, row)->function,
    .thread = thread != FIRESIDE_NONE ? thread : get_row (self, row)->program,
    .self = figures->is_gone ? 0 : figures->samples,
    .total = total,
    .total_max = total,
  };

  /* A thread that never ran a function should not list it. */
  if (thread == FIRESIDE_NONE || figures->samples > 0 || total > 0)
    fireside_builder_add_row (self->builder, self->classes[class].metric, &cost);
}

static void
add_self_costs (FiresideOpreportTable *self, guint row)
{
  for (guint i = 0; i < self->heading.n_classes; i++)
    add_cost (self, row, i, FIRESIDE_UNKNOWN);
}

static void
add_changes (FiresideOpreportTable *self)
{
  FiresideBuilder *builder = self->builder;
  guint32 change = fireside_builder_add_column (builder, "share_change", _ ("Change of Share"),
                                                FIRESIDE_COLUMN_PERCENT);
  guint32 before = fireside_builder_add_column (builder, "samples_before", _ ("Samples Before"),
                                                FIRESIDE_COLUMN_NUMBER);
  guint32 presence =
      fireside_builder_add_column (builder, "presence", _ ("Presence"), FIRESIDE_COLUMN_TEXT);

  fireside_builder_add_note (
      builder,
      _ ("The report is a difference of two profiles. The costs are those of the second."));
  if (self->heading.n_classes > 1)
    fireside_builder_add_aside (builder,
                                _ ("Changes are shown for the first column of samples only."));

  for (guint row = 0; row < self->rows->len; row++)
    {
      const FiresideOpreportFigures *figures = get_figures (self, row);
      guint32 function = get_row (self, row)->function;

      fireside_builder_set_number (builder, change, function, figures->change);
      if (figures->is_gone)
        fireside_builder_set_number (builder, before, function, (double) figures->samples);
      if (isnan (figures->change))
        fireside_builder_set_text (builder, presence, function,
                                   fireside_span (figures->is_gone ? _ ("gone") : _ ("new")));
    }
}

static void
finish_symbols (FiresideOpreportTable *self)
{
  for (guint row = 0; row < self->rows->len; row++)
    {
      tally_row (self, row);
      add_self_costs (self, row);
    }

  if (self->heading.has_change)
    add_changes (self);
}

/* Returns whether @row continues the breakdown of @parent, whose samples count down as they are
 * split. */
static gboolean
take_from_parent (FiresideOpreportTable *self, guint parent, guint row)
{
  FiresideOpreportFigures *left = get_figures (self, parent);
  const FiresideOpreportFigures *figures = get_figures (self, row);

  if (get_row (self, parent + 1)->is_indented)
    return get_row (self, row)->is_indented;

  /* Without indentation, the parts are known by being shares of one whole, and fitting into it. */
  for (guint i = 0; i < self->heading.n_classes; i++)
    {
      FiresideOpreportBounds whole = get_figures (self, parent + 1)[i].total;

      if (figures[i].samples > left[i].samples
          || !fireside_opreport_bounds_narrow (&whole, figures[i].total))
        return FALSE;
      left[i].samples -= figures[i].samples;
    }
  return !get_row (self, row)->has_breakdown;
}

static void
finish_summary (FiresideOpreportTable *self)
{
  for (guint row = 0; row < self->rows->len;)
    {
      guint parent = row++;

      tally_row (self, parent);
      if (get_row (self, parent)->has_breakdown
          || (row < self->rows->len && get_row (self, row)->is_indented
              && !get_row (self, parent)->is_indented))
        while (row < self->rows->len && take_from_parent (self, parent, row))
          add_self_costs (self, row++);
      if (row == parent + 1)
        add_self_costs (self, parent);
    }

  fireside_builder_add_note (
      self->builder,
      _ ("The report lists images, not functions. “opreport --symbols” lists functions."));
}

/* Returns whether the rows from @start up to @end are all of the callers of an entry, or none.
 * Callers' percentages are of their own sum, which is @sum. */
static gboolean
are_all_callers (FiresideOpreportTable *self, guint start, guint end, double sum)
{
  FiresideOpreportBounds whole = get_figures (self, start)->total;

  return start == end || (whole.least <= sum && sum <= whole.most);
}

/* Returns the row that the call graph entry from @start up to @end is about, or FIRESIDE_NONE. */
static guint
find_subject (FiresideOpreportTable *self, guint start, guint end)
{
  guint subject = FIRESIDE_NONE;
  guint echo = FIRESIDE_NONE;
  guint n_unindented = 0;
  double sum = 0;

  for (guint row = start; row < end; row++)
    {
      if (get_row (self, row)->is_self)
        echo = row;
      else if (!get_row (self, row)->is_indented && n_unindented++ == 0)
        subject = row;
    }

  if (n_unindented == 1 && (echo != FIRESIDE_NONE || end - start > 1))
    return subject;
  if (echo == FIRESIDE_NONE)
    return FIRESIDE_NONE;

  /* Without indentation, the subject is the row that "[self]" repeats. Recursion can make two such
   * rows. */
  subject = FIRESIDE_NONE;
  for (guint row = start; row < echo; row++)
    {
      if (get_row (self, row)->function == get_row (self, echo)->function
          && get_figures (self, row)->samples == get_figures (self, echo)->samples
          && (subject == FIRESIDE_NONE || are_all_callers (self, start, row, sum)))
        subject = row;
      sum += (double) get_figures (self, row)->samples;
    }
  return subject;
}

static void
add_entry (FiresideOpreportTable *self, FiresideOpreportCalls *calls, guint start, guint end)
{
  guint subject = find_subject (self, start, end);
  guint32 function;

  if (subject == FIRESIDE_NONE)
    {
      fireside_builder_add_note (self->builder,
                                 _ ("An incomplete entry of the call graph was skipped."));
      return;
    }

  function = get_row (self, subject)->function;
  tally_row (self, subject);

  for (guint i = 0; i < self->heading.n_classes; i++)
    {
      FiresideCost total = get_figures (self, subject)[i].samples;

      for (guint row = start; row < end; row++)
        {
          guint32 other = get_row (self, row)->function;
          gint64 samples = get_figures (self, row)[i].samples;

          if (row == subject || get_row (self, row)->is_self)
            continue;

          fireside_opreport_calls_add (
              calls, self->classes[i].metric, function,
              row < subject ? FIRESIDE_OPREPORT_CALLER : FIRESIDE_OPREPORT_CALLEE, other, samples);
          if (row > subject && other != function)
            total = fireside_cost_add (total, samples);
        }

      /* An entry that no rule closes may have lost callees. */
      add_cost (self, subject, i, get_row (self, end - 1)->ends_entry ? total : FIRESIDE_UNKNOWN);
    }
}

static void
finish_call_graph (FiresideOpreportTable *self)
{
  g_autoptr (FiresideOpreportCalls) calls = fireside_opreport_calls_new ();

  for (guint start = 0, end = 1; end <= self->rows->len; end++)
    if (end == self->rows->len || get_row (self, end - 1)->ends_entry)
      {
        add_entry (self, calls, start, end);
        start = end;
      }

  fireside_opreport_calls_finish (calls, self->builder);
  if (self->rows->len > 0 && !get_row (self, self->rows->len - 1)->ends_entry)
    fireside_builder_note_cut (self->builder,
                               _ ("The file is cut off. Only its first part was read."));
}

/* Returns the total of a class, which opreport does not print. It is the sum of the rows, unless
 * their percentages rule that out. */
static FiresideCost
find_total (FiresideOpreportTable *self, const Tally *tally, FiresideTotalFlags *flags)
{
  FiresideOpreportBounds total = tally->by_all;
  double listed = (double) tally->listed;

  if (total.least > total.most || listed > total.most)
    {
      fireside_builder_add_note (self->builder, _ ("The percentages do not agree with the samples. "
                                                   "The report may have been edited or damaged."));
      *flags |= FIRESIDE_TOTAL_ESTIMATED;
      total = tally->by_largest;
    }

  if (listed >= total.least)
    return tally->listed;

  *flags |= FIRESIDE_TOTAL_CUT;
  if (ceil (total.least) != floor (total.most))
    *flags |= FIRESIDE_TOTAL_ESTIMATED;
  return fireside_cost_from_double ((total.least + total.most) / 2, 0);
}

static FiresideCost
add_up_rows (FiresideOpreportTable *self, guint32 metric)
{
  GArray *rows = fireside_builder_get_metric (self->builder, metric)->rows;
  FiresideCost sum = 0;

  for (guint i = 0; i < rows->len; i++)
    sum = fireside_cost_add (sum, g_array_index (rows, FiresideRow, i).self);
  return sum;
}

static void
set_totals (FiresideOpreportTable *self)
{
  for (guint start = 0, end = 0; start < self->heading.n_classes; start = end)
    {
      guint32 metric = self->classes[start].metric;
      FiresideTotalFlags flags = FIRESIDE_TOTAL_EXACT;
      gboolean has_empty_class = FALSE;
      FiresideCost total = 0;

      for (; end < self->heading.n_classes && self->classes[end].metric == metric; end++)
        {
          total = fireside_cost_add (total, find_total (self, &self->tallies[end], &flags));
          has_empty_class |= self->tallies[end].largest == 0;
        }

      if (has_empty_class && flags & FIRESIDE_TOTAL_CUT)
        {
          fireside_builder_add_note (self->builder, _ ("The total leaves out the threads or CPUs "
                                                       "that have no samples in the listed rows."));
          flags |= FIRESIDE_TOTAL_ESTIMATED;
        }

      /* The parts of a breakdown can fall short of the row that was tallied. */
      if (self->heading.is_summary && add_up_rows (self, metric) < total)
        flags |= FIRESIDE_TOTAL_CUT;
      fireside_builder_set_total (self->builder, metric, total, flags);
    }
}

void
fireside_opreport_table_finish (FiresideOpreportTable *self)
{
  guint n_classes = self->heading.n_classes;

  self->classes = fireside_opreport_read_preamble (
      self->builder, (FiresideSpan){ self->preamble->str, self->preamble->len }, n_classes,
      self->is_call_graph ? FIRESIDE_EVIDENCE_ARCS : FIRESIDE_EVIDENCE_FLAT);
  self->tallies = g_new0 (Tally, n_classes);
  for (guint i = 0; i < n_classes; i++)
    self->tallies[i].by_all.most = INFINITY;

  if (self->heading.is_summary)
    finish_summary (self);
  else if (self->is_call_graph)
    finish_call_graph (self);
  else
    finish_symbols (self);

  if (self->rows->len == 0)
    fireside_builder_add_note (self->builder, _ ("No row of samples follows the heading."));
  fireside_opreport_add_details (self->input, self->builder, self->details, self->classes);
  set_totals (self);
}
