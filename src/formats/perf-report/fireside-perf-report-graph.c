/* SPDX-License-Identifier: GPL-3.0-or-later */

/* perf draws the call chains of a row as a tree, or lists them one by one:
 *
 *   ---main                  22.90% main;a;leaf        22.90%
 *      |--30.53%--a                                         main
 *      |          leaf                                      a
 *       --7.63%--b                                          leaf
 *
 * It does not say whether callers or callees come first, nor whether a share is of the whole
 * ("graph") or of the branch above ("fractal"). Both are told from all graphs of a table.
 *
 * Small branches are left out, so the graphs give calls and not stacks. Without Children, a sample
 * is in one graph, and a call costs the sum over all graphs. With Children, it is in the graph of
 * every function on its stack, and a call costs the most that one graph of its thread shows. */

#include "formats/perf-report/fireside-perf-report-graph.h"

#include <math.h>

#include "formats/common/fireside-frame-name.h"

/* A branch starts this many columns to the right of the branch that it leaves. */
#define BRANCH_INDENT 11

/* A frame on the path from the root of a graph to the frame being visited. */
typedef struct
{
  const FiresideReportFrame *frame;
  double cost;
  double unclaimed; /* what its branches so far have left of its figure */
  guint32 tally;
} Step;

/* The cost of one call in one thread. */
typedef struct
{
  FiresideReportCall call;
  guint32 entry; /* the row whose graph is being added up */
  double in_graph;
  gboolean is_unknown; /* in the one graph that is sure to have all of it */
  guint n_open;        /* how often the call is on the path, since a sample counts only once */
} Tally;

static FiresideReportFrame *
get_frame (const FiresideReportTable *table, guint index)
{
  return &g_array_index (table->frames, FiresideReportFrame, index);
}

static const FiresideReportEntry *
get_entry (const FiresideReportTable *table, guint index)
{
  return &g_array_index (table->entries, FiresideReportEntry, index);
}

/* Parses a share such as "7.63%", or a count. */
static gboolean
parse_value (FiresideSpan text, FiresideReportFrame *frame)
{
  char digits[24];
  FiresideCost value;

  frame->is_count = !fireside_span_strip_suffix (&text, "%");
  if (text.length == 0 || text.length >= sizeof digits || !g_ascii_isdigit (*text.data))
    return FALSE;

  *(char *) mempcpy (digits, text.data, text.length) = '\0';
  if (!fireside_span_to_cost (fireside_span (g_strdelimit (digits, ",", '.')),
                              frame->is_count ? 0 : FIRESIDE_REPORT_DECIMALS, &value))
    return FALSE;
  frame->value = (double) value;
  return TRUE;
}

/* Adds @frame, and makes it the frame that continues it. With "-g address", a line or an offset
 * follows the name. */
static void
add_frame (FiresideReportTable *table, FiresideReportFrame *frame, FiresideSpan name)
{
  FiresideSpan bare, place, file;
  guint32 line;

  name = fireside_span_trim (name);
  fireside_span_strip_suffix (&name, " (inlined)");
  bare = name;
  place = fireside_span_take_last_word (&bare);
  if (bare.length > 0
      && (fireside_span_has_prefix (place, "+") || fireside_split_file_line (place, &file, &line)))
    name = bare;

  frame->entry = table->entries->len - 1;
  frame->name = fireside_string_pool_add (table->texts, name);
  g_array_append_vals (table->frames, frame, 1);
  *frame = (FiresideReportFrame){ .depth = frame->depth + 1,
                                  .is_in_trunk = frame->is_in_trunk,
                                  .value = NAN };
  table->next_frame = *frame;
  table->is_in_chain = TRUE;
}

/* Returns the depth of a branch at @column. Its parent is the last frame of the nearest branch that
 * starts further left. */
