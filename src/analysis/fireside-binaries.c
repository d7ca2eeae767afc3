/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/fireside-binaries.h"

#include "base/fireside-id-map.h"

#define MAX_KEPT 4
#define KEPT_KEY "fireside-kept-binaries"

typedef struct
{
  guint32 id;
  FiresideCode *code; /* or NULL, and then there is an error */
  GError *error;
} Module;

struct _FiresideBinaries
{
  FiresideProfile *profile;
  const FiresideAddressTable *table;
  GPtrArray *kept;     /* Module, the latest last */
  GHashTable *modules; /* Module, by its id */
  GHashTable *loaded;  /* symbols, by a function and where it was loaded */
};

static void
module_free (gpointer data)
{
  Module *module = data;

  g_clear_pointer (&module->code, fireside_code_free);
  g_clear_error (&module->error);
  g_free (module);
}

/* The kept binaries are taken from the profile while they are in use, so another thread finds none,
 * and opens its own. */
FiresideBinaries *
fireside_binaries_new (FiresideProfile *profile)
{
  FiresideBinaries *self = g_new0 (FiresideBinaries, 1);

  self->profile = profile;
  self->table = fireside_profile_get_addresses (profile);
  self->kept = g_object_steal_data (G_OBJECT (profile), KEPT_KEY);
  if (self->kept == NULL)
    self->kept = g_ptr_array_new_with_free_func (module_free);
  self->modules = g_hash_table_new_full (NULL, NULL, NULL, module_free);
  self->loaded = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  return self;
}

void
fireside_binaries_free (FiresideBinaries *self)
{
  GHashTableIter iter;
  gpointer module;

  for (g_hash_table_iter_init (&iter, self->modules);
       g_hash_table_iter_next (&iter, NULL, &module);)
    if (((Module *) module)->code != NULL)
      {
        g_hash_table_iter_steal (&iter);
        g_ptr_array_add (self->kept, module);
      }
  if (self->kept->len > MAX_KEPT)
    g_ptr_array_remove_range (self->kept, 0, self->kept->len - MAX_KEPT);

  g_object_set_data_full (G_OBJECT (self->profile), KEPT_KEY, self->kept,
                          (GDestroyNotify) g_ptr_array_unref);
  g_hash_table_unref (self->modules);
  g_hash_table_unref (self->loaded);
  g_free (self);
}

static const FiresideRecordedModule *
get_recorded (FiresideBinaries *self, guint32 id)
{
  return &g_array_index (self->table->modules, FiresideRecordedModule, id);
}

static Module *
open_module (FiresideBinaries *self, guint32 id)
{
  Module *module;

  for (guint i = 0; i < self->kept->len; i++)
    {
      module = self->kept->pdata[i];
      if (module->id == id && fireside_code_reset (module->code))
        return g_ptr_array_steal_index (self->kept, i);
    }

  module = g_new0 (Module, 1);
  module->id = id;
  module->code = fireside_code_open (&get_recorded (self, id)->info, get_recorded (self, id)->symfs,
                                     &module->error);
  return module;
}

static Module *
get_module (FiresideBinaries *self, guint32 id)
{
  Module *module = g_hash_table_lookup (self->modules, GUINT_TO_POINTER (id));

  if (module == NULL)
    g_hash_table_insert (self->modules, GUINT_TO_POINTER (id), module = open_module (self, id));
  return module;
}

FiresideCode *
fireside_binaries_get (FiresideBinaries *self, guint32 module)
{
  return get_module (self, module)->code;
}

const char *
fireside_binaries_get_reason (FiresideBinaries *self, guint32 module)
{
  return get_module (self, module)->error->message;
}

const FiresideSymbol *
fireside_binaries_locate (FiresideBinaries *self, const FiresideSite *site, guint64 *address)
{
  FiresideCode *code = fireside_binaries_get (self, site->module);
  guint32 host = g_array_index (self->table->frames, FiresideFrame, site->first_frame).function;
  guint64 start = site->address - site->offset;
  guint64 key = fireside_id_pair (host, site->module << 12 ^ (guint32) start);
  gpointer symbol;

  *address = site->address;
  if (code == NULL)
    return NULL;
  if (get_recorded (self, site->module)->info.type != FIRESIDE_MODULE_BY_SYMBOL)
    return fireside_code_locate (code, address);

  if (!g_hash_table_lookup_extended (self->loaded, &key, NULL, &symbol))
    {
      symbol = (gpointer) fireside_code_find_loaded (
          code, fireside_profile_get_functions (self->profile, NULL)[host].name, start);
      g_hash_table_insert (self->loaded, g_memdup2 (&key, sizeof key), symbol);
    }
  if (symbol != NULL)
    *address = ((const FiresideSymbol *) symbol)->start + site->offset;
  return symbol;
}
