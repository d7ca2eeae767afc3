/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Runs are matched one after another, each against the entries that those before it have made.
 *
 * The functions of a run are first summed into *units*: the clones of one function, which share a
 * key and a position. Units and entries of one key (name, module, file and signature) form a
 * *family*. Where a family has one unit and one entry they match, and where it has more they are
 * namesakes, which fireside-namesakes.c pairs. A unit that is left over matches across modules and
 * files, if no run has two of its name. */

#include "analysis/catalog/fireside-matcher.h"

#include "analysis/catalog/fireside-match-key.h"
#include "analysis/catalog/fireside-matcher-private.h"
#include "analysis/catalog/fireside-namesakes.h"

typedef struct
{
  guint32 file;
  FiresideLandmark landmark;
} Landmark;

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

  /* Each module has stubs of its own, so one follows only a module that was renamed. */
  if (key->module != old_key->module && key->module < self->n_old_texts
      && fireside_span_has_suffix (fireside_string_pool_get (self->names, key->name), "@plt"))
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
  self->n_old_texts = fireside_string_pool_get_count (self->texts);

  units = fireside_matcher_make_units (self, profile);
  pair_within_families (self, profile, units);
  for (guint32 id = 0; id < self->units->len; id++)
    if (UNIT (self, id)->merged_into == FIRESIDE_NONE)
      settle_unit (self, UNIT (self, id));
  return units;
}

guint32 *
fireside_matcher_add_run (FiresideMatcher *self,
                          FiresideProfile *run,
                          gboolean is_last,
                          guint32 **names)
{
  guint32 *ids = match_run (self, run);
  guint n_functions;

  if (!is_last)
    remember_neighbours (self, run, ids);

  fireside_profile_get_functions (run, &n_functions);
  if (names != NULL)
    *names = g_new (guint32, n_functions);
  for (guint i = 0; i < n_functions; i++)
    {
      if (names != NULL)
        (*names)[i] = UNIT (self, ids[i])->name;
      ids[i] = UNIT (self, ids[i])->partner;
    }
  return ids;
}

guint
fireside_matcher_get_n_entries (FiresideMatcher *self)
{
  return self->entries->len;
}

guint
fireside_matcher_get_n_moved (FiresideMatcher *self)
{
  return self->n_moved;
}

FiresideMatcher *
fireside_matcher_new (FiresideProfile *const *runs,
                      guint n_runs,
                      FiresideStringPool *names,
                      gboolean merges_templates)
{
  FiresideMatcher *self = g_new (FiresideMatcher, 1);

  *self = (FiresideMatcher){
    .names = names,
    .texts = fireside_string_pool_new (),
    .module_keys = g_hash_table_new (NULL, NULL),
    .files = fireside_file_matcher_new (),
    .scratch = g_string_new (NULL),
    .traits = find_common_traits (runs, n_runs),
    .merges_templates = merges_templates,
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

void
fireside_matcher_free (FiresideMatcher *self)
{
  fireside_index_clear (&self->family_index);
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
