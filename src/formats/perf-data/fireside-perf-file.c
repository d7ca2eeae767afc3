/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perf-data/fireside-perf-file.h"

#include <glib/gi18n.h>
#include <linux/perf_event.h>
#include <sys/utsname.h>

#include "formats/common/fireside-perf-event.h"
#include "symbols/fireside-binary.h"

#define BUILD_ID_SIZE 20
#define MISC_BUILD_ID_SIZE (1 << 15)
#define UPDATE_NAME 2

/* Bits of the flags in struct perf_event_attr. */
#define FLAG_INHERIT 1
#define FLAG_FREQUENCY 10
#define FLAG_SAMPLE_ID_ALL 18

enum
{
  FEATURE_TRACING = 1,
  FEATURE_BUILD_ID = 2,
  FEATURE_HOST = 3,
  FEATURE_RELEASE = 4,
  FEATURE_VERSION = 5,
  FEATURE_MACHINE = 6,
  FEATURE_PROCESSOR = 8,
  FEATURE_COMMAND = 11,
  FEATURE_EVENTS = 12,
  FEATURE_PMUS = 16,
};

static void
clear_event (gpointer data)
{
  g_free (((FiresidePerfEvent *) data)->name);
}

void
fireside_perf_file_init (FiresidePerfFile *self, FiresideBuilder *builder, gboolean big_endian)
{
  *self = (FiresidePerfFile){
    .builder = builder,
    .big_endian = big_endian,
    .events = g_array_new (FALSE, FALSE, sizeof (FiresidePerfEvent)),
    .build_ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
    .pmus = g_hash_table_new_full (NULL, NULL, NULL, g_free),
  };
  g_array_set_clear_func (self->events, clear_event);
}

void
fireside_perf_file_clear (FiresidePerfFile *self)
{
  g_array_unref (self->events);
  fireside_id_map_clear (&self->event_of_id);
  g_hash_table_unref (self->build_ids);
  g_hash_table_unref (self->pmus);
  g_free (self->machine);
}

/* A generic hardware event that is opened on one kind of core has the type of that core's PMU in
 * the upper half of its config. Returns 0 for any other event. */
static guint32
get_core_pmu (const FiresidePerfEvent *event)
{
  return event->type == PERF_TYPE_HARDWARE || event->type == PERF_TYPE_HW_CACHE
             ? (guint32) (event->config >> 32)
             : 0;
}

/* A recorder that was killed has not written the events' names. */
static char *
guess_name (const FiresidePerfEvent *event)
{
  static const char *const hardware[] = { "cycles",       "instructions", "cache-references",
                                          "cache-misses", "branches",     "branch-misses" };
  static const char *const software[] = { "cpu-clock",        "task-clock",     "page-faults",
                                          "context-switches", "cpu-migrations", "minor-faults",
                                          "major-faults" };

  if (event->type == PERF_TYPE_HARDWARE && (guint32) event->config < G_N_ELEMENTS (hardware))
    return g_strdup (hardware[(guint32) event->config]);
  if (event->type == PERF_TYPE_SOFTWARE && event->config < G_N_ELEMENTS (software))
    return g_strdup (software[event->config]);
  return g_strdup_printf ("event-%u-0x%" G_GINT64_MODIFIER "x", event->type,
                          get_core_pmu (event) != 0 ? (guint32) event->config : event->config);
}

char *
fireside_perf_file_split_event (const FiresidePerfFile *self, guint32 event, char **core)
{
  guint32 pmu = get_core_pmu (fireside_perf_file_get_event (self, event));
  const char *pmu_name = g_hash_table_lookup (self->pmus, GUINT_TO_POINTER (pmu));
  FiresideSpan named;
  char *name = fireside_split_perf_event (fireside_perf_file_get_event (self, event)->name, &named);

  /* Before version 6.1, perf calls the default event plain "cycles" on every kind of core. */
  *core = named.length > 0 ? fireside_span_dup (named) : NULL;
  if (*core == NULL && pmu != 0)
    *core = pmu_name != NULL ? g_strdup (pmu_name) : g_strdup_printf ("pmu-%u", pmu);
  return name;
}

gboolean
fireside_perf_event_has_callers (const FiresidePerfEvent *event)
{
  return event->sample_type & (PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_STACK_USER)
         || event->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK || event->has_wait_in_raw;
}

