/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/fireside-files.h"

#include <glib/gi18n.h>
#include <stdlib.h>

#define ATTRIBUTES                                                                                 \
  G_FILE_ATTRIBUTE_ID_FILE "," G_FILE_ATTRIBUTE_STANDARD_TYPE "," G_FILE_ATTRIBUTE_UNIX_MODE       \
                           "," G_FILE_ATTRIBUTE_ACCESS_CAN_WRITE

GFile *
fireside_file_new_for_argument (const char *argument, const char *folder)
{
  g_autofree char *path = NULL;

  /* A file's name may hold a colon, as in "run-12:30.perf", so only a full URI is taken as one. */
  if (g_uri_peek_scheme (argument) != NULL && strstr (argument, ":/") != NULL)
    return g_file_new_for_uri (argument);

  /* Asking the local file system spares us the start-up time of GIO's modules. */
  path = g_canonicalize_filename (argument, folder);
  return g_vfs_get_file_for_path (g_vfs_get_local (), path);
}

static gboolean
is_input (GFile *file, GFileInfo *info, GPtrArray *inputs, GCancellable *cancellable)
{
  const char *id = g_file_info_get_attribute_string (info, G_FILE_ATTRIBUTE_ID_FILE);

  for (guint i = 0; i < inputs->len; i++)
    {
      g_autoptr (GFileInfo) input = g_file_query_info (inputs->pdata[i], G_FILE_ATTRIBUTE_ID_FILE,
                                                       G_FILE_QUERY_INFO_NONE, cancellable, NULL);

      if (g_file_equal (file, inputs->pdata[i])
          || (id != NULL && input != NULL
              && g_strcmp0 (id, g_file_info_get_attribute_string (input, G_FILE_ATTRIBUTE_ID_FILE))
                     == 0))
        return TRUE;
    }
  return FALSE;
}

/* GLib's messages name its temporary file, which means nothing to the user. */
static gboolean
fail (GFileError code, const char *message, GError **error)
{
  if (code == G_FILE_ERROR_NOSPC)
    message = _ ("The disk is full");
  else if (code == G_FILE_ERROR_ACCES || code == G_FILE_ERROR_PERM || code == G_FILE_ERROR_ROFS)
    message = _ ("The file or its folder is read-only");
  else if (code == G_FILE_ERROR_NOENT || code == G_FILE_ERROR_NOTDIR)
    message = _ ("The folder does not exist");
  else if (code == G_FILE_ERROR_ISDIR)
    message = _ ("This is a folder");

  g_set_error_literal (error, G_FILE_ERROR, (int) code, message);
  return FALSE;
}

/* g_file_replace() would overwrite in place wherever it cannot make a temporary file. */
static gboolean
replace_local_file (const char *path, GFileInfo *old, GBytes *bytes, GError **error)
{
  g_autofree char *target = realpath (path, NULL);
  int mode = old != NULL
                 ? (int) g_file_info_get_attribute_uint32 (old, G_FILE_ATTRIBUTE_UNIX_MODE) & 0777
                 : 0666;
  g_autoptr (GError) failure = NULL;
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);

  if (old != NULL && !g_file_info_get_attribute_boolean (old, G_FILE_ATTRIBUTE_ACCESS_CAN_WRITE))
    return fail (G_FILE_ERROR_ACCES, NULL, error);
  if (!g_file_set_contents_full (target != NULL ? target : path, data, (gssize) size,
                                 G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
                                 mode, &failure))
    return fail ((GFileError) failure->code, failure->message, error);
  return TRUE;
}

gboolean
fireside_write_file (
    GFile *file, GBytes *bytes, GPtrArray *inputs, GCancellable *cancellable, GError **error)
{
  g_autoptr (GFileInfo) old =
      g_file_query_info (file, ATTRIBUTES, G_FILE_QUERY_INFO_NONE, cancellable, NULL);
  GFileType type = old != NULL ? g_file_info_get_file_type (old) : G_FILE_TYPE_REGULAR;
  g_autoptr (GFileOutputStream) device = NULL;
  g_autoptr (GError) failure = NULL;
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);

  if (old != NULL && is_input (file, old, inputs, cancellable))
    return fail (G_FILE_ERROR_EXIST,
                 _ ("This file is being read, and Fireside never replaces its input"), error);
  if (type == G_FILE_TYPE_DIRECTORY)
    return fail (G_FILE_ERROR_ISDIR, NULL, error);

  /* A pipe or a device is written to, not replaced. */
  if (type == G_FILE_TYPE_SPECIAL)
    {
      device = g_file_append_to (file, G_FILE_CREATE_NONE, cancellable, &failure);
      if (device != NULL
          && g_output_stream_write_all (G_OUTPUT_STREAM (device), data, size, NULL, cancellable,
                                        &failure))
        return TRUE;
      return fail (failure->code == G_IO_ERROR_NO_SPACE ? G_FILE_ERROR_NOSPC : G_FILE_ERROR_FAILED,
                   failure->message, error);
    }

  if (g_file_is_native (file))
    return replace_local_file (g_file_peek_path (file), old, bytes, error);
  return g_file_replace_contents (file, data, size, NULL, FALSE, G_FILE_CREATE_NONE, NULL,
                                  cancellable, error);
}
