/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads GHC's time and allocation report, as text (+RTS -p or -P) or as JSON (-pj):
 * https://downloads.haskell.org/ghc/latest/docs/users_guide/profiling.html
 *
 *   total time  =        0.02 secs   (23 ticks @ 1000 us, 1 processor)
 *   total alloc =  59,542,424 bytes
 *
 *   COST CENTRE MODULE SRC         no. entries  %time %alloc  %time %alloc  ticks bytes
 *   MAIN        MAIN   <built-in>  337       0    0.0    0.0  100.0  100.0      0   728
 *    main       Main   a.hs:3:1-9  338       1   30.4    9.4  100.0  100.0      7  5617
 *
 * A flat table of the costliest cost centres comes first, and counts only if no tree follows. */

#include <glib/gi18n.h>

#include "formats/common/fireside-frame-name.h"
#include "formats/common/fireside-idle.h"
#include "formats/common/fireside-indented-tree.h"
#include "formats/common/fireside-parent-links.h"
#include "formats/common/fireside-units.h"
#include "formats/fireside-format.h"
#include "io/fireside-json-reader.h"

/* Percentages have one decimal. */
#define ROUNDING 0.05

enum
{
  TIME,
  ALLOCATION,
};

/* The arrays are by TIME and ALLOCATION. What a report does not give is NaN. */
typedef struct
{
  guint depth;
  guint32 function;
  double entries;
  double counts[2]; /* its own ticks and bytes */
  double own_percent[2];
  double inherited_percent[2];
} Row;

typedef struct
{
  FiresideBuilder *builder;
  GArray *rows;
  double seconds;
  double tick; /* in seconds */
  double counts[2];

  /* These describe the current table. */
  gboolean is_tree;
  gboolean has_counts;
  glong module_column; /* in characters; 0 before the first heading */
} Reader;

static gboolean
is_heading (FiresideSpan line)
{
  return fireside_span_has_prefix (fireside_span_trim (line), "COST CENTRE ")
         && fireside_span_find (line, " MODULE ") != NULL
         && fireside_span_find (line, "%alloc") != NULL;
}

static gboolean
is_json (const FiresideHead *head)
{
  return fireside_head_has_json_key (head, "cost_centres")
         && fireside_head_has_json_key (head, "total_ticks");
}

static gboolean
recognize (const FiresideHead *head)
{
  FiresideSpan rest = head->text, line;

  while (fireside_span_next (&rest, '\n', &line))
    if (is_heading (line)
        || (fireside_span_find (line, "Time and Allocation Profiling Report  (") != NULL
            && fireside_span_find (rest, "total time  =") != NULL))
      return TRUE;
  return is_json (head);
}

/* @source is "a.hs:3:1-9", "a.hs:(3,1)-(5,9)", or words such as "<built-in>". */
static guint32
add_function (Reader *self, FiresideSpan name, FiresideSpan module, FiresideSpan source)
{
  FiresideFunctionInfo info = { name, module };
  g_autofree char *text = fireside_span_dup (source);

  for (const char *at = strchr (text, ':'); at != NULL && info.line == 0; at = strchr (at + 1, ':'))
    if ((info.line = fireside_to_line (g_ascii_strtoll (at + 1 + (at[1] == '('), NULL, 10))) > 0)
      info.file = fireside_span_between (text, at);
  return fireside_builder_add_function (self->builder, &info);
}

/* Returns the figure between @before and @after in @line, or NaN. */
static double
find_figure (FiresideSpan line, const char *before, const char *after)
{
  const char *start = strstr (line.data, before);
  const char *end = start != NULL ? strstr (start += strlen (before), after) : NULL;
  FiresideFigure figure;

  return end != NULL && fireside_parse_figure (fireside_span_between (start, end), &figure)
             ? figure.value
             : NAN;
}

static void
read_header_line (Reader *self, FiresideSpan line)
{
  line = fireside_span_trim (line);
  if (fireside_span_has_prefix (line, "total time"))
    {
      self->seconds = find_figure (line, "=", "secs");
      self->counts[TIME] = find_figure (line, "(", "ticks");
      self->tick = find_figure (line, "@", strstr (line.data, "processor") != NULL ? "," : ")");
    }
  else if (fireside_span_has_prefix (line, "total alloc"))
    {
      self->counts[ALLOCATION] = find_figure (line, "=", "bytes");
    }
  else if (fireside_span_find (line, " +RTS ") != NULL)
    {
      fireside_builder_add_fact (self->builder, _ ("Command"), line);
    }
}

