/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/bars/fireside-query-bar.h"

#include <glib/gi18n.h>

#include "document/fireside-query-edits.h"
#include "document/fireside-readings.h"
#include "model/fireside-name.h"
#include "render/text/fireside-describe.h"
#include "render/text/fireside-timing-words.h"
#include "render/text/fireside-verdict.h"
#include "ui/bars/fireside-column-menu.h"
#include "ui/bars/fireside-runs-popover.h"
#include "ui/bars/fireside-threads-popover.h"
#include "ui/bars/fireside-transform-menu.h"
#include "ui/widgets/fireside-compat.h"
#include "ui/widgets/fireside-recent.h"
#include "ui/widgets/fireside-widgets.h"
#include "ui/widgets/fireside-wrap-box.h"
#include "views/fireside-functions-view.h"

#define MAX_METRIC_LENGTH 48
#define MAX_LISTED_RUNS 256

struct _FiresideQueryBar
{
  GtkBox parent_instance;

  GtkMenuButton *runs_button;
  GtkLabel *runs_label;
  GtkWidget *swap_button;
  GtkMenuButton *threads_button;
  GtkMenuButton *transform_button;
  AdwBin *reading_chooser;
  AdwBin *mode_chooser;
  AdwBin *metric_chooser;
  GtkLabel *summary;
  GtkWidget *notes_button;
  AdwButtonContent *notes_content;
  GtkWidget *hot_path_button;
  GtkWidget *noise_button;
  GtkWidget *balance_button;
  GtkMenuButton *options_button;
  GtkWidget *inverted_button;
  GMenu *options_menu;
  const FiresideView *options_view; /* whose options that lists */
  FiresideSheet *sort_sheet;        /* and whose columns */
  AdwBin *grouping_chooser;

  FiresideDocument *document;
  FiresideGrouping groupings[FIRESIDE_BY_FILE + 1]; /* those on offer */
  gboolean is_updating;
};

G_DEFINE_FINAL_TYPE (FiresideQueryBar, fireside_query_bar, GTK_TYPE_BOX)

static const FiresideReading readings[] = { FIRESIDE_READ_RUNS, FIRESIDE_READ_SUM,
                                            FIRESIDE_READ_TREND };

/* The last run, whose metrics are on offer. */
static const FiresideRun *
get_run (FiresideQueryBar *self)
{
  guint n_runs;
  const FiresideRun *runs =
      fireside_analysis_get_runs (fireside_document_get_analysis (self->document), &n_runs);

  return &runs[n_runs - 1];
}

/* Another reading replaces the tab, which must wait until the chooser has done with the click. */
static gboolean
read_again_cb (gpointer chooser)
{
  gtk_widget_activate_action (chooser, "win.read-as", "u",
                              readings[gtk_drop_down_get_selected (chooser)]);
  return G_SOURCE_REMOVE;
}

static void
chosen_cb (FiresideQueryBar *self, GParamSpec *pspec, GtkDropDown *chooser)
{
  AdwBin *bin = ADW_BIN (gtk_widget_get_parent (GTK_WIDGET (chooser)));
  guint selected = gtk_drop_down_get_selected (chooser);

  if (self->is_updating || self->document == NULL || selected == GTK_INVALID_LIST_POSITION)
    return;

  if (bin == self->reading_chooser)
    g_idle_add_full (G_PRIORITY_DEFAULT, read_again_cb, g_object_ref (chooser), g_object_unref);
  else if (bin == self->mode_chooser)
    fireside_document_set_mode (self->document, FIRESIDE_MODE_ABSOLUTE + selected);
  else if (bin == self->metric_chooser)
    fireside_document_set_metric (
        self->document,
        fireside_profile_get_metrics (get_run (self)->profile, NULL)[selected].name);
  else
    fireside_document_set_grouping (self->document, self->groupings[selected]);
}

static GtkDropDown *
get_chooser (FiresideQueryBar *self, AdwBin *bin, const char *tooltip)
{
  if (adw_bin_get_child (bin) == NULL)
    {
      GtkWidget *chooser = gtk_drop_down_new_from_strings ((const char *[]){ NULL });

      gtk_widget_set_tooltip_text (chooser, tooltip);
      fireside_name_chooser (GTK_DROP_DOWN (chooser));
      g_signal_connect_swapped (chooser, "notify::selected", G_CALLBACK (chosen_cb), self);
      adw_bin_set_child (bin, chooser);
    }
  return GTK_DROP_DOWN (adw_bin_get_child (bin));
}

/* A chooser is made and shown only if there is a choice. Its list is left alone unless that has
 * changed, since it may be open. */
