/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The work that a document does on other threads: loading its runs, and presenting its state. */

#include "document/fireside-document-private.h"
#include "document/fireside-investigation.h"
#include "document/fireside-sides.h"
#include "model/fireside-members.h"

typedef struct
{
  GPtrArray *origins;
  FiresideProgress *progress;
} Load;

typedef struct
{
  GPtrArray *profiles;
  FiresideViewState *state;
  FiresidePresentation *earlier; /* or NULL */
  gboolean has_same_profiles;
} Refresh;

/* A task holds no reference to the document, so closing a tab frees it at once. Disposing of it
 * cancels the task, whose callback must therefore check that before it touches the document. */
static void
start_job (FiresideDocument *self,
           GTaskThreadFunc worker,
           gpointer data,
           GDestroyNotify free_data,
           GAsyncReadyCallback callback)
{
  g_autoptr (GTask) task = NULL;

  g_cancellable_cancel (self->job);
  g_clear_object (&self->job);
  self->job = g_cancellable_new ();

  task = g_task_new (NULL, self->job, callback, self);
  g_task_set_task_data (task, data, free_data);
  g_task_run_in_thread (task, worker);
}

static gboolean
was_cancelled (GAsyncResult *result)
{
  return g_cancellable_is_cancelled (g_task_get_cancellable (G_TASK (result)));
}

static void
refresh_free (gpointer data)
{
  Refresh *refresh = data;

  g_ptr_array_unref (refresh->profiles);
  fireside_view_state_free (refresh->state);
  g_clear_pointer (&refresh->earlier, fireside_presentation_unref);
  g_free (refresh);
}

static FiresideAnalysis *
analyse (Refresh *refresh, GCancellable *cancellable, GError **error)
{
  FiresideAnalysis *earlier =
      refresh->earlier != NULL ? fireside_presentation_get_analysis (refresh->earlier) : NULL;

  if (refresh->has_same_profiles
      && fireside_query_equal (fireside_analysis_get_query (earlier), refresh->state->query))
    return g_object_ref (earlier);
  return fireside_analysis_new (refresh->profiles, refresh->state->query, earlier, cancellable,
                                error);
}

/* A part that fails keeps its reason for the widget to show. An expression that is still being
 * typed is often no good, which must not undo anything. */
static void
build_parts (FiresidePresentation *presentation, GCancellable *cancellable)
{
  static const FiresidePart *const parts_of_bars[] = {
    &fireside_ranking_part,           &fireside_facets_part,           &fireside_activity_part,
    &fireside_match_summary_part,     &fireside_selection_part,        &fireside_callouts_part,
    &fireside_selected_activity_part, &fireside_matched_activity_part,
  };

  for (guint i = 0; i < G_N_ELEMENTS (parts_of_bars); i++)
    fireside_presentation_build (presentation, parts_of_bars[i], cancellable, NULL);

  for (const FiresideView *const *view = fireside_view_get_all ();
       *view != NULL && !g_cancellable_is_cancelled (cancellable); view++)
    if ((*view)->is_eager || *view == fireside_presentation_get_state (presentation)->view)
      {
        fireside_view_build (*view, presentation, cancellable, NULL);
        if ((*view)->companion != NULL)
          fireside_presentation_build (presentation, (*view)->companion, cancellable, NULL);
      }
}

static void
refresh_worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Refresh *refresh = data;
  GError *error = NULL;
  g_autoptr (FiresideAnalysis) analysis = analyse (refresh, cancellable, &error);
  FiresidePresentation *presentation;

  if (analysis == NULL)
    {
      g_task_return_error (task, error);
      return;
    }

  /* The main thread must never be the first to ask for the table or the tree. */
  fireside_analysis_complete (analysis);
  refresh->state->view = fireside_view_resolve (refresh->state->view, analysis);
  presentation = fireside_presentation_new (analysis, refresh->state, refresh->earlier);
  build_parts (presentation, cancellable);
  g_task_return_pointer (task, presentation, (GDestroyNotify) fireside_presentation_unref);
}

/* Takes @presentation. */
static void
show (FiresideDocument *self, FiresidePresentation *presentation)
{
  /* Widgets still point into the earlier one until they hear of the new one. */
  G_GNUC_UNUSED g_autoptr (FiresidePresentation) earlier = self->presentation;

  self->presentation = presentation;
  g_clear_pointer (&self->shown_run_list, fireside_run_list_free);
  self->shown_run_list = fireside_run_list_copy (self->run_list);
  g_clear_pointer (&self->shown_profiles, g_ptr_array_unref);
  self->shown_profiles = g_ptr_array_ref (self->profiles);

  self->state->view =
      fireside_view_resolve (self->state->view, fireside_presentation_get_analysis (presentation));
  fireside_document_check_selection (self);
  fireside_document_aim_cameras (self);
  g_signal_emit_by_name (self, "changed");
}

/* Goes back to the runs and the query that are on show. */
static void
undo (FiresideDocument *self, const GError *error)
{
  fireside_run_list_free (self->run_list);
  self->run_list = fireside_run_list_copy (self->shown_run_list);
  g_ptr_array_unref (self->profiles);
  self->profiles = g_ptr_array_ref (self->shown_profiles);
  fireside_query_free (self->state->query);
  self->state->query =
      fireside_query_copy (fireside_presentation_get_state (self->presentation)->query);

  fireside_document_refresh (self);
  fireside_document_notify_switches (self);
  g_signal_emit_by_name (self, "refused", error->message);
}

