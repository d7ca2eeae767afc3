/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "formats/callgrind/fireside-callgrind-header.h"

/* Adds up the costs in a Callgrind file, and works out totals that count recursion once. The
 * builder must have no metrics of any other kind. It runs on the reader's thread. */
typedef struct _FiresideCallgrindGraph FiresideCallgrindGraph;

/* A function as the file names it. */
typedef struct
{
  guint32 function;   /* the reader's own number for it */
  gboolean is_deeper; /* "name'2": called while it was already running */
} FiresideCallgrindNode;

FiresideCallgrindGraph *fireside_callgrind_graph_new (FiresideBuilder *builder);
void fireside_callgrind_graph_free (FiresideCallgrindGraph *self);

/* Starts a block of the costs of @node. */
void fireside_callgrind_graph_enter (FiresideCallgrindGraph *self, FiresideCallgrindNode node);

/* These functions add self cost, or a call, to the current block. @file is a location, or 0. */
void fireside_callgrind_graph_add_cost (FiresideCallgrindGraph *self,
                                        guint32 file,
                                        guint32 line,
                                        FiresideCallgrindCosts costs);
void fireside_callgrind_graph_add_call (FiresideCallgrindGraph *self,
                                        guint32 file,
                                        guint32 line,
                                        FiresideCallgrindNode callee,
                                        gint64 n_calls,
                                        FiresideCallgrindCosts costs);

/* Ends the current block. Call it before the builder gains a metric. */
void fireside_callgrind_graph_leave (FiresideCallgrindGraph *self);

gboolean fireside_callgrind_graph_has_calls (FiresideCallgrindGraph *self);

/* Hands everything to the builder, with the events that @terms derive. @ids has the builder's id
 * for each function. */
void fireside_callgrind_graph_finish (FiresideCallgrindGraph *self,
                                      const GArray *terms,
                                      const guint32 *ids);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideCallgrindGraph, fireside_callgrind_graph_free)
