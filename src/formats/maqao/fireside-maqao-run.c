/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/maqao/fireside-maqao-run.h"

#include <glib/gi18n.h>

#include "formats/common/fireside-frame-name.h"

#define DECIMALS 9

/* Figures are mostly printed with two decimals, and are then off by up to this much. */
#define ROUNDING 0.005

/* How far figures that should agree may differ, as a fraction, beyond their rounding. */
#define TOLERANCE 0.05

/* No run lasts thirty years, and sums of such seconds would not fit a cost. */
#define MAX_SECONDS 1e9

static const struct
{
  const char *id;
  const char *title;
  FiresideColumnType type;
} known_columns[FIRESIDE_MAQAO_OTHER] = {
  [FIRESIDE_MAQAO_SOURCE] = { "source", N_ ("Source Lines"), FIRESIDE_COLUMN_TEXT },
  [FIRESIDE_MAQAO_TIME_MIN] = { "time_min", N_ ("Shortest Thread"), FIRESIDE_COLUMN_SECONDS },
  [FIRESIDE_MAQAO_TIME_AVERAGE] = { "time_average", N_ ("Average Thread"),
                                    FIRESIDE_COLUMN_SECONDS },
  [FIRESIDE_MAQAO_TIME_MAX] = { "time_max", N_ ("Longest Thread"), FIRESIDE_COLUMN_SECONDS },
  [FIRESIDE_MAQAO_THREADS] = { "threads", N_ ("Threads"), FIRESIDE_COLUMN_NUMBER },
  [FIRESIDE_MAQAO_COVERAGE_DEVIATION] = { "coverage_deviation", N_ ("Coverage Deviation"),
                                          FIRESIDE_COLUMN_NUMBER },
  [FIRESIDE_MAQAO_TIME_DEVIATION] = { "time_deviation", N_ ("Time Deviation"),
                                      FIRESIDE_COLUMN_NUMBER },
  [FIRESIDE_MAQAO_COVERAGE_OUTSIDE_LOOPS] = { "coverage_outside_loops",
                                              N_ ("Coverage Outside Loops"),
                                              FIRESIDE_COLUMN_PERCENT },
  [FIRESIDE_MAQAO_TIME_OUTSIDE_LOOPS] = { "time_outside_loops", N_ ("Time Outside Loops"),
                                          FIRESIDE_COLUMN_SECONDS },
};

/* A function that a run saw. Either figure may be NaN. */
typedef struct
{
  const FiresideMaqaoRow *row;
  guint32 function;
  double coverage;
  double time;
} Entry;

typedef struct
{
  const FiresideMaqaoTable *table;
  guint index;
  guint time_column;
  FiresideBuilder *builder;
  GArray *entries;
  Entry largest;
  double coverage_sum;
  double time_sum;
} Run;

static const Entry *
get_entry (const Run *run, guint index)
{
  return &g_array_index (run->entries, Entry, index);
}

static double
get_number (const Run *run, const FiresideMaqaoRow *row, guint column)
{
  double number;

  fireside_maqao_table_parse_number (run->table, fireside_maqao_row_get (row, column), &number);
  return number;
}

static guint
find_column (const Run *run, FiresideMaqaoField field)
{
  return fireside_maqao_table_find (run->table, field, run->index);
}

static guint
find_time_column (const Run *run)
{
  guint column = find_column (run, FIRESIDE_MAQAO_TIME);

  if (column == FIRESIDE_NONE)
    column = find_column (run, FIRESIDE_MAQAO_TIME_AVERAGE);
  if (column == FIRESIDE_NONE)
    column = find_column (run, FIRESIDE_MAQAO_TIME_MAX);
  return column;
}

