/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the JSON of Ruby's stackprof, which is defined by stackprof_results() in
 * https://github.com/tmm1/stackprof/blob/master/ext/stackprof/stackprof.c
 *
 *   {"mode": "wall", "samples": 3,
 *    "frames": {"7": {"name": "main", "samples": 0, "total_samples": 3, "edges": {"9": 3}}, ...},
 *    "raw": [2, 7, 9, 3], "raw_timestamp_deltas": [1000, 990, 1010]}
 *
 * "raw" repeats a depth, that many frames with the root first, and a count of samples. Each sample
 * has a delta, the microseconds since the one before. A file without "raw" gives only arcs. */

#include <glib/gi18n.h>

#include "base/fireside-id-map.h"
#include "formats/common/fireside-frame-name.h"
#include "formats/fireside-format.h"
#include "io/fireside-json-reader.h"

typedef struct
{
  guint32 function;
  FiresideCost self, total;
  FiresideCost out_of; /* the sum of its edges */
} Frame;

/* An item of a frame's "edges" or "lines". */
typedef struct
{
  guint32 frame;
  gint64 key; /* the callee's id, or the line */
  FiresideCost total, self;
} Share;

typedef struct
{
  FiresideInput *input;
  FiresideBuilder *builder;
  FiresideJsonReader *json;
  GArray *frames, *edges, *lines;
  GArray *raw, *raw_lines, *deltas; /* gint64 */
  FiresideIdMap ids;                /* the position of each id in @frames */
  gint64 n_samples, n_missed, interval;
} Reader;

static gboolean
recognize (const FiresideHead *head)
{
  return fireside_head_has_json_key (head, "frames")
         && ((fireside_head_has_json_key (head, "mode")
              && fireside_head_has_json_key (head, "missed_samples"))
             || (fireside_head_has_json_key (head, "total_samples")
                 && fireside_head_has_json_key (head, "samples")
                 && fireside_head_has_json_key (head, "file")));
}

static gint64
read_count (Reader *self)
{
  gint64 count = fireside_json_read_integer (self->json);

  return count >= 0 && count < FIRESIDE_COST_LIMIT ? count : FIRESIDE_UNKNOWN;
}

static void
read_numbers (Reader *self, GArray *numbers)
{
  fireside_json_foreach_item (self->json)
    {
      gint64 number = fireside_json_read_integer (self->json);

      if (fireside_input_may_hold (self->input, numbers->len * sizeof number))
        g_array_append_val (numbers, number);
    }
}

/* An edge is a count, and a line is [total, self]. */
static void
read_shares (Reader *self, GArray *shares)
{
  fireside_json_foreach_key (self->json, key)
    {
      Share share = { self->frames->len, 0, FIRESIDE_UNKNOWN, FIRESIDE_UNKNOWN };
      gboolean has_key = fireside_span_to_integer (key, &share.key);
      guint n_items = 0;

      if (fireside_json_peek (self->json) != FIRESIDE_JSON_ARRAY)
        share.total = read_count (self);
      else
        fireside_json_foreach_item (self->json)
          *(n_items++ == 0 ? &share.total : &share.self) = read_count (self);

      if (has_key && fireside_input_may_hold (self->input, shares->len * sizeof share))
        g_array_append_val (shares, share);
    }
}

static void
read_frame (Reader *self, FiresideSpan id_text)
{
  g_autoptr (GString) name = g_string_new (NULL);
  g_autoptr (GString) file = g_string_new (NULL);
  FiresideFunctionInfo info = { .kind = FIRESIDE_KIND_NATIVE };
  Frame frame = { .self = FIRESIDE_UNKNOWN, .total = FIRESIDE_UNKNOWN };
  gint64 id;

  if (fireside_span_to_integer (id_text, &id))
    fireside_id_map_set (&self->ids, (guint64) id, self->frames->len);

  fireside_json_foreach_key (self->json, key)
    if (fireside_span_is (key, "name"))
      fireside_json_copy_text (self->json, name);
    else if (fireside_span_is (key, "file"))
      fireside_json_copy_text (self->json, file);
    else if (fireside_span_is (key, "line"))
      info.line = fireside_to_line (read_count (self));
    else if (fireside_span_is (key, "samples"))
      frame.self = read_count (self);
    else if (fireside_span_is (key, "total_samples"))
      frame.total = read_count (self);
    else if (fireside_span_is (key, "edges"))
      read_shares (self, self->edges);
    else if (fireside_span_is (key, "lines"))
      read_shares (self, self->lines);
    else
      fireside_json_skip (self->json);

  if (file->len > 0 && !g_str_equal (file->str, "<cfunc>"))
    {
      info.file = fireside_span_of (file);
      info.kind = FIRESIDE_KIND_JIT;
    }
  info.name = name->len > 0 ? fireside_span_of (name) : fireside_span ("[unknown]");
  info.kind = name->len > 0 ? info.kind : FIRESIDE_KIND_UNKNOWN;
  frame.function = fireside_builder_add_function (self->builder, &info);
  if (fireside_input_may_hold (self->input, self->frames->len * sizeof frame))
    g_array_append_val (self->frames, frame);
}

