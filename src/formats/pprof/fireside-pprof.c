/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads pprof's protocol buffer, specified in
 * https://github.com/google/pprof/blob/main/proto/profile.proto
 *
 * A sample lists locations, leaf first, and a location lists lines, innermost first. If g is
 * inlined into f, this is the stack main;f;g:
 *
 *   sample { location_id: [2, 1] }
 *   location { id: 2  line: [g, f] }      location { id: 1  line: [main] }
 *
 * The file has no magic number, and anything may be used before it is defined. So the message is
 * held whole, and walked for its tables before it is walked for its samples. */

#include <glib/gi18n.h>

#include "formats/common/fireside-idle.h"
#include "formats/common/fireside-units.h"
#include "formats/fireside-format.h"
#include "formats/pprof/fireside-pprof-parts.h"
#include "formats/pprof/fireside-pprof-tables.h"
#include "formats/pprof/fireside-protobuf.h"
#include "model/fireside-builder-addresses.h"

/* How many sound fields must precede a cut for the bytes to be taken for a profile. */
#define MIN_FIELDS_BEFORE_CUT 4

typedef struct
{
  FiresideBuilder *builder;
  FiresidePprofTables *tables;
  GArray *factors; /* gint64, one per metric */

  /* The samples that wait for their stacks, which are found faster together. */
  GArray *frames;
  GArray *values;
  guint ends[FIRESIDE_MAX_PATHS]; /* where each waiting sample's frames end */
  guint32 threads[FIRESIDE_MAX_PATHS];
  guint32 traces[FIRESIDE_MAX_PATHS];
  guint n_waiting;

  /* The fields in this group describe the sample being read. */
  GArray *ids;
  GString *labels;
  FiresideThread thread;
  FiresideSpan thread_name;
  gboolean is_of_base;

  FiresideIdMap base_threads; /* the threads labelled as a difference's base */
} Reader;

static gboolean
is_message (guint64 number)
{
  return number <= PROFILE_FUNCTION || number == PROFILE_PERIOD_TYPE;
}

static gboolean
is_sound (const FiresideProtoField *field)
{
  FiresideCursor inner = fireside_cursor (field->bytes);
  FiresideProtoField part;

  if (field->number == 0 || field->number >= (guint64) 2 * N_PROFILE_FIELDS)
    return FALSE;
  if (field->number == PROFILE_COMMENT || field->number >= N_PROFILE_FIELDS)
    return TRUE;
  if (!is_message (field->number))
    return field->type
           == (field->number == PROFILE_STRING_TABLE ? FIRESIDE_WIRE_BYTES : FIRESIDE_WIRE_VARINT);

  while (fireside_protobuf_next (&inner, &part))
    if (part.number == 0 || part.number >= N_PROFILE_FIELDS
        || (field->number == PROFILE_SAMPLE_TYPE && part.type != FIRESIDE_WIRE_VARINT))
      return FALSE;
  return field->type == FIRESIDE_WIRE_BYTES && !inner.failed;
}

static gboolean
recognize (const FiresideHead *head)
{
  FiresideCursor message = fireside_cursor (head->bytes);
  guint n_fields = 0, n_types = 0, n_strings = 0, n_messages = 0;
  FiresideProtoField field;

  /* Text can parse as fields by chance. It lacks the zero length of the first string, and the tag
   * of a sample type's unit, one of which comes early in any profile. */
  if (memchr (head->bytes.data, 0, head->bytes.length) == NULL
      && memchr (head->bytes.data, 0x10, head->bytes.length) == NULL)
    return FALSE;

  for (; fireside_protobuf_next (&message, &field); n_fields++)
    {
      if (!is_sound (&field)
          || (field.number == PROFILE_STRING_TABLE && n_strings++ == 0 && field.value > 0))
        return FALSE;
      n_types += field.number == PROFILE_SAMPLE_TYPE;
      n_messages += is_message (field.number) && field.value > 0;
    }

  if (head->is_everything && !message.failed && n_types > 0 && n_strings > 0)
    return TRUE;
  return n_fields >= MIN_FIELDS_BEFORE_CUT && n_messages + n_strings >= 2;
}

static FiresideSpan
get_string (Reader *self, guint64 index)
{
  return fireside_pprof_tables_get_string (self->tables, index);
}

static guint64
get_value (Reader *self, guint field)
{
  return fireside_pprof_tables_get_value (self->tables, field);
}

