/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The Firefox Profiler's JSON: "gecko" as Firefox dumps it, and "processed" as the profiler, samply
 * and Vernier save it. Both change often, so tables are found by their keys and not by version. */

#include <glib/gi18n.h>

#include "formats/firefox/fireside-firefox-frames.h"
#include "formats/fireside-format.h"
#include "formats/fireside-links.h"
#include "formats/fireside-units.h"

#define OLDEST_GECKO 3
#define NEWEST_GECKO 36
#define NEWEST_PROCESSED 70

/* Few versions touch the tables that are read here. So the next ones are read, with a note. */
#define VERSIONS_AHEAD 10

#define MILLISECOND_DECIMALS 6
#define FRACTION_DECIMALS 6

typedef struct
{
  FiresideBuilder *builder;
  const FirefoxScope *root;
  const FirefoxScope *thread;
  guint32 thread_id;
  const guint32 *stacks;
} Reader;

static gboolean
recognize (const FiresideHead *head)
{
  static const char *const keys[] = { "preprocessedProfileVersion",
                                      "stackTable",
                                      "funcTable",
                                      "frameTable",
                                      "stringArray",
                                      "breakpadId",
                                      "stackwalk" };

  for (guint i = 0; i < G_N_ELEMENTS (keys); i++)
    if (fireside_head_has_json_key (head, keys[i]))
      return TRUE;
  return fireside_head_has_json_key (head, "markers")
         && (fireside_head_has_json_key (head, "threads")
             || fireside_head_has_json_key (head, "fileType"));
}

static gboolean
check_version (FiresideInput *input, Reader *self, GError **error)
{
  gboolean is_gecko = self->root->processed_version == FIRESIDE_UNKNOWN;
  long long version = is_gecko ? self->root->gecko_version : self->root->processed_version;
  int newest = is_gecko ? NEWEST_GECKO : NEWEST_PROCESSED;

  if (version > newest + VERSIONS_AHEAD
      || (is_gecko && version != FIRESIDE_UNKNOWN && version < OLDEST_GECKO))
    return fireside_input_fail (input, error,
                                _ ("The Firefox profile has version %lld, which Fireside does not "
                                   "know; the newest that it knows is %d"),
                                version, newest);
  if (version > newest)
    fireside_builder_add_note (self->builder,
                               _ ("The Firefox profile has version %lld, and was read as if it had "
                                  "version %d, the newest that Fireside knows."),
                               version, newest);
  return TRUE;
}

static guint32
get_metric (Reader *self, FirefoxTable table, FirefoxColumn weights)
{
  const char *type = self->thread->weight_type;
  guint32 metric;

  if (table != FIREFOX_SAMPLES)
    return fireside_builder_add_metric (
        self->builder, table == FIREFOX_JS_ALLOCATIONS ? "allocated by JavaScript" : "retained",
        FIRESIDE_UNIT_BYTES, 0, FIRESIDE_EVIDENCE_STACKS);
  if (weights == FIREFOX_CPU_DELTA)
    return fireside_builder_add_metric (self->builder, "cpu", FIRESIDE_UNIT_SECONDS, 9,
                                        FIRESIDE_EVIDENCE_STACKS);
  if (weights == FIREFOX_DURATION || g_strcmp0 (type, "tracing-ms") == 0)
    return fireside_builder_add_metric (self->builder, "duration", FIRESIDE_UNIT_SECONDS, 9,
                                        FIRESIDE_EVIDENCE_STACKS);
  if (g_strcmp0 (type, "bytes") == 0)
    return fireside_builder_add_metric (self->builder, "bytes", FIRESIDE_UNIT_BYTES, 0,
                                        FIRESIDE_EVIDENCE_STACKS);

  /* Sleeping threads are sampled too. */
  metric = fireside_builder_add_metric (self->builder, "samples", FIRESIDE_UNIT_COUNT, 0,
                                        FIRESIDE_EVIDENCE_STACKS);
  fireside_builder_set_period (self->builder, metric, fireside_span ("wall"), FIRESIDE_UNIT_SECONDS,
                               self->root->interval / 1000);
  return metric;
}

static FiresideCost
get_weight (Reader *self, guint32 metric, FirefoxTable table, FirefoxColumn weights, guint32 row)
{
  double weight = fireside_firefox_get (self->thread, table, weights, row);
  const FiresideMetric *target = fireside_builder_get_metric (self->builder, metric);

  /* The first has no sample before it to count from. */
  if (weights == FIREFOX_CPU_DELTA)
    return row > 0 && weight != 0 ? fireside_cost_from_double (
               weight,
               9 - fireside_parse_unit (fireside_span (self->thread->process->cpu_unit)).decimals)
                                  : FIRESIDE_UNKNOWN;

  if (isnan (weight))
    weight = 1;
  if (target->unit == FIRESIDE_UNIT_SECONDS)
    return fireside_cost_from_double (weight, MILLISECOND_DECIMALS);
  if (weight != floor (weight))
    fireside_builder_widen_metric (self->builder, metric, FRACTION_DECIMALS);
  return fireside_cost_from_double (weight, target->decimals);
}

