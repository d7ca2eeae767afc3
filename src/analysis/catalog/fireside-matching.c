/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Runs are matched one after another, each against the entries that those before it have made.
 *
 * The functions of a run are first summed into *units*: the clones of one function, which share a
 * key and a position. Units and entries of one key (name, module, file and signature) form a
 * *family*. Where a family has one unit and one entry they match, and where it has more they are
 * namesakes, which fireside-namesakes.c pairs. A unit that is left over matches across modules and
 * files, if no run has two of its name. */

#include "analysis/catalog/fireside-matching.h"

#include "analysis/catalog/fireside-file-matching.h"
#include "analysis/catalog/fireside-match-key.h"
#include "analysis/catalog/fireside-namesakes.h"

/* Positions come from files, and must leave room for their differences. */
#define MAX_POSITION (G_GINT64_CONSTANT (1) << 48)

#define NAMES_AHEAD 8

typedef struct
{
  guint32 name;
  guint32 module;
  guint32 file;
  guint32 signature;
  guint32 is_kernel; /* without modules, only this tells the kernel's read() from libc's */
} Key;

typedef struct
{
  Key key;
  guint32 first_member; /* the head of the list of its entries */
  guint32 first_unit;   /* the head of the list of its units in the current run */
} Family;

/* An entry that has moved is a member of its earlier families too. */
typedef struct
{
  guint32 entry;
  guint32 next;
} Member;

typedef struct
{
  gint64 position;
  guint32 variant;
  guint32 partner; /* an entry, or FIRESIDE_NONE */
  guint32 family;
  guint32 next;
  guint32 merged_into; /* another unit, or FIRESIDE_NONE */
  guint32 name : 31;   /* the key with its closure numbers, which the family's name lacks */
  guint32 may_move : 1;
} Unit;

/* An entry as it was in the latest run that had it. */
typedef struct
{
  gint64 position;
  guint32 variant;
  guint32 family : 31;
  guint32 is_paired : 1; /* with a unit of the current run */
} Entry;

typedef struct
{
  guint32 n_entries;
  guint32 entry; /* the last entry that was made with this name */
  guint32 n_units;
  guint32 first_family; /* plus one; only the later ones are in the index */
} Name;

typedef struct
{
  guint32 file;
  FiresideLandmark landmark;
} Landmark;

/* What tells functions apart, as far as all runs record it. */
typedef struct
{
  gboolean module;
  gboolean file;
  gboolean signature;
  gboolean position;
} Traits;

struct _FiresideMatcher
{
  FiresideStringPool *names;
  FiresideStringPool *texts; /* the keys of modules, and signatures */
  GHashTable *module_keys;   /* for the current run, by the address of the path */
  FiresideFileMatcher *files;
  GString *scratch;
  Traits traits;
  gboolean merges_templates;

  GArray *families;
  FiresideIndex family_index;
  GArray *members;
  GArray *entries;
  GArray *neighbours; /* by entry, from the latest run that had it */
  GArray *name_states;
  GArray *units; /* of the current run */
  guint n_moved;
};

#define FAMILY(self, id) (&g_array_index ((self)->families, Family, id))
#define MEMBER(self, id) (&g_array_index ((self)->members, Member, id))
#define UNIT(self, id) (&g_array_index ((self)->units, Unit, id))
#define ENTRY(self, id) (&g_array_index ((self)->entries, Entry, id))
#define NAME(self, family)                                                                         \
  (&g_array_index ((self)->name_states, Name, FAMILY (self, family)->key.name))

/* Finds the traits that every run records. A trait that one run lacks cannot be used to match the
 * functions of the others. */
static Traits
find_common_traits (FiresideProfile *const *profiles, guint n_runs)
{
  Traits common = { TRUE, TRUE, TRUE, TRUE };

  for (guint run = 0; run < n_runs; run++)
    {
      guint n_functions;
      const FiresideFunction *functions =
          fireside_profile_get_functions (profiles[run], &n_functions);
      Traits own = { 0 };

      for (guint i = 0; i < n_functions; i++)
        own = (Traits){ own.module || functions[i].module != NULL,
                        own.file || functions[i].file != NULL,
                        own.signature || functions[i].signature != NULL,
                        own.position || fireside_get_function_position (&functions[i]) != 0 };
      common = (Traits){ common.module && own.module, common.file && own.file,
                         common.signature && own.signature, common.position && own.position };
    }
  return common;
}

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