/* Returns NULL if the file has no such frame. */
static Frame *
find_frame (Reader *self, gint64 id)
{
  guint32 index = fireside_id_map_get (&self->ids, (guint64) id);

  return index < self->frames->len ? &g_array_index (self->frames, Frame, index) : NULL;
}

/* Returns the location of a line of @frame, or 0. */
static guint32
locate (Reader *self, const Frame *frame, gint64 line)
{
  const char *file = fireside_builder_get_function (self->builder, frame->function)->file;

  return file != NULL && line > 0 ? fireside_builder_add_location (
             self->builder, fireside_span (file), fireside_to_line (line))
                                  : 0;
}

/* Returns the number of samples in "raw", or a negative one if it is damaged. */
static gint64
count_raw (Reader *self)
{
  const gint64 *raw = (const gint64 *) self->raw->data;
  gint64 count = 0;

  for (gint64 i = 0; i < self->raw->len && count >= 0; i++)
    {
      if (raw[i] < 0 || raw[i] > self->raw->len - i - 2)
        return -1;
      for (gint64 depth = raw[i++]; depth > 0; depth--)
        if (find_frame (self, raw[i++]) == NULL)
          return -1;
      count = raw[i] >= 0 ? fireside_cost_add (count, raw[i]) : -1;
    }
  return count;
}

/* Returns the metric that counts the samples. */
static guint32
add_stacks (Reader *self, gint64 n_raw, gboolean is_wall)
{
  const gint64 *raw = (const gint64 *) self->raw->data;
  gboolean has_times = self->deltas->len == n_raw,
           has_lines = self->raw_lines->len == self->raw->len;
  guint32 wall = has_times && is_wall ? fireside_builder_add_metric (
                     self->builder, "wall", FIRESIDE_UNIT_SECONDS, 9, FIRESIDE_EVIDENCE_STACKS)
                                      : FIRESIDE_NONE;
  guint32 count = fireside_builder_add_sample_count (self->builder, wall, "samples");
  gint64 time = 0;

  if (wall != FIRESIDE_NONE)
    fireside_builder_mark_durations (self->builder, wall);

  for (guint i = 0, n_timed = 0; i < self->raw->len; i++)
    {
      FiresideSample sample = { FIRESIDE_ROOT, FIRESIDE_NONE, FIRESIDE_UNKNOWN };

      for (gint64 depth = raw[i++]; depth > 0; depth--, i++)
        {
          const Frame *frame = find_frame (self, raw[i]);

          sample.stack = fireside_builder_push (
              self->builder, sample.stack, frame->function,
              has_lines ? locate (self, frame, g_array_index (self->raw_lines, gint64, i)) : 0);
        }

      if (!has_times)
        fireside_builder_add_sample (self->builder, count, sample, &raw[i]);
      for (gint64 j = 0; has_times && j < raw[i]; j++)
        {
          gint64 delta = g_array_index (self->deltas, gint64, n_timed++);
          FiresideCost weights[] = { fireside_cost_multiply (MAX (delta, 0), 1000), 1 };

          sample.time = time;
          time += MIN (weights[0], FIRESIDE_COST_LIMIT - time);
          fireside_builder_add_sample (self->builder, 0, sample,
                                       wall != FIRESIDE_NONE ? weights : weights + 1);
        }
    }
  return count;
}

/* Edges and lines count each level of a recursion, and a frame's total counts them once. So the
 * former are shares of the total only where they add up to it. */
static gboolean
calls_once (const Frame *frame)
{
  return frame->total != FIRESIDE_UNKNOWN
         && fireside_cost_add (frame->self, frame->out_of) == frame->total;
}

