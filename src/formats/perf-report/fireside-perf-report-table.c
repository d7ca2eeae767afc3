/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perf-report/fireside-perf-report-table.h"

#include "formats/common/fireside-frame-name.h"

/* A recording of this many samples would take several gigabytes. */
#define MAX_LIKELY_SAMPLES 1e8

FiresideReportTable *
fireside_report_table_new (void)
{
  FiresideReportTable *self = g_new0 (FiresideReportTable, 1);

  self->events = g_ptr_array_new_with_free_func (g_free);
  self->n_samples = self->period = FIRESIDE_UNKNOWN;
  self->entries = g_array_new (FALSE, FALSE, sizeof (FiresideReportEntry));
  self->figures = g_array_new (FALSE, FALSE, sizeof (FiresideReportFigures));
  self->frames = g_array_new (FALSE, FALSE, sizeof (FiresideReportFrame));
  self->forks = g_array_new (FALSE, FALSE, sizeof (FiresideReportFork));
  return self;
}

void
fireside_report_table_free (FiresideReportTable *self)
{
  g_ptr_array_unref (self->events);
  g_array_unref (self->entries);
  g_array_unref (self->figures);
  g_array_unref (self->frames);
  g_array_unref (self->forks);
  g_free (self);
}

/* Without symbols, a row stands for whatever the report was sorted by. */
static FiresideReportEntry
describe (const FiresideSpan *keys, char mode, FiresideSpan module)
{
  static const FiresideReportColumn stand_ins[] = { FIRESIDE_REPORT_SOURCE_LINE,
                                                    FIRESIDE_REPORT_MODULE, FIRESIDE_REPORT_THREAD,
                                                    FIRESIDE_REPORT_COMMAND,
                                                    FIRESIDE_REPORT_OTHER_KEY };
  FiresideReportEntry entry = {
    keys[FIRESIDE_REPORT_SYMBOL],
    keys[FIRESIDE_REPORT_MODULE].length > 0 ? keys[FIRESIDE_REPORT_MODULE] : module,
    keys[FIRESIDE_REPORT_THREAD],
    FIRESIDE_NO_SPAN,
    FIRESIDE_UNKNOWN,
  };
  FiresideSpan id;

  entry.is_inlined = fireside_span_strip_suffix (&entry.name, " (inlined)");
  entry.kind = fireside_guess_kind (entry.name, entry.module);
  if (entry.kind == FIRESIDE_KIND_NATIVE && (mode == 'k' || mode == 'g'))
    entry.kind = FIRESIDE_KIND_KERNEL;
  for (guint i = 0; entry.name.length == 0 && i < G_N_ELEMENTS (stand_ins); i++)
    entry.name = keys[stand_ins[i]];

  if (!fireside_span_next (&entry.thread, ':', &id) || !fireside_span_to_integer (id, &entry.tid))
    entry.thread = keys[FIRESIDE_REPORT_COMMAND];
  fireside_split_file_line (keys[FIRESIDE_REPORT_SOURCE_LINE], &entry.file, &entry.line);
  return entry;
}

void
fireside_report_table_add (FiresideReportTable *self,
                           const FiresideReportRow *row,
                           FiresideSpan module,
                           FiresideStringPool *texts)
{
  guint32 id = fireside_string_pool_add (texts, row->all_keys);
  const char *copy = fireside_string_pool_get (texts, id).data;
  FiresideSpan keys[FIRESIDE_REPORT_N_KINDS];
  FiresideReportEntry entry;

  for (guint kind = 0; kind < FIRESIDE_REPORT_N_KINDS; kind++)
    keys[kind] = row->keys[kind].length > 0
                     ? (FiresideSpan){ copy + (row->keys[kind].data - row->all_keys.data),
                                       row->keys[kind].length }
                     : FIRESIDE_NO_SPAN;
  entry = describe (keys, row->mode, module);
  entry.keys = id;
  g_array_append_val (self->entries, entry);
  self->texts = texts;
  self->is_in_chain = FALSE;
  g_array_set_size (self->forks, 0);

  for (guint event = 0; event < fireside_report_table_count_events (self); event++)
    {
      FiresideReportFigures figures;

      for (guint column = 0; column < FIRESIDE_REPORT_N_FIGURES; column++)
        figures.of[column] =
            self->heading.has[column] ? row->figures[column][event] : FIRESIDE_UNKNOWN;
      g_array_append_val (self->figures, figures);
    }
}

