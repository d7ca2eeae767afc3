/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "document/fireside-results.h"

#include "analysis/fireside-search.h"
#include "render/fireside-describe.h"

#define N_HOTTEST 6

void
fireside_request_copy (const FiresideRequest *self, FiresideRequest *copy)
{
  *copy = *self;
  copy->profiles = g_ptr_array_ref (self->profiles);
  copy->query = fireside_query_copy (self->query);
  copy->search = g_strdup (self->search);
}

void
fireside_request_clear (FiresideRequest *self)
{
  g_clear_pointer (&self->profiles, g_ptr_array_unref);
  g_clear_pointer (&self->query, fireside_query_free);
  g_clear_pointer (&self->search, g_free);
}

static gboolean
analyse (FiresideResults *self,
         const FiresideResults *earlier,
         GCancellable *cancellable,
         GError **error)
{
  const FiresideRequest *request = &self->request;
  FiresideFunctionTable *table;

  if (earlier->request.profiles == request->profiles
      && fireside_query_same_costs (earlier->request.query, request->query))
    {
      self->analysis = g_object_ref (earlier->analysis);
      self->hottest = g_array_ref (earlier->hottest);
      return TRUE;
    }

  self->analysis = fireside_analysis_new (request->profiles, request->query, earlier->analysis,
                                          cancellable, error);
  if (self->analysis == NULL)
    return FALSE;

  if (earlier->analysis == NULL
      || fireside_analysis_get_catalog (earlier->analysis)
             != fireside_analysis_get_catalog (self->analysis))
    self->request.selected = FIRESIDE_NONE;

  table = fireside_analysis_get_table (self->analysis);
  self->hottest = fireside_list_functions (table, fireside_sort_by_default (table), NULL);
  if (request->profiles->len > 1)
    fireside_keep_real_changes (self->hottest, table);
  fireside_limit_functions (self->hottest, table, N_HOTTEST);
  return TRUE;
}

static void
make_graphs (FiresideResults *self, const FiresideResults *earlier, GCancellable *cancellable)
{
  gboolean inverted = self->request.query->inverted;
  g_autoptr (FiresideCallGraph) tree = NULL;
  g_autoptr (GError) error = NULL;

  if (earlier->analysis == self->analysis && earlier->flame_graph != NULL
      && earlier->request.query->inverted == inverted)
    {
      self->flame_graph = fireside_call_graph_ref (earlier->flame_graph);
      self->tree = g_object_ref (earlier->tree);
      return;
    }

  self->flame_graph =
      fireside_analysis_make_flame_graph (self->analysis, inverted, cancellable, &error);
  if (self->flame_graph == NULL)
    {
      self->why_no_tree = g_strdup (error->message);
      return;
    }

  if (fireside_analysis_walks_arcs (self->analysis))
    tree = fireside_analysis_make_call_tree (self->analysis, inverted, cancellable, NULL);
  self->tree =
      fireside_sheet_new_for_tree (self->analysis, tree != NULL ? tree : self->flame_graph);
}

static gboolean
search (FiresideResults *self,
        const FiresideResults *earlier,
        GCancellable *cancellable,
        GError **error)
{
  FiresideCatalog *catalog = fireside_analysis_get_catalog (self->analysis);
  g_autofree guint8 *matches = NULL;

  if (self->request.search == NULL)
    return TRUE;

  if (earlier->analysis == self->analysis
      && g_strcmp0 (earlier->request.search, self->request.search) == 0)
    {
      self->matches = g_atomic_rc_box_acquire (earlier->matches);
      self->match_summary = g_strdup (earlier->match_summary);
      return TRUE;
    }

  matches = fireside_search (catalog, self->request.search, FIRESIDE_SEARCH_SMART_CASE, cancellable,
                             error);
  if (matches == NULL)
    return FALSE;

  self->matches = g_atomic_rc_box_dup (fireside_catalog_get_n_entries (catalog), matches);
  self->match_summary = fireside_describe_matches (self->analysis, matches, FIRESIDE_NUMBERS_LOCAL);
  return TRUE;
}

static gboolean
same_column (FiresideSort a, FiresideSort b)
{
  return a.key == b.key && a.index == b.index;
}

/* The column may have gone with the metric, the run or the grouping. */
static FiresideSort
choose_sort (FiresideResults *self)
{
  guint n_fields;
  const FiresideField *fields = fireside_sheet_get_fields (self->table, &n_fields);

  for (guint i = 0; self->request.has_sort && i < n_fields; i++)
    if (same_column (fields[i].sort, self->request.sort))
      return self->request.sort;
  return fireside_sort_by_default (fireside_sheet_get_table (self->table));
}

