/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gi18n.h>

#include "cli/fireside-command.h"
#include "cli/fireside-json.h"
#include "model/fireside-name.h"
#include "render/fireside-text-table.h"
#include "render/text/fireside-describe.h"

static gboolean
is_called (FiresideCatalog *catalog, guint32 entry, const char *wanted, gboolean exactly)
{
  const char *name = fireside_catalog_get (catalog, entry)->name;
  g_autofree char *short_name = NULL;
  g_autofree char *label = NULL;

  if (exactly)
    return g_str_equal (name, wanted);

  /* The user may give it as `top` prints it, without what tells it from its namesakes, or without
   * its arguments. */
  label = fireside_get_short_label (catalog, entry);
  short_name = fireside_name_shorten (name);
  return g_str_equal (label, wanted) || g_str_equal (short_name, wanted)
         || (g_str_has_prefix (name, wanted) && name[strlen (wanted)] == '(');
}

GArray *
fireside_find_functions (FiresideAnalysis *analysis, const char *wanted, GError **error)
{
  g_autoptr (GArray) entries = NULL;
  FiresideCatalog *catalog = fireside_analysis_get_catalog (analysis);
  g_autofree guint8 *matches = g_new0 (guint8, fireside_catalog_get_n_entries (catalog));
  guint n_functions = fireside_catalog_get_n_functions (catalog);

  for (int exactly = TRUE; exactly >= FALSE && memchr (matches, TRUE, n_functions) == NULL;
       exactly--)
    for (guint32 entry = 0; entry < n_functions; entry++)
      matches[entry] = (guint8) is_called (catalog, entry, wanted, exactly);

  entries = fireside_list_functions (fireside_analysis_get_table (analysis),
                                     (FiresideSort){ FIRESIDE_SORT_TOTAL }, matches);
  if (entries->len > 0)
    return g_steal_pointer (&entries);
  fireside_usage_error (error, _ ("There is no function “%s”"), wanted);
  return NULL;
}

/* In samples without callers, a function that only holds inlined code has no frame until that code
 * is given to it. Returns an analysis in which it is, or NULL if that does not find @wanted. */
static FiresideAnalysis *
find_holder (FiresideAnalysis *analysis, const char *wanted, GArray **entries)
{
  FiresideProfile *profile = fireside_analysis_get_runs (analysis, NULL)->profile;
  g_autoptr (FiresideQuery) query = fireside_query_copy (fireside_analysis_get_query (analysis));
  g_autoptr (GPtrArray) one = g_ptr_array_new ();
  g_autoptr (FiresideAnalysis) folded = NULL;

  if (!fireside_profile_has_inlining (profile))
    return NULL;

  query->switches |= FIRESIDE_NO_INLINE;
  g_ptr_array_add (one, profile);
  folded = fireside_analysis_new (one, query, analysis, NULL, NULL);
  *entries = folded != NULL ? fireside_find_functions (folded, wanted, NULL) : NULL;
  return *entries != NULL ? g_steal_pointer (&folded) : NULL;
}

FiresideAnalysis *
fireside_command_analyse_function (FiresideCommand *self,
                                   const GOptionEntry *options,
                                   GPtrArray **runs,
                                   GArray **entries,
                                   GError **error)
{
  g_autoptr (FiresideAnalysis) analysis = NULL;
  FiresideAnalysis *folded;

  if (!fireside_command_parse (self, options, FIRESIDE_TAKES_JSON | FIRESIDE_TAKES_QUERY, 2,
                               G_MAXUINT, error))
    return NULL;

  self->n_files--;
  analysis = fireside_command_analyse (self, runs, error);
  if (analysis == NULL)
    return NULL;

  *entries = fireside_find_functions (analysis, self->arguments[self->n_files], error);
  if (*entries != NULL)
    return g_steal_pointer (&analysis);

  folded = find_holder (analysis, self->arguments[self->n_files], entries);
  if (folded != NULL)
    g_clear_error (error);
  else
    fireside_command_blame (self, error);
  return folded;
}

static void
add_json (FiresideJson *json, FiresideAnalysis *analysis, const FiresideCalls *calls)
{
  FiresideCatalog *catalog = fireside_analysis_get_catalog (analysis);
  const FiresideMetric *metric = fireside_analysis_get_runs (analysis, NULL)->metric;

  fireside_json_open_object (json, NULL);
  fireside_json_add_function (json, fireside_catalog_get (catalog, calls->entry));
  fireside_json_add_figures (
      json, fireside_function_table_get (fireside_analysis_get_table (analysis), calls->entry, 0),
      metric);

  for (FiresideEnd end = FIRESIDE_CALLER; end <= FIRESIDE_CALLEE; end++)
    {
      fireside_json_open_array (json, end == FIRESIDE_CALLER ? "callers" : "callees");
      for (guint i = 0; i < calls->neighbours[end]->len; i++)
        {
          const FiresideCall *call = &g_array_index (calls->neighbours[end], FiresideCall, i);

          fireside_json_open_object (json, NULL);
          fireside_json_add_function (json, fireside_catalog_get (catalog, call->entry));
          fireside_json_add_cost (json, "cost", call->costs[0], metric);
          fireside_json_add_integer (json, "calls", call->calls[0]);
          fireside_json_close_object (json);
        }
      fireside_json_close_array (json);
    }
  fireside_json_close_object (json);
}

