/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/shell/fireside-tab-private.h"

#include <glib/gi18n.h>

#include "base/fireside-error.h"
#include "document/fireside-export-task.h"
#include "model/fireside-name.h"
#include "ui/bars/fireside-activity-strip.h"
#include "ui/bars/fireside-callout-bar.h"
#include "ui/bars/fireside-filter-bar.h"
#include "ui/bars/fireside-query-bar.h"
#include "ui/bars/fireside-transform-menu.h"
#include "ui/bars/fireside-verdict-bar.h"
#include "ui/details/fireside-code-page.h"
#include "ui/details/fireside-details.h"
#include "ui/shell/fireside-view-widgets.h"
#include "ui/table/fireside-tree-page.h"
#include "ui/widgets/fireside-settings.h"
#include "ui/widgets/fireside-widgets.h"

/* A file that loads faster than this shows no progress bar. */
#define PROGRESS_INTERVAL_MS 120

#define MAX_OFFERED_VIEWS 6

#define BUTTON_BACK 8
#define BUTTON_FORWARD 9

G_DEFINE_FINAL_TYPE (FiresideTab, fireside_tab, ADW_TYPE_BIN)

GtkWidget *
fireside_tab_get_view_widget (FiresideTab *self)
{
  AdwBin *bin = ADW_BIN (adw_view_stack_get_visible_child (self->views));

  if (adw_bin_get_child (bin) == NULL)
    adw_bin_set_child (
        bin, fireside_view_widget_new (
                 self->document,
                 fireside_view_find (adw_view_stack_get_visible_child_name (self->views))));
  return adw_bin_get_child (bin);
}

/* Source and instructions side by side need the room of the details. */
static void
make_room_for_code (FiresideTab *self)
{
  const FiresideView *view = fireside_document_get_state (self->document)->view;
  gboolean shows_code = view->companion != NULL;

  if (!shows_code)
    self->view_under_code = view;
  if (shows_code == self->shows_code)
    return;

  self->shows_code = shows_code;
  if (shows_code)
    self->had_details = adw_flap_get_reveal_flap (self->flap);
  adw_flap_set_reveal_flap (self->flap, !shows_code && self->had_details);
}

void
fireside_tab_go (FiresideTab *self, int step)
{
  if (self->shows_code && step < 0)
    fireside_tab_set_view (self, self->view_under_code);
  else
    fireside_history_go (self->history, step);
}

static void
view_changed_cb (FiresideTab *self)
{
  GtkWidget *widget;

  if (self->document == NULL || adw_bin_get_child (self->bar_bin) == NULL)
    return;

  fireside_document_set_view (
      self->document, fireside_view_find (adw_view_stack_get_visible_child_name (self->views)));
  make_room_for_code (self);
  widget = fireside_tab_get_view_widget (self);
  fireside_query_bar_update (FIRESIDE_QUERY_BAR (adw_bin_get_child (self->bar_bin)));
  if (gtk_widget_get_focus_child (GTK_WIDGET (self->search_bar)) == NULL
      && gtk_widget_get_mapped (GTK_WIDGET (self)))
    gtk_widget_grab_focus (widget);
}

static gboolean
progress_cb (gpointer data)
{
  FiresideTab *self = data;
  goffset done;
  double fraction = fireside_document_get_progress (self->document, &done);
  g_autofree char *size = g_format_size ((guint64) done);

  fireside_show_page (self->stack, "loading");
  gtk_progress_bar_set_text (self->progress_bar, size);
  if (isnan (fraction))
    gtk_progress_bar_pulse (self->progress_bar);
  else
    gtk_progress_bar_set_fraction (self->progress_bar, fraction);
  return G_SOURCE_CONTINUE;
}

