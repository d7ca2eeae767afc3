/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "document/fireside-origin.h"

struct _FiresideOrigin
{
  GObject parent_instance;

  char *name;
  GFile *file;
  GInputStream *stream;
};

G_DEFINE_FINAL_TYPE (FiresideOrigin, fireside_origin, G_TYPE_OBJECT)

static void
fireside_origin_finalize (GObject *object)
{
  FiresideOrigin *self = FIRESIDE_ORIGIN (object);

  g_free (self->name);
  g_clear_object (&self->file);
  g_clear_object (&self->stream);

  G_OBJECT_CLASS (fireside_origin_parent_class)->finalize (object);
}

static void
fireside_origin_class_init (FiresideOriginClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fireside_origin_finalize;
}

static void
fireside_origin_init (FiresideOrigin *self)
{
}

FiresideOrigin *
fireside_origin_new_for_file (GFile *file)
{
  FiresideOrigin *self = g_object_new (FIRESIDE_TYPE_ORIGIN, NULL);

  self->name = fireside_get_file_name (file);
  self->file = g_object_ref (file);
  return self;
}

FiresideOrigin *
fireside_origin_new_for_stream (GInputStream *stream, const char *name)
{
  FiresideOrigin *self = g_object_new (FIRESIDE_TYPE_ORIGIN, NULL);

  self->name = g_strdup (name);
  self->stream = g_object_ref (stream);
  return self;
}

const char *
fireside_origin_get_name (FiresideOrigin *self)
{
  return self->name;
}

GFile *
fireside_origin_get_file (FiresideOrigin *self)
{
  return self->file;
}

GPtrArray *
fireside_origin_load (FiresideOrigin *self,
                      FiresideProgress *progress,
                      GCancellable *cancellable,
                      GError **error)
{
  FiresideLoadOptions options = { .progress = progress };

  if (self->stream != NULL)
    return fireside_load_stream (self->stream, self->name, &options, cancellable, error);
  return fireside_load_file (self->file, &options, cancellable, error);
}
