/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The tables go straight into the builder's profile, so that every id stays as it was saved. What
 * the builder's functions would have ensured on the way is therefore checked here. Finishing the
 * builder then checks the limits, and sorts what has to be in order. */

#include "formats/saved/fireside-saved-run.h"

#include "formats/fireside-format.h"
#include "formats/saved/fireside-saved-tables.h"
#include "model/fireside-builder-addresses.h"
#include "model/fireside-builder-private.h"
#include "model/fireside-tracks.h"

/* A cost of 1 with more decimals would not fit in 64 bits. */
#define MAX_DECIMALS 18

#define require(condition) fireside_saved_tables_require (tables, condition)

static gboolean
is_time (gint64 time)
{
  return time > -FIRESIDE_COST_LIMIT && time < FIRESIDE_COST_LIMIT;
}

static gboolean
is_in_run (const FiresideProfile *profile, gint64 time)
{
  return time >= profile->first_time && time <= profile->last_time;
}

static gboolean
is_total (FiresideCost cost)
{
  return cost == FIRESIDE_UNKNOWN || ABS (cost) < FIRESIDE_COST_LIMIT;
}

static void
read_code (FiresideSavedTables *tables, FiresideProfile *profile)
{
  g_autoptr (GArray) stacks = NULL;

  fireside_saved_tables_append (tables, FIRESIDE_SAVED_FUNCTIONS, profile->functions);
  for (guint i = 0; i < profile->functions->len; i++)
    require (*g_array_index (profile->functions, FiresideFunction, i).name != '\0');

  fireside_saved_tables_append (tables, FIRESIDE_SAVED_LOCATIONS, profile->locations);
  for (guint i = 1; i < profile->locations->len; i++)
    {
      const FiresideLocation *location = &g_array_index (profile->locations, FiresideLocation, i);

      require (location->holder <= (location->is_inlined ? profile->functions->len : 0)
               && (location->file != NULL || (location->is_inlined && location->line == 0)));
      profile->has_inlining |= location->is_inlined;
    }

  stacks = fireside_saved_tables_read (tables, FIRESIDE_SAVED_STACKS);
  for (guint32 id = 1; id <= stacks->len; id++)
    {
      const FiresideStack *stack = &g_array_index (stacks, FiresideStack, id - 1);

      if (!require (stack->parent < id
                    && fireside_stack_tree_push (&profile->tree, stack->parent, stack->function,
                                                 stack->location)
                           == id))
        return;
    }
}

static void
read_threads (FiresideSavedTables *tables, FiresideProfile *profile)
{
  fireside_saved_tables_append (tables, FIRESIDE_SAVED_MEMBERS, profile->members);
  for (guint i = 0; i < profile->members->len; i++)
    {
      FiresideMember *member = &g_array_index (profile->members, FiresideMember, i);

      require (*member->name != '\0');
      member->short_name = member->short_name ?: member->name;
      member->file_name = member->file_name ?: member->name;
    }

  fireside_saved_tables_append (tables, FIRESIDE_SAVED_THREADS, profile->threads);
  for (guint i = 0; profile->members->len > 0 && i < profile->threads->len; i++)
    {
      const FiresideThread *thread = &g_array_index (profile->threads, FiresideThread, i);

      require (thread->member != FIRESIDE_NONE && thread->name != NULL);
    }
}

static void
read_addresses (FiresideSavedTables *tables)
{
  const char *symfs = fireside_input_get_context (tables->input)->symfs;
  const FiresideAddressTable *table = fireside_builder_get_addresses (tables->builder);

  fireside_saved_tables_append (tables, FIRESIDE_SAVED_MODULES, table->modules);
  for (guint i = 0; i < table->modules->len; i++)
    {
      FiresideRecordedModule *module = &g_array_index (table->modules, FiresideRecordedModule, i);

      module->symfs = fireside_builder_intern (tables->builder, fireside_span (symfs));

      /* A build id becomes part of a path. */
      for (gsize n = 0; n < module->info.build_id.length; n++)
        require (g_ascii_isxdigit (module->info.build_id.data[n]));
    }

  fireside_saved_tables_append (tables, FIRESIDE_SAVED_FRAMES, table->frames);
  fireside_saved_tables_append (tables, FIRESIDE_SAVED_SITES, table->sites);
  for (guint i = 0; i < table->sites->len; i++)
    {
      const FiresideSite *site = &g_array_index (table->sites, FiresideSite, i);

      require (site->n_frames > 0 && site->n_frames <= table->frames->len - site->first_frame);
    }

  fireside_saved_tables_append (tables, FIRESIDE_SAVED_TRACES, table->traces);
  for (guint i = 1; i < table->traces->len; i++)
    require (g_array_index (table->traces, FiresideTrace, i).parent < i);
}