static void
show_error (FiresideTab *self, const GError *error)
{
  g_autofree char *name = fireside_document_dup_title (self->document);
  g_autofree char *title = g_strdup_printf (_ ("Could Not Open “%s”"), name);
  g_autofree char *message = fireside_make_printable (error->message);
  g_autofree char *markup = g_markup_escape_text (message, -1);

  adw_status_page_set_title (self->error_page, title);
  adw_status_page_set_description (self->error_page, markup);
  gtk_widget_set_visible (self->skip_button,
                          g_error_matches (error, FIRESIDE_ERROR, FIRESIDE_ERROR_ONE_OF_MANY));
  fireside_show_page (self->stack, "error");
}

static AdwViewStackPage *
get_page (FiresideTab *self, const FiresideView *view)
{
  return adw_view_stack_get_page (self->views,
                                  adw_view_stack_get_child_by_name (self->views, view->id));
}

/* Shows the document's view, and offers the first of those that are available. */
static void
offer_views (FiresideTab *self)
{
  const FiresideView *shown = fireside_document_get_state (self->document)->view;
  FiresideAnalysis *analysis = fireside_document_get_analysis (self->document);
  guint n_offered = shown->companion == NULL; /* a view of code has no button */

  adw_view_stack_page_set_visible (get_page (self, shown), TRUE);
  adw_view_stack_set_visible_child_name (self->views, shown->id);
  for (const FiresideView *const *view = fireside_view_get_all (); *view != NULL; view++)
    adw_view_stack_page_set_visible (
        get_page (self, *view),
        *view == shown
            || (fireside_view_is_available (*view, analysis)
                && ((*view)->is_spare == NULL || !(*view)->is_spare (analysis))
                && n_offered++ < MAX_OFFERED_VIEWS));
}

/* These take as long to build and style as the view does, which is to be drawn first. */
static gboolean
finish_content_cb (gpointer data)
{
  FiresideTab *self = data;

  self->finish_source = 0;
  adw_bin_set_child (self->details_bin, fireside_details_new (self->document));
  gtk_widget_set_visible (GTK_WIDGET (self->search_bin), TRUE);
  return G_SOURCE_REMOVE;
}

static void
show_content (FiresideTab *self)
{
  offer_views (self);

  /* A comparison needs the width, and has its summary in the verdict. */
  if (fireside_analysis_get_comparison (fireside_document_get_analysis (self->document)) != NULL)
    adw_flap_set_reveal_flap (self->flap, FALSE);

  adw_bin_set_child (self->verdict_bin, fireside_verdict_bar_new (self->document));
  adw_bin_set_child (self->bar_bin, fireside_query_bar_new (self->document));
  adw_bin_set_child (self->filter_bin, fireside_filter_bar_new (self->document));
  adw_bin_set_child (self->strip_bin, fireside_activity_strip_new (self->document));
  gtk_box_append (GTK_BOX (gtk_widget_get_parent (GTK_WIDGET (self->views))),
                  fireside_callout_bar_new (self->document));
  gtk_stack_set_visible_child_name (self->stack, "content");
  view_changed_cb (self);

  /* A saved file brings its search along only once it has loaded. */
  if (*fireside_document_get_search (self->document) != '\0'
      && !gtk_search_bar_get_search_mode (fireside_search_bar_get_bar (self->search_bar)))
    fireside_search_bar_open (self->search_bar, fireside_document_get_search (self->document));
  self->finish_source = g_idle_add_full (G_PRIORITY_LOW, finish_content_cb, self, NULL);
}

static void
document_changed_cb (FiresideTab *self)
{
  g_clear_handle_id (&self->progress_source, g_source_remove);

  if (fireside_document_get_presentation (self->document) == NULL)
    {
      show_error (self, fireside_document_get_error (self->document));
      return;
    }

  if (adw_bin_get_child (self->bar_bin) == NULL)
    show_content (self);
  else
    offer_views (self);
}

