/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/catalog/fireside-catalog.h"

#include <glib/gi18n.h>

#include "analysis/catalog/fireside-match-key.h"
#include "analysis/catalog/fireside-pairing.h"
#include "analysis/catalog/fireside-qualifiers.h"

typedef struct
{
  guint32 first;        /* the group of the first function */
  guint32 *of_function; /* counted from that one; NULL if there is no other */
  gboolean any_named;
} Groups;

struct _FiresideCatalog
{
  GPtrArray *profiles;
  GPtrArray *entries_of_runs;
  guint32 **originals_of_runs; /* see link_originals(); each is made when it is first needed */
  const FiresideFunction *functions; /* those of the only run, unless they are matched */
  const FiresideFunction **matched;  /* each is one of a run's, or else in the next array */
  GArray *rewritten;
  GArray *groups; /* a FiresideFunction for each entry after the functions */
  FiresideStringPool *names;
  GHashTable *qualifiers;   /* by entry */
  GHashTable *former_names; /* by entry */
  _Atomic guint8 *owners;   /* by entry, plus one; or 0 */
  char *options;
  guint n_functions;
  guint n_moved;
  Groups modules;
  Groups files;
  GPtrArray *threads_of_runs;
  guint32 first_thread;
  gboolean is_matched;
};

static void
add_functions (FiresideCatalog *self, FiresideProfile *profile)
{
  guint32 *entries;

  self->functions = fireside_profile_get_functions (profile, &self->n_functions);
  entries = g_new (guint32, self->n_functions);
  for (guint i = 0; i < self->n_functions; i++)
    entries[i] = i;
  g_ptr_array_add (self->entries_of_runs, entries);
  self->qualifiers = fireside_profile_has_unique_names (profile)
                         ? g_hash_table_new (NULL, NULL)
                         : fireside_qualify_namesakes (self->functions, self->n_functions);
}

static const char *
intern (FiresideCatalog *self, FiresideSpan text)
{
  return fireside_string_pool_get (self->names, fireside_string_pool_add (self->names, text)).data;
}

static FiresideFunction
describe_group (FiresideCatalog *self, FiresideGrouping grouping, const char *path)
{
  FiresideFunction group = { .kind = FIRESIDE_KIND_GROUP };
  g_autofree char *label = path != NULL ? fireside_path_get_label (path) : NULL;

  *(grouping == FIRESIDE_BY_MODULE ? &group.module : &group.file) = path;
  if (path != NULL)
    group.name = intern (self, fireside_span (label));
  else
    group.name = grouping == FIRESIDE_BY_MODULE ? _ ("Unknown module") : _ ("Unknown file");
  return group;
}

/* All of a Go or Java program is one binary, so its packages stand in for modules. */
static const char *
get_module (FiresideCatalog *self, const FiresideFunction *function)
{
  FiresideSpan package = fireside_get_package (function);

  return package.length > 0 ? intern (self, package) : function->module;
}

static Groups
add_groups (FiresideCatalog *self, FiresideGrouping grouping)
{
  g_autoptr (GHashTable) known = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GString) key = g_string_new (NULL);
  Groups groups = { fireside_catalog_get_n_entries (self) };
  const char *previous = NULL;

  for (guint i = 0; i < self->n_functions; i++)
    {
      const FiresideFunction *function = fireside_catalog_get (self, i);
      const char *path =
          grouping == FIRESIDE_BY_MODULE ? get_module (self, function) : function->file;
      gpointer entry;

      if (i > 0 && path == previous)
        {
          if (groups.of_function != NULL)
            groups.of_function[i] = groups.of_function[i - 1];
          continue;
        }

      /* Across builds, folders and versions differ. */
      if (self->profiles->len == 1 || path == NULL
          || (grouping == FIRESIDE_BY_MODULE && path != function->module))
        g_string_assign (key, path != NULL ? path : "");
      else if (grouping == FIRESIDE_BY_MODULE)
        fireside_get_module_key (path, key);
      else
        g_string_assign (key, fireside_path_get_name (path));

      if (!g_hash_table_lookup_extended (known, key->str, NULL, &entry))
        {
          FiresideFunction group = describe_group (self, grouping, path);

          entry = GUINT_TO_POINTER (fireside_catalog_get_n_entries (self) - groups.first);
          g_hash_table_insert (known, g_strdup (key->str), entry);
          g_array_append_val (self->groups, group);
        }

      if (groups.of_function == NULL && entry != NULL)
        groups.of_function = g_new0 (guint32, self->n_functions);
      if (groups.of_function != NULL)
        groups.of_function[i] = GPOINTER_TO_UINT (entry);
      groups.any_named |= path != NULL;
      previous = path;
    }
  return groups;
}

