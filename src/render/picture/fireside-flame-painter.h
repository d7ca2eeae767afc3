/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/tree/fireside-flame-layout.h"
#include "render/picture/fireside-callout.h"
#include "render/picture/fireside-flame-style.h"

/* Turns a flame layout into boxes and labels, for the widget and for exports alike. The struct
 * borrows its fields. Call these on the thread of the picture and of the graph. */
typedef struct
{
  FiresideFlameStyle style;
  guint32 selected;       /* an entry, whose frames are outlined; or FIRESIDE_NONE */
  const GArray *callouts; /* or NULL */

  double x;
  double width;
  double root_y;   /* the top of row 0 */
  double row_step; /* from a row's top to the next one's; negative where flames rise */

  /* In an export, only the rows from @first_row up to @end_row are drawn, and the others are there
   * to be read back. Both are 0 in the window. */
  gboolean is_partial; /* zoomed in or cut, so that frames are missing */
  gboolean is_aside;   /* another graph of the picture is read back, and not this one */
  guint first_row;
  guint end_row;
  guint n_rows_read_back;
} FiresideFlamePainter;

/* A frame that is narrower than this has no name on it. */
#define FIRESIDE_MIN_LABEL_WIDTH 24

double fireside_flame_get_row_height (FiresideTypeface *typeface);

/* The row at @y, or a negative number before the root's. */
double fireside_flame_get_row (const FiresideFlamePainter *self, double y);

void fireside_flame_paint (const FiresideFlamePainter *self,
                           const FiresideFlameLayout *layout,
                           FiresidePicture *picture);

/* Draws a line round one frame. */
void fireside_flame_outline (const FiresideFlamePainter *self,
                             const FiresideBox *box,
                             double thickness,
                             FiresidePicture *picture);

/* Paints what goes above a panel that starts at @y, if it has a heading: the name and total of its
 * side, the or the half of a sandwich that it is. */
#define FIRESIDE_FLAME_HEADING_HEIGHT 24
void fireside_flame_paint_heading (const FiresideFlamePainter *self,

                                   double y,
                                   double width,
                                   FiresidePicture *picture);

static inline gboolean
fireside_flame_has_heading (const FiresideCallTree *tree, FiresideSizing sizing)
{
  return fireside_call_tree_is_excerpt (tree) || sizing == FIRESIDE_SIZE_BY_BASE
         || sizing == FIRESIDE_SIZE_BY_NEW;
}
