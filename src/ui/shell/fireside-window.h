/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ui/shell/fireside-tab.h"

/* The header bar and the tabs, or the start page while there are none. */
#define FIRESIDE_TYPE_WINDOW (fireside_window_get_type ())
G_DECLARE_FINAL_TYPE (FiresideWindow, fireside_window, FIRESIDE, WINDOW, AdwApplicationWindow)

FiresideWindow *fireside_window_new (GtkApplication *application);

/* Adds a tab and selects it. The window owns the tab. */
FiresideTab *fireside_window_add_document (FiresideWindow *self, FiresideDocument *document);

/* Adds a tab for each FiresideDocument, on @view unless that is NULL. If there are several, a toast
 * offers to compare them or to add them up. */
void fireside_window_add_documents (FiresideWindow *self,
                                    GPtrArray *documents,
                                    const FiresideView *view);
void fireside_window_open_files (FiresideWindow *self, GFile **files, guint n_files);

/* Saves the selected tab, which must have loaded, and tells how that went. */
void fireside_window_save (FiresideWindow *self, GFile *file, gboolean keeps_private);

/* The selected tab, or NULL. */
FiresideTab *fireside_window_get_tab (FiresideWindow *self);

/* Shows @message, which is plain text, in a toast. */
void fireside_window_tell (FiresideWindow *self, const char *message);
