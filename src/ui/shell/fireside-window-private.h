/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ui/shell/fireside-window.h"

/* Shared by the window itself and its ways of opening files. */
struct _FiresideWindow
{
  AdwApplicationWindow parent_instance;

  AdwToastOverlay *toasts;
  AdwSplitButton *open_button;
  AdwViewSwitcherTitle *switcher;
  AdwViewSwitcherBar *switcher_bar;
  GtkWidget *history_buttons;
  GtkWidget *document_buttons;
  GtkWidget *again_button;
  GtkMenuButton *compare_button;
  GtkMenuButton *export_button;
  GtkMenuButton *main_button;
  GMenuModel *export_menu;
  GMenuModel *main_menu;
  GtkStack *stack;
  AdwBin *start_bin;
  AdwTabView *tabs;
  GMenu *recent_menu;

  GHashTable *record_forms; /* each GFile recorded here to its FiresideRecordForm, or NULL */
  guint switcher_source;
};

void fireside_window_class_add_opening (GtkWidgetClass *widget_class);

/* Before and after the template is built. */
void fireside_window_add_open_actions (FiresideWindow *self);
void fireside_window_accept_drops (FiresideWindow *self);

/* The first comes before the template is built, and the second whenever the tab has changed. */
void fireside_window_add_record_actions (FiresideWindow *self);
void fireside_window_update_record_actions (FiresideWindow *self);

void fireside_window_add_save_actions (FiresideWindow *self);

/* Keeps the tabs for the next start, unless the desktop keeps no history of files. */
void fireside_window_remember_tabs (FiresideWindow *self);

/* Each GFile that any tab has read. */
GPtrArray *fireside_window_list_inputs (FiresideWindow *self);

FiresideDocument *fireside_window_get_nth_document (FiresideWindow *self, int position);

/* Puts @document in place of the selected tab's, in the same view. */
void fireside_window_replace_document (FiresideWindow *self, FiresideDocument *document);
