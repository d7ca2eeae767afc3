/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "render/picture/fireside-flame-painter.h"
#include "ui/flame/fireside-flame-widget.h"
#include "ui/widgets/fireside-canvas.h"
#include "ui/widgets/fireside-snapshot.h"

/* Shared by the widget's drawing and its input. */

typedef struct
{
  graphene_rect_t bounds;
  FiresideFlamePainter painter;
  FiresideFlameLayout *layout;
} FiresideFlamePanel;

struct _FiresideFlameWidget
{
  FiresideScrollable parent_instance;

  FiresideDocument *document;
  const FiresideView *view;
  guint index; /* of its graph in that view */
  FiresideCamera *camera;

  /* Worked out when the widget is allocated, for this graph. */
  FiresideCallTree *tree;
  FiresideFolding *folding;
  guint n_rows;
  FiresideFlamePanel panels[FIRESIDE_MAX_PANELS];
  guint n_panels;
  double row_height;
  double scroll; /* in pixels from the root's edge */
  gboolean is_allocating;

  FiresideSnapshotter *snapshotter;
  guint font_serial;
  GskRenderNode *frames; /* kept, so that hovering draws only an outline */
  GskRenderNode *minimap;
  guint32 hovered;
  guint32 selected;
  gboolean reveal_selected;

  AdwAnimation *glide;
  FiresideViewport glide_from;

  /* Input. */
  graphene_point_t pointer;
  graphene_point_t dragged;
  double pinch_scale;
  gboolean is_dragging;
  gboolean has_unfolded;  /* the last single click opened a fold */
  gboolean is_on_minimap; /* the button was pressed there */
};

static inline FiresideFlameGraph
fireside_flame_widget_get_graph (FiresideFlameWidget *self)
{
  return fireside_view_get_graph (self->view, fireside_document_get_state (self->document),
                                  self->index);
}

static inline gboolean
fireside_flame_widget_hangs (FiresideFlameWidget *self)
{
  return fireside_flame_widget_get_graph (self).hangs;
}

/* The frame or the fold at a point, or NULL. */
const FiresideBox *fireside_flame_widget_pick_box (FiresideFlameWidget *self, double x, double y);

/* The minimap is shown while the graph is zoomed or scrolled. Otherwise its node is NULL. */
GskRenderNode *fireside_flame_widget_draw_minimap (FiresideFlameWidget *self);
gboolean fireside_flame_widget_is_on_minimap (FiresideFlameWidget *self, double x, double y);

/* Puts the part that is at a point of the minimap in the middle of the view. */
void fireside_flame_widget_go_on_minimap (FiresideFlameWidget *self, double x, double y);

void fireside_flame_widget_canvas_init (FiresideCanvasInterface *iface);
void fireside_flame_widget_class_add_input (GtkWidgetClass *widget_class);
void fireside_flame_widget_add_input (FiresideFlameWidget *self);

/* The panel at a point, or the nearest. NULL if there is none. */
const FiresideFlamePanel *fireside_flame_widget_get_panel (FiresideFlameWidget *self,
                                                           double x,
                                                           double y);
