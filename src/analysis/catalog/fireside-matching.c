/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/catalog/fireside-matching.h"

#include "analysis/catalog/fireside-match-key.h"
#include "analysis/catalog/fireside-matcher.h"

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
  FiresideMatcher *matcher =
      fireside_matcher_new ((FiresideProfile *const *) profiles->pdata, profiles->len,
                            matching->names, matching->merges_templates);
  guint n_entries;

  for (guint run = 0; run < profiles->len; run++)
    {
      guint32 *names;

      g_ptr_array_add (matching->entries_of_runs,
                       fireside_matcher_add_run (matcher, profiles->pdata[run],
                                                 run + 1 == profiles->len, &names));
      g_ptr_array_add (names_of_runs, names);
    }

  /* The matcher goes before the entries come, since each is about as large as a run. */
  n_entries = fireside_matcher_get_n_entries (matcher);
  matching->n_moved = fireside_matcher_get_n_moved (matcher);
  fireside_matcher_free (matcher);

  g_array_set_size (matching->entries, n_entries);
  for (guint run = 0; run < profiles->len; run++)
    describe_entries (matching, profiles->pdata[run], matching->entries_of_runs->pdata[run],
                      names_of_runs->pdata[run]);
}
