/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/time/fireside-timeline.h"

/* Returns the chart of the first run's thread called @name, or with NULL of its busiest. It is NULL
 * if there is no such lane. */
static inline FiresideCallTree *
test_make_chart (FiresideAnalysis *analysis, const char *name)
{
  g_autoptr (FiresideTimeline) timeline = fireside_timeline_new (analysis, NULL);

  for (guint i = 0; timeline != NULL && i < timeline->lanes->len; i++)
    {
      FiresideLane *lane = timeline->lanes->pdata[i];

      if (name != NULL ? g_str_has_prefix (lane->title, name) : lane->is_busiest)
        return fireside_make_chart (lane->moments, lane->slot, NULL);
    }
  return NULL;
}
