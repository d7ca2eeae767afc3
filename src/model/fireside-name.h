/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-path.h"

/* Prepares names for display. Names are untrusted, and can be very long. Each function returns a
 * new string, and any thread may call it. */

/* Returns @text with anything that a terminal or a text layout would act on, such as escape codes,
 * line breaks and overrides of direction, replaced by a visible character. */
char *fireside_make_printable (const char *text);

/* Returns @name made printable, and cut to a length that a label or a tooltip can bear. */
char *fireside_name_limit (const char *name);

/* Works like fireside_name_limit(), and also folds the template and argument lists of a long name
 * to "<…>" and "(…)". */
char *fireside_name_fold (const char *name);

/* Returns the name that all instances of a template or a generic function share, such as
 * "max<…>(…)" for "int max<int>(int, int)"; or NULL if @name is no instance. It is not made
 * printable. */
char *fireside_name_get_template (const char *name);

/* Works like fireside_name_fold(), and also removes the folders of any paths in @text. */
char *fireside_name_shorten (const char *text);

/* Returns the last @n_parts of a shortened name, such as "vector<…>::push_back" or "HashMap.get",
 * without its return type and arguments. */
char *fireside_name_get_tail (const char *short_name, guint n_parts);

/* Returns @name made printable and broken into a few lines that fit a tooltip. */
char *fireside_name_wrap (const char *name);

/* Returns @name made printable, with an ellipsis for its middle if it has more than
 * @max_characters. */
char *fireside_name_abridge (const char *name, guint max_characters);
