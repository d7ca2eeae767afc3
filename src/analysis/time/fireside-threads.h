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

/* The costliest united thread of the last run among those that the query takes, or FIRESIDE_NONE.
 * If @selector is given and picks any of those, it is one of them. */
guint32 fireside_find_busiest_thread (FiresideAnalysis *analysis, const char *selector);
