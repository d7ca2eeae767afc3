/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

#include "document/fireside-camera.h"

/* The base of the widgets that draw their own scrolled content. It implements GtkScrollable, and
 * keeps the adjustments, whose values only it understands. Main thread only. */
#define FIRESIDE_TYPE_SCROLLABLE (fireside_scrollable_get_type ())
G_DECLARE_DERIVABLE_TYPE (FiresideScrollable, fireside_scrollable, FIRESIDE, SCROLLABLE, GtkWidget)

struct _FiresideScrollableClass
{
  GtkWidgetClass parent_class;

  /* The view has moved by @distance pixels. By default the widget is drawn again. */
  void (*scrolled) (FiresideScrollable *self, GtkOrientation orientation, double distance);
};

/* One axis, in pixels. The content reaches from @lower to @upper, and a @page of it is in view,
 * from @offset on. */
typedef struct
{
  double offset;
  double lower;
  double upper;
  double page;
  double step;
} FiresideScrollRange;

FiresideScrollRange fireside_scrollable_get_range (FiresideScrollable *self,
                                                   GtkOrientation orientation);

/* Lays the content out, and keeps the offset within it. This does not count as scrolling.
 * Scrollbars may come or go, so an allocation that calls it must be asked for with
 * gtk_widget_queue_resize(). */
void fireside_scrollable_set_range (FiresideScrollable *self,
                                    GtkOrientation orientation,
                                    FiresideScrollRange range);

/* Sets the horizontal range to what @camera sees, drawn @width pixels wide. */
void fireside_scrollable_follow_camera (FiresideScrollable *self,
                                        FiresideCamera *camera,
                                        double width);

void fireside_scrollable_scroll_by (FiresideScrollable *self,
                                    GtkOrientation orientation,
                                    double distance);

/* Scrolls no further than it takes to bring the stretch from @start to @end into view. */
void fireside_scrollable_reveal (FiresideScrollable *self,
                                 GtkOrientation orientation,
                                 double start,
                                 double end);

/* Returns @offset, moved as fireside_scrollable_reveal() would move it. */
static inline double
fireside_offset_to_reveal (double offset, double page, double start, double end)
{
  return MIN (MAX (offset, end - page), start);
}
