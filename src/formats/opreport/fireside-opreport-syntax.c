/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/opreport/fireside-opreport-syntax.h"

#include "formats/common/fireside-frame-name.h"
#include "formats/opreport/fireside-opreport-common.h"

#define MIN_RULE_LENGTH 10
#define IMAGE_WIDTH 25

static gboolean
is_heading_word (FiresideSpan word)
{
  static const char *const words[] = {
    "vma", "samples", "%", "cum.", "diff", "linenr", "info", "image", "app", "name",
  };

  for (guint i = 0; i < G_N_ELEMENTS (words); i++)
    if (fireside_span_is (word, words[i]))
      return TRUE;
  return FALSE;
}

/* Reads the heading that ends with the "symbol name" at the start of @after. */
static gboolean
read_symbol_heading (FiresideSpan before, FiresideSpan after, FiresideOpreportHeading *heading)
{
  const char *start = after.data;
  const char *end = after.data;
  FiresideSpan word, text;

  if (!fireside_span_strip_words (&after, "symbol name"))
    return FALSE;

  while (is_heading_word (word = fireside_span_take_last_word (&before)))
    if (fireside_span_is (word, "samples") || fireside_span_is (word, "vma"))
      start = word.data;

  text = fireside_span_between (start, end);
  *heading = (FiresideOpreportHeading){
    .text = fireside_span_trim_end (fireside_span_between (start, after.data)),
    .has_address = fireside_span_strip_words (&text, "vma"),
  };

  for (; fireside_span_strip_words (&text, "samples"); heading->n_classes++)
    {
      heading->has_running_samples = fireside_span_strip_words (&text, "cum. samples");
      if (!fireside_span_strip_words (&text, "%"))
        return FALSE;
      heading->has_running_share = fireside_span_strip_words (&text, "cum. %");
      heading->has_change = fireside_span_strip_words (&text, "diff %");
    }

  heading->has_place = fireside_span_strip_words (&text, "linenr info");
  heading->has_image = fireside_span_strip_words (&text, "image name");
  heading->has_program = fireside_span_strip_words (&text, "app name");
  return heading->n_classes > 0 && text.length == 0;
}

/* Reads the heading whose first "samples|" starts @after. It includes the labels above it. */
static gboolean
read_summary_heading (FiresideSpan before, FiresideSpan after, FiresideOpreportHeading *heading)
{
  const char *start = after.data;
  FiresideSpan word;

  *heading = (FiresideOpreportHeading){ .is_summary = TRUE };
  while (fireside_span_strip_words (&after, "samples| %|"))
    heading->n_classes++;
  if (heading->n_classes == 0)
    return FALSE;

  while (fireside_span_has_suffix (word = fireside_span_take_last_word (&before), "|"))
    start = word.data;
  heading->text = fireside_span_trim_end (fireside_span_between (start, after.data));
  return TRUE;
}

gboolean
fireside_opreport_find_heading (FiresideSpan text,
                                const char *from,
                                FiresideOpreportHeading *heading)
{
  const char *end;

  text = fireside_span_trim_end (text);
  end = fireside_span_end (text);

  for (const char *at = from; at < end && (at = memchr (at, 's', (gsize) (end - at))) != NULL; at++)
    {
      FiresideSpan before = fireside_span_between (text.data, at);
      FiresideSpan after = fireside_span_between (at, end);

      if (at > text.data && !fireside_is_space (at[-1]))
        continue;
      if (fireside_span_has_prefix (after, "symbol")
          && read_symbol_heading (before, after, heading))
        return TRUE;
      if (fireside_span_has_prefix (after, "samples|")
          && read_summary_heading (before, after, heading))
        return TRUE;
    }
  return FALSE;
}

gboolean
fireside_opreport_is_rule (FiresideSpan word)
{
  for (gsize i = 0; i < word.length; i++)
    if (word.data[i] != '-')
      return FALSE;
  return word.length >= MIN_RULE_LENGTH;
}

gboolean
fireside_opreport_bounds_narrow (FiresideOpreportBounds *bounds, FiresideOpreportBounds other)
{
  bounds->least = MAX (bounds->least, other.least);
  bounds->most = MIN (bounds->most, other.most);
  return bounds->least <= bounds->most;
}

/* Reads "26.2543", "8.8e-04" or, for no samples, "0". It is good to half of its last digit, which
 * bounds the @total, unless that is NULL. */
static gboolean
parse_share (FiresideSpan word, gint64 samples, FiresideOpreportBounds *total)
{
  const char *point = memchr (word.data, '.', word.length);
  FiresideSpan rest = word;
  FiresideSpan mantissa = word;
  gint64 exponent = 0;
  double share, slack;

  if (point == NULL)
    return samples == 0 && fireside_span_is (word, "0");
  if (!g_ascii_isdigit (*word.data) || !fireside_span_to_double (word, &share) || share > 100)
    return FALSE;
  if (total == NULL || samples == 0 || share == 0)
    return TRUE;

  fireside_span_next (&rest, 'e', &mantissa);
  fireside_span_to_integer (rest, &exponent);

  /* A little over a half, for the rounding of our own arithmetic. */
  slack =
      0.500001 * exp10 ((double) exponent - (double) (fireside_span_end (mantissa) - point - 1));
  total->least = 100 * (double) samples / (share + slack);
  total->most = 100 * (double) samples / (share - slack);
  return TRUE;
}

