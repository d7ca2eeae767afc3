/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/details/fireside-details.h"

#include <glib/gi18n.h>

#include "formats/fireside-format.h"
#include "model/fireside-name.h"
#include "render/text/fireside-describe.h"
#include "render/text/fireside-headline.h"
#include "render/text/fireside-verdict.h"
#include "ui/details/fireside-details-section.h"
#include "ui/details/fireside-measure-grid.h"
#include "ui/details/fireside-strand-chart.h"
#include "views/fireside-code-views.h"

/* The call tree has the rest. */
#define MAX_ROWS 15
#define N_SECTIONS 5
#define N_HOTTEST 6
#define MIN_UNNAMED_SHARE 0.03

struct _FiresideDetails
{
  AdwBin parent_instance;

  GtkScrolledWindow *scroller;
  GtkBox *content;
  GtkWidget *buttons;
  GtkWidget *source_button;
  GtkWidget *binaries_button;
  GtkWidget *reverse_button;
  GtkLabel *title;
  GtkLabel *subtitle;
  GtkLabel *whole_name;
  FiresideDetailsSection *sections[N_SECTIONS];

  FiresideDocument *document;

  /* What is shown. */
  FiresideAnalysis *analysis;
  guint32 entry;
};

G_DEFINE_FINAL_TYPE (FiresideDetails, fireside_details, ADW_TYPE_BIN)

static const FiresideFunction *
get_function (FiresideDetails *self, guint32 entry)
{
  return fireside_catalog_get (fireside_analysis_get_catalog (self->analysis), entry);
}

static guint
count_runs (FiresideDetails *self)
{
  guint n_runs;

  fireside_analysis_get_runs (fireside_document_get_analysis (self->document), &n_runs);
  return n_runs;
}

/* Returns the first few functions, whatever the table shows. */
static GArray *
list_hottest (FiresideDetails *self)
{
  FiresideFunctionTable *table = fireside_analysis_get_table (self->analysis);
  GArray *ranking = fireside_document_get_part (self->document, &fireside_ranking_part);
  GArray *hottest = g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (guint32)),
                                         ranking->data, MIN (ranking->len, N_HOTTEST));

  if (ranking->len > N_HOTTEST
      && g_array_index (ranking, guint32, ranking->len - 1)
             == fireside_catalog_get_unlisted (fireside_function_table_get_catalog (table)))
    g_array_append_val (hottest, g_array_index (ranking, guint32, ranking->len - 1));
  if (count_runs (self) > 1)
    fireside_keep_real_changes (hottest, table);
  return hottest;
}

static void
add_function (FiresideDetails *self,
              FiresideDetailsSection *section,
              guint32 entry,
              const char *figures)
{
  fireside_details_section_add_function (section, fireside_analysis_get_catalog (self->analysis),
                                         entry, figures);
}

static void
set_heading (FiresideDetails *self, const char *title, const char *subtitle)
{
  g_autofree char *printable_title = fireside_name_limit (title);
  g_autofree char *printable_subtitle = fireside_name_limit (subtitle);

  gtk_label_set_text (self->title, printable_title);
  gtk_label_set_text (self->subtitle, printable_subtitle);
  gtk_widget_set_visible (GTK_WIDGET (self->subtitle), *subtitle != '\0');
  gtk_widget_set_visible (GTK_WIDGET (self->whole_name), FALSE);
}

static void
add_remainder (FiresideDetailsSection *section, guint count)
{
  g_autofree char *text = NULL;

  if (count <= MAX_ROWS)
    return;

  text = g_strdup_printf (ngettext ("%u more", "%u more", count - MAX_ROWS), count - MAX_ROWS);
  fireside_details_section_add_text (section, text);
}

