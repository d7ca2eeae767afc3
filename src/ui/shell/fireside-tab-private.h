/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "document/fireside-history.h"
#include "ui/bars/fireside-search-bar.h"
#include "ui/shell/fireside-tab.h"

/* Shared by the tab itself and its actions. */

struct _FiresideTab
{
  AdwBin parent_instance;

  GtkRevealer *change_bar;
  GtkLabel *change_label;
  GtkWidget *compare_button;
  GtkWidget *skip_button;
  GtkStack *stack;
  AdwStatusPage *loading_page;
  GtkProgressBar *progress_bar;
  AdwStatusPage *error_page;
  AdwBin *bar_bin;
  AdwBin *verdict_bin;
  AdwBin *search_bin;
  AdwBin *filter_bin;
  AdwBin *strip_bin;
  AdwFlap *flap;
  AdwBin *details_bin;
  AdwViewStack *views;
  FiresideSearchBar *search_bar;

  FiresideDocument *document;
  FiresideWatcher *watcher;
  GFile *saved_file;      /* that it was saved to last, or NULL */
  gboolean keeps_private; /* in that file */
  gboolean is_saving;
  FiresideHistory *history;
  GSimpleActionGroup *actions;
  const FiresideView *view_under_code; /* the last that was no view of code; or NULL */
  gboolean shows_code;
  gboolean had_details; /* before the code took their room */
  guint progress_source;
  guint finish_source;
};

void fireside_tab_add_actions (FiresideTab *self);

/* Goes back, or with a @step of 1 forward. From a view of code, back is to the view before it. */
void fireside_tab_go (FiresideTab *self, int step);

/* The widget of the current view, which is made when it is first asked for. */
GtkWidget *fireside_tab_get_view_widget (FiresideTab *self);
