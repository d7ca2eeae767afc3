/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What is in each cell of a sheet. */

#include <glib/gi18n.h>

#include "model/fireside-name.h"
#include "render/fireside-sheet-private.h"
#include "render/text/fireside-costs.h"
#include "render/text/fireside-describe.h"
#include "render/text/fireside-verdict.h"

static FiresideValue
make_text (char *text, gboolean is_dim)
{
  return (FiresideValue){ .text = text, .bar = NAN, .bar_max = NAN, .is_dim = is_dim };
}

static FiresideValue
make_bound (const FiresideRun *run,
            const FiresideField *field,
            FiresideCost bound,
            FiresideNumbers style)
{
  g_autofree char *cost = fireside_format_cost (bound, run->metric, style);
  g_autofree char *share = fireside_format_share (fireside_run_get_share (run, bound), style);

  return (FiresideValue){ .text = g_strconcat ("≥ ", cost, NULL),
                          .share = field->has_share ? g_strconcat ("≥ ", share, NULL) : NULL,
                          .bar_max = fireside_run_get_share (run, bound) };
}

static FiresideValue
make_cost (FiresideSheet *self, guint32 row, const FiresideField *field, FiresideNumbers style)
{
  const FiresideRun *run = &self->runs[field->index];
  FiresideFigures figures = fireside_sheet_get_figures (self, row, field->index);
  FiresideCost least = field->kind == FIRESIDE_FIELD_SELF ? figures.self : figures.total;
  FiresideCost most = field->kind == FIRESIDE_FIELD_SELF ? figures.self : figures.total_max;
  gboolean is_shown_as_share = self->comparison != NULL && self->comparison->by_share;
  FiresideCost bound =
      self->table != NULL && field->kind == FIRESIDE_FIELD_TOTAL && !is_shown_as_share
          ? fireside_function_table_get_bound (self->table, row, field->index)
          : FIRESIDE_UNKNOWN;
  FiresideMetric column = *run->metric;
  FiresideValue value;

  if (bound != FIRESIDE_UNKNOWN)
    return make_bound (run, field, bound, style);

  /* A report that has no row for a function has not said that it costs nothing. */
  if (self->table != NULL && !figures.is_present && !fireside_metric_has_samples (run->metric))
    return make_text (g_strdup (FIRESIDE_DASH), TRUE);

  /* All runs take the unit that suits the first. */
  if (self->comparison != NULL && !is_shown_as_share)
    column.total = fireside_cost_from_double (self->comparison->total.base, column.decimals);

  value = (FiresideValue){
    .text = fireside_format_range (fireside_format_cost (least, &column, style),
                                   fireside_format_cost (most, &column, style)),
    .bar = fabs (fireside_run_get_share (run, least)),
    .bar_max = fabs (fireside_run_get_share (run, most)),
    .is_dim = most == 0 || most == FIRESIDE_UNKNOWN,
  };

  if (is_shown_as_share || (field->has_share && !isnan (value.bar)))
    value.share =
        fireside_format_range (fireside_format_share (fireside_run_get_share (run, least), style),
                               fireside_format_share (fireside_run_get_share (run, most), style));

  if (is_shown_as_share)
    {
      g_free (value.text);
      value.text = g_steal_pointer (&value.share);
    }

  if (field->kind == FIRESIDE_FIELD_SELF && self->largest_share > 0)
    value.bar = value.bar_max = value.bar / self->largest_share;

  /* In a comparison the bars are kept for the changes. */
  if (self->comparison != NULL)
    value.bar = value.bar_max = NAN;
  if (self->comparison != NULL && self->table != NULL && field->kind == FIRESIDE_FIELD_SELF)
    value.is_dim |= self->comparison->changes[row].verdict == FIRESIDE_SAME;
  return value;
}

static void
get_costs (FiresideSheet *self, guint32 row, gboolean of_total, FiresideCost *costs)
{
  for (guint run = 0; run < self->n_runs; run++)
    {
      FiresideFigures figures = fireside_sheet_get_figures (self, row, run);

      costs[run] = of_total ? figures.total : figures.self;
    }
}

