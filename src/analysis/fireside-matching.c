/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Functions are first summed into *units* of one name, module and file, all by key. Equal units
 * match. Units of one name then match across modules and files too, if no run has two of them. */

#include "analysis/fireside-matching.h"

#include "analysis/fireside-catalog.h"
#include "analysis/fireside-match-key.h"

typedef struct
{
  guint32 name;
  guint32 module;
  guint32 file;
  guint32 variant;
  guint32 is_kernel; /* without modules, all that tells the kernel's read() from libc's */
} Key;

typedef struct
{
  Key key;
  guint32 entry;
} Unit;

typedef struct
{
  guint32 unit; /* the latest one seen */
  guint32 run;  /* in which that was */
  gboolean is_ambiguous;
  guint32 entry;
} Name;

typedef struct
{
  FiresideStringPool *names;
  FiresideStringPool *places; /* the keys of modules and files */
  GHashTable *place_of_path[2];
  GString *scratch;
  gboolean by_module;
  gboolean by_file;

  GArray *units;
  FiresideIndex unit_index;
  GArray *name_states;
} Matcher;

static gboolean
any_has (FiresideProfile *profile, gboolean module)
{
  guint n_functions;
  const FiresideFunction *functions = fireside_profile_get_functions (profile, &n_functions);

  for (guint i = 0; i < n_functions; i++)
    if ((module ? functions[i].module : functions[i].file) != NULL)
      return TRUE;
  return FALSE;
}

/* A profile has one copy of each path, so they are looked up by address. */
static guint32
get_place (Matcher *self, const char *path, gboolean is_module)
{
  gpointer place;

  if (path == NULL || !(is_module ? self->by_module : self->by_file))
    return FIRESIDE_NONE;

  if (!g_hash_table_lookup_extended (self->place_of_path[is_module], path, NULL, &place))
    {
      if (is_module)
        fireside_get_module_key (path, self->scratch);
      else
        g_string_assign (self->scratch, fireside_path_get_name (path));

      place = GUINT_TO_POINTER (
          fireside_string_pool_add (self->places, fireside_span (self->scratch->str)));
      g_hash_table_insert (self->place_of_path[is_module], (gpointer) path, place);
    }
  return GPOINTER_TO_UINT (place);
}

static guint32
find_unit (Matcher *self, const Key *key)
{
  guint64 hash = fireside_hash_add (
      fireside_hash_add (key->variant, (guint64) key->name << 32 | key->module), key->file);
  FiresideProbe probe = fireside_index_probe (&self->unit_index, hash);
  Unit unit = { *key, FIRESIDE_NONE };

  while (fireside_index_next (&self->unit_index, &probe))
    if (memcmp (&g_array_index (self->units, Unit, probe.id).key, key, sizeof *key) == 0)
      return probe.id;

  fireside_index_insert (&self->unit_index, &probe, self->units->len);
  return g_array_append_val (self->units, unit)->len - 1;
}

static guint32
add_function (Matcher *self, guint run, const FiresideFunction *function)
{
  Key key = {
    .module = get_place (self, function->module, TRUE),
    .file = get_place (self, function->file, FALSE),
    .variant = function->variant,
    .is_kernel = function->kind == FIRESIDE_KIND_KERNEL,
  };
  guint32 unit;
  Name *name;

  fireside_get_function_key (function, self->scratch);
  key.name = fireside_string_pool_add (self->names,
                                       (FiresideSpan){ self->scratch->str, self->scratch->len });

  unit = find_unit (self, &key);

  if (key.name == self->name_states->len)
    g_array_append_vals (self->name_states, &(Name){ unit, run, FALSE, FIRESIDE_NONE }, 1);

  /* Neither a cut name nor an unknown one says that two functions are the same. */
  name = &g_array_index (self->name_states, Name, key.name);
  name->is_ambiguous |= (name->run == run && name->unit != unit)
                        || fireside_name_is_cut (function->name)
                        || function->kind == FIRESIDE_KIND_UNKNOWN;
  name->unit = unit;
  name->run = run;
  return unit;
}

static guint32 *
add_run (Matcher *self, guint run, FiresideProfile *profile)
{
  guint n_functions;
  const FiresideFunction *functions = fireside_profile_get_functions (profile, &n_functions);
  guint32 *units = g_new (guint32, n_functions);

  for (guint i = 0; i < n_functions; i++)
    units[i] = add_function (self, run, &functions[i]);
  return units;
}

static guint32
get_entry (Matcher *self, Unit *unit, GArray *entries, guint *n_moved)
{
  Name *name = &g_array_index (self->name_states, Name, unit->key.name);

  if (unit->entry != FIRESIDE_NONE)
    return unit->entry;

  if (name->is_ambiguous || name->entry == FIRESIDE_NONE)
    {
      name->entry = entries->len;
      name->unit = (guint32) (unit - (Unit *) self->units->data);
      g_array_set_size (entries, entries->len + 1);
      g_array_index (entries, FiresideFunction, name->entry) =
          (FiresideFunction){ .name = fireside_string_pool_get (self->names, unit->key.name).data };
    }
  else
    {
      *n_moved += g_array_index (self->units, Unit, name->unit).key.module != unit->key.module;
    }
  return unit->entry = name->entry;
}

static void
take_description (FiresideFunction *entry, const FiresideFunction *function)
{
  entry->module = function->module != NULL ? function->module : entry->module;
  entry->file = function->file != NULL ? function->file : entry->file;
  entry->line = function->line;
  entry->variant = function->variant;
  entry->kind = function->kind;
}

guint
fireside_match_functions (GPtrArray *profiles,
                          FiresideStringPool *names,
                          GArray *entries,
                          GPtrArray *entries_of_runs)
{
  g_autoptr (FiresideStringPool) places = fireside_string_pool_new ();
  g_autoptr (GHashTable) files = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) modules = g_hash_table_new (NULL, NULL);
  g_autoptr (GString) scratch = g_string_new (NULL);
  g_autoptr (GArray) units = g_array_new (FALSE, FALSE, sizeof (Unit));
  g_autoptr (GArray) name_states = g_array_new (FALSE, FALSE, sizeof (Name));
  Matcher self = { names, places, { files, modules },        scratch, TRUE,
                   TRUE,  units,  .name_states = name_states };
  guint n_moved = 0;

  /* What one of the formats does not record cannot tell functions apart in the others. */
  for (guint run = 0; run < profiles->len; run++)
    {
      self.by_module &= any_has (profiles->pdata[run], TRUE);
      self.by_file &= any_has (profiles->pdata[run], FALSE);
    }

  fireside_index_init (&self.unit_index);
  for (guint run = 0; run < profiles->len; run++)
    g_ptr_array_add (entries_of_runs, add_run (&self, run, profiles->pdata[run]));
  fireside_index_clear (&self.unit_index);

  for (guint run = 0; run < profiles->len; run++)
    {
      guint n_functions;
      const FiresideFunction *functions =
          fireside_profile_get_functions (profiles->pdata[run], &n_functions);
      guint32 *ids = entries_of_runs->pdata[run];

      for (guint i = 0; i < n_functions; i++)
        {
          ids[i] = get_entry (&self, &g_array_index (units, Unit, ids[i]), entries, &n_moved);
          take_description (&g_array_index (entries, FiresideFunction, ids[i]), &functions[i]);
        }
    }
  return n_moved;
}
