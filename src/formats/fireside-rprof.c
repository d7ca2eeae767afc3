/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads what R's Rprof() writes:
 * https://stat.ethz.ch/R-manual/R-devel/library/utils/html/Rprof.html
 *
 *   memory profiling: line profiling: sample.interval=10000
 *   #File 1: work.R
 *   :591141:7796300:60300352:0:"c" 1#2 "grow" 1#5 "main"
 *
 * Each line is a sample, with the leaf first. It may start with the sizes of three heaps and a
 * count of copies. "1#2" is the file and line that the function after it was running. Appending to
 * a file repeats the header, and starts the numbers of files afresh. */

#include <glib/gi18n.h>

#include "base/fireside-id-map.h"
#include "base/fireside-string-pool.h"
#include "formats/common/fireside-frame-name.h"
#include "formats/fireside-format.h"

#define N_HEAPS 3

typedef struct
{
  FiresideBuilder *builder;
  FiresideStringPool *paths;
  FiresideIdMap files;         /* from a file's number to its path */
  GArray *frames;              /* the FiresideFrame of the current line */
  FiresideCost heaps[N_HEAPS]; /* their bytes at the last sample, or unknown */
  FiresideCost growth;         /* of the heaps, on the current line */
  gint64 interval;             /* in nanoseconds; 0 before the header */
  gint64 time;
  guint32 outermost; /* the function at the root of the last sample */
} Reader;

static gboolean
parse_header (FiresideSpan line, gint64 *interval)
{
  gint64 microseconds;

  fireside_span_strip_prefix (&line, "memory profiling: ");
  fireside_span_strip_prefix (&line, "GC profiling: ");
  fireside_span_strip_prefix (&line, "line profiling: ");
  if (!fireside_span_strip_prefix (&line, "sample.interval=")
      || !fireside_span_to_integer (line, &microseconds) || microseconds <= 0
      || microseconds > G_MAXINT32)
    return FALSE;

  *interval = microseconds * 1000;
  return TRUE;
}

/* Returns whether @text starts with a header, and sets it to what follows. */
static gboolean
take_header (FiresideSpan *text)
{
  FiresideSpan line;
  gint64 interval;

  if (!fireside_span_next (text, '\n', &line))
    return FALSE;
  *text = fireside_span_trim (*text);
  return parse_header (fireside_span_trim (line), &interval);
}

static gboolean
starts_samples (FiresideSpan text)
{
  return take_header (&text) && text.length > 0
         && (strchr ("\":123456789", *text.data) != NULL
             || fireside_span_has_prefix (text, "#File "));
}

/* The header could be a line of settings, so it must have a sample under it or be all there is. */
static gboolean
recognize (const FiresideHead *head)
{
  FiresideSpan rest = head->text;

  return fireside_skip_preamble (head->text, starts_samples).length > 0
         || (take_header (&rest) && rest.length == 0);
}

static gboolean
take_number (FiresideSpan *rest, char end, gint64 *number)
{
  FiresideSpan field;

  return fireside_span_next (rest, end, &field) && fireside_span_to_integer (field, number)
         && *number >= 0;
}

/* Like summaryRprof(), this counts a heap that shrank as one that did not grow. */
static gboolean
take_heaps (Reader *self, FiresideSpan *line)
{
  static const gint64 cell_sizes[N_HEAPS] = { 8, 8, 1 };
  gint64 cells;

  for (guint i = 0; i < N_HEAPS; i++)
    {
      if (!take_number (line, ':', &cells) || cells > FIRESIDE_COST_LIMIT / 32)
        return FALSE;
      if (self->heaps[i] != FIRESIDE_UNKNOWN)
        self->growth += MAX (cells * cell_sizes[i] - self->heaps[i], 0);
      self->heaps[i] = cells * cell_sizes[i];
    }
  return take_number (line, ':', &cells);
}

static guint32
add_location (Reader *self, gint64 file, gint64 line)
{
  guint32 path = fireside_id_map_get (&self->files, (guint64) file);

  if (path == FIRESIDE_NONE)
    return 0;
  return fireside_builder_add_location (self->builder, fireside_string_pool_get (self->paths, path),
                                        fireside_to_line (line));
}

