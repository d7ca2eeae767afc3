/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "document/fireside-document.h"
#include "document/fireside-gathering.h"

/* The ways from one reading of several runs to another: compared, as a trend, or added up. Arrays
 * hold FiresideOrigin, and a document that is returned is new. Main thread only. */

/* Returns a document for each tab in which @origins open. Automatically, three or more files are
 * one trend, and anything else has a tab each. */
GPtrArray *fireside_open_origins (GPtrArray *origins, FiresideReading reading);

/* The rest are for a document that has loaded. */

/* Returns how its runs are read, and sets @n_runs to how many it could read in another way. */
FiresideReading fireside_document_get_reading (FiresideDocument *document, guint *n_runs);

/* Two sides of several runs each are added up side by side. */
FiresideDocument *fireside_document_read_as (FiresideDocument *document, FiresideReading reading);

/* Sets the runs on show against @origins, which are added up if those are a sum. */
FiresideDocument *fireside_document_compare_with (FiresideDocument *document, GPtrArray *origins);

/* Sets the base of its comparison, or else the run on show, against @origin. Those runs are not
 * read again, so they keep their names if the program has been rebuilt. */
FiresideDocument *fireside_document_compare_base_with (FiresideDocument *document,
                                                       FiresideOrigin *origin);

/* Sets the runs before a step of its trend against those after it. NULL if there is no such step.
 */
FiresideDocument *fireside_document_compare_step (FiresideDocument *document, guint step);

/* The last two are for a document that has failed to load. */

/* Tries again without the files that cannot be read. */
FiresideDocument *fireside_document_skip_unreadable (FiresideDocument *document);

/* Returns an origin for each of a few files that measure unlike things; or else NULL. */
GPtrArray *fireside_document_part_unlike_files (FiresideDocument *document);
