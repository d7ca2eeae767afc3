/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/fireside-catalog.h"

#include <glib/gi18n.h>

typedef struct
{
  guint32 *of_function;
  gboolean any_named;
} Groups;

struct _FiresideCatalog
{
  GPtrArray *profiles;
  GPtrArray *entries_of_runs;
  GArray *entries;
  guint n_functions;
  Groups modules;
  Groups files;
};

const char *
fireside_path_get_name (const char *path)
{
  const char *name = path;

  for (const char *at = path; *at != '\0'; at++)
    if ((*at == '/' || *at == '\\') && at[1] != '\0')
      name = at + 1;
  return name;
}

static void
add_functions (FiresideCatalog *self, FiresideProfile *profile)
{
  guint n_functions;
  const FiresideFunction *functions = fireside_profile_get_functions (profile, &n_functions);
  guint32 *entries = g_new (guint32, n_functions);

  for (guint i = 0; i < n_functions; i++)
    entries[i] = self->entries->len + i;

  g_array_append_vals (self->entries, functions, n_functions);
  g_ptr_array_add (self->entries_of_runs, entries);
}

static Groups
add_groups (FiresideCatalog *self, FiresideGrouping grouping)
{
  g_autoptr (GHashTable) known = g_hash_table_new (g_str_hash, g_str_equal);
  Groups groups = { g_new (guint32, self->n_functions), FALSE };
  const char *previous = NULL;

  for (guint i = 0; i < self->n_functions; i++)
    {
      const FiresideFunction *function = fireside_catalog_get (self, i);
      const char *path = grouping == FIRESIDE_BY_MODULE ? function->module : function->file;
      const char *key = path != NULL ? path : "";
      gpointer entry;

      if (i > 0 && path == previous)
        {
          groups.of_function[i] = groups.of_function[i - 1];
          continue;
        }

      if (!g_hash_table_lookup_extended (known, key, NULL, &entry))
        {
          FiresideFunction group = { .kind = FIRESIDE_KIND_GROUP };

          *(grouping == FIRESIDE_BY_MODULE ? &group.module : &group.file) = path;
          if (path != NULL)
            group.name = fireside_path_get_name (path);
          else
            group.name = grouping == FIRESIDE_BY_MODULE ? _ ("Unknown module") : _ ("Unknown file");

          entry = GUINT_TO_POINTER (self->entries->len);
          g_hash_table_insert (known, (gpointer) key, entry);
          g_array_append_val (self->entries, group);
        }

      groups.of_function[i] = GPOINTER_TO_UINT (entry);
      groups.any_named |= path != NULL;
      previous = path;
    }
  return groups;
}

FiresideCatalog *
fireside_catalog_new (GPtrArray *profiles)
{
  FiresideCatalog *self = g_atomic_rc_box_new0 (FiresideCatalog);
  FiresideFunction unlisted = { .name = _ ("not listed"), .kind = FIRESIDE_KIND_GROUP };

  self->profiles = g_ptr_array_new_with_free_func (g_object_unref);
  self->entries_of_runs = g_ptr_array_new_with_free_func (g_free);
  self->entries = g_array_new (FALSE, FALSE, sizeof (FiresideFunction));

  for (guint run = 0; run < profiles->len; run++)
    {
      g_ptr_array_add (self->profiles, g_object_ref (profiles->pdata[run]));
      add_functions (self, profiles->pdata[run]);
    }

  self->n_functions = self->entries->len;
  self->modules = add_groups (self, FIRESIDE_BY_MODULE);
  self->files = add_groups (self, FIRESIDE_BY_FILE);
  g_array_append_val (self->entries, unlisted);
  return self;
}

FiresideCatalog *
fireside_catalog_ref (FiresideCatalog *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  FiresideCatalog *self = data;

  g_ptr_array_unref (self->profiles);
  g_ptr_array_unref (self->entries_of_runs);
  g_array_unref (self->entries);
  g_free (self->modules.of_function);
  g_free (self->files.of_function);
}

void
fireside_catalog_unref (FiresideCatalog *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

gboolean
fireside_catalog_is_for (FiresideCatalog *self, GPtrArray *profiles)
{
  return profiles->len == self->profiles->len
         && memcmp (profiles->pdata, self->profiles->pdata, profiles->len * sizeof (gpointer)) == 0;
}

guint
fireside_catalog_get_n_entries (FiresideCatalog *self)
{
  return self->entries->len;
}

guint
fireside_catalog_get_n_functions (FiresideCatalog *self)
{
  return self->n_functions;
}

const FiresideFunction *
fireside_catalog_get (FiresideCatalog *self, guint32 entry)
{
  return &g_array_index (self->entries, FiresideFunction, entry);
}

const guint32 *
fireside_catalog_get_entries_of_run (FiresideCatalog *self, guint run)
{
  return self->entries_of_runs->pdata[run];
}

guint32
fireside_catalog_get_group (FiresideCatalog *self, guint32 entry, FiresideGrouping grouping)
{
  if (grouping == FIRESIDE_BY_FUNCTION || entry >= self->n_functions)
    return entry;
  return (grouping == FIRESIDE_BY_MODULE ? self->modules : self->files).of_function[entry];
}

gboolean
fireside_catalog_has_groups (FiresideCatalog *self, FiresideGrouping grouping)
{
  return grouping == FIRESIDE_BY_FUNCTION
         || (grouping == FIRESIDE_BY_MODULE ? self->modules : self->files).any_named;
}

guint32
fireside_catalog_get_unlisted (FiresideCatalog *self)
{
  return self->entries->len - 1;
}
