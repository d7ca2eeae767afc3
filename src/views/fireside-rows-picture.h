/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "views/fireside-view.h"

/* What the views that are drawn as a table share. */

/* Draws the rows that @list_rows gives, and their legend. @note may be NULL. */
void fireside_draw_rows (FiresidePresentation *presentation,
                         FiresideListRowsFunc list_rows,
                         FiresideRowLimit limit,
                         const char *note,
                         FiresidePicture *picture);

/* Returns "… 9 frames ›", which goes before the name of a row. */
char *fireside_describe_folded_callers (guint n_frames);

/* Returns "Cut after 25 of 300 rows." */
char *fireside_describe_cut_rows (guint n_shown, guint n_rows);
