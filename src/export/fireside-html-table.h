/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "export/fireside-html.h"
#include "views/fireside-view.h"

/* Appends the table of functions of a web page, with the orders in which the script can put its
 * rows. Call it on the presentation's thread. */
void fireside_html_add_table (GString *html,
                              FiresideHtmlColors *colors,
                              FiresidePresentation *presentation,
                              FiresideRowLimit limit,
                              GCancellable *cancellable);
