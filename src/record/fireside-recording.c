/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "record/fireside-recording.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <signal.h>

#include "record/fireside-guard.h"

#define SECONDS_TO_OBEY 3
#define READ_SIZE 65536
#define MAX_CHARACTER_SIZE 4

struct _FiresideRecording
{
  GObject parent_instance;

  GStrv argv;
  char *folder;
  const FiresideProfiler *profiler;
  GFile *output;
  gboolean overwrites;
  gboolean shares_terminal;

  FiresideLaunch launch;
  GSubprocess *guard; /* while it runs */
  GSource *cancellation;
  GSource *insistence;
  GString *unsent;  /* the start of a character that a read has cut */
  guint n_awaited;  /* of the guard's end and the end of the output */
  guint n_requests; /* to stop, that the program has been sent */
  int exit_status;
};

G_DEFINE_FINAL_TYPE (FiresideRecording, fireside_recording, G_TYPE_OBJECT)

static guint output_signal;

static void
fireside_recording_finalize (GObject *object)
{
  FiresideRecording *self = FIRESIDE_RECORDING (object);

  g_strfreev (self->argv);
  g_free (self->folder);
  g_clear_object (&self->output);
  g_strfreev (self->launch.argv);
  g_free (self->launch.program);
  g_strfreev (self->launch.environment);
  g_free (self->launch.scratch);
  g_free (self->launch.output);
  g_string_free (self->unsent, TRUE);

  G_OBJECT_CLASS (fireside_recording_parent_class)->finalize (object);
}

static void
fireside_recording_class_init (FiresideRecordingClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fireside_recording_finalize;

  output_signal = g_signal_new ("output", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
fireside_recording_init (FiresideRecording *self)
{
  self->unsent = g_string_new (NULL);
}

FiresideRecording *
fireside_recording_new (const FiresideRecordingOptions *options)
{
  FiresideRecording *self;

  g_return_val_if_fail (options->argv != NULL && options->argv[0] != NULL, NULL);

  self = g_object_new (FIRESIDE_TYPE_RECORDING, NULL);
  self->argv = g_strdupv ((GStrv) options->argv);
  self->folder = g_canonicalize_filename (options->folder != NULL ? options->folder : ".", NULL);
  self->profiler = options->profiler != NULL
                       ? options->profiler
                       : fireside_profiler_guess (options->argv, self->folder);
  g_set_object (&self->output, options->output);
  self->overwrites = options->overwrites && options->output != NULL;
  self->shares_terminal = options->shares_terminal;

  self->launch.environment = g_get_environ ();
  for (guint i = 0; options->environment != NULL && options->environment[i] != NULL; i++)
    {
      g_auto (GStrv) parts = g_strsplit (options->environment[i], "=", 2);

      if (parts[0] != NULL)
        self->launch.environment = g_environ_setenv (self->launch.environment, parts[0],
                                                     parts[1] != NULL ? parts[1] : "", TRUE);
    }
  return self;
}

GFile *
fireside_name_recording (GFile *folder, const char *const *argv, const FiresideProfiler *profiler)
{
  g_autofree char *stem = NULL;

  while (argv[1] != NULL && (strchr (*argv, '=') != NULL || g_str_equal (*argv, "env")))
    argv++;
  stem = g_path_get_basename (*argv);

  /* A script says more than its interpreter does. */
  if (profiler->suits != NULL && profiler->suits (stem) && argv[1] != NULL && argv[1][0] != '-')
    {
      g_free (stem);
      stem = g_path_get_basename (argv[1]);
    }

  for (guint number = 1;; number++)
    {
      g_autofree char *name = g_strdup_printf ("%s-%u%s", stem, number, profiler->suffix);
      g_autoptr (GFile) file = g_file_get_child (folder, name);

      if (!g_file_query_exists (file, NULL))
        return g_steal_pointer (&file);
    }
}

char *
fireside_recording_result_describe_failure (const FiresideRecordingResult *self)
{
  int signal_number = self->exit_status - 128;

  if (self->exit_status == 0 || self->was_stopped)
    return NULL;
  if (signal_number > 0 && signal_number <= SIGSYS)
    return g_strdup_printf (_ ("The program failed with status %d (%s)"), self->exit_status,
                            g_strsignal (signal_number));
  return g_strdup_printf (_ ("The program failed with status %d"), self->exit_status);
}

void
fireside_recording_result_free (FiresideRecordingResult *self)
{
  g_clear_object (&self->file);
  g_free (self);
}

static void
explain_absence (const FiresideRecordingResult *result, GError **error)
{
  if (result->exit_status != 0 && !result->was_stopped)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED,
                 _ ("The program or its profiler failed with status %d, and nothing was recorded"),
                 result->exit_status);
  else
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED,
                         _ ("The program ended before the profiler could write its recording"));
}

