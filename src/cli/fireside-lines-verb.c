/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gi18n.h>

#include "analysis/fireside-line-costs.h"
#include "cli/fireside-command.h"
#include "cli/fireside-json.h"
#include "model/fireside-name.h"
#include "render/fireside-text-table.h"
#include "render/text/fireside-describe.h"
#include "views/fireside-code-views.h"

/* The listing of one run has a row for each line of its file, in order. */
static const char *
find_text (const FiresideCodeListing *listing, guint32 line)
{
  const FiresideListingRow *row = line > 0 && line <= listing->rows->len
                                      ? fireside_code_listing_get_row (listing, line - 1)
                                      : NULL;

  return listing->path != NULL && row != NULL && row->place.line == line ? row->text : NULL;
}

static void
print_json (GPtrArray *runs,
            FiresideAnalysis *analysis,
            const FiresideLineCosts *costs,
            const FiresideCodeListing *listing)
{
  FiresideJson *json = fireside_json_begin ();

  fireside_json_add_heading (json, runs, fireside_analysis_get_runs (analysis, NULL),
                             fireside_analysis_get_notes (analysis, 0));
  fireside_json_add_boolean (json, "estimated", fireside_analysis_is_estimated (analysis));
  fireside_json_add_string (json, "file", costs->file);
  fireside_json_add_string (json, "line_metric", costs->metric->name);
  fireside_json_add_boolean (json, "unfiltered", costs->is_unfiltered);

  fireside_json_open_array (json, "files");
  for (guint i = 0; i < costs->parts->len; i++)
    {
      const FiresideFilePart *part = &g_array_index (costs->parts, FiresideFilePart, i);

      fireside_json_open_object (json, NULL);
      fireside_json_add_string (json, "file", part->file);
      fireside_json_add_cost (json, "self", part->self, costs->metric);
      fireside_json_close_object (json);
    }
  fireside_json_close_array (json);

  fireside_json_open_array (json, "lines");
  for (guint i = 0; i < costs->lines->len; i++)
    {
      const FiresideLineFigures *line = &g_array_index (costs->lines, FiresideLineFigures, i);

      fireside_json_open_object (json, NULL);
      fireside_json_add_integer (json, "line", line->line);
      fireside_json_add_cost (json, "self", line->self, costs->metric);
      fireside_json_add_cost (json, "total", line->total, costs->metric);
      if (listing != NULL)
        fireside_json_add_string (json, "text", find_text (listing, line->line));
      fireside_json_close_object (json);
    }
  fireside_json_close_array (json);
  fireside_json_end (json);
}

static void
print_inlined_files (const FiresideLineCosts *costs)
{
  g_autoptr (FiresideTextTable) table = fireside_text_table_new ();
  g_autofree char *sentence = fireside_describe_inlining (costs, FIRESIDE_NUMBERS_LOCAL);
  g_autofree char *text = NULL;

  if (sentence == NULL)
    return;

  fireside_text_table_add_column (table, _ ("Self"), TRUE);
  fireside_text_table_add_column (table, _ ("File"), FALSE);
  for (guint i = 0; i < costs->parts->len; i++)
    {
      const FiresideFilePart *part = &g_array_index (costs->parts, FiresideFilePart, i);

      fireside_text_table_add_cell (
          table, fireside_format_cost (part->self, costs->metric, FIRESIDE_NUMBERS_LOCAL));
      fireside_text_table_add_cell (table, fireside_name_limit (part->file));
    }

  text = fireside_text_table_to_string (table);
  fireside_print ("\n%s\n%s", sentence, text);
}

