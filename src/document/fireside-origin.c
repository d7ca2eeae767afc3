/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "document/fireside-origin.h"

G_DEFINE_INTERFACE (FiresideOrigin, fireside_origin, G_TYPE_OBJECT)

static void
fireside_origin_default_init (FiresideOriginInterface *interface)
{
}

const char *
fireside_origin_get_name (FiresideOrigin *self)
{
  return FIRESIDE_ORIGIN_GET_IFACE (self)->get_name (self);
}

const char *
fireside_origin_get_label (FiresideOrigin *self)
{
  FiresideOriginInterface *interface = FIRESIDE_ORIGIN_GET_IFACE (self);

  return interface->get_label != NULL ? interface->get_label (self) : NULL;
}

GPtrArray *
fireside_origin_get_files (FiresideOrigin *self)
{
  FiresideOriginInterface *interface = FIRESIDE_ORIGIN_GET_IFACE (self);

  return interface->get_files != NULL ? interface->get_files (self) : NULL;
}

GFile *
fireside_origin_get_file (FiresideOrigin *self)
{
  GPtrArray *files = fireside_origin_get_files (self);

  return files != NULL ? files->pdata[files->len - 1] : NULL;
}

GPtrArray *
fireside_origin_load (FiresideOrigin *self,
                      gsize held_size,
                      FiresideProgress *progress,
                      GCancellable *cancellable,
                      GError **error)
{
  return FIRESIDE_ORIGIN_GET_IFACE (self)->load (self, held_size, progress, cancellable, error);
}

FiresideOrigin *
fireside_origin_renew (FiresideOrigin *self, const char *symfs)
{
  return fireside_origin_get_file (self) != NULL
             ? FIRESIDE_ORIGIN_GET_IFACE (self)->renew (self, symfs)
             : g_object_ref (self);
}

GVariant *
fireside_origin_to_variant (FiresideOrigin *self)
{
  g_autoptr (FiresideOrigin) renewed = fireside_origin_renew (self, NULL);
  GPtrArray *files = fireside_origin_get_files (renewed);
  GVariantDict dict = G_VARIANT_DICT_INIT (NULL);

  if (files == NULL)
    return NULL;
  for (guint i = 0; i < files->len; i++)
    if (!fireside_file_is_lasting (files->pdata[i]))
      return NULL;

  FIRESIDE_ORIGIN_GET_IFACE (renewed)->describe (renewed, &dict);
  return g_variant_dict_end (&dict);
}

gboolean
fireside_file_is_lasting (GFile *file)
{
  g_autofree char *uri = g_file_get_uri (file);

  return !g_str_has_prefix (uri, "file:///dev/fd/") && !g_str_has_prefix (uri, "file:///dev/std")
         && !g_str_has_prefix (uri, "file:///proc/");
}
