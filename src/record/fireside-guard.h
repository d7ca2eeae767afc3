/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gio/gio.h>

/* A guard is a process between Fireside and a profiler. It adopts whatever the profiler leaves
 * behind, and kills all of it when the profiler ends, when Fireside dies, or on SIGTERM. It exits
 * with the profiler's status, or with 128 plus the signal that ended the profiler.
 *
 * If Fireside has died, the guard also removes any folder @scratch. Spawn from a thread that lives
 * as long as the guard should. */
GSubprocess *fireside_guard_spawn (GSubprocessLauncher *launcher,
                                   const char *const *argv,
                                   const char *scratch,
                                   GError **error);

/* Sends @signal_number to all processes below @guard. @spares_profiler leaves out the profiler, and
 * then a @program_variable leaves out those of its children that were started without it. */
void fireside_guard_signal (GSubprocess *guard,
                            int signal_number,
                            gboolean spares_profiler,
                            const char *program_variable);

/* Removes the folder @scratch and the files in it. */
void fireside_remove_scratch (const char *scratch);
