/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the Firefox Profiler's JSON: "gecko" as Firefox dumps it, and "processed" as the profiler,
 * samply and Vernier save it, the latter also in a JsonSlabs container. The format and its versions
 * are defined in https://github.com/firefox-devtools/profiler by src/types/profile.ts and
 * docs-developer/CHANGELOG-formats.md.
 *
 * Both layouts change often, so tables are found by their keys and not by version. Gecko stores a
 * table as rows and the processed layout as columns; here is the same table of two stacks:
 *
 *   "stackTable": {"schema": {"prefix": 0, "frame": 1}, "data": [[null, 4], [0, 7]]}
 *   "stackTable": {"prefix": [null, 0], "frame": [4, 7]}
 */

#include <glib/gi18n.h>

#include "formats/common/fireside-idle.h"
#include "formats/common/fireside-parent-links.h"
#include "formats/common/fireside-units.h"
#include "formats/firefox/fireside-firefox-frames.h"
#include "formats/firefox/fireside-firefox-tracks.h"
#include "formats/firefox/fireside-json-slabs.h"
#include "formats/fireside-format.h"
#include "model/fireside-builder-addresses.h"

#define OLDEST_GECKO 3
#define NEWEST_GECKO 37
#define NEWEST_PROCESSED 77

#define FRACTION_DECIMALS 6

typedef struct
{
  FiresideBuilder *builder;
  const FirefoxScope *root;
  guint32 default_metric; /* the metric of the first samples, or FIRESIDE_NONE */
  const FirefoxScope *thread;
  guint32 thread_id;
  const FirefoxLinks *links;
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
  if (!fireside_head_has_json_key (head, "markers"))
    return fireside_head_is_json_slabs (head);

  /* A recording of the old DevTools starts with these keys, and has its profile after the markers,
   * which may run to megabytes. */
  return fireside_head_has_json_key (head, "threads")
         || fireside_head_has_json_key (head, "fileType")
         || (!head->is_everything && fireside_head_has_top_json_key (head, "label")
             && fireside_head_has_top_json_key (head, "duration")
             && fireside_head_has_top_json_key (head, "markers"));
}

/* A new version may keep a column's name and change its meaning, as version 71 did. */
static gboolean
check_version (FiresideInput *input, Reader *self, GError **error)
{
  gboolean is_gecko = self->root->processed_version == FIRESIDE_UNKNOWN;
  long long version = is_gecko ? self->root->gecko_version : self->root->processed_version;
  int newest = is_gecko ? NEWEST_GECKO : NEWEST_PROCESSED;

  if (version > newest || (is_gecko && version != FIRESIDE_UNKNOWN && version < OLDEST_GECKO))
    return fireside_input_fail (input, error,
                                _ ("The Firefox profile has version %lld, which Fireside does not "
                                   "know; the newest that it knows is %d"),
                                version, newest);
  return TRUE;
}

static guint32
get_bytes_metric (Reader *self, const char *name)
{
  return fireside_builder_add_metric (self->builder, name, FIRESIDE_UNIT_BYTES, 0,
                                      FIRESIDE_EVIDENCE_STACKS);
}

static guint32
get_metric (Reader *self, FirefoxTable table, FirefoxColumn weights)
{
  const char *type = self->thread->weight_type;
  guint32 metric;

  if (table != FIREFOX_SAMPLES)
    return get_bytes_metric (self, table == FIREFOX_JS_ALLOCATIONS ? "allocated by JavaScript"
                                                                   : "allocated");
  if (weights == FIREFOX_CPU_DELTA)
    return fireside_builder_add_metric (self->builder, "cpu", FIRESIDE_UNIT_SECONDS, 9,
                                        FIRESIDE_EVIDENCE_STACKS);
  if (weights == FIREFOX_DURATION || g_strcmp0 (type, "tracing-ms") == 0)
    return fireside_builder_add_metric (self->builder, "duration", FIRESIDE_UNIT_SECONDS, 9,
                                        FIRESIDE_EVIDENCE_STACKS);
  if (g_strcmp0 (type, "bytes") == 0)
    return get_bytes_metric (self, "bytes");

  /* The period is wall time, because sleeping threads are sampled too. */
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

  /* A thread's first CPU delta has no sample before it to count from. */
  if (weights == FIREFOX_CPU_DELTA)
    return row > 0 && weight != 0 ? fireside_cost_from_double (
               weight,
               9 - fireside_parse_unit (fireside_span (self->thread->process->cpu_unit)).decimals)
                                  : FIRESIDE_UNKNOWN;

  if (isnan (weight))
    weight = 1;
  if (target->unit == FIRESIDE_UNIT_SECONDS)
    return fireside_cost_from_double (weight, FIREFOX_MILLISECOND_DECIMALS);
  if (weight != floor (weight))
    fireside_builder_widen_metric (self->builder, metric, FRACTION_DECIMALS);
  return fireside_cost_from_double (weight, target->decimals);
}

