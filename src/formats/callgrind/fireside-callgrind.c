/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the Callgrind format, which Cachegrind, Xdebug and ruby-prof write too. It is specified in
 * https://valgrind.org/docs/manual/cl-format.html
 *
 * Lines set the current object, file and function, and the costs follow:
 *
 *   fn=(3) parse      parse, known as (3) from now on,
 *   16 20             has a self cost of 20 on line 16,
 *   cfn=(4) scan      and calls scan
 *   calls=2 50        twice (scan starts at line 50),
 *   +1 400            from line 17, at a total cost of 400.
 *
 * Only the line after "calls=" is the cost of calls. All other cost lines are self cost. */

#include <glib/gi18n.h>

#include "base/fireside-id-map.h"
#include "base/fireside-string-pool.h"
#include "formats/callgrind/fireside-callgrind-functions.h"
#include "formats/callgrind/fireside-callgrind-graph.h"
#include "formats/callgrind/fireside-callgrind-header.h"
#include "formats/callgrind/fireside-callgrind-sites.h"
#include "formats/common/fireside-frame-name.h"
#include "formats/fireside-format.h"

typedef enum
{
  OBJECTS,
  FILES,
  FUNCTIONS,
  N_TABLES,
} Table;

/* An object, a file and a function. Each is an id in the pool of names, or FIRESIDE_NONE. */
typedef struct
{
  guint32 of[N_TABLES];
} Place;

/* The location that a name stands for as a file, and the node that it last stood for as a function.
 * Remembering them spares most lines a look-up. */
typedef struct
{
  guint32 location;
  Place place;
  FiresideCallgrindNode node;
} Memo;

typedef struct
{
  FiresideBuilder *builder;
  FiresideCallgrindGraph *graph;
  FiresideCallgrindFunctions *functions;
  FiresideCallgrindSites *sites;
  gboolean skips_addresses;
  FiresideCallgrindHeader header;
  FiresideStringPool *names;
  GArray *memos;
  FiresideIdMap ids[N_TABLES];

  Place place;
  guint32 inlined_file;
  gboolean in_block;
  guint32 function; /* the function that the block is about */
  gboolean is_deeper;
  guint32 line_file; /* the file of the block's latest line */
  Place callee;
  gboolean in_call;
  gint64 n_calls;
  guint64 positions[FIRESIDE_CALLGRIND_MAX_POSITIONS];
  GArray *costs;
  gboolean ends_in_summary;
  gboolean breaks_off; /* the last line has neither a cost nor a newline */
} Reader;

static const Place nowhere = { { FIRESIDE_NONE, FIRESIDE_NONE, FIRESIDE_NONE } };

static gboolean
recognize (const FiresideHead *head)
{
  FiresideSpan text = head->text, line;
  gboolean has_events = FALSE;

  while (fireside_span_next (&text, '\n', &line))
    {
      line = fireside_span_trim (line);
      if (fireside_span_is (line, "# callgrind format")
          || (has_events && fireside_span_has_prefix (line, "fn=")))
        return TRUE;
      has_events |= fireside_span_has_prefix (line, "events:");
    }
  return FALSE;
}

/* Reads a decimal or hexadecimal number from a line that ends in a NUL. Returns where the number
 * ends, or NULL if there is none. */
static inline const char *
read_number (const char *at, guint64 *number)
{
  const char *start = at;
  guint64 value = 0;

  /* Most numbers have one digit. */
  if (at[0] >= '0' && at[0] <= '9' && (at[1] == ' ' || at[1] == '\0'))
    {
      *number = (guint) (at[0] - '0');
      return at + 1;
    }

  if (at[0] == '0' && at[1] == 'x')
    {
      for (start = at += 2; g_ascii_isxdigit (*at); at++)
        value = value << 4 | (guint) (*at <= '9' ? *at - '0' : (*at | 0x20) - 'a' + 10);
      *number = value;
      return at > start && at - start <= 16 ? at : NULL;
    }

  for (; *at >= '0' && *at <= '9'; at++)
    value = value * 10 + (guint) (*at - '0');
  *number = at - start < 20 ? value : G_MAXUINT64;
  return at > start ? at : NULL;
}

