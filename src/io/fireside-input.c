/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "io/fireside-input.h"

#include <glib/gi18n.h>

#include "io/fireside-tidy.h"

/* A block is small enough to stay in a core's own cache between being read and being parsed. */
#define BLOCK_SIZE (1 << 18)
#define MAX_LINE_LENGTH (1 << 30)

/* Each run has tables of its own, so a small file must not be able to hold millions. */
#define MAX_RUNS 1000

/* How many lines may stand above a pasted document. */
#define MAX_PREAMBLE 20

struct _FiresideInput
{
  FiresideByteStream *source;
  GPtrArray *runs;
  gboolean has_any_number_of_runs;
  GError *error;
  FiresideContext context;

  FiresideHead head;
  GString *head_text;
  FiresideMargin margin;
  gboolean is_pasted; /* bytes are served from tidied lines */
  GString *unfinished_line;
  GString *block;
  FiresideSpan unread;
  gint64 line_number;
  char last_character; /* of the lines that have been read */
  gboolean doubts_last_figure;
  gint64 first_skipped;
  gint64 n_skipped;
};

gboolean
fireside_head_has_words (const FiresideHead *head, const char *words)
{
  FiresideSpan rest = head->text, line;

  while (fireside_span_next (&rest, '\n', &line))
    if (fireside_span_is_words (line, words))
      return TRUE;
  return FALSE;
}

FiresideSpan
fireside_skip_preamble (FiresideSpan text, gboolean (*is_start) (FiresideSpan rest))
{
  FiresideSpan rest = text, line;

  for (guint i = 0; i <= MAX_PREAMBLE && rest.length > 0; i++)
    {
      if (is_start (rest))
        return rest;
      fireside_span_next (&rest, '\n', &line);
    }
  return FIRESIDE_NO_SPAN;
}

FiresideInput *
fireside_input_new (FiresideByteStream *source, const FiresideContext *context)
{
  FiresideInput *self = g_new0 (FiresideInput, 1);

  self->source = source;
  self->context = *context;
  self->runs = g_ptr_array_new_with_free_func ((GDestroyNotify) fireside_builder_free);
  self->unfinished_line = g_string_new (NULL);
  self->block = g_string_new (NULL);

  self->head.bytes = fireside_byte_stream_get_head (source, &self->head.is_everything);
  self->margin = fireside_find_margin (self->head.bytes);
  self->head_text = g_string_new_len (self->head.bytes.data, (gssize) self->head.bytes.length);
  fireside_tidy (self->head_text, 0, self->margin);
  self->head.text = (FiresideSpan){ self->head_text->str, self->head_text->len };
  return self;
}

FiresideInput *
fireside_input_new_nested (FiresideInput *parent, GInputStream *stream)
{
  FiresideByteStream *source =
      fireside_byte_stream_new (stream, NULL, parent->context.cancellable, NULL);

  return source != NULL ? fireside_input_new (source, &parent->context) : NULL;
}

void
fireside_input_free (FiresideInput *self)
{
  fireside_byte_stream_free (self->source);
  g_ptr_array_unref (self->runs);
  g_clear_error (&self->error);
  g_string_free (self->head_text, TRUE);
  g_string_free (self->unfinished_line, TRUE);
  g_string_free (self->block, TRUE);
  g_free (self);
}

const FiresideHead *
fireside_input_get_head (FiresideInput *self)
{
  return &self->head;
}

FiresideByteStream *
fireside_input_get_byte_stream (FiresideInput *self)
{
  return self->source;
}

const FiresideContext *
fireside_input_get_context (FiresideInput *self)
{
  return &self->context;
}

FiresideBuilder *
fireside_input_add_run (FiresideInput *self)
{
  FiresideBuilder *builder = fireside_builder_new ();

  g_ptr_array_add (self->runs, builder);
  if (self->runs->len > MAX_RUNS && !self->has_any_number_of_runs && self->error == NULL)
    self->error = g_error_new_literal (FIRESIDE_ERROR, FIRESIDE_ERROR_LIMIT,
                                       _ ("There are more reports than the limit of 1,000"));
  return builder;
}

void
fireside_input_lift_run_limit (FiresideInput *self)
{
  self->has_any_number_of_runs = TRUE;
}

void
fireside_input_stop (FiresideInput *self, GError *error)
{
  if (self->error == NULL)
    self->error = error;
  else
    g_error_free (error);
}

