/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The reports of macOS's sample(1) and spindump(8). Apple has published no grammar; there are real
 * ones in tests/data/collapse-sample of https://github.com/jonhoo/inferno. Both print a tree for
 * each thread, whose depth is the column of the count:
 *
 *   825 Thread_1575   DispatchQueue_1: com.apple.main-thread  (serial)
 *   + 825 start  (in libdyld.dylib) + 1  [0x7fff737cf3d5]
 *   + ! 800 main  (in rg) + 41  [0x10384b549]  main.c:12
 *
 *   Thread 0xeac    Thread name "worker"    101 samples (1-101)    priority 31 (base 31)
 *   101  semaphore_wait_trap + 10 (libsystem_kernel.dylib + 5662) [0x7ff80696761e]
 *    *101  ??? (kernel + 1376720) [0xffffff800042c1d0] (running)
 *
 * The system's reports on a process that uses too much have the second form, without threads. */

#include <glib/gi18n.h>

#include "base/fireside-id-map.h"
#include "formats/common/fireside-frame-name.h"
#include "formats/common/fireside-indented-tree.h"
#include "formats/common/fireside-namesakes.h"
#include "formats/common/fireside-units.h"
#include "formats/fireside-format.h"

typedef struct
{
  guint column; /* from 1 */
  gint64 count;
  gboolean is_kernel;
  FiresideSpan text;
} Row;

/* What is kept of a row, or of the start of a thread, until all namesakes are known. */
typedef struct
{
  guint column; /* 0 for a thread */
  guint32 thread;
  guint32 location;
  gint64 count;
} Node;

typedef struct
{
  FiresideInput *input;
  FiresideBuilder *builder;
  guint32 metric;
  GArray *nodes;
  GArray *starts; /* a FiresideFunctionStart for each node */
  GArray *open;   /* rows, with the count that their children have left */
  GString *process;
  gint64 pid;
  guint margin; /* frames start in this column or after it */
  gboolean is_in_tree;
  gboolean is_spindump;
  gboolean has_rows;
  gboolean has_threads;
  gboolean is_complete;
} Reader;

/* These functions return what follows or precedes the first @mark. Without one, nothing follows
 * and everything precedes. */
static FiresideSpan
after (FiresideSpan text, const char *mark)
{
  const char *at = fireside_span_find (text, mark);

  return at != NULL ? fireside_span_between (at + strlen (mark), fireside_span_end (text))
                    : FIRESIDE_NO_SPAN;
}

static FiresideSpan
before (FiresideSpan text, const char *mark)
{
  const char *at = fireside_span_find (text, mark);

  return at != NULL ? fireside_span_between (text.data, at) : text;
}

static gboolean
parse_row (FiresideSpan line, Row *row)
{
  gsize start = 0;

  while (start < line.length && strchr (" \t+!:|*", line.data[start]) != NULL)
    start++;
  row->column = (guint) start + 1;
  row->is_kernel = start > 0 && line.data[start - 1] == '*';
  row->text = fireside_span_trim ((FiresideSpan){ line.data + start, line.length - start });
  return fireside_span_to_integer (fireside_span_take_word (&row->text), &row->count)
         && row->count >= 0 && row->count < FIRESIDE_COST_LIMIT && row->text.length > 0;
}

static gboolean
is_sample_thread (FiresideSpan line, Row *row)
{
  return parse_row (line, row) && fireside_span_has_prefix (row->text, "Thread_")
         && g_ascii_isdigit (*fireside_span_trim (line).data)
         && fireside_span_find (row->text, " (in ") == NULL;
}

static gboolean
is_spindump_thread (FiresideSpan text)
{
  return fireside_span_has_prefix (text, "Thread 0x")
         || fireside_span_has_prefix (text, "Thread <multiple>");
}

