/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/query/fireside-target.h"

#include "analysis/catalog/fireside-ownership.h"

static char *
dup_name (const char *path)
{
  return path != NULL ? g_strdup (fireside_path_get_name (path)) : NULL;
}

FiresideTarget
fireside_target_for_entry (FiresideCatalog *catalog, guint32 entry)
{
  const FiresideFunction *function = fireside_catalog_get (catalog, entry);
  guint n_functions = fireside_catalog_get_n_functions (catalog);
  gboolean is_place = entry >= n_functions && (function->module != NULL || function->file != NULL);
  FiresideTarget self = { is_place ? NULL : g_strdup (function->name), dup_name (function->module),
                          dup_name (function->file), .signature = g_strdup (function->signature) };

  /* A line moves with every edit, so it is used only where nothing else tells functions apart. */
  for (guint32 other = 0; entry < n_functions && other < n_functions && self.variant == 0; other++)
    if (other != entry && g_str_equal (fireside_catalog_get (catalog, other)->name, function->name)
        && fireside_target_matches (&self, fireside_catalog_get (catalog, other)))
      {
        self.line = function->line;
        self.variant = function->variant + 1;
      }
  return self;
}

FiresideTarget
fireside_target_copy (const FiresideTarget *self)
{
  return (FiresideTarget){ g_strdup (self->name), g_strdup (self->module),
                           g_strdup (self->file), self->line,
                           self->variant,         g_strdup (self->signature) };
}

void
fireside_target_clear (FiresideTarget *self)
{
  g_free (self->name);
  g_free (self->module);
  g_free (self->file);
  g_free (self->signature);
}

gboolean
fireside_target_equal (const FiresideTarget *self, const FiresideTarget *other)
{
  return g_strcmp0 (self->name, other->name) == 0 && g_strcmp0 (self->module, other->module) == 0
         && g_strcmp0 (self->file, other->file) == 0 && self->line == other->line
         && self->variant == other->variant && g_strcmp0 (self->signature, other->signature) == 0;
}

static gboolean
is_called (const char *path, const char *name)
{
  return name == NULL || (path != NULL && g_str_equal (fireside_path_get_name (path), name));
}

static gboolean
is_in_module (const FiresideFunction *function, const char *name)
{
  g_autofree char *package = NULL;

  if (is_called (function->module, name))
    return TRUE;

  package = fireside_span_dup (fireside_get_package (function));
  return is_called (package, name);
}

gboolean
fireside_target_matches (const FiresideTarget *self, const FiresideFunction *function)
{
  return (self->name == NULL || g_str_equal (self->name, function->name))
         && is_in_module (function, self->module) && is_called (function->file, self->file)
         && (self->signature == NULL || g_strcmp0 (self->signature, function->signature) == 0)
         && (self->variant == 0
             || (self->line == function->line && self->variant == function->variant + 1));
}

const char *
fireside_target_get_label (const FiresideTarget *self)
{
  if (self->name != NULL)
    return self->name;
  return self->module != NULL ? self->module : self->file;
}
