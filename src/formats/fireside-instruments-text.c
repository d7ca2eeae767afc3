/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A call tree that Deep Copy took from Apple's Instruments. There are real ones in
 * sample/profiles/Instruments of https://github.com/jlfwong/speedscope. Tabs separate the cells,
 * and the blanks before a name are its depth:
 *
 *   Weight          Self Weight   Symbol Name
 *   4.93 s  100.0%  0 s           main
 *   2.45 s   49.7%  846.00 ms      delta()
 *
 * Allocations has "Bytes Used" and "Count" instead, which both include callees. All rows are read
 * first, because only the whole tree shows whether it is inverted. */

#include <glib/gi18n.h>

#include "base/fireside-id-map.h"
#include "formats/common/fireside-frame-name.h"
#include "formats/common/fireside-indented-tree.h"
#include "formats/common/fireside-units.h"
#include "formats/fireside-format.h"

typedef struct
{
  guint indentation;
  guint32 parent;   /* an index, or FIRESIDE_NONE */
  guint32 function; /* FIRESIDE_NONE in the row of a process or a thread */
  guint32 thread;
  gboolean has_threads;
  FiresideTreeCost costs[2];
  FiresideCost left[2]; /* what the children leave of the totals */
  FiresideCost slack;   /* how much of the first may be rounding */
} Row;

typedef struct
{
  FiresideBuilder *builder;
  GArray *rows;
  FiresideUnit unit;
  gboolean has_counts;
  double top_share; /* the least that the percentages of the top rows add up to */
} Table;

static Row *
get_row (const Table *self, guint32 index)
{
  return index < self->rows->len ? &g_array_index (self->rows, Row, index) : NULL;
}

static gboolean
is_heading (FiresideSpan line)
{
  line = fireside_span_trim (line);
  if (!fireside_span_strip_suffix (&line, "Symbol Name")
      && !fireside_span_strip_suffix (&line, "Symbol Names"))
    return FALSE;
  if (fireside_span_strip_prefix (&line, "Bytes Used"))
    return fireside_span_is (fireside_span_trim (line), "Count");
  if (!fireside_span_strip_prefix (&line, "Weight")
      && !fireside_span_strip_prefix (&line, "Running Time"))
    return FALSE;
  line = fireside_span_trim (line);
  return fireside_span_is (line, "Self Weight") || fireside_span_is (line, "Self (ms)")
         || fireside_span_is (line, "Self");
}

/* Parses a figure that may have a decimal comma. One before three digits separates thousands. */
static gboolean
parse_figure (FiresideSpan text, FiresideFigure *figure)
{
  g_autofree char *copy = fireside_span_dup (text);
  char *comma = strrchr (copy, ',');

  if (comma != NULL && strspn (comma + 1, "0123456789") < 3)
    *comma = '.';
  if (!fireside_parse_figure (fireside_span (g_str_equal (copy, "-") ? "0" : copy), figure))
    return FALSE;

  /* The smallest costs are printed in small units, so "0 s" is exact. */
  if (figure->value == 0)
    figure->rounding = 0;
  return figure->value >= 0;
}

/* Takes a figure and its unit off @rest, and leaves the white space after them. */
static gboolean
take_figure (FiresideSpan *rest, gboolean may_have_unit, FiresideFigure *figure)
{
  FiresideSpan words = *rest;
  FiresideSpan first = fireside_span_take_word (&words), second = fireside_span_take_word (&words);
  FiresideSpan both = fireside_span_between (first.data, fireside_span_end (second));

  if (may_have_unit && second.length > 0 && both.length == first.length + 1 + second.length
      && both.data[first.length] == ' ' && parse_figure (both, figure))
    first = both;
  else if (!parse_figure (first, figure))
    return FALSE;
  *rest = fireside_span_between (fireside_span_end (first), fireside_span_end (*rest));
  return TRUE;
}

static FiresideCost
to_cost (const Table *self, double value)
{
  return (FiresideCost) MIN (value * (self->unit == FIRESIDE_UNIT_SECONDS ? 1e9 : 1) + 0.5,
                             (double) FIRESIDE_COST_LIMIT / 4);
}

