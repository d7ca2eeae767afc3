/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ui/timeline/fireside-timeline-widget.h"
#include "ui/widgets/fireside-canvas.h"
#include "ui/widgets/fireside-snapshot.h"
#include "views/fireside-timeline-view.h"

/* Shared by the widget's drawing and its input. */

#define FIRESIDE_NO_ITEM ((FiresideLaneItem){ FIRESIDE_NONE, FIRESIDE_NONE })

struct _FiresideTimelineWidget
{
  FiresideScrollable parent_instance;

  FiresideDocument *document;
  FiresideCamera *camera;

  FiresidePresentation *presentation; /* which the painter points into */
  FiresideLanePainter painter;
  FiresideSnapshotter *snapshotter;
  guint font_serial;
  GskRenderNode *lanes; /* kept, so that hovering draws only an outline */

  FiresideLaneItem hovered;
  FiresideLaneItem cursor; /* of the keyboard */

  /* Input. */
  graphene_point_t pointer;
  graphene_point_t dragged;
  double pinch_scale;
  gboolean is_dragging;
  gboolean is_picking_range;
  FiresideLaneItem range; /* only its times count */
};

/* Moves the cursor, scrolls to its line, and tells screen readers. */
void fireside_timeline_widget_set_cursor (FiresideTimelineWidget *self, FiresideLaneItem item);

/* Pans to @item if none of it is in view. */
void fireside_timeline_widget_pan_to (FiresideTimelineWidget *self, FiresideLaneItem item);

void fireside_timeline_widget_canvas_init (FiresideCanvasInterface *iface);
void fireside_timeline_widget_class_add_input (GtkWidgetClass *widget_class);
void fireside_timeline_widget_add_input (FiresideTimelineWidget *self);
