/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "views/fireside-view-state.h"

#include "analysis/fireside-measures.h"

/* The options --column and --sort of the verbs that list functions. The main thread calls. */

/* Checks the @columns that the user gave, which may be NULL, and replaces "all" by every measure.
 * If @sort_word is neither NULL, "self" nor "total", it is a column too, and @sort is set to it. */
gboolean fireside_resolve_columns (FiresideAnalysis *analysis,
                                   FiresideGrouping grouping,
                                   GStrv *columns,
                                   const char *sort_word,
                                   FiresideSort *sort,
                                   GError **error);

/* Returns @sort_word if it is "self" or "total", and else NULL. */
const char *fireside_get_cost_word (const char *sort_word);
