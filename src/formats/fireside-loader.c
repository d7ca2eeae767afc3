/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Workers read the files in any order, and leave each result in its item. Results are handed on in
 * the order of the items, by whichever worker finds the next one ready. A worker does not start on
 * an item that is far ahead of that, so few results wait.
 *
 * An archive has to hand on its members while it is read, so its worker first waits for its turn.
 */

#include "formats/fireside-loader.h"

#include <glib/gi18n.h>

#include "base/fireside-workers.h"
#include "formats/fireside-unsupported.h"
#include "model/fireside-path.h"

#define WAITING_PER_THREAD 4

typedef struct
{
  GFile *file;
  char *name;
  char *path;
  goffset size;
  gboolean is_in_folder;

  gboolean is_read;
  GPtrArray *runs; /* NULL for an archive too */
  GError *failure;
} Item;

typedef struct
{
  FiresideLoadOptions options;
  FiresideRunsFunc func;
  gpointer data;
  GCancellable *cancellable;
  GArray *items;
  gboolean has_several; /* there is more than one file, or a folder */

  GMutex lock;
  GCond changed;
  guint next; /* the item whose turn it is */
  gboolean is_handing_on;
  gboolean has_failed;

  /* These belong to the worker whose turn it is. */
  GError *error;
  guint n_loaded;
  GHashTable *kinds;    /* of the names of the files that were loaded */
  GPtrArray *strangers; /* in turn the path of a file that is no profile, and why not */
} Loader;

typedef struct
{
  Loader *loader;
  guint index;
} Turn;

static gboolean
check_count (guint count, GError **error)
{
  if (count <= FIRESIDE_MAX_FILES)
    return TRUE;

  g_set_error_literal (error, FIRESIDE_ERROR, FIRESIDE_ERROR_LIMIT,
                       _ ("There are more files than the limit of 100,000"));
  return FALSE;
}

/* Returns what the names of like files share: the extension, or where that says little, all but
 * the digits. */
static char *
get_kind (const char *path)
{
  static const char *const common[] = { ".txt",  ".json", ".log", ".csv", ".xml",
                                        ".html", ".svg",  ".out", ".gz",  NULL };
  const char *name = fireside_path_get_name (path);
  const char *extension = strrchr (name, '.');
  GString *kind = g_string_new (NULL);

  for (const char *at = extension != NULL && g_ascii_isalpha (extension[1])
                                && !g_strv_contains (common, extension)
                            ? extension
                            : name;
       *at != '\0'; at++)
    if (!g_ascii_isdigit (*at))
      g_string_append_c (kind, *at);
  return g_string_free (kind, FALSE);
}

static gboolean
pass_over (Loader *self, const char *path, const char *cause, GError **error)
{
  if (self->options.skipped == NULL)
    {
      g_set_error (error, FIRESIDE_ERROR, FIRESIDE_ERROR_ONE_OF_MANY, "%s: %s", path, cause);
      return FALSE;
    }

  g_ptr_array_add (self->options.skipped, g_strdup_printf (_ ("%s was left out: %s"),
                                                           fireside_path_get_name (path), cause));
  return TRUE;
}

/* Deals with one of several files. Only one that was not asked for by name may be a stranger. */
static gboolean
take (Loader *self,
      const char *path,
      GPtrArray *runs,
      const GError *failure,
      gboolean may_be_stranger,
      GError **error)
{
  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return FALSE;

  if (runs != NULL)
    {
      g_hash_table_add (self->kinds, get_kind (path));
      return check_count (++self->n_loaded, error) && self->func (self->data, path, runs, error);
    }

  if (!may_be_stranger || !g_error_matches (failure, FIRESIDE_ERROR, FIRESIDE_ERROR_UNRECOGNIZED))
    return pass_over (self, path, failure->message, error);

  g_ptr_array_add (self->strangers, g_strdup (path));
  g_ptr_array_add (self->strangers, g_strdup (failure->message));
  return check_count (self->strangers->len / 2, error);
}

/* Blocks until the item at @index is fewer than @slack from its turn. Returns FALSE on a failure.
 */
