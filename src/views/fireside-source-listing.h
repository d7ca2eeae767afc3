/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/fireside-line-costs.h"
#include "render/fireside-code-listing.h"
#include "views/fireside-view-state.h"

/* Lists the source file of @costs, which are those of @entry in the last run, or if it cannot be
 * read just the lines that have cost. In a comparison, the figures of the last base run stand
 * beside them. Any thread may call, but reading blocks. */
FiresideCodeListing *fireside_list_source (FiresideAnalysis *analysis,
                                           const FiresideViewState *state,
                                           guint32 entry,
                                           const FiresideLineCosts *costs);