/* The flags are a bit field, which a big-endian compiler fills from the top. */
static gboolean
has_flag (FiresidePerfFile *self, guint64 flags, guint bit)
{
  return (flags >> (self->big_endian ? 63 - bit : bit) & 1) != 0;
}

void
fireside_perf_file_add_event (FiresidePerfFile *self, FiresideCursor attributes, FiresideCursor ids)
{
  FiresidePerfEvent event = { 0 };
  guint64 flags;

  /* The structure has grown, and what an older one lacks reads as zero. */
  event.type = (guint32) fireside_cursor_read (&attributes, 4);
  fireside_cursor_take (&attributes, 4);
  event.config = fireside_cursor_read (&attributes, 8);
  event.period = fireside_cursor_read (&attributes, 8);
  event.sample_type = fireside_cursor_read (&attributes, 8);
  event.read_format = fireside_cursor_read (&attributes, 8);
  flags = fireside_cursor_read (&attributes, 8);
  fireside_cursor_take (&attributes, 24);
  event.branch_sample_type = fireside_cursor_read (&attributes, 8);
  event.user_registers = fireside_cursor_read (&attributes, 8);

  if (has_flag (self, flags, FLAG_FREQUENCY))
    event.period = 0;
  event.has_ids_in_all = has_flag (self, flags, FLAG_SAMPLE_ID_ALL);
  event.is_inherited = has_flag (self, flags, FLAG_INHERIT);
  event.name = guess_name (&event);

  while (ids.rest.length >= 8)
    fireside_id_map_set (&self->event_of_id, fireside_cursor_read (&ids, 8), self->events->len);
  g_array_append_val (self->events, event);
}

static FiresideSpan
read_string (FiresideCursor *cursor)
{
  return fireside_cursor_read_text (cursor, fireside_cursor_read (cursor, 4));
}

static void
name_event (FiresidePerfFile *self, guint32 event, FiresideSpan name)
{
  FiresidePerfEvent *named;

  if (event >= self->events->len || name.length == 0)
    return;

  named = fireside_perf_file_get_event (self, event);
  g_free (named->name);
  named->name = fireside_span_dup (name);
  named->is_sched_switch = fireside_perf_event_is (named->name, FIRESIDE_PERF_SCHED_SWITCH);
  named->has_wait_in_raw = fireside_perf_event_is (named->name, FIRESIDE_PERF_OFF_CPU)
                           && named->sample_type & PERF_SAMPLE_RAW;
}

static void
read_event_names (FiresidePerfFile *self, FiresideCursor section)
{
  guint64 n_events = fireside_cursor_read (&section, 4);
  guint64 attributes_size = fireside_cursor_read (&section, 4);

  for (guint32 i = 0; i < n_events && !section.failed; i++)
    {
      FiresideCursor ids;
      FiresideSpan name;
      guint64 n_ids;

      fireside_cursor_take (&section, attributes_size);
      n_ids = fireside_cursor_read (&section, 4);
      name = read_string (&section);
      ids = fireside_cursor_split (&section, 8 * n_ids);
      name_event (
          self,
          n_ids > 0 ? fireside_id_map_get (&self->event_of_id, fireside_cursor_read (&ids, 8)) : i,
          name);
    }
}

void
fireside_perf_file_read_update (FiresidePerfFile *self, FiresideCursor body)
{
  guint64 type = fireside_cursor_read (&body, 8);
  guint64 id = fireside_cursor_read (&body, 8);

  if (type == UPDATE_NAME)
    name_event (self, fireside_id_map_get (&self->event_of_id, id),
                fireside_cursor_read_string (&body));
}

void
fireside_perf_file_read_build_id (FiresidePerfFile *self, guint misc, FiresideCursor body)
{
  FiresideSpan id;
  guint64 size;

  fireside_cursor_take (&body, 4);
  id = fireside_cursor_take (&body, BUILD_ID_SIZE);
  size = fireside_cursor_read (&body, 1);
  fireside_cursor_take (&body, 3);
  if (misc & MISC_BUILD_ID_SIZE)
    id.length = MIN (id.length, size);

  if (!body.failed && (misc & PERF_RECORD_MISC_CPUMODE_MASK) <= PERF_RECORD_MISC_USER)
    g_hash_table_replace (self->build_ids, fireside_span_dup (fireside_cursor_read_string (&body)),
                          fireside_format_build_id (id));
}

