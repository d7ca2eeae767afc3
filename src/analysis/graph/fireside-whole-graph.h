/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/fireside-analysis.h"

/* All functions and calls of an analysis, and which of them are worth drawing. It never changes,
 * and any thread may read it and its fields.
 *
 * A *weight* is the size of a cost on the side where it is larger. It only ranks, and is never
 * shown. */
typedef struct
{
  FiresideAnalysis *analysis;
  FiresideArcs *arcs;
  double *weights; /* by entry, of its total */
  guint32 *cycles; /* by entry, a number that the members of a cycle share; or FIRESIDE_NONE */
  GArray *ranking; /* the entries of all functions, the most telling first */
} FiresideWholeGraph;

/* The evidence of @analysis has callers. */
FiresideWholeGraph *fireside_whole_graph_new (FiresideAnalysis *analysis);
void fireside_whole_graph_free (FiresideWholeGraph *self);

/* Returns the weight of one of @arcs, which is guessed from its ends if its cost is unknown. */
double fireside_whole_graph_weigh (const FiresideWholeGraph *self,
                                   const FiresideArcs *arcs,
                                   guint32 arc);

/* Returns up to @count entries: @centre, and then the functions that lead to it or that it leads
 * to, the nearest and costliest first. */
GArray *fireside_whole_graph_list_around (const FiresideWholeGraph *self,
                                          guint32 centre,
                                          guint count);
