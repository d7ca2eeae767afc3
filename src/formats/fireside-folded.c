/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Folded stacks, as https://github.com/brendangregg/FlameGraph defines them: a stack per line,
 * root first, and then a weight, or two for the runs of a difference.
 *
 *   java;start_thread;worker 7;sys_write_[k] 12.5
 *
 * Names hold spaces and may end in a number, so whether there are two weights is decided once,
 * from the head of the file. */

#include <glib/gi18n.h>
#include <xxhash.h>

#include "formats/fireside-format.h"
#include "formats/fireside-frame-name.h"
#include "formats/fireside-parallel.h"
#include "model/fireside-bulk.h"
#include "model/fireside-string-pool.h"

#define MAX_RUNS 2
#define MAX_DECIMALS 6

/* Lines in no order are taken in strides of at least this many bytes. */
#define STRIDE_LENGTH 192
#define N_STRIDES (1 << 19)
#define MAX_STRIDES_PER_LINE 64

typedef struct
{
  guint n_runs;
  const char *metric;
  FiresideUnit unit;
  guint unit_decimals; /* those of a whole weight: 6 for microseconds */
} Layout;

/* A frame of the previous line: where its text ends, and the stack up to there. */
typedef struct
{
  gsize end;
  guint32 stack;
} Step;

/* The start of an earlier line, up to the end of a stride, and its stack. */
typedef struct
{
  XXH128_hash_t hash;
  guint32 stack;
} Stride;

typedef struct
{
  const Layout *layout;

  /* Every run is given the same functions and stacks, so their ids agree. */
  FiresideBuilder *const *runs;
  FiresideStackTree *trees[MAX_RUNS];

  FiresideStringPool *frames;
  GArray *functions; /* for each of those texts; FIRESIDE_NONE for a mere separator */

  FiresideSpan previous;
  Step *steps;
  gsize n_steps;
  gsize max_steps;
  Stride *strides; /* by hash */
} Parser;

static gboolean
is_blank_or_comment (FiresideSpan line)
{
  /* A stack may start with "#tick" or "//anon". */
  gboolean is_marked =
      fireside_span_has_prefix (line, "#") || fireside_span_has_prefix (line, "//");

  if (is_marked && !fireside_span_has_prefix (line, "# ")
      && !fireside_span_has_prefix (line, "// "))
    return memchr (line.data, ';', line.length) == NULL;
  return is_marked || line.length == 0;
}

static guint
count_weights (FiresideSpan line)
{
  guint count = 0;
  double weight;

  while (count < MAX_RUNS && fireside_span_to_double (fireside_span_take_last_word (&line), &weight)
         && line.length > 0)
    count++;
  return count;
}

typedef struct
{
  guint n_lines;
  guint n_stacks;
  guint n_pairs;
  guint n_nested;
  guint n_single_names;
  gboolean may_end_inside_pair; /* the last line has one weight and no newline */
} Census;

static Census
take_census (const FiresideHead *head)
{
  FiresideSpan text = head->text;
  Census census = { 0 };
  FiresideSpan line;

  while (fireside_span_next (&text, '\n', &line))
    {
      FiresideSpan name = fireside_span_trim (line);
      guint n_weights = count_weights (name);
      double number;

      if (is_blank_or_comment (name)
          || (text.length == 0 && !head->is_everything && census.n_lines > 0))
        continue;

      census.n_lines++;
      if (n_weights == 0)
        continue;

      census.n_stacks++;
      census.n_pairs += n_weights == 2;
      census.may_end_inside_pair =
          n_weights == 1 && fireside_span_end (line) == fireside_span_end (head->text);
      census.n_nested += memchr (line.data, ';', line.length) != NULL;

      for (guint i = 0; i < n_weights; i++)
        fireside_span_take_last_word (&name);
      census.n_single_names +=
          !fireside_span_to_double (fireside_span_take_word (&name), &number) && name.length == 0;
    }
  return census;
}

static gboolean
recognize (const FiresideHead *head)
{
  Census census = take_census (head);

  if (census.n_stacks == 0 || memchr (head->text.data, '\0', head->text.length) != NULL)
    return FALSE;
  if (census.n_nested == 0)
    return census.n_single_names == census.n_lines;

  /* Room for a prompt and a tool's messages round even a short file. */
  return census.n_stacks * 2 >= census.n_lines || census.n_lines - census.n_stacks <= 3;
}

static guint
count_runs (const Census *census)
{
  guint n_cut = census->may_end_inside_pair && census->n_pairs > 1 ? 1 : 0;

  return census->n_pairs > 0 && census->n_pairs + n_cut == census->n_stacks ? 2 : 1;
}

static Layout
find_layout (const FiresideHead *head, guint n_runs)
{

  /* Only Austin says what it counts. */
  if (fireside_span_find (head->text, "# mode: wall\n") != NULL)
    return (Layout){ n_runs, "wall", FIRESIDE_UNIT_SECONDS, 6 };
  if (fireside_span_find (head->text, "# mode: cpu\n") != NULL)
    return (Layout){ n_runs, "cpu", FIRESIDE_UNIT_SECONDS, 6 };
  if (fireside_span_find (head->text, "# mode: memory\n") != NULL)
    return (Layout){ n_runs, "memory", FIRESIDE_UNIT_BYTES, 0 };
  return (Layout){ n_runs, FIRESIDE_METRIC_WEIGHT, FIRESIDE_UNIT_COUNT, 0 };
}