/* Takes "(...)" off the end of @text and returns what is in it, which may have brackets too. */
static FiresideSpan
take_brackets (FiresideSpan *text)
{
  FiresideSpan all = *text;
  int depth = 0;

  for (gsize i = fireside_span_has_suffix (all, ")") ? all.length : 0; i-- > 0;)
    if ((depth += (all.data[i] == ')') - (all.data[i] == '(')) == 0)
      {
        *text = fireside_span_trim ((FiresideSpan){ all.data, i });
        return (FiresideSpan){ all.data + i + 1, all.length - i - 2 };
      }
  return FIRESIDE_NO_SPAN;
}

/* Takes " + 12" or " + 12,40,..." off the end of @text, and returns the last word. */
static FiresideSpan
take_offset (FiresideSpan *text)
{
  FiresideSpan rest = *text;
  FiresideSpan offset = fireside_span_take_last_word (&rest);

  if (!fireside_span_is (fireside_span_take_last_word (&rest), "+"))
    return FIRESIDE_NO_SPAN;
  *text = rest;
  return offset;
}

/* Returns where a function starts, given an @address in it and the text of its @offset. That is 0
 * if the row does not tell. */
static gint64
find_start (guint64 address, FiresideSpan offset)
{
  gint64 distance;

  return address != 0 && fireside_span_to_integer (before (offset, ","), &distance)
             ? (gint64) (address - (guint64) distance)
             : 0;
}

/* Sets @start if the row tells where its function starts. */
static FiresideFrame
add_frame (Reader *self, const Row *row, gint64 *start)
{
  FiresideFunctionInfo info = { fireside_span_trim (before (row->text, " [0x")) };
  FiresideSpan tail = after (row->text, " [0x"), addresses = before (tail, "]");
  FiresideSpan source = FIRESIDE_NO_SPAN, file;
  FiresideFrame frame = { FIRESIDE_NONE };
  g_autofree char *unnamed = NULL;
  guint64 offset = 0;
  gint64 decimal;
  guint32 line;

  /* A row such as "<Kernel mode>" only describes some samples of its parent. */
  if (tail.length == 0 && self->is_spindump)
    {
      if (fireside_span_find (row->text, "truncated backtrace>") == NULL)
        return frame;
      info = (FiresideFunctionInfo){ fireside_span ("<truncated backtrace>"),
                                     .kind = FIRESIDE_KIND_UNKNOWN };
      return (FiresideFrame){ fireside_builder_add_function (self->builder, &info) };
    }

  if (self->is_spindump)
    {
      info.module = take_brackets (&info.name);
      if (fireside_span_to_integer (take_offset (&info.module), &decimal))
        offset = (guint64) decimal;
      *start = find_start (offset, take_offset (&info.name));
      if (fireside_span_find (before (info.module, " in "), ":") != NULL)
        {
          source = before (before (info.module, " in "), ",");
          info.module = after (info.module, " in ");
        }
    }
  else if (fireside_span_find (info.name, " (in ") != NULL)
    {
      FiresideSpan word = take_offset (&info.name);
      guint64 address;

      if (fireside_span_to_hex (before (addresses, ","), &address))
        *start = find_start (address, word);
      if (fireside_span_strip_prefix (&word, "0x"))
        fireside_span_to_hex (before (word, ","), &offset);
      info.module = fireside_span_trim (before (after (info.name, " (in "), " load address "));
      fireside_span_strip_suffix (&info.module, ")");
      if (fireside_span_is (info.module, "<unknown binary>"))
        info.module = FIRESIDE_NO_SPAN;
      info.name = fireside_span_trim (before (info.name, " (in "));

      /* A row that joins several addresses gives the line of only one. */
      if (fireside_span_find (addresses, ",") == NULL)
        source = fireside_span_trim (after (tail, "]"));
    }

  /* The copies of an inlined function start in many places. */
  if (fireside_span_find (row->text, "[inlined]") != NULL)
    *start = 0;

  /* Unlike an address, an offset into the module is the same in every process and run. */
  if (fireside_span_is (info.name, "???"))
    {
      if (offset == 0)
        fireside_span_to_hex (before (addresses, ","), &offset);
      unnamed = g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", offset);
      info.name = fireside_span (unnamed);
      *start = 0;
    }
  info.kind =
      row->is_kernel ? FIRESIDE_KIND_KERNEL : fireside_guess_kind (info.name, FIRESIDE_NO_SPAN);
  frame.function = fireside_builder_add_function (self->builder, &info);
  if (fireside_split_file_line (source, &file, &line))
    frame.location = fireside_builder_add_location (self->builder, file, line);
  return frame;
}

