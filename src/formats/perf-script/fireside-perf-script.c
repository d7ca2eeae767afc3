/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the text of `perf script`. There is no specification; see
 * https://man7.org/linux/man-pages/man1/perf-script.1.html and tools/perf/builtin-script.c in the
 * kernel's tree. A sample is a header and its frames, leaf first:
 *
 *   pool 2 [io] 7 25481/25490 [001]  473.186923:  2004008 cpu-clock:
 *               12b3 make_word+0xaa (inlined)
 *               12b3 geo::Grid<int>::operator()+0xaa (/usr/bin/demo)
 *
 * A blank line can fall inside a sample, so only the next header ends one. */

#include <glib/gi18n.h>

#include "formats/common/fireside-perf-event.h"
#include "formats/fireside-format.h"
#include "formats/perf-script/fireside-perf-script-events.h"
#include "formats/perf-script/fireside-perf-script-layout.h"
#include "formats/perf-script/fireside-perf-script-stacks.h"
#include "io/fireside-parallel.h"

/* Two samples in a row are compared from this many of their innermost frames. */
#define MAX_OWN_FRAMES 5

/* What all parsers share. */
typedef struct
{
  FiresidePerfLayout layout;
  FiresidePerfFindings *findings;
  const FiresideContext *context;
} Shared;

typedef struct
{
  FiresideBuilder *builder;
  FiresidePerfLayout layout;
  FiresidePerfEvents *events;
  FiresidePerfStacks *stacks;

  /* The fields below describe the sample being read. */
  gboolean has_header;
  FiresidePerfHeader header;
  FiresidePerfChain chain;

  /* The samples that wait to be added. Chains keep their arrays when they are used again. */
  FiresidePerfHeader headers[FIRESIDE_MAX_PATHS];
  FiresidePerfChain chains[FIRESIDE_MAX_PATHS];
  guint n_waiting;
} Parser;

static gpointer
parser_new (FiresideBuilder *const *runs, gconstpointer data)
{
  const Shared *shared = data;
  Parser *parser = g_new0 (Parser, 1);

  parser->builder = runs[0];
  parser->layout = shared->layout;
  parser->events = fireside_perf_events_new (runs[0], shared->findings);
  parser->stacks = fireside_perf_stacks_new (runs[0], shared->context);
  return parser;
}

static void
parser_free (gpointer data)
{
  Parser *parser = data;

  fireside_perf_events_free (parser->events);
  fireside_perf_stacks_free (parser->stacks);
  g_free (parser->chain.lines);
  for (guint i = 0; i < FIRESIDE_MAX_PATHS; i++)
    g_free (parser->chains[i].lines);
  g_free (parser);
}

static inline void
add_line (FiresidePerfChain *chain, FiresideSpan text)
{
  if (chain->n_lines == chain->max_lines)
    {
      chain->max_lines = MAX (chain->max_lines * 2, 128);
      chain->lines = g_renew (FiresidePerfFrameLine, chain->lines, chain->max_lines);
    }
  chain->lines[chain->n_lines++] = (FiresidePerfFrameLine){ text };
  chain->end = fireside_span_end (text);
}

static inline gboolean
read_frame (Parser *parser, FiresideSpan text)
{
  FiresidePerfFrame frame;

  if (!fireside_perf_has_usual_address (text) && !fireside_perf_parse_frame (text, &frame))
    return FALSE;

  add_line (&parser->chain, text);
  return TRUE;
}

static gboolean
read_source (Parser *parser, FiresideSpan text)
{
  FiresidePerfChain *chain = &parser->chain;
  gboolean is_inlined;
  FiresideSpan file;
  guint32 number;

  if (chain->n_lines == 0 || !fireside_perf_parse_source (text, &file, &number, &is_inlined))
    return FALSE;

  chain->lines[chain->n_lines - 1].location =
      fireside_builder_add_location (parser->builder, file, number);
  chain->lines[chain->n_lines - 1].is_inlined |= is_inlined;
  chain->end = fireside_span_end (text);
  return TRUE;
}

static void
add_samples (Parser *parser)
{
  fireside_perf_stacks_read (parser->stacks, parser->chains, parser->n_waiting);
  for (guint i = 0; i < parser->n_waiting; i++)
    {
      const FiresidePerfChain *chain = &parser->chains[i];

      fireside_perf_events_add_sample (parser->events, &parser->headers[i], chain->stack,
                                       chain->trace, fireside_perf_chain_has_calls (chain));
    }
  parser->n_waiting = 0;
}

static void
queue_sample (Parser *parser)
{
  FiresidePerfChain spare = parser->chains[parser->n_waiting];

  parser->headers[parser->n_waiting] = parser->header;
  parser->chains[parser->n_waiting++] = parser->chain;
  parser->chain = spare;
  if (parser->n_waiting == FIRESIDE_MAX_PATHS)
    add_samples (parser);
}

