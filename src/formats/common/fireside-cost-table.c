/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/common/fireside-cost-table.h"

#include <glib/gi18n.h>

#include "formats/common/fireside-frame-name.h"
#include "formats/common/fireside-indented-tree.h"

typedef struct
{
  const FiresideCostColumns *columns;
  guint32 self;
  guint32 total;
  const char *unit;
  FiresideUnit base_unit;
  guint decimals;
  FiresideCost sum;
} Measure;

/* The state of one table. */
typedef struct
{
  const FiresideCostTable *layout;
  FiresidePrintedTable *table;
  FiresideBuilder *builder;
  FiresideIndentedTree *tree; /* NULL for a flat table */
  GArray *repeats;            /* how many rows of a flat table each function has had */
  guint32 name, level, full_name, module, file, calls;
  Measure measures[FIRESIDE_MAX_TREE_METRICS];
  guint32 metrics[FIRESIDE_MAX_TREE_METRICS];
  guint n_measures;
  gboolean has_rows;
  gboolean has_others;
  guint n_functions; /* in a tree */
  double first_depth;
  gboolean is_nested;
} Run;

static void
finish_run (Run *run)
{
  for (guint i = 0; run->has_others && i < run->n_measures; i++)
    fireside_builder_set_total (run->builder, run->metrics[i], run->measures[i].sum,
                                FIRESIDE_TOTAL_CUT);
  if (run->n_functions > 2 && !run->is_nested && run->level == FIRESIDE_NONE)
    fireside_builder_add_note (run->builder,
                               _ ("No row of the tree is under another. If the text has lost its "
                                  "indentation, the totals are too low."));
  g_clear_pointer (&run->tree, fireside_indented_tree_free);
  g_clear_pointer (&run->repeats, g_array_unref);
  *run = (Run){ run->layout, run->table };
}

static void
find_measure (Run *run, const FiresideCostColumns *columns)
{
  Measure measure = { columns, fireside_printed_table_find (run->table, columns->self),
                      fireside_printed_table_find (run->table, columns->total), columns->unit };
  FiresideFigure figure;

  for (guint i = 0; i < run->n_measures; i++)
    if (g_str_equal (run->measures[i].columns->metric, columns->metric))
      return;

  /* A bare total of exactly 100 at the root of a tree is a percentage. */
  if (columns->self == NULL
      && fireside_printed_table_get_figure (run->table, measure.total, "%", &figure)
      && figure.unit == FIRESIDE_UNIT_PERCENT && fabs (figure.value - 100) < figure.rounding)
    measure.unit = "%";

  if (run->n_measures == FIRESIDE_MAX_TREE_METRICS
      || !fireside_printed_table_get_figure (
          run->table, columns->self != NULL ? measure.self : measure.total, measure.unit, &figure))
    return;

  measure.base_unit = figure.unit;
  measure.decimals = figure.unit == FIRESIDE_UNIT_COUNT ? 0 : 6;
  run->measures[run->n_measures++] = measure;
}

/* A run starts at its first row, whose figures show the units. */
static gboolean
start_run (Run *run, FiresideInput *input)
{
  const FiresideCostTable *layout = run->layout;
  gboolean is_tree;

  run->name = fireside_printed_table_find (run->table, layout->name);
  run->level = fireside_printed_table_find (run->table, layout->level);
  run->full_name = fireside_printed_table_find (run->table, layout->full_name);
  run->module = fireside_printed_table_find (run->table, layout->module);
  run->file = fireside_printed_table_find (run->table, layout->file);
  run->calls = fireside_printed_table_find (run->table, layout->calls);
  is_tree = run->level != FIRESIDE_NONE
            || fireside_printed_table_find (run->table, layout->indented_name) != FIRESIDE_NONE;

  for (const FiresideCostColumns *columns = layout->costs; columns->metric != NULL; columns++)
    if (run->name != FIRESIDE_NONE && (is_tree || columns->self != NULL))
      find_measure (run, columns);
  if (run->n_measures == 0)
    return FALSE;

  run->builder = fireside_input_add_run (input);
  for (guint i = 0; i < run->n_measures; i++)
    {
      const Measure *measure = &run->measures[i];

      run->metrics[i] = fireside_builder_add_metric (
          run->builder, measure->columns->metric, measure->base_unit, measure->decimals,
          is_tree ? FIRESIDE_EVIDENCE_STACKS : FIRESIDE_EVIDENCE_FLAT);
      if (measure->columns->counts_samples)
        fireside_builder_set_sample_metric (run->builder, run->metrics[i], run->metrics[i]);
      if (measure->self == FIRESIDE_NONE)
        fireside_builder_add_note (run->builder,
                                   _ ("The report has only totals, so a function’s self cost "
                                      "includes any callees that the report leaves out."));
    }

  if (is_tree)
    run->tree = fireside_indented_tree_new (run->builder, run->metrics, run->n_measures);
  else
    run->repeats = g_array_new (FALSE, TRUE, sizeof (guint32));
  return TRUE;
}

static FiresideCost
get_cost (Run *run, const Measure *measure, guint32 column, FiresideCost *rounding)
{
  FiresideFigure figure;

  if (!fireside_printed_table_get_figure (run->table, column, measure->unit, &figure)
      || figure.unit != measure->base_unit)
    return FIRESIDE_UNKNOWN;

  /* The self cost and the total may each be half a digit out. */
  if (measure->decimals > 0)
    *rounding = MAX (*rounding, fireside_cost_from_double (2 * figure.rounding, measure->decimals));
  return fireside_cost_from_double (figure.value, measure->decimals);
}

