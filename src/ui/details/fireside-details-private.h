/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib/gi18n.h>

#include "model/fireside-name.h"
#include "ui/details/fireside-details-section.h"
#include "ui/details/fireside-details.h"

/* Shared by the details pane and the two files that fill it. */

/* The call tree has the rest. */
#define MAX_ROWS 15
#define N_SECTIONS 5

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

/* These fill the emptied pane: with the profile or the comparison, and with the selection. */
void fireside_details_show_overview (FiresideDetails *self);
void fireside_details_show_selection (FiresideDetails *self);

static inline const FiresideFunction *
get_function (FiresideDetails *self, guint32 entry)
{
  return fireside_catalog_get (fireside_analysis_get_catalog (self->analysis), entry);
}

static inline guint
count_runs (FiresideDetails *self)
{
  guint n_runs;

  fireside_analysis_get_runs (fireside_document_get_analysis (self->document), &n_runs);
  return n_runs;
}

static inline void
add_function (FiresideDetails *self,
              FiresideDetailsSection *section,
              guint32 entry,
              const char *figures)
{
  fireside_details_section_add_function (section, fireside_analysis_get_catalog (self->analysis),
                                         entry, figures);
}

static inline void
set_heading (FiresideDetails *self, const char *title, const char *subtitle)
{
  g_autofree char *printable_title = fireside_name_limit (title);
  g_autofree char *printable_subtitle = fireside_name_limit (subtitle);

  gtk_label_set_text (self->title, printable_title);
  gtk_label_set_text (self->subtitle, printable_subtitle);
  gtk_widget_set_visible (GTK_WIDGET (self->subtitle), *subtitle != '\0');
  gtk_widget_set_visible (GTK_WIDGET (self->whole_name), FALSE);
}

static inline void
add_remainder (FiresideDetailsSection *section, guint count)
{
  g_autofree char *text = NULL;

  if (count <= MAX_ROWS)
    return;

  text = g_strdup_printf (ngettext ("%u more", "%u more", count - MAX_ROWS), count - MAX_ROWS);
  fireside_details_section_add_text (section, text);
}
