/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/shell/fireside-application.h"

#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>
#include <unistd.h>

#include "analysis/transforms/fireside-transform.h"
#include "document/fireside-origins.h"
#include "document/fireside-readings.h"
#include "io/fireside-files.h"
#include "model/fireside-name.h"
#include "ui/shell/fireside-renderer.h"
#include "ui/shell/fireside-window.h"
#include "ui/widgets/fireside-compat.h"
#include "ui/widgets/fireside-settings.h"
#include "ui/widgets/fireside-share.h"
#include "ui/widgets/fireside-widgets.h"

#define EXIT_BAD_INPUT 2
#define PATIENCE_MS 15
#define ICON_DELAY_MS 200

struct _FiresideApplication
{
  AdwApplication parent_instance;

  int status;

  /* The options and documents of this process's own command line, until that is handled. */
  GVariantDict *own_options;
  GPtrArray *own_documents;
};

G_DEFINE_FINAL_TYPE (FiresideApplication, fireside_application, ADW_TYPE_APPLICATION)

static FiresideWindow *
get_window (FiresideApplication *self)
{
  for (GList *link = gtk_application_get_windows (GTK_APPLICATION (self)); link != NULL;
       link = link->next)
    if (FIRESIDE_IS_WINDOW (link->data))
      return link->data;
  return fireside_window_new (GTK_APPLICATION (self));
}

static void
fireside_application_activate (GApplication *application)
{
  gtk_window_present (GTK_WINDOW (get_window (FIRESIDE_APPLICATION (application))));
}

static void
fireside_application_open (GApplication *application, GFile **files, int n_files, const char *hint)
{
  FiresideWindow *window = get_window (FIRESIDE_APPLICATION (application));

  fireside_window_open_files (window, files, (guint) n_files);
  gtk_window_present (GTK_WINDOW (window));
}

static void
after_paint_cb (FiresideApplication *self)
{
  g_application_quit (G_APPLICATION (self));
}

static void
quit_after_draw_cb (FiresideApplication *self)
{
  FiresideWindow *window = get_window (self);
  FiresideDocument *document = fireside_tab_get_document (fireside_window_get_tab (window));
  const GError *error = fireside_document_get_error (document);

  if (error != NULL)
    {
      g_autofree char *title = fireside_document_dup_title (document);
      g_autofree char *message = fireside_make_printable (error->message);

      g_printerr ("fireside: %s: %s\n", title, message);
      self->status = EXIT_BAD_INPUT;
      g_application_quit (G_APPLICATION (self));
      return;
    }

  g_signal_connect_object (gtk_widget_get_frame_clock (GTK_WIDGET (window)), "after-paint",
                           G_CALLBACK (after_paint_cb), self, G_CONNECT_SWAPPED);
}

/* A NULL @command_line is this process's own. */
static FiresideOrigin *
get_origin (GApplicationCommandLine *command_line, const char *argument, const char *symfs)
{
  g_autoptr (GInputStream) stream = NULL;
  g_autoptr (GFile) file = NULL;

  if (g_str_equal (argument, "-"))
    stream = command_line != NULL ? g_application_command_line_get_stdin (command_line)
                                  : g_unix_input_stream_new (STDIN_FILENO, FALSE);
  if (stream != NULL)
    return fireside_stream_origin_new (stream, _ ("Standard input"), symfs);

  file = fireside_file_new_for_argument (
      argument, command_line != NULL ? g_application_command_line_get_cwd (command_line) : NULL);
  return fireside_file_origin_new (file, symfs);
}

static FiresideReading
get_reading (GVariantDict *options)
{
  if (g_variant_dict_contains (options, "compare"))
    return FIRESIDE_READ_RUNS;
  return g_variant_dict_contains (options, "sum") ? FIRESIDE_READ_SUM : FIRESIDE_READ_AUTOMATIC;
}

/* Documents are made before the window, so that they load while it is being built. */
static GPtrArray *
start_documents (GVariantDict *options, GApplicationCommandLine *command_line)
{
  g_autoptr (GPtrArray) origins = g_ptr_array_new_with_free_func (g_object_unref);
  g_autofree const char **arguments = NULL;
  const char *symfs = NULL;

  g_variant_dict_lookup (options, G_OPTION_REMAINING, "^a&ay", &arguments);
  g_variant_dict_lookup (options, "symfs", "^&ay", &symfs);
  for (guint i = 0; arguments != NULL && arguments[i] != NULL; i++)
    g_ptr_array_add (origins, get_origin (command_line, arguments[i], symfs));

  return fireside_open_origins (origins, get_reading (options));
}