static void
keep_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  FiresideRecording *self = source;
  g_autoptr (FiresideRecordingResult) result = g_new0 (FiresideRecordingResult, 1);
  g_autoptr (GFile) written = g_file_new_for_path (self->launch.output);
  g_autoptr (GFile) folder = g_file_new_for_path (self->folder);
  GError *error = NULL;
  GStatBuf status;

  result->exit_status = self->exit_status;
  result->was_stopped = self->n_requests > 0;
  result->file = self->output != NULL
                     ? g_object_ref (self->output)
                     : fireside_name_recording (folder, (const char **) self->argv, self->profiler);
  if (self->profiler->finish != NULL && !g_cancellable_is_cancelled (cancellable))
    self->profiler->finish (&self->launch);

  if (g_stat (self->launch.output, &status) != 0 || status.st_size == 0)
    explain_absence (result, &error);
  else if (!g_file_move (written, result->file,
                         self->overwrites ? G_FILE_COPY_OVERWRITE : G_FILE_COPY_NONE, cancellable,
                         NULL, NULL, &error)
           && !g_cancellable_is_cancelled (cancellable))
    {
      g_prefix_error (&error, _ ("The recording was left in %s: "), self->launch.output);
      g_task_return_error (task, error);
      return;
    }

  fireside_remove_scratch (self->launch.scratch);
  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_pointer (task, g_steal_pointer (&result),
                           (GDestroyNotify) fireside_recording_result_free);
}

static void
keep_when_all_ended (GTask *task)
{
  FiresideRecording *self = g_task_get_source_object (task);

  if (--self->n_awaited == 0)
    g_task_run_in_thread (task, keep_in_thread);
}

static void
send_output (FiresideRecording *self, gboolean is_last)
{
  GString *text = self->unsent;
  const char *end = text->str + text->len;
  const char *last = g_utf8_find_prev_char (text->str, end);
  g_autofree char *valid = NULL;

  if (!is_last && last != NULL && end - last < MAX_CHARACTER_SIZE && *last != 0
      && g_utf8_get_char_validated (last, end - last) == (gunichar) -2)
    end = last;

  valid = g_utf8_make_valid (text->str, end - text->str);
  g_string_erase (text, 0, end - text->str);
  if (*valid != 0)
    g_signal_emit (self, output_signal, 0, valid);
}

static void
read_cb (GObject *stream, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  FiresideRecording *self = g_task_get_source_object (task);
  g_autoptr (GBytes) bytes =
      g_input_stream_read_bytes_finish (G_INPUT_STREAM (stream), result, NULL);
  gsize size = bytes != NULL ? g_bytes_get_size (bytes) : 0;

  if (size > 0)
    g_string_append_len (self->unsent, g_bytes_get_data (bytes, NULL), (gssize) size);
  send_output (self, size == 0);

  /* The low priority lets a window draw while a program floods it. */
  if (size > 0)
    g_input_stream_read_bytes_async (G_INPUT_STREAM (stream), READ_SIZE, G_PRIORITY_DEFAULT_IDLE,
                                     g_task_get_cancellable (task), read_cb, g_object_ref (task));
  else
    keep_when_all_ended (task);
}

static void
drop_source (GSource *source)
{
  g_source_destroy (source);
  g_source_unref (source);
}

static GSource *
attach_source (FiresideRecording *self, GSource *source, GSourceFunc func)
{
  g_source_set_callback (source, func, self, NULL);
  g_source_attach (source, g_main_context_get_thread_default ());
  return source;
}

static void
ended_cb (GObject *guard, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  FiresideRecording *self = g_task_get_source_object (task);

  g_subprocess_wait_finish (self->guard, result, NULL);
  self->exit_status = g_subprocess_get_if_exited (self->guard)
                          ? g_subprocess_get_exit_status (self->guard)
                          : 128 + g_subprocess_get_term_sig (self->guard);
  g_clear_pointer (&self->cancellation, drop_source);
  g_clear_pointer (&self->insistence, drop_source);
  g_clear_object (&self->guard);
  keep_when_all_ended (task);
}

static gboolean
cancelled_cb (GCancellable *cancellable, gpointer self)
{
  g_subprocess_send_signal (FIRESIDE_RECORDING (self)->guard, SIGTERM);
  return G_SOURCE_REMOVE;
}

