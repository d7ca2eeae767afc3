/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "record/fireside-recording.h"

/* What the user typed in order to record. It is a plain value, and no text in it is NULL. */
typedef struct
{
  char *command;
  char *folder;
  char *environment;                /* NAME=VALUE words, quoted as in a shell */
  char *build;                      /* a shell command to run first, or empty */
  const FiresideProfiler *profiler; /* NULL for the one that suits the command */
} FiresideRecordForm;

FiresideRecordForm *fireside_record_form_copy (const FiresideRecordForm *self);
void fireside_record_form_free (FiresideRecordForm *self);

/* Returns the absolute path of the folder, in which "~" is the home folder. */
char *fireside_record_form_dup_folder (const FiresideRecordForm *self);

/* Returns the NAME=VALUE words, or NULL if the text is something else. */
GStrv fireside_record_form_parse_environment (const FiresideRecordForm *self, GError **error);

/* Returns the chosen profiler, or else the one that suits the command. */
const FiresideProfiler *fireside_record_form_get_profiler (const FiresideRecordForm *self);

/* Returns a recording that will write a new file in the folder of recordings. */
FiresideRecording *fireside_record_form_make_recording (const FiresideRecordForm *self,
                                                        GError **error);

/* Returns the folder in which the window keeps its recordings, and creates it if need be. */
GFile *fireside_make_recordings_folder (GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideRecordForm, fireside_record_form_free)
