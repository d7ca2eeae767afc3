/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "formats/common/fireside-printed-table.h"

/* Reads printed tables that have a row for each function, or for each node of a call tree, from a
 * description of their columns. Each table is a run. Call it on the input's thread. */

/* The columns of one metric, of which a table needs either. */
typedef struct
{
  const char *metric;
  const char *unit; /* of bare numbers: "s", "%", or "" for a count */
  const char *self;
  const char *total;
  gboolean counts_samples;
} FiresideCostColumns;

/* All but the heading, the name and the costs may be NULL. */
typedef struct
{
  FiresideHeading heading;

  /* These are the titles of columns. */
  const char *name;
  const char *indented_name; /* the name's title in a table where its blanks give the depth */
  const char *level;         /* the depth as a number, where 0 is no function */
  const char *full_name;     /* the name with its parameters */
  const char *module;
  const char *file;
  const char *calls;

  /* These are texts in cells. */
  const char *root;     /* the name of a first row that is no function */
  const char *others;   /* the name of a row that stands for all that is not listed */
  const char *unknown;  /* a module or a file that is none */
  const char *nameless; /* how the name of a function without a symbol starts */

  /* The first entry that a table has for a metric is used, and its first metric is the default. The
   * list ends in one without a metric. */
  const FiresideCostColumns *costs;
} FiresideCostTable;

gboolean fireside_cost_table_read (const FiresideCostTable *layout,
                                   FiresideInput *input,
                                   GError **error);
