/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "document/fireside-build-step.h"

#include <glib/gi18n.h>
#include <signal.h>

#include "record/fireside-guard.h"

typedef struct
{
  GSubprocess *guard;
  FiresideOutputTail *output;
  char buffer[16384];
} Build;

static void
free_build (gpointer data)
{
  Build *build = data;

  g_clear_object (&build->guard);
  g_free (build);
}

static void
ended_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  GSubprocess *guard = G_SUBPROCESS (source);

  g_subprocess_wait_finish (guard, result, NULL);
  if (g_subprocess_get_successful (guard))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_FAILED,
                             _ ("The build failed with status %d, so nothing was recorded"),
                             g_subprocess_get_if_exited (guard)
                                 ? g_subprocess_get_exit_status (guard)
                                 : 128 + g_subprocess_get_term_sig (guard));
}

static void
cancelled_cb (GSubprocess *guard)
{
  g_subprocess_send_signal (guard, SIGTERM);
}

static void read_on (GTask *task);

static void
read_cb (GObject *stream, GAsyncResult *result, gpointer task)
{
  Build *build = g_task_get_task_data (task);
  gssize length = g_input_stream_read_finish (G_INPUT_STREAM (stream), result, NULL);

  if (length <= 0)
    {
      g_subprocess_wait_async (build->guard, NULL, ended_cb, task);
      return;
    }
  fireside_output_tail_add (build->output, build->buffer, (gsize) length);
  read_on (task);
}

static void
read_on (GTask *task)
{
  Build *build = g_task_get_task_data (task);

  g_input_stream_read_async (g_subprocess_get_stdout_pipe (build->guard), build->buffer,
                             sizeof build->buffer, G_PRIORITY_DEFAULT_IDLE,
                             g_task_get_cancellable (task), read_cb, task);
}

static GSubprocess *
spawn (const FiresideRecordForm *form, GError **error)
{
  g_autofree char *folder = fireside_record_form_dup_folder (form);
  g_auto (GStrv) environment = fireside_record_form_parse_environment (form, error);
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE);
  g_auto (GStrv) argv = NULL;

  if (environment == NULL)
    return NULL;

  g_strv_builder_add_many (words, "env", "--", NULL);
  g_strv_builder_addv (words, (const char **) environment);
  g_strv_builder_add_many (words, "/bin/sh", "-c", form->build, NULL);
  argv = g_strv_builder_end (words);
  g_subprocess_launcher_set_cwd (launcher, folder);
  return fireside_guard_spawn (launcher, (const char **) argv, NULL, error);
}

void
fireside_build_step_run_async (const FiresideRecordForm *form,
                               FiresideOutputTail *output,
                               GCancellable *cancellable,
                               GAsyncReadyCallback callback,
                               gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, user_data);
  Build *build = g_new0 (Build, 1);
  GError *error = NULL;

  g_task_set_task_data (task, build, free_build);
  build->output = output;
  build->guard = spawn (form, &error);
  if (build->guard == NULL)
    {
      g_task_return_error (task, error);
      return;
    }

  g_signal_connect_object (cancellable, "cancelled", G_CALLBACK (cancelled_cb), build->guard,
                           G_CONNECT_SWAPPED);
  read_on (g_steal_pointer (&task));
}

gboolean
fireside_build_step_run_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