static inline const char *
skip_spaces (const char *at)
{
  while (*at == ' ' || *at == '\t')
    at++;
  return at;
}

static guint32
add_name (Reader *self, FiresideSpan text)
{
  gboolean is_unknown = fireside_span_is (text, "???") || fireside_span_is (text, "UnknownFn???")
                        || fireside_span_is (text, "UnknownFile???");
  guint32 name = fireside_string_pool_add (self->names, is_unknown ? FIRESIDE_NO_SPAN : text);

  if (name == self->memos->len)
    g_array_append_vals (self->memos, &(Memo){ FIRESIDE_NONE, nowhere }, 1);
  return name;
}

/* "(12) name" defines an id, and "(12)" uses it. */
static guint32
read_name (Reader *self, Table table, FiresideSpan text)
{
  guint64 id = 0;
  const char *end = text.data[0] == '(' ? read_number (text.data + 1, &id) : NULL;
  gboolean has_id = end != NULL && *end == ')';
  guint32 name;

  text = fireside_span_trim (
      fireside_span_between (has_id ? end + 1 : text.data, fireside_span_end (text)));
  name = has_id && text.length == 0 ? fireside_id_map_get (&self->ids[table], id) : FIRESIDE_NONE;
  if (name != FIRESIDE_NONE)
    return name;

  name = add_name (self, text);
  if (has_id)
    fireside_id_map_set (&self->ids[table], id, name);
  return name;
}

static FiresideSpan
get_name (Reader *self, guint32 name)
{
  return name != FIRESIDE_NONE ? fireside_string_pool_get (self->names, name) : FIRESIDE_NO_SPAN;
}

static FiresideCallgrindNode
get_node (Reader *self, Place place)
{
  guint32 name = place.of[FUNCTIONS];
  const Memo *memo = &g_array_index (self->memos, Memo, name);
  FiresideCallgrindNode node;
  FiresideSpan text;

  if (memcmp (&memo->place, &place, sizeof place) == 0)
    return memo->node;

  text = get_name (self, name);
  node.is_deeper = self->header.creator == FIRESIDE_CREATOR_CALLGRIND
                   && fireside_callgrind_strip_context (&text);
  if (text.length < get_name (self, name).length)
    name = add_name (self, text);
  node.function =
      fireside_callgrind_functions_add (self->functions, name, place.of[OBJECTS], place.of[FILES]);

  g_array_index (self->memos, Memo, place.of[FUNCTIONS]).place = place;
  g_array_index (self->memos, Memo, place.of[FUNCTIONS]).node = node;
  return node;
}

static guint32
get_location (Reader *self, guint32 file)
{
  Memo *memo = file != FIRESIDE_NONE ? &g_array_index (self->memos, Memo, file) : NULL;

  if (memo != NULL && memo->location == FIRESIDE_NONE)
    memo->location = fireside_builder_add_location (self->builder, get_name (self, file), 0);
  return memo != NULL ? memo->location : 0;
}

/* Reads the positions that start a cost line. "+3", "-2" and "*" are relative to the previous
 * line. */
static const char *
read_positions (Reader *self, const char *at)
{
  for (guint i = 0; i < self->header.n_positions; i++)
    {
      char sign = *(at = skip_spaces (at));
      guint64 number = 0;

      at = sign == '*' ? at + 1 : read_number (at + (sign == '+' || sign == '-'), &number);
      if (at == NULL)
        return NULL;

      if (sign == '-')
        self->positions[i] -= number;
      else if (sign == '+' || sign == '*')
        self->positions[i] += number;
      else
        self->positions[i] = number;
    }
  return at;
}

