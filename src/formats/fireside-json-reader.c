/* SPDX-License-Identifier: GPL-3.0-or-later */

/* yajl pushes tokens to callbacks. They are queued for one block of input at a time. */

#include "formats/fireside-json-reader.h"

#include <glib/gi18n.h>
#include <yajl/yajl_parse.h>

#define BLOCK_SIZE (1 << 16)

/* Formats that nest their stacks use two levels for each frame. */
#define MAX_NESTING (2 * FIRESIDE_MAX_DEPTH + 100)

typedef struct
{
  const char *text;
  guint32 length;
  FiresideJsonType type;
} Token;

typedef enum
{
  READING,
  COMPLETE,
  FOLLOWED_BY_TEXT,
  CUT_OFF,
  DAMAGED,
} State;

struct _FiresideJsonReader
{
  const Token *next;
  Token *end;
  Token *tokens;
  gsize max_tokens;

  FiresideInput *input; /* NULL if the block is all there is */
  yajl_handle parser;
  GString *block;
  GStringChunk *copies; /* of texts that are not in the block as they stand */
  gsize block_size;
  guint depth;
  gint64 offset; /* of the next block, or of the damage */
  gboolean has_begun;
  State state;
  gboolean is_broken;
};

static inline int
add_token (FiresideJsonReader *self, FiresideJsonType type, const char *text, size_t length)
{
  if (G_UNLIKELY (self->end == self->tokens + self->max_tokens))
    {
      self->tokens = g_renew (Token, self->tokens, self->max_tokens * 2);
      self->end = self->tokens + self->max_tokens;
      self->max_tokens *= 2;
    }

  /* yajl decodes escapes, and joins a token that spans blocks, in a buffer that it then reuses. */
  if (length > 0 && G_UNLIKELY ((guintptr) text - (guintptr) self->block->str >= self->block->len))
    text = g_string_chunk_insert_len (self->copies, text, (gssize) length);

  *self->end++ = (Token){ text, (guint32) length, type };
  return TRUE;
}

static int
null_cb (void *self)
{
  return add_token (self, FIRESIDE_JSON_NULL, "", 0);
}

static int
boolean_cb (void *self, int value)
{
  return add_token (self, value ? FIRESIDE_JSON_TRUE : FIRESIDE_JSON_FALSE, "", 0);
}

static int
number_cb (void *self, const char *text, size_t length)
{
  return add_token (self, FIRESIDE_JSON_NUMBER, text, length);
}

static int
string_cb (void *self, const unsigned char *text, size_t length)
{
  return add_token (self, FIRESIDE_JSON_STRING, length > 0 ? (const char *) text : "", length);
}

static void
refuse (FiresideJsonReader *self, const char *message)
{
  if (self->input != NULL)
    fireside_input_stop (self->input,
                         g_error_new_literal (FIRESIDE_ERROR, FIRESIDE_ERROR_LIMIT, message));
}

static int
open_container (FiresideJsonReader *self, FiresideJsonType type)
{
  self->has_begun = TRUE;
  if (++self->depth <= MAX_NESTING)
    return add_token (self, type, "", 0);

  refuse (self, _ ("The JSON is nested deeper than a stack at the limit of 100,000 frames needs"));
  return FALSE;
}

static int
object_cb (void *self)
{
  return open_container (self, FIRESIDE_JSON_OBJECT);
}

static int
array_cb (void *self)
{
  return open_container (self, FIRESIDE_JSON_ARRAY);
}

static int
close_cb (void *data)
{
  FiresideJsonReader *self = data;

  self->depth--;
  return add_token (self, FIRESIDE_JSON_END, "", 0);
}

static FiresideJsonReader *
reader_new (FiresideInput *input, FiresideSpan text)
{
  /* Numbers come as text, since yajl's own conversion follows the locale. */
  static const yajl_callbacks callbacks = {
    null_cb,   boolean_cb, NULL,     NULL,     number_cb, string_cb,
    object_cb, string_cb,  close_cb, array_cb, close_cb,
  };
  FiresideJsonReader *self = g_new0 (FiresideJsonReader, 1);

  self->input = input;
  self->block = g_string_new_len (text.data, (gssize) text.length);
  self->block_size = BLOCK_SIZE;
  self->copies = g_string_chunk_new (BLOCK_SIZE);
  self->max_tokens = 1024;
  self->next = self->end = self->tokens = g_new (Token, self->max_tokens);

  /* The builder repairs the few names that are kept. */
  self->parser = yajl_alloc (&callbacks, NULL, self);
  yajl_config (self->parser, yajl_dont_validate_strings, 1);
  return self;
}

FiresideJsonReader *
fireside_json_reader_new (FiresideInput *input)
{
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
  yajl_free (self->parser);
  g_string_free (self->block, TRUE);
  g_string_chunk_free (self->copies);
  g_free (self->tokens);
  g_free (self);
}

