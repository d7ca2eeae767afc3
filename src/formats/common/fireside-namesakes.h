/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-builder.h"

/* Tells apart the functions of one name that start on one line, as in minified JavaScript. Their
 * columns move with every edit, so they are numbered from left to right instead: that gives the
 * same variants in two runs, in whatever order the functions were sampled. Where a
 * format has no lines, the address at which a function starts serves as its column. */

typedef struct
{
  guint32 function; /* the builder's id for it without a variant; or FIRESIDE_NONE */
  gint64 column;    /* or any other number that rises along the line */
} FiresideFunctionStart;

/* Replaces the function in each of @starts, an array of FiresideFunctionStart that may hold
 * repeats, with its variant for that column. It runs on the builder's thread. */
void fireside_number_namesakes (FiresideBuilder *builder, GArray *starts);
