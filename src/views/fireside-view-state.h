/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gio/gio.h>

#include "analysis/compare/fireside-function-list.h"
#include "analysis/query/fireside-query.h"
#include "analysis/tree/fireside-flame-layout.h"

/* All that the user has chosen about what is shown of some runs. It is a value that names
 * functions, and holds nothing of any one analysis, so the window, its history, a reload, an export
 * and a saved file all use it. It owns its fields, which may be used directly. Change only a new
 * state or a copy; once it has been passed on, any thread may read it. */

/* See fireside-view.h. */
typedef struct _FiresideView FiresideView;

/* A fold of a flame graph that the user has opened. */
typedef struct
{
  FiresideNamedStack *innermost;
  guint n_frames;
} FiresideOpenFold;

/* A short note of the user's. */
typedef struct
{
  FiresideNamedStack *function;
  FiresideNamedStack *stack; /* the frame of it that has the note, or NULL for its widest */
  char *text;
} FiresidePin;

typedef struct
{
  FiresideQuery *query;
  const FiresideView *view;  /* NULL for the one that suits the evidence */
  FiresideSwitches switches; /* all but those of the query */
  char *search;              /* NULL for none */

  FiresideNamedStack *selection;      /* one function, module, file or thread */
  FiresideNamedStack *selected_stack; /* the frame of it that was picked, if one was */
  GHashTable *zooms; /* a FiresideZoom for the id of each flame graph that has one */

  /* Copies of a state share these arrays, so they are replaced and never changed. */
  GPtrArray *open_folds; /* FiresideOpenFold */
  GPtrArray *pins;       /* FiresidePin, in the order of their numbers */

  FiresideGrouping grouping;
  gboolean has_sort; /* if not, the table's default */
  FiresideSort sort;
  GStrv columns; /* added to the table, as in fireside-measures.h; or NULL */

  guint n_graph_nodes; /* of the call graph; 0 for as many as fit a page */

  FiresideNamedStack *centre; /* of the sandwich; NULL for the costliest function */
  GStrv lanes;                /* those opened or closed, as in fireside-lane-layout.h; or NULL */
  char *source_file;          /* a file that is inlined into the selection; NULL for its own */
  GPtrArray *expanded;        /* the FiresideNamedStack of each open row of the tree; or NULL */

  /* Where source files are sought; see fireside-source-file.h. Neither is saved. */
  GStrv source_folders; /* or NULL */
  GFile *profile_file;  /* of the last run, or NULL */
} FiresideViewState;

FiresideViewState *fireside_view_state_new (void);
FiresideViewState *fireside_view_state_copy (const FiresideViewState *self);
void fireside_view_state_free (FiresideViewState *self);

/* These two reach the switches of the query too. */
gboolean fireside_view_state_is_on (const FiresideViewState *self, FiresideSwitches flag);
void fireside_view_state_set_switch (FiresideViewState *self,
                                     const FiresideSwitch *which,
                                     gboolean on);

/* The getter never returns NULL. The setter takes what @zoom owns. */
const FiresideZoom *fireside_view_state_get_zoom (const FiresideViewState *self, const char *graph);
void fireside_view_state_take_zoom (FiresideViewState *self, const char *graph, FiresideZoom zoom);

void fireside_view_state_open_fold (FiresideViewState *self,
                                    FiresideNamedStack *innermost,
                                    guint n_frames);

/* Returns the pin of @function, or NULL. A function has at most one. */
const FiresidePin *fireside_view_state_find_pin (const FiresideViewState *self,
                                                 const FiresideNamedStack *function);

/* Adds or replaces the pin of @function. Empty @text removes it. */
void fireside_view_state_set_pin (FiresideViewState *self,
                                  FiresideNamedStack *function,
                                  FiresideNamedStack *stack,
                                  const char *text);

/* Back and Forward go through *places*: the query and its direction, the selection, the zooms and
 * the open folds. */
gboolean fireside_view_state_has_same_query (const FiresideViewState *self,
                                             const FiresideViewState *other);
gboolean fireside_view_state_has_same_place (const FiresideViewState *self,
                                             const FiresideViewState *other);
void fireside_view_state_go_to_place (FiresideViewState *self, const FiresideViewState *other);

/* Leaves out what is true of one recording only, so that the state suits the next. */
void fireside_view_state_generalize (FiresideViewState *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideViewState, fireside_view_state_free)
