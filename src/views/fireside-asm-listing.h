/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/fireside-analysis.h"
#include "render/fireside-code-listing.h"

/* Lists the instructions of @entry in the last run, and in a comparison the figures of the last
 * base run too, if that ran the same code. Any thread may call, but it blocks. Returns NULL if that
 * run has no addresses for @entry, or once @cancellable is cancelled. */
FiresideCodeListing *fireside_list_asm (FiresideAnalysis *analysis,
                                        guint32 entry,
                                        GCancellable *cancellable);
