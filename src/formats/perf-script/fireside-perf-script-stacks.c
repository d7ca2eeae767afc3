/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The outer frames of a sample have mostly been seen before, and their stack is found without
 * parsing them. From the root on, the frames are cut into *strides* of a few lines. A map from the
 * digest of all text up to the end of a stride gives the stack there, and the longest known one
 * wins. Only the frames further in are pushed one by one, and most distinct lines are parsed once.
 */

#include "formats/perf-script/fireside-perf-script-stacks.h"

#include "base/fireside-digest-map.h"
#include "base/fireside-id-map.h"
#include "formats/common/fireside-addresses.h"
#include "formats/common/fireside-frame-name.h"
#include "formats/perf-script/fireside-perf-script-line.h"

#define STRIDE_LINES 4
#define MAX_STRIDES 64

/* JIT code keeps bringing new addresses, so the maps of strides and lines start afresh at this
 * size. */
#define MAX_KNOWN 1000000

typedef struct
{
  FiresideSpan text;
  FiresideDigest digest; /* of all text from the root up to here */
} Stride;

struct _FiresidePerfStacks
{
  FiresideBuilder *builder;
  FiresideStackTree *tree;
  const FiresideContext *context;

  Stride latest[MAX_STRIDES]; /* of the sample before, whose digests are used again */
  gsize n_latest;

  FiresideDigestMap strides;
  FiresideDigestMap lines;     /* the function of each line that has only one, and is not inlined */
  FiresideDigestMap functions; /* by the module and the name */
  FiresideDigestMap traces;    /* by the innermost line */
  FiresideIdMap modules[2];    /* by the address of the path; the second has those with offsets */
  GArray *site_frames;
};

FiresidePerfStacks *
fireside_perf_stacks_new (FiresideBuilder *builder, const FiresideContext *context)
{
  FiresidePerfStacks *self = g_new0 (FiresidePerfStacks, 1);

  self->builder = builder;
  self->tree = fireside_builder_get_stacks (builder);
  self->context = context;
  fireside_digest_map_init (&self->strides);
  fireside_digest_map_init (&self->lines);
  fireside_digest_map_init (&self->functions);
  fireside_digest_map_init (&self->traces);
  self->site_frames = g_array_new (FALSE, FALSE, sizeof (FiresideFrame));
  return self;
}

void
fireside_perf_stacks_free (FiresidePerfStacks *self)
{
  fireside_digest_map_clear (&self->strides);
  fireside_digest_map_clear (&self->lines);
  fireside_digest_map_clear (&self->functions);
  fireside_digest_map_clear (&self->traces);
  fireside_id_map_clear (&self->modules[0]);
  fireside_id_map_clear (&self->modules[1]);
  g_array_unref (self->site_frames);
  g_free (self);
}

static void
limit_size (FiresideDigestMap *map)
{
  if (map->n_used <= MAX_KNOWN)
    return;
  fireside_digest_map_clear (map);
  fireside_digest_map_init (map);
}

void
fireside_perf_stacks_begin_block (FiresidePerfStacks *self)
{
  self->n_latest = 0;
  limit_size (&self->strides);
  limit_size (&self->lines);
}

static FiresidePerfFrame
parse_line (const FiresidePerfChain *chain, gsize i)
{
  FiresidePerfFrame frame;

  fireside_perf_parse_frame (chain->lines[i].text, &frame);
  frame.is_inlined |= chain->lines[i].is_inlined;
  return frame;
}

/* Returns whether @frame, which is line @i, is inlined into the next. perf also calls a function
 * inlined whose symbol has another name, but then no frame with the same address follows. */
static gboolean
is_inlined (const FiresidePerfChain *chain, gsize i, const FiresidePerfFrame *frame)
{
  return frame->is_inlined && i + 1 < chain->n_lines
         && parse_line (chain, i + 1).address == frame->address;
}

static const FiresideFunction *
get_innermost (FiresidePerfStacks *self, guint32 stack)
{
  return fireside_builder_get_function (self->builder, self->tree->stacks[stack].function);
}

