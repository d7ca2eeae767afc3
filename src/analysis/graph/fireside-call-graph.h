/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/graph/fireside-whole-graph.h"

/* As much of a whole graph as can be read: some functions as nodes, and the main calls between them
 * as edges. All figures are those of the whole analysis. It never changes, and any thread may read
 * it and its fields. */

#define FIRESIDE_MAX_GRAPH_NODES 200

typedef struct
{
  guint32 entry;
  guint cycle; /* counted from 1, in the order of the nodes; or 0 */
} FiresideGraphNode;

typedef struct
{
  guint ends[2];      /* by FiresideEnd, the index of a node */
  FiresideCall call;  /* to the callee */
  gboolean is_detour; /* it leads through functions that are left out */
  double strength;    /* from 0 to 1, beside the costliest node */
} FiresideGraphEdge;

typedef struct
{
  FiresideAnalysis *analysis;
  GArray *nodes;         /* FiresideGraphNode, by falling total */
  GArray *edges;         /* FiresideGraphEdge, by falling strength */
  guint32 centre;        /* the entry whose surroundings it shows, or FIRESIDE_NONE */
  guint n_functions;     /* of the whole graph */
  guint n_omitted_edges; /* between its nodes */
} FiresideCallGraph;

/* Takes @count functions around @centre, or with FIRESIDE_NONE of the whole program. The entries
 * in @wanted, which may be NULL, are taken besides. */
FiresideCallGraph *fireside_call_graph_new (const FiresideWholeGraph *whole,
                                            guint32 centre,
                                            guint count,
                                            const GArray *wanted);
void fireside_call_graph_free (FiresideCallGraph *self);

/* Returns the index of the node of @entry, or FIRESIDE_NONE. */
guint fireside_call_graph_find (const FiresideCallGraph *self, guint32 entry);

static inline const FiresideGraphNode *
fireside_call_graph_get_node (const FiresideCallGraph *self, guint index)
{
  return &g_array_index (self->nodes, FiresideGraphNode, index);
}

static inline const FiresideGraphEdge *
fireside_call_graph_get_edge (const FiresideCallGraph *self, guint index)
{
  return &g_array_index (self->edges, FiresideGraphEdge, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideCallGraph, fireside_call_graph_free)
