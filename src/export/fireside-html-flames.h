/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "export/fireside-html.h"
#include "views/fireside-view.h"

/* Appends the flame graphs of a web page: their frames, and the places where the script draws them.
 * Where the evidence allows none, it appends nothing. Call it on the presentation's thread. */
gboolean fireside_html_add_flames (GString *html,
                                   FiresideHtmlColors *colors,
                                   FiresidePresentation *presentation,
                                   GCancellable *cancellable,
                                   GError **error);
