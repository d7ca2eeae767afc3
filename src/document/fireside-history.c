/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "document/fireside-history.h"

#define MAX_STEPS 200
#define PAUSE (400 * G_TIME_SPAN_MILLISECOND)

typedef struct
{
  FiresideQuery *query;
  FiresideSelection selection;
  FiresideZoom zooms[FIRESIDE_N_PANES];
} Step;

/* A step comes back in stages, since each needs the results of the one before. */
typedef enum
{
  RECORDING,
  AWAITING_QUERY,
  AWAITING_SELECTION,
} Stage;

struct _FiresideHistory
{
  GObject parent_instance;

  FiresideDocument *document;
  GPtrArray *profiles; /* that the steps are of */
  GArray *steps;
  guint position;
  gint64 last_move; /* when the current step was last changed, if it may still be */
  Stage stage;
};

G_DEFINE_FINAL_TYPE (FiresideHistory, fireside_history, G_TYPE_OBJECT)

enum
{
  PROP_CAN_GO_BACK = 1,
  PROP_CAN_GO_FORWARD,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];

static void
clear_step (gpointer data)
{
  Step *step = data;

  fireside_query_free (step->query);
  g_clear_pointer (&step->selection.path, g_array_unref);
  for (FiresidePane pane = 0; pane < FIRESIDE_N_PANES; pane++)
    g_clear_pointer (&step->zooms[pane].path, g_array_unref);
}

static Step
take_step (FiresideDocument *document)
{
  Step step = { fireside_query_copy (fireside_document_get_query (document)),
                fireside_document_save_selection (document) };

  for (FiresidePane pane = 0; pane < FIRESIDE_N_PANES; pane++)
    step.zooms[pane] =
        fireside_camera_get_zoom (fireside_document_get_pane_camera (document, pane));
  return step;
}

static gboolean
same_path (const GArray *a, const GArray *b)
{
  if (a == NULL || b == NULL)
    return a == b;
  return a->len == b->len
         && (a->len == 0 || memcmp (a->data, b->data, a->len * sizeof (guint32)) == 0);
}

static gboolean
same_query (const Step *a, const Step *b)
{
  return a->query->inverted == b->query->inverted && fireside_query_same_costs (a->query, b->query);
}

static gboolean
same_place (const Step *a, const Step *b)
{
  gboolean is_same =
      a->selection.entry == b->selection.entry && same_path (a->selection.path, b->selection.path)
      && (a->selection.centre == b->selection.centre || a->selection.centre == FIRESIDE_NONE);

  for (FiresidePane pane = 0; is_same && pane < FIRESIDE_N_PANES; pane++)
    is_same = same_path (a->zooms[pane].path, b->zooms[pane].path)
              && a->zooms[pane].offset == b->zooms[pane].offset
              && a->zooms[pane].span == b->zooms[pane].span;
  return is_same;
}

static Step *
get_current (FiresideHistory *self)
{
  return &g_array_index (self->steps, Step, self->position);
}

static void
replace_current (FiresideHistory *self, Step step)
{
  clear_step (get_current (self));
  *get_current (self) = step;
}

static void
notify (FiresideHistory *self)
{
  for (guint id = PROP_CAN_GO_BACK; id < N_PROPS; id++)
    g_object_notify_by_pspec (G_OBJECT (self), properties[id]);
}

static void
add_step (FiresideHistory *self, Step step)
{
  g_array_set_size (self->steps, MIN (self->position + 1, self->steps->len));
  if (self->steps->len == MAX_STEPS)
    g_array_remove_index (self->steps, 0);
  self->position = self->steps->len;
  g_array_append_val (self->steps, step);
  notify (self);
}

static void
record (FiresideHistory *self)
{
  FiresideResults *results = fireside_document_get_results (self->document);
  gint64 now = g_get_monotonic_time ();
  Step step;

  /* While a query is under way, the zooms are still those of the one before. */
  if (results == NULL || self->stage != RECORDING
      || fireside_document_get_query (self->document)->inverted != results->request.query->inverted
      || !fireside_query_same_costs (fireside_document_get_query (self->document),
                                     results->request.query))
    return;

