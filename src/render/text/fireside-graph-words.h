/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/graph/fireside-call-graph.h"
#include "render/text/fireside-number.h"

/* What the nodes and edges of a call graph say. Any thread may call. Each function returns new,
 * printable text. */

/* "45.2% · self 3.1%", or in a comparison "+809 ms · self +12 ms". */
char *fireside_label_graph_node (const FiresideCallGraph *graph, guint node, FiresideNumbers style);

/* "12.3%" and "1,024×". Each is NULL where it is unknown. */
char *fireside_label_edge_cost (const FiresideCallGraph *graph, guint index, FiresideNumbers style);
char *fireside_label_edge_calls (const FiresideCallGraph *graph,
                                 guint index,
                                 FiresideNumbers style);

/* The name and all figures in a few lines, for a tooltip or a screen reader. */
char *fireside_describe_graph_node (const FiresideCallGraph *graph,
                                    guint node,
                                    FiresideNumbers style);
char *fireside_describe_graph_edge (const FiresideCallGraph *graph,
                                    guint index,
                                    FiresideNumbers style);

/* Sentences on what is shown and what is left out; and on what the marks mean. */
char *fireside_describe_graph_extent (const FiresideCallGraph *graph, FiresideNumbers style);
char *fireside_explain_graph_marks (const FiresideCallGraph *graph);

/* How the self cost or the total of a node changed, in a comparison. */
FiresideChange fireside_judge_graph_node (const FiresideCallGraph *graph,
                                          guint node,
                                          gboolean of_total);
