/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "document/fireside-document.h"

/* The queries, zooms and selections that a document has been through, to walk back and forth in.
 * Moves that follow each other closely, such as those of one gesture, are one step. It has the
 * boolean properties "can-go-back" and "can-go-forward". Main thread only. */

#define FIRESIDE_TYPE_HISTORY (fireside_history_get_type ())
G_DECLARE_FINAL_TYPE (FiresideHistory, fireside_history, FIRESIDE, HISTORY, GObject)

FiresideHistory *fireside_history_new (FiresideDocument *document);

/* @step is -1 or 1. At either end, nothing happens. */
void fireside_history_go (FiresideHistory *self, int step);
