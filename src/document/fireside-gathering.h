/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "formats/fireside-loader.h"

/* Loads files as one of the ways in which several runs can be read. The window and the command line
 * both go through here. It blocks, and any thread may call. */

typedef enum
{
  FIRESIDE_READ_AUTOMATIC, /* as a trend from three runs on, and else as runs */
  FIRESIDE_READ_RUNS,      /* each for itself, to be compared */
  FIRESIDE_READ_TREND,
  FIRESIDE_READ_SUM,
} FiresideReading;

/* A zeroed struct gives the defaults. */
typedef struct
{
  FiresideLoadOptions load; /* without the list of what is skipped */
  FiresideReading reading;
  gboolean skips_unreadable;
  gboolean keeps_order; /* of a trend's files, which are otherwise sorted by name */
  gboolean reverses;
  gsize held_size;    /* the bytes of the runs that these are to be compared with */
  const char *metric; /* that all runs of a sum must have; NULL for the default */

  /* Of each file that goes into a sum, the last run is taken, or the one that this returns. A lone
   * file goes in with all its runs, unless it is to be kept as it is. */
  FiresideProfile *(*pick) (gpointer data, const char *path, GPtrArray *runs, GError **error);
  gpointer pick_data;
  gboolean keeps_lone_file;
  gboolean takes_one_of_each; /* the last run of each file only, also where there is no sum */
  gboolean keeps_saved_runs;  /* but all those of a saved file */

  /* The files of one process's threads make one run, unless they are to
   * be kept apart. Those of a job that is known by its folder always make one run, unless they are
   * all there is to a trend. */
  gboolean keeps_threads_apart;
} FiresideGathering;

/* Returns an array of FiresideProfile: one sum, or else the runs as they are. Those of each file
 * are followed by the next file's. Sentences on the files that were left out are notes of a sum,
 * and are otherwise added to @notes, which may be NULL. */
GPtrArray *fireside_gather (GPtrArray *files,
                            const FiresideGathering *how,
                            GPtrArray *notes,
                            GCancellable *cancellable,
                            GError **error);

/* Reads @runs, which are loaded already, as those of a lone file are. */
GPtrArray *fireside_gather_runs (GPtrArray *runs, const FiresideGathering *how, GError **error);
