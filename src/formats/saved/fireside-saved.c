/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the .fireside files that Fireside saves, which docs/saved-files.md describes. Unlike a
 * profiler's report, one that is damaged is refused as a whole, since its checksum cannot tell
 * which figures are still true. */

#include <glib/gi18n.h>
#include <zstd.h>

#include "formats/fireside-format.h"
#include "formats/saved/fireside-saved-run.h"
#include "formats/saved/fireside-saved-tables.h"

/* Even an empty run takes about this many bytes while it is being built. */
#define RUN_OVERHEAD (1 << 16)

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ZSTD_DCtx, ZSTD_freeDCtx)

static gboolean
recognize (const FiresideHead *head)
{
  return fireside_span_has_prefix (head->bytes, FIRESIDE_SAVED_MAGIC);
}

/* Returns whether @packed is one whole frame, whose checksum is right. */
static gboolean
decompress (FiresideInput *input, FiresideSpan packed, GString *body)
{
  g_autoptr (ZSTD_DCtx) decompressor = ZSTD_createDCtx ();
  GCancellable *cancellable = fireside_input_get_context (input)->cancellable;
  ZSTD_inBuffer in = { packed.data, packed.length, 0 };

  while (fireside_input_may_hold (input, 2 * body->len)
         && !g_cancellable_is_cancelled (cancellable))
    {
      gsize start = body->len;
      ZSTD_outBuffer out = { g_string_set_size (body, start + ZSTD_DStreamOutSize ())->str,
                             start + ZSTD_DStreamOutSize (), start };
      gsize left = ZSTD_decompressStream (decompressor, &out, &in);

      g_string_truncate (body, out.pos);
      if (left == 0 || ZSTD_isError (left) || (in.pos == in.size && out.pos < out.size))
        return left == 0 && in.pos == in.size;
    }
  return FALSE;
}

static gboolean
read_body (FiresideInput *input, FiresideSpan bytes)
{
  GCancellable *cancellable = fireside_input_get_context (input)->cancellable;
  FiresideCursor body = fireside_cursor (bytes);
  g_autoptr (GBytes) investigation = NULL;
  gsize n_runs = 0;

  if (fireside_span_is (fireside_saved_peek_section (&body, FIRESIDE_SAVED_INVESTIGATION),
                        FIRESIDE_SAVED_INVESTIGATION))
    {
      FiresideSpan content = fireside_saved_take_section (&body, FIRESIDE_SAVED_INVESTIGATION).rest;

      investigation = g_bytes_new (content.data, content.length);
    }

  /* An investigation may hold the runs of many files. */
  fireside_input_lift_run_limit (input);
  while (fireside_span_is (fireside_saved_peek_section (&body, FIRESIDE_SAVED_TEXTS),
                           FIRESIDE_SAVED_TEXTS)
         && fireside_input_may_hold (input, ++n_runs * RUN_OVERHEAD)
         && !g_cancellable_is_cancelled (cancellable))
    fireside_saved_read_run (input, &body, investigation);

  fireside_saved_take_section (&body, FIRESIDE_SAVED_END);
  return !body.failed && !fireside_cursor_has_more (&body);
}

static gboolean
read_saved (FiresideInput *input, GError **error)
{
  g_autoptr (GString) file = g_string_new (NULL);
  g_autoptr (GString) body = g_string_new (NULL);
  FiresideCursor cursor;
  guint version, packing;

  if (!recognize (fireside_input_get_head (input)))
    return fireside_input_fail (input, error, _ ("The file was not saved by Fireside"));

  fireside_input_append (input, file, G_MAXUINT64);
  cursor = fireside_cursor (fireside_span_of (file));
  fireside_cursor_take (&cursor, strlen (FIRESIDE_SAVED_MAGIC));
  version = (guint) fireside_cursor_read (&cursor, sizeof (guint16));
  packing = (guint) fireside_cursor_read (&cursor, sizeof (guint16));
  if (version > FIRESIDE_SAVED_VERSION)
    return fireside_input_fail (input, error,
                                _ ("The file is in version %u of Fireside’s format, and this "
                                   "Fireside reads up to version %u. Open it with a newer one"),
                                version, FIRESIDE_SAVED_VERSION);

  if (version > 0
      && (packing == FIRESIDE_SAVED_BODY_PLAIN
              ? read_body (input, cursor.rest)
              : packing == FIRESIDE_SAVED_BODY_ZSTD && decompress (input, cursor.rest, body)
                    && read_body (input, fireside_span_of (body))))
    return TRUE;

  if (g_cancellable_set_error_if_cancelled (fireside_input_get_context (input)->cancellable, error))
    return FALSE;
  return fireside_input_fail (input, error, _ ("The saved file is damaged or cut off"));
}

const FiresideFormat fireside_saved_format = {
  .id = "fireside",
  .title = N_ ("Saved investigation"),
  .recognize = recognize,
  .read = read_saved,
};
