/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "cli/fireside-json.h"

/* What "diff" and "trend" both say of a comparison. */

/* The answer to --fail-above. A zeroed struct is that to no question. */
typedef struct
{
  int status; /* what the program exits with */
  char *reason;
} FiresideJudgement;

FiresideJudgement fireside_judge (FiresideAnalysis *analysis, double percent, gboolean by_total);

/* Adds "gate" if it was asked for, and then prints its reason as a message too. */
void fireside_json_add_judgement (FiresideJson *json, const FiresideJudgement *judgement);

/* "change", "ratio" and "verdict". */
void fireside_json_add_change (FiresideJson *json,
                               const FiresideComparison *comparison,
                               const FiresideChange *change);
void fireside_json_add_causes (FiresideJson *json, FiresideAnalysis *analysis);
void fireside_json_add_interval (FiresideJson *json, const double interval[2]);