static guint32
get_function (FiresidePerfStacks *self, FiresideSpan name, FiresideSpan module)
{
  FiresideDigest digest = fireside_digest (fireside_digest ((FiresideDigest){ 0 }, module), name);
  guint32 function;

  if (!fireside_digest_map_find (&self->functions, digest, &function))
    {
      FiresideFunctionInfo info = { name, module, .kind = fireside_guess_kind (name, module) };

      function = fireside_builder_add_function (self->builder, &info);
      fireside_digest_map_add (&self->functions, digest, function);
    }
  return function;
}

/* perf-map-agent joins inlined Java methods with arrows. Elsewhere it is C++'s operator. */
static const char *
find_arrow (FiresideSpan symbol, FiresideSpan module)
{
  return fireside_span_has_suffix (module, ".map") ? fireside_span_find (symbol, "->") : NULL;
}

/* Pushes the functions of line @i. Without a call chain, a sample keeps only the innermost. */
static guint32
push_new_line (FiresidePerfStacks *self, guint32 stack, const FiresidePerfChain *chain, gsize i)
{
  FiresidePerfFrame frame = parse_line (chain, i);
  guint32 location = chain->lines[i].location;
  gboolean is_plain = !frame.is_inlined;
  const char *arrow;
  guint32 function;

  /* An inlined frame names no module. It is in that of the frame that holds it. */
  if (is_inlined (chain, i, &frame))
    {
      frame.module = fireside_span (get_innermost (self, stack)->module);
      location = fireside_builder_inline_location (self->builder, location, FIRESIDE_NONE);
    }

  while ((arrow = find_arrow (frame.symbol, frame.module)) != NULL)
    {
      is_plain = FALSE;
      function =
          get_function (self, fireside_span_between (frame.symbol.data, arrow), frame.module);

      frame.symbol = fireside_span_between (arrow + 2, fireside_span_end (frame.symbol));
      if (!fireside_perf_chain_has_calls (chain))
        continue;
      stack = fireside_stack_tree_push (self->tree, stack, function, location);
      location =
          fireside_builder_inline_location (self->builder, chain->lines[i].location, FIRESIDE_NONE);
    }

  function = get_function (self, frame.symbol, frame.module);
  if (is_plain)
    fireside_digest_map_add (&self->lines, chain->lines[i].digest, function);
  return fireside_stack_tree_push (self->tree, stack, function, location);
}

static guint32
push_line (FiresidePerfStacks *self, guint32 stack, const FiresidePerfChain *chain, gsize i)
{
  const FiresidePerfFrameLine *line = &chain->lines[i];
  guint32 function;

  if (line->is_inlined || !fireside_digest_map_find (&self->lines, line->digest, &function))
    return push_new_line (self, stack, chain, i);
  return fireside_stack_tree_push (self->tree, stack, function, line->location);
}

/* The innermost line is in no stride, since its address keeps changing. */
static void
cut_strides (FiresidePerfStacks *self, const FiresidePerfChain *chain)
{
  gsize n_strides = MIN ((chain->n_lines - 1) / STRIDE_LINES, MAX_STRIDES);
  FiresideDigest digest = { 0 };
  const char *end = chain->end;

  for (gsize n = 0; n < n_strides; n++)
    {
      FiresideSpan text = fireside_span_between (
          chain->lines[chain->n_lines - (n + 1) * STRIDE_LINES].text.data, end);

      if (n >= self->n_latest || !fireside_span_equal (text, self->latest[n].text))
        {
          self->latest[n] = (Stride){ text, fireside_digest (digest, text) };
          self->n_latest = n + 1;
          fireside_digest_map_prefetch (&self->strides, self->latest[n].digest);
        }
      digest = self->latest[n].digest;
      end = text.data;
    }
  self->n_latest = n_strides;
}

static void
digest_lines (FiresidePerfStacks *self, FiresidePerfChain *chain, gsize first, gsize end)
{
  for (gsize i = first; i < end; i++)
    {
      chain->lines[i].digest = fireside_digest ((FiresideDigest){ 0 }, chain->lines[i].text);
      fireside_digest_map_prefetch (&self->lines, chain->lines[i].digest);
    }
}

