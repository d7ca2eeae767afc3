/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "io/fireside-byte-stream.h"
#include "model/fireside-builder.h"

/* An input gives a reader the content of one file, and owns the builders of the runs that the
 * reader finds there. A reader takes either bytes or lines, not both. One thread may use it at a
 * time.
 *
 * Failure is sticky. After a read error, a cancellation or a limit the input simply ends, and the
 * loader reports that cause whatever the reader returns. So a reader loops until the end and checks
 * nothing. */
typedef struct _FiresideInput FiresideInput;

/* The start of a file, by which its format is recognised. */
typedef struct
{
  FiresideSpan bytes;
  FiresideSpan text;      /* the bytes, tidied as lines are, and NUL-terminated */
  gboolean is_everything; /* if not, the last line is probably cut */
} FiresideHead;

/* Returns whether some line of @head is exactly @words, however many blanks lie around them. */
gboolean fireside_head_has_words (const FiresideHead *head, const char *words);

/* Finds a document that may have been pasted under a title or a prompt. Returns the rest of @text
 * from the first of its top lines at which @is_start holds, or an empty span. */
FiresideSpan fireside_skip_preamble (FiresideSpan text, gboolean (*is_start) (FiresideSpan rest));

/* What a reader may need to know besides the content. */
typedef struct
{
  GCancellable *cancellable;
  guint n_threads;          /* how many threads a reader may keep busy */
  GFile *file;              /* where the content came from, or NULL */
  gint64 modified;          /* when the file last changed, in seconds since 1970; or 0 */
  const char *symfs;        /* a folder with the binaries of another machine, or NULL */
  gboolean skips_addresses; /* nobody will list instructions, so a reader need keep no sites */
} FiresideContext;

/* Takes ownership of @source. Whatever @context points to must outlive the input. */
FiresideInput *fireside_input_new (FiresideByteStream *source, const FiresideContext *context);

/* Skips to @start, which lies in the head's text, for a document that was pasted under a title or a
 * prompt. The bytes are from then on tidied as lines are. Returns the number of lines skipped. */
gint64 fireside_input_skip_to (FiresideInput *self, const char *start);

/* Returns an input for a file inside or beside that of @parent, or NULL if @stream cannot be
 * read. */
FiresideInput *fireside_input_new_nested (FiresideInput *parent, GInputStream *stream);
void fireside_input_free (FiresideInput *self);

const FiresideHead *fireside_input_get_head (FiresideInput *self);
FiresideByteStream *fireside_input_get_byte_stream (FiresideInput *self);

const FiresideContext *fireside_input_get_context (FiresideInput *self);

/* Starts another run and returns its builder, which the input owns. Past the limit on runs in one
 * file, the builder can still be used, but the input fails. */
FiresideBuilder *fireside_input_add_run (FiresideInput *self);

/* Allows any number of runs, for a reader that checks their memory itself. */
void fireside_input_lift_run_limit (FiresideInput *self);

/* Fills @buffer, and returns less than @size only at the end. */
gsize fireside_input_read (FiresideInput *self, void *buffer, gsize size);

/* Appends up to @size more bytes to @buffer, within the limit on memory. Returns whether it got
 * them all. A size that the file itself gives is safe, for the buffer grows only as bytes arrive.
 */
gboolean fireside_input_append (FiresideInput *self, GString *buffer, guint64 size);

/* Gives the next line, tidied (see fireside-tidy.h) and without its newline. It is valid until the
 * next call, and a NUL follows it. */
gboolean fireside_input_next_line (FiresideInput *self, FiresideSpan *line);

/* Returns the number of the current line, counting from 1. */
gint64 fireside_input_get_line_number (FiresideInput *self);

/* Returns whether the current line is the last, and has no newline. */
gboolean fireside_input_is_line_unfinished (FiresideInput *self);

/* Adds a note if the text ends in a figure with no newline after it, because a cut could have taken
 * digits off that figure. A reader whose lines end in a figure calls this after the last line. */
void fireside_input_doubt_last_figure (FiresideInput *self);

/* Adds a note to @builder if the current line, which ends in a name, has no newline. */
void fireside_input_doubt_last_name (FiresideInput *self, FiresideBuilder *builder);

/* Counts the current line as one that should have held figures but made no sense. A note later
 * reports such lines. */
void fireside_input_skip_line (FiresideInput *self);

/* Sets FIRESIDE_ERROR_INVALID, naming the current line if there is one, and returns FALSE. */
gboolean fireside_input_fail (FiresideInput *self, GError **error, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

/* Takes ownership of @error and ends the input with it, unless the input has failed already. */
void fireside_input_stop (FiresideInput *self, GError *error);

/* Ends the input if a reader's own tables, of @size bytes, exceed the memory limit. Returns FALSE
 * if the input has failed. */
gboolean fireside_input_may_hold (FiresideInput *self, gsize size);

/* The next two functions are for fireside-parallel.c. One thread may read lines while another
 * counts skipped ones. */

/* Appends a few hundred kB of whole, tidied lines to @text. Returns FALSE at the end. */
gboolean fireside_input_read_lines (FiresideInput *self, GString *text, GError **error);
void fireside_input_skip_lines (FiresideInput *self, gint64 first, gint64 count);

/* The remaining functions are for the loader. */

/* Fails if the input has failed, or if a builder has exceeded a limit. */
gboolean fireside_input_check (FiresideInput *self, GError **error);

/* Returns the FiresideProfile of each run. */
GPtrArray *fireside_input_finish (FiresideInput *self,
                                  const char *format,
                                  const char *file_name,
                                  GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideInput, fireside_input_free)
