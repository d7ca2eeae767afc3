/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gio/gio.h>

#include "analysis/query/fireside-metric-choice.h"

/* The runs of one analysis, and the scale that they share. The analysis owns the set, which never
 * changes once the analysis is made. The fields may be read directly. */
typedef struct
{
  GPtrArray *profiles; /* those that were given, or their batches */
  FiresideRun *runs;
  guint n_runs;
  FiresideLikeness likeness;
  gboolean by_share;

  /*< private >*/
  GStrv names;
  GPtrArray *given; /* the profiles, and the query, that the set was made for */
  FiresideQuery *query;
} FiresideRunSet;

/* Makes a run for each profile or batch, with its name, metric and side. The batches of an @earlier
 * set, which may be NULL, are used again if they suit. Fails with FIRESIDE_ERROR_QUERY if a profile
 * cannot answer the query. */
gboolean fireside_run_set_init (FiresideRunSet *self,
                                GPtrArray *profiles,
                                const FiresideQuery *query,
                                const FiresideRunSet *earlier,
                                GCancellable *cancellable,
                                GError **error);
void fireside_run_set_clear (FiresideRunSet *self);

/* Fails with FIRESIDE_ERROR_LIMIT if several runs, with their figures for @n_entries, take too much
 * memory together. */
gboolean fireside_run_set_check_memory (const FiresideRunSet *self,
                                        guint n_entries,
                                        GError **error);

/* Puts the runs on one scale, once their totals are known. */
void fireside_run_set_finish (FiresideRunSet *self);
