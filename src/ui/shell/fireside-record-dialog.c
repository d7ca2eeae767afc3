/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/shell/fireside-record-dialog.h"

#include <glib/gi18n.h>

#include "document/fireside-build-step.h"
#include "ui/widgets/fireside-compat.h"
#include "ui/widgets/fireside-settings.h"

/* Output is shown at this pace, however fast it comes. */
#define REFRESH_MS 100

typedef enum
{
  EDITING,
  BUILDING,
  RECORDING,
  STOPPING,
  FAILED,
} Stage;

struct _FiresideRecordDialog
{
  AdwWindow parent_instance;

  AdwWindowTitle *title;
  GtkWidget *edit_button;
  GtkWidget *start_button;
  GtkWidget *stop_button;
  GtkWidget *open_button;
  GtkWidget *problem_bar;
  GtkLabel *problem;
  GtkStack *pages;
  GtkEditable *command;
  GtkEditable *folder;
  GtkEditable *environment;
  GtkEditable *build;
  AdwActionRow *profiler_row;
  GtkDropDown *profiler;
  GtkTextView *output;

  Stage stage;
  GCancellable *cancellable;
  guint refresh_source;

  /* These belong to the latest attempt. */
  FiresideRecordForm *form;
  FiresideRecording *recording;
  FiresideOutputTail *tail;
  GFile *file;
};

G_DEFINE_FINAL_TYPE (FiresideRecordDialog, fireside_record_dialog, ADW_TYPE_WINDOW)

static guint recorded_signal;

static FiresideRecordForm *
read_form (FiresideRecordDialog *self)
{
  guint row = gtk_drop_down_get_selected (self->profiler);

  return fireside_record_form_copy (&(FiresideRecordForm){
      .command = (char *) gtk_editable_get_text (self->command),
      .folder = (char *) gtk_editable_get_text (self->folder),
      .environment = (char *) gtk_editable_get_text (self->environment),
      .build = (char *) gtk_editable_get_text (self->build),
      .profiler = row > 0 && row != GTK_INVALID_LIST_POSITION
                      ? fireside_profiler_get_all ()[row - 1]
                      : NULL,
  });
}

static void
fill_in (FiresideRecordDialog *self, const FiresideRecordForm *form)
{
  gtk_editable_set_text (self->command, form->command);
  gtk_editable_set_text (self->folder, form->folder);
  gtk_editable_set_text (self->environment, form->environment);
  gtk_editable_set_text (self->build, form->build);
  for (guint i = 0; fireside_profiler_get_all ()[i] != NULL; i++)
    if (fireside_profiler_get_all ()[i] == form->profiler)
      gtk_drop_down_set_selected (self->profiler, i + 1);
}

/* The environment is left out, since it is where passwords and tokens go. */
static void
remember (const FiresideRecordForm *form)
{
  gboolean keeps_history;

  g_object_get (gtk_settings_get_default (), "gtk-recent-files-enabled", &keeps_history, NULL);
  if (keeps_history)
    g_settings_set (fireside_get_settings (), "last-recording", "(ssss)", form->command,
                    form->folder, form->build, form->profiler != NULL ? form->profiler->id : "");
  else
    g_settings_reset (fireside_get_settings (), "last-recording");
}

static void
recall (FiresideRecordDialog *self)
{
  g_autoptr (GVariant) last = g_settings_get_value (fireside_get_settings (), "last-recording");
  g_autoptr (GFile) current = g_file_new_for_path (".");
  g_autofree char *current_name = g_file_get_parse_name (current);
  FiresideRecordForm form = { .environment = "" };
  const char *id;

  g_variant_get (last, "(&s&s&s&s)", &form.command, &form.folder, &form.build, &id);
  form.profiler = fireside_profiler_find (id);
  if (*form.folder == 0)
    form.folder = current_name;
  fill_in (self, &form);
}

static void
show_problem (FiresideRecordDialog *self, const char *message)
{
  g_autofree char *valid = g_utf8_make_valid (message != NULL ? message : "", -1);

  gtk_label_set_text (self->problem, valid);
  gtk_widget_set_visible (self->problem_bar, message != NULL);
}

