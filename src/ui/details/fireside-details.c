/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/details/fireside-details-private.h"
#include "views/fireside-code-views.h"

#define MIN_UNNAMED_SHARE 0.03

G_DEFINE_FINAL_TYPE (FiresideDetails, fireside_details, ADW_TYPE_BIN)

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
    fireside_details_show_selection (self);
  else
    fireside_details_show_overview (self);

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
