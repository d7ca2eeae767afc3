/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The ways into the window: choosing, dropping, pasting, comparing and reloading. */

#include <glib/gi18n.h>

#include "document/fireside-origins.h"
#include "document/fireside-query-edits.h"
#include "document/fireside-readings.h"
#include "ui/shell/fireside-window-private.h"
#include "ui/widgets/fireside-compat.h"

/* Takes @origin. */
static GPtrArray *
make_list (FiresideOrigin *origin)
{
  GPtrArray *origins = g_ptr_array_new_with_free_func (g_object_unref);

  if (origin != NULL)
    g_ptr_array_add (origins, origin);
  return origins;
}

static GPtrArray *
list_files (GListModel *files)
{
  GPtrArray *origins = make_list (NULL);

  for (guint i = 0; i < g_list_model_get_n_items (files); i++)
    {
      g_autoptr (GFile) file = g_list_model_get_item (files, i);

      g_ptr_array_add (origins, fireside_file_origin_new (file, NULL));
    }
  return origins;
}

static GPtrArray *
list_uri (GVariant *uri)
{
  g_autoptr (GFile) file = g_file_new_for_uri (g_variant_get_string (uri, NULL));

  return make_list (fireside_file_origin_new (file, NULL));
}

/* What a drop or the clipboard holds: files, or the text of a report. */
static GPtrArray *
list_value (const GValue *value)
{
  GPtrArray *origins = make_list (NULL);

  if (G_VALUE_HOLDS_STRING (value))
    {
      char *text = g_value_dup_string (value);
      g_autoptr (GInputStream) stream =
          g_memory_input_stream_new_from_data (text, (gssize) fireside_span (text).length, g_free);

      g_ptr_array_add (origins, fireside_stream_origin_new (stream, _ ("Pasted Text"), NULL));
      return origins;
    }

  for (GSList *link = g_value_get_boxed (value); link != NULL; link = link->next)
    g_ptr_array_add (origins, fireside_file_origin_new (link->data, NULL));
  return origins;
}

/* A toast has one button of its own, so the other stands beside its title. */
static void
offer_readings (FiresideWindow *self, guint n_tabs)
{
  g_autofree char *title =
      g_strdup_printf (ngettext ("Opened %u file", "Opened %u files", n_tabs), n_tabs);
  int n_pages = adw_tab_view_get_n_pages (self->tabs);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  GtkWidget *button = gtk_button_new_with_mnemonic (_ ("_Add Up"));
  AdwToast *toast = adw_toast_new ("");

  for (int i = 0; i < n_pages; i++)
    g_object_set_data (G_OBJECT (fireside_window_get_nth_document (self, i)), "offered",
                       GINT_TO_POINTER (i >= n_pages - (int) n_tabs));

  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "win.add-up-offered");
  gtk_widget_set_valign (button, GTK_ALIGN_CENTER);
  g_signal_connect_object (button, "clicked", G_CALLBACK (adw_toast_dismiss), toast,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_LABEL, "label", title, "css-classes",
                                               (const char *[]){ "heading", NULL }, NULL));
  gtk_box_append (GTK_BOX (box), button);

  adw_toast_set_custom_title (toast, box);
  adw_toast_set_button_label (toast, _ ("_Compare"));
  adw_toast_set_action_name (toast, "win.compare-offered");
  adw_toast_set_timeout (toast, 15);
  adw_toast_overlay_add_toast (self->toasts, toast);
}

/* Files that turn out to make no series get a tab each after all. */
static void
part_unlike_cb (FiresideWindow *self, FiresideDocument *document)
{
  g_autoptr (GPtrArray) origins = fireside_document_part_unlike_files (document);
  FiresideDocument *other;

  for (int i = 0; origins != NULL && (other = fireside_window_get_nth_document (self, i)) != NULL;
       i++)
    if (other == document)
      adw_tab_view_close_page (self->tabs, adw_tab_view_get_nth_page (self->tabs, i));

  for (guint i = 0; origins != NULL && i < origins->len; i++)
    {
      g_autoptr (FiresideDocument) one =
          fireside_document_new ((FiresideOrigin **) &origins->pdata[i], 1);

      fireside_window_add_document (self, one);
    }
  if (origins != NULL)
    offer_readings (self, origins->len);
}

void
fireside_window_add_documents (FiresideWindow *self, GPtrArray *documents, const FiresideView *view)
{
  for (guint i = 0; i < documents->len; i++)
    {
      FiresideTab *tab = fireside_window_add_document (self, documents->pdata[i]);

      g_signal_connect_object (documents->pdata[i], "changed", G_CALLBACK (part_unlike_cb), self,
                               G_CONNECT_SWAPPED | G_CONNECT_AFTER);
      if (view != NULL)
        fireside_tab_set_view (tab, view);
    }
  if (documents->len > 1)
    offer_readings (self, documents->len);
}

static void
open_as (FiresideWindow *self, GPtrArray *origins, FiresideReading reading)
{
  g_autoptr (GPtrArray) documents = fireside_open_origins (origins, reading);

  fireside_window_add_documents (self, documents, NULL);
}

