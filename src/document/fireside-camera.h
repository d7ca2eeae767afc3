/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib-object.h>

#include "views/fireside-view.h"

/* Which part of a flame graph is in view. Its anchor is always a frame that fills the view, so the
 * path to it is the way back out. It emits "changed", and then "moved" unless that was only
 * to turn to another graph. Main thread only. */
#define FIRESIDE_TYPE_CAMERA (fireside_camera_get_type ())
G_DECLARE_FINAL_TYPE (FiresideCamera, fireside_camera, FIRESIDE, CAMERA, GObject)

FiresideCamera *fireside_camera_new (void);

/* Turns to @tree, which may be NULL, shown once in each of @sizings. It stays zoomed in on the
 * same stack if that is still there. */
void fireside_camera_set_tree (FiresideCamera *self,
                               FiresideCallTree *tree,
                               const FiresideSizing *sizings,
                               guint n_sizings);

FiresideCallTree *fireside_camera_get_tree (FiresideCamera *self);
const FiresideSizing *fireside_camera_get_sizings (FiresideCamera *self, guint *n_sizings);
FiresideViewport fireside_camera_get_viewport (FiresideCamera *self);

/* Where the view starts and how much of the whole it takes, as fractions of the whole. */
void fireside_camera_get_extent (FiresideCamera *self, double *start, double *size);
gboolean fireside_camera_is_zoomed (FiresideCamera *self);

void fireside_camera_zoom_to (FiresideCamera *self, guint32 node);

/* The caller owns the anchor of the zoom that is returned. */
FiresideZoom fireside_camera_get_zoom (FiresideCamera *self);
void fireside_camera_set_zoom (FiresideCamera *self, const FiresideZoom *zoom);

/* Magnifies by @factor round a point, which is 0 at the view's left edge and 1 at its right. */
void fireside_camera_zoom_by (FiresideCamera *self, double factor, double point);

/* Shows these seconds, where the tree is the axis of a timeline. */
void fireside_camera_show_time (FiresideCamera *self, double from, double span);

/* Moves right by @distance widths of the view. */
void fireside_camera_pan (FiresideCamera *self, double distance);

/* Moves as little as it takes for @node to be in view and at least @min_size of it wide. */
void fireside_camera_reveal (FiresideCamera *self, guint32 node, double min_size);