static guint32
find_depth (FiresideReportTable *table, guint32 column)
{
  GArray *forks = table->forks;
  const FiresideReportFork *fork = NULL;

  if (forks->len > 0)
    g_array_index (forks, FiresideReportFork, forks->len - 1).depth = table->next_frame.depth;
  while (forks->len > 0
         && (fork = &g_array_index (forks, FiresideReportFork, forks->len - 1))->column >= column)
    g_array_set_size (forks, forks->len - 1);
  if (forks->len == 0)
    return 0;

  /* Pasting may have squeezed the spaces that tell whose branch this is. */
  table->has_bent_graphs |= !fork->is_trunk && column - fork->column != BRANCH_INDENT;
  return fork->depth;
}

static void
read_branch (FiresideReportTable *table, FiresideSpan text, guint32 column)
{
  FiresideReportFork fork = { column, .is_trunk = fireside_span_strip_prefix (&text, "-") };
  FiresideReportFrame frame = { .is_in_trunk = fork.is_trunk, .value = NAN };
  FiresideSpan value;

  if (fork.is_trunk ? text.length == 0 || *text.data == '-'
                    : !fireside_span_next (&text, '-', &value) || !parse_value (value, &frame)
                          || !fireside_span_strip_prefix (&text, "-"))
    return;

  frame.depth = find_depth (table, column);
  g_array_append_val (table->forks, fork);
  add_frame (table, &frame, text);
}

/* Java's names, such as "Ljava/lang/String;::hashCode", hold a semicolon of their own. */
static void
read_folded (FiresideReportTable *table, FiresideReportFrame *frame, FiresideSpan chain)
{
  const char *start = chain.data, *end = fireside_span_end (chain);

  for (const char *at = start; at <= end; at++)
    if (at == end || (*at == ';' && (at + 1 == end || at[1] != ':')))
      {
        add_frame (table, frame, fireside_span_between (start, at));
        start = at + 1;
      }
  table->is_in_chain = FALSE;
}

void
fireside_report_read_graph_line (FiresideReportTable *table, FiresideSpan line)
{
  FiresideSpan text = fireside_span_trim_end (line), rest;
  FiresideReportFrame frame = { 0 };
  gboolean is_in_chain = table->is_in_chain;

  if (table->entries->len == 0
      || (!table->heading.has[FIRESIDE_REPORT_SYMBOL] && !table->heading.is_inferred))
    return;

  while (fireside_span_strip_prefix (&text, " ") || fireside_span_strip_prefix (&text, "|"))
    continue;
  table->is_in_chain = FALSE;
  rest = text;

  if (fireside_span_strip_prefix (&rest, "--"))
    {
      read_branch (table, rest, (guint32) (text.data - line.data));
    }
  else if (is_in_chain && text.length > 0 && text.data > line.data)
    {
      frame = table->next_frame;
      add_frame (table, &frame, text);
    }
  else if (parse_value (fireside_span_take_word (&rest), &frame))
    {
      g_array_set_size (table->forks, 0);
      table->next_frame = frame;
      table->is_in_chain = rest.length == 0;
      if (fireside_span_find (rest, ";") != NULL)
        read_folded (table, &frame, rest);
    }
}

static gboolean
is_own (const FiresideReportTable *table, const FiresideReportFrame *frame)
{
  return fireside_span_equal (fireside_string_pool_get (table->texts, frame->name),
                              get_entry (table, frame->entry)->name);
}

/* The chains of a row's self cost start with its function if callees come first, and otherwise end
 * with it. Returns a positive number for callers first, a negative one for callees, or 0. */
