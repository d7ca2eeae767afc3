/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/compare/fireside-gate.h"
#include "analysis/fireside-analysis.h"
#include "render/text/fireside-costs.h"

/* What a comparison comes to, in sentences for the window, the terminal and pictures alike. The
 * analysis has several runs. Any thread may call. Each function returns new, printable text. */

/* "26% slower (22–30%): writeStatement calls json.Marshal 3 times as much". */
char *fireside_describe_verdict (FiresideAnalysis *analysis, FiresideNumbers style);

/* The part of that which comes after the colon, for any one of the causes. */
char *fireside_describe_cause (FiresideAnalysis *analysis, guint index, FiresideNumbers style);

/* Each cause with its figures, most important first. A wait that is named comes before them all. */
GStrv fireside_list_causes (FiresideAnalysis *analysis, FiresideNumbers style);

/* What crossed @threshold, a fraction of the base's total, or why nothing did. */
char *fireside_describe_gate (FiresideAnalysis *analysis,
                              FiresideGate gate,
                              double threshold,
                              FiresideNumbers style);
