/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "cli/fireside-table-options.h"

#include <glib/gi18n.h>

#include "cli/fireside-terminal.h"

const char *
fireside_get_cost_word (const char *sort_word)
{
  return g_strcmp0 (sort_word, "self") == 0 || g_strcmp0 (sort_word, "total") == 0 ? sort_word
                                                                                   : NULL;
}

static void
add_once (GPtrArray *columns, const char *column)
{
  if (!g_ptr_array_find_with_equal_func (columns, column, g_str_equal, NULL))
    g_ptr_array_add (columns, g_strdup (column));
}

static gboolean
add_column (FiresideMeasures *all,
            GPtrArray *columns,
            const char *option,
            const char *column,
            GError **error)
{
  g_autoptr (GString) ids = g_string_new (g_str_equal (option, "--sort") ? "self, total" : "all");
  guint n_measures;
  const FiresideMeasure *measures = fireside_measures_list (all, &n_measures);
  gboolean of_total;

  if (fireside_measures_find (all, column, &of_total) != NULL)
    {
      add_once (columns, column);
      return TRUE;
    }

  if (n_measures == 0)
    return fireside_usage_error (error, _ ("A comparison has no column “%s”"), column);
  for (guint i = 0; i < n_measures; i++)
    g_string_append_printf (ids, ", %s", measures[i].id);
  return fireside_usage_error (error, _ ("%s cannot be “%s” here, only: %s"), option, column,
                               ids->str);
}

gboolean
fireside_resolve_columns (FiresideAnalysis *analysis,
                          FiresideGrouping grouping,
                          GStrv *columns,
                          const char *sort_word,
                          FiresideSort *sort,
                          GError **error)
{
  g_autoptr (FiresideMeasures) all = fireside_measures_new (analysis);
  g_autoptr (GPtrArray) resolved = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_auto (GStrv) given = g_steal_pointer (columns);
  guint n_measures;
  const FiresideMeasure *measures = fireside_measures_list (all, &n_measures);

  for (guint i = 0; given != NULL && given[i] != NULL; i++)
    if (g_str_equal (given[i], "all") && n_measures > 0)
      for (guint n = 0; n < n_measures; n++)
        add_once (resolved, measures[n].id);
    else if (!add_column (all, resolved, "--column", given[i], error))
      return FALSE;

  if (sort_word != fireside_get_cost_word (sort_word))
    {
      g_autoptr (FiresideFunctionTable) table = fireside_analysis_make_table (analysis, grouping);
      guint n_own, position;

      if (!add_column (all, resolved, "--sort", sort_word, error))
        return FALSE;
      fireside_function_table_get_columns (table, &n_own);
      g_ptr_array_find_with_equal_func (resolved, sort_word, g_str_equal, &position);
      *sort = (FiresideSort){ FIRESIDE_SORT_COLUMN, n_own + position };
    }

  *columns = (GStrv) g_ptr_array_free (g_steal_pointer (&resolved), FALSE);
  return TRUE;
}
