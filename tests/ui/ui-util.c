/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/ui-util.h"

#include <glib/gstdio.h>

#include "ui/shell/fireside-application.h"
#include "ui/table/fireside-name-cell.h"
#include "ui/table/fireside-value-cell.h"
#include "ui/widgets/fireside-settings.h"

/* Input, then layout, then scrolling to a row: each may take a frame. */
#define N_QUIET_FRAMES 3

typedef struct
{
  const char *fixture;
  void (*run) (void);
} Test;

static FiresideApplication *application;
static FiresideWindow *window;

/* Clicks are single unless a test says otherwise, however fast or slow the machine. */
static void
allow_double_clicks (gboolean allow)
{
  g_object_set (gtk_settings_get_default (), "gtk-double-click-time", allow ? 60000 : 1, NULL);
}

void
ui_init (void)
{
  g_autoptr (GError) error = NULL;

  application = fireside_application_new ();
  g_application_set_flags (G_APPLICATION (application), G_APPLICATION_NON_UNIQUE);
  g_application_register (G_APPLICATION (application), NULL, &error);
  g_assert_no_error (error);

  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", FALSE, NULL);
  allow_double_clicks (FALSE);
}

void
ui_open_window (void)
{
  /* Settings last as long as the process, and the previous test may have changed these. */
  g_settings_reset (fireside_get_settings (), "icicle");
  g_settings_reset (fireside_get_settings (), "stacked");
  window = fireside_window_new (GTK_APPLICATION (application));
  gtk_window_present (GTK_WINDOW (window));
  ui_settle ();
}

static void
close_window (void)
{
  FiresideTab *tab = fireside_window_get_tab (window);
  FiresideDocument *document = tab != NULL ? fireside_tab_get_document (tab) : NULL;
  const FiresideRunList *run_list =
      document != NULL ? fireside_document_get_run_list (document) : NULL;
  gpointer objects[] = { window, tab, document,
                         run_list != NULL ? fireside_run_list_get (run_list, 0)->profile : NULL };
  GWeakRef watches[G_N_ELEMENTS (objects)];

  for (guint i = 0; i < G_N_ELEMENTS (objects); i++)
    g_weak_ref_init (&watches[i], objects[i]);
  gtk_window_destroy (GTK_WINDOW (g_steal_pointer (&window)));
  for (guint i = 0; i < G_N_ELEMENTS (objects); i++)
    test_wait_for_finalize (&watches[i]);
}

static void
run_test (gconstpointer data)
{
  const Test *test = data;

  ui_open_window ();

  /* With no window manager, keys go to the window under the pointer. */
  ui_point_at (ui_get_window (), &GRAPHENE_RECT_INIT (200, 10, 0, 0));
  if (test->fixture != NULL)
    ui_open (test->fixture);
  test->run ();
  close_window ();
}

void
ui_add_test (const char *path, const char *fixture, void (*test) (void))
{
  g_test_add_data_func_full (path, g_memdup2 (&(Test){ fixture, test }, sizeof (Test)), run_test,
                             g_free);
}

GtkWidget *
ui_get_window (void)
{
  return GTK_WIDGET (window);
}

FiresideDocument *
ui_get_document (void)
{
  return fireside_tab_get_document (fireside_window_get_tab (window));
}

void
ui_open (const char *fixture)
{
  g_autoptr (GFile) file =
      g_file_new_for_path (g_path_is_absolute (fixture) ? fixture : test_get_fixture (fixture));

  fireside_window_open_files (window, &file, 1);
  test_await_presentation (ui_get_document ());
  ui_settle ();
}

static void
note_time_cb (gint64 *time)
{
  *time = g_get_monotonic_time ();
}

gint64
ui_wait_for_paint (void)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (GTK_WIDGET (window));
  gint64 start = 0, end = 0;

  g_signal_connect_swapped (clock, "before-paint", G_CALLBACK (note_time_cb), &start);
  g_signal_connect_swapped (clock, "after-paint", G_CALLBACK (note_time_cb), &end);
  gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
  while (end == 0)
    g_main_context_iteration (NULL, TRUE);
  g_signal_handlers_disconnect_by_data (clock, &start);
  g_signal_handlers_disconnect_by_data (clock, &end);
  return end - start;
}

/* Loading does not count, since a test may keep that going. */
static gboolean
is_working (void)
{
  return fireside_window_get_tab (window) != NULL
         && fireside_document_get_run_list (ui_get_document ()) != NULL
         && fireside_document_is_busy (ui_get_document ());
}

