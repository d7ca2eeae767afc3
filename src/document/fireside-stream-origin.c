/* SPDX-License-Identifier: GPL-3.0-or-later */

/* An origin that reads standard input or pasted text. */

#include "document/fireside-origins.h"

#define FIRESIDE_TYPE_STREAM_ORIGIN (fireside_stream_origin_get_type ())
G_DECLARE_FINAL_TYPE (
    FiresideStreamOrigin, fireside_stream_origin, FIRESIDE, STREAM_ORIGIN, GObject)

struct _FiresideStreamOrigin
{
  GObject parent_instance;

  GInputStream *stream;
  char *name;
  char *symfs;
};

static const char *
get_name (FiresideOrigin *origin)
{
  return FIRESIDE_STREAM_ORIGIN (origin)->name;
}

static GPtrArray *
load (FiresideOrigin *origin,
      gsize held_size,
      FiresideProgress *progress,
      GCancellable *cancellable,
      GError **error)
{
  FiresideStreamOrigin *self = FIRESIDE_STREAM_ORIGIN (origin);
  FiresideLoadOptions options = { .progress = progress, .symfs = self->symfs };
  g_autoptr (GPtrArray) runs =
      fireside_load_stream (self->stream, self->name, &options, cancellable, error);
  GPtrArray *series =
      runs != NULL ? fireside_gather_runs (runs, &(FiresideGathering){ 0 }, NULL) : NULL;

  /* Runs that measure unlike things are no series. */
  return series != NULL ? series : g_steal_pointer (&runs);
}

static void
origin_init (FiresideOriginInterface *interface)
{
  interface->get_name = get_name;
  interface->load = load;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (FiresideStreamOrigin,
                               fireside_stream_origin,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (FIRESIDE_TYPE_ORIGIN, origin_init))

static void
fireside_stream_origin_finalize (GObject *object)
{
  FiresideStreamOrigin *self = FIRESIDE_STREAM_ORIGIN (object);

  g_object_unref (self->stream);
  g_free (self->name);
  g_free (self->symfs);

  G_OBJECT_CLASS (fireside_stream_origin_parent_class)->finalize (object);
}

static void
fireside_stream_origin_class_init (FiresideStreamOriginClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fireside_stream_origin_finalize;
}

static void
fireside_stream_origin_init (FiresideStreamOrigin *self)
{
}

FiresideOrigin *
fireside_stream_origin_new (GInputStream *stream, const char *name, const char *symfs)
{
  FiresideStreamOrigin *self = g_object_new (FIRESIDE_TYPE_STREAM_ORIGIN, NULL);

  self->stream = g_object_ref (stream);
  self->name = g_strdup (name);
  self->symfs = g_strdup (symfs);
  return FIRESIDE_ORIGIN (self);
}
