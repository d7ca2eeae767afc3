/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/fireside-builder-merger.h"

#include "model/fireside-builder-addresses.h"
#include "model/fireside-builder-private.h"

struct _FiresideBuilderMerger
{
  FiresideBuilder *target;
  FiresideBuilder *source;

  /* Each array maps the source builder's ids to the target builder's. */
  GArray *metrics;
  GArray *functions;
  GArray *locations;
  GArray *threads;
  GArray *stacks;
  GArray *modules;
  GArray *sites;
  GArray *traces;
};

#define FRAMES_AT_ONCE 256
#define NAMES_AHEAD 8

#define TRANSLATE(ids, id) g_array_index (ids, guint32, id)

static FiresideFrame
translate_frame (FiresideBuilderMerger *self, FiresideFrame frame)
{
  return (FiresideFrame){ TRANSLATE (self->functions, frame.function),
                          TRANSLATE (self->locations, frame.location) };
}

FiresideBuilderMerger *
fireside_builder_merger_new (FiresideBuilder *target, FiresideBuilder *source)
{
  FiresideBuilderMerger *self = g_new0 (FiresideBuilderMerger, 1);

  self->target = target;
  self->source = source;
  self->metrics = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->functions = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->locations = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->threads = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->stacks = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_array_append_vals (self->stacks, &(guint32){ FIRESIDE_ROOT }, 1);
  self->modules = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->sites = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->traces = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_array_append_vals (self->traces, &(guint32){ FIRESIDE_ROOT }, 1);
  return self;
}

void
fireside_builder_merger_free (FiresideBuilderMerger *self)
{
  g_array_unref (self->metrics);
  g_array_unref (self->functions);
  g_array_unref (self->locations);
  g_array_unref (self->threads);
  g_array_unref (self->stacks);
  g_array_unref (self->modules);
  g_array_unref (self->sites);
  g_array_unref (self->traces);
  g_free (self);
}

static void
import_remarks (FiresideBuilderMerger *self, FiresideProfile *source)
{
  for (guint i = 0; i < source->facts->len; i++)
    {
      const FiresideFact *fact = &g_array_index (source->facts, FiresideFact, i);

      fireside_builder_add_fact (self->target, fact->label, fireside_span (fact->value));
    }
  for (guint i = 0; i < source->notes->len; i++)
    fireside_builder_add_note (self->target, "%s", (char *) source->notes->pdata[i]);

  self->target->profile->is_cut_off |= source->is_cut_off;
  g_array_set_size (source->facts, 0);
  g_ptr_array_set_size (source->notes, 0);
}

static void
import_names (FiresideBuilderMerger *self, FiresideProfile *source)
{
  for (guint i = self->functions->len; i < source->functions->len; i++)
    {
      const FiresideFunction *function = &g_array_index (source->functions, FiresideFunction, i);
      FiresideFunctionInfo info = fireside_function_to_info (function);
      guint32 id = fireside_builder_add_function (self->target, &info);

      if (i + NAMES_AHEAD < source->functions->len)
        fireside_string_pool_prefetch (self->target->profile->strings,
                                       fireside_span (function[NAMES_AHEAD].name));
      g_array_append_val (self->functions, id);
    }

  for (guint i = self->locations->len; i < source->locations->len; i++)
    {
      const FiresideLocation *location = &g_array_index (source->locations, FiresideLocation, i);
      guint32 id = fireside_builder_add_location (self->target, fireside_span (location->file),
                                                  location->line);

      if (location->is_inlined)
        id = fireside_builder_inline_location (
            self->target, id,
            location->holder != 0 ? TRANSLATE (self->functions, location->holder - 1)
                                  : FIRESIDE_NONE);
      g_array_append_val (self->locations, id);
    }

  for (guint i = self->threads->len; i < source->threads->len; i++)
    {
      const FiresideThread *thread = &g_array_index (source->threads, FiresideThread, i);
      guint32 id = fireside_builder_add_labelled_thread (self->target, fireside_span (thread->name),
                                                         thread->pid, thread->tid,
                                                         fireside_span (thread->labels));

      g_array_append_val (self->threads, id);
    }
}