static void
read_build_ids (FiresidePerfFile *self, FiresideCursor section)
{
  while (fireside_cursor_has_more (&section))
    {
      guint misc;

      fireside_cursor_take (&section, 4);
      misc = (guint) fireside_cursor_read (&section, 2);
      fireside_perf_file_read_build_id (
          self, misc, fireside_cursor_split (&section, fireside_cursor_read (&section, 2) - 8));
    }
}

/* Returns what follows the first @mark in @text, or an empty span. */
static FiresideSpan
skip_past (FiresideSpan text, const char *mark)
{
  const char *found = text.length > 0 ? fireside_span_find (text, mark) : NULL;

  return found != NULL ? fireside_span_between (found + strlen (mark), fireside_span_end (text))
                       : FIRESIDE_NO_SPAN;
}

static guint
read_property (FiresideSpan field, const char *key)
{
  FiresideSpan rest = skip_past (field, key), digits;
  gint64 value;

  return fireside_span_next (&rest, ';', &digits) && fireside_span_to_integer (digits, &value)
             ? (guint) CLAMP (value, 0, G_MAXUINT16)
             : 0;
}

/* The data holds each tracepoint's file "format", with lines such as
 * "field:long prev_state; offset:32; size:8; signed:1;". */
void
fireside_perf_file_read_tracing (FiresidePerfFile *self, FiresideSpan data)
{
  FiresideSpan format = skip_past (data, "name: sched_switch\n");

  self->prev_state_offset = read_property (skip_past (format, " prev_state;"), "offset:");
  self->prev_state_size = read_property (skip_past (format, " prev_state;"), "size:") == 4 ? 4 : 8;
  self->next_pid_offset = read_property (skip_past (format, " next_pid;"), "offset:");
}

static void
read_pmus (FiresidePerfFile *self, FiresideCursor section)
{
  for (guint64 n = fireside_cursor_read (&section, 4); n > 0 && !section.failed; n--)
    {
      guint type = (guint) fireside_cursor_read (&section, 4);
      FiresideSpan name = read_string (&section);

      if (name.length > 0)
        g_hash_table_insert (self->pmus, GUINT_TO_POINTER (type), fireside_span_dup (name));
    }
}

static void
read_command (FiresidePerfFile *self, FiresideCursor section)
{
  g_autoptr (GString) command = g_string_new (NULL);

  for (guint64 n = fireside_cursor_read (&section, 4);
       n > 0 && !section.failed && command->len < 4096; n--)
    {
      FiresideSpan word = read_string (&section);

      g_string_append_printf (command, "%.*s ", (int) MIN (word.length, 4096), word.data);
    }
  fireside_builder_add_fact (self->builder, _ ("Command"),
                             fireside_span_trim (fireside_span_of (command)));
}

void
fireside_perf_file_read_feature (FiresidePerfFile *self, guint64 feature, FiresideCursor section)
{
  FiresideCursor copy = section;
  FiresideSpan text = read_string (&copy);
  struct utsname here = { 0 };

  uname (&here);
  switch (feature)
    {
    case FEATURE_TRACING:
      fireside_perf_file_read_tracing (self, section.rest);
      break;
    case FEATURE_BUILD_ID:
      read_build_ids (self, section);
      break;
    case FEATURE_HOST:
      self->is_from_this_host = fireside_span_is (text, here.nodename);
      break;
    case FEATURE_RELEASE:
      self->is_from_this_release = fireside_span_is (text, here.release);
      fireside_builder_add_fact (self->builder, _ ("Kernel"), text);
      break;
    case FEATURE_VERSION:
      fireside_builder_add_fact (self->builder, _ ("perf version"), text);
      break;
    case FEATURE_MACHINE:
      g_free (self->machine);
      self->machine = fireside_span_dup (text);
      break;
    case FEATURE_PROCESSOR:
      fireside_builder_add_fact (self->builder, _ ("Processor"), text);
      break;
    case FEATURE_COMMAND:
      read_command (self, section);
      break;
    case FEATURE_EVENTS:
      read_event_names (self, section);
      break;
    case FEATURE_PMUS:
      read_pmus (self, section);
      break;
    default:
      break;
    }
}
