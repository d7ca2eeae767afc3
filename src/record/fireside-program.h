/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gio/gio.h>

/* Finds out what a typed command would run, without running anything. Any thread may call. */

/* Splits @text into words as a shell would. Text that needs a shell, for a pipe, a redirection, a
 * variable or a pattern, becomes "sh", "-c" and the text. */
GStrv fireside_split_command (const char *text, GError **error);

/* Returns @argv as it is really run in @folder, which may be NULL: leading "env" and NAME=VALUE
 * words move into @environment, and a script follows its interpreter. The path of the first word is
 * returned in @program, unless that is NULL. */
GStrv fireside_resolve_command (const char *const *argv,
                                const char *folder,
                                GStrv *environment,
                                char **program,
                                GError **error);

/* Returns how to install @tool from the Debian @package, or NULL if it is installed. */
char *fireside_find_missing_tool (const char *tool, const char *package);
