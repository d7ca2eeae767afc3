/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-profile.h"

/* A profile's part in an analysis, which owns it. */

typedef enum
{
  FIRESIDE_SIDE_NEW, /* also the side of a run that is shown alone */
  FIRESIDE_SIDE_BASE,
  FIRESIDE_SIDE_NEITHER,
} FiresideSide;

typedef struct
{
  FiresideProfile *profile;
  const FiresideMetric *metric;

  /* What the query leaves of the metric's total. Shares are of this. */
  FiresideCost total;
  FiresideCost unlisted;
  gint64 n_samples; /* or FIRESIDE_UNKNOWN */

  /* A side's figure is the sum, over its runs, of the cost times this factor. */
  FiresideSide side;
  double factor;
} FiresideRun;

/* The fraction of the run's total that @cost is, or NaN if that cannot be said. */
static inline double
fireside_run_get_share (const FiresideRun *run, FiresideCost cost)
{
  if (cost == FIRESIDE_UNKNOWN || run->total == FIRESIDE_UNKNOWN || run->total == 0)
    return NAN;
  return (double) cost / fabs ((double) run->total);
}
