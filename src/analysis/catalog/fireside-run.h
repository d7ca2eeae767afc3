/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-profile.h"

/* A run is a profile's part in an analysis. The analysis owns its runs. */

typedef enum
{
  FIRESIDE_SIDE_NEW, /* also the side of a run that is shown alone */
  FIRESIDE_SIDE_BASE,
  FIRESIDE_SIDE_NEITHER,
} FiresideSide;

/* The most runs of an analysis. More are put in batches; see fireside-batches.h. */
#define FIRESIDE_MAX_RUNS 256

/* How far a run's number of samples can be trusted. Outside comparisons it is always stated. */
typedef enum
{
  FIRESIDE_COUNTS_STATED,
  FIRESIDE_COUNTS_ESTIMATED, /* worked out from the grain of the metric */
  FIRESIDE_COUNTS_ASSUMED,   /* the weights look like counts of samples */
  FIRESIDE_COUNTS_AT_MOST,   /* the weights are no counts, but bound the number of samples */
} FiresideCounting;

typedef struct
{
  FiresideProfile *profile;
  const char *name; /* not yet printable */
  const FiresideMetric *metric;

  /* The total is what the query leaves of the metric's total, and is the base of all shares. */
  FiresideCost total;
  FiresideCost unlisted;
  gint64 n_samples; /* or FIRESIDE_UNKNOWN */

  FiresideCounting counting;

  /* A side's figure is the sum, over its runs, of the cost times this factor. */
  FiresideSide side;
  double factor;

  /* A batch stands for several runs. Its cost times the scale is their mean, in the same unit as
   * the side's figure. Any other run stands for itself. */
  guint n_batched;
  double scale;

  /* Of a sum, a flag for each member that the query takes; NULL for all. */
  guint8 *members;
} FiresideRun;

/* Returns those of @items that are of the members which the query takes, as a new reference. @items
 * is an array of @metric, whose extents are at @offset in a FiresidePortion. */
GArray *fireside_run_select (const FiresideRun *run,
                             const FiresideMetric *metric,
                             GArray *items,
                             gsize offset);

static inline GArray *
fireside_run_select_arcs (const FiresideRun *run)
{
  return fireside_run_select (run, run->metric, run->metric->arcs,
                              offsetof (FiresidePortion, arcs));
}

/* Returns @cost as a fraction of the run's baseline if it has one, or else of its total. It is NaN
 * if either figure is unknown or the total is 0. */
static inline double
fireside_run_get_share (const FiresideRun *run, FiresideCost cost)
{
  FiresideCost whole = run->metric->baseline > 0 ? run->metric->baseline : run->total;

  if (cost == FIRESIDE_UNKNOWN || whole == FIRESIDE_UNKNOWN || whole == 0)
    return NAN;
  return (double) cost / fabs ((double) whole);
}

/* Returns the metric that counts the samples behind the run's metric, or NULL. */
static inline const FiresideMetric *
fireside_run_get_counts (const FiresideRun *run)
{
  guint32 counts = run->metric->sample_metric;

  return counts != FIRESIDE_NONE ? &fireside_profile_get_metrics (run->profile, NULL)[counts]
                                 : NULL;
}

/* Returns the mean of @values, one per run, over the runs of @side. It is NaN if the side has no
 * run or a value is NaN. */
double fireside_average_side (const FiresideRun *runs,
                              guint n_runs,
                              const double *values,
                              FiresideSide side);
