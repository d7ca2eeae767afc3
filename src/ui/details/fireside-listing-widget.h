/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

#include "render/fireside-code-listing.h"
#include "ui/widgets/fireside-scrollable.h"

/* Shows a listing under its headings, in a scrolled window, and draws only the rows that are in
 * view. One row has the cursor, and others may be marked. Main thread only.
 *
 *   "moved"   the user has moved the cursor */
#define FIRESIDE_TYPE_LISTING_WIDGET (fireside_listing_widget_get_type ())
G_DECLARE_FINAL_TYPE (
    FiresideListingWidget, fireside_listing_widget, FIRESIDE, LISTING_WIDGET, FiresideScrollable)

/* @listing may be NULL, and must live until another is set. The cursor goes to its hottest row. */
void fireside_listing_widget_set_listing (FiresideListingWidget *self,
                                          const FiresideCodeListing *listing);
const FiresideCodeListing *fireside_listing_widget_get_listing (FiresideListingWidget *self);

/* Returns the row that has the cursor, or NULL. */
const FiresideListingRow *fireside_listing_widget_get_cursor (FiresideListingWidget *self);

/* Brings @row into view, or with FIRESIDE_NONE takes the cursor away. */
void fireside_listing_widget_set_cursor (FiresideListingWidget *self, guint32 row);

/* Marks the rows whose code is from @place. */
void fireside_listing_widget_mark (FiresideListingWidget *self, FiresidePlace place);

/* Moves the cursor to the next hottest row, or with a @step of -1 to the next hotter one. */
void fireside_listing_widget_step (FiresideListingWidget *self, int step);