static void
make_table (FiresideResults *self, const FiresideResults *earlier)
{
  if (earlier->analysis == self->analysis && earlier->request.grouping == self->request.grouping)
    {
      self->table = g_object_ref (earlier->table);
    }
  else
    {
      g_autoptr (FiresideFunctionTable) table =
          fireside_analysis_make_table (self->analysis, self->request.grouping);

      self->table = fireside_sheet_new_for_table (self->analysis, table);
    }

  self->sort = choose_sort (self);
  if (earlier->table == self->table && earlier->matches == self->matches
      && same_column (earlier->sort, self->sort) && earlier->sort.ascending == self->sort.ascending
      && earlier->request.hide_noise == self->request.hide_noise)
    {
      self->rows = g_array_ref (earlier->rows);
      return;
    }

  self->rows =
      fireside_list_functions (fireside_sheet_get_table (self->table), self->sort, self->matches);
  if (self->request.hide_noise && self->request.profiles->len > 1)
    fireside_keep_real_changes (self->rows, fireside_sheet_get_table (self->table));
}

static FiresideFunctionTable *
make_table_with (FiresideResults *self, guint32 entry)
{
  FiresideCatalog *catalog = fireside_analysis_get_catalog (self->analysis);

  if (entry < fireside_catalog_get_n_functions (catalog))
    return fireside_analysis_make_table (self->analysis, FIRESIDE_BY_FUNCTION);
  if (fireside_function_table_has (fireside_sheet_get_table (self->table), entry))
    return fireside_function_table_ref (fireside_sheet_get_table (self->table));
  return fireside_analysis_make_table (
      self->analysis,
      fireside_catalog_get (catalog, entry)->file != NULL ? FIRESIDE_BY_FILE : FIRESIDE_BY_MODULE);
}

static void
describe_selection (FiresideResults *self)
{
  FiresideCallGraph *top_down = fireside_analysis_get_graph (self->analysis);
  guint32 entry = self->request.selected;
  guint32 node;

  if (entry == FIRESIDE_NONE)
    return;

  self->selection_table = make_table_with (self, entry);
  if (entry < fireside_catalog_get_n_functions (fireside_analysis_get_catalog (self->analysis)))
    self->calls = fireside_analysis_make_calls (self->analysis, entry, NULL);

  if (self->request.query->inverted)
    {
      self->selection_path = g_array_new (FALSE, FALSE, sizeof (guint32));
      g_array_append_val (self->selection_path, entry);
    }
  else if (top_down != NULL
           && (node = fireside_call_graph_find_widest (top_down, entry)) != FIRESIDE_NONE)
    {
      self->selection_path = fireside_call_graph_get_path (top_down, node);
    }
}

FiresideResults *
fireside_results_new (const FiresideRequest *request,
                      const FiresideResults *earlier,
                      GCancellable *cancellable,
                      GError **error)
{
  static const FiresideResults nothing;
  g_autoptr (FiresideResults) self = g_atomic_rc_box_new0 (FiresideResults);

  if (earlier == NULL)
    earlier = &nothing;

  fireside_request_copy (request, &self->request);
  if (!analyse (self, earlier, cancellable, error) || !search (self, earlier, cancellable, error))
    return NULL;

  make_graphs (self, earlier, cancellable);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  make_table (self, earlier);
  describe_selection (self);
  return g_steal_pointer (&self);
}

FiresideResults *
fireside_results_ref (FiresideResults *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  FiresideResults *self = data;

  fireside_request_clear (&self->request);
  g_clear_object (&self->analysis);
  g_clear_pointer (&self->flame_graph, fireside_call_graph_unref);
  g_clear_object (&self->tree);
  g_clear_pointer (&self->why_no_tree, g_free);
  g_clear_object (&self->table);
  g_clear_pointer (&self->rows, g_array_unref);
  g_clear_pointer (&self->hottest, g_array_unref);
  g_clear_pointer (&self->matches, g_atomic_rc_box_release);
  g_clear_pointer (&self->match_summary, g_free);
  g_clear_pointer (&self->calls, fireside_calls_free);
  g_clear_pointer (&self->selection_table, fireside_function_table_unref);
  g_clear_pointer (&self->selection_path, g_array_unref);
}

void
fireside_results_unref (FiresideResults *self)
{
  g_atomic_rc_box_release_full (self, clear);
}
