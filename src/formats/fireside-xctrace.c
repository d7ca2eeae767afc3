/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The XML of Apple's "xctrace export". There are real files in https://github.com/openjdk/jmh,
 * under jmh-core/src/test/resources. Each node is a table with a row for each sample:
 *
 *   <node><schema name="time-profile"/>
 *   <row><sample-time id="1">648438208</sample-time><thread ref="2"/><weight ref="9"/>
 *     <backtrace id="10"><frame id="11" name="work"><binary ref="13"/></frame><frame ref="7"/>
 *
 * An element is written in full once and referred to from then on, even from another table. So the
 * values are kept apart from any builder, and each table becomes a run at the end. */

#include <glib/gi18n.h>

#include "base/fireside-id-map.h"
#include "base/fireside-string-pool.h"
#include "formats/common/fireside-code-runs.h"
#include "formats/common/fireside-frame-name.h"
#include "formats/fireside-format.h"
#include "io/fireside-xml.h"

typedef enum
{
  TIME,
  WEIGHT,
  CYCLES,
  STATE,
  THREAD,
  TID,
  PROCESS,
  PID,
  TAGGED_BACKTRACE,
  BACKTRACE,
  FRAME,
  BINARY,
  SOURCE,
  PATH,
  N_KINDS
} Kind;

static const char *const elements[N_KINDS] = {
  "sample-time", "weight",           "cycle-weight", "thread-state", "thread", "tid",    "process",
  "pid",         "tagged-backtrace", "backtrace",    "frame",        "binary", "source", "path",
};

/* The kinds of the two children that a kind keeps. A time is no child, and so stands for none. */
static const Kind children[N_KINDS][2] = {
  [THREAD] = { TID, PROCESS },  [PROCESS] = { PID }, [TAGGED_BACKTRACE] = { BACKTRACE },
  [FRAME] = { BINARY, SOURCE }, [SOURCE] = { PATH },
};

/* Values are known by their index. The first stands for all that are missing. */
typedef struct
{
  Kind kind;
  guint32 text;
  gint64 number;
  guint32 children[2];
  guint32 first_frame;
  guint32 n_frames;
  guint64 address; /* of a frame or a binary, or 0 */
  guint32 uuid;    /* the text that tells a binary from others */
  guint32 file;    /* the text of the file of a frame's function, or FIRESIDE_NONE */
  guint32 variant;
} Value;

typedef struct
{
  guint32 table;
  guint32 time, weight, state, thread, backtrace;
} Row;

typedef struct
{
  FiresideInput *input;
  FiresideStringPool *texts;
  GArray *values;
  GArray *frames; /* the values of each backtrace's frames, the leaf first */
  GArray *rows;
  GString *content;
  FiresideIdMap ids;
  guint32 latest[N_KINDS];
  gboolean is_open[N_KINDS];
  guint32 table;
  Kind weight; /* the kind that weighs the rows of this table, or TIME if it is no profile */
  gboolean has_bad_reference;
  gboolean has_unweighed_rows;
} Reader;

static Value *
get (Reader *self, guint32 value)
{
  return &g_array_index (self->values, Value, value);
}

static FiresideSpan
get_text (Reader *self, guint32 value)
{
  return fireside_string_pool_get (self->texts, get (self, value)->text);
}

static Kind
find_kind (const char *name)
{
  Kind kind = 0;

  while (kind < N_KINDS && !g_str_equal (name, elements[kind]))
    kind++;
  return kind;
}

static FiresideSpan
cut_at (FiresideSpan text, const char *mark)
{
  const char *at = fireside_span_find (text, mark);

  return at != NULL ? fireside_span_trim (fireside_span_between (text.data, at)) : text;
}

static FiresideSpan
find_name (Kind kind, const char *const *attributes)
{
  FiresideSpan label = fireside_xml_get_attribute (attributes, "fmt");
  FiresideSpan path = fireside_xml_get_attribute (attributes, "path");

  if (kind == THREAD)
    return cut_at (cut_at (label, " (0x"), " 0x");
  if (kind == BACKTRACE)
    return cut_at (label, " ←");
  return path.length > 0 ? path : fireside_xml_get_attribute (attributes, "name");
}

