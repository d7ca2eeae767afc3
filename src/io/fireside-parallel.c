/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Every thread, including the caller's, runs the same loop:
 *
 * It takes the next block of text under read_lock, and with it a turn number. The block is cut
 * before its last record, which may be incomplete and so starts the next block instead. The thread
 * then parses the block into its own builders, holding no lock. Last, it waits for its turn under
 * merge_lock, and merges what it found into the builders of the runs.
 *
 * Merging in the order of the file keeps ids and samples the same for any number of threads. Each
 * thread holds one block at a time, so no queue of text can build up. */

#include "io/fireside-parallel.h"

#include "model/fireside-builder-merger.h"

#define MIN_FUNCTIONS_TO_FORGET 16000
#define MIN_BYTES_PER_FUNCTION 64

typedef struct
{
  FiresideInput *input;
  const FiresideLineFormat *format;
  gconstpointer layout;
  FiresideBuilder *const *runs;
  guint n_runs;
  _Atomic gboolean stopped;

  /* read_lock guards the reading of the input, and the fields in this group. */
  GMutex read_lock;
  GString *unfinished_record;
  GError *read_error;
  guint64 n_taken;

  /* merge_lock guards the runs' builders and the fields in this group. Threads merge in the order
   * in which they took their blocks. */
  GMutex merge_lock;
  GCond merged;
  guint64 n_merged;
  gint64 n_lines;
} Job;

/* Returns where the last record starts among the lines from @start on, or 0 if none does. */
static gsize
find_last_record (Job *job, const GString *text, gsize start)
{
  gsize end = text->len - (text->str[text->len - 1] == '\n');

  while (end > start)
    {
      const char *newline = memrchr (text->str + start, '\n', end - start);
      gsize line = newline != NULL ? (gsize) (newline + 1 - text->str) : start;

      if (job->format->starts_record (fireside_span_between (text->str + line, text->str + end),
                                      job->layout))
        return line;
      if (line == start)
        break;
      end = line - 1;
    }
  return 0;
}

static gboolean
take_block (Job *job, GString *text, guint64 *turn)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&job->read_lock);

  if (job->stopped)
    return FALSE;

  g_string_truncate (text, 0);
  g_string_append_len (text, job->unfinished_record->str, (gssize) job->unfinished_record->len);
  g_string_truncate (job->unfinished_record, 0);

  for (;;)
    {
      gsize start = text->len;
      gsize cut;

      if (!fireside_check_memory (text->len * 4, &job->read_error)
          || !fireside_input_read_lines (job->input, text, &job->read_error))
        {
          /* The last record of a file that is known to be cut off may have lost some lines. */
          if (fireside_byte_stream_is_cut_off (fireside_input_get_byte_stream (job->input)))
            g_string_truncate (text, 0);
          job->stopped = TRUE;
          break;
        }
      if (job->format->starts_record == NULL)
        break;

      cut = find_last_record (job, text, start);
      if (cut > 0)
        {
          g_string_append_len (job->unfinished_record, text->str + cut, (gssize) (text->len - cut));
          g_string_truncate (text, cut);
          break;
        }
    }

  if (text->len == 0 || job->read_error != NULL)
    return FALSE;

  *turn = job->n_taken++;
  return TRUE;
}

static void
merge_block (Job *job, FiresideBlock *block, GPtrArray *mergers, guint64 turn)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&job->merge_lock);

  while (job->n_merged != turn)
    g_cond_wait (&job->merged, &job->merge_lock);

  if (job->format->parser_new == NULL)
    job->format->parse ((gpointer) job->layout, block);
  for (guint i = 0; i < mergers->len; i++)
    fireside_builder_merger_run (mergers->pdata[i]);

  fireside_input_skip_lines (job->input, job->n_lines + block->first_skipped, block->n_skipped);
  job->n_lines += block->n_read;
  if (!fireside_input_check (job->input, NULL))
    job->stopped = TRUE;

  job->n_merged++;
  g_cond_broadcast (&job->merged);
}

/* Where names hardly ever repeat, a thread's builder would only grow into a second copy of the
 * run's, so the thread starts afresh. */
static gboolean
is_mostly_new (FiresideBuilder *builder, guint64 n_bytes)
{
  return fireside_builder_get_n_functions (builder)
         > MAX (MIN_FUNCTIONS_TO_FORGET, n_bytes / MIN_BYTES_PER_FUNCTION);
}

/* Returns FALSE if it stopped before the end, because what the parser remembers is of little use.
 */
static gboolean
read_blocks (Job *job, GString *text)
{
  g_autoptr (GPtrArray) builders =
      g_ptr_array_new_with_free_func ((GDestroyNotify) fireside_builder_free);
  g_autoptr (GPtrArray) mergers =
      g_ptr_array_new_with_free_func ((GDestroyNotify) fireside_builder_merger_free);
  gboolean is_useful = TRUE;
  gpointer parser = NULL;
  guint64 turn, n_bytes = 0;

  for (guint i = 0; i < job->n_runs; i++)
    {
      g_ptr_array_add (builders, fireside_builder_new ());
      g_ptr_array_add (mergers, fireside_builder_merger_new (job->runs[i], builders->pdata[i]));
    }
  if (job->format->parser_new != NULL)
    parser = job->format->parser_new ((FiresideBuilder *const *) builders->pdata, job->layout);

  while (is_useful && take_block (job, text, &turn))
    {
      FiresideBlock block = { .unread = { text->str, text->len } };

      if (parser != NULL)
        job->format->parse (parser, &block);
      merge_block (job, &block, mergers, turn);
      n_bytes += text->len;
      is_useful = parser == NULL || !is_mostly_new (builders->pdata[0], n_bytes);
    }

  if (parser != NULL)
    job->format->parser_free (parser);
  return is_useful;
}

static gpointer
worker (gpointer data)
{
  g_autoptr (GString) text = g_string_new (NULL);

  while (!read_blocks (data, text))
    continue;
  return NULL;
}

void
fireside_read_in_parallel (FiresideInput *input,
                           const FiresideLineFormat *format,
                           gconstpointer layout,
                           FiresideBuilder *const *runs,
                           guint n_runs)
{
  g_autoptr (GString) unfinished_record = g_string_new (NULL);
  g_autoptr (GPtrArray) helpers = g_ptr_array_new ();
  guint n_threads = fireside_input_get_head (input)->is_everything
                        ? 1
                        : fireside_input_get_context (input)->n_threads;
  Job job = {
    .input = input,
    .format = format,
    .layout = layout,
    .runs = runs,
    .n_runs = n_runs,
    .unfinished_record = unfinished_record,
  };

  g_mutex_init (&job.read_lock);
  g_mutex_init (&job.merge_lock);
  g_cond_init (&job.merged);

  for (guint i = 1; i < n_threads; i++)
    g_ptr_array_add (helpers, g_thread_new ("fireside-reader", worker, &job));
  worker (&job);
  for (guint i = 0; i < helpers->len; i++)
    g_thread_join (helpers->pdata[i]);

  if (job.read_error != NULL)
    fireside_input_stop (input, job.read_error);

  g_mutex_clear (&job.read_lock);
  g_mutex_clear (&job.merge_lock);
  g_cond_clear (&job.merged);
}

void
fireside_read_in_order (FiresideInput *input,
                        void (*parse) (gpointer reader, FiresideBlock *block),
                        gpointer reader)
{
  fireside_read_in_parallel (input, &(FiresideLineFormat){ .parse = parse }, reader, NULL, 0);
}