static FiresideValue
make_mean (FiresideSheet *self, guint32 row, const FiresideField *field, FiresideNumbers style)
{
  gboolean of_total = field->kind == FIRESIDE_FIELD_TOTAL;
  FiresideChange change = fireside_sheet_get_change (self, row, of_total);
  FiresideSide side = self->runs[field->index].side;
  double mean = side == FIRESIDE_SIDE_BASE ? change.base : change.new;
  FiresideValue value = make_text (fireside_format_side (self->comparison, mean, style),
                                   !(mean != 0) || (!of_total && change.verdict == FIRESIDE_SAME));
  FiresideCost costs[FIRESIDE_MAX_RUNS];

  get_costs (self, row, of_total, costs);
  value.share = fireside_format_spread (
      fireside_comparison_get_spread (self->comparison, costs, side), style);
  return value;
}

static FiresideValue
make_interval (FiresideSheet *self, guint32 row, gboolean of_total, FiresideNumbers style)
{
  FiresideCost costs[FIRESIDE_MAX_RUNS];
  double interval[2];

  get_costs (self, row, of_total, costs);
  fireside_comparison_get_interval (self->comparison, costs, interval);
  return make_text (fireside_format_interval (interval, style), TRUE);
}

static double
count_calls (FiresideSheet *self, guint32 row, const FiresideField *field)
{
  FiresideSide side = self->runs[field->index].side;
  double sum = 0;
  guint count = 0;

  for (guint run = 0; run < self->n_runs; run++)
    if (field->is_mean ? self->runs[run].side == side : run == field->index)
      {
        sum += fireside_cost_to_double (fireside_call_tree_get_calls (self->tree, row, run), 0);
        count += self->runs[run].n_batched;
      }
  return field->is_mean ? sum / count : sum;
}

static FiresideValue
make_change (
    FiresideSheet *self, guint32 row, gboolean of_total, gboolean has_bar, FiresideNumbers style)
{
  FiresideChange change = fireside_sheet_get_change (self, row, of_total);
  double scale = MAX (self->largest_change, of_total ? fabs (self->comparison->total.certain) : 0);
  FiresideValue value = make_text (fireside_format_difference (self->comparison, &change, style),
                                   change.verdict == FIRESIDE_SAME);

  if (has_bar && scale > 0)
    value.bar = value.bar_max = CLAMP (change.certain / scale, -1, 1);
  value.is_change = TRUE;
  value.verdict = change.verdict;
  return value;
}

static FiresideValue
make_ratio (FiresideSheet *self, guint32 row, gboolean of_total, FiresideNumbers style)
{
  FiresideChange change = fireside_sheet_get_change (self, row, of_total);
  FiresideValue value =
      make_text (fireside_format_ratio (&change, style), change.verdict == FIRESIDE_SAME);

  value.verdict = change.verdict;
  return value;
}

/* A cause has the colour of its verdict. */
static FiresideValue
make_name (FiresideSheet *self, guint32 row)
{
  FiresideCatalog *catalog = fireside_analysis_get_catalog (self->analysis);
  guint32 entry = fireside_sheet_get_entry (self, row);
  FiresideValue value = make_text (fireside_get_short_label (catalog, entry),
                                   entry == fireside_catalog_get_unlisted (catalog));

  if (self->comparison != NULL
      && fireside_comparison_find_cause (self->comparison, entry) != FIRESIDE_NONE)
    value.verdict = fireside_comparison_get_verdict (self->comparison, entry);
  else if (self->comparison != NULL && self->table != NULL)
    value.is_dim |= self->comparison->changes[entry].verdict == FIRESIDE_SAME;
  return value;
}

static FiresideValue
make_path (const char *path)
{
  return make_text (fireside_get_place_label (path), TRUE);
}

static FiresideValue
make_inlining (FiresideSheet *self, guint32 row)
{
  const char *label = fireside_get_inlining_label (fireside_sheet_get_inlining (self, row));

  return make_text (g_strdup (label != NULL ? label : ""), TRUE);
}

static FiresideValue
make_count (double count, FiresideNumbers style)
{
  return make_text (fireside_format_number (count, 0, 0, style), isnan (count));
}

