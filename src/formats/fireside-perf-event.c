/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/fireside-perf-event.h"

#include <glib/gi18n.h>

gboolean
fireside_event_is_clock (const char *event)
{
  return g_str_has_prefix (event, "cpu-clock") || g_str_has_prefix (event, "task-clock");
}

guint32
fireside_add_perf_event (FiresideBuilder *builder, const char *event, gboolean has_period)
{
  /* Events hold no spaces, so these names cannot clash. */
  g_autofree char *count_name = g_strconcat (event, has_period ? " samples" : " count", NULL);
  gboolean is_time = fireside_event_is_clock (event);
  guint32 leader = FIRESIDE_NONE;
  guint32 count;

  if (has_period)
    leader = fireside_builder_add_metric (builder, event,
                                          is_time ? FIRESIDE_UNIT_SECONDS : FIRESIDE_UNIT_COUNT,
                                          is_time ? 9 : 0, FIRESIDE_EVIDENCE_STACKS);
  count = fireside_builder_add_sample_count (builder, leader, count_name);
  fireside_builder_add_fact (builder, _ ("Event"), fireside_span (event));
  return has_period ? leader : count;
}

void
fireside_finish_perf_events (FiresideBuilder *builder)
{
  guint n_metrics = fireside_builder_get_n_metrics (builder);

  if (n_metrics > 0 && fireside_builder_get_metric (builder, 0)->sample_metric == n_metrics - 1)
    fireside_builder_rename_metric (builder, n_metrics - 1, "samples");
}

void
fireside_note_lost_samples (FiresideBuilder *builder)
{
  fireside_builder_add_note (builder,
                             _ ("perf lost samples while recording. A larger buffer (-m) or a "
                                "lower rate (-F) prevents that."));
}
