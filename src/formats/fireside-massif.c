/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The output of Valgrind's Massif, which ms_print reads; see
 * https://valgrind.org/docs/manual/ms-manual.html. It is a series of snapshots of the heap:
 *
 *   snapshot=7
 *   time=525704
 *   mem_heap_B=431008
 *   heap_tree=peak
 *   n2: 431008 (heap allocation functions) malloc/new/new[], --alloc-fns, etc.
 *    n1: 300000 0x1092CE: load_blob (store.cc:12)
 *     n0: 300000 0x109442: main (store.cc:19)
 *    n0: 131008 in 3 places, all below massif's threshold (1.00%)
 *
 * A node gives the number of its children, which are its callers, and its bytes with theirs. */

#include <glib/gi18n.h>

#include "formats/common/fireside-valgrind-stack.h"
#include "formats/fireside-format.h"
#include "model/fireside-tracks.h"

/* Massif keeps at most 200 calls, to which inlined frames are added. */
#define MAX_DEPTH 4096

typedef struct
{
  gint64 time;
  gint64 heap;
  gint64 overhead;
  gint64 stacks;
  gboolean is_peak;
  GString *tree; /* its lines, which are parsed only if the snapshot is shown */
} Snapshot;

typedef struct
{
  gint64 n_children;
  FiresideCost bytes;
  FiresideSpan label;
} Node;

typedef struct
{
  FiresideBuilder *builder;
  Snapshot current, peak, last;
  gint64 n_awaited; /* nodes that the current tree still lacks */
  gboolean is_open; /* the current snapshot has begun and not ended */
  gboolean is_damaged;
  gint64 highest;
  guint32 counter;
  gint64 time_factor;
} Reader;

static gboolean
parse_node (FiresideSpan line, Node *node)
{
  FiresideSpan count = fireside_span_take_word (&line);
  FiresideSpan bytes = fireside_span_take_word (&line);

  node->label = line;
  return fireside_span_strip_prefix (&count, "n") && fireside_span_strip_suffix (&count, ":")
         && fireside_span_to_integer (count, &node->n_children) && node->n_children >= 0
         && node->n_children <= G_MAXINT32 && fireside_span_to_cost (bytes, 0, &node->bytes)
         && node->bytes >= 0;
}

static void
copy_snapshot (const Snapshot *from, Snapshot *to)
{
  GString *tree = g_string_assign (to->tree, from->tree->str);

  *to = *from;
  to->tree = tree;
}

static void
end_tree (Reader *self)
{
  if (self->current.is_peak || self->peak.tree->len == 0
      || (!self->peak.is_peak && self->current.heap > self->peak.heap))
    copy_snapshot (&self->current, &self->peak);
  copy_snapshot (&self->current, &self->last);
  self->is_open = FALSE;
}

static void
start_tree (Reader *self, FiresideSpan kind)
{
  self->current.is_peak = fireside_span_is (kind, "peak");
  self->is_open = !fireside_span_is (kind, "empty");
  self->n_awaited = self->is_open;
  g_string_truncate (self->current.tree, 0);

  self->highest = MAX (self->highest, self->current.heap);
  fireside_builder_add_counter_point (
      self->builder, self->counter, fireside_cost_multiply (self->current.time, self->time_factor),
      (double) self->current.heap);
}

static void
read_time_unit (Reader *self, FiresideSpan unit)
{
  const char *axis =
      fireside_span_is (unit, "B") ? _ ("Bytes allocated and freed") : _ ("Instructions");

  /* A clock that counts something else is not converted, and gives the run no duration. */
  self->time_factor = fireside_span_is (unit, "ms") ? 1000000 : 1;
  fireside_builder_add_fact (self->builder, _ ("Clock"),
                             fireside_span (self->time_factor > 1 ? _ ("Time") : axis));
}

static gboolean
parse_amount (FiresideSpan text, gint64 *amount)
{
  return fireside_span_to_cost (text, 0, amount) && *amount >= 0;
}

