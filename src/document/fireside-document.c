/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "document/fireside-document.h"

#include <glib/gi18n.h>

#include "render/fireside-name.h"

struct _FiresideDocument
{
  GObject parent_instance;

  GPtrArray *origins;
  FiresideLineup *lineup;
  FiresideLineup *shown_lineup; /* the one that the results are of */
  GError *error;
  FiresideProgress *progress; /* a GRcBox, shared with the loader */
  GCancellable *job;          /* of the work under way, or NULL */

  FiresideRequest request;
  FiresideResults *results;
  FiresideCamera *camera;
  GArray *selected_path; /* NULL if only a function is selected */
  FiresideLook look;
};

G_DEFINE_FINAL_TYPE (FiresideDocument, fireside_document, G_TYPE_OBJECT)

enum
{
  PROP_INVERTED = 1,
  PROP_HIDE_NOISE,
  PROP_ICICLE,
  PROP_STACKED,
  PROP_BY_SELF,
  PROP_CHANGES_ONLY,
  N_PROPS
};

enum
{
  CHANGED,
  SELECTION_CHANGED,
  REFUSED,
  N_SIGNALS
};

static GParamSpec *properties[N_PROPS];
static guint signals[N_SIGNALS];

typedef struct
{
  GPtrArray *origins;
  FiresideProgress *progress;
} Load;

typedef struct
{
  FiresideRequest request;
  FiresideResults *earlier;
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

  fireside_request_clear (&refresh->request);
  g_clear_pointer (&refresh->earlier, fireside_results_unref);
  g_free (refresh);
}

static void
refresh_worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Refresh *refresh = data;
  GError *error = NULL;
  FiresideResults *results =
      fireside_results_new (&refresh->request, refresh->earlier, cancellable, &error);

  if (results != NULL)
    g_task_return_pointer (task, results, (GDestroyNotify) fireside_results_unref);
  else
    g_task_return_error (task, error);
}

static void
aim_camera (FiresideDocument *self)
{
  FiresideShape shapes[FIRESIDE_MAX_PANELS];
  guint n_shapes;

  if (self->results == NULL)
    return;

  self->look.view = fireside_view_for_runs (self->look.view, self->results->request.profiles->len);
  n_shapes = fireside_look_get_shapes (&self->look, shapes);
  fireside_camera_set_graph (self->camera, self->results->flame_graph, shapes, n_shapes);
}

static void
refresh_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (FiresideDocument) self = was_cancelled (result) ? NULL : g_object_ref (data);
  g_autoptr (FiresideResults) earlier = NULL;
  g_autoptr (GError) error = NULL;
  FiresideResults *results;

  if (self == NULL)
    return;

  g_clear_object (&self->job);
  results = g_task_propagate_pointer (G_TASK (result), &error);
  if (results != NULL)
    {
      /* Views still point into the earlier results until they hear of the new ones. */
      earlier = self->results; /* NOLINT(clang-analyzer-deadcode.DeadStores) */
      self->results = results;
      g_clear_pointer (&self->shown_lineup, fireside_lineup_free);
      self->shown_lineup = fireside_lineup_copy (self->lineup);
    }
  else if (self->shown_lineup != NULL)
    {
      fireside_lineup_free (self->lineup);
      self->lineup = fireside_lineup_copy (self->shown_lineup);
    }

  if (self->results == NULL)
    {
      self->error = g_steal_pointer (&error);
    }
  else
    {
      fireside_request_clear (&self->request);
      fireside_request_copy (&self->results->request, &self->request);
      aim_camera (self);
    }

  if (error != NULL)
    {
      g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_INVERTED]);
      g_signal_emit (self, signals[REFUSED], 0, error->message);
    }
  g_signal_emit (self, signals[CHANGED], 0);
}

static void
refresh (FiresideDocument *self)
{
  Refresh *data;

  if (self->request.profiles == NULL)
    return;

  data = g_new0 (Refresh, 1);
  fireside_request_copy (&self->request, &data->request);
  data->earlier = self->results != NULL ? fireside_results_ref (self->results) : NULL;
  start_job (self, refresh_worker, data, refresh_free, refresh_cb);
}

