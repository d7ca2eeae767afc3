/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <string.h>

#include "base/fireside-cost.h"

/* A borrowed run of bytes, not NUL-terminated. Readers cut their input into spans, so that
 * nothing is copied until a name is seen for the first time. Nothing here follows the locale. */
typedef struct
{
  const char *data;
  gsize length;
} FiresideSpan;

#define FIRESIDE_NO_SPAN ((FiresideSpan){ "", 0 })

/* Returns the span of a C string. NULL gives the empty span. */
static inline FiresideSpan
fireside_span (const char *text)
{
  return text != NULL ? (FiresideSpan){ text, strlen (text) } : FIRESIDE_NO_SPAN;
}

static inline FiresideSpan
fireside_span_of (const GString *string)
{
  return (FiresideSpan){ string->str, string->len };
}

/* Makes @string a copy of @span. */
static inline void
fireside_span_copy (FiresideSpan span, GString *string)
{
  g_string_truncate (string, 0);
  g_string_append_len (string, span.data, (gssize) span.length);
}

static inline FiresideSpan
fireside_span_between (const char *start, const char *end)
{
  return (FiresideSpan){ start, (gsize) (end - start) };
}

static inline const char *
fireside_span_end (FiresideSpan span)
{
  return span.length > 0 ? span.data + span.length : span.data;
}

static inline char *
fireside_span_dup (FiresideSpan span)
{
  return g_strndup (span.data, span.length);
}

static inline gboolean
fireside_span_equal (FiresideSpan a, FiresideSpan b)
{
  return a.length == b.length && memcmp (a.data, b.data, a.length) == 0;
}

static inline gboolean
fireside_span_is (FiresideSpan span, const char *text)
{
  return fireside_span_equal (span, fireside_span (text));
}

static inline gboolean
fireside_span_has_prefix (FiresideSpan span, const char *prefix)
{
  gsize length = strlen (prefix);

  return span.length >= length && memcmp (span.data, prefix, length) == 0;
}

static inline gboolean
fireside_span_has_suffix (FiresideSpan span, const char *suffix)
{
  gsize length = strlen (suffix);

  return span.length >= length && memcmp (fireside_span_end (span) - length, suffix, length) == 0;
}

/* Returns the first occurrence of @text, or NULL. */
static inline const char *
fireside_span_find (FiresideSpan span, const char *text)
{
  /* memmem() first builds a table, which takes longer than seeing that a line lacks a character. */
  if (*text != '\0' && memchr (span.data, *text, span.length) == NULL)
    return NULL;
  return memmem (span.data, span.length, text, strlen (text));
}

/* Removes @prefix if it is there, and tells whether it was. */
static inline gboolean
fireside_span_strip_prefix (FiresideSpan *span, const char *prefix)
{
  if (!fireside_span_has_prefix (*span, prefix))
    return FALSE;
  *span = fireside_span_between (span->data + strlen (prefix), fireside_span_end (*span));
  return TRUE;
}

static inline gboolean
fireside_span_strip_suffix (FiresideSpan *span, const char *suffix)
{
  if (!fireside_span_has_suffix (*span, suffix))
    return FALSE;
  span->length -= strlen (suffix);
  return TRUE;
}

/* Works like g_ascii_isspace(), but avoids loading GLib's table in inner loops. */
static inline gboolean
fireside_is_space (char c)
{
  return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline FiresideSpan
fireside_span_trim_end (FiresideSpan span)
{
  while (span.length > 0 && fireside_is_space (span.data[span.length - 1]))
    span.length--;
  return span;
}

static inline FiresideSpan
fireside_span_trim (FiresideSpan span)
{
  while (span.length > 0 && fireside_is_space (*span.data))
    {
      span.data++;
      span.length--;
    }
  return fireside_span_trim_end (span);
}

/* Moves what precedes the first @separator, or all that is left, from @rest to @field.
 * Returns FALSE once @rest is empty. */
static inline gboolean
fireside_span_next (FiresideSpan *rest, char separator, FiresideSpan *field)
{
  const char *end = fireside_span_end (*rest);
  const char *stop;

  if (rest->length == 0)
    return FALSE;

  stop = memchr (rest->data, separator, rest->length);
  *field = fireside_span_between (rest->data, stop != NULL ? stop : end);
  *rest = fireside_span_between (stop != NULL ? stop + 1 : end, end);
  return TRUE;
}

/* These functions remove the first or the last word from @rest, with the white space around it, and
 * return the word. It is empty if there is none. */
FiresideSpan fireside_span_take_word (FiresideSpan *rest);
FiresideSpan fireside_span_take_last_word (FiresideSpan *rest);

/* Removes @words if @rest starts with them, however many blanks lie around them, and tells whether
 * it did. */
gboolean fireside_span_strip_words (FiresideSpan *rest, const char *words);

/* Returns whether @span is exactly @words, however many blanks lie around them. */
gboolean fireside_span_is_words (FiresideSpan span, const char *words);

/* If @rest starts with a quoted CSV cell, removes the cell and appends its unquoted text to
 * @cell. */
void fireside_span_take_quoted (FiresideSpan *rest, GString *cell);

/* The number parsers below accept the whole span or nothing, and refuse what would overflow. */

/* Parses decimal digits with an optional sign. */
gboolean fireside_span_to_integer_slowly (FiresideSpan span, gint64 *value);

/* Parses decimal digits with an optional sign, and inlines the usual case. */
static inline gboolean
fireside_span_to_integer (FiresideSpan span, gint64 *value)
{
  gint64 number = 0;

  if (span.length == 0 || span.length > 18)
    return fireside_span_to_integer_slowly (span, value);

  for (gsize i = 0; i < span.length; i++)
    {
      if (span.data[i] < '0' || span.data[i] > '9')
        return i == 0 && fireside_span_to_integer_slowly (span, value);
      number = number * 10 + (span.data[i] - '0');
    }
  *value = number;
  return TRUE;
}

/* Parses hexadecimal digits, without "0x". */
gboolean fireside_span_to_hex (FiresideSpan span, guint64 *value);

/* Parses a finite decimal number, perhaps with a fraction and an exponent. */
gboolean fireside_span_to_double (FiresideSpan span, double *value);

/* Parses a decimal number into a cost with @decimals. The digits do not pass through a double, and
 * so stay exact, unless there is an exponent. */
gboolean fireside_span_to_cost (FiresideSpan span, guint decimals, FiresideCost *cost);