static void
add_samples (Reader *self, FirefoxTable table, FirefoxColumn weights)
{
  const FirefoxScope *thread = self->thread;
  guint32 n_rows = thread->columns[table][FIREFOX_STACK] != NULL
                       ? thread->columns[table][FIREFOX_STACK]->len
                       : 0;
  guint32 n_stacks = fireside_firefox_count (thread, FIREFOX_STACKS, FIREFOX_FRAME);
  guint32 metric = n_rows > 0 ? get_metric (self, table, weights) : FIRESIDE_NONE;
  double origin = thread->process->start_time - self->root->start_time;
  double time = 0;

  for (guint32 row = 0; row < n_rows; row++)
    {
      guint32 stack = fireside_firefox_get_index (thread, table, FIREFOX_STACK, row);
      FiresideCost weight = get_weight (self, metric, table, weights, row);
      double delta = fireside_firefox_get (thread, table, FIREFOX_TIME_DELTA, row);

      time = isnan (delta) ? fireside_firefox_get (thread, table, FIREFOX_TIME, row) : time + delta;
      if (weight == FIRESIDE_UNKNOWN)
        continue;

      stack = stack != FIRESIDE_NONE
                  ? fireside_get_linked_stack (self->builder, self->stacks, n_stacks, stack)
                  : FIRESIDE_ROOT;
      fireside_builder_add_sample (
          self->builder, metric,
          (FiresideSample){ stack, self->thread_id,
                            fireside_cost_from_double (origin + time, MILLISECOND_DECIMALS) },
          &weight);
    }
}

static void
add_thread (Reader *self)
{
  const FirefoxScope *thread = self->thread;
  g_autofree char *labels =
      thread->process_name != NULL ? g_strconcat ("process=", thread->process_name, NULL) : NULL;

  self->thread_id =
      fireside_builder_add_labelled_thread (self->builder, fireside_span (thread->name),
                                            thread->pid, thread->tid, fireside_span (labels));
  add_samples (self, FIREFOX_SAMPLES,
               fireside_firefox_count (thread, FIREFOX_SAMPLES, FIREFOX_DURATION) > 0
                   ? FIREFOX_DURATION
                   : FIREFOX_WEIGHT);

  if (fireside_firefox_count (thread, FIREFOX_SAMPLES, FIREFOX_CPU_DELTA) > 0
      && fireside_parse_unit (fireside_span (thread->process->cpu_unit)).unit
             == FIRESIDE_UNIT_SECONDS)
    add_samples (self, FIREFOX_SAMPLES, FIREFOX_CPU_DELTA);
  add_samples (self, FIREFOX_JS_ALLOCATIONS, FIREFOX_WEIGHT);
  add_samples (self, FIREFOX_NATIVE_ALLOCATIONS, FIREFOX_WEIGHT);
}

/* The weights of a comparison are fractions, or negative, and count nothing. */
static void
find_sample_count (FiresideBuilder *builder)
{
  for (guint32 i = 0; i < fireside_builder_get_n_metrics (builder); i++)
    {
      const FiresideMetric *metric = fireside_builder_get_metric (builder, i);
      gboolean counts = g_str_equal (metric->name, "samples") && metric->decimals == 0;

      for (guint n = 0; counts && n < metric->samples->len; n++)
        counts = fireside_metric_get_weight (metric, n) >= 0;
      if (counts)
        fireside_builder_set_sample_metric (builder, i, i);
    }
}

static gboolean
read_firefox (FiresideInput *input, GError **error)
{
  g_autoptr (FiresideJsonReader) json = fireside_json_reader_new (input);
  g_autoptr (GStringChunk) texts = g_string_chunk_new (4096);
  g_autoptr (GPtrArray) scopes = fireside_firefox_read_scopes (json, texts);
  g_autoptr (GHashTable) stacks_of_scope = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) stacks = NULL;
  Reader self = { fireside_input_add_run (input), scopes->pdata[0] };

  if (!check_version (input, &self, error))
    return FALSE;

  fireside_builder_add_fact (self.builder, _ ("Program"), fireside_span (self.root->product));
  stacks = fireside_firefox_link_stacks (input, self.builder, scopes);

  /* A process comes before its threads. */
  for (guint i = 0; i < scopes->len; i++)
    {
      self.thread = scopes->pdata[i];
      g_hash_table_insert (stacks_of_scope, scopes->pdata[i], stacks->pdata[i]);
      if (self.thread->process == NULL
          || fireside_firefox_count (self.thread, FIREFOX_SAMPLES, FIREFOX_STACK) == 0)
        continue;

      self.stacks = self.thread->columns[FIREFOX_STACKS][FIREFOX_FRAME] != NULL
                        ? stacks->pdata[i]
                        : g_hash_table_lookup (stacks_of_scope, self.thread->process);
      add_thread (&self);
    }

  find_sample_count (self.builder);
  return fireside_json_finish (json, self.builder, error);
}

const FiresideFormat fireside_firefox_format = {
  .id = "firefox",
  .title = N_ ("Firefox Profiler"),
  .recognize = recognize,
  .read = read_firefox,
};