static gboolean
is_sound (const FiresideMaqaoTable *table, const FiresideMaqaoRow *row)
{
  gboolean has_coverage = FALSE;

  if (row->cells == NULL || *fireside_maqao_row_get (row, table->name_column) == '\0')
    return FALSE;

  for (guint i = 0; i < table->columns->len; i++)
    {
      FiresideMaqaoField field = g_array_index (table->columns, FiresideMaqaoColumn, i).field;
      gboolean is_coverage = field == FIRESIDE_MAQAO_COVERAGE;
      const char *cell = fireside_maqao_row_get (row, i);
      double number;

      /* A deviation of "-nan" is no reason to lose a function's cost. */
      if (!fireside_maqao_field_is_number (field) || field == FIRESIDE_MAQAO_COVERAGE_DEVIATION
          || field == FIRESIDE_MAQAO_TIME_DEVIATION)
        continue;
      if (!fireside_maqao_table_parse_number (table, cell, &number) || number < 0
          || number > (is_coverage ? 100 * (1 + TOLERANCE) : MAX_SECONDS))
        return FALSE;
      has_coverage |= is_coverage && *cell != '\0';
    }
  return has_coverage;
}

/* The ranges in "a.c:3-7,b.h:20-20" include inlined code, in no useful order. So a function's
 * file is known only if they all agree. */
static FiresideSpan
find_file (FiresideSpan ranges)
{
  FiresideSpan file = FIRESIDE_NO_SPAN;
  FiresideSpan range;

  while (fireside_span_next (&ranges, ',', &range))
    {
      const char *colon = memrchr (range.data, ':', range.length);
      FiresideSpan next;

      if (colon == NULL)
        continue;

      next = fireside_span_trim (fireside_span_between (range.data, colon));
      if (file.length > 0 && !fireside_span_equal (file, next))
        return FIRESIDE_NO_SPAN;
      file = next;
    }
  return file;
}

static FiresideKind
find_kind (FiresideSpan name, FiresideSpan module)
{
  if (fireside_span_is (module, "kernel") || fireside_span_is (name, "unknown_kernel_region"))
    return FIRESIDE_KIND_KERNEL;
  if (fireside_span_is (name, "unknown_function"))
    return FIRESIDE_KIND_UNKNOWN;
  return fireside_guess_kind (name, module);
}

static void
add_functions (Run *run, GPtrArray *rows)
{
  guint coverage_column = find_column (run, FIRESIDE_MAQAO_COVERAGE);
  guint source_column = find_column (run, FIRESIDE_MAQAO_SOURCE);

  for (guint i = 0; i < rows->len; i++)
    {
      const FiresideMaqaoRow *row = rows->pdata[i];
      Entry entry = {
        .row = row,
        .coverage = get_number (run, row, coverage_column),
        .time = get_number (run, row, run->time_column),
      };
      FiresideFunctionInfo info = { .variant = row->variant };

      /* The figures are "NA" if only other runs saw this function. */
      if (isnan (entry.coverage) && isnan (entry.time))
        continue;

      info.name = fireside_span (fireside_maqao_row_get (row, run->table->name_column));
      info.module = fireside_span (fireside_maqao_row_get (row, run->table->module_column));
      info.file = find_file (fireside_span (fireside_maqao_row_get (row, source_column)));
      info.kind = find_kind (info.name, info.module);
      entry.function = fireside_builder_add_function (run->builder, &info);
      g_array_append_val (run->entries, entry);

      run->coverage_sum += isnan (entry.coverage) ? 0 : entry.coverage;
      run->time_sum += isnan (entry.time) ? 0 : entry.time;
      if (entry.coverage > run->largest.coverage && !isnan (entry.time))
        run->largest = entry;
    }
}

/* Returns the length of the run if it had one thread, or 0 if the figures are too small to tell. */
static double
estimate_total_time (const Run *run)
{
  return run->largest.coverage > 0 ? run->largest.time * 100 / run->largest.coverage : 0;
}

/* Returns whether the run had several threads. Not every layout counts them, but seconds are in
 * proportion to coverage only if there was one. */
static gboolean
is_parallel (const Run *run)
{
  guint threads_column = find_column (run, FIRESIDE_MAQAO_THREADS);
  guint min_column = find_column (run, FIRESIDE_MAQAO_TIME_MIN);
  guint max_column = find_column (run, FIRESIDE_MAQAO_TIME_MAX);
  double total = estimate_total_time (run);
  double rounding = 2 * ROUNDING * (1 + total / 100);

  for (guint i = 0; i < run->entries->len; i++)
    {
      const Entry *entry = get_entry (run, i);

      if (get_number (run, entry->row, threads_column) > 1
          || get_number (run, entry->row, min_column) < get_number (run, entry->row, max_column)
          || fabs (entry->time - total * entry->coverage / 100)
                 > rounding + TOLERANCE * entry->time)
        return TRUE;
    }
  return run->table->context.is_parallel;
}

