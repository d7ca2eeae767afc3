/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-profile.h"
#include "model/fireside-string-pool.h"

/* Decides which functions of several runs are the same one. Any thread may call. */

/* Appends a FiresideFunction to @entries for each matched function, and to @entries_of_runs an
 * array of the entry of each function of each profile. An entry has its matched name, which @names
 * keeps, and otherwise describes the function in the last run that has it. Returns how many entries
 * were matched although their module differs. */
guint fireside_match_functions (GPtrArray *profiles,
                                FiresideStringPool *names,
                                GArray *entries,
                                GPtrArray *entries_of_runs);
