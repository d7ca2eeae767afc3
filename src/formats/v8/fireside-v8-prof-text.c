/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the report of "node --prof-process", which
 * https://github.com/v8/v8/blob/main/tools/tickprocessor.mjs prints:
 *
 *   Statistical profiling result from v8.log, (2124 ticks, 284 unaccounted, 0 excluded).
 *    [JavaScript]:
 *      ticks  total  nonlib   name
 *       1350   63.6%   65.7%  JS: *hashAll /src/app.js:2:17
 *
 * "total" is a share of all ticks, and no inclusive cost. The sections of libraries, JavaScript and
 * C++ hold each tick once. The others repeat them, and matter only if those three are missing. */

#include <glib/gi18n.h>

#include "formats/common/fireside-frame-name.h"
#include "formats/common/fireside-namesakes.h"
#include "formats/common/fireside-units.h"
#include "formats/fireside-format.h"
#include "formats/v8/fireside-v8.h"

#define FIRST_WORDS "Statistical profiling result from "

typedef enum
{
  SECTION_LIBRARIES,
  SECTION_JAVASCRIPT,
  SECTION_NATIVE,
  SECTION_BOTTOM_UP,
  SECTION_OTHER,
} Section;

static const char *const titles[] = {
  "[Shared libraries]:",
  "[JavaScript]:",
  "[C++]:",
  "[Bottom up (heavy) profile]:",
};

typedef struct
{
  FiresideBuilder *builder; /* NULL before the first row */
  gint64 total;             /* 0 without the first line */
  gint64 unaccounted;
  gint64 largest; /* the ticks of the largest row, whose share gives the best estimate */
  double largest_percent;
  guint sections; /* a bit for each that has rows */
} Run;

typedef struct
{
  FiresideInput *input;
  GArray *starts; /* a FiresideFunctionStart per row */
  GArray *ticks;  /* a gint64 per row */
  Section section;
  gboolean has_runs;
  Run run;
} Reader;

static gboolean
recognize (const FiresideHead *head)
{
  return fireside_head_has_words (head, "ticks total nonlib name")
         || fireside_head_has_words (head, "ticks parent name");
}

/* Names and paths both hold blanks, so the way in which a place starts counts first. Returns the
 * blank before the place, or NULL. */
static const char *
find_place (FiresideSpan text)
{
  const char *last = NULL;

  for (gsize i = 0; i < text.length; i++)
    if (text.data[i] == ' ')
      {
        FiresideSpan rest = { text.data + i + 1, text.length - i - 1 };

        last = text.data + i;
        if (fireside_span_has_prefix (rest, "/") || fireside_span_has_prefix (rest, "file:")
            || fireside_span_has_prefix (rest, "native ")
            || (rest.length > 2 && rest.data[1] == ':' && rest.data[2] == '\\'))
          break;
      }
  return last;
}

/* Takes off the kind of a script's code, and the mark of the tier that compiled it. */
static gboolean
strip_tier (FiresideSpan *text)
{
  static const char *const kinds[] = { "JS: ",     "LazyCompile: ", "Function: ",
                                       "Script: ", "Eval: ",        "InterpretedFunction: " };

  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (fireside_span_strip_prefix (text, kinds[i]))
      {
        while (text->length > 0 && strchr ("*~^+'", text->data[0]) != NULL)
          *text = (FiresideSpan){ text->data + 1, text->length - 1 };
        return TRUE;
      }
  return FALSE;
}

static FiresideFunctionStart
add_script_function (FiresideBuilder *builder, FiresideSpan name)
{
  FiresideSpan url = FIRESIDE_NO_SPAN;
  guint32 line = 0, column = 0;

  if (fireside_split_file_line (name, &name, &column))
    {
      const char *blank;

      /* Old versions give no column. */
      if (!fireside_split_file_line (name, &name, &line))
        line = column;
      blank = find_place (name);
      url = fireside_span_between (blank != NULL ? blank + 1 : name.data, name.data + name.length);
      name = fireside_span_between (name.data, blank != NULL ? blank : name.data);
    }

  if (fireside_span_is (name, "<anonymous>"))
    name = FIRESIDE_NO_SPAN;
  return (FiresideFunctionStart){ fireside_v8_add_function (builder, name, url, line), column };
}

static FiresideFunctionStart
add_function (Reader *self, FiresideSpan name)
{
  FiresideFunctionInfo info = { .name = name };
  g_autofree char *label = NULL;

  if (strip_tier (&name))
    return add_script_function (self->run.builder, name);

  if (self->section == SECTION_LIBRARIES || name.data[0] == '/')
    {
      const char *start = fireside_span_end (name);

      while (start > name.data && start[-1] != '/' && start[-1] != '\\')
        start--;
      label = g_strdup_printf (*start == '[' ? "%.*s" : "[%.*s]",
                               (int) (fireside_span_end (name) - start), start);
      info = (FiresideFunctionInfo){ fireside_span (label), name, .kind = FIRESIDE_KIND_GROUP };
    }
  else if (name.length > 2 && name.data[1] == ' ' && strchr ("TtWw", name.data[0]) != NULL)
    info.name = (FiresideSpan){ name.data + 2, name.length - 2 };

  return (FiresideFunctionStart){ fireside_builder_add_function (self->run.builder, &info) };
}