static void
file_changed_cb (FiresideTab *self)
{
  g_autofree char *name = fireside_get_file_name (fireside_watcher_get_changed (self->watcher));
  g_autofree char *printable = fireside_make_printable (name);
  g_autofree char *text = g_strdup_printf (_ ("“%s” has changed on disk"), printable);

  gtk_label_set_text (self->change_label, text);
  gtk_widget_set_visible (self->compare_button,
                          fireside_document_get_presentation (self->document) != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->change_bar), TRUE);
  gtk_revealer_set_reveal_child (self->change_bar, TRUE);
}

static void
dismiss_cb (FiresideTab *self)
{
  gtk_revealer_set_reveal_child (self->change_bar, FALSE);
}

static gboolean
escape_cb (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  FiresideTab *self = FIRESIDE_TAB (widget);
  GtkSearchBar *search_bar = fireside_search_bar_get_bar (self->search_bar);

  if (gtk_search_bar_get_search_mode (search_bar))
    gtk_search_bar_set_search_mode (search_bar, FALSE);
  else if (self->shows_code)
    fireside_tab_go (self, -1);
  else if (fireside_document_get_selection (self->document) != FIRESIDE_NONE)
    fireside_document_select (self->document, FIRESIDE_NONE);
  else
    fireside_camera_zoom_to (fireside_document_get_camera (self->document, NULL), FIRESIDE_ROOT);
  return TRUE;
}

static void
fireside_tab_dispose (GObject *object)
{
  FiresideTab *self = FIRESIDE_TAB (object);

  if (self->document != NULL)
    g_signal_handlers_disconnect_by_data (self->views, self);

  g_clear_handle_id (&self->progress_source, g_source_remove);
  g_clear_handle_id (&self->finish_source, g_source_remove);
  g_clear_object (&self->actions);
  g_clear_object (&self->watcher);
  g_clear_object (&self->saved_file);
  g_clear_object (&self->history);
  g_clear_object (&self->document);

  G_OBJECT_CLASS (fireside_tab_parent_class)->dispose (object);
}

static void
fireside_tab_class_init (FiresideTabClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fireside_tab_dispose;

  gtk_widget_class_add_binding (widget_class, GDK_KEY_Escape, 0, escape_cb, NULL);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/fireside/Fireside/fireside-tab.ui");
  gtk_widget_class_bind_template_child (widget_class, FiresideTab, stack);
  gtk_widget_class_bind_template_child (widget_class, FiresideTab, change_bar);
  gtk_widget_class_bind_template_child (widget_class, FiresideTab, change_label);
  gtk_widget_class_bind_template_child (widget_class, FiresideTab, compare_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideTab, loading_page);
  gtk_widget_class_bind_template_child (widget_class, FiresideTab, progress_bar);
  gtk_widget_class_bind_template_child (widget_class, FiresideTab, error_page);
  gtk_widget_class_bind_template_child (widget_class, FiresideTab, skip_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideTab, bar_bin);
  gtk_widget_class_bind_template_child (widget_class, FiresideTab, verdict_bin);
  gtk_widget_class_bind_template_child (widget_class, FiresideTab, search_bin);
  gtk_widget_class_bind_template_child (widget_class, FiresideTab, filter_bin);
  gtk_widget_class_bind_template_child (widget_class, FiresideTab, strip_bin);
  gtk_widget_class_bind_template_child (widget_class, FiresideTab, flap);
  gtk_widget_class_bind_template_child (widget_class, FiresideTab, details_bin);
  gtk_widget_class_bind_template_child (widget_class, FiresideTab, views);
  gtk_widget_class_bind_template_callback (widget_class, view_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, dismiss_cb);
}

static void
pressed_cb (FiresideTab *self, int n_press, double x, double y, GtkGestureSingle *gesture)
{
  guint button = gtk_gesture_single_get_current_button (gesture);
  gboolean is_ours = button == BUTTON_BACK || button == BUTTON_FORWARD;

  gtk_gesture_set_state (GTK_GESTURE (gesture),
                         is_ours ? GTK_EVENT_SEQUENCE_CLAIMED : GTK_EVENT_SEQUENCE_DENIED);
  if (is_ours)
    fireside_tab_go (self, button == BUTTON_BACK ? -1 : 1);
}