static gpointer
parser_new (FiresideBuilder *const *runs, gconstpointer data)
{
  Parser *parser = g_new0 (Parser, 1);
  const Layout *layout = data;

  parser->layout = layout;
  parser->runs = runs;
  parser->strides = fireside_bulk_new0 (Stride, N_STRIDES);
  parser->frames = fireside_string_pool_new ();
  parser->functions = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint run = 0; run < layout->n_runs; run++)
    {
      parser->trees[run] = fireside_builder_get_stacks (runs[run]);
      fireside_builder_add_metric (runs[run], layout->metric, layout->unit, layout->unit_decimals,
                                   FIRESIDE_EVIDENCE_STACKS);
    }
  return parser;
}

static void
parser_free (gpointer data)
{
  Parser *parser = data;

  fireside_string_pool_free (parser->frames);
  g_array_unref (parser->functions);
  g_free (parser->steps);
  g_free (parser->strides);
  g_free (parser);
}

static guint32
get_function (Parser *parser, FiresideSpan frame)
{
  guint32 id = fireside_string_pool_add (parser->frames, frame);

  if (G_UNLIKELY (id == parser->functions->len))
    {
      FiresideFunctionInfo info = fireside_describe_frame (fireside_span_trim (frame));
      guint32 function = FIRESIDE_NONE;

      /* BCC puts "-" between the user and the kernel half. "--" starts another thread's stack. */
      if (fireside_span_is (info.name, "--"))
        info.kind = FIRESIDE_KIND_GROUP;
      if (!fireside_span_is (info.name, "-"))
        for (guint run = 0; run < parser->layout->n_runs; run++)
          function = fireside_builder_add_function (parser->runs[run], &info);

      g_array_append_val (parser->functions, function);
    }
  return g_array_index (parser->functions, guint32, id);
}

static gsize
count_common_bytes (FiresideSpan a, FiresideSpan b)
{
  gsize length = MIN (a.length, b.length);
  gsize common = 0;

  while (common + 16 <= length && memcmp (a.data + common, b.data + common, 16) == 0)
    common += 16;
  while (common < length && a.data[common] == b.data[common])
    common++;
  return common;
}

static inline void
add_step (Parser *parser, const char *end, guint32 stack)
{
  if (parser->n_steps == parser->max_steps)
    {
      parser->max_steps = MAX (parser->max_steps * 2, 64);
      parser->steps = g_renew (Step, parser->steps, parser->max_steps);
    }
  parser->steps[parser->n_steps++] = (Step){ (gsize) (end - parser->previous.data), stack };
}

static guint32
read_frames (Parser *parser, FiresideSpan text, guint32 stack)
{
  FiresideSpan frame;

  while (parser->n_steps <= (gsize) FIRESIDE_MAX_DEPTH && fireside_span_next (&text, ';', &frame))
    {
      guint32 function = get_function (parser, frame);
      guint32 parent = stack;

      if (function == FIRESIDE_NONE)
        continue;
      for (guint run = 0; run < parser->layout->n_runs; run++)
        stack = fireside_stack_tree_push (parser->trees[run], parent, function, 0);
      add_step (parser, fireside_span_end (frame), stack);
    }
  return stack;
}

static inline Stride *
get_stride (Parser *parser, XXH128_hash_t hash)
{
  return &parser->strides[hash.low64 % N_STRIDES];
}

/* Finding the longest start that is known takes the place of several cache misses for each of its
 * frames. */
static guint32
read_strides (Parser *parser, FiresideSpan text)
{
  XXH128_hash_t hashes[MAX_STRIDES_PER_LINE + 1];
  const char *starts[MAX_STRIDES_PER_LINE + 1];
  const char *end = fireside_span_end (text), *stop;
  guint32 stack = FIRESIDE_ROOT;
  guint count = 0, known;

  hashes[0] = (XXH128_hash_t){ 0, 0 };
  starts[0] = text.data;
  while (count < MAX_STRIDES_PER_LINE && end - starts[count] > STRIDE_LENGTH
         && (stop = memchr (starts[count] + STRIDE_LENGTH, ';',
                            (gsize) (end - starts[count]) - STRIDE_LENGTH))
                != NULL)
    {
      XXH128_hash_t own = XXH3_128bits (starts[count], (gsize) (stop - starts[count]));

      hashes[count + 1] = (XXH128_hash_t){ fireside_hash_add (hashes[count].low64, own.low64),
                                           fireside_hash_add (hashes[count].high64, own.high64) };
      starts[++count] = stop + 1;
      __builtin_prefetch (get_stride (parser, hashes[count]));
    }

  for (known = count;
       known > 0 && !XXH128_isEqual (get_stride (parser, hashes[known])->hash, hashes[known]);)
    known--;
  if (known > 0)
    add_step (parser, starts[known] - 1, stack = get_stride (parser, hashes[known])->stack);
  for (; known < count; known++)
    {
      stack = read_frames (parser, fireside_span_between (starts[known], starts[known + 1]), stack);
      *get_stride (parser, hashes[known + 1]) = (Stride){ hashes[known + 1], stack };
    }
  return read_frames (parser, fireside_span_between (starts[count], end), stack);
}