static void
read_row (Reader *self, FiresideSpan line)
{
  Run *run = &self->run;
  FiresideSpan name = line;
  FiresideFunctionStart start;
  double percent, of_non_library;
  gint64 ticks;

  if (!fireside_span_to_integer (fireside_span_take_word (&name), &ticks) || ticks < 0)
    return;
  if (!fireside_take_percentage (&name, &percent) || name.length == 0)
    {
      fireside_input_skip_line (self->input);
      return;
    }

  /* A caller is indented further than the function that had the ticks. */
  if (self->section == SECTION_BOTTOM_UP
      && (fireside_span_has_suffix (fireside_span_between (line.data, name.data), "   ")
          || fireside_span_is (name, "UNKNOWN")))
    return;
  fireside_take_percentage (&name, &of_non_library);
  if (name.length == 0)
    {
      fireside_input_skip_line (self->input);
      return;
    }

  if (run->builder == NULL)
    run->builder = fireside_input_add_run (self->input);
  fireside_input_doubt_last_name (self->input, run->builder);
  start = add_function (self, name);
  g_array_append_val (self->starts, start);
  g_array_append_val (self->ticks, ticks);
  run->sections |= 1u << self->section;
  if (ticks > run->largest)
    {
      run->largest = ticks;
      run->largest_percent = percent;
    }
}

static void
add_costs (Reader *self, const Run *run)
{
  guint32 metric = fireside_builder_add_metric (run->builder, "ticks", FIRESIDE_UNIT_COUNT, 0,
                                                FIRESIDE_EVIDENCE_FLAT);
  FiresideCost listed = 0;

  fireside_builder_set_sample_metric (run->builder, metric, metric);
  fireside_number_namesakes (run->builder, self->starts);
  for (guint i = 0; i < self->starts->len; i++)
    {
      guint32 function = g_array_index (self->starts, FiresideFunctionStart, i).function;
      gint64 ticks = g_array_index (self->ticks, gint64, i);

      listed = fireside_cost_add (listed, ticks);
      if (function != FIRESIDE_NONE)
        fireside_builder_add_costs (run->builder, metric, function, ticks, FIRESIDE_UNKNOWN);
    }

  if (run->total > 0)
    fireside_builder_set_total (run->builder, metric, MAX (run->total, listed),
                                fireside_cost_add (listed, run->unaccounted) < run->total
                                    ? FIRESIDE_TOTAL_CUT
                                    : FIRESIDE_TOTAL_EXACT);
  else if (run->largest_percent > 0)
    fireside_builder_set_total (
        run->builder, metric,
        MAX (fireside_cost_from_double ((double) run->largest * 100 / run->largest_percent, 0),
             listed),
        FIRESIDE_TOTAL_ESTIMATED | FIRESIDE_TOTAL_CUT);

  if (run->unaccounted > 0)
    fireside_builder_add_aside (
        run->builder, _ ("Ticks for which V8 found no function are shown as “not listed”."));
}

static void
finish_run (Reader *self)
{
  if (self->run.builder != NULL)
    add_costs (self, &self->run);
  self->has_runs |= self->run.builder != NULL;
  self->run = (Run){ 0 };
  self->section = SECTION_OTHER;
  g_array_set_size (self->starts, 0);
  g_array_set_size (self->ticks, 0);
}

static gint64
get_count_before (FiresideSpan line, const char *words)
{
  const char *end = fireside_span_find (line, words), *start = end;
  gint64 count;

  if (end == NULL)
    return 0;
  while (start > line.data && g_ascii_isdigit (start[-1]))
    start--;
  return fireside_span_to_integer (fireside_span_between (start, end), &count) ? count : 0;
}

static void
start_section (Reader *self, FiresideSpan title)
{
  Section section = 0;

  while (section < SECTION_OTHER && !fireside_span_is (title, titles[section]))
    section++;

  /* A section that repeats belongs to another report, whose first line was left out. */
  if (self->run.sections & 1u << section)
    finish_run (self);
  self->section = section == SECTION_BOTTOM_UP && self->run.sections != 0 ? SECTION_OTHER : section;
}

static gboolean
read_v8_prof_text (FiresideInput *input, GError **error)
{
  g_autoptr (GArray) starts = g_array_new (FALSE, FALSE, sizeof (FiresideFunctionStart));
  g_autoptr (GArray) ticks = g_array_new (FALSE, FALSE, sizeof (gint64));
  Reader self = { input, starts, ticks, SECTION_OTHER };
  FiresideSpan line;

  while (fireside_input_next_line (input, &line))
    {
      line = fireside_span_trim (line);
      if (fireside_span_find (line, FIRST_WORDS) != NULL)
        {
          finish_run (&self);
          self.run.total = get_count_before (line, " ticks,");
          self.run.unaccounted = get_count_before (line, " unaccounted,");
        }
      else if (fireside_span_has_prefix (line, "[") && fireside_span_has_suffix (line, "]:"))
        start_section (&self, line);
      else if (self.section != SECTION_OTHER)
        read_row (&self, line);
    }
  finish_run (&self);

  return self.has_runs
         || fireside_input_fail (
             input, error, _ ("The report lacks a section of functions, such as “[JavaScript]:”"));
}

const FiresideFormat fireside_v8_prof_text_format = {
  .id = "v8-prof-text",
  .title = N_ ("V8 tick report"),
  .recognize = recognize,
  .read = read_v8_prof_text,
};