static void
print_text (FiresideAnalysis *analysis, const FiresideLineCosts *costs)
{
  g_autoptr (FiresideTextTable) table = fireside_text_table_new ();
  g_autofree char *file = fireside_name_limit (costs->file);
  g_autofree char *metric = fireside_name_limit (costs->metric->name);
  g_autofree char *text = NULL;

  fireside_text_table_add_column (table, _ ("Self"), TRUE);
  fireside_text_table_add_column (table, _ ("Total"), TRUE);
  fireside_text_table_add_column (table, _ ("Line"), TRUE);

  for (guint i = 0; i < costs->lines->len; i++)
    {
      const FiresideLineFigures *line = &g_array_index (costs->lines, FiresideLineFigures, i);

      fireside_text_table_add_cell (
          table, fireside_format_cost (line->self, costs->metric, FIRESIDE_NUMBERS_LOCAL));
      fireside_text_table_add_cell (
          table, fireside_format_cost (line->total, costs->metric, FIRESIDE_NUMBERS_LOCAL));
      fireside_text_table_add_cell (table, g_strdup_printf ("%u", line->line));
    }

  text = fireside_text_table_to_string (table);
  fireside_print_heading (analysis);
  fireside_print ("%s (%s)\n%s", file, metric, text);
  print_inlined_files (costs);
}

static void
print_listing (FiresideAnalysis *analysis, const FiresideCodeListing *listing)
{
  g_autofree char *omission = NULL;
  g_autoptr (GArray) rows = fireside_code_listing_choose_rows (listing, 0, 0, &omission);
  g_autofree char *title = fireside_code_listing_dup_title (listing);
  g_autofree char *text = fireside_code_listing_to_string (listing, rows, FIRESIDE_NUMBERS_LOCAL);

  fireside_print_heading (analysis);
  fireside_print ("%s\n%s", title, text);
}

gboolean
fireside_run_lines (FiresideCommand *command, GError **error)
{
  g_autoptr (GPtrArray) runs = NULL;
  g_autoptr (FiresideAnalysis) analysis = NULL;
  g_autoptr (GArray) entries = NULL;
  g_autoptr (FiresideLineCosts) costs = NULL;
  g_autofree char *file = NULL;
  g_autoptr (FiresidePresentation) presentation = NULL;
  const FiresideCodeListing *listing = NULL;
  g_auto (GStrv) folders = NULL;
  gboolean has_text = FALSE;
  guint32 entry = FIRESIDE_NONE;
  const GOptionEntry options[] = {
    { "text", 0, 0, G_OPTION_ARG_NONE, &has_text,
      N_ ("Read the file, and print its text beside the costs"), NULL },
    FIRESIDE_SOURCE_FOLDER_OPTION (&folders),
    { "file", 0, 0, G_OPTION_ARG_FILENAME, &file,
      N_ ("List a file that is inlined into the function, not its own"), N_ ("NAME") },
    G_OPTION_ENTRY_NULL,
  };

  analysis = fireside_command_analyse_function (command, options, &runs, &entries, error);
  if (analysis == NULL)
    return FALSE;

  for (guint i = 0; costs == NULL && i < entries->len; i++)
    if (fireside_has_line_costs (analysis, entry = g_array_index (entries, guint32, i)))
      costs = fireside_line_costs_new (analysis, entry, file);
  if (costs == NULL)
    {
      fireside_usage_error (error, _ ("The report has no source lines for “%s”"),
                            command->arguments[command->n_files]);
      return fireside_command_blame (command, error);
    }

  if (file != NULL && !g_str_has_suffix (costs->file, file))
    return fireside_usage_error (error, _ ("“%s” has no code from “%s”"),
                                 command->arguments[command->n_files], file);

  if (has_text)
    {
      fireside_command_locate_sources (command, folders, command->state);
      command->state->selection =
          fireside_named_stack_new (NULL, fireside_analysis_get_catalog (analysis), entry);
      command->state->source_file = g_strdup (file);
      presentation = fireside_presentation_new (analysis, command->state, NULL);
      listing = fireside_presentation_build (presentation, &fireside_source_part, NULL, error);
      if (listing == NULL)
        return FALSE;
      for (guint i = 0; i < listing->notes->len; i++)
        fireside_print_message ("%s", (const char *) listing->notes->pdata[i]);
    }
  else if (costs->is_unfiltered)
    fireside_print_message ("%s",
                            _ ("These figures are of the whole profile, without the filters."));
  if (command->json)
    print_json (runs, analysis, costs, listing);
  else if (listing != NULL)
    print_listing (analysis, listing);
  else
    print_text (analysis, costs);
  return TRUE;
}
