/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

/* Without a GPU, GTK still draws with OpenGL, which Mesa then emulates: each frame keeps every core
 * busy, however little has changed. These functions have such a machine draw with Cairo, which
 * paints only what has changed, and without animations. They change nothing where there is a GPU,
 * or where the user has set GSK_RENDERER. Main thread only. */

/* Call this before GTK starts, and before any thread does, since it may set the environment. */
void fireside_prepare_renderer (void);

/* Call this once GTK has opened @display, before the first window. */
void fireside_choose_renderer (GdkDisplay *display);
