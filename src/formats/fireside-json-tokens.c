/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/fireside-json-tokens.h"

#include <glib/gi18n.h>
#include <yajl/yajl_parse.h>

#define BLOCK_SIZE (1 << 17)
#define MAX_BLOCK_SIZE (1 << 28)

/* Formats that nest their stacks use two levels for each frame. */
#define MAX_NESTING (2 * FIRESIDE_MAX_DEPTH + 100)

typedef struct
{
  GString *text;
  gboolean is_last;
  GStringChunk *copies; /* of tokens that are not in the text as they stand */
  FiresideJsonToken *tokens;
  gsize n_tokens;
  gsize max_tokens;
} Block;

struct _FiresideJsonTokenizer
{
  FiresideInput *input;
  Block blocks[2];
  gsize block_size;
  GThreadPool *worker;
  GAsyncQueue *done;
  gboolean is_working;

  /* These belong to the worker while it works. */
  Block *block;
  yajl_handle parser;
  guint depth;
  gboolean has_begun;
  FiresideJsonEnding ending;
  gint64 offset;
};

static inline int
add_token (FiresideJsonTokenizer *self, FiresideJsonType type, const char *text, size_t length)
{
  Block *block = self->block;

  if (G_UNLIKELY (block->n_tokens == block->max_tokens))
    {
      block->max_tokens = MAX (block->max_tokens * 2, 256);
      block->tokens = g_renew (FiresideJsonToken, block->tokens, block->max_tokens);
    }

  /* yajl decodes escapes, and joins a token that spans blocks, in a buffer that it then reuses. */
  if (length > 0 && G_UNLIKELY ((guintptr) text - (guintptr) block->text->str >= block->text->len))
    text = g_string_chunk_insert_len (block->copies, text, (gssize) length);

  block->tokens[block->n_tokens++] = (FiresideJsonToken){ text, (guint32) length, type };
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

static int
open_container (FiresideJsonTokenizer *self, FiresideJsonType type)
{
  self->has_begun = TRUE;
  return ++self->depth <= MAX_NESTING && add_token (self, type, "", 0);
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
  FiresideJsonTokenizer *self = data;

  self->depth--;
  return add_token (self, FIRESIDE_JSON_END, "", 0);
}

static void
cut_block (FiresideJsonTokenizer *self)
{
  const GString *text = self->block->text;
  gboolean ok = yajl_parse (self->parser, (const guchar *) text->str, text->len) == yajl_status_ok;
  gboolean is_whole = self->has_begun && self->depth == 0;

  /* yajl is not told of the end, for it would then pass on the stump of a number as if it were
   * whole. */
  self->offset += (gint64) (ok ? text->len : yajl_get_bytes_consumed (self->parser));
  if (!ok)
    self->ending = is_whole ? FIRESIDE_JSON_FOLLOWED_BY_TEXT : FIRESIDE_JSON_DAMAGED;
  else if (self->block->is_last)
    self->ending = is_whole ? FIRESIDE_JSON_COMPLETE : FIRESIDE_JSON_CUT_OFF;
}

static void
work (gpointer block, gpointer data)
{
  FiresideJsonTokenizer *self = data;

  cut_block (self);
  g_async_queue_push (self->done, block);
}

FiresideJsonTokenizer *
fireside_json_tokenizer_new (FiresideInput *input, FiresideSpan text)
{
  /* Numbers come as text, since yajl's own conversion follows the locale. */
  static const yajl_callbacks callbacks = {
    null_cb,   boolean_cb, NULL,     NULL,     number_cb, string_cb,
    object_cb, string_cb,  close_cb, array_cb, close_cb,
  };
  FiresideJsonTokenizer *self = g_new0 (FiresideJsonTokenizer, 1);

  self->input = input;
  self->block_size = BLOCK_SIZE;
  for (guint i = 0; i < G_N_ELEMENTS (self->blocks); i++)
    self->blocks[i] = (Block){ g_string_new (NULL), TRUE, g_string_chunk_new (4096) };
  self->block = &self->blocks[1];
  fireside_span_copy (text, self->blocks[0].text);

  /* The builder repairs the few names that are kept. */
  self->parser = yajl_alloc (&callbacks, NULL, self);
  yajl_config (self->parser, yajl_dont_validate_strings, 1);
  return self;
}

void
fireside_json_tokenizer_free (FiresideJsonTokenizer *self)
{
  if (self->is_working)
    g_async_queue_pop (self->done);
  if (self->worker != NULL)
    g_thread_pool_free (self->worker, FALSE, TRUE);
  g_clear_pointer (&self->done, g_async_queue_unref);

  for (guint i = 0; i < G_N_ELEMENTS (self->blocks); i++)
    {
      g_string_free (self->blocks[i].text, TRUE);
      g_string_chunk_free (self->blocks[i].copies);
      g_free (self->blocks[i].tokens);
    }
  yajl_free (self->parser);
  g_free (self);
}

static void
read_block (FiresideJsonTokenizer *self)
{
  Block *block = self->block = &self->blocks[self->block == self->blocks];

  block->n_tokens = 0;
  g_string_chunk_clear (block->copies);
  if (self->input != NULL)
    block->is_last =
        !fireside_input_append (self->input, g_string_truncate (block->text, 0), self->block_size);
}

static void
work_ahead (FiresideJsonTokenizer *self)
{
  if (self->worker == NULL)
    {
      self->done = g_async_queue_new ();
      self->worker = g_thread_pool_new (work, self, 1, FALSE, NULL);
    }

  read_block (self);
  self->is_working = TRUE;
  g_thread_pool_push (self->worker, self->block, NULL);
}

static void
refuse (FiresideJsonTokenizer *self, const char *message)
{
  self->ending = FIRESIDE_JSON_DAMAGED;
  if (self->input != NULL)
    fireside_input_stop (self->input,
                         g_error_new_literal (FIRESIDE_ERROR, FIRESIDE_ERROR_LIMIT, message));
}

FiresideJsonTokens
fireside_json_tokenizer_next (FiresideJsonTokenizer *self)
{
  static const FiresideJsonToken none[1];
  const FiresideJsonToken *first;
  FiresideJsonTokens tokens;

  if (self->is_working)
    {
      g_async_queue_pop (self->done);
      self->is_working = FALSE;
    }
  else
    {
      read_block (self);
      cut_block (self);
    }

  /* yajl scans an open token again with each block, so the blocks must grow for as long as it is.
   */
  self->block_size = self->block->n_tokens > 0 ? BLOCK_SIZE : self->block_size * 2;
  if (self->block_size > MAX_BLOCK_SIZE)
    refuse (self, _ ("A value in the JSON is longer than the limit of 500 MB"));
  if (self->depth > MAX_NESTING)
    refuse (self,
            _ ("The JSON is nested deeper than a stack at the limit of 100,000 frames needs"));

  first = self->block->n_tokens > 0 ? self->block->tokens : none;
  tokens = (FiresideJsonTokens){ first, first + self->block->n_tokens, self->ending, self->offset };
  if (self->ending == FIRESIDE_JSON_GOES_ON
      && fireside_input_get_context (self->input)->n_threads > 1)
    work_ahead (self);
  return tokens;
}
