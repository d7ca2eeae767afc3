/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/writers/fireside-sample-list.h"

#include <glib/gi18n.h>

#include "base/fireside-error.h"
#include "base/fireside-id-map.h"

typedef struct
{
  FiresideSampleList *sample_list;
  const FiresideQuery *query;
  FiresideKeep keep;
  FiresideSampleFilter filter;
  guint32 *stacks;        /* the list's stack for each of the run's; FIRESIDE_NONE if it is gone */
  guint32 unlisted_stack; /* the list's stack for the unlisted cost, or FIRESIDE_NONE */
  FiresideIndex seen;     /* of the samples of the list */
} Collector;

static const char *
explain_lack_of_stacks (FiresideEvidence evidence)
{
  if (evidence == FIRESIDE_EVIDENCE_ARCS)
    return _ ("This report holds no stacks to convert: it says who calls whom, but not along "
              "which paths, so any stack would be an estimate");
  if (evidence == FIRESIDE_EVIDENCE_FLAT)
    return _ ("This report holds no stacks to convert: it lists functions, but not who calls whom");
  return _ ("This report holds no stacks to convert: it is only the text of a flame graph, which "
            "does not say who calls whom");
}

/* Chooses the largest unit in which every weight is whole, unless the weights would overflow in
 * it. */
static void
choose_time_unit (FiresideSampleListColumn *column)
{
  static const char *const units[] = { "seconds", "milliseconds", "microseconds", "nanoseconds" };
  const FiresideMetric *metric = column->metric;
  FiresideCost magnitude = ABS (metric->unlisted);
  guint step = MIN (metric->decimals / 3, G_N_ELEMENTS (units) - 1);

  for (guint i = 0; i < metric->samples->len; i++)
    magnitude += ABS (fireside_metric_get_weight (metric, i));

  column->decimals -= step * 3;
  if (column->decimals > 0 && step + 1 < G_N_ELEMENTS (units)
      && magnitude < FIRESIDE_COST_LIMIT / 100)
    {
      column->factor = column->decimals == 1 ? 100 : 10;
      column->decimals = 0;
      step++;
    }
  column->unit = units[step];
}

static void
add_columns (FiresideSampleList *self, FiresideKeep keep)
{
  const FiresideMetric *chosen = self->run->metric;
  guint n_metrics;
  const FiresideMetric *metrics = fireside_profile_get_metrics (self->run->profile, &n_metrics);

  for (const FiresideMetric *metric = metrics; metric < metrics + n_metrics; metric++)
    {
      FiresideSampleListColumn column = {
        .metric = metric,
        .unit = fireside_unit_to_string (metric->unit),
        .decimals = metric->decimals,
        .factor = 1,
      };

      if (keep & FIRESIDE_KEEP_METRICS ? metric->samples != chosen->samples : metric != chosen)
        continue;
      if (metric->unit == FIRESIDE_UNIT_SECONDS)
        choose_time_unit (&column);
      column.weights = g_array_new (FALSE, TRUE, sizeof (FiresideCost));
      g_array_append_val (self->columns, column);
    }
}

static const guint32 *
trace (FiresideSampleList *self, guint32 frame, guint *depth)
{
  for (*depth = 0; frame != FIRESIDE_ROOT; frame = self->tree.stacks[frame].parent)
    {
      if (*depth == self->path->len)
        g_array_set_size (self->path, *depth + 1);
      g_array_index (self->path, guint32, (*depth)++) = frame;
    }
  return (const guint32 *) (gpointer) self->path->data;
}

static void
merge_frames (Collector *collector, const FiresideStackSet *frames)
{
  guint n_originals;
  const FiresideStack *originals =
      fireside_profile_get_stacks (collector->sample_list->run->profile, &n_originals);
  guint32 *stacks = g_new0 (guint32, frames->n_frames);

  for (guint32 frame = 1; frame < frames->n_frames; frame++)
    {
      guint32 location = 0;

      if (collector->keep & FIRESIDE_KEEP_LINES && frame < n_originals)
        location = originals[frame].location;
      else if (collector->keep & FIRESIDE_KEEP_JIT_INLINING && frames->inlined != NULL
               && frames->inlined[frame] && frames->entries[frame] != FIRESIDE_NONE)
        location =
            fireside_catalog_get (collector->sample_list->catalog, frames->entries[frame])->kind
            == FIRESIDE_KIND_JIT;

      stacks[frame] = stacks[frames->parents[frame]];
      if (frames->entries[frame] != FIRESIDE_NONE)
        stacks[frame] = fireside_stack_tree_push (&collector->sample_list->tree, stacks[frame],
                                                  frames->entries[frame], location);
    }

  for (guint32 frame = 0; frame < frames->n_frames; frame++)
    if (frames->costs[frame] == 0)
      stacks[frame] = FIRESIDE_NONE;

  collector->stacks = stacks;
  collector->unlisted_stack = stacks[n_originals];
}