static void
add_node (Reader *self, Node node, FiresideFunctionStart start)
{
  g_array_append_val (self->nodes, node);
  g_array_append_val (self->starts, start);
  fireside_input_may_hold (self->input, 2 * (sizeof node + sizeof start) * self->nodes->len);
}

/* @count is FIRESIDE_UNKNOWN where the report gives none. */
static void
start_tree (Reader *self, FiresideSpan name, gint64 tid, gint64 count)
{
  Row root = { 0, count >= 0 ? count : G_MAXINT64 };
  guint32 thread = fireside_builder_add_thread (self->builder, name, self->pid, tid);

  add_node (self, (Node){ .thread = thread, .count = MAX (count, 0) },
            (FiresideFunctionStart){ FIRESIDE_NONE });
  g_array_set_size (self->open, 0);
  g_array_append_val (self->open, root);
  self->is_in_tree = TRUE;
  self->is_complete = FALSE;
}

static void
read_sample_thread (Reader *self, const Row *row)
{
  FiresideSpan name = after (row->text, "Thread_");
  FiresideSpan number = before (fireside_span_take_word (&name), ":");
  gint64 tid;

  if (fireside_span_has_prefix (name, "DispatchQueue_"))
    name = after (name, ": ");
  name = before (name, "  ");
  start_tree (self, name.length > 0 ? name : fireside_span_of (self->process),
              fireside_span_to_integer (number, &tid) ? tid : FIRESIDE_UNKNOWN, row->count);
  self->margin = row->column + 1;
  self->is_spindump = FALSE;
  self->has_threads = TRUE;
}

static void
read_spindump_thread (Reader *self, FiresideSpan text)
{
  FiresideSpan name = before (after (text, "Thread name \""), "\"");
  FiresideSpan number = before (after (text, "Thread 0x"), " "), word, last = FIRESIDE_NO_SPAN;
  g_autoptr (GString) title = g_string_new (self->process->str);
  gint64 count = FIRESIDE_UNKNOWN, figure;
  guint64 tid;

  if (name.length == 0)
    name = before (after (text, "DispatchQueue \""), "\"");
  if (name.length > 0 && title->len > 0)
    g_string_append (title, ": ");
  g_string_append_len (title, name.data, (gssize) name.length);

  for (; (word = fireside_span_take_word (&text)).length > 0; last = word)
    if (fireside_span_has_prefix (word, "sample") && fireside_span_to_integer (last, &figure))
      count = figure;
  start_tree (self, fireside_span_of (title),
              fireside_span_to_hex (number, &tid) && tid <= G_MAXINT64 ? (gint64) tid
                                                                       : FIRESIDE_UNKNOWN,
              count);
  self->margin = 0;
  self->is_spindump = self->has_threads = TRUE;
}

/* Returns FALSE if the row has more samples than its parent has left. */
static gboolean
add_row (Reader *self, const Row *row)
{
  Row *parent = &g_array_index (self->open, Row, self->open->len - 1);
  gint64 start = 0;
  FiresideFrame frame;

  for (; parent->column >= row->column; parent--)
    g_array_set_size (self->open, self->open->len - 1);
  if ((parent->count -= row->count) < 0)
    return FALSE;

  g_array_append_vals (self->open, row, 1);
  frame = add_frame (self, row, &start);
  add_node (self, (Node){ row->column, .location = frame.location, .count = row->count },
            (FiresideFunctionStart){ frame.function, start });
  self->has_rows = TRUE;
  return TRUE;
}

