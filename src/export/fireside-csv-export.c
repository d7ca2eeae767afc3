/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The rows of a view as CSV, for programs. */

#include <glib/gi18n.h>

#include "export/fireside-export.h"
#include "model/fireside-name.h"

static void
append_number (GString *line, char *digits)
{
  g_string_append_c (line, ',');
  g_string_append (line, digits != NULL ? digits : "");
  g_free (digits);
}

/* As RFC 4180 has it, but a spreadsheet must not take a name for a formula. */
static void
append_plain (GString *line, const char *plain)
{
  const char *start = plain + strspn (plain, " ");
  gboolean is_formula = *start != '\0' && strchr ("=+-@", *start) != NULL;
  gboolean needs_quotes = is_formula || strpbrk (plain, ",;\"") != NULL;

  g_string_append (line, needs_quotes ? ",\"" : ",");
  g_string_append (line, is_formula ? "'" : "");
  for (const char *at = plain; *at != '\0'; at++)
    g_string_append_c (g_string_append (line, *at == '"' ? "\"" : ""), *at);
  g_string_append (line, needs_quotes ? "\"" : "");
}

static void
append_text (GString *line, const char *text)
{
  g_autofree char *printable = fireside_make_printable (text != NULL ? text : "");
  g_autofree char *plain = fireside_remove_folders (printable);

  append_plain (line, plain);
}

static void
append_title (
    GString *line, const char *word, const char *run, FiresideUnit unit, gboolean is_estimated)
{
  g_autofree char *title =
      g_strdup_printf ("%s%s%s (%s%s)", word, run != NULL ? " " : "", run != NULL ? run : "",
                       fireside_unit_to_string (unit), is_estimated ? ", estimated" : "");

  append_text (line, title);
}

typedef struct
{
  FiresideSheet *sheet;
  const FiresideRun *runs;
  const FiresideComparison *comparison;
  gboolean has_ranges;
} Csv;

/* Programs read these, so they are not translated. */
static void
append_csv_title (GString *line, const Csv *csv, const FiresideField *field)
{
  static const char *const spread_words[] = { "min", "mean", "max", "above_mean" };
  gboolean is_estimated = fireside_analysis_is_estimated (fireside_sheet_get_analysis (csv->sheet));
  const char *run = csv->comparison != NULL ? csv->runs[field->index].name : NULL;
  g_autofree char *calls = g_strjoin (" ", "calls", run, NULL);
  guint n_columns;

  switch (field->kind)
    {
    case FIRESIDE_FIELD_NAME:
      append_text (line, "name");
      break;
    case FIRESIDE_FIELD_SELF:
    case FIRESIDE_FIELD_TOTAL:
      append_title (line, field->kind == FIRESIDE_FIELD_SELF ? "self" : "total", run,
                    csv->runs[field->index].metric->unit, is_estimated);
      if (field->kind == FIRESIDE_FIELD_TOTAL && csv->has_ranges)
        append_title (line, "total_max", run, csv->runs[field->index].metric->unit, is_estimated);
      break;
    case FIRESIDE_FIELD_SELF_CHANGE:
    case FIRESIDE_FIELD_TOTAL_CHANGE:
      g_assert (csv->comparison != NULL);
      append_title (
          line, field->kind == FIRESIDE_FIELD_SELF_CHANGE ? "self_change" : "total_change", NULL,
          csv->comparison->by_share ? FIRESIDE_UNIT_PERCENT : csv->comparison->unit, is_estimated);
      break;
    case FIRESIDE_FIELD_RATIO:
      g_string_append (line, ",ratio,verdict,presence");
      break;
    case FIRESIDE_FIELD_INTERVAL:
    case FIRESIDE_FIELD_SPARKS:
      break;
    case FIRESIDE_FIELD_SPREAD:
      append_title (line, spread_words[field->sort.key - FIRESIDE_SORT_LEAST], NULL,
                    csv->runs->metric->unit, FALSE);
      break;
    case FIRESIDE_FIELD_MOST_IN:
      append_text (line, "max_in");
      break;
    case FIRESIDE_FIELD_CALLS:
      append_text (line, calls);
      break;
    case FIRESIDE_FIELD_INLINING:
      append_text (line, "inlined");
      break;
    case FIRESIDE_FIELD_MODULE:
    case FIRESIDE_FIELD_FILE:
      append_text (line, field->kind == FIRESIDE_FIELD_MODULE ? "module" : "file");
      break;
    case FIRESIDE_FIELD_OWN:
      append_text (line, fireside_function_table_get_columns (fireside_sheet_get_table (csv->sheet),
                                                              &n_columns)[field->index]
                             .id);
      break;
    }
}