static void
load_free (gpointer data)
{
  Load *load = data;

  g_ptr_array_unref (load->origins);
  g_atomic_rc_box_release (load->progress);
  g_free (load);
}

static void
load_worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  g_autoptr (FiresideLineup) lineup = fireside_lineup_new ();
  Load *load = data;

  for (guint i = 0; i < load->origins->len; i++)
    {
      GError *error = NULL;
      g_autoptr (GPtrArray) runs =
          fireside_origin_load (load->origins->pdata[i], load->progress, cancellable, &error);

      if (runs == NULL)
        {
          if (load->origins->len > 1)
            g_prefix_error (&error, "%s: ", fireside_origin_get_name (load->origins->pdata[i]));
          g_task_return_error (task, error);
          return;
        }
      fireside_lineup_add (lineup, load->origins->pdata[i], runs);
    }

  g_task_return_pointer (task, g_steal_pointer (&lineup), (GDestroyNotify) fireside_lineup_free);
}

static void
load_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (FiresideDocument) self = was_cancelled (result) ? NULL : g_object_ref (data);
  g_autoptr (FiresideLineup) lineup = NULL;

  if (self == NULL)
    return;

  g_clear_object (&self->job);
  lineup = g_task_propagate_pointer (G_TASK (result), &self->error);
  if (lineup != NULL)
    fireside_document_set_lineup (self, lineup);
  else
    g_signal_emit (self, signals[CHANGED], 0);
}

static void
fireside_document_dispose (GObject *object)
{
  FiresideDocument *self = FIRESIDE_DOCUMENT (object);

  g_cancellable_cancel (self->job);
  g_clear_object (&self->job);

  G_OBJECT_CLASS (fireside_document_parent_class)->dispose (object);
}

static void
fireside_document_finalize (GObject *object)
{
  FiresideDocument *self = FIRESIDE_DOCUMENT (object);

  g_clear_pointer (&self->origins, g_ptr_array_unref);
  g_clear_pointer (&self->lineup, fireside_lineup_free);
  g_clear_pointer (&self->shown_lineup, fireside_lineup_free);
  g_clear_error (&self->error);
  g_clear_pointer (&self->progress, g_atomic_rc_box_release);
  fireside_request_clear (&self->request);
  g_clear_pointer (&self->results, fireside_results_unref);
  g_clear_object (&self->camera);
  g_clear_pointer (&self->selected_path, g_array_unref);

  G_OBJECT_CLASS (fireside_document_parent_class)->finalize (object);
}

static gboolean *
get_switch (FiresideDocument *self, guint id)
{
  gboolean *const switches[] = {
    [PROP_INVERTED] = &self->request.query->inverted,
    [PROP_HIDE_NOISE] = &self->request.hide_noise,
    [PROP_ICICLE] = &self->look.icicle,
    [PROP_STACKED] = &self->look.stacked,
    [PROP_BY_SELF] = &self->look.by_self,
    [PROP_CHANGES_ONLY] = &self->look.changes_only,
  };

  return switches[id];
}

static void
fireside_document_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_boolean (value, *get_switch (FIRESIDE_DOCUMENT (object), id));
}

static void
fireside_document_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  FiresideDocument *self = FIRESIDE_DOCUMENT (object);

  if (*get_switch (self, id) == g_value_get_boolean (value))
    return;

  *get_switch (self, id) = g_value_get_boolean (value);
  if (id == PROP_INVERTED)
    g_clear_pointer (&self->selected_path, g_array_unref);

  (id == PROP_INVERTED || id == PROP_HIDE_NOISE ? refresh : aim_camera) (self);
  g_object_notify_by_pspec (object, pspec);
}