/* Returns the position of @sample in the list, to which it is added if it is new. */
static guint32
find_row (Collector *collector, FiresideSample sample)
{
  GArray *samples = collector->sample_list->samples;
  FiresideProbe probe = fireside_index_probe (
      &collector->seen, fireside_hash_add (fireside_hash_add (0, (guint64) sample.time),
                                           fireside_id_pair (sample.thread, sample.stack)));

  while (fireside_index_next (&collector->seen, &probe))
    if (memcmp (&g_array_index (samples, FiresideSample, probe.id), &sample, sizeof sample) == 0)
      return probe.id;

  fireside_index_insert (&collector->seen, &probe, samples->len);
  return g_array_append_val (samples, sample)->len - 1;
}

/* Adds the weights of the run's sample @index to @sample; with FIRESIDE_NONE, the unlisted cost. */
static void
add_sample (Collector *collector, FiresideSample sample, guint32 index)
{
  FiresideSampleList *self = collector->sample_list;
  guint32 row;

  if (!(collector->keep & FIRESIDE_KEEP_THREADS))
    sample.thread = FIRESIDE_NONE;
  if (!(collector->keep & FIRESIDE_KEEP_TIMES))
    sample.time = FIRESIDE_UNKNOWN;

  row = find_row (collector, sample);
  for (guint i = 0; i < self->columns->len; i++)
    {
      FiresideSampleListColumn *column = fireside_sample_list_get_column (self, i);
      FiresideCost weight =
          index != FIRESIDE_NONE
              ? fireside_sample_filter_weigh (&collector->filter, column->metric, index)
              : MAX (column->metric->unlisted, 0);

      g_array_set_size (column->weights, self->samples->len);
      g_array_index (column->weights, FiresideCost, row) += weight * column->factor;
    }
}

static gboolean
has_weight (Collector *collector, guint32 index)
{
  FiresideSampleList *self = collector->sample_list;

  for (guint i = 0; i < self->columns->len; i++)
    if (fireside_sample_filter_weigh (&collector->filter,
                                      fireside_sample_list_get_column (self, i)->metric, index)
        != 0)
      return TRUE;
  return FALSE;
}

/* With split threads, a stack starts with its thread. */
static guint32
put_under_thread (Collector *collector, FiresideSample sample)
{
  FiresideSampleList *self = collector->sample_list;
  guint32 stack = fireside_stack_tree_push (
      &self->tree, FIRESIDE_ROOT, fireside_catalog_get_thread (self->catalog, 0, sample.thread), 0);
  guint depth;

  for (const guint32 *path = trace (self, sample.stack, &depth); depth-- > 0;)
    stack = fireside_stack_tree_push (&self->tree, stack, self->tree.stacks[path[depth]].function,
                                      self->tree.stacks[path[depth]].location);
  return stack;
}

static void
add_samples (Collector *collector)
{
  const FiresideRun *run = collector->sample_list->run;
  for (guint32 i = 0; i < run->metric->samples->len; i++)
    {
      FiresideSample sample = g_array_index (run->metric->samples, FiresideSample, i);

      sample.stack = collector->stacks[sample.stack];
      if (sample.stack == FIRESIDE_NONE || !has_weight (collector, i))
        continue;
      if ((collector->query->switches & FIRESIDE_SPLIT_THREADS) != 0)
        sample.stack = put_under_thread (collector, sample);
      add_sample (collector, sample, i);
    }
}

