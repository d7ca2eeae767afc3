/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "base/fireside-index.h"
#include "formats/maqao/fireside-maqao-heading.h"
#include "io/fireside-input.h"

/* A function table, whichever layout it came from. A layout only cuts its input into rows of
 * cells, each a GPtrArray of trimmed strings, and the table works out what they mean. It belongs
 * to the reader's thread. */

typedef struct
{
  char *title; /* without the run's name */
  FiresideMaqaoField field;
  guint run; /* FIRESIDE_NONE if the column holds for all runs */
} FiresideMaqaoColumn;

typedef struct
{
  /* One block with the offset of each column's text in it, and then those texts. It is NULL if the
   * cells did not fit the heading. */
  guint32 *cells;
  gint64 line;       /* 0 if the layout has no lines */
  guint32 variant;   /* how many earlier rows have the same name and module */
  guint32 n_repeats; /* how many later rows do, if this is the first */
} FiresideMaqaoRow;

/* What a report says around a table. */
typedef struct
{
  char *title;
  char *thread;      /* "Thread #12", if the table is about one thread */
  GPtrArray *facts;  /* a translated label, its value, the next label, ... */
  double total_time; /* 0 if not stated */
  gboolean is_parallel;
  gboolean has_call_chains;
} FiresideMaqaoContext;

/* The fields are read-only, except for the context. */
typedef struct
{
  GArray *columns; /* FiresideMaqaoColumn */
  GPtrArray *runs; /* their names, which may be empty */
  GArray *rows;    /* FiresideMaqaoRow */
  guint name_column;
  guint module_column;
  char decimal_mark;
  FiresideMaqaoContext context;

  FiresideIndex namesakes; /* the first row of each name and module */
  gsize size;
} FiresideMaqaoTable;

/* Returns NULL unless @heading is that of a function table. */
FiresideMaqaoTable *fireside_maqao_table_new (GPtrArray *heading);
void fireside_maqao_table_free (FiresideMaqaoTable *self);
void fireside_maqao_context_clear (FiresideMaqaoContext *context);

/* If @cells are the second heading line of a comparison, gives each metric a column per run. */
gboolean fireside_maqao_table_split_runs (FiresideMaqaoTable *self, GPtrArray *cells);

/* Adds a row with a copy of @cells. NULL records a row that could not be read. Rows that
 * count the same time again, those of loops and totals, are dropped. Stops @input if the table
 * outgrows the memory limit. */
void fireside_maqao_table_add_row (FiresideMaqaoTable *self,
                                   FiresideInput *input,
                                   GPtrArray *cells,
                                   gint64 line);

/* Gives up on the last row, which turned out to be cut. */
void fireside_maqao_table_distrust_last_row (FiresideMaqaoTable *self);

/* Returns the column that holds @field for @run, or FIRESIDE_NONE. */
guint fireside_maqao_table_find (const FiresideMaqaoTable *self,
                                 FiresideMaqaoField field,
                                 guint run);

/* Reads a cell, once all rows are in. Gives NaN for "NA" and for an empty cell. */
gboolean fireside_maqao_table_parse_number (const FiresideMaqaoTable *self,
                                            const char *cell,
                                            double *number);

/* Returns a cell of @row, or an empty string for FIRESIDE_NONE. */
static inline const char *
fireside_maqao_row_get (const FiresideMaqaoRow *row, guint column)
{
  return column != FIRESIDE_NONE ? (const char *) row->cells + row->cells[column] : "";
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideMaqaoTable, fireside_maqao_table_free)