static guint32
count_rows (const FirefoxScope *thread, FirefoxTable table)
{
  const GArray *stacks = thread->columns[table][FIREFOX_STACK];

  return stacks != NULL ? stacks->len : 0;
}

/* Each process of a gecko profile counts time from its own start. */
static double
get_origin (Reader *self, const FirefoxScope *process)
{
  return process->start_time - self->root->start_time;
}

/* @is_wanted has a flag for each row, or is NULL for all of them. */
static void
add_rows (Reader *self,
          guint32 metric,
          FirefoxTable table,
          FirefoxColumn weights,
          const guint8 *is_wanted)
{
  const FirefoxScope *thread = self->thread;
  guint32 n_rows = count_rows (thread, table);
  guint32 n_stacks = fireside_firefox_count (thread, FIREFOX_STACKS, FIREFOX_FRAME);
  double origin = get_origin (self, thread->process);
  double time = 0;

  for (guint32 row = 0; row < n_rows; row++)
    {
      guint32 stack = fireside_firefox_get_index (thread, table, FIREFOX_STACK, row);
      guint32 trace = stack < n_stacks ? self->links->traces[stack] : FIRESIDE_ROOT;
      FiresideCost weight = get_weight (self, metric, table, weights, row);

      time = fireside_firefox_get_time (thread, table, row, time);
      if (weight == FIRESIDE_UNKNOWN || (is_wanted != NULL && !is_wanted[row]))
        continue;

      stack = stack != FIRESIDE_NONE
                  ? fireside_get_linked_stack (self->builder, self->links->stacks, n_stacks, stack)
                  : FIRESIDE_ROOT;
      fireside_builder_add_sample (
          self->builder, metric,
          (FiresideSample){
              stack, self->thread_id,
              fireside_cost_from_double (origin + time, FIREFOX_MILLISECOND_DECIMALS) },
          &weight);
      fireside_builder_trace_sample (self->builder, metric, trace);
    }
}

static void
add_samples (Reader *self, FirefoxTable table, FirefoxColumn weights)
{
  if (count_rows (self->thread, table) > 0)
    add_rows (self, get_metric (self, table, weights), table, weights, NULL);
}

/* A row with a negative weight frees the latest block at its address, whose allocator then no
 * longer retains it. Old files have no addresses, so what they retain is unknown. */
static void
add_native_allocations (Reader *self)
{
  const FirefoxTable table = FIREFOX_NATIVE_ALLOCATIONS;
  guint32 n_rows = count_rows (self->thread, table);
  g_autofree guint8 *is_allocation = g_new0 (guint8, n_rows);
  g_autofree guint8 *is_retained = g_new0 (guint8, n_rows);
  g_auto (FiresideIdMap) latest_rows = { 0 };

  if (n_rows == 0)
    return;

  for (guint32 row = 0; row < n_rows; row++)
    {
      double address = fireside_firefox_get (self->thread, table, FIREFOX_MEMORY_ADDRESS, row);
      guint64 key = address >= 0 && address < 0x1p64 ? (guint64) address : G_MAXUINT64;
      guint32 latest = fireside_id_map_get (&latest_rows, key);

      is_allocation[row] = is_retained[row] =
          fireside_firefox_get (self->thread, table, FIREFOX_WEIGHT, row) >= 0;
      if (is_allocation[row])
        fireside_id_map_set (&latest_rows, key, row);
      else if (latest != FIRESIDE_NONE)
        is_retained[latest] = FALSE;
    }

  if (fireside_firefox_count (self->thread, table, FIREFOX_MEMORY_ADDRESS) > 0)
    add_rows (self, get_bytes_metric (self, "retained"), table, FIREFOX_WEIGHT, is_retained);
  add_rows (self, get_metric (self, table, FIREFOX_WEIGHT), table, FIREFOX_WEIGHT, is_allocation);
}

