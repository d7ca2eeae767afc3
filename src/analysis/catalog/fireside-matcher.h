/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "base/fireside-string-pool.h"
#include "model/fireside-profile.h"

/* A matcher decides which functions of several runs are the same one. The runs come one by one, and
 * need not stay. It belongs to one thread. */
typedef struct _FiresideMatcher FiresideMatcher;

/* The matcher goes by what all of @runs record of their functions. It adds their matched names to
 * @names, which must outlive it. */
FiresideMatcher *fireside_matcher_new (FiresideProfile *const *runs,
                                       guint n_runs,
                                       FiresideStringPool *names,
                                       gboolean merges_templates);
void fireside_matcher_free (FiresideMatcher *self);

/* Returns a new array with an entry for each function of @run. Functions that match have the same
 * entry, and entries count up from 0. @names, if given, is set to a new array with the id of each
 * function's matched name. Saying that a run @is_last saves memory. */
guint32 *fireside_matcher_add_run (FiresideMatcher *self,
                                   FiresideProfile *run,
                                   gboolean is_last,
                                   guint32 **names);

guint fireside_matcher_get_n_entries (FiresideMatcher *self);

/* Returns how many entries were matched although their module differs. */
guint fireside_matcher_get_n_moved (FiresideMatcher *self);