static void
fireside_document_class_init (FiresideDocumentClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  static const char *const names[N_PROPS] = { NULL,      "inverted", "hide-noise",  "icicle",
                                              "stacked", "by-self",  "changes-only" };
  GType type = G_TYPE_FROM_CLASS (klass);

  object_class->dispose = fireside_document_dispose;
  object_class->finalize = fireside_document_finalize;
  object_class->get_property = fireside_document_get_property;
  object_class->set_property = fireside_document_set_property;

  for (guint id = PROP_INVERTED; id < N_PROPS; id++)
    properties[id] =
        g_param_spec_boolean (names[id], NULL, NULL, FALSE,
                              G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | G_PARAM_EXPLICIT_NOTIFY);
  g_object_class_install_properties (object_class, N_PROPS, properties);

  signals[CHANGED] =
      g_signal_new ("changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[SELECTION_CHANGED] = g_signal_new ("selection-changed", type, G_SIGNAL_RUN_LAST, 0, NULL,
                                             NULL, NULL, G_TYPE_NONE, 0);
  signals[REFUSED] = g_signal_new ("refused", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                   G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
fireside_document_init (FiresideDocument *self)
{
  self->progress = g_atomic_rc_box_new0 (FiresideProgress);
  self->camera = fireside_camera_new ();
  self->request.query = fireside_query_new ();
  self->request.selected = FIRESIDE_NONE;
}

FiresideDocument *
fireside_document_new (FiresideOrigin *const *origins, guint n_origins)
{
  FiresideDocument *self;
  Load *load;

  g_return_val_if_fail (n_origins > 0, NULL);

  self = g_object_new (FIRESIDE_TYPE_DOCUMENT, NULL);
  self->origins = g_ptr_array_new_with_free_func (g_object_unref);
  for (guint i = 0; i < n_origins; i++)
    g_ptr_array_add (self->origins, g_object_ref (origins[i]));

  load = g_new0 (Load, 1);
  load->origins = g_ptr_array_ref (self->origins);
  load->progress = g_atomic_rc_box_acquire (self->progress);
  start_job (self, load_worker, load, load_free, load_cb);
  return self;
}

void
fireside_document_take_after (FiresideDocument *self, FiresideDocument *other)
{
  g_return_if_fail (self->request.profiles == NULL);

  self->look = other->look;
  self->request.query->metric = g_strdup (other->request.query->metric);
  self->request.query->inverted = other->request.query->inverted;
  self->request.grouping = other->request.grouping;
  self->request.hide_noise = other->request.hide_noise;
  self->request.search = g_strdup (other->request.search);
}

GPtrArray *
fireside_document_get_origins (FiresideDocument *self)
{
  return self->origins;
}

char *
fireside_document_dup_title (FiresideDocument *self)
{
  const char *first = fireside_origin_get_name (self->origins->pdata[0]);
  const char *last = fireside_origin_get_name (self->origins->pdata[self->origins->len - 1]);
  g_autofree char *title = self->origins->len > 1
                               ? g_strdup_printf (_ ("%s against %s"), last, first)
                               : g_strdup (first);

  return fireside_make_printable (title);
}

double
fireside_document_get_progress (FiresideDocument *self, goffset *done)
{
  goffset size = self->progress->size;

  *done = self->progress->done;
  return size > 0 ? MIN ((double) *done / (double) size, 1) : NAN;
}

FiresideResults *
fireside_document_get_results (FiresideDocument *self)
{
  return self->results;
}

const GError *
fireside_document_get_error (FiresideDocument *self)
{
  return self->error;
}

gboolean
fireside_document_is_busy (FiresideDocument *self)
{
  return self->job != NULL;
}

FiresideCamera *
fireside_document_get_camera (FiresideDocument *self)
{
  return self->camera;
}

const FiresideLineup *
fireside_document_get_lineup (FiresideDocument *self)
{
  return self->lineup;
}

void
fireside_document_set_lineup (FiresideDocument *self, const FiresideLineup *lineup)
{
  FiresideLineup *copy = fireside_lineup_copy (lineup);
  g_autoptr (GPtrArray) profiles = fireside_lineup_apply (copy, self->request.query);

  g_clear_pointer (&self->lineup, fireside_lineup_free);
  self->lineup = copy;

  if (fireside_profile_find_metric (profiles->pdata[profiles->len - 1], self->request.query->metric)
      == NULL)
    g_clear_pointer (&self->request.query->metric, g_free);

  g_clear_pointer (&self->request.profiles, g_ptr_array_unref);
  self->request.profiles = g_steal_pointer (&profiles);
  refresh (self);
}

GPtrArray *
fireside_document_dup_shown_origins (FiresideDocument *self)
{
  return fireside_lineup_dup_origins (self->shown_lineup);
}

const FiresideQuery *
fireside_document_get_query (FiresideDocument *self)
{
  return self->request.query;
}

void
fireside_document_set_query (FiresideDocument *self, const FiresideQuery *query)
{
  gboolean turns_over = query->inverted != self->request.query->inverted;

  if (!turns_over && fireside_query_same_costs (query, self->request.query))
    return;

  fireside_query_free (self->request.query);
  self->request.query = fireside_query_copy (query);
  refresh (self);

  if (turns_over)
    {
      g_clear_pointer (&self->selected_path, g_array_unref);
      g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_INVERTED]);
    }
}

