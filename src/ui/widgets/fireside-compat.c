/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/widgets/fireside-compat.h"

#include <glib/gi18n.h>

#define MAX_NOTE_LENGTH 200

static void
response_cb (GtkWidget *parent, int response, GtkFileChooser *chooser)
{
  FiresideFilesChosen callback =
      (FiresideFilesChosen) g_object_get_data (G_OBJECT (chooser), "callback");
  g_autoptr (GListModel) files = gtk_file_chooser_get_files (chooser);

  if (response == GTK_RESPONSE_ACCEPT && g_list_model_get_n_items (files) > 0)
    callback (parent, files);
  g_object_set_data (G_OBJECT (parent), "fireside-chooser", NULL);
}

static void
show_chooser (GtkWidget *parent, GtkFileChooserNative *chooser, FiresideFilesChosen callback)
{
  /* Nothing else holds a native dialog. */
  g_object_set_data_full (G_OBJECT (parent), "fireside-chooser", chooser, g_object_unref);
  g_object_set_data (G_OBJECT (chooser), "callback", (gpointer) callback);
  g_signal_connect_object (chooser, "response", G_CALLBACK (response_cb), parent,
                           G_CONNECT_SWAPPED);

  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

void
fireside_choose_files (GtkWidget *parent, const char *title, FiresideFilesChosen callback)
{
  GtkFileChooserNative *chooser = gtk_file_chooser_native_new (
      title, GTK_WINDOW (gtk_widget_get_root (parent)), GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL);

  gtk_file_chooser_set_select_multiple (GTK_FILE_CHOOSER (chooser), TRUE);
  show_chooser (parent, chooser, callback);
}

static GtkFileChooserNative *
make_save_chooser (GtkWidget *parent, const char *title, const char *name)
{
  GtkFileChooserNative *chooser = gtk_file_chooser_native_new (
      title, GTK_WINDOW (gtk_widget_get_root (parent)), GTK_FILE_CHOOSER_ACTION_SAVE, NULL, NULL);

  gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (chooser), name);
  return chooser;
}

void
fireside_choose_file_to_save (GtkWidget *parent,
                              const char *title,
                              const char *name,
                              FiresideFilesChosen callback)
{
  show_chooser (parent, make_save_chooser (parent, title, name), callback);
}

static void
chosen_with_option_cb (GtkWidget *parent, GListModel *files)
{
  GtkFileChooser *chooser = g_object_get_data (G_OBJECT (parent), "fireside-chooser");
  FiresideFileChosenWithOption callback =
      (FiresideFileChosenWithOption) g_object_get_data (G_OBJECT (chooser), "option-callback");
  g_autoptr (GFile) file = g_list_model_get_item (files, 0);

  callback (parent, file, g_strcmp0 (gtk_file_chooser_get_choice (chooser, "option"), "true") == 0);
}

void
fireside_choose_file_to_save_with_option (GtkWidget *parent,
                                          const char *title,
                                          const char *name,
                                          const char *label,
                                          FiresideFileChosenWithOption callback)
{
  GtkFileChooserNative *chooser = make_save_chooser (parent, title, name);

  gtk_file_chooser_add_choice (GTK_FILE_CHOOSER (chooser), "option", label, NULL, NULL);
  gtk_file_chooser_set_choice (GTK_FILE_CHOOSER (chooser), "option", "false");
  g_object_set_data (G_OBJECT (chooser), "option-callback", (gpointer) callback);
  show_chooser (parent, chooser, chosen_with_option_cb);
}

void
fireside_choose_folder (GtkWidget *parent, const char *title, FiresideFilesChosen callback)
{
  show_chooser (parent,
                gtk_file_chooser_native_new (title, GTK_WINDOW (gtk_widget_get_root (parent)),
                                             GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, NULL, NULL),
                callback);
}

static void
note_response_cb (GtkWidget *parent, const char *response, AdwMessageDialog *dialog)
{
  FiresideNoteEntered callback =
      (FiresideNoteEntered) g_object_get_data (G_OBJECT (dialog), "callback");
  g_autofree char *text =
      g_strdup (gtk_editable_get_text (GTK_EDITABLE (adw_message_dialog_get_extra_child (dialog))));

  if (!g_str_equal (response, "close"))
    callback (parent, g_str_equal (response, "pin") ? g_strstrip (text) : "");
}

