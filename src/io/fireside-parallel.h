/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "io/fireside-input.h"

/* Reads a line format with stacks on several threads. The input is cut into blocks of whole
 * records; each thread parses blocks into builders of its own, which are merged in the order of
 * the file. The result is the same for any number of threads, as long as a parser remembers
 * nothing from one block to the next but caches. */

/* One block, as a parser walks it. */
typedef struct
{
  FiresideSpan unread;
  gint64 n_read;
  gint64 n_skipped;
  gint64 first_skipped;
} FiresideBlock;

typedef struct
{
  /* Returns whether a block may start at @line. NULL if every line is a record. */
  gboolean (*starts_record) (FiresideSpan line, gconstpointer layout);

  /* Makes one thread's parser. @runs has a builder for each run, and outlives it. */
  gpointer (*parser_new) (FiresideBuilder *const *runs, gconstpointer layout);
  void (*parser_free) (gpointer parser);
  void (*parse) (gpointer parser, FiresideBlock *block);
} FiresideLineFormat;

/* Reads all of @input into @runs. @layout is whatever the reader has learnt from the head. */
void fireside_read_in_parallel (FiresideInput *input,
                                const FiresideLineFormat *format,
                                gconstpointer layout,
                                FiresideBuilder *const *runs,
                                guint n_runs);

/* For a format whose lines depend on all before them. Other threads read and unpack the next blocks
 * while one parses. @parse is called from any of them, but for one block at a time and in order. */
void fireside_read_in_order (FiresideInput *input,
                             void (*parse) (gpointer reader, FiresideBlock *block),
                             gpointer reader);

static inline gboolean
fireside_block_next_line (FiresideBlock *block, FiresideSpan *line)
{
  if (!fireside_span_next (&block->unread, '\n', line))
    return FALSE;
  block->n_read++;
  return TRUE;
}

/* Counts the current line as not understood. */
static inline void
fireside_block_skip_line (FiresideBlock *block)
{
  if (block->n_skipped++ == 0)
    block->first_skipped = block->n_read;
}
