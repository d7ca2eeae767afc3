/* SPDX-License-Identifier: GPL-3.0-or-later */

/* An origin that changes the runs of another: it labels the last, or reverses them all. */

#include "document/fireside-origins.h"
#include "model/fireside-reverse.h"

#define FIRESIDE_TYPE_DERIVED_ORIGIN (fireside_derived_origin_get_type ())
G_DECLARE_FINAL_TYPE (
    FiresideDerivedOrigin, fireside_derived_origin, FIRESIDE, DERIVED_ORIGIN, GObject)

struct _FiresideDerivedOrigin
{
  GObject parent_instance;

  FiresideOrigin *source;
  char *label; /* NULL if it reverses */
};

static const char *
get_name (FiresideOrigin *origin)
{
  return fireside_origin_get_name (FIRESIDE_DERIVED_ORIGIN (origin)->source);
}

static const char *
get_label (FiresideOrigin *origin)
{
  FiresideDerivedOrigin *self = FIRESIDE_DERIVED_ORIGIN (origin);

  return self->label != NULL ? self->label : fireside_origin_get_label (self->source);
}

static GPtrArray *
get_files (FiresideOrigin *origin)
{
  return fireside_origin_get_files (FIRESIDE_DERIVED_ORIGIN (origin)->source);
}

static GPtrArray *
load (FiresideOrigin *origin,
      gsize held_size,
      FiresideProgress *progress,
      GCancellable *cancellable,
      GError **error)
{
  FiresideDerivedOrigin *self = FIRESIDE_DERIVED_ORIGIN (origin);
  g_autoptr (GPtrArray) profiles =
      fireside_origin_load (self->source, held_size, progress, cancellable, error);

  if (profiles == NULL || (self->label == NULL && !fireside_reverse_all (profiles, error)))
    return NULL;
  if (self->label != NULL)
    g_ptr_array_remove_range (profiles, 0, profiles->len - 1);
  return g_steal_pointer (&profiles);
}

static FiresideOrigin *
renew (FiresideOrigin *origin, const char *symfs)
{
  FiresideDerivedOrigin *self = FIRESIDE_DERIVED_ORIGIN (origin);
  g_autoptr (FiresideOrigin) source = fireside_origin_renew (self->source, symfs);

  return self->label != NULL ? fireside_derived_origin_new_labelled (source, self->label)
                             : fireside_derived_origin_new_reversed (source);
}

static void
describe (FiresideOrigin *origin, GVariantDict *dict)
{
  FiresideDerivedOrigin *self = FIRESIDE_DERIVED_ORIGIN (origin);

  g_variant_dict_insert_value (dict, "source", fireside_origin_to_variant (self->source));
  if (self->label != NULL)
    g_variant_dict_insert (dict, "label", "s", self->label);
}

static void
origin_init (FiresideOriginInterface *interface)
{
  interface->get_name = get_name;
  interface->get_label = get_label;
  interface->get_files = get_files;
  interface->load = load;
  interface->renew = renew;
  interface->describe = describe;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (FiresideDerivedOrigin,
                               fireside_derived_origin,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (FIRESIDE_TYPE_ORIGIN, origin_init))

static void
fireside_derived_origin_finalize (GObject *object)
{
  FiresideDerivedOrigin *self = FIRESIDE_DERIVED_ORIGIN (object);

  g_object_unref (self->source);
  g_free (self->label);

  G_OBJECT_CLASS (fireside_derived_origin_parent_class)->finalize (object);
}

static void
fireside_derived_origin_class_init (FiresideDerivedOriginClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fireside_derived_origin_finalize;
}

static void
fireside_derived_origin_init (FiresideDerivedOrigin *self)
{
}

FiresideOrigin *
fireside_derived_origin_new_labelled (FiresideOrigin *origin, const char *label)
{
  FiresideDerivedOrigin *self = g_object_new (FIRESIDE_TYPE_DERIVED_ORIGIN, NULL);

  self->source = g_object_ref (origin);
  self->label = g_strdup (label);
  return FIRESIDE_ORIGIN (self);
}

FiresideOrigin *
fireside_derived_origin_new_reversed (FiresideOrigin *origin)
{
  FiresideDerivedOrigin *self = g_object_new (FIRESIDE_TYPE_DERIVED_ORIGIN, NULL);

  self->source = g_object_ref (origin);
  return FIRESIDE_ORIGIN (self);
}

/* GVariant limits how deep a value can be nested. */
FiresideOrigin *
fireside_origin_new_from_variant (GVariant *variant) /* NOLINT(misc-no-recursion) */
{
  g_autoptr (GVariant) inner = g_variant_lookup_value (variant, "source", G_VARIANT_TYPE_VARDICT);
  g_autoptr (FiresideOrigin) source = NULL;
  const char *label;

  if (inner == NULL)
    return fireside_file_origin_new_from_variant (variant);

  source = fireside_origin_new_from_variant (inner);
  if (source == NULL)
    return NULL;
  return g_variant_lookup (variant, "label", "&s", &label)
             ? fireside_derived_origin_new_labelled (source, label)
             : fireside_derived_origin_new_reversed (source);
}