static void
show_hottest (FiresideDetails *self, FiresideDetailsSection *section, GArray *entries)
{
  FiresideFunctionTable *table = fireside_analysis_get_table (self->analysis);
  const FiresideRun *run = fireside_analysis_get_runs (self->analysis, NULL);
  gboolean by_self = fireside_function_table_has_self (table);

  if (fireside_function_table_is_about_spreads (table))
    fireside_details_section_reset (section, _ ("Most Out of Balance"));
  else
    fireside_details_section_reset (section,
                                    by_self ? _ ("Largest Self Costs") : _ ("Largest Totals"));
  for (guint i = 0; i < entries->len; i++)
    {
      guint32 entry = g_array_index (entries, guint32, i);
      const FiresideFigures *figures = fireside_function_table_get (table, entry, 0);
      FiresideCost bound = fireside_function_table_get_bound (table, entry, 0);
      g_autofree char *least = fireside_describe_cost (run, bound, FIRESIDE_NUMBERS_LOCAL);
      g_autofree char *cost =
          bound != FIRESIDE_UNKNOWN
              ? g_strdup_printf (_ ("At least %s with what it calls"), least)
              : fireside_describe_range (run, by_self ? figures->self : figures->total,
                                         by_self ? figures->self : figures->total_max,
                                         FIRESIDE_NUMBERS_LOCAL);

      add_function (self, section, entry, cost);
    }
}

static void
add_count (FiresideDetailsSection *section, const char *label, guint count)
{
  g_autofree char *text = fireside_format_number (count, 0, 0, FIRESIDE_NUMBERS_LOCAL);

  if (count > 0)
    fireside_details_section_add_fact (section, label, text);
}

static void
show_facts (FiresideDetailsSection *section, FiresideProfile *profile)
{
  guint n_metrics, n_functions, n_threads, n_facts;
  const FiresideMetric *metrics = fireside_profile_get_metrics (profile, &n_metrics);
  const FiresideFact *facts = fireside_profile_get_facts (profile, &n_facts);

  fireside_profile_get_functions (profile, &n_functions);
  fireside_profile_get_threads (profile, &n_threads);

  for (guint i = 0; i < MIN (n_metrics, 2 * MAX_ROWS); i++)
    {
      g_autofree char *total = fireside_describe_metric_total (&metrics[i], FIRESIDE_NUMBERS_LOCAL);
      g_autofree char *label = fireside_metric_get_label (&metrics[i]);

      fireside_details_section_add_fact (section, label, total);
    }
  add_count (section, _ ("Functions"), n_functions);
  add_count (section, _ ("Threads"), n_threads);

  for (guint i = 0; i < MIN (n_facts, MAX_ROWS); i++)
    fireside_details_section_add_fact (section, facts[i].label, facts[i].value);
  add_remainder (section, n_facts);
}

static void
show_notes (FiresideDetails *self, FiresideDetailsSection *section)
{
  g_auto (GStrv) notes = fireside_list_notes (self->analysis, FIRESIDE_NUMBERS_LOCAL);

  fireside_details_section_reset (section, _ ("Notes"));
  for (guint i = 0; i < MAX_ROWS && notes[i] != NULL; i++)
    fireside_details_section_add_text (section, notes[i]);
  add_remainder (section, g_strv_length (notes));
}

static void
show_comparison (FiresideDetails *self)
{
  const FiresideComparison *comparison = fireside_analysis_get_comparison (self->analysis);
  g_auto (GStrv) causes = fireside_list_causes (self->analysis, FIRESIDE_NUMBERS_LOCAL);
  g_autoptr (GArray) hottest = list_hottest (self);
  guint n_runs;
  const FiresideRun *runs = fireside_analysis_get_runs (self->analysis, &n_runs);

  set_heading (self, _ ("Comparison"), "");

  fireside_details_section_reset (self->sections[0], _ ("Causes"));
  for (guint i = 0; causes[i] != NULL; i++)
    add_function (self, self->sections[0],
                  g_array_index (comparison->causes, FiresideCause, i).entry, causes[i]);

  fireside_details_section_reset (self->sections[2], _ ("Runs"));
  for (guint i = 0; i < MIN (n_runs, MAX_ROWS); i++)
    {
      g_autofree char *total = fireside_describe_total (&runs[i], FIRESIDE_NUMBERS_LOCAL);

      fireside_details_section_add_fact (self->sections[2], runs[i].name, total);
    }
  add_remainder (self->sections[2], n_runs);

  fireside_details_section_reset (self->sections[1], _ ("Other Real Changes"));
  for (guint i = 0; i < hottest->len; i++)
    {
      guint32 entry = g_array_index (hottest, guint32, i);
      g_autofree char *change = fireside_describe_change (comparison, &comparison->changes[entry],
                                                          FIRESIDE_NUMBERS_LOCAL);

      if (fireside_comparison_find_cause (comparison, entry) == FIRESIDE_NONE)
        add_function (self, self->sections[1], entry, change);
    }

  show_notes (self, self->sections[3]);
}

