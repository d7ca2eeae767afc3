/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The data files of heaptrack, whose own reader is src/analyze/accumulatedtracedata.cpp in
 * https://invent.kde.org/sdk/heaptrack. Each line is a letter and hexadecimal fields:
 *
 *   s 4 main         a string
 *   i 1139 1 2 3 9   an address, its module, and a function, file and line for each frame there
 *   t 1 0            a node of a stack: an address and the node of its caller
 *   a 40 1           a kind of allocation: a size and a node
 *   + 0              one block of that kind is allocated, or with "-" freed
 *
 * Kinds count from 0 and all else from 1. Blocks are only counted by kind while reading, since
 * there may be hundreds of millions. */

#include <glib/gi18n.h>

#include "base/fireside-string-pool.h"
#include "formats/common/fireside-frame-name.h"
#include "formats/fireside-format.h"
#include "io/fireside-parallel.h"
#include "model/fireside-tracks.h"

#define NEWEST_VERSION 3
#define MAX_LINES_BEFORE 8

typedef struct
{
  guint32 first_frame; /* the innermost */
  guint32 n_frames;
  gboolean is_operator_new;
} Address;

typedef struct
{
  guint32 stack;
  guint32 allocating_stack; /* the same without a last operator new */
} Node;

typedef struct
{
  FiresideCost size;
  gint64 n_allocated;
  gint64 n_held;
  gint64 n_at_peak;
  gint64 n_temporary;
  guint32 stack;
  gboolean has_changed; /* since the last peak */
} Kind;

typedef struct
{
  FiresideInput *input;
  FiresideBuilder *builder;
  guint64 version;
  FiresideStringPool *pool;
  GArray *strings; /* ids in the pool */
  GArray *addresses;
  GArray *frames;
  GArray *nodes;
  GArray *kinds;

  GArray *changed; /* the index of each kind that has changed */
  guint64 held;
  guint64 peak;
  guint64 recent_peak; /* since the last time stamp */
  gboolean is_at_peak;
  guint64 last_allocated; /* the kind of the last event if that was "+", and else none */
  guint32 counter;
  gboolean has_ended;
  const char *refusal; /* why the file cannot be read, or NULL */
} Reader;

/* Takes the next field off a line, which some other character follows. Returns FALSE if there is
 * none. */
static inline gboolean
take_number (const char **at, guint64 *value)
{
  const char *digit = *at + 1;

  if (**at != ' ' || !g_ascii_isxdigit (*digit))
    return FALSE;
  for (*value = 0; g_ascii_isxdigit (*digit); digit++)
    *value = *value << 4 | (guint64) ((*digit & 0xf) + (*digit > '9' ? 9 : 0));
  *at = digit;
  return TRUE;
}

static FiresideSpan
take_string (Reader *self, const char **at)
{
  guint64 index;

  if (!take_number (at, &index) || index == 0 || index > self->strings->len)
    return FIRESIDE_NO_SPAN;
  return fireside_string_pool_get (self->pool, g_array_index (self->strings, guint32, index - 1));
}

static void
read_string (Reader *self, const char *at, const char *end)
{
  guint64 length;
  guint32 id;

  if (self->version >= 3)
    take_number (&at, &length);
  id = fireside_string_pool_add (self->pool, fireside_span_between (MIN (at + 1, end), end));
  g_array_append_val (self->strings, id);
}

