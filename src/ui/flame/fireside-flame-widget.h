/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <adwaita.h>

#include "document/fireside-document.h"
#include "ui/widgets/fireside-scrollable.h"

/* Draws what the camera of a view's graph sees, in each of its panels, and lets the user move
 * it and select frames. It goes in a GtkScrolledWindow, and is a FiresideCanvas. */
#define FIRESIDE_TYPE_FLAME_WIDGET (fireside_flame_widget_get_type ())
G_DECLARE_FINAL_TYPE (
    FiresideFlameWidget, fireside_flame_widget, FIRESIDE, FLAME_WIDGET, FiresideScrollable)

GtkWidget *fireside_flame_widget_new (FiresideDocument *document,
                                      const FiresideView *view,
                                      guint index);

/* The node drawn at a point, or FIRESIDE_NONE. */
guint32 fireside_flame_widget_pick (FiresideFlameWidget *self, double x, double y);

/* Where @node is drawn. Returns FALSE if it is not. */
gboolean fireside_flame_widget_locate (FiresideFlameWidget *self,
                                       guint32 node,
                                       graphene_rect_t *bounds);

/* Glides to where @node fills the view. */
void fireside_flame_widget_zoom_to (FiresideFlameWidget *self, guint32 node);
