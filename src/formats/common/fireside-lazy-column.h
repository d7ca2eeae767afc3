/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-builder.h"

/* A column of numbers that a profile gets only once a cell of it is known. It spares a reader
 * looking the column up for every row. A reader fills in the first three fields, and uses the
 * column with one builder, on that builder's thread. */
typedef struct
{
  const char *id;
  const char *title;
  FiresideColumnType type;

  gboolean is_added;
  guint32 column;
} FiresideLazyColumn;

/* Sets the cell of @function, unless @number is NaN. */
static inline void
fireside_lazy_column_set (FiresideLazyColumn *self,
                          FiresideBuilder *builder,
                          guint32 function,
                          double number)
{
  if (isnan (number))
    return;

  if (!self->is_added)
    self->column = fireside_builder_add_column (builder, self->id, self->title, self->type);
  self->is_added = TRUE;
  fireside_builder_set_number (builder, self->column, function, number);
}
