/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "document/fireside-save-task.h"

#include "document/fireside-investigation.h"
#include "document/fireside-task.h"
#include "io/fireside-files.h"
#include "model/fireside-name.h"

#define MAX_NAME_LENGTH 40

typedef struct
{
  FiresideRunList *run_list;
  FiresideViewState *state;
  GFile *file;
  gboolean keeps_private;
  GPtrArray *inputs;
} Job;

char *
fireside_document_suggest_saved_name (FiresideDocument *document)
{
  const FiresideRunList *run_list = fireside_document_get_run_list (document);
  guint count = run_list->members->len;
  g_autofree char *first =
      fireside_name_abridge (fireside_run_list_get (run_list, 0)->name, MAX_NAME_LENGTH);
  g_autofree char *last =
      fireside_name_abridge (fireside_run_list_get (run_list, count - 1)->name, MAX_NAME_LENGTH);

  return g_strdelimit (g_strdup_printf ("%s%s%s." FIRESIDE_SAVED_EXTENSION, first,
                                        count > 1 ? "-" : "", count > 1 ? last : ""),
                       "/\\", '_');
}

static void
job_free (gpointer data)
{
  Job *job = data;

  fireside_run_list_free (job->run_list);
  fireside_view_state_free (job->state);
  g_object_unref (job->file);
  g_ptr_array_unref (job->inputs);
  g_free (job);
}

static void
save_worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  GError *error = NULL;
  g_autoptr (GBytes) bytes = fireside_investigation_save (job->run_list, job->state,
                                                          job->keeps_private, cancellable, &error);

  if (bytes != NULL && fireside_write_file (job->file, bytes, job->inputs, cancellable, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

void
fireside_save_async (gpointer owner,
                     FiresideDocument *document,
                     const FiresideViewState *state,
                     GFile *file,
                     gboolean keeps_private,
                     GPtrArray *inputs,
                     GAsyncReadyCallback callback,
                     gpointer data)
{
  g_autoptr (GTask) task = fireside_task_new (owner, NULL, callback, data);
  Job *job = g_new0 (Job, 1);

  job->run_list = fireside_run_list_copy (fireside_document_get_run_list (document));
  job->state = fireside_view_state_copy (state);
  job->file = g_object_ref (file);
  job->keeps_private = keeps_private;
  job->inputs = g_ptr_array_new_with_free_func (g_object_unref);
  for (guint i = 0; i < inputs->len; i++)
    {
      g_autofree char *name = fireside_get_file_name (inputs->pdata[i]);

      if (!fireside_is_name_of_saved_file (name))
        g_ptr_array_add (job->inputs, g_object_ref (inputs->pdata[i]));
    }

  g_task_set_task_data (task, job, job_free);
  g_task_run_in_thread (task, save_worker);
}

gboolean
fireside_save_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
