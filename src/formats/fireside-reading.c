/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/fireside-reading.h"

#include <glib/gi18n.h>

#include "formats/fireside-unsupported.h"
#include "io/fireside-archive.h"
#include "io/fireside-json-reader.h"
#include "model/fireside-path.h"

static const char *
explain_unknown (const FiresideHead *head)
{
  if (fireside_span_trim (head->text).length == 0)
    return _ ("The file is empty");
  if (memchr (head->bytes.data, '\0', head->bytes.length) != NULL)
    return _ ("The file is binary, or UTF-16 without a byte-order mark, and in no format that "
              "Fireside reads");
  if (fireside_head_is_json (head))
    return _ ("The JSON is not a profile in any format that Fireside reads");
  return _ ("The text is not a report in any format that Fireside reads");
}

static const FiresideFormat *
recognize (const FiresideHead *head, GError **error)
{
  const char *cause = fireside_explain_unsupported_file (head);
  const FiresideFormat *format = cause == NULL ? fireside_format_recognize (head) : NULL;

  if (format == NULL)
    g_set_error_literal (error, FIRESIDE_ERROR, FIRESIDE_ERROR_UNRECOGNIZED,
                         cause != NULL ? cause : explain_unknown (head));
  return format;
}

/* Loads one report, and takes ownership of @source. */
static GPtrArray *
load_report (FiresideByteStream *source,
             const FiresideContext *context,
             const FiresideFormat *format,
             const char *name,
             GError **error)
{
  g_autoptr (FiresideInput) input = fireside_input_new (source, context);
  g_autoptr (GError) failure = NULL;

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

static GPtrArray *
load_member (FiresideArchive *archive,
             const FiresideContext *context,
             const FiresideFormat *format,
             const char *path,
             GError **error)
{
  g_autoptr (GInputStream) member = g_object_new (G_TYPE_BUFFERED_INPUT_STREAM, "base-stream",
                                                  archive, "close-base-stream", FALSE, NULL);
  FiresideByteStream *source = fireside_byte_stream_new (member, NULL, context->cancellable, error);

  return source != NULL
             ? load_report (source, context, format, fireside_path_get_name (path), error)
             : NULL;
}

/* Passes on each member, until the sink or the archive fails. */
static gboolean
load_archive (FiresideByteStream *source,
              const FiresideContext *context,
              const FiresideFormat *format,
              const FiresideSink *sink,
              GError **error)
{
  g_autoptr (FiresideArchive) archive = fireside_archive_new (source);
  g_autoptr (GError) damage = NULL;
  FiresideContext inner = *context;

  inner.file = NULL;
  for (;;)
    {
      g_autofree char *path = fireside_archive_next (archive, &damage);
      g_autoptr (GError) failure = NULL;
      g_autoptr (GPtrArray) runs =
          path != NULL ? load_member (archive, &inner, format, path, &failure) : NULL;

      if (path == NULL)
        break;
      if (!sink->take (sink->data, path, runs, failure, error))
        return FALSE;
    }

  if (damage == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&damage));
  return FALSE;
}

static gboolean
load (GInputStream *stream,
      GFile *file,
      gint64 modified,
      const char *name,
      const FiresideLoadOptions *options,
      const FiresideSink *members,
      GPtrArray **runs,
      GCancellable *cancellable,
      GError **error)
{
  g_autoptr (FiresideByteStream) source =
      fireside_byte_stream_new (stream, options->progress, cancellable, error);
  FiresideContext context = { cancellable,    fireside_count_threads (options), file, modified,
                              options->symfs, options->skips_addresses };

  if (source == NULL)
    return FALSE;
  if (fireside_byte_stream_is_archive (source))
    return load_archive (source, &context, options->format, members, error);

  *runs = load_report (g_steal_pointer (&source), &context, options->format, name, error);
  return *runs != NULL;
}

guint
fireside_count_threads (const FiresideLoadOptions *options)
{
  return options->n_threads > 0 ? options->n_threads : fireside_get_thread_limit ();
}

gboolean
fireside_read_stream (GInputStream *stream,
                      const char *name,
                      const FiresideLoadOptions *options,
                      const FiresideSink *members,
                      GPtrArray **runs,
                      GCancellable *cancellable,
                      GError **error)
{
  return load (stream, NULL, 0, name, options, members, runs, cancellable, error);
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
  else if (g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED))
    cause = _ ("You do not have permission to read the file");

  g_set_error_literal (error, failure->domain, failure->code, cause);
}

static guint64
get_size (GFileInputStream *stream)
{
  g_autoptr (GFileInfo) info =
      g_file_input_stream_query_info (stream, G_FILE_ATTRIBUTE_STANDARD_SIZE, NULL, NULL);

  return info != NULL ? g_file_info_get_attribute_uint64 (info, G_FILE_ATTRIBUTE_STANDARD_SIZE)
                      : G_MAXUINT64;
}

gboolean
fireside_read_file (GFile *file,
                    const char *name,
                    const FiresideLoadOptions *options,
                    const FiresideSink *members,
                    GPtrArray **runs,
                    GCancellable *cancellable,
                    GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (GFileInputStream) stream = NULL;
  g_autoptr (GFileInfo) info = NULL;
  g_autoptr (GInputStream) reader = NULL;
  guint64 size;

  stream = g_file_read (file, cancellable, &failure);
  if (stream == NULL)
    {
      explain (error, failure);
      return FALSE;
    }

  info = g_file_input_stream_query_info (
      stream, G_FILE_ATTRIBUTE_STANDARD_SIZE "," G_FILE_ATTRIBUTE_TIME_MODIFIED, cancellable, NULL);
  if (info == NULL)
    info = g_file_info_new ();
  size = g_file_info_get_attribute_uint64 (info, G_FILE_ATTRIBUTE_STANDARD_SIZE);
  if (options->progress != NULL)
    options->progress->size = (goffset) size;

  /* A pipe has no size, and its date is not that of a recording. */
  if (size == 0)
    return load (G_INPUT_STREAM (stream), NULL, 0, name, options, members, runs, cancellable,
                 error);

  /* Loading closes what it reads, and the file is still to be asked for its size. */
  reader = g_object_new (G_TYPE_BUFFERED_INPUT_STREAM, "base-stream", stream, "close-base-stream",
                         FALSE, NULL);
  if (!load (reader, file,
             (gint64) g_file_info_get_attribute_uint64 (info, G_FILE_ATTRIBUTE_TIME_MODIFIED), name,
             options, members, runs, cancellable, error))
    return FALSE;
  if (get_size (stream) >= size)
    return TRUE;

  g_clear_pointer (runs, g_ptr_array_unref);
  g_set_error_literal (error, FIRESIDE_ERROR, FIRESIDE_ERROR_INVALID,
                       _ ("The file shrank while it was being read"));
  return FALSE;
}
