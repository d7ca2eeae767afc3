/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/fireside-span.h"

FiresideSpan
fireside_span_take_word (FiresideSpan *rest)
{
  FiresideSpan text = fireside_span_trim (*rest);
  const char *end = fireside_span_end (text);
  const char *stop = text.data;

  while (stop < end && !fireside_is_space (*stop))
    stop++;

  *rest = fireside_span_trim (fireside_span_between (stop, end));
  return fireside_span_between (text.data, stop);
}

FiresideSpan
fireside_span_take_last_word (FiresideSpan *rest)
{
  FiresideSpan text = fireside_span_trim_end (*rest);
  const char *end = fireside_span_end (text);
  const char *start = end;

  while (start > text.data && !fireside_is_space (start[-1]))
    start--;

  *rest = fireside_span_trim_end (fireside_span_between (text.data, start));
  return fireside_span_between (start, end);
}

gboolean
fireside_span_strip_words (FiresideSpan *rest, const char *words)
{
  FiresideSpan wanted = fireside_span (words), after = fireside_span_trim (*rest);

  if (after.length == 0 || *after.data != *words)
    return FALSE;
  while (wanted.length > 0)
    if (!fireside_span_equal (fireside_span_take_word (&wanted), fireside_span_take_word (&after)))
      return FALSE;

  *rest = after;
  return TRUE;
}

gboolean
fireside_span_is_words (FiresideSpan span, const char *words)
{
  return fireside_span_strip_words (&span, words) && span.length == 0;
}

void
fireside_span_take_quoted (FiresideSpan *rest, GString *cell)
{
  FiresideSpan piece;

  while (fireside_span_strip_prefix (rest, "\"") && fireside_span_next (rest, '"', &piece))
    {
      g_string_append_len (cell, piece.data, (gssize) piece.length);
      if (fireside_span_has_prefix (*rest, "\""))
        g_string_append_c (cell, '"');
    }
}

static gboolean
strip_minus (FiresideSpan *span)
{
  return !fireside_span_strip_prefix (span, "+") && fireside_span_strip_prefix (span, "-");
}

static inline gboolean
append_digit (gint64 *value, char digit)
{
  return digit >= '0' && digit <= '9' && !__builtin_mul_overflow (*value, 10, value)
         && !__builtin_add_overflow (*value, digit - '0', value);
}

gboolean
fireside_span_to_integer_slowly (FiresideSpan span, gint64 *value)
{
  gboolean negative = strip_minus (&span);
  gint64 magnitude = 0;

  if (span.length == 0)
    return FALSE;

  for (gsize i = 0; i < span.length; i++)
    if (!append_digit (&magnitude, span.data[i]))
      return FALSE;

  *value = negative ? -magnitude : magnitude;
  return TRUE;
}

gboolean
fireside_span_to_hex (FiresideSpan span, guint64 *value)
{
  guint64 result = 0;

  if (span.length == 0 || span.length > 16)
    return FALSE;

  /* Digits and letters alternate at random, so they are told apart without a branch: only a letter
   * has bit 6 set, and its lowest four bits are its value less nine. */
  for (gsize i = 0; i < span.length; i++)
    {
      guint c = (guchar) span.data[i];

      if (!g_ascii_isxdigit (c))
        return FALSE;
      result = result << 4 | ((c & 0xf) + 9 * (c >> 6));
    }

  *value = result;
  return TRUE;
}

/* Parses up to 15 digits with at most one point. A double holds both the digits and the power of
 * ten exactly, so one division rounds as strtod() does, in a tenth of the time. */
static gboolean
to_double_simply (FiresideSpan span, double *value)
{
  gint64 digits = 0, divisor = 1;
  gboolean has_point = FALSE;

  if (span.length > 15 || !g_ascii_isdigit (*span.data))
    return FALSE;

  for (gsize i = 0; i < span.length; i++)
    if (span.data[i] >= '0' && span.data[i] <= '9')
      {
        digits = digits * 10 + (span.data[i] - '0');
        divisor *= has_point ? 10 : 1;
      }
    else if (span.data[i] == '.' && !has_point)
      has_point = TRUE;
    else
      return FALSE;

  *value = (double) digits / (double) divisor;
  return TRUE;
}

gboolean
fireside_span_to_double (FiresideSpan span, double *value)
{
  char text[64];
  char *end;
  double result;

  if (span.length == 0 || span.length >= sizeof text)
    return FALSE;
  if (to_double_simply (span, value))
    return TRUE;

  memcpy (text, span.data, span.length);
  text[span.length] = '\0';

  /* strtod() would also take "inf", "nan" and hexadecimal, which are names to us. */
  if (strspn (text, "0123456789+-.eE") != span.length)
    return FALSE;

  result = g_ascii_strtod (text, &end);
  if (*end != '\0' || !isfinite (result))
    return FALSE;

  *value = result;
  return TRUE;
}

static gboolean
to_cost_exactly (FiresideSpan span, guint decimals, FiresideCost *cost)
{
  gboolean negative = strip_minus (&span);
  const char *end = fireside_span_end (span);
  const char *at = span.data;
  gint64 magnitude = 0;

  if (span.length == 0 || fireside_span_is (span, "."))
    return FALSE;

  for (; at < end && *at != '.'; at++)
    if (!append_digit (&magnitude, *at))
      return FALSE;
  if (at < end)
    at++;

  for (guint i = 0; i < decimals; i++)
    if (!append_digit (&magnitude, (char) (at < end ? *at++ : '0')))
      return FALSE;

  if (magnitude >= FIRESIDE_COST_LIMIT)
    return FALSE;
  if (at < end && *at >= '5')
    magnitude++;
  for (; at < end; at++)
    if (!g_ascii_isdigit (*at))
      return FALSE;

  *cost = negative ? -magnitude : magnitude;
  return TRUE;
}

gboolean
fireside_span_to_cost (FiresideSpan span, guint decimals, FiresideCost *cost)
{
  double value;

  if (to_cost_exactly (span, decimals, cost))
    return TRUE;
  if (!fireside_span_to_double (span, &value))
    return FALSE;

  *cost = fireside_cost_from_double (value, decimals);
  return *cost != FIRESIDE_UNKNOWN;
}