static void
read_address (Reader *self, const char *at)
{
  Address address = { self->frames->len };
  FiresideSpan module;
  guint64 number;

  take_number (&at, &number);
  module = take_string (self, &at);
  do
    {
      FiresideSpan name = take_string (self, &at);
      FiresideSpan file = take_string (self, &at);
      FiresideFunctionInfo info = { name, module, .kind = fireside_guess_kind (name, module) };
      FiresideFrame frame = { fireside_builder_add_function (self->builder, &info) };
      gboolean has_line = take_number (&at, &number) && file.length > 0;

      if (has_line)
        frame.location = fireside_builder_add_location (self->builder, file,
                                                        (guint32) MIN (number, G_MAXUINT32));
      if (at[0] == ' ' && g_ascii_isxdigit (at[1]))
        frame.location =
            fireside_builder_inline_location (self->builder, frame.location, FIRESIDE_NONE);
      address.is_operator_new =
          address.n_frames++ == 0 && fireside_span_has_prefix (name, "operator new");
      g_array_append_val (self->frames, frame);
    }
  while (at[0] == ' ' && g_ascii_isxdigit (at[1]));
  g_array_append_val (self->addresses, address);
}

/* Takes the index of a node off a line. Node 0 is the empty stack. */
static gboolean
take_node (Reader *self, const char **at, Node *node)
{
  guint64 index;

  if (!take_number (at, &index) || index > self->nodes->len)
    return FALSE;
  if (index > 0)
    *node = g_array_index (self->nodes, Node, index - 1);
  return TRUE;
}

/* A record that makes no sense still takes its place, so that later ones keep their numbers. */
static gboolean
read_node (Reader *self, const char *at)
{
  Node node = { FIRESIDE_ROOT, FIRESIDE_ROOT };
  guint64 index;
  gboolean is_sound =
      take_number (&at, &index) && index <= self->addresses->len && take_node (self, &at, &node);

  if (is_sound && index > 0)
    {
      const Address *address = &g_array_index (self->addresses, Address, index - 1);

      for (guint32 i = address->n_frames; i-- > 0;)
        {
          FiresideFrame frame =
              g_array_index (self->frames, FiresideFrame, address->first_frame + i);

          node.stack =
              fireside_builder_push (self->builder, node.stack, frame.function, frame.location);
        }
      if (!address->is_operator_new)
        node.allocating_stack = node.stack;
    }
  g_array_append_val (self->nodes, node);
  return is_sound;
}

static gboolean
read_kind (Reader *self, const char *at)
{
  Node node = { FIRESIDE_ROOT, FIRESIDE_ROOT };
  guint64 size = 0;
  gboolean is_sound = take_number (&at, &size) && take_node (self, &at, &node);
  Kind kind = { (FiresideCost) MIN (size, FIRESIDE_COST_LIMIT), .stack = node.allocating_stack };

  g_array_append_val (self->kinds, kind);
  return is_sound;
}

/* Copying all counts at each new peak would be quadratic. So only the kinds that have changed are
 * copied, and only when the heap starts to shrink again. */
static void
keep_peak (Reader *self)
{
  for (guint i = 0; i < self->changed->len; i++)
    {
      Kind *kind = &g_array_index (self->kinds, Kind, g_array_index (self->changed, guint32, i));

      kind->n_at_peak = kind->n_held;
      kind->has_changed = FALSE;
    }
  g_array_set_size (self->changed, 0);
  self->is_at_peak = FALSE;
}

/* Whether a block is allocated or freed cannot be foreseen, so that is computed with, and not
 * branched on. */
static inline gboolean
add_event (Reader *self, guint64 index, gboolean allocates)
{
  gint64 change = 2 * (gint64) allocates - 1;
  Kind *kind;

  if (index >= self->kinds->len)
    return FALSE;

  kind = &g_array_index (self->kinds, Kind, index);
  if (kind->n_held + change < 0)
    return FALSE;
  if (self->is_at_peak && !allocates)
    keep_peak (self);

  kind->n_allocated += allocates;
  kind->n_held += change;
  kind->n_temporary += (index == self->last_allocated) & (allocates ^ 1);
  self->last_allocated = index | ((guint64) allocates - 1);
  self->held += (guint64) (change * kind->size);
  self->is_at_peak |= self->held > self->peak;
  self->peak = MAX (self->peak, self->held);
  self->recent_peak = MAX (self->recent_peak, self->held);

  if (!kind->has_changed)
    g_array_append_vals (self->changed, &(guint32){ (guint32) index }, 1);
  kind->has_changed = TRUE;
  return TRUE;
}

