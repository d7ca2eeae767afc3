/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The JDK gives each type of event a "period" such as "20 ms", and says it again when it changes.
 * async-profiler gives its options "event", "interval" and "wall"; see writeSettings() in
 * src/flightRecorder.cpp and src/wallClock.cpp of https://github.com/async-profiler/async-profiler
 */

#include "formats/jfr/fireside-jfr-sampling.h"

#include "base/fireside-id-map.h"
#include "formats/common/fireside-units.h"

/* What async-profiler means by an interval of 0, in nanoseconds. */
#define DEFAULT_CPU_INTERVAL 10000000
#define DEFAULT_WALL_INTERVAL 50000000

typedef struct
{
  gint64 since;
  gint64 period;
} Change;

struct _FiresideJfrSampling
{
  FiresideJfrChunk *chunk;
  GArray *changes[FIRESIDE_JFR_N_SAMPLERS]; /* in the order of their times */
  FiresideIdMap states;                     /* the State of each constant of the chunk */
  gboolean has_wall_samples;                /* among the jdk.ExecutionSample events */

  /* async-profiler's options; NULL or FIRESIDE_UNKNOWN where they are not given. */
  char *event;
  gint64 interval;
  gint64 wall;
};

typedef enum
{
  STATE_OTHER,
  STATE_DEFAULT,
  STATE_SLEEPING,
} State;

static void
forget_settings (FiresideJfrSampling *self)
{
  for (guint i = 0; i < FIRESIDE_JFR_N_SAMPLERS; i++)
    g_array_set_size (self->changes[i], 0);
  g_clear_pointer (&self->event, g_free);
  self->interval = self->wall = FIRESIDE_UNKNOWN;
  self->has_wall_samples = FALSE;
}

FiresideJfrSampling *
fireside_jfr_sampling_new (void)
{
  FiresideJfrSampling *self = g_new0 (FiresideJfrSampling, 1);

  for (guint i = 0; i < FIRESIDE_JFR_N_SAMPLERS; i++)
    self->changes[i] = g_array_new (FALSE, FALSE, sizeof (Change));
  forget_settings (self);
  return self;
}

void
fireside_jfr_sampling_free (FiresideJfrSampling *self)
{
  for (guint i = 0; i < FIRESIDE_JFR_N_SAMPLERS; i++)
    g_array_unref (self->changes[i]);
  fireside_id_map_clear (&self->states);
  g_free (self->event);
  g_free (self);
}

static void
add_change (FiresideJfrSampling *self, FiresideJfrSampler sampler, gint64 since, gint64 period)
{
  if (period > 0)
    g_array_append_vals (self->changes[sampler], &(Change){ since, period }, 1);
}

/* Converts "20 ms" or "20ms" to nanoseconds. Words such as "everyChunk" are FIRESIDE_UNKNOWN. */
static gint64
parse_period (const char *text)
{
  FiresideSpan digits = { text, strspn (text, "0123456789") };
  FiresideScale scale =
      fireside_parse_unit (fireside_span_trim (fireside_span (text + digits.length)));
  gint64 number;

  if (scale.unit != FIRESIDE_UNIT_SECONDS || !fireside_span_to_integer (digits, &number))
    return FIRESIDE_UNKNOWN;
  return fireside_cost_from_double ((double) number * (double) scale.factor, 9 - scale.decimals);
}

static void
read_setting (FiresideJfrSampling *self, FiresideJfrValue setting, FiresideJfrSampler sampler)
{
  g_autofree char *name = fireside_jfr_get_text (self->chunk, setting, "name");
  g_autofree char *value = fireside_jfr_get_text (self->chunk, setting, "value");

  if (g_str_equal (name, "period"))
    add_change (self, sampler, fireside_jfr_get_start (self->chunk, setting), parse_period (value));
  else if (g_str_equal (name, "interval"))
    fireside_span_to_integer (fireside_span (value), &self->interval);
  else if (g_str_equal (name, "wall"))
    fireside_span_to_integer (fireside_span (value), &self->wall);
  else if (g_str_equal (name, "event") && *value != '\0' && self->event == NULL)
    self->event = g_steal_pointer (&value);
}

const char *
fireside_jfr_sampling_get_counted_event (FiresideJfrSampling *self)
{
  static const char *const clocks[] = { "cpu",        "itimer", "ctimer", "cpu-clock",
                                        "task-clock", "wall",   NULL };

  return self->event != NULL && !g_strv_contains (clocks, self->event) ? self->event : NULL;
}

static void
apply_options (FiresideJfrSampling *self)
{
  gboolean has_default = fireside_jfr_sampling_get_counted_event (self) == NULL;

  if (g_strcmp0 (self->event, "wall") == 0 && self->wall < 0)
    self->wall = MAX (self->interval, 0);
  self->has_wall_samples = self->wall >= 0;

  add_change (self, FIRESIDE_JFR_EXECUTION, FIRESIDE_UNKNOWN,
              self->interval == 0 && has_default ? DEFAULT_CPU_INTERVAL : self->interval);
  add_change (self, FIRESIDE_JFR_WALL, FIRESIDE_UNKNOWN,
              self->wall == 0 ? DEFAULT_WALL_INTERVAL : self->wall);
}

