/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The outer frames of a sample have mostly been seen before, and their stack is found without
 * parsing them. From the root on, the frames are cut into *strides* of a few lines. A map from the
 * digest of all text up to the end of a stride gives the stack there, and the longest known one
 * wins. Only the frames further in are pushed one by one, and most functions are parsed once.
 *
 * The remaining time goes on cache misses. So the work is done in passes over a batch of samples,
 * each of which prefetches what the next one needs. */

#include "formats/perf-script/fireside-perf-script-stacks.h"

#include "base/fireside-digest-map.h"
#include "base/fireside-id-map.h"
#include "formats/common/fireside-addresses.h"
#include "formats/common/fireside-frame-name.h"
#include "formats/perf-script/fireside-perf-script-line.h"

#define STRIDE_LINES 5
#define MAX_STRIDES 64
#define MAX_FRAMES_AHEAD 32

/* JIT code keeps bringing new addresses, so the maps of strides and lines start afresh at this
 * size. */
#define MAX_KNOWN 1000000

typedef struct
{
  FiresideSpan text;
  FiresideDigest digest; /* of all text from the root up to here */
} Stride;

/* What the passes have found out about one chain. */
typedef struct
{
  Stride strides[MAX_STRIDES];
  gsize n_strides;
  gsize n_known; /* the strides that are in the map by the time that the chain is pushed */
  FiresideFrame frames[MAX_FRAMES_AHEAD]; /* those that follow, as far as they are known */
  FiresideDigest leaf;                    /* of the whole innermost line */
} Plan;

struct _FiresidePerfStacks
{
  FiresideBuilder *builder;
  FiresideStackTree *tree;
  const FiresideContext *context;

  Plan plans[FIRESIDE_MAX_PATHS];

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
  const char *tip = symbol.data, *end = fireside_span_end (symbol);

  if (symbol.length == 0 || !fireside_span_has_suffix (module, ".map"))
    return NULL;

  while ((tip = memchr (tip + 1, '>', (gsize) (end - tip - 1))) != NULL)
    if (tip[-1] == '-')
      return tip - 1;
  return NULL;
}

/* Returns the "+0x1f" that seems to follow the symbol in @text, or the empty span at its end. */
static FiresideSpan
guess_offset (FiresideSpan text)
{
  const char *end = fireside_span_end (text);
  const char *plus = memrchr (text.data, '+', text.length), *stop;

  if (plus == NULL || !fireside_span_has_prefix (fireside_span_between (plus, end), "+0x"))
    return (FiresideSpan){ end, 0 };

  for (stop = plus + 3; stop < MIN (end, plus + 3 + 16) && g_ascii_isxdigit (*stop);)
    stop++;
  return stop > plus + 3 ? fireside_span_between (plus, stop) : (FiresideSpan){ end, 0 };
}

/* Leaves out the address and the offset, so that all lines of a function have one digest. */
static FiresideDigest
digest_line (FiresideSpan text)
{
  FiresideDigest digest = { 0 };
  FiresideSpan offset;

  if (!fireside_perf_has_usual_address (text))
    return fireside_digest (digest, text);

  offset = guess_offset (text);
  digest.low = offset.length > 0;
  digest = fireside_digest (
      digest, fireside_span_between (text.data + FIRESIDE_PERF_ADDRESS_LENGTH, offset.data));
  return fireside_digest (
      digest, fireside_span_between (fireside_span_end (offset), fireside_span_end (text)));
}

/* Returns whether all lines with the digest of @text have the symbol and module of @frame. */
static gboolean
is_digest_enough (FiresideSpan text, const FiresidePerfFrame *frame)
{
  FiresideSpan offset = guess_offset (text);

  return offset.length == 0 || offset.data == fireside_span_end (frame->symbol);
}