static gboolean
is_text (FiresideSpan cell, const char *text)
{
  return text != NULL && fireside_span_is (cell, text);
}

static FiresideSpan
get_place (Run *run, guint32 column)
{
  FiresideSpan cell = fireside_printed_table_get_text (run->table, column);

  return is_text (cell, run->layout->unknown) ? FIRESIDE_NO_SPAN : cell;
}

static guint32
add_function (Run *run, FiresideSpan name)
{
  FiresideFunctionInfo info = { name, get_place (run, run->module), get_place (run, run->file) };
  FiresideSpan full = fireside_printed_table_get_text (run->table, run->full_name);
  const char *within = memmem (full.data, full.length, name.data, name.length);
  FiresideFigure calls;
  guint32 function;

  info.signature = within != NULL
                       ? fireside_span_between (within + name.length, fireside_span_end (full))
                       : full;
  info.kind =
      run->layout->nameless != NULL && fireside_span_has_prefix (name, run->layout->nameless)
          ? FIRESIDE_KIND_UNKNOWN
          : fireside_guess_kind (name, info.module);
  function = fireside_builder_add_function (run->builder, &info);

  /* Two rows of a flat table are two functions, however alike they are. */
  if (run->repeats != NULL && function != FIRESIDE_NONE)
    {
      g_array_set_size (run->repeats, MAX (run->repeats->len, function + 1));
      info.variant = g_array_index (run->repeats, guint32, function)++;
      function = fireside_builder_add_function (run->builder, &info);
    }

  if (fireside_printed_table_get_figure (run->table, run->calls, "", &calls))
    fireside_builder_set_number (
        run->builder,
        fireside_builder_add_column (run->builder, "calls", _ ("Calls"), FIRESIDE_COLUMN_COUNT),
        function, calls.value);
  return function;
}

/* People add up a column in their spreadsheet, and save the file with that row. */
static gboolean
is_sum_of_rows (const Run *run, FiresideSpan name, FiresideCost self)
{
  static const char *const names[] = { "total", "totals", "grand total", "sum", NULL };
  FiresideCost sum = run->measures[0].sum;
  g_autofree char *lower = NULL;

  if (sum <= 0 || self < sum - sum / 100 || self > sum + sum / 100
      || fireside_printed_table_get_text (run->table, run->module).length > 0)
    return FALSE;

  lower = g_ascii_strdown (name.data, (gssize) name.length);
  return g_strv_contains (names, lower);
}

static gboolean
read_row (Run *run)
{
  FiresideSpan name = fireside_printed_table_get_text (run->table, run->name);
  FiresideFigure depth = { fireside_printed_table_get_indentation (run->table) };
  FiresideTreeCost costs[FIRESIDE_MAX_TREE_METRICS] = { 0 };
  guint32 function = FIRESIDE_NONE;

  if (name.length == 0
      || (run->level != FIRESIDE_NONE
          && !fireside_printed_table_get_figure (run->table, run->level, "", &depth)))
    return FALSE;

  for (guint i = 0; i < run->n_measures; i++)
    {
      const Measure *measure = &run->measures[i];

      costs[i].self = get_cost (run, measure, measure->self, &costs[i].rounding);
      costs[i].total = get_cost (run, measure, measure->total, &costs[i].rounding);
    }
  if (costs[0].self == FIRESIDE_UNKNOWN && costs[0].total == FIRESIDE_UNKNOWN)
    return FALSE;

  if (run->tree != NULL)
    {
      gboolean is_root = run->level != FIRESIDE_NONE
                             ? depth.value < 1 && get_place (run, run->module).length == 0
                             : !run->has_rows && is_text (name, run->layout->root);

      if (!is_root)
        {
          function = add_function (run, name);
          run->first_depth = run->n_functions++ == 0 ? depth.value : run->first_depth;
          run->is_nested |= depth.value > run->first_depth;
        }
      fireside_indented_tree_add (run->tree, (guint) MIN (depth.value, G_MAXINT),
                                  (FiresideFrame){ .function = function }, costs);
      run->has_rows = TRUE;
      return TRUE;
    }

  if (is_sum_of_rows (run, name, costs[0].self))
    return TRUE;
  if (is_text (name, run->layout->others))
    run->has_others = TRUE;
  else
    function = add_function (run, name);
  for (guint i = 0; i < run->n_measures; i++)
    {
      run->measures[i].sum = fireside_cost_add (run->measures[i].sum, costs[i].self);
      if (function != FIRESIDE_NONE)
        fireside_builder_add_costs (run->builder, run->metrics[i], function, costs[i].self,
                                    costs[i].total);
    }
  return TRUE;
}

gboolean
fireside_cost_table_read (const FiresideCostTable *layout, FiresideInput *input, GError **error)
{
  g_autoptr (FiresidePrintedTable) table = fireside_printed_table_new (input, &layout->heading);
  Run run = { layout, table };
  gboolean has_run = FALSE;
  FiresideTablePart part;
  FiresideSpan line;

  while ((part = fireside_printed_table_next (table, &line)) != FIRESIDE_TABLE_END)
    {
      if (part == FIRESIDE_TABLE_HEADING)
        finish_run (&run);
      else if (part == FIRESIDE_TABLE_ROW
               && !((run.builder != NULL || start_run (&run, input)) && read_row (&run)))
        fireside_input_skip_line (input);
      has_run |= run.builder != NULL;
    }

  finish_run (&run);
  return has_run
         || fireside_input_fail (input, error,
                                 _ ("There is no table of functions and their costs"));
}
