/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib.h>

/* Names come from strangers, and can be very long. Any thread may call. Each function returns a
 * new string. */

/* @text with anything that a terminal or a text layout would act on, such as escape codes, line
 * breaks and overrides of direction, replaced by a visible character. */
char *fireside_make_printable (const char *text);

/* Printable, and cut to what a label or a tooltip can bear. */
char *fireside_name_limit (const char *name);

/* @text without the folders of the paths in it: "f (file.py:3)" for "f (/home/me/file.py:3)". Names
 * such as "java/lang/String" and "net/http.Get" are left as they are. */
char *fireside_remove_folders (const char *text);

/* Limited and without folders, with the template and argument lists of a long name folded to "<…>"
 * and "(…)". */
char *fireside_name_shorten (const char *name);

/* The last @n_parts of a shortened name, such as "vector<…>::push_back", without its return type
 * and arguments. */
char *fireside_name_get_tail (const char *short_name, guint n_parts);

/* Printable, and without its middle if it has more than @max_characters. */
char *fireside_name_abridge (const char *name, guint max_characters);
