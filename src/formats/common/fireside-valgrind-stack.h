/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-builder.h"

/* Reads the stacks that Massif and DHAT print. Call these on the builder's thread. */

typedef struct
{
  FiresideFrame frame; /* its function is FIRESIDE_NONE if it is not the program's */
  guint64 address;
} FiresideValgrindFrame;

/* Adds the function of "0x1092CE: name (file:12)" or "0x1092CE: name (in /module)". */
FiresideValgrindFrame fireside_add_valgrind_frame (FiresideBuilder *builder, FiresideSpan text);

/* Returns the stack of @frames, an array of FiresideValgrindFrame with the leaf first. */
guint32 fireside_push_valgrind_frames (FiresideBuilder *builder, GArray *frames);
