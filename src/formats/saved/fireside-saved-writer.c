/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/saved/fireside-saved-writer.h"

#include <zstd.h>

#include "formats/saved/fireside-saved-privacy.h"
#include "model/fireside-path.h"
#include "model/fireside-profile-private.h"
#include "model/fireside-tracks.h"

#define COMPRESSION_LEVEL 6

/* Writes one run. Its texts come first in the file, but are known only after its tables. */
typedef struct
{
  FiresideProfile *profile;
  FiresidePrivacy *privacy; /* NULL if everything is kept */
  FiresideStringPool *texts;
  GHashTable *numbers[FIRESIDE_N_TEXT_ROLES]; /* of the texts so far, by their address */
  GPtrArray *kept;                            /* texts whose addresses must not be used again */
  GString *tables;
} Writer;

static void
append_fixed (GString *bytes, guint64 value, gsize size)
{
  value = GUINT64_TO_LE (value);
  g_string_append_len (bytes, (const char *) &value, (gssize) size);
}

static inline void
append_varint (GString *bytes, guint64 value)
{
  for (; value >= 0x80; value >>= 7)
    g_string_append_c (bytes, (char) (value | 0x80));
  g_string_append_c (bytes, (char) value);
}

/* Makes room for a length, and returns where the content that it measures starts. */
static gsize
begin_block (GString *bytes)
{
  append_fixed (bytes, 0, sizeof (guint64));
  return bytes->len;
}

static void
end_block (GString *bytes, gsize start)
{
  guint64 length = GUINT64_TO_LE (bytes->len - start);

  memcpy (bytes->str + start - sizeof length, &length, sizeof length);
}

static guint64
number_text (Writer *self, const char *text, FiresideTextRole role)
{
  g_autofree char *public = NULL;
  guint number;

  if (text == NULL)
    return 0;
  if (self->privacy == NULL || role == FIRESIDE_TEXT_VERBATIM)
    return fireside_string_pool_add (self->texts, fireside_span (text)) + 1;

  number = GPOINTER_TO_UINT (g_hash_table_lookup (self->numbers[role], text));
  if (number == 0)
    {
      public = fireside_privacy_get_text (self->privacy, text, role);
      number = fireside_string_pool_add (self->texts, fireside_span (public)) + 1;
      g_hash_table_insert (self->numbers[role], (gpointer) text, GUINT_TO_POINTER (number));
    }
  return number;
}

static inline guint64
get_value (Writer *self, const FiresideField *field, gconstpointer at)
{
  guint64 value;

  switch (field->type)
    {
    case FIRESIDE_FIELD_32_BITS:
      return *(const guint32 *) at;
    case FIRESIDE_FIELD_FLAG:
      return (*(const guint32 *) at & (field->detail ?: G_MAXUINT32)) != 0;
    case FIRESIDE_FIELD_WORD:
      return number_text (self, field->words[*(const guint32 *) at], FIRESIDE_TEXT_VERBATIM);
    case FIRESIDE_FIELD_ID:
      return (guint32) (*(const guint32 *) at + (field->is_optional ? 1 : 0));
    case FIRESIDE_FIELD_TEXT:
      return number_text (self, *(const char *const *) at, field->detail);
    case FIRESIDE_FIELD_SPAN:
      return ((const FiresideSpan *) at)->length > 0
                 ? number_text (self, ((const FiresideSpan *) at)->data, field->detail)
                 : 0;
    case FIRESIDE_FIELD_64_BITS:
    default:
      memcpy (&value, at, sizeof value);
      return value;
    }
}

/* @rows starts with the id 0, even if that row is not stored. */
static void
write_rows (Writer *self, FiresideSavedTable table, gconstpointer rows, guint n_rows)
{
  const FiresideSavedLayout *layout = fireside_saved_get_layout (table);
  gsize section = begin_block (g_string_append (self->tables, layout->tag));

  append_fixed (self->tables, MAX (n_rows, layout->first_id) - layout->first_id, sizeof (guint32));
  for (const FiresideField *field = layout->fields; field < layout->fields + layout->n_fields;
       field++)
    {
      gsize column = begin_block (self->tables);
      guint64 previous = 0;

      append_fixed (self->tables, field->is_rising ? 1 : 0, 1);
      for (gsize i = layout->first_id; i < n_rows; i++)
        {
          guint64 value =
              get_value (self, field, (const char *) rows + i * layout->row_size + field->offset);
          guint64 step = value - previous;

          append_varint (self->tables, step << 1 ^ (0 - (step >> 63)));
          previous = field->is_rising ? value : 0;
        }
      end_block (self->tables, column);
    }
  end_block (self->tables, section);
}

/* @rows may be NULL. */
static void
write_table (Writer *self, FiresideSavedTable table, GArray *rows)
{
  write_rows (self, table, rows != NULL ? rows->data : NULL, rows != NULL ? rows->len : 0);
}

static const char *
keep (Writer *self, char *text)
{
  g_ptr_array_add (self->kept, text);
  return text;
}

