/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "render/fireside-sheet.h"

/* Shared by fireside-sheet.c, which has the columns, and fireside-sheet-cells.c. */
struct _FiresideSheet
{
  GObject parent_instance;

  FiresideAnalysis *analysis;
  FiresideFunctionTable *table;
  FiresideCallTree *tree;
  const FiresideRun *runs;
  guint n_runs;
  GArray *fields;

  const FiresideComparison *comparison; /* NULL with one run */
  const FiresideSpreads *spreads;       /* or NULL */
  gboolean shows_means;
  double largest_change; /* of a self cost; it fills its bar */
  double largest_saving; /* likewise */
  double largest_share;  /* likewise, in the table of a single run */
};
