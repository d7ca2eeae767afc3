/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/common/fireside-printed-line.h"

#include <glib/gi18n.h>

gboolean
fireside_line_is_words (FiresideSpan line, const char *words)
{
  FiresideSpan wanted = fireside_span (words);

  while (wanted.length > 0)
    if (!fireside_span_equal (fireside_span_take_word (&line), fireside_span_take_word (&wanted)))
      return FALSE;
  return fireside_span_trim (line).length == 0;
}

gboolean
fireside_head_has_words (const FiresideHead *head, const char *words)
{
  FiresideSpan rest = head->text, line;

  while (fireside_span_next (&rest, '\n', &line))
    if (fireside_line_is_words (line, words))
      return TRUE;
  return FALSE;
}

gboolean
fireside_take_percentage (FiresideSpan *rest, double *percent)
{
  FiresideSpan after = *rest, word = fireside_span_take_word (&after);

  if (!fireside_span_strip_suffix (&word, "%") || !fireside_span_to_double (word, percent))
    return FALSE;
  *rest = after;
  return TRUE;
}

void
fireside_doubt_last_name (FiresideInput *input, FiresideBuilder *builder)
{
  if (fireside_input_is_line_unfinished (input))
    fireside_builder_add_aside (
        builder, _ ("The last line is unfinished, so the name in it may be cut off."));
}
