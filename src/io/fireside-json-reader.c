/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "io/fireside-json-reader.h"

#include <glib/gi18n.h>

struct _FiresideJsonReader
{
  FiresideJsonTokens tokens;
  FiresideJsonSourceFunc next;
  gpointer source;
  FiresideJsonTokenizer *tokenizer; /* the source of tokens, if the reader owns it */
  FiresideInput *input;
  gboolean is_broken;
};

FiresideJsonReader *
fireside_json_reader_new_for_source (FiresideInput *input,
                                     FiresideJsonSourceFunc next,
                                     gpointer source)
{
  FiresideJsonReader *self = g_new0 (FiresideJsonReader, 1);

  self->input = input;
  self->next = next;
  self->source = source;
  return self;
}

static FiresideJsonTokens
next_tokens_cb (gpointer tokenizer)
{
  return fireside_json_tokenizer_next (tokenizer);
}

static FiresideJsonReader *
reader_new (FiresideInput *input, FiresideSpan text)
{
  FiresideJsonTokenizer *tokenizer = fireside_json_tokenizer_new (input, text);
  FiresideJsonReader *self = fireside_json_reader_new_for_source (input, next_tokens_cb, tokenizer);

  self->tokenizer = tokenizer;
  return self;
}

static gboolean
starts_json (FiresideSpan text)
{
  gboolean is_array;

  text = fireside_span_trim (text);
  is_array = fireside_span_strip_prefix (&text, "[");

  /* Folded stacks may start with "[unknown]", and Python's marshal starts with "{". */
  text = fireside_span_trim (text);
  if (!fireside_span_strip_prefix (&text, "{"))
    return is_array && fireside_span_has_prefix (text, "]");
  text = fireside_span_trim (text);
  return fireside_span_has_prefix (text, "\"") || fireside_span_has_prefix (text, "}");
}

/* Returns the start of the line on which the JSON begins, or NULL. */
static const char *
find_json (const FiresideHead *head)
{
  FiresideSpan json = fireside_skip_preamble (head->text, starts_json);

  return json.length > 0 ? json.data : NULL;
}

FiresideJsonReader *
fireside_json_reader_new (FiresideInput *input)
{
  const char *start = find_json (fireside_input_get_head (input));

  if (start != NULL)
    fireside_input_skip_to (input, start);
  return reader_new (input, FIRESIDE_NO_SPAN);
}

FiresideJsonReader *
fireside_json_reader_new_for_text (FiresideSpan text)
{
  return reader_new (NULL, text);
}

void
fireside_json_reader_free (FiresideJsonReader *self)
{
  g_clear_pointer (&self->tokenizer, fireside_json_tokenizer_free);
  g_free (self);
}

static G_NO_INLINE gboolean
refill (FiresideJsonReader *self)
{
  while (self->tokens.next == self->tokens.end && self->tokens.ending == FIRESIDE_JSON_GOES_ON)
    self->tokens = self->next (self->source);

  self->is_broken |=
      self->tokens.next == self->tokens.end && self->tokens.ending >= FIRESIDE_JSON_CUT_OFF;
  return self->tokens.next != self->tokens.end;
}

static inline const FiresideJsonToken *
peek_token (FiresideJsonReader *self)
{
  static const FiresideJsonToken end = { "", 0, FIRESIDE_JSON_END };

  return G_LIKELY (self->tokens.next != self->tokens.end) || refill (self) ? self->tokens.next
                                                                           : &end;
}

static inline const FiresideJsonToken *
take_token (FiresideJsonReader *self)
{
  const FiresideJsonToken *token = peek_token (self);

  if (self->tokens.next != self->tokens.end)
    self->tokens.next++;
  return token;
}

FiresideJsonType
fireside_json_peek (FiresideJsonReader *self)
{
  return peek_token (self)->type;
}

void
fireside_json_skip (FiresideJsonReader *self)
{
  guint depth = 0;

  if (fireside_json_peek (self) == FIRESIDE_JSON_END)
    return;

  do
    {
      FiresideJsonType type = take_token (self)->type;

      depth += type == FIRESIDE_JSON_OBJECT || type == FIRESIDE_JSON_ARRAY;
      depth -= type == FIRESIDE_JSON_END;
    }
  while (depth > 0);
}