static void
read_header (FiresideSavedTables *tables, FiresideProfile *profile)
{
  g_autoptr (GArray) rows = fireside_saved_tables_read (tables, FIRESIDE_SAVED_RUN);
  const FiresideSavedRun *run = (const FiresideSavedRun *) (gpointer) rows->data;

  if (!require (rows->len == 1))
    return;

  require ((run->sum_kind != FIRESIDE_SUM_NONE) == (profile->members->len > 0));

  /* A format that only a newer Fireside reads is replaced by that of the saved file. */
  profile->format = fireside_format_find (run->format) != NULL ? run->format : NULL;
  profile->file_name = run->file_name;
  profile->name = run->name;
  profile->title = run->title;
  profile->default_metric = run->default_metric;
  profile->sum_kind = run->sum_kind;
  profile->process = run->process;
  profile->is_cut_off = run->is_cut_off;
  profile->is_slice = run->is_slice;
  profile->addresses.lacks_callers = run->lacks_callers;
  fireside_builder_set_duration (tables->builder, run->duration);
  if (run->first_time <= run->last_time
      && require (is_time (run->first_time) && is_time (run->last_time)
                  && run->sum_kind == FIRESIDE_SUM_NONE))
    {
      profile->first_time = run->first_time;
      profile->last_time = run->last_time;
    }
}

static void
define_metric (FiresideSavedTables *tables, const FiresideSavedMetric *all, guint32 id)
{
  FiresideBuilder *builder = tables->builder;
  FiresideMetric saved = all[id].metric;
  FiresideMetric *metric;

  if (!require (*saved.name != '\0' && saved.decimals <= MAX_DECIMALS && is_total (saved.total)
                && saved.baseline != FIRESIDE_UNKNOWN && is_total (saved.baseline)
                && isfinite (saved.grain) && saved.grain >= 0 && isfinite (saved.period.amount)
                && (saved.period.event == NULL || saved.period.amount > 0) && all[id].leader <= id
                && all[all[id].leader].leader == all[id].leader && builder->error == NULL
                && fireside_builder_add_metric (builder, saved.name, saved.unit, saved.decimals,
                                                saved.evidence)
                       == id))
    return;

  fireside_builder_share_samples (builder, id, all[id].leader);
  metric = &g_array_index (builder->profile->metrics, FiresideMetric, id);
  saved.samples = metric->samples;
  saved.rows = metric->rows;
  saved.arcs = metric->arcs;
  saved.lines = metric->lines;
  *metric = saved;
}

/* Returns NULL for a table that is empty. */
static GArray *
read_if_any (FiresideSavedTables *tables, FiresideSavedTable table)
{
  g_autoptr (GArray) rows = fireside_saved_tables_read (tables, table);

  return rows->len > 0 ? g_steal_pointer (&rows) : NULL;
}

static void
read_samples (FiresideSavedTables *tables, FiresideProfile *profile, GArray *samples)
{
  fireside_saved_tables_append (tables, FIRESIDE_SAVED_SAMPLES, samples);
  for (guint i = 0; i < samples->len; i++)
    {
      const FiresideSample *sample = &g_array_index (samples, FiresideSample, i);

      require (sample->stack != FIRESIDE_ROOT
               && (sample->time == FIRESIDE_UNKNOWN || is_in_run (profile, sample->time)));
    }
}

/* Returns whether each item of @extent has a thread of @member, at @offset. */
static gboolean
is_of_member (
    FiresideProfile *profile, GArray *items, FiresideExtent extent, gsize offset, guint32 member)
{
  for (gsize i = extent.first; i < extent.end; i++)
    {
      guint32 thread =
          G_STRUCT_MEMBER (guint32, items->data, i * g_array_get_element_size (items) + offset);

      if (thread == FIRESIDE_NONE
          || g_array_index (profile->threads, FiresideThread, thread).member != member)
        return FALSE;
    }
  return TRUE;
}

/* Takes the length of @extent off @left, and returns whether it lies within @items. */
static gboolean
take_extent (FiresideExtent extent, const GArray *items, gint64 *left)
{
  *left -= (gint64) extent.end - extent.first;
  return extent.first <= extent.end && extent.end <= items->len && *left >= 0;
}