/* An obstacle leaves Record enabled, so that it can be pressed once the remedy is applied. */
static void
form_changed_cb (FiresideRecordDialog *self)
{
  g_autoptr (FiresideRecordForm) form = read_form (self);
  const FiresideProfiler *profiler = fireside_record_form_get_profiler (form);
  g_autofree char *obstacle = fireside_find_recording_obstacle ();
  gboolean has_command = *form->command != 0;

  gtk_widget_set_sensitive (GTK_WIDGET (self->pages), obstacle == NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "record.start",
                                 obstacle == NULL && has_command);
  adw_action_row_set_subtitle (self->profiler_row, form->profiler == NULL && has_command
                                                       ? fireside_profiler_get_title (profiler)
                                                       : "");
  if (obstacle == NULL && (has_command || form->profiler != NULL))
    obstacle = fireside_profiler_find_obstacle (profiler);
  show_problem (self, obstacle);
}

static gboolean
refresh_cb (gpointer data)
{
  FiresideRecordDialog *self = data;
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->output);
  g_autofree char *text = fireside_output_tail_dup_text (self->tail);
  g_autofree char *shown = NULL;
  GtkTextIter end;

  g_object_get (buffer, "text", &shown, NULL);
  if (g_str_equal (text, shown))
    return G_SOURCE_CONTINUE;

  gtk_text_buffer_get_end_iter (buffer, &end);
  if (g_str_has_prefix (text, shown))
    gtk_text_buffer_insert (buffer, &end, text + strlen (shown), -1);
  else
    gtk_text_buffer_set_text (buffer, text, -1);
  return G_SOURCE_CONTINUE;
}

/* Lines are measured bit by bit, so the end moves for a while after the text has changed. */
static void
follow_end_cb (GtkAdjustment *adjustment)
{
  gtk_adjustment_set_value (adjustment, gtk_adjustment_get_upper (adjustment));
}

static void
set_stage (FiresideRecordDialog *self, Stage stage)
{
  const char *titles[] = {
    [EDITING] = _ ("Record a Program"),
    [BUILDING] = _ ("Building…"),
    [RECORDING] = _ ("Recording…"),
    [STOPPING] = _ ("Stopping…"),
    [FAILED] = _ ("Failed"),
  };
  gboolean is_running = stage != EDITING && stage != FAILED;

  self->stage = stage;
  adw_window_title_set_title (self->title, titles[stage]);
  adw_window_title_set_subtitle (self->title, stage == EDITING    ? ""
                                              : stage == BUILDING ? self->form->build
                                                                  : self->form->command);
  gtk_stack_set_visible_child_name (self->pages, stage == EDITING ? "form" : "output");
  gtk_widget_set_visible (self->start_button, !is_running);
  gtk_widget_set_visible (self->stop_button, is_running);
  gtk_widget_set_visible (self->edit_button, stage == FAILED);
  gtk_widget_set_visible (self->open_button, stage == FAILED && self->file != NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "record.stop", stage == RECORDING);

  /* Not Stop, which a key that is still held from starting would press. */
  gtk_window_set_focus (GTK_WINDOW (self), NULL);
  gtk_widget_grab_focus (stage == EDITING ? GTK_WIDGET (self->command) : GTK_WIDGET (self->output));

  g_clear_handle_id (&self->refresh_source, g_source_remove);
  if (is_running)
    self->refresh_source = g_timeout_add (REFRESH_MS, refresh_cb, self);
  if (stage != EDITING)
    refresh_cb (self);
}

/* A program that printed nothing, or never ran, leads straight back to the form. */
static void
fail (FiresideRecordDialog *self, const char *message)
{
  g_autofree char *text = fireside_output_tail_dup_text (self->tail);

  set_stage (self, *text != 0 || self->file != NULL ? FAILED : EDITING);
  show_problem (self, message);
}

static void
open_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  FiresideRecordDialog *self = FIRESIDE_RECORD_DIALOG (widget);

  if (self->file == NULL)
    return;
  g_signal_emit (self, recorded_signal, 0, self->file, self->form);
  gtk_window_destroy (GTK_WINDOW (self));
}

/* Quitting waits for a step to end, which removes the profiler's temporary files. */
static gpointer
begin_step (FiresideRecordDialog *self, Stage stage)
{
  set_stage (self, stage);
  g_application_hold (g_application_get_default ());
  return g_object_ref (self);
}

/* Returns whether the dialog is still open. */
static gboolean
end_step (FiresideRecordDialog *self)
{
  g_application_release (g_application_get_default ());
  return !g_cancellable_is_cancelled (self->cancellable);
}

