/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/shell/fireside-renderer.h"

#include <epoxy/gl.h>
#include <glob.h>

/* The variable that has been set to keep GTK from loading a graphics driver, or NULL. */
static const char *borrowed_variable;

static gboolean
exists (const char *pattern)
{
  glob_t paths;
  gboolean is_found = glob (pattern, GLOB_BRACE | GLOB_NOSORT, NULL, &paths) == 0;

  globfree (&paths);
  return is_found;
}

/* Loading Mesa only to learn that it has no GPU would take a third of the start. The devices are
 * those of DRM, of Nvidia's driver and of WSL. */
void
fireside_prepare_renderer (void)
{
  gboolean is_old = gtk_check_version (4, 16, 0) != NULL;
  const char *variable = is_old ? "GDK_DEBUG" : "GDK_DISABLE";

  if (g_getenv ("GSK_RENDERER") != NULL || g_getenv (variable) != NULL
      || exists ("/dev/{dri/renderD*,nvidiactl,dxg}"))
    return;

  g_setenv (variable, is_old ? "gl-disable,vulkan-disable" : "gl,vulkan", TRUE);
  borrowed_variable = variable;
}

/* A device does not prove that @display can use it: an X server may be remote or virtual, and so
 * may the device. On any other desktop, asking would only make GTK load OpenGL beside Vulkan. */
static gboolean
emulates_opengl (GdkDisplay *display)
{
  g_autoptr (GdkGLContext) context = NULL;
  const char *name;
  gboolean is_emulated;

  if (!g_str_equal (G_OBJECT_TYPE_NAME (display), "GdkX11Display")
      && !exists ("/sys/module/{virtio_gpu,vmwgfx}"))
    return FALSE;

  context = gdk_display_create_gl_context (display, NULL);
  if (context == NULL || !gdk_gl_context_realize (context, NULL))
    return TRUE;

  gdk_gl_context_make_current (context);
  name = (const char *) glGetString (GL_RENDERER);
  is_emulated =
      name == NULL || strstr (name, "llvmpipe") != NULL || strstr (name, "softpipe") != NULL;
  gdk_gl_context_clear_current ();
  return is_emulated;
}

void
fireside_choose_renderer (GdkDisplay *display)
{
  /* The programs that Fireside records must not inherit the variable. */
  if (borrowed_variable != NULL)
    g_unsetenv (g_steal_pointer (&borrowed_variable));
  else if (g_getenv ("GSK_RENDERER") != NULL || !emulates_opengl (display))
    return;

  /* GSK looks here before it looks at GSK_RENDERER, which threads make it too late to set. */
  g_object_set_data (G_OBJECT (display), "gsk-renderer", "cairo");
  g_object_set (gtk_settings_get_for_display (display), "gtk-enable-animations", FALSE, NULL);
}