/* The portions of a sum share out all that its metric has. */
static gboolean
are_portions_sound (FiresideProfile *profile, const FiresideMetric *metric)
{
  gint64 samples = metric->samples->len, rows = metric->rows->len;
  gint64 arcs = metric->arcs->len, lines = metric->lines->len;

  if (metric->portions == NULL || metric->portions->len != profile->members->len)
    return metric->portions == NULL && profile->members->len == 0;

  for (guint32 member = 0; member < metric->portions->len; member++)
    {
      FiresidePortion portion = fireside_metric_get_portion (metric, member);

      if (!is_total (portion.total) || !take_extent (portion.samples, metric->samples, &samples)
          || !take_extent (portion.rows, metric->rows, &rows)
          || !take_extent (portion.arcs, metric->arcs, &arcs)
          || !take_extent (portion.lines, metric->lines, &lines)
          || !is_of_member (profile, metric->samples, portion.samples,
                            offsetof (FiresideSample, thread), member)
          || !is_of_member (profile, metric->rows, portion.rows, offsetof (FiresideRow, thread),
                            member))
        return FALSE;
    }
  return samples + rows + arcs + lines == 0;
}

static void
read_costs (FiresideSavedTables *tables,
            FiresideProfile *profile,
            guint32 id,
            const FiresideSavedMetric *saved)
{
  FiresideMetric *metric = &g_array_index (profile->metrics, FiresideMetric, id);
  FiresideMetricSites *all_sites = (gpointer) profile->addresses.metrics->data;
  FiresideMetricSites *sites = &all_sites[id];

  if (saved->leader == id)
    {
      read_samples (tables, profile, metric->samples);
      sites->traces = read_if_any (tables, FIRESIDE_SAVED_SAMPLE_TRACES);
    }
  else if (all_sites[saved->leader].traces != NULL)
    {
      sites->traces = g_array_ref (all_sites[saved->leader].traces);
    }

  metric->weights = fireside_saved_tables_read (tables, FIRESIDE_SAVED_WEIGHTS);
  require (metric->weights->len == (saved->has_weights ? metric->samples->len : 0));
  if (!saved->has_weights)
    g_clear_pointer (&metric->weights, g_array_unref);

  fireside_saved_tables_append (tables, FIRESIDE_SAVED_ROWS, metric->rows);
  fireside_saved_tables_append (tables, FIRESIDE_SAVED_ARCS, metric->arcs);
  fireside_saved_tables_append (tables, FIRESIDE_SAVED_LINES, metric->lines);
  metric->portions = read_if_any (tables, FIRESIDE_SAVED_PORTIONS);
  sites->costs = read_if_any (tables, FIRESIDE_SAVED_SITE_COSTS);
  sites->terms = read_if_any (tables, FIRESIDE_SAVED_SITE_TERMS);

  require (are_portions_sound (profile, metric));
  if (fireside_metric_has_samples (metric))
    require (metric->rows->len == 0 && metric->arcs->len == 0
             && (metric->evidence == FIRESIDE_EVIDENCE_STACKS
                 || metric->evidence == FIRESIDE_EVIDENCE_FLAT));
  for (guint i = 0; profile->members->len > 0 && sites->costs != NULL && i < sites->costs->len; i++)
    require (g_array_index (sites->costs, FiresideSiteCost, i).thread != FIRESIDE_NONE);
}

/* The terms of a metric are worked out into a copy of the costs that they name. */
static void
check_terms (FiresideSavedTables *tables, GArray *all_sites, const GArray *terms)
{
  gsize n_costs = 0;

  for (guint i = 0; terms != NULL && i < terms->len; i++)
    {
      guint32 source = g_array_index (terms, FiresideSiteTerm, i).metric;
      const GArray *costs = g_array_index (all_sites, FiresideMetricSites, source).costs;

      if (require (costs != NULL))
        n_costs += costs->len;
    }
  require (n_costs < G_MAXINT32
           && fireside_input_may_hold (tables->input, n_costs * sizeof (FiresideSiteCost)));
}

static gboolean
has_a_count_for_each_sample (FiresideProfile *profile, guint32 id)
{
  const FiresideMetric *all = (const FiresideMetric *) (gpointer) profile->metrics->data;
  guint32 counts = all[id].sample_metric;

  return counts == FIRESIDE_NONE || all[id].samples->len == 0
         || (counts < profile->metrics->len && all[counts].samples->len == all[id].samples->len);
}