/* Linked lists in one array: the first function of each entry, and then the next one after each
 * function, all counted from 1. */
static guint32 *
link_originals (FiresideCatalog *self, guint run)
{
  const guint32 *entries = fireside_catalog_get_entries_of_run (self, run);
  guint n_functions;
  guint32 *links;

  fireside_profile_get_functions (self->profiles->pdata[run], &n_functions);
  links = g_new0 (guint32, (gsize) self->n_functions + n_functions);
  for (guint32 function = n_functions; function-- > 0;)
    {
      links[self->n_functions + function] = links[entries[function]];
      links[entries[function]] = function + 1;
    }
  return links;
}

static void
add_threads (FiresideCatalog *self)
{
  g_autoptr (FiresideStringPool) labels = fireside_string_pool_new ();

  self->first_thread = fireside_catalog_get_n_entries (self);
  self->threads_of_runs = g_ptr_array_new_with_free_func (g_free);
  for (guint run = 0; run < self->profiles->len; run++)
    {
      guint n_threads;
      const FiresideThread *threads =
          fireside_profile_get_threads (self->profiles->pdata[run], &n_threads);
      guint32 *entries = g_new (guint32, n_threads + 1);

      for (guint i = 0; i <= n_threads; i++)
        {
          g_autofree char *label = i < n_threads ? fireside_thread_get_label (&threads[i])
                                                 : g_strdup (_ ("Unknown thread"));
          FiresideSpan name = fireside_span (
              self->profiles->len > 1 && i < n_threads && threads[i].name != NULL ? threads[i].name
                                                                                  : label);

          entries[i] = self->first_thread + fireside_string_pool_add (labels, name);
          if (entries[i] == fireside_catalog_get_n_entries (self))
            g_array_append_vals (
                self->groups,
                &(FiresideFunction){ intern (self, name), .kind = FIRESIDE_KIND_GROUP }, 1);
        }
      g_ptr_array_add (self->threads_of_runs, entries);
    }
}

/* The options as a text, which is easy to keep and to compare. */
static char *
describe_options (const FiresideCatalogOptions *options, guint n_runs)
{
  GString *text = g_string_new (options->merges_clones && n_runs == 1 ? "merged" : "");

  g_string_append (text, options->merges_templates ? "templates" : "");
  for (guint run = 0; options->sides != NULL && run < n_runs; run++)
    g_string_append_printf (text, "%u", options->sides[run]);
  for (guint i = 0; options->pairs != NULL && options->pairs[i] != NULL; i++)
    g_string_append_printf (text, "\n%s", options->pairs[i]);
  return g_string_free (text, FALSE);
}

static gboolean
is_described_alike (const FiresideFunction *a, const FiresideFunction *b)
{
  return a->module == b->module && a->file == b->file && a->signature == b->signature
         && a->line == b->line && a->variant == b->variant && a->kind == b->kind
         && g_str_equal (a->name, b->name);
}

/* Most of @entries are just as a run has them, so only the others are copied. */
static void
keep_matched (FiresideCatalog *self, const FiresideFunction *entries)
{
  self->matched = g_new0 (const FiresideFunction *, self->n_functions);
  for (guint run = self->profiles->len; run-- > 0;)
    {
      const guint32 *ids = fireside_catalog_get_entries_of_run (self, run);
      guint n_functions;
      const FiresideFunction *functions =
          fireside_profile_get_functions (self->profiles->pdata[run], &n_functions);

      for (guint i = 0; i < n_functions; i++)
        if (self->matched[ids[i]] == NULL && is_described_alike (&functions[i], &entries[ids[i]]))
          self->matched[ids[i]] = &functions[i];
    }

  for (guint32 entry = 0; entry < self->n_functions; entry++)
    if (self->matched[entry] == NULL)
      g_array_append_val (self->rewritten, entries[entry]);
  for (guint32 entry = 0, next = 0; entry < self->n_functions; entry++)
    if (self->matched[entry] == NULL)
      self->matched[entry] = &g_array_index (self->rewritten, FiresideFunction, next++);
}