static double
vote_on_order (const FiresideReportTable *table)
{
  double votes = 0;

  for (guint i = 0; i < table->frames->len;)
    {
      guint32 entry = get_frame (table, i)->entry;
      const FiresideCost *figures = fireside_report_table_get_figures (table, entry, 0);
      FiresideCost self = MAX (figures[FIRESIDE_REPORT_SELF], 0);
      gboolean has_other_root = FALSE, has_calls = FALSE, leads_to_own = FALSE;

      for (; i < table->frames->len && get_frame (table, i)->entry == entry; i++)
        {
          const FiresideReportFrame *frame = get_frame (table, i);
          gboolean is_last = i + 1 == table->frames->len || frame[1].depth <= frame->depth;

          has_other_root |= frame->depth == 0 && !is_own (table, frame);
          has_calls |= frame->depth > 0;
          leads_to_own |= frame->depth > 0 && is_last && is_own (table, frame);
        }

      if (has_other_root && leads_to_own)
        votes += (double) self;
      else if (!has_other_root && has_calls && 2 * self > figures[FIRESIDE_REPORT_CHILDREN])
        votes -= (double) self;
    }
  return votes;
}

/* Returns what the graphs count, or FIRESIDE_REPORT_OTHER_SHARE if that cannot be told. */
static FiresideReportColumn
find_unit (const FiresideReportTable *table)
{
  FiresideCost n_samples =
      MAX (table->n_samples, fireside_report_table_add_up (table, 0, FIRESIDE_REPORT_SAMPLES));
  double most = 0;

  for (guint i = 0; i < table->frames->len; i++)
    if (get_frame (table, i)->is_count)
      most = fmax (most, get_frame (table, i)->value);

  if (most == 0)
    return FIRESIDE_REPORT_SELF;
  if (n_samples <= 0)
    return FIRESIDE_REPORT_OTHER_SHARE;
  return most > (double) n_samples ? FIRESIDE_REPORT_PERIOD : FIRESIDE_REPORT_SAMPLES;
}

/* Returns the step above the roots of the graph that has @frame, which is its row. */
static Step
get_row_step (const FiresideReportTable *table,
              const FiresideReportFrame *frame,
              FiresideReportColumn unit)
{
  const FiresideCost *figures = fireside_report_table_get_figures (table, frame->entry, 0);
  FiresideCost cost = !table->heading.has[FIRESIDE_REPORT_CHILDREN] ? figures[unit]
                      : unit == FIRESIDE_REPORT_SELF ? figures[FIRESIDE_REPORT_CHILDREN]
                                                     : FIRESIDE_UNKNOWN;
  double known = cost != FIRESIDE_UNKNOWN ? (double) cost : NAN;

  return (Step){ NULL, known, known, FIRESIDE_NONE };
}

/* Shares of the whole never add up to more than the branch above them, beyond rounding. */
static gboolean
is_fractal (const FiresideReportTable *table)
{
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (Step));

  for (guint i = 0; i < table->frames->len; i++)
    {
      const FiresideReportFrame *frame = get_frame (table, i);
      Step *above;
      double cost;

      g_array_set_size (path, frame->depth + 1);
      above = &g_array_index (path, Step, frame->depth);
      if (i == 0 || frame->entry != frame[-1].entry)
        *above = get_row_step (table, frame, FIRESIDE_REPORT_SELF);

      cost = isnan (frame->value) ? above->cost : frame->value;
      above->unclaimed -= cost - 1;
      if (above->unclaimed < -1)
        return TRUE;
      g_array_append_vals (path, &(Step){ frame, cost, cost }, 1);
    }
  return FALSE;
}

/* A fractal share is of the chains that go on past the frame above, and perf does not print how
 * many end there. Returns whether none do, or whether the share is of the row, as under a trunk. */
static gboolean
is_share_of_all (const FiresideReportTable *table, const Step *above, gboolean is_caller_first)
{
  if (above->frame == NULL || above->frame->is_in_trunk)
    return TRUE;
  if (!is_caller_first)
    return FALSE;
  return table->heading.has[FIRESIDE_REPORT_CHILDREN]
             ? above->frame->depth == 0 && is_own (table, above->frame)
             : !is_own (table, above->frame);
}

static void
close_graph (const FiresideReportTable *table, Tally *tally)
{
  if (tally->entry != FIRESIDE_NONE)
    tally->call.cost = table->heading.has[FIRESIDE_REPORT_CHILDREN]
                           ? fmax (tally->call.cost, tally->in_graph)
                           : tally->call.cost + tally->in_graph;
  tally->in_graph = 0;
}