static void
recorded_cb (GObject *recording, GAsyncResult *result, gpointer data)
{
  g_autoptr (FiresideRecordDialog) self = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (FiresideRecordingResult) outcome =
      fireside_recording_run_finish (FIRESIDE_RECORDING (recording), result, &error);
  g_autofree char *failure = outcome != NULL ? fireside_recording_result_describe_failure (outcome)
                                             : g_strdup (error->message);

  if (!end_step (self))
    return;

  if (outcome != NULL)
    self->file = g_object_ref (outcome->file);
  if (failure != NULL)
    fail (self, failure);
  else
    open_cb (GTK_WIDGET (self), NULL, NULL);
}

static void
output_cb (FiresideRecordDialog *self, const char *text)
{
  fireside_output_tail_add (self->tail, text, strlen (text));
}

static void
record (FiresideRecordDialog *self)
{
  g_autoptr (GError) error = NULL;

  g_clear_object (&self->recording);
  self->recording = fireside_record_form_make_recording (self->form, &error);
  if (self->recording == NULL)
    {
      fail (self, error->message);
      return;
    }

  g_signal_connect_object (self->recording, "output", G_CALLBACK (output_cb), self,
                           G_CONNECT_SWAPPED);
  fireside_recording_run_async (self->recording, self->cancellable, recorded_cb,
                                begin_step (self, RECORDING));
}

static void
built_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (FiresideRecordDialog) self = data;
  g_autoptr (GError) error = NULL;
  gboolean is_built = fireside_build_step_run_finish (result, &error);

  if (!end_step (self))
    return;

  if (is_built)
    record (self);
  else
    fail (self, error->message);
}

void
fireside_record_dialog_start (FiresideRecordDialog *self)
{
  if (self->stage != EDITING && self->stage != FAILED)
    return;

  g_clear_pointer (&self->form, fireside_record_form_free);
  g_clear_pointer (&self->tail, fireside_output_tail_free);
  g_clear_object (&self->file);
  self->form = read_form (self);
  self->tail = fireside_output_tail_new ();
  if (*self->form->command == 0)
    return;

  remember (self->form);
  show_problem (self, NULL);
  if (*self->form->build != 0)
    fireside_build_step_run_async (self->form, self->tail, self->cancellable, built_cb,
                                   begin_step (self, BUILDING));
  else
    record (self);
}

static void
start_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  fireside_record_dialog_start (FIRESIDE_RECORD_DIALOG (widget));
}

static void
stop_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  FiresideRecordDialog *self = FIRESIDE_RECORD_DIALOG (widget);

  set_stage (self, STOPPING);
  fireside_recording_stop (self->recording);
}

static void
edit_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  set_stage (FIRESIDE_RECORD_DIALOG (widget), EDITING);
}

/* Of a remedy, only the command is of use in a terminal. */
static void
copy_problem_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  const char *message = gtk_label_get_text (FIRESIDE_RECORD_DIALOG (widget)->problem);
  g_auto (GStrv) parts = g_regex_split_simple ("[“„»](sudo [^“”«]+)", message, 0, 0);

  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget),
                          g_strv_length (parts) > 1 ? parts[1] : message);
}

static void
folder_chosen_cb (GtkWidget *widget, GListModel *files)
{
  g_autoptr (GFile) folder = g_list_model_get_item (files, 0);
  g_autofree char *name = g_file_get_parse_name (folder);

  gtk_editable_set_text (FIRESIDE_RECORD_DIALOG (widget)->folder, name);
}

static void
choose_folder_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  fireside_choose_folder (widget, _ ("Choose the Folder"), folder_chosen_cb);
}

static void
show_recordings_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GFile) folder = fireside_make_recordings_folder (&error);
  g_autofree char *uri = folder != NULL ? g_file_get_uri (folder) : NULL;

  if (uri != NULL)
    fireside_show_uri (GTK_WINDOW (widget), uri);
  else
    show_problem (FIRESIDE_RECORD_DIALOG (widget), error->message);
}

