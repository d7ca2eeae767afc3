/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "formats/common/fireside-units.h"
#include "io/fireside-input.h"

/* Finds tables amid other text, and cuts their rows into cells: by the delimiter that the heading
 * has, by the runs of dashes under it, or else wherever two blanks meet. Rows that are damaged
 * count as skipped lines. It belongs to the input's thread. */
typedef struct _FiresidePrintedTable FiresidePrintedTable;

/* What a format's headings look like. Here and below, "A|B" names a column that has either title,
 * and a unit in brackets may follow a title. */
typedef struct
{
  const char *first;   /* the title of the first column */
  const char *figures; /* the title of a column that must be there too */
  const char *group;   /* a first column that only the first row of a group fills; or NULL */
  const char *glue;    /* the end of a message that may share the heading's line; or NULL */
} FiresideHeading;

typedef enum
{
  FIRESIDE_TABLE_END,
  FIRESIDE_TABLE_TEXT, /* a line that is no part of a table */
  FIRESIDE_TABLE_HEADING,
  FIRESIDE_TABLE_ROW,
} FiresideTablePart;

/* Returns whether @head has such a heading with a row under it. */
gboolean fireside_printed_table_recognize (const FiresideHead *head,
                                           const FiresideHeading *heading);

/* Both arguments must outlive the table. */
FiresidePrintedTable *fireside_printed_table_new (FiresideInput *input,
                                                  const FiresideHeading *heading);
void fireside_printed_table_free (FiresidePrintedTable *self);

/* Moves to the next part. Its @line and its cells are valid until the next call. */
FiresideTablePart fireside_printed_table_next (FiresidePrintedTable *self, FiresideSpan *line);

/* Returns the column under the last heading, or FIRESIDE_NONE, as it does if @titles is NULL. */
guint32 fireside_printed_table_find (FiresidePrintedTable *self, const char *titles);

/* Returns a cell of the row without its quotes and blanks. That of FIRESIDE_NONE is empty. */
FiresideSpan fireside_printed_table_get_text (FiresidePrintedTable *self, guint32 column);

/* Parses a cell of the row, which may have a decimal comma. A bare number is in the unit that the
 * heading gives, or else in @unit, which is "" for a count. */
gboolean fireside_printed_table_get_figure (FiresidePrintedTable *self,
                                            guint32 column,
                                            const char *unit,
                                            FiresideFigure *figure);

/* Returns how many blanks stand before the row's first text, on either side of a quote. */
guint fireside_printed_table_get_indentation (FiresidePrintedTable *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresidePrintedTable, fireside_printed_table_free)