gboolean
fireside_input_may_hold (FiresideInput *self, gsize size)
{
  return self->error == NULL && fireside_check_memory (size, &self->error);
}

static gboolean
is_sound (FiresideInput *self)
{
  for (guint i = 0; self->error == NULL && i < self->runs->len; i++)
    fireside_builder_check (self->runs->pdata[i], &self->error);
  return self->error == NULL;
}

gboolean
fireside_input_check (FiresideInput *self, GError **error)
{
  if (is_sound (self))
    return TRUE;

  g_propagate_error (error, g_error_copy (self->error));
  return FALSE;
}

static gboolean
read_block (FiresideInput *self)
{
  g_string_truncate (self->block, 0);
  if (!is_sound (self) || !fireside_input_read_lines (self, self->block, &self->error))
    return FALSE;
  self->unread = (FiresideSpan){ self->block->str, self->block->len };
  return TRUE;
}

static gsize
read_pasted (FiresideInput *self, char *buffer, gsize size)
{
  gsize length = 0;

  while (length < size && (self->unread.length > 0 || read_block (self)))
    {
      gsize part = MIN (size - length, self->unread.length);

      memcpy (buffer + length, self->unread.data, part);
      self->unread = (FiresideSpan){ self->unread.data + part, self->unread.length - part };
      length += part;
    }
  return length;
}

gsize
fireside_input_read (FiresideInput *self, void *buffer, gsize size)
{
  gssize length;

  if (self->is_pasted)
    return read_pasted (self, buffer, size);
  length =
      is_sound (self) ? fireside_byte_stream_read (self->source, buffer, size, &self->error) : 0;
  return (gsize) MAX (length, 0);
}

gint64
fireside_input_skip_to (FiresideInput *self, const char *start)
{
  FiresideSpan preamble = fireside_span_between (self->head.text.data, start);
  FiresideSpan rest = self->head.bytes, line = rest;
  g_autofree char *skipped = NULL;
  gint64 n_lines = 0;

  if (rest.length == 0
      || (preamble.length == 0 && *rest.data == *start && !(self->margin & FIRESIDE_MARGIN_LOG)))
    return 0;

  for (gsize i = 0; i < preamble.length; i++)
    n_lines += preamble.data[i] == '\n';
  for (gint64 i = 0; i <= n_lines; i++)
    fireside_span_next (&rest, '\n', &line);

  /* Further down, a line that starts with ">" may be part of the document. */
  if (!(fireside_find_margin (
            fireside_span_between (self->head.bytes.data, fireside_span_end (line)))
        & FIRESIDE_MARGIN_QUOTES))
    self->margin &= ~FIRESIDE_MARGIN_QUOTES;
  self->is_pasted = TRUE;
  skipped = g_malloc (preamble.length + 1);
  read_pasted (self, skipped, preamble.length);
  return n_lines;
}

gboolean
fireside_input_append (FiresideInput *self, GString *buffer, guint64 size)
{
  while (size > 0)
    {
      gsize start = buffer->len;
      gsize wanted = (gsize) MIN (size, BLOCK_SIZE);

      if (!fireside_input_may_hold (self, 2 * start))
        return FALSE;

      g_string_set_size (buffer, start + wanted);
      g_string_truncate (buffer, start + fireside_input_read (self, buffer->str + start, wanted));
      if (buffer->len < start + wanted)
        return FALSE;
      size -= wanted;
    }
  return TRUE;
}

gboolean
fireside_input_read_lines (FiresideInput *self, GString *text, GError **error)
{
  gsize start = text->len;

  g_string_append_len (text, self->unfinished_line->str, (gssize) self->unfinished_line->len);
  g_string_truncate (self->unfinished_line, 0);

  for (;;)
    {
      gsize offset = text->len;
      char *bytes = g_string_set_size (text, offset + BLOCK_SIZE)->str + offset;
      gssize length = fireside_byte_stream_read (self->source, bytes, BLOCK_SIZE, error);
      const char *newline;

      if (length <= 0)
        {
          /* A last line needs no newline, unless it is known to be only the start of one. */
          g_string_truncate (
              text, length < 0 || fireside_byte_stream_is_cut_off (self->source) ? start : offset);
          break;
        }

      g_string_truncate (text, offset + (gsize) length);
      newline = memrchr (bytes, '\n', (gsize) length);
      while (self->margin & FIRESIDE_MARGIN_SOFT_BREAKS && newline != NULL
             && fireside_span_has_suffix (
                 fireside_span_trim_end (fireside_span_between (bytes, newline)), "="))
        newline = memrchr (bytes, '\n', (gsize) (newline - bytes));
      if (newline != NULL)
        {
          g_string_append_len (self->unfinished_line, newline + 1, bytes + length - (newline + 1));
          g_string_truncate (text, (gsize) (newline + 1 - text->str));
          break;
        }

      if (text->len - start > MAX_LINE_LENGTH)
        g_set_error_literal (error, FIRESIDE_ERROR, FIRESIDE_ERROR_LIMIT,
                             _ ("A line is longer than the limit of 1 GB"));
      if (text->len - start > MAX_LINE_LENGTH || !fireside_check_memory (text->len, error))
        {
          g_string_truncate (text, start);
          break;
        }
    }

  fireside_tidy (text, start, self->margin);
  if (text->len > start)
    self->last_character = text->str[text->len - 1];
  return text->len > start;
}