/* Returns the unit of each function. */
static guint32 *
make_units (FiresideMatcher *self, FiresideProfile *profile)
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

/* Where the neighbours of a run's units are to go. */
typedef struct
{
  const guint32 *units; /* by function */
  guint32 *places;      /* by unit, its place among the neighbours; or FIRESIDE_NONE */
  FiresideNeighbours *neighbours;
} Survey;

static void
add_call (FiresideMatcher *self, const Survey *survey, guint32 caller, guint32 callee)
{
  guint32 ends[] = { survey->units[caller], survey->units[callee] };

  for (guint end = 0; end < G_N_ELEMENTS (ends); end++)
    if (survey->places[ends[end]] != FIRESIDE_NONE)
      fireside_neighbours_add (&survey->neighbours[survey->places[ends[end]]],
                               FAMILY (self, UNIT (self, ends[!end])->family)->key.name, end == 1);
}

static void
find_neighbours (FiresideMatcher *self, FiresideProfile *profile, const Survey *survey)
{
  guint n_stacks;
  const FiresideStack *stacks = fireside_profile_get_stacks (profile, &n_stacks);
  GArray *arcs = fireside_profile_find_metric (profile, NULL)->arcs;

  for (guint32 stack = 1; stack < n_stacks; stack++)
    if (stacks[stack].parent != FIRESIDE_ROOT)
      add_call (self, survey, stacks[stacks[stack].parent].function, stacks[stack].function);

  for (guint i = 0; i < arcs->len; i++)
    add_call (self, survey, g_array_index (arcs, FiresideArc, i).caller,
              g_array_index (arcs, FiresideArc, i).callee);
}

static void
pair (FiresideMatcher *self, guint32 unit, guint32 entry)
{
  UNIT (self, unit)->partner = entry;
  ENTRY (self, entry)->is_paired = TRUE;
}

static int
compare_landmarks (gconstpointer a, gconstpointer b)
{
  const Landmark *left = a;
  const Landmark *right = b;

  if (left->file != right->file)
    return left->file < right->file ? -1 : 1;
  return (left->landmark.position > right->landmark.position)
         - (left->landmark.position < right->landmark.position);
}

/* Pairs the families with one unit and one entry, which become @landmarks, and lists the families
 * with more in @crowded. */
static void
pair_singles (FiresideMatcher *self, GArray *landmarks, GArray *crowded)
{
  for (guint32 id = 0; id < self->units->len; id++)
    {
      const Unit *unit = UNIT (self, id);
      const Family *family = FAMILY (self, unit->family);
      const Member *member;
      const Entry *entry;

      if (family->first_unit != id || family->first_member == FIRESIDE_NONE)
        continue;

      member = MEMBER (self, family->first_member);
      entry = ENTRY (self, member->entry);
      if (unit->next != FIRESIDE_NONE || member->next != FIRESIDE_NONE)
        {
          g_array_append_val (crowded, unit->family);
        }
      else if (!entry->is_paired)
        {
          Landmark landmark = {
            family->key.file,
            { entry->position, unit->position - entry->position },
          };

          pair (self, id, member->entry);
          if (landmark.file != FIRESIDE_NONE && entry->position != 0 && unit->position != 0)
            g_array_append_val (landmarks, landmark);
        }
    }
}

static GArray *
list_landmarks (GArray *all, guint32 file)
{
  GArray *landmarks = g_array_new (FALSE, FALSE, sizeof (FiresideLandmark));
  guint low = 0, high = all->len;

  while (low < high)
    if (g_array_index (all, Landmark, (low + high) / 2).file < file)
      low = (low + high) / 2 + 1;
    else
      high = (low + high) / 2;

  for (; low < all->len && g_array_index (all, Landmark, low).file == file; low++)
    g_array_append_val (landmarks, g_array_index (all, Landmark, low).landmark);
  return landmarks;
}