void
fireside_window_open_files (FiresideWindow *self, GFile **files, guint n_files)
{
  g_autoptr (GPtrArray) origins = make_list (NULL);

  for (guint i = 0; i < n_files; i++)
    g_ptr_array_add (origins, fireside_file_origin_new (files[i], NULL));
  open_as (self, origins, FIRESIDE_READ_AUTOMATIC);
}

static FiresideDocument *
get_document (FiresideWindow *self)
{
  return fireside_tab_get_document (fireside_window_get_tab (self));
}

/* The next two functions take @origins. */

static void
open_each (FiresideWindow *self, GPtrArray *origins)
{
  open_as (self, origins, FIRESIDE_READ_AUTOMATIC);
  g_ptr_array_unref (origins);
}

/* With nothing to compare them with, the files are just opened. */
static void
compare_with (FiresideWindow *self, GPtrArray *origins)
{
  g_autoptr (FiresideDocument) comparison = NULL;

  if (origins->len == 0 || !g_action_group_get_action_enabled (G_ACTION_GROUP (self), "compare"))
    {
      open_each (self, origins);
      return;
    }

  comparison = fireside_document_compare_with (get_document (self), origins);
  fireside_window_add_document (self, comparison);
  g_ptr_array_unref (origins);
}

static void
open_chosen_cb (GtkWidget *self, GListModel *files)
{
  open_each (FIRESIDE_WINDOW (self), list_files (files));
}

static void
open_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  fireside_choose_files (self, _ ("Open Profile"), open_chosen_cb);
}

static void
open_uri_cb (GSimpleAction *action, GVariant *uri, gpointer self)
{
  open_each (self, list_uri (uri));
}

static void
open_together_cb (GSimpleAction *action, GVariant *uris, gpointer self)
{
  g_autoptr (GPtrArray) origins = make_list (NULL);

  for (gsize i = 0; i < g_variant_n_children (uris); i++)
    {
      g_autoptr (GVariant) uri = g_variant_get_child_value (uris, i);

      g_ptr_array_extend_and_steal (origins, list_uri (uri));
    }
  if (origins->len > 0)
    open_as (self, origins, origins->len > 1 ? FIRESIDE_READ_RUNS : FIRESIDE_READ_AUTOMATIC);
}

static void
open_example_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autoptr (GInputStream) stream = g_resources_open_stream (
      "/app/fireside/Fireside/example/example.perf.gz", G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

  open_each (self, make_list (fireside_stream_origin_new (stream, _ ("Example"), NULL)));
}

static void
compare_chosen_cb (GtkWidget *self, GListModel *files)
{
  compare_with (FIRESIDE_WINDOW (self), list_files (files));
}

static void
compare_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  fireside_choose_files (self, _ ("Compare With"), compare_chosen_cb);
}

static void
compare_uri_cb (GSimpleAction *action, GVariant *uri, gpointer self)
{
  compare_with (self, list_uri (uri));
}

static void
compare_tab_cb (GSimpleAction *action, GVariant *position, gpointer self)
{
  FiresideDocument *other = fireside_window_get_nth_document (self, g_variant_get_int32 (position));

  if (other != NULL && fireside_document_get_presentation (other) != NULL)
    compare_with (self, fireside_document_dup_shown_origins (other));
}

static void
read_offered_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autoptr (GPtrArray) origins = make_list (NULL);
  FiresideDocument *document;

  for (int i = 0; (document = fireside_window_get_nth_document (self, i)) != NULL; i++)
    {
      FiresideOrigin *origin = fireside_document_get_origins (document)->pdata[0];

      if (g_object_get_data (G_OBJECT (document), "offered") == NULL
          || fireside_document_get_error (document) != NULL)
        continue;

      /* A file that is still loading is simply read again. */
      if (fireside_document_get_presentation (document) != NULL)
        g_ptr_array_extend_and_steal (origins, fireside_document_dup_shown_origins (document));
      else if (fireside_origin_get_file (origin) != NULL)
        g_ptr_array_add (origins, g_object_ref (origin));
    }

  if (origins->len >= 2)
    open_as (self, origins,
             g_str_equal (g_action_get_name (G_ACTION (action)), "add-up-offered")
                 ? FIRESIDE_READ_SUM
                 : FIRESIDE_READ_RUNS);
  else
    fireside_window_tell (self, _ ("Fewer than two of the files are open"));
}

static void
reload_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  FiresideTab *tab = fireside_window_get_tab (self);
  FiresideWatcher *watcher = tab != NULL ? fireside_tab_get_watcher (tab) : NULL;
  g_autoptr (FiresideDocument) document = NULL;

  if (watcher == NULL)
    return;

  if (g_str_equal (g_action_get_name (G_ACTION (action)), "compare-previous"))
    document = fireside_watcher_compare (watcher);
  else
    document = fireside_watcher_reload (watcher);

  if (document != NULL)
    fireside_window_replace_document (self, document);
}

static void
reverse_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autoptr (FiresideDocument) document =
      fireside_watcher_reverse (fireside_tab_get_watcher (fireside_window_get_tab (self)));

  fireside_window_replace_document (self, document);
}