static guint32
add_arcs (Reader *self)
{
  guint32 metric = fireside_builder_add_metric (self->builder, "samples", FIRESIDE_UNIT_COUNT, 0,
                                                FIRESIDE_EVIDENCE_ARCS);
  Frame *frames = (Frame *) self->frames->data;

  fireside_builder_set_sample_metric (self->builder, metric, metric);
  for (guint i = 0; i < self->frames->len; i++)
    fireside_builder_add_costs (self->builder, metric, frames[i].function, frames[i].self,
                                frames[i].total);

  for (guint i = 0; i < self->edges->len; i++)
    {
      const Share *edge = &g_array_index (self->edges, Share, i);

      frames[edge->frame].out_of = fireside_cost_add (frames[edge->frame].out_of, edge->total);
    }

  for (guint i = 0; i < self->edges->len; i++)
    {
      const Share *edge = &g_array_index (self->edges, Share, i);
      const Frame *caller = &frames[edge->frame], *callee = find_frame (self, edge->key);

      if (callee != NULL)
        fireside_builder_add_arc (
            self->builder, metric,
            &(FiresideArc){ caller->function, callee->function, FIRESIDE_UNKNOWN,
                            calls_once (caller) || calls_once (callee) ? edge->total
                                                                       : FIRESIDE_UNKNOWN });
    }

  for (guint i = 0; i < self->lines->len; i++)
    {
      const Share *line = &g_array_index (self->lines, Share, i);
      const Frame *frame = &frames[line->frame];
      FiresideLineCost cost = { frame->function, locate (self, frame, line->key),
                                fireside_to_line (line->key), FALSE, line->self };

      if (cost.file == 0 || line->self < 0)
        continue;
      if (line->self > 0)
        fireside_builder_add_line_cost (self->builder, metric, &cost);
      if (line->total > line->self && calls_once (frame))
        {
          cost.is_in_calls = TRUE;
          cost.cost = line->total - line->self;
          fireside_builder_add_line_cost (self->builder, metric, &cost);
        }
    }
  return metric;
}

static void
add_costs (Reader *self, const char *mode)
{
  gint64 n_raw = count_raw (self);

  /* The frames come before the stacks, so they are the fuller account of a file that is cut. */
  gboolean has_stacks =
      n_raw > 0 && (n_raw >= self->n_samples || !fireside_json_is_broken (self->json));
  guint32 metric =
      has_stacks ? add_stacks (self, n_raw, g_str_equal (mode, "wall")) : add_arcs (self);

  fireside_builder_set_default_metric (self->builder, metric);
  fireside_builder_add_fact (self->builder, _ ("Mode"), fireside_span (mode));
  if (self->n_samples > (has_stacks ? n_raw : 0))
    fireside_builder_set_total (self->builder, metric, self->n_samples, FIRESIDE_TOTAL_EXACT);
  if (!has_stacks && self->raw->len > 0)
    fireside_builder_add_note (self->builder, _ ("The raw stacks are incomplete, so only the "
                                                 "figures of each function were read."));

  /* In this mode, each allocation between two samples counts as missed. */
  if (g_str_equal (mode, "object"))
    fireside_builder_set_period (self->builder, metric, fireside_span ("allocations"),
                                 FIRESIDE_UNIT_COUNT, (double) MAX (self->interval, 1));
  else if (self->n_missed > 0)
    fireside_builder_add_note (self->builder,
                               _ ("Samples that stackprof missed, which are in no figure: %lld."),
                               (long long) self->n_missed);
}

static gboolean
read_stackprof (FiresideInput *input, GError **error)
{
  g_autoptr (FiresideJsonReader) json = fireside_json_reader_new (input);
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (Frame));
  g_autoptr (GArray) edges = g_array_new (FALSE, FALSE, sizeof (Share));
  g_autoptr (GArray) lines = g_array_new (FALSE, FALSE, sizeof (Share));
  g_autoptr (GArray) raw = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_autoptr (GArray) raw_lines = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_autoptr (GArray) deltas = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_autoptr (GString) mode = g_string_new (NULL);
  Reader self = {
    input, fireside_input_add_run (input), json, frames, edges, lines, raw, raw_lines, deltas,
  };

  fireside_json_foreach_key (json, key)
    if (fireside_span_is (key, "mode"))
      fireside_json_copy_text (json, mode);
    else if (fireside_span_is (key, "interval"))
      self.interval = read_count (&self);
    else if (fireside_span_is (key, "samples"))
      self.n_samples = read_count (&self);
    else if (fireside_span_is (key, "missed_samples"))
      self.n_missed = read_count (&self);
    else if (fireside_span_is (key, "raw"))
      read_numbers (&self, raw);
    else if (fireside_span_is (key, "raw_lines"))
      read_numbers (&self, raw_lines);
    else if (fireside_span_is (key, "raw_timestamp_deltas"))
      read_numbers (&self, deltas);
    else if (!fireside_span_is (key, "frames"))
      fireside_json_skip (json);
    else
      fireside_json_foreach_key (json, id)
        read_frame (&self, id);

  if (frames->len > 0 && fireside_input_check (input, NULL))
    add_costs (&self, mode->str);
  fireside_id_map_clear (&self.ids);
  return fireside_json_finish (json, self.builder, error);
}

const FiresideFormat fireside_stackprof_format = {
  .id = "stackprof",
  .title = N_ ("stackprof profile"),
  .recognize = recognize,
  .read = read_stackprof,
};
