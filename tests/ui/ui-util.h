/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "document/document-util.h"
#include "ui/shell/fireside-window.h"

/* What the window's tests share. There is one window at a time, in this process. Input is real: it
 * goes through xdotool and the X server, and each function that sends some returns when its effect
 * is painted. Only mapped widgets are found or read. */

/* Starts GTK and the application, with no animations. */
void ui_init (void);

/* Adds a test that starts with @fixture loaded, or with NULL on the start page. Afterwards the
 * window is closed, and it must take its tab, document and profiles along. */
void ui_add_test (const char *path, const char *fixture, void (*test) (void));

/* Whether the test runs through with-weston, and not on the X server itself. */
gboolean ui_is_under_weston (void);

void ui_open_window (void);
GtkWidget *ui_get_window (void);

/* That of the selected tab. */
FiresideDocument *ui_get_document (void);

/* Returns once the new tab is painted. @fixture may also be an absolute path. */
void ui_open (const char *fixture);

/* Returns the microseconds that the next frame took, from layout to the display. */
gint64 ui_wait_for_paint (void);

/* Waits until input is handled, the document is idle and all is painted. */
void ui_settle (void);

/* The first widget of the type called @type in @root, or NULL. */
gpointer ui_try_find (GtkWidget *root, const char *type);

/* These assert that there is such a widget. The first two look in the whole window. */
gpointer ui_find (const char *type);
gpointer ui_find_by_tooltip (const char *tooltip);
GtkWidget *ui_find_text (GtkWidget *root, const char *text);

/* The labels and cells in @root, with "|" between them and a line for each row of a list. */
char *ui_read (GtkWidget *root);

/* The first cell of each row of the table or tree, with spaces between, and the selected one in
 * brackets. */
char *ui_read_names (void);

/* These wait for the text, since the search entry has a delay. */
#define assert_shows(root, want) ui_assert_shows (root, want, G_STRLOC)
#define assert_names(want) ui_assert_shows (NULL, want, G_STRLOC)

/* Whether @want is a part of what ui_read() gives; with no @root, all of ui_read_names(). */
void ui_assert_shows (GtkWidget *root, const char *want, const char *place);

/* Runs xdotool with the words of @commands, as in "key ctrl+2". */
void ui_send (const char *commands);

/* Moves the pointer to the middle of @area in @widget, or of all of it. */
void ui_point_at (GtkWidget *widget, const graphene_rect_t *area);

void ui_click (GtkWidget *widget);
void ui_click_text (GtkWidget *root, const char *text);
void ui_double_click_here (void);

/* Picks @text in the drop-down with @tooltip. */
void ui_choose (const char *tooltip, const char *text);

#define UI_N_RUNS 8

/* A series of files in a temporary folder. */
typedef struct
{
  char *folder;
  GFile *files[UI_N_RUNS];
} UiRuns;

/* From the run @first_slow to the one before @end_slow, "solve" costs 30,000 in place of 10,000. */
UiRuns ui_write_runs (guint first_slow, guint end_slow);
void ui_remove_runs (UiRuns *runs);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (UiRuns, ui_remove_runs)