static void
read_place (Reader *self, Value *value, const char *const *attributes)
{
  FiresideSpan uuid = fireside_xml_get_attribute (attributes, "UUID");
  FiresideSpan address =
      fireside_xml_get_attribute (attributes, value->kind == FRAME ? "addr" : "load-addr");

  if (fireside_span_strip_prefix (&address, "0x"))
    fireside_span_to_hex (address, &value->address);
  value->uuid = uuid.length > 0 ? fireside_string_pool_add (self->texts, uuid) : value->text;
  value->file = FIRESIDE_NONE;
}

static void
start_value (Reader *self, Kind kind, const char *const *attributes)
{
  Value value = { kind, .number = FIRESIDE_UNKNOWN, .first_frame = self->frames->len };
  guint32 index = self->values->len;
  gint64 id;

  if (fireside_span_to_integer (fireside_xml_get_attribute (attributes, "ref"), &id))
    {
      index = fireside_id_map_get (&self->ids, (guint64) id);
      if (index == FIRESIDE_NONE || get (self, index)->kind != kind)
        {
          self->has_bad_reference = TRUE;
          index = 0;
        }
    }
  else
    {
      value.text = fireside_string_pool_add (self->texts, find_name (kind, attributes));
      fireside_span_to_integer (fireside_xml_get_attribute (attributes, "line"), &value.number);
      if (kind == FRAME || kind == BINARY)
        read_place (self, &value, attributes);
      g_array_append_val (self->values, value);
      if (fireside_span_to_integer (fireside_xml_get_attribute (attributes, "id"), &id))
        fireside_id_map_set (&self->ids, (guint64) id, index);
      for (guint i = 0; i < 2 && children[kind][i] != TIME; i++)
        self->latest[children[kind][i]] = 0;
      self->is_open[kind] = TRUE;
    }

  self->latest[kind] = index;
  if (kind == FRAME)
    g_array_append_val (self->frames, index);
}

static void
start_cb (gpointer data, const char *name, const char *const *attributes)
{
  Reader *self = data;
  Kind kind = find_kind (name);

  g_string_truncate (self->content, 0);
  if (kind != N_KINDS)
    start_value (self, kind, attributes);
  else if (g_str_equal (name, "row"))
    memset (self->latest, 0, sizeof self->latest);
  else if (g_str_equal (name, "node"))
    self->table++;
  else if (g_str_equal (name, "schema"))
    {
      FiresideSpan schema = fireside_xml_get_attribute (attributes, "name");

      self->weight = fireside_span_is (schema, "time-profile")  ? WEIGHT
                     : fireside_span_is (schema, "cpu-profile") ? CYCLES
                                                                : TIME;
    }

  fireside_input_may_hold (
      self->input,
      2
          * (self->values->len * sizeof (Value) + self->rows->len * sizeof (Row)
             + self->frames->len * sizeof (guint32) + fireside_string_pool_get_size (self->texts)));
}

static void
end_row (Reader *self)
{
  const guint32 *latest = self->latest;
  guint32 tagged = get (self, latest[TAGGED_BACKTRACE])->children[0];
  Row row = { self->table,   latest[TIME],   latest[self->weight],
              latest[STATE], latest[THREAD], tagged != 0 ? tagged : latest[BACKTRACE] };

  if (get (self, row.weight)->number >= 0)
    g_array_append_val (self->rows, row);
  else
    self->has_unweighed_rows = TRUE;
}

static void
end_cb (gpointer data, const char *name)
{
  Reader *self = data;
  Kind kind = find_kind (name);

  if (kind != N_KINDS && self->is_open[kind] && self->latest[kind] != 0)
    {
      FiresideSpan content = fireside_span_trim (fireside_span_of (self->content));
      Value *value = get (self, self->latest[kind]);

      for (guint i = 0; i < 2 && children[kind][i] != TIME; i++)
        value->children[i] = self->latest[children[kind][i]];
      if (kind == BACKTRACE)
        value->n_frames = self->frames->len - value->first_frame;
      else if (kind == PATH || kind == STATE)
        value->text = fireside_string_pool_add (self->texts, content);
      else if (content.length > 0)
        fireside_span_to_integer (content, &value->number);
      self->is_open[kind] = FALSE;
    }
  else if (self->weight != TIME && g_str_equal (name, "row"))
    end_row (self);
  g_string_truncate (self->content, 0);
}

static void
text_cb (gpointer data, FiresideSpan text)
{
  Reader *self = data;

  if (self->content->len < FIRESIDE_MAX_NAME_LENGTH)
    g_string_append_len (self->content, text.data, (gssize) text.length);
}

