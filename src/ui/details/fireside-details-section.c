/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/details/fireside-details-section.h"

#include "render/text/fireside-describe.h"

struct _FiresideDetailsSection
{
  GtkBox parent_instance;

  GtkLabel *title;
  GtkListBox *list;
};

G_DEFINE_FINAL_TYPE (FiresideDetailsSection, fireside_details_section, GTK_TYPE_BOX)

static void
fireside_details_section_class_init (FiresideDetailsSectionClass *klass)
{
}

static void
fireside_details_section_init (FiresideDetailsSection *self)
{
  self->title = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, NULL);
  self->list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->title), "heading");
  gtk_widget_add_css_class (GTK_WIDGET (self->list), "boxed-list");

  g_object_set (self, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 6, "visible", FALSE,
                NULL);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->title));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->list));
}

void
fireside_details_section_reset (FiresideDetailsSection *self, const char *title)
{
  GtkWidget *row;

  while ((row = gtk_widget_get_first_child (GTK_WIDGET (self->list))) != NULL)
    gtk_list_box_remove (self->list, row);

  gtk_label_set_text (self->title, title != NULL ? title : "");
  gtk_widget_set_visible (GTK_WIDGET (self->title), title != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}

static GtkWidget *
add_row (FiresideDetailsSection *self, GtkOrientation orientation, gboolean activatable)
{
  GtkWidget *box = gtk_box_new (orientation, orientation == GTK_ORIENTATION_HORIZONTAL ? 12 : 0);

  gtk_list_box_append (self->list, g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable",
                                                 activatable, NULL));
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
  return box;
}

static GtkLabel *
add_label (GtkWidget *box, const char *text, const char *css_class)
{
  g_autofree char *printable = fireside_name_limit (text);
  GtkLabel *label = g_object_new (GTK_TYPE_LABEL, "label", printable, "xalign", 0.0, "yalign", 0.0,
                                  "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);

  if (css_class != NULL)
    gtk_widget_add_css_class (GTK_WIDGET (label), css_class);
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (label));
  return label;
}

void
fireside_details_section_add_fact (FiresideDetailsSection *self,
                                   const char *label,
                                   const char *value)
{
  gboolean is_short = g_utf8_strlen (label, -1) + g_utf8_strlen (value, -1) <= 32;
  GtkWidget *box =
      add_row (self, is_short ? GTK_ORIENTATION_HORIZONTAL : GTK_ORIENTATION_VERTICAL, FALSE);

  gtk_label_set_ellipsize (add_label (box, label, "dim-label"), PANGO_ELLIPSIZE_END);
  g_object_set (add_label (box, value, "numeric"), "wrap", TRUE, "hexpand", TRUE, "xalign",
                is_short ? 1.0 : 0.0, NULL);
}

void
fireside_details_section_add_text (FiresideDetailsSection *self, const char *text)
{
  gtk_label_set_wrap (add_label (add_row (self, GTK_ORIENTATION_VERTICAL, FALSE), text, NULL),
                      TRUE);
}

void
fireside_details_section_add_function (FiresideDetailsSection *self,
                                       FiresideCatalog *catalog,
                                       guint32 entry,
                                       const char *figures)
{
  GtkWidget *box = add_row (self, GTK_ORIENTATION_VERTICAL, TRUE);
  GtkWidget *row = gtk_widget_get_parent (box);
  g_autofree char *short_name = fireside_get_frame_label (catalog, entry);
  g_autofree char *whole_name = fireside_get_name_tooltip (catalog, entry, short_name);

  g_object_set (add_label (box, short_name, NULL), "wrap", TRUE, "lines", 3, "ellipsize",
                PANGO_ELLIPSIZE_END, NULL);
  gtk_label_set_wrap (add_label (box, figures, "figures"), TRUE);
  gtk_widget_set_tooltip_text (row, whole_name);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (row), "u", entry);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (row), "tab.select");
}

void
fireside_details_section_add_widget (FiresideDetailsSection *self, GtkWidget *widget)
{
  gtk_box_append (GTK_BOX (add_row (self, GTK_ORIENTATION_VERTICAL, FALSE)), widget);
}
