/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gi18n.h>

#include "analysis/tree/fireside-outline.h"
#include "cli/fireside-command.h"
#include "cli/fireside-json.h"
#include "render/fireside-text-table.h"

/* A flat list with depths, since few JSON readers can nest as deeply as stacks do. */
static void
print_json (GPtrArray *runs, FiresideAnalysis *analysis, FiresideCallTree *tree, GArray *rows)
{
  const FiresideMetric *metric = tree->runs->metric;
  FiresideJson *json = fireside_json_begin ();

  fireside_json_add_heading (json, runs, tree->runs, fireside_analysis_get_notes (analysis, 0));
  fireside_json_add_boolean (json, "estimated", fireside_analysis_is_estimated (analysis));
  fireside_json_add_boolean (json, "inverted", tree->inverted);

  fireside_json_open_array (json, "nodes");
  for (guint i = 0; i < rows->len; i++)
    {
      const FiresideOutlineRow *row = &g_array_index (rows, FiresideOutlineRow, i);

      fireside_json_open_object (json, NULL);
      fireside_json_add_integer (json, "depth", row->depth);
      fireside_json_add_function (
          json, fireside_catalog_get (tree->catalog, tree->nodes[row->node].entry));
      fireside_json_add_cost (json, "self", fireside_call_tree_get_self (tree, row->node, 0),
                              metric);
      fireside_json_add_cost (json, "total", fireside_call_tree_get_total (tree, row->node, 0),
                              metric);
      fireside_json_add_inlining (json, fireside_analysis_get_inlining (analysis, tree, row->node));
      if (fireside_analysis_walks_arcs (analysis))
        {
          fireside_json_add_integer (json, "calls",
                                     fireside_call_tree_get_calls (tree, row->node, 0));
          fireside_json_add_boolean (json, "repeat", row->is_repeat);
        }
      fireside_json_close_object (json);
    }
  fireside_json_close_array (json);
  fireside_json_end (json);
}

static void
print_text (FiresideAnalysis *analysis, FiresideCallTree *tree, GArray *rows)
{
  g_autoptr (FiresideSheet) sheet = fireside_sheet_new_for_tree (analysis, tree);
  g_autoptr (FiresideTextTable) lines = fireside_text_table_new_for_sheet (sheet);

  for (guint i = 0; i < rows->len; i++)
    {
      const FiresideOutlineRow *row = &g_array_index (rows, FiresideOutlineRow, i);

      fireside_text_table_add_row (lines, sheet, row->node, row->depth,
                                   row->is_repeat ? _ (" (see above)") : "");
    }

  fireside_print_heading (analysis);
  fireside_text_table_print (lines);
}

gboolean
fireside_run_tree (FiresideCommand *command, GError **error)
{
  g_autoptr (GPtrArray) runs = NULL;
  g_autoptr (FiresideAnalysis) analysis = NULL;
  g_autoptr (FiresideCallTree) tree = NULL;
  g_autoptr (GArray) rows = NULL;
  gboolean inverted = FALSE;
  double min_percent = 0;
  int depth = 0;
  const GOptionEntry options[] = {
    { "inverted", 0, 0, G_OPTION_ARG_NONE, &inverted,
      N_ ("Start from self costs and go to their callers"), NULL },
    { "depth", 0, 0, G_OPTION_ARG_INT, &depth, N_ ("How many levels; all by default"), "N" },
    { "min", 0, 0, G_OPTION_ARG_DOUBLE, &min_percent, N_ ("Leave out what costs less than this"),
      N_ ("PERCENT") },
    G_OPTION_ENTRY_NULL,
  };

  if (!fireside_command_parse (command, options, FIRESIDE_TAKES_JSON | FIRESIDE_TAKES_QUERY, 1,
                               G_MAXUINT, error)
      || !fireside_check_range ("--depth", depth, 0, G_MAXINT, error)
      || !fireside_check_range ("--min", min_percent, 0, 100, error))
    return FALSE;

  analysis = fireside_command_analyse (command, &runs, error);
  if (analysis == NULL)
    return FALSE;

  tree = fireside_analysis_make_call_tree (analysis, inverted, NULL, error);
  if (tree == NULL)
    return fireside_command_blame (command, error);

  rows = fireside_outline_new (tree,
                               (FiresideOutlineLimits){ (guint) depth, min_percent / 100,
                                                        fireside_analysis_walks_arcs (analysis) });
  if (command->json)
    print_json (runs, analysis, tree, rows);
  else
    print_text (analysis, tree, rows);
  return TRUE;
}
