/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

/* The desktop's list of recent files, as far as Fireside has opened them. */

/* Whether the desktop keeps a history of files. */
gboolean fireside_recent_is_enabled (void);

void fireside_recent_add (GFile *file);

/* Remembers that these GFile were compared, unless the desktop keeps no history of files. */
void fireside_recent_add_comparison (GPtrArray *files);

/* Each returns the latest few that still exist, as a GStrv of URIs for each. */
GPtrArray *fireside_recent_list_files (void);
GPtrArray *fireside_recent_list_comparisons (void);

/* A menu of the latest few, whose items activate @action with the file's URI. */
GMenuModel *fireside_recent_make_menu (const char *action);

/* @text as the label of a menu item, where "_" would mark a mnemonic. */
char *fireside_make_menu_label (const char *text);
