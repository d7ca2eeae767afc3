/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/fireside-members.h"

#include <glib/gi18n.h>

#include "model/fireside-address-copier.h"
#include "model/fireside-builder-private.h"

/* Copies costs from a profile into a builder, along with the functions, lines and stacks that they
 * refer to. */
typedef struct
{
  FiresideBuilder *builder;
  FiresideProfile *source;
  guint32 from_member; /* the part of the source to copy, or FIRESIDE_NONE for all of it */
  guint32 to_member;   /* the member that it becomes, or FIRESIDE_NONE for a run of its own */

  /* By the source's id, each has the builder's id plus one, or 0 while that is not yet needed. */
  guint32 *functions;
  guint32 *locations;
  guint32 *stacks;
  guint32 *threads; /* the last is for costs without a thread */

  GArray *path;
  FiresideAddressCopier addresses;
} Copier;

#define METRIC(profile, id) (&g_array_index ((profile)->metrics, FiresideMetric, id))

static Copier
copier_make (FiresideBuilder *builder,
             FiresideProfile *source,
             guint32 from_member,
             guint32 to_member)
{
  return (Copier){
    builder,
    source,
    from_member,
    to_member,
    .functions = g_new0 (guint32, source->functions->len),
    .locations = g_new0 (guint32, source->locations->len),
    .stacks = g_new0 (guint32, source->tree.n_stacks),
    .threads = g_new0 (guint32, source->threads->len + 1),
    .path = g_array_new (FALSE, FALSE, sizeof (guint32)),
  };
}

static void
copier_clear (Copier *self)
{
  g_free (self->functions);
  g_free (self->locations);
  g_free (self->stacks);
  g_free (self->threads);
  g_array_unref (self->path);
  fireside_address_copier_clear (&self->addresses);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Copier, copier_clear)

static guint32
copy_function (Copier *self, guint32 id)
{
  if (self->functions[id] == 0)
    {
      FiresideFunctionInfo info = fireside_function_to_info (
          &g_array_index (self->source->functions, FiresideFunction, id));

      self->functions[id] = fireside_builder_add_function (self->builder, &info) + 1;
    }
  return self->functions[id] - 1;
}

static guint32
copy_location (Copier *self, guint32 id)
{
  const FiresideLocation *location = &g_array_index (self->source->locations, FiresideLocation, id);
  guint32 copy;

  if (self->locations[id] != 0)
    return self->locations[id] - 1;

  copy =
      fireside_builder_add_location (self->builder, fireside_span (location->file), location->line);
  if (location->is_inlined)
    copy = fireside_builder_inline_location (
        self->builder, copy,
        location->holder != 0 ? copy_function (self, location->holder - 1) : FIRESIDE_NONE);
  self->locations[id] = copy + 1;
  return copy;
}

static FiresideFrame
copy_frame (gpointer self, FiresideFrame frame)
{
  return (FiresideFrame){ copy_function (self, frame.function),
                          copy_location (self, frame.location) };
}

static guint32
copy_stack (Copier *self, guint32 id)
{
  const FiresideStack *stacks = self->source->tree.stacks;
  guint32 copy;

  g_array_set_size (self->path, 0);
  for (; id != FIRESIDE_ROOT && self->stacks[id] == 0; id = stacks[id].parent)
    g_array_append_val (self->path, id);

  copy = id != FIRESIDE_ROOT ? self->stacks[id] - 1 : FIRESIDE_ROOT;
  for (guint i = self->path->len; i-- > 0;)
    {
      id = g_array_index (self->path, guint32, i);
      copy = fireside_stack_tree_push (&self->builder->profile->tree, copy,
                                       copy_function (self, stacks[id].function),
                                       copy_location (self, stacks[id].location));
      self->stacks[id] = copy + 1;
    }
  return copy;
}

/* A member's threads are named after the member, so their own names become labels. */
static char *
get_labels_in_member (const FiresideThread *thread)
{
  g_autofree char *label = NULL;

  if (thread->name == NULL && thread->tid == FIRESIDE_UNKNOWN)
    return g_strdup (thread->labels);

  label = thread->name != NULL ? g_strdup (thread->name) : fireside_thread_get_label (thread);
  return g_strconcat (FIRESIDE_THREAD_LABEL, g_strdelimit (label, "\n", ' '),
                      thread->labels != NULL ? "\n" : NULL, thread->labels, NULL);
}

