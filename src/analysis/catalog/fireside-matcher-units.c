/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Sums the functions of a run into units, and puts each unit in its family. */

#include "analysis/catalog/fireside-match-key.h"
#include "analysis/catalog/fireside-matcher-private.h"

/* Positions come from files, and must leave room for their differences. */
#define MAX_POSITION (G_GINT64_CONSTANT (1) << 48)

#define NAMES_AHEAD 8

static guint32
get_module (FiresideMatcher *self, const char *path)
{
  gpointer module;

  if (path == NULL || !self->traits.module)
    return FIRESIDE_NONE;

  if (!g_hash_table_lookup_extended (self->module_keys, path, NULL, &module))
    {
      fireside_get_module_key (path, self->scratch);
      module = GUINT_TO_POINTER (
          fireside_string_pool_add (self->texts, fireside_span_of (self->scratch)));
      g_hash_table_insert (self->module_keys, (gpointer) path, module);
    }
  return GPOINTER_TO_UINT (module);
}

static guint32
add_family (FiresideMatcher *self, Key key)
{
  Family family = { key, FIRESIDE_NONE, FIRESIDE_NONE };

  return g_array_append_val (self->families, family)->len - 1;
}

static guint32
find_family (FiresideMatcher *self, const FiresideFunction *function, guint32 name)
{
  Key key = {
    .name = name,
    .module = get_module (self, function->module),
    .file = self->traits.file ? fireside_file_matcher_get (self->files, function) : FIRESIDE_NONE,
    .signature = self->traits.signature && function->signature != NULL
                     ? fireside_string_pool_add (self->texts, fireside_span (function->signature))
                     : FIRESIDE_NONE,
    .is_kernel = function->kind == FIRESIDE_KIND_KERNEL,
  };
  FiresideProbe probe;
  guint32 *first;

  if (key.name >= self->name_states->len)
    g_array_set_size (self->name_states, key.name + 1);

  first = &g_array_index (self->name_states, Name, key.name).first_family;
  if (*first == 0)
    *first = add_family (self, key) + 1;
  if (memcmp (&FAMILY (self, *first - 1)->key, &key, sizeof key) == 0)
    return *first - 1;

  probe = fireside_index_probe (
      &self->family_index,
      fireside_hash_add (fireside_hash_add (key.signature, (guint64) key.name << 32 | key.module),
                         key.file));
  while (fireside_index_next (&self->family_index, &probe))
    if (memcmp (&FAMILY (self, probe.id)->key, &key, sizeof key) == 0)
      return probe.id;

  fireside_index_insert (&self->family_index, &probe, self->families->len);
  return add_family (self, key);
}

/* Returns the function's key. Sets @family_name to that key without closure numbers, and @position
 * to the function's place among its namesakes. */
static guint32
find_names (FiresideMatcher *self,
            const FiresideFunction *function,
            guint32 *family_name,
            guint64 *position)
{
  guint32 name;
  guint64 number;

  fireside_get_function_key (function, self->scratch);
  name = fireside_string_pool_add (self->names, fireside_span_of (self->scratch));
  number = fireside_remove_closure_numbers (self->scratch);
  *family_name =
      number != 0 ? fireside_string_pool_add (self->names, fireside_span_of (self->scratch)) : name;
  *position = self->traits.position ? fireside_get_function_position (function) : 0;
  if (*position == 0)
    *position = number;
  return name;
}

static gboolean
is_same_unit (const Unit *a, const Unit *b)
{
  return a->family == b->family && a->name == b->name && a->position == b->position
         && a->variant == b->variant;
}

static gboolean
look_up_unit (FiresideMatcher *self, FiresideIndex *index, const Unit *unit, FiresideProbe *probe)
{
  *probe = fireside_index_probe (index,
                                 fireside_hash_add (fireside_hash_add (unit->variant, unit->family),
                                                    (guint64) unit->position));
  while (fireside_index_next (index, probe))
    if (is_same_unit (UNIT (self, probe->id), unit))
      return TRUE;
  return FALSE;
}

/* @index has all units but the latest of each family, which is mostly its only one. */
static guint32
find_unit (FiresideMatcher *self, FiresideIndex *index, const FiresideFunction *function)
{
  guint64 position;
  guint32 family_name;
  guint32 name = find_names (self, function, &family_name, &position);
  guint32 family = find_family (self, function, family_name);
  guint32 latest = FAMILY (self, family)->first_unit;
  Unit unit = {
    .position = (gint64) (position % MAX_POSITION),
    .variant = function->variant,
    .partner = FIRESIDE_NONE,
    .family = family,
    .name = name,
    .next = latest,
    .merged_into = FIRESIDE_NONE,

    /* An unknown name does not say that two functions are the same. */
    .may_move = function->kind != FIRESIDE_KIND_UNKNOWN,
  };
  FiresideProbe probe;

  if (latest != FIRESIDE_NONE)
    {
      if (is_same_unit (UNIT (self, latest), &unit))
        return latest;
      if (look_up_unit (self, index, &unit, &probe))
        return probe.id;
      look_up_unit (self, index, UNIT (self, latest), &probe);
      fireside_index_insert (index, &probe, latest);
    }

  NAME (self, family)->n_units++;
  return FAMILY (self, family)->first_unit = g_array_append_val (self->units, unit)->len - 1;
}

/* A clone may have lost its line, and then belongs to the only unit of its family that has one. */
static void
merge_unplaced_unit (FiresideMatcher *self, Family *family)
{
  Unit *first = UNIT (self, family->first_unit);
  Unit *second = first->next != FIRESIDE_NONE ? UNIT (self, first->next) : NULL;
  Unit *placed, *unplaced;

  if (second == NULL || second->next != FIRESIDE_NONE
      || (first->position == 0) == (second->position == 0))
    return;

  placed = first->position != 0 ? first : second;
  unplaced = placed == first ? second : first;
  unplaced->merged_into = family->first_unit = placed == first ? family->first_unit : first->next;
  placed->next = FIRESIDE_NONE;
  NAME (self, placed->family)->n_units--;
}

guint32 *
fireside_matcher_make_units (FiresideMatcher *self, FiresideProfile *profile)
{
  guint n_functions;
  const FiresideFunction *functions = fireside_profile_get_functions (profile, &n_functions);
  guint32 *units = g_new0 (guint32, n_functions);
  g_auto (FiresideIndex) index;

  fireside_index_init (&index);
  if (self->traits.file)
    fireside_file_matcher_add_run (self->files, profile);
  for (guint i = 0; i < n_functions; i++)
    {
      FiresideFunction function = functions[i];
      G_GNUC_UNUSED g_autofree char *name =
          self->merges_templates ? fireside_generalize_function (&function) : NULL;

      if (i + NAMES_AHEAD < n_functions)
        fireside_string_pool_prefetch (self->names,
                                       fireside_span (functions[i + NAMES_AHEAD].name));
      units[i] = find_unit (self, &index, &function);
    }

  for (guint32 unit = 0; unit < self->units->len; unit++)
    merge_unplaced_unit (self, FAMILY (self, UNIT (self, unit)->family));
  for (guint i = 0; i < n_functions; i++)
    if (UNIT (self, units[i])->merged_into != FIRESIDE_NONE)
      units[i] = UNIT (self, units[i])->merged_into;
  return units;
}
