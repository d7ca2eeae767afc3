/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/catalog/fireside-label.h"
#include "analysis/fireside-analysis.h"
#include "analysis/fireside-line-costs.h"
#include "render/text/fireside-costs.h"

/* The sentences that the window, the terminal and pictures all say. Any thread may call. Each
 * returns new, printable text. */

/* "176 ms (22.1%) · 39 calls". */
char *fireside_describe_call (FiresideAnalysis *analysis,
                              const FiresideCall *call,
                              FiresideNumbers style);

/* The figures of a frame of a flame graph, in a line or a few. */
char *fireside_describe_node (FiresideAnalysis *analysis,
                              const FiresideCallTree *tree,
                              guint32 node,
                              FiresideNumbers style);

typedef enum
{
  FIRESIDE_HEADING_RUNS = 1 << 0, /* each run, or each side of repeated runs, with its total */
  FIRESIDE_HEADING_METHOD = 1 << 1,
  FIRESIDE_HEADING_ALL = FIRESIDE_HEADING_RUNS | FIRESIDE_HEADING_METHOD,
} FiresideHeadingLines;

/* The lines that say what is shown: those that are @wanted, and the filters. */
GStrv fireside_list_heading (FiresideAnalysis *analysis,
                             FiresideHeadingLines wanted,
                             FiresideNumbers style);

/* The caveats of a comparison, and the notes of every run. */
GStrv fireside_list_notes (FiresideAnalysis *analysis, FiresideNumbers style);

/* Of those, only what changes how a picture is read: each warning once, and without its advice. */
GStrv fireside_list_warnings (FiresideAnalysis *analysis, FiresideNumbers style);

/* How much of the cost @matches have, such as "22.1% matches"; NULL if that cannot be said. */
char *fireside_describe_matches (FiresideAnalysis *analysis,
                                 const guint8 *matches,
                                 FiresideNumbers style);

/* The whole names of the node's stack, one per line, with the outermost caller last. */
char *fireside_describe_stack (const FiresideCallTree *tree, guint32 node);

/* The short names of the @n_frames that end in @node, one per line, as far as a tooltip can bear.
 */
char *fireside_describe_fold (const FiresideCallTree *tree, guint32 node, guint n_frames);

/* Why a flame graph is not one of real stacks, or NULL. It is not to be freed. */
const char *fireside_get_flame_caveat (FiresideAnalysis *analysis);

/* The short label of an entry, or "all" for FIRESIDE_NONE. Code without a name is called by its
 * module, as "[libc.so.6]", since a frame has no room for both. */
char *fireside_get_frame_label (FiresideCatalog *catalog, guint32 entry);

/* "inlined", "partly inlined" or NULL. The text is static. */
const char *fireside_get_inlining_label (FiresideInlining inlining);
char *fireside_get_node_label (const FiresideCallTree *tree, guint32 node);

/* The node's whole name, without folders, as far as the tooltip of an SVG can bear it. */
char *fireside_get_node_tooltip (const FiresideCallTree *tree, guint32 node);

/* The whole name of @entry in lines for a tooltip, or NULL if that is just what is @shown. */
char *fireside_get_name_tooltip (FiresideCatalog *catalog, guint32 entry, const char *shown);

/* "98% of its self cost is in code that was inlined from 3 other files.", or NULL if none is. */
char *fireside_describe_inlining (const FiresideLineCosts *costs, FiresideNumbers style);
