/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "document/fireside-document-private.h"

#include <glib/gi18n.h>

#include "document/fireside-investigation.h"
#include "model/fireside-name.h"

G_DEFINE_FINAL_TYPE (FiresideDocument, fireside_document, G_TYPE_OBJECT)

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
  g_clear_pointer (&self->run_list, fireside_run_list_free);
  g_clear_pointer (&self->shown_run_list, fireside_run_list_free);
  g_clear_pointer (&self->profiles, g_ptr_array_unref);
  g_clear_pointer (&self->shown_profiles, g_ptr_array_unref);
  g_clear_pointer (&self->resumed, g_bytes_unref);
  g_clear_error (&self->error);
  g_clear_pointer (&self->progress, g_atomic_rc_box_release);
  g_clear_pointer (&self->state, fireside_view_state_free);
  g_clear_pointer (&self->presentation, fireside_presentation_unref);
  g_clear_pointer (&self->cameras, g_hash_table_unref);
  g_clear_pointer (&self->selected_tree, fireside_call_tree_unref);

  G_OBJECT_CLASS (fireside_document_parent_class)->finalize (object);
}

/* The id of a property is one more than the index of its switch. */
static void
fireside_document_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_boolean (value, fireside_view_state_is_on (FIRESIDE_DOCUMENT (object)->state,
                                                         fireside_get_switches ()[id - 1].flag));
}

static void
fireside_document_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  FiresideDocument *self = FIRESIDE_DOCUMENT (object);
  const FiresideSwitch *which = &fireside_get_switches ()[id - 1];

  if (fireside_view_state_is_on (self->state, which->flag) == g_value_get_boolean (value))
    return;

  fireside_view_state_set_switch (self->state, which, g_value_get_boolean (value));
  if (which->effect == FIRESIDE_CHANGES_DRAWING)
    fireside_document_aim_cameras (self);
  else
    fireside_document_refresh (self);
  g_object_notify_by_pspec (object, pspec);
}

void
fireside_document_notify_switches (FiresideDocument *self)
{
  for (const FiresideSwitch *each = fireside_get_switches (); each->id != NULL; each++)
    g_object_notify (G_OBJECT (self), each->id);
}

static void
fireside_document_class_init (FiresideDocumentClass *klass)
{
  static const char *const plain_signals[] = { "changed", "selection-changed", "moved" };
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  const FiresideSwitch *switches = fireside_get_switches ();
  GType type = G_TYPE_FROM_CLASS (klass);

  object_class->dispose = fireside_document_dispose;
  object_class->finalize = fireside_document_finalize;
  object_class->get_property = fireside_document_get_property;
  object_class->set_property = fireside_document_set_property;

  for (guint i = 0; switches[i].id != NULL; i++)
    g_object_class_install_property (object_class, i + 1,
                                     g_param_spec_boolean (switches[i].id, NULL, NULL, FALSE,
                                                           G_PARAM_READWRITE
                                                               | G_PARAM_STATIC_STRINGS
                                                               | G_PARAM_EXPLICIT_NOTIFY));

  for (guint i = 0; i < G_N_ELEMENTS (plain_signals); i++)
    g_signal_new (plain_signals[i], type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("refused", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_STRING);
}

static void
fireside_document_init (FiresideDocument *self)
{
  self->progress = g_atomic_rc_box_new0 (FiresideProgress);
  self->state = fireside_view_state_new ();
  self->selected = FIRESIDE_NONE;
  fireside_document_add_cameras (self);
}

FiresideDocument *
fireside_document_new (FiresideOrigin *const *origins, guint n_origins)
{
  FiresideDocument *self;

  g_return_val_if_fail (n_origins > 0, NULL);

  self = g_object_new (FIRESIDE_TYPE_DOCUMENT, NULL);
  self->origins = g_ptr_array_new_with_free_func (g_object_unref);
  for (guint i = 0; i < n_origins; i++)
    g_ptr_array_add (self->origins, g_object_ref (origins[i]));

  fireside_document_load (self);
  return self;
}

void
fireside_document_resume (FiresideDocument *self, GBytes *investigation)
{
  g_clear_pointer (&self->resumed, g_bytes_unref);
  self->resumed = g_bytes_ref (investigation);
}

GFile *
fireside_document_get_saved_file (FiresideDocument *self)
{
  GFile *file = self->is_as_saved ? fireside_origin_get_file (self->origins->pdata[0]) : NULL;

  /* A folder or an archive that holds a saved file is not one. */
  return file != NULL
                 && fireside_is_name_of_saved_file (
                     fireside_origin_get_name (self->origins->pdata[0]))
             ? file
             : NULL;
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

FiresidePresentation *
fireside_document_get_presentation (FiresideDocument *self)
{
  return self->presentation;
}

FiresideAnalysis *
fireside_document_get_analysis (FiresideDocument *self)
{
  return self->presentation != NULL ? fireside_presentation_get_analysis (self->presentation)
                                    : NULL;
}

gpointer
fireside_document_get_part (FiresideDocument *self, const FiresidePart *part)
{
  return self->presentation != NULL ? fireside_presentation_get (self->presentation, part) : NULL;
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

const FiresideRunList *
fireside_document_get_run_list (FiresideDocument *self)
{
  return self->run_list;
}

void
fireside_document_set_run_list (FiresideDocument *self, const FiresideRunList *run_list)
{
  FiresideRunList *copy = fireside_run_list_copy (run_list);
  g_autoptr (GPtrArray) profiles = fireside_run_list_apply (copy, self->state->query);

  g_clear_pointer (&self->run_list, fireside_run_list_free);
  self->run_list = copy;

  if (fireside_profile_find_metric (profiles->pdata[profiles->len - 1], self->state->query->metric)
      == NULL)
    g_clear_pointer (&self->state->query->metric, g_free);

  g_clear_pointer (&self->profiles, g_ptr_array_unref);
  self->profiles = g_steal_pointer (&profiles);
  fireside_document_refresh (self);
}

GPtrArray *
fireside_document_dup_shown_origins (FiresideDocument *self)
{
  return fireside_run_list_dup_origins (self->shown_run_list);
}