/* Takes a figure that a difference may replace with "+++" or "---", which give NaN. */
static gboolean
take_number (FiresideSpan *row, double *number)
{
  FiresideSpan word = fireside_span_take_word (row);

  *number = NAN;
  return fireside_span_to_double (word, number) || fireside_span_is (word, "+++")
         || fireside_span_is (word, "---");
}

static gboolean
take_class (const FiresideOpreportHeading *heading,
            FiresideSpan *row,
            FiresideOpreportFigures *wanted)
{
  FiresideOpreportFigures unwanted, *figures = wanted != NULL ? wanted : &unwanted;
  FiresideSpan share;
  double running_sum;

  *figures = (FiresideOpreportFigures){ .total = { 0, INFINITY }, .change = NAN };
  if (!fireside_opreport_parse_samples (fireside_span_take_word (row), &figures->samples)
      || (heading->has_running_samples && !take_number (row, &running_sum)))
    return FALSE;

  share = fireside_span_take_word (row);
  figures->is_gone = heading->has_change && fireside_span_is (share, "---");
  return (figures->is_gone
          || parse_share (share, figures->samples, wanted != NULL ? &wanted->total : NULL))
         && (!heading->has_running_share || take_number (row, &running_sum))
         && (!heading->has_change || take_number (row, &figures->change));
}

gboolean
fireside_opreport_take_figures (const FiresideOpreportHeading *heading,
                                FiresideSpan *row,
                                FiresideOpreportFigures *figures)
{
  FiresideSpan rest = *row;
  FiresideSpan first = fireside_span_take_word (row);
  guint64 address;

  if (heading->has_address)
    {
      if (first.length < 8 || !fireside_span_to_hex (first, &address))
        return FALSE;
      rest = *row;
    }
  else if (first.length == 0 || g_ascii_isalpha (*first.data))
    return FALSE;

  /* Never going back over a whole class keeps a search linear, however many there are. */
  for (guint i = 0; i < heading->n_classes; i++)
    {
      if (!take_class (heading, &rest, figures != NULL ? &figures[i] : NULL))
        return FALSE;
      *row = rest;
    }
  return TRUE;
}

static gboolean
take_place (FiresideSpan *text, FiresideFunctionInfo *function)
{
  const char *start = text->data;

  if (fireside_span_strip_words (text, "(no location information)"))
    return TRUE;

  /* A path may hold spaces. */
  while (text->length > 0)
    {
      FiresideSpan file;

      if (fireside_split_file_line (fireside_span_take_word (text), &file, &function->line))
        {
          function->file = fireside_span_between (start, fireside_span_end (file));
          return TRUE;
        }
    }
  return FALSE;
}

static FiresideSpan
take_image (FiresideSpan *text)
{
  FiresideSpan image = { text->data, MIN (text->length, IMAGE_WIDTH) };
  FiresideSpan last;

  /* Where the padding has survived, it shows the end of a name such as "Web Content". */
  if (text->length > IMAGE_WIDTH && text->data[IMAGE_WIDTH] != ' '
      && fireside_span_has_suffix (image, "  ")
      && fireside_span_find (fireside_span_trim_end (image), "  ") == NULL)
    {
      *text = fireside_span_between (fireside_span_end (image), fireside_span_end (*text));
      return fireside_span_trim_end (image);
    }

  image = last = fireside_span_take_word (text);
  if (fireside_span_has_prefix (*text, "(deleted)"))
    last = fireside_span_take_word (text);
  if (fireside_span_has_prefix (*text, "(tgid:"))
    while (text->length > 0
           && !fireside_span_has_suffix (last = fireside_span_take_word (text), ")"))
      continue;
  return fireside_span_between (image.data, fireside_span_end (last));
}

gboolean
fireside_opreport_split_names (const FiresideOpreportHeading *heading,
                               FiresideSpan text,
                               FiresideOpreportNames *names)
{
  *names = (FiresideOpreportNames){
    .function = { .module = FIRESIDE_NO_SPAN, .file = FIRESIDE_NO_SPAN },
    .program = FIRESIDE_NO_SPAN,
  };
  text = fireside_span_trim (text);

  if (heading->has_place && !take_place (&text, &names->function))
    return FALSE;

  /* On its own, the program's column holds libraries too. */
  if (heading->has_image || heading->has_program)
    names->function.module = take_image (&text);
  if (heading->has_image && heading->has_program)
    names->program = take_image (&text);

  names->is_self = fireside_span_strip_suffix (&text, " [self]");
  names->function.name = fireside_span_trim_end (text);
  return text.length > 0;
}
