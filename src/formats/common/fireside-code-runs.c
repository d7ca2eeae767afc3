/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A function's code is in one piece. So in order of address its frames make one run, and a second
 * run of that name is another function, unless code was inlined. Inlined frames are only named in a
 * binary that has lines. There the runs are told apart by their files, and elsewhere by number. */

#include "formats/common/fireside-code-runs.h"

#include "base/fireside-id-map.h"

static int
compare_frames (gconstpointer a, gconstpointer b)
{
  const FiresidePlacedFrame *left = a, *right = b;

  if (left->binary != right->binary)
    return left->binary < right->binary ? -1 : 1;
  return (left->offset > right->offset) - (left->offset < right->offset);
}

/* Unlike a header, such a file does not lend its lines to the functions of another. */
static gboolean
is_compiled_alone (FiresideStringPool *texts, guint32 file)
{
  static const char *const endings[] = { ".c", ".cc", ".cpp", ".cxx", ".m", ".mm" };

  for (guint i = 0; file != FIRESIDE_NONE && i < G_N_ELEMENTS (endings); i++)
    if (fireside_span_has_suffix (fireside_string_pool_get (texts, file), endings[i]))
      return TRUE;
  return FALSE;
}

/* Returns the length of the run that @frames start with, and sets @file to that of its function. */
static guint
measure_run (const FiresidePlacedFrame *frames,
             guint count,
             FiresideStringPool *texts,
             guint32 *file)
{
  guint length = 0;

  for (*file = FIRESIDE_NONE; length < count && frames[length].binary == frames->binary
                              && frames[length].name == frames->name;
       length++)
    {
      guint32 own = frames[length].file;

      if (own == *file || (*file != FIRESIDE_NONE && !is_compiled_alone (texts, own)))
        continue;
      if (is_compiled_alone (texts, *file))
        break;
      *file = own;
    }
  return length;
}

void
fireside_tell_code_runs_apart (GArray *array, FiresideStringPool *texts)
{
  FiresidePlacedFrame *frames = (FiresidePlacedFrame *) (gpointer) array->data;
  g_auto (FiresideIdMap) binaries_with_lines = { 0 };
  g_auto (FiresideIdMap) files = { 0 };
  g_auto (FiresideIdMap) last_variants = { 0 };

  g_array_sort (array, compare_frames);
  for (guint i = 0; i < array->len; i++)
    if (frames[i].file != FIRESIDE_NONE)
      {
        fireside_id_map_set (&binaries_with_lines, frames[i].binary, TRUE);
        fireside_id_map_set (&files, fireside_id_pair (frames[i].binary, frames[i].name),
                             frames[i].file);
      }

  for (guint first = 0; first < array->len;)
    {
      guint64 key = fireside_id_pair (frames[first].binary, frames[first].name);
      guint32 file, variant = 0;
      guint end = first + measure_run (&frames[first], array->len - first, texts, &file);

      if (fireside_id_map_get (&binaries_with_lines, frames[first].binary) == FIRESIDE_NONE)
        {
          variant = fireside_id_map_get (&last_variants, key) + 1;
          fireside_id_map_set (&last_variants, key, variant);
        }
      for (; first < end; first++)
        {
          frames[first].file = file != FIRESIDE_NONE ? file : fireside_id_map_get (&files, key);
          frames[first].variant = variant;
        }
    }
}
