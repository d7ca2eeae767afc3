/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/bars/fireside-verdict-bar.h"

#include <glib/gi18n.h>

#include "analysis/catalog/fireside-label.h"
#include "model/fireside-name.h"
#include "render/text/fireside-findings.h"
#include "render/text/fireside-headline.h"
#include "render/text/fireside-memory-words.h"
#include "render/text/fireside-timing-words.h"
#include "render/text/fireside-verdict.h"
#include "ui/widgets/fireside-snapshot.h"
#include "ui/widgets/fireside-widgets.h"
#include "views/fireside-trend-view.h"

#define MAX_BUTTONS 3

struct _FiresideVerdictBar
{
  GtkBox parent_instance;

  GtkLabel *verdict;
  GtkLabel *method;
  GtkBox *changes;

  FiresideDocument *document;
  FiresideAnalysis *analysis; /* the one shown */
};

G_DEFINE_FINAL_TYPE (FiresideVerdictBar, fireside_verdict_bar, GTK_TYPE_BOX)

/* The button shows a @change in the colour of its @verdict, and then @name. */
static void
add_button (FiresideVerdictBar *self,
            const char *change,
            FiresideVerdict verdict,
            const char *name,
            const char *tooltip,
            const char *action,
            guint target)
{
  const FiresidePalette *palette = fireside_get_current_palette ();
  g_autofree char *markup =
      g_markup_printf_escaped ("<span color='#%06x'>%s</span>%s%s",
                               (verdict == FIRESIDE_WORSE ? palette->worse : palette->better) >> 8,
                               change, *change != '\0' ? "\u2002" : "", name);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", markup, "use-markup", TRUE, "ellipsize",
                                   PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 40, NULL);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "child", label, "tooltip-text", tooltip, NULL);

  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "u", target);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), action);
  gtk_box_append (self->changes, button);
}

static void
add_wait_button (FiresideVerdictBar *self, const FiresideWait *wait, const char *tooltip)
{
  g_autofree char *name =
      fireside_get_name_in_sentence (fireside_analysis_get_catalog (self->analysis), wait->entry);
  g_autofree char *difference = fireside_format_wait_change (wait, FIRESIDE_NUMBERS_LOCAL);

  add_button (self, difference, wait->change.verdict, name, tooltip, "tab.show-waits", wait->entry);
}

/* The next four functions add the buttons, and return the headline. */

static char *
show_comparison (FiresideVerdictBar *self, const FiresideComparison *comparison)
{
  g_autofree char *method = comparison->elapsed.change.is_real
                                ? fireside_describe_timings (self->analysis, FIRESIDE_NUMBERS_LOCAL)
                                : fireside_describe_method (self->analysis);
  guint n_waits = comparison->elapsed.wait.entry != FIRESIDE_NONE;
  g_auto (GStrv) causes = fireside_list_causes (self->analysis, FIRESIDE_NUMBERS_LOCAL);

  if (n_waits > 0)
    add_wait_button (self, &comparison->elapsed.wait, causes[0]);
  for (guint i = 0; i < MIN (comparison->causes->len, MAX_BUTTONS - n_waits); i++)
    {
      const FiresideCause *cause = &g_array_index (comparison->causes, FiresideCause, i);
      g_autofree char *name =
          fireside_get_short_label (fireside_analysis_get_catalog (self->analysis), cause->entry);
      g_autofree char *difference =
          fireside_format_difference (comparison, &cause->change, FIRESIDE_NUMBERS_LOCAL);

      add_button (self, difference, cause->change.verdict, name, causes[n_waits + i], "tab.select",
                  cause->entry);
    }
  gtk_label_set_text (self->method, method);
  return fireside_describe_verdict (self->analysis, FIRESIDE_NUMBERS_LOCAL);
}

static char *
show_trend (FiresideVerdictBar *self, const FiresideTrend *trend)
{
  guint n_steps = trend->steps->len;

  for (guint i = n_steps - MIN (n_steps, MAX_BUTTONS); i < n_steps; i++)
    {
      const FiresideStep *step = fireside_trend_get_step (trend, i);
      g_autofree char *change = fireside_format_step (step, FIRESIDE_NUMBERS_LOCAL);
      g_autofree char *name = fireside_name_limit (trend->short_names->pdata[step->runs.first]);
      g_autofree char *words = fireside_describe_step (trend, step, FIRESIDE_NUMBERS_LOCAL);

      add_button (self, change, step->verdict, name, words, "win.compare-step", i);
    }
  if (n_steps > 0)
    gtk_label_set_text (self->method, _ ("Click a step to compare the runs before and after it."));
  return fireside_describe_trend (trend,
                                  fireside_analysis_get_runs (self->analysis, NULL)->metric->unit,
                                  FIRESIDE_NUMBERS_LOCAL);
}

