/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "render/fireside-sheet.h"

/* Columns of text, lined up for a terminal. It belongs to one thread. */
typedef struct _FiresideTextTable FiresideTextTable;

FiresideTextTable *fireside_text_table_new (void);
void fireside_text_table_free (FiresideTextTable *self);

/* Add all columns first, and then the cells, row by row. Cells are taken, and must be printable;
 * NULL is an empty one. */
void fireside_text_table_add_column (FiresideTextTable *self,
                                     const char *title,
                                     gboolean align_right);
void fireside_text_table_add_cell (FiresideTextTable *self, char *text);

/* The columns of @sheet, with the name last because it can be any length. */
FiresideTextTable *fireside_text_table_new_for_sheet (FiresideSheet *sheet);

/* Adds a row of that sheet, with its name indented to @depth and followed by @suffix. */
void fireside_text_table_add_row (
    FiresideTextTable *self, FiresideSheet *sheet, guint32 row, guint depth, const char *suffix);

char *fireside_text_table_to_string (FiresideTextTable *self);

/* Writes the same to standard output, a line at a time. */
void fireside_text_table_print (FiresideTextTable *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideTextTable, fireside_text_table_free)
