/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gio/gio.h>

/* The end of what a program has printed, as plain text of a bounded size. A carriage return starts
 * its line anew, and a terminal's escape sequences are left out. It belongs to one thread. */
typedef struct _FiresideOutputTail FiresideOutputTail;

#define FIRESIDE_OUTPUT_TAIL_SIZE 32768

FiresideOutputTail *fireside_output_tail_new (void);
void fireside_output_tail_free (FiresideOutputTail *self);

/* The bytes may end anywhere, even within a character. */
void fireside_output_tail_add (FiresideOutputTail *self, const char *bytes, gsize length);

/* Returns UTF-8, which starts with an ellipsis if earlier output was dropped. */
char *fireside_output_tail_dup_text (FiresideOutputTail *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideOutputTail, fireside_output_tail_free)