void
ui_settle (void)
{
  guint n_quiet = 0;

  while (n_quiet < N_QUIET_FRAMES)
    {
      gdk_display_sync (gdk_display_get_default ());
      ui_wait_for_paint ();
      n_quiet = is_working () ? 0 : n_quiet + 1;
      test_wait_until (!is_working ());
    }
}

/* The mapped widget after @widget in a depth-first walk of @root, or NULL. */
static GtkWidget *
get_next (GtkWidget *root, GtkWidget *widget)
{
  do
    {
      GtkWidget *next = gtk_widget_get_mapped (widget) ? gtk_widget_get_first_child (widget) : NULL;

      for (; next == NULL && widget != root; widget = gtk_widget_get_parent (widget))
        next = gtk_widget_get_next_sibling (widget);
      widget = next;
    }
  while (widget != NULL && !gtk_widget_get_mapped (widget));
  return widget;
}

static const char *
get_type (GtkWidget *widget)
{
  return G_OBJECT_TYPE_NAME (widget);
}

static const char *
get_text (GtkWidget *widget)
{
  if (GTK_IS_LABEL (widget))
    return gtk_label_get_text (GTK_LABEL (widget));
  if (FIRESIDE_IS_NAME_CELL (widget))
    return fireside_name_cell_get_text (FIRESIDE_NAME_CELL (widget));
  if (FIRESIDE_IS_VALUE_CELL (widget))
    {
      const FiresideValue *value = fireside_value_cell_get_value (FIRESIDE_VALUE_CELL (widget));
      g_autofree char *text = g_strjoin ("|", value->text, value->share, NULL);

      return g_intern_string (text);
    }
  return NULL;
}

static GtkWidget *
search (GtkWidget *root, const char *(*describe) (GtkWidget *), const char *want)
{
  GtkWidget *widget = root;

  while (widget != NULL && g_strcmp0 (describe (widget), want) != 0)
    widget = get_next (root, widget);
  return widget;
}

static GtkWidget *
find (GtkWidget *root, const char *(*describe) (GtkWidget *), const char *want)
{
  GtkWidget *widget = search (root, describe, want);

  if (widget == NULL)
    g_error ("There is no \"%s\" in:\n%s", want, ui_read (root));
  return widget;
}

gpointer
ui_try_find (GtkWidget *root, const char *type)
{
  return search (root, get_type, type);
}

/* Some widgets are built only once the window is idle. */
gpointer
ui_find (const char *type)
{
  for (guint i = 0; i < N_QUIET_FRAMES && ui_try_find (ui_get_window (), type) == NULL; i++)
    {
      ui_wait_for_paint ();
      while (g_main_context_iteration (NULL, FALSE))
        continue;
    }
  return find (ui_get_window (), get_type, type);
}

gpointer
ui_find_by_tooltip (const char *tooltip)
{
  return find (ui_get_window (), gtk_widget_get_tooltip_text, tooltip);
}

GtkWidget *
ui_find_text (GtkWidget *root, const char *text)
{
  return find (root, get_text, text);
}

static gboolean
is_row (GtkWidget *widget)
{
  return g_str_equal (gtk_widget_get_css_name (widget), "row");
}

char *
ui_read (GtkWidget *root)
{
  GString *all = g_string_new (NULL);
  const char *separator = "";

  for (GtkWidget *widget = root; widget != NULL; widget = get_next (root, widget))
    {
      const char *text = get_text (widget);

      if (is_row (widget))
        separator = "\n";
      if (text != NULL && *text != '\0')
        {
          g_string_append_printf (all, "%s%s", separator, text);
          separator = "|";
        }
    }
  return g_string_free (all, FALSE);
}

char *
ui_read_names (void)
{
  GtkWidget *root = ui_find ("GtkColumnView");
  GString *names = g_string_new (NULL);

  for (GtkWidget *widget = root; widget != NULL; widget = get_next (root, widget))
    {
      GtkWidget *cell = is_row (widget) ? ui_try_find (widget, "FiresideNameCell") : NULL;
      gboolean is_selected = (gtk_widget_get_state_flags (widget) & GTK_STATE_FLAG_SELECTED) != 0;

      if (cell != NULL)
        g_string_append_printf (names, is_selected ? "%s[%s]" : "%s%s", names->len > 0 ? " " : "",
                                get_text (cell));
    }
  return g_string_free (names, FALSE);
}