static gboolean
show_cb (gpointer window)
{
  if (!gtk_widget_get_visible (window))
    gtk_window_present (window);
  return G_SOURCE_REMOVE;
}

/* A new window waits a moment for a small report, and is then laid out once and never blank. */
static void
present_soon (GtkWindow *window)
{
  FiresideTab *tab = fireside_window_get_tab (FIRESIDE_WINDOW (window));

  if (tab == NULL || gtk_widget_get_visible (GTK_WIDGET (window)))
    {
      gtk_window_present (window);
      return;
    }

  g_signal_connect_object (fireside_tab_get_document (tab), "changed", G_CALLBACK (show_cb), window,
                           G_CONNECT_SWAPPED);
  g_timeout_add_full (G_PRIORITY_DEFAULT, PATIENCE_MS, show_cb, g_object_ref (window),
                      g_object_unref);
}

static int
fireside_application_command_line (GApplication *application, GApplicationCommandLine *command_line)
{
  FiresideApplication *self = FIRESIDE_APPLICATION (application);
  GVariantDict *options = g_application_command_line_get_options_dict (command_line);
  g_autoptr (GPtrArray) documents = g_application_command_line_get_is_remote (command_line)
                                        ? start_documents (options, command_line)
                                        : g_steal_pointer (&self->own_documents);
  FiresideWindow *window = get_window (self);
  const char *word = NULL;
  const FiresideView *view =
      g_variant_dict_lookup (options, "view", "&s", &word) ? fireside_view_find (word) : NULL;

  fireside_window_add_documents (window, documents, view);
  if (g_variant_dict_contains (options, "example"))
    {
      g_action_group_activate_action (G_ACTION_GROUP (window), "open-example", NULL);
      if (view != NULL)
        fireside_tab_set_view (fireside_window_get_tab (window), view);
    }

  present_soon (GTK_WINDOW (window));

  if (!g_variant_dict_contains (options, "quit-after-draw"))
    return 0;

  if (fireside_window_get_tab (window) == NULL)
    g_signal_connect_object (gtk_widget_get_frame_clock (GTK_WIDGET (window)), "after-paint",
                             G_CALLBACK (after_paint_cb), self, G_CONNECT_SWAPPED);
  else
    g_signal_connect_object (fireside_tab_get_document (fireside_window_get_tab (window)),
                             "changed", G_CALLBACK (quit_after_draw_cb), self, G_CONNECT_SWAPPED);
  return 0;
}

/* As the shell's <(perf script) does. */
static gboolean
names_a_pipe (GVariantDict *options)
{
  g_autofree const char **arguments = NULL;

  g_variant_dict_lookup (options, G_OPTION_REMAINING, "^a&ay", &arguments);
  for (guint i = 0; arguments != NULL && arguments[i] != NULL; i++)
    {
      g_autoptr (GFile) file = fireside_file_new_for_argument (arguments[i], NULL);

      if (!fireside_file_is_lasting (file))
        return TRUE;
    }
  return FALSE;
}

static int
fireside_application_handle_local_options (GApplication *application, GVariantDict *options)
{
  const char *word;

  if (g_variant_dict_contains (options, "version"))
    {
      g_print ("fireside %s\n", PACKAGE_VERSION);
      return 0;
    }

  if (g_variant_dict_lookup (options, "view", "&s", &word) && fireside_view_find (word) == NULL)
    {
      g_autofree char *ids = fireside_view_list_ids ();

      g_printerr (_ ("fireside: --view must be one of %s\n"), ids);
      return EXIT_BAD_INPUT;
    }
  if (g_variant_dict_lookup (options, "symfs", "^&ay", &word))
    {
      /* The instance that opens the files may be in another folder. */
      g_autofree char *folder = g_canonicalize_filename (word, NULL);

      if (!g_file_test (folder, G_FILE_TEST_IS_DIR))
        {
          g_printerr ("fireside: %s\n", _ ("--symfs needs a folder"));
          return EXIT_BAD_INPUT;
        }
      g_variant_dict_insert (options, "symfs", "^ay", folder);
    }

  if (g_variant_dict_contains (options, "compare")
      && !g_variant_dict_contains (options, G_OPTION_REMAINING))
    {
      g_printerr ("fireside: %s\n",
                  _ ("--compare needs a base file and the files to compare with it"));
      return EXIT_BAD_INPUT;
    }

  /* The first must neither time nor end an instance that is running already, and that instance
   * could not open another process's pipe. */
  if (g_variant_dict_contains (options, "quit-after-draw") || names_a_pipe (options))
    g_application_set_flags (application,
                             g_application_get_flags (application) | G_APPLICATION_NON_UNIQUE);
  FIRESIDE_APPLICATION (application)->own_options = g_variant_dict_ref (options);
  return -1;
}

