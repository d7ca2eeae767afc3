/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ui/graph/fireside-graph-widget.h"
#include "views/fireside-graph-view.h"

struct _FiresideGraphWidget
{
  FiresideScrollable parent_instance;

  FiresideDocument *document;
  FiresideGraphDrawing *drawing; /* NULL until there is one */
  FiresideTypeface *typeface;
  FiresidePicture *picture; /* NULL until it is needed */

  /* A point of the picture is shown at its place times the zoom, less the offset. Until the user
   * zooms, the zoom follows the widget's size down to the least fit, which is 0 afterwards. */
  double zoom;
  double least_fit;
  gboolean is_placed;

  graphene_point_t pointer;
  graphene_point_t dragged;
  gboolean is_dragging;
  double pinch_scale;
};

/* Returns the node or the label of an edge at a point of the widget, or NULL. */
const FiresideSpot *fireside_graph_widget_pick (FiresideGraphWidget *self, double x, double y);

/* Returns the index of the selected node, or FIRESIDE_NONE. */
guint fireside_graph_widget_find_selection (FiresideGraphWidget *self);

void fireside_graph_widget_pan (FiresideGraphWidget *self, double dx, double dy);
void fireside_graph_widget_zoom_at (FiresideGraphWidget *self, double factor, double x, double y);

/* These two are in fireside-graph-input.c. */
void fireside_graph_widget_class_add_input (GtkWidgetClass *widget_class);
void fireside_graph_widget_add_input (FiresideGraphWidget *self);
