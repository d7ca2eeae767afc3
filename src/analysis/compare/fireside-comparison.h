/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/query/fireside-query.h"
#include "analysis/query/fireside-timing.h"
#include "analysis/table/fireside-function-table.h"

/* A comparison says what really changed between the base side of a table's runs and the new side;
 * see docs/comparing.md. It never changes, and any thread may read it and its fields. */

typedef enum
{
  FIRESIDE_NOISE_NONE,
  FIRESIDE_NOISE_SAMPLES,
  FIRESIDE_NOISE_RUNS,
  FIRESIDE_NOISE_EXACT, /* the costs have no noise */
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
  guint is_real : 1;           /* more than noise, however small */
  FiresideVerdict verdict : 8; /* SAME unless the change is real, and large enough to matter */
  FiresidePresence presence : 8;
} FiresideChange;

typedef enum
{
  FIRESIDE_CAUSE_SELF,  /* the function's own code */
  FIRESIDE_CAUSE_OWN,   /* its self cost, plus the closures and library functions that it calls */
  FIRESIDE_CAUSE_TOTAL, /* its self cost, plus everything that it calls */
  FIRESIDE_CAUSE_CALL,  /* its calls to one other function */
} FiresideCauseKind;

typedef struct
{
  FiresideCauseKind kind;
  guint32 entry;
  guint32 callee;        /* for a call; else FIRESIDE_NONE */
  FiresideChange change; /* without what the causes before it explain */
  double excess;   /* the part of that difference which the rest of the program does not share */
  double calls[2]; /* by side, the mean number of such calls; NaN if unknown */
} FiresideCause;

typedef enum
{
  FIRESIDE_WAIT_OTHER, /* for input or output, or for what the stack does not tell */
  FIRESIDE_WAIT_SLEEP,
  FIRESIDE_WAIT_LOCK,
  FIRESIDE_WAIT_THREAD, /* for another thread or process to signal or to end */
  FIRESIDE_N_WAIT_KINDS,
} FiresideWaitKind;

typedef struct
{
  guint32 entry; /* the innermost function that is not the system's, where there is one */
  FiresideWaitKind kind;
  FiresideChange change; /* in seconds, of all threads together */
} FiresideWait;

typedef struct
{
  FiresideTiming sides[2]; /* the means of their runs */
  FiresideChange change;   /* real only if neither CPU time nor noise explains it */
  gboolean has_waits;      /* every run has recorded them */
  FiresideWait wait;       /* the cause; its entry is FIRESIDE_NONE if there is none to name */
} FiresideElapsed;

/* The answer in a word. */
typedef enum
{
  FIRESIDE_OUTCOME_NO_CHANGE,
  FIRESIDE_OUTCOME_CANNOT_TELL, /* noise could hide a change that matters */
  FIRESIDE_OUTCOME_UNLOCATED,   /* the total changed, but noise hides where */
  FIRESIDE_OUTCOME_ALIKE,       /* everything moved by one factor */
  FIRESIDE_OUTCOME_CAUSED,
  FIRESIDE_OUTCOME_WAITED, /* the elapsed time changed by more than the CPU time explains */
} FiresideOutcome;

struct _FiresideComparison
{
  gboolean by_share;
  gboolean by_total; /* verdicts go by total cost, as a run has no self costs */
  FiresideNoiseTest noise_test;
  guint n_on_side[2];
  FiresideUnit unit; /* of the figures, unless they are shares */

  FiresideChange total;
  FiresideChange *changes; /* by entry */
  GArray *verdicts;        /* the entries that are worse or better, most important first */

  /* The fields in this group are set only when the table is by function. */
  GArray *causes; /* FiresideCause, most important first */
  FiresideElapsed elapsed;
  FiresideOutcome outcome;
  double interval[2]; /* of the ratio of the totals, at 95%; NaN if unknown */
  double needed;      /* samples or runs per side needed to detect a change that matters; or 0 */
  gboolean is_past_drift; /* the total moved by more than a machine drifts */

  /*< private >*/
  FiresideRun *runs;
  guint n_runs;
  double level;  /* the significance level for one row */
  double jitter; /* of a row's cost in one run; see fireside_estimate_jitter() */
  double drift;  /* the logarithm of the ratio that most rows share */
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

/* Returns whether a side has several runs, which are then shown as their mean. */
static inline gboolean
fireside_comparison_has_repeats (const FiresideComparison *self)
{
  return self->n_on_side[FIRESIDE_SIDE_BASE] + self->n_on_side[FIRESIDE_SIDE_NEW] > 2;
}

/* Returns the verdict on @entry as a cause if it is one, or else the verdict on its row. */
FiresideVerdict fireside_comparison_get_verdict (const FiresideComparison *self, guint32 entry);

/* Returns the position of @entry among the causes, or FIRESIDE_NONE. */
guint fireside_comparison_find_cause (const FiresideComparison *self, guint32 entry);

/* Sets @interval to the 95% confidence interval of the ratio between the sides' @costs, of which
 * there is one per run. It is NaN where nothing is known of their noise. */
void fireside_comparison_get_interval (const FiresideComparison *self,
                                       const FiresideCost *costs,
                                       double interval[2]);

/* Returns the standard deviation of @costs over the runs of a side, as a fraction of their mean. */
double fireside_comparison_get_spread (const FiresideComparison *self,
                                       const FiresideCost *costs,
                                       FiresideSide side);

/* These functions return the untranslated words that JSON output uses. */
const char *fireside_cause_kind_to_string (FiresideCauseKind kind);
const char *fireside_outcome_to_string (FiresideOutcome outcome);
const char *fireside_noise_test_to_string (FiresideNoiseTest test);
const char *fireside_verdict_to_string (FiresideVerdict verdict);
const char *fireside_presence_to_string (FiresidePresence presence);
