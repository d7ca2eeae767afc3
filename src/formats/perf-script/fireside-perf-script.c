/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the text of `perf script`. There is no specification; see
 * https://man7.org/linux/man-pages/man1/perf-script.1.html and tools/perf/builtin-script.c in the
 * kernel's tree. A sample is a header and its frames, leaf first:
 *
 *   pool 2 [io] 7 25481/25490 [001]  473.186923:  2004008 cpu-clock:
 *               12b3 make_word+0xaa (inlined)
 *               12b3 geo::Grid<int>::operator()+0xaa (/usr/bin/demo)
 *
 * A blank line can fall inside a sample, so only the next header ends one. The same frame lines
 * come again and again, and each distinct one is parsed once. */

#include <glib/gi18n.h>

#include "base/fireside-id-map.h"
#include "base/fireside-string-pool.h"
#include "formats/common/fireside-addresses.h"
#include "formats/common/fireside-frame-name.h"
#include "formats/common/fireside-perf-event.h"
#include "formats/fireside-format.h"
#include "formats/perf-script/fireside-perf-script-events.h"
#include "formats/perf-script/fireside-perf-script-layout.h"
#include "io/fireside-parallel.h"

/* JIT code keeps bringing new addresses, so the cache of lines starts afresh at this size. */
#define MAX_CACHE_SIZE (32 << 20)

/* What is known about one distinct frame line. */
typedef struct
{
  FiresidePerfFrame frame;
  gboolean is_frame;
  FiresideSpan text;
  guint32 next; /* the line that last came after this one */

  /* The line's functions, outermost first. An inlined frame can turn up in several modules, so they
   * hold only for functions_module. */
  const char *functions_module;
  guint32 first_function;
  guint32 n_functions;
  guint32 trace; /* of samples that end here; FIRESIDE_NONE until it is needed */
} Line;

typedef struct
{
  guint32 line;
  guint32 location;
  gboolean is_inlined;
} Frame;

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
  const FiresideContext *context;

  FiresideStringPool *line_texts;
  GArray *lines;
  GArray *line_functions;
  FiresideIdMap modules[2]; /* by the address of the path; the second has those with offsets */

  /* The fields below describe the sample being read. */
  gboolean has_header;
  FiresidePerfHeader header;
  gboolean has_frame_in_header;
  Frame *frames;
  gsize n_frames;
  gsize max_frames;
} Parser;

static void
forget_lines (Parser *parser)
{
  g_clear_pointer (&parser->line_texts, fireside_string_pool_free);
  parser->line_texts = fireside_string_pool_new ();
  g_array_set_size (parser->lines, 0);
  g_array_set_size (parser->line_functions, 0);
}

static gpointer
parser_new (FiresideBuilder *const *runs, gconstpointer data)
{
  const Shared *shared = data;
  Parser *parser = g_new0 (Parser, 1);

  parser->builder = runs[0];
  parser->layout = shared->layout;
  parser->context = shared->context;
  parser->events = fireside_perf_events_new (runs[0], shared->findings);
  parser->line_texts = fireside_string_pool_new ();
  parser->lines = g_array_new (FALSE, FALSE, sizeof (Line));
  parser->line_functions = g_array_new (FALSE, FALSE, sizeof (guint32));
  return parser;
}

static void
parser_free (gpointer data)
{
  Parser *parser = data;

  fireside_string_pool_free (parser->line_texts);
  fireside_perf_events_free (parser->events);
  g_array_unref (parser->lines);
  g_array_unref (parser->line_functions);
  fireside_id_map_clear (&parser->modules[0]);
  fireside_id_map_clear (&parser->modules[1]);
  g_free (parser->frames);
  g_free (parser);
}

static guint32
find_line (Parser *parser, FiresideSpan text)
{
  Line *lines = (Line *) (gpointer) parser->lines->data;
  Line *above = parser->n_frames > 0 ? &lines[parser->frames[parser->n_frames - 1].line] : NULL;
  guint32 id;

  /* A function is mostly called from where it was the last time, which spares the look-up. */
  if (above != NULL && fireside_span_equal (lines[above->next].text, text))
    return above->next;

  id = fireside_string_pool_add (parser->line_texts, text);
  if (above != NULL)
    above->next = id;

  if (G_UNLIKELY (id == parser->lines->len))
    {
      Line parsed = { .text = fireside_string_pool_get (parser->line_texts, id),
                      .next = id,
                      .trace = FIRESIDE_NONE };

      parsed.is_frame = fireside_perf_parse_frame (parsed.text, &parsed.frame);
      g_array_append_val (parser->lines, parsed);
    }
  return id;
}

static gboolean
read_frame (Parser *parser, FiresideSpan text)
{
  guint32 id = find_line (parser, text);
  const Line *line = &g_array_index (parser->lines, Line, id);

  if (!line->is_frame)
    return FALSE;

  if (parser->n_frames == parser->max_frames)
    {
      parser->max_frames = MAX (parser->max_frames * 2, 128);
      parser->frames = g_renew (Frame, parser->frames, parser->max_frames);
    }
  parser->frames[parser->n_frames++] = (Frame){ id, 0, line->frame.is_inlined };
  return TRUE;
}

