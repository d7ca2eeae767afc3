/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/common/fireside-listing-line.h"

/* Each of three figures may be off by half a hundredth. */
#define ROUNDING_SLACK 0.0151

static guint32
to_id (FiresideSpan digits)
{
  gint64 id;

  return fireside_span_to_integer (digits, &id) && id > 0 && id <= G_MAXINT32 ? (guint32) id : 0;
}

guint32
fireside_listing_parse_index (FiresideSpan word)
{
  const char *closing = fireside_span_has_prefix (word, "[") ? "]" : ")";

  if (!fireside_span_strip_prefix (&word, "[") && !fireside_span_strip_prefix (&word, "("))
    return 0;
  return fireside_span_strip_suffix (&word, closing) ? to_id (word) : 0;
}

gboolean
fireside_listing_is_figure (FiresideSpan word)
{
  for (gsize i = 0; i < word.length; i++)
    if (!g_ascii_isdigit (word.data[i]) && word.data[i] != '.' && word.data[i] != '/'
        && word.data[i] != '+' && word.data[i] != '-')
      return FALSE;
  return word.length > 0;
}

gboolean
fireside_listing_is_rule (FiresideSpan text)
{
  text = fireside_span_trim (text);
  for (gsize i = 0; i < text.length; i++)
    if (text.data[i] != '-')
      return FALSE;
  return text.length >= 3;
}

static gboolean
take_leading_index (FiresideSpan *text)
{
  FiresideSpan rest = *text, word;

  if (!fireside_span_strip_prefix (&rest, "[") || rest.length == 0
      || fireside_is_space (*rest.data))
    return FALSE;

  /* gprof cuts the column at six characters, so from 10000 on it does not close. */
  word = fireside_span_take_word (&rest);
  fireside_span_strip_suffix (&word, "]");
  if (to_id (word) == 0)
    return FALSE;

  *text = rest;
  return TRUE;
}

static void
take_figures (FiresideListingLine *line)
{
  while (line->n_figures < FIRESIDE_MAX_FIGURES && line->label.length > 0
         && !g_ascii_isalpha (*line->label.data))
    {
      FiresideSpan rest = line->label;
      FiresideSpan word = fireside_span_take_word (&rest);

      if (!fireside_listing_is_figure (word))
        return;

      /* The parts of a count may stand in columns of their own. */
      if (line->n_figures > 0 && (*word.data == '+' || *word.data == '/'))
        word =
            fireside_span_between (line->figures[--line->n_figures].data, fireside_span_end (word));

      line->figures[line->n_figures++] = word;
      line->label = rest;
    }
}

static void
take_marks (FiresideListingLine *line)
{
  FiresideSpan rest = line->label;
  gboolean is_whole;
  guint32 cycle;

  line->index = fireside_listing_parse_index (fireside_span_take_last_word (&rest));
  if (line->index != 0)
    line->label = rest;

  rest = line->label;
  is_whole = fireside_span_strip_suffix (&rest, " as a whole>");
  if (!is_whole && !fireside_span_strip_suffix (&rest, ">"))
    return;

  cycle = to_id (fireside_span_take_last_word (&rest));
  if (cycle == 0 || !fireside_span_is (fireside_span_take_last_word (&rest), "<cycle"))
    return;

  line->cycle = cycle;
  line->is_whole_cycle = rest.length == 0;
  if (!line->is_whole_cycle)
    line->label = rest;
}

FiresideListingLine
fireside_listing_line_split (FiresideSpan text)
{
  FiresideListingLine line = { .label = fireside_span_trim (text) };

  line.is_primary = take_leading_index (&line.label);
  take_figures (&line);
  take_marks (&line);
  return line;
}

double
fireside_listing_line_get_number (const FiresideListingLine *line, guint figure)
{
  double number;

  if (figure >= line->n_figures || !fireside_span_to_double (line->figures[figure], &number))
    return NAN;
  return number >= 0 ? number : NAN;
}

gboolean
fireside_listing_line_is_decimal (const FiresideListingLine *line, guint figure)
{
  return !isnan (fireside_listing_line_get_number (line, figure))
         && fireside_span_find (line->figures[figure], ".") != NULL;
}

static gboolean
to_count (FiresideSpan text, gint64 *count)
{
  text = fireside_span_trim (text);
  *count = FIRESIDE_UNKNOWN;
  return text.length == 0 || fireside_span_is (text, "-")
         || (fireside_span_to_integer (text, count) && *count >= 0);
}

gboolean
fireside_listing_line_get_calls (const FiresideListingLine *line,
                                 guint figure,
                                 gint64 *calls,
                                 gint64 *recursive_calls)
{
  FiresideSpan all = figure < line->n_figures ? line->figures[figure] : FIRESIDE_NO_SPAN;
  FiresideSpan recursive = FIRESIDE_NO_SPAN;
  FiresideSpan outside = FIRESIDE_NO_SPAN;
  gint64 unused;

  fireside_span_next (&all, '/', &recursive);
  fireside_span_next (&recursive, '+', &outside);
  return to_count (outside, calls) && to_count (all, &unused)
         && to_count (recursive, recursive_calls != NULL ? recursive_calls : &unused);
}

gboolean
fireside_listing_line_adds_up (const FiresideListingLine *line, guint figure, double previous_sum)
{
  return fabs (previous_sum + fireside_listing_line_get_number (line, figure)
               - fireside_listing_line_get_number (line, 1))
         < ROUNDING_SLACK;
}

gboolean
fireside_listing_line_has_costs (const FiresideListingLine *line)
{
  return fireside_listing_line_is_decimal (line, 0) || (line->n_figures > 0 && line->index != 0);
}
