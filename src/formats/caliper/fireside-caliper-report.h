/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "formats/common/fireside-listing.h"

/* Holds what HP Caliper says about one process or one thread. It is all gathered before anything is
 * built, because any section may be missing. The listing owns the texts, and figures that are not
 * printed are NaN. One thread may use it at a time. */

/* The columns of a Function Summary that become metrics. */
typedef enum
{
  FIRESIDE_CALIPER_SECONDS,
  FIRESIDE_CALIPER_SAMPLES,
  FIRESIDE_CALIPER_RUNNING,
  FIRESIDE_CALIPER_WAITING,
  FIRESIDE_CALIPER_SPINNING,
  FIRESIDE_CALIPER_BLOCKED,
  FIRESIDE_CALIPER_N_MEASURES,
} FiresideCaliperMeasure;

typedef struct
{
  FiresideSpan label;
  FiresideSpan file;
  double percent;
  double cumulative;
  double measures[FIRESIDE_CALIPER_N_MEASURES];
  gint64 calls;
  double seconds_per_call;
} FiresideCaliperRow;

/* A line of Hot Call Paths. The leaf comes first, and it alone has a percentage. */
typedef struct
{
  FiresideSpan label;
  guint32 index;
  double percent;
} FiresideCaliperFrame;

/* How an entry's total divides, in percent of the run. */
typedef struct
{
  const FiresideListingNode *node;
  double running;
  double blocked;
} FiresideCaliperSplit;

typedef struct
{
  FiresideListing *listing;
  GArray *rows; /* what fireside_caliper_report_add_row() keeps besides the measures */
  GArray *measures[FIRESIDE_CALIPER_N_MEASURES]; /* a double for each row, up to the last known */
  double first_cumulative;
  double last_cumulative;
  GArray *frames; /* FiresideCaliperFrame */
  GArray *splits; /* FiresideCaliperSplit */
  gboolean counts_calls;
  gboolean has_unknown_columns;
} FiresideCaliperReport;

FiresideCaliperReport *fireside_caliper_report_new (void);
void fireside_caliper_report_free (FiresideCaliperReport *self);

/* Copies @row and its texts. */
void fireside_caliper_report_add_row (FiresideCaliperReport *self, const FiresideCaliperRow *row);

gboolean fireside_caliper_report_is_empty (FiresideCaliperReport *self);

/* Fails if the report is over the memory limit. */
gboolean fireside_caliper_report_check (FiresideCaliperReport *self, GError **error);

/* Adds the report's functions and metrics to @builder. Call it only once. */
void fireside_caliper_report_build (FiresideCaliperReport *self, FiresideBuilder *builder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideCaliperReport, fireside_caliper_report_free)