void
fireside_document_set_metric (FiresideDocument *self, const char *metric)
{
  g_autoptr (FiresideQuery) query = fireside_query_copy (self->request.query);

  g_free (query->metric);
  query->metric = g_strdup (metric);
  fireside_document_set_query (self, query);
}

void
fireside_document_set_mode (FiresideDocument *self, FiresideMode mode)
{
  g_autoptr (FiresideQuery) query = fireside_query_copy (self->request.query);

  query->mode = mode;
  fireside_document_set_query (self, query);
}

void
fireside_document_set_grouping (FiresideDocument *self, FiresideGrouping grouping)
{
  if (grouping == self->request.grouping)
    return;

  self->request.grouping = grouping;
  refresh (self);
}

void
fireside_document_set_sort (FiresideDocument *self, FiresideSort sort)
{
  self->request.has_sort = TRUE;
  self->request.sort = sort;
  refresh (self);
}

const char *
fireside_document_get_search (FiresideDocument *self)
{
  return self->request.search != NULL ? self->request.search : "";
}

void
fireside_document_set_search (FiresideDocument *self, const char *text)
{
  if (*text == '\0')
    text = NULL;
  if (g_strcmp0 (text, self->request.search) == 0)
    return;

  g_free (self->request.search);
  self->request.search = g_strdup (text);
  refresh (self);
}

const FiresideLook *
fireside_document_get_look (FiresideDocument *self)
{
  return &self->look;
}

void
fireside_document_set_view (FiresideDocument *self, FiresideView view)
{
  self->look.view = view;
  aim_camera (self);
}

/* Takes @path. */
static void
set_selection (FiresideDocument *self, guint32 entry, GArray *path)
{
  g_clear_pointer (&self->selected_path, g_array_unref);
  self->selected_path = path;

  if (entry != self->request.selected)
    {
      self->request.selected = entry;
      refresh (self);
    }
  g_signal_emit (self, signals[SELECTION_CHANGED], 0);
}

void
fireside_document_select (FiresideDocument *self, guint32 entry)
{
  if (entry != self->request.selected)
    set_selection (self, entry, NULL);
}

void
fireside_document_select_node (FiresideDocument *self, FiresideCallGraph *graph, guint32 node)
{
  set_selection (self, graph->nodes[node].entry, fireside_call_graph_get_path (graph, node));
}

guint32
fireside_document_get_selection (FiresideDocument *self)
{
  return self->request.selected;
}

guint32
fireside_document_find_selection (FiresideDocument *self, FiresideCallGraph *graph)
{
  guint32 entry = self->request.selected;
  GArray *paths[] = { self->selected_path, self->results->selection_path };

  for (guint i = 0; entry != FIRESIDE_NONE && i < G_N_ELEMENTS (paths); i++)
    {
      guint32 node =
          paths[i] != NULL ? fireside_call_graph_follow_path (graph, paths[i]) : FIRESIDE_ROOT;

      if (graph->nodes[node].entry == entry)
        return node;
    }
  return FIRESIDE_NONE;
}
