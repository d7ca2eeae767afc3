/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-builder.h"

/* Decides which function of a sum each function of its next member is. Two functions of one member
 * always stay apart. It belongs to one thread. */
typedef struct _FiresideSumFunctions FiresideSumFunctions;

/* New functions are added to @builder, which must outlive the result. */
FiresideSumFunctions *fireside_sum_functions_new (FiresideBuilder *builder, FiresideSumKind kind);
void fireside_sum_functions_free (FiresideSumFunctions *self);

/* Returns a new array with the builder's id for each function of @run. */
guint32 *fireside_sum_functions_add_run (FiresideSumFunctions *self, FiresideProfile *run);

/* Returns about how many bytes it takes to follow the functions. */
gsize fireside_sum_functions_get_size (FiresideSumFunctions *self);
