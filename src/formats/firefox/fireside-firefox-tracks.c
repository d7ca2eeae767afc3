/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/firefox/fireside-firefox-tracks.h"

#include <glib/gi18n.h>

#include "formats/common/fireside-marker-pairs.h"

static gint64
to_time (double milliseconds)
{
  return fireside_cost_from_double (milliseconds, FIREFOX_MILLISECOND_DECIMALS);
}

/* Before markers had phases they had one time, and their payloads told the rest. */
static FirefoxPayload
get_timing (const FirefoxScope *thread, guint32 row)
{
  FirefoxPayload timing = row < thread->payloads->len
                              ? g_array_index (thread->payloads, FirefoxPayload, row)
                              : FIREFOX_NO_PAYLOAD;
  double phase = fireside_firefox_get (thread, FIREFOX_MARKERS, FIREFOX_PHASE, row);

  if (phase >= FIREFOX_INSTANT && phase <= FIREFOX_INTERVAL_END)
    {
      timing.phase = (FirefoxPhase) phase;
      timing.start = fireside_firefox_get (thread, FIREFOX_MARKERS, FIREFOX_START_TIME, row);
      timing.end = fireside_firefox_get (thread, FIREFOX_MARKERS, FIREFOX_END_TIME, row);
    }
  else if (timing.end >= timing.start)
    {
      timing.phase = FIREFOX_INTERVAL;
    }
  else
    {
      timing.start = timing.end = fireside_firefox_get (thread, FIREFOX_MARKERS, FIREFOX_TIME, row);
    }

  if (timing.phase == FIREFOX_INSTANT)
    timing.end = timing.start;
  else if (timing.phase == FIREFOX_INTERVAL_START)
    timing.end = NAN;
  else if (timing.phase == FIREFOX_INTERVAL_END)
    timing.start = NAN;
  return timing;
}

void
fireside_firefox_add_markers (FiresideBuilder *builder,
                              const FirefoxScope *thread,
                              guint32 thread_id,
                              double origin)
{
  g_autoptr (GArray) halves = g_array_new (FALSE, FALSE, sizeof (FiresideMarkerHalf));
  const GPtrArray *categories = thread->process->categories;
  guint32 n_rows = fireside_firefox_count (thread, FIREFOX_MARKERS, FIREFOX_NAME);

  for (guint32 row = 0; row < n_rows; row++)
    {
      FirefoxPayload timing = get_timing (thread, row);
      guint32 category =
          fireside_firefox_get_index (thread, FIREFOX_MARKERS, FIREFOX_CATEGORY, row);
      FiresideMarkerHalf half = {
        .marker = {
          .start = to_time (origin + timing.start),
          .end = to_time (origin + timing.end),
          .name = fireside_firefox_get_text (thread, FIREFOX_MARKERS, FIREFOX_NAME, row).data,
          .group = category < categories->len ? categories->pdata[category] : NULL,
          .detail = timing.detail,
          .thread = thread_id,
        },
        .name = fireside_firefox_get_index (thread, FIREFOX_MARKERS, FIREFOX_NAME, row),
      };

      if ((half.marker.start == FIRESIDE_UNKNOWN) != (half.marker.end == FIRESIDE_UNKNOWN))
        g_array_append_val (halves, half);
      else
        fireside_builder_add_marker (builder, half.marker);
    }
  fireside_add_marker_halves (builder, halves);
}

/* Each count is what was added since the sample before, so the first has nothing to count from.
 * Memory is summed up, and any other count holds for the time that it covers. */
static void
add_counter (FiresideBuilder *builder, const FirefoxScope *counter, double origin)
{
  gboolean is_memory = g_strcmp0 (counter->category, "Memory") == 0;
  g_autofree char *name = g_strdup_printf (
      /* Translators: %s is the name of a counter, such as “malloc”. */
      is_memory ? _ ("%s, change in memory") : _ ("%s, per sample"), counter->name ?: "");
  guint32 id = fireside_builder_add_counter (builder, fireside_span (name),
                                             is_memory ? FIRESIDE_UNIT_BYTES : FIRESIDE_UNIT_COUNT,
                                             counter->pid);
  guint32 n_rows = fireside_firefox_count (counter, FIREFOX_SAMPLES, FIREFOX_COUNT);
  double time = 0, sum = 0;

  for (guint32 row = 0; row < n_rows; row++)
    {
      double count = fireside_firefox_get (counter, FIREFOX_SAMPLES, FIREFOX_COUNT, row);
      double before = time;

      time = fireside_firefox_get_time (counter, FIREFOX_SAMPLES, row, before);
      sum += row > 0 && !isnan (count) ? count : 0;
      if (is_memory)
        fireside_builder_add_counter_point (builder, id, to_time (origin + time), sum);
      else if (row > 0)
        fireside_builder_add_counter_point (builder, id, to_time (origin + before), count);
    }
}

void
fireside_firefox_add_counters (FiresideBuilder *builder, const FirefoxScope *process, double origin)
{
  for (guint i = 0; i < process->counters->len; i++)
    add_counter (builder, process->counters->pdata[i], origin);
}
