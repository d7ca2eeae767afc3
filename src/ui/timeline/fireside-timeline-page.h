/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

#include "document/fireside-document.h"

/* Returns the timeline with its scrollbars and its legend. Main thread only. */
GtkWidget *fireside_timeline_page_new (FiresideDocument *document, const FiresideView *view);
