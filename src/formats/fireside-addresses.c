/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/fireside-addresses.h"

#include <glib/gi18n.h>

#include "formats/fireside-frame-name.h"
#include "model/fireside-id-map.h"
#include "model/fireside-string-pool.h"

typedef struct
{
  char *path;
  FiresideIdMap sites;
} Module;

typedef struct
{
  guint64 address;
  guint32 module;
  guint32 function;
} Site;

struct _FiresideAddresses
{
  FiresideBuilder *builder;
  FiresideUnnamed unnamed;
  FiresideStringPool *paths;
  GArray *modules;
  GArray *sites;
};

static void
clear_module (gpointer data)
{
  fireside_id_map_clear (&((Module *) data)->sites);
}

FiresideAddresses *
fireside_addresses_new (FiresideInput *input, FiresideBuilder *builder, FiresideUnnamed unnamed)
{
  FiresideAddresses *self = g_new0 (FiresideAddresses, 1);

  *self = (FiresideAddresses){ builder, unnamed, fireside_string_pool_new (),
                               g_array_new (FALSE, TRUE, sizeof (Module)),
                               g_array_new (FALSE, FALSE, sizeof (Site)) };
  g_array_set_clear_func (self->modules, clear_module);
  return self;
}

void
fireside_addresses_free (FiresideAddresses *self)
{
  fireside_string_pool_free (self->paths);
  g_array_unref (self->modules);
  g_array_unref (self->sites);
  g_free (self);
}

guint32
fireside_addresses_add_module (FiresideAddresses *self, const FiresideModuleInfo *info)
{
  guint32 module = fireside_string_pool_add (self->paths, info->path);

  g_array_set_size (self->modules, fireside_string_pool_get_count (self->paths));
  return module;
}

guint32
fireside_addresses_add (FiresideAddresses *self, guint32 module, guint64 address)
{
  FiresideIdMap *sites = &g_array_index (self->modules, Module, module).sites;

  if (fireside_id_map_get (sites, address) == FIRESIDE_NONE)
    {
      fireside_id_map_set (sites, address, self->sites->len);
      g_array_append_vals (self->sites, &(Site){ address, module }, 1);
    }
  return fireside_id_map_get (sites, address);
}

void
fireside_addresses_resolve (FiresideAddresses *self)
{
  for (guint i = 0; i < self->sites->len; i++)
    {
      Site *site = &g_array_index (self->sites, Site, i);
      g_autofree char *name = self->unnamed == FIRESIDE_UNNAMED_BY_ADDRESS
                                  ? g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", site->address)
                                  : NULL;

      site->function = fireside_builder_add_function (
          self->builder,
          &(FiresideFunctionInfo){ fireside_span (name),
                                   fireside_string_pool_get (self->paths, site->module),
                                   .kind = FIRESIDE_KIND_UNKNOWN });
    }
}

guint32
fireside_addresses_push (gpointer addresses, guint32 stack, guint32 site)
{
  FiresideAddresses *self = addresses;

  return fireside_builder_push (self->builder, stack,
                                g_array_index (self->sites, Site, site).function, 0);
}