static guint32
find_tally (const FiresideReportTable *table,
            FiresideStringPool *keys,
            GArray *tallies,
            const FiresideReportFrame *caller,
            const FiresideReportFrame *callee)
{
  const FiresideReportEntry *entry = get_entry (table, caller->entry);
  gint64 key[] = { caller->name, callee->name, entry->tid,
                   fireside_string_pool_add (table->texts, entry->thread) };
  guint32 index = fireside_string_pool_add (keys, (FiresideSpan){ (const char *) key, sizeof key });
  double none = table->heading.has[FIRESIDE_REPORT_CHILDREN] ? NAN : 0;

  if (index == tallies->len)
    g_array_append_vals (tallies, &(Tally){ { caller->name, callee->name, none }, FIRESIDE_NONE },
                         1);
  return index;
}

static void
count_call (const FiresideReportTable *table, Tally *tally, const Step *above, const Step *step)
{
  if (tally->entry != step->frame->entry)
    close_graph (table, tally);
  tally->entry = step->frame->entry;
  if (tally->n_open++ == 0)
    tally->in_graph += step->cost;
  tally->is_unknown |= isnan (tally->in_graph) && is_own (table, above->frame);
}

static void
add_up_calls (const FiresideReportTable *table,
              FiresideReportColumn unit,
              gboolean is_caller_first,
              GArray *tallies)
{
  g_autoptr (FiresideStringPool) keys = fireside_string_pool_new ();
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (Step));
  gboolean is_relative = unit == FIRESIDE_REPORT_SELF && is_fractal (table);

  for (guint i = 0; i < table->frames->len; i++)
    {
      const FiresideReportFrame *frame = get_frame (table, i);
      Step step = { frame, frame->value, .tally = FIRESIDE_NONE }, *above;

      for (guint left = frame->depth + 1; left < path->len; left++)
        if (g_array_index (path, Step, left).tally != FIRESIDE_NONE)
          g_array_index (tallies, Tally, g_array_index (path, Step, left).tally).n_open--;
      g_array_set_size (path, frame->depth + 1);
      above = &g_array_index (path, Step, frame->depth);
      if (frame->depth == 0)
        *above = get_row_step (table, frame, unit);

      if (isnan (frame->value))
        step.cost = above->cost;
      else if (is_relative)
        step.cost = is_share_of_all (table, above, is_caller_first)
                        ? above->cost * frame->value / FIRESIDE_REPORT_WHOLE
                        : NAN;

      /* A fractal graph ends its branches with "[...]" for those that it leaves out. */
      if (above->frame != NULL
          && !fireside_span_is (fireside_string_pool_get (table->texts, frame->name), "[...]"))
        {
          step.tally = find_tally (table, keys, tallies, is_caller_first ? above->frame : frame,
                                   is_caller_first ? frame : above->frame);
          count_call (table, &g_array_index (tallies, Tally, step.tally), above, &step);
        }
      g_array_append_val (path, step);
    }
}

GArray *
fireside_report_find_calls (const FiresideReportTable *table, FiresideReportColumn *column)
{
  g_autoptr (GArray) tallies = g_array_new (FALSE, FALSE, sizeof (Tally));
  GArray *calls = g_array_new (FALSE, FALSE, sizeof (FiresideReportCall));
  double order = vote_on_order (table);

  *column = find_unit (table);
  if (order != 0 && !table->has_bent_graphs)
    add_up_calls (table, *column, order > 0, tallies);

  for (guint i = 0; i < tallies->len; i++)
    {
      Tally *tally = &g_array_index (tallies, Tally, i);

      close_graph (table, tally);
      if (tally->is_unknown)
        tally->call.cost = NAN;
      g_array_append_val (calls, tally->call);
    }
  return calls;
}