static guint32
get_stack (FiresidePerfStacks *self, FiresidePerfChain *chain)
{
  guint32 stack = FIRESIDE_ROOT;
  gsize known, n_loose;

  /* The lines outside all strides are digested while the strides' slots are being fetched. */
  cut_strides (self, chain);
  known = self->n_latest;
  n_loose = chain->n_lines - known * STRIDE_LINES;
  digest_lines (self, chain, 0, n_loose);
  fireside_digest_map_prefetch (&self->traces, chain->lines[0].digest);

  while (known > 0
         && !fireside_digest_map_find (&self->strides, self->latest[known - 1].digest, &stack))
    known--;
  __builtin_prefetch (&self->tree->stacks[stack]);
  digest_lines (self, chain, n_loose, chain->n_lines - known * STRIDE_LINES);

  for (gsize i = chain->n_lines - known * STRIDE_LINES; i-- > 0;)
    {
      stack = push_line (self, stack, chain, i);
      if (known < self->n_latest && chain->n_lines - i == (known + 1) * STRIDE_LINES)
        fireside_digest_map_add (&self->strides, self->latest[known++].digest, stack);
    }
  return stack;
}

/* The path of @module must be the builder's own copy. */
static guint32
get_module (FiresidePerfStacks *self, FiresideModuleInfo module)
{
  FiresideIdMap *known = &self->modules[module.type == FIRESIDE_MODULE_BY_SYMBOL];
  guint32 id = fireside_id_map_get (known, (guintptr) module.path.data);

  if (id == FIRESIDE_NONE)
    {
      id = fireside_add_named_module (self->builder, self->context, module);
      fireside_id_map_set (known, (guintptr) module.path.data, id);
    }
  return id;
}

/* Adds the site of the sample's innermost address. @stack ends in the functions there. */
static guint32
add_trace (FiresidePerfStacks *self, const FiresidePerfChain *chain, guint32 stack)
{
  const FiresideStack *stacks = self->tree->stacks;
  const FiresideFunction *function = get_innermost (self, stack);
  FiresideModuleInfo module = { fireside_span (function->module) };
  FiresidePerfFrame host = parse_line (chain, 0);
  FiresideSite site = { host.address, .n_frames = 1 };
  FiresideFrame *frames;
  guint64 offset;

  if (site.address == 0 || module.path.length == 0 || function->kind == FIRESIDE_KIND_JIT
      || find_arrow (host.symbol, module.path) != NULL)
    return FIRESIDE_ROOT;

  while (is_inlined (chain, site.n_frames - 1, &host))
    host = parse_line (chain, site.n_frames++);
  frames = (FiresideFrame *) (gpointer) g_array_set_size (self->site_frames, site.n_frames)->data;
  for (guint32 i = site.n_frames; i-- > 0; stack = stacks[stack].parent)
    frames[i] = (FiresideFrame){ stacks[stack].function, stacks[stack].location };

  /* Depending on its version and options, perf prints an offset in the file or an address in the
   * process. The offset after the symbol holds for both. */
  if (fireside_perf_parse_offset (chain->lines[site.n_frames - 1].text, &host, &offset))
    {
      module.type = FIRESIDE_MODULE_BY_SYMBOL;
      site.offset = (guint32) offset;
    }
  site.module = get_module (self, module);
  return fireside_builder_add_leaf_trace (self->builder,
                                          fireside_builder_add_site (self->builder, site, frames));
}

guint32
fireside_perf_stacks_read (FiresidePerfStacks *self, FiresidePerfChain *chain, guint32 *trace)
{
  FiresideDigest leaf;
  guint32 stack;

  *trace = FIRESIDE_ROOT;
  if (chain->n_lines == 0)
    return FIRESIDE_ROOT;

  stack = get_stack (self, chain);
  if (self->context->skips_addresses)
    return stack;

  /* The same inlined line can turn up in several modules, which its function tells apart. */
  leaf = chain->lines[0].digest;
  leaf.high ^= self->tree->stacks[stack].function;
  if (!fireside_digest_map_find (&self->traces, leaf, trace)
      && (*trace = add_trace (self, chain, stack)) != FIRESIDE_ROOT)
    fireside_digest_map_add (&self->traces, leaf, *trace);
  return stack;
}
