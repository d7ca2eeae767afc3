/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/query/fireside-run-names.h"

#include "base/fireside-span.h"

static gboolean
is_separator (char c)
{
  return c == '-' || c == '_' || c == '.' || c == ' ' || c == '/';
}

static char
get_byte (FiresideSpan name, gsize position, gboolean from_end)
{
  return name.data[from_end ? name.length - 1 - position : position];
}

/* Takes the whole words that all names share off one end, leaving each at least one byte. */
static void
trim_shared_words (FiresideSpan *names, guint count, gboolean from_end)
{
  gsize shared = 0;
  gboolean is_same = TRUE;

  for (gsize position = 0; is_same; position++)
    {
      for (guint i = 0; is_same && i < count; i++)
        is_same =
            position + 1 < names[i].length
            && get_byte (names[i], position, from_end) == get_byte (names[0], position, from_end);

      /* The dots of "v1.2" are not between words. */
      if (is_same && is_separator (get_byte (names[0], position, from_end))
          && !(position > 0 && get_byte (names[0], position, from_end) == '.'
               && g_ascii_isdigit (get_byte (names[0], position - 1, from_end))))
        shared = position + 1;
    }

  for (guint i = 0; i < count; i++)
    {
      names[i].data += from_end ? 0 : shared;
      names[i].length -= shared;
    }
}

static gboolean
starts_with_word (FiresideSpan name, FiresideSpan word)
{
  return memcmp (name.data, word.data, word.length) == 0 && name.data[word.length] == '.';
}

/* Neither "2" and "1", nor "data.old" and "data", would read as the names of runs. */
static gboolean
are_words (const FiresideSpan *names, guint count)
{
  double number;

  for (guint i = 0; i < count; i++)
    if (fireside_span_to_double (names[i], &number)
        || (names[i].length > names[count - 1].length
            && starts_with_word (names[i], names[count - 1]))
        || (names[i].length > names[0].length && starts_with_word (names[i], names[0])))
      return FALSE;
  return TRUE;
}

GStrv
fireside_tell_names_apart (GPtrArray *texts, gboolean are_file_names)
{
  guint count = texts->len;
  g_autofree FiresideSpan *names = g_new (FiresideSpan, count);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  gboolean all_differ = TRUE;
  GStrv result = g_new0 (char *, count + 1);

  for (guint i = 0; i < count; i++)
    {
      names[i] = fireside_span (texts->pdata[i]);
      all_differ &= g_hash_table_add (seen, texts->pdata[i]);
    }

  for (int from_end = TRUE; count > 1 && are_file_names && all_differ && from_end >= FALSE;
       from_end--)
    {
      g_autofree FiresideSpan *shorter = g_memdup2 (names, count * sizeof *names);

      trim_shared_words (shorter, count, from_end);
      if (are_words (shorter, count))
        memcpy (names, shorter, count * sizeof *names);
    }

  for (guint i = 0; i < count; i++)
    result[i] = all_differ ? fireside_span_dup (names[i])
                           : g_strdup_printf ("%s #%u", names[i].data, i + 1);
  return result;
}

GStrv
fireside_name_runs (GPtrArray *profiles)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  gboolean are_file_names = TRUE;

  for (guint i = 0; i < profiles->len; i++)
    {
      const char *name = fireside_profile_get_name (profiles->pdata[i]);

      g_ptr_array_add (names, (gpointer) name);
      are_file_names &= g_str_equal (name, fireside_profile_get_file_name (profiles->pdata[i]));
    }
  return fireside_tell_names_apart (names, are_file_names);
}
