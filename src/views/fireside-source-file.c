/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "views/fireside-source-file.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "base/fireside-span.h"
#include "model/fireside-name.h"

/* Nobody reads further along a line of a minified script. */
#define MAX_LINE_LENGTH 1000
#define TAB_WIDTH 4

/* Files of /proc and /sys claim to be regular, but empty. */
static gboolean
is_plain_file (const char *path, GStatBuf *status)
{
  return path != NULL && g_stat (path, status) == 0 && S_ISREG (status->st_mode)
         && status->st_size > 0;
}

static char *
find_in_folders (const char *name, const char *const *folders, GStatBuf *status)
{
  for (const char *tail = name; tail != NULL; tail = strchr (tail + 1, '/'))
    for (guint i = 0; folders != NULL && folders[i] != NULL; i++)
      {
        g_autofree char *path = g_build_filename (folders[i], tail, NULL);

        if (is_plain_file (path, status))
          return g_steal_pointer (&path);
      }
  return NULL;
}

static char *
find (const char *name, const char *const *folders, const char *profile, GStatBuf *status)
{
  g_autofree char *local =
      g_str_has_prefix (name, "file://") ? g_filename_from_uri (name, NULL, NULL) : g_strdup (name);
  g_autofree char *beside = profile != NULL ? g_path_get_dirname (profile) : g_strdup ("/");
  g_autofree char *path = NULL;

  if (local == NULL || *local == '\0')
    return NULL;
  path = g_canonicalize_filename (g_strdelimit (local, "\\", '/'), beside);
  return is_plain_file (path, status) ? g_steal_pointer (&path)
                                      : find_in_folders (local, folders, status);
}

static void
append_line (GString *text, FiresideSpan line)
{
  g_autofree char *start = NULL;
  g_auto (GStrv) parts = NULL;
  glong column = 0;

  fireside_span_strip_suffix (&line, "\r");
  start = g_utf8_make_valid (line.data, (gssize) MIN (line.length, MAX_LINE_LENGTH));
  parts = g_strsplit (start, "\t", -1);
  for (guint i = 0; parts[i] != NULL; i++)
    {
      g_autofree char *printable = fireside_make_printable (parts[i]);

      g_string_append (text, printable);
      column += g_utf8_strlen (printable, -1);
      if (parts[i + 1] != NULL)
        do
          g_string_append_c (text, ' ');
        while (++column % TAB_WIDTH != 0);
    }
  g_string_append (text, line.length > MAX_LINE_LENGTH ? "…\n" : "\n");
}

static char *
make_text (FiresideSpan bytes)
{
  GString *text = g_string_sized_new (bytes.length);

  fireside_span_strip_prefix (&bytes, "\xef\xbb\xbf");
  for (const char *at = bytes.data, *end = at + bytes.length; at < end;)
    {
      const char *line_end = memchr (at, '\n', (gsize) (end - at));

      append_line (text, fireside_span_between (at, line_end != NULL ? line_end : end));
      at = line_end != NULL ? line_end + 1 : end;
    }
  return g_string_free (g_string_truncate (text, MAX (text->len, 1) - 1), FALSE);
}

FiresideSourceFile *
fireside_source_file_read (const char *name,
                           const char *const *folders,
                           GFile *profile,
                           GError **error)
{
  const char *profile_path = profile != NULL ? g_file_peek_path (profile) : NULL;
  GStatBuf status, profile_status;
  g_autofree char *path = find (name, folders, profile_path, &status);
  g_autofree char *bytes = NULL;
  FiresideSourceFile *self;
  gsize length;

  if (path == NULL)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _ ("There is no file “%s” here."),
                   name);
      return NULL;
    }
  if (status.st_size > FIRESIDE_MAX_SOURCE_SIZE)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED,
                   _ ("“%s” is larger than the limit of 10 MB for source."), name);
      return NULL;
    }
  if (!g_file_get_contents (path, &bytes, &length, error))
    return NULL;

  self = g_new0 (FiresideSourceFile, 1);
  self->path = g_steal_pointer (&path);
  self->text = make_text ((FiresideSpan){ bytes, length });
  self->is_newer =
      is_plain_file (profile_path, &profile_status) && status.st_mtime > profile_status.st_mtime;
  return self;
}

void
fireside_source_file_free (FiresideSourceFile *self)
{
  g_free (self->path);
  g_free (self->text);
  g_free (self);
}
