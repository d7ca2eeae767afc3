/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "document/fireside-document.h"

/* Shared by the files of the document: itself, its jobs, its state and its selection. */

struct _FiresideDocument
{
  GObject parent_instance;

  GPtrArray *origins;
  FiresideRunList *run_list;
  FiresideRunList *shown_run_list; /* the one that the presentation is of */
  GPtrArray *profiles;             /* those that the run list shows; replaced, never changed */
  GPtrArray *shown_profiles;
  GError *error;
  FiresideProgress *progress; /* a GRcBox, shared with the loader */
  GCancellable *job;          /* of the work under way, or NULL */

  GBytes *resumed;          /* the investigation to go on with once the runs have loaded, or NULL */
  gboolean is_as_saved;     /* its runs are all those of one saved file */
  gboolean has_given_state; /* which no saved one replaces */

  FiresideViewState *state;
  FiresidePresentation *presentation;
  GHashTable *cameras;   /* by the id of their graph */
  gboolean awaits_zooms; /* the state has zooms that the cameras are yet to take */

  guint32 selected;                /* the state's selection in the presentation's catalog */
  FiresideCallTree *selected_tree; /* a chart or half a sandwich, if the frame is in one */
  guint32 selected_node;
};

void fireside_document_load (FiresideDocument *self);

/* Starts to present the state as it now stands. */
void fireside_document_refresh (FiresideDocument *self);

void fireside_document_add_cameras (FiresideDocument *self);

/* Turns the cameras to the trees of the presentation. */
void fireside_document_aim_cameras (FiresideDocument *self);

/* Finds the state's selection in the presentation. */
void fireside_document_check_selection (FiresideDocument *self);

/* Tells the actions of all switches that they may have changed. */
void fireside_document_notify_switches (FiresideDocument *self);
