/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The window's two ways to record: anew, and again for a comparison. */

#include "document/fireside-export-task.h"
#include "document/fireside-origins.h"
#include "document/fireside-readings.h"
#include "ui/shell/fireside-record-dialog.h"
#include "ui/shell/fireside-window-private.h"

/* The form behind the latest recording in the selected tab, or NULL. It is looked up by file, so
 * that it outlasts a reload. No file can add to that table, and so none can name a command. */
static const FiresideRecordForm *
find_form (FiresideWindow *self)
{
  FiresideTab *tab = fireside_window_get_tab (self);
  FiresideDocument *document = tab != NULL ? fireside_tab_get_document (tab) : NULL;
  g_autoptr (GPtrArray) files = NULL;
  const FiresideRecordForm *form = NULL;

  if (self->record_forms == NULL || document == NULL
      || fireside_document_get_presentation (document) == NULL)
    return NULL;

  files = fireside_document_list_files (document);
  for (guint i = files->len; i > 0 && form == NULL; i--)
    form = g_hash_table_lookup (self->record_forms, files->pdata[i - 1]);
  return form;
}

static void
remember (FiresideWindow *self, GFile *file, const FiresideRecordForm *form)
{
  if (self->record_forms == NULL)
    self->record_forms =
        g_hash_table_new_full (g_file_hash, (GEqualFunc) g_file_equal, g_object_unref,
                               (GDestroyNotify) fireside_record_form_free);
  g_hash_table_insert (self->record_forms, g_object_ref (file), fireside_record_form_copy (form));
}

static void
open_cb (FiresideWindow *self, GFile *file, const FiresideRecordForm *form)
{
  remember (self, file, form);
  fireside_window_open_files (self, &file, 1);
}

static void
compare_cb (FiresideWindow *self, GFile *file, const FiresideRecordForm *form, GObject *dialog)
{
  g_autoptr (FiresideOrigin) origin = fireside_file_origin_new (file, NULL);
  g_autoptr (FiresideDocument) comparison =
      fireside_document_compare_base_with (g_object_get_data (dialog, "base"), origin);

  remember (self, file, form);
  fireside_window_add_document (self, comparison);
}

static void
record_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  FiresideRecordDialog *dialog = fireside_record_dialog_new (self, find_form (self));

  g_signal_connect_object (dialog, "recorded", G_CALLBACK (open_cb), self, G_CONNECT_SWAPPED);
  gtk_window_present (GTK_WINDOW (dialog));
}

static void
record_again_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  FiresideRecordDialog *dialog = fireside_record_dialog_new (self, find_form (self));

  /* A file that another program opens meanwhile changes the selected tab. */
  g_object_set_data_full (G_OBJECT (dialog), "base",
                          g_object_ref (fireside_tab_get_document (fireside_window_get_tab (self))),
                          g_object_unref);
  g_signal_connect_object (dialog, "recorded", G_CALLBACK (compare_cb), self, G_CONNECT_SWAPPED);
  gtk_window_present (GTK_WINDOW (dialog));
  fireside_record_dialog_start (dialog);
}

void
fireside_window_add_record_actions (FiresideWindow *self)
{
  static const GActionEntry actions[] = {
    { "record", record_cb },
    { "record-again", record_again_cb },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
}

void
fireside_window_update_record_actions (FiresideWindow *self)
{
  gboolean was_recorded = find_form (self) != NULL;

  gtk_widget_set_visible (self->again_button, was_recorded);
  g_simple_action_set_enabled (
      G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), "record-again")),
      was_recorded);
}
