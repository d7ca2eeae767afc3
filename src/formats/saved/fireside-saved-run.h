/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "io/fireside-cursor.h"
#include "io/fireside-input.h"

/* Adds the run whose sections are next in @body to @input, on the loader's thread. It fails the
 * cursor if they break any rule that holds for a profile. @investigation may be NULL. */
void fireside_saved_read_run (FiresideInput *input, FiresideCursor *body, GBytes *investigation);
