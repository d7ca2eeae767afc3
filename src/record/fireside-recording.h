/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "record/fireside-profiler.h"
#include "record/fireside-program.h"

/* One run of a command under a profiler. It is run once, and used only on the thread whose
 * thread-default main context runs it. No process that it starts outlives it, or Fireside.
 *
 * The signal "output" (const char *text) gives what the program and the profiler print, in pieces
 * of valid UTF-8 that need not be whole lines. */
#define FIRESIDE_TYPE_RECORDING (fireside_recording_get_type ())
G_DECLARE_FINAL_TYPE (FiresideRecording, fireside_recording, FIRESIDE, RECORDING, GObject)

/* All but @argv may be left zero. The recording copies what it needs. */
typedef struct
{
  const char *const *argv;          /* see fireside_split_command() */
  const char *folder;               /* to run in; by default the current one */
  const char *const *environment;   /* NAME=VALUE, on top of Fireside's own */
  const FiresideProfiler *profiler; /* by default the one that suits @argv */
  GFile *output;                    /* by default a free name in @folder */
  gboolean overwrites;              /* or else an @output that exists is an error */
  gboolean shares_terminal; /* the program gets Fireside's three streams, and "output" is silent */
} FiresideRecordingOptions;

typedef struct
{
  GFile *file;
  int exit_status; /* the program's, or 128 plus the signal that ended it */
  gboolean was_stopped;
} FiresideRecordingResult;

FiresideRecording *fireside_recording_new (const FiresideRecordingOptions *options);

/* Cancelling kills the program and keeps nothing. */
void fireside_recording_run_async (FiresideRecording *self,
                                   GCancellable *cancellable,
                                   GAsyncReadyCallback callback,
                                   gpointer user_data);

/* Fails only if there is no recording. A program that failed or was stopped still has a result. */
FiresideRecordingResult *fireside_recording_run_finish (FiresideRecording *self,
                                                        GAsyncResult *result,
                                                        GError **error);

/* Interrupts the program and keeps what was recorded. A program that goes on is terminated after
 * some seconds, and then killed. */
void fireside_recording_stop (FiresideRecording *self);

/* Returns a file in @folder that does not exist yet, named after @argv. */
GFile *fireside_name_recording (GFile *folder,
                                const char *const *argv,
                                const FiresideProfiler *profiler);

/* Returns a sentence on how the program failed, or NULL if it succeeded or was stopped. */
char *fireside_recording_result_describe_failure (const FiresideRecordingResult *self);

void fireside_recording_result_free (FiresideRecordingResult *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideRecordingResult, fireside_recording_result_free)
