/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-profile.h"

/* Finds where a series of runs changes by more than its noise. This is statistics alone; whether a
 * change matters, and what caused it, is left to a comparison. Any thread may call. */

/* One figure that each run has, on a scale on which its noise is about even. */
typedef struct
{
  double *values;
  double least_variance; /* the noise that it is known to have */
  double least_change;   /* a smaller change is of no interest */
} FiresideFeature;

typedef struct
{
  gboolean is_creep;
  FiresideExtent runs; /* a creep goes through these; a step comes before the first */
  gboolean is_in_total;
  double total_change; /* of the first feature over a creep, as fitted */
} FiresideBreak;

/* The first of @features is the logarithm of the total, and the others are shares. Their values are
 * overwritten. @is_stray is set for each run that is far from both of its neighbours, which then
 * makes no break. Returns an array of FiresideBreak, in the order of their first runs. */
GArray *fireside_find_breaks (FiresideFeature *features,
                              guint n_features,
                              guint n_runs,
                              guint8 *is_stray);
