/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A path becomes the name of its file. Two things may then be put where its folders were:
 *
 *   /usr/lib/python3/re.py      /[system]/re.py                  the folders told its owner
 *   /home/me/net/util.py        /dir1/dir2/dir3/~3fa/util.py     the run has another util.py
 *   /home/me/db/util.py         /dir1/dir2/dir4/~7bd/util.py
 *
 * Folders are numbered by their names, alike in all runs. Paths thus agree in as many of their last
 * parts as they did before, which is how the files of two runs are matched. The mark of the
 * last folder does that for runs that were not saved together. */

#include "formats/saved/fireside-saved-privacy.h"

#include <glib/gi18n.h>

#include "analysis/catalog/fireside-ownership.h"
#include "base/fireside-string-pool.h"
#include "model/fireside-path.h"
#include "model/fireside-tracks.h"

/* A host has no form of its own, so it is known by the key before it, or as an IPv4 address. A
 * plain number, as in "node=3", names none. */
#define HOST_KEY "(?:host|(?<![a-z])(?:node|server|peer|pod|instance|machine|remote|ip))"
#define OCTET "(?:25[0-5]|2[0-4]\\d|1?\\d?\\d)"
#define HOST_PATTERN                                                                               \
  HOST_KEY "(?:[._-]?(?:name|addr|address|ip))?=\\K(?!\\d+(?![\\w.:-]))[\\w.:@%\\[\\]-]+"          \
           "|(?<![\\w.])(?:" OCTET "\\.){3}" OCTET "(?!\\w|\\.\\w)"

struct _FiresidePrivacy
{
  FiresideStringPool *folders;
  FiresideStringPool *hosts;
  GRegex *host_pattern;
  GHashTable *ambiguous; /* the keys of public texts that stand for several texts of one run */
};

/* While one run is surveyed, this has the text that each key was first seen for. */
typedef struct
{
  FiresidePrivacy *privacy;
  GHashTable *originals;
  GHashTable *seen[FIRESIDE_N_TEXT_ROLES]; /* by address */
} Survey;

static char *
remove_folders_from_lines (const char *text)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);

  for (guint i = 0; lines[i] != NULL; i++)
    {
      g_autofree char *line = lines[i];

      lines[i] = fireside_remove_folders (line);
    }
  return g_strjoinv ("\n", lines);
}

static gboolean
number_host_cb (const GMatchInfo *match, GString *result, gpointer hosts)
{
  g_autofree char *host = g_match_info_fetch (match, 0);

  g_string_append_printf (result, "host%u",
                          fireside_string_pool_add (hosts, fireside_span (host)) + 1);
  return FALSE;
}

static char *
make_public (FiresidePrivacy *self, const char *text, FiresideTextRole role)
{
  if (role == FIRESIDE_TEXT_PROSE || role == FIRESIDE_TEXT_NAME)
    {
      g_autofree char *rest = remove_folders_from_lines (text);

      return g_regex_replace_eval (self->host_pattern, rest, -1, 0, 0, number_host_cb, self->hosts,
                                   NULL)
                 ?: g_strdup ("…");
    }

  /* Node's own modules have names such as "node:internal/fs/utils", which are in no folder. */
  return role == FIRESIDE_TEXT_VERBATIM || g_str_has_prefix (text, "node:")
             ? g_strdup (text)
             : fireside_path_get_label (text);
}

static char *
make_text_key (const char *public, FiresideTextRole role)
{
  return g_strdup_printf ("%u\n%s", role, public);
}

/* Filters, pairings and notes go by the names of functions, so names that differed must differ. */
static char *
make_name_key (const char *public)
{
  return g_strconcat ("name\n", public, NULL);
}

/* Takes @key. */
static void
survey_key (Survey *self, char *key, const char *original)
{
  const char *first = g_hash_table_lookup (self->originals, key);

  if (first == NULL)
    g_hash_table_insert (self->originals, key, (gpointer) original);
  else if (!g_str_equal (first, original))
    g_hash_table_add (self->privacy->ambiguous, key);
  else
    g_free (key);
}