static gboolean
take_figure (FiresideSpan *line, double *figure)
{
  return fireside_span_to_double (fireside_span_take_last_word (line), figure) && *figure >= 0;
}

static gboolean
take_pair (FiresideSpan *line, double pair[2])
{
  return take_figure (line, &pair[ALLOCATION]) && take_figure (line, &pair[TIME]);
}

/* Both a name and its source can hold blanks, so the heading tells where the module is. */
static FiresideSpan
take_name (Reader *self, FiresideSpan *text, guint depth)
{
  const char *at = text->data, *end = fireside_span_end (*text);
  FiresideSpan name;

  for (glong column = depth; at < end && column < self->module_column; column++)
    at = g_utf8_find_next_char (at, end) ?: end;
  if (at == end || at == text->data || at[-1] != ' ' || *at == ' ')
    return fireside_span_take_word (text);

  name = fireside_span_trim (fireside_span_between (text->data, at));
  *text = fireside_span_between (at, end);
  return name;
}

static gboolean
read_row (Reader *self, FiresideSpan line)
{
  FiresideSpan text = fireside_span_trim (line), name, module;
  Row row = { (guint) (text.data - line.data), 0, NAN, { NAN, NAN }, { NAN, NAN }, { NAN, NAN } };
  double number;

  if ((self->has_counts && !take_pair (&text, row.counts))
      || (self->is_tree && !take_pair (&text, row.inherited_percent))
      || !take_pair (&text, row.own_percent)
      || (self->is_tree && !(take_figure (&text, &row.entries) && take_figure (&text, &number))))
    return FALSE;

  name = take_name (self, &text, row.depth);
  module = fireside_span_take_word (&text);
  if (module.length == 0)
    return FALSE;
  row.function = add_function (self, name, module, text);
  g_array_append_val (self->rows, row);
  return TRUE;
}

static void
read_text (Reader *self, FiresideInput *input)
{
  FiresideSpan line;

  while (fireside_input_next_line (input, &line)
         && fireside_input_may_hold (input, self->rows->len * sizeof (Row)))
    if (is_heading (line))
      {
        if (self->is_tree)
          {
            fireside_builder_add_note (self->builder, _ ("Only the first report was read."));
            return;
          }
        g_array_set_size (self->rows, 0);
        self->is_tree = fireside_span_find (line, " entries ") != NULL;
        self->has_counts = fireside_span_find (line, " ticks ") != NULL;
        self->module_column = fireside_span_find (line, " MODULE ") + 1 - line.data;
      }
    else if (self->module_column == 0)
      read_header_line (self, line);
    else if (!read_row (self, line) && strpbrk (line.data, "0123456789") != NULL)
      fireside_input_skip_line (input);
  fireside_input_doubt_last_figure (input);
}

static void
read_cost_centre (Reader *self, FiresideJsonReader *json, FiresideIdMap *functions)
{
  g_autoptr (GStringChunk) texts = g_string_chunk_new (256);
  const char *label = NULL, *module = NULL, *source = NULL;
  guint32 id = FIRESIDE_NONE;

  fireside_json_foreach_key (json, key)
    if (fireside_span_is (key, "id"))
      id = fireside_json_read_index (json);
    else if (fireside_span_is (key, "label"))
      label = fireside_json_keep_text (json, texts);
    else if (fireside_span_is (key, "module"))
      module = fireside_json_keep_text (json, texts);
    else if (fireside_span_is (key, "src_loc"))
      source = fireside_json_keep_text (json, texts);
    else
      fireside_json_skip (json);
  fireside_id_map_set (
      functions, id,
      add_function (self, fireside_span (label), fireside_span (module), fireside_span (source)));
}

