/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/compare/fireside-comparison.h"

/* Decides whether a change is to fail a build. Any thread may call. */

typedef enum
{
  FIRESIDE_GATE_PASSED,
  FIRESIDE_GATE_FAILED_BY_CAUSE,
  FIRESIDE_GATE_FAILED_BY_TOTAL,
  FIRESIDE_GATE_FAILED_BY_ELAPSED, /* whose fraction is of the base's elapsed time */
  FIRESIDE_GATE_CUT_OFF,           /* no verdict, because a run's file ends too early */
  FIRESIDE_GATE_EMPTY,             /* no verdict, because a run has no cost */
} FiresideGateResult;

typedef struct
{
  FiresideGateResult result;
  guint index;     /* of the cause that failed, or of the run that cannot be judged */
  double fraction; /* how much worse that cause or the total is, as part of the base's total */
} FiresideGate;

/* The gate fails if a cause, or the total, is really worse by more than @threshold, a fraction of
 * the base's total. With no cause, the total must have moved by more than a machine drifts, unless
 * it is to be judged @by_total alone. Otherwise it also fails if the elapsed time is really worse.
 */
FiresideGate fireside_judge_gate (const FiresideComparison *comparison,
                                  double threshold,
                                  gboolean by_total);
