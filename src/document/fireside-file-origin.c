/* SPDX-License-Identifier: GPL-3.0-or-later */

/* An origin that reads files, archives or folders. */

#include <glib/gi18n.h>

#include "base/fireside-error.h"
#include "document/fireside-origins.h"

#define FIRESIDE_TYPE_FILE_ORIGIN (fireside_file_origin_get_type ())
G_DECLARE_FINAL_TYPE (FiresideFileOrigin, fireside_file_origin, FIRESIDE, FILE_ORIGIN, GObject)

struct _FiresideFileOrigin
{
  GObject parent_instance;

  GPtrArray *files;
  FiresideReading reading;
  gboolean skips_unreadable;
  char *name;
  char *symfs;
};

static const char *const reading_words[] = {
  [FIRESIDE_READ_AUTOMATIC] = "automatic",
  [FIRESIDE_READ_RUNS] = "runs",
  [FIRESIDE_READ_TREND] = "trend",
  [FIRESIDE_READ_SUM] = "sum",
};

static FiresideOrigin *make (GPtrArray *files,
                             FiresideReading reading,
                             gboolean skips_unreadable,
                             const char *symfs);

static const char *
get_name (FiresideOrigin *origin)
{
  return FIRESIDE_FILE_ORIGIN (origin)->name;
}

static GPtrArray *
get_files (FiresideOrigin *origin)
{
  return FIRESIDE_FILE_ORIGIN (origin)->files;
}

static GPtrArray *
load (FiresideOrigin *origin,
      gsize held_size,
      FiresideProgress *progress,
      GCancellable *cancellable,
      GError **error)
{
  FiresideFileOrigin *self = FIRESIDE_FILE_ORIGIN (origin);
  FiresideGathering how = { .load = { .progress = progress, .symfs = self->symfs },
                            .reading = self->reading,
                            .skips_unreadable = self->skips_unreadable,
                            .held_size = held_size };
  g_autoptr (GError) failure = NULL;
  GPtrArray *runs = fireside_gather (self->files, &how, NULL, cancellable, &failure);

  /* The runs of one file or folder may measure unlike things, and are then no series. */
  if (self->reading == FIRESIDE_READ_AUTOMATIC && self->files->len == 1
      && g_error_matches (failure, FIRESIDE_ERROR, FIRESIDE_ERROR_QUERY))
    {
      how.reading = FIRESIDE_READ_RUNS;
      return fireside_gather (self->files, &how, NULL, cancellable, error);
    }

  if (runs == NULL)
    g_propagate_error (error, g_steal_pointer (&failure));
  return runs;
}

static FiresideOrigin *
renew (FiresideOrigin *origin, const char *symfs)
{
  FiresideFileOrigin *self = FIRESIDE_FILE_ORIGIN (origin);

  return make (self->files, self->reading, self->skips_unreadable,
               symfs != NULL ? symfs : self->symfs);
}

static void
describe (FiresideOrigin *origin, GVariantDict *dict)
{
  FiresideFileOrigin *self = FIRESIDE_FILE_ORIGIN (origin);
  g_auto (GStrv) uris = g_new0 (char *, self->files->len + 1);

  for (guint i = 0; i < self->files->len; i++)
    uris[i] = g_file_get_uri (self->files->pdata[i]);
  g_variant_dict_insert (dict, "files", "^as", uris);
  g_variant_dict_insert (dict, "reading", "s", reading_words[self->reading]);
  g_variant_dict_insert (dict, "skip-unreadable", "b", self->skips_unreadable);
  if (self->symfs != NULL)
    g_variant_dict_insert (dict, "symfs", "^ay", self->symfs);
}

