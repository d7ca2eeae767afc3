/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/graph/fireside-call-graph.h"
#include "render/picture/fireside-dot.h"

/* A call graph with a place for each node and edge, made for the typeface of exports. It never
 * changes, and any thread may read it and its fields. */
typedef struct
{
  FiresideCallGraph *graph;
  FiresideDotLayout layout; /* a box for each node, and an arrow for each edge */
} FiresideGraphDrawing;

/* The struct borrows its fields. */
typedef struct
{
  guint32 selected;       /* an entry, or FIRESIDE_NONE */
  const guint8 *matches;  /* a flag per entry, or NULL without a search */
  const GArray *callouts; /* or NULL */
  gboolean by_self;       /* whether a difference is coloured by self cost */
} FiresideGraphStyle;

/* Takes @graph. See fireside_dot_layout_place() for @row_width and the errors. */
FiresideGraphDrawing *fireside_graph_drawing_new (FiresideCallGraph *graph,
                                                  FiresideTypeface *typeface,
                                                  double row_width,
                                                  GCancellable *cancellable,
                                                  GError **error);
FiresideGraphDrawing *fireside_graph_drawing_ref (FiresideGraphDrawing *self);
void fireside_graph_drawing_unref (FiresideGraphDrawing *self);

/* Adds a spot for each node, in their order, and then one for each edge that has a label. */
void fireside_graph_drawing_paint (const FiresideGraphDrawing *self,
                                   const FiresideGraphStyle *style,
                                   FiresidePoint origin,
                                   FiresidePicture *picture);

/* Adds what the colours mean to a legend; see fireside-page.h. */
void fireside_graph_drawing_explain_colors (const FiresideGraphDrawing *self,
                                            const FiresideGraphStyle *style,
                                            const FiresidePalette *palette,
                                            GArray *legend);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideGraphDrawing, fireside_graph_drawing_unref)
