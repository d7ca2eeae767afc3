/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/time/fireside-lane-layout.h"
#include "document/fireside-camera.h"
#include "document/fireside-run-list.h"
#include "views/fireside-parts.h"

/* The runs that one tab shows, and its view state. Widgets change the state through the setters and
 * follow the signals. Each change is presented anew on another thread, and a newer change cancels
 * the work on an older one. Main thread only. It needs no display.
 *
 *   "changed"             there is a new presentation, or loading has failed
 *   "selection-changed"   at once, before the presentation that describes the selection
 *   "moved"               the user has zoomed, panned or unfolded a flame graph
 *   "refused" (message)   a change could not be presented, and was undone
 *
 * Each switch of fireside-switches.h is a boolean property, for an action to bind to. */
#define FIRESIDE_TYPE_DOCUMENT (fireside_document_get_type ())
G_DECLARE_FINAL_TYPE (FiresideDocument, fireside_document, FIRESIDE, DOCUMENT, GObject)

/* Starts to load @origins. Dropping the document cancels that. */
FiresideDocument *fireside_document_new (FiresideOrigin *const *origins, guint n_origins);

/* Starts a new document off with as much of the state of @other as suits other recordings. */
void fireside_document_take_after (FiresideDocument *self, FiresideDocument *other);

/* Has a new document go on with @investigation; see fireside-investigation.h. Without this, one
 * that is opened on a saved file goes on with the file's. */
void fireside_document_resume (FiresideDocument *self, GBytes *investigation);

/* The saved file that holds just the runs of this document, or NULL. */
GFile *fireside_document_get_saved_file (FiresideDocument *self);

GPtrArray *fireside_document_get_origins (FiresideDocument *self);

/* Returns printable text. */
char *fireside_document_dup_title (FiresideDocument *self);

/* While loading, this sets @done to the bytes read so far, and returns their fraction or NaN. */
double fireside_document_get_progress (FiresideDocument *self, goffset *done);

/* Both are NULL while loading. Afterwards one of them is not. */
FiresidePresentation *fireside_document_get_presentation (FiresideDocument *self);
const GError *fireside_document_get_error (FiresideDocument *self);

/* The analysis of the presentation, and a part of it. Both are NULL without one. */
FiresideAnalysis *fireside_document_get_analysis (FiresideDocument *self);
gpointer fireside_document_get_part (FiresideDocument *self, const FiresidePart *part);

/* Whether work is under way. */
gboolean fireside_document_is_busy (FiresideDocument *self);

/* The latest state, which the presentation may not show yet. It follows the cameras. */
const FiresideViewState *fireside_document_get_state (FiresideDocument *self);
void fireside_document_set_state (FiresideDocument *self, const FiresideViewState *state);

/* Whether the presentation and the cameras show the query and the zooms of that state. */
gboolean fireside_document_is_in_place (FiresideDocument *self);

/* The camera of the flame graph with that id. For NULL, it is that of the view's last graph, or the
 * main one. */
FiresideCamera *fireside_document_get_camera (FiresideDocument *self, const char *graph);

/* All runs that were loaded, shown or not. A document with several starts by comparing them. */
const FiresideRunList *fireside_document_get_run_list (FiresideDocument *self);
void fireside_document_set_run_list (FiresideDocument *self, const FiresideRunList *run_list);

/* Returns origins that give the runs on show without loading them again, for another document. */
GPtrArray *fireside_document_dup_shown_origins (FiresideDocument *self);

/* Each of these changes one thing in the state. */

const FiresideQuery *fireside_document_get_query (FiresideDocument *self);
void fireside_document_set_query (FiresideDocument *self, const FiresideQuery *query);
void fireside_document_set_view (FiresideDocument *self, const FiresideView *view);
void fireside_document_set_grouping (FiresideDocument *self, FiresideGrouping grouping);
void fireside_document_set_sort (FiresideDocument *self, FiresideSort sort);
void fireside_document_set_n_graph_nodes (FiresideDocument *self, guint count);
void fireside_document_open_lane (FiresideDocument *self,
                                  const char *key,
                                  FiresideLaneOpening opening);

/* Adds a column to the table, or takes it away; see fireside-measures.h. */
void fireside_document_toggle_column (FiresideDocument *self, const char *column);
void fireside_document_set_source_file (FiresideDocument *self, const char *file);
void fireside_document_set_source_places (FiresideDocument *self,
                                          const char *const *folders,
                                          GFile *profile_file);

/* Empty text ends the search. Without one, the getter returns empty text. */
const char *fireside_document_get_search (FiresideDocument *self);
void fireside_document_set_search (FiresideDocument *self, const char *text);

/* The rest are for a document that has a presentation. */

/* Selects an entry, which becomes the middle of the sandwich; or with FIRESIDE_NONE nothing. */
void fireside_document_select (FiresideDocument *self, guint32 entry);

/* Selects the entry of a node, and that very frame. A sandwich that it is in stays as it is. */
void fireside_document_select_node (FiresideDocument *self, FiresideCallTree *tree, guint32 node);

guint32 fireside_document_get_selection (FiresideDocument *self);

/* Returns the selected frame in @tree, or else the selection's widest. It is FIRESIDE_NONE if there
 * is none, or none is known yet. */
guint32 fireside_document_find_selection (FiresideDocument *self, FiresideCallTree *tree);

/* Returns the chart of the current view in which a frame is selected, or NULL. */
FiresideCallTree *fireside_document_get_selected_chart (FiresideDocument *self);

/* Pins a note to the selection, in place of any that it has. Empty text removes that. */
void fireside_document_pin (FiresideDocument *self, const char *text);

/* Opens the fold of @n_frames that ends in @node. */
void fireside_document_open_fold (FiresideDocument *self,
                                  FiresideCallTree *tree,
                                  guint32 node,
                                  guint n_frames);

/* Selects the view's next match of the search, or with a @step of -1 the previous one, if any. */
gboolean fireside_document_step_to_match (FiresideDocument *self, int step);