static void
pair_family (FiresideMatcher *self,
             const Family *family,
             GArray *all_landmarks,
             const Survey *survey)
{
  g_autoptr (GArray) landmarks = list_landmarks (all_landmarks, family->key.file);
  g_autoptr (GArray) earlier = g_array_new (FALSE, FALSE, sizeof (FiresideNamesake));
  g_autoptr (GArray) later = g_array_new (FALSE, FALSE, sizeof (FiresideNamesake));

  for (guint32 id = family->first_member; id != FIRESIDE_NONE; id = MEMBER (self, id)->next)
    {
      guint32 entry = MEMBER (self, id)->entry;
      FiresideNamesake namesake = { ENTRY (self, entry)->position, ENTRY (self, entry)->variant,
                                    entry,
                                    g_array_index (self->neighbours, FiresideNeighbours, entry),
                                    FIRESIDE_NONE };

      if (!ENTRY (self, entry)->is_paired)
        g_array_append_val (earlier, namesake);
    }
  for (guint32 id = family->first_unit; id != FIRESIDE_NONE; id = UNIT (self, id)->next)
    {
      FiresideNamesake namesake = { UNIT (self, id)->position, UNIT (self, id)->variant, id,
                                    survey->neighbours[survey->places[id]], FIRESIDE_NONE };

      g_array_append_val (later, namesake);
    }

  fireside_pair_namesakes (earlier, later, (FiresideLandmark *) (gpointer) landmarks->data,
                           landmarks->len);

  for (guint i = 0; i < earlier->len; i++)
    {
      const FiresideNamesake *namesake = &g_array_index (earlier, FiresideNamesake, i);

      ENTRY (self, namesake->id)->position = namesake->position;
      if (namesake->partner != FIRESIDE_NONE)
        pair (self, namesake->partner, namesake->id);
    }
}

static void
pair_within_families (FiresideMatcher *self, FiresideProfile *profile, const guint32 *units)
{
  g_autoptr (GArray) landmarks = g_array_new (FALSE, FALSE, sizeof (Landmark));
  g_autoptr (GArray) crowded = g_array_new (FALSE, FALSE, sizeof (guint32));
  Survey survey = { units };
  guint32 n_namesakes = 0;

  pair_singles (self, landmarks, crowded);
  if (crowded->len == 0)
    return;

  survey.places =
      memset (g_new (guint32, self->units->len), 0xff, self->units->len * sizeof (guint32));
  for (guint i = 0; i < crowded->len; i++)
    for (guint32 id = FAMILY (self, g_array_index (crowded, guint32, i))->first_unit;
         id != FIRESIDE_NONE; id = UNIT (self, id)->next)
      survey.places[id] = n_namesakes++;
  survey.neighbours = g_new0 (FiresideNeighbours, n_namesakes);
  find_neighbours (self, profile, &survey);

  g_array_sort (landmarks, compare_landmarks);
  for (guint i = 0; i < crowded->len; i++)
    pair_family (self, FAMILY (self, g_array_index (crowded, guint32, i)), landmarks, &survey);
  g_free (survey.places);
  g_free (survey.neighbours);
}

/* Returns the entry in another module or file that matches @unit, which has no partner; or
 * FIRESIDE_NONE. */
static guint32
find_moved_entry (FiresideMatcher *self, const Unit *unit)
{
  const Name *name = NAME (self, unit->family);
  const Key *key = &FAMILY (self, unit->family)->key;
  const Key *old_key;

  if (!unit->may_move || name->n_units != 1 || name->n_entries != 1)
    return FIRESIDE_NONE;

  old_key = &FAMILY (self, ENTRY (self, name->entry)->family)->key;
  if (key->signature != old_key->signature && key->signature != FIRESIDE_NONE
      && old_key->signature != FIRESIDE_NONE)
    return FIRESIDE_NONE;

  self->n_moved += key->module != old_key->module;
  return name->entry;
}

