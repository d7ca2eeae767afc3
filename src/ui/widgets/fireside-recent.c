/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/widgets/fireside-recent.h"

#include "document/fireside-origin.h"
#include "model/fireside-name.h"
#include "ui/widgets/fireside-settings.h"

#define APPLICATION "Fireside"
#define MAX_ITEMS 10

static gboolean
add_cb (gpointer file)
{
  g_autofree char *uri = g_file_get_uri (file);
  g_autofree char *type = g_content_type_guess (uri, NULL, 0, NULL);
  GtkRecentData data = { .mime_type = type, .app_name = APPLICATION, .app_exec = "fireside %u" };

  if (fireside_file_is_lasting (file))
    gtk_recent_manager_add_full (gtk_recent_manager_get_default (), uri, &data);
  return G_SOURCE_REMOVE;
}

/* The list is shared with all programs, and may take longer to read than the report did. */
void
fireside_recent_add (GFile *file)
{
  g_idle_add_full (G_PRIORITY_LOW, add_cb, g_object_ref (file), g_object_unref);
}

char *
fireside_make_menu_label (const char *text)
{
  g_autofree char *printable = fireside_make_printable (text);
  GString *label = g_string_new (printable);

  g_string_replace (label, "_", "__", 0);
  return g_string_free (label, FALSE);
}

static int
compare_ages (gconstpointer a, gconstpointer b)
{
  return g_date_time_compare (gtk_recent_info_get_modified ((GtkRecentInfo *) b),
                              gtk_recent_info_get_modified ((GtkRecentInfo *) a));
}

static gboolean
exists (const char *uri)
{
  g_autoptr (GFile) file = g_file_new_for_uri (uri);

  return !g_file_is_native (file) || g_file_query_exists (file, NULL);
}

GPtrArray *
fireside_recent_list_files (void)
{
  GList *items =
      g_list_sort (gtk_recent_manager_get_items (gtk_recent_manager_get_default ()), compare_ages);
  GPtrArray *files = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);

  for (GList *link = items; link != NULL && files->len < MAX_ITEMS; link = link->next)
    if (gtk_recent_info_has_application (link->data, APPLICATION)
        && exists (gtk_recent_info_get_uri (link->data)))
      g_ptr_array_add (
          files, g_strdupv ((char *[]){ (char *) gtk_recent_info_get_uri (link->data), NULL }));

  g_list_free_full (items, (GDestroyNotify) gtk_recent_info_unref);
  return files;
}

gboolean
fireside_recent_is_enabled (void)
{
  gboolean is_enabled;

  g_object_get (gtk_settings_get_default (), "gtk-recent-files-enabled", &is_enabled, NULL);
  return is_enabled;
}

GPtrArray *
fireside_recent_list_comparisons (void)
{
  GPtrArray *comparisons = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);
  g_autoptr (GVariantIter) stored = NULL;
  GStrv uris;

  g_settings_get (fireside_get_settings (), "recent-comparisons", "aas", &stored);
  while (fireside_recent_is_enabled () && g_variant_iter_next (stored, "^as", &uris))
    if (g_strv_length (uris) >= 2 && exists (uris[0]) && exists (uris[g_strv_length (uris) - 1]))
      g_ptr_array_add (comparisons, uris);
    else
      g_strfreev (uris);
  return comparisons;
}

void
fireside_recent_add_comparison (GPtrArray *files)
{
  g_auto (GStrv) uris = g_new0 (char *, files->len + 1);
  g_autoptr (GPtrArray) earlier = fireside_recent_list_comparisons ();
  GVariantBuilder builder;

  for (guint i = 0; i < files->len; i++)
    {
      if (!fireside_file_is_lasting (files->pdata[i]))
        return;
      uris[i] = g_file_get_uri (files->pdata[i]);
    }

  g_variant_builder_init (&builder, G_VARIANT_TYPE ("aas"));
  if (fireside_recent_is_enabled ())
    g_variant_builder_add (&builder, "^as", uris);
  for (guint i = 0; i < MIN (earlier->len, MAX_ITEMS - 1); i++)
    if (!g_strv_equal (earlier->pdata[i], (const char *const *) uris))
      g_variant_builder_add (&builder, "^as", earlier->pdata[i]);
  g_settings_set_value (fireside_get_settings (), "recent-comparisons",
                        g_variant_builder_end (&builder));
}

/* Profiles often share a name, so the folder is given too. */
static char *
make_label (const char *uri)
{
  g_autoptr (GFile) file = g_file_new_for_uri (uri);
  g_autoptr (GFile) parent = g_file_get_parent (file);
  g_autofree char *name = fireside_get_file_name (file);
  g_autofree char *folder = parent != NULL ? fireside_get_file_name (parent) : NULL;
  g_autofree char *text = g_strjoin (" — ", name, folder, NULL);

  return fireside_make_menu_label (text);
}

GMenuModel *
fireside_recent_make_menu (const char *action)
{
  g_autoptr (GPtrArray) files = fireside_recent_list_files ();
  GMenu *menu = g_menu_new ();

  for (guint i = 0; i < files->len; i++)
    {
      const char *uri = *(GStrv) files->pdata[i];
      g_autofree char *label = make_label (uri);
      g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

      g_menu_item_set_action_and_target (item, action, "s", uri);
      g_menu_append_item (menu, item);
    }
  return G_MENU_MODEL (menu);
}