static void
read_metrics (FiresideSavedTables *tables, FiresideProfile *profile)
{
  g_autoptr (GArray) rows = fireside_saved_tables_read (tables, FIRESIDE_SAVED_METRICS);
  const FiresideSavedMetric *saved = (const FiresideSavedMetric *) (gpointer) rows->data;
  GArray *all_sites = profile->addresses.metrics;

  read_header (tables, profile);
  for (guint32 id = 0; id < rows->len && !tables->body->failed; id++)
    define_metric (tables, saved, id);

  g_array_set_size (all_sites, profile->metrics->len);
  for (guint32 id = 0; id < rows->len && !tables->body->failed; id++)
    {
      read_costs (tables, profile, id, &saved[id]);
      require (fireside_builder_check (tables->builder, NULL));
    }
  for (guint32 id = 0; id < rows->len && !tables->body->failed; id++)
    {
      check_terms (tables, all_sites, g_array_index (all_sites, FiresideMetricSites, id).terms);
      require (has_a_count_for_each_sample (profile, id));
    }
}

static void
read_columns (FiresideSavedTables *tables, FiresideProfile *profile)
{
  g_autoptr (GArray) columns = fireside_saved_tables_read (tables, FIRESIDE_SAVED_COLUMNS);

  for (guint i = 0; i < columns->len && !tables->body->failed; i++)
    {
      FiresideColumn *column = &g_array_index (columns, FiresideColumn, i);

      column->cells = fireside_saved_tables_read (tables, FIRESIDE_SAVED_CELLS);
      g_array_append_vals (profile->columns, column, 1);
      require (column->cells->len == profile->functions->len && *column->id != '\0'
               && *column->title != '\0');
    }
}

static void
read_remarks (FiresideSavedTables *tables)
{
  g_autoptr (GArray) facts = fireside_saved_tables_read (tables, FIRESIDE_SAVED_FACTS);
  g_autoptr (GArray) notes = fireside_saved_tables_read (tables, FIRESIDE_SAVED_NOTES);

  for (guint i = 0; i < facts->len; i++)
    fireside_builder_add_fact (tables->builder, g_array_index (facts, FiresideFact, i).label,
                               fireside_span (g_array_index (facts, FiresideFact, i).value));

  for (guint i = 0; i < notes->len; i++)
    {
      const FiresideSavedNote *note = &g_array_index (notes, FiresideSavedNote, i);

      if (note->is_aside)
        fireside_builder_add_aside (tables->builder, "%s", note->text);
      else
        fireside_builder_add_note (tables->builder, "%s", note->text);
    }
}

static void
read_counter (FiresideSavedTables *tables, const FiresideCounter *counter)
{
  g_autoptr (GArray) points = fireside_saved_tables_read (tables, FIRESIDE_SAVED_POINTS);
  guint32 id = fireside_builder_add_counter (tables->builder, fireside_span (counter->name),
                                             counter->unit, counter->pid);

  for (guint i = 0; i < points->len; i++)
    {
      const FiresideCounterPoint *point = &g_array_index (points, FiresideCounterPoint, i);

      fireside_builder_add_counter_point (tables->builder, id, point->time, point->value);
    }
}

static void
read_tracks (FiresideSavedTables *tables, FiresideProfile *profile)
{
  g_autoptr (GArray) spells = fireside_saved_tables_read (tables, FIRESIDE_SAVED_SPELLS);
  g_autoptr (GArray) markers = fireside_saved_tables_read (tables, FIRESIDE_SAVED_MARKERS);
  g_autoptr (GArray) counters = fireside_saved_tables_read (tables, FIRESIDE_SAVED_COUNTERS);

  for (guint i = 0; i < spells->len; i++)
    {
      const FiresideSpell *spell = &g_array_index (spells, FiresideSpell, i);

      if (require (is_in_run (profile, spell->start) && is_in_run (profile, spell->end)))
        fireside_builder_add_spell (tables->builder, *spell);
    }
  for (guint i = 0; i < markers->len; i++)
    fireside_builder_add_marker (tables->builder, g_array_index (markers, FiresideMarker, i));
  for (guint i = 0; i < counters->len && !tables->body->failed; i++)
    read_counter (tables, &g_array_index (counters, FiresideCounter, i));
}

void
fireside_saved_read_run (FiresideInput *input, FiresideCursor *body, GBytes *investigation)
{
  g_auto (FiresideSavedTables) tables = fireside_saved_tables_begin (input, body);
  FiresideProfile *profile = tables.builder->profile;

  profile->investigation = investigation != NULL ? g_bytes_ref (investigation) : NULL;
  read_code (&tables, profile);
  read_threads (&tables, profile);
  read_addresses (&tables);
  read_metrics (&tables, profile);
  read_columns (&tables, profile);
  read_remarks (&tables);
  read_tracks (&tables, profile);

  if (profile->addresses.modules->len == 0 && profile->addresses.traces->len == 1)
    fireside_address_table_clear (&profile->addresses);
}
