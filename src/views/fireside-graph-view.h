/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "render/picture/fireside-graph-drawing.h"
#include "views/fireside-view.h"

/* The call graph of nodes and edges. */

/* This part is its FiresideGraphDrawing. */
extern const FiresidePart fireside_graph_part;

/* The style borrows from @presentation. */
FiresideGraphStyle fireside_get_graph_style (FiresidePresentation *presentation);
