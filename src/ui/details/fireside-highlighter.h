/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

#include "render/fireside-code-listing.h"
#include "render/picture/fireside-palette.h"

/* The colours of the syntax in a listing of source, which are worked out while the window is idle.
 * Main thread only. */
typedef struct _FiresideHighlighter FiresideHighlighter;

/* @widget, which must outlive the result, is drawn again as more colours are known. */
FiresideHighlighter *fireside_highlighter_new (const FiresideCodeListing *listing,
                                               GtkWidget *widget);
void fireside_highlighter_free (FiresideHighlighter *self);

/* A FiresideHighlight, whose @data is the highlighter. */
FiresideColor fireside_highlighter_get_color (gpointer data, guint32 row, gsize start, gsize *end);