static void
add_metric (Reader *self, FiresideSpan message)
{
  guint64 type[N_VALUE_TYPE_FIELDS];
  guint index = self->factors->len;
  g_autofree char *name = NULL;
  g_autofree char *numbered = NULL;
  FiresideScale scale;

  fireside_protobuf_read_numbers (message, type, N_VALUE_TYPE_FIELDS);
  scale = fireside_parse_unit (get_string (self, type[VALUE_TYPE_UNIT]));
  name = fireside_span_dup (get_string (self, type[VALUE_TYPE_TYPE]));

  /* Each column is a metric, even where names repeat. */
  for (guint n = index + 1;
       fireside_builder_add_metric (self->builder, numbered != NULL ? numbered : name, scale.unit,
                                    scale.decimals, FIRESIDE_EVIDENCE_STACKS)
       != index;
       n++)
    {
      g_free (numbered);
      numbered = g_strdup_printf ("%.100s %u", name, n);
    }

  fireside_builder_share_samples (self->builder, index, 0);
  g_array_append_val (self->factors, scale.factor);
}

static void
append_label (GString *labels, FiresideSpan key, FiresideSpan text)
{
  if (labels->len > 0)
    g_string_append_c (labels, '\n');
  g_string_append_len (labels, key.length > 0 ? key.data : "", (gssize) key.length);
  g_string_append_len (g_string_append_c (labels, '='), text.data, (gssize) text.length);
}

/* Reads one label of a sample. Numeric labels other than ids are ignored: the size of each
 * allocation, for example, would split the samples without end. */
static void
read_label (Reader *self, FiresideSpan message)
{
  guint64 label[N_LABEL_FIELDS];
  FiresideSpan key, text;

  fireside_protobuf_read_numbers (message, label, N_LABEL_FIELDS);
  key = get_string (self, label[LABEL_KEY]);
  text = get_string (self, label[LABEL_STR]);
  self->is_of_base |= fireside_span_is (key, "pprof::base") && fireside_span_is (text, "true");

  if (text.length == 0 && fireside_span_is (key, "pid"))
    self->thread.pid = (gint64) label[LABEL_NUM];
  else if (text.length == 0
           && (fireside_span_is (key, "tid") || fireside_span_is (key, "thread id")))
    self->thread.tid = (gint64) label[LABEL_NUM];
  else if (fireside_span_is (key, "thread") || fireside_span_is (key, "thread name"))
    self->thread_name = text;
  else if (text.length > 0 && self->labels->len <= FIRESIDE_MAX_NAME_LENGTH)
    append_label (self->labels, key, text);
}

static guint32
get_thread (Reader *self)
{
  if (self->labels->len == 0 && self->thread_name.length == 0
      && self->thread.pid == FIRESIDE_UNKNOWN && self->thread.tid == FIRESIDE_UNKNOWN)
    return FIRESIDE_NONE;
  return fireside_builder_add_labelled_thread (self->builder, self->thread_name, self->thread.pid,
                                               self->thread.tid, fireside_span_of (self->labels));
}

static void
read_sample (Reader *self, FiresideSpan bytes)
{
  FiresideCursor message = fireside_cursor (bytes);
  guint first_value = self->values->len;
  FiresideProtoField field;
  FiresideCost *costs;

  g_array_set_size (self->ids, 0);
  g_string_truncate (self->labels, 0);
  self->thread = (FiresideThread){ NULL, FIRESIDE_UNKNOWN, FIRESIDE_UNKNOWN };
  self->thread_name = FIRESIDE_NO_SPAN;
  self->is_of_base = FALSE;

  while (fireside_protobuf_next (&message, &field))
    if (field.number == SAMPLE_LOCATION_ID)
      fireside_protobuf_append_numbers (&field, self->ids);
    else if (field.number == SAMPLE_VALUE)
      fireside_protobuf_append_numbers (&field, self->values);
    else if (field.number == SAMPLE_LABEL)
      read_label (self, field.bytes);

  if (message.failed || self->values->len - first_value != self->factors->len)
    {
      g_array_set_size (self->values, first_value);
      fireside_builder_add_note (self->builder, _ ("Some samples are damaged, and were left out."));
      return;
    }

  costs = &g_array_index (self->values, FiresideCost, first_value);
  for (guint i = 0; i < self->factors->len; i++)
    if (__builtin_mul_overflow (costs[i], g_array_index (self->factors, gint64, i), &costs[i]))
      costs[i] = FIRESIDE_COST_LIMIT;

  self->ends[self->n_waiting] = self->n_waiting > 0 ? self->ends[self->n_waiting - 1] : 0;
  self->traces[self->n_waiting] = fireside_pprof_tables_put_frames (
      self->tables, self->ids, self->frames, &self->ends[self->n_waiting]);
  self->threads[self->n_waiting] = get_thread (self);
  if (self->is_of_base)
    fireside_id_map_set (&self->base_threads, self->threads[self->n_waiting], TRUE);
  self->n_waiting++;
}