/* Gives the unit an entry if it has none yet, and brings that entry up to date. */
static void
settle_unit (FiresideMatcher *self, Unit *unit)
{
  Family *family = FAMILY (self, unit->family);
  guint32 id = unit->partner;

  if (id == FIRESIDE_NONE)
    {
      id = find_moved_entry (self, unit);
      if (id == FIRESIDE_NONE)
        {
          id = g_array_set_size (self->entries, self->entries->len + 1)->len - 1;
          NAME (self, unit->family)->n_entries++;
          NAME (self, unit->family)->entry = id;
        }
      g_array_append_vals (self->members, &(Member){ id, family->first_member }, 1);
      family->first_member = self->members->len - 1;
    }

  *ENTRY (self, id) = (Entry){ unit->position, unit->variant, unit->family };
  unit->partner = id;
}

/* Any function of the latest run may get namesakes in a later one, so its neighbours are kept. */
static void
remember_neighbours (FiresideMatcher *self, FiresideProfile *profile, const guint32 *units)
{
  g_autofree guint32 *entries = g_new (guint32, self->units->len);
  FiresideNeighbours *neighbours =
      (FiresideNeighbours *) (gpointer) g_array_set_size (self->neighbours, self->entries->len)
          ->data;

  for (guint32 id = 0; id < self->units->len; id++)
    if ((entries[id] = UNIT (self, id)->partner) != FIRESIDE_NONE)
      neighbours[entries[id]] = (FiresideNeighbours){ 0 };
  find_neighbours (self, profile, &(Survey){ units, entries, neighbours });
}

void
fireside_matching_rename (FiresideMatching *self,
                          guint32 entry,
                          const char *former,
                          const char *name)
{
  const char *first = g_hash_table_lookup (self->former_names, GUINT_TO_POINTER (entry));

  if ((first != NULL ? first : former) == name)
    g_hash_table_remove (self->former_names, GUINT_TO_POINTER (entry));
  else if (first == NULL)
    g_hash_table_insert (self->former_names, GUINT_TO_POINTER (entry), (gpointer) former);
}

static void
take_description (FiresideMatching *matching,
                  guint32 id,
                  const char *name,
                  const FiresideFunction *function)
{
  FiresideFunction *entry = &g_array_index (matching->entries, FiresideFunction, id);

  if (entry->name != NULL && entry->name != name)
    fireside_matching_rename (matching, id, entry->name, name);
  entry->name = name;
  entry->module = function->module != NULL ? function->module : entry->module;
  entry->file = function->file != NULL ? function->file : entry->file;
  entry->signature = function->signature;
  entry->line = function->line;
  entry->variant = function->variant;
  entry->kind = function->kind;
}

/* Gives each unit of @profile its entry, and returns the unit of each function. */
static guint32 *
match_run (FiresideMatcher *self, FiresideProfile *profile)
{
  guint32 *units;

  for (guint32 id = 0; id < self->units->len; id++)
    {
      FAMILY (self, UNIT (self, id)->family)->first_unit = FIRESIDE_NONE;
      NAME (self, UNIT (self, id)->family)->n_units = 0;
    }
  g_array_set_size (self->units, 0);
  g_hash_table_remove_all (self->module_keys);

  units = make_units (self, profile);
  pair_within_families (self, profile, units);
  for (guint32 id = 0; id < self->units->len; id++)
    if (UNIT (self, id)->merged_into == FIRESIDE_NONE)
      settle_unit (self, UNIT (self, id));
  return units;
}

guint32 *
fireside_matcher_add_run (FiresideMatcher *self, FiresideProfile *run)
{
  guint32 *ids = match_run (self, run);
  guint n_functions;

  remember_neighbours (self, run, ids);
  fireside_profile_get_functions (run, &n_functions);
  for (guint i = 0; i < n_functions; i++)
    ids[i] = UNIT (self, ids[i])->partner;
  return ids;
}

