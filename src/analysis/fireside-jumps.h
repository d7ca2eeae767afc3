/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/fireside-instruction.h"

/* Works out the arrows and loops of a listing from its targets. Any thread may call. */

/* Sets the lane, loop_depth and is_target of each FiresideInstruction. Returns how many lanes are
 * in use. */
guint fireside_lay_out_jumps (GArray *instructions);