static void
print_neighbours (FiresideAnalysis *analysis, const char *title, GArray *neighbours)
{
  g_autoptr (FiresideTextTable) table = fireside_text_table_new ();
  gboolean has_calls = fireside_analysis_walks_arcs (analysis);
  g_autofree char *text = NULL;

  fireside_text_table_add_column (
      table, fireside_analysis_is_estimated (analysis) ? _ ("Cost (estimated)") : _ ("Cost"), TRUE);
  if (has_calls)
    fireside_text_table_add_column (table, _ ("Calls"), TRUE);
  fireside_text_table_add_column (table, title, FALSE);

  for (guint i = 0; i < neighbours->len; i++)
    {
      const FiresideCall *call = &g_array_index (neighbours, FiresideCall, i);

      fireside_text_table_add_cell (
          table, fireside_describe_cost (fireside_analysis_get_runs (analysis, NULL),
                                         call->costs[0], FIRESIDE_NUMBERS_LOCAL));
      if (has_calls)
        fireside_text_table_add_cell (
            table, fireside_format_number (fireside_cost_to_double (call->calls[0], 0), 0, 0,
                                           FIRESIDE_NUMBERS_LOCAL));
      fireside_text_table_add_cell (
          table, fireside_get_short_label (fireside_analysis_get_catalog (analysis), call->entry));
    }

  text = fireside_text_table_to_string (table);
  if (neighbours->len > 0)
    fireside_print ("\n%s", text);
}

static void
print_text (FiresideAnalysis *analysis, const FiresideCalls *calls)
{
  g_autoptr (FiresideSheet) sheet =
      fireside_sheet_new_for_table (analysis, fireside_analysis_get_table (analysis));
  g_autoptr (FiresideTextTable) table = fireside_text_table_new_for_sheet (sheet);
  g_autofree char *text = NULL;

  fireside_text_table_add_row (table, sheet, calls->entry, 0, "");
  text = fireside_text_table_to_string (table);
  fireside_print ("%s", text);
  print_neighbours (analysis, _ ("Callers"), calls->neighbours[FIRESIDE_CALLER]);
  print_neighbours (analysis, _ ("Callees"), calls->neighbours[FIRESIDE_CALLEE]);
}

static void
print_all (FiresideCommand *command,
           GPtrArray *runs,
           FiresideAnalysis *analysis,
           GPtrArray *all_calls)
{
  FiresideJson *json;

  if (!command->json)
    {
      fireside_print_heading (analysis);
      for (guint i = 0; i < all_calls->len; i++)
        {
          fireside_print ("%s", i > 0 ? "\n" : "");
          print_text (analysis, all_calls->pdata[i]);
        }
      return;
    }

  json = fireside_json_begin ();
  fireside_json_add_heading (json, runs, fireside_analysis_get_runs (analysis, NULL),
                             fireside_analysis_get_notes (analysis, 0));
  fireside_json_add_boolean (json, "estimated", fireside_analysis_is_estimated (analysis));
  fireside_json_open_array (json, "functions");
  for (guint i = 0; i < all_calls->len; i++)
    add_json (json, analysis, all_calls->pdata[i]);
  fireside_json_close_array (json);
  fireside_json_end (json);
}

gboolean
fireside_run_calls (FiresideCommand *command, GError **error)
{
  g_autoptr (GPtrArray) all_calls =
      g_ptr_array_new_with_free_func ((GDestroyNotify) fireside_calls_free);
  g_autoptr (GPtrArray) runs = NULL;
  g_autoptr (FiresideAnalysis) analysis = NULL;
  g_autoptr (GArray) entries = NULL;

  analysis = fireside_command_analyse_function (command, NULL, &runs, &entries, error);
  if (analysis == NULL)
    return FALSE;

  for (guint i = 0; i < entries->len; i++)
    {
      FiresideCalls *calls =
          fireside_analysis_make_calls (analysis, g_array_index (entries, guint32, i), error);

      if (calls == NULL)
        return fireside_command_blame (command, error);
      g_ptr_array_add (all_calls, calls);
    }

  print_all (command, runs, analysis, all_calls);
  return TRUE;
}