/* A long run must not end in finding that its recording has nowhere to go. */
static gboolean
check_places (FiresideRecording *self, GError **error)
{
  g_autoptr (GFile) parent =
      self->output != NULL ? g_file_get_parent (self->output) : g_file_new_for_path (self->folder);
  const char *place = parent != NULL ? g_file_peek_path (parent) : NULL;
  GFileType type =
      self->output != NULL ? g_file_query_file_type (self->output, 0, NULL) : G_FILE_TYPE_UNKNOWN;

  if (!g_file_test (self->folder, G_FILE_TEST_IS_DIR))
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_DIRECTORY, _ ("There is no folder “%s”"),
                 self->folder);
  else if (type != G_FILE_TYPE_UNKNOWN && (!self->overwrites || type != G_FILE_TYPE_REGULAR))
    g_set_error (error, G_IO_ERROR,
                 type == G_FILE_TYPE_REGULAR ? G_IO_ERROR_EXISTS : G_IO_ERROR_NOT_REGULAR_FILE,
                 _ ("“%s” exists already"), g_file_peek_path (self->output));
  else if (place != NULL && g_access (place, W_OK | X_OK) != 0)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED,
                 _ ("The recording cannot be written in “%s”: %s"), place, g_strerror (errno));
  else
    return TRUE;
  return FALSE;
}

static gboolean
start (FiresideRecording *self, GError **error)
{
  FiresideLaunch *launch = &self->launch;
  g_autofree char *obstacle = fireside_find_recording_obstacle ();
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  g_autoptr (GSubprocessLauncher) launcher = NULL;
  g_auto (GStrv) argv = NULL;

  if (obstacle != NULL || (obstacle = fireside_profiler_find_obstacle (self->profiler)) != NULL)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, obstacle);
      return FALSE;
    }
  if (!check_places (self, error))
    return FALSE;

  launch->argv = fireside_resolve_command ((const char **) self->argv, self->folder,
                                           &launch->environment, &launch->program, error);

  /* Profilers read spaces, commas and percent signs in a path as syntax, and some overwrite or
   * rename what they find. So they write under a plain name in a new folder. */
  if (launch->argv == NULL || (launch->scratch = g_dir_make_tmp ("fireside-XXXXXX", error)) == NULL)
    return FALSE;
  launch->output = g_strconcat (launch->scratch, "/recording", self->profiler->suffix, NULL);
  if (!self->profiler->prepare (launch, words, error))
    return FALSE;

  launcher = g_subprocess_launcher_new (
      self->shares_terminal ? G_SUBPROCESS_FLAGS_STDIN_INHERIT
                            : G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE);
  launch->environment = g_environ_setenv (launch->environment, "PWD", self->folder, TRUE);
  g_subprocess_launcher_set_cwd (launcher, self->folder);
  g_subprocess_launcher_set_environ (launcher, launch->environment);
  argv = g_strv_builder_end (words);
  self->guard = fireside_guard_spawn (launcher, (const char **) argv, launch->scratch, error);
  return self->guard != NULL;
}

void
fireside_recording_run_async (FiresideRecording *self,
                              GCancellable *cancellable,
                              GAsyncReadyCallback callback,
                              gpointer user_data)
{
  g_autoptr (GTask) task = NULL;
  GError *error = NULL;

  g_return_if_fail (FIRESIDE_IS_RECORDING (self) && self->launch.argv == NULL);

  task = g_task_new (self, cancellable, callback, user_data);
  g_task_set_source_tag (task, fireside_recording_run_async);
  if (!start (self, &error))
    {
      if (self->launch.scratch != NULL)
        fireside_remove_scratch (self->launch.scratch);
      g_task_return_error (task, error);
      return;
    }

  self->n_awaited = self->shares_terminal ? 1 : 2;
  self->cancellation =
      attach_source (self, g_cancellable_source_new (cancellable), G_SOURCE_FUNC (cancelled_cb));
  g_subprocess_wait_async (self->guard, NULL, ended_cb, g_object_ref (task));
  if (!self->shares_terminal)
    g_input_stream_read_bytes_async (g_subprocess_get_stdout_pipe (self->guard), READ_SIZE,
                                     G_PRIORITY_DEFAULT_IDLE, cancellable, read_cb,
                                     g_object_ref (task));
}

FiresideRecordingResult *
fireside_recording_run_finish (FiresideRecording *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}

static gboolean
request_stop (gpointer data)
{
  static const int signals[] = { SIGINT, SIGTERM, SIGKILL };
  FiresideRecording *self = data;
  const FiresideProfiler *profiler = self->profiler;

  if (self->n_requests == 0 && profiler->stop_file != NULL)
    {
      g_autofree char *path = g_build_filename (self->launch.scratch, profiler->stop_file, NULL);

      g_file_set_contents (path, "", 0, NULL);
    }
  else
    fireside_guard_signal (self->guard, signals[MIN (self->n_requests, G_N_ELEMENTS (signals) - 1)],
                           profiler->is_parent, profiler->program_variable);

  self->n_requests++;
  return G_SOURCE_CONTINUE;
}

void
fireside_recording_stop (FiresideRecording *self)
{
  g_return_if_fail (FIRESIDE_IS_RECORDING (self));

  if (self->guard == NULL || self->n_requests > 0)
    return;

  request_stop (self);
  self->insistence =
      attach_source (self, g_timeout_source_new (SECONDS_TO_OBEY * 1000), request_stop);
}
