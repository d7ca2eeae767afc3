/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The tests' displays are virtual, so they can use no GPU, whatever the machine has. GTK starts
 * once in a process, so each test has its own. */

#include "ui/shell/fireside-renderer.h"

static void
start_gtk (void)
{
  fireside_prepare_renderer ();
  gtk_init ();
  fireside_choose_renderer (gdk_display_get_default ());
}

static gboolean
animates (void)
{
  gboolean is_on;

  g_object_get (gtk_settings_get_default (), "gtk-enable-animations", &is_on, NULL);
  return is_on;
}

static void
assert_draws_with_cairo (void)
{
  GtkWidget *window = gtk_window_new ();

  gtk_widget_realize (window);
  g_assert_cmpstr (G_OBJECT_TYPE_NAME (gtk_native_get_renderer (GTK_NATIVE (window))), ==,
                   "GskCairoRenderer");
  g_assert_false (animates ());
  gtk_window_destroy (GTK_WINDOW (window));
}

static void
test_default (void)
{
  start_gtk ();
  assert_draws_with_cairo ();

  /* A recorded program would inherit these. */
  g_assert_null (g_getenv ("GDK_DEBUG"));
  g_assert_null (g_getenv ("GDK_DISABLE"));
  g_assert_null (g_getenv ("GSK_RENDERER"));
}

/* With these variables taken, OpenGL is loaded, as it is where there is a device. */
static void
test_emulated (void)
{
  g_setenv ("GDK_DEBUG", "", TRUE);
  g_setenv ("GDK_DISABLE", "", TRUE);
  start_gtk ();
  assert_draws_with_cairo ();
  g_assert_cmpstr (g_getenv ("GDK_DEBUG"), ==, "");
}

static void
test_overruled (void)
{
  g_setenv ("GSK_RENDERER", "opengl", TRUE);
  start_gtk ();
  g_assert_null (g_object_get_data (G_OBJECT (gdk_display_get_default ()), "gsk-renderer"));
  g_assert_true (animates ());
}

static void
run_apart (gconstpointer test)
{
  if (g_strcmp0 (g_getenv ("GDK_BACKEND"), "x11") != 0
      && g_file_test ("/dev/dri", G_FILE_TEST_EXISTS))
    {
      g_test_skip ("A Wayland client may use this machine’s GPU");
    }
  else if (g_test_subprocess ())
    {
      ((GTestFunc) test) ();
    }
  else
    {
      g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
      g_test_trap_assert_passed ();
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_unsetenv ("GDK_DEBUG");
  g_unsetenv ("GDK_DISABLE");
  g_unsetenv ("GSK_RENDERER");
  g_test_add_data_func ("/renderer/default", test_default, run_apart);
  g_test_add_data_func ("/renderer/overruled", test_overruled, run_apart);
  if (g_strcmp0 (g_getenv ("GDK_BACKEND"), "x11") == 0)
    g_test_add_data_func ("/renderer/emulated", test_emulated, run_apart);
  return g_test_run ();
}
