/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/compare/fireside-gate.h"
#include "analysis/fireside-analysis.h"

/* How the cost goes through a series of runs, and where it changes; see docs/many-runs.md. It never
 * changes, and any thread may read it and its fields. */

#define FIRESIDE_MIN_SERIES 3
#define FIRESIDE_MAX_BANDS 7

/* A change from one run to the next, or a slow one over many. */
typedef struct
{
  gboolean is_creep;
  FiresideExtent runs; /* a creep goes through these; a step comes before the first */
  double ratio;        /* of the totals */
  FiresideVerdict verdict;

  /* The runs before it against those after it; or the start of a creep against its end. */
  FiresideAnalysis *analysis;
  GPtrArray *sides[2]; /* their FiresideProfile, by FiresideSide */
} FiresideStep;

/* Costs are in base units, and NaN if unknown. */
typedef struct
{
  guint n_runs;
  GPtrArray *names;
  GPtrArray *short_names;
  double *totals;
  guint8 *is_judged; /* a run is not if it is cut off or has no cost */

  /* The costliest functions, with the self cost of each in each run. */
  guint n_bands;
  guint32 band_entries[FIRESIDE_MAX_BANDS];
  double *bands[FIRESIDE_MAX_BANDS];

  GArray *steps; /* FiresideStep, in the order of the runs */
} FiresideTrend;

/* Whether @analysis is of one series with enough runs. */
gboolean fireside_has_trend (FiresideAnalysis *analysis);

/* Returns the trend of such an analysis, which owns it. The first call takes time. Fails with
 * FIRESIDE_ERROR_QUERY where the runs cannot be told apart under the query. */
const FiresideTrend *fireside_get_trend (FiresideAnalysis *analysis,
                                         GCancellable *cancellable,
                                         GError **error);

/* Returns the step that matters most, which is the largest for the worse if there is one; or NULL.
 */
const FiresideStep *fireside_trend_get_main_step (const FiresideTrend *self);

/* Returns the last step if it is among the @n_newest runs, or NULL. */
const FiresideStep *fireside_trend_find_new_step (const FiresideTrend *self, guint n_newest);

static inline const FiresideStep *
fireside_trend_get_step (const FiresideTrend *self, guint index)
{
  return &g_array_index (self->steps, FiresideStep, index);
}
