/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "document/fireside-last-tabs.h"

#include <glib/gstdio.h>

#include "document/fireside-investigation.h"
#include "document/fireside-origins.h"

#define TAB "(aa{sv}ay)"

static char *
get_path (void)
{
  return g_build_filename (g_get_user_state_dir (), "fireside", "last-tabs", NULL);
}

GVariant *
fireside_describe_tab (FiresideDocument *document, const FiresideViewState *state)
{
  GPtrArray *origins = fireside_document_get_origins (document);
  g_auto (GVariantBuilder) list = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("aa{sv}"));
  g_autoptr (GBytes) investigation =
      state != NULL
          ? fireside_investigation_write (fireside_document_get_run_list (document), state, TRUE)
          : g_bytes_new (NULL, 0);

  for (guint i = 0; i < origins->len; i++)
    {
      GFile *file = fireside_origin_get_file (origins->pdata[i]);
      GVariant *origin;

      /* Each run of a file may have an origin of its own. */
      if (i > 0 && file == fireside_origin_get_file (origins->pdata[i - 1]))
        continue;

      origin = fireside_origin_to_variant (origins->pdata[i]);
      if (origin == NULL)
        return NULL;
      g_variant_builder_add_value (&list, origin);
    }

  return g_variant_ref_sink (
      g_variant_new ("(aa{sv}@ay)", &list,
                     g_variant_new_from_bytes (G_VARIANT_TYPE_BYTESTRING, investigation, TRUE)));
}

FiresideDocument *
fireside_reopen_tab (GVariant *tab)
{
  g_autoptr (GPtrArray) origins = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GVariant) list = g_variant_get_child_value (tab, 0);
  g_autoptr (GVariant) stored = g_variant_get_child_value (tab, 1);
  g_autoptr (GBytes) investigation = g_variant_get_data_as_bytes (stored);
  FiresideDocument *document;

  for (gsize i = 0; i < g_variant_n_children (list); i++)
    {
      g_autoptr (GVariant) described = g_variant_get_child_value (list, i);
      FiresideOrigin *origin = fireside_origin_new_from_variant (described);

      if (origin == NULL)
        return NULL;
      g_ptr_array_add (origins, origin);
    }
  if (origins->len == 0)
    return NULL;

  document = fireside_document_new ((FiresideOrigin **) origins->pdata, origins->len);
  if (g_bytes_get_size (investigation) > 0)
    fireside_document_resume (document, investigation);
  return document;
}

gboolean
fireside_last_tabs_store (GPtrArray *tabs, guint selected, GError **error)
{
  g_autofree char *path = get_path ();
  g_autofree char *folder = g_path_get_dirname (path);
  GVariantDict dict = G_VARIANT_DICT_INIT (NULL);
  g_autoptr (GBytes) bytes = NULL;

  g_variant_dict_insert_value (
      &dict, "tabs",
      g_variant_new_array (G_VARIANT_TYPE (TAB), (GVariant **) tabs->pdata, tabs->len));
  g_variant_dict_insert (&dict, "selected", "u", selected);
  bytes = fireside_store_variant (g_variant_dict_end (&dict));

  g_mkdir_with_parents (folder, 0700);
  return g_file_set_contents_full (path, g_bytes_get_data (bytes, NULL),
                                   (gssize) g_bytes_get_size (bytes),
                                   G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}

GPtrArray *
fireside_last_tabs_load (guint *selected)
{
  GPtrArray *tabs = g_ptr_array_new_with_free_func ((GDestroyNotify) g_variant_unref);
  g_autofree char *path = get_path ();
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GBytes) bytes = g_file_load_bytes (file, NULL, NULL, NULL);
  g_autoptr (GVariant) stored = bytes != NULL ? fireside_load_variant (bytes) : NULL;
  g_autoptr (GVariant) list = NULL;

  *selected = 0;
  if (stored == NULL || !g_variant_lookup (stored, "tabs", "@a" TAB, &list))
    return tabs;

  g_variant_lookup (stored, "selected", "u", selected);
  for (gsize i = 0; i < g_variant_n_children (list); i++)
    g_ptr_array_add (tabs, g_variant_get_child_value (list, i));
  return tabs;
}

void
fireside_last_tabs_forget (void)
{
  g_autofree char *path = get_path ();

  g_unlink (path);
}