/* Costs that are missing at the end of a line are zero. */
static gboolean
read_costs (Reader *self, const char *at, FiresideCallgrindCosts *costs)
{
  const guint32 *columns = (const guint32 *) (gpointer) self->header.columns->data;
  guint n_columns = self->header.columns->len;

  for (guint i = 0; i < n_columns && *(at = skip_spaces (at)) != '\0'; i++)
    {
      gboolean is_negative = *at == '-';
      guint64 number;

      at = read_number (at + is_negative, &number);
      if (at == NULL || (guchar) *at > ' ')
        return FALSE;

      for (; G_UNLIKELY (costs->length < columns[i]); costs->length++)
        costs->amounts[costs->length] = 0;
      number = MIN (number, (guint64) FIRESIDE_COST_LIMIT);
      costs->amounts[columns[i]] = is_negative ? -(gint64) number : (gint64) number;
      costs->length = MAX (costs->length, columns[i] + 1);
    }
  return TRUE;
}

static FiresideCallgrindCharge
add_call (Reader *self, guint32 file, guint32 line, FiresideCallgrindCosts costs)
{
  Place callee = self->callee;
  FiresideCallgrindNode node;

  /* "cob=" and "cfi=" last for one call only. */
  self->callee.of[OBJECTS] = self->callee.of[FILES] = FIRESIDE_NONE;
  if (callee.of[OBJECTS] == FIRESIDE_NONE)
    callee.of[OBJECTS] = self->place.of[OBJECTS];
  if (callee.of[FILES] == FIRESIDE_NONE)
    callee.of[FILES] = self->inlined_file;
  node = get_node (self, callee);
  fireside_callgrind_graph_add_call (self->graph, file, line, node, self->n_calls, costs);

  if (self->is_deeper ? node.is_deeper : node.function == self->function && !node.is_deeper)
    return FIRESIDE_CALLGRIND_NESTED_CALL;
  return FIRESIDE_CALLGRIND_CALL;
}

static void
enter_block (Reader *self)
{
  FiresideCallgrindNode node = get_node (self, self->place);

  fireside_callgrind_graph_enter (self->graph, node);
  self->function = node.function;
  self->is_deeper = node.is_deeper;
  self->line_file = FIRESIDE_NONE;
  self->in_block = TRUE;
}

static gboolean
read_cost_line (Reader *self, const char *at)
{
  FiresideCallgrindCosts costs = { (FiresideCost *) (gpointer) self->costs->data };
  gboolean in_call = self->in_call;
  guint32 file = get_location (self, self->inlined_file);
  FiresideCallgrindCharge charge = FIRESIDE_CALLGRIND_SELF;
  guint32 line = 0;

  self->in_call = FALSE;
  if (self->costs->len == 0 || self->place.of[FUNCTIONS] == FIRESIDE_NONE
      || (in_call && self->callee.of[FUNCTIONS] == FIRESIDE_NONE))
    return FALSE;

  at = read_positions (self, at);
  if (at == NULL || !read_costs (self, at, &costs))
    return FALSE;

  if (!self->in_block)
    enter_block (self);
  if (self->inlined_file != self->line_file)
    fireside_callgrind_functions_add_line (self->functions, self->function, self->inlined_file);
  self->line_file = self->inlined_file;

  if (self->header.line_position != FIRESIDE_NONE)
    line = fireside_to_line ((gint64) self->positions[self->header.line_position]);
  if (in_call)
    charge = add_call (self, file, line, costs);
  else
    fireside_callgrind_graph_add_cost (self->graph, file, line, costs);

  if (self->header.address_position != FIRESIDE_NONE && !self->skips_addresses)
    fireside_callgrind_sites_add (
        self->sites,
        &(FiresideCallgrindSite){ self->positions[self->header.address_position], self->function,
                                  self->place.of[OBJECTS], self->inlined_file, line },
        charge, costs);
  return TRUE;
}

