/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-builder.h"

/* Copies runs into a builder as the members of a sum, and takes a member out of a sum again. Sample
 * times are left behind, and a member keeps one sample for each of its threads and stacks. Which
 * functions and metrics of two runs are the same is for the caller to say; see fireside-sum.h. */

/* Makes a new builder that of a sum, and gives it the metrics of @first in their order. */
void fireside_builder_start_sum (FiresideBuilder *self,
                                 FiresideSumKind kind,
                                 FiresideProfile *first);

/* Adds @run as the next member. @functions has the builder's id for each of the run's functions.
 * @metrics has the run's metric for each of the builder's; those that share their samples in the
 * builder must do so in the run. */
void fireside_builder_add_member (FiresideBuilder *self,
                                  FiresideProfile *run,
                                  const guint32 *functions,
                                  const FiresideMetric *const *metrics);

/* Removes a metric, so that the ids of those after it go down by one. */
void fireside_builder_remove_metric (FiresideBuilder *self, guint32 metric);

/* Puts the members in @order, which lists them by their turn of arrival, and gives them their names
 * in that new order. It is called once, before the builder finishes. */
void fireside_builder_name_members (FiresideBuilder *self,
                                    const guint32 *order,
                                    const char *const *names,
                                    const char *const *short_names);

/* Returns about how many bytes @runs, an array of FiresideProfile, take. */
gsize fireside_get_size_of_runs (GPtrArray *runs);

/* Does as fireside_check_memory(), for what several runs take together. */
gboolean fireside_check_memory_of_runs (gsize size, GError **error);

/* Returns a member of @sum as a run of its own. Any thread may call. */
FiresideProfile *fireside_profile_extract_member (FiresideProfile *sum,
                                                  guint32 member,
                                                  GError **error);