static guint32
read_stack (Parser *parser, FiresideSpan text)
{
  gsize common = count_common_bytes (text, parser->previous);
  Step step;

  /* Files are mostly sorted, so a line starts with many of the previous line's frames. */
  while (parser->n_steps > 0 && parser->steps[parser->n_steps - 1].end >= common)
    parser->n_steps--;
  parser->previous = text;
  if (parser->n_steps == 0 || common < text.length / 3)
    {
      parser->n_steps = 0;
      return read_strides (parser, text);
    }

  step = parser->steps[parser->n_steps - 1];
  return read_frames (parser,
                      fireside_span_between (text.data + step.end + 1, fireside_span_end (text)),
                      step.stack);
}

/* The metric gains decimals only as weights need them, which leaves large whole ones room. */
static FiresideCost
to_cost (Parser *parser, FiresideBuilder *builder, FiresideSpan weight)
{
  guint unit_decimals = parser->layout->unit_decimals;
  FiresideCost cost;
  gint64 whole;

  if (!fireside_span_to_integer (weight, &whole)
      && fireside_span_to_cost (weight, MAX_DECIMALS, &cost))
    {
      guint decimals = MAX_DECIMALS;
      double exact;

      if (cost == 0 && fireside_span_to_double (weight, &exact) && exact != 0)
        fireside_builder_add_note (builder,
                                   _ ("Weights below one millionth were rounded to zero."));

      for (; decimals > 0 && cost % 10 == 0; decimals--)
        cost /= 10;
      fireside_builder_widen_metric (builder, 0, unit_decimals + decimals);
    }

  /* The builder refuses a cost at the limit as an overflow. */
  if (!fireside_span_to_cost (
          weight, fireside_builder_get_metric (builder, 0)->decimals - unit_decimals, &cost))
    return FIRESIDE_COST_LIMIT;
  return cost;
}

static gboolean
read_line (Parser *parser, FiresideSpan line)
{
  guint n_runs = parser->layout->n_runs;
  FiresideSpan weights[MAX_RUNS];
  FiresideSample sample = { .thread = FIRESIDE_NONE, .time = FIRESIDE_UNKNOWN };

  for (guint run = n_runs; run-- > 0;)
    {
      gint64 whole;
      double number;

      weights[run] = fireside_span_take_last_word (&line);
      if (!fireside_span_to_integer (weights[run], &whole)
          && !fireside_span_to_double (weights[run], &number))
        return FALSE;
    }

  sample.stack = read_stack (parser, line);
  for (guint run = 0; run < n_runs; run++)
    {
      FiresideCost cost = to_cost (parser, parser->runs[run], weights[run]);

      fireside_builder_add_sample (parser->runs[run], 0, sample, &cost);
    }
  return TRUE;
}

static void
parse (gpointer data, FiresideBlock *block)
{
  Parser *parser = data;
  FiresideSpan line;

  parser->previous = FIRESIDE_NO_SPAN;
  while (fireside_block_next_line (block, &line))
    {
      line = fireside_span_trim (line);
      if (!is_blank_or_comment (line) && !read_line (parser, line))
        fireside_block_skip_line (block);
    }
}

static gboolean
read_folded (FiresideInput *input, GError **error)
{
  static const FiresideLineFormat format = { NULL, parser_new, parser_free, parse };
  const FiresideHead *head = fireside_input_get_head (input);
  Census census = take_census (head);
  Layout layout = find_layout (head, count_runs (&census));
  FiresideBuilder *runs[MAX_RUNS] = { fireside_input_add_run (input) };

  if (layout.n_runs == 2)
    {
      runs[1] = fireside_input_add_run (input);
      fireside_builder_set_name (runs[0], fireside_span ("before"));
      fireside_builder_set_name (runs[1], fireside_span ("after"));
    }
  else if (census.n_pairs > census.n_stacks / 2)
    {
      fireside_builder_add_note (runs[0],
                                 _ ("Most lines end in two numbers, but not all. The file was read "
                                    "as one run, with the first number as part of the name."));
    }

  fireside_read_in_parallel (input, &format, &layout, runs, layout.n_runs);

  if (fireside_builder_get_n_metrics (runs[0]) == 0
      || fireside_builder_get_metric (runs[0], 0)->samples->len == 0)
    return fireside_input_fail (input, error, _ ("No line holds a stack and a weight"));
  return TRUE;
}

const FiresideFormat fireside_folded_format = {
  .id = "folded",
  .title = N_ ("Folded stacks"),
  .recognize = recognize,
  .read = read_folded,
};
