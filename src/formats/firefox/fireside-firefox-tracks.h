/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "formats/firefox/fireside-firefox-tables.h"
#include "model/fireside-builder.h"

/* These functions add the markers and counters of a Firefox profile to @builder. @origin is when
 * the scope's process began, in milliseconds on the clock of the samples. */

/* @thread_id is the builder's id for @thread, or FIRESIDE_NONE. */
void fireside_firefox_add_markers (FiresideBuilder *builder,
                                   const FirefoxScope *thread,
                                   guint32 thread_id,
                                   double origin);

void fireside_firefox_add_counters (FiresideBuilder *builder,
                                    const FirefoxScope *process,
                                    double origin);
