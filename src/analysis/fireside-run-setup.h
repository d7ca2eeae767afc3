/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/fireside-query.h"
#include "analysis/fireside-run.h"

/* The first and last steps of setting up an analysis's runs. Any thread may call. */

/* A run for each profile, with its metric and side. Fails with FIRESIDE_ERROR_QUERY if one cannot
 * answer the query. Free with g_free(). */
FiresideRun *fireside_runs_new (GPtrArray *profiles, const FiresideQuery *query, GError **error);

/* Puts the runs on one scale, once their totals are known. */
void fireside_runs_set_factors (FiresideRun *runs, guint n_runs, const FiresideQuery *query);