static gboolean
read_line (Reader *self, FiresideSpan line)
{
  Node node;

  if (self->n_awaited > 0 && parse_node (line, &node))
    {
      g_string_append_c (g_string_append (self->current.tree, line.data), '\n');
      self->n_awaited += node.n_children - 1;
      if (self->n_awaited == 0)
        end_tree (self);
    }
  else if (fireside_span_strip_prefix (&line, "snapshot="))
    {
      self->is_damaged |= self->is_open;
      self->is_open = TRUE;
      self->n_awaited = 0;
    }
  else if (fireside_span_strip_prefix (&line, "time="))
    return parse_amount (line, &self->current.time);
  else if (fireside_span_strip_prefix (&line, "mem_heap_B="))
    return parse_amount (line, &self->current.heap);
  else if (fireside_span_strip_prefix (&line, "mem_heap_extra_B="))
    return parse_amount (line, &self->current.overhead);
  else if (fireside_span_strip_prefix (&line, "mem_stacks_B="))
    return parse_amount (line, &self->current.stacks);
  else if (fireside_span_strip_prefix (&line, "heap_tree="))
    start_tree (self, line);
  else if (fireside_span_strip_prefix (&line, "time_unit: "))
    read_time_unit (self, line);
  else if (fireside_span_strip_prefix (&line, "cmd: "))
    fireside_builder_add_fact (self->builder, _ ("Command"), line);
  else
    return !self->is_open || line.length == 0 || line.data[0] == '#';
  return TRUE;
}

/* Gives @bytes to the stack of @frames, whose further callers are unknown. */
static void
add_bytes (FiresideBuilder *builder, guint32 metric, GArray *frames, FiresideCost bytes)
{
  FiresideFunctionInfo unlisted = { fireside_span ("[not listed]"), .kind = FIRESIDE_KIND_GROUP };
  FiresideSample sample = { FIRESIDE_ROOT, FIRESIDE_NONE, FIRESIDE_UNKNOWN };

  if (bytes <= 0)
    return;
  sample.stack = fireside_push_valgrind_frames (builder, frames);
  if (sample.stack == FIRESIDE_ROOT)
    sample.stack = fireside_builder_push (builder, FIRESIDE_ROOT,
                                          fireside_builder_add_function (builder, &unlisted), 0);
  fireside_builder_add_sample (builder, metric, sample, &bytes);
}

/* Nesting follows from the numbers of children, so it survives the loss of indentation. Returns the
 * bytes that are below Massif's threshold. */
static FiresideCost
add_tree (FiresideBuilder *builder, const char *name, const Snapshot *snapshot)
{
  guint32 metric =
      fireside_builder_add_metric (builder, name, FIRESIDE_UNIT_BYTES, 0, FIRESIDE_EVIDENCE_STACKS);
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (Node));
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (FiresideValgrindFrame));
  FiresideSpan rest = fireside_span_of (snapshot->tree), line;
  FiresideCost below_threshold = 0;
  Node node;

  fireside_builder_mark_exact (builder, metric);
  while (fireside_span_next (&rest, '\n', &line) && parse_node (line, &node))
    {
      FiresideValgrindFrame frame = { { FIRESIDE_NONE } };

      if (path->len > 0)
        {
          Node *callee = &g_array_index (path, Node, path->len - 1);

          node.bytes = MIN (node.bytes, callee->bytes);
          callee->bytes -= node.bytes;
          callee->n_children--;
          if (fireside_span_has_prefix (node.label, "in "))
            below_threshold = fireside_cost_add (below_threshold, node.bytes);
          else
            frame = fireside_add_valgrind_frame (builder, node.label);
        }
      g_array_append_val (path, node);
      if (path->len <= MAX_DEPTH)
        g_array_append_val (frames, frame);

      while (path->len > 0 && g_array_index (path, Node, path->len - 1).n_children == 0)
        {
          add_bytes (builder, metric, frames, g_array_index (path, Node, path->len - 1).bytes);
          g_array_set_size (path, path->len - 1);
          g_array_set_size (frames, MIN (frames->len, path->len));
        }
    }
  return below_threshold;
}

