/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gio/gio.h>

#include "model/fireside-profile.h"

/* Writes the content of a .fireside file, which docs/saved-files.md describes. Any thread may
 * call. */

/* @profiles holds at least one FiresideProfile. Loading the result gives them back in that order,
 * with their own names, file names and formats. @investigation may be NULL; it is stored as it is,
 * and comes back from fireside_profile_get_investigation(). Unless it @keeps_private, the file has
 * no folders, hosts or command lines. */
GBytes *fireside_save_runs (GPtrArray *profiles,
                            GBytes *investigation,
                            gboolean keeps_private,
                            GCancellable *cancellable,
                            GError **error);

/* Returns the last part of what a module's or a file's @path becomes without keeps_private, which
 * is all that targets and named stacks go by. Stand-ins for folders may come before it. A
 * function's name becomes fireside_function_get_public_name(), and other text goes through
 * fireside_remove_folders(). */
char *fireside_get_saved_place (const char *path);