  step = take_step (self->document);
  if (self->profiles != results->request.profiles)
    {
      g_clear_pointer (&self->profiles, g_ptr_array_unref);
      self->profiles = g_ptr_array_ref (results->request.profiles);
      g_array_set_size (self->steps, 0);
      self->last_move = 0;
      add_step (self, step);
    }
  else if (same_query (get_current (self), &step) && same_place (get_current (self), &step))
    {
      replace_current (self, step);
    }
  else
    {
      gboolean is_move = same_query (get_current (self), &step);

      (is_move && now - self->last_move < PAUSE ? replace_current : add_step) (self, step);
      self->last_move = is_move ? now : 0;
    }
}

static void
go_on (FiresideHistory *self)
{
  if (self->stage == AWAITING_QUERY && !fireside_document_is_busy (self->document))
    {
      self->stage = AWAITING_SELECTION;
      if (fireside_document_get_results (self->document)->request.profiles == self->profiles)
        fireside_document_restore_selection (self->document, &get_current (self)->selection);
    }
  if (self->stage == AWAITING_SELECTION && !fireside_document_is_busy (self->document))
    {
      for (FiresidePane pane = 0; pane < FIRESIDE_N_PANES; pane++)
        fireside_camera_set_zoom (fireside_document_get_pane_camera (self->document, pane),
                                  &get_current (self)->zooms[pane]);
      replace_current (self, take_step (self->document));
      self->stage = RECORDING;
    }
  record (self);
}

static void
fireside_history_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  FiresideHistory *self = FIRESIDE_HISTORY (object);

  g_value_set_boolean (value, id == PROP_CAN_GO_BACK ? self->position > 0
                                                     : self->position + 1 < self->steps->len);
}

static void
fireside_history_finalize (GObject *object)
{
  FiresideHistory *self = FIRESIDE_HISTORY (object);

  g_array_unref (self->steps);
  g_clear_pointer (&self->profiles, g_ptr_array_unref);
  g_object_unref (self->document);

  G_OBJECT_CLASS (fireside_history_parent_class)->finalize (object);
}

static void
fireside_history_class_init (FiresideHistoryClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->finalize = fireside_history_finalize;
  object_class->get_property = fireside_history_get_property;

  properties[PROP_CAN_GO_BACK] = g_param_spec_boolean ("can-go-back", NULL, NULL, FALSE,
                                                       G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
  properties[PROP_CAN_GO_FORWARD] = g_param_spec_boolean (
      "can-go-forward", NULL, NULL, FALSE, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
  g_object_class_install_properties (object_class, N_PROPS, properties);
}

static void
fireside_history_init (FiresideHistory *self)
{
  self->steps = g_array_new (FALSE, FALSE, sizeof (Step));
  g_array_set_clear_func (self->steps, clear_step);
}

FiresideHistory *
fireside_history_new (FiresideDocument *document)
{
  FiresideHistory *self = g_object_new (FIRESIDE_TYPE_HISTORY, NULL);
  GConnectFlags flags = G_CONNECT_SWAPPED | G_CONNECT_AFTER;

  self->document = g_object_ref (document);
  g_signal_connect_object (document, "changed", G_CALLBACK (go_on), self, flags);
  g_signal_connect_object (document, "selection-changed", G_CALLBACK (record), self, flags);
  for (FiresidePane pane = 0; pane < FIRESIDE_N_PANES; pane++)
    g_signal_connect_object (fireside_document_get_pane_camera (document, pane), "moved",
                             G_CALLBACK (record), self, flags);
  record (self);
  return self;
}

void
fireside_history_go (FiresideHistory *self, int step)
{
  guint position = self->position + (guint) step;

  if (position >= self->steps->len)
    return;
  self->position = position;
  self->last_move = 0;
  self->stage = AWAITING_QUERY;
  fireside_document_set_query (self->document, get_current (self)->query);
  notify (self);
  go_on (self);
}