static gboolean
read_source (Parser *parser, FiresideSpan text)
{
  gboolean is_inlined;
  FiresideSpan file;
  guint32 number;

  if (parser->n_frames == 0 || !fireside_perf_parse_source (text, &file, &number, &is_inlined))
    return FALSE;

  parser->frames[parser->n_frames - 1].location =
      fireside_builder_add_location (parser->builder, file, number);
  parser->frames[parser->n_frames - 1].is_inlined |= is_inlined;
  return TRUE;
}

static void
resolve_functions (Parser *parser, Line *line, FiresideSpan module)
{
  FiresideSpan rest = line->frame.symbol;
  const char *arrow;

  line->functions_module = module.data;
  line->trace = FIRESIDE_NONE;
  line->first_function = parser->line_functions->len;

  /* perf-map-agent joins inlined Java methods with arrows. Elsewhere it is C++'s operator. */
  do
    {
      FiresideFunctionInfo info = { .name = rest, .module = module };
      guint32 function;

      arrow = fireside_span_has_suffix (module, ".map") ? fireside_span_find (rest, "->") : NULL;
      if (arrow != NULL)
        {
          info.name = fireside_span_between (rest.data, arrow);
          rest = fireside_span_between (arrow + 2, fireside_span_end (rest));
        }

      info.kind = fireside_guess_kind (info.name, module);
      function = fireside_builder_add_function (parser->builder, &info);
      g_array_append_val (parser->line_functions, function);
    }
  while (arrow != NULL);

  line->n_functions = parser->line_functions->len - line->first_function;
}

static gboolean
has_call_chain (Parser *parser)
{
  return parser->n_frames > (parser->has_frame_in_header ? 1 : 0);
}

static guint32
mark_inlined (Parser *parser, const Frame *frame)
{
  return fireside_builder_inline_location (parser->builder, frame->location, FIRESIDE_NONE);
}

/* Without a call chain, a sample keeps only its innermost function. */
static guint32
get_stack (Parser *parser)
{
  FiresideStackTree *tree = fireside_builder_get_stacks (parser->builder);
  FiresideSpan module = FIRESIDE_NO_SPAN;
  gboolean has_chain = has_call_chain (parser);
  guint32 stack = FIRESIDE_ROOT;
  guint64 address = 0;

  for (gsize i = parser->n_frames; i-- > 0;)
    {
      const Frame *frame = &parser->frames[i];
      Line *line = &g_array_index (parser->lines, Line, frame->line);
      gboolean is_inlined =
          frame->is_inlined && line->frame.address == address && stack != FIRESIDE_ROOT;
      const guint32 *functions;

      /* An inlined frame names no module. It is in the module of the frame with the same address.
       * Without such a frame it is not inlined: perf also says so of a function whose symbol has
       * another name. */
      if (!is_inlined)
        module = line->frame.module;
      address = line->frame.address;

      if (line->functions_module != module.data)
        resolve_functions (parser, line, module);

      functions = &g_array_index (parser->line_functions, guint32, line->first_function);
      stack = fireside_stack_tree_push (
          tree, stack, functions[has_chain ? 0 : line->n_functions - 1],
          G_UNLIKELY (is_inlined) ? mark_inlined (parser, frame) : frame->location);
      for (guint32 n = 1; G_UNLIKELY (n < line->n_functions) && has_chain; n++)
        stack = fireside_stack_tree_push (tree, stack, functions[n], mark_inlined (parser, frame));
    }
  return stack;
}

static Line *
get_line (Parser *parser, gsize frame)
{
  return &g_array_index (parser->lines, Line, parser->frames[frame].line);
}

/* The path of @module must be the builder's own copy. */
static guint32
get_module (Parser *parser, FiresideModuleInfo module)
{
  FiresideIdMap *known = &parser->modules[module.type == FIRESIDE_MODULE_BY_SYMBOL];
  guint32 id = fireside_id_map_get (known, (guintptr) module.path.data);

  if (id == FIRESIDE_NONE)
    {
      id = fireside_add_named_module (parser->builder, parser->context, module);
      fireside_id_map_set (known, (guintptr) module.path.data, id);
    }
  return id;
}

