/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "formats/perf-report/fireside-perf-report-table.h"

/* Reads the call graphs under the rows of a table, and finds who calls whom. It runs on the thread
 * that owns the table. */

typedef struct
{
  guint32 caller; /* ids in the table's pool of texts */
  guint32 callee;
  double cost; /* or NaN */
} FiresideReportCall;

/* Adds the frames of @line to the graph of the latest row. Any other line is ignored. */
void fireside_report_read_graph_line (FiresideReportTable *table, FiresideSpan line);

/* Returns the FiresideReportCall of the first event, which may repeat and then add up. Their costs
 * are in the unit of @column. There are none if the graphs do not show which way they run. */
GArray *fireside_report_find_calls (const FiresideReportTable *table, FiresideReportColumn *column);