static void
about_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  fireside_show_about (gtk_application_get_active_window (data));
}

static void
help_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  fireside_show_uri (gtk_application_get_active_window (data), "help:fireside");
}

static void
style_changed_cb (GSettings *settings)
{
  g_autofree char *style = g_settings_get_string (settings, "style");
  AdwColorScheme scheme =
      g_str_equal (style, "dark") ? ADW_COLOR_SCHEME_FORCE_DARK : ADW_COLOR_SCHEME_FORCE_LIGHT;

  adw_style_manager_set_color_scheme (adw_style_manager_get_default (),
                                      g_str_equal (style, "system") ? ADW_COLOR_SCHEME_DEFAULT
                                                                    : scheme);
}

static void
follow_style (FiresideApplication *self)
{
  g_autoptr (GAction) action = g_settings_create_action (fireside_get_settings (), "style");

  g_action_map_add_action (G_ACTION_MAP (self), action);
  g_signal_connect (fireside_get_settings (), "changed::style", G_CALLBACK (style_changed_cb),
                    NULL);
  style_changed_cb (fireside_get_settings ());
}

static void
scan_icons_in_thread (GTask *task, gpointer theme, gpointer data, GCancellable *cancellable)
{
  g_task_return_boolean (task, gtk_icon_theme_has_icon (theme, APP_ID));
}

static gboolean
set_icon_cb (gpointer data)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  /* The default does not reach a window that was shown without an icon. */
  gtk_window_set_default_icon_name (APP_ID);
  for (GList *link = windows; link != NULL; link = link->next)
    gtk_window_set_icon_name (link->data, APP_ID);
  return G_SOURCE_REMOVE;
}

/* The first look-up scans the icon themes, which GTK lets any thread do, and on X11 the window's
 * icon is drawn as soon as it is set. Neither need hold up the first frame. */
static void
prepare_icons (void)
{
  g_autoptr (GTask) task =
      g_task_new (gtk_icon_theme_get_for_display (gdk_display_get_default ()), NULL, NULL, NULL);

  g_task_run_in_thread (task, scan_icons_in_thread);
  g_timeout_add_full (G_PRIORITY_LOW, ICON_DELAY_MS, set_icon_cb, NULL, NULL);
}

static void
quit_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  g_autoptr (GList) windows = g_list_copy (gtk_application_get_windows (data));

  for (GList *link = windows; link != NULL; link = link->next)
    if (FIRESIDE_IS_WINDOW (link->data))
      {
        /* Closing saves its size, but a dialog would keep it open. */
        GTK_WINDOW_GET_CLASS (link->data)->close_request (link->data);
        gtk_window_destroy (link->data);
      }
}

static void
add_key (GtkApplication *application, const char *prefix, const char *id, const char *key)
{
  g_autofree char *action = g_strconcat (prefix, id, NULL);

  if (key != NULL && !fireside_key_edits_text (key))
    gtk_application_set_accels_for_action (application, action, (const char *[]){ key, NULL });
}

static void
add_keys_of_tables (GtkApplication *application)
{
  for (const FiresideView *const *view = fireside_view_get_all (); *view != NULL; view++)
    add_key (application, "tab.view::", (*view)->id, (*view)->key);
  for (const FiresideTransformKind *const *kind = fireside_transform_get_kinds (); *kind != NULL;
       kind++)
    add_key (application, "tab.", (*kind)->id, (*kind)->key);
  for (const FiresideSwitch *each = fireside_get_switches (); each->id != NULL; each++)
    add_key (application, "tab.", each->id, each->key);
}

