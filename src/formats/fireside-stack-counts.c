/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the stacks that DTrace, bpftrace and BCC add up: frames leaf first, and then a value. The
 * output has no specification. DTrace prints it for an aggregation keyed by stack() or ustack();
 * for the other two, see https://github.com/bpftrace/bpftrace/blob/master/docs/stdlib.md and
 * https://github.com/iovisor/bcc/blob/master/tools/profile.py
 *
 *   DTrace                        bpftrace                  BCC
 *   genunix`vn_rele+0x82          @calls[                   func_a
 *   unix`sys_syscall+0x17a            hash_word+0           main
 *     12                          , wordfreq]: 4000         -       demo (2930)
 *                                                               72
 *
 * Only the value ends a record: a blank line may lie between its kernel and user halves. */

#include <glib/gi18n.h>

#include "base/fireside-string-pool.h"
#include "formats/common/fireside-frame-name.h"
#include "formats/common/fireside-stack-prints.h"
#include "formats/fireside-format.h"

/* DTrace indents its frames by 14, and other keys by 2. */
#define MIN_KEY_OUTDENT 7

typedef enum
{
  DIALECT_NONE,
  DIALECT_BPFTRACE,
  DIALECT_DTRACE,
  DIALECT_BCC,
} Dialect;

typedef struct
{
  gboolean has_stacks;
  guint32 print;
  FiresideCost latest;
  guint32 metric;
} Map;

typedef struct
{
  FiresideInput *input;
  FiresideBuilder *builder;
  FiresideStringPool *frame_texts;
  GArray *frame_ids; /* FiresideFrame, for each of those texts */
  FiresideStringPool *map_names;
  GArray *maps;
  GArray *records;

  /* The record being read. */
  GArray *frames;
  guint second_stack; /* where a second stack starts among the frames, or 0 */
  gboolean ends_in_kernel;
  GString *keys;
  gint64 pid;
  guint32 map; /* FIRESIDE_NONE outside bpftrace's brackets */
  gsize frame_indent;
  gboolean doubts_keys;

  gboolean is_repeated;  /* some map is printed more than once */
  gboolean is_after_gap; /* other text lies between the last record and the next */
} Reader;

static gsize
get_indent (FiresideSpan line)
{
  return (gsize) (fireside_span_trim (line).data - line.data);
}

/* Takes the "@name[" that opens a record of bpftrace off @line. */
static gboolean
strip_opening (FiresideSpan *line, FiresideSpan *name)
{
  gsize length = 1;

  if (!fireside_span_has_prefix (*line, "@"))
    return FALSE;
  while (length < line->length
         && (g_ascii_isalnum (line->data[length]) || line->data[length] == '_'))
    length++;
  if (length == line->length || line->data[length] != '[')
    return FALSE;

  *name = (FiresideSpan){ line->data, length };
  *line = fireside_span_between (line->data + length + 1, fireside_span_end (*line));
  return TRUE;
}

/* Takes the "]: 12" that closes a record of bpftrace off @line. */
static gboolean
strip_closing (FiresideSpan *line, gint64 *value)
{
  FiresideSpan rest = *line;

  if (!fireside_span_to_integer (fireside_span_take_last_word (&rest), value)
      || !fireside_span_strip_suffix (&rest, "]:"))
    return FALSE;
  *line = rest;
  return TRUE;
}

/* BCC names the process of a stack as "-   comm (12)" or "comm [12]". */
static gboolean
parse_process (FiresideSpan line, FiresideSpan *name, gint64 *pid)
{
  gboolean has_dash = fireside_span_strip_prefix (&line, "- ");
  FiresideSpan id = fireside_span_take_last_word (&line);

  *name = fireside_span_trim (line);
  return fireside_span_strip_prefix (&id, has_dash ? "(" : "[")
         && fireside_span_strip_suffix (&id, has_dash ? ")" : "]")
         && fireside_span_to_integer (id, pid);
}

/* DTrace writes "module`function", where Markdown would have a pair of those quotes. */
static gboolean
is_dtrace_frame (FiresideSpan line)
{
  const char *quote = memchr (line.data, '`', line.length);

  return quote != NULL && quote > line.data && quote == memrchr (line.data, '`', line.length);
}