static void
survey_table (Survey *self, FiresideSavedTable table, gconstpointer rows, guint n_rows)
{
  const FiresideSavedLayout *layout = fireside_saved_get_layout (table);

  for (const FiresideField *field = layout->fields; field < layout->fields + layout->n_fields;
       field++)
    for (gsize i = 0;
         field->type == FIRESIDE_FIELD_TEXT && field->detail >= FIRESIDE_TEXT_NAME && i < n_rows;
         i++)
      {
        const char *text =
            G_STRUCT_MEMBER (const char *, rows, i * layout->row_size + field->offset);
        g_autofree char *public = NULL;

        if (text == NULL || !g_hash_table_add (self->seen[field->detail], (gpointer) text))
          continue;
        public = make_public (self->privacy, text, field->detail);
        survey_key (self, make_text_key (public, field->detail), text);
      }
}

static void
survey_run (FiresidePrivacy *privacy, FiresideProfile *profile)
{
  Survey self = { privacy, g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL) };
  const FiresideTracks *tracks = fireside_profile_get_tracks (profile);
  guint n_functions, n_rows;
  const FiresideFunction *functions = fireside_profile_get_functions (profile, &n_functions);
  gconstpointer rows;

  for (guint role = 0; role < FIRESIDE_N_TEXT_ROLES; role++)
    self.seen[role] = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < n_functions; i++)
    {
      g_autofree char *public = fireside_function_get_public_name (&functions[i]);

      if (!g_str_equal (public, functions[i].name))
        survey_key (&self, make_name_key (public), functions[i].name);
    }

  /* Most names stay as they are, and matter only if another has become the same. */
  for (guint i = 0, n_changed = g_hash_table_size (self.originals);
       n_changed > 0 && i < n_functions; i++)
    {
      g_autofree char *key = make_name_key (functions[i].name);

      if (g_hash_table_contains (self.originals, key))
        survey_key (&self, g_steal_pointer (&key), functions[i].name);
    }

  survey_table (&self, FIRESIDE_SAVED_FUNCTIONS, functions, n_functions);
  rows = fireside_profile_get_locations (profile, &n_rows);
  survey_table (&self, FIRESIDE_SAVED_LOCATIONS, rows, n_rows);
  rows = fireside_profile_get_members (profile, &n_rows);
  survey_table (&self, FIRESIDE_SAVED_MEMBERS, rows, n_rows);
  rows = fireside_profile_get_threads (profile, &n_rows);
  survey_table (&self, FIRESIDE_SAVED_THREADS, rows, n_rows);
  if (tracks != NULL)
    {
      survey_table (&self, FIRESIDE_SAVED_MARKERS, tracks->markers->data, tracks->markers->len);
      survey_table (&self, FIRESIDE_SAVED_COUNTERS, tracks->counters->data, tracks->counters->len);
    }

  for (guint role = 0; role < FIRESIDE_N_TEXT_ROLES; role++)
    g_hash_table_unref (self.seen[role]);
  g_hash_table_unref (self.originals);
}

/* Folders are numbered when first met. Meeting those in the names of functions and threads first
 * makes these names the same for each caller, so that an investigation can refer to them. */
static void
number_folders (FiresidePrivacy *self, FiresideProfile *profile)
{
  guint n_functions, n_threads;
  const FiresideFunction *functions = fireside_profile_get_functions (profile, &n_functions);
  const FiresideThread *threads = fireside_profile_get_threads (profile, &n_threads);

  for (guint i = 0; i < n_functions; i++)
    g_free (fireside_privacy_get_name (self, &functions[i]));
  for (guint i = 0; i < n_threads; i++)
    {
      g_free (fireside_privacy_get_text (self, threads[i].name ?: "", FIRESIDE_TEXT_NAME));
      g_free (fireside_privacy_get_text (self, threads[i].labels ?: "", FIRESIDE_TEXT_NAME));
    }
}

FiresidePrivacy *
fireside_privacy_new (GPtrArray *profiles)
{
  FiresidePrivacy *self = g_new0 (FiresidePrivacy, 1);

  self->folders = fireside_string_pool_new ();
  self->hosts = fireside_string_pool_new ();
  self->host_pattern = g_regex_new (HOST_PATTERN, G_REGEX_CASELESS, 0, NULL);
  self->ambiguous = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < profiles->len; i++)
    survey_run (self, profiles->pdata[i]);
  for (guint i = 0; i < profiles->len && g_hash_table_size (self->ambiguous) > 0; i++)
    number_folders (self, profiles->pdata[i]);
  return self;
}

void
fireside_privacy_free (FiresidePrivacy *self)
{
  fireside_string_pool_free (self->folders);
  fireside_string_pool_free (self->hosts);
  g_regex_unref (self->host_pattern);
  g_hash_table_unref (self->ambiguous);
  g_free (self);
}