static void
fill_chooser (
    FiresideQueryBar *self, AdwBin *bin, const char *tooltip, GPtrArray *labels, guint selected)
{
  GtkDropDown *chooser;
  GtkStringList *list;
  gboolean is_same;
  guint n_old;

  gtk_widget_set_visible (GTK_WIDGET (bin), labels->len > 1);
  if (labels->len <= 1)
    return;

  chooser = get_chooser (self, bin, tooltip);
  list = GTK_STRING_LIST (gtk_drop_down_get_model (chooser));
  n_old = g_list_model_get_n_items (G_LIST_MODEL (list));
  is_same = n_old == labels->len;
  for (guint i = 0; is_same && i < n_old; i++)
    is_same = g_str_equal (gtk_string_list_get_string (list, i), labels->pdata[i]);
  if (!is_same)
    gtk_string_list_splice (list, 0, n_old, (const char *const *) labels->pdata);

  gtk_drop_down_set_selected (chooser, selected);
}

static char *
name_sides (FiresideAnalysis *analysis)
{
  g_autofree char *base = fireside_get_side_name (analysis, FIRESIDE_SIDE_BASE);
  g_autofree char *new = fireside_get_side_name (analysis, FIRESIDE_SIDE_NEW);

  return g_strjoin (" → ", base, new, NULL);
}

static void
update_runs (FiresideQueryBar *self, FiresideAnalysis *analysis)
{
  const FiresideComparison *comparison = fireside_analysis_get_comparison (analysis);
  g_autofree char *label =
      comparison != NULL ? name_sides (analysis) : fireside_name_limit (get_run (self)->name);
  gboolean has_several = fireside_document_get_run_list (self->document)->members->len > 1;

  if (has_several && gtk_menu_button_get_popover (self->runs_button) == NULL)
    gtk_menu_button_set_popover (self->runs_button, fireside_runs_popover_new (self->document));

  gtk_label_set_text (self->runs_label, label);
  gtk_widget_set_visible (GTK_WIDGET (self->runs_button), has_several);
  gtk_widget_set_sensitive (GTK_WIDGET (self->runs_button),
                            fireside_document_get_run_list (self->document)->members->len
                                <= MAX_LISTED_RUNS);
  gtk_widget_set_visible (self->swap_button, comparison != NULL);
}

static void
update_readings (FiresideQueryBar *self)
{
  const char *titles[] = { C_ ("reading", "Compare"), C_ ("reading", "Add Up"),
                           C_ ("reading", "Trend") };
  g_autoptr (GPtrArray) labels = g_ptr_array_new_null_terminated (0, NULL, TRUE);
  guint n_runs, selected = 0;
  FiresideReading reading = fireside_document_get_reading (self->document, &n_runs);

  /* Two runs that are compared were opened for that, and their bar is full. */
  for (guint i = 0;
       (n_runs > 2 || reading != FIRESIDE_READ_RUNS) && i < MIN (n_runs, G_N_ELEMENTS (readings));
       i++)
    {
      selected = readings[i] == reading ? i : selected;
      g_ptr_array_add (labels, (char *) titles[i]);
    }
  fill_chooser (self, self->reading_chooser, _ ("How to Read the Runs"), labels, selected);
}

static void
update_modes (FiresideQueryBar *self, FiresideAnalysis *analysis)
{
  const FiresideComparison *comparison = fireside_analysis_get_comparison (analysis);
  g_autoptr (GPtrArray) labels = g_ptr_array_new_null_terminated (0, NULL, TRUE);

  if (comparison != NULL)
    {
      g_ptr_array_add (labels, _ ("Absolute"));
      g_ptr_array_add (labels, _ ("Shares"));
    }
  fill_chooser (self, self->mode_chooser, _ ("Mode"), labels,
                comparison != NULL && comparison->by_share);
  gtk_widget_set_sensitive (GTK_WIDGET (self->mode_chooser),
                            fireside_analysis_get_likeness (analysis) != FIRESIDE_UNLIKE
                                && get_run (self)->metric->unit != FIRESIDE_UNIT_PERCENT);
}

static char *
shorten_metric (const FiresideMetric *metric)
{
  g_autofree char *name = fireside_metric_get_label (metric);
  g_autofree char *short_name =
      metric->title != NULL ? fireside_name_limit (name) : fireside_name_shorten (name);

  return fireside_name_abridge (short_name, MAX_METRIC_LENGTH);
}

