/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "formats/saved/fireside-saved-schema.h"

/* Rids the texts of runs that are being saved of folders, hosts and command lines. What differed
 * still differs, and each function keeps its owner. It borrows the runs, and belongs to one
 * thread. */
typedef struct _FiresidePrivacy FiresidePrivacy;

/* @profiles are all the FiresideProfile that go into one file. */
FiresidePrivacy *fireside_privacy_new (GPtrArray *profiles);
void fireside_privacy_free (FiresidePrivacy *self);

/* These return new strings. The value of a fact is NULL if the fact is to be left out. */
char *fireside_privacy_get_text (FiresidePrivacy *self, const char *text, FiresideTextRole role);
char *fireside_privacy_get_name (FiresidePrivacy *self, const FiresideFunction *function);
char *fireside_privacy_get_fact (FiresideProfile *profile, const FiresideFact *fact);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresidePrivacy, fireside_privacy_free)