static gboolean
match_functions (FiresideCatalog *self, const FiresideCatalogOptions *options, GError **error)
{
  g_autoptr (GArray) entries = g_array_new (FALSE, TRUE, sizeof (FiresideFunction));
  FiresideMatching matching = { self->names, entries, self->entries_of_runs, self->former_names,
                                .merges_templates = options->merges_templates };

  fireside_match_functions (self->profiles, &matching);
  self->n_moved = matching.n_moved;
  if (options->sides != NULL && self->profiles->len > 1
      && !fireside_pair_functions (self->profiles, options->sides, options->pairs, &matching,
                                   error))
    return FALSE;

  self->n_functions = entries->len;
  self->qualifiers =
      fireside_qualify_namesakes ((FiresideFunction *) (gpointer) entries->data, entries->len);
  keep_matched (self, (FiresideFunction *) (gpointer) entries->data);
  return TRUE;
}

FiresideCatalog *
fireside_catalog_new (GPtrArray *profiles, const FiresideCatalogOptions *options, GError **error)
{
  g_autoptr (FiresideCatalog) self = g_atomic_rc_box_new0 (FiresideCatalog);
  FiresideFunction unlisted = { .name = _ ("not listed"), .kind = FIRESIDE_KIND_GROUP };

  self->profiles = g_ptr_array_new_with_free_func (g_object_unref);
  self->entries_of_runs = g_ptr_array_new_with_free_func (g_free);
  self->former_names = g_hash_table_new (NULL, NULL);
  self->options = describe_options (options, profiles->len);
  self->rewritten = g_array_new (FALSE, FALSE, sizeof (FiresideFunction));
  self->groups = g_array_new (FALSE, FALSE, sizeof (FiresideFunction));
  self->originals_of_runs = g_new0 (guint32 *, profiles->len);

  for (guint run = 0; run < profiles->len; run++)
    g_ptr_array_add (self->profiles, g_object_ref (profiles->pdata[run]));

  self->names = fireside_string_pool_new ();
  self->is_matched = profiles->len > 1 || options->merges_clones || options->merges_templates;
  if (!self->is_matched)
    add_functions (self, profiles->pdata[0]);
  else if (!match_functions (self, options, error))
    return NULL;

  self->modules = add_groups (self, FIRESIDE_BY_MODULE);
  self->files = add_groups (self, FIRESIDE_BY_FILE);
  add_threads (self);
  g_array_append_val (self->groups, unlisted);
  fireside_string_pool_seal (self->names);
  self->owners = g_malloc0 (fireside_catalog_get_n_entries (self));
  return g_steal_pointer (&self);
}

FiresideCatalog *
fireside_catalog_ref (FiresideCatalog *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  FiresideCatalog *self = data;

  for (guint run = 0; run < self->profiles->len; run++)
    g_free (self->originals_of_runs[run]);
  g_free (self->originals_of_runs);
  g_ptr_array_unref (self->profiles);
  g_ptr_array_unref (self->entries_of_runs);
  g_clear_pointer (&self->threads_of_runs, g_ptr_array_unref);
  g_free (self->matched);
  g_array_unref (self->rewritten);
  g_array_unref (self->groups);
  fireside_string_pool_free (self->names);
  g_clear_pointer (&self->qualifiers, g_hash_table_unref);
  g_hash_table_unref (self->former_names);
  g_free ((gpointer) self->owners);
  g_free (self->options);
  g_free (self->modules.of_function);
  g_free (self->files.of_function);
}