static void
tell_namesakes_apart (Reader *self)
{
  g_autoptr (GArray) placed = g_array_new (FALSE, FALSE, sizeof (FiresidePlacedFrame));

  for (guint32 i = 0; i < self->values->len; i++)
    {
      const Value *frame = get (self, i), *binary = get (self, frame->children[0]);
      guint32 path = get (self, frame->children[1])->children[0];
      FiresidePlacedFrame place = { binary->uuid, frame->address - binary->address, frame->text,
                                    path != 0 ? get (self, path)->text : FIRESIDE_NONE,
                                    .frame = i };

      if (frame->kind == FRAME && binary->kind == BINARY)
        g_array_append_val (placed, place);
    }

  fireside_tell_code_runs_apart (placed, self->texts);
  for (guint i = 0; i < placed->len; i++)
    {
      const FiresidePlacedFrame *place = &g_array_index (placed, FiresidePlacedFrame, i);
      Value *frame = get (self, place->frame);

      frame->file = place->file;
      frame->variant = frame->address != 0 ? place->variant : 0;
    }
}

/* The value at @index is a frame, or a backtrace that names only its leaf. */
static guint32
add_function (Reader *self, FiresideBuilder *builder, guint32 index)
{
  const Value *value = get (self, index);
  FiresideFunctionInfo info = { get_text (self, index), get_text (self, value->children[0]),
                                .variant = value->variant };

  if (value->kind == FRAME && value->file != FIRESIDE_NONE)
    info.file = fireside_string_pool_get (self->texts, value->file);
  info.kind = fireside_guess_kind (info.name, FIRESIDE_NO_SPAN);
  return fireside_builder_add_function (builder, &info);
}

static guint32
add_stack (Reader *self, FiresideBuilder *builder, const Value *backtrace)
{
  guint32 stack = FIRESIDE_ROOT;

  for (guint32 i = backtrace->n_frames; i-- > 0;)
    {
      guint32 index = g_array_index (self->frames, guint32, backtrace->first_frame + i);
      const Value *frame = get (self, index), *source = get (self, frame->children[1]);
      FiresideSpan file = get_text (self, source->children[0]);

      stack = fireside_builder_push (builder, stack, add_function (self, builder, index),
                                     file.length > 0 ? fireside_builder_add_location (
                                         builder, file, fireside_to_line (source->number))
                                                     : 0);
    }
  return stack;
}

static guint32
add_thread (Reader *self, FiresideBuilder *builder, guint32 index)
{
  const Value *thread = get (self, index), *process = get (self, thread->children[1]);

  if (index == 0)
    return FIRESIDE_NONE;
  return fireside_builder_add_thread (builder, get_text (self, index),
                                      get (self, process->children[0])->number,
                                      get (self, thread->children[0])->number);
}

/* Xcode 12 has no frames, and names only the leaf of each backtrace. */
static void
add_leaves (Reader *self, FiresideBuilder *builder, guint32 metric, const Row *rows, guint n_rows)
{
  guint32 count = fireside_builder_add_metric (builder, "samples", FIRESIDE_UNIT_COUNT, 0,
                                               FIRESIDE_EVIDENCE_FLAT);

  fireside_builder_set_sample_metric (builder, metric, count);
  fireside_builder_set_sample_metric (builder, count, count);
  for (guint i = 0; i < n_rows; i++)
    {
      FiresideRow row = {
        .function = add_function (self, builder, rows[i].backtrace),
        .thread = add_thread (self, builder, rows[i].thread),
        .self = get (self, rows[i].weight)->number,
        .total = FIRESIDE_UNKNOWN,
        .total_max = FIRESIDE_UNKNOWN,
      };

      fireside_builder_add_row (builder, metric, &row);
      row.self = 1;
      fireside_builder_add_row (builder, count, &row);
    }
  fireside_builder_add_note (builder, _ ("This export names no callers, so it gives only self "
                                         "costs. A newer Xcode exports whole stacks."));
}

static void
add_samples (Reader *self, FiresideBuilder *builder, guint32 metric, const Row *rows, guint n_rows)
{
  g_auto (FiresideIdMap) stacks = { 0 };

  fireside_builder_add_sample_count (builder, metric, "samples");
  for (guint i = 0; i < n_rows; i++)
    {
      FiresideSample sample = { fireside_id_map_get (&stacks, rows[i].backtrace),
                                add_thread (self, builder, rows[i].thread),
                                get (self, rows[i].time)->number };

      if (sample.stack == FIRESIDE_NONE)
        {
          sample.stack = add_stack (self, builder, get (self, rows[i].backtrace));
          fireside_id_map_set (&stacks, rows[i].backtrace, sample.stack);
        }
      fireside_builder_add_sample (builder, metric, sample,
                                   (FiresideCost[]){ get (self, rows[i].weight)->number, 1 });
    }
}