static void
move_tail (GArray *from, guint first, GArray *to)
{
  if (first < from->len)
    g_array_append_vals (to, from->data + (gsize) first * g_array_get_element_size (from),
                         from->len - first);
  g_array_set_size (from, first);
}

FiresideReportTable *
fireside_report_table_split (FiresideReportTable *self, guint first)
{
  FiresideReportTable *rest = fireside_report_table_new ();
  guint n_kept = self->frames->len;

  for (guint i = 0; i < self->events->len; i++)
    g_ptr_array_add (rest->events, g_strdup (self->events->pdata[i]));
  rest->heading = self->heading;
  move_tail (self->entries, first, rest->entries);
  move_tail (self->figures, first * fireside_report_table_count_events (self), rest->figures);

  for (; n_kept > 0 && g_array_index (self->frames, FiresideReportFrame, n_kept - 1).entry >= first;
       n_kept--)
    g_array_index (self->frames, FiresideReportFrame, n_kept - 1).entry -= first;
  move_tail (self->frames, n_kept, rest->frames);
  rest->texts = self->texts;
  rest->has_bent_graphs = self->has_bent_graphs;
  return rest;
}

FiresideCost
fireside_report_table_add_up (const FiresideReportTable *self,
                              guint event,
                              FiresideReportColumn column)
{
  FiresideCost sum = 0;

  for (guint i = 0; i < self->entries->len; i++)
    sum = fireside_cost_add (sum,
                             MAX (fireside_report_table_get_figures (self, i, event)[column], 0));
  return sum;
}

static void
move_column (FiresideReportTable *self, FiresideReportColumn from, FiresideReportColumn to)
{
  self->heading.has[from] = FALSE;
  self->heading.has[to] = TRUE;
  for (guint i = 0; i < self->figures->len; i++)
    {
      FiresideCost *figures = g_array_index (self->figures, FiresideReportFigures, i).of;

      figures[to] = figures[from];
      figures[from] = FIRESIDE_UNKNOWN;
    }
}

gboolean
fireside_report_table_check_columns (FiresideReportTable *self)
{
  const gboolean *has = self->heading.has;
  FiresideCost shares = fireside_report_table_add_up (self, 0, FIRESIDE_REPORT_SELF);
  FiresideCost counts = fireside_report_table_add_up (self, 0, FIRESIDE_REPORT_SAMPLES);
  gboolean is_too_much = 2 * (shares - FIRESIDE_REPORT_WHOLE) > (gint64) self->entries->len;

  /* Two shares are Children and Self, unless they are two events or two runs. */
  for (guint i = 0; has[FIRESIDE_REPORT_CHILDREN] && i < self->figures->len; i++)
    {
      const FiresideCost *figures = g_array_index (self->figures, FiresideReportFigures, i).of;

      if (figures[FIRESIDE_REPORT_CHILDREN] < figures[FIRESIDE_REPORT_SELF] || is_too_much)
        return FALSE;
    }

  if (has[FIRESIDE_REPORT_SAMPLES] && !has[FIRESIDE_REPORT_PERIOD] && shares > 0
      && (double) counts * FIRESIDE_REPORT_WHOLE / (double) shares >= MAX_LIKELY_SAMPLES)
    move_column (self, FIRESIDE_REPORT_SAMPLES, FIRESIDE_REPORT_PERIOD);

  /* Self costs cannot add up to more than the whole, so shares that do must be totals. */
  if (is_too_much)
    move_column (self, FIRESIDE_REPORT_SELF, FIRESIDE_REPORT_CHILDREN);
  return TRUE;
}
