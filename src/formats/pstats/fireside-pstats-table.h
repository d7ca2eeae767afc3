/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-builder.h"

/* The dictionary of a Python profile. What its figures mean depends on which profiler wrote it, and
 * that is known only at its end. */

#define FIRESIDE_PSTATS_DECIMALS 9

/* Figures that the file does not give are NaN. */
typedef struct
{
  guint32 key;
  double primitive_calls;
  double calls;
  double own_seconds;
  double cumulative_seconds;
} FiresidePstatsEntry;

typedef struct
{
  guint32 caller; /* a key */
  guint32 callee; /* a key */
  double calls;
  double cumulative_seconds;
} FiresidePstatsCall;

typedef struct
{
  GArray *keys; /* FiresideFunctionInfo; one may be there several times */
  GArray *entries;
  GArray *calls;
  gboolean is_whole;
} FiresidePstatsTable;

/* Describes the function that has this key in a profile. The result borrows the texts. */
FiresideFunctionInfo fireside_pstats_describe (FiresideSpan file, gint64 line, FiresideSpan name);

/* Adds the metric, with arcs, of a table that a profiler of calls wrote. */
void fireside_pstats_add_calls (const FiresidePstatsTable *table, FiresideBuilder *builder);

/* Adds the metrics of a table that Python's "profiling.sampling" wrote. */
void fireside_pstats_add_samples (const FiresidePstatsTable *table, FiresideBuilder *builder);