static gboolean
read_time (Reader *self, const char *at)
{
  guint64 milliseconds;

  if (!take_number (&at, &milliseconds))
    return FALSE;
  fireside_builder_add_counter_point (self->builder, self->counter,
                                      (gint64) MIN (milliseconds, G_MAXUINT32) * 1000000,
                                      (double) self->recent_peak);
  self->recent_peak = self->held;
  return TRUE;
}

static gboolean
read_line (Reader *self, FiresideSpan line)
{
  const char *at = line.data + 1;
  guint64 number;

  if (self->version == 0 && !fireside_span_has_prefix (line, "v "))
    return TRUE;
  if (line.length > 1 && *at != ' ')
    return FALSE;

  switch (line.length > 0 ? line.data[0] : '#')
    {
    case '+':
    case '-':
      return take_number (&at, &number) && add_event (self, number, line.data[0] == '+');
    case 's':
      read_string (self, at, fireside_span_end (line));
      return TRUE;
    case 'i':
      read_address (self, at);
      return TRUE;
    case 't':
      return read_node (self, at);
    case 'a':
      return read_kind (self, at);
    case 'c':
      return read_time (self, at);
    case 'v':
      if (take_number (&at, &number) && take_number (&at, &self->version)
          && self->version > NEWEST_VERSION)
        self->refusal = _ ("This file is from a newer heaptrack than Fireside knows");
      return TRUE;
    case 'x':
    case 'm':
      self->refusal = _ (
          "This is a raw recording, which has no names. Open the result of “heaptrack -i FILE”.");
      return TRUE;
    case 'X':
      fireside_builder_add_fact (
          self->builder, _ ("Command"),
          fireside_span_trim (fireside_span_between (at, fireside_span_end (line))));
      return TRUE;
    case 'A':
      fireside_builder_add_note (
          self->builder,
          _ ("heaptrack joined a running program, so what that had allocated before is missing."));
      return TRUE;
    case '#':
      self->has_ended |= fireside_span_has_prefix (line, "# strings:");
      return TRUE;
    default:
      return strchr ("IRS", line.data[0]) != NULL;
    }
}

static void
add_samples (Reader *self)
{
  static const struct
  {
    const char *name;
    FiresideUnit unit;
  } metrics[] = {
    { "peak", FIRESIDE_UNIT_BYTES },        { "leaked", FIRESIDE_UNIT_BYTES },
    { "allocations", FIRESIDE_UNIT_COUNT }, { "allocated", FIRESIDE_UNIT_BYTES },
    { "temporary", FIRESIDE_UNIT_COUNT },
  };

  for (guint32 i = 0; i < G_N_ELEMENTS (metrics); i++)
    {
      fireside_builder_add_metric (self->builder, metrics[i].name, metrics[i].unit, 0,
                                   FIRESIDE_EVIDENCE_STACKS);
      fireside_builder_mark_exact (self->builder, i);
      if (i > 0)
        fireside_builder_share_samples (self->builder, i, 0);
    }

  for (guint i = 0; i < self->kinds->len; i++)
    {
      const Kind *kind = &g_array_index (self->kinds, Kind, i);
      FiresideCost weights[] = { fireside_cost_multiply (kind->size, kind->n_at_peak),
                                 fireside_cost_multiply (kind->size, kind->n_held),
                                 kind->n_allocated,
                                 fireside_cost_multiply (kind->size, kind->n_allocated),
                                 kind->n_temporary };

      if (kind->n_allocated > 0)
        fireside_builder_add_sample (
            self->builder, 0, (FiresideSample){ kind->stack, FIRESIDE_NONE, FIRESIDE_UNKNOWN },
            weights);
    }
}

/* Nearly all lines are events. This takes those at the start of @block without looking for the ends
 * of their lines first. */