static void
origin_init (FiresideOriginInterface *interface)
{
  interface->get_name = get_name;
  interface->get_files = get_files;
  interface->load = load;
  interface->renew = renew;
  interface->describe = describe;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (FiresideFileOrigin,
                               fireside_file_origin,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (FIRESIDE_TYPE_ORIGIN, origin_init))

static void
fireside_file_origin_finalize (GObject *object)
{
  FiresideFileOrigin *self = FIRESIDE_FILE_ORIGIN (object);

  g_ptr_array_unref (self->files);
  g_free (self->name);
  g_free (self->symfs);

  G_OBJECT_CLASS (fireside_file_origin_parent_class)->finalize (object);
}

static void
fireside_file_origin_class_init (FiresideFileOriginClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fireside_file_origin_finalize;
}

static void
fireside_file_origin_init (FiresideFileOrigin *self)
{
}

static FiresideOrigin *
make (GPtrArray *files, FiresideReading reading, gboolean skips_unreadable, const char *symfs)
{
  FiresideFileOrigin *self = g_object_new (FIRESIDE_TYPE_FILE_ORIGIN, NULL);

  self->files = g_ptr_array_new_with_free_func (g_object_unref);
  g_ptr_array_extend (self->files, files, (GCopyFunc) (GCallback) g_object_ref, NULL);
  self->reading = reading;
  self->skips_unreadable = skips_unreadable;
  self->name = files->len == 1
                   ? fireside_get_file_name (files->pdata[0])
                   : g_strdup_printf (ngettext ("%u file", "%u files", files->len), files->len);
  self->symfs = g_strdup (symfs);
  return FIRESIDE_ORIGIN (self);
}

FiresideOrigin *
fireside_file_origin_new (GFile *file, const char *symfs)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new ();

  g_ptr_array_add (files, file);
  return make (files, FIRESIDE_READ_AUTOMATIC, FALSE, symfs);
}

FiresideOrigin *
fireside_file_origin_join (FiresideOrigin *const *origins, guint n_origins, FiresideReading reading)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new ();
  g_autoptr (FiresideOrigin) first = fireside_origin_renew (origins[0], NULL);
  FiresideFileOrigin *model = FIRESIDE_IS_FILE_ORIGIN (first) ? FIRESIDE_FILE_ORIGIN (first) : NULL;

  for (guint i = 0; i < n_origins; i++)
    {
      GPtrArray *own = fireside_origin_get_files (origins[i]);

      if (own == NULL)
        return NULL;
      for (guint j = 0; j < own->len; j++)
        if (!fireside_file_is_lasting (own->pdata[j]))
          return NULL;

      /* Each run of a file may have an origin of its own. */
      if (i == 0
          || fireside_origin_get_file (origins[i]) != fireside_origin_get_file (origins[i - 1]))
        g_ptr_array_extend (files, own, NULL, NULL);
    }

  return make (files, reading, model != NULL && model->skips_unreadable,
               model != NULL ? model->symfs : NULL);
}

FiresideOrigin *
fireside_file_origin_skip_unreadable (FiresideOrigin *origin)
{
  FiresideFileOrigin *self =
      FIRESIDE_IS_FILE_ORIGIN (origin) ? FIRESIDE_FILE_ORIGIN (origin) : NULL;

  return self != NULL ? make (self->files, self->reading, TRUE, self->symfs)
                      : g_object_ref (origin);
}

GPtrArray *
fireside_file_origin_part (FiresideOrigin *origin, guint max_files)
{
  FiresideFileOrigin *self =
      FIRESIDE_IS_FILE_ORIGIN (origin) ? FIRESIDE_FILE_ORIGIN (origin) : NULL;
  GPtrArray *origins;

  if (self == NULL || self->reading != FIRESIDE_READ_AUTOMATIC || self->files->len < 2
      || self->files->len > max_files)
    return NULL;

  origins = g_ptr_array_new_with_free_func (g_object_unref);
  for (guint i = 0; i < self->files->len; i++)
    g_ptr_array_add (origins, fireside_file_origin_new (self->files->pdata[i], self->symfs));
  return origins;
}

FiresideOrigin *
fireside_file_origin_new_from_variant (GVariant *variant)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);
  g_autofree const char **uris = NULL;
  FiresideReading reading = FIRESIDE_READ_AUTOMATIC;
  const char *word = "", *symfs = NULL;
  gboolean skips_unreadable = FALSE;

  g_variant_lookup (variant, "files", "^a&s", &uris);
  g_variant_lookup (variant, "reading", "&s", &word);
  g_variant_lookup (variant, "skip-unreadable", "b", &skips_unreadable);
  g_variant_lookup (variant, "symfs", "^&ay", &symfs);
  for (guint i = 0; uris != NULL && uris[i] != NULL; i++)
    g_ptr_array_add (files, g_file_new_for_uri (uris[i]));
  for (guint i = 0; i < G_N_ELEMENTS (reading_words); i++)
    if (g_str_equal (word, reading_words[i]))
      reading = i;
  return files->len > 0 ? make (files, reading, skips_unreadable, symfs) : NULL;
}
