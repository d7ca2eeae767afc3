/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/catalog/fireside-run.h"
#include "analysis/query/fireside-query.h"

/* Finds a metric in each run such that they can be compared. Any thread may call. */

/* How far the metrics of two runs measure the same thing, from best to worst. */
typedef enum
{
  FIRESIDE_ALIKE,
  FIRESIDE_PERHAPS_ALIKE, /* one metric does not say what it counts, or at what rate */
  FIRESIDE_UNLIKE,
} FiresideLikeness;

/* Returns whether two metrics count the same event in the same unit, at whatever rate. */
gboolean fireside_are_same_event (const FiresideMetric *a, const FiresideMetric *b);

/* Sets the metric of each of @runs, whose profiles and names must be set. @name is a metric of the
 * last run, or NULL for the default; each other run takes its metric that is most like that one.
 * Fails with FIRESIDE_ERROR_QUERY if a run has nothing to stand for @name. */
gboolean fireside_choose_metrics (
    FiresideRun *runs, guint n_runs, const char *name, FiresideLikeness *likeness, GError **error);

/* Returns how many samples of @reference one sample of @metric is worth; 1 unless both count
 * samples and their rates differ. */
double fireside_get_rate_factor (const FiresideMetric *metric, const FiresideMetric *reference);

/* Finds the metrics of these two events, where both were counted in the same code. */
gboolean fireside_find_instructions_and_cycles (FiresideProfile *profile,
                                                const FiresideMetric **instructions,
                                                const FiresideMetric **cycles);
