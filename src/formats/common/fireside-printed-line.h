/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "io/fireside-input.h"

/* Helps to read tables whose columns are set apart by blanks and end in a name. It runs on the
 * reader's thread. */

/* Returns whether @line is exactly @words, however many blanks lie around them. */
gboolean fireside_line_is_words (FiresideSpan line, const char *words);

/* Returns whether some line of @head is exactly @words. */
gboolean fireside_head_has_words (const FiresideHead *head, const char *words);

/* Takes a word such as "4.5%" or "1e-05%" off @rest. Leaves @rest alone if there is none. */
gboolean fireside_take_percentage (FiresideSpan *rest, double *percent);

/* Adds a note if the current line, which ends in a name, has no newline. */
void fireside_doubt_last_name (FiresideInput *input, FiresideBuilder *builder);