/* Filters that were taken over from another document, or from last time, must not keep this one
 * from opening. Returns FALSE if there are none. */
static gboolean
drop_filters (FiresideQuery *query)
{
  gboolean has_any = query->transforms->len > 0 || query->switches != 0 || query->pairs != NULL
                     || query->threads->len > 0 || fireside_query_has_time_range (query);

  g_ptr_array_set_size (query->threads, 0);
  fireside_query_set_time_range (query, -INFINITY, INFINITY);
  g_array_set_size (query->transforms, 0);
  query->switches = 0;
  g_clear_pointer (&query->pairs, g_strfreev);
  return has_any;
}

static void
refresh_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (FiresideDocument) self = was_cancelled (result) ? NULL : g_object_ref (data);
  g_autoptr (GError) error = NULL;
  FiresidePresentation *presentation;

  if (self == NULL)
    return;

  g_clear_object (&self->job);
  presentation = g_task_propagate_pointer (G_TASK (result), &error);
  if (presentation != NULL)
    {
      show (self, presentation);
    }
  else if (self->presentation != NULL)
    {
      undo (self, error);
    }
  else if (drop_filters (self->state->query))
    {
      fireside_document_refresh (self);
    }
  else
    {
      self->error = g_steal_pointer (&error);
      g_signal_emit_by_name (self, "changed");
    }
}

void
fireside_document_refresh (FiresideDocument *self)
{
  Refresh *refresh;

  if (self->profiles == NULL)
    return;

  refresh = g_new0 (Refresh, 1);
  refresh->profiles = g_ptr_array_ref (self->profiles);
  refresh->state = fireside_view_state_copy (self->state);
  refresh->earlier =
      self->presentation != NULL ? fireside_presentation_ref (self->presentation) : NULL;
  refresh->has_same_profiles = self->profiles == self->shown_profiles;
  start_job (self, refresh_worker, refresh, refresh_free, refresh_cb);
}

static void
load_free (gpointer data)
{
  Load *load = data;

  g_ptr_array_unref (load->origins);
  g_atomic_rc_box_release (load->progress);
  g_free (load);
}

static GPtrArray *
load_origin_cb (gpointer data, const FiresideSideLoad *side, GError **error)
{
  Load *load = data;
  FiresideOrigin *origin = load->origins->pdata[side->index];
  GPtrArray *runs =
      fireside_origin_load (origin, side->held_size, side->shows_progress ? load->progress : NULL,
                            side->cancellable, error);

  if (runs == NULL && load->origins->len > 1)
    g_prefix_error (error, "%s: ", fireside_origin_get_name (origin));
  return runs;
}

static void
load_worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  g_autoptr (FiresideRunList) run_list = fireside_run_list_new ();
  Load *load = data;
  GError *error = NULL;
  g_autoptr (GPtrArray) sides =
      fireside_load_sides (load->origins->len, load_origin_cb, load, cancellable, &error);

  if (sides == NULL)
    {
      g_task_return_error (task, error);
      return;
    }

  for (guint i = 0; i < sides->len; i++)
    fireside_run_list_add (run_list, load->origins->pdata[i], sides->pdata[i]);
  g_task_return_pointer (task, g_steal_pointer (&run_list),
                         (GDestroyNotify) fireside_run_list_free);
}

static void
take_up_investigation (FiresideDocument *self, FiresideRunList *run_list)
{
  /* These are the user's preferences, which opening a file must not change. */
  const FiresideSwitches preferences = FIRESIDE_ICICLE | FIRESIDE_STACKED;
  g_autoptr (GBytes) resumed = g_steal_pointer (&self->resumed);
  GBytes *saved = fireside_investigation_find (run_list);
  g_autoptr (FiresideViewState) state =
      saved != NULL ? fireside_investigation_read (saved, run_list) : NULL;

  self->is_as_saved = state != NULL;
  if (resumed != NULL)
    {
      g_clear_pointer (&state, fireside_view_state_free);
      run_list->alone = run_list->members->len > 1 ? FIRESIDE_NONE : 0;
      state = fireside_investigation_read (resumed, run_list);
    }
  if (state == NULL || self->has_given_state)
    return;

  if (self->state->view != NULL)
    state->view = self->state->view;
  state->switches = (state->switches & ~preferences) | (self->state->switches & preferences);
  state->source_folders = g_steal_pointer (&self->state->source_folders);
  state->profile_file = g_steal_pointer (&self->state->profile_file);
  fireside_document_set_state (self, state);
}

static void
load_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (FiresideDocument) self = was_cancelled (result) ? NULL : g_object_ref (data);
  g_autoptr (FiresideRunList) run_list = NULL;

  if (self == NULL)
    return;

  g_clear_object (&self->job);
  run_list = g_task_propagate_pointer (G_TASK (result), &self->error);
  if (run_list == NULL)
    {
      g_signal_emit_by_name (self, "changed");
      return;
    }

  take_up_investigation (self, run_list);
  fireside_document_set_run_list (self, run_list);
}

void
fireside_document_load (FiresideDocument *self)
{
  Load *load = g_new0 (Load, 1);

  load->origins = g_ptr_array_ref (self->origins);
  load->progress = g_atomic_rc_box_acquire (self->progress);
  start_job (self, load_worker, load, load_free, load_cb);
}
