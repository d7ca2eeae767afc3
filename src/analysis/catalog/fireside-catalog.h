/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/catalog/fireside-ownership.h"
#include "analysis/catalog/fireside-run.h"
#include "model/fireside-path.h"

/* A catalog numbers everything that a row or a frame can stand for: the functions of one or more
 * runs, then their modules, files and threads, and the cost that is not listed. These *entries* are
 * what results and the selection refer to. The catalog keeps its runs alive, never changes, and any
 * thread may read it. */
typedef struct _FiresideCatalog FiresideCatalog;

typedef enum
{
  FIRESIDE_BY_FUNCTION,
  FIRESIDE_BY_MODULE,
  FIRESIDE_BY_FILE,
} FiresideGrouping;

/* What decides which functions are one entry. The catalog copies what it needs. */
typedef struct
{
  gboolean merges_clones;    /* functions are matched even within a single run */
  const FiresideSide *sides; /* one for each profile, between which renames are found; or NULL */
  const char *const *pairs;  /* see fireside-pairing.h; or NULL */
  gboolean merges_templates; /* as merges_clones, and the instances of a template match too */
} FiresideCatalogOptions;

/* Makes the catalog of @profiles, an array of FiresideProfile, and matches functions across them.
 * It fails only if the user's pairs cannot be applied. */
FiresideCatalog *fireside_catalog_new (GPtrArray *profiles,
                                       const FiresideCatalogOptions *options,
                                       GError **error);
FiresideCatalog *fireside_catalog_ref (FiresideCatalog *self);
void fireside_catalog_unref (FiresideCatalog *self);

/* Returns whether the catalog was made from the same profiles, in the same order, with the same
 * options. */
gboolean fireside_catalog_is_for (FiresideCatalog *self,
                                  GPtrArray *profiles,
                                  const FiresideCatalogOptions *options);

/* Returns whether functions were matched. If not, they have the ids that they have in the only
 * run. */
gboolean fireside_catalog_is_matched (FiresideCatalog *self);

guint fireside_catalog_get_n_entries (FiresideCatalog *self);

/* Returns the number of functions, which are the entries below that number. */
guint fireside_catalog_get_n_functions (FiresideCatalog *self);

/* Describes any entry as a function. Entries that are not functions have FIRESIDE_KIND_GROUP. */
const FiresideFunction *fireside_catalog_get (FiresideCatalog *self, guint32 entry);

/* Returns whose code an entry is. The answer is worked out when it is first asked for. */
FiresideOwner fireside_catalog_get_owner (FiresideCatalog *self, guint32 entry);

/* Returns what to put after the name of a function to tell it from its namesakes in the same
 * module: its signature, " (file.py:12)" or " #2". It is empty for all other entries. */
const char *fireside_catalog_get_qualifier (FiresideCatalog *self, guint32 entry);

/* Returns what the base called a function that has another name now, or NULL. */
const char *fireside_catalog_get_former_name (FiresideCatalog *self, guint32 entry);

/* Returns the entry of each of a run's functions. */
const guint32 *fireside_catalog_get_entries_of_run (FiresideCatalog *self, guint run);

/* Returns the functions of a run that a matched entry stands for, as an array of FiresideFunction
 * *. */
GPtrArray *fireside_catalog_list_originals (FiresideCatalog *self, guint32 entry, guint run);

/* Returns how many functions were matched although they moved to another module. Each is grouped
 * under its last module. */
guint fireside_catalog_get_n_moved (FiresideCatalog *self);

/* Returns the entry of a function's module or file; functions without one share an entry. Any other
 * entry is its own group. */
guint32 fireside_catalog_get_group (FiresideCatalog *self,
                                    guint32 entry,
                                    FiresideGrouping grouping);

/* Returns whether any function has a module, or a file. */
gboolean fireside_catalog_has_groups (FiresideCatalog *self, FiresideGrouping grouping);

/* Returns the entry of @thread, which is one of a run's threads or FIRESIDE_NONE. Threads are
 * matched across runs by name. */
guint32 fireside_catalog_get_thread (FiresideCatalog *self, guint run, guint32 thread);
gboolean fireside_catalog_is_thread (FiresideCatalog *self, guint32 entry);

/* Returns the entry for the cost that a report leaves out. */
guint32 fireside_catalog_get_unlisted (FiresideCatalog *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideCatalog, fireside_catalog_unref)
