/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-profile.h"

/* Adds up runs into one profile, of which each becomes a member; see fireside-profile.h. The runs
 * come one by one and need not stay, so thousands fit. The sum has the metrics that all of them
 * have. It belongs to one thread at a time. */
typedef struct _FiresideSum FiresideSum;

/* Every run must have the metric called @metric, or for NULL the first run's default. */
FiresideSum *fireside_sum_new (FiresideSumKind kind, const char *metric);
void fireside_sum_free (FiresideSum *self);

/* The member is named after the file at @path, with as many folders as tell it from the others; or
 * with no @path, after the run. Fails with FIRESIDE_ERROR_QUERY, and names both runs, if this one
 * measures something else than the first. The sum can then only be freed. */
gboolean fireside_sum_add (FiresideSum *self,
                           FiresideProfile *run,
                           const char *path,
                           GError **error);

void fireside_sum_add_note (FiresideSum *self, const char *note);

/* Returns the sum of at least one run, after which it can only be freed. If it @sorts, its members
 * are in natural order of their names, with "run-9" before "run-10". Without a @name, it is named
 * for the number of its members. */
FiresideProfile *fireside_sum_finish (FiresideSum *self,
                                      const char *name,
                                      gboolean sorts,
                                      GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideSum, fireside_sum_free)