static void
add_trees (Reader *self)
{
  g_autoptr (FiresideIndentedTree) tree =
      fireside_indented_tree_new (self->builder, &self->metric, 1);
  FiresideFunctionStart *starts = (FiresideFunctionStart *) (gpointer) self->starts->data;
  g_auto (FiresideIdMap) placed = { 0 };

  /* A row that does not tell its start is no sign of another function. */
  for (guint32 i = 0; i < self->starts->len; i++)
    if (starts[i].column != 0)
      fireside_id_map_set (&placed, starts[i].function, i);
  for (guint32 i = 0; i < self->starts->len; i++)
    if (starts[i].column == 0 && fireside_id_map_get (&placed, starts[i].function) != FIRESIDE_NONE)
      starts[i] = starts[fireside_id_map_get (&placed, starts[i].function)];
  fireside_number_namesakes (self->builder, self->starts);

  for (guint i = 0; i < self->nodes->len; i++)
    {
      const Node *node = &g_array_index (self->nodes, Node, i);

      if (node->column == 0)
        fireside_indented_tree_start_thread (tree, node->thread);
      fireside_indented_tree_add (tree, node->column,
                                  (FiresideFrame){ starts[i].function, node->location },
                                  &(FiresideTreeCost){ FIRESIDE_UNKNOWN, node->count });
    }
  g_array_set_size (self->nodes, 0);
  g_array_set_size (self->starts, 0);
}

static void
end_report (Reader *self)
{
  add_trees (self);
  if (self->has_threads)
    fireside_builder_add_note (self->builder,
                               _ ("Threads were sampled while they waited too, so the samples "
                                  "measure each thread’s wall time, not CPU time."));
  if (!self->is_complete)
    fireside_builder_note_cut (self->builder,
                               _ ("The report ends early. Threads may be missing, and the samples "
                                  "of missing callees count as their caller’s own."));
}

static void
start_report (Reader *self)
{
  self->builder = fireside_input_add_run (self->input);
  self->metric = fireside_builder_add_sample_count (self->builder, FIRESIDE_NONE, "samples");
  self->pid = FIRESIDE_UNKNOWN;
  self->has_rows = self->has_threads = self->is_in_tree = FALSE;
  g_string_truncate (self->process, 0);
}

static void
read_process (Reader *self, FiresideSpan text)
{
  FiresideSpan pid = before (after (text, " ["), "]");

  if (!fireside_span_to_integer (pid, &self->pid))
    self->pid = FIRESIDE_UNKNOWN;
  fireside_span_copy (fireside_span_trim (before (text, " [")), self->process);
  self->is_in_tree = self->is_complete = FALSE;
}

static void
read_interval (Reader *self, FiresideSpan text)
{
  FiresideFigure figure;

  if (fireside_parse_figure (text, &figure) && figure.unit == FIRESIDE_UNIT_SECONDS)
    fireside_builder_set_period (self->builder, self->metric, fireside_span ("wall"),
                                 FIRESIDE_UNIT_SECONDS, figure.value);
}

/* Reads a line that is no row. Returns FALSE if it is not known. */
static gboolean
read_heading (Reader *self, FiresideSpan text)
{
  gboolean is_title = fireside_span_has_prefix (text, "Analysis of sampling ");

  if (self->has_rows
      && (is_title || fireside_span_has_prefix (text, "Date/Time:")
          || fireside_span_is (text, "Call graph:")))
    {
      end_report (self);
      start_report (self);
    }

  if (is_title)
    read_interval (self, after (after (text, "(pid "), " every "));
  else if (fireside_span_has_prefix (text, "Steps:"))
    read_interval (self, before (after (text, "("), " sampling interval"));
  else if (fireside_span_strip_prefix (&text, "Date/Time:"))
    fireside_builder_add_fact (self->builder, _ ("Recorded"), fireside_span_trim (text));
  else if (fireside_span_strip_prefix (&text, "Event:"))
    fireside_builder_add_fact (self->builder, _ ("Event"), fireside_span_trim (text));
  else if (fireside_span_strip_prefix (&text, "Process:"))
    read_process (self, text);
  else if (fireside_span_strip_prefix (&text, "Powerstats for:"))
    {
      read_process (self, text);
      start_tree (self, fireside_span_of (self->process), FIRESIDE_UNKNOWN, FIRESIDE_UNKNOWN);
      self->margin = 0;
      self->is_spindump = TRUE;
    }
  else if (fireside_span_has_prefix (text, "Total number in stack")
           || fireside_span_has_prefix (text, "Sort by top of stack")
           || fireside_span_has_prefix (text, "Binary Images:"))
    {
      self->is_in_tree = FALSE;
      self->is_complete = TRUE;
    }
  else
    return FALSE;
  return TRUE;
}