static gboolean
wait_for_turn (Loader *self, guint index, guint slack)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  while (!self->has_failed && index >= self->next + slack)
    g_cond_wait (&self->changed, &self->lock);
  return !self->has_failed;
}

static gboolean
member_cb (gpointer data, const char *path, GPtrArray *runs, const GError *failure, GError **error)
{
  Turn *turn = data;

  /* The loader keeps its own error, and this one only stops the archive. */
  if (wait_for_turn (turn->loader, turn->index, 1)
      && take (turn->loader, path, runs, failure, TRUE, &turn->loader->error))
    return TRUE;

  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CANCELLED, "");
  return FALSE;
}

static void
hand_on (Loader *self, Item *item)
{
  g_autoptr (GPtrArray) runs = g_steal_pointer (&item->runs);

  if (self->error != NULL || (runs == NULL && item->failure == NULL))
    return;

  if (runs == NULL && !self->has_several)
    self->error = g_steal_pointer (&item->failure);
  else
    take (self, runs == NULL && item->is_in_folder ? item->name : item->path, runs, item->failure,
          item->is_in_folder, &self->error);
  if (self->items->len > 1 && self->options.progress != NULL)
    self->options.progress->done += item->size;
}

static void
finish_item (Loader *self, Item *item)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  item->is_read = TRUE;
  while (!self->is_handing_on && !self->has_failed && self->next < self->items->len
         && (item = &g_array_index (self->items, Item, self->next))->is_read)
    {
      self->is_handing_on = TRUE;
      g_mutex_unlock (&self->lock);
      hand_on (self, item);
      g_mutex_lock (&self->lock);

      self->is_handing_on = FALSE;
      self->has_failed = self->error != NULL;
      self->next++;
      g_cond_broadcast (&self->changed);
    }
}

static void
read_item_cb (gpointer data, guint index, guint worker)
{
  Loader *self = data;
  Item *item = &g_array_index (self->items, Item, index);
  FiresideLoadOptions options = self->options;
  guint n_threads = fireside_count_threads (&options);
  Turn turn = { self, index };

  if (!wait_for_turn (self, index, WAITING_PER_THREAD * n_threads))
    return;

  options.n_threads = MAX (n_threads / self->items->len, 1);
  options.progress = self->items->len == 1 ? options.progress : NULL;
  fireside_read_file (item->file, item->name, &options, &(FiresideSink){ member_cb, &turn },
                      &item->runs, self->cancellable, &item->failure);
  finish_item (self, item);
}

static void
clear_item (gpointer data)
{
  Item *item = data;

  g_object_unref (item->file);
  g_free (item->name);
  g_free (item->path);
  g_clear_pointer (&item->runs, g_ptr_array_unref);
  g_clear_error (&item->failure);
}

#define ATTRIBUTES                                                                                 \
  G_FILE_ATTRIBUTE_STANDARD_NAME "," G_FILE_ATTRIBUTE_STANDARD_TYPE                                \
                                 "," G_FILE_ATTRIBUTE_STANDARD_SIZE

/* Takes @file. */
static void
add_item (Loader *self, GFile *file, GFileInfo *info, gboolean is_in_folder)
{
  Item item = { file, fireside_get_file_name (file), g_file_get_parse_name (file),
                info != NULL ? g_file_info_get_size (info) : -1, is_in_folder };

  g_array_append_val (self->items, item);
}

static int
compare_items (gconstpointer a, gconstpointer b)
{
  return strverscmp (((const Item *) a)->name, ((const Item *) b)->name);
}