/* A step that is under way holds the dialog, so closing it does not yet dispose of it. */
static void
fireside_record_dialog_unrealize (GtkWidget *widget)
{
  FiresideRecordDialog *self = FIRESIDE_RECORD_DIALOG (widget);

  g_cancellable_cancel (self->cancellable);
  g_clear_handle_id (&self->refresh_source, g_source_remove);

  /* GTK would otherwise reach for the parent later, when that may be gone. */
  gtk_window_set_transient_for (GTK_WINDOW (self), NULL);

  GTK_WIDGET_CLASS (fireside_record_dialog_parent_class)->unrealize (widget);
}

static void
fireside_record_dialog_finalize (GObject *object)
{
  FiresideRecordDialog *self = FIRESIDE_RECORD_DIALOG (object);

  g_clear_object (&self->cancellable);
  g_clear_pointer (&self->form, fireside_record_form_free);
  g_clear_object (&self->recording);
  g_clear_pointer (&self->tail, fireside_output_tail_free);
  g_clear_object (&self->file);

  G_OBJECT_CLASS (fireside_record_dialog_parent_class)->finalize (object);
}

static void
fireside_record_dialog_class_init (FiresideRecordDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = fireside_record_dialog_finalize;
  widget_class->unrealize = fireside_record_dialog_unrealize;

  recorded_signal = g_signal_new ("recorded", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 2, G_TYPE_FILE, G_TYPE_POINTER);

  gtk_widget_class_install_action (widget_class, "record.start", NULL, start_cb);
  gtk_widget_class_install_action (widget_class, "record.stop", NULL, stop_cb);
  gtk_widget_class_install_action (widget_class, "record.edit", NULL, edit_cb);
  gtk_widget_class_install_action (widget_class, "record.open", NULL, open_cb);
  gtk_widget_class_install_action (widget_class, "record.copy-problem", NULL, copy_problem_cb);
  gtk_widget_class_install_action (widget_class, "record.choose-folder", NULL, choose_folder_cb);
  gtk_widget_class_install_action (widget_class, "record.show-recordings", NULL,
                                   show_recordings_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_F7, 0, "record.start", NULL);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/fireside/Fireside/fireside-record-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, FiresideRecordDialog, title);
  gtk_widget_class_bind_template_child (widget_class, FiresideRecordDialog, edit_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideRecordDialog, start_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideRecordDialog, stop_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideRecordDialog, open_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideRecordDialog, problem_bar);
  gtk_widget_class_bind_template_child (widget_class, FiresideRecordDialog, problem);
  gtk_widget_class_bind_template_child (widget_class, FiresideRecordDialog, pages);
  gtk_widget_class_bind_template_child (widget_class, FiresideRecordDialog, command);
  gtk_widget_class_bind_template_child (widget_class, FiresideRecordDialog, folder);
  gtk_widget_class_bind_template_child (widget_class, FiresideRecordDialog, environment);
  gtk_widget_class_bind_template_child (widget_class, FiresideRecordDialog, build);
  gtk_widget_class_bind_template_child (widget_class, FiresideRecordDialog, profiler_row);
  gtk_widget_class_bind_template_child (widget_class, FiresideRecordDialog, profiler);
  gtk_widget_class_bind_template_child (widget_class, FiresideRecordDialog, output);
  gtk_widget_class_bind_template_callback (widget_class, form_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, fireside_record_dialog_start);
}

static void
fireside_record_dialog_init (FiresideRecordDialog *self)
{
  g_autoptr (GtkStringList) titles =
      gtk_string_list_new ((const char *[]){ _ ("Automatic"), NULL });

  self->cancellable = g_cancellable_new ();
  gtk_widget_init_template (GTK_WIDGET (self));

  for (const FiresideProfiler *const *each = fireside_profiler_get_all (); *each != NULL; each++)
    gtk_string_list_append (titles, fireside_profiler_get_title (*each));
  gtk_drop_down_set_model (self->profiler, G_LIST_MODEL (titles));
  fireside_name_chooser (self->profiler);

  g_signal_connect_after (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->output)), "changed",
                          G_CALLBACK (follow_end_cb), NULL);
}

FiresideRecordDialog *
fireside_record_dialog_new (GtkWindow *parent, const FiresideRecordForm *form)
{
  FiresideRecordDialog *self =
      g_object_new (FIRESIDE_TYPE_RECORD_DIALOG, "transient-for", parent, NULL);

  if (form != NULL)
    fill_in (self, form);
  else
    recall (self);
  form_changed_cb (self);
  set_stage (self, EDITING);
  return self;
}
