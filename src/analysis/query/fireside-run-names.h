/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-profile.h"

/* Returns short names that tell runs apart: "before" and "after" for "wordfreq-before.perf" and
 * "wordfreq-after.perf", and numbers for runs that are called the same. @profiles is an array of
 * FiresideProfile. Any thread may call. */
GStrv fireside_name_runs (GPtrArray *profiles);

/* Does the same for @texts, an array of strings. Only the names of files are shortened. */
GStrv fireside_tell_names_apart (GPtrArray *texts, gboolean are_file_names);
