/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/fireside-line-costs.h"
#include "analysis/fireside-measures.h"
#include "analysis/time/fireside-chart.h"
#include "render/picture/fireside-callout.h"
#include "views/fireside-presentation.h"

/* The parts of a presentation that belong to no one view; see fireside-presentation.h. */

/* A GArray of the entries of all functions, in the default order of their table. */
extern const FiresidePart fireside_ranking_part;

/* A FiresideMeasures. */
extern const FiresidePart fireside_measures_part;

/* A GArray of FiresideFacet. */
extern const FiresidePart fireside_facets_part;

/* A FiresideActivity, where the samples have times. */
extern const FiresidePart fireside_activity_part;

/* The same for the selected function and for the matches, where there are any. */
extern const FiresidePart fireside_selected_activity_part;
extern const FiresidePart fireside_matched_activity_part;

FiresideLight fireside_get_selection_light (FiresidePresentation *presentation);
FiresideLight fireside_build_search_light (FiresidePresentation *presentation,
                                           GCancellable *cancellable);
gboolean fireside_has_same_selection (const FiresideViewState *state,
                                      const FiresideViewState *other);

/* A flag for each entry, where there is a search; and text such as "22.1% matches". */
extern const FiresidePart fireside_matches_part;
extern const FiresidePart fireside_match_summary_part;

static inline const guint8 *
fireside_presentation_get_matches (FiresidePresentation *presentation)
{
  return fireside_presentation_get (presentation, &fireside_matches_part);
}

/* For a part that depends on the matches, and so on these switches too. */
#define FIRESIDE_SEARCH_SWITCHES (FIRESIDE_REGEX | FIRESIDE_WHOLE_NAMES)
gboolean fireside_has_same_search (const FiresideViewState *state, const FiresideViewState *other);

/* A GArray of FiresideCallout, where there are pins. Those of functions that the runs lack are left
 * out, and keep their numbers. */
extern const FiresidePart fireside_callouts_part;

/* A FiresideSelectionFacts, where there is a selection. */
extern const FiresidePart fireside_selection_part;

/* The selection's figures in one measure, as printable texts. */
typedef struct
{
  char *label;
  char *figures[2]; /* the self cost and the total */
  char *shares[2];  /* likewise, or NULL */
} FiresideMeasureRow;

typedef struct
{
  GArray *measures;             /* FiresideMeasureRow; empty if the table says it all */
  FiresideFunctionTable *table; /* one that has a row for the selection */
  FiresideCalls *calls;         /* NULL where they are unknown */
  FiresideNamedStack *widest;   /* its widest frame in the flame graph, or NULL */
  GArray *strand_costs;         /* a double for each strand of the table's spreads, or NULL */
} FiresideSelectionFacts;
