/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-span.h"

/* Undoes what happens to a text report on its way through terminals, Windows, mail and the web,
 * so that no reader has to. Lines keep their numbers. Any thread may call. */

/* Whether @head, the start of a file, has mail quoting or a Markdown code fence. */
gboolean fireside_tidy_is_quoted (FiresideSpan head);

/* Tidies the whole lines of @text from @start on: line ends become "\n", no-break spaces become
 * spaces, and terminal escape codes go. If @quoted, so do quote marks and fences. */
void fireside_tidy (GString *text, gsize start, gboolean quoted);
