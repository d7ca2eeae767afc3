/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

#include "document/fireside-document.h"

/* Appends to @menu the submenus that choose further columns of the table, if the run has any, and
 * puts their actions on @widget. They show the columns as they are now, so call this again for each
 * new sheet. Only the main thread may call. */
void fireside_column_menu_append (GMenu *menu, GtkWidget *widget, FiresideDocument *document);
