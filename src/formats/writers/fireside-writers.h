/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/fireside-analysis.h"

/* Writes what a query leaves of one run in another tool's format. The same analysis always gives
 * the same bytes. What had to be changed to fit is added to @notes, as newly allocated sentences.
 * Fails with FIRESIDE_ERROR_QUERY unless the run has real stacks. Any thread may call. */
typedef GBytes *(*FiresideWriter) (FiresideAnalysis *analysis, GPtrArray *notes, GError **error);

GBytes *fireside_write_folded (FiresideAnalysis *analysis, GPtrArray *notes, GError **error);
GBytes *fireside_write_pprof (FiresideAnalysis *analysis, GPtrArray *notes, GError **error);
GBytes *fireside_write_speedscope (FiresideAnalysis *analysis, GPtrArray *notes, GError **error);
