/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "document/fireside-output-tail.h"

#define ESCAPE '\033'

typedef enum
{
  IN_TEXT,
  AFTER_ESCAPE,
  IN_SEQUENCE,
} Place;

struct _FiresideOutputTail
{
  GString *text;
  Place place;
  gboolean restarts_line;
  gboolean is_cut;
};

FiresideOutputTail *
fireside_output_tail_new (void)
{
  FiresideOutputTail *self = g_new0 (FiresideOutputTail, 1);

  self->text = g_string_new (NULL);
  return self;
}

void
fireside_output_tail_free (FiresideOutputTail *self)
{
  g_string_free (self->text, TRUE);
  g_free (self);
}

static void
add_character (FiresideOutputTail *self, char character)
{
  if (self->restarts_line && character != '\n')
    {
      const char *end = memrchr (self->text->str, '\n', self->text->len);

      g_string_truncate (self->text, end != NULL ? (gsize) (end + 1 - self->text->str) : 0);
    }
  self->restarts_line = FALSE;
  g_string_append_c (self->text, character);
}

void
fireside_output_tail_add (FiresideOutputTail *self, const char *bytes, gsize length)
{
  for (gsize i = 0; i < length; i++)
    if (bytes[i] == ESCAPE)
      self->place = AFTER_ESCAPE;
    else if (self->place == AFTER_ESCAPE)
      self->place = bytes[i] == '[' ? IN_SEQUENCE : IN_TEXT;
    else if (self->place == IN_SEQUENCE)
      self->place = bytes[i] >= ' ' && bytes[i] < '@' ? IN_SEQUENCE : IN_TEXT;
    else if (bytes[i] == '\r')
      self->restarts_line = TRUE;
    else if (bytes[i] == '\n' || bytes[i] == '\t' || !g_ascii_iscntrl (bytes[i]))
      add_character (self, bytes[i]);

  if (self->text->len > FIRESIDE_OUTPUT_TAIL_SIZE)
    {
      g_string_erase (self->text, 0, (gssize) (self->text->len - FIRESIDE_OUTPUT_TAIL_SIZE));
      self->is_cut = TRUE;
    }
}

char *
fireside_output_tail_dup_text (FiresideOutputTail *self)
{
  g_autofree char *valid = g_utf8_make_valid (self->text->str, (gssize) self->text->len);

  return g_strconcat (self->is_cut ? "…" : "", valid, NULL);
}