static void
add_samples (Reader *self)
{
  FiresideStackTree *tree = fireside_builder_get_stacks (self->builder);
  const FiresideFrame *frames = (const FiresideFrame *) (gpointer) self->frames->data;
  FiresidePath paths[FIRESIDE_MAX_PATHS];

  for (guint i = 0; i < self->n_waiting; i++)
    paths[i] =
        (FiresidePath){ FIRESIDE_ROOT, i > 0 ? paths[i - 1].end : frames, frames + self->ends[i] };
  fireside_stack_tree_follow (tree, paths, self->n_waiting);

  for (guint i = 0; i < self->n_waiting; i++)
    {
      FiresideSample sample = { paths[i].stack, self->threads[i], FIRESIDE_UNKNOWN };

      for (const FiresideFrame *frame = paths[i].next; frame < paths[i].end; frame++)
        sample.stack =
            fireside_stack_tree_push (tree, sample.stack, frame->function, frame->location);
      fireside_builder_add_sample (
          self->builder, 0, sample,
          &g_array_index (self->values, FiresideCost, (gsize) i * self->factors->len));
      fireside_builder_trace_sample (self->builder, 0, self->traces[i]);
    }

  g_array_set_size (self->values, 0);
  self->n_waiting = 0;
}

/* pprof's "-diff_base" negates the base's samples and labels them, and then gives percentages of
 * their sum. With "-base" they have no label, and it takes the magnitudes of all samples. Returns 0
 * if no weight is negative. */
static FiresideCost
find_baseline (Reader *self, const FiresideMetric *metric)
{
  FiresideCost of_base = 0, of_all = 0;
  guint first_negative = 0;

  while (first_negative < metric->samples->len
         && fireside_metric_get_weight (metric, first_negative) >= 0)
    first_negative++;

  for (guint i = 0; first_negative < metric->samples->len && i < metric->samples->len; i++)
    {
      guint32 thread = g_array_index (metric->samples, FiresideSample, i).thread;
      FiresideCost weight = MAX (fireside_metric_get_weight (metric, i), -FIRESIDE_COST_LIMIT);

      of_all = fireside_cost_add (of_all, ABS (weight));
      if (fireside_id_map_get (&self->base_threads, thread) != FIRESIDE_NONE)
        of_base = fireside_cost_add (of_base, ABS (weight));
    }
  return of_base > 0 ? of_base : MAX (of_all, 0);
}

/* Returns whether the profile is a difference of two. */
static gboolean
set_baselines (Reader *self)
{
  gboolean is_difference = FALSE;

  for (guint32 i = 0; i < self->factors->len; i++)
    {
      FiresideCost baseline = find_baseline (self, fireside_builder_get_metric (self->builder, i));

      fireside_builder_set_baseline (self->builder, i, baseline);
      is_difference |= baseline > 0;
    }

  if (is_difference)
    fireside_builder_add_note (
        self->builder,
        self->base_threads.n_set > 0
            ? _ ("This is a difference of two profiles. Percentages are of the base’s total.")
            : _ ("Some costs are negative. Percentages are of all increases and decreases "
                 "together."));
  return is_difference;
}

/* A CPU profile has a count of samples and then their time. */
static void
find_sample_count (Reader *self)
{
  const FiresideMetric *first = fireside_builder_get_metric (self->builder, 0);

  if (self->factors->len > 2 || first->unit != FIRESIDE_UNIT_COUNT
      || (!g_str_equal (first->name, "samples") && !g_str_equal (first->name, "sample")))
    return;
  fireside_builder_set_sample_metric (self->builder, self->factors->len - 1, 0);
}

/* Go samples one allocation in about every @period bytes, and scales up what it finds. Its columns
 * come in pairs, of objects and of bytes. An object of s bytes is found with a chance p of
 * 1 - exp (-s / period), and then counts for 1 / p, which gives a count c the variance
 * c (1 - p) / p. For bytes, the same factor is at most the period. */
static void
find_grains (Reader *self, double period)
{
  for (guint32 i = 0; period > 1 && i + 1 < self->factors->len; i += 2)
    {
      const FiresideMetric *objects = fireside_builder_get_metric (self->builder, i);
      const FiresideMetric *space = fireside_builder_get_metric (self->builder, i + 1);
      double count = 0, variance = 0;

      if (objects->unit != FIRESIDE_UNIT_COUNT || space->unit != FIRESIDE_UNIT_BYTES)
        continue;

      for (guint sample = 0; sample < objects->samples->len; sample++)
        {
          double n = (double) fireside_metric_get_weight (objects, sample);
          double bytes = (double) fireside_metric_get_weight (space, sample);

          count += n;
          variance += n > 0 && bytes > 0 ? n / expm1 (bytes / n / period) : 0;
        }
      fireside_builder_set_grain (self->builder, i, count > 0 ? MAX (variance / count, 1) : 0);
      fireside_builder_set_grain (self->builder, i + 1, period);
    }
}

