/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-profile.h"

/* Shortens paths and URLs, whether alone or inside names. Labels and exports show a file's own
 * name, and never the folders, host, query or credentials around it. Any thread may call. */

/* Returns the part of @path after its last folder. */
const char *fireside_path_get_name (const char *path);

/* Returns the last part of @path as a new string, without a URL's query and credentials. */
char *fireside_path_get_label (const char *path);

/* Returns @text with each path and URL in it cut down to the name of its file: "f (file.py:3)" for
 * "f (/home/me/file.py:3)". Names such as "java/lang/String", "net/http.Get" and "GET /api/orders"
 * are no paths, and stay as they are. */
char *fireside_remove_folders (const char *text);

/* Applies fireside_remove_folders() to the name of @function. The function's file and module are
 * known to be paths, so they are shortened wherever the name quotes them. */
char *fireside_function_get_public_name (const FiresideFunction *function);

/* Returns whether @title may be a command line, which can hold anything, a password included. */
gboolean fireside_may_be_command_line (const char *title);

/* If @command has perf watch other processes for as long as a “sleep” takes, returns just the words
 * that show this, as in "… -a … sleep 5". Else returns NULL. */
char *fireside_find_watch_words (const char *command);

/* Returns a stand-in for the last folder of @path, such as "~3fa/", or NULL if it has none. It is a
 * digest of 12 bits: enough to tell net/util.py from db/util.py in any run, and too few to give the
 * name back. A stand-in stands for itself. Saved files hold these, so they can never change. */
char *fireside_path_get_folder_mark (const char *path);
