/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/fireside-analysis.h"
#include "analysis/fireside-instruction.h"
#include "model/fireside-profile.h"

/* Adds up a run's costs by address, under the query. Any thread may call. */
typedef struct _FiresideSiteCosts FiresideSiteCosts;

/* Returns the metric of @run that has addresses, or NULL. */
const FiresideMetric *fireside_find_addressed_metric (const FiresideRun *run);

/* The run must have such a metric, and @analysis must outlive the result. */
FiresideSiteCosts *fireside_site_costs_new (FiresideAnalysis *analysis, guint run);
void fireside_site_costs_free (FiresideSiteCosts *self);

/* Returns whether the figures ignore some of the query's filters. */
gboolean fireside_site_costs_is_unfiltered (FiresideSiteCosts *self);

/* Returns about what a site costs with its calls, for ranking. */
double fireside_site_costs_get_weight (FiresideSiteCosts *self, guint32 site);

/* Sets the self cost and the total of @instructions. @rows has, for each site, the index of its
 * instruction or FIRESIDE_NONE. */
void fireside_site_costs_distribute (FiresideSiteCosts *self,
                                     const guint32 *rows,
                                     GArray *instructions);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideSiteCosts, fireside_site_costs_free)
