/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "formats/saved/fireside-saved-schema.h"
#include "io/fireside-cursor.h"
#include "io/fireside-input.h"

/* Decodes the sections of one run in a .fireside file. Every id that it gives is within its table,
 * and every text belongs to the builder's profile. Failure is sticky: it fails the cursor, after
 * which all tables are empty. It is a plain value, for the loader's thread. */
typedef struct
{
  FiresideInput *input;
  FiresideBuilder *builder;
  FiresideCursor *body;
  GPtrArray *texts;
  guint32 n_ids[FIRESIDE_SAVED_N_TABLES];
} FiresideSavedTables;

/* Returns the tag of the next section, or no span at the end. Sections that a reader may ignore are
 * passed over, unless they have the tag @wanted. */
FiresideSpan fireside_saved_peek_section (FiresideCursor *body, const char *wanted);

/* Returns the content of the next section, which must have @tag. */
FiresideCursor fireside_saved_take_section (FiresideCursor *body, const char *tag);

/* Starts a run of @input, and reads its texts. */
FiresideSavedTables fireside_saved_tables_begin (FiresideInput *input, FiresideCursor *body);
void fireside_saved_tables_clear (FiresideSavedTables *self);

/* Appends the rows of the next section to @rows. Fields that are not stored are zero. */
void fireside_saved_tables_append (FiresideSavedTables *self,
                                   FiresideSavedTable table,
                                   GArray *rows);

/* Returns those rows in a new array. */
GArray *fireside_saved_tables_read (FiresideSavedTables *self, FiresideSavedTable table);

/* Fails unless @condition holds. Returns whether all is still well. */
static inline gboolean
fireside_saved_tables_require (FiresideSavedTables *self, gboolean condition)
{
  if (!condition)
    fireside_cursor_fail (self->body);
  return !self->body->failed;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FiresideSavedTables, fireside_saved_tables_clear)