static FiresideBuilder *
add_table (Reader *self, const Row *rows, guint n_rows)
{
  FiresideBuilder *builder = fireside_input_add_run (self->input);
  gboolean has_frames = FALSE, has_leaves = FALSE, has_waits = FALSE, is_flat;
  gboolean is_time = get (self, rows[0].weight)->kind == WEIGHT;
  guint32 metric;

  for (guint i = 0; i < n_rows; i++)
    {
      has_frames |= get (self, rows[i].backtrace)->n_frames > 0;
      has_leaves |= get_text (self, rows[i].backtrace).length > 0;
      has_waits |=
          rows[i].state != 0 && !fireside_span_is (get_text (self, rows[i].state), "Running");
    }

  is_flat = has_leaves && !has_frames;
  metric = fireside_builder_add_metric (
      builder,
      !is_time    ? "cycles"
      : has_waits ? "wall"
                  : "cpu",
      is_time ? FIRESIDE_UNIT_SECONDS : FIRESIDE_UNIT_COUNT, is_time ? 9 : 0,
      is_flat ? FIRESIDE_EVIDENCE_FLAT : FIRESIDE_EVIDENCE_STACKS);
  (is_flat ? add_leaves : add_samples) (self, builder, metric, rows, n_rows);

  if (has_waits && is_time)
    fireside_builder_add_note (builder,
                               _ ("Threads were sampled while they waited too, so the samples "
                                  "measure each thread’s wall time, not CPU time."));
  if (self->has_unweighed_rows)
    fireside_builder_add_note (builder, _ ("Rows that have no weight are left out."));
  return builder;
}

static gboolean
read_xctrace (FiresideInput *input, GError **error)
{
  static const FiresideXmlHandler handler = { start_cb, end_cb, text_cb };
  g_autoptr (FiresideStringPool) texts = fireside_string_pool_new ();
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (Value));
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (Row));
  g_autoptr (GString) content = g_string_new (NULL);
  Reader self = { input, texts, values, frames, rows, content };
  Value missing = { N_KINDS, fireside_string_pool_add (texts, FIRESIDE_NO_SPAN), FIRESIDE_UNKNOWN };
  FiresideBuilder *builder = NULL;
  long long damaged_line;

  g_array_append_val (values, missing);
  damaged_line = fireside_xml_read (input, FIRESIDE_XML, &handler, &self);
  fireside_id_map_clear (&self.ids);

  if (self.has_bad_reference)
    return fireside_input_fail (input, error,
                                _ ("The XML refers to elements that it does not have. Rows may "
                                   "have been taken out of it."));
  if (rows->len == 0 && damaged_line > 0)
    return fireside_input_fail (input, error, _ ("Line %lld is not valid XML"), damaged_line);
  if (rows->len == 0)
    return fireside_input_fail (input, error,
                                _ ("This export has no samples of Time Profiler or CPU Profiler. "
                                   "Export the table “time-profile” or “cpu-profile”."));

  tell_namesakes_apart (&self);
  for (guint first = 0, end = 0; first < rows->len && fireside_input_may_hold (input, 0);
       first = end)
    {
      const Row *table = &g_array_index (rows, Row, first);

      while (end < rows->len && g_array_index (rows, Row, end).table == table->table)
        end++;
      builder = add_table (&self, table, end - first);
    }
  if (damaged_line > 0 && builder != NULL)
    fireside_builder_note_cut (
        builder,
        _ ("The XML is damaged or cut off at line %lld. Only the samples before it are counted."),
        damaged_line);
  return TRUE;
}

static gboolean
recognize (const FiresideHead *head)
{
  FiresideSpan markup = fireside_head_find_markup (head), declaration;

  if (fireside_span_has_prefix (markup, "<?xml"))
    fireside_span_next (&markup, '>', &declaration);
  return fireside_span_has_prefix (fireside_span_trim (markup), "<trace-query-result");
}

const FiresideFormat fireside_xctrace_format = {
  .id = "xctrace",
  .title = N_ ("Instruments export"),
  .recognize = recognize,
  .read = read_xctrace,
};
