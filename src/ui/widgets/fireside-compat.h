/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <adwaita.h>

/* The few calls that newer GTK and libadwaita replace, kept in one place. */

/* @files is a list of GFile. Not called if the user cancels or @parent goes away. */
typedef void (*FiresideFilesChosen) (GtkWidget *parent, GListModel *files);

void fireside_choose_files (GtkWidget *parent, const char *title, FiresideFilesChosen callback);

void fireside_choose_file_to_save (GtkWidget *parent,
                                   const char *title,
                                   const char *name,
                                   FiresideFilesChosen callback);

/* As that, with a check box that has @label. The callback learns whether it was checked. */
typedef void (*FiresideFileChosenWithOption) (GtkWidget *parent, GFile *file, gboolean is_checked);

void fireside_choose_file_to_save_with_option (GtkWidget *parent,
                                               const char *title,
                                               const char *name,
                                               const char *label,
                                               FiresideFileChosenWithOption callback);

void fireside_choose_folder (GtkWidget *parent, const char *title, FiresideFilesChosen callback);

/* Asks for a note on the function with that @name, which has the @earlier one or NULL. The callback
 * gets empty text if the note is to go. It is not called if the user cancels or @parent goes away.
 */
typedef void (*FiresideNoteEntered) (GtkWidget *parent, const char *text);

void fireside_ask_for_note (GtkWidget *parent,
                            const char *name,
                            const char *earlier,
                            FiresideNoteEntered callback);

void fireside_show_about (GtkWindow *parent);
void fireside_show_uri (GtkWindow *parent, const char *uri);

/* Brings a row into view, and gives it the focus if the view has it. */
void fireside_scroll_to_row (GtkColumnView *view, guint position);

/* Puts the title of the view's last column on the right, for which GTK has no call. */
void fireside_align_last_title (GtkColumnView *view);

/* Names the button inside @chooser after its tooltip, for screen readers. */
void fireside_name_chooser (GtkDropDown *chooser);
