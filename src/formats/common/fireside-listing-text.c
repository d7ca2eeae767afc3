/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Without line breaks, a report is still a sequence of lines with shapes of their own:
 *
 *   ... name 60.00 3.00 3.00 trace(Ray, int) 40.00 5.00 2.00 main % the percentage of ...
 *   ... name [1] 100.0 2.00 3.00 main [1] 3.00 0.00 9/9 trace(Ray, int) [2] ---------- ...
 *
 * A line of the call graph runs from its figures to its index. A row of a table runs up to the next
 * row, whose running sum shows that no prose lies between. The last row ends where its name does.
 * All else is prose, which is broken only at the titles that the format names. */

#include "formats/common/fireside-listing-text.h"

#include "formats/common/fireside-frame-name.h"
#include "formats/common/fireside-listing-line.h"

/* The longest name that is searched for its end, which keeps the whole search linear. */
#define MAX_NAME_LENGTH (1 << 14)

/* The figures at the start of some text. */
typedef struct
{
  FiresideListingLine line;
  FiresideSpan rest; /* from the first word after the figures */
} Start;

static gboolean
is_index (FiresideSpan word)
{
  return fireside_listing_parse_index (word) != 0;
}

static gboolean
is_rule (FiresideSpan word)
{
  return fireside_listing_is_rule (word) || fireside_span_has_prefix (word, "===");
}

static FiresideSpan
peek_word (FiresideSpan text)
{
  return fireside_span_take_word (&text);
}

static Start
take_start (FiresideSpan text)
{
  Start start = { .line.is_primary = is_index (peek_word (text)), .rest = text };
  FiresideSpan word;

  if (start.line.is_primary)
    fireside_span_take_word (&start.rest);
  while (start.line.n_figures < FIRESIDE_MAX_FIGURES
         && fireside_listing_is_figure (word = peek_word (start.rest)) && !is_rule (word))
    start.line.figures[start.line.n_figures++] = fireside_span_take_word (&start.rest);
  return start;
}

static gboolean
is_row (const Start *start)
{
  return start->line.n_figures >= 3 && fireside_listing_line_is_decimal (&start->line, 0)
         && fireside_listing_line_is_decimal (&start->line, 1);
}

/* gprof's running sum adds up the third column, and Caliper's the first. */
static gboolean
continues_table (const Start *row, const Start *next)
{
  double sum = fireside_listing_line_get_number (&row->line, 1);

  return fireside_listing_line_adds_up (&next->line, 2, sum)
         || fireside_listing_line_adds_up (&next->line, 0, sum);
}

/* Returns the end of the line with figures that starts @text, or NULL if none does. */
static const char *
find_line_end (FiresideSpan text)
{
  Start start = take_start (text);
  FiresideSpan label = { start.rest.data, MIN (start.rest.length, MAX_NAME_LENGTH) };
  FiresideSpan rest = label, name, word;

  if (start.line.n_figures == 0 || label.length == 0
      || (start.line.is_primary && !fireside_listing_line_is_decimal (&start.line, 0)))
    return NULL;

  name = fireside_take_function_name (&rest);
  if (is_index (peek_word (rest)) && !fireside_span_has_suffix (name, ":"))
    return fireside_span_end (peek_word (rest));
  if (!is_row (&start) && !start.line.is_primary)
    return NULL;

  /* Caliper has the name of a file after that of a function. */
  word = fireside_span_take_word (&rest);
  if (is_rule (peek_word (rest)) && !is_index (word) && fireside_span_find (word, ".") != NULL)
    return rest.data;

  for (rest = label; (word = peek_word (rest)).length > 0; fireside_span_take_word (&rest))
    {
      Start next = take_start (rest);

      if (is_index (word)
          && (start.line.is_primary || !fireside_listing_line_is_decimal (&start.line, 2)))
        return fireside_span_end (word);
      if (is_row (&next) && continues_table (&start, &next))
        return word.data;
      if (next.line.is_primary || is_row (&next) || is_rule (word))
        break;
    }
  return fireside_span_end (name);
}

static const FiresideListingTitle *
find_title (FiresideListingText *self, FiresideSpan text)
{
  for (const FiresideListingTitle *title = self->titles; title->start != NULL; title++)
    if (fireside_span_strip_words (&text, title->start))
      return title;
  return NULL;
}

/* Returns the end of the line that starts @text, which is trimmed and not empty. */
static const char *
find_end (FiresideListingText *self, FiresideSpan text)
{
  const FiresideListingTitle *title = find_title (self, text);
  const char *end = find_line_end (text);

  if (end != NULL)
    return end;
  if (is_rule (fireside_span_take_word (&text)))
    return text.data;

  if (title != NULL && title->n_words > 0)
    {
      for (guint i = 1; i < title->n_words; i++)
        fireside_span_take_word (&text);
      return text.data;
    }

  while (text.length > 0 && !is_rule (peek_word (text)) && find_title (self, text) == NULL
         && find_line_end (text) == NULL)
    fireside_span_take_word (&text);
  return text.data;
}

