/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Changes to a document's view state, and the cameras that hold its zooms while they move. */

#include "document/fireside-document-private.h"
#include "views/fireside-flames.h"

static void
camera_changed_cb (FiresideDocument *self, FiresideCamera *camera)
{
  if (!self->awaits_zooms)
    fireside_view_state_take_zoom (self->state, g_object_get_data (G_OBJECT (camera), "graph"),
                                   fireside_camera_get_zoom (camera));
}

static void
camera_moved_cb (FiresideDocument *self)
{
  g_signal_emit_by_name (self, "moved");
}

static void
add_camera (FiresideDocument *self, const char *graph)
{
  FiresideCamera *camera = fireside_camera_new ();

  g_object_set_data (G_OBJECT (camera), "graph", (gpointer) graph);
  g_signal_connect_object (camera, "changed", G_CALLBACK (camera_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (camera, "moved", G_CALLBACK (camera_moved_cb), self, G_CONNECT_SWAPPED);
  g_hash_table_insert (self->cameras, (gpointer) graph, camera);
}

/* Lists each graph of any view once. One that several views share is as the current view has it. */
static GArray *
list_graphs (const FiresideViewState *state)
{
  GArray *all = g_array_new (FALSE, FALSE, sizeof (FiresideFlameGraph));

  for (const FiresideView *const *view = fireside_view_get_all (); *view != NULL; view++)
    {
      FiresideFlameGraph graphs[FIRESIDE_MAX_GRAPHS];

      for (guint i = fireside_view_list_graphs (*view, state, graphs); i-- > 0;)
        {
          guint known = 0;

          while (known < all->len
                 && !g_str_equal (g_array_index (all, FiresideFlameGraph, known).id, graphs[i].id))
            known++;
          if (known == all->len)
            g_array_append_val (all, graphs[i]);
          else if (*view == state->view)
            g_array_index (all, FiresideFlameGraph, known) = graphs[i];
        }
    }
  return all;
}

void
fireside_document_add_cameras (FiresideDocument *self)
{
  g_autoptr (GArray) graphs = list_graphs (self->state);

  self->cameras = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_object_unref);
  for (guint i = 0; i < graphs->len; i++)
    add_camera (self, g_array_index (graphs, FiresideFlameGraph, i).id);
}

void
fireside_document_aim_cameras (FiresideDocument *self)
{
  g_autoptr (GArray) graphs = list_graphs (self->state);
  gboolean takes_zooms = self->awaits_zooms && self->presentation != NULL && self->job == NULL;

  for (guint i = 0; self->presentation != NULL && i < graphs->len; i++)
    {
      const FiresideFlameGraph *graph = &g_array_index (graphs, FiresideFlameGraph, i);
      FiresideCamera *camera = fireside_document_get_camera (self, graph->id);

      fireside_camera_set_tree (camera, fireside_document_get_part (self, graph->tree),
                                graph->sizings, graph->n_panels);
      if (takes_zooms)
        fireside_camera_set_zoom (camera, fireside_view_state_get_zoom (self->state, graph->id));
    }

  self->awaits_zooms &= !takes_zooms;
  for (guint i = 0; takes_zooms && i < graphs->len; i++)
    camera_changed_cb (self, fireside_document_get_camera (
                                 self, g_array_index (graphs, FiresideFlameGraph, i).id));
}

FiresideCamera *
fireside_document_get_camera (FiresideDocument *self, const char *graph)
{
  FiresideFlameGraph graphs[FIRESIDE_MAX_GRAPHS] = { fireside_get_main_graph (self->state) };
  guint n_graphs = self->state->view != NULL
                       ? fireside_view_list_graphs (self->state->view, self->state, graphs)
                       : 0;

  return g_hash_table_lookup (self->cameras,
                              graph != NULL ? graph : graphs[MAX (n_graphs, 1) - 1].id);
}

const FiresideViewState *
fireside_document_get_state (FiresideDocument *self)
{
  return self->state;
}

void
fireside_document_set_state (FiresideDocument *self, const FiresideViewState *state)
{
  FiresideViewState *copy = fireside_view_state_copy (state);

  fireside_view_state_free (self->state);
  self->state = copy;
  self->has_given_state = TRUE;
  self->awaits_zooms = TRUE;
  g_clear_pointer (&self->selected_tree, fireside_call_tree_unref);
  fireside_document_refresh (self);
  fireside_document_notify_switches (self);
}

void
fireside_document_take_after (FiresideDocument *self, FiresideDocument *other)
{
  g_autoptr (FiresideViewState) state = fireside_view_state_copy (other->state);

  fireside_view_state_generalize (state);
  fireside_document_set_state (self, state);
}

gboolean
fireside_document_is_in_place (FiresideDocument *self)
{
  return self->presentation != NULL && !self->awaits_zooms && self->profiles == self->shown_profiles
         && fireside_view_state_has_same_query (
             self->state, fireside_presentation_get_state (self->presentation));
}

const FiresideQuery *
fireside_document_get_query (FiresideDocument *self)
{
  return self->state->query;
}

void
fireside_document_set_query (FiresideDocument *self, const FiresideQuery *query)
{
  gboolean has_other_switches = query->switches != self->state->query->switches;

  if (fireside_query_equal (query, self->state->query))
    return;

  fireside_query_free (self->state->query);
  self->state->query = fireside_query_copy (query);
  fireside_document_refresh (self);
  if (has_other_switches)
    fireside_document_notify_switches (self);
}

void
fireside_document_set_view (FiresideDocument *self, const FiresideView *view)
{
  if (self->presentation != NULL)
    view = fireside_view_resolve (view, fireside_document_get_analysis (self));
  if (view == self->state->view)
    return;

  self->state->view = view;
  fireside_document_aim_cameras (self);
  if (!view->is_eager
      && (self->job != NULL || self->presentation == NULL
          || !fireside_view_is_built (view, self->presentation)))
    fireside_document_refresh (self);
}

void
fireside_document_set_grouping (FiresideDocument *self, FiresideGrouping grouping)
{
  if (grouping == self->state->grouping)
    return;

  self->state->grouping = grouping;
  fireside_document_refresh (self);
}

void
fireside_document_set_sort (FiresideDocument *self, FiresideSort sort)
{
  self->state->has_sort = TRUE;
  self->state->sort = sort;
  fireside_document_refresh (self);
}

void
fireside_document_set_n_graph_nodes (FiresideDocument *self, guint count)
{
  if (count == self->state->n_graph_nodes)
    return;

  self->state->n_graph_nodes = count;
  fireside_document_refresh (self);
}

void
fireside_document_toggle_column (FiresideDocument *self, const char *column)
{
  g_autoptr (GStrvBuilder) columns = g_strv_builder_new ();
  g_auto (GStrv) before = g_steal_pointer (&self->state->columns);

  for (guint i = 0; before != NULL && before[i] != NULL; i++)
    if (!g_str_equal (before[i], column))
      g_strv_builder_add (columns, before[i]);

  if (before == NULL || !g_strv_contains ((const char *const *) before, column))
    g_strv_builder_add (columns, column);
  else if (self->state->sort.key == FIRESIDE_SORT_COLUMN)
    self->state->has_sort = FALSE; /* the columns after it move up */

  self->state->columns = g_strv_builder_end (columns);
  fireside_document_refresh (self);
}

static void
set_text (FiresideDocument *self, char **field, const char *text)
{
  if (g_strcmp0 (text, *field) == 0)
    return;

  g_free (*field);
  *field = g_strdup (text);
  fireside_document_refresh (self);
}

const char *
fireside_document_get_search (FiresideDocument *self)
{
  return self->state->search != NULL ? self->state->search : "";
}

void
fireside_document_set_search (FiresideDocument *self, const char *text)
{
  set_text (self, &self->state->search, *text != '\0' ? text : NULL);
}

void
fireside_document_open_lane (FiresideDocument *self, const char *key, FiresideLaneOpening opening)
{
  g_autoptr (GStrvBuilder) lanes = g_strv_builder_new ();
  g_auto (GStrv) before = g_steal_pointer (&self->state->lanes);
  g_autofree char *choice = g_strdup_printf ("%c%s", opening, key);

  for (guint i = 0; before != NULL && before[i] != NULL; i++)
    if (*before[i] != '\0' && !g_str_equal (before[i] + 1, key))
      g_strv_builder_add (lanes, before[i]);
  g_strv_builder_add (lanes, choice);
  self->state->lanes = g_strv_builder_end (lanes);
  fireside_document_refresh (self);
}

void
fireside_document_set_source_file (FiresideDocument *self, const char *file)
{
  set_text (self, &self->state->source_file, file);
}

void
fireside_document_set_source_places (FiresideDocument *self,
                                     const char *const *folders,
                                     GFile *profile_file)
{
  g_strfreev (self->state->source_folders);
  self->state->source_folders = g_strdupv ((GStrv) folders);
  g_set_object (&self->state->profile_file, profile_file);
  fireside_document_refresh (self);
}

void
fireside_document_open_fold (FiresideDocument *self,
                             FiresideCallTree *tree,
                             guint32 node,
                             guint n_frames)
{
  g_autoptr (FiresideNamedStack) innermost = fireside_named_stack_new_for_node (tree, node);

  fireside_view_state_open_fold (self->state, innermost, n_frames);
  g_signal_emit_by_name (self, "moved");
}
