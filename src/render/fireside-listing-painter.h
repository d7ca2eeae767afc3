/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "render/fireside-code-listing.h"
#include "render/picture/fireside-picture.h"

/* Draws some rows of a listing, for the window and for exports. It lives on the stack of the
 * picture's thread, and owns nothing. */

/* Returns the colour of the text of @row from byte @start on, and sets where that colour ends. */
typedef FiresideColor (*FiresideHighlight) (gpointer data, guint32 row, gsize start, gsize *end);

typedef struct
{
  const FiresideCodeListing *listing;
  FiresidePicture *picture;
  double left;
  double right;
  double row_height;
  double heading_height;
  double character_width;
  double text_x;

  /* The caller may set these. */
  guint skipped; /* how many characters are scrolled out on the left */
  FiresideHighlight highlight;
  gpointer highlight_data;

  /*< private >*/
  double cost_ends[FIRESIDE_MAX_LISTING_COLUMNS];
  double share_ends[FIRESIDE_MAX_LISTING_COLUMNS];
  gboolean has_costs;
  gboolean has_shares;
  double label_end;
  double arrow_end;
} FiresideListingPainter;

/* Places the columns between @left and @right. */
FiresideListingPainter fireside_listing_painter_start (const FiresideCodeListing *listing,
                                                       FiresidePicture *picture,
                                                       double left,
                                                       double right);

void fireside_listing_painter_draw_heading (const FiresideListingPainter *self, double top);

/* Draws @rows, which are in order, with a gap wherever some are missing. Returns their height. */
double fireside_listing_painter_draw_rows (const FiresideListingPainter *self,
                                           const guint32 *rows,
                                           guint n_rows,
                                           double top);
