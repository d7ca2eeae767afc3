/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "base/fireside-digest-map.h"
#include "io/fireside-input.h"

/* Turns the frame lines of a sample of `perf script` into a builder's stack and trace. It belongs
 * to the builder's thread. */
typedef struct _FiresidePerfStacks FiresidePerfStacks;

/* A line that fireside_perf_parse_frame() accepts, and what the source line under it says. */
typedef struct
{
  FiresideSpan text;
  guint32 location;
  gboolean is_inlined;

  /*< private >*/
  FiresideDigest digest;
} FiresidePerfFrameLine;

/* The frames of one sample, leaf first. They lie in one text, in that order. */
typedef struct
{
  FiresidePerfFrameLine *lines;
  gsize n_lines;
  gsize max_lines;
  const char *end; /* of the last frame, or of its source line */
  gboolean starts_in_header;

  guint32 stack;
  guint32 trace; /* of the innermost address */
} FiresidePerfChain;

static inline gboolean
fireside_perf_chain_has_calls (const FiresidePerfChain *chain)
{
  return chain->n_lines > (chain->starts_in_header ? 1 : 0);
}

/* @builder and @context must outlive the result. */
FiresidePerfStacks *fireside_perf_stacks_new (FiresideBuilder *builder,
                                              const FiresideContext *context);
void fireside_perf_stacks_free (FiresidePerfStacks *self);

/* Sets the stack and the trace of each of @chains, of which there are at most FIRESIDE_MAX_PATHS.
 */
void fireside_perf_stacks_read (FiresidePerfStacks *self,
                                FiresidePerfChain *chains,
                                guint n_chains);