/* Returns whether the name in @rest, which follows the figures of a row, goes on in the text @after
 * it. */
static gboolean
is_wrapped (FiresideSpan rest, FiresideSpan after)
{
  FiresideSpan next = peek_word (after);

  return next.length > 0 && !fireside_listing_is_figure (next)
         && (rest.length == 0
             || (!fireside_span_has_suffix (rest, "]") && fireside_name_is_open (rest)));
}

/* Returns whether @line holds several lines with figures, one after its heading, or one that goes
 * on in the text @after it. A sentence that quotes a row is none of these. */
static gboolean
has_wrong_breaks (FiresideSpan line, FiresideSpan after)
{
  FiresideSpan previous = FIRESIDE_NO_SPAN;
  guint n_starts = 0;

  while (line.length > 0)
    {
      Start start = take_start (line);

      if (is_row (&start)
          || (start.line.is_primary && start.line.n_figures > 1
              && fireside_listing_line_is_decimal (&start.line, 0)))
        {
          if (++n_starts > 1 || fireside_span_is (previous, "name") || is_rule (previous)
              || is_index (previous) || (previous.length == 0 && is_wrapped (start.rest, after)))
            return TRUE;
          line = start.rest;
        }
      previous = fireside_span_take_word (&line);
    }
  return FALSE;
}

/* Looks for two decimals in a row, as in "1.00 2.". This quick test spares most other text the
 * search through its words. */
static gboolean
has_adjacent_decimals (FiresideSpan line)
{
  const char *end = fireside_span_end (line);

  for (const char *at = line.data; (at = memchr (at, '.', (gsize) (end - at))) != NULL;)
    {
      const char *digits = ++at;

      while (at < end && g_ascii_isdigit (*at))
        at++;
      if (at == digits || at == end || !fireside_is_space (*at))
        continue;
      while (at < end && (fireside_is_space (*at) || g_ascii_isdigit (*at)))
        at++;
      if (at < end && *at == '.' && g_ascii_isdigit (at[-1]))
        return TRUE;
    }
  return FALSE;
}

static gboolean
is_run_on (FiresideSpan text)
{
  FiresideSpan line;

  while (fireside_span_next (&text, '\n', &line))
    if (has_adjacent_decimals (line) && has_wrong_breaks (fireside_span_trim (line), text))
      return TRUE;
  return FALSE;
}

void
fireside_listing_text_init (FiresideListingText *self,
                            const FiresideHead *head,
                            FiresideInput *input,
                            const FiresideListingTitle *titles)
{
  FiresideSpan line;

  *self = (FiresideListingText){ is_run_on (head->text), input,     titles, g_string_new (NULL),
                                 g_string_new (NULL),    head->text };
  if (input == NULL || !self->is_run_on)
    return;

  while (fireside_input_next_line (input, &line)
         && fireside_input_may_hold (input, 2 * self->whole->len))
    g_string_append_c (g_string_append_len (self->whole, line.data, (gssize) line.length), '\n');
  self->rest = fireside_span_of (self->whole);
}

void
fireside_listing_text_clear (FiresideListingText *self)
{
  if (self->whole == NULL)
    return;
  g_string_free (self->whole, TRUE);
  g_string_free (self->line, TRUE);
}

/* Moves the text before @end to the line, with its line breaks made spaces. */
static void
take_line (FiresideListingText *self, const char *end)
{
  FiresideSpan text = fireside_span_between (self->rest.data, end), piece;

  g_string_truncate (self->line, 0);
  self->rest = fireside_span_between (end, fireside_span_end (self->rest));
  while (fireside_span_next (&text, '\n', &piece))
    {
      if (fireside_span_trim (fireside_span_of (self->line)).length == 0)
        {
          g_string_truncate (self->line, 0);
          self->line_number = self->n_breaks + 1;
        }
      self->n_breaks += fireside_span_end (piece) < end;
      piece = fireside_span_trim (piece);
      g_string_append_c (g_string_append_len (self->line, piece.data, (gssize) piece.length), ' ');
    }
}

gboolean
fireside_listing_text_next (FiresideListingText *self, FiresideSpan *line)
{
  FiresideSpan text;

  if (!self->is_run_on)
    return self->input != NULL ? fireside_input_next_line (self->input, line)
                               : fireside_span_next (&self->rest, '\n', line);

  text = fireside_span_trim (self->rest);
  if (text.length == 0)
    return FALSE;

  take_line (self, find_end (self, text));
  *line = fireside_span_trim (fireside_span_of (self->line));
  return TRUE;
}

gboolean
fireside_listing_text_is_cut (FiresideListingText *self, FiresideSpan line)
{
  gboolean is_last = self->is_run_on ? fireside_span_trim (self->rest).length == 0
                                     : fireside_input_is_line_unfinished (self->input);

  return is_last && fireside_name_is_open (line);
}

void
fireside_listing_text_skip_line (FiresideListingText *self)
{
  if (self->is_run_on)
    fireside_input_skip_lines (self->input, self->line_number, 1);
  else
    fireside_input_skip_line (self->input);
}