static void
update_metrics (FiresideQueryBar *self)
{
  g_autoptr (GPtrArray) labels = g_ptr_array_new_null_terminated (0, g_free, TRUE);
  guint n_metrics;
  const FiresideMetric *metrics =
      fireside_profile_get_metrics (get_run (self)->profile, &n_metrics);

  for (guint i = 0; i < n_metrics; i++)
    g_ptr_array_add (labels, shorten_metric (&metrics[i]));
  fill_chooser (self, self->metric_chooser, _ ("Metric"), labels,
                (guint) (get_run (self)->metric - metrics));
}

static void
update_groupings (FiresideQueryBar *self,
                  const FiresideViewState *state,
                  FiresideAnalysis *analysis)
{
  static const char *const titles[] = { N_ ("By Function"), N_ ("By Module"), N_ ("By File") };
  g_autoptr (GPtrArray) labels = g_ptr_array_new_null_terminated (0, NULL, TRUE);
  guint selected = 0;

  for (FiresideGrouping grouping = FIRESIDE_BY_FUNCTION;
       fireside_view_has_control (state->view, "grouping") && grouping <= FIRESIDE_BY_FILE;
       grouping++)
    {
      if (grouping == state->grouping)
        selected = labels->len;
      else if (!fireside_catalog_has_groups (fireside_analysis_get_catalog (analysis), grouping))
        continue;

      self->groupings[labels->len] = grouping;
      g_ptr_array_add (labels, _ (titles[grouping]));
    }

  fill_chooser (self, self->grouping_chooser, _ ("Grouping"), labels, selected);
}

static void
update_summary (FiresideQueryBar *self, FiresideAnalysis *analysis)
{
  g_auto (GStrv) notes = fireside_list_notes (analysis, FIRESIDE_NUMBERS_LOCAL);
  g_autofree char *cost = fireside_describe_total (get_run (self), FIRESIDE_NUMBERS_LOCAL);
  g_autofree char *elapsed =
      get_run (self)->total == get_run (self)->metric->total ? fireside_describe_elapsed (
          fireside_analysis_get_timing (analysis, 0), FIRESIDE_NUMBERS_LOCAL)
                                                             : NULL;
  g_autofree char *total = g_strjoin (" · ", cost, elapsed, NULL);
  g_autofree char *timing = fireside_describe_timings (analysis, FIRESIDE_NUMBERS_LOCAL);
  g_autofree char *title = fireside_document_dup_title (self->document);
  g_autofree char *markup =
      g_markup_printf_escaped ("<b>%s</b>\u2002<span alpha='70%%'>%s</span>", title, total);
  guint n_notes = g_strv_length (notes);
  g_autofree char *label = g_strdup_printf (ngettext ("%u Note", "%u Notes", n_notes), n_notes);

  if (fireside_document_get_run_list (self->document)->members->len == 1)
    gtk_label_set_markup (self->summary, markup);
  else
    gtk_label_set_text (self->summary,
                        fireside_analysis_get_comparison (analysis) == NULL ? total : "");
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->summary), timing);
  adw_button_content_set_label (self->notes_content, label);
  gtk_widget_set_visible (self->notes_button, n_notes > 0);
}

static void
add_sort_section (GMenu *menu, FiresideSheet *sheet)
{
  g_autoptr (GMenu) section = g_menu_new ();
  guint n_fields;
  const FiresideField *fields = fireside_sheet_get_fields (sheet, &n_fields);

  for (guint i = 0; i < n_fields; i++)
    {
      g_autofree char *title = fireside_field_get_title (&fields[i], " ");
      g_autofree char *label = fireside_make_menu_label (title);
      g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

      g_menu_item_set_action_and_target (item, "tab.sort", "u", i);
      if (fields[i].is_sortable)
        g_menu_append_item (section, item);
    }
  g_menu_append_section (menu, _ ("Sort By"), G_MENU_MODEL (section));
}

/* The menu is left alone unless it would change, since it may be open. */
static void
update_options (FiresideQueryBar *self, const FiresideView *view)
{
  FiresideSheet *sheet =
      fireside_view_has_control (view, "sort")
          ? fireside_document_get_part (self->document, &fireside_table_sheet_part)
          : NULL;

  if (!g_set_object (&self->sort_sheet, sheet) && view == self->options_view)
    return;

  self->options_view = view;
  g_menu_remove_all (self->options_menu);
  for (const FiresideSwitch *each = fireside_get_switches (); each->id != NULL; each++)
    {
      g_autofree char *action = g_strconcat ("tab.", each->id, NULL);

      if (each->label != NULL && fireside_view_has_control (view, each->id))
        g_menu_append (self->options_menu, _ (each->label), action);
    }
  if (sheet != NULL)
    fireside_column_menu_append (self->options_menu, GTK_WIDGET (self), self->document);
  if (sheet != NULL)
    add_sort_section (self->options_menu, sheet);
}