static inline gboolean
enter (FiresideJsonReader *self, FiresideJsonType type)
{
  if (peek_token (self)->type != type)
    {
      fireside_json_skip (self);
      return FALSE;
    }

  self->tokens.next++;
  return TRUE;
}

gboolean
fireside_json_enter_object (FiresideJsonReader *self)
{
  return enter (self, FIRESIDE_JSON_OBJECT);
}

gboolean
fireside_json_enter_array (FiresideJsonReader *self)
{
  return enter (self, FIRESIDE_JSON_ARRAY);
}

gboolean
fireside_json_next_key (FiresideJsonReader *self, FiresideSpan *key)
{
  const FiresideJsonToken *token = take_token (self);

  *key = (FiresideSpan){ token->text, token->length };
  return token->type != FIRESIDE_JSON_END;
}

static inline gboolean
next_item (FiresideJsonReader *self)
{
  if (peek_token (self)->type != FIRESIDE_JSON_END)
    return TRUE;

  take_token (self);
  return FALSE;
}

gboolean
fireside_json_next_item (FiresideJsonReader *self)
{
  return next_item (self);
}

static inline FiresideSpan
read_text (FiresideJsonReader *self)
{
  const FiresideJsonToken *token = peek_token (self);

  if (token->type != FIRESIDE_JSON_STRING && token->type != FIRESIDE_JSON_NUMBER)
    {
      fireside_json_skip (self);
      return FIRESIDE_NO_SPAN;
    }

  self->tokens.next++;
  return (FiresideSpan){ token->text, token->length };
}

FiresideSpan
fireside_json_read_text (FiresideJsonReader *self)
{
  return read_text (self);
}

void
fireside_json_copy_text (FiresideJsonReader *self, GString *text)
{
  fireside_span_copy (fireside_json_read_text (self), text);
}

void
fireside_json_copy_member (FiresideJsonReader *self, const char *key, GString *text)
{
  fireside_json_foreach_key (self, other)
    if (fireside_span_is (other, key))
      fireside_json_copy_text (self, text);
    else
      fireside_json_skip (self);
}

const char *
fireside_json_keep_text (FiresideJsonReader *self, GStringChunk *texts)
{
  FiresideSpan text = fireside_json_read_text (self);

  return text.length > 0 ? g_string_chunk_insert_len (texts, text.data, (gssize) text.length)
                         : NULL;
}

static inline gint64
to_integer (FiresideSpan text)
{
  gint64 value;

  return fireside_span_to_integer (text, &value) || fireside_span_to_cost (text, 0, &value)
             ? value
             : FIRESIDE_UNKNOWN;
}

static inline guint32
to_index (FiresideSpan text)
{
  gint64 index = to_integer (text);

  return index >= 0 && index < FIRESIDE_NONE ? (guint32) index : FIRESIDE_NONE;
}

guint32
fireside_json_read_index (FiresideJsonReader *self)
{
  return to_index (read_text (self));
}

void
fireside_json_read_indexes (FiresideJsonReader *self, GArray *indexes, guint limit)
{
  guint length = 0;

  for (gboolean is_array = enter (self, FIRESIDE_JSON_ARRAY); is_array && next_item (self);)
    {
      guint32 index = to_index (read_text (self));

      if (G_UNLIKELY (length == indexes->len))
        g_array_set_size (indexes, length + 64);
      if (length < limit)
        g_array_index (indexes, guint32, length++) = index;
    }
  g_array_set_size (indexes, length);
}

gint64
fireside_json_read_integer (FiresideJsonReader *self)
{
  return to_integer (read_text (self));
}

FiresideCost
fireside_json_read_cost (FiresideJsonReader *self, guint decimals)
{
  FiresideCost cost;

  return fireside_span_to_cost (fireside_json_read_text (self), decimals, &cost) ? cost
                                                                                 : FIRESIDE_UNKNOWN;
}

