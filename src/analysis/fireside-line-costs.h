/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/fireside-analysis.h"

/* Works out what each line of one source file costs in a run. Any thread may call. */

typedef struct
{
  guint32 line;
  FiresideCost self;
  FiresideCost total; /* with the calls made from it, once per stack; may be unknown */
  FiresideCost own;   /* the chosen function's part of the total, or else of the self cost */
} FiresideLineFigures;

/* A function's self cost in one of the files that its code came from. */
typedef struct
{
  const char *file;
  FiresideCost self;
} FiresideFilePart;

typedef struct
{
  const FiresideMetric *metric; /* the run's metric, or the count of its samples */
  const char *file;             /* as the profile has it */
  GArray *lines;                /* FiresideLineFigures, in order */
  GArray *parts;          /* FiresideFilePart: the function's own file, then inlined ones by cost */
  guint32 first_line;     /* of the function, if the file is its own and that is known; else 0 */
  gboolean is_unfiltered; /* the figures ignore the query's filters */
} FiresideLineCosts;

/* Returns whether the last run has lines, and a file for @entry. */
gboolean fireside_has_line_costs (FiresideAnalysis *analysis, guint32 entry);

/* Returns the costs of the lines in the file of @entry, for which fireside_has_line_costs() must be
 * TRUE. If @file is given and the path of one of the function's parts ends in it, the first such
 * part's file is used instead. The result points into @analysis. */
FiresideLineCosts *fireside_line_costs_new (FiresideAnalysis *analysis,
                                            guint32 entry,
                                            const char *file);

/* The same for any run. Returns NULL if that has no lines for @entry. */
FiresideLineCosts *fireside_line_costs_new_for_run (FiresideAnalysis *analysis,
                                                    guint run,
                                                    guint32 entry,
                                                    const char *file);
void fireside_line_costs_free (FiresideLineCosts *self);

/* Returns the share of the function's self cost that is in code inlined from other files than its
 * own. */
double fireside_line_costs_get_inlined_share (const FiresideLineCosts *self);

/* Returns the figures of @line, or NULL if it has no cost. */
const FiresideLineFigures *fireside_line_costs_find (const FiresideLineCosts *self, guint32 line);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideLineCosts, fireside_line_costs_free)