static void
compare_range_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autoptr (FiresideDocument) document = NULL;
  FiresideSlice other;

  g_variant_get (parameter, "(ddb)", &other.from, &other.to, &other.is_rest);
  document = fireside_document_compare_ranges (get_document (self), other);
  fireside_window_add_document (self, document);
}

static void
compare_step_cb (GSimpleAction *action, GVariant *step, gpointer self)
{
  g_autoptr (FiresideDocument) document =
      fireside_document_compare_step (get_document (self), g_variant_get_uint32 (step));

  if (document != NULL)
    fireside_window_add_document (self, document);
}

static void
read_as_cb (GSimpleAction *action, GVariant *reading, gpointer self)
{
  g_autoptr (FiresideDocument) document =
      fireside_document_read_as (get_document (self), g_variant_get_uint32 (reading));

  fireside_window_replace_document (self, document);
}

static void
skip_unreadable_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autoptr (FiresideDocument) document = NULL;

  if (fireside_window_get_tab (self) == NULL)
    return;
  document = fireside_document_skip_unreadable (get_document (self));
  fireside_window_replace_document (self, document);
}

static void
binaries_chosen_cb (GtkWidget *self, GListModel *files)
{
  g_autoptr (GFile) folder = g_list_model_get_item (files, 0);
  FiresideTab *tab = fireside_window_get_tab (FIRESIDE_WINDOW (self));
  g_autoptr (FiresideDocument) document = NULL;

  if (tab == NULL || g_file_peek_path (folder) == NULL)
    return;
  document = fireside_watcher_reload_with_binaries (fireside_tab_get_watcher (tab),
                                                    g_file_peek_path (folder));
  fireside_window_replace_document (FIRESIDE_WINDOW (self), document);
}

static void
choose_binaries_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  fireside_choose_folder (self, _ ("Choose the Folder of Binaries"), binaries_chosen_cb);
}

void
fireside_window_add_open_actions (FiresideWindow *self)
{
  static const GActionEntry actions[] = {
    { "open", open_cb },
    { "open-uri", open_uri_cb, "s" },
    { "open-together", open_together_cb, "as" },
    { "open-example", open_example_cb },
    { "compare", compare_cb },
    { "compare-uri", compare_uri_cb, "s" },
    { "compare-tab", compare_tab_cb, "i" },
    { "compare-offered", read_offered_cb },
    { "add-up-offered", read_offered_cb },
    { "compare-step", compare_step_cb, "u" },
    { "read-as", read_as_cb, "u" },
    { "skip-unreadable", skip_unreadable_cb },
    { "compare-previous", reload_cb },
    { "compare-range", compare_range_cb, "(ddb)" },
    { "choose-binaries", choose_binaries_cb },
    { "reload", reload_cb },
    { "reverse", reverse_cb },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
}

static void
pasted_cb (GObject *clipboard, GAsyncResult *result, gpointer data)
{
  g_autoptr (FiresideWindow) self = data;
  const GValue *value = gdk_clipboard_read_value_finish (GDK_CLIPBOARD (clipboard), result, NULL);

  if (self->tabs == NULL)
    return;

  if (value != NULL)
    open_each (self, list_value (value));
  else
    fireside_window_tell (self, _ ("The clipboard holds neither text nor files"));
}

static void
paste_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  GdkClipboard *clipboard = gtk_widget_get_clipboard (widget);
  gboolean has_files =
      gdk_content_formats_contain_gtype (gdk_clipboard_get_formats (clipboard), GDK_TYPE_FILE_LIST);

  gdk_clipboard_read_value_async (clipboard, has_files ? GDK_TYPE_FILE_LIST : G_TYPE_STRING,
                                  G_PRIORITY_DEFAULT, NULL, pasted_cb, g_object_ref (widget));
}

void
fireside_window_class_add_opening (GtkWidgetClass *widget_class)
{
  /* A binding, not an accelerator, so that a text entry gets the keys first. */
  gtk_widget_class_install_action (widget_class, "report.paste", NULL, paste_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_v, GDK_CONTROL_MASK, "report.paste",
                                       NULL);
}

static gboolean
drop_cb (FiresideWindow *self, const GValue *value, double x, double y, GtkEventController *target)
{
  gboolean is_on_profile = gtk_event_controller_get_widget (target) == GTK_WIDGET (self->tabs);

  (is_on_profile ? compare_with : open_each) (self, list_value (value));
  return TRUE;
}

void
fireside_window_accept_drops (FiresideWindow *self)
{
  GtkWidget *widgets[] = { GTK_WIDGET (self->toasts), GTK_WIDGET (self->tabs) };

  for (guint i = 0; i < G_N_ELEMENTS (widgets); i++)
    {
      GtkDropTarget *target = gtk_drop_target_new (G_TYPE_INVALID, GDK_ACTION_COPY);

      gtk_drop_target_set_gtypes (target, (GType[]){ GDK_TYPE_FILE_LIST, G_TYPE_STRING }, 2);
      g_signal_connect_swapped (target, "drop", G_CALLBACK (drop_cb), self);
      gtk_widget_add_controller (widgets[i], GTK_EVENT_CONTROLLER (target));
    }
}