static void
append_csv_change (GString *line, const Csv *csv, guint32 row, const FiresideField *field)
{
  gboolean is_ratio = field->kind == FIRESIDE_FIELD_RATIO;
  FiresideChange change = fireside_sheet_get_change (
      csv->sheet, row, field[-is_ratio].kind == FIRESIDE_FIELD_TOTAL_CHANGE);

  if (!is_ratio)
    {
      append_number (line, fireside_format_double (
                               isnan (change.new - change.base)
                                   ? NAN
                                   : change.certain * (csv->comparison->by_share ? 100 : 1)));
      return;
    }

  append_number (line, fireside_format_double (change.new / change.base));
  append_text (line, fireside_verdict_to_string (change.verdict));
  append_text (line, fireside_presence_to_string (change.presence));
}

static void
append_csv_cell (GString *line, const Csv *csv, guint32 row, const FiresideField *field)
{
  const FiresideFunction *function = fireside_sheet_get_function (csv->sheet, row);
  const char *path = field->kind == FIRESIDE_FIELD_MODULE
                         ? fireside_sheet_get_module (csv->sheet, row)
                         : function->file;
  g_autofree char *label = NULL;
  FiresideFigures figures;
  FiresideCell cell;

  switch (field->kind)
    {
    case FIRESIDE_FIELD_NAME:
      label = fireside_get_public_label (
          fireside_analysis_get_catalog (fireside_sheet_get_analysis (csv->sheet)),
          fireside_sheet_get_entry (csv->sheet, row));
      append_text (line, label);
      break;
    case FIRESIDE_FIELD_SELF:
    case FIRESIDE_FIELD_TOTAL:
      figures = fireside_sheet_get_figures (csv->sheet, row, field->index);
      append_number (line, fireside_format_exactly (
                               field->kind == FIRESIDE_FIELD_SELF ? figures.self : figures.total,
                               csv->runs[field->index].metric->decimals));
      if (field->kind == FIRESIDE_FIELD_TOTAL && csv->has_ranges)
        append_number (line, fireside_format_exactly (figures.total_max,
                                                      csv->runs[field->index].metric->decimals));
      break;
    case FIRESIDE_FIELD_SELF_CHANGE:
    case FIRESIDE_FIELD_TOTAL_CHANGE:
    case FIRESIDE_FIELD_RATIO:
      append_csv_change (line, csv, row, field);
      break;
    case FIRESIDE_FIELD_INTERVAL:
    case FIRESIDE_FIELD_SPARKS:
      break;
    case FIRESIDE_FIELD_SPREAD:
      append_number (line, fireside_format_double (fireside_get_spread_figure (
                               fireside_sheet_get_table (csv->sheet), row, field->sort.key)));
      break;
    case FIRESIDE_FIELD_MOST_IN:
      append_text (line, fireside_spreads_get_most_in (fireside_function_table_get_spreads (
                                                           fireside_sheet_get_table (csv->sheet)),
                                                       row));
      break;
    case FIRESIDE_FIELD_INLINING:
      append_text (line,
                   fireside_inlining_to_string (fireside_sheet_get_inlining (csv->sheet, row)));
      break;
    case FIRESIDE_FIELD_CALLS:
      append_number (line, fireside_format_exactly (
                               fireside_call_tree_get_calls (fireside_sheet_get_tree (csv->sheet),
                                                             row, field->index),
                               0));
      break;
    case FIRESIDE_FIELD_MODULE:
    case FIRESIDE_FIELD_FILE:
      label = fireside_get_place_label (path);
      append_text (line, label);
      break;
    case FIRESIDE_FIELD_OWN:
      cell = fireside_function_table_get_cell (fireside_sheet_get_table (csv->sheet), row,
                                               field->index);
      if (cell.text != NULL)
        append_text (line, cell.text);
      else
        append_number (line, fireside_format_double (cell.number));
      break;
    }
}

