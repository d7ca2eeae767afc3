/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/bars/fireside-column-menu.h"

#include <glib/gi18n.h>

#include "analysis/fireside-measures.h"
#include "model/fireside-name.h"
#include "ui/widgets/fireside-recent.h"

#define MAX_LISTED_METRICS 64
#define MAX_LABEL_LENGTH 48

static void
toggle_cb (GSimpleAction *action, GVariant *parameter, FiresideDocument *document)
{
  fireside_document_toggle_column (document, g_object_get_data (G_OBJECT (action), "column"));
}

static void
add_item (GMenu *menu,
          GSimpleActionGroup *actions,
          FiresideDocument *document,
          const FiresideMeasure *measure,
          gboolean of_total)
{
  const char *const *shown = (const char *const *) fireside_document_get_state (document)->columns;
  char *column = g_strconcat (of_total ? FIRESIDE_TOTAL_PREFIX : "", measure->id, NULL);
  g_autofree char *name = g_strdup_printf ("%s-%d", of_total ? "total" : "self",
                                           g_menu_model_get_n_items (G_MENU_MODEL (menu)));
  g_autofree char *detailed_name = g_strconcat ("columns.", name, NULL);
  g_autofree char *title = fireside_name_abridge (measure->label, MAX_LABEL_LENGTH);
  g_autofree char *label = fireside_make_menu_label (title);
  g_autoptr (GSimpleAction) action = g_simple_action_new_stateful (
      name, NULL, g_variant_new_boolean (shown != NULL && g_strv_contains (shown, column)));

  g_object_set_data_full (G_OBJECT (action), "column", column, g_free);
  g_signal_connect_object (action, "activate", G_CALLBACK (toggle_cb), document, 0);
  g_action_map_add_action (G_ACTION_MAP (actions), G_ACTION (action));
  g_menu_append (menu, label, detailed_name);
}

void
fireside_column_menu_append (GMenu *menu, GtkWidget *widget, FiresideDocument *document)
{
  g_autoptr (FiresideMeasures) all =
      fireside_measures_new (fireside_document_get_analysis (document));
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  guint n_measures;
  const FiresideMeasure *measures = fireside_measures_list (all, &n_measures);

  for (gboolean of_total = FALSE; n_measures > 1 && of_total <= TRUE; of_total++)
    {
      g_autoptr (GMenu) submenu = g_menu_new ();

      for (guint i = 0; i < n_measures; i++)
        if (i < MAX_LISTED_METRICS || measures[i].metric == NULL)
          add_item (submenu, actions, document, &measures[i], of_total);
      g_menu_append_submenu (menu,
                             of_total ? _ ("Columns of _Totals") : _ ("Columns of _Self Costs"),
                             G_MENU_MODEL (submenu));
    }
  gtk_widget_insert_action_group (widget, "columns", G_ACTION_GROUP (actions));
}
