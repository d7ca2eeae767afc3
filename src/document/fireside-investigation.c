/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "document/fireside-investigation.h"

#include "document/fireside-public-variant.h"
#include "formats/saved/fireside-saved-writer.h"
#include "views/fireside-view-state-variant.h"

static const char *const side_words[] = {
  [FIRESIDE_SIDE_BASE] = "base",
  [FIRESIDE_SIDE_NEW] = "new",
  [FIRESIDE_SIDE_NEITHER] = "neither",
};

gboolean
fireside_is_name_of_saved_file (const char *name)
{
  const char *dot = strrchr (name, '.');

  return dot != NULL && g_ascii_strcasecmp (dot + 1, FIRESIDE_SAVED_EXTENSION) == 0;
}

/* Turns the machine's byte order into the stored one, or back. */
static GVariant *
turn_bytes (GVariant *variant)
{
  return G_BYTE_ORDER == G_LITTLE_ENDIAN ? g_variant_ref (variant) : g_variant_byteswap (variant);
}

GBytes *
fireside_store_variant (GVariant *variant)
{
  g_autoptr (GVariant) own = g_variant_ref_sink (variant);
  g_autoptr (GVariant) stored = turn_bytes (own);

  return g_variant_get_data_as_bytes (stored);
}

GVariant *
fireside_load_variant (GBytes *bytes)
{
  g_autoptr (GVariant) stored =
      g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE_VARDICT, bytes, FALSE));

  /* Only in normal form can a few bytes not stand for a great many items. */
  return g_variant_is_normal_form (stored) ? turn_bytes (stored) : NULL;
}

static GPtrArray *
list_profiles (const FiresideRunList *run_list)
{
  GPtrArray *profiles = g_ptr_array_new ();

  for (guint i = 0; i < run_list->members->len; i++)
    g_ptr_array_add (profiles, fireside_run_list_get (run_list, i)->profile);
  return profiles;
}

GBytes *
fireside_investigation_write (const FiresideRunList *run_list,
                              const FiresideViewState *state,
                              gboolean keeps_private)
{
  g_autoptr (FiresideViewState) own = fireside_view_state_copy (state);
  GVariantDict dict = G_VARIANT_DICT_INIT (NULL);
  g_autoptr (GPtrArray) profiles = list_profiles (run_list);
  g_autoptr (GVariant) whole = NULL;
  GVariantBuilder runs;

  g_variant_builder_init (&runs, G_VARIANT_TYPE ("a(ss)"));
  for (guint i = 0; i < run_list->members->len; i++)
    {
      const FiresideListedRun *member = fireside_run_list_get (run_list, i);
      g_autofree char *name = g_utf8_make_valid (member->name, -1);

      g_variant_builder_add (&runs, "(ss)", name, side_words[member->side]);
    }
  g_variant_dict_insert (&dict, "runs", "a(ss)", &runs);
  if (run_list->alone != FIRESIDE_NONE)
    g_variant_dict_insert (&dict, "alone", "u", run_list->alone);

  /* The query gets its names from the list of runs. */
  g_clear_pointer (&own->query->names, g_strfreev);
  if (own->source_file != NULL && !keeps_private)
    {
      g_free (own->source_file);
      own->source_file = fireside_get_saved_place (state->source_file);
    }
  g_variant_dict_insert_value (&dict, "state", fireside_view_state_to_variant (own));
  whole = g_variant_ref_sink (g_variant_dict_end (&dict));
  return fireside_store_variant (keeps_private ? whole
                                               : fireside_make_variant_public (whole, profiles));
}

static FiresideSide
find_side (const char *word)
{
  for (guint i = 0; i < G_N_ELEMENTS (side_words); i++)
    if (g_str_equal (word, side_words[i]))
      return i;
  return FIRESIDE_SIDE_NEITHER;
}

/* Sides that could not be compared are passed over. */
static void
read_runs (FiresideRunList *run_list, GVariant *runs)
{
  guint count = run_list->members->len;
  g_autofree FiresideSide *sides = g_new (FiresideSide, count);
  gboolean is_taken[G_N_ELEMENTS (side_words)] = { FALSE };

  for (guint i = 0; i < count; i++)
    {
      const char *name, *side;

      g_variant_get_child (runs, i, "(&s&s)", &name, &side);
      fireside_run_list_rename (run_list, i, name);
      sides[i] = find_side (side);
      is_taken[sides[i]] = TRUE;
    }

  for (guint i = 0; is_taken[FIRESIDE_SIDE_BASE] && is_taken[FIRESIDE_SIDE_NEW] && i < count; i++)
    fireside_run_list_get (run_list, i)->side = sides[i];
}

FiresideViewState *
fireside_investigation_read (GBytes *bytes, FiresideRunList *run_list)
{
  g_autoptr (GVariant) variant = fireside_load_variant (bytes);
  g_autoptr (GVariant) runs = NULL;
  g_autoptr (GVariant) state = NULL;
  guint32 alone;

  if (variant == NULL || !g_variant_lookup (variant, "runs", "@a(ss)", &runs)
      || !g_variant_lookup (variant, "state", "@a{sv}", &state)
      || g_variant_n_children (runs) != run_list->members->len)
    return NULL;

  read_runs (run_list, runs);
  if (g_variant_lookup (variant, "alone", "u", &alone) && alone < run_list->members->len)
    run_list->alone = alone;
  return fireside_view_state_new_from_variant (state);
}

GBytes *
fireside_investigation_find (const FiresideRunList *run_list)
{
  const FiresideListedRun *first = fireside_run_list_get (run_list, 0);
  GBytes *bytes = fireside_profile_get_investigation (first->profile);

  for (guint i = 1; i < run_list->members->len; i++)
    if (fireside_run_list_get (run_list, i)->origin != first->origin
        || fireside_profile_get_investigation (fireside_run_list_get (run_list, i)->profile)
               != bytes)
      return NULL;
  return bytes;
}

GBytes *
fireside_investigation_save (const FiresideRunList *run_list,
                             const FiresideViewState *state,
                             gboolean keeps_private,
                             GCancellable *cancellable,
                             GError **error)
{
  g_autoptr (GBytes) investigation = fireside_investigation_write (run_list, state, keeps_private);
  g_autoptr (GPtrArray) profiles = list_profiles (run_list);

  return fireside_save_runs (profiles, investigation, keeps_private, cancellable, error);
}