static guint32
copy_thread (Copier *self, guint32 id)
{
  GArray *threads = self->source->threads;
  guint32 *copy = &self->threads[MIN (id, threads->len)];
  FiresideThread thread = { NULL, FIRESIDE_UNKNOWN, FIRESIDE_UNKNOWN, NULL, self->to_member };
  g_autofree char *labels = NULL;

  if (*copy != 0)
    return *copy - 1;

  if (id != FIRESIDE_NONE)
    {
      const FiresideThread *original = &g_array_index (threads, FiresideThread, id);

      labels = self->to_member != FIRESIDE_NONE ? get_labels_in_member (original)
                                                : g_strdup (original->labels);
      thread.labels = fireside_builder_intern (self->builder, fireside_span (labels));
      if (self->to_member == FIRESIDE_NONE)
        thread.name = fireside_builder_intern (self->builder, fireside_span (original->name));
    }

  *copy = fireside_builder_intern_thread (self->builder, thread) + 1;
  return *copy - 1;
}

/* One of the source's metrics, and what its costs are multiplied by to have the builder's decimals.
 */
typedef struct
{
  const FiresideMetric *metric;
  FiresideCost factor;
} Measure;

typedef struct
{
  guint32 stack;
  guint32 thread;
  guint32 trace;
} Sample;

/* Returns the position of @sample in @samples, to which it is added if it is new. */
static guint
find_sample (GArray *samples, FiresideIndex *index, Sample sample)
{
  FiresideProbe probe = fireside_index_probe (
      index, fireside_hash_add (fireside_hash_add (0, sample.trace),
                                fireside_id_pair (sample.thread, sample.stack)));

  while (fireside_index_next (index, &probe))
    if (memcmp (&g_array_index (samples, Sample, probe.id), &sample, sizeof sample) == 0)
      return probe.id;

  fireside_index_insert (index, &probe, samples->len);
  return g_array_append_val (samples, sample)->len - 1;
}

/* Copies the samples of @measures, which share them, to the builder's metric @leader. */
static void
copy_samples (Copier *self, guint32 leader, const Measure *measures, guint n_measures)
{
  FiresideExtent extent = fireside_metric_get_portion (measures->metric, self->from_member).samples;
  FiresideMetricSites sites = fireside_profile_get_metric_sites (self->source, measures->metric);
  g_autoptr (GArray) samples = g_array_new (FALSE, FALSE, sizeof (Sample));
  g_autoptr (GArray) weights =
      g_array_new (FALSE, TRUE, n_measures * (guint) sizeof (FiresideCost));
  g_auto (FiresideIndex) index;

  fireside_index_init (&index);
  for (guint i = extent.first; i < extent.end; i++)
    {
      const FiresideSample *sample = &g_array_index (measures->metric->samples, FiresideSample, i);
      gsize position = find_sample (
          samples, &index,
          (Sample){ copy_stack (self, sample->stack), copy_thread (self, sample->thread),
                    fireside_address_copier_copy_trace (
                        &self->addresses, fireside_metric_sites_get_trace (sites, i)) });

      g_array_set_size (weights, samples->len);
      for (guint m = 0; m < n_measures; m++)
        g_array_index (weights, FiresideCost, position * n_measures + m) +=
            fireside_metric_get_weight (measures[m].metric, i);
    }

  for (gsize i = 0; i < samples->len; i++)
    {
      const Sample *sample = &g_array_index (samples, Sample, i);
      FiresideCost *costs = &g_array_index (weights, FiresideCost, i * n_measures);

      for (guint m = 0; m < n_measures; m++)
        costs[m] = fireside_builder_scale (self->builder, costs[m], measures[m].factor);
      fireside_builder_add_sample (
          self->builder, leader,
          (FiresideSample){ sample->stack, sample->thread, FIRESIDE_UNKNOWN }, costs);
      fireside_builder_trace_sample (self->builder, leader, sample->trace);
    }
}

