/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "document/fireside-gathering.h"

#include <glib/gi18n.h>

#include "analysis/sum/fireside-sum.h"
#include "analysis/trend/fireside-trend.h"
#include "model/fireside-members.h"
#include "model/fireside-path.h"
#include "model/fireside-reverse.h"

/* The names of a job's files end as TAU's "profile.1.0.0" or Callgrind's "callgrind.out.77-02" do,
 * perhaps with an extension. Callgrind numbers a run's earlier dumps, as in
 * "callgrind.out.77.1-02". */
#define RANK_ENDING "\\.\\d+\\.\\d+\\.\\d+(\\.\\w+)?$"
#define THREAD_ENDING "-\\d+(\\.\\w+)?$"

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

  /* A job is a run with a file for each thread. These hold its files until another file comes. */
  char *job_path; /* of the first */
  GPtrArray *job_runs;
  FiresideSum *job;  /* from the second on */
  guint n_processes; /* the jobs so far that are known by a process id */
} Gatherer;

static FiresideSumKind
choose_kind (const FiresideGathering *how, guint count)
{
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
add_to_sum (Gatherer *self, FiresideSum *sum, const char *path, GPtrArray *runs, GError **error)
{
  FiresideProfile *run = self->how->pick != NULL
                             ? self->how->pick (self->how->pick_data, path, runs, error)
                             : get_last (runs);

  return run != NULL && fireside_sum_add (sum, run, path, error);
}

/* Each run is freed before the next one makes the sum grow. */
static gboolean
add_waiting (Gatherer *self, GError **error)
{
  while (self->waiting->len > 0)
    {
      g_autofree char *path = g_ptr_array_steal_index (self->paths, 0);
      g_autoptr (GPtrArray) runs = g_ptr_array_steal_index (self->waiting, 0);

      if (!add_to_sum (self, self->sum, path, runs, error))
        return FALSE;
    }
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
  kind = choose_kind (self->how, self->waiting->len);
  if (self->sum == NULL && kind != FIRESIDE_SUM_NONE)
    {
      self->sum = fireside_sum_new (kind, self->how->metric);
      self->sorts = (kind == FIRESIDE_SUM_SERIES || self->is_one_input) && !self->how->keeps_order;
    }
  if (self->sum != NULL)
    return add_waiting (self, error);

  self->waiting_size += fireside_get_size_of_runs (runs);
  return (self->waiting->len == 1 && self->how->held_size == 0)
         || fireside_check_memory_of_runs (self->waiting_size, error);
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

/* Returns what precedes @ending in @path, or NULL if it does not end so. */
static char *
get_stem (const char *path, const char *ending)
{
  g_auto (GStrv) parts = g_regex_split_simple (ending, path, G_REGEX_RAW, 0);

  return parts[0] != NULL && parts[1] != NULL ? g_strdup (parts[0]) : NULL;
}

/* Returns whether the file at @path is another thread of the job at hand. */
static gboolean
continues_job (Gatherer *self, const char *path, FiresideProfile *run)
{
  gboolean is_of_folder = fireside_profile_is_of_folder (run);
  const char *ending = is_of_folder ? RANK_ENDING : "(\\.\\d+)*" THREAD_ENDING;
  g_autofree char *first = get_stem (self->job_path, ending);
  g_autofree char *stem = get_stem (path, ending);
  gboolean is_renamed = first == NULL || stem == NULL;

  if (g_str_equal (self->job_path, path) || (!is_renamed && !g_str_equal (first, stem)))
    return FALSE;

  /* The names count even beside a process id, which is the same in every run of a container. */
  return is_of_folder ? !is_renamed && fireside_profile_is_of_folder (get_last (self->job_runs))
                      : fireside_profile_is_sibling (get_last (self->job_runs), run);
}

/* Takes the files of the job as one run, which is named after their folder or their stem. */
static gboolean
end_job (Gatherer *self, GError **error)
{
  g_autofree char *path = g_steal_pointer (&self->job_path);
  g_autoptr (GPtrArray) runs = g_steal_pointer (&self->job_runs);
  g_autoptr (FiresideSum) job = g_steal_pointer (&self->job);
  g_autofree char *stem = NULL;
  g_autoptr (GPtrArray) whole = NULL;

  if (job == NULL)
    return path == NULL || take (self, path, runs, error);

  stem = fireside_profile_is_of_folder (get_last (runs))
             ? g_path_get_dirname (path)
             : get_stem (path, THREAD_ENDING) ?: g_strdup (path);
  whole =
      finish_sum (job, g_str_equal (stem, ".") ? NULL : fireside_path_get_name (stem), TRUE, error);
  return whole != NULL && take (self, stem, whole, error);
}

static gboolean
take_cb (gpointer data, const char *path, GPtrArray *runs, GError **error)
{
  Gatherer *self = data;
  FiresideProfile *run = get_last (runs);
  gboolean is_of_process = fireside_profile_is_sibling (run, run) && !self->how->keeps_threads_apart
                           && !self->how->reverses;
  gboolean is_of_job = is_of_process
                       || (runs->len == 1 && fireside_profile_is_of_folder (run)
                           && !(self->is_one_input && self->how->reading == FIRESIDE_READ_TREND));

  if (is_of_job && self->job_path != NULL && continues_job (self, path, run))
    {
      if (self->job == NULL)
        {
          self->job = fireside_sum_new (FIRESIDE_SUM_WHOLE, self->how->metric);
          if (!add_to_sum (self, self->job, self->job_path, self->job_runs, error))
            return FALSE;
        }
      return add_to_sum (self, self->job, path, runs, error);
    }

  if (!end_job (self, error))
    return FALSE;
  if (!is_of_job)
    return take (self, path, runs, error);

  self->n_processes += is_of_process;
  self->job_path = g_strdup (path);
  self->job_runs = g_ptr_array_ref (runs);
  return TRUE;
}

/* Where all files are the threads of one process, their sum is the result. */
static gboolean
end_last_job (Gatherer *self, GError **error)
{
  if (self->job == NULL || self->n_processes == 0 || self->sum != NULL || self->waiting->len > 0)
    return end_job (self, error);

  self->sum = g_steal_pointer (&self->job);
  self->sorts = self->is_one_input && !self->how->keeps_order;
  return TRUE;
}

static void
note_processes (Gatherer *self)
{
  g_autofree char *note = g_strdup_printf (
      ngettext ("The threads of %u process are added up.",
                "The threads of %u processes are added up. If those are runs of their own, "
                "compare them instead.",
                self->n_processes),
      self->n_processes);

  if (self->n_processes > 1 && self->how->reading == FIRESIDE_READ_SUM)
    fireside_sum_add_note (self->sum, note);
}

GPtrArray *
fireside_gather_runs (GPtrArray *runs, const FiresideGathering *how, GError **error)
{
  FiresideSumKind kind = choose_kind (how, runs->len);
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
  if (choose_kind (how, files->len) == FIRESIDE_SUM_SERIES && !how->keeps_order)
    g_ptr_array_sort (ordered, compare_files);

  options.skipped = how->skips_unreadable ? skipped : NULL;
  is_loaded = fireside_load_each (ordered, &options, take_cb, &self, cancellable, error)
              && end_last_job (&self, error);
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
    {
      note_processes (&self);
      return finish_sum (sum, name, self.sorts, error);
    }

  for (guint i = 0; i < waiting->len; i++)
    g_ptr_array_extend (runs, waiting->pdata[i], (GCopyFunc) (GCallback) g_object_ref, NULL);
  return waiting->len == 1 ? fireside_gather_runs (runs, how, error) : g_steal_pointer (&runs);
}
