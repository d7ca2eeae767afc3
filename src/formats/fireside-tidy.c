/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/fireside-tidy.h"

static gboolean
is_fence (FiresideSpan line)
{
  return fireside_span_has_prefix (line, "```") || fireside_span_has_prefix (line, "~~~");
}

/* The line without "> ", "> > " or ">> ". A name such as ">>=" is left alone. */
static FiresideSpan
unquote (FiresideSpan line)
{
  for (;;)
    {
      FiresideSpan rest = line;

      while (fireside_span_strip_prefix (&rest, ">"))
        continue;
      if (rest.length == line.length || (rest.length > 0 && !fireside_is_space (*rest.data)))
        return line;

      fireside_span_strip_prefix (&rest, " ");
      line = rest;
    }
}

gboolean
fireside_tidy_is_quoted (FiresideSpan head)
{
  FiresideSpan line;

  while (fireside_span_next (&head, '\n', &line))
    if (is_fence (line) || unquote (line).length != line.length)
      return TRUE;
  return FALSE;
}

/* Skips a control sequence of ECMA-48, such as a colour. @at is just past its "ESC [". */
static const char *
skip_control_sequence (const char *at, const char *end)
{
  while (at < end && *at >= 0x20 && *at <= 0x3f)
    at++;
  return at < end && *at >= 0x40 && *at <= 0x7e ? at + 1 : at;
}

static char *
tidy_characters (char *to, const char *end)
{
  const char *from = to;

  /* The text is NUL-terminated, so looking one byte ahead is safe. */
  while (from < end)
    {
      if (from[0] == '\r')
        {
          gsize count = strspn (from, "\r");

          /* Before a newline, any number of them is part of it. Alone, each ends a line. */
          from += count;
          for (; *from != '\n' && count > 0; count--)
            *to++ = '\n';
        }
      else if (from[0] == '\033' && from[1] == '[')
        {
          from = skip_control_sequence (from + 2, end);
        }
      else if (from[0] == '\xc2' && from[1] == '\xa0')
        {
          *to++ = ' ';
          from += 2;
        }
      else
        {
          *to++ = *from++;
        }
    }
  return to;
}

static char *
tidy_quotes (char *to, const char *end)
{
  FiresideSpan rest = fireside_span_between (to, end);
  FiresideSpan line;

  while (fireside_span_next (&rest, '\n', &line))
    {
      gboolean has_newline = fireside_span_end (line) < end;

      line = unquote (line);
      if (!is_fence (line))
        {
          memmove (to, line.data, line.length);
          to += line.length;
        }
      if (has_newline)
        *to++ = '\n';
    }
  return to;
}

void
fireside_tidy (GString *text, gsize start, gboolean quoted)
{
  char *lines = text->str + start;
  gsize length = text->len - start;
  char *end = lines + length;

  /* Clean text, which is nearly all text, costs three passes at the speed of the cache. */
  if (memchr (lines, '\r', length) || memchr (lines, '\033', length)
      || memchr (lines, '\xc2', length))
    end = tidy_characters (lines, end);
  if (quoted)
    end = tidy_quotes (lines, end);

  g_string_truncate (text, (gsize) (end - text->str));
}
