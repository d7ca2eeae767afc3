/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-profile.h"

/* Decides which source files of several runs are the same one, although each build may lie in
 * another folder. Two files of one run are never the same. A matcher belongs to one thread. */
typedef struct _FiresideFileMatcher FiresideFileMatcher;

FiresideFileMatcher *fireside_file_matcher_new (void);
void fireside_file_matcher_free (FiresideFileMatcher *self);

/* Pairs the files of @profile with those of the runs before it. */
void fireside_file_matcher_add_run (FiresideFileMatcher *self, FiresideProfile *profile);

/* Returns the number that the file of a function of the latest run has in all runs. */
guint32 fireside_file_matcher_get (FiresideFileMatcher *self, const FiresideFunction *function);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideFileMatcher, fireside_file_matcher_free)
