/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/fireside-query-bar.h"

#include <glib/gi18n.h>

#include "render/fireside-describe.h"
#include "render/fireside-name.h"

struct _FiresideQueryBar
{
  GtkBox parent_instance;

  GtkDropDown *run_chooser;
  GtkDropDown *metric_chooser;
  GtkLabel *summary;
  GtkWidget *notes_button;
  AdwButtonContent *notes_content;
  GtkWidget *hot_path_button;
  GtkWidget *icicle_button;
  GtkWidget *inverted_button;
  GtkDropDown *grouping_chooser;

  FiresideDocument *document;
  FiresideView view;
  FiresideGrouping groupings[FIRESIDE_BY_FILE + 1]; /* those on offer */
  gboolean is_updating;
};

G_DEFINE_FINAL_TYPE (FiresideQueryBar, fireside_query_bar, GTK_TYPE_BOX)

static const FiresideRun *
get_run (FiresideQueryBar *self)
{
  return fireside_analysis_get_runs (fireside_document_get_results (self->document)->analysis,
                                     NULL);
}

/* A chooser is shown only if there is a choice. Its list is left alone unless that has changed,
 * since it may be open. */
static void
fill_chooser (GtkDropDown *chooser, GPtrArray *labels, guint selected)
{
  GtkStringList *list = GTK_STRING_LIST (gtk_drop_down_get_model (chooser));
  guint n_old = g_list_model_get_n_items (G_LIST_MODEL (list));
  gboolean is_same = n_old == labels->len;

  for (guint i = 0; is_same && i < n_old; i++)
    is_same = g_str_equal (gtk_string_list_get_string (list, i), labels->pdata[i]);
  if (!is_same)
    gtk_string_list_splice (list, 0, n_old, (const char *const *) labels->pdata);

  gtk_drop_down_set_selected (chooser, selected);
  gtk_widget_set_visible (GTK_WIDGET (chooser), labels->len > 1);
}

static void
update_runs (FiresideQueryBar *self)
{
  g_autoptr (GPtrArray) labels = g_ptr_array_new_null_terminated (0, g_free, TRUE);
  GPtrArray *profiles = fireside_document_get_profiles (self->document);
  guint selected = 0;

  for (guint i = 0; i < profiles->len; i++)
    g_ptr_array_add (labels,
                     fireside_name_shorten (fireside_profile_get_name (profiles->pdata[i])));
  g_ptr_array_find (profiles, get_run (self)->profile, &selected);
  fill_chooser (self->run_chooser, labels, selected);
}

static void
update_metrics (FiresideQueryBar *self)
{
  g_autoptr (GPtrArray) labels = g_ptr_array_new_null_terminated (0, g_free, TRUE);
  guint n_metrics;
  const FiresideMetric *metrics =
      fireside_profile_get_metrics (get_run (self)->profile, &n_metrics);

  for (guint i = 0; i < n_metrics; i++)
    g_ptr_array_add (labels, fireside_name_shorten (metrics[i].name));
  fill_chooser (self->metric_chooser, labels, (guint) (get_run (self)->metric - metrics));
}

static void
update_groupings (FiresideQueryBar *self, const FiresideResults *results)
{
  static const char *const titles[] = { N_ ("By Function"), N_ ("By Module"), N_ ("By File") };
  g_autoptr (GPtrArray) labels = g_ptr_array_new_null_terminated (0, NULL, TRUE);
  guint selected = 0;

  for (FiresideGrouping grouping = FIRESIDE_BY_FUNCTION; grouping <= FIRESIDE_BY_FILE; grouping++)
    {
      if (grouping == results->request.grouping)
        selected = labels->len;
      else if (!fireside_catalog_has_groups (fireside_analysis_get_catalog (results->analysis),
                                             grouping))
        continue;

      self->groupings[labels->len] = grouping;
      g_ptr_array_add (labels, _ (titles[grouping]));
    }

  fill_chooser (self->grouping_chooser, labels, selected);
  if (self->view != FIRESIDE_VIEW_FUNCTIONS)
    gtk_widget_set_visible (GTK_WIDGET (self->grouping_chooser), FALSE);
}