void
fireside_query_bar_update (FiresideQueryBar *self)
{
  FiresideAnalysis *analysis = fireside_document_get_analysis (self->document);
  const FiresideViewState *state = fireside_document_get_state (self->document);
  const FiresideView *view = state->view;
  GArray *facets = fireside_document_get_part (self->document, &fireside_facets_part);
  gboolean has_content = fireside_presentation_get_failure (
                             fireside_document_get_presentation (self->document), view->parts[0])
                         == NULL;

  self->is_updating = TRUE;
  update_runs (self, analysis);
  update_readings (self);
  update_modes (self, analysis);
  update_metrics (self);
  update_groupings (self, state, analysis);
  update_summary (self, analysis);
  update_options (self, view);
  self->is_updating = FALSE;

  gtk_widget_set_visible (self->hot_path_button,
                          has_content && fireside_view_has_control (view, "hot-path"));
  gtk_widget_set_visible (self->noise_button,
                          fireside_analysis_get_comparison (analysis) != NULL
                              && fireside_view_has_control (view, "hide-noise"));
  gtk_widget_set_visible (
      self->balance_button,
      fireside_view_has_control (view, "spread")
          && (fireside_view_state_is_on (state, FIRESIDE_SPREAD)
              || (facets->len > 1 && fireside_analysis_get_comparison (analysis) == NULL)));
  gtk_widget_set_visible (self->inverted_button,
                          has_content && fireside_view_has_control (view, "inverted"));
  gtk_widget_set_visible (GTK_WIDGET (self->options_button),
                          has_content
                              && g_menu_model_get_n_items (G_MENU_MODEL (self->options_menu)) > 0);
  gtk_widget_set_visible (GTK_WIDGET (self->threads_button), facets->len > 1);
}

/* Popovers are made when first opened, which keeps a tab quick to appear. */
static void
create_popup_cb (GtkMenuButton *button, gpointer data)
{
  FiresideQueryBar *self = data;
  g_autoptr (GMenuModel) menu = NULL;

  if (gtk_menu_button_get_popover (button) != NULL)
    return;
  if (button == self->threads_button)
    {
      gtk_menu_button_set_popover (button, fireside_threads_popover_new (self->document));
      return;
    }
  menu = fireside_transform_menu_new ();
  gtk_menu_button_set_menu_model (button, menu);
}

static void
fireside_query_bar_dispose (GObject *object)
{
  g_clear_object (&FIRESIDE_QUERY_BAR (object)->document);
  g_clear_object (&FIRESIDE_QUERY_BAR (object)->sort_sheet);

  G_OBJECT_CLASS (fireside_query_bar_parent_class)->dispose (object);
}

static void
fireside_query_bar_class_init (FiresideQueryBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fireside_query_bar_dispose;

  g_type_ensure (FIRESIDE_TYPE_WRAP_BOX);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/fireside/Fireside/fireside-query-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, FiresideQueryBar, runs_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideQueryBar, runs_label);
  gtk_widget_class_bind_template_child (widget_class, FiresideQueryBar, swap_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideQueryBar, threads_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideQueryBar, transform_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideQueryBar, reading_chooser);
  gtk_widget_class_bind_template_child (widget_class, FiresideQueryBar, mode_chooser);
  gtk_widget_class_bind_template_child (widget_class, FiresideQueryBar, balance_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideQueryBar, metric_chooser);
  gtk_widget_class_bind_template_child (widget_class, FiresideQueryBar, summary);
  gtk_widget_class_bind_template_child (widget_class, FiresideQueryBar, notes_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideQueryBar, notes_content);
  gtk_widget_class_bind_template_child (widget_class, FiresideQueryBar, hot_path_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideQueryBar, noise_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideQueryBar, options_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideQueryBar, options_menu);
  gtk_widget_class_bind_template_child (widget_class, FiresideQueryBar, inverted_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideQueryBar, grouping_chooser);
}

static void
fireside_query_bar_init (FiresideQueryBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  fireside_set_menu_on_demand (self->options_button, G_MENU_MODEL (self->options_menu));
  gtk_menu_button_set_create_popup_func (self->threads_button, create_popup_cb, self, NULL);
  gtk_menu_button_set_create_popup_func (self->transform_button, create_popup_cb, self, NULL);
}

GtkWidget *
fireside_query_bar_new (FiresideDocument *document)
{
  FiresideQueryBar *self = g_object_new (FIRESIDE_TYPE_QUERY_BAR, NULL);

  self->document = g_object_ref (document);
  g_signal_connect_object (document, "changed", G_CALLBACK (fireside_query_bar_update), self,
                           G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}