static const char *
find_owner_folder (const FiresideFunction *original, const FiresideFunction *public)
{
  /* Any folder keeps a user's file such as "<internal:x>" from looking like the system's. */
  static const char *const folders[FIRESIDE_N_OWNERS] = {
    [FIRESIDE_OWNER_USER] = "/[user]/",
    [FIRESIDE_OWNER_PACKAGE] = FIRESIDE_PACKAGE_FOLDER,
    [FIRESIDE_OWNER_SYSTEM] = FIRESIDE_SYSTEM_FOLDER,
  };
  FiresideOwner owner = fireside_get_owner (original);

  return owner != fireside_get_owner (public) ? folders[owner] : NULL;
}

/* Returns @public with stand-ins at the word where it first differs from @original. */
static char *
add_stand_ins (FiresidePrivacy *self,
               const char *original,
               const char *public,
               const char *owner_folder,
               const char *key)
{
  gboolean is_ambiguous = g_hash_table_contains (self->ambiguous, key);
  gsize start = 0;
  g_autofree char *mark = NULL;
  FiresideSpan removed, folder;
  GString *result;

  if ((owner_folder == NULL && !is_ambiguous) || g_str_equal (original, public))
    return g_strdup (public);

  while (original[start] == public[start])
    start++;
  while (start > 0 && strchr (" \n([{<\"'`@=:,", public[start - 1]) == NULL)
    start--;

  result = g_string_append (g_string_new_len (public, (gssize) start), owner_folder ?: "/");
  mark = is_ambiguous && start == 0 ? fireside_path_get_folder_mark (original) : NULL;
  removed = fireside_span (original + start);
  fireside_span_strip_suffix (&removed, public + start);
  while (is_ambiguous && removed.length > 0)
    {
      fireside_span_next (&removed, memchr (removed.data, '/', removed.length) != NULL ? '/' : '\\',
                          &folder);
      g_string_append_printf (result, "dir%u/",
                              fireside_string_pool_add (self->folders, folder) + 1);
    }
  g_string_append (result, mark ?: "");
  return g_string_free (g_string_append (result, public + start), FALSE);
}

char *
fireside_privacy_get_text (FiresidePrivacy *self, const char *text, FiresideTextRole role)
{
  g_autofree char *public = make_public (self, text, role);
  g_autofree char *key = NULL;
  FiresideFunction before = { "f" }, after = { "f" };

  if (role < FIRESIDE_TEXT_NAME)
    return g_steal_pointer (&public);

  if (role != FIRESIDE_TEXT_NAME)
    {
      *(role == FIRESIDE_TEXT_FILE ? &before.file : &before.module) = text;
      *(role == FIRESIDE_TEXT_FILE ? &after.file : &after.module) = public;
    }
  key = make_text_key (public, role);
  return add_stand_ins (self, text, public, find_owner_folder (&before, &after), key);
}

char *
fireside_privacy_get_name (FiresidePrivacy *self, const FiresideFunction *function)
{
  g_autofree char *public = fireside_function_get_public_name (function);
  g_autofree char *key = NULL;
  FiresideFunction after = *function;

  if (g_str_equal (public, function->name))
    return g_steal_pointer (&public);

  after.name = public;
  key = make_name_key (public);
  return add_stand_ins (self, function->name, public, find_owner_folder (function, &after), key);
}

/* A header can hold anything, so a fact stays only if it is known to be harmless. */
char *
fireside_privacy_get_fact (FiresideProfile *profile, const FiresideFact *fact)
{
  static const char *const harmless[] = { "Event",    "Kernel",     "Processor",
                                          "Recorded", "Written by", "perf version" };
  const FiresideMetric *metric = fireside_profile_find_metric (profile, fact->label);
  FiresideSpan rest = fireside_span (fact->value);
  double number;

  for (guint i = 0; i < G_N_ELEMENTS (harmless); i++)
    if (g_str_equal (fact->label, harmless[i]) || g_str_equal (fact->label, _ (harmless[i])))
      return g_strdup (fact->value);

  /* The formula of a derived metric stays too, and so does a figure with its unit. */
  if ((metric != NULL && metric->is_derived)
      || (fireside_span_to_double (fireside_span_take_word (&rest), &number)
          && fireside_span_trim (rest).length <= strlen ("MiB")))
    return g_strdup (fact->value);

  /* These few words of a command decide whether a comparison judges the elapsed time. */
  return fireside_find_watch_words (fact->value);
}
