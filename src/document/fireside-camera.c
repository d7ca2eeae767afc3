/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "document/fireside-camera.h"

/* Beyond this a double can no longer place a frame within a pixel. */
#define MAX_MAGNIFICATION 1e11
#define SLACK (1 + 1e-9)

struct _FiresideCamera
{
  GObject parent_instance;

  FiresideCallGraph *graph;
  FiresideShape shapes[FIRESIDE_MAX_PANELS];
  guint n_shapes;
  FiresideViewport viewport;
};

G_DEFINE_FINAL_TYPE (FiresideCamera, fireside_camera, G_TYPE_OBJECT)

static guint changed_signal;
static guint moved_signal;

static void
fireside_camera_finalize (GObject *object)
{
  g_clear_pointer (&FIRESIDE_CAMERA (object)->graph, fireside_call_graph_unref);

  G_OBJECT_CLASS (fireside_camera_parent_class)->finalize (object);
}

static void
fireside_camera_class_init (FiresideCameraClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fireside_camera_finalize;

  changed_signal = g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
  moved_signal = g_signal_new ("moved", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 0);
}

static void
fireside_camera_init (FiresideCamera *self)
{
}

FiresideCamera *
fireside_camera_new (void)
{
  return g_object_new (FIRESIDE_TYPE_CAMERA, NULL);
}

static double
get_width (FiresideCamera *self, guint32 node)
{
  return self->graph != NULL
             ? fireside_viewport_fit (self->graph, node, self->shapes, self->n_shapes).span
             : 0;
}

/* The shape in which @node is widest. */
static FiresideShape
get_lead (FiresideCamera *self, guint32 node)
{
  return self->shapes[fireside_call_graph_get_width (self->graph, node, self->shapes[0])
                      < get_width (self, node)];
}

static void
place (FiresideCamera *self, FiresideViewport viewport)
{
  double whole = get_width (self, FIRESIDE_ROOT);

  viewport.span = CLAMP (viewport.span, whole / MAX_MAGNIFICATION, whole);

  while (viewport.anchor != FIRESIDE_ROOT
         && (viewport.offset < 0
             || viewport.offset + viewport.span > get_width (self, viewport.anchor) * SLACK))
    {
      guint32 parent = self->graph->nodes[viewport.anchor].parent;

      viewport.offset +=
          fireside_call_graph_get_offset (self->graph, viewport.anchor, get_lead (self, parent));
      viewport.anchor = parent;
    }

  if (viewport.anchor == FIRESIDE_ROOT)
    viewport.offset = CLAMP (viewport.offset, 0, whole - viewport.span);

  self->viewport = viewport;
  g_signal_emit (self, changed_signal, 0);
}

static void
move_to (FiresideCamera *self, FiresideViewport viewport)
{
  place (self, viewport);
  g_signal_emit (self, moved_signal, 0);
}

static FiresideViewport
fit (FiresideCamera *self, guint32 node)
{
  while (node != FIRESIDE_ROOT && get_width (self, node) == 0)
    node = self->graph->nodes[node].parent;
  return (FiresideViewport){ node, 0, get_width (self, node) };
}

void
fireside_camera_set_graph (FiresideCamera *self,
                           FiresideCallGraph *graph,
                           const FiresideShape *shapes,
                           guint n_shapes)
{
  g_autoptr (FiresideCallGraph) old = NULL;
  guint32 anchor = FIRESIDE_ROOT;

  g_return_if_fail (n_shapes >= 1 && n_shapes <= FIRESIDE_MAX_PANELS);

  if (graph == self->graph && n_shapes == self->n_shapes
      && memcmp (shapes, self->shapes, n_shapes * sizeof *shapes) == 0)
    return;

  old = self->graph;
  self->graph = graph != NULL ? fireside_call_graph_ref (graph) : NULL;
  self->n_shapes = n_shapes;
  memcpy (self->shapes, shapes, n_shapes * sizeof *shapes);

  if (old != NULL && graph != NULL && old->catalog == graph->catalog
      && old->inverted == graph->inverted && !graph->is_excerpt)
    {
      g_autoptr (GArray) path = fireside_call_graph_get_path (old, self->viewport.anchor);

      anchor = fireside_call_graph_follow_path (graph, path);
    }
  place (self, fit (self, anchor));
}

FiresideCallGraph *
fireside_camera_get_graph (FiresideCamera *self)
{
  return self->graph;
}

const FiresideShape *
fireside_camera_get_shapes (FiresideCamera *self, guint *n_shapes)
{
  *n_shapes = self->n_shapes;
  return self->shapes;
}

FiresideViewport
fireside_camera_get_viewport (FiresideCamera *self)
{
  return self->viewport;
}

void
fireside_camera_get_extent (FiresideCamera *self, double *start, double *size)
{
  double whole = get_width (self, FIRESIDE_ROOT);

  *start = 0;
  *size = 1;
  if (whole > 0)
    {
      *size = self->viewport.span / whole;
      *start = (fireside_flame_get_left (self->graph, self->viewport.anchor,
                                         get_lead (self, FIRESIDE_ROOT))
                + self->viewport.offset)
               / whole;
    }
}

gboolean
fireside_camera_is_zoomed (FiresideCamera *self)
{
  return self->viewport.anchor != FIRESIDE_ROOT
         || self->viewport.span * SLACK < get_width (self, FIRESIDE_ROOT);
}

void
fireside_camera_zoom_to (FiresideCamera *self, guint32 node)
{
  move_to (self, fit (self, node));
}

FiresideZoom
fireside_camera_get_zoom (FiresideCamera *self)
{
  return fireside_camera_is_zoomed (self)
             ? fireside_zoom_from_viewport (self->graph, self->viewport)
             : (FiresideZoom){ NULL };
}

void
fireside_camera_set_zoom (FiresideCamera *self, const FiresideZoom *zoom)
{
  if (self->graph != NULL)
    move_to (self, fireside_zoom_to_viewport (zoom, self->graph, self->shapes, self->n_shapes));
}

void
fireside_camera_zoom_by (FiresideCamera *self, double factor, double point)
{
  FiresideViewport viewport = self->viewport;
  double span = MAX (viewport.span / factor, get_width (self, FIRESIDE_ROOT) / MAX_MAGNIFICATION);

  viewport.offset += (viewport.span - span) * point;
  viewport.span = span;
  move_to (self, viewport);
}

void
fireside_camera_pan (FiresideCamera *self, double distance)
{
  FiresideViewport viewport = self->viewport;

  viewport.offset += distance * viewport.span;
  move_to (self, viewport);
}

void
fireside_camera_reveal (FiresideCamera *self, guint32 node, double min_size)
{
  FiresideViewport viewport = self->viewport;
  FiresideShape lead = get_lead (self, node);
  double width = get_width (self, node);
  double left = fireside_flame_get_left (self->graph, node, lead)
                - fireside_flame_get_left (self->graph, viewport.anchor, lead) - viewport.offset;
  double span = MIN (viewport.span, width / min_size);
  double margin = span * min_size / 2;

  if (width == 0 || (span == viewport.span && left + width > margin && left < span - margin))
    return;

  move_to (self, (FiresideViewport){ node, MIN (width - span, 0) / 2, span });
}