static void
copy_rows (Copier *self, guint32 target, Measure measure, FiresideExtent extent)
{
  for (guint i = extent.first; i < extent.end; i++)
    {
      const FiresideRow *row = &g_array_index (measure.metric->rows, FiresideRow, i);

      fireside_builder_add_row (
          self->builder, target,
          &(FiresideRow){ copy_function (self, row->function), copy_thread (self, row->thread),
                          fireside_builder_scale (self->builder, row->self, measure.factor),
                          fireside_builder_scale (self->builder, row->total, measure.factor),
                          fireside_builder_scale (self->builder, row->total_max, measure.factor) });
    }
}

static void
copy_arcs (Copier *self, guint32 target, Measure measure, FiresideExtent extent)
{
  for (guint i = extent.first; i < extent.end; i++)
    {
      FiresideArc arc = g_array_index (measure.metric->arcs, FiresideArc, i);

      arc.caller = copy_function (self, arc.caller);
      arc.callee = copy_function (self, arc.callee);
      arc.cost = fireside_builder_scale (self->builder, arc.cost, measure.factor);
      fireside_builder_add_arc (self->builder, target, &arc);
    }
}

static void
copy_lines (Copier *self, guint32 target, Measure measure, FiresideExtent extent)
{
  for (guint i = extent.first; i < extent.end; i++)
    {
      FiresideLineCost line = g_array_index (measure.metric->lines, FiresideLineCost, i);

      line.function = copy_function (self, line.function);
      line.file = copy_location (self, line.file);
      line.cost = fireside_builder_scale (self->builder, line.cost, measure.factor);
      fireside_builder_add_line_cost (self->builder, target, &line);
    }
}

static void
copy_site_costs (Copier *self, guint32 target, Measure measure)
{
  g_autoptr (GArray) costs = fireside_profile_list_site_costs (self->source, measure.metric);

  for (guint i = 0; costs != NULL && i < costs->len; i++)
    {
      const FiresideSiteCost *cost = &g_array_index (costs, FiresideSiteCost, i);

      if (self->from_member == FIRESIDE_NONE
          || g_array_index (self->source->threads, FiresideThread, cost->thread).member
                 == self->from_member)
        fireside_builder_add_site_cost (
            self->builder, target,
            &(FiresideSiteCost){
                fireside_address_copier_copy_site (&self->addresses, cost->site),
                copy_thread (self, cost->thread),
                fireside_builder_scale (self->builder, cost->self, measure.factor),
                fireside_builder_scale (self->builder, cost->calls, measure.factor) });
    }
}

static guint32
find_leader (FiresideProfile *profile, guint32 metric)
{
  guint32 leader = 0;

  while (METRIC (profile, leader)->samples != METRIC (profile, metric)->samples)
    leader++;
  return leader;
}

/* Adds what is known of a metric as a whole. */
static void
add_figures (Copier *self, FiresideMetric *target, Measure measure, const FiresidePortion *portion)
{
  target->total = fireside_cost_add (
      target->total, fireside_builder_scale (self->builder, portion->total, measure.factor));
  target->total_flags |= portion->total_flags;
  target->baseline = fireside_cost_add (
      target->baseline,
      fireside_builder_scale (self->builder, measure.metric->baseline, measure.factor));
  target->is_exact &= measure.metric->is_exact;
  target->grain = MAX (target->grain, measure.metric->grain * (double) measure.factor);
}

static void
copy_metrics (Copier *self, const Measure *measures, guint n_measures)
{
  FiresideProfile *profile = self->builder->profile;
  g_autofree Measure *sharing = g_new (Measure, n_measures);

  self->addresses = (FiresideAddressCopier){ self->builder, self->source, copy_frame, self };
  for (guint32 id = 0; id < n_measures; id++)
    {
      FiresidePortion portion =
          fireside_metric_get_portion (measures[id].metric, self->from_member);
      guint n_sharing = 0;

      add_figures (self, METRIC (profile, id), measures[id], &portion);
      copy_rows (self, id, measures[id], portion.rows);
      copy_arcs (self, id, measures[id], portion.arcs);
      copy_lines (self, id, measures[id], portion.lines);
      copy_site_costs (self, id, measures[id]);
      if (find_leader (profile, id) != id)
        continue;

      for (guint32 other = id; other < n_measures; other++)
        if (METRIC (profile, other)->samples == METRIC (profile, id)->samples)
          sharing[n_sharing++] = measures[other];
      copy_samples (self, id, sharing, n_sharing);
    }
}