static FiresideTotalFlags
get_cut_flag (const Run *run)
{
  return run->coverage_sum + ROUNDING * (run->entries->len + 1) < 100 ? FIRESIDE_TOTAL_CUT
                                                                      : FIRESIDE_TOTAL_EXACT;
}

/* Rounded figures may add up to more than the whole, and then their sum has to be the total. */
static guint32
add_metric (Run *run, FiresideUnit unit, double total, FiresideTotalFlags flags)
{
  gboolean is_time = unit == FIRESIDE_UNIT_SECONDS;
  guint32 metric = fireside_builder_add_metric (run->builder, is_time ? "time" : "coverage", unit,
                                                DECIMALS, FIRESIDE_EVIDENCE_FLAT);

  for (guint i = 0; i < run->entries->len; i++)
    {
      const Entry *entry = get_entry (run, i);
      FiresideCost cost =
          fireside_cost_from_double (is_time ? entry->time : entry->coverage, DECIMALS);

      fireside_builder_add_costs (run->builder, metric, entry->function, cost, FIRESIDE_UNKNOWN);
    }

  fireside_builder_set_total (run->builder, metric,
                              total > (is_time ? run->time_sum : run->coverage_sum)
                                  ? fireside_cost_from_double (total, DECIMALS)
                                  : FIRESIDE_UNKNOWN,
                              flags | get_cut_flag (run));
  return metric;
}

static void
add_serial_time (Run *run)
{
  double stated = run->table->context.total_time;
  double total = stated > 0 ? stated : estimate_total_time (run);

  add_metric (run, FIRESIDE_UNIT_SECONDS, total,
              stated > 0 ? FIRESIDE_TOTAL_EXACT : FIRESIDE_TOTAL_ESTIMATED);

  if (run->time_sum < (1 - TOLERANCE) * total && get_cut_flag (run) != FIRESIDE_TOTAL_CUT)
    fireside_builder_add_note (run->builder,
                               _ ("The listed seconds add up to %.4g of the run’s %.4g. MAQAO "
                                  "rounds the time of small functions to zero."),
                               run->time_sum, total);
}

static void
add_metrics (Run *run)
{
  gboolean has_time = run->time_column != FIRESIDE_NONE;
  gboolean is_serial = has_time && !is_parallel (run);
  guint32 coverage;

  if (is_serial)
    {
      add_serial_time (run);
    }
  else if (has_time)
    {
      add_metric (run, FIRESIDE_UNIT_SECONDS, 0, FIRESIDE_TOTAL_EXACT);
      fireside_builder_add_note (
          run->builder, _ ("With several threads, MAQAO’s seconds are per thread or wall-clock "
                           "time, and do not add up to the run. Coverage gives the shares."));
    }

  coverage = add_metric (run, FIRESIDE_UNIT_PERCENT, 100, FIRESIDE_TOTAL_EXACT);
  if (!is_serial)
    fireside_builder_set_default_metric (run->builder, coverage);

  if (run->coverage_sum > 100 * (1 + TOLERANCE) + ROUNDING * run->entries->len)
    fireside_builder_add_note (
        run->builder,
        _ ("Coverage adds up to %.0f%%, so rows are repeated or belong to several reports."),
        run->coverage_sum);
}

/* Guesses the type of a column from its cells. Returns FALSE if they are all empty. */
static gboolean
guess_type (const Run *run, guint column, FiresideColumnType *type)
{
  gboolean has_value = FALSE;

  *type = FIRESIDE_COLUMN_NUMBER;
  for (guint i = 0; i < run->entries->len; i++)
    {
      const char *cell = fireside_maqao_row_get (get_entry (run, i)->row, column);
      double number;

      has_value |= *cell != '\0';
      if (!fireside_maqao_table_parse_number (run->table, cell, &number))
        {
          *type = FIRESIDE_COLUMN_TEXT;
          break;
        }
    }
  return has_value;
}

