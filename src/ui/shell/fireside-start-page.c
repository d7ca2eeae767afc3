/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/shell/fireside-start-page.h"

#include <glib/gi18n.h>

#include "document/fireside-last-tabs.h"
#include "formats/fireside-loader.h"
#include "model/fireside-name.h"
#include "ui/widgets/fireside-recent.h"
#include "ui/widgets/fireside-widgets.h"

#define MAX_ROWS 5

struct _FiresideStartPage
{
  AdwBin parent_instance;

  GtkWidget *status_page;
  GtkButton *restore_button;
  GtkListBox *files;
  GtkListBox *comparisons;
};

G_DEFINE_FINAL_TYPE (FiresideStartPage, fireside_start_page, ADW_TYPE_BIN)

static char *
get_name (const char *uri)
{
  g_autoptr (GFile) file = g_file_new_for_uri (uri);

  return fireside_get_file_name (file);
}

static char *
to_markup (const char *text)
{
  g_autofree char *printable = fireside_make_printable (text);

  return g_markup_escape_text (printable, -1);
}

static GtkWidget *
make_row (GStrv uris)
{
  guint n_uris = g_strv_length (uris);
  g_autoptr (GFile) file = g_file_new_for_uri (uris[n_uris - 1]);
  g_autoptr (GFile) folder = g_file_get_parent (file);
  g_autofree char *first = get_name (uris[0]);
  g_autofree char *last = n_uris > 1 ? get_name (uris[n_uris - 1]) : NULL;
  g_autofree char *names = g_strjoin (n_uris > 2 ? " … " : " → ", first, last, NULL);
  g_autofree char *place = g_file_get_parse_name (folder != NULL ? folder : file);
  g_autofree char *title = to_markup (names);
  g_autofree char *subtitle = to_markup (place);
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle,
                                 "title-lines", 1, "subtitle-lines", 1, "activatable", TRUE, NULL);

  gtk_actionable_set_action_target (GTK_ACTIONABLE (row), "^as", uris);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (row), "win.open-together");
  return row;
}

/* Takes @items, and returns whether there are any. */
static gboolean
fill (GtkListBox *list, GPtrArray *items)
{
  gboolean has_any = items->len > 0;

  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index (list, 0)) != NULL;)
    gtk_list_box_remove (list, GTK_WIDGET (row));
  for (guint i = 0; i < MIN (items->len, MAX_ROWS); i++)
    gtk_list_box_append (list, make_row (items->pdata[i]));

  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (list)), has_any);
  g_ptr_array_unref (items);
  return has_any;
}

static void
offer_last_tabs (FiresideStartPage *self)
{
  guint selected;
  g_autoptr (GPtrArray) tabs = fireside_last_tabs_load (&selected);
  g_autofree char *label = g_strdup_printf (
      ngettext ("Restore %u _Tab From Last Time", "Restore %u _Tabs From Last Time", tabs->len),
      tabs->len);

  gtk_button_set_label (self->restore_button, label);
  gtk_widget_set_visible (GTK_WIDGET (self->restore_button),
                          tabs->len > 0 && fireside_recent_is_enabled ());
}

static void
fireside_start_page_map (GtkWidget *widget)
{
  FiresideStartPage *self = FIRESIDE_START_PAGE (widget);
  gboolean has_files = fill (self->files, fireside_recent_list_files ());
  gboolean has_comparisons = fill (self->comparisons, fireside_recent_list_comparisons ());

  offer_last_tabs (self);
  fireside_set_css_class (self->status_page, "compact", has_files || has_comparisons);
  GTK_WIDGET_CLASS (fireside_start_page_parent_class)->map (widget);
}

static void
fireside_start_page_class_init (FiresideStartPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->map = fireside_start_page_map;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/fireside/Fireside/fireside-start-page.ui");
  gtk_widget_class_bind_template_child (widget_class, FiresideStartPage, status_page);
  gtk_widget_class_bind_template_child (widget_class, FiresideStartPage, restore_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideStartPage, files);
  gtk_widget_class_bind_template_child (widget_class, FiresideStartPage, comparisons);
}

static void
fireside_start_page_init (FiresideStartPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