static void
fireside_application_startup (GApplication *application)
{
  static const GActionEntry actions[] = {
    { "about", about_cb },
    { "help", help_cb },
    { "quit", quit_cb },
  };
  static const struct
  {
    const char *action;
    const char *keys[3];
  } accelerators[] = {
    { "app.quit", { "<Control>q" } },
    { "app.help", { "F1" } },
    { "win.shortcuts", { "<Control>question" } },
    { "win.reload", { "<Control>r", "F5" } },
    { "win.compare-previous", { "<Control><Shift>r" } },
    { "win.record", { "<Control>p" } },
    { "win.record-again", { "F7" } },
    { "win.open", { "<Control>o" } },
    { "win.save", { "<Control>s" } },
    { "win.save-as", { "<Control><Shift>s" } },
    { "win.close-tab", { "<Control>w" } },
    { "tab.find", { "<Control>f" } },
    { "tab.back", { "<Alt>Left" } },
    { "tab.forward", { "<Alt>Right" } },
    { "tab.next-match", { "<Control>g", "F3" } },
    { "tab.previous-match", { "<Control><Shift>g", "<Shift>F3" } },
    { "tab.show-source", { "<Control>u" } },
    { "tab.pin", { "<Control>n" } },
    { "win.export", { "<Control>e" } },
    { "win.copy-picture", { "<Control><Shift>c" } },
    { "win.copy-markdown", { "<Control><Shift>m" } },
    { "win.compare", { "<Control>d" } },
    { "tab.swap", { "<Control><Shift>d" } },
    { "tab.details", { "F9" } },
    { "tab.hot-path", { "<Control>h" } },
    { "tab.zoom-in", { "<Control>plus", "<Control>equal" } },
    { "tab.zoom-out", { "<Control>minus" } },
    { "tab.zoom-reset", { "<Control>0" } },
  };

  FiresideApplication *self = FIRESIDE_APPLICATION (application);
  g_autoptr (GVariantDict) options = g_steal_pointer (&self->own_options);

  /* Only now is it known that no other instance will open the files. GTK takes a while to start. */
  if (options != NULL)
    self->own_documents = start_documents (options, NULL);

  G_APPLICATION_CLASS (fireside_application_parent_class)->startup (application);

  fireside_choose_renderer (gdk_display_get_default ());
  g_set_application_name (_ ("Fireside"));
  prepare_icons ();
  follow_style (FIRESIDE_APPLICATION (application));
  g_action_map_add_action_entries (G_ACTION_MAP (application), actions, G_N_ELEMENTS (actions),
                                   application);
  for (guint i = 0; i < G_N_ELEMENTS (accelerators); i++)
    gtk_application_set_accels_for_action (GTK_APPLICATION (application), accelerators[i].action,
                                           accelerators[i].keys);
  add_keys_of_tables (GTK_APPLICATION (application));
}

static void
fireside_application_shutdown (GApplication *application)
{
  g_clear_pointer (&FIRESIDE_APPLICATION (application)->own_documents, g_ptr_array_unref);
  fireside_forget_drag ();
  g_settings_sync ();

  G_APPLICATION_CLASS (fireside_application_parent_class)->shutdown (application);
}

static void
fireside_application_class_init (FiresideApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS (klass);

  application_class->activate = fireside_application_activate;
  application_class->command_line = fireside_application_command_line;
  application_class->handle_local_options = fireside_application_handle_local_options;
  application_class->open = fireside_application_open;
  application_class->shutdown = fireside_application_shutdown;
  application_class->startup = fireside_application_startup;
}

static void
fireside_application_init (FiresideApplication *self)
{
  g_autofree char *views = fireside_view_list_ids ();
  const GOptionEntry options[] = {
    { "view", 0, 0, G_OPTION_ARG_STRING, NULL, N_ ("The view to open on"),
      g_intern_string (views) },
    { "symfs", 0, 0, G_OPTION_ARG_FILENAME, NULL,
      N_ ("A folder with the binaries of the machine that recorded"), N_ ("DIR") },
    { "compare", 0, 0, G_OPTION_ARG_NONE, NULL,
      N_ ("Compare the files, with the first as the base"), NULL },
    { "sum", 0, 0, G_OPTION_ARG_NONE, NULL, N_ ("Add up the files"), NULL },
    { "example", 0, 0, G_OPTION_ARG_NONE, NULL, N_ ("Open the example profile"), NULL },
    { "quit-after-draw", 0, 0, G_OPTION_ARG_NONE, NULL, N_ ("Exit once the view is painted"),
      NULL },
    { "version", 0, 0, G_OPTION_ARG_NONE, NULL, N_ ("Print the version"), NULL },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, NULL, N_ ("[FILE|URI|-]…") },
    G_OPTION_ENTRY_NULL,
  };

  g_application_add_main_option_entries (G_APPLICATION (self), options);
}

FiresideApplication *
fireside_application_new (void)
{
  fireside_prepare_renderer ();
  return g_object_new (FIRESIDE_TYPE_APPLICATION, "application-id", APP_ID, "flags",
                       G_APPLICATION_HANDLES_OPEN | G_APPLICATION_HANDLES_COMMAND_LINE, NULL);
}

int
fireside_application_get_status (FiresideApplication *self)
{
  return self->status;
}
