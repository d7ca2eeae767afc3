/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/shell/fireside-export-dialog.h"

#include <glib/gi18n.h>

#include "document/fireside-export-task.h"
#include "document/fireside-task.h"
#include "formats/fireside-loader.h"
#include "model/fireside-name.h"
#include "ui/widgets/fireside-compat.h"
#include "ui/widgets/fireside-share.h"

/* The preview is a PNG of about this many pixels across, whatever the width. */
#define PREVIEW_WIDTH 1800
#define MAX_PREVIEW_TEXT (1 << 15)

/* The dialog has this size where that leaves a rim of its window in sight. */
#define DIALOG_WIDTH 1040
#define DIALOG_HEIGHT 620
#define INSET 40

/* An item of the dialog's list of formats. */
typedef struct
{
  const FiresideExportKind *kind;
  double scale;
} Choice;

struct _FiresideExportDialog
{
  AdwWindow parent_instance;

  AdwToastOverlay *toasts;
  GtkStack *previews;
  GtkPicture *picture;
  GtkTextView *text_view;
  AdwStatusPage *error_page;
  AdwComboRow *format_row;
  GtkWidget *width_row;
  GtkSpinButton *width_button;
  GtkWidget *dark_row;
  GtkSwitch *dark_switch;
  GtkWidget *notes_row;
  GtkSwitch *notes_switch;
  GtkEditable *title_row;
  GtkEditable *caption_row;

  GArray *choices;
  FiresideExport *export;
  const FiresideExportKind *kind;
  GPtrArray *inputs;
  GCancellable *previewing;
  GBytes *bytes; /* the export itself, once it is ready to be dragged */
};

G_DEFINE_FINAL_TYPE (FiresideExportDialog, fireside_export_dialog, ADW_TYPE_WINDOW)

static char *
to_markup (const char *text)
{
  g_autofree char *printable = fireside_make_printable (text);

  return g_markup_escape_text (printable, -1);
}

/* Returns NULL on failure, which it shows, or if a newer preview is on its way. */
static GBytes *
finish_preview (FiresideExportDialog *self, GAsyncResult *result)
{
  g_autoptr (GError) error = NULL;
  GBytes *bytes = fireside_export_finish (result, &error);
  g_autofree char *markup = NULL;

  if (bytes != NULL || g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return bytes;

  markup = to_markup (error->message);
  adw_status_page_set_description (self->error_page, markup);
  gtk_stack_set_visible_child_name (self->previews, "error");
  return NULL;
}

static void
texture_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  FiresideExportDialog *self = FIRESIDE_EXPORT_DIALOG (source);
  g_autoptr (GdkTexture) texture = g_task_propagate_pointer (G_TASK (result), NULL);

  if (texture == NULL)
    return;

  gtk_picture_set_paintable (self->picture, GDK_PAINTABLE (texture));
  gtk_stack_set_visible_child_name (self->previews, "picture");
}

static void
decode_worker (GTask *task, gpointer source, gpointer png, GCancellable *cancellable)
{
  g_task_return_pointer (task, gdk_texture_new_from_bytes (png, NULL), g_object_unref);
}

static void
picture_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  FiresideExportDialog *self = FIRESIDE_EXPORT_DIALOG (source);
  GBytes *png = finish_preview (self, result);
  g_autoptr (GTask) task = NULL;

  if (png == NULL)
    return;

  task = fireside_task_new (self, self->previewing, texture_cb, NULL);
  g_task_set_task_data (task, png, (GDestroyNotify) g_bytes_unref);
  g_task_run_in_thread (task, decode_worker);
}

static void
bytes_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  FiresideExportDialog *self = FIRESIDE_EXPORT_DIALOG (source);
  GBytes *bytes = finish_preview (self, result);
  g_autofree char *text = NULL;

  if (bytes == NULL)
    return;

  self->bytes = bytes;
  if (self->kind->is_picture || self->kind->is_page)
    return;

  text = g_utf8_make_valid (g_bytes_get_data (bytes, NULL),
                            (gssize) MIN (g_bytes_get_size (bytes), MAX_PREVIEW_TEXT));
  gtk_text_buffer_set_text (gtk_text_view_get_buffer (self->text_view), text, -1);
  gtk_stack_set_visible_child_name (self->previews, "text");
}

static void
stop_previewing (FiresideExportDialog *self)
{
  g_cancellable_cancel (self->previewing);
  g_clear_object (&self->previewing);
  g_clear_pointer (&self->bytes, g_bytes_unref);
}

