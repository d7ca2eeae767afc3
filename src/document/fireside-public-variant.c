/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "document/fireside-public-variant.h"

#include "analysis/tree/fireside-named-stack.h"
#include "formats/saved/fireside-saved-privacy.h"
#include "formats/saved/fireside-saved-writer.h"

#define PIN G_VARIANT_TYPE ("(" FIRESIDE_NAMED_STACK_FORMAT FIRESIDE_NAMED_STACK_FORMAT "s)")
#define NOTE_OF_PIN 2

/* Takes @public. */
static void
add_change (GHashTable *changes, const char *text, char *public)
{
  if (g_str_equal (text, public))
    g_free (public);
  else
    g_hash_table_insert (changes, g_strdup (text), public);
}

static void
add_place (GHashTable *changes, const char *path)
{
  if (path != NULL)
    add_change (changes, fireside_path_get_name (path), fireside_get_saved_place (path));
}

/* A filter names a thread, or one of its labels. */
static void
add_thread (GHashTable *changes, FiresidePrivacy *privacy, const FiresideThread *thread)
{
  g_autofree char *public =
      fireside_privacy_get_text (privacy, thread->labels ?: "", FIRESIDE_TEXT_NAME);
  g_auto (GStrv) labels = g_strsplit (thread->labels ?: "", "\n", -1);
  g_auto (GStrv) public_labels = g_strsplit (public, "\n", -1);

  for (guint i = 0; labels[i] != NULL && public_labels[i] != NULL; i++)
    add_change (changes, labels[i], g_strdup (public_labels[i]));
  if (thread->name != NULL)
    add_change (changes, thread->name,
                fireside_privacy_get_text (privacy, thread->name, FIRESIDE_TEXT_NAME));
}

/* Returns what each text of the runs becomes, if that is another. */
static GHashTable *
list_changes (GPtrArray *profiles)
{
  g_autoptr (FiresidePrivacy) privacy = fireside_privacy_new (profiles);
  GHashTable *changes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);

  for (guint run = 0; run < profiles->len; run++)
    {
      guint n_functions, n_threads;
      const FiresideFunction *functions =
          fireside_profile_get_functions (profiles->pdata[run], &n_functions);
      const FiresideThread *threads =
          fireside_profile_get_threads (profiles->pdata[run], &n_threads);

      for (guint i = 0; i < n_functions; i++)
        {
          add_change (changes, functions[i].name,
                      fireside_privacy_get_name (privacy, &functions[i]));
          add_place (changes, functions[i].module);
          add_place (changes, functions[i].file);
        }
      for (guint i = 0; i < n_threads; i++)
        add_thread (changes, privacy, &threads[i]);
    }
  return changes;
}

static char *
change_word (GHashTable *changes, const char *text)
{
  const char *known = g_hash_table_lookup (changes, text);

  return known != NULL ? g_strdup (known) : fireside_remove_folders (text);
}

/* A pairing is two names in one text, either of which may hold an equals sign too. */
static char *
change_text (GHashTable *changes, const char *text)
{
  for (const char *sign = strchr (text, '='); sign != NULL; sign = strchr (sign + 1, '='))
    {
      g_autofree char *first = g_strndup (text, (gsize) (sign - text));

      if (g_hash_table_contains (changes, first) || g_hash_table_contains (changes, sign + 1))
        {
          g_autofree char *old_name = change_word (changes, first);
          g_autofree char *new_name = change_word (changes, sign + 1);

          return g_strjoin ("=", old_name, new_name, NULL);
        }
    }
  return change_word (changes, text);
}

/* The depth is that of the types which Fireside writes, whatever the input. */
static GVariant *
change_variant (GHashTable *changes, GVariant *variant) /* NOLINT(misc-no-recursion) */
{
  GVariantBuilder builder;

  if (g_variant_is_of_type (variant, G_VARIANT_TYPE_STRING))
    return g_variant_new_take_string (change_text (changes, g_variant_get_string (variant, NULL)));

  g_variant_builder_init (&builder, g_variant_get_type (variant));
  for (gsize i = 0; i < g_variant_n_children (variant); i++)
    {
      g_autoptr (GVariant) child = g_variant_get_child_value (variant, i);
      gboolean changes_it = g_variant_is_of_type (child, G_VARIANT_TYPE_STRING)
                                ? !(i == NOTE_OF_PIN && g_variant_is_of_type (variant, PIN))
                                : g_variant_is_container (child);

      g_variant_builder_add_value (&builder, changes_it ? change_variant (changes, child) : child);
    }
  return g_variant_builder_end (&builder);
}

GVariant *
fireside_make_variant_public (GVariant *variant, GPtrArray *profiles)
{
  g_autoptr (GHashTable) changes = list_changes (profiles);

  return change_variant (changes, variant);
}
