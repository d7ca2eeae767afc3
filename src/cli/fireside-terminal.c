/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "cli/fireside-terminal.h"

#include <glib/gi18n.h>
#include <stdio.h>

#include "model/fireside-name.h"
#include "render/fireside-text-table.h"
#include "render/text/fireside-describe.h"

gboolean
fireside_usage_error (GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (
      error, g_error_new_valist (G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, format, arguments));
  va_end (arguments);
  return FALSE;
}

gboolean
fireside_parse_choice (
    const char *option, const char *word, const char *const *choices, guint *index, GError **error)
{
  g_autofree char *list = g_strjoinv (", ", (char **) choices);

  for (guint i = 0; word != NULL && choices[i] != NULL; i++)
    if (g_str_equal (word, choices[i]))
      {
        *index = i;
        return TRUE;
      }
  return word == NULL
         || fireside_usage_error (error, _ ("%s cannot be “%s”, only: %s"), option, word, list);
}

gboolean
fireside_check_range (const char *option, double value, int least, int most, GError **error)
{
  if (value >= least && value <= most)
    return TRUE;
  if (most == G_MAXINT)
    return fireside_usage_error (error, _ ("%s must be %d or more"), option, least);
  return fireside_usage_error (error, _ ("%s must be from %d to %d"), option, least, most);
}

gboolean
fireside_blame_input (const char *argument, GError **error)
{
  g_prefix_error (error, "%s: ", g_str_equal (argument, "-") ? _ ("Standard input") : argument);

  /* Why a view is missing comes as prose, which the window shows in the view's place. */
  if (error != NULL && g_str_has_suffix ((*error)->message, "."))
    *strrchr ((*error)->message, '.') = '\0';
  return FALSE;
}

void
fireside_print_heading (FiresideAnalysis *analysis)
{
  g_auto (GStrv) lines =
      fireside_list_heading (analysis, FIRESIDE_HEADING_ALL, FIRESIDE_NUMBERS_LOCAL);

  for (guint i = 0; lines[i] != NULL; i++)
    fireside_print ("%s\n", lines[i]);
  fireside_print ("\n");
}

void
fireside_print_functions (FiresideAnalysis *analysis, FiresideFunctionTable *table, GArray *entries)
{
  g_autoptr (FiresideSheet) sheet = fireside_sheet_new_for_table (analysis, table);
  g_autoptr (FiresideTextTable) lines = fireside_text_table_new_for_sheet (sheet);

  for (guint i = 0; i < entries->len; i++)
    fireside_text_table_add_row (lines, sheet, g_array_index (entries, guint32, i), 0, "");

  fireside_print_heading (analysis);
  fireside_text_table_print (lines);
}

void
fireside_print (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  (void) vfprintf (stdout, format, arguments);
  va_end (arguments);
}

void
fireside_print_message (const char *format, ...)
{
  g_autofree char *text = NULL;
  g_autofree char *printable = NULL;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  printable = fireside_make_printable (text);
  (void) fprintf (stderr, "%s\n", printable);
}