double
fireside_json_read_double (FiresideJsonReader *self)
{
  FiresideSpan text = fireside_json_read_text (self);
  gint64 whole;
  double value;

  if (fireside_span_to_integer (text, &whole))
    return (double) whole;
  return fireside_span_to_double (text, &value) ? value : NAN;
}

gboolean
fireside_json_read_boolean (FiresideJsonReader *self)
{
  gboolean value = fireside_json_peek (self) == FIRESIDE_JSON_TRUE;

  fireside_json_skip (self);
  return value;
}

double
fireside_json_read_cell (FiresideJsonReader *self)
{
  if (peek_token (self)->type == FIRESIDE_JSON_TRUE)
    return fireside_json_read_boolean (self);
  return fireside_json_read_double (self);
}

GArray *
fireside_json_read_cells (FiresideJsonReader *self)
{
  GArray *cells = g_array_new (FALSE, FALSE, sizeof (double));
  const FiresideJsonToken *token = peek_token (self);

  if (token->type == FIRESIDE_JSON_DOUBLES)
    g_array_append_vals (cells, token->text, token->length);
  fireside_json_foreach_item (self)
    g_array_append_vals (cells, &(double){ fireside_json_read_cell (self) }, 1);
  return cells;
}

gboolean
fireside_json_is_broken (FiresideJsonReader *self)
{
  return self->is_broken;
}

gboolean
fireside_json_finish (FiresideJsonReader *self, FiresideBuilder *builder, GError **error)
{
  gboolean is_empty = fireside_builder_get_n_metrics (builder) == 0;

  fireside_json_peek (self);
  if (is_empty && self->tokens.ending == FIRESIDE_JSON_CUT_OFF)
    return fireside_input_fail (self->input, error,
                                _ ("The file is cut off before its first figures"));
  if (is_empty && self->tokens.ending == FIRESIDE_JSON_DAMAGED)
    return fireside_input_fail (self->input, error, _ ("The JSON is damaged at byte %lld"),
                                (long long) self->tokens.offset);

  if (self->tokens.ending == FIRESIDE_JSON_CUT_OFF)
    fireside_builder_note_cut (builder, _ ("The file is cut off. Only its first part was read."));
  else if (self->tokens.ending == FIRESIDE_JSON_DAMAGED)
    fireside_builder_note_cut (
        builder, _ ("The JSON is damaged at byte %lld. Only what comes before that was read."),
        (long long) self->tokens.offset);
  else if (self->tokens.ending == FIRESIDE_JSON_FOLLOWED_BY_TEXT)
    fireside_builder_add_note (builder,
                               _ ("More text follows the JSON at byte %lld, and was not read."),
                               (long long) self->tokens.offset);
  return TRUE;
}

gboolean
fireside_head_is_json (const FiresideHead *head)
{
  return find_json (head) != NULL;
}

gboolean
fireside_head_has_json_key (const FiresideHead *head, const char *key)
{
  g_autofree char *quoted = NULL;
  FiresideSpan rest = { head->text.data, MIN (head->text.length, FIRESIDE_JSON_HEAD_SIZE) };
  const char *found;

  if (!fireside_head_is_json (head))
    return FALSE;

  quoted = g_strdup_printf ("\"%s\"", key);
  while ((found = fireside_span_find (rest, quoted)) != NULL)
    {
      rest = fireside_span_trim (
          fireside_span_between (found + strlen (quoted), fireside_span_end (rest)));
      if (fireside_span_has_prefix (rest, ":"))
        return TRUE;
    }
  return FALSE;
}

gboolean
fireside_head_has_top_json_key (const FiresideHead *head, const char *key)
{
  const char *start = fireside_head_has_json_key (head, key) ? find_json (head) : NULL;
  g_autoptr (FiresideJsonReader) json = NULL;

  if (start == NULL)
    return FALSE;

  json = fireside_json_reader_new_for_text ((FiresideSpan){
      start, MIN ((gsize) (fireside_span_end (head->text) - start), FIRESIDE_JSON_HEAD_SIZE) });
  fireside_json_foreach_key (json, other)
    if (fireside_span_is (other, key))
      return TRUE;
    else
      fireside_json_skip (json);
  return FALSE;
}