static gboolean
parse_sample (Reader *self, FiresideSpan line)
{
  FiresideFrame frame = { 0 };
  gint64 file, number;

  g_array_set_size (self->frames, 0);
  self->growth = 0;
  if (fireside_span_strip_prefix (&line, ":") && !take_heaps (self, &line))
    return FALSE;

  while ((line = fireside_span_trim (line)).length > 0)
    if (fireside_span_strip_prefix (&line, "\""))
      {
        /* Names are not escaped, and may hold blanks and quotes. */
        const char *end = fireside_span_find (line, "\" ");
        FiresideFunctionInfo info = { .kind = FIRESIDE_KIND_JIT };

        if (end == NULL && !fireside_span_has_suffix (line, "\""))
          return FALSE;
        info.name = fireside_span_between (line.data, end ?: fireside_span_end (line) - 1);
        line =
            fireside_span_between (info.name.data + info.name.length + 1, fireside_span_end (line));
        frame.function = fireside_builder_add_function (self->builder, &info);
        g_array_append_val (self->frames, frame);
        frame.location = 0;
      }
    else if (take_number (&line, '#', &file) && take_number (&line, ' ', &number))
      frame.location = add_location (self, file, number);
    else
      return FALSE;
  return TRUE;
}

static guint32
get_outermost (Reader *self)
{
  return self->frames->len > 0
             ? g_array_index (self->frames, FiresideFrame, self->frames->len - 1).function
             : FIRESIDE_NONE;
}

static void
add_sample (Reader *self)
{
  FiresideBuilder *builder = self->builder;
  FiresideSample sample = { FIRESIDE_ROOT, FIRESIDE_NONE, self->time };

  if (fireside_builder_get_n_metrics (builder) == 0)
    {
      fireside_builder_add_metric (builder, "time", FIRESIDE_UNIT_SECONDS, 9,
                                   FIRESIDE_EVIDENCE_STACKS);
      fireside_builder_add_sample_count (builder, 0, "samples");
      fireside_builder_mark_durations (builder, 0);
    }

  for (guint i = self->frames->len; i-- > 0;)
    {
      FiresideFrame frame = g_array_index (self->frames, FiresideFrame, i);

      sample.stack = fireside_builder_push (builder, sample.stack, frame.function, frame.location);
    }
  fireside_builder_add_sample (builder, 0, sample, (FiresideCost[]){ self->interval, 1 });
  self->time = MIN (self->time + self->interval, FIRESIDE_COST_LIMIT);
  self->outermost = get_outermost (self);

  if (self->growth > 0)
    fireside_builder_add_sample (builder,
                                 fireside_builder_add_metric (builder, "estimated heap growth",
                                                              FIRESIDE_UNIT_BYTES, 0,
                                                              FIRESIDE_EVIDENCE_STACKS),
                                 sample, &self->growth);
}

static void
read_line (Reader *self, FiresideInput *input, FiresideSpan line)
{
  gboolean is_understood;
  gint64 file;

  if (parse_header (line, &self->interval))
    {
      fireside_id_map_clear (&self->files);
      self->files = (FiresideIdMap){ 0 };
      for (guint i = 0; i < N_HEAPS; i++)
        self->heaps[i] = FIRESIDE_UNKNOWN;
      return;
    }
  if (self->interval == 0 || line.length == 0)
    return;
  if (fireside_span_strip_prefix (&line, "#File ") && take_number (&line, ':', &file))
    {
      fireside_id_map_set (&self->files, (guint64) file,
                           fireside_string_pool_add (self->paths, fireside_span_trim (line)));
      return;
    }

  /* A cut takes the callers off a line, so a last line is whole if it ends as the one before. */
  is_understood = parse_sample (self, line);
  if (fireside_input_is_line_unfinished (input)
      && (!is_understood || get_outermost (self) != self->outermost))
    fireside_builder_note_cut (self->builder,
                               _ ("The file is cut off. Only its first part was read."));
  else if (is_understood)
    add_sample (self);
  else
    fireside_input_skip_line (input);
}

static gboolean
read_rprof (FiresideInput *input, GError **error)
{
  g_autoptr (FiresideStringPool) paths = fireside_string_pool_new ();
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (FiresideFrame));
  Reader self = { fireside_input_add_run (input), paths, .frames = frames };
  FiresideSpan line;

  while (fireside_input_next_line (input, &line)
         && fireside_input_may_hold (input, fireside_string_pool_get_size (paths)))
    read_line (&self, input, fireside_span_trim (line));
  fireside_id_map_clear (&self.files);
  return TRUE;
}

const FiresideFormat fireside_rprof_format = {
  .id = "rprof",
  .title = N_ ("R profile"),
  .recognize = recognize,
  .read = read_rprof,
};