static void
write_functions (Writer *self)
{
  g_autoptr (GArray) functions = g_array_copy (self->profile->functions);

  for (guint i = 0; self->privacy != NULL && i < functions->len; i++)
    {
      FiresideFunction *function = &g_array_index (functions, FiresideFunction, i);

      function->name = keep (self, fireside_privacy_get_name (self->privacy, function));
    }
  write_table (self, FIRESIDE_SAVED_FUNCTIONS, functions);
}

static void
write_header (Writer *self)
{
  const FiresideProfile *profile = self->profile;
  gboolean hides_title = self->privacy != NULL && profile->title != NULL
                         && fireside_may_be_command_line (profile->title);
  FiresideSavedRun run = {
    .format = profile->format,
    .file_name = profile->file_name,
    .name = profile->name,
    .title = hides_title ? NULL : profile->title,
    .default_metric = profile->default_metric,
    .sum_kind = profile->sum_kind,
    .process = profile->process,
    .duration = profile->duration,
    .first_time = profile->first_time,
    .last_time = profile->last_time,
    .is_cut_off = profile->is_cut_off,
    .is_slice = profile->is_slice,
    .lacks_callers = profile->addresses.lacks_callers,
  };

  write_rows (self, FIRESIDE_SAVED_RUN, &run, 1);
}

static void
write_costs (Writer *self, const FiresideMetric *metric, gboolean is_leader)
{
  FiresideMetricSites sites = fireside_profile_get_metric_sites (self->profile, metric);

  if (is_leader)
    {
      write_table (self, FIRESIDE_SAVED_SAMPLES, metric->samples);
      write_rows (self, FIRESIDE_SAVED_SAMPLE_TRACES,
                  sites.traces != NULL ? sites.traces->data : NULL,
                  sites.traces != NULL ? MIN (sites.traces->len, metric->samples->len) : 0);
    }
  write_table (self, FIRESIDE_SAVED_WEIGHTS, metric->weights);
  write_table (self, FIRESIDE_SAVED_ROWS, metric->rows);
  write_table (self, FIRESIDE_SAVED_ARCS, metric->arcs);
  write_table (self, FIRESIDE_SAVED_LINES, metric->lines);
  write_table (self, FIRESIDE_SAVED_PORTIONS, metric->portions);
  write_table (self, FIRESIDE_SAVED_SITE_COSTS, sites.costs);
  write_table (self, FIRESIDE_SAVED_SITE_TERMS, sites.terms);
}

static void
write_metrics (Writer *self)
{
  guint n_metrics;
  const FiresideMetric *metrics = fireside_profile_get_metrics (self->profile, &n_metrics);
  g_autofree FiresideSavedMetric *rows = g_new0 (FiresideSavedMetric, n_metrics);

  for (guint i = 0; i < n_metrics; i++)
    {
      rows[i] = (FiresideSavedMetric){ metrics[i], .has_weights = metrics[i].weights != NULL };
      while (metrics[rows[i].leader].samples != metrics[i].samples)
        rows[i].leader++;
    }

  write_rows (self, FIRESIDE_SAVED_METRICS, rows, n_metrics);
  write_header (self);
  for (guint i = 0; i < n_metrics; i++)
    write_costs (self, &metrics[i], rows[i].leader == i);
}

static void
write_remarks (Writer *self)
{
  FiresideProfile *profile = self->profile;
  g_autoptr (GArray) facts = g_array_new (FALSE, FALSE, sizeof (FiresideFact));
  g_autofree FiresideSavedNote *notes = g_new0 (FiresideSavedNote, profile->notes->len);

  for (guint i = 0; i < profile->facts->len; i++)
    {
      FiresideFact fact = g_array_index (profile->facts, FiresideFact, i);

      if (self->privacy != NULL)
        fact.value = keep (self, fireside_privacy_get_fact (profile, &fact));
      if (fact.value != NULL)
        g_array_append_val (facts, fact);
    }
  write_table (self, FIRESIDE_SAVED_FACTS, facts);

  for (guint i = 0; i < profile->notes->len; i++)
    notes[i] = (FiresideSavedNote){ profile->notes->pdata[i],
                                    fireside_profile_is_aside (profile, profile->notes->pdata[i]) };
  write_rows (self, FIRESIDE_SAVED_NOTES, notes, profile->notes->len);
}

static void
write_tracks (Writer *self)
{
  static const FiresideTracks none = { NULL };
  const FiresideTracks *tracks = fireside_profile_get_tracks (self->profile) ?: &none;

  write_table (self, FIRESIDE_SAVED_SPELLS, tracks->spells);
  write_table (self, FIRESIDE_SAVED_MARKERS, tracks->markers);
  write_table (self, FIRESIDE_SAVED_COUNTERS, tracks->counters);
  for (guint i = 0; tracks->counters != NULL && i < tracks->counters->len; i++)
    write_table (self, FIRESIDE_SAVED_POINTS,
                 g_array_index (tracks->counters, FiresideCounter, i).points);
}