void
fireside_ask_for_note (GtkWidget *parent,
                       const char *name,
                       const char *earlier,
                       FiresideNoteEntered callback)
{
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (
      adw_message_dialog_new (GTK_WINDOW (gtk_widget_get_root (parent)), _ ("Pin a Note"), name));
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "text", earlier != NULL ? earlier : "",
                                   "activates-default", TRUE, "max-length", MAX_NOTE_LENGTH, NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (entry), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Note"),
                                  -1);
  adw_message_dialog_set_extra_child (dialog, entry);
  adw_message_dialog_add_response (dialog, "close", _ ("_Cancel"));
  if (earlier != NULL)
    adw_message_dialog_add_response (dialog, "remove", _ ("_Remove"));
  adw_message_dialog_add_response (dialog, "pin", _ ("_Pin"));
  adw_message_dialog_set_response_appearance (dialog, "pin", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "pin");

  g_object_set_data (G_OBJECT (dialog), "callback", (gpointer) callback);
  g_signal_connect_object (dialog, "response", G_CALLBACK (note_response_cb), parent,
                           G_CONNECT_SWAPPED);
  gtk_window_present (GTK_WINDOW (dialog));
  gtk_widget_grab_focus (entry);
}

void
fireside_show_about (GtkWindow *parent)
{
  adw_show_about_window (parent, "application-name", _ ("Fireside"), "application-icon", APP_ID,
                         "version", PACKAGE_VERSION, "comments",
                         _ ("See where the cost is in any profiler’s report"), "license-type",
                         GTK_LICENSE_GPL_3_0,
                         /* Translators: say who made the translation. */
                         "translator-credits", _ ("translator-credits"), NULL);
}

void
fireside_show_uri (GtkWindow *parent, const char *uri)
{
  gtk_show_uri (parent, uri, GDK_CURRENT_TIME);
}

void
fireside_scroll_to_row (GtkColumnView *view, guint position)
{
  gboolean has_focus = gtk_widget_get_focus_child (GTK_WIDGET (view)) != NULL;

#if GTK_CHECK_VERSION(4, 12, 0)
  G_GNUC_BEGIN_IGNORE_DEPRECATIONS
  gtk_column_view_scroll_to (view, position, NULL,
                             has_focus ? GTK_LIST_SCROLL_FOCUS : GTK_LIST_SCROLL_NONE, NULL);
  G_GNUC_END_IGNORE_DEPRECATIONS
#else
  GtkWidget *list = gtk_widget_get_last_child (GTK_WIDGET (view));

  gtk_widget_activate_action (list, "list.scroll-to-item", "u", position);
  for (GtkWidget *row = gtk_widget_get_first_child (list); has_focus && row != NULL;
       row = gtk_widget_get_next_sibling (row))
    if (gtk_widget_get_state_flags (row) & GTK_STATE_FLAG_SELECTED)
      gtk_widget_grab_focus (row);
#endif
}

void
fireside_align_last_title (GtkColumnView *view)
{
  GtkWidget *header = gtk_widget_get_first_child (GTK_WIDGET (view));
  GtkWidget *button = header != NULL ? gtk_widget_get_last_child (header) : NULL;
  GtkWidget *content = button != NULL ? gtk_widget_get_first_child (button) : NULL;

  if (content == NULL)
    return;

  gtk_widget_set_halign (content, GTK_ALIGN_END);
  if (GTK_IS_LABEL (gtk_widget_get_first_child (content)))
    gtk_label_set_justify (GTK_LABEL (gtk_widget_get_first_child (content)), GTK_JUSTIFY_RIGHT);
}

void
fireside_name_chooser (GtkDropDown *chooser)
{
  GtkWidget *button = gtk_widget_get_first_child (GTK_WIDGET (chooser));

  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  gtk_widget_get_tooltip_text (GTK_WIDGET (chooser)), -1);
}