static void
add_size_fact (FiresideBuilder *builder, const char *label, gint64 bytes)
{
  g_autofree char *size = g_format_size ((guint64) bytes);

  if (bytes > 0)
    fireside_builder_add_fact (builder, label, fireside_span (size));
}

static void
add_results (Reader *self)
{
  FiresideBuilder *builder = self->builder;
  FiresideCost below_threshold = add_tree (builder, "peak", &self->peak);
  g_autofree char *below = g_format_size ((guint64) below_threshold);
  g_autofree char *highest = g_format_size ((guint64) self->highest);

  add_tree (builder, "last", &self->last);
  fireside_builder_describe_metric (
      builder, 1, fireside_span (_ ("Held in the last detailed snapshot")), FALSE);
  add_size_fact (builder, _ ("Overhead at peak"), self->peak.overhead);
  add_size_fact (builder, _ ("Stacks at peak"), self->peak.stacks);

  if (self->is_open || self->is_damaged)
    fireside_builder_note_cut (builder, _ ("A snapshot is cut off, so the peak may be missing."));
  else if (!self->peak.is_peak)
    fireside_builder_add_note (builder, _ ("No snapshot is marked as the peak: the program freed "
                                           "nothing, or the file is cut off. The highest detailed "
                                           "snapshot stands in for it."));

  /* Massif itself lets the peak be out by 1%. */
  if ((double) self->highest > 1.01 * (double) self->peak.heap)
    fireside_builder_add_note (builder, _ ("The heap reached %s in another snapshot."), highest);
  if (below_threshold > self->peak.heap / 100)
    fireside_builder_add_note (builder,
                               _ ("Massif left out callers of %s of the peak, so totals may be too "
                                  "low. Record with “--threshold=0” to keep all."),
                               below);
  if (fireside_span_find (fireside_span_of (self->peak.tree), "(page allocation syscalls)") != NULL)
    fireside_builder_add_note (builder, _ ("The bytes are mapped pages, not blocks of the heap."));
}

static gboolean
read_massif (FiresideInput *input, GError **error)
{
  g_autoptr (GString) current = g_string_new (NULL);
  g_autoptr (GString) peak = g_string_new (NULL);
  g_autoptr (GString) last = g_string_new (NULL);
  Reader self = {
    fireside_input_add_run (input), { .tree = current }, { .tree = peak }, { .tree = last }
  };
  FiresideSpan line;

  self.counter = fireside_builder_add_counter (self.builder, fireside_span ("heap"),
                                               FIRESIDE_UNIT_BYTES, FIRESIDE_UNKNOWN);
  while (fireside_input_next_line (input, &line)
         && fireside_input_may_hold (input, 6 * current->len))
    if (peak->len > 0 && fireside_span_has_prefix (fireside_span_trim (line), "time_unit: "))
      return fireside_input_fail (
          input, error,
          _ ("The file is several Massif profiles joined together. Open the original files."));
    else if (!read_line (&self, fireside_span_trim (line)))
      fireside_input_skip_line (input);

  if (peak->len == 0)
    return fireside_input_fail (input, error,
                                self.is_open ? _ ("The file is cut off before the end of its first "
                                                  "detailed snapshot")
                                             : _ ("No snapshot says where memory was allocated"));
  add_results (&self);
  return TRUE;
}

static gboolean
recognize (const FiresideHead *head)
{
  return fireside_span_find (head->text, "\ntime_unit: ") != NULL
         && fireside_span_find (head->text, "\nsnapshot=") != NULL
         && fireside_span_find (head->text, "\nmem_heap_B=") != NULL;
}

const FiresideFormat fireside_massif_format = {
  .id = "massif",
  .title = N_ ("Massif"),
  .recognize = recognize,
  .read = read_massif,
};
