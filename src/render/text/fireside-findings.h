/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/trend/fireside-trend.h"
#include "render/text/fireside-number.h"

/* What many runs come to, in sentences for the window, the terminal and pictures alike. Any thread
 * may call. Each function returns new, printable text. */

/* "rank2 spends 2.3 times the mean in solve", or that the strands are in balance. It is NULL unless
 * @analysis is of one sum that is no series, or its query asks for spreads. */
char *fireside_describe_balance (FiresideAnalysis *analysis, FiresideNumbers style);

/* "Step at night-7. 26% slower (22–30%): write calls encode 3 times as much". */
char *fireside_describe_step (const FiresideTrend *trend,
                              const FiresideStep *step,
                              FiresideNumbers style);

/* "+26%". */
char *fireside_format_step (const FiresideStep *step, FiresideNumbers style);

/* The words for the step that matters most; or that there is none. */
char *fireside_describe_trend (const FiresideTrend *trend,
                               FiresideUnit unit,
                               FiresideNumbers style);

/* Which runs were not judged, or NULL. */
char *fireside_describe_unjudged (const FiresideTrend *trend);
