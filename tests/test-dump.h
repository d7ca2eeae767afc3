/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-profile.h"

/* Returns all that @profile holds, as text to compare with that of another. Unless it is
 * @with_private, what could hold a folder or a command line is left out. */
char *test_dump_profile (FiresideProfile *profile, gboolean with_private);
