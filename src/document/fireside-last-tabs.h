/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "document/fireside-document.h"

/* The tabs that were open when the window was closed, in a file of the user's state folder. A tab
 * is a GVariant that names its files and holds its investigation. Main thread only. */

/* Returns NULL for a document that could not be read again, such as one of pasted text. @state is
 * NULL unless it has loaded. */
GVariant *fireside_describe_tab (FiresideDocument *document, const FiresideViewState *state);

/* Starts a document that is as @tab describes, or returns NULL if that is damaged. */
FiresideDocument *fireside_reopen_tab (GVariant *tab);

/* Replaces what is stored with an array of tabs, of which one is @selected. */
gboolean fireside_last_tabs_store (GPtrArray *tabs, guint selected, GError **error);

/* Returns the array, which is empty if nothing is stored. */
GPtrArray *fireside_last_tabs_load (guint *selected);

void fireside_last_tabs_forget (void);