static void
describe (Reader *self, const GArray *comments)
{
  gint64 recorded = (gint64) get_value (self, PROFILE_TIME_NANOS);
  g_autoptr (GDateTime) time = NULL;
  g_autofree char *date = NULL;
  guint32 default_metric = self->factors->len - 1;

  for (guint i = 0; i < self->factors->len; i++)
    if (fireside_span_is (get_string (self, get_value (self, PROFILE_DEFAULT_SAMPLE_TYPE)),
                          fireside_builder_get_metric (self->builder, i)->name))
      default_metric = i;

  if (!set_baselines (self))
    {
      fireside_builder_set_duration (self->builder,
                                     (gint64) get_value (self, PROFILE_DURATION_NANOS));
      find_sample_count (self);
      find_grains (self, (double) get_value (self, PROFILE_PERIOD));
      default_metric = fireside_set_idle_aside (self->builder, default_metric, NULL);
    }
  fireside_builder_set_default_metric (self->builder, default_metric);

  if (recorded > 0)
    time = g_date_time_new_from_unix_utc (recorded / 1000000000);
  date = time != NULL ? g_date_time_format (time, "%F %T UTC") : NULL;
  fireside_builder_add_fact (self->builder, _ ("Recorded"), fireside_span (date));

  for (guint i = 0; i < comments->len; i++)
    fireside_builder_add_fact (self->builder, _ ("Comment"),
                               get_string (self, g_array_index (comments, guint64, i)));
}

static gboolean
read_profile (Reader *self, FiresideInput *input, FiresideSpan profile, GError **error)
{
  g_autoptr (GArray) comments = g_array_new (FALSE, FALSE, sizeof (guint64));
  FiresideCursor message = fireside_cursor (profile);
  FiresideProtoField field;
  guint n_samples = 0;

  while (fireside_protobuf_next (&message, &field))
    if (field.number == PROFILE_SAMPLE_TYPE && fireside_input_check (input, NULL))
      add_metric (self, field.bytes);
    else if (field.number == PROFILE_COMMENT)
      fireside_protobuf_append_numbers (&field, comments);

  /* The strings are usually last, and without them not even the units are known. */
  if (self->factors->len == 0 || get_string (self, 1).length + get_string (self, 2).length == 0)
    return fireside_input_fail (
        input, error, _ ("The profile is cut off or damaged before the names of its metrics"));
  if (message.failed)
    fireside_builder_note_cut (self->builder,
                               _ ("The file is cut off. Only its first part was read."));

  for (message = fireside_cursor (profile); fireside_protobuf_next (&message, &field);)
    if (field.number == PROFILE_SAMPLE)
      {
        if (n_samples++ % 4096 == 0 && !fireside_input_check (input, error))
          return FALSE;
        read_sample (self, field.bytes);
        if (self->n_waiting == FIRESIDE_MAX_PATHS)
          add_samples (self);
      }

  add_samples (self);
  describe (self, comments);
  return TRUE;
}

static gboolean
read_run (FiresideInput *input, FiresideBuilder *builder, FiresideSpan profile, GError **error)
{
  g_autoptr (GString) labels = g_string_new (NULL);
  g_autoptr (GArray) factors = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (guint64));
  g_autoptr (GArray) frames = g_array_sized_new (FALSE, FALSE, sizeof (FiresideFrame), 1024);
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (guint64));
  g_autoptr (FiresidePprofTables) tables = fireside_pprof_tables_new (input, builder, profile);
  Reader self = { builder, tables, factors, frames, values, .ids = ids, .labels = labels };
  gboolean is_read = read_profile (&self, input, profile, error);

  fireside_id_map_clear (&self.base_threads);
  return is_read;
}

static gboolean
read_pprof (FiresideInput *input, GError **error)
{
  g_autoptr (GString) bytes = g_string_new (NULL);
  g_autoptr (GArray) profiles = NULL;

  fireside_input_append (input, bytes, G_MAXUINT64);
  profiles = fireside_pprof_split (fireside_span_of (bytes));
  if (profiles == NULL)
    return fireside_input_fail (
        input, error,
        _ ("The file is several pprof profiles joined together, and they cannot be taken apart. "
           "Open the original files, or merge them with “pprof -proto FILE…”."));

  for (guint i = 0; i < profiles->len; i++)
    {
      FiresideBuilder *builder = fireside_input_add_run (input);
      g_autofree char *name = profiles->len > 1 ? g_strdup_printf ("profile %u", i + 1) : NULL;

      fireside_builder_set_name (builder, fireside_span (name));
      if (!read_run (input, builder, g_array_index (profiles, FiresideSpan, i), error))
        return FALSE;
    }
  return TRUE;
}

const FiresideFormat fireside_pprof_format = {
  .id = "pprof",
  .title = N_ ("pprof"),
  .recognize = recognize,
  .read = read_pprof,
};