/* Adds the files in @folder itself that are not hidden, with "run-9" before "run-10". */
static gboolean
add_folder (Loader *self, GFile *folder, GError **error)
{
  g_autoptr (GFileEnumerator) children = NULL;
  g_autoptr (GFile) of_time = g_file_get_child (folder, "MULTI__TIME");
  const char *advice = fireside_explain_folder (folder);
  guint first = self->items->len;
  GFileInfo *info = NULL;

  if (advice != NULL)
    {
      g_set_error_literal (error, FIRESIDE_ERROR, FIRESIDE_ERROR_UNRECOGNIZED, advice);
      return FALSE;
    }

  /* With several counters, TAU writes a folder for each. */
  if (g_file_query_exists (of_time, NULL))
    folder = of_time;

  self->has_several = TRUE;
  children = g_file_enumerate_children (folder, ATTRIBUTES, G_FILE_QUERY_INFO_NONE,
                                        self->cancellable, error);
  do
    {
      if (info != NULL && g_file_info_get_file_type (info) == G_FILE_TYPE_REGULAR
          && *g_file_info_get_name (info) != '.')
        add_item (self, g_file_get_child (folder, g_file_info_get_name (info)), info, TRUE);
      if (children == NULL || !check_count (self->items->len, error)
          || !g_file_enumerator_iterate (children, &info, NULL, self->cancellable, error))
        return FALSE;
    }
  while (info != NULL);

  if (self->items->len > first)
    qsort (&g_array_index (self->items, Item, first), self->items->len - first, sizeof (Item),
           compare_items);
  return TRUE;
}

/* "perf record --threads" writes a folder in which "data" has the header. Its reader finds the
 * other files. */
static gboolean
add_recording (Loader *self, GFile *folder)
{
  g_autoptr (GFile) records = g_file_get_child (folder, "data.0");
  Item item = { g_file_get_child (folder, "data"), fireside_get_file_name (folder),
                g_file_get_parse_name (folder), -1 };

  if (g_file_query_exists (records, NULL) && g_file_query_exists (item.file, NULL))
    return g_array_append_val (self->items, item) != NULL;

  clear_item (&item);
  return FALSE;
}

/* Returns whether the path of @item is that of @stem, the @separator, and a number. */
static gboolean
is_numbered_after (const Item *item, const Item *stem, char separator)
{
  gsize length = strlen (stem->path);

  return g_str_has_prefix (item->path, stem->path) && item->path[length] == separator
         && g_ascii_string_to_unsigned (item->path + length + 1, 10, 0, G_MAXUINT, NULL, NULL);
}

/* With --separate-threads, Callgrind leaves NAME empty and writes NAME-01 and so on. The files
 * beside perf's "data" are read along with it. */
static void
drop_companions (Loader *self)
{
  for (guint i = self->items->len; i-- > 1;)
    {
      const Item *item = &g_array_index (self->items, Item, i - 1);

      if (item->size == 0 && is_numbered_after (&item[1], item, '-'))
        g_array_remove_index (self->items, i - 1);
      else if (g_str_equal (item->name, "data") && g_str_equal (item[1].name, "data.0"))
        while (i < self->items->len && is_numbered_after (&item[1], item, '.'))
          g_array_remove_index (self->items, i);
    }
}

static gboolean
list_items (Loader *self, GPtrArray *files, GError **error)
{
  self->has_several = files->len > 1;
  for (guint i = 0; i < files->len; i++)
    {
      g_autoptr (GFileInfo) info = g_file_query_info (
          files->pdata[i], ATTRIBUTES, G_FILE_QUERY_INFO_NONE, self->cancellable, NULL);

      if (!check_count (MAX (files->len, self->items->len), error))
        return FALSE;
      if (info == NULL || g_file_info_get_file_type (info) != G_FILE_TYPE_DIRECTORY)
        add_item (self, g_object_ref (files->pdata[i]), info, FALSE);
      else if (!add_recording (self, files->pdata[i]) && !add_folder (self, files->pdata[i], error))
        return FALSE;
    }

  drop_companions (self);
  if (self->options.progress != NULL)
    self->options.progress->size = self->options.progress->done = 0;
  for (guint i = 0; self->options.progress != NULL && i < self->items->len; i++)
    self->options.progress->size += g_array_index (self->items, Item, i).size;
  return TRUE;
}

static void
loader_init (Loader *self,
             const FiresideLoadOptions *options,
             FiresideRunsFunc func,
             gpointer data,
             GCancellable *cancellable)
{
  *self = (Loader){ *options,
                    func,
                    data,
                    cancellable,
                    g_array_new (FALSE, FALSE, sizeof (Item)),
                    .kinds = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
                    .strangers = g_ptr_array_new_with_free_func (g_free) };
  g_array_set_clear_func (self->items, clear_item);
  g_mutex_init (&self->lock);
  g_cond_init (&self->changed);
}