static gboolean
is_banner (FiresideSpan line)
{
  return (fireside_span_has_prefix (line, "Sampling ")
          || fireside_span_has_prefix (line, "Tracing "))
         && (fireside_span_find (line, " stack") != NULL
             || fireside_span_find (line, "functions for") != NULL);
}

static Dialect
find_dialect (const FiresideHead *head)
{
  FiresideSpan text = head->text, raw, name, previous = FIRESIDE_NO_SPAN;
  gboolean in_map = FALSE, has_banner = FALSE;
  guint n_indented = 0, n_records = 0, n_other = 0;
  gint64 value;

  while (fireside_span_next (&text, '\n', &raw))
    {
      FiresideSpan line = fireside_span_trim (raw);
      gboolean is_value = fireside_span_to_integer (line, &value);

      if (line.length == 0)
        continue;
      if (in_map && !fireside_span_has_prefix (line, "@") && strip_closing (&line, &value))
        return DIALECT_BPFTRACE;
      if (strip_opening (&line, &name))
        in_map = !strip_closing (&line, &value);
      if (is_value
          && (is_dtrace_frame (previous)
              || (fireside_span_has_prefix (previous, "0x") && n_indented > 1)))
        return DIALECT_DTRACE;
      if (is_value && (has_banner || (parse_process (previous, &name, &value) && name.length > 0)))
        return DIALECT_BCC;

      has_banner |= is_banner (line);
      n_records += is_value && n_indented > 1 && get_indent (raw) > 0;
      n_other += get_indent (raw) == 0 || memchr (line.data, ' ', line.length) != NULL;
      n_indented = get_indent (raw) > 0 && !is_value ? n_indented + 1 : 0;
      previous = line;
    }
  return n_records > 1 && n_other < n_records ? DIALECT_BCC : DIALECT_NONE;
}

static gboolean
recognize (const FiresideHead *head)
{
  return find_dialect (head) != DIALECT_NONE;
}

/* Takes "+12" or "+0xc" off @name, and the "@file:line" that may follow it. */
static void
strip_offset (FiresideSpan *name, FiresideSpan *file, guint32 *line)
{
  const char *at = memrchr (name->data, '@', name->length);
  const char *plus;
  FiresideSpan digits;
  guint64 offset;

  if (at != NULL
      && fireside_split_file_line (fireside_span_between (at + 1, fireside_span_end (*name)), file,
                                   line))
    name->length = (gsize) (at - name->data);

  plus = memrchr (name->data, '+', name->length);
  if (plus == NULL || plus == name->data)
    return;

  digits = fireside_span_between (plus + 1, fireside_span_end (*name));
  if ((fireside_span_strip_prefix (&digits, "0x")
       || (digits.length > 0 && g_ascii_isdigit (*digits.data)))
      && fireside_span_to_hex (digits, &offset))
    name->length = (gsize) (plus - name->data);
}

static FiresideFrame
parse_frame (Reader *self, FiresideSpan text)
{
  FiresideFunctionInfo info = { .module = FIRESIDE_NO_SPAN };
  FiresideSpan rest = text, first = fireside_span_take_word (&rest), file = FIRESIDE_NO_SPAN;
  const char *mark;
  guint64 address;
  guint32 line = 0;

  if (rest.length > 0 && first.length >= 6 && fireside_span_to_hex (first, &address)
      && address > G_MAXUINT16)
    text = rest;

  /* A module comes first for DTrace, and last for the others. */
  if ((mark = memchr (text.data, '`', text.length)) != NULL)
    {
      info.module = fireside_span_between (text.data, mark);
      text = fireside_span_between (mark + 1, fireside_span_end (text));
    }
  else if ((fireside_span_has_suffix (text, ")")
            && ((mark = fireside_span_find (text, " (/")) != NULL
                || (mark = fireside_span_find (text, " ([")) != NULL))
           || (fireside_span_has_suffix (text, "]")
               && (mark = fireside_span_find (text, " [")) != NULL
               && !g_str_has_prefix (mark, " [clone ")))
    {
      info.module = fireside_span_between (mark + 2, fireside_span_end (text) - 1);
      text = fireside_span_between (text.data, mark);
    }

  strip_offset (&text, &file, &line);
  info.kind = fireside_span_strip_suffix (&text, "_[k]") ? FIRESIDE_KIND_KERNEL
                                                         : fireside_guess_kind (text, info.module);
  info.name = text;
  return (FiresideFrame){ .function = fireside_builder_add_function (self->builder, &info),
                          .location = fireside_builder_add_location (self->builder, file, line) };
}