static void
start_previewing (FiresideExportDialog *self)
{
  g_autoptr (FiresideExport) preview = fireside_export_copy (self->export);

  stop_previewing (self);
  self->previewing = g_cancellable_new ();

  preview->scale = MIN ((double) PREVIEW_WIDTH / preview->width, 2);
  if (self->kind->is_picture || self->kind->is_page)
    fireside_export_async (self, preview, fireside_export_find_kind ("png"), NULL, NULL,
                           self->previewing, picture_cb, NULL);
  fireside_export_async (self, self->export, self->kind, NULL, NULL, self->previewing, bytes_cb,
                         NULL);
}

static void
read_text (GtkEditable *row, char **text)
{
  g_free (*text);
  *text = *gtk_editable_get_text (row) != '\0' ? g_strdup (gtk_editable_get_text (row)) : NULL;
}

static void
changed_cb (FiresideExportDialog *self)
{
  const Choice *choice;

  if (self->export == NULL)
    return;

  choice = &g_array_index (self->choices, Choice, adw_combo_row_get_selected (self->format_row));
  self->kind = choice->kind;
  self->export->scale = choice->scale;
  self->export->width = gtk_spin_button_get_value_as_int (self->width_button);
  self->export->dark = gtk_switch_get_active (self->dark_switch);
  self->export->all_notes = gtk_switch_get_active (self->notes_switch);
  read_text (self->title_row, &self->export->title);
  read_text (self->caption_row, &self->export->caption);

  gtk_widget_set_sensitive (self->width_row, self->kind->is_picture);
  gtk_widget_set_sensitive (self->dark_row, self->kind->is_picture);
  gtk_widget_set_sensitive (self->notes_row, self->kind->is_picture);
  gtk_widget_set_sensitive (GTK_WIDGET (self->title_row), self->kind->has_prose);
  gtk_widget_set_sensitive (GTK_WIDGET (self->caption_row), self->kind->has_prose);
  start_previewing (self);
}

static GdkContentProvider *
drag_prepare_cb (FiresideExportDialog *self)
{
  g_autofree char *name = fireside_export_suggest_file_name (self->export, self->kind);

  return self->bytes != NULL ? fireside_offer_drag (self->bytes, self->kind, name) : NULL;
}

static void
copy_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  FiresideExportDialog *self = FIRESIDE_EXPORT_DIALOG (widget);

  fireside_copy_export (gtk_window_get_transient_for (GTK_WINDOW (self)), self->export, self->kind);
  gtk_window_close (GTK_WINDOW (self));
}

static void
saved_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  FiresideExportDialog *self = FIRESIDE_EXPORT_DIALOG (source);
  g_autofree char *name = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) bytes = fireside_export_finish (result, &error);
  g_autofree char *message =
      bytes != NULL ? g_strdup_printf (_ ("Saved “%s”"), name)
                    : g_strdup_printf (_ ("Could not save “%s”: %s"), name, error->message);
  g_autofree char *markup = to_markup (message);

  g_application_release (g_application_get_default ());
  if (self->export == NULL)
    return;

  gtk_widget_set_sensitive (GTK_WIDGET (self->toasts), TRUE);
  if (bytes == NULL)
    {
      adw_toast_overlay_add_toast (self->toasts, adw_toast_new (markup));
      return;
    }

  gtk_widget_activate_action (GTK_WIDGET (gtk_window_get_transient_for (GTK_WINDOW (self))),
                              "win.tell", "s", message);
  gtk_window_close (GTK_WINDOW (self));
}

void
fireside_export_dialog_save (FiresideExportDialog *self, GFile *file)
{
  char *name = fireside_get_file_name (file);
  const FiresideExportKind *kind = fireside_export_find_kind_of_file (name);

  /* Someone who types "flame.svg" means SVG, whatever the list says. */
  if (kind == NULL)
    kind = self->kind;

  g_application_hold (g_application_get_default ());
  gtk_widget_set_sensitive (GTK_WIDGET (self->toasts), FALSE);
  fireside_export_async (self, self->export, kind, file, self->inputs, NULL, saved_cb, name);
}

static void
file_chosen_cb (GtkWidget *self, GListModel *files)
{
  g_autoptr (GFile) file = g_list_model_get_item (files, 0);

  fireside_export_dialog_save (FIRESIDE_EXPORT_DIALOG (self), file);
}

static void
save_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  FiresideExportDialog *self = FIRESIDE_EXPORT_DIALOG (widget);
  g_autofree char *name = fireside_export_suggest_file_name (self->export, self->kind);

  fireside_choose_file_to_save (widget, _ ("Save Export"), name, file_chosen_cb);
}