static gboolean
is_of_loaded_kind (Loader *self, const char *path)
{
  g_autofree char *kind = get_kind (path);

  return g_hash_table_contains (self->kinds, kind);
}

/* Clears the loader, and returns whether all went well. */
static gboolean
loader_finish (Loader *self, GError **error)
{
  char **strangers = (char **) self->strangers->pdata;

  for (guint i = 0; self->error == NULL && i < self->strangers->len; i += 2)
    if (is_of_loaded_kind (self, strangers[i]))
      pass_over (self, strangers[i], strangers[i + 1], &self->error);

  if (self->error == NULL && self->n_loaded == 0)
    g_set_error_literal (&self->error, FIRESIDE_ERROR, FIRESIDE_ERROR_UNRECOGNIZED,
                         self->items->len > 1 && !g_array_index (self->items, Item, 0).is_in_folder
                             ? _ ("None of the files can be read")
                         : self->has_several
                             ? _ ("The folder holds no report in any format that Fireside reads")
                             : _ ("The archive holds no report in any format that Fireside reads"));

  g_array_unref (self->items);
  g_hash_table_unref (self->kinds);
  g_ptr_array_unref (self->strangers);
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->changed);
  if (self->error == NULL)
    return TRUE;

  g_propagate_error (error, self->error);
  return FALSE;
}

gboolean
fireside_load_each (GPtrArray *files,
                    const FiresideLoadOptions *options,
                    FiresideRunsFunc func,
                    gpointer data,
                    GCancellable *cancellable,
                    GError **error)
{
  Loader self;

  loader_init (&self, options, func, data, cancellable);
  if (list_items (&self, files, &self.error))
    fireside_work_in_parallel (self.items->len, fireside_count_threads (options), read_item_cb,
                               &self);
  return loader_finish (&self, error);
}

static gboolean
collect_cb (gpointer all, const char *path, GPtrArray *runs, GError **error)
{
  for (guint i = 0; i < runs->len; i++)
    g_ptr_array_add (all, g_object_ref (runs->pdata[i]));
  return TRUE;
}

GPtrArray *
fireside_load_file (GFile *file,
                    const FiresideLoadOptions *options,
                    GCancellable *cancellable,
                    GError **error)
{
  g_autoptr (GPtrArray) runs = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GPtrArray) files = g_ptr_array_new ();

  g_ptr_array_add (files, file);
  return fireside_load_each (files, options, collect_cb, runs, cancellable, error)
             ? g_steal_pointer (&runs)
             : NULL;
}

GPtrArray *
fireside_load_stream (GInputStream *stream,
                      const char *name,
                      const FiresideLoadOptions *options,
                      GCancellable *cancellable,
                      GError **error)
{
  g_autoptr (GPtrArray) members = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GPtrArray) runs = NULL;
  g_autoptr (GError) failure = NULL;
  Loader self;
  Turn turn = { &self };

  loader_init (&self, options, collect_cb, members, cancellable);
  if (!fireside_read_stream (stream, name, options, &(FiresideSink){ member_cb, &turn }, &runs,
                             cancellable, &failure)
      && self.error == NULL)
    self.error = g_steal_pointer (&failure);
  if (runs != NULL)
    take (&self, name, runs, NULL, FALSE, &self.error);
  return loader_finish (&self, error) ? g_steal_pointer (&members) : NULL;
}

gboolean
fireside_is_last_of_its_file (GPtrArray *runs, guint index)
{
  return index + 1 == runs->len
         || !g_str_equal (fireside_profile_get_file_name (runs->pdata[index]),
                          fireside_profile_get_file_name (runs->pdata[index + 1]));
}

gboolean
fireside_are_of_several_files (GPtrArray *runs)
{
  for (guint i = 0; i + 1 < runs->len; i++)
    if (fireside_is_last_of_its_file (runs, i))
      return TRUE;
  return FALSE;
}