void
ui_assert_shows (GtkWidget *root, const char *want, const char *place)
{
  gint64 start = g_get_monotonic_time ();

  while (TRUE)
    {
      g_autofree char *got = root != NULL ? ui_read (root) : ui_read_names ();

      if (root != NULL ? strstr (got, want) != NULL : g_str_equal (got, want))
        return;
      if (!test_keep_waiting (start))
        g_error ("%s: wanted\n%s\nbut the window shows\n%s", place, want, got);
    }
}

static void
run_xdotool (const char *commands)
{
  g_autofree char *line = g_strconcat ("xdotool ", commands, NULL);
  g_autoptr (GError) error = NULL;
  int status;

  if (g_spawn_command_line_sync (line, NULL, NULL, &status, &error))
    g_spawn_check_wait_status (status, &error);
  g_assert_no_error (error);
}

void
ui_send (const char *commands)
{
  run_xdotool (commands);
  ui_settle ();
}

gboolean
ui_is_under_weston (void)
{
  return g_strcmp0 (g_getenv ("GDK_BACKEND"), "wayland") == 0;
}

/* With no window manager, the window is in the corner of the screen. */
void
ui_point_at (GtkWidget *widget, const graphene_rect_t *area)
{
  graphene_point_t middle = GRAPHENE_POINT_INIT ((float) gtk_widget_get_width (widget) / 2,
                                                 (float) gtk_widget_get_height (widget) / 2);
  g_autofree char *command = NULL;
  GtkNative *native = gtk_widget_get_native (widget);
  graphene_point_t point;
  double left, top;

  if (area != NULL)
    graphene_rect_get_center (area, &middle);
  g_assert_true (gtk_widget_compute_point (widget, GTK_WIDGET (native), &middle, &point));
  gtk_native_get_surface_transform (native, &left, &top);
  if (GTK_IS_POPOVER (native))
    {
      left += gdk_popup_get_position_x (GDK_POPUP (gtk_native_get_surface (native)));
      top += gdk_popup_get_position_y (GDK_POPUP (gtk_native_get_surface (native)));
    }

  command = g_strdup_printf ("mousemove %ld %ld", lround (left + point.x), lround (top + point.y));
  run_xdotool (command);
}

void
ui_click (GtkWidget *widget)
{
  /* Weston lets menus and dialogs run off the screen, where only the keyboard reaches them. */
  if (ui_is_under_weston () && gtk_widget_get_native (widget) != GTK_NATIVE (window))
    {
      while (!gtk_widget_get_focusable (widget))
        widget = gtk_widget_get_parent (widget);
      gtk_widget_grab_focus (widget);
      ui_send ("key Return");
      return;
    }

  ui_point_at (widget, NULL);
  ui_send ("mousedown 1 mouseup 1");
}

void
ui_click_text (GtkWidget *root, const char *text)
{
  ui_click (ui_find_text (root, text));
}

void
ui_double_click_here (void)
{
  allow_double_clicks (TRUE);
  ui_send ("mousedown 1 mouseup 1 mousedown 1 mouseup 1");
  allow_double_clicks (FALSE);
}

void
ui_choose (const char *tooltip, const char *text)
{
  GtkDropDown *chooser = ui_find_by_tooltip (tooltip);
  GtkStringList *list = GTK_STRING_LIST (gtk_drop_down_get_model (chooser));
  guint position = 0;

  for (; g_strcmp0 (gtk_string_list_get_string (list, position), text) != 0; position++)
    if (gtk_string_list_get_string (list, position) == NULL)
      g_error ("\"%s\" does not offer \"%s\"", tooltip, text);

  gtk_drop_down_set_selected (chooser, position);
  ui_settle ();
}

UiRuns
ui_write_runs (guint first_slow, guint end_slow)
{
  UiRuns runs = { g_dir_make_tmp (NULL, NULL) };

  for (guint i = 0; i < UI_N_RUNS; i++)
    {
      g_autofree char *name = g_strdup_printf ("run%u.folded", i + 5);
      g_autofree char *text = g_strdup_printf ("main;solve %u\nmain;read 20000\nmain;write 10000\n",
                                               i >= first_slow && i < end_slow ? 30000 : 10000);

      runs.files[i] = g_file_new_build_filename (runs.folder, name, NULL);
      g_assert_true (g_file_set_contents (g_file_peek_path (runs.files[i]), text, -1, NULL));
    }
  return runs;
}

void
ui_remove_runs (UiRuns *runs)
{
  for (guint i = 0; i < UI_N_RUNS; i++)
    {
      g_file_delete (runs->files[i], NULL, NULL);
      g_object_unref (runs->files[i]);
    }
  g_rmdir (runs->folder);
  g_free (runs->folder);
}
