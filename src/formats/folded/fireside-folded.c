/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Folded stacks, as https://github.com/brendangregg/FlameGraph defines them: a stack per line,
 * root first, and then a weight, or two for the runs of a difference.
 *
 *   java;start_thread;worker 7;sys_write_[k] 12.5
 *
 * Names hold spaces and may end in a number, so whether there are two weights is decided once,
 * from the head of the file. */

#include <glib/gi18n.h>

#include "formats/fireside-format.h"
#include "formats/fireside-parallel.h"
#include "formats/folded/fireside-folded-stacks.h"

#define MAX_RUNS FIRESIDE_FOLDED_MAX_RUNS
#define MAX_DECIMALS 6
#define MAX_WAITING 256

typedef struct
{
  guint n_runs;
  const char *metric;
  FiresideUnit unit;
  guint unit_decimals; /* those of a whole weight: 6 for microseconds */
} Layout;

typedef struct
{
  const Layout *layout;
  FiresideBuilder *const *runs;
  FiresideFoldedStacks *stacks;

  /* The lines that wait to be added. */
  FiresideSpan texts[MAX_WAITING];
  FiresideSpan weights[MAX_WAITING][MAX_RUNS];
  guint n_waiting;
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
  parser->stacks = fireside_folded_stacks_new (runs, layout->n_runs);
  for (guint run = 0; run < layout->n_runs; run++)
    fireside_builder_add_metric (runs[run], layout->metric, layout->unit, layout->unit_decimals,
                                 FIRESIDE_EVIDENCE_STACKS);
  return parser;
}

static void
parser_free (gpointer data)
{
  Parser *parser = data;

  fireside_folded_stacks_free (parser->stacks);
  g_free (parser);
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
  FiresideSpan *weights = parser->weights[parser->n_waiting];

  for (guint run = parser->layout->n_runs; run-- > 0;)
    {
      gint64 whole;
      double number;

      weights[run] = fireside_span_take_last_word (&line);
      if (!fireside_span_to_integer (weights[run], &whole)
          && !fireside_span_to_double (weights[run], &number))
        return FALSE;
    }

  parser->texts[parser->n_waiting++] = line;
  return TRUE;
}

static void
add_samples (Parser *parser)
{
  guint32 stacks[MAX_WAITING];

  fireside_folded_stacks_read (parser->stacks, parser->texts, parser->n_waiting, stacks);
  for (guint i = 0; i < parser->n_waiting; i++)
    for (guint run = 0; run < parser->layout->n_runs; run++)
      {
        FiresideSample sample = { stacks[i], FIRESIDE_NONE, FIRESIDE_UNKNOWN };
        FiresideCost cost = to_cost (parser, parser->runs[run], parser->weights[i][run]);

        fireside_builder_add_sample (parser->runs[run], 0, sample, &cost);
      }
  parser->n_waiting = 0;
}

static void
parse (gpointer data, FiresideBlock *block)
{
  Parser *parser = data;
  FiresideSpan line;

  while (fireside_block_next_line (block, &line))
    {
      line = fireside_span_trim (line);
      if (!is_blank_or_comment (line) && !read_line (parser, line))
        fireside_block_skip_line (block);
      if (parser->n_waiting == MAX_WAITING)
        add_samples (parser);
    }
  add_samples (parser);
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