static FiresideValue
make_measure (const FiresideColumn *column, double figure, FiresideNumbers style)
{
  FiresideValue value =
      make_text (fireside_format_measure (figure, column->whole, column->unit, style),
                 isnan (figure) || figure == 0);

  if (column->unit != FIRESIDE_UNIT_PERCENT && isfinite (figure / column->whole))
    {
      value.share = fireside_format_share (figure / column->whole, style);
      value.bar = value.bar_max = MIN (fabs (figure / column->whole), 1);
    }
  return value;
}

static FiresideValue
make_own (FiresideSheet *self, guint32 row, guint column, FiresideNumbers style)
{
  FiresideCell cell = fireside_function_table_get_cell (self->table, row, column);
  const FiresideMetric *metric = self->runs->metric;
  guint n_columns;
  const FiresideColumn *columns = fireside_function_table_get_columns (self->table, &n_columns);

  switch (columns[column].type)
    {
    case FIRESIDE_COLUMN_MEASURE:
      return make_measure (&columns[column], cell.number, style);
    case FIRESIDE_COLUMN_COUNT:
      return make_count (cell.number, style);
    case FIRESIDE_COLUMN_NUMBER:
      return make_text (fireside_format_number (cell.number, 0, 2, style), isnan (cell.number));
    case FIRESIDE_COLUMN_SECONDS:
      return make_text (
          fireside_format_amount_of (cell.number,
                                     metric->unit == FIRESIDE_UNIT_SECONDS
                                         ? fireside_cost_to_double (metric->total, metric->decimals)
                                         : 0,
                                     FIRESIDE_UNIT_SECONDS, style),
          isnan (cell.number));
    case FIRESIDE_COLUMN_PERCENT:
      return make_text (fireside_format_amount (cell.number, FIRESIDE_UNIT_PERCENT, style),
                        isnan (cell.number));
    case FIRESIDE_COLUMN_TEXT:
      break;
    }
  return make_text (fireside_name_limit (cell.text != NULL ? cell.text : ""), TRUE);
}

/* What balance would save has the bar, and beside it the ratio of the greatest cost to the mean. */
static FiresideValue
make_spread (FiresideSheet *self, guint32 row, FiresideSortKey key, FiresideNumbers style)
{
  const FiresideSpread *spread = &self->spreads->entries[row];
  double figure = fireside_get_spread_figure (self->table, row, key);
  FiresideValue value = make_text (
      fireside_format_amount_of (self->runs->metric->unit == FIRESIDE_UNIT_COUNT
                                         && self->runs->metric->decimals == 0
                                         && self->spreads->whole.mean >= 100
                                     ? round (figure)
                                     : figure,
                                 self->spreads->whole.mean, self->runs->metric->unit, style),
      !(figure != 0));

  if (key == FIRESIDE_SORT_SAVING && figure > 0)
    {
      value.share = fireside_format_ratio (&(FiresideChange){ spread->mean, spread->most }, style);
      value.bar = value.bar_max = figure / self->largest_saving;
    }
  return value;
}

static FiresideValue
make_most_in (FiresideSheet *self, guint32 row)
{
  const FiresideSpread *spread = &self->spreads->entries[row];

  return make_text (
      fireside_name_limit (spread->most_in != FIRESIDE_NONE && spread->most != spread->least
                               ? self->spreads->short_names->pdata[spread->most_in]
                               : ""),
      FALSE);
}