/* Returns the thread for "name (PID)", "Main Thread  0x1a2b" or "Main Thread (0x1a2b) (...)". Any
 * other row gives FIRESIDE_NONE. */
static guint32
add_thread (Table *self, FiresideSpan name, const Row *parent)
{
  const char *details = fireside_span_find (name, ") (");
  FiresideSpan word;
  gboolean has_brackets;
  gint64 pid = FIRESIDE_UNKNOWN;
  guint64 tid;

  if (details != NULL && fireside_span_find (name, ", pid: ") != NULL)
    name = fireside_span_between (name.data, details + 1);
  word = fireside_span_take_last_word (&name);
  has_brackets = fireside_span_strip_prefix (&word, "(") && fireside_span_strip_suffix (&word, ")");
  if (name.length == 0)
    return FIRESIDE_NONE;
  if (parent == NULL && has_brackets && fireside_span_to_integer (word, &pid))
    return fireside_builder_add_thread (self->builder, name, pid, FIRESIDE_UNKNOWN);
  if (!fireside_span_strip_prefix (&word, "0x") || !fireside_span_to_hex (word, &tid)
      || tid > G_MAXINT64)
    return FIRESIDE_NONE;

  if (parent != NULL)
    {
      const FiresideThread *process = fireside_builder_get_thread (self->builder, parent->thread);

      if (process->tid != FIRESIDE_UNKNOWN)
        return FIRESIDE_NONE;
      pid = process->pid;
    }
  return fireside_builder_add_thread (self->builder, name, pid, (gint64) tid);
}

static void
add_row (Table *self, Row row, FiresideSpan name, double share)
{
  Row *parent;

  row.parent = self->rows->len - 1;
  while ((parent = get_row (self, row.parent)) != NULL && parent->indentation >= row.indentation)
    row.parent = parent->parent;

  row.function = row.thread = FIRESIDE_NONE;
  if (parent == NULL || parent->function == FIRESIDE_NONE)
    row.thread = add_thread (self, name, parent);
  if (row.thread == FIRESIDE_NONE)
    {
      FiresideFunctionInfo info = { name, .kind = fireside_guess_kind (name, FIRESIDE_NO_SPAN) };

      row.function = fireside_builder_add_function (self->builder, &info);
      row.thread = parent != NULL ? parent->thread : FIRESIDE_NONE;
    }

  row.slack = row.costs[0].rounding;
  for (guint i = 0; i < 2; i++)
    {
      row.left[i] = row.costs[i].total;
      if (parent != NULL)
        parent->left[i] = MAX (parent->left[i] - row.left[i], -FIRESIDE_COST_LIMIT / 2);
    }
  if (parent != NULL)
    {
      parent->slack = MIN (parent->slack + row.slack, FIRESIDE_COST_LIMIT / 2);
      parent->has_threads |= row.function == FIRESIDE_NONE;
    }
  else
    self->top_share += share;
  g_array_append_val (self->rows, row);
}

/* The cells are read as words, since mail and chat turn tabs into blanks. */
static gboolean
read_row (Table *self, FiresideSpan rest)
{
  FiresideFigure total, share, second;
  FiresideSpan name;
  const char *tab;
  Row row = { 0 };

  if (!take_figure (&rest, TRUE, &total) || !take_figure (&rest, TRUE, &share)
      || share.unit != FIRESIDE_UNIT_PERCENT || !take_figure (&rest, !self->has_counts, &second)
      || (name = fireside_span_trim (rest)).length == 0)
    return FALSE;
  if (self->rows->len == 0)
    self->unit = total.unit;
  if (total.value > 0 && total.unit != self->unit)
    return FALSE;

  if (self->has_counts)
    {
      row.costs[0].self = row.costs[1].self = FIRESIDE_UNKNOWN;
      row.costs[1].total = to_cost (self, second.value);
    }
  else
    {
      /* Old versions name the milliseconds only in the heading. */
      double scale = self->unit == FIRESIDE_UNIT_SECONDS && !second.has_unit ? 1e-3 : 1;

      row.costs[0].self = to_cost (self, second.value * scale);
      total.rounding += second.rounding * scale;
    }
  row.costs[0].total = to_cost (self, total.value);
  row.costs[0].rounding = to_cost (self, total.rounding);

  tab = memrchr (rest.data, '\t', (gsize) (name.data - rest.data));
  row.indentation = (guint) (name.data - (tab != NULL ? tab : rest.data));
  add_row (self, row, name, share.value - share.rounding);
  return TRUE;
}