static void
add_column (Run *run, guint index)
{
  const FiresideMaqaoColumn *column =
      &g_array_index (run->table->columns, FiresideMaqaoColumn, index);
  const char *id = column->title;
  const char *title = column->title;
  FiresideColumnType type;
  guint32 added;

  if (column->field == FIRESIDE_MAQAO_IGNORED || index == run->time_column
      || (column->run != run->index && column->run != FIRESIDE_NONE)
      || (column->field != FIRESIDE_MAQAO_OTHER && known_columns[column->field].id == NULL)
      || !guess_type (run, index, &type))
    return;

  if (column->field != FIRESIDE_MAQAO_OTHER)
    {
      id = known_columns[column->field].id;
      title = _ (known_columns[column->field].title);
      type = known_columns[column->field].type;
    }

  added = fireside_builder_add_column (run->builder, id, title, type);
  for (guint i = 0; i < run->entries->len; i++)
    {
      const Entry *entry = get_entry (run, i);
      const char *cell = fireside_maqao_row_get (entry->row, index);

      if (type != FIRESIDE_COLUMN_TEXT)
        fireside_builder_set_number (run->builder, added, entry->function,
                                     get_number (run, entry->row, index));
      else if (*cell != '\0')
        fireside_builder_set_text (run->builder, added, entry->function, fireside_span (cell));
    }
}

static void
note_cut_names (Run *run)
{
  guint n_cut = 0;

  for (guint i = 0; i < run->entries->len; i++)
    n_cut += g_str_has_suffix (
        fireside_maqao_row_get (get_entry (run, i)->row, run->table->name_column), "...");

  if (n_cut > 0)
    fireside_builder_add_aside (
        run->builder,
        ngettext ("MAQAO cut %u long name short.",
                  "MAQAO cut %u long names short. Rows that look alike are kept apart.", n_cut),
        n_cut);
}

static void
describe_run (Run *run)
{
  const FiresideMaqaoContext *context = &run->table->context;

  /* A lone run is always "run_0", which says less than the file's name. */
  fireside_builder_set_name (run->builder, fireside_span (run->table->runs->len > 1
                                                              ? run->table->runs->pdata[run->index]
                                                              : context->thread));
  fireside_builder_set_title (run->builder, fireside_span (context->title));

  if (context->has_call_chains)
    fireside_builder_add_aside (run->builder,
                                _ ("The call chains under the functions were not read."));

  for (guint i = 0; context->facts != NULL && i < context->facts->len; i += 2)
    fireside_builder_add_fact (run->builder, context->facts->pdata[i],
                               fireside_span (context->facts->pdata[i + 1]));
}

static FiresideBuilder *
add_run (FiresideInput *input, const FiresideMaqaoTable *table, guint index, GPtrArray *rows)
{
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  Run run = {
    .table = table,
    .index = index,
    .builder = fireside_input_add_run (input),
    .entries = entries,
  };

  run.time_column = find_time_column (&run);
  describe_run (&run);
  add_functions (&run, rows);
  add_metrics (&run);
  for (guint i = 0; i < table->columns->len; i++)
    add_column (&run, i);
  note_cut_names (&run);
  return run.builder;
}

gboolean
fireside_maqao_add_runs (FiresideInput *input, const FiresideMaqaoTable *table)
{
  g_autoptr (GPtrArray) rows = g_ptr_array_new ();
  guint n_skipped = 0;

  for (guint i = 0; i < table->rows->len; i++)
    {
      FiresideMaqaoRow *row = &g_array_index (table->rows, FiresideMaqaoRow, i);

      if (is_sound (table, row))
        g_ptr_array_add (rows, row);
      else if (row->line > 0)
        fireside_input_skip_lines (input, row->line, 1);
      else
        n_skipped++;
    }

  for (guint i = 0; rows->len > 0 && i < table->runs->len; i++)
    {
      FiresideBuilder *builder = add_run (input, table, i, rows);

      if (n_skipped > 0)
        fireside_builder_add_note (builder,
                                   ngettext ("%u row was not understood, and was skipped.",
                                             "%u rows were not understood, and were skipped.",
                                             n_skipped),
                                   n_skipped);
    }
  return rows->len > 0;
}
