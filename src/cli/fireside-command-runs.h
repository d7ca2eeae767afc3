/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "cli/fireside-command.h"

/* Gives @command its list of runs, which are @profiles with the names and sides of its query. */
void fireside_command_list_runs (FiresideCommand *command, GPtrArray *profiles);

/* If the runs of @command are those of one saved file, this takes up its investigation, and
 * replaces @profiles with those that it shows: at least @min_runs if it has them, and with
 * @wants_one just one. */
void fireside_command_resume (FiresideCommand *command,
                              guint min_runs,
                              gboolean wants_one,
                              GPtrArray *profiles);
