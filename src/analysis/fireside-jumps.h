/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/fireside-instruction.h"

/* Works out the arrows and loops of a listing from its targets. Any thread may call. */

/* A jump between a function and its cold part. It can close a loop, but gets no arrow. */
typedef struct
{
  guint32 from;
  guint32 to;
} FiresideFarJump;

/* Sets the lane, loop_depth and is_target of each FiresideInstruction. Returns how many lanes are
 * in use. */
guint fireside_lay_out_jumps (GArray *instructions, const GArray *far_jumps);