static void
fireside_export_dialog_unrealize (GtkWidget *widget)
{
  FiresideExportDialog *self = FIRESIDE_EXPORT_DIALOG (widget);

  /* Work under way holds the dialog, which is therefore disposed of only later. */
  stop_previewing (self);
  g_clear_pointer (&self->export, fireside_export_free);

  GTK_WIDGET_CLASS (fireside_export_dialog_parent_class)->unrealize (widget);
}

static void
fireside_export_dialog_finalize (GObject *object)
{
  FiresideExportDialog *self = FIRESIDE_EXPORT_DIALOG (object);

  stop_previewing (self);
  g_clear_pointer (&self->export, fireside_export_free);
  g_clear_pointer (&self->inputs, g_ptr_array_unref);
  g_clear_pointer (&self->choices, g_array_unref);

  G_OBJECT_CLASS (fireside_export_dialog_parent_class)->finalize (object);
}

static void
fireside_export_dialog_class_init (FiresideExportDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = fireside_export_dialog_finalize;
  widget_class->unrealize = fireside_export_dialog_unrealize;

  gtk_widget_class_install_action (widget_class, "export.copy", NULL, copy_cb);
  gtk_widget_class_install_action (widget_class, "export.save", NULL, save_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_s, GDK_CONTROL_MASK, "export.save",
                                       NULL);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/fireside/Fireside/fireside-export-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, FiresideExportDialog, toasts);
  gtk_widget_class_bind_template_child (widget_class, FiresideExportDialog, previews);
  gtk_widget_class_bind_template_child (widget_class, FiresideExportDialog, picture);
  gtk_widget_class_bind_template_child (widget_class, FiresideExportDialog, text_view);
  gtk_widget_class_bind_template_child (widget_class, FiresideExportDialog, error_page);
  gtk_widget_class_bind_template_child (widget_class, FiresideExportDialog, format_row);
  gtk_widget_class_bind_template_child (widget_class, FiresideExportDialog, width_row);
  gtk_widget_class_bind_template_child (widget_class, FiresideExportDialog, width_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideExportDialog, dark_row);
  gtk_widget_class_bind_template_child (widget_class, FiresideExportDialog, dark_switch);
  gtk_widget_class_bind_template_child (widget_class, FiresideExportDialog, notes_row);
  gtk_widget_class_bind_template_child (widget_class, FiresideExportDialog, notes_switch);
  gtk_widget_class_bind_template_child (widget_class, FiresideExportDialog, title_row);
  gtk_widget_class_bind_template_child (widget_class, FiresideExportDialog, caption_row);
  gtk_widget_class_bind_template_callback (widget_class, changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, drag_prepare_cb);
}

static void
fireside_export_dialog_init (FiresideExportDialog *self)
{
  g_autoptr (GtkStringList) titles = gtk_string_list_new (NULL);

  gtk_widget_init_template (GTK_WIDGET (self));

  self->choices = g_array_new (FALSE, FALSE, sizeof (Choice));
  for (const FiresideExportKind *const *kind = fireside_export_get_kinds (); *kind != NULL; kind++)
    for (int scale = (*kind)->has_pixels ? 2 : 1; scale > 0; scale--)
      {
        g_array_append_vals (self->choices, &(Choice){ *kind, scale }, 1);
        gtk_string_list_take (titles, (*kind)->has_pixels
                                          ? g_strdup_printf ("%s, %d×", _ ((*kind)->title), scale)
                                          : g_strdup (_ ((*kind)->title)));
      }
  adw_combo_row_set_model (self->format_row, G_LIST_MODEL (titles));
  gtk_spin_button_set_range (self->width_button, FIRESIDE_MIN_PICTURE_WIDTH,
                             FIRESIDE_MAX_PICTURE_WIDTH);
  gtk_spin_button_set_increments (self->width_button, 100, 500);
}

GtkWindow *
fireside_export_dialog_new (GtkWindow *parent, const FiresideExport *export, GPtrArray *inputs)
{
  FiresideExportDialog *self =
      g_object_new (FIRESIDE_TYPE_EXPORT_DIALOG, "transient-for", parent, NULL);

  gtk_window_set_default_size (
      GTK_WINDOW (self),
      CLAMP (gtk_widget_get_width (GTK_WIDGET (parent)) - INSET, 1, DIALOG_WIDTH),
      CLAMP (gtk_widget_get_height (GTK_WIDGET (parent)) - INSET, 1, DIALOG_HEIGHT));
  gtk_spin_button_set_value (self->width_button, export->width);
  gtk_switch_set_active (self->dark_switch, export->dark);

  self->export = fireside_export_copy (export);
  self->inputs = g_ptr_array_ref (inputs);
  changed_cb (self);
  return GTK_WINDOW (self);
}
