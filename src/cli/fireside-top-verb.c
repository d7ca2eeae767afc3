/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gi18n.h>

#include "cli/fireside-command.h"
#include "cli/fireside-json.h"
#include "cli/fireside-table-options.h"
#include "render/text/fireside-findings.h"

static void
add_own_columns (FiresideJson *json, FiresideFunctionTable *table, guint32 entry)
{
  guint n_columns;
  const FiresideColumn *columns = fireside_function_table_get_columns (table, &n_columns);

  if (n_columns == 0)
    return;

  fireside_json_open_object (json, "columns");
  for (guint i = 0; i < n_columns; i++)
    {
      FiresideCell cell = fireside_function_table_get_cell (table, entry, i);

      if (columns[i].type == FIRESIDE_COLUMN_TEXT)
        fireside_json_add_string (json, columns[i].id, cell.text);
      else
        fireside_json_add_double (json, columns[i].id, cell.number);
    }
  fireside_json_close_object (json);
}

static void
add_spread (FiresideJson *json, const FiresideSpreads *spreads, guint32 entry)
{
  fireside_json_open_object (json, "spread");
  fireside_json_add_double (json, "min", spreads->entries[entry].least);
  fireside_json_add_double (json, "mean", spreads->entries[entry].mean);
  fireside_json_add_double (json, "max", spreads->entries[entry].most);
  fireside_json_add_string (json, "max_in", fireside_spreads_get_most_in (spreads, entry));
  fireside_json_close_object (json);
}

static void
print_json (GPtrArray *runs,
            FiresideAnalysis *analysis,
            FiresideFunctionTable *table,
            GArray *entries)
{
  FiresideCatalog *catalog = fireside_analysis_get_catalog (analysis);
  const FiresideRun *run = fireside_analysis_get_runs (analysis, NULL);
  g_autofree char *balance = fireside_describe_balance (analysis, FIRESIDE_NUMBERS_PLAIN);
  FiresideJson *json = fireside_json_begin ();

  fireside_json_add_heading (json, runs, run, fireside_analysis_get_notes (analysis, 0));
  fireside_json_add_boolean (json, "estimated", fireside_analysis_is_estimated (analysis));
  if (balance != NULL)
    fireside_json_add_string (json, "summary", balance);

  fireside_json_open_array (json, "functions");
  for (guint i = 0; i < entries->len; i++)
    {
      guint32 entry = g_array_index (entries, guint32, i);

      if (entry == fireside_catalog_get_unlisted (catalog))
        continue;

      fireside_json_open_object (json, NULL);
      fireside_json_add_function (json, fireside_catalog_get (catalog, entry));
      fireside_json_add_figures (json, fireside_function_table_get (table, entry, 0), run->metric);
      if (fireside_function_table_get_bound (table, entry, 0) != FIRESIDE_UNKNOWN)
        fireside_json_add_cost (json, "total_min",
                                fireside_function_table_get_bound (table, entry, 0), run->metric);
      if (fireside_function_table_is_about_spreads (table))
        add_spread (json, fireside_function_table_get_spreads (table), entry);
      add_own_columns (json, table, entry);
      fireside_json_close_object (json);
    }
  fireside_json_close_array (json);
  fireside_json_end (json);
}

gboolean
fireside_run_top (FiresideCommand *command, GError **error)
{
  g_autofree char *sort_word = NULL;
  g_autofree char *group_word = NULL;
  g_auto (GStrv) columns = NULL;
  g_autoptr (GPtrArray) runs = NULL;
  g_autoptr (FiresideMeasures) measures = NULL;
  g_autoptr (FiresideAnalysis) analysis = NULL;
  g_autoptr (FiresideFunctionTable) table = NULL;
  g_autoptr (GArray) entries = NULL;
  FiresideGrouping grouping;
  FiresideSort sort;
  int limit = 20;
  const GOptionEntry options[] = {
    { "sort", 0, 0, G_OPTION_ARG_FILENAME, &sort_word, N_ ("Which cost to sort by"),
      "self|total|COLUMN" },
    { "column", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &columns,
      N_ ("Add a metric as a column; may be repeated"), "[total:]METRIC|ipc|per-call|all" },
    { "limit", 0, 0, G_OPTION_ARG_INT, &limit, N_ ("How many rows; 20 by default, 0 for all"),
      "N" },
    { "group", 0, 0, G_OPTION_ARG_FILENAME, &group_word, N_ ("What a row is"),
      "function|module|file" },
    G_OPTION_ENTRY_NULL,
  };

  if (!fireside_command_parse (command, options, FIRESIDE_TAKES_JSON | FIRESIDE_TAKES_QUERY, 1,
                               G_MAXUINT, error)
      || !fireside_parse_table_options (fireside_get_cost_word (sort_word), group_word, &sort,
                                        &grouping, error)
      || !fireside_check_range ("--limit", limit, 0, G_MAXINT, error))
    return FALSE;

  if (sort.key == FIRESIDE_SORT_TOTAL)
    command->query->switches |= FIRESIDE_SPREAD_OF_TOTAL;
  analysis = fireside_command_analyse (command, &runs, error);
  if (analysis == NULL
      || !fireside_resolve_columns (analysis, grouping, &columns, sort_word, &sort, error))
    return FALSE;

  measures = fireside_measures_new (analysis);
  table = fireside_measures_make_table (measures, grouping, (const char *const *) columns);
  entries = fireside_list_first_functions (
      table,
      sort_word != NULL
              && (sort.key == FIRESIDE_SORT_COLUMN
                  || !fireside_function_table_is_about_spreads (table))
          ? sort
          : fireside_sort_by_default (table),
      (guint) limit);

  if (command->json)
    print_json (runs, analysis, table, entries);
  else
    fireside_print_functions (analysis, table, entries);
  return TRUE;
}