/* Adds a row for each node, with the id of its cost centre in place of a function. */
static void
read_nodes (Reader *self, FiresideJsonReader *json)
{
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (guint));
  gboolean is_at_node = TRUE;
  FiresideSpan key;

  do
    {
      gboolean is_among_children = is_at_node;

      if (is_at_node && fireside_json_enter_object (json))
        {
          Row row = { open->len, FIRESIDE_NONE, NAN, { 0, 0 }, { NAN, NAN }, { NAN, NAN } };

          g_array_append_val (open, self->rows->len);
          g_array_append_val (self->rows, row);
          is_among_children = FALSE;
        }

      while (!is_among_children)
        {
          Row *row = &g_array_index (self->rows, Row, g_array_index (open, guint, open->len - 1));

          if (!fireside_json_next_key (json, &key))
            is_among_children = g_array_set_size (open, open->len - 1) != NULL;
          else if (fireside_span_is (key, "children"))
            is_among_children = fireside_json_enter_array (json);
          else if (fireside_span_is (key, "id"))
            row->function = fireside_json_read_index (json);
          else if (fireside_span_is (key, "entries"))
            row->entries = fireside_json_read_double (json);
          else if (fireside_span_is (key, "ticks"))
            row->counts[TIME] = fireside_json_read_double (json);
          else if (fireside_span_is (key, "alloc"))
            row->counts[ALLOCATION] = fireside_json_read_double (json);
          else
            fireside_json_skip (json);
        }
      is_at_node = open->len > 0 && fireside_json_next_item (json);
    }
  while (open->len > 0);
}

static void
read_json (Reader *self, FiresideJsonReader *json)
{
  g_auto (FiresideIdMap) functions = { 0 };

  self->is_tree = self->has_counts = TRUE;
  fireside_json_foreach_key (json, key)
    if (fireside_span_is (key, "total_time"))
      self->seconds = fireside_json_read_double (json);
    else if (fireside_span_is (key, "total_ticks"))
      self->counts[TIME] = fireside_json_read_double (json);
    else if (fireside_span_is (key, "tick_interval"))
      self->tick = fireside_json_read_double (json) / 1e6;
    else if (fireside_span_is (key, "cost_centres"))
      fireside_json_foreach_item (json)
        read_cost_centre (self, json, &functions);
    else if (fireside_span_is (key, "profile"))
      read_nodes (self, json);
    else
      fireside_json_skip (json);

  for (guint i = 0; i < self->rows->len; i++)
    {
      guint32 *function = &g_array_index (self->rows, Row, i).function;

      *function = fireside_id_map_get (&functions, *function);
      if (*function == FIRESIDE_NONE)
        *function = fireside_add_missing_function (self->builder);
    }
}

/* Adds the costs that follow from the @kind of figure, which is TIME or ALLOCATION. One tick or
 * byte is worth @step of the @metric, and the run @whole. Returns what the rows add up to. */
static double
add_costs (Reader *self, guint32 metric, guint kind, double step, double whole)
{
  guint decimals = fireside_builder_get_metric (self->builder, metric)->decimals;
  g_autoptr (FiresideIndentedTree) tree = fireside_indented_tree_new (self->builder, &metric, 1);
  gboolean is_counted = self->has_counts && isfinite (step);
  double sum = 0;

  for (guint i = 0; i < self->rows->len; i++)
    {
      const Row *row = &g_array_index (self->rows, Row, i);
      double own = is_counted ? row->counts[kind] * step : row->own_percent[kind] * whole / 100;
      FiresideTreeCost cost = {
        fireside_cost_from_double (own, decimals),
        fireside_cost_from_double (row->inherited_percent[kind] * whole / 100, decimals),
        fireside_cost_from_double (2 * ROUNDING * whole / 100, decimals),
      };

      sum += own;
      if (self->is_tree)
        fireside_indented_tree_add (tree, row->depth, (FiresideFrame){ row->function }, &cost);
      else
        fireside_builder_add_costs (self->builder, metric, row->function, cost.self,
                                    FIRESIDE_UNKNOWN);
    }
  return sum;
}