static gboolean
is_callee (const Table *self, const Row *row)
{
  return row->parent != FIRESIDE_NONE && get_row (self, row->parent)->function != FIRESIDE_NONE;
}

/* In an inverted tree the top functions have all the self weight, and yet have children. */
static gboolean
is_inverted (const Table *self)
{
  gboolean has_children = FALSE;

  for (guint i = 0; i < self->rows->len; i++)
    {
      const Row *row = get_row (self, i);
      const FiresideTreeCost *cost = &row->costs[0];

      if (row->function == FIRESIDE_NONE)
        continue;
      if (is_callee (self, row) ? cost->self != 0 : cost->self < cost->total - cost->rounding)
        return FALSE;
      has_children |= is_callee (self, row) && cost->total > 0;
    }
  return has_children;
}

/* A stack starts at each row whose children, which are its callers, leave something over. */
static void
add_inverted (const Table *self, guint32 metric)
{
  for (guint i = 0; i < self->rows->len; i++)
    {
      const Row *row = get_row (self, i);
      FiresideSample sample = { FIRESIDE_ROOT, row->thread, FIRESIDE_UNKNOWN };

      if (row->left[0] <= (row->left[0] == row->costs[0].total ? 0 : row->slack))
        continue;
      for (const Row *callee = row; callee != NULL; callee = get_row (self, callee->parent))
        sample.stack = fireside_builder_push (self->builder, sample.stack, callee->function, 0);
      fireside_builder_add_sample (self->builder, metric, sample, row->left);
    }
  fireside_builder_add_aside (self->builder,
                              _ ("The call tree was copied inverted, and has been turned back."));
}

static void
add_upright (const Table *self, const guint32 *metrics)
{
  g_autoptr (FiresideIndentedTree) tree =
      fireside_indented_tree_new (self->builder, metrics, self->has_counts ? 2 : 1);
  gboolean lacks_rows = FALSE, has_inner_blocks = FALSE;

  for (guint i = 0; i < self->rows->len; i++)
    {
      Row *row = get_row (self, i);

      /* Where no block is left, the bytes that are left come from rounding. */
      if (self->has_counts && row->left[1] == 0 && row->left[0] <= row->slack
          && row->left[0] < row->costs[0].total)
        row->costs[0].self = 0;
      lacks_rows |= !self->has_counts && row->left[0] - row->costs[0].self > row->slack;
      has_inner_blocks |= row->left[1] > 0 && row->left[1] < row->costs[1].total;

      if (row->function == FIRESIDE_NONE || row->parent == FIRESIDE_NONE)
        fireside_indented_tree_start_thread (tree, row->thread);
      if (!row->has_threads)
        fireside_indented_tree_add (tree, row->indentation, (FiresideFrame){ row->function },
                                    row->costs);
    }
  if (has_inner_blocks)
    fireside_builder_add_note (self->builder,
                               _ ("Some rows have more allocations than their callees. These count "
                                  "as the row’s own, but rows may be missing from the copy."));
  if (lacks_rows)
    fireside_builder_add_note (self->builder,
                               _ ("Some rows of the call tree are missing. To get them all, select "
                                  "its root in Instruments and choose Edit, Deep Copy."));
}

/* Instruments gives a function one row under each caller, so siblings of one name are namesakes. A
 * row with its caller's name may only show the caller's self cost. */
