/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/tree/fireside-outline.h"
#include "render/fireside-code-listing.h"
#include "render/fireside-sheet.h"
#include "render/picture/fireside-picture.h"
#include "views/fireside-presentation.h"

/* The table of views. A new view is a file that defines a FiresideView, a row in fireside-view.c,
 * and its widget in ui/shell/fireside-view-widgets.c. The window and exports call the same
 * functions, which need no display and run on any thread. */

#define FIRESIDE_MAX_GRAPHS 2
#define FIRESIDE_MAX_PANELS 2

/* A *graph* is a tree that is drawn as flames and can be zoomed. It is drawn once in each of its
 * *panels*, which differ in the costs that give the frames their widths. */
typedef struct
{
  const char *id;           /* of its zoom, which the graphs of several views may share */
  const FiresidePart *tree; /* gives its FiresideCallTree */
  FiresideSizing sizings[FIRESIDE_MAX_PANELS];
  guint n_panels;
  gboolean is_stacked; /* its panels are one above the other */
  gboolean hangs;      /* its root is at the top */
  gboolean by_self;    /* its changes are coloured by self cost */

  /* Of the graphs of a view, the first carries the caveat and the last the legend. */
  gboolean is_first;
  gboolean is_last;

  const char *note;      /* how to read it, translated; or NULL */
  const char *why_empty; /* translated; NULL for the usual words */
} FiresideFlameGraph;

/* The rows that a view gives to a table in an export. A row's node is its id in the sheet. */
typedef struct
{
  FiresideSheet *sheet; /* the presentation's own */
  GArray *rows;         /* FiresideOutlineRow */
  char *omission;       /* a sentence on what is left out, or NULL */

  /* A view of code has this in place of a sheet, and its rows are the guint32 numbers of these. */
  const FiresideCodeListing *listing;
} FiresideRows;

typedef struct
{
  guint count;         /* 0 for all */
  gboolean is_default; /* the user did not ask for it, so that a view may take a few more */
} FiresideRowLimit;

typedef gboolean (*FiresideListRowsFunc) (FiresidePresentation *presentation,
                                          FiresideRowLimit limit,
                                          FiresideRows *rows,
                                          GCancellable *cancellable,
                                          GError **error);

typedef enum
{
  FIRESIDE_FOR_ANY_RUNS,
  FIRESIDE_FOR_ONE_RUN,
  FIRESIDE_FOR_SEVERAL_RUNS,
  FIRESIDE_FOR_A_SERIES,
} FiresideRunCount;

struct _FiresideView
{
  const char *id;    /* what users pass to --view */
  const char *alias; /* another id, which asks for it of one run; or NULL */
  const char *title; /* marked with N_() */
  const char *icon_name;
  const char *key; /* or NULL */

  /* The switches that act on it, and any of "grouping", "sort" and "hot-path", ending in NULL. */
  const char *const *controls;

  /* It is available for these runs, unless the function, if any, says why not, in translated words.
   * The window then shows the view with the id @stand_in. An export fails with that reason, unless
   * the view @gives_way to the bars. */
  FiresideRunCount runs;
  const char *(*find_obstacle) (FiresideAnalysis *analysis);
  gboolean gives_way;
  const char *stand_in;

  /* Whether the switcher leaves it out, since other views say the same better. It may be NULL. */
  gboolean (*is_spare) (FiresideAnalysis *analysis);

  /* What it is built from, ending in NULL. The window builds an eager view even while it shows
   * another, so that switching to it takes no time. */
  const FiresidePart *const *parts;
  gboolean is_eager;

  /* A view of code is no page of the switcher, and the window shows this part beside its own. */
  const FiresidePart *companion;

  /* Where the user picks frames and not just functions, the part that is their FiresideCallTree,
   * and how a search steps through it; see fireside_search_step(). */
  const FiresidePart *frames;
  guint32 (*step) (FiresideCallTree *tree, const guint8 *matches, guint32 from, int step);

  /* Adds the trees that the user picks frames in, where those are not the part. It may be NULL. */
  void (*list_charts) (FiresidePresentation *presentation, GPtrArray *charts);

  /* Fills in its graphs, from the top down, and returns how many there are. It may be NULL. */
  guint (*list_graphs) (const FiresideViewState *state,
                        FiresideFlameGraph graphs[FIRESIDE_MAX_GRAPHS]);

  /* Adds the view, once it is built, to a page that has its heading. */
  void (*draw) (FiresidePresentation *presentation,
                FiresideRowLimit limit,
                FiresidePicture *picture);

  /* Builds what it needs, which may be less than the whole view, and fills in @rows. */
  FiresideListRowsFunc list_rows;
};

/* All views in the order of the window's switcher, ending in NULL. */
const FiresideView *const *fireside_view_get_all (void);

/* Returns NULL if there is no such view. */
const FiresideView *fireside_view_find (const char *id);

/* Returns the ids of all views, joined by "|". */
char *fireside_view_list_ids (void);

gboolean fireside_view_is_available (const FiresideView *self, FiresideAnalysis *analysis);

/* Returns @view if it is available, and else what stands in for it. For NULL, it returns the view
 * that tells most about such evidence. */
const FiresideView *fireside_view_resolve (const FiresideView *view, FiresideAnalysis *analysis);

gboolean fireside_view_has_control (const FiresideView *self, const char *id);

/* Returns how many graphs the view has in @state, which may be none. */
guint fireside_view_list_graphs (const FiresideView *self,
                                 const FiresideViewState *state,
                                 FiresideFlameGraph graphs[FIRESIDE_MAX_GRAPHS]);

static inline FiresideFlameGraph
fireside_view_get_graph (const FiresideView *self, const FiresideViewState *state, guint index)
{
  FiresideFlameGraph graphs[FIRESIDE_MAX_GRAPHS] = { 0 };

  fireside_view_list_graphs (self, state, graphs);
  return graphs[index];
}

/* Builds the view's parts, and fails with the first that does. */
gboolean fireside_view_build (const FiresideView *self,
                              FiresidePresentation *presentation,
                              GCancellable *cancellable,
                              GError **error);
gboolean fireside_view_is_built (const FiresideView *self, FiresidePresentation *presentation);

void fireside_rows_clear (FiresideRows *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FiresideRows, fireside_rows_clear)