/* Takes @names. */
static FiresideMatcher *
matcher_new (Traits traits, FiresideStringPool *names)
{
  FiresideMatcher *self = g_new (FiresideMatcher, 1);

  *self = (FiresideMatcher){
    .names = names,
    .texts = fireside_string_pool_new (),
    .module_keys = g_hash_table_new (NULL, NULL),
    .files = fireside_file_matcher_new (),
    .scratch = g_string_new (NULL),
    .traits = traits,
    .families = g_array_new (FALSE, FALSE, sizeof (Family)),
    .members = g_array_new (FALSE, FALSE, sizeof (Member)),
    .entries = g_array_new (FALSE, FALSE, sizeof (Entry)),
    .neighbours = g_array_new (FALSE, FALSE, sizeof (FiresideNeighbours)),
    .name_states = g_array_new (FALSE, TRUE, sizeof (Name)),
    .units = g_array_new (FALSE, FALSE, sizeof (Unit)),
  };
  fireside_index_init (&self->family_index);
  return self;
}

FiresideMatcher *
fireside_matcher_new (FiresideProfile *first)
{
  return matcher_new (find_common_traits (&first, 1), fireside_string_pool_new ());
}

void
fireside_matcher_free (FiresideMatcher *self)
{
  fireside_index_clear (&self->family_index);
  g_clear_pointer (&self->names, fireside_string_pool_free);
  fireside_string_pool_free (self->texts);
  g_hash_table_unref (self->module_keys);
  fireside_file_matcher_free (self->files);
  g_string_free (self->scratch, TRUE);
  g_array_unref (self->families);
  g_array_unref (self->members);
  g_array_unref (self->entries);
  g_array_unref (self->neighbours);
  g_array_unref (self->name_states);
  g_array_unref (self->units);
  g_free (self);
}

/* @names has the key of each of the run's functions. */
static void
describe_entries (FiresideMatching *matching,
                  FiresideProfile *profile,
                  const guint32 *entries,
                  const guint32 *names)
{
  guint n_functions;
  const FiresideFunction *functions = fireside_profile_get_functions (profile, &n_functions);

  for (guint i = 0; i < n_functions; i++)
    {
      FiresideFunction function = functions[i];
      G_GNUC_UNUSED g_autofree char *template =
          matching->merges_templates ? fireside_generalize_function (&function) : NULL;

      take_description (matching, entries[i],
                        fireside_string_pool_get (matching->names, names[i]).data, &function);
    }
}

void
fireside_match_functions (GPtrArray *profiles, FiresideMatching *matching)
{
  g_autoptr (GPtrArray) names_of_runs = g_ptr_array_new_with_free_func (g_free);
  FiresideMatcher *self =
      matcher_new (find_common_traits ((FiresideProfile *const *) profiles->pdata, profiles->len),
                   matching->names);
  guint n_entries;

  self->merges_templates = matching->merges_templates;
  for (guint run = 0; run < profiles->len; run++)
    {
      guint32 *ids = match_run (self, profiles->pdata[run]);
      guint n_functions;
      guint32 *names;

      if (run + 1 < profiles->len)
        remember_neighbours (self, profiles->pdata[run], ids);

      fireside_profile_get_functions (profiles->pdata[run], &n_functions);
      names = g_new (guint32, n_functions);
      for (guint i = 0; i < n_functions; i++)
        {
          names[i] = UNIT (self, ids[i])->name;
          ids[i] = UNIT (self, ids[i])->partner;
        }
      g_ptr_array_add (names_of_runs, names);
      g_ptr_array_add (matching->entries_of_runs, ids);
    }

  /* The matcher goes before the entries come, since each is about as large as a run. */
  n_entries = self->entries->len;
  matching->n_moved = self->n_moved;
  matching->names = g_steal_pointer (&self->names);
  fireside_matcher_free (self);

  g_array_set_size (matching->entries, n_entries);
  for (guint run = 0; run < profiles->len; run++)
    describe_entries (matching, profiles->pdata[run], matching->entries_of_runs->pdata[run],
                      names_of_runs->pdata[run]);
}
