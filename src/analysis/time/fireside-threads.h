/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/fireside-analysis.h"

/* A run's threads, processes and labels as things to choose from. Any thread may call. */

typedef enum
{
  FIRESIDE_FACET_PROCESS,
  FIRESIDE_FACET_THREAD,
  FIRESIDE_FACET_LABEL,
} FiresideFacetKind;

typedef struct
{
  FiresideFacetKind kind;
  char *selector; /* what picks it in a query */
  char *title;    /* not yet printable */
  double share;   /* of the whole run, whatever the query leaves */
} FiresideFacet;

/* Returns the facets of the last run, as an array of FiresideFacet by kind and then by share. In a
 * comparison, threads go by name alone, since their ids differ. */
GArray *fireside_list_facets (FiresideAnalysis *analysis);