static void
number_siblings (const Table *self)
{
  g_auto (FiresideIdMap) last_variants = { 0 };

  for (guint i = 0; i < self->rows->len; i++)
    {
      Row *row = get_row (self, i);
      guint64 key = fireside_id_pair (row->parent, row->function);
      guint32 caller =
          is_callee (self, row) ? get_row (self, row->parent)->function : FIRESIDE_NONE;
      FiresideFunctionInfo info;

      if (row->function == FIRESIDE_NONE)
        continue;

      info =
          fireside_function_to_info (fireside_builder_get_function (self->builder, row->function));
      if (caller != FIRESIDE_NONE
          && fireside_span_is (info.name,
                               fireside_builder_get_function (self->builder, caller)->name))
        {
          row->function = caller;
          continue;
        }

      info.variant = fireside_id_map_get (&last_variants, key) + 1;
      fireside_id_map_set (&last_variants, key, info.variant);
      if (info.variant == 0)
        continue;

      row->function = fireside_builder_add_function (self->builder, &info);
      fireside_builder_add_note (self->builder,
                                 _ ("Some functions share a name. The copy tells them apart only "
                                    "under one caller, so their rows may be mixed up elsewhere."));
    }
}

static gboolean
add_table (const Table *self, GError **error)
{
  gboolean is_time = self->unit == FIRESIDE_UNIT_SECONDS, inverted = is_inverted (self);
  gboolean fits = self->top_share <= 101;
  guint32 metrics[2];

  for (guint i = 0; i < self->rows->len; i++)
    {
      const Row *row = get_row (self, i);

      fits &= row->left[0] + row->slack >= (inverted ? 0 : MAX (row->costs[0].self, 0));
    }
  if (self->rows->len == 0 || !fits)
    {
      g_set_error_literal (error, FIRESIDE_ERROR, FIRESIDE_ERROR_INVALID,
                           self->rows->len == 0
                               ? _ ("The report has no call tree")
                               : _ ("The rows do not add up to a call tree. The text may have lost "
                                    "its tabs or its indentation."));
      return FALSE;
    }

  metrics[0] = fireside_builder_add_metric (self->builder,
                                            is_time                             ? "time"
                                            : self->unit == FIRESIDE_UNIT_BYTES ? "memory"
                                                                                : "cycles",
                                            self->unit, is_time ? 9 : 0, FIRESIDE_EVIDENCE_STACKS);
  if (self->has_counts)
    metrics[1] = fireside_builder_add_metric (self->builder, "allocations", FIRESIDE_UNIT_COUNT, 0,
                                              FIRESIDE_EVIDENCE_STACKS);
  number_siblings (self);
  if (inverted)
    add_inverted (self, metrics[0]);
  else
    add_upright (self, metrics);
  return TRUE;
}

static gboolean
read_instruments (FiresideInput *input, GError **error)
{
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (Row));
  g_autoptr (GString) text = g_string_new (NULL);
  Table table = { .rows = rows };
  FiresideSpan line;

  while (fireside_input_next_line (input, &line))
    {
      /* Figure spaces pad some of the numbers. */
      fireside_span_copy (line, text);
      g_string_replace (text, "\u2007", " ", 0);
      line = fireside_span_trim (fireside_span_of (text));

      if (is_heading (line))
        {
          if (table.builder != NULL && !add_table (&table, error))
            return FALSE;
          g_array_set_size (rows, 0);
          table = (Table){ fireside_input_add_run (input), rows,
                           .has_counts = fireside_span_has_prefix (line, "Bytes Used") };
        }
      else if (table.builder != NULL && line.length > 0 && !read_row (&table, line))
        fireside_input_skip_line (input);
      fireside_input_may_hold (input, 2 * sizeof (Row) * rows->len);
    }
  return add_table (&table, error);
}

static gboolean
recognize (const FiresideHead *head)
{
  FiresideSpan rest = head->text, line;

  while (fireside_span_next (&rest, '\n', &line))
    if (is_heading (line))
      return TRUE;
  return FALSE;
}

const FiresideFormat fireside_instruments_text_format = {
  .id = "instruments-text",
  .title = N_ ("Instruments call tree"),
  .recognize = recognize,
  .read = read_instruments,
};
