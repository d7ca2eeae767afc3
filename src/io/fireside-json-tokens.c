/* SPDX-License-Identifier: GPL-3.0-or-later */

/* yajl pushes tokens to callbacks, whereas readers want to pull them. So the callbacks only append
 * to an array, one for each block of text, and the reader then walks that array. A token normally
 * points into its block's text, and nothing is copied.
 *
 * The blocks form a ring. The calling thread reads the input into free blocks and queues them; a
 * single worker tokenizes them in order, since yajl's state carries over from block to block; and
 * the caller takes them back in the same order. The first block is tokenized on the calling thread,
 * so a small document never starts the worker. */

#include "io/fireside-json-tokens.h"

#include <glib/gi18n.h>
#include <yajl/yajl_parse.h>

#define BLOCK_SIZE (1 << 17)
#define N_BLOCKS 4
#define MAX_VALUE_LENGTH 500000000

/* Formats that nest their stacks use two levels for each frame. */
#define MAX_NESTING (2 * FIRESIDE_MAX_DEPTH + 100)

typedef struct
{
  GString *text;
  gboolean is_last;
  GStringChunk *copies; /* holds the tokens that cannot point into the text */
  FiresideJsonToken *tokens;
  gsize n_tokens;
  gsize max_tokens;
  FiresideJsonEnding ending;
  gint64 offset;
  gboolean is_too_deep;
} Block;

struct _FiresideJsonTokenizer
{
  FiresideInput *input;
  Block blocks[N_BLOCKS]; /* a ring */
  guint64 n_read;
  guint64 n_taken;
  gboolean is_read_out;
  gsize open_length; /* how many bytes have passed since the last token */
  GThreadPool *worker;
  GAsyncQueue *done;

  /* The fields below belong to the worker, if there is one. */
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
parse (FiresideJsonTokenizer *self)
{
  const GString *text = self->block->text;
  gboolean ok = yajl_parse (self->parser, (const guchar *) text->str, text->len) == yajl_status_ok;
  gboolean is_whole = self->has_begun && self->depth == 0;

  /* yajl is never told that the input has ended, because it would then pass on a number that was
   * cut short as if it were whole. */
  self->offset += (gint64) (ok ? text->len : yajl_get_bytes_consumed (self->parser));
  if (!ok)
    self->ending = is_whole ? FIRESIDE_JSON_FOLLOWED_BY_TEXT : FIRESIDE_JSON_DAMAGED;
  else if (self->block->is_last)
    self->ending = is_whole ? FIRESIDE_JSON_COMPLETE : FIRESIDE_JSON_CUT_OFF;
}

static void
cut_block (FiresideJsonTokenizer *self, Block *block)
{
  self->block = block;
  if (self->ending == FIRESIDE_JSON_GOES_ON)
    parse (self);
  block->ending = self->ending;
  block->offset = self->offset;
  block->is_too_deep = self->depth > MAX_NESTING;
}

static void
work (gpointer block, gpointer data)
{
  FiresideJsonTokenizer *self = data;

  cut_block (self, block);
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
  for (guint i = 0; i < G_N_ELEMENTS (self->blocks); i++)
    self->blocks[i] = (Block){ g_string_new (NULL), TRUE, g_string_chunk_new (4096) };
  fireside_span_copy (text, self->blocks[0].text);

  /* yajl need not validate UTF-8, because the builder repairs the few strings that are kept. */
  self->parser = yajl_alloc (&callbacks, NULL, self);
  yajl_config (self->parser, yajl_dont_validate_strings, 1);
  return self;
}

void
fireside_json_tokenizer_free (FiresideJsonTokenizer *self)
{
  for (; self->n_taken < self->n_read; self->n_taken++)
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

static Block *
read_block (FiresideJsonTokenizer *self)
{
  Block *block = &self->blocks[self->n_read++ % N_BLOCKS];

  /* yajl rescans an unfinished token with each new block. Blocks grow while a token is open, or a
   * huge string would take quadratic time. */
  gsize size = MAX (BLOCK_SIZE, MIN (self->open_length, MAX_VALUE_LENGTH + 1 - self->open_length));

  block->n_tokens = 0;
  g_string_chunk_clear (block->copies);
  if (self->input != NULL)
    block->is_last = !fireside_input_append (self->input, g_string_truncate (block->text, 0), size);
  self->is_read_out = block->is_last;
  return block;
}

/* Queues blocks ahead, so that the worker never sits idle. One block of the ring stays with the
 * caller, whose tokens point into it. */
static void
work_ahead (FiresideJsonTokenizer *self)
{
  guint n_ahead = self->open_length > 0 ? 1 : N_BLOCKS - 1;

  if (self->worker == NULL)
    {
      self->done = g_async_queue_new ();
      self->worker = g_thread_pool_new (work, self, 1, FALSE, NULL);
    }

  while (!self->is_read_out && self->n_read - self->n_taken < n_ahead)
    g_thread_pool_push (self->worker, read_block (self), NULL);
}

static void
refuse (FiresideJsonTokenizer *self, Block *block, const char *message)
{
  block->ending = FIRESIDE_JSON_DAMAGED;
  if (self->input != NULL)
    fireside_input_stop (self->input,
                         g_error_new_literal (FIRESIDE_ERROR, FIRESIDE_ERROR_LIMIT, message));
}

FiresideJsonTokens
fireside_json_tokenizer_next (FiresideJsonTokenizer *self)
{
  static const FiresideJsonToken none[1];
  Block *block = &self->blocks[self->n_taken % N_BLOCKS];
  const FiresideJsonToken *first;

  if (self->worker != NULL)
    g_async_queue_pop (self->done);
  else
    cut_block (self, read_block (self));
  self->n_taken++;

  self->open_length = block->n_tokens > 0 ? 0 : self->open_length + block->text->len;
  if (self->open_length > MAX_VALUE_LENGTH)
    refuse (self, block, _ ("A value in the JSON is longer than the limit of 500 MB"));
  /* The next block doubles an open value, and yajl does not check that it got the memory. */
  if (self->input != NULL && !fireside_input_may_hold (self->input, 2 * self->open_length))
    block->ending = FIRESIDE_JSON_DAMAGED;
  if (block->is_too_deep)
    refuse (self, block,
            _ ("The JSON is nested deeper than a stack at the limit of 100,000 frames needs"));

  if (block->ending == FIRESIDE_JSON_GOES_ON
      && fireside_input_get_context (self->input)->n_threads > 1)
    work_ahead (self);

  first = block->n_tokens > 0 ? block->tokens : none;
  return (FiresideJsonTokens){ first, first + block->n_tokens, block->ending, block->offset };
}