gboolean
fireside_input_next_line (FiresideInput *self, FiresideSpan *line)
{
  while (!fireside_span_next (&self->unread, '\n', line))
    if (!read_block (self))
      return FALSE;

  self->block->str[fireside_span_end (*line) - self->block->str] = '\0';
  self->line_number++;
  return TRUE;
}

gint64
fireside_input_get_line_number (FiresideInput *self)
{
  return self->line_number;
}

gboolean
fireside_input_is_line_unfinished (FiresideInput *self)
{
  return self->unread.length == 0 && self->last_character != '\n';
}

void
fireside_input_doubt_last_figure (FiresideInput *self)
{
  self->doubts_last_figure = g_ascii_isdigit (self->last_character) || self->last_character == '.';
}

void
fireside_input_doubt_last_name (FiresideInput *self, FiresideBuilder *builder)
{
  if (fireside_input_is_line_unfinished (self))
    fireside_builder_add_aside (
        builder, _ ("The last line is unfinished, so the name in it may be cut off."));
}

void
fireside_input_skip_lines (FiresideInput *self, gint64 first, gint64 count)
{
  if (self->n_skipped == 0)
    self->first_skipped = first;
  self->n_skipped += count;
}

void
fireside_input_skip_line (FiresideInput *self)
{
  fireside_input_skip_lines (self, self->line_number, 1);
}

gboolean
fireside_input_fail (FiresideInput *self, GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (
      error, g_error_new_valist (FIRESIDE_ERROR, FIRESIDE_ERROR_INVALID, format, arguments));
  va_end (arguments);

  if (self->line_number > 0)
    g_prefix_error (error, _ ("Line %lld: "), (long long) self->line_number);
  return FALSE;
}

static void
add_notes (FiresideInput *self, FiresideBuilder *builder)
{
  if (fireside_byte_stream_is_cut_off (self->source))
    fireside_builder_note_cut (builder, _ ("The file is cut off. Only its first part was read."));
  else if (self->doubts_last_figure)
    fireside_builder_add_note (builder, _ ("The last line has no line break. If the file was cut "
                                           "off there, its last figure is too low."));

  if (self->n_skipped == 1)
    fireside_builder_add_note (builder, _ ("Line %lld was not understood, and was skipped."),
                               (long long) self->first_skipped);
  else if (self->n_skipped > 1)
    fireside_builder_add_note (
        builder,
        ngettext ("%lld line was not understood, and was skipped. The first is line %lld.",
                  "%lld lines were not understood, and were skipped. The first is line %lld.",
                  (gulong) self->n_skipped),
        (long long) self->n_skipped, (long long) self->first_skipped);
}

GPtrArray *
fireside_input_finish (FiresideInput *self,
                       const char *format,
                       const char *file_name,
                       GError **error)
{
  g_autoptr (GPtrArray) profiles = g_ptr_array_new_with_free_func (g_object_unref);

  /* An empty builder is added so that finishing it gives the error for a report without figures. */
  if (self->runs->len == 0)
    fireside_input_add_run (self);

  for (guint i = 0; i < self->runs->len; i++)
    {
      FiresideProfile *profile;

      add_notes (self, self->runs->pdata[i]);
      profile = fireside_builder_finish (self->runs->pdata[i], format, file_name, error);
      if (profile == NULL)
        return NULL;
      g_ptr_array_add (profiles, profile);
    }
  return g_steal_pointer (&profiles);
}