static void
update_summary (FiresideQueryBar *self)
{
  g_autofree char *total = fireside_describe_total (get_run (self), FIRESIDE_NUMBERS_LOCAL);
  g_autofree char *title = fireside_document_dup_title (self->document);
  g_autofree char *markup =
      g_markup_printf_escaped ("<b>%s</b>\u2002<span alpha='70%%'>%s</span>", title, total);
  g_autofree char *label = NULL;
  guint n_notes;

  fireside_profile_get_notes (get_run (self)->profile, &n_notes);
  label = g_strdup_printf (ngettext ("%u Note", "%u Notes", n_notes), n_notes);

  gtk_label_set_markup (self->summary, markup);
  adw_button_content_set_label (self->notes_content, label);
  gtk_widget_set_visible (self->notes_button, n_notes > 0);
}

static void
update (FiresideQueryBar *self)
{
  FiresideResults *results = fireside_document_get_results (self->document);
  gboolean has_tree = results->tree != NULL;

  self->is_updating = TRUE;
  update_runs (self);
  update_metrics (self);
  update_groupings (self, results);
  update_summary (self);
  self->is_updating = FALSE;

  gtk_widget_set_visible (self->hot_path_button, has_tree && self->view == FIRESIDE_VIEW_TREE);
  gtk_widget_set_visible (self->icicle_button, has_tree && self->view == FIRESIDE_VIEW_FLAME);
  gtk_widget_set_visible (self->inverted_button, has_tree && self->view != FIRESIDE_VIEW_FUNCTIONS);
}

static void
chosen_cb (FiresideQueryBar *self, GParamSpec *pspec, GtkDropDown *chooser)
{
  guint selected = gtk_drop_down_get_selected (chooser);

  if (self->is_updating || self->document == NULL || selected == GTK_INVALID_LIST_POSITION)
    return;

  if (chooser == self->run_chooser)
    fireside_document_show_run (self->document, selected);
  else if (chooser == self->metric_chooser)
    fireside_document_set_metric (
        self->document,
        fireside_profile_get_metrics (get_run (self)->profile, NULL)[selected].name);
  else
    fireside_document_set_grouping (self->document, self->groupings[selected]);
}

static void
fireside_query_bar_dispose (GObject *object)
{
  g_clear_object (&FIRESIDE_QUERY_BAR (object)->document);

  G_OBJECT_CLASS (fireside_query_bar_parent_class)->dispose (object);
}

static void
fireside_query_bar_class_init (FiresideQueryBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fireside_query_bar_dispose;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/fireside/Fireside/fireside-query-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, FiresideQueryBar, run_chooser);
  gtk_widget_class_bind_template_child (widget_class, FiresideQueryBar, metric_chooser);
  gtk_widget_class_bind_template_child (widget_class, FiresideQueryBar, summary);
  gtk_widget_class_bind_template_child (widget_class, FiresideQueryBar, notes_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideQueryBar, notes_content);
  gtk_widget_class_bind_template_child (widget_class, FiresideQueryBar, hot_path_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideQueryBar, icicle_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideQueryBar, inverted_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideQueryBar, grouping_chooser);
  gtk_widget_class_bind_template_callback (widget_class, chosen_cb);
}

static void
fireside_query_bar_init (FiresideQueryBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
fireside_query_bar_new (FiresideDocument *document)
{
  FiresideQueryBar *self = g_object_new (FIRESIDE_TYPE_QUERY_BAR, NULL);

  self->document = g_object_ref (document);
  g_signal_connect_object (document, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}

void
fireside_query_bar_set_view (FiresideQueryBar *self, FiresideView view)
{
  self->view = view;
  update (self);
}