/* Returns whether @event is a tracepoint such as "sched:sched_switch", as opposed to an event with
 * modifiers such as "cycles:uppp". */
static gboolean
is_tracepoint (FiresideSpan event)
{
  FiresideSpan subsystem;

  fireside_span_next (&event, ':', &subsystem);
  for (gsize i = 0; i < event.length; i++)
    if (strchr ("ukhIGHpPSDWeb", event.data[i]) == NULL)
      return TRUE;
  return FALSE;
}

/* Without call chains, the only frame ends the header. */
static void
read_frame_in_header (Parser *parser)
{
  FiresideSpan text = parser->header.payload;
  FiresideSpan later = fireside_perf_find_address (text);

  /* A data address or a tracepoint's text can come first. The latter may hold pointers. */
  if (later.length > 0
      && (fireside_span_has_suffix (text, ")") || !is_tracepoint (parser->header.event)))
    text = later;
  parser->chain.starts_in_header = read_frame (parser, text);
}

/* Only frames tell a header of few fields from any other text, such as "Warning:". */
static gboolean
needs_frames (Parser *parser)
{
  return parser->layout.anchor == FIRESIDE_PERF_BY_BLANK_LINE
         || (parser->header.time == FIRESIDE_UNKNOWN && parser->header.thread.length == 0);
}

static void
finish_sample (Parser *parser)
{
  if (parser->has_header && parser->chain.n_lines == 0)
    read_frame_in_header (parser);

  if (parser->has_header && (parser->chain.n_lines > 0 || !needs_frames (parser)))
    queue_sample (parser);

  parser->has_header = parser->chain.starts_in_header = FALSE;
  parser->chain.n_lines = 0;
}

static void
read_comment (Parser *parser, FiresideSpan line)
{
  static const struct
  {
    const char *prefix;
    const char *label;
  } facts[] = {
    { "# cmdline", N_ ("Command") },   { "# captured on", N_ ("Recorded") },
    { "# os release", N_ ("Kernel") }, { "# perf version", N_ ("perf version") },
    { "# cpudesc", N_ ("Processor") },
  };
  FiresideSpan key;

  for (guint i = 0; i < G_N_ELEMENTS (facts); i++)
    if (fireside_span_has_prefix (line, facts[i].prefix) && fireside_span_next (&line, ':', &key))
      fireside_builder_add_fact (parser->builder, _ (facts[i].label), fireside_span_trim (line));
}

static gboolean
read_header (Parser *parser, FiresideSpan line)
{
  FiresidePerfHeader header;

  if (!fireside_perf_parse_header (line, parser->layout.anchor, &header))
    return FALSE;

  finish_sample (parser);
  parser->header = header;
  parser->has_header = !fireside_span_has_prefix (header.payload, "PERF_RECORD_")
                       && !fireside_span_has_prefix (header.event, "PERF_RECORD_");

  if (fireside_span_has_prefix (header.payload, "PERF_RECORD_LOST"))
    fireside_note_lost_samples (parser->builder);
  if (!parser->has_header)
    {
      /* Samples can be switches too, and those of one time must stay in their order. */
      add_samples (parser);
      fireside_perf_events_add_record (parser->events, &header);
    }
  return TRUE;
}

static gboolean
read_other_line (Parser *parser, FiresideSpan line)
{
  gboolean by_blank_line = parser->layout.anchor == FIRESIDE_PERF_BY_BLANK_LINE;
  FiresidePerfHeader header;

  if (fireside_span_trim (line).length == 0)
    return !by_blank_line || read_header (parser, FIRESIDE_NO_SPAN);

  if (line.data[0] == '#'
      && (by_blank_line || !fireside_perf_parse_header (line, parser->layout.anchor, &header)))
    {
      read_comment (parser, line);
      return TRUE;
    }

  if (by_blank_line)
    return read_source (parser, line) || (parser->chain.n_lines == 0 && read_header (parser, line))
           || (parser->has_header && read_frame (parser, line));

  if (read_header (parser, line))
    return TRUE;
  if (!parser->has_header)
    return fireside_span_has_prefix (line, "PERF_RECORD_");

  /* A source line can follow the frame in a header too. */
  if (parser->chain.n_lines == 0 && fireside_span_has_suffix (parser->header.payload, ")")
      && fireside_span_has_prefix (line, "  ") && !fireside_span_has_suffix (line, ")"))
    read_frame_in_header (parser);
  return read_source (parser, line) || read_frame (parser, line);
}

/* Returns whether the text stops inside a line of a sample, which has then lost callers or part of
 * a name. */