static gboolean
has_ranges (const FiresideRows *rows, guint n_runs)
{
  for (guint i = 0; i < rows->rows->len; i++)
    for (guint run = 0; run < n_runs; run++)
      {
        FiresideFigures figures = fireside_sheet_get_figures (
            rows->sheet, g_array_index (rows->rows, FiresideOutlineRow, i).node, run);

        if (figures.total != figures.total_max)
          return TRUE;
      }
  return FALSE;
}

/* Each cell was put on @line after a comma. */
static void
finish_line (GString *text, GString *line)
{
  g_string_append (text, line->str + 1);
  g_string_append (text, "\r\n");
  g_string_truncate (line, 0);
}

static GBytes *
write_listing (const FiresideCodeListing *listing, const GArray *rows)
{
  g_autoptr (GString) line =
      g_string_new (listing->has_addresses ? ",address,file,line" : ",file,line");
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < listing->n_columns; i++)
    append_title (line, listing->columns[i].is_total ? "total" : "self",
                  listing->columns[i].run_name, listing->columns[i].metric->unit, FALSE);
  append_plain (line, "text");
  finish_line (text, line);

  for (guint r = 0; r < rows->len; r++)
    {
      const FiresideListingRow *row =
          fireside_code_listing_get_row (listing, g_array_index (rows, guint32, r));
      g_autofree char *file = fireside_get_place_label (row->place.file);

      if (listing->has_addresses)
        append_plain (line, row->label);
      append_text (line, row->place.file != NULL ? file : NULL);
      append_number (line,
                     row->place.line != 0 ? fireside_format_exactly (row->place.line, 0) : NULL);
      for (guint i = 0; i < listing->n_columns; i++)
        append_number (
            line, fireside_format_exactly (row->costs[i], listing->columns[i].metric->decimals));
      append_plain (line, row->text);
      finish_line (text, line);
    }
  return g_string_free_to_bytes (text);
}

static GBytes *
write_csv (const FiresideExport *self,
           FiresidePresentation *presentation,
           FiresideRowLimit limit,
           GCancellable *cancellable,
           GError **error)
{
  g_autoptr (GString) line = g_string_new (NULL);
  g_auto (FiresideRows) rows = { 0 };
  const FiresideField *fields;
  g_autoptr (FiresideSheet) sheet = NULL;
  guint n_fields, n_runs;
  gboolean is_tree;
  GString *text;
  Csv csv;

  if (!self->state->view->list_rows (presentation, limit, &rows, cancellable, error))
    return NULL;
  if (rows.listing != NULL)
    return write_listing (rows.listing, rows.rows);

  sheet = fireside_sheet_new_by_run (rows.sheet);
  csv = (Csv){ sheet, fireside_analysis_get_runs (self->analysis, &n_runs),
               fireside_analysis_get_comparison (self->analysis) };
  csv.has_ranges = has_ranges (&rows, n_runs);
  fields = fireside_sheet_get_fields (sheet, &n_fields);

  is_tree = fireside_sheet_get_tree (sheet) != NULL;
  g_string_append (line, is_tree ? ",depth" : "");
  text = g_string_new (NULL);
  for (guint i = 0; i < n_fields; i++)
    append_csv_title (line, &csv, &fields[i]);
  finish_line (text, line);

  for (guint r = 0; r < rows.rows->len; r++)
    {
      const FiresideOutlineRow *row = &g_array_index (rows.rows, FiresideOutlineRow, r);

      if (is_tree)
        append_number (line, fireside_format_exactly (row->depth, 0));
      for (guint i = 0; i < n_fields; i++)
        append_csv_cell (line, &csv, row->node, &fields[i]);
      finish_line (text, line);
    }
  return g_string_free_to_bytes (text);
}

const FiresideExportKind fireside_csv_export = {
  .extension = "csv",
  .mime_type = "text/csv",
  .title = N_ ("CSV"),
  .confirmation = N_ ("Copied as CSV"),
  .is_text = TRUE,
  .write = write_csv,
};