static gboolean
has_rows (const FirefoxScope *thread)
{
  return count_rows (thread, FIREFOX_SAMPLES) > 0 || count_rows (thread, FIREFOX_JS_ALLOCATIONS) > 0
         || count_rows (thread, FIREFOX_NATIVE_ALLOCATIONS) > 0;
}

static void
add_thread (Reader *self)
{
  const FirefoxScope *thread = self->thread;
  g_autofree char *labels =
      thread->process_name != NULL ? g_strconcat ("process=", thread->process_name, NULL) : NULL;
  FirefoxColumn weights = fireside_firefox_count (thread, FIREFOX_SAMPLES, FIREFOX_DURATION) > 0
                              ? FIREFOX_DURATION
                              : FIREFOX_WEIGHT;

  self->thread_id =
      fireside_builder_add_labelled_thread (self->builder, fireside_span (thread->name),
                                            thread->pid, thread->tid, fireside_span (labels));
  add_samples (self, FIREFOX_SAMPLES, weights);
  if (count_rows (thread, FIREFOX_SAMPLES) > 0 && self->default_metric == FIRESIDE_NONE)
    self->default_metric = get_metric (self, FIREFOX_SAMPLES, weights);

  if (fireside_firefox_count (thread, FIREFOX_SAMPLES, FIREFOX_CPU_DELTA) > 0
      && fireside_parse_unit (fireside_span (thread->process->cpu_unit)).unit
             == FIRESIDE_UNIT_SECONDS)
    add_samples (self, FIREFOX_SAMPLES, FIREFOX_CPU_DELTA);
  add_samples (self, FIREFOX_JS_ALLOCATIONS, FIREFOX_WEIGHT);
  add_native_allocations (self);
}

/* Marks "samples" as a true count of samples, unless the profile is a comparison, whose weights are
 * fractions or negative. */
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
read_document (FiresideInput *input, FiresideJsonReader *json, GError **error)
{
  g_autoptr (GStringChunk) texts = g_string_chunk_new (4096);
  g_autoptr (GPtrArray) scopes = fireside_firefox_read_scopes (json, texts);
  g_autoptr (GHashTable) stacks_of_scope = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) stacks = NULL;
  g_auto (FiresideIdMap) idle_stacks = { 0 };
  Reader self = { fireside_input_add_run (input), scopes->pdata[0], FIRESIDE_NONE };

  if (!check_version (input, &self, error))
    return FALSE;

  fireside_builder_add_fact (self.builder, _ ("Program"), fireside_span (self.root->product));
  stacks = fireside_firefox_link_stacks (input, self.builder, scopes, &idle_stacks);

  /* A process comes before its threads. */
  for (guint i = 0; i < scopes->len; i++)
    {
      self.thread = scopes->pdata[i];
      g_hash_table_insert (stacks_of_scope, scopes->pdata[i], stacks->pdata[i]);
      if (self.thread->process == NULL)
        {
          fireside_firefox_add_counters (self.builder, self.thread,
                                         get_origin (&self, self.thread));
          continue;
        }

      self.links = self.thread->columns[FIREFOX_STACKS][FIREFOX_FRAME] != NULL
                       ? stacks->pdata[i]
                       : g_hash_table_lookup (stacks_of_scope, self.thread->process);
      self.thread_id = FIRESIDE_NONE;
      if (has_rows (self.thread))
        add_thread (&self);
      fireside_firefox_add_markers (self.builder, self.thread, self.thread_id,
                                    get_origin (&self, self.thread->process));
    }

  find_sample_count (self.builder);
  if (self.default_metric != FIRESIDE_NONE)
    fireside_builder_set_default_metric (
        self.builder, fireside_set_idle_aside (self.builder, self.default_metric, &idle_stacks));
  return fireside_json_finish (json, self.builder, error);
}

static gboolean
read_firefox (FiresideInput *input, GError **error)
{
  g_autoptr (FiresideJsonSlabs) slabs = NULL;
  g_autoptr (FiresideJsonReader) json = NULL;

  if (fireside_head_is_json_slabs (fireside_input_get_head (input)))
    {
      slabs = fireside_json_slabs_new (input, error);
      if (slabs == NULL)
        return FALSE;
    }

  json = slabs != NULL ? fireside_json_slabs_read (slabs) : fireside_json_reader_new (input);
  return read_document (input, json, error);
}

const FiresideFormat fireside_firefox_format = {
  .id = "firefox",
  .title = N_ ("Firefox Profiler"),
  .recognize = recognize,
  .read = read_firefox,
};
