/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gio/gio.h>

#include "render/fireside-sheet.h"

/* The rows of a sheet as a GListModel. Nothing is stored for a row until it is asked for, and its
 * item is then a thin handle on a position. Main thread only. */

#define FIRESIDE_TYPE_SHEET_ROW (fireside_sheet_row_get_type ())
G_DECLARE_FINAL_TYPE (FiresideSheetRow, fireside_sheet_row, FIRESIDE, SHEET_ROW, GObject)

#define FIRESIDE_TYPE_ROW_LIST (fireside_row_list_get_type ())
G_DECLARE_FINAL_TYPE (FiresideRowList, fireside_row_list, FIRESIDE, ROW_LIST, GObject)

FiresideSheet *fireside_sheet_row_get_sheet (FiresideSheetRow *self);

/* An entry in a table, a node in a tree. */
guint32 fireside_sheet_row_get_id (FiresideSheetRow *self);

FiresideRowList *fireside_row_list_new_for_entries (FiresideSheet *table, GArray *entries);

/* For a table. Only rows that come or go at the end are announced. The others now stand for other
 * entries, and must be read again. */
void fireside_row_list_set_entries (FiresideRowList *self, FiresideSheet *table, GArray *entries);

/* Takes no time: a lazy graph works the children out only when the list is first read. */
FiresideRowList *fireside_row_list_new_for_children (FiresideSheet *tree, guint32 node);
