/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/fireside-line-costs.h"
#include "views/fireside-view.h"

/* The parts of the views "source" and "asm", each of which is a FiresideCodeListing. A part fails,
 * and says why, if the profile has no lines or no addresses for the function. */
extern const FiresidePart fireside_source_part;
extern const FiresidePart fireside_asm_part;

/* The FiresideLineCosts of the last run, from which the source is listed. */
extern const FiresidePart fireside_line_costs_part;

/* Returns the view that tells most about the code of @entry, or NULL if neither has anything. */
const FiresideView *fireside_choose_code_view (FiresideAnalysis *analysis, guint32 entry);

/* Returns the function that both list: the selection, or without one that with the largest self
 * cost that has lines, or in the view "asm" addresses. It is FIRESIDE_NONE if there is none. */
guint32 fireside_find_listed_function (FiresidePresentation *presentation);