static void
add_frame (Reader *self, FiresideSpan text)
{
  static const char *const entrances[] = { "entry_SYSCALL", "asm_", "ret_from_",
                                           "secondary_startup", "el0t_" };
  guint32 id = fireside_string_pool_add (self->frame_texts, text);

  if (id == self->frame_ids->len)
    {
      FiresideFrame frame = parse_frame (self, text);

      g_array_append_val (self->frame_ids, frame);
    }
  g_array_append_val (self->frames, g_array_index (self->frame_ids, FiresideFrame, id));

  self->ends_in_kernel = FALSE;
  for (guint i = 0; self->second_stack > 0 && i < G_N_ELEMENTS (entrances); i++)
    self->ends_in_kernel |= fireside_span_has_prefix (text, entrances[i]);
}

static void
add_key (Reader *self, FiresideSpan keys)
{
  keys = fireside_span_trim (keys);
  while (fireside_span_strip_prefix (&keys, ",") || fireside_span_strip_suffix (&keys, ","))
    keys = fireside_span_trim (keys);
  if (keys.length > 0)
    g_string_append_printf (self->keys, "%s%.*s", self->keys->len > 0 ? ", " : "",
                            (int) keys.length, keys.data);
}

static guint32
get_map (Reader *self, FiresideSpan name)
{
  guint32 map = fireside_string_pool_add (self->map_names, name);

  if (map == self->maps->len)
    g_array_append_vals (self->maps, &(Map){ .latest = FIRESIDE_UNKNOWN, .metric = FIRESIDE_NONE },
                         1);
  return map;
}

static void
start_record (Reader *self)
{
  g_array_set_size (self->frames, 0);
  g_string_truncate (self->keys, 0);
  self->second_stack = 0;
  self->ends_in_kernel = FALSE;
  self->pid = FIRESIDE_UNKNOWN;
  self->map = FIRESIDE_NONE;
}

static void
finish_record (Reader *self, guint32 map_id, gint64 value)
{
  FiresideStackRecord record = { { FIRESIDE_ROOT, FIRESIDE_NONE, FIRESIDE_UNKNOWN },
                                 value,
                                 map_id };
  Map *map = &g_array_index (self->maps, Map, map_id);

  /* With @[ustack, kstack], the half that is nearer to the leaf comes second. */
  guint leaf = self->ends_in_kernel ? self->second_stack : 0;

  for (guint i = self->frames->len; i-- > 0;)
    {
      const FiresideFrame *frame =
          &g_array_index (self->frames, FiresideFrame, (leaf + i) % self->frames->len);

      record.sample.stack = fireside_builder_push (self->builder, record.sample.stack,
                                                   frame->function, frame->location);
    }
  if (self->keys->len > 0 || self->pid != FIRESIDE_UNKNOWN)
    record.sample.thread = fireside_builder_add_thread (
        self->builder, fireside_span_of (self->keys), self->pid, FIRESIDE_UNKNOWN);

  /* The records of one print come in rising order, with nothing between them. */
  self->is_after_gap |=
      self->records->len > 0
      && g_array_index (self->records, FiresideStackRecord, self->records->len - 1).map != map_id;
  map->print += value < map->latest || (self->is_after_gap && map->latest != FIRESIDE_UNKNOWN);
  record.print = map->print;
  self->is_repeated |= map->print > 0;
  self->is_after_gap = FALSE;
  map->has_stacks |= self->frames->len > 0;
  map->latest = value;
  g_array_append_val (self->records, record);
  start_record (self);
}

