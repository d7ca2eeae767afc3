/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "document/fireside-export-task.h"

#include "document/fireside-task.h"
#include "io/fireside-files.h"

typedef struct
{
  FiresideExport *export;
  const FiresideExportKind *kind;
  GFile *file;
  GPtrArray *inputs;
} Job;

FiresideExport *
fireside_document_make_export (FiresideDocument *document)
{
  FiresideExport *export = fireside_export_new ();

  export->analysis = g_object_ref (fireside_document_get_analysis (document));
  fireside_view_state_free (export->state);
  export->state = fireside_view_state_copy (fireside_document_get_state (document));

  /* The window shows no search while its expression is bad. */
  if (fireside_document_get_part (document, &fireside_matches_part) == NULL)
    g_clear_pointer (&export->state->search, g_free);
  return export;
}

GPtrArray *
fireside_document_list_files (FiresideDocument *document)
{
  GPtrArray *origins = fireside_document_get_origins (document);
  GPtrArray *files = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < origins->len; i++)
    if (fireside_origin_get_files (origins->pdata[i]) != NULL)
      g_ptr_array_extend (files, fireside_origin_get_files (origins->pdata[i]),
                          (GCopyFunc) (GCallback) g_object_ref, NULL);
  return files;
}

static void
job_free (gpointer data)
{
  Job *job = data;

  fireside_export_free (job->export);
  g_clear_object (&job->file);
  g_clear_pointer (&job->inputs, g_ptr_array_unref);
  g_free (job);
}

static void
export_worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  GError *error = NULL;
  g_autoptr (GBytes) bytes = fireside_export_write (job->export, job->kind, cancellable, &error);

  if (bytes != NULL
      && (job->file == NULL
          || fireside_write_file (job->file, bytes, job->inputs, cancellable, &error)))
    g_task_return_pointer (task, g_steal_pointer (&bytes), (GDestroyNotify) g_bytes_unref);
  else
    g_task_return_error (task, error);
}

void
fireside_export_async (gpointer owner,
                       const FiresideExport *export,
                       const FiresideExportKind *kind,
                       GFile *file,
                       GPtrArray *inputs,
                       GCancellable *cancellable,
                       GAsyncReadyCallback callback,
                       gpointer data)
{
  g_autoptr (GTask) task = fireside_task_new (owner, cancellable, callback, data);
  Job *job = g_new0 (Job, 1);

  job->export = fireside_export_copy (export);
  job->kind = kind;
  if (file != NULL)
    {
      job->file = g_object_ref (file);
      job->inputs = g_ptr_array_ref (inputs);
    }

  g_task_set_task_data (task, job, job_free);
  g_task_run_in_thread (task, export_worker);
}

GBytes *
fireside_export_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}