static void
define_metrics (FiresideBuilder *self, FiresideProfile *source)
{
  for (guint32 id = 0; id < source->metrics->len; id++)
    {
      const FiresideMetric *metric = METRIC (source, id);

      fireside_builder_add_metric (self, metric->name, metric->unit, metric->decimals,
                                   metric->evidence);
      fireside_builder_describe_metric (self, id, fireside_span (metric->title),
                                        metric->is_derived);
      fireside_builder_share_samples (self, id, find_leader (source, id));
      fireside_builder_set_total (self, id, 0, FIRESIDE_TOTAL_EXACT);
      fireside_builder_set_period (self, id, fireside_span (metric->period.event),
                                   metric->period.unit, metric->period.amount);
      METRIC (self->profile, id)->sample_metric = metric->sample_metric;
      METRIC (self->profile, id)->is_exact = metric->is_exact;
    }

  /* Where another metric weighs the samples, the builder works out their mean period anew. */
  for (guint32 id = 0; id < source->metrics->len; id++)
    {
      const FiresideMetric *metric = METRIC (source, id);

      if (metric->sample_metric != FIRESIDE_NONE && metric->sample_metric != id
          && metric->unit != FIRESIDE_UNIT_PERCENT)
        METRIC (self->profile, metric->sample_metric)->period = (FiresidePeriod){ 0 };
    }
  fireside_builder_set_default_metric (self, source->default_metric);
}

void
fireside_builder_start_sum (FiresideBuilder *self, FiresideSumKind kind, FiresideProfile *first)
{
  self->profile->sum_kind = kind;
  define_metrics (self, first);
  for (guint32 id = 0; id < first->metrics->len; id++)
    METRIC (self->profile, id)->portions = g_array_new (FALSE, FALSE, sizeof (FiresidePortion));
}

/* Counts add up, and text holds where all members agree. Other figures cannot be combined. */
static void
copy_columns (Copier *self)
{
  for (guint i = 0; i < self->source->columns->len; i++)
    {
      const FiresideColumn *column = &g_array_index (self->source->columns, FiresideColumn, i);
      guint32 id;

      if (column->type != FIRESIDE_COLUMN_COUNT && column->type != FIRESIDE_COLUMN_TEXT)
        continue;

      id = fireside_builder_add_column (self->builder, column->id, column->title, column->type);
      for (guint32 function = 0; function < column->cells->len; function++)
        {
          const FiresideCell *cell = &g_array_index (column->cells, FiresideCell, function);

          fireside_builder_set_number (self->builder, id, copy_function (self, function),
                                       cell->number);
          fireside_builder_set_text (self->builder, id, copy_function (self, function),
                                     fireside_span (cell->text));
        }
    }
}

/* Notes that the latest member's costs end where the metric's arrays now do. */
static void
add_portion (FiresideBuilder *self, FiresideMetric *metric, Measure measure)
{
  FiresidePortion portion = fireside_metric_get_portion (metric, FIRESIDE_NONE);

  if (metric->portions->len > 0)
    {
      FiresidePortion previous = fireside_metric_get_portion (metric, metric->portions->len - 1);

      portion.samples.first = previous.samples.end;
      portion.rows.first = previous.rows.end;
      portion.arcs.first = previous.arcs.end;
      portion.lines.first = previous.lines.end;
    }

  portion.total = fireside_builder_scale (self, measure.metric->total, measure.factor);
  portion.total_flags = measure.metric->total_flags;
  g_array_append_val (metric->portions, portion);
}

void
fireside_builder_add_member (FiresideBuilder *self,
                             FiresideProfile *run,
                             const guint32 *functions,
                             const FiresideMetric *const *metrics)
{
  FiresideProfile *sum = self->profile;
  g_auto (Copier) copier = copier_make (self, run, FIRESIDE_NONE, sum->members->len);
  guint n_metrics = sum->metrics->len;
  g_autofree Measure *measures = g_new0 (Measure, n_metrics);
  FiresideMember member = {
    .file_name = fireside_builder_intern (self, fireside_span (run->file_name)),
    .is_cut_off = run->is_cut_off,
  };

  for (guint32 id = 0; id < run->functions->len; id++)
    copier.functions[id] = functions[id] + 1;
  for (guint32 id = 0; id < n_metrics; id++)
    {
      fireside_builder_widen_metric (self, id, metrics[id]->decimals);
      measures[id] =
          (Measure){ metrics[id], fireside_cost_from_double (1, METRIC (sum, id)->decimals
                                                                    - metrics[id]->decimals) };
    }

  copy_metrics (&copier, measures, n_metrics);
  copy_columns (&copier);
  for (guint32 id = 0; id < n_metrics; id++)
    add_portion (self, METRIC (sum, id), measures[id]);

  g_array_append_val (sum->members, member);
  sum->is_cut_off |= run->is_cut_off;
  sum->lacks_binaries |= run->lacks_binaries;
}

