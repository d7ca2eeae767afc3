/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "document/fireside-camera.h"

/* Beyond this a double can no longer place a frame within a pixel. */
#define MAX_MAGNIFICATION 1e11
#define SLACK (1 + 1e-9)

struct _FiresideCamera
{
  GObject parent_instance;

  FiresideCallTree *tree;
  FiresideSizing sizings[FIRESIDE_MAX_PANELS];
  guint n_sizings;
  FiresideViewport viewport;
};

G_DEFINE_FINAL_TYPE (FiresideCamera, fireside_camera, G_TYPE_OBJECT)

static guint changed_signal;
static guint moved_signal;

static void
fireside_camera_finalize (GObject *object)
{
  g_clear_pointer (&FIRESIDE_CAMERA (object)->tree, fireside_call_tree_unref);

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
  return self->tree != NULL
             ? fireside_viewport_fit (self->tree, node, self->sizings, self->n_sizings).span
             : 0;
}

/* The sizing in which @node is widest. */
static FiresideSizing
get_lead (FiresideCamera *self, guint32 node)
{
  return self->sizings[fireside_call_tree_get_width (self->tree, node, self->sizings[0])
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
      guint32 parent = self->tree->nodes[viewport.anchor].parent;

      viewport.offset +=
          fireside_call_tree_get_offset (self->tree, viewport.anchor, get_lead (self, parent));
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
    node = self->tree->nodes[node].parent;
  return (FiresideViewport){ node, 0, get_width (self, node) };
}

void
fireside_camera_set_tree (FiresideCamera *self,
                          FiresideCallTree *tree,
                          const FiresideSizing *sizings,
                          guint n_sizings)
{
  g_autoptr (FiresideCallTree) old = NULL;
  guint32 anchor = FIRESIDE_ROOT;

  g_return_if_fail (n_sizings >= 1 && n_sizings <= FIRESIDE_MAX_PANELS);

  if (tree == self->tree && n_sizings == self->n_sizings
      && memcmp (sizings, self->sizings, n_sizings * sizeof *sizings) == 0)
    return;

  old = self->tree;
  self->tree = tree != NULL ? fireside_call_tree_ref (tree) : NULL;
  self->n_sizings = n_sizings;
  memcpy (self->sizings, sizings, n_sizings * sizeof *sizings);

  if (old != NULL && tree != NULL && old->inverted == tree->inverted
      && !fireside_call_tree_is_excerpt (tree))
    {
      g_autoptr (FiresideNamedStack) stack =
          fireside_named_stack_new_for_node (old, self->viewport.anchor);

      anchor = fireside_named_stack_follow (stack, tree);
    }
  place (self, fit (self, anchor));
}

FiresideCallTree *
fireside_camera_get_tree (FiresideCamera *self)
{
  return self->tree;
}

const FiresideSizing *
fireside_camera_get_sizings (FiresideCamera *self, guint *n_sizings)
{
  *n_sizings = self->n_sizings;
  return self->sizings;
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
      *start = (fireside_flame_get_left (self->tree, self->viewport.anchor,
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
  return fireside_camera_is_zoomed (self) ? fireside_zoom_from_viewport (self->tree, self->viewport)
                                          : (FiresideZoom){ NULL };
}

void
fireside_camera_set_zoom (FiresideCamera *self, const FiresideZoom *zoom)
{
  if (self->tree != NULL)
    move_to (self, fireside_zoom_to_viewport (zoom, self->tree, self->sizings, self->n_sizings));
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
fireside_camera_show_time (FiresideCamera *self, double from, double span)
{
  move_to (self, (FiresideViewport){
                     FIRESIDE_ROOT,
                     from - g_array_index (self->tree->starts, double, FIRESIDE_ROOT), span });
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
  FiresideSizing lead = get_lead (self, node);
  double width = get_width (self, node);
  double left = fireside_flame_get_left (self->tree, node, lead)
                - fireside_flame_get_left (self->tree, viewport.anchor, lead) - viewport.offset;
  double span = MIN (viewport.span, width / min_size);
  double margin = span * min_size / 2;

  if (width == 0 || (span == viewport.span && left + width > margin && left < span - margin))
    return;

  move_to (self, (FiresideViewport){ node, MIN (width - span, 0) / 2, span });
}
