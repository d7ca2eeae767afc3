/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "document/fireside-gathering.h"

#include "analysis/sum/fireside-sum.h"
#include "analysis/trend/fireside-trend.h"
#include "model/fireside-members.h"
#include "model/fireside-path.h"
#include "model/fireside-reverse.h"

/* The first files wait until there are enough to tell how they are to be read. */
typedef struct
{
  const FiresideGathering *how;
  GPtrArray *paths;
  GPtrArray *waiting; /* the runs of each of those files */
  gsize waiting_size;
  FiresideSum *sum;
  gboolean is_one_input; /* a folder or an archive, whose files come in no order of the user's */
  gboolean sorts;

  /* These hold the files of a job that is known by its folder, until another file comes. */
  char *job_path; /* of the first */
  GPtrArray *job_runs;
  FiresideSum *job; /* from the second on */
} Gatherer;

static FiresideSumKind
choose_kind (const FiresideGathering *how, guint count, gboolean are_threads)
{
  if (are_threads && !how->keeps_threads_apart && how->reading != FIRESIDE_READ_TREND)
    return FIRESIDE_SUM_WHOLE;
  if (how->reading == FIRESIDE_READ_SUM)
    return count > 1 ? FIRESIDE_SUM_WHOLE : FIRESIDE_SUM_NONE;
  return how->reading != FIRESIDE_READ_RUNS && count >= FIRESIDE_MIN_SERIES ? FIRESIDE_SUM_SERIES
                                                                            : FIRESIDE_SUM_NONE;
}

static FiresideProfile *
get_last (GPtrArray *runs)
{
  return runs->pdata[runs->len - 1];
}

/* The runs of a saved file were grouped by the user already. */
static gboolean
are_saved (GPtrArray *runs)
{
  return fireside_profile_get_investigation (get_last (runs)) != NULL;
}

static gboolean
add_waiting (Gatherer *self, GError **error)
{
  for (guint i = 0; i < self->waiting->len; i++)
    {
      const char *path = self->paths->pdata[i];
      FiresideProfile *run =
          self->how->pick != NULL
              ? self->how->pick (self->how->pick_data, path, self->waiting->pdata[i], error)
              : get_last (self->waiting->pdata[i]);

      if (run == NULL || !fireside_sum_add (self->sum, run, path, error))
        return FALSE;
    }

  g_ptr_array_set_size (self->paths, 0);
  g_ptr_array_set_size (self->waiting, 0);
  return TRUE;
}

static gboolean
take (Gatherer *self, const char *path, GPtrArray *runs, GError **error)
{
  FiresideSumKind kind;

  if (self->how->takes_one_of_each && !(self->how->keeps_saved_runs && are_saved (runs)))
    g_ptr_array_remove_range (runs, 0, runs->len - 1);
  if (self->how->reverses && !fireside_reverse_all (runs, error))
    return FALSE;

  g_ptr_array_add (self->paths, g_strdup (path));
  g_ptr_array_add (self->waiting, g_ptr_array_ref (runs));
  kind = choose_kind (
      self->how, self->waiting->len,
      self->waiting->len == 2
          && fireside_profile_is_sibling (get_last (self->waiting->pdata[0]), get_last (runs)));
  if (self->sum == NULL && kind != FIRESIDE_SUM_NONE)
    {
      self->sum = fireside_sum_new (kind, self->how->metric);
      self->sorts = (kind == FIRESIDE_SUM_SERIES || self->is_one_input) && !self->how->keeps_order;
    }
  if (self->sum != NULL)
    return add_waiting (self, error);

  self->waiting_size += fireside_get_size_of_runs (runs);
  return self->waiting->len == 1 || fireside_check_memory_of_runs (self->waiting_size, error);
}

static GPtrArray *
finish_sum (FiresideSum *sum, const char *name, gboolean sorts, GError **error)
{
  FiresideProfile *profile = fireside_sum_finish (sum, name, sorts, error);
  GPtrArray *one = profile != NULL ? g_ptr_array_new_with_free_func (g_object_unref) : NULL;

  if (profile != NULL)
    g_ptr_array_add (one, profile);
  return one;
}

/* Returns whether the paths differ only in their endings, as "a/profile.0.0.0" and
 * "a/profile.1.0.0" do. Files that the user has renamed are runs of their own. */
static gboolean
are_of_one_job (const char *a, const char *b)
{
  static const char ending[] = "\\.\\d+\\.\\d+\\.\\d+(\\.\\w+)?$";
  g_auto (GStrv) of_a = g_regex_split_simple (ending, a, G_REGEX_RAW, 0);
  g_auto (GStrv) of_b = g_regex_split_simple (ending, b, G_REGEX_RAW, 0);

  return !g_str_equal (a, b) && g_strcmp0 (of_a[0], of_b[0]) == 0;
}

