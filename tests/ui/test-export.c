/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "document/fireside-export-task.h"
#include "ui/shell/fireside-export-dialog.h"
#include "ui/shell/fireside-window.h"
#include "ui/ui-util.h"

static void
read_cb (GObject *clipboard, GAsyncResult *result, gpointer stream)
{
  *(GInputStream **) stream =
      gdk_clipboard_read_finish (GDK_CLIPBOARD (clipboard), result, NULL, NULL);
}

static void
spliced_cb (GObject *stream, GAsyncResult *result, gpointer data)
{
  g_assert_cmpint (g_output_stream_splice_finish (G_OUTPUT_STREAM (stream), result, NULL), >, 0);
}

/* As another program gets it: through the X server. Wayland offers the clipboard only to the
 * client that has the focus. */
static GBytes *
paste (const char *type)
{
  g_autoptr (GdkDisplay) display =
      g_object_ref (ui_is_under_weston () ? gdk_display_get_default () : gdk_display_open (NULL));
  g_autoptr (GOutputStream) copy = g_memory_output_stream_new_resizable ();
  GdkClipboard *clipboard = gdk_display_get_clipboard (display);
  g_autoptr (GInputStream) stream = NULL;
  GInputStream **result = &stream;

  test_wait_until (
      gdk_content_formats_contain_mime_type (gdk_clipboard_get_formats (clipboard), type));
  gdk_clipboard_read_async (clipboard, (const char *[]){ type, NULL }, G_PRIORITY_DEFAULT, NULL,
                            read_cb, result);
  test_wait_until (*result != NULL);

  g_output_stream_splice_async (copy, stream, G_OUTPUT_STREAM_SPLICE_CLOSE_TARGET,
                                G_PRIORITY_DEFAULT, NULL, spliced_cb, NULL);
  test_wait_until (g_output_stream_is_closed (copy));
  return g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (copy));
}

static char *
to_text (GBytes *taken)
{
  g_autoptr (GBytes) bytes = taken;
  GString *text =
      g_string_new_len (g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes));

  g_string_replace (text, "\r\n", "\n", 0);
  return g_string_free (text, FALSE);
}

static void
assert_holds (char *taken, const char *want)
{
  g_autofree char *text = taken;

  if (strstr (text, want) == NULL)
    g_error ("wanted\n%s\nin\n%s", want, text);
}

static char *
export_view (const FiresideExportKind *kind)
{
  g_autoptr (FiresideExport) export = fireside_tab_make_export (ui_find ("FiresideTab"));

  return to_text (fireside_export_write (export, kind, NULL, NULL));
}

static void
test_copy_picture (void)
{
  g_autofree char *cli =
      g_test_build_filename (G_TEST_BUILT, "..", "src", "cli", "fireside-cli", NULL);
  g_autoptr (GSubprocess) process =
      g_subprocess_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE, NULL, cli, "export",
                        test_get_fixture (TEST_SHOP), "--scale=2", "--to=png", "-o", "-", NULL);
  g_autoptr (GBytes) from_cli = NULL;
  g_autoptr (GBytes) copied = NULL;

  ui_send ("key ctrl+shift+c");
  assert_shows (ui_get_window (), "Picture copied");
  copied = paste ("image/png");

  g_assert_true (g_subprocess_communicate (process, NULL, NULL, &from_cli, NULL, NULL));
  g_assert_true (g_bytes_equal (copied, from_cli));
}

static void
test_copy_text (void)
{
  ui_send ("key Up Up Up ctrl+c");
  assert_shows (ui_get_window (), "Stack copied");
  assert_holds (to_text (paste ("text/plain;charset=utf-8")), "paint\nrender\nmain\n");

  ui_send ("key ctrl+3");
  ui_click_text (ui_find ("GtkColumnView"), "paint");
  ui_send ("key shift+Down ctrl+c");
  assert_holds (to_text (paste ("text/plain;charset=utf-8")),
                "Function\tSelf\tTotal\tModule\npaint\t450 (45.0%)\t450 "
                "(45.0%)\tlibdraw.so\ncopy\t250 (25.0%)\t250 (25.0%)\tlibc.so.6\n");

  ui_send ("key ctrl+shift+m");
  assert_holds (to_text (paste ("text/markdown")), "| `paint` | 450 (45.0%) |");
}