static void
read_events (Reader *self, FiresideBlock *block)
{
  const char *line = block->unread.data, *end = fireside_span_end (block->unread);

  while (line < end && (*line == '+') | (*line == '-'))
    {
      const char *at = line + 1;
      guint64 index;

      if (!take_number (&at, &index) || *at != '\n' || !add_event (self, index, *line == '+'))
        break;
      line = at + 1;
      block->n_read++;
    }
  block->unread = fireside_span_between (line, end);
}

static void
parse (gpointer data, FiresideBlock *block)
{
  Reader *self = data;
  const char *end = fireside_span_end (block->unread);
  FiresideSpan line;

  /* A line that is cut short would name another kind. */
  for (read_events (self, block); self->refusal == NULL && fireside_block_next_line (block, &line)
                                  && (fireside_span_end (line) < end || line.data[0] == '#');
       read_events (self, block))
    if (!read_line (self, fireside_span_trim_end (line)))
      fireside_block_skip_line (block);

  if (self->refusal != NULL)
    fireside_input_stop (
        self->input, g_error_new_literal (FIRESIDE_ERROR, FIRESIDE_ERROR_INVALID, self->refusal));
  fireside_input_may_hold (
      self->input,
      2
          * (self->kinds->len * sizeof (Kind) + self->nodes->len * sizeof (Node)
             + self->frames->len * (sizeof (FiresideFrame) + sizeof (Address))
             + self->strings->len * sizeof (guint32) + fireside_string_pool_get_size (self->pool)));
}

static gboolean
read_heaptrack (FiresideInput *input, GError **error)
{
  FiresideBuilder *builder = fireside_input_add_run (input);
  g_autoptr (FiresideStringPool) pool = fireside_string_pool_new ();
  g_autoptr (GArray) strings = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) addresses = g_array_new (FALSE, FALSE, sizeof (Address));
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (FiresideFrame));
  g_autoptr (GArray) nodes = g_array_new (FALSE, FALSE, sizeof (Node));
  g_autoptr (GArray) kinds = g_array_new (FALSE, FALSE, sizeof (Kind));
  g_autoptr (GArray) changed = g_array_new (FALSE, FALSE, sizeof (guint32));
  Reader self = { input,
                  builder,
                  0,
                  pool,
                  strings,
                  addresses,
                  frames,
                  nodes,
                  kinds,
                  changed,
                  .last_allocated = G_MAXUINT64 };

  self.counter = fireside_builder_add_counter (builder, fireside_span ("heap"), FIRESIDE_UNIT_BYTES,
                                               FIRESIDE_UNKNOWN);
  fireside_read_in_order (input, parse, &self);
  if (self.version == 0)
    return fireside_input_fail (input, error, _ ("No line gives the version of heaptrack"));

  if (self.is_at_peak)
    keep_peak (&self);
  if (!self.has_ended)
    fireside_builder_note_cut (builder,
                               _ ("The recording ends early. The peak may have come later, and "
                                  "what counts as leaked was only held at that moment."));
  add_samples (&self);
  return TRUE;
}

/* A title or a prompt may come first. */
static gboolean
recognize (const FiresideHead *head)
{
  FiresideSpan rest = head->text, line;

  for (guint i = 0; i < MAX_LINES_BEFORE && fireside_span_next (&rest, '\n', &line); i++)
    {
      const char *at = line.data + 1;
      guint64 tool, version;

      if (fireside_span_has_prefix (line, "v ") && take_number (&at, &tool) && tool >= 0x10000
          && take_number (&at, &version) && at == fireside_span_end (fireside_span_trim_end (line))
          && rest.length > 0 && rest.data[0] != '\0' && strchr ("AIXxmsS", rest.data[0]) != NULL)
        return TRUE;
    }
  return FALSE;
}

const FiresideFormat fireside_heaptrack_format = {
  .id = "heaptrack",
  .title = N_ ("heaptrack"),
  .recognize = recognize,
  .read = read_heaptrack,
};