static gboolean
read_setting (Reader *self, FiresideSpan line)
{
  guint64 number = 0;

  if (fireside_span_strip_prefix (&line, "calls="))
    {
      self->n_calls = read_number (skip_spaces (line.data), &number) != NULL && number <= G_MAXINT64
                          ? (gint64) number
                          : FIRESIDE_UNKNOWN;
      self->in_call = TRUE;

      /* Valgrind's memory reports do not count calls, and write 0. */
      if (self->header.creator == FIRESIDE_CREATOR_XTREE)
        self->n_calls = FIRESIDE_UNKNOWN;
    }
  else if (fireside_span_strip_prefix (&line, "fn="))
    {
      self->place.of[FUNCTIONS] = read_name (self, FUNCTIONS, line);
      self->inlined_file = self->place.of[FILES];
      self->in_block = self->in_call = FALSE;
    }
  else if (fireside_span_strip_prefix (&line, "cfn="))
    self->callee.of[FUNCTIONS] = read_name (self, FUNCTIONS, line);
  else if (fireside_span_strip_prefix (&line, "cfi=") || fireside_span_strip_prefix (&line, "cfl="))
    self->callee.of[FILES] = read_name (self, FILES, line);
  else if (fireside_span_strip_prefix (&line, "cob="))
    self->callee.of[OBJECTS] = read_name (self, OBJECTS, line);
  else if (fireside_span_strip_prefix (&line, "fi=") || fireside_span_strip_prefix (&line, "fe="))
    self->inlined_file = read_name (self, FILES, line);
  else if (fireside_span_strip_prefix (&line, "fl="))
    self->inlined_file = self->place.of[FILES] = read_name (self, FILES, line);
  else if (fireside_span_strip_prefix (&line, "ob="))
    self->place.of[OBJECTS] = read_name (self, OBJECTS, line);
  /* Jumps cost nothing, but may be the first to give a name its id. */
  else if (fireside_span_strip_prefix (&line, "jfi="))
    read_name (self, FILES, line);
  else if (fireside_span_strip_prefix (&line, "jfn="))
    read_name (self, FUNCTIONS, line);
  else
    return fireside_span_has_prefix (line, "jump=") || fireside_span_has_prefix (line, "jcnd=");
  return TRUE;
}

static gboolean
read_line (Reader *self, FiresideSpan line)
{
  char first;

  line = fireside_span_between (skip_spaces (line.data), fireside_span_end (line));
  first = *line.data;
  if ((first >= '0' && first <= '9') || first == '+' || first == '-' || first == '*')
    return read_cost_line (self, line.data);
  if (first == '\0' || first == '#' || read_setting (self, line))
    return TRUE;

  /* Xdebug can append another run, which numbers its names afresh. */
  if (first == '=')
    {
      for (Table table = OBJECTS; table < N_TABLES; table++)
        fireside_id_map_clear (&self->ids[table]);
      return TRUE;
    }

  fireside_callgrind_graph_leave (self->graph);
  self->in_block = FALSE;
  if (!fireside_callgrind_header_read (&self->header, line))
    return FALSE;
  g_array_set_size (self->costs, fireside_builder_get_n_metrics (self->builder));
  return TRUE;
}

/* Cachegrind does not name itself, but no other tool counts instructions without calls. */
static gboolean
is_cachegrind (Reader *self)
{
  return self->header.creator == FIRESIDE_CREATOR_UNNAMED && self->header.has_command
         && g_str_equal (fireside_builder_get_metric (self->builder, 0)->name, "Ir")
         && !fireside_callgrind_graph_has_calls (self->graph);
}

/* Valgrind's tools and Xdebug end a file with its sum. */
static gboolean
lacks_closing_line (Reader *self)
{
  if (self->header.creator == FIRESIDE_CREATOR_CALLGRIND
      || self->header.creator == FIRESIDE_CREATOR_XTREE)
    return !self->header.has_ended;
  return (self->header.creator == FIRESIDE_CREATOR_XDEBUG || is_cachegrind (self))
         && !self->ends_in_summary;
}

/* Returns whether @line is a setting such as "fn=", or only a position. Neither ends a whole
 * file. */
static gboolean
lacks_cost (Reader *self, FiresideSpan line)
{
  if (self->ends_in_summary || self->header.has_ended || *line.data == '#')
    return FALSE;
  if (g_ascii_isalpha (*line.data))
    return TRUE;

  for (guint i = 0; i < self->header.n_positions; i++)
    fireside_span_take_word (&line);
  return line.length == 0;
}