static void
fireside_tab_init (FiresideTab *self)
{
  GtkEventController *click = g_object_new (GTK_TYPE_GESTURE_CLICK, "button", 0,
                                            "propagation-phase", GTK_PHASE_CAPTURE, NULL);

  gtk_widget_init_template (GTK_WIDGET (self));

  /* A page with neither a title nor an icon gets no button in the switcher. */
  for (const FiresideView *const *view = fireside_view_get_all (); *view != NULL; view++)
    if ((*view)->companion != NULL)
      adw_view_stack_add_named (self->views, adw_bin_new (), (*view)->id);
    else
      adw_view_stack_add_titled_with_icon (self->views, adw_bin_new (), (*view)->id,
                                           _ ((*view)->title), (*view)->icon_name);
  fireside_transform_menu_attach (GTK_WIDGET (self->views));
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (pressed_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self), click);
}

FiresideTab *
fireside_tab_new (FiresideDocument *document)
{
  FiresideTab *self = g_object_new (FIRESIDE_TYPE_TAB, NULL);
  g_autofree char *name = fireside_document_dup_title (document);
  g_autofree char *title = g_strdup_printf (_ ("Reading “%s”"), name);

  self->document = g_object_ref (document);
  self->progress_source = g_timeout_add (PROGRESS_INTERVAL_MS, progress_cb, self);
  adw_status_page_set_title (self->loading_page, title);
  self->history = fireside_history_new (document);
  self->search_bar = fireside_search_bar_new (document, self->views);
  adw_bin_set_child (self->search_bin, GTK_WIDGET (self->search_bar));
  fireside_tab_add_actions (self);

  g_settings_bind (fireside_get_settings (), "icicle", document, "icicle",
                   G_SETTINGS_BIND_DEFAULT | G_SETTINGS_BIND_NO_SENSITIVITY);
  g_settings_bind (fireside_get_settings (), "stacked", document, "stacked",
                   G_SETTINGS_BIND_DEFAULT | G_SETTINGS_BIND_NO_SENSITIVITY);

  self->watcher = fireside_watcher_new (document);
  g_signal_connect_object (self->watcher, "changed", G_CALLBACK (file_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "changed", G_CALLBACK (document_changed_cb), self,
                           G_CONNECT_SWAPPED);
  return self;
}

FiresideDocument *
fireside_tab_get_document (FiresideTab *self)
{
  return self->document;
}

FiresideWatcher *
fireside_tab_get_watcher (FiresideTab *self)
{
  return self->watcher;
}

AdwViewStack *
fireside_tab_get_views (FiresideTab *self)
{
  return self->views;
}

GActionGroup *
fireside_tab_get_actions (FiresideTab *self)
{
  return G_ACTION_GROUP (self->actions);
}

void
fireside_tab_set_view (FiresideTab *self, const FiresideView *view)
{
  fireside_document_set_view (self->document, view);
  if (fireside_document_get_presentation (self->document) != NULL)
    offer_views (self);
}

FiresideExport *
fireside_tab_make_export (FiresideTab *self)
{
  FiresideExport *export = fireside_document_make_export (self->document);
  GtkWidget *page = fireside_tab_get_view_widget (self);

  export->dark = adw_style_manager_get_dark (adw_style_manager_get_default ());
  g_clear_pointer (&export->state->expanded, g_ptr_array_unref);
  if (FIRESIDE_IS_TREE_PAGE (page))
    export->state->expanded = fireside_tree_page_list_expanded (FIRESIDE_TREE_PAGE (page));
  if (FIRESIDE_IS_CODE_PAGE (page))
    fireside_code_page_prepare_export (FIRESIDE_CODE_PAGE (page), export->state);
  return export;
}