/* Adds the site of the sample's innermost address. @stack ends in the functions there. */
static guint32
add_trace (Parser *parser, guint32 stack)
{
  const FiresideStack *stacks = fireside_builder_get_stacks (parser->builder)->stacks;
  FiresideSite site = { get_line (parser, 0)->frame.address, .n_frames = 1 };
  const FiresideFunction *function =
      fireside_builder_get_function (parser->builder, stacks[stack].function);
  FiresideModuleInfo module = { fireside_span (function->module) };
  g_autofree FiresideFrame *frames = NULL;
  const FiresidePerfFrame *host;
  guint64 offset;

  if (site.address == 0 || module.path.length == 0 || function->kind == FIRESIDE_KIND_JIT
      || get_line (parser, 0)->n_functions != 1)
    return FIRESIDE_ROOT;

  while (site.n_frames < parser->n_frames && parser->frames[site.n_frames - 1].is_inlined
         && get_line (parser, site.n_frames)->frame.address == site.address)
    site.n_frames++;
  frames = g_new (FiresideFrame, site.n_frames);
  for (guint32 i = site.n_frames; i-- > 0; stack = stacks[stack].parent)
    frames[i] = (FiresideFrame){ stacks[stack].function, stacks[stack].location };

  /* Depending on its version and options, perf prints an offset in the file or an address in the
   * process. The offset after the symbol holds for both. */
  host = &get_line (parser, site.n_frames - 1)->frame;
  if (fireside_perf_parse_offset (get_line (parser, site.n_frames - 1)->text, host, &offset))
    {
      module.type = FIRESIDE_MODULE_BY_SYMBOL;
      site.offset = (guint32) offset;
    }
  site.module = get_module (parser, module);
  return fireside_builder_add_leaf_trace (
      parser->builder, fireside_builder_add_site (parser->builder, site, frames));
}

static void
add_sample (Parser *parser)
{
  guint32 stack = get_stack (parser);
  Line *leaf = parser->n_frames > 0 ? get_line (parser, 0) : NULL;

  if (leaf != NULL && leaf->trace == FIRESIDE_NONE)
    leaf->trace = stack != FIRESIDE_ROOT && !parser->context->skips_addresses
                      ? add_trace (parser, stack)
                      : FIRESIDE_ROOT;
  fireside_perf_events_add_sample (parser->events, &parser->header, stack,
                                   leaf != NULL ? leaf->trace : FIRESIDE_ROOT,
                                   has_call_chain (parser));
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
  parser->has_frame_in_header = read_frame (parser, text);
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
  if (parser->has_header && parser->n_frames == 0)
    read_frame_in_header (parser);

  if (parser->has_header && (parser->n_frames > 0 || !needs_frames (parser)))
    add_sample (parser);

  parser->has_header = parser->has_frame_in_header = FALSE;
  parser->n_frames = 0;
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
    fireside_perf_events_add_record (parser->events, &header);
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
    return read_source (parser, line) || (parser->n_frames == 0 && read_header (parser, line))
           || (parser->has_header && read_frame (parser, line));

  if (read_header (parser, line))
    return TRUE;
  if (!parser->has_header)
    return fireside_span_has_prefix (line, "PERF_RECORD_");

  /* A source line can follow the frame in a header too. */
  if (parser->n_frames == 0 && fireside_span_has_suffix (parser->header.payload, ")")
      && fireside_span_has_prefix (line, "  ") && !fireside_span_has_suffix (line, ")"))
    read_frame_in_header (parser);
  return read_source (parser, line) || read_frame (parser, line);
}

/* Returns whether the text stops inside a line of a sample, which has then lost callers or part of
 * a name. */
static gboolean
ends_inside_sample (Parser *parser, FiresideSpan text)
{
  const Frame *last;

  if (!parser->has_header || fireside_span_has_suffix (text, "\n")
      || fireside_span_has_suffix (fireside_span_trim_end (text), "([unknown])"))
    return FALSE;

  if (parser->n_frames == 0)
    read_frame_in_header (parser);
  if (parser->n_frames == 0)
    return parser->layout.has_modules
           || (parser->layout.has_events && parser->header.event.length == 0);

  /* All that is left of the last line may be its indentation. */
  if (fireside_span_find (fireside_span_between (fireside_span_end (fireside_span_trim_end (text)),
                                                 fireside_span_end (text)),
                          "\n\t")
      != NULL)
    return TRUE;

  last = &parser->frames[parser->n_frames - 1];
  return parser->layout.has_modules && !last->is_inlined
         && g_array_index (parser->lines, Line, last->line).frame.module.length == 0;
}

static void
parse (gpointer data, FiresideBlock *block)
{
  Parser *parser = data;
  FiresideSpan text = block->unread;
  FiresideSpan line;

  if (fireside_string_pool_get_size (parser->line_texts) > MAX_CACHE_SIZE)
    forget_lines (parser);
  if (parser->layout.anchor == FIRESIDE_PERF_BY_BLANK_LINE)
    read_header (parser, FIRESIDE_NO_SPAN);

  while (fireside_block_next_line (block, &line))
    {
      if (line.length > 0 && line.data[0] == '\t' && parser->has_header
          && read_frame (parser, line))
        continue;
      if (!read_other_line (parser, line))
        fireside_block_skip_line (block);
    }

  if (ends_inside_sample (parser, text))
    {
      fireside_builder_note_cut (
          parser->builder, _ ("The file ends in the middle of a sample, which was left out."));
      parser->has_header = FALSE;
    }
  finish_sample (parser);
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