static gboolean
is_frame (Reader *self, FiresideSpan line, Row *row)
{
  return parse_row (line, row) && row->column >= self->margin
         && (!self->is_spindump || row->text.data[0] == '<'
             || fireside_span_find (row->text, " [0x") != NULL);
}

static gboolean
read_sample (FiresideInput *input, GError **error)
{
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (Row));
  g_autoptr (GString) process = g_string_new (NULL);
  g_autoptr (GArray) nodes = g_array_new (FALSE, FALSE, sizeof (Node));
  g_autoptr (GArray) starts = g_array_new (FALSE, FALSE, sizeof (FiresideFunctionStart));
  Reader self = { input, .nodes = nodes, .starts = starts, .open = open, .process = process };
  gboolean fits = TRUE;
  FiresideSpan line;
  Row row;

  start_report (&self);
  while (fits && fireside_input_next_line (input, &line))
    {
      FiresideSpan text = fireside_span_trim (line);

      /* A row that is cut short would name another function. */
      if (self.is_in_tree && fireside_input_is_line_unfinished (input)
          && fireside_span_find (after (text, " [0x"), "]") == NULL)
        read_heading (&self, text);
      else if (is_sample_thread (line, &row))
        read_sample_thread (&self, &row);
      else if (is_spindump_thread (text))
        read_spindump_thread (&self, text);
      else if (self.is_in_tree && is_frame (&self, line, &row))
        fits = add_row (&self, &row);
      else if (!read_heading (&self, text) && self.is_in_tree
               && (fireside_span_find (text, "[0x") != NULL || parse_row (line, &row)))
        fireside_input_skip_line (input);
    }
  end_report (&self);

  if (!fits)
    return fireside_input_fail (input, error,
                                _ ("This row costs more than its caller. The text may have lost "
                                   "its indentation or some of its lines."));
  return self.has_rows || fireside_input_fail (input, error, _ ("The report has no call tree"));
}

static gboolean
recognize (const FiresideHead *head)
{
  FiresideSpan rest = head->text, line;
  gboolean has_version = FALSE, has_steps = FALSE, follows_thread = FALSE;
  Row row;

  while (fireside_span_next (&rest, '\n', &line))
    {
      FiresideSpan text = fireside_span_trim (line);

      has_version |= fireside_span_has_prefix (text, "Report Version: ");
      has_steps |= fireside_span_has_prefix (text, "Steps: ")
                   || fireside_span_has_prefix (text, "Data Source: ");
      if ((has_version && has_steps)
          || (fireside_span_has_prefix (text, "Analysis of sampling ")
              && fireside_span_find (after (text, " (pid "), ") every ") != NULL)
          || (follows_thread && parse_row (line, &row)
              && fireside_span_find (text, " [0x") != NULL))
        return TRUE;
      if (text.length > 0 && text.data[0] != '<')
        follows_thread = is_sample_thread (line, &row) || is_spindump_thread (text);
    }
  return FALSE;
}

const FiresideFormat fireside_macos_sample_format = {
  .id = "macos-sample",
  .title = N_ ("macOS sample or spindump"),
  .recognize = recognize,
  .read = read_sample,
};
