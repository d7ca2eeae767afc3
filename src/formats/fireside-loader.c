/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/fireside-loader.h"

#include <glib/gi18n.h>

/* Reading and merging take turns, so more threads than this only add memory. */
#define MAX_THREADS 8

static const FiresideFormat *
recognize (const FiresideHead *head, GError **error)
{
  const FiresideFormat *format = fireside_format_recognize (head);
  const char *cause;

  if (format != NULL)
    return format;

  if (fireside_span_trim (head->text).length == 0)
    cause = _ ("The file is empty");
  else if (memchr (head->bytes.data, '\0', head->bytes.length) != NULL)
    cause = _ ("The file is binary, or UTF-16 without a byte-order mark, and in no format that "
               "Fireside reads");
  else
    cause = _ ("The text is not a report in any format that Fireside reads");

  g_set_error_literal (error, FIRESIDE_ERROR, FIRESIDE_ERROR_UNRECOGNIZED, cause);
  return NULL;
}

GPtrArray *
fireside_load_stream (GInputStream *stream,
                      const char *name,
                      const FiresideLoadOptions *options,
                      GCancellable *cancellable,
                      GError **error)
{
  FiresideSource *source = fireside_source_new (stream, options->progress, cancellable, error);
  guint n_threads =
      options->n_threads > 0 ? options->n_threads : MIN (g_get_num_processors (), MAX_THREADS);
  const FiresideFormat *format = options->format;
  g_autoptr (FiresideInput) input = NULL;
  g_autoptr (GError) failure = NULL;

  if (source == NULL)
    return NULL;

  input = fireside_input_new (source, n_threads);
  if (format == NULL)
    format = recognize (fireside_input_get_head (input), error);
  if (format == NULL)
    return NULL;

  format->read (input, &failure);

  /* A reader only sees the input end, so the input knows the cause better. */
  if (!fireside_input_check (input, error))
    return NULL;
  if (failure != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return NULL;
    }

  return fireside_input_finish (input, format->id, name, error);
}

char *
fireside_get_file_name (GFile *file)
{
  g_autofree char *name = g_file_get_basename (file);

  return g_filename_display_name (name != NULL ? name : "");
}

/* GIO's own messages repeat the whole path, which the caller shows as it sees fit. */
static void
explain (GError **error, const GError *failure)
{
  const char *cause = failure->message;

  if (g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
    cause = _ ("The file does not exist");
  else if (g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_IS_DIRECTORY))
    cause = _ ("This is a folder, not a report");
  else if (g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED))
    cause = _ ("You do not have permission to read the file");

  g_set_error_literal (error, failure->domain, failure->code, cause);
}

GPtrArray *
fireside_load_file (GFile *file,
                    const FiresideLoadOptions *options,
                    GCancellable *cancellable,
                    GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (GFileInputStream) stream = NULL;
  g_autofree char *name = NULL;

  g_return_val_if_fail (options != NULL, NULL);

  name = fireside_get_file_name (file);
  stream = g_file_read (file, cancellable, &failure);
  if (stream == NULL)
    {
      explain (error, failure);
      return NULL;
    }

  if (options->progress != NULL)
    {
      g_autoptr (GFileInfo) info = g_file_input_stream_query_info (
          stream, G_FILE_ATTRIBUTE_STANDARD_SIZE, cancellable, NULL);

      if (info != NULL)
        options->progress->size =
            (goffset) g_file_info_get_attribute_uint64 (info, G_FILE_ATTRIBUTE_STANDARD_SIZE);
    }

  return fireside_load_stream (G_INPUT_STREAM (stream), name, options, cancellable, error);
}
