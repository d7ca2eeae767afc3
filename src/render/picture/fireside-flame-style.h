/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/fireside-analysis.h"
#include "analysis/tree/fireside-flame-geometry.h"
#include "render/picture/fireside-picture.h"

/* What the colours and figures on the frames of one panel say. The struct borrows its fields. Call
 * these on the thread of the tree. */
typedef struct
{
  FiresideAnalysis *analysis;
  FiresideCallTree *tree;
  FiresideSizing sizing;
  gboolean by_self;      /* whether a difference is coloured by self cost */
  const guint8 *matches; /* a flag per entry, or NULL without a search */
} FiresideFlameStyle;

FiresideColor fireside_flame_get_color (const FiresideFlameStyle *self,
                                        const FiresidePalette *palette,
                                        const FiresideBox *box);
FiresideColor fireside_flame_get_text_color (const FiresideFlameStyle *self,
                                             const FiresidePalette *palette,
                                             const FiresideBox *box);

/* The colour of a frame or a node whose cost has changed so. */
FiresideColor fireside_get_change_color (const FiresidePalette *palette, FiresideChange change);

/* Returns the cause that @node is a frame of, or NULL. */
const FiresideCause *fireside_flame_find_cause (const FiresideFlameStyle *self, guint32 node);

/* Returns the figure that follows the name of @node, or NULL if there is nothing to say. */
char *fireside_flame_get_figure (const FiresideFlameStyle *self,
                                 guint32 node,
                                 FiresideNumbers numbers);

/* Adds what the colours mean to a legend; see fireside-page.h. */
void fireside_flame_explain_colors (const FiresideFlameStyle *self,
                                    const FiresidePalette *palette,
                                    GArray *legend);
