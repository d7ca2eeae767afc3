/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/compare/fireside-comparison.h"

/* Finds the wait that made runs last longer or shorter. Any thread may call. */

/* Returns the likeliest cause of the elapsed time's changing by @change seconds, whose entry is
 * FIRESIDE_NONE if no wait accounts for it. @is_stall says whether the change is in time for which
 * all threads were blocked. */
FiresideWait fireside_find_wait (const FiresideComparison *comparison,
                                 FiresideCatalog *catalog,
                                 double change,
                                 gboolean is_stall);