static void
read_bpftrace_line (Reader *self, FiresideSpan line)
{
  FiresideSpan name;
  gsize indent = get_indent (line);
  gboolean opens;
  gint64 value;

  line = fireside_span_trim (line);
  opens = strip_opening (&line, &name);
  if (opens)
    {
      start_record (self);
      self->map = get_map (self, name);
    }

  self->is_after_gap |= self->map == FIRESIDE_NONE;
  if (self->map == FIRESIDE_NONE || line.length == 0)
    return;

  if (strip_closing (&line, &value))
    {
      add_key (self, line);
      finish_record (self, self->map, value);
    }
  else if (fireside_span_has_suffix (line, "]:"))
    {
      /* A histogram follows, which is no count. */
      start_record (self);
    }
  else if (opens || fireside_span_has_prefix (line, ","))
    {
      add_key (self, line);
      self->second_stack = self->frames->len;
    }
  else if (indent == 0 && self->frame_indent > 0)
    {
      fireside_input_skip_line (self->input);
    }
  else
    {
      self->frame_indent = indent;
      add_frame (self, line);
    }
}

/* DTrace announces a print with "CPU ID FUNCTION:NAME", and "0 64091 :tick-60s" under it. */
static gboolean
is_probe (FiresideSpan line)
{
  FiresideSpan rest = line;
  gint64 number;

  for (guint column = 0; column < 2; column++)
    if (!fireside_span_to_integer (fireside_span_take_word (&rest), &number))
      return fireside_span_has_suffix (line, "FUNCTION:NAME");
  return memchr (rest.data, ':', rest.length) != NULL;
}

static gboolean
is_remark (Reader *self, FiresideSpan raw, FiresideSpan line)
{
  if (self->frame_indent > 0 && (get_indent (raw) == 0 || get_indent (raw) >= self->frame_indent))
    return get_indent (raw) == 0 || is_probe (line);
  return is_probe (line) || is_banner (line) || fireside_span_has_prefix (line, "dtrace: ")
         || fireside_span_is (line, "^C") || fireside_span_has_suffix (line, "...")
         || fireside_span_is (line, "[...]") || fireside_span_has_prefix (line, "$ ")
         || fireside_span_has_prefix (line, "# ") || fireside_span_has_prefix (line, "WARNING");
}

static void
read_plain_line (Reader *self, FiresideSpan raw, Dialect dialect)
{
  FiresideSpan line = fireside_span_trim (raw), name;
  gboolean may_be_key = dialect == DIALECT_DTRACE && memchr (line.data, '`', line.length) == NULL;
  gint64 number;

  if (line.length == 0 || fireside_span_is (line, "--"))
    return;

  if (fireside_span_to_integer (line, &number))
    finish_record (self, get_map (self, fireside_span ("@")), number);
  else if (is_remark (self, raw, line))
    self->is_after_gap = TRUE;
  else if (dialect == DIALECT_BCC && parse_process (line, &name, &number))
    {
      add_key (self, name);
      self->pid = number;
    }
  else if (may_be_key && get_indent (raw) + MIN_KEY_OUTDENT <= self->frame_indent)
    add_key (self, line);

  else
    {
      self->doubts_keys |= may_be_key && self->frame_indent < MIN_KEY_OUTDENT
                           && self->frames->len == 0 && !fireside_span_has_prefix (line, "0x");
      add_frame (self, line);
    }
}

/* Returns the indentation of frames, which is that of the line above the first value. */
static gsize
find_frame_indent (FiresideSpan text)
{
  FiresideSpan line, previous = FIRESIDE_NO_SPAN;
  gint64 value;

  while (fireside_span_next (&text, '\n', &line))
    if (fireside_span_to_integer (fireside_span_trim (line), &value) && previous.length > 0)
      return get_indent (previous);
    else if (fireside_span_trim (line).length > 0)
      previous = line;
  return 0;
}