static int
compare_changes (gconstpointer a, gconstpointer b)
{
  const Change *left = a;
  const Change *right = b;

  return (left->since > right->since) - (left->since < right->since);
}

static void
read_settings (FiresideJfrSampling *self, const GArray *settings)
{
  FiresideJfrChunk *chunk = self->chunk;
  const FiresideJfrType *execution = fireside_jfr_chunk_find_type (chunk, "jdk.ExecutionSample");
  const FiresideJfrType *native = fireside_jfr_chunk_find_type (chunk, "jdk.NativeMethodSample");
  const FiresideJfrType *recording = fireside_jfr_chunk_find_type (chunk, "jdk.ActiveRecording");

  forget_settings (self);
  for (guint i = 0; i < settings->len; i++)
    {
      FiresideJfrValue setting = g_array_index (settings, FiresideJfrValue, i);
      const FiresideJfrType *subject = fireside_jfr_chunk_get_type (
          chunk, (guint64) fireside_jfr_get_integer (chunk, setting, "id"));

      if (subject != NULL && (subject == execution || subject == native || subject == recording))
        read_setting (self, setting,
                      subject == native ? FIRESIDE_JFR_NATIVE : FIRESIDE_JFR_EXECUTION);
    }

  apply_options (self);
  for (guint i = 0; i < FIRESIDE_JFR_N_SAMPLERS; i++)
    g_array_sort (self->changes[i], compare_changes);
}

static State
get_state (FiresideJfrSampling *self, FiresideJfrValue sample)
{
  FiresideJfrValue value = fireside_jfr_get (self->chunk, sample, "state", NULL);
  guint32 state = value.constant != FIRESIDE_NONE
                      ? fireside_id_map_get (&self->states, value.constant)
                      : FIRESIDE_NONE;

  if (state == FIRESIDE_NONE)
    {
      g_autofree char *name = fireside_jfr_get_text (self->chunk, sample, "state");

      state = g_str_equal (name, "STATE_DEFAULT")    ? STATE_DEFAULT
              : g_str_equal (name, "STATE_SLEEPING") ? STATE_SLEEPING
                                                     : STATE_OTHER;
      fireside_id_map_set (&self->states, value.constant, state);
    }
  return state;
}

gboolean
fireside_jfr_sampling_is_asleep (FiresideJfrSampling *self, FiresideJfrValue sample)
{
  return get_state (self, sample) == STATE_SLEEPING;
}

static gboolean
has_sleeping_sample (FiresideJfrSampling *self)
{
  const FiresideJfrType *type = fireside_jfr_chunk_find_type (self->chunk, "jdk.ExecutionSample");
  gboolean found = FALSE;
  FiresideJfrValue event;

  while (fireside_jfr_chunk_next_event (self->chunk, &event))
    found = found || (event.type == type && fireside_jfr_sampling_is_asleep (self, event));
  return found;
}

void
fireside_jfr_sampling_enter (FiresideJfrSampling *self, FiresideJfrChunk *chunk)
{
  const GArray *settings = fireside_jfr_chunk_get_settings (chunk);

  self->chunk = chunk;
  fireside_id_map_clear (&self->states);
  if (settings->len > 0)
    read_settings (self, settings);

  /* Without async-profiler's options, a sleeping thread gives a wall clock away. The JDK, which
   * alone knows samples of native methods, has no such clock. */
  if (self->event == NULL && !self->has_wall_samples
      && fireside_jfr_chunk_find_type (chunk, "jdk.NativeMethodSample") == NULL)
    self->has_wall_samples = has_sleeping_sample (self);
}

/* Only async-profiler's wall clock asks for a thread's state. Its other samplers leave the default,
 * or wrote STATE_RUNNABLE in the versions that could not run beside a wall clock. */
FiresideJfrSampler
fireside_jfr_sampling_classify (FiresideJfrSampling *self, FiresideJfrValue sample)
{
  return self->has_wall_samples && get_state (self, sample) != STATE_DEFAULT
             ? FIRESIDE_JFR_WALL
             : FIRESIDE_JFR_EXECUTION;
}

gint64
fireside_jfr_sampling_get_period (FiresideJfrSampling *self,
                                  FiresideJfrSampler sampler,
                                  gint64 time)
{
  const GArray *changes = self->changes[sampler];
  guint first = 0;

  if (changes->len == 0)
    return FIRESIDE_UNKNOWN;

  /* This bisects for the last change up to @time. The earliest also holds for any time before it,
   * since sampling starts a moment before the settings are written. */
  for (guint end = changes->len; end - first > 1;)
    {
      guint middle = first + (end - first) / 2;

      if (g_array_index (changes, Change, middle).since <= time)
        first = middle;
      else
        end = middle;
    }
  return g_array_index (changes, Change, first).period;
}