static void
check_total (Reader *self)
{
  const GArray *rows = fireside_builder_get_metric (self->builder, 0)->rows;
  FiresideCost sum = 0;

  for (guint i = 0; i < rows->len; i++)
    sum = fireside_cost_add (sum, g_array_index (rows, FiresideRow, i).self);

  if (self->header.stated_total != FIRESIDE_UNKNOWN && self->header.stated_total != sum)
    fireside_builder_add_note (self->builder,
                               _ ("The costs do not add up to the file’s own total of %lld."),
                               (long long) self->header.stated_total);
}

static void
finish (Reader *self, FiresideInput *input)
{
  g_autofree guint32 *ids = NULL;

  if (is_cachegrind (self))
    fireside_callgrind_functions_join_parts (self->functions);
  ids = fireside_callgrind_functions_finish (self->functions, self->builder);
  fireside_callgrind_graph_finish (self->graph, self->header.terms, ids);
  fireside_callgrind_sites_finish (self->sites, fireside_input_get_context (input), self->names,
                                   self->header.terms, ids);
  fireside_callgrind_header_finish (&self->header);

  if (self->breaks_off || self->in_call || lacks_closing_line (self))
    {
      fireside_builder_note_cut (self->builder,
                                 _ ("The file is cut off. Only its first part was read."));
      return;
    }

  check_total (self);
  if (!self->ends_in_summary && !self->header.has_ended)
    fireside_input_doubt_last_figure (input);
}

static gboolean
read_lines (Reader *self, FiresideInput *input, GError **error)
{
  FiresideSpan line;

  while (self->header.version <= 1 && fireside_input_next_line (input, &line))
    {
      if (!read_line (self, line))
        fireside_input_skip_line (input);

      line = fireside_span_trim (line);
      if (line.length == 0)
        continue;
      self->ends_in_summary = !self->in_block && fireside_span_has_prefix (line, "summary:");
      self->breaks_off = fireside_input_is_line_unfinished (input) && lacks_cost (self, line);
    }

  if (self->header.version > 1)
    return fireside_input_fail (
        input, error, _ ("The Callgrind file has version %lld, and Fireside reads only version 1"),
        (long long) self->header.version);

  if (self->costs->len > 0)
    finish (self, input);
  return TRUE;
}

static gboolean
read_callgrind (FiresideInput *input, GError **error)
{
  FiresideBuilder *builder = fireside_input_add_run (input);
  g_autoptr (FiresideCallgrindGraph) graph = fireside_callgrind_graph_new (builder);
  g_autoptr (FiresideStringPool) names = fireside_string_pool_new ();
  g_autoptr (FiresideCallgrindFunctions) functions = fireside_callgrind_functions_new (names);
  g_autoptr (FiresideCallgrindSites) sites = fireside_callgrind_sites_new (builder);
  g_autoptr (GArray) memos = g_array_new (FALSE, FALSE, sizeof (Memo));
  g_autoptr (GArray) costs = g_array_new (FALSE, FALSE, sizeof (FiresideCost));
  Reader self = { .builder = builder,
                  .graph = graph,
                  .functions = functions,
                  .sites = sites,
                  .skips_addresses = fireside_input_get_context (input)->skips_addresses,
                  .names = names,
                  .memos = memos,
                  .place = nowhere,
                  .inlined_file = FIRESIDE_NONE,
                  .callee = nowhere,
                  .costs = costs };
  gboolean ok;

  fireside_callgrind_header_init (&self.header, builder, fireside_input_get_head (input)->text);
  ok = read_lines (&self, input, error);
  fireside_callgrind_header_clear (&self.header);
  for (Table table = OBJECTS; table < N_TABLES; table++)
    fireside_id_map_clear (&self.ids[table]);
  return ok;
}

const FiresideFormat fireside_callgrind_format = {
  .id = "callgrind",
  .title = N_ ("Callgrind"),
  .recognize = recognize,
  .read = read_callgrind,
};
