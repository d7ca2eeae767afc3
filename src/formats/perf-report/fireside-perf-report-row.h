/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-span.h"

/* The heading and the rows of a table of `perf report --stdio`. Any thread may call. */

#define FIRESIDE_REPORT_MAX_COLUMNS 32
#define FIRESIDE_REPORT_MAX_EVENTS 32

/* Shares are in hundredths of a percent. */
#define FIRESIDE_REPORT_DECIMALS 2

typedef enum
{
  /* These have a figure for each event of a group. */
  FIRESIDE_REPORT_SELF,
  FIRESIDE_REPORT_CHILDREN,
  FIRESIDE_REPORT_OTHER_SHARE,
  FIRESIDE_REPORT_SAMPLES,
  FIRESIDE_REPORT_PERIOD,
  FIRESIDE_REPORT_N_FIGURES,

  FIRESIDE_REPORT_COMMAND = FIRESIDE_REPORT_N_FIGURES,
  FIRESIDE_REPORT_THREAD,
  FIRESIDE_REPORT_MODULE,
  FIRESIDE_REPORT_SYMBOL,
  FIRESIDE_REPORT_SOURCE_LINE,
  FIRESIDE_REPORT_OTHER_KEY,
  FIRESIDE_REPORT_N_KINDS,
} FiresideReportColumn;

typedef struct
{
  FiresideReportColumn columns[FIRESIDE_REPORT_MAX_COLUMNS];
  guint n_columns;
  gboolean has[FIRESIDE_REPORT_N_KINDS];
  char separator; /* that of -t, or NUL */
} FiresideReportHeading;

typedef struct
{
  FiresideCost figures[FIRESIDE_REPORT_N_FIGURES][FIRESIDE_REPORT_MAX_EVENTS];
  FiresideSpan keys[FIRESIDE_REPORT_N_KINDS];
  char mode; /* '.' for user space, 'k' for the kernel */
} FiresideReportRow;

/* @line starts with "#". */
gboolean fireside_report_parse_heading (FiresideSpan line, FiresideReportHeading *heading);

/* Returns FALSE for anything else, such as the call graph under a row. Keys point into @line. */
gboolean fireside_report_parse_row (FiresideSpan line,
                                    const FiresideReportHeading *heading,
                                    guint n_events,
                                    FiresideReportRow *row);