void
fireside_catalog_unref (FiresideCatalog *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

gboolean
fireside_catalog_is_for (FiresideCatalog *self,
                         GPtrArray *profiles,
                         const FiresideCatalogOptions *options)
{
  g_autofree char *description = describe_options (options, profiles->len);

  return g_str_equal (description, self->options) && profiles->len == self->profiles->len
         && memcmp (profiles->pdata, self->profiles->pdata, profiles->len * sizeof (gpointer)) == 0;
}

guint
fireside_catalog_get_n_entries (FiresideCatalog *self)
{
  return self->n_functions + self->groups->len;
}

guint
fireside_catalog_get_n_functions (FiresideCatalog *self)
{
  return self->n_functions;
}

const FiresideFunction *
fireside_catalog_get (FiresideCatalog *self, guint32 entry)
{
  if (entry >= self->n_functions)
    return &g_array_index (self->groups, FiresideFunction, entry - self->n_functions);
  return self->is_matched ? self->matched[entry] : &self->functions[entry];
}

FiresideOwner
fireside_catalog_get_owner (FiresideCatalog *self, guint32 entry)
{
  if (self->owners[entry] == 0)
    self->owners[entry] = (guint8) (fireside_get_owner (fireside_catalog_get (self, entry)) + 1);
  return self->owners[entry] - 1;
}

const char *
fireside_catalog_get_qualifier (FiresideCatalog *self, guint32 entry)
{
  const char *qualifier = g_hash_table_lookup (self->qualifiers, GUINT_TO_POINTER (entry));

  return qualifier != NULL ? qualifier : "";
}

const char *
fireside_catalog_get_former_name (FiresideCatalog *self, guint32 entry)
{
  return g_hash_table_lookup (self->former_names, GUINT_TO_POINTER (entry));
}

const guint32 *
fireside_catalog_get_entries_of_run (FiresideCatalog *self, guint run)
{
  return self->entries_of_runs->pdata[run];
}

GPtrArray *
fireside_catalog_list_originals (FiresideCatalog *self, guint32 entry, guint run)
{
  const FiresideFunction *functions =
      fireside_profile_get_functions (self->profiles->pdata[run], NULL);
  GPtrArray *originals = g_ptr_array_new ();
  const guint32 *links;

  if (entry >= self->n_functions)
    return originals;
  if (g_once_init_enter (&self->originals_of_runs[run]))
    g_once_init_leave (&self->originals_of_runs[run], link_originals (self, run));

  links = self->originals_of_runs[run];
  for (guint32 link = links[entry]; link != 0; link = links[self->n_functions + link - 1])
    g_ptr_array_add (originals, (gpointer) &functions[link - 1]);
  return originals;
}

guint
fireside_catalog_get_n_moved (FiresideCatalog *self)
{
  return self->n_moved;
}

guint32
fireside_catalog_get_group (FiresideCatalog *self, guint32 entry, FiresideGrouping grouping)
{
  const Groups *groups = grouping == FIRESIDE_BY_MODULE ? &self->modules : &self->files;

  if (grouping == FIRESIDE_BY_FUNCTION || entry >= self->n_functions)
    return entry;
  return groups->first + (groups->of_function != NULL ? groups->of_function[entry] : 0);
}

gboolean
fireside_catalog_has_groups (FiresideCatalog *self, FiresideGrouping grouping)
{
  return grouping == FIRESIDE_BY_FUNCTION
         || (grouping == FIRESIDE_BY_MODULE ? self->modules : self->files).any_named;
}

guint32
fireside_catalog_get_unlisted (FiresideCatalog *self)
{
  return fireside_catalog_get_n_entries (self) - 1;
}

gboolean
fireside_catalog_is_matched (FiresideCatalog *self)
{
  return self->is_matched;
}

guint32
fireside_catalog_get_thread (FiresideCatalog *self, guint run, guint32 thread)
{
  guint n_threads;

  fireside_profile_get_threads (self->profiles->pdata[run], &n_threads);
  return ((const guint32 *) self->threads_of_runs->pdata[run])[MIN (thread, n_threads)];
}

gboolean
fireside_catalog_is_thread (FiresideCatalog *self, guint32 entry)
{
  return entry >= self->first_thread && entry < fireside_catalog_get_unlisted (self);
}
