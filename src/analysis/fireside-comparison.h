/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/fireside-function-table.h"
#include "analysis/fireside-query.h"

/* What really changed between the base side of a table's runs and the new side; see
 * docs/comparing.md. It never changes, and any thread may read it and its fields. */

typedef enum
{
  FIRESIDE_NOISE_NONE,
  FIRESIDE_NOISE_SAMPLES,
  FIRESIDE_NOISE_RUNS,
} FiresideNoiseTest;

typedef enum
{
  FIRESIDE_SAME,
  FIRESIDE_WORSE,
  FIRESIDE_BETTER,
} FiresideVerdict;

typedef enum
{
  FIRESIDE_IN_BOTH,
  FIRESIDE_NEW,
  FIRESIDE_GONE,
  FIRESIDE_UNLISTED, /* missing from a side that leaves functions out */
} FiresidePresence;

typedef struct
{
  /* The mean of each side, in base units or as a fraction of the total; NaN if unknown. */
  double base;
  double new;

  /* The difference, or as much of it as is certain if one side is unknown or a range. */
  double certain;
  gboolean is_real;        /* more than noise, however small */
  FiresideVerdict verdict; /* real, and large enough to matter */
  FiresidePresence presence;
} FiresideChange;

struct _FiresideComparison
{
  gboolean by_share;
  gboolean by_total; /* verdicts go by total cost, as a run has no self costs */
  FiresideNoiseTest noise_test;
  FiresideUnit unit; /* of the figures, unless they are shares */

  FiresideChange total;
  FiresideChange *changes; /* by entry */
  GArray *verdicts;        /* the entries that are worse or better, most important first */
  gboolean moves_as_one;   /* nearly everything changed by one factor */

  /*< private >*/
  FiresideRun *runs;
  guint n_runs;
  double level; /* the significance level for one row */
};

FiresideComparison *fireside_comparison_new (FiresideFunctionTable *table,
                                             const FiresideRun *runs,
                                             guint n_runs,
                                             gboolean by_share);
void fireside_comparison_free (FiresideComparison *self);

/* Judges other costs, one per run, such as those of a frame. Their samples are estimated from the
 * mean period of each run. */
FiresideChange fireside_comparison_judge (const FiresideComparison *self,
                                          const FiresideCost *costs);

/* Whether the total, or any entry, is really worse by more than @fraction of the base's total. */
gboolean fireside_comparison_exceeds (const FiresideComparison *self,
                                      guint n_entries,
                                      double fraction);

/* The words for these in JSON. */
const char *fireside_noise_test_to_string (FiresideNoiseTest test);
const char *fireside_verdict_to_string (FiresideVerdict verdict);
const char *fireside_presence_to_string (FiresidePresence presence);