/* Adds the metric of a map. Only BCC's banner says what the values count. */
static guint32
add_metric (Reader *self, FiresideSpan map_name)
{
  FiresideSpan head = fireside_input_get_head (self->input)->text;
  const char *rate = fireside_span_find (head, "Sampling at ");
  guint32 metric;

  if (fireside_span_find (head, "Tracing off-CPU time (us)") != NULL)
    return fireside_builder_add_metric (self->builder, "off-cpu", FIRESIDE_UNIT_SECONDS, 6,
                                        FIRESIDE_EVIDENCE_STACKS);
  if (fireside_span_find (head, " functions for \"") != NULL)
    return fireside_builder_add_metric (self->builder, "calls", FIRESIDE_UNIT_COUNT, 0,
                                        FIRESIDE_EVIDENCE_STACKS);
  if (rate == NULL)
    return fireside_builder_add_metric (
        self->builder, map_name.length > 1 ? map_name.data : FIRESIDE_METRIC_WEIGHT,
        FIRESIDE_UNIT_COUNT, 0, FIRESIDE_EVIDENCE_STACKS);

  metric = fireside_builder_add_sample_count (self->builder, FIRESIDE_NONE, "samples");
  fireside_builder_set_period (self->builder, metric, fireside_span ("cpu-clock"),
                               FIRESIDE_UNIT_SECONDS,
                               1 / g_ascii_strtod (rate + strlen ("Sampling at "), NULL));
  return metric;
}

/* Maps without stacks are not shown, so they must not cause a note. */
static void
drop_repeats (Reader *self)
{
  for (guint i = 0; i < self->records->len; i++)
    {
      FiresideStackRecord *record = &g_array_index (self->records, FiresideStackRecord, i);

      if (!g_array_index (self->maps, Map, record->map).has_stacks)
        record->print = 0;
    }
  fireside_drop_repeated_prints (self->records, self->maps->len, self->builder);
}

static void
add_records (Reader *self)
{
  for (guint i = 0;
       i < self->records->len && (i % 1024 != 0 || fireside_input_check (self->input, NULL)); i++)
    {
      const FiresideStackRecord *record = &g_array_index (self->records, FiresideStackRecord, i);
      Map *map = &g_array_index (self->maps, Map, record->map);

      if (!map->has_stacks || record->value == FIRESIDE_UNKNOWN)
        continue;

      if (map->metric == FIRESIDE_NONE)
        map->metric = add_metric (self, fireside_string_pool_get (self->map_names, record->map));
      fireside_builder_add_sample (self->builder, map->metric, record->sample, &record->value);
    }
}

static gboolean
read_stack_counts (FiresideInput *input, GError **error)
{
  const FiresideHead *head = fireside_input_get_head (input);
  g_autoptr (FiresideStringPool) frame_texts = fireside_string_pool_new ();
  g_autoptr (GArray) frame_ids = g_array_new (FALSE, FALSE, sizeof (FiresideFrame));
  g_autoptr (FiresideStringPool) map_names = fireside_string_pool_new ();
  g_autoptr (GArray) maps = g_array_new (FALSE, FALSE, sizeof (Map));
  g_autoptr (GArray) records = g_array_new (FALSE, FALSE, sizeof (FiresideStackRecord));
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (FiresideFrame));
  g_autoptr (GString) keys = g_string_new (NULL);
  Reader self = { input,        fireside_input_add_run (input),
                  frame_texts,  frame_ids,
                  map_names,    maps,
                  records,      frames,
                  .keys = keys, .frame_indent = find_frame_indent (head->text) };
  Dialect dialect = find_dialect (head);
  FiresideSpan line;

  start_record (&self);
  while (fireside_input_next_line (input, &line))
    if (dialect == DIALECT_BPFTRACE)
      read_bpftrace_line (&self, line);
    else
      read_plain_line (&self, line, dialect);

  if (frames->len > 0)
    fireside_builder_note_cut (self.builder,
                               _ ("The file ends in the middle of a sample, which was left out."));
  if (self.doubts_keys)
    fireside_builder_add_note (
        self.builder,
        _ ("The indentation is lost, so names of processes may have been taken for functions."));

  /* BCC's tools clear their maps after each print. */
  if (self.is_repeated && dialect != DIALECT_BCC)
    drop_repeats (&self);
  add_records (&self);
  fireside_input_doubt_last_figure (input);
  return TRUE;
}

const FiresideFormat fireside_stack_counts_format = {
  .id = "stack-counts",
  .title = N_ ("DTrace, bpftrace or BCC stacks"),
  .recognize = recognize,
  .read = read_stack_counts,
};