static void
show_profile (FiresideDetails *self)
{
  FiresideProfile *profile = fireside_analysis_get_runs (self->analysis, NULL)->profile;
  const char *title = fireside_profile_get_title (profile);
  g_autoptr (GArray) hottest = list_hottest (self);

  set_heading (self, title != NULL ? title : fireside_profile_get_name (profile),
               _ (fireside_format_find (fireside_profile_get_format (profile))->title));
  show_notes (self, self->sections[0]);
  show_hottest (self, self->sections[1], hottest);
  fireside_details_section_reset (self->sections[2], _ ("Profile"));
  show_facts (self->sections[2], profile);
}

static void
add_change (FiresideDetailsSection *section,
            const FiresideComparison *comparison,
            const char *label,
            FiresideChange change)
{
  g_autofree char *figures = fireside_describe_change (comparison, &change, FIRESIDE_NUMBERS_LOCAL);
  g_autofree char *judged = g_strjoin (", ", label,
                                       change.verdict == FIRESIDE_SAME && change.certain != 0
                                           ? fireside_get_no_change_label (comparison)
                                           : NULL,
                                       NULL);

  if (!isnan (change.base) || !isnan (change.new) || change.certain != 0)
    fireside_details_section_add_fact (section, judged, figures);
}

static void
show_changes (FiresideDetails *self, FiresideDetailsSection *section, FiresideFunctionTable *table)
{
  const FiresideComparison *comparison = fireside_function_table_get_comparison (table);
  guint cause = fireside_comparison_find_cause (comparison, self->entry);

  if (cause != FIRESIDE_NONE)
    {
      g_auto (GStrv) causes = fireside_list_causes (self->analysis, FIRESIDE_NUMBERS_LOCAL);

      fireside_details_section_add_text (section, causes[cause]);
    }
  add_change (section, comparison, comparison->by_total ? _ ("Total") : _ ("Self"),
              comparison->changes[self->entry]);
  if (!comparison->by_total && fireside_function_table_has_total (table))
    add_change (section, comparison, _ ("Total"), fireside_judge_total (table, self->entry));
}

/* What the runs themselves call a matched function, where that is more than its matched name. */
static void
show_originals (FiresideDetails *self, FiresideDetailsSection *section, guint n_runs)
{
  const FiresideFunction *matched = get_function (self, self->entry);
  guint count = 0;

  fireside_details_section_reset (section, _ ("Original Names"));
  for (guint run = 0; run < n_runs; run++)
    {
      g_autoptr (GPtrArray) originals = fireside_catalog_list_originals (
          fireside_analysis_get_catalog (self->analysis), self->entry, run);

      for (guint i = 0; i < originals->len; i++)
        {
          const FiresideFunction *original = originals->pdata[i];
          gboolean has_moved = original->module != NULL
                               && !g_str_equal (fireside_path_get_name (original->module),
                                                fireside_path_get_name (matched->module));
          g_autofree char *text =
              g_strjoin (" · ", original->name,
                         has_moved ? fireside_path_get_name (original->module) : NULL, NULL);

          if (!g_str_equal (text, matched->name) && count++ < MAX_ROWS)
            fireside_details_section_add_fact (
                section, fireside_analysis_get_runs (self->analysis, NULL)[run].name, text);
        }
    }
  add_remainder (section, count);
}

static void
show_figures (FiresideDetails *self, FiresideDetailsSection *section, FiresideFunctionTable *table)
{
  g_autoptr (FiresideSheet) sheet = fireside_sheet_new_for_table (self->analysis, table);
  guint n_fields;
  const FiresideField *fields = fireside_sheet_get_fields (sheet, &n_fields);

  for (guint i = 1; i < n_fields; i++)
    {
      g_autofree char *text =
          fireside_sheet_describe (sheet, self->entry, i, FIRESIDE_NUMBERS_LOCAL);

      if (fields[i].kind != FIRESIDE_FIELD_MODULE && fields[i].kind != FIRESIDE_FIELD_FILE
          && fields[i].kind != FIRESIDE_FIELD_SPARKS && *text != '\0')
        fireside_details_section_add_fact (section, fields[i].title, text);
    }
}