/* Imports a batch of the stacks from @first on, and returns the first stack that is left.
 *
 * New stacks mostly come in chains, each the child of the one before. The chains are first followed
 * in the target all together, only to bring its nodes into the cache; then each frame is pushed. */
static guint32
import_some_stacks (FiresideBuilderMerger *self, const FiresideStackTree *source, guint32 first)
{
  FiresideStackTree *target = fireside_builder_get_stacks (self->target);
  FiresideFrame frames[FRAMES_AT_ONCE];
  FiresidePath paths[FIRESIDE_MAX_PATHS];
  guint32 end = first;
  guint n_paths = 0;

  for (; end < MIN (source->n_stacks, first + FRAMES_AT_ONCE) && n_paths < FIRESIDE_MAX_PATHS;
       end++)
    {
      const FiresideStack *stack = &source->stacks[end];
      FiresideFrame *frame = &frames[end - first];

      *frame = translate_frame (self, (FiresideFrame){ stack->function, stack->location });
      if (stack->parent < first)
        paths[n_paths++] = (FiresidePath){ stack->parent, frame, frame + 1 };
      else if (n_paths > 0 && stack->parent == end - 1 && paths[n_paths - 1].end == frame)
        paths[n_paths - 1].end++;
    }

  for (guint i = 0; i < n_paths; i++)
    paths[i].stack = TRANSLATE (self->stacks, paths[i].stack);
  fireside_stack_tree_follow (target, paths, n_paths);
  for (guint32 i = first; i < end; i++)
    TRANSLATE (self->stacks, i) =
        fireside_stack_tree_push (target, TRANSLATE (self->stacks, source->stacks[i].parent),
                                  frames[i - first].function, frames[i - first].location);
  return end;
}

static void
import_stacks (FiresideBuilderMerger *self, const FiresideStackTree *source)
{
  guint32 first = self->stacks->len;

  g_array_set_size (self->stacks, source->n_stacks);
  while (first < source->n_stacks)
    first = import_some_stacks (self, source, first);
}

/* A site that several sources have is added once for each, since looking for it would cost more
 * than the room that it takes. The frames of the source's sites are translated in place. */
static void
import_addresses (FiresideBuilderMerger *self, const FiresideAddressTable *source)
{
  if (source->modules == NULL)
    return;

  for (guint i = self->modules->len; i < source->modules->len; i++)
    {
      const FiresideRecordedModule *module =
          &g_array_index (source->modules, FiresideRecordedModule, i);
      guint32 id = fireside_builder_add_module (self->target, &module->info, module->symfs);

      g_array_append_val (self->modules, id);
    }

  for (guint i = self->sites->len; i < source->sites->len; i++)
    {
      FiresideSite site = g_array_index (source->sites, FiresideSite, i);
      FiresideFrame *frames = &g_array_index (source->frames, FiresideFrame, site.first_frame);
      guint32 id;

      site.module = TRANSLATE (self->modules, site.module);
      for (guint32 n = 0; n < site.n_frames; n++)
        frames[n] = translate_frame (self, frames[n]);
      id = fireside_builder_add_site (self->target, site, frames);
      g_array_append_val (self->sites, id);
    }

  for (guint i = self->traces->len; i < source->traces->len; i++)
    {
      FiresideTrace trace = g_array_index (source->traces, FiresideTrace, i);
      guint32 id = fireside_builder_add_trace (
          self->target, TRANSLATE (self->traces, trace.parent),
          trace.site != FIRESIDE_NONE ? TRANSLATE (self->sites, trace.site) : FIRESIDE_NONE);

      g_array_append_val (self->traces, id);
    }
  self->target->profile->addresses.lacks_callers |= source->lacks_callers;
}

static guint
find_leader (const FiresideMetric *metrics, guint metric)
{
  guint leader = 0;

  while (metrics[leader].samples != metrics[metric].samples)
    leader++;
  return leader;
}