static void
parse_block (FiresideJsonReader *self)
{
  gboolean is_last = self->input == NULL;
  gboolean is_whole;

  if (self->input != NULL)
    {
      g_string_set_size (self->block, self->block_size);
      g_string_truncate (self->block,
                         fireside_input_read (self->input, self->block->str, self->block_size));
      is_last = self->block->len < self->block_size;
    }

  if (yajl_parse (self->parser, (const guchar *) self->block->str, self->block->len)
      != yajl_status_ok)
    {
      self->state = self->has_begun && self->depth == 0 ? FOLLOWED_BY_TEXT : DAMAGED;
      self->offset += (gint64) yajl_get_bytes_consumed (self->parser);
      return;
    }

  /* yajl is not told of the end, for it would then pass on the stump of a number as if it were
   * whole. */
  is_whole = self->has_begun && self->depth == 0;
  self->offset += (gint64) self->block->len;
  if (is_last)
    self->state = is_whole ? COMPLETE : CUT_OFF;
}

static G_NO_INLINE gboolean
refill (FiresideJsonReader *self)
{
  g_string_chunk_clear (self->copies);
  self->end = self->tokens;

  /* yajl scans an open token again with each block, so the blocks must grow for as long as it is.
   */
  for (self->block_size = BLOCK_SIZE; self->end == self->tokens && self->state == READING;
       self->block_size *= 2)
    {
      if (self->block_size > G_MAXINT32 / 4)
        {
          refuse (self, _ ("A value in the JSON is longer than the limit of 500 MB"));
          self->state = DAMAGED;
        }
      else
        {
          parse_block (self);
        }
    }

  self->next = self->tokens;
  self->is_broken |= self->end == self->tokens && self->state >= CUT_OFF;
  return self->end != self->tokens;
}

static inline const Token *
peek_token (FiresideJsonReader *self)
{
  static const Token end = { "", 0, FIRESIDE_JSON_END };

  return G_LIKELY (self->next != self->end) || refill (self) ? self->next : &end;
}

static inline const Token *
take_token (FiresideJsonReader *self)
{
  const Token *token = peek_token (self);

  self->next += self->next != self->end;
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

  self->next++;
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
  const Token *token = take_token (self);

  *key = (FiresideSpan){ token->text, token->length };
  return token->type != FIRESIDE_JSON_END;
}

gboolean
fireside_json_next_item (FiresideJsonReader *self)
{
  if (peek_token (self)->type != FIRESIDE_JSON_END)
    return TRUE;

  take_token (self);
  return FALSE;
}

FiresideSpan
fireside_json_read_text (FiresideJsonReader *self)
{
  const Token *token = peek_token (self);

  if (token->type != FIRESIDE_JSON_STRING && token->type != FIRESIDE_JSON_NUMBER)
    {
      fireside_json_skip (self);
      return FIRESIDE_NO_SPAN;
    }

  self->next++;
  return (FiresideSpan){ token->text, token->length };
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

guint32
fireside_json_read_index (FiresideJsonReader *self)
{
  gint64 index = fireside_json_read_integer (self);

  return index >= 0 && index < FIRESIDE_NONE ? (guint32) index : FIRESIDE_NONE;
}

gint64
fireside_json_read_integer (FiresideJsonReader *self)
{
  FiresideSpan text = fireside_json_read_text (self);
  gint64 value;

  return fireside_span_to_integer (text, &value) || fireside_span_to_cost (text, 0, &value)
             ? value
             : FIRESIDE_UNKNOWN;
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
  if (is_empty && self->state == CUT_OFF)
    return fireside_input_fail (self->input, error,
                                _ ("The file is cut off before its first figures"));
  if (is_empty && self->state == DAMAGED)
    return fireside_input_fail (self->input, error, _ ("The JSON is damaged at byte %lld"),
                                (long long) self->offset);

  if (self->state == CUT_OFF)
    fireside_builder_add_note (builder, _ ("The file is cut off. Only its first part was read."));
  else if (self->state == DAMAGED)
    fireside_builder_add_note (
        builder, _ ("The JSON is damaged at byte %lld. Only what comes before that was read."),
        (long long) self->offset);
  else if (self->state == FOLLOWED_BY_TEXT)
    fireside_builder_add_note (builder,
                               _ ("More text follows the JSON at byte %lld, and was not read."),
                               (long long) self->offset);
  return TRUE;
}

gboolean
fireside_head_is_json (const FiresideHead *head)
{
  FiresideSpan text = fireside_span_trim (head->bytes);
  gboolean is_array = fireside_span_strip_prefix (&text, "[");

  /* Folded stacks may start with "[unknown]", and Python's marshal starts with "{". */
  text = fireside_span_trim (text);
  if (!fireside_span_strip_prefix (&text, "{"))
    return is_array && fireside_span_has_prefix (text, "]");

  text = fireside_span_trim (text);
  return fireside_span_has_prefix (text, "\"") || fireside_span_has_prefix (text, "}");
}

gboolean
fireside_head_has_json_key (const FiresideHead *head, const char *key)
{
  g_autofree char *quoted = NULL;
  FiresideSpan rest = head->bytes;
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
