/* SPDX-License-Identifier: GPL-3.0-or-later */

/* An origin whose runs are in memory already. */

#include "document/fireside-origins.h"
#include "render/text/fireside-number.h"

#define FIRESIDE_TYPE_LOADED_ORIGIN (fireside_loaded_origin_get_type ())
G_DECLARE_FINAL_TYPE (
    FiresideLoadedOrigin, fireside_loaded_origin, FIRESIDE, LOADED_ORIGIN, GObject)

struct _FiresideLoadedOrigin
{
  GObject parent_instance;

  GPtrArray *profiles;
  FiresideOrigin *source; /* what they were loaded from, or NULL */
  char *label;
  char *name; /* where there is no source */
};

static const char *
get_name (FiresideOrigin *origin)
{
  FiresideLoadedOrigin *self = FIRESIDE_LOADED_ORIGIN (origin);

  return self->source != NULL ? fireside_origin_get_name (self->source) : self->name;
}

static const char *
get_label (FiresideOrigin *origin)
{
  return FIRESIDE_LOADED_ORIGIN (origin)->label;
}

static GPtrArray *
get_files (FiresideOrigin *origin)
{
  FiresideLoadedOrigin *self = FIRESIDE_LOADED_ORIGIN (origin);

  return self->source != NULL ? fireside_origin_get_files (self->source) : NULL;
}

static GPtrArray *
load (FiresideOrigin *origin,
      gsize held_size,
      FiresideProgress *progress,
      GCancellable *cancellable,
      GError **error)
{
  FiresideLoadedOrigin *self = FIRESIDE_LOADED_ORIGIN (origin);
  GPtrArray *profiles = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < self->profiles->len; i++)
    g_ptr_array_add (profiles, g_object_ref (self->profiles->pdata[i]));
  return profiles;
}

static FiresideOrigin *
renew (FiresideOrigin *origin, const char *symfs)
{
  return fireside_origin_renew (FIRESIDE_LOADED_ORIGIN (origin)->source, symfs);
}

static void
origin_init (FiresideOriginInterface *interface)
{
  interface->get_name = get_name;
  interface->get_label = get_label;
  interface->get_files = get_files;
  interface->load = load;
  interface->renew = renew;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (FiresideLoadedOrigin,
                               fireside_loaded_origin,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (FIRESIDE_TYPE_ORIGIN, origin_init))

static void
fireside_loaded_origin_finalize (GObject *object)
{
  FiresideLoadedOrigin *self = FIRESIDE_LOADED_ORIGIN (object);

  g_ptr_array_unref (self->profiles);
  g_clear_object (&self->source);
  g_free (self->label);
  g_free (self->name);

  G_OBJECT_CLASS (fireside_loaded_origin_parent_class)->finalize (object);
}

static void
fireside_loaded_origin_class_init (FiresideLoadedOriginClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fireside_loaded_origin_finalize;
}

static void
fireside_loaded_origin_init (FiresideLoadedOrigin *self)
{
}

FiresideOrigin *
fireside_loaded_origin_new (FiresideOrigin *origin, GPtrArray *profiles)
{
  FiresideLoadedOrigin *self = g_object_new (FIRESIDE_TYPE_LOADED_ORIGIN, NULL);

  /* A renewed origin holds no runs, so those of earlier documents are not kept alive. */
  self->source = fireside_origin_renew (origin, NULL);
  self->label = g_strdup (fireside_origin_get_label (origin));
  self->profiles = g_ptr_array_new_with_free_func (g_object_unref);
  for (guint i = 0; i < profiles->len; i++)
    g_ptr_array_add (self->profiles, g_object_ref (profiles->pdata[i]));
  return FIRESIDE_ORIGIN (self);
}

FiresideOrigin *
fireside_loaded_origin_new_detached (FiresideProfile *profile, const char *label)
{
  FiresideLoadedOrigin *self = g_object_new (FIRESIDE_TYPE_LOADED_ORIGIN, NULL);

  self->label = g_strdup (label);
  self->name = g_strdup (label);
  self->profiles = g_ptr_array_new_with_free_func (g_object_unref);
  g_ptr_array_add (self->profiles, g_object_ref (profile));
  return FIRESIDE_ORIGIN (self);
}

FiresideOrigin *
fireside_loaded_origin_new_for_side (GPtrArray *profiles)
{
  FiresideLoadedOrigin *self = g_object_new (FIRESIDE_TYPE_LOADED_ORIGIN, NULL);

  self->name = fireside_format_range (
      g_strdup (fireside_profile_get_name (profiles->pdata[0])),
      g_strdup (fireside_profile_get_name (profiles->pdata[profiles->len - 1])));
  self->profiles = g_ptr_array_new_with_free_func (g_object_unref);
  g_ptr_array_extend (self->profiles, profiles, (GCopyFunc) (GCallback) g_object_ref, NULL);
  return FIRESIDE_ORIGIN (self);
}

gboolean
fireside_origin_is_single (FiresideOrigin *origin)
{
  GPtrArray *profiles =
      FIRESIDE_IS_LOADED_ORIGIN (origin) ? FIRESIDE_LOADED_ORIGIN (origin)->profiles : NULL;

  return profiles != NULL && profiles->len == 1
         && fireside_profile_get_sum_kind (profiles->pdata[0]) == FIRESIDE_SUM_NONE;
}
