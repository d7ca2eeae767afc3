/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gio/gio.h>

#include "analysis/query/fireside-query.h"

/* An analysis has a cost for each of its runs in each frame and row. With many runs that have
 * little in common, that would grow with the square of their number. So the runs of each side are
 * then added up in a few *batches*, which stand in for them. A side's mean stays exact, and its
 * noise is judged by how much its batches differ. Any thread may call. */

/* Returns whether @profiles, an array of FiresideProfile, need batches. */
gboolean fireside_need_batches (GPtrArray *profiles);

/* Returns the batches, in the order of the runs. @query, whose names must be those of the runs, is
 * given the batches' names and sides. */
GPtrArray *fireside_make_batches (GPtrArray *profiles,
                                  FiresideQuery *query,
                                  GCancellable *cancellable,
                                  GError **error);

/* Returns how many runs @profile stands for, which is 1 unless it is a batch. */
guint fireside_count_batched (FiresideProfile *profile);