/* The text shows the same in block characters, for where nothing can be drawn. */
static FiresideValue
make_sparks (FiresideSheet *self, guint32 row)
{
  const float *sparks = self->spreads->sparks + (gsize) row * self->spreads->n_sparks;
  GString *text = g_string_new (NULL);
  FiresideValue value = make_text (NULL, TRUE);
  static const char *const blocks[] = { "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
  float most = 0;

  for (guint i = 0; i < self->spreads->n_sparks; i++)
    most = fmaxf (most, sparks[i]);

  value.n_sparks = most > 0 ? self->spreads->n_sparks : 0;
  for (guint i = 0; i < value.n_sparks; i++)
    {
      value.sparks[i] = fmaxf (sparks[i] / most, 0);
      g_string_append (text, value.sparks[i] > 0 ? blocks[lroundf (7 * value.sparks[i])] : "·");
    }
  value.text = g_string_free (text, FALSE);
  return value;
}

static FiresideValue
make_value (FiresideSheet *self, guint32 row, guint field, FiresideNumbers style)
{
  const FiresideField *column = &g_array_index (self->fields, FiresideField, field);
  const FiresideFunction *function = fireside_sheet_get_function (self, row);

  switch (column->kind)
    {
    case FIRESIDE_FIELD_NAME:
      return make_name (self, row);
    case FIRESIDE_FIELD_SELF:
    case FIRESIDE_FIELD_TOTAL:
      return (column->is_mean ? make_mean : make_cost) (self, row, column, style);
    case FIRESIDE_FIELD_SELF_CHANGE:
    case FIRESIDE_FIELD_TOTAL_CHANGE:
      return make_change (self, row, column->kind == FIRESIDE_FIELD_TOTAL_CHANGE,
                          column->has_change_bar, style);
    case FIRESIDE_FIELD_RATIO:
      return make_ratio (self, row, column[-1].kind == FIRESIDE_FIELD_TOTAL_CHANGE, style);
    case FIRESIDE_FIELD_SPREAD:
      return make_spread (self, row, column->sort.key, style);
    case FIRESIDE_FIELD_MOST_IN:
      return make_most_in (self, row);
    case FIRESIDE_FIELD_SPARKS:
      return make_sparks (self, row);
    case FIRESIDE_FIELD_CALLS:
      return make_count (count_calls (self, row, column), style);
    case FIRESIDE_FIELD_INTERVAL:
      return make_interval (self, row, column[-2].kind == FIRESIDE_FIELD_TOTAL_CHANGE, style);
    case FIRESIDE_FIELD_INLINING:
      return make_inlining (self, row);
    case FIRESIDE_FIELD_MODULE:
      return make_path (fireside_sheet_get_module (self, row));
    case FIRESIDE_FIELD_FILE:
      return make_path (function->file);
    case FIRESIDE_FIELD_OWN:
      break;
    }
  return make_own (self, row, column->index, style);
}

FiresideValue
fireside_sheet_get_value (FiresideSheet *self, guint32 row, guint field, FiresideNumbers style)
{
  return make_value (self, row, field, style | FIRESIDE_NUMBERS_IN_COLUMN);
}

char *
fireside_sheet_describe (FiresideSheet *self, guint32 row, guint field, FiresideNumbers style)
{
  g_auto (FiresideValue) value = make_value (self, row, field, style);

  return fireside_value_to_string (&value);
}

/* The text may well be pasted into a spreadsheet, which must not take a name for a formula. */
static void
append_cell (GString *text, const char *cell, char separator)
{
  gboolean is_formula =
      *cell != '\0' && strchr ("=+-@\"", *cell) != NULL
      && !(*cell == '+' && cell[1 + strspn (cell + 1, "0123456789.,% mnµsptkMGTB")] == '\0');

  g_string_append_printf (text, "%s%s%c", is_formula ? "'" : "", cell, separator);
}

char *
fireside_sheet_copy_rows (FiresideSheet *self, const guint32 *rows, guint n_rows)
{
  guint n_fields;
  const FiresideField *fields = fireside_sheet_get_fields (self, &n_fields);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < n_fields; i++)
    {
      g_autofree char *title = fireside_field_get_title (&fields[i], " ");

      append_cell (text, title, i + 1 < n_fields ? '\t' : '\n');
    }

  for (gsize cell = 0; cell < (gsize) n_rows * n_fields; cell++)
    {
      guint i = (guint) (cell % n_fields);
      g_auto (FiresideValue) value =
          fireside_sheet_get_value (self, rows[cell / n_fields], i, FIRESIDE_NUMBERS_LOCAL);
      g_autofree char *words = i == 0 ? fireside_sheet_get_whole_label (self, rows[cell / n_fields])
                                      : fireside_value_to_string (&value);

      append_cell (text, words, i + 1 < n_fields ? '\t' : '\n');
    }
  return g_string_free (text, FALSE);
}

char *
fireside_field_get_title (const FiresideField *field, const char *separator)
{
  return g_strjoin (separator, field->title, field->run_name, NULL);
}