static gboolean
ends_inside_sample (Parser *parser, FiresideSpan text)
{
  const FiresidePerfFrameLine *last;
  FiresidePerfFrame frame;

  if (!parser->has_header || fireside_span_has_suffix (text, "\n")
      || fireside_span_has_suffix (fireside_span_trim_end (text), "([unknown])"))
    return FALSE;

  if (parser->chain.n_lines == 0)
    read_frame_in_header (parser);
  if (parser->chain.n_lines == 0)
    return parser->layout.has_modules
           || (parser->layout.has_events && parser->header.event.length == 0);

  /* All that is left of the last line may be its indentation. */
  if (fireside_span_find (fireside_span_between (fireside_span_end (fireside_span_trim_end (text)),
                                                 fireside_span_end (text)),
                          "\n\t")
      != NULL)
    return TRUE;

  last = &parser->chain.lines[parser->chain.n_lines - 1];
  fireside_perf_parse_frame (last->text, &frame);
  return parser->layout.has_modules && !last->is_inlined && !frame.is_inlined
         && frame.module.length == 0;
}

/* A sample often has the same callers as the one before. If that is so from @line on, which has
 * just been read, their lines are taken over, which is faster than finding the end of each. */
static void
repeat_callers (Parser *parser, FiresideBlock *block, FiresideSpan line)
{
  const FiresidePerfChain *before = &parser->chains[parser->n_waiting - 1];

  for (gsize i = 0; i < MIN (before->n_lines, MAX_OWN_FRAMES); i++)
    {
      const char *start = before->lines[i].text.data;
      gsize length = (gsize) (before->end + 1 - start); /* with the last newline */

      if (before->lines[i].text.length != line.length
          || length > (gsize) (fireside_span_end (block->unread) - line.data)
          || memcmp (start, line.data, length) != 0)
        continue;

      /* Anything but a frame that starts with a tab is left to be read in the usual way. */
      while (++i < before->n_lines)
        {
          FiresideSpan text = { line.data + (before->lines[i].text.data - start),
                                before->lines[i].text.length };

          if (text.data != block->unread.data || *text.data != '\t')
            break;
          add_line (&parser->chain, text);
          block->unread =
              fireside_span_between (parser->chain.end + 1, fireside_span_end (block->unread));
          block->n_read++;
        }
      return;
    }
}

static void
parse (gpointer data, FiresideBlock *block)
{
  Parser *parser = data;
  FiresideSpan text = block->unread;
  FiresideSpan line;

  if (parser->layout.anchor == FIRESIDE_PERF_BY_BLANK_LINE)
    read_header (parser, FIRESIDE_NO_SPAN);

  while (fireside_block_next_line (block, &line))
    {
      if (line.length > 0 && line.data[0] == '\t' && parser->has_header
          && read_frame (parser, line))
        {
          if (parser->n_waiting > 0 && parser->chain.n_lines <= MAX_OWN_FRAMES)
            repeat_callers (parser, block, line);
        }
      else if (!read_other_line (parser, line))
        {
          fireside_block_skip_line (block);
        }
    }

  if (ends_inside_sample (parser, text))
    {
      fireside_builder_note_cut (
          parser->builder, _ ("The file ends in the middle of a sample, which was left out."));
      parser->has_header = FALSE;
    }
  finish_sample (parser);
  add_samples (parser);
}

static gboolean
starts_record (FiresideSpan line, gconstpointer data)
{
  FiresidePerfAnchor anchor = ((const Shared *) data)->layout.anchor;
  FiresidePerfHeader header;

  if (anchor == FIRESIDE_PERF_BY_BLANK_LINE)
    return fireside_span_trim (line).length == 0;
  return !fireside_span_has_prefix (line, "\t")
         && fireside_perf_parse_header (line, anchor, &header);
}

static gboolean
recognize (const FiresideHead *head)
{
  FiresidePerfAnchor anchor;

  return fireside_perf_find_anchor (head, &anchor) == FIRESIDE_PERF_CERTAIN;
}

static gboolean
read_perf_script (FiresideInput *input, GError **error)
{
  static const FiresideLineFormat format = { starts_record, parser_new, parser_free, parse };
  FiresideBuilder *builder = fireside_input_add_run (input);
  const FiresideHead *head = fireside_input_get_head (input);
  g_autoptr (FiresidePerfFindings) findings = fireside_perf_findings_new ();
  Shared shared = { .findings = findings, .context = fireside_input_get_context (input) };

  if (fireside_perf_find_anchor (head, &shared.layout.anchor) == FIRESIDE_PERF_NO_SAMPLE)
    return fireside_input_fail (input, error, _ ("No line is a sample of perf script"));

  fireside_perf_find_fields (head->text, &shared.layout);
  fireside_read_in_parallel (input, &format, &shared, &builder, 1);

  fireside_perf_findings_apply (findings, builder);
  return TRUE;
}

const FiresideFormat fireside_perf_script_format = {
  .id = "perf-script",
  .title = N_ ("perf script"),
  .recognize = recognize,
  .read = read_perf_script,
};
