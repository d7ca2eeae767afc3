/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "document/fireside-record-form.h"

#include <glib/gi18n.h>

FiresideRecordForm *
fireside_record_form_copy (const FiresideRecordForm *self)
{
  FiresideRecordForm *copy = g_new0 (FiresideRecordForm, 1);

  copy->command = g_strstrip (g_strdup (self->command));
  copy->folder = g_strdup (self->folder);
  copy->environment = g_strstrip (g_strdup (self->environment));
  copy->build = g_strstrip (g_strdup (self->build));
  copy->profiler = self->profiler;
  return copy;
}

void
fireside_record_form_free (FiresideRecordForm *self)
{
  g_free (self->command);
  g_free (self->folder);
  g_free (self->environment);
  g_free (self->build);
  g_free (self);
}

char *
fireside_record_form_dup_folder (const FiresideRecordForm *self)
{
  g_autoptr (GFile) file =
      g_vfs_parse_name (g_vfs_get_local (), *self->folder != 0 ? self->folder : ".");
  const char *path = g_file_peek_path (file);

  return g_canonicalize_filename (path != NULL ? path : self->folder, NULL);
}

GStrv
fireside_record_form_parse_environment (const FiresideRecordForm *self, GError **error)
{
  g_auto (GStrv) words = NULL;

  if (*self->environment == 0)
    return g_new0 (char *, 1);
  if (!g_shell_parse_argv (self->environment, NULL, &words, error))
    return NULL;

  for (guint i = 0; words[i] != NULL; i++)
    if (words[i][0] == '=' || strchr (words[i], '=') == NULL)
      {
        g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                     _ ("“%s” in the environment is not of the form NAME=value"), words[i]);
        return NULL;
      }
  return g_steal_pointer (&words);
}

const FiresideProfiler *
fireside_record_form_get_profiler (const FiresideRecordForm *self)
{
  g_autofree char *folder = fireside_record_form_dup_folder (self);
  g_auto (GStrv) argv = fireside_split_command (self->command, NULL);

  return self->profiler != NULL ? self->profiler
                                : fireside_profiler_guess ((const char **) argv, folder);
}

GFile *
fireside_make_recordings_folder (GError **error)
{
  g_autofree char *path = g_build_filename (g_get_user_data_dir (), "fireside", "recordings", NULL);

  /* A recording can hold pieces of the program's memory. */
  if (g_mkdir_with_parents (path, 0700) == 0)
    return g_file_new_for_path (path);

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED,
               _ ("The recording cannot be written in “%s”: %s"), path, g_strerror (errno));
  return NULL;
}

FiresideRecording *
fireside_record_form_make_recording (const FiresideRecordForm *self, GError **error)
{
  const FiresideProfiler *profiler = fireside_record_form_get_profiler (self);
  g_autofree char *folder = fireside_record_form_dup_folder (self);
  g_auto (GStrv) argv = fireside_split_command (self->command, error);
  g_auto (GStrv) environment =
      argv != NULL ? fireside_record_form_parse_environment (self, error) : NULL;
  g_autoptr (GFile) recordings =
      environment != NULL ? fireside_make_recordings_folder (error) : NULL;
  g_autoptr (GFile) output = NULL;

  if (recordings == NULL)
    return NULL;

  output = fireside_name_recording (recordings, (const char **) argv, profiler);
  return fireside_recording_new (&(FiresideRecordingOptions){
      .argv = (const char **) argv,
      .folder = folder,
      .environment = (const char **) environment,
      .profiler = profiler,
      .output = output,
  });
}