static char *
show_balance (FiresideVerdictBar *self)
{
  char *headline = fireside_describe_balance (self->analysis, FIRESIDE_NUMBERS_LOCAL);
  guint32 worst =
      headline != NULL
          ? fireside_function_table_get_spreads (fireside_analysis_get_table (self->analysis))
                ->worst
          : FIRESIDE_NONE;

  if (worst != FIRESIDE_NONE
      && (fireside_analysis_get_query (self->analysis)->switches & FIRESIDE_SPREAD) == 0)
    add_button (self, "", FIRESIDE_WORSE, _ ("Show Balance"), NULL, "tab.show-balance", worst);
  return headline;
}

static char *
show_stall (FiresideVerdictBar *self)
{
  char *headline = fireside_describe_stall (self->analysis, FIRESIDE_NUMBERS_LOCAL);
  g_autofree char *timing = fireside_describe_timings (self->analysis, FIRESIDE_NUMBERS_LOCAL);

  if (headline != NULL)
    {
      add_button (self, "", FIRESIDE_WORSE, _ ("Show Waits"), NULL, "tab.show-waits",
                  FIRESIDE_NONE);
      gtk_label_set_text (self->method, timing);
    }
  return headline;
}

static void
show_verdict (FiresideVerdictBar *self)
{
  const FiresideComparison *comparison = fireside_analysis_get_comparison (self->analysis);
  const FiresideTrend *trend = fireside_document_get_part (self->document, &fireside_trend_part);
  g_autofree char *headline = NULL;
  gboolean has_buttons;

  fireside_unparent_children (GTK_WIDGET (self->changes));
  gtk_label_set_text (self->method, "");
  if (comparison != NULL)
    headline = show_comparison (self, comparison);
  else
    headline = trend != NULL ? show_trend (self, trend) : show_balance (self);
  if (headline == NULL)
    headline = show_stall (self);
  if (headline == NULL)
    headline = fireside_describe_holders (self->analysis, FIRESIDE_NUMBERS_LOCAL);

  has_buttons = gtk_widget_get_first_child (GTK_WIDGET (self->changes)) != NULL;
  gtk_label_set_text (self->verdict, headline != NULL ? headline : "");
  gtk_widget_set_visible (GTK_WIDGET (self->changes), has_buttons);
  gtk_widget_set_visible (GTK_WIDGET (self->method), *gtk_label_get_text (self->method) != '\0');
  gtk_widget_set_visible (GTK_WIDGET (self), headline != NULL);
}

static void
update (FiresideVerdictBar *self)
{
  if (g_set_object (&self->analysis, fireside_document_get_analysis (self->document)))
    show_verdict (self);
}

static void
fireside_verdict_bar_dispose (GObject *object)
{
  FiresideVerdictBar *self = FIRESIDE_VERDICT_BAR (object);

  g_clear_object (&self->analysis);
  g_clear_object (&self->document);

  G_OBJECT_CLASS (fireside_verdict_bar_parent_class)->dispose (object);
}

static void
fireside_verdict_bar_class_init (FiresideVerdictBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fireside_verdict_bar_dispose;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/fireside/Fireside/fireside-verdict-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, FiresideVerdictBar, verdict);
  gtk_widget_class_bind_template_child (widget_class, FiresideVerdictBar, method);
  gtk_widget_class_bind_template_child (widget_class, FiresideVerdictBar, changes);
}

static void
fireside_verdict_bar_init (FiresideVerdictBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
fireside_verdict_bar_new (FiresideDocument *document)
{
  FiresideVerdictBar *self = g_object_new (FIRESIDE_TYPE_VERDICT_BAR, NULL);

  self->document = g_object_ref (document);
  g_signal_connect_object (document, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark",
                           G_CALLBACK (show_verdict), self, G_CONNECT_SWAPPED);
  update (self);
  return GTK_WIDGET (self);
}
