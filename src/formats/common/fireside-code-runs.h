/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "base/fireside-string-pool.h"

/* Tells apart the functions of one name in one binary, for a format that gives the address of each
 * frame but not the start of its function. Any thread may call. */

/* The texts are ids in one pool. */
typedef struct
{
  guint32 binary; /* any text that only this binary has */
  guint64 offset;
  guint32 name;
  guint32 file; /* of the frame's line, or FIRESIDE_NONE */
  guint32 variant;
  guint32 frame; /* the caller's own id for it */
} FiresidePlacedFrame;

/* Sorts @array, which holds FiresidePlacedFrame, and sets the file and the variant of each to
 * those of its function. */
void fireside_tell_code_runs_apart (GArray *array, FiresideStringPool *texts);
