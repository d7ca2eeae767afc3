/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "base/fireside-cost.h"

/* One row of a listing of instructions; see fireside-instructions.h. */

/* The most arrows that run side by side. */
#define FIRESIDE_MAX_LANES 8

typedef struct
{
  guint64 address;  /* as objdump prints it; without the binary, as it was recorded */
  const char *text; /* or NULL */
  FiresideCost self;
  FiresideCost total; /* with the calls made from it, once per stack; may be unknown */

  const char *file;         /* of the innermost code; or NULL */
  guint32 line;             /* or 0 */
  const char *inlined_from; /* the innermost function, if that is not the part's; else NULL */

  /* Whether it is code of the chosen function, or inlined into that. If so, the other two say which
   * of that function's lines led to it, where that is known. */
  gboolean is_own;
  const char *own_file;
  guint32 own_line;

  guint32 target; /* the index of the instruction that it jumps to, or FIRESIDE_NONE */
  guint32 lane;   /* of the jump's arrow, 0 being nearest to the text; FIRESIDE_NONE without room */
  guint32 loop_depth;
  gboolean is_target;
} FiresideInstruction;
