/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/table/fireside-breakdown.h"

/* How the cost of each entry is spread over the strands of a run; see fireside-breakdown.h. It
 * never changes, and any thread may read it and its fields. */

#define FIRESIDE_MAX_SPARKS 32

/* Figures are in base units, and NaN where a strand's cost is unknown. */
typedef struct
{
  double least;
  double mean;
  double most;
  guint32 most_in; /* the strand; FIRESIDE_NONE if no cost is known */
} FiresideSpread;

typedef struct
{
  gboolean of_total; /* or else of self costs */
  GPtrArray *names;  /* of the strands */
  GPtrArray *short_names;
  FiresideSpread *entries;
  FiresideSpread whole; /* of the strands' own totals */

  /* The entry whose balance would save most, if that is beyond noise and matters; or FIRESIDE_NONE.
   */
  guint32 worst;

  /* For a series, the mean cost of each entry in each of this many stretches of runs; else 0. */
  guint n_sparks;
  float *sparks;
} FiresideSpreads;

/* Goes through all of @breakdown, which is of @run. */
FiresideSpreads *fireside_spreads_new (FiresideBreakdown *breakdown,
                                       FiresideCatalog *catalog,
                                       const FiresideRun *run,
                                       gboolean of_total);
void fireside_spreads_free (FiresideSpreads *self);

/* Strands that wait for each other are as slow as the slowest, so this is what balance would save.
 */
static inline double
fireside_spread_get_saving (const FiresideSpread *self)
{
  return self->most - self->mean;
}

/* Returns the name of the strand in which @entry costs most, or NULL. */
static inline const char *
fireside_spreads_get_most_in (const FiresideSpreads *self, guint32 entry)
{
  guint32 strand = self->entries[entry].most_in;

  return strand != FIRESIDE_NONE ? self->names->pdata[strand] : NULL;
}
