/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "base/fireside-string-pool.h"
#include "model/fireside-profile.h"

/* Matches the functions of several runs, and describes each match. Any thread may call. */

/* The caller makes and owns the containers. The array of entries must zero its new elements. */
typedef struct
{
  FiresideStringPool *names; /* keeps the names of the entries */

  /* A FiresideFunction for each matched function. It has its matched name, and otherwise describes
   * the function in the last run that has it. */
  GArray *entries;
  GPtrArray *entries_of_runs; /* for each run, the entry of each of its functions */
  GHashTable *former_names;   /* by entry, the different name that an earlier run had for it */
  guint n_moved;              /* how many entries were matched although their module differs */
  gboolean merges_templates;  /* set by the caller: all instances of a template are one function */
} FiresideMatching;

/* Fills in an empty matching by names, places and signatures. */
void fireside_match_functions (GPtrArray *profiles, FiresideMatching *matching);

/* Notes that @entry, which was called @former, is now called @name. Both are in the pool. */
void fireside_matching_rename (FiresideMatching *self,
                               guint32 entry,
                               const char *former,
                               const char *name);
