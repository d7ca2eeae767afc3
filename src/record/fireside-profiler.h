/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gio/gio.h>

/* What a profiler is asked to run. The recording owns it. */
typedef struct
{
  GStrv argv;    /* the command, with a script's interpreter put first */
  char *program; /* the absolute path of argv[0] */
  GStrv environment;
  char *scratch; /* a new folder, which is removed afterwards */
  char *output;  /* the file to write there */
} FiresideLaunch;

/* One way to record: a row of the table of profilers. Rows are static, and any thread may read
 * them. */
typedef struct
{
  const char *id;
  const char *title;  /* untranslated; see fireside_profiler_get_title() */
  const char *suffix; /* of a recording's name, with its dot */

  /*< private >*/
  /* The program that must be installed and its package, unless the command itself records. */
  const char *tool;
  const char *package;

  /* Whether this is the profiler for an interpreter of that name. */
  gboolean (*suits) (const char *name);
  char *(*find_obstacle) (void);

  /* Adds the whole command line to @words, and may change the launch's environment. */
  gboolean (*prepare) (FiresideLaunch *launch, GStrvBuilder *words, GError **error);

  /* Completes the output once the profiler has ended. It runs on a worker thread. */
  void (*finish) (const FiresideLaunch *launch);

  /* The profiler is the program's parent, and ends by itself when the program does. */
  gboolean is_parent;

  /* If set, the profiler's children without this variable are its helpers, which Stop spares. */
  const char *program_variable;

  /* If set, Stop first creates this file in the scratch folder, instead of sending SIGINT. */
  const char *stop_file;
} FiresideProfiler;

/* The table, which ends in NULL. */
const FiresideProfiler *const *fireside_profiler_get_all (void);

/* Returns NULL if there is no profiler @id. */
const FiresideProfiler *fireside_profiler_find (const char *id);

/* Returns the profiler that suits @argv when it is run in @folder, and never NULL. @argv may be
 * empty, and a NULL @folder is the current one. Nothing is run. */
const FiresideProfiler *fireside_profiler_guess (const char *const *argv, const char *folder);

const char *fireside_profiler_get_title (const FiresideProfiler *self);

/* Returns why @self cannot record on this machine, with the remedy, or NULL if it can. */
char *fireside_profiler_find_obstacle (const FiresideProfiler *self);

/* Returns why nothing at all can be recorded, as in a Flatpak, or NULL. */
char *fireside_find_recording_obstacle (void);

/* The rows. */
extern const FiresideProfiler fireside_perf_profiler;
extern const FiresideProfiler fireside_perf_waits_profiler;

extern const FiresideProfiler fireside_callgrind_profiler;
extern const FiresideProfiler fireside_heaptrack_profiler;
extern const FiresideProfiler fireside_cprofile_profiler;
extern const FiresideProfiler fireside_node_profiler;
extern const FiresideProfiler fireside_jfr_profiler;
