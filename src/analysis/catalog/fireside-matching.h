/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "base/fireside-string-pool.h"
#include "model/fireside-profile.h"

/* Decides which functions of several runs are the same one. Any thread may call. */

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

/* A matcher does the same for runs that come one by one, and need not stay. It goes by what @first
 * records of its functions, and belongs to one thread. */
typedef struct _FiresideMatcher FiresideMatcher;

FiresideMatcher *fireside_matcher_new (FiresideProfile *first);
void fireside_matcher_free (FiresideMatcher *self);

/* Returns a new array with a number for each function of @run. Functions that match have the same
 * number, and numbers count up from 0. */
guint32 *fireside_matcher_add_run (FiresideMatcher *self, FiresideProfile *run);

/* Notes that @entry, which was called @former, is now called @name. Both are in the pool. */
void fireside_matching_rename (FiresideMatching *self,
                               guint32 entry,
                               const char *former,
                               const char *name);
