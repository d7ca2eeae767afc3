/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/time/fireside-moments.h"
#include "model/fireside-tracks.h"

/* What a run did when. Any thread may call. */

/* Whether the last run's samples have times, and whether those of @run do. */
gboolean fireside_analysis_has_times (FiresideAnalysis *analysis);
gboolean fireside_run_has_times (const FiresideRun *run);

/* A lazy tree whose frames lie where they were in time, for the thread in @slot. Its widths and
 * offsets are seconds. */
FiresideCallTree *fireside_make_chart (FiresideMoments *moments,
                                       guint32 slot,
                                       GCancellable *cancellable);

/* A chart with only a root, which spans these seconds, for a camera to move along. */
FiresideCallTree *fireside_make_axis (const FiresideMoments *moments, double from, double to);

/* The next three functions are for the thread that owns @chart. */

/* The first frame in @row that ends after @time, and the frame after @node in its row, or with a
 * @step of -1 before it. Both give FIRESIDE_NONE if there is none. */
guint32 fireside_chart_find_frame (FiresideCallTree *chart, guint row, gint64 time);
guint32 fireside_chart_find_neighbour (FiresideCallTree *chart, guint32 node, int step);

/* The next outermost frame with a match after @from, or with a @step of -1 before it, going round
 * at the ends. Both nodes may be FIRESIDE_NONE. */
guint32 fireside_chart_find_match (FiresideCallTree *chart,
                                   const guint8 *matches,
                                   guint32 from,
                                   int step);

#define FIRESIDE_ACTIVITY_BINS 512

/* The cost in equal stretches of all of the last run, with every filter but that of time. */
typedef struct
{
  double duration; /* in seconds */
  guint n_samples;
  double bins[FIRESIDE_ACTIVITY_BINS];

  /* Where samples have no times, the bins may show a counter instead, such as the size of the heap.
   * It belongs to the run. */
  const FiresideCounter *level;
  double peak;
} FiresideActivity;

/* A GRcBox, or NULL without times or a counter. With a @light, only what that lights up counts. */
FiresideActivity *fireside_measure_activity (FiresideAnalysis *analysis,
                                             const FiresideLight *light);