static void
show_neighbours (FiresideDetails *self,
                 FiresideDetailsSection *section,
                 const char *title,
                 GArray *neighbours)
{
  fireside_details_section_reset (section, title);
  for (guint i = 0; i < MIN (neighbours->len, MAX_ROWS); i++)
    {
      const FiresideCall *call = &g_array_index (neighbours, FiresideCall, i);
      g_autofree char *figures =
          fireside_describe_call (self->analysis, call, FIRESIDE_NUMBERS_LOCAL);

      add_function (self, section, call->entry, figures);
    }
  add_remainder (section, neighbours->len);
}

static char *
describe_place (const FiresideFunction *function)
{
  GString *place = g_string_new (function->module);

  if (function->file != NULL)
    g_string_append_printf (place, "%s%s", place->len > 0 ? " · " : "", function->file);
  if (function->file != NULL && function->line > 0)
    g_string_append_printf (place, ":%u", function->line);
  return g_string_free (place, FALSE);
}

static void
show_function (FiresideDetails *self)
{
  const FiresideFunction *function = get_function (self, self->entry);
  const FiresideSelectionFacts *facts =
      fireside_document_get_part (self->document, &fireside_selection_part);
  g_autofree char *place = describe_place (function);
  g_autofree char *name = g_strconcat (function->name, function->signature, NULL);
  g_autofree char *title = fireside_name_fold (name);
  g_autofree char *whole_name = fireside_name_limit (name);

  set_heading (self, title, place);
  gtk_label_set_text (self->whole_name, whole_name);
  gtk_widget_set_visible (GTK_WIDGET (self->whole_name), !g_str_equal (title, whole_name));
  (count_runs (self) > 1 ? show_changes : show_figures) (self, self->sections[0], facts->table);
  if (facts->strand_costs != NULL && facts->strand_costs->len > 1
      && fireside_function_table_get_spreads (facts->table)->entries[self->entry].most > 0)
    fireside_details_section_add_widget (
        self->sections[0],
        fireside_strand_chart_new (
            fireside_function_table_get_spreads (facts->table), self->entry, facts->strand_costs,
            fireside_analysis_get_runs (self->analysis, NULL)->metric->unit));
  show_originals (self, self->sections[4], count_runs (self));
  fireside_details_section_reset (self->sections[3], _ ("All Metrics"));
  if (facts->measures->len > 0)
    fireside_details_section_add_widget (self->sections[3],
                                         fireside_measure_grid_new (facts->measures));

  if (facts->calls != NULL)
    {
      show_neighbours (self, self->sections[1], _ ("Callers"),
                       facts->calls->neighbours[FIRESIDE_CALLER]);
      show_neighbours (self, self->sections[2], _ ("Callees"),
                       facts->calls->neighbours[FIRESIDE_CALLEE]);
    }
  else if (self->entry
           == fireside_catalog_get_unlisted (fireside_analysis_get_catalog (self->analysis)))
    {
      fireside_details_section_add_text (
          self->sections[1],
          _ ("This is the part of the total that the report gives to no function."));
    }
  else if (function->kind != FIRESIDE_KIND_GROUP)
    {
      fireside_details_section_add_text (self->sections[1],
                                         _ ("This report does not say who calls whom."));
    }
}