static void
test_as_it_stands (void)
{
  g_autofree char *zoomed = NULL;
  g_autofree char *tree = NULL;

  ui_send ("key Up Up Return");

  fireside_document_set_search (ui_get_document (), "cop");
  ui_settle ();

  zoomed = export_view (fireside_export_find_kind ("svg"));
  g_assert_nonnull (strstr (zoomed, "Zoomed in on render."));
  g_assert_nonnull (strstr (zoomed, "Search for “cop”: 25.0% matches"));
  g_assert_null (strstr (zoomed, "data-name=\"parse\""));

  fireside_document_set_search (ui_get_document (), "");
  ui_send ("key ctrl+2");
  tree = export_view (fireside_export_find_kind ("csv"));
  g_assert_nonnull (strstr (tree, "\n2,paint,450,450,"));
  g_assert_null (strstr (tree, "lex"));

  ui_send ("key ctrl+3");
  ui_click_text (ui_find ("GtkColumnView"), "Function");
  assert_holds (export_view (fireside_export_find_kind ("csv")),
                "module\ncopy,250,250,libc.so.6\nlex,");
}

static GtkWidget *
open_dialog (void)
{
  g_autoptr (GList) windows = NULL;

  gtk_widget_activate_action (ui_get_window (), "win.export", NULL);
  windows = gtk_window_list_toplevels ();
  for (GList *link = windows; link != NULL; link = link->next)
    if (FIRESIDE_IS_EXPORT_DIALOG (link->data))
      return link->data;
  g_assert_not_reached ();
}

static GdkPaintable *
get_preview (GtkWidget *dialog)
{
  GtkPicture *picture = ui_try_find (dialog, "GtkPicture");

  return picture != NULL ? gtk_picture_get_paintable (picture) : NULL;
}

static void
test_dialog (void)
{
  g_autoptr (GFileIOStream) stream = NULL;
  g_autoptr (GFile) file = g_file_new_tmp ("XXXXXX.svg", &stream, NULL);
  g_autoptr (GFile) input = g_file_new_for_path (test_get_fixture (TEST_SHOP));
  GtkWidget *dialog = open_dialog ();
  g_autoptr (GdkPaintable) first = NULL;

  test_wait_until (get_preview (dialog) != NULL);
  first = g_object_ref (get_preview (dialog));
  gtk_editable_set_text (ui_try_find (dialog, "AdwEntryRow"), "Before the fix");
  gtk_spin_button_set_value (ui_try_find (dialog, "GtkSpinButton"), 600);
  test_wait_until (gdk_paintable_get_intrinsic_width (get_preview (dialog)) == 1200);
  g_assert_cmpint (gdk_paintable_get_intrinsic_width (first), ==, 1800);

  fireside_export_dialog_save (FIRESIDE_EXPORT_DIALOG (dialog), input);
  assert_shows (dialog, "never replaces its input");

  fireside_export_dialog_save (FIRESIDE_EXPORT_DIALOG (dialog), file);
  assert_shows (ui_get_window (), "Saved");
  assert_holds (to_text (g_file_load_bytes (file, NULL, NULL, NULL)), "width=\"600\"");
  assert_holds (to_text (g_file_load_bytes (file, NULL, NULL, NULL)),
                "<title>Before the fix</title>");
  g_file_delete (file, NULL, NULL);
}

static void
test_web_page (void)
{
  g_autoptr (GFileIOStream) stream = NULL;
  g_autoptr (GFile) file = g_file_new_tmp ("XXXXXX.page", &stream, NULL);
  GtkWidget *dialog = open_dialog ();
  AdwComboRow *formats = ui_try_find (dialog, "AdwComboRow");
  GtkStringList *titles = GTK_STRING_LIST (adw_combo_row_get_model (formats));
  g_autoptr (GdkPaintable) first = NULL;
  guint position = 0;

  test_wait_until (get_preview (dialog) != NULL);
  first = g_object_ref (get_preview (dialog));
  while (!g_str_equal (gtk_string_list_get_string (titles, position), "Web Page"))
    position++;
  adw_combo_row_set_selected (formats, position);
  test_wait_until (get_preview (dialog) != first);

  fireside_export_dialog_save (FIRESIDE_EXPORT_DIALOG (dialog), file);
  assert_shows (ui_get_window (), "Saved");
  assert_holds (to_text (g_file_load_bytes (file, NULL, NULL, NULL)), "<section id=\"flames\">");
  g_file_delete (file, NULL, NULL);
}

static void
test_close_while_exporting (void)
{
  GtkWidget *dialog = open_dialog ();
  GWeakRef watch;

  g_weak_ref_init (&watch, dialog);
  gtk_window_close (GTK_WINDOW (dialog));
  test_wait_for_finalize (&watch);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  ui_init ();
  ui_add_test ("/export/web-page", TEST_SHOP, test_web_page);
  ui_add_test ("/export/copy-picture", TEST_SHOP, test_copy_picture);
  ui_add_test ("/export/copy-text", TEST_SHOP, test_copy_text);
  ui_add_test ("/export/as-it-stands", TEST_SHOP, test_as_it_stands);
  ui_add_test ("/export/dialog", TEST_SHOP, test_dialog);
  ui_add_test ("/export/close-while-exporting", TEST_SHOP, test_close_while_exporting);
  return g_test_run ();
}
