/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "document/fireside-run-list.h"
#include "views/fireside-view-state.h"

/* An *investigation* is what the user has made of some runs: their names and sides, and the view
 * state. Its bytes are a stored format, which docs/saved-files.md describes. Any thread may call.
 */

#define FIRESIDE_SAVED_EXTENSION "fireside"

/* Whether @name ends as that of a saved file does. */
gboolean fireside_is_name_of_saved_file (const char *name);

GBytes *fireside_investigation_write (const FiresideRunList *run_list,
                                      const FiresideViewState *state,
                                      gboolean keeps_private);

/* Returns the view state in @bytes, or NULL if they are no investigation of as many runs as
 * @run_list has. The runs get their names and sides. */
FiresideViewState *fireside_investigation_read (GBytes *bytes, FiresideRunList *run_list);

/* The investigation of the one saved file that all of @run_list came from, or NULL. */
GBytes *fireside_investigation_find (const FiresideRunList *run_list);

/* Returns the bytes of a saved file with the runs and their investigation. It blocks. */
GBytes *fireside_investigation_save (const FiresideRunList *run_list,
                                     const FiresideViewState *state,
                                     gboolean keeps_private,
                                     GCancellable *cancellable,
                                     GError **error);

/* A variant of type "a{sv}" as stored bytes, which are in normal form and little-endian. The first
 * takes a floating @variant. The second returns NULL for any other bytes. */
GBytes *fireside_store_variant (GVariant *variant);
GVariant *fireside_load_variant (GBytes *bytes);
