/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/fireside-search.h"

#include <glib/gi18n.h>

#include "analysis/fireside-chart.h"
#include "model/fireside-error.h"

static gboolean
has_capital (const char *pattern, gboolean is_regex)
{
  for (const char *at = pattern; *at != '\0'; at = g_utf8_next_char (at))
    {
      if (is_regex && at[0] == '\\' && at[1] != '\0')
        at++;
      else if (g_unichar_isupper (g_utf8_get_char (at)))
        return TRUE;
    }
  return FALSE;
}

static GRegex *
compile (const char *pattern, FiresideSearchFlags flags, GError **error)
{
  g_autofree char *valid = g_utf8_make_valid (pattern, -1);
  gboolean is_regex = (flags & FIRESIDE_SEARCH_REGEX) != 0;
  g_autofree char *escaped = is_regex ? NULL : g_regex_escape_string (valid, -1);
  gboolean caseless = flags & FIRESIDE_SEARCH_SMART_CASE && !has_capital (valid, is_regex);

  return g_regex_new (is_regex ? valid : escaped, caseless ? G_REGEX_CASELESS : 0, 0, error);
}

/* @plain is the pattern if that is ASCII text, which the C library finds five times as fast. */
static gboolean
match (GRegex *regex, const char *plain, const char *text, GError **error)
{
  if (plain == NULL)
    return g_regex_match_full (regex, text, -1, 0, 0, NULL, error);
  return (g_regex_get_compile_flags (regex) & G_REGEX_CASELESS ? strcasestr (text, plain)
                                                               : strstr (text, plain))
         != NULL;
}

guint8 *
fireside_search (FiresideCatalog *catalog,
                 const char *pattern,
                 FiresideSearchFlags flags,
                 GCancellable *cancellable,
                 GError **error)
{
  guint n_entries = fireside_catalog_get_n_entries (catalog);
  guint n_functions = fireside_catalog_get_n_functions (catalog);
  g_autofree guint8 *matches = g_new0 (guint8, n_entries);
  g_autoptr (GRegex) regex = compile (pattern, flags, error);
  const char *plain = !(flags & FIRESIDE_SEARCH_REGEX) && g_str_is_ascii (pattern) ? pattern : NULL;
  g_autoptr (GError) failure = NULL;

  if (regex == NULL)
    return NULL;

  /* Backwards, so that each module and file is tried once, before its functions. */
  for (guint entry = flags & FIRESIDE_SEARCH_NAMES_ONLY ? n_functions : n_entries; entry-- > 0;)
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;

      for (FiresideGrouping grouping = FIRESIDE_BY_MODULE; grouping <= FIRESIDE_BY_FILE; grouping++)
        matches[entry] |= matches[fireside_catalog_get_group (catalog, entry, grouping)];

      if (!matches[entry])
        {
          const FiresideFunction *function = fireside_catalog_get (catalog, entry);
          gboolean has_name =
              entry < n_functions || function->module != NULL || function->file != NULL;

          matches[entry] = has_name && match (regex, plain, function->name, &failure);
        }

      if (failure != NULL)
        {
          g_set_error (error, FIRESIDE_ERROR, FIRESIDE_ERROR_QUERY,
                       _ ("The expression “%s” takes too long to match"),
                       g_regex_get_pattern (regex));
          return NULL;
        }
    }
  return g_steal_pointer (&matches);
}

FiresideCost
fireside_search_get_cost (const FiresideCallGraph *graph, const guint8 *matches, guint run)
{
  g_autofree guint8 *is_under = g_new0 (guint8, graph->n_nodes);
  FiresideCost cost = 0;

  for (guint32 node = 1; node < graph->n_nodes; node++)
    {
      is_under[node] = is_under[graph->nodes[node].parent] || matches[graph->nodes[node].entry];
      if (is_under[node])
        cost += fireside_call_graph_get_self (graph, node, run);
    }
  return cost;
}

static gboolean
comes_before (const FiresideCallGraph *graph, guint32 node, guint32 other, int step)
{
  double width = fireside_call_graph_get_width (graph, node, FIRESIDE_SHAPE_ALL);
  double other_width = fireside_call_graph_get_width (graph, other, FIRESIDE_SHAPE_ALL);

  return node != other && (width != other_width ? width > other_width : node < other) == (step > 0);
}

guint32
fireside_search_step (FiresideCallGraph *graph, const guint8 *matches, guint32 from, int step)
{
  guint32 first = FIRESIDE_NONE, next = FIRESIDE_NONE;

  if (graph->starts != NULL)
    return fireside_chart_find_match (graph, matches, from, step);
  if (from == FIRESIDE_ROOT || (from != FIRESIDE_NONE && !matches[graph->nodes[from].entry]))
    from = FIRESIDE_NONE;

  for (guint32 node = 1; node < graph->n_nodes; node++)
    {
      if (!matches[graph->nodes[node].entry])
        continue;
      if (first == FIRESIDE_NONE || comes_before (graph, node, first, step))
        first = node;
      if (from != FIRESIDE_NONE && comes_before (graph, from, node, step)
          && (next == FIRESIDE_NONE || comes_before (graph, node, next, step)))
        next = node;
    }
  return next != FIRESIDE_NONE ? next : first;
}
