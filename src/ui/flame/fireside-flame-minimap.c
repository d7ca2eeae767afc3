/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The flame widget's minimap, which lies in the corner that is furthest from the root. */

#include "render/picture/fireside-minimap.h"
#include "ui/flame/fireside-flame-widget-private.h"

/* This leaves room for a scrollbar. */
#define INSET 12

static gboolean
get_bounds (FiresideFlameWidget *self, graphene_rect_t *bounds)
{
  const graphene_rect_t *panel = &self->panels[MAX (self->n_panels, 1) - 1].bounds;

  graphene_rect_init (bounds, panel->origin.x + panel->size.width - FIRESIDE_MINIMAP_WIDTH - INSET,
                      panel->origin.y
                          + (fireside_flame_widget_hangs (self)
                                 ? panel->size.height - FIRESIDE_MINIMAP_HEIGHT - INSET
                                 : 0),
                      FIRESIDE_MINIMAP_WIDTH, FIRESIDE_MINIMAP_HEIGHT);
  return self->n_panels > 0 && self->n_rows > 0 && panel->size.height >= 2 * FIRESIDE_MINIMAP_HEIGHT
         && (fireside_camera_is_zoomed (self->camera) || self->scroll > 0);
}

GskRenderNode *
fireside_flame_widget_draw_minimap (FiresideFlameWidget *self)
{
  g_autoptr (FiresidePicture) picture = NULL;
  const FiresideFlamePanel *panel;
  GtkSnapshot *snapshot;
  graphene_rect_t bounds;

  if (!get_bounds (self, &bounds))
    return NULL;

  snapshot = gtk_snapshot_new ();
  panel = &self->panels[self->n_panels - 1];
  picture = fireside_snapshotter_new_picture (self->snapshotter);
  fireside_minimap_paint (
      &(FiresideMinimap){ &panel->painter.style, self->folding, fireside_flame_widget_hangs (self),
                          fireside_camera_get_viewport (self->camera),
                          self->scroll / self->row_height,
                          panel->bounds.size.height / self->row_height, self->n_rows },
      bounds.origin.x, bounds.origin.y, picture);
  fireside_snapshotter_draw (self->snapshotter, picture, snapshot);
  return gtk_snapshot_free_to_node (snapshot);
}

gboolean
fireside_flame_widget_is_on_minimap (FiresideFlameWidget *self, double x, double y)
{
  graphene_rect_t bounds;

  return get_bounds (self, &bounds)
         && graphene_rect_contains_point (&bounds, &GRAPHENE_POINT_INIT ((float) x, (float) y));
}

static void
centre_on (FiresideFlameWidget *self, GtkOrientation orientation, double fraction)
{
  FiresideScrollRange range =
      fireside_scrollable_get_range (FIRESIDE_SCROLLABLE (self), orientation);

  fireside_scrollable_scroll_by (FIRESIDE_SCROLLABLE (self), orientation,
                                 fraction * range.upper - range.page / 2 - range.offset);
}

void
fireside_flame_widget_go_on_minimap (FiresideFlameWidget *self, double x, double y)
{
  graphene_rect_t bounds;

  get_bounds (self, &bounds);
  graphene_rect_inset (&bounds, FIRESIDE_MINIMAP_PADDING, FIRESIDE_MINIMAP_PADDING);
  centre_on (self, GTK_ORIENTATION_HORIZONTAL, (x - bounds.origin.x) / bounds.size.width);
  centre_on (self, GTK_ORIENTATION_VERTICAL, (y - bounds.origin.y) / bounds.size.height);
}