/* A stray sample in a library that is missing is no reason to ask for it. */
static gboolean
would_binaries_help (FiresideDetails *self)
{
  FiresideAnalysis *analysis = fireside_document_get_analysis (self->document);
  FiresideCatalog *catalog = fireside_analysis_get_catalog (analysis);
  GArray *ranking = fireside_document_get_part (self->document, &fireside_ranking_part);

  for (guint i = 0; i < count_runs (self); i++)
    {
      const FiresideRun *run = &fireside_analysis_get_runs (analysis, NULL)[i];
      double unnamed = 0;

      for (guint rank = 0; fireside_profile_lacks_binaries (run->profile) && rank < ranking->len;
           rank++)
        {
          guint32 entry = g_array_index (ranking, guint32, rank);

          if (fireside_catalog_get (catalog, entry)->kind == FIRESIDE_KIND_UNKNOWN)
            unnamed += fireside_run_get_share (
                run, fireside_function_table_get (fireside_analysis_get_table (analysis), entry, i)
                         ->self);
        }
      if (unnamed >= MIN_UNNAMED_SHARE)
        return TRUE;
    }
  return FALSE;
}

static void
update_buttons (FiresideDetails *self)
{
  FiresidePresentation *presentation = fireside_document_get_presentation (self->document);
  FiresideAnalysis *analysis = fireside_document_get_analysis (self->document);
  guint32 entry = fireside_presentation_get_selected (presentation);
  const FiresideView *code_view = fireside_choose_code_view (analysis, entry);

  gtk_widget_set_visible (self->source_button, code_view != NULL);
  gtk_button_set_label (GTK_BUTTON (self->source_button), code_view == fireside_view_find ("asm")
                                                              ? _ ("Show A_ssembly")
                                                              : _ ("Show _Source"));

  gtk_widget_set_visible (self->binaries_button,
                          entry == FIRESIDE_NONE && would_binaries_help (self));
  gtk_widget_set_visible (self->reverse_button,
                          fireside_analysis_looks_reversed (analysis) && entry == FIRESIDE_NONE);
}

static void
update (FiresideDetails *self)
{
  FiresidePresentation *presentation = fireside_document_get_presentation (self->document);
  gboolean had_focus = gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL;

  update_buttons (self);
  if (!g_set_object (&self->analysis, fireside_presentation_get_analysis (presentation))
      && self->entry == fireside_presentation_get_selected (presentation))
    return;

  self->entry = fireside_presentation_get_selected (presentation);
  for (guint i = 0; i < N_SECTIONS; i++)
    fireside_details_section_reset (self->sections[i], NULL);

  gtk_widget_set_visible (self->buttons, self->entry != FIRESIDE_NONE);
  if (self->entry != FIRESIDE_NONE)
    show_function (self);
  else if (count_runs (self) > 1)
    show_comparison (self);
  else
    show_profile (self);

  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);
  if (had_focus)
    gtk_widget_child_focus (GTK_WIDGET (self->sections[1]), GTK_DIR_TAB_FORWARD);
}

static void
fireside_details_dispose (GObject *object)
{
  FiresideDetails *self = FIRESIDE_DETAILS (object);

  g_clear_object (&self->analysis);
  g_clear_object (&self->document);

  G_OBJECT_CLASS (fireside_details_parent_class)->dispose (object);
}

static void
fireside_details_class_init (FiresideDetailsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fireside_details_dispose;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/fireside/Fireside/fireside-details.ui");
  gtk_widget_class_bind_template_child (widget_class, FiresideDetails, scroller);
  gtk_widget_class_bind_template_child (widget_class, FiresideDetails, source_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideDetails, binaries_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideDetails, reverse_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideDetails, content);
  gtk_widget_class_bind_template_child (widget_class, FiresideDetails, buttons);
  gtk_widget_class_bind_template_child (widget_class, FiresideDetails, title);
  gtk_widget_class_bind_template_child (widget_class, FiresideDetails, subtitle);
  gtk_widget_class_bind_template_child (widget_class, FiresideDetails, whole_name);
}

static void
fireside_details_init (FiresideDetails *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  for (guint i = 0; i < N_SECTIONS; i++)
    {
      self->sections[i] = g_object_new (FIRESIDE_TYPE_DETAILS_SECTION, NULL);
      gtk_box_append (self->content, GTK_WIDGET (self->sections[i]));
    }
}

GtkWidget *
fireside_details_new (FiresideDocument *document)
{
  FiresideDetails *self = g_object_new (FIRESIDE_TYPE_DETAILS, NULL);

  self->document = g_object_ref (document);
  g_signal_connect_object (document, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self);
  return GTK_WIDGET (self);
}