static void
import_metrics (FiresideBuilderMerger *self, const FiresideMetric *metrics, guint n_metrics)
{
  guint first = self->metrics->len;

  for (guint i = first; i < n_metrics; i++)
    {
      guint32 id = fireside_builder_add_metric (self->target, metrics[i].name, metrics[i].unit,
                                                metrics[i].decimals, metrics[i].evidence);

      g_array_append_val (self->metrics, id);
      fireside_builder_share_samples (self->target, id,
                                      TRANSLATE (self->metrics, find_leader (metrics, i)));
    }

  for (guint i = 0; i < n_metrics; i++)
    {
      guint32 id = TRANSLATE (self->metrics, i);

      if (metrics[i].sample_metric != FIRESIDE_NONE)
        fireside_builder_set_sample_metric (self->target, id,
                                            TRANSLATE (self->metrics, metrics[i].sample_metric));

      fireside_builder_widen_metric (self->target, id, metrics[i].decimals);
      fireside_builder_widen_metric (self->source, i,
                                     fireside_builder_get_metric (self->target, id)->decimals);
    }
}

static void
import_samples (FiresideBuilderMerger *self,
                const FiresideMetric *metrics,
                guint n_metrics,
                guint leader)
{
  GArray *samples = metrics[leader].samples;
  FiresideMetricSites sites =
      fireside_profile_get_metric_sites (self->source->profile, &metrics[leader]);
  g_autofree const FiresideMetric **measures = g_new (const FiresideMetric *, n_metrics);
  g_autofree FiresideCost *weights = g_new (FiresideCost, n_metrics);
  guint n_measures = 0;

  for (guint i = leader; i < n_metrics; i++)
    if (metrics[i].samples == samples)
      measures[n_measures++] = &metrics[i];

  /* Stacks are translated in a loop of their own, so that the cache misses overlap. */
  for (guint i = 0; i < samples->len; i++)
    g_array_index (samples, FiresideSample, i).stack =
        TRANSLATE (self->stacks, g_array_index (samples, FiresideSample, i).stack);

  for (guint i = 0; i < samples->len; i++)
    {
      FiresideSample sample = g_array_index (samples, FiresideSample, i);

      if (sample.thread != FIRESIDE_NONE)
        sample.thread = TRANSLATE (self->threads, sample.thread);
      for (guint m = 0; m < n_measures; m++)
        weights[m] = fireside_metric_get_weight (measures[m], i);

      fireside_builder_add_sample (self->target, TRANSLATE (self->metrics, leader), sample,
                                   weights);
      if (sites.traces != NULL)
        fireside_builder_trace_sample (
            self->target, TRANSLATE (self->metrics, leader),
            TRANSLATE (self->traces, fireside_metric_sites_get_trace (sites, i)));
    }

  if (sites.traces != NULL)
    g_array_set_size (sites.traces, 0);
  g_array_set_size (samples, 0);
  for (guint m = 0; m < n_measures; m++)
    if (measures[m]->weights != NULL)
      g_array_set_size (measures[m]->weights, 0);
}

void
fireside_builder_merger_run (FiresideBuilderMerger *self)
{
  FiresideProfile *source = self->source->profile;
  guint n_metrics;
  const FiresideMetric *metrics = fireside_profile_get_metrics (source, &n_metrics);

  import_remarks (self, source);
  import_names (self, source);
  import_stacks (self, &source->tree);
  import_addresses (self, &source->addresses);
  import_metrics (self, metrics, n_metrics);

  if (self->source->error != NULL)
    {
      fireside_builder_refuse (self->target, self->source->error->message);
      return;
    }

  /* A leader comes before the metrics that share its samples. Importing it empties the shared
   * array, so those metrics are skipped. */
  for (guint i = 0; i < n_metrics; i++)
    if (metrics[i].samples->len > 0)
      import_samples (self, metrics, n_metrics, i);
}