/* Pushes the functions of line @i. Without a call chain, a sample keeps only the innermost. */
static guint32
push_new_line (FiresidePerfStacks *self, guint32 stack, const FiresidePerfChain *chain, gsize i)
{
  FiresidePerfFrame frame = parse_line (chain, i);
  guint32 location = chain->lines[i].location;
  gboolean is_plain = !frame.is_inlined && is_digest_enough (chain->lines[i].text, &frame);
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

/* The innermost line is in no stride, since its address keeps changing. Strides that the sample
 * @before has too need no new digest, and will be known. */
static void
cut_strides (FiresidePerfStacks *self,
             const FiresidePerfChain *chain,
             Plan *plan,
             const Plan *before)
{
  FiresideDigest digest = { 0 };
  const char *end = chain->end;

  plan->n_strides = MIN ((MAX (chain->n_lines, 1) - 1) / STRIDE_LINES, MAX_STRIDES);
  plan->n_known = 0;
  for (gsize n = 0; n < plan->n_strides; n++)
    {
      FiresideSpan text = fireside_span_between (
          chain->lines[chain->n_lines - (n + 1) * STRIDE_LINES].text.data, end);

      if (plan->n_known == n && before != NULL && n < before->n_strides
          && fireside_span_equal (text, before->strides[n].text))
        {
          digest = before->strides[plan->n_known++].digest;
        }
      else
        {
          digest = fireside_digest (digest, text);
          fireside_digest_map_prefetch (&self->strides, digest);
        }
      plan->strides[n] = (Stride){ text, digest };
      end = text.data;
    }
}

/* Returns how many lines lie further in than the known strides. */
static gsize
count_unknown_lines (const FiresidePerfChain *chain, const Plan *plan)
{
  return chain->n_lines - plan->n_known * STRIDE_LINES;
}

/* Returns the stack at the end of the known strides, or FIRESIDE_NONE if an earlier sample of the
 * batch has yet to push it. */
static guint32
get_known_stack (FiresidePerfStacks *self, const Plan *plan)
{
  guint32 stack = plan->n_known > 0 ? FIRESIDE_NONE : FIRESIDE_ROOT;

  if (plan->n_known > 0)
    fireside_digest_map_find (&self->strides, plan->strides[plan->n_known - 1].digest, &stack);
  return stack;
}

static void
digest_unknown_lines (FiresidePerfStacks *self, FiresidePerfChain *chain, Plan *plan)
{
  guint32 stack;

  for (gsize n = plan->n_strides; n > plan->n_known; n--)
    if (fireside_digest_map_find (&self->strides, plan->strides[n - 1].digest, &stack))
      {
        __builtin_prefetch (&self->tree->stacks[stack]);
        plan->n_known = n;
      }

  for (gsize i = count_unknown_lines (chain, plan); i-- > 0;)
    {
      chain->lines[i].digest = digest_line (chain->lines[i].text);
      fireside_digest_map_prefetch (&self->lines, chain->lines[i].digest);
    }

  if (chain->n_lines > 0 && !self->context->skips_addresses)
    {
      plan->leaf = fireside_digest ((FiresideDigest){ 0 }, chain->lines[0].text);
      fireside_digest_map_prefetch (&self->traces, plan->leaf);
    }
}

/* Returns where the chain will lead in the tree, as far as that can be told without parsing. */
static FiresidePath
foresee_path (FiresidePerfStacks *self, const FiresidePerfChain *chain, Plan *plan)
{
  guint32 stack = get_known_stack (self, plan);
  gsize i = stack != FIRESIDE_NONE && chain->n_lines > 1 ? count_unknown_lines (chain, plan) : 0;
  FiresideFrame *frame = plan->frames;

  while (i-- > 0 && frame < plan->frames + MAX_FRAMES_AHEAD
         && fireside_digest_map_find (&self->lines, chain->lines[i].digest, &frame->function))
    frame++->location = chain->lines[i].location;
  return (FiresidePath){ stack, plan->frames, frame };
}

static guint32
push_chain (FiresidePerfStacks *self, const FiresidePerfChain *chain, Plan *plan)
{
  guint32 stack = get_known_stack (self, plan);

  for (gsize i = count_unknown_lines (chain, plan); i-- > 0;)
    {
      stack = push_line (self, stack, chain, i);
      if (plan->n_known < plan->n_strides && i + STRIDE_LINES == count_unknown_lines (chain, plan))
        fireside_digest_map_add (&self->strides, plan->strides[plan->n_known++].digest, stack);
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

static guint32
get_trace (FiresidePerfStacks *self, const FiresidePerfChain *chain, FiresideDigest leaf)
{
  guint32 trace;

  if (chain->n_lines == 0 || self->context->skips_addresses)
    return FIRESIDE_ROOT;

  /* The same inlined line can turn up in several modules, which its function tells apart. */
  leaf.high ^= self->tree->stacks[chain->stack].function;
  if (!fireside_digest_map_find (&self->traces, leaf, &trace)
      && (trace = add_trace (self, chain, chain->stack)) != FIRESIDE_ROOT)
    fireside_digest_map_add (&self->traces, leaf, trace);
  return trace;
}

void
fireside_perf_stacks_read (FiresidePerfStacks *self, FiresidePerfChain *chains, guint n_chains)
{
  FiresidePath paths[FIRESIDE_MAX_PATHS];
  Plan *plans = self->plans;

  limit_size (&self->strides);
  limit_size (&self->lines);

  for (guint i = 0; i < n_chains; i++)
    cut_strides (self, &chains[i], &plans[i], i > 0 ? &plans[i - 1] : NULL);
  for (guint i = 0; i < n_chains; i++)
    digest_unknown_lines (self, &chains[i], &plans[i]);
  for (guint i = 0; i < n_chains; i++)
    paths[i] = foresee_path (self, &chains[i], &plans[i]);
  fireside_stack_tree_follow (self->tree, paths, n_chains);

  for (guint i = 0; i < n_chains; i++)
    {
      chains[i].stack = push_chain (self, &chains[i], &plans[i]);
      chains[i].trace = get_trace (self, &chains[i], plans[i].leaf);
    }
}
