/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gio/gio.h>

#include "render/picture/fireside-picture.h"

/* Places boxes and the arrows between them, with Graphviz's dot as a child process. That is told
 * only numbers, and so never sees a name from a profile. Figures are in pixels from the top left.
 * Any thread may call, and waits for the child. */

typedef struct
{
  FiresidePoint middle;
  float width;
  float height;
} FiresideDotBox;

typedef struct
{
  guint from;
  guint to;
  double strength;      /* from 0 to 1; a strong arrow is kept short and straight */
  FiresideDotBox label; /* of no size, if it has none */
  GArray *curve;        /* FiresidePoint, for FIRESIDE_PATH_CURVES; it ends at the head's base */
} FiresideDotArrow;

#define FIRESIDE_ARROWHEAD_LENGTH 8

typedef struct
{
  FiresideDotBox *boxes; /* where arrows form a cycle, the first box goes on top */
  guint n_boxes;
  FiresideDotArrow *arrows;
  guint n_arrows;
  double width;
  double height;
} FiresideDotLayout;

/* The caller then fills in the sizes, and the ends and strengths of the arrows. */
void fireside_dot_layout_init (FiresideDotLayout *self, guint n_boxes, guint n_arrows);
void fireside_dot_layout_clear (FiresideDotLayout *self);

/* Fills in the rest. Boxes move down where those in a row would add up to more than @row_width.
 * Fails if dot is missing or takes too long. */
gboolean fireside_dot_layout_place (FiresideDotLayout *self,
                                    double row_width,
                                    GCancellable *cancellable,
                                    GError **error);
