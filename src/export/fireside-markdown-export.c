/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The rows of a view as Markdown, for people. */

#include <glib/gi18n.h>

#include "export/fireside-prose.h"
#include "model/fireside-name.h"
#include "views/fireside-parts.h"
#include "views/fireside-rows-picture.h"

#define MAX_INDENT 40

/* CommonMark lets a backslash go before any ASCII punctuation. These are the ones that it, or a
 * forge's extensions, could act on. */
static void
append_escaped (GString *text, const char *words)
{
  for (const char *at = words; *at != '\0'; at++)
    {
      if (strchr ("\\`*_[]<>|&~#!$", *at) != NULL || (*at == ':' && at[1] != ' '))
        g_string_append_c (text, '\\');
      g_string_append_c (text, *at);

      /* No escape stops a mention, but an invisible word joiner does. */
      if (*at == '@')
        g_string_append (text, "&#8288;");
    }
}

/* Inside a code span only the table's own "|" needs a backslash. */
static void
append_code (GString *text, const char *code)
{
  g_autoptr (GString) fence = g_string_new ("`");
  const char *padding = strchr (code, '`') != NULL ? " " : "";

  while (strstr (code, fence->str) != NULL)
    g_string_append_c (fence, '`');

  g_string_append_printf (text, "%s%s", fence->str, padding);
  for (const char *at = code; *at != '\0'; at++)
    g_string_append_c (g_string_append (text, *at == '|' ? "\\" : ""), *at);
  g_string_append_printf (text, "%s%s", padding, fence->str);
}

static void
append_list (GString *text, GStrv lines)
{
  g_string_append (text, lines[0] != NULL ? "\n" : "");
  for (guint i = 0; lines[i] != NULL; i++)
    {
      append_escaped (g_string_append (text, "- "), lines[i]);
      g_string_append_c (text, '\n');
    }
  g_strfreev (lines);
}

static void
append_paragraph (GString *text, const char *words)
{
  g_autofree char *printable = words != NULL ? fireside_make_printable (words) : NULL;

  if (printable != NULL)
    {
      append_escaped (g_string_append_c (text, '\n'), printable);
      g_string_append_c (text, '\n');
    }
}

static void
append_markdown_titles (GString *text, const FiresideField *fields, guint n_fields)
{
  g_string_append_c (text, '\n');
  for (guint i = 0; i < n_fields; i++)
    {
      g_autofree char *title = fireside_field_get_title (&fields[i], " ");

      append_escaped (g_string_append (text, "| "), title);
      g_string_append_c (text, ' ');
    }

  g_string_append (text, "|\n");
  for (guint i = 0; i < n_fields; i++)
    g_string_append (text, fields[i].is_numeric ? "|--:" : "|:--");
  g_string_append (text, "|\n");
}

static void
append_markdown_row (GString *text, FiresideSheet *sheet, const FiresideOutlineRow *row)
{
  guint n_fields;

  fireside_sheet_get_fields (sheet, &n_fields);
  for (guint i = 0; i < n_fields; i++)
    {
      g_auto (FiresideValue) value =
          fireside_sheet_get_value (sheet, row->node, i, FIRESIDE_NUMBERS_PLAIN);
      const char *emphasis = value.verdict != FIRESIDE_SAME ? "**" : "";

      g_string_append (text, "| ");
      for (guint level = 0; i == 0 && level < MIN (row->depth, MAX_INDENT); level++)
        g_string_append (text, "&ensp;");

      if (i == 0 && row->n_folded > 0)
        {
          g_autofree char *fold = fireside_describe_folded_callers (row->n_folded);

          g_string_append_printf (text, "%s ", fold);
        }

      (i == 0 ? append_code : append_escaped) (g_string_append (text, emphasis), value.text);
      g_string_append (text, emphasis);
      if (value.share != NULL && *value.share != '\0')
        {
          append_escaped (g_string_append (text, " ("), value.share);
          g_string_append_c (text, ')');
        }
      g_string_append (text, i == 0 && row->is_repeat ? _ (" (see above)") : "");
      g_string_append_c (text, ' ');
    }
  g_string_append (text, "|\n");
}

static void
append_table (GString *text, const FiresideRows *rows, FiresideAnalysis *analysis)
{
  guint n_fields;
  const FiresideField *fields = fireside_sheet_get_fields (rows->sheet, &n_fields);

  append_markdown_titles (text, fields, n_fields);
  for (guint i = 0; i < rows->rows->len; i++)
    append_markdown_row (text, rows->sheet, &g_array_index (rows->rows, FiresideOutlineRow, i));

  append_paragraph (text, fireside_analysis_get_comparison (analysis) != NULL
                              ? _ ("Causes and real changes are in bold.")
                              : NULL);
}

/* A table would lose the indentation of code. Nothing in the block can end a longer fence. */
static void
append_listing (GString *text, const FiresideRows *rows)
{
  g_autofree char *title = fireside_code_listing_dup_title (rows->listing);
  g_autofree char *block =
      fireside_code_listing_to_string (rows->listing, rows->rows, FIRESIDE_NUMBERS_PLAIN);
  g_autoptr (GString) fence = g_string_new ("```");

  while (strstr (block, fence->str) != NULL)
    g_string_append_c (fence, '`');

  append_paragraph (text, title);
  g_string_append_printf (text, "\n%stext\n%s%s\n", fence->str, block, fence->str);
  for (guint i = 0; i < rows->listing->notes->len; i++)
    append_paragraph (text, rows->listing->notes->pdata[i]);
}

static void
append_callouts (GString *text, const GArray *callouts)
{
  for (guint i = 0; callouts != NULL && i < callouts->len; i++)
    {
      const FiresideCallout *callout = &g_array_index (callouts, FiresideCallout, i);

      g_string_append_printf (text, "%s%u. ", i == 0 ? "\n" : "", callout->number);
      append_code (text, callout->name);
      append_escaped (g_string_append (text, ": "), callout->text);
      g_string_append_c (text, '\n');
    }
}

static GBytes *
write_markdown (const FiresideExport *self,
                FiresidePresentation *presentation,
                FiresideRowLimit limit,
                GCancellable *cancellable,
                GError **error)
{
  g_autofree char *title = fireside_export_get_title (self);
  g_auto (FiresideRows) rows = { 0 };
  GString *text;

  if (!self->state->view->list_rows (presentation, limit, &rows, cancellable, error))
    return NULL;

  text = g_string_new ("### ");
  append_escaped (text, title);
  append_list (g_string_append_c (text, '\n'),
               fireside_export_list_heading (self, FIRESIDE_HEADING_ALL,
                                             fireside_presentation_get_matches (presentation)));

  if (rows.listing != NULL)
    append_listing (text, &rows);
  else
    append_table (text, &rows, self->analysis);
  append_paragraph (text, rows.omission);
  append_callouts (text, fireside_presentation_get (presentation, &fireside_callouts_part));
  append_list (text, fireside_export_list_footnotes (self, TRUE));
  append_paragraph (text, self->caption);
  return g_string_free_to_bytes (text);
}

const FiresideExportKind fireside_markdown_export = {
  .extension = "md",
  .mime_type = "text/markdown",
  .title = N_ ("Markdown"),
  .confirmation = N_ ("Copied as Markdown"),
  .has_prose = TRUE,
  .is_text = TRUE,
  .default_rows = 15,
  .write = write_markdown,
};
