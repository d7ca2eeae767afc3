/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/fireside-stack-set.h"

/* Applies a transform to @stacks in place. @matches has a flag for each entry of the catalog. */
void fireside_transform_stacks (FiresideTransformKind kind,
                                const guint8 *matches,
                                FiresideStackSet *stacks);