/* A table that was pasted without its header has no @whole, and gives percentages. */
static guint32
add_metric (Reader *self, const char *name, FiresideUnit unit, guint kind, double whole)
{
  double step = unit != FIRESIDE_UNIT_SECONDS ? 1 : whole / MAX (self->counts[TIME], 1);
  gboolean is_share = isnan (whole) && !(self->has_counts && isfinite (step));
  guint decimals = is_share ? 1 : unit == FIRESIDE_UNIT_SECONDS ? 9 : 0;
  guint32 metric = fireside_builder_add_metric (
      self->builder, name, is_share ? FIRESIDE_UNIT_PERCENT : unit, decimals,
      self->is_tree ? FIRESIDE_EVIDENCE_STACKS : FIRESIDE_EVIDENCE_FLAT);
  double sum, slack;

  whole = is_share ? 100 : whole;
  sum = add_costs (self, metric, kind, step, whole);
  slack = whole * ROUNDING / 100 * (self->has_counts ? 1 : self->rows->len);
  if (self->module_column > 0 && !isnan (whole))
    fireside_builder_set_total (self->builder, metric, fireside_cost_from_double (whole, decimals),
                                self->is_tree ? FIRESIDE_TOTAL_EXACT : FIRESIDE_TOTAL_CUT);
  if (self->module_column > 0 && self->is_tree && sum + slack < whole)
    fireside_builder_note_cut (self->builder,
                               _ ("The rows fall short of the total. The report may be cut off."));
  return metric;
}

/* The JSON, and the text of +RTS -pa, have the ticks at which the program waited as "IDLE". */
static guint32
set_idle_aside (Reader *self, guint32 metric)
{
  const FiresideStackTree *tree = fireside_builder_get_stacks (self->builder);
  g_auto (FiresideIdMap) idle = { 0 };

  for (guint32 stack = 1; stack < tree->n_stacks; stack++)
    {
      const FiresideFunction *function =
          fireside_builder_get_function (self->builder, tree->stacks[stack].function);

      if (g_str_equal (function->name, "IDLE") && g_strcmp0 (function->module, "IDLE") == 0)
        fireside_id_map_set (&idle, stack, TRUE);
    }
  return fireside_set_idle_aside (self->builder, metric, &idle);
}

static void
build (Reader *self)
{
  /* The total time has only two decimals. */
  double seconds = self->seconds > 0 ? self->seconds : self->counts[TIME] * self->tick;
  guint32 time =
      set_idle_aside (self, add_metric (self, "time", FIRESIDE_UNIT_SECONDS, TIME, seconds));

  fireside_builder_set_default_metric (self->builder, time);
  if (isfinite (seconds) && self->counts[TIME] >= 1)
    fireside_builder_set_grain (self->builder, time, seconds * 1e9 / self->counts[TIME]);
  add_metric (self, "allocation", FIRESIDE_UNIT_BYTES, ALLOCATION, self->counts[ALLOCATION]);
  if (self->has_counts)
    {
      guint32 ticks = add_metric (self, "ticks", FIRESIDE_UNIT_COUNT, TIME, self->counts[TIME]);

      fireside_builder_set_sample_metric (self->builder, ticks, ticks);
      set_idle_aside (self, ticks);
    }
  else
    {
      fireside_builder_add_aside (self->builder,
                                  _ ("The figures are worked out from rounded percentages. "
                                     "“+RTS -P” gives exact ones."));
    }

  for (guint i = 0; self->is_tree && i < self->rows->len; i++)
    fireside_builder_set_number (
        self->builder,
        fireside_builder_add_column (self->builder, "calls", _ ("Calls"), FIRESIDE_COLUMN_COUNT),
        g_array_index (self->rows, Row, i).function, g_array_index (self->rows, Row, i).entries);
}

static gboolean
read_ghc_prof (FiresideInput *input, GError **error)
{
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (Row));
  Reader self = { fireside_input_add_run (input), rows, NAN, NAN, { NAN, NAN } };
  g_autoptr (FiresideJsonReader) json =
      is_json (fireside_input_get_head (input)) ? fireside_json_reader_new (input) : NULL;

  if (json != NULL)
    read_json (&self, json);
  else
    read_text (&self, input);

  if (rows->len > 0)
    build (&self);
  if (json != NULL && !fireside_json_finish (json, self.builder, error))
    return FALSE;
  return rows->len > 0
         || fireside_input_fail (input, error, _ ("The file is cut off before its first figures"));
}

const FiresideFormat fireside_ghc_prof_format = {
  .id = "ghc-prof",
  .title = N_ ("GHC profile"),
  .recognize = recognize,
  .read = read_ghc_prof,
};