static void
add_unlisted (Collector *collector, GPtrArray *notes)
{
  FiresideSampleList *self = collector->sample_list;
  FiresideSample sample = { collector->unlisted_stack, FIRESIDE_NONE, FIRESIDE_UNKNOWN };
  const char *name =
      fireside_catalog_get (self->catalog, fireside_catalog_get_unlisted (self->catalog))->name;

  if (self->run->metric->unlisted <= 0)
    return;

  if (sample.stack == FIRESIDE_NONE || collector->query->threads->len > 0
      || fireside_query_has_time_range (collector->query))
    {
      g_ptr_array_add (notes, g_strdup (_ ("The filters leave out the cost that is not listed.")));
      return;
    }

  add_sample (collector, sample, FIRESIDE_NONE);
  if (sample.stack != FIRESIDE_ROOT)
    g_ptr_array_add (notes, g_strdup_printf (_ ("The cost that the report gives no stacks for was "
                                                "written as the frame “%s”."),
                                             name));
}

static FiresideSampleList *
refuse (GError **error, const char *message)
{
  g_set_error_literal (error, FIRESIDE_ERROR, FIRESIDE_ERROR_QUERY, message);
  return NULL;
}

FiresideSampleList *
fireside_sample_list_new (FiresideAnalysis *analysis,
                          FiresideKeep keep,
                          GPtrArray *notes,
                          GError **error)
{
  guint n_runs;
  const FiresideRun *run = fireside_analysis_get_runs (analysis, &n_runs);
  Collector collector = { .query = fireside_analysis_get_query (analysis), .keep = keep };
  g_autoptr (FiresideSampleList) self = NULL;
  g_autoptr (FiresideStackSet) frames = NULL;

  g_return_val_if_fail (n_runs == 1, NULL);

  if (!fireside_metric_has_samples (run->metric))
    return refuse (error, explain_lack_of_stacks (run->metric->evidence));

  self = g_new0 (FiresideSampleList, 1);
  self->run = run;
  self->catalog = fireside_analysis_get_catalog (analysis);
  self->samples = g_array_new (FALSE, FALSE, sizeof (FiresideSample));
  self->columns = g_array_new (FALSE, FALSE, sizeof (FiresideSampleListColumn));
  self->path = g_array_new (FALSE, FALSE, sizeof (guint32));
  fireside_stack_tree_init (&self->tree);
  add_columns (self, keep);

  frames = fireside_analysis_shape_stacks (analysis, 0);

  collector.sample_list = self;
  fireside_index_init (&collector.seen);
  collector.filter = fireside_sample_filter_make (run->profile, collector.query);
  merge_frames (&collector, frames);
  g_clear_pointer (&frames, fireside_stack_set_free);
  add_samples (&collector);
  add_unlisted (&collector, notes);
  fireside_index_clear (&collector.seen);
  g_free (collector.stacks);
  fireside_stack_tree_seal (&self->tree);
  fireside_sample_filter_clear (&collector.filter);

  if (self->samples->len == 0)
    return refuse (error, _ ("No samples are left to convert"));
  return g_steal_pointer (&self);
}

void
fireside_sample_list_free (FiresideSampleList *self)
{
  for (guint i = 0; i < self->columns->len; i++)
    g_array_unref (fireside_sample_list_get_column (self, i)->weights);
  g_array_unref (self->columns);
  g_array_unref (self->samples);
  g_array_unref (self->path);
  fireside_stack_tree_clear (&self->tree);
  g_free (self);
}

const guint32 *
fireside_sample_list_trace (FiresideSampleList *self, guint sample, guint *depth)
{
  return trace (self, g_array_index (self->samples, FiresideSample, sample).stack, depth);
}

void
fireside_sample_list_column_print (const FiresideSampleListColumn *column,
                                   FiresideCost weight,
                                   GString *text)
{
  g_string_append_printf (text, "%s%0*lld", weight < 0 ? "-" : "", (int) column->decimals + 1,
                          (long long) ABS (weight));
  if (column->decimals > 0)
    g_string_insert_c (text, (gssize) (text->len - column->decimals), '.');
}

char *
fireside_sample_list_get_name (const FiresideSampleList *self, guint32 entry)
{
  const FiresideFunction *function = fireside_catalog_get (self->catalog, entry);
  gboolean has_namesake = *fireside_catalog_get_qualifier (self->catalog, entry) != '\0';

  return g_strconcat (function->name, has_namesake ? function->signature : NULL, NULL);
}
