/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/compare/fireside-comparison.h"

/* Fills in the comparison's elapsed time from @timings, of which there is one per run. */
void fireside_settle_elapsed (FiresideComparison *self,
                              FiresideCatalog *catalog,
                              const FiresideTiming *timings);