static void
write_tables (Writer *self)
{
  FiresideProfile *profile = self->profile;

  write_functions (self);
  write_table (self, FIRESIDE_SAVED_LOCATIONS, profile->locations);
  write_rows (self, FIRESIDE_SAVED_STACKS, profile->tree.stacks, profile->tree.n_stacks);
  write_table (self, FIRESIDE_SAVED_MEMBERS, profile->members);
  write_table (self, FIRESIDE_SAVED_THREADS, profile->threads);
  write_table (self, FIRESIDE_SAVED_MODULES, profile->addresses.modules);
  write_table (self, FIRESIDE_SAVED_FRAMES, profile->addresses.frames);
  write_table (self, FIRESIDE_SAVED_SITES, profile->addresses.sites);
  write_table (self, FIRESIDE_SAVED_TRACES, profile->addresses.traces);
  write_metrics (self);
  write_table (self, FIRESIDE_SAVED_COLUMNS, profile->columns);
  for (guint i = 0; i < profile->columns->len; i++)
    write_table (self, FIRESIDE_SAVED_CELLS,
                 g_array_index (profile->columns, FiresideColumn, i).cells);
  write_remarks (self);
  write_tracks (self);
}

static void
append_run (GString *body, FiresideProfile *profile, FiresidePrivacy *privacy)
{
  g_autoptr (FiresideStringPool) texts = fireside_string_pool_new ();
  g_autoptr (GPtrArray) kept = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) tables = g_string_new (NULL);
  Writer self = { profile, privacy, texts, .kept = kept, .tables = tables };
  gsize section;

  for (guint role = 0; role < FIRESIDE_N_TEXT_ROLES; role++)
    self.numbers[role] = g_hash_table_new (NULL, NULL);
  write_tables (&self);
  for (guint role = 0; role < FIRESIDE_N_TEXT_ROLES; role++)
    g_hash_table_unref (self.numbers[role]);

  section = begin_block (g_string_append (body, FIRESIDE_SAVED_TEXTS));
  for (guint32 i = 0; i < fireside_string_pool_get_count (texts); i++)
    g_string_append_c (g_string_append (body, fireside_string_pool_get (texts, i).data), '\0');
  end_block (body, section);
  g_string_append_len (body, tables->str, (gssize) tables->len);
}

/* Moves @body through the compressor to the end of @file. */
static gboolean
compress (ZSTD_CCtx *compressor,
          GString *body,
          ZSTD_EndDirective directive,
          GString *file,
          GCancellable *cancellable,
          GError **error)
{
  ZSTD_inBuffer in = { body->str, body->len, 0 };
  gsize left;

  do
    {
      gsize start = file->len;
      ZSTD_outBuffer out = { g_string_set_size (file, start + ZSTD_CStreamOutSize ())->str,
                             start + ZSTD_CStreamOutSize (), start };

      left = ZSTD_compressStream2 (compressor, &out, &in, directive);
      g_string_truncate (file, out.pos);
      if (ZSTD_isError (left))
        g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, ZSTD_getErrorName (left));
      if (ZSTD_isError (left) || g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
    }
  while (in.pos < in.size || (directive == ZSTD_e_end && left > 0));

  g_string_truncate (body, 0);
  return TRUE;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ZSTD_CCtx, ZSTD_freeCCtx)

GBytes *
fireside_save_runs (GPtrArray *profiles,
                    GBytes *investigation,
                    gboolean keeps_private,
                    GCancellable *cancellable,
                    GError **error)
{
  g_autoptr (FiresidePrivacy) privacy = keeps_private ? NULL : fireside_privacy_new (profiles);
  g_autoptr (ZSTD_CCtx) compressor = ZSTD_createCCtx ();
  g_autoptr (GString) file = g_string_new (FIRESIDE_SAVED_MAGIC);
  g_autoptr (GString) body = g_string_new (NULL);

  append_fixed (file, FIRESIDE_SAVED_VERSION, sizeof (guint16));
  append_fixed (file, FIRESIDE_SAVED_BODY_ZSTD, sizeof (guint16));
  ZSTD_CCtx_setParameter (compressor, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
  ZSTD_CCtx_setParameter (compressor, ZSTD_c_checksumFlag, TRUE);

  if (investigation != NULL)
    {
      gsize section = begin_block (g_string_append (body, FIRESIDE_SAVED_INVESTIGATION));

      g_string_append_len (body, g_bytes_get_data (investigation, NULL),
                           (gssize) g_bytes_get_size (investigation));
      end_block (body, section);
    }

  for (guint i = 0; i < profiles->len; i++)
    {
      append_run (body, profiles->pdata[i], privacy);
      if (!compress (compressor, body, ZSTD_e_continue, file, cancellable, error))
        return NULL;
    }

  begin_block (g_string_append (body, FIRESIDE_SAVED_END));
  return compress (compressor, body, ZSTD_e_end, file, cancellable, error)
             ? g_string_free_to_bytes (g_steal_pointer (&file))
             : NULL;
}

char *
fireside_get_saved_place (const char *path)
{
  return fireside_path_get_label (path);
}
