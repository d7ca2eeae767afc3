/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-profile.h"

/* Judges whether a recording is good enough to draw conclusions from. Any thread may call. */

/* Returns the profile's own notes, and then a translated sentence for each doubt about @metric,
 * with the way to record that cures it. @looks_reversed, if given, is set to whether the stacks
 * seem to be leaf first. */
GStrv fireside_list_run_notes (FiresideProfile *profile,
                               const FiresideMetric *metric,
                               gboolean *looks_reversed);

/* Returns a note's @text without its digits, in which the same note differs from run to run. */
char *fireside_get_gist (const char *text);
