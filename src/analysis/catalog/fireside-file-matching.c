/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A file is known by each of its endings: "util.py", "net/util.py", "old/net/util.py". The files of
 * a new run claim known ones by their longest endings first, so that /new/net/util.py becomes
 * /old/net/util.py before /new/db/util.py can take it for its name alone.
 *
 * A saved file has only a mark for the last folder, so "~3fa/util.py" is one more ending, which is
 * tried just before the name. */

#include "analysis/catalog/fireside-file-matching.h"

#include <string.h>

#include "model/fireside-path.h"

/* No two files of a program agree in more folders than this and yet differ. */
#define MAX_PARTS 16

struct _FiresideFileMatcher
{
  GHashTable *by_ending; /* the latest file that has each ending */
  GHashTable *by_whole;  /* the same for whole paths, which may be the ending of another file */
  GHashTable *by_path;   /* for the latest run, by the address of the path */
  GArray *latest_runs;   /* the latest run that has each file */
  guint n_runs;
};

typedef struct
{
  const char *path;
  char *stem;   /* the path without a URL's query */
  char *marked; /* the mark of its folder and its name, or NULL */
} File;

FiresideFileMatcher *
fireside_file_matcher_new (void)
{
  FiresideFileMatcher *self = g_new0 (FiresideFileMatcher, 1);

  self->by_ending = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->by_whole = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->by_path = g_hash_table_new (NULL, NULL);
  self->latest_runs = g_array_new (FALSE, FALSE, sizeof (guint));
  return self;
}

void
fireside_file_matcher_free (FiresideFileMatcher *self)
{
  g_hash_table_unref (self->by_ending);
  g_hash_table_unref (self->by_whole);
  g_hash_table_unref (self->by_path);
  g_array_unref (self->latest_runs);
  g_free (self);
}

/* Returns the last @n_parts of the file's path, or NULL if it has fewer. MAX_PARTS gives all of
 * it. */
static const char *
get_ending (const File *file, guint n_parts)
{
  if (n_parts == MAX_PARTS)
    return file->path;

  for (const char *at = file->stem + strlen (file->stem); at > file->stem; at--)
    if ((at[-1] == '/' || at[-1] == '\\') && --n_parts == 0)
      return at;
  return n_parts == 1 ? file->stem : NULL;
}

static void
clear_file (gpointer data)
{
  g_free (((File *) data)->stem);
  g_free (((File *) data)->marked);
}

static File
make_file (const char *path)
{
  File file = { path, g_strndup (path, strcspn (path, "?")) };
  g_autofree char *mark = fireside_path_get_folder_mark (path);

  if (mark != NULL)
    file.marked = g_strconcat (mark, get_ending (&file, 1), NULL);
  return file;
}

static GArray *
list_files (FiresideProfile *profile)
{
  guint n_functions;
  const FiresideFunction *functions = fireside_profile_get_functions (profile, &n_functions);
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  GArray *files = g_array_new (FALSE, FALSE, sizeof (File));

  g_array_set_clear_func (files, clear_file);
  for (guint i = 0; i < n_functions; i++)
    {
      const char *path = functions[i].file;

      if (path != NULL && g_hash_table_add (seen, (gpointer) path))
        {
          File file = make_file (path);

          g_array_append_val (files, file);
        }
    }
  return files;
}

static void
claim (FiresideFileMatcher *self, const File *file, guint number)
{
  g_array_index (self->latest_runs, guint, number) = self->n_runs;
  g_hash_table_insert (self->by_path, (gpointer) file->path, GUINT_TO_POINTER (number));
}

static void
claim_by (FiresideFileMatcher *self, GHashTable *known, const File *file, const char *ending)
{
  gpointer number;

  if (ending != NULL && !g_hash_table_contains (self->by_path, file->path)
      && g_hash_table_lookup_extended (known, ending, NULL, &number)
      && g_array_index (self->latest_runs, guint, GPOINTER_TO_UINT (number)) != self->n_runs)
    claim (self, file, GPOINTER_TO_UINT (number));
}

static void
remember (FiresideFileMatcher *self, const File *file)
{
  if (!g_hash_table_contains (self->by_path, file->path))
    claim (self, file, g_array_set_size (self->latest_runs, self->latest_runs->len + 1)->len - 1);

  for (guint n_parts = 1; n_parts <= MAX_PARTS; n_parts++)
    if (get_ending (file, n_parts) != NULL)
      g_hash_table_insert (self->by_ending, g_strdup (get_ending (file, n_parts)),
                           g_hash_table_lookup (self->by_path, file->path));
  g_hash_table_insert (self->by_whole, g_strdup (file->path),
                       g_hash_table_lookup (self->by_path, file->path));
  if (file->marked != NULL)
    g_hash_table_insert (self->by_ending, g_strdup (file->marked),
                         g_hash_table_lookup (self->by_path, file->path));
}

void
fireside_file_matcher_add_run (FiresideFileMatcher *self, FiresideProfile *profile)
{
  g_autoptr (GArray) files = list_files (profile);

  self->n_runs++;
  g_hash_table_remove_all (self->by_path);

  for (guint i = 0; i < files->len; i++)
    claim_by (self, self->by_whole, &g_array_index (files, File, i),
              g_array_index (files, File, i).path);
  for (guint n_parts = MAX_PARTS; n_parts > 0; n_parts--)
    {
      const File *all = (const File *) (gpointer) files->data;

      for (guint i = 0; n_parts == 1 && i < files->len; i++)
        claim_by (self, self->by_ending, &all[i], all[i].marked);
      for (guint i = 0; i < files->len; i++)
        claim_by (self, self->by_ending, &all[i], get_ending (&all[i], n_parts));
    }
  for (guint i = 0; i < files->len; i++)
    remember (self, &g_array_index (files, File, i));
}

guint32
fireside_file_matcher_get (FiresideFileMatcher *self, const FiresideFunction *function)
{
  return function->file != NULL
             ? GPOINTER_TO_UINT (g_hash_table_lookup (self->by_path, function->file))
             : FIRESIDE_NONE;
}