void
fireside_builder_remove_metric (FiresideBuilder *self, guint32 metric)
{
  FiresideProfile *sum = self->profile;

  g_array_remove_index (sum->metrics, metric);
  if (sum->addresses.metrics != NULL && metric < sum->addresses.metrics->len)
    g_array_remove_index (sum->addresses.metrics, metric);
  sum->default_metric -= sum->default_metric >= metric && sum->default_metric > 0;
  for (guint32 id = 0; id < sum->metrics->len; id++)
    {
      guint32 *counts = &METRIC (sum, id)->sample_metric;

      if (*counts == metric)
        *counts = FIRESIDE_NONE;
      else if (*counts != FIRESIDE_NONE && *counts > metric)
        (*counts)--;
    }
}

static void
reorder (GArray *items, const guint32 *order)
{
  gsize size = g_array_get_element_size (items);
  g_autofree char *before = g_memdup2 (items->data, items->len * size);

  for (gsize i = 0; i < items->len; i++)
    memcpy (items->data + i * size, before + order[i] * size, size);
}

void
fireside_builder_name_members (FiresideBuilder *self,
                               const guint32 *order,
                               const char *const *names,
                               const char *const *short_names)
{
  FiresideProfile *sum = self->profile;
  g_autofree guint32 *places = g_new (guint32, sum->members->len);

  reorder (sum->members, order);
  for (guint32 id = 0; id < sum->metrics->len; id++)
    reorder (METRIC (sum, id)->portions, order);

  for (guint32 place = 0; place < sum->members->len; place++)
    {
      FiresideMember *member = &g_array_index (sum->members, FiresideMember, place);

      member->name = fireside_builder_intern (self, fireside_span (names[place]));
      member->short_name = fireside_builder_intern (self, fireside_span (short_names[place]));
      places[order[place]] = place;
    }

  for (guint32 id = 0; id < sum->threads->len; id++)
    {
      FiresideThread *thread = &g_array_index (sum->threads, FiresideThread, id);

      thread->member = places[thread->member];
      thread->name = g_array_index (sum->members, FiresideMember, thread->member).name;
    }
}

gsize
fireside_get_size_of_runs (GPtrArray *runs)
{
  gsize size = 0;

  for (guint i = 0; i < runs->len; i++)
    size += fireside_profile_get_size (runs->pdata[i]);
  return size;
}

gboolean
fireside_check_memory_of_runs (gsize size, GError **error)
{
  if (fireside_check_memory (size, NULL))
    return TRUE;

  g_set_error_literal (
      error, FIRESIDE_ERROR, FIRESIDE_ERROR_LIMIT,
      _ ("Together the runs need more memory than Fireside may use. Open fewer of them"));
  return FALSE;
}

FiresideProfile *
fireside_profile_extract_member (FiresideProfile *sum, guint32 member, GError **error)
{
  const FiresideMember *own = &g_array_index (sum->members, FiresideMember, member);
  g_autoptr (FiresideBuilder) builder = fireside_builder_new ();
  g_auto (Copier) copier = copier_make (builder, sum, member, FIRESIDE_NONE);
  guint n_metrics = sum->metrics->len;
  g_autofree Measure *measures = g_new0 (Measure, n_metrics);

  define_metrics (builder, sum);
  for (guint32 id = 0; id < n_metrics; id++)
    measures[id] = (Measure){ METRIC (sum, id), 1 };
  copy_metrics (&copier, measures, n_metrics);

  builder->profile->is_cut_off = own->is_cut_off;
  return fireside_builder_finish (builder, sum->format, own->name, error);
}
