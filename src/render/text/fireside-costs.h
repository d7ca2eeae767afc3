/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/catalog/fireside-catalog.h"
#include "analysis/catalog/fireside-run.h"
#include "render/text/fireside-number.h"

/* The costs of one run in words. Any thread may call. Each function returns new, printable text. */

/* Returns "176 ms (22.1%)", or only the share where the unit is percent already. */
char *fireside_describe_cost (const FiresideRun *run, FiresideCost cost, FiresideNumbers style);

/* Formats a cost as part of @whole, or a ratio where @whole is NaN. Either is in base units. */
char *fireside_format_measure (double figure,
                               double whole,
                               FiresideUnit unit,
                               FiresideNumbers style);

/* Describes a cost that is only known to lie between two bounds. */
char *fireside_describe_range (const FiresideRun *run,
                               FiresideCost least,
                               FiresideCost most,
                               FiresideNumbers style);

/* Returns the metric's whole total, marked if it is an estimate. */
char *fireside_describe_metric_total (const FiresideMetric *metric, FiresideNumbers style);

/* Returns "798 ms cpu-clock in 797 samples", or "227,022 samples". */
char *fireside_describe_total (const FiresideRun *run, FiresideNumbers style);

/* The label of @entry without a long path of packages, unless a qualifier or a former name needs
 * it. */
char *fireside_get_name_in_sentence (FiresideCatalog *catalog, guint32 entry);

/* Words one share per run as "12%", or as "12% → 15%" with the mean of each side. */
char *fireside_describe_shares (const FiresideRun *runs,
                                guint n_runs,
                                const double *shares,
                                FiresideNumbers style);

/* Words one count of calls per run in the same way. Returns NULL if any is unknown. */
char *fireside_format_calls (const FiresideRun *runs,
                             guint n_runs,
                             const gint64 *calls,
                             FiresideNumbers style);