/* Takes the files of the job as one run, which is named after their folder. */
static gboolean
end_job (Gatherer *self, GError **error)
{
  g_autofree char *path = g_steal_pointer (&self->job_path);
  g_autoptr (GPtrArray) runs = g_steal_pointer (&self->job_runs);
  g_autoptr (FiresideSum) job = g_steal_pointer (&self->job);
  g_autofree char *folder = NULL;
  g_autoptr (GPtrArray) whole = NULL;

  if (job == NULL)
    return path == NULL || take (self, path, runs, error);

  folder = g_path_get_dirname (path);
  whole = finish_sum (job, g_str_equal (folder, ".") ? NULL : fireside_path_get_name (folder), TRUE,
                      error);
  return whole != NULL && take (self, folder, whole, error);
}

static gboolean
take_cb (gpointer data, const char *path, GPtrArray *runs, GError **error)
{
  Gatherer *self = data;
  gboolean is_of_job = runs->len == 1 && fireside_profile_is_of_folder (get_last (runs))
                       && !(self->is_one_input && self->how->reading == FIRESIDE_READ_TREND);

  if (is_of_job && self->job_path != NULL && are_of_one_job (self->job_path, path))
    {
      if (self->job == NULL)
        {
          self->job = fireside_sum_new (FIRESIDE_SUM_WHOLE, self->how->metric);
          if (!fireside_sum_add (self->job, get_last (self->job_runs), self->job_path, error))
            return FALSE;
        }
      return fireside_sum_add (self->job, get_last (runs), path, error);
    }

  if (!end_job (self, error))
    return FALSE;
  if (!is_of_job)
    return take (self, path, runs, error);

  self->job_path = g_strdup (path);
  self->job_runs = g_ptr_array_ref (runs);
  return TRUE;
}

GPtrArray *
fireside_gather_runs (GPtrArray *runs, const FiresideGathering *how, GError **error)
{
  FiresideSumKind kind = choose_kind (how, runs->len, FALSE);
  g_autoptr (FiresideSum) sum = NULL;

  if (kind == FIRESIDE_SUM_NONE || how->keeps_lone_file
      || (how->reading == FIRESIDE_READ_AUTOMATIC && are_saved (runs)))
    return g_ptr_array_ref (runs);

  sum = fireside_sum_new (kind, how->metric);
  for (guint i = 0; i < runs->len; i++)
    if (!fireside_sum_add (sum, runs->pdata[i], NULL, error))
      return NULL;
  return finish_sum (sum,
                     fireside_are_of_several_files (runs)
                         ? NULL
                         : fireside_profile_get_file_name (get_last (runs)),
                     FALSE, error);
}

static int
compare_files (gconstpointer a, gconstpointer b)
{
  return strverscmp (g_file_peek_path (*(GFile *const *) a) ?: "",
                     g_file_peek_path (*(GFile *const *) b) ?: "");
}

GPtrArray *
fireside_gather (GPtrArray *files,
                 const FiresideGathering *how,
                 GPtrArray *notes,
                 GCancellable *cancellable,
                 GError **error)
{
  g_autoptr (GPtrArray) skipped = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) waiting =
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GPtrArray) runs = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GPtrArray) ordered = g_ptr_array_new ();
  g_autofree char *name = files->len == 1 ? fireside_get_file_name (files->pdata[0]) : NULL;
  g_autoptr (FiresideSum) sum = NULL;
  FiresideLoadOptions options = how->load;
  Gatherer self = { how, paths, waiting, how->held_size, .is_one_input = files->len == 1 };
  gboolean is_loaded;

  /* Functions are followed best from one commit to the very next. */
  g_ptr_array_extend (ordered, files, NULL, NULL);
  if (choose_kind (how, files->len, FALSE) == FIRESIDE_SUM_SERIES && !how->keeps_order)
    g_ptr_array_sort (ordered, compare_files);

  options.skipped = how->skips_unreadable ? skipped : NULL;
  is_loaded = fireside_load_each (ordered, &options, take_cb, &self, cancellable, error)
              && end_job (&self, error);
  g_free (self.job_path);
  g_clear_pointer (&self.job_runs, g_ptr_array_unref);
  g_clear_pointer (&self.job, fireside_sum_free);
  sum = self.sum;
  if (!is_loaded)
    return NULL;

  for (guint i = 0; i < skipped->len; i++)
    if (sum != NULL)
      fireside_sum_add_note (sum, skipped->pdata[i]);
    else if (notes != NULL)
      g_ptr_array_add (notes, g_strdup (skipped->pdata[i]));
  if (sum != NULL)
    return finish_sum (sum, name, self.sorts, error);

  for (guint i = 0; i < waiting->len; i++)
    g_ptr_array_extend (runs, waiting->pdata[i], (GCopyFunc) (GCallback) g_object_ref, NULL);
  return waiting->len == 1 ? fireside_gather_runs (runs, how, error) : g_steal_pointer (&runs);
}
