/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/compare/fireside-gate.h"

FiresideGate
fireside_judge_gate (const FiresideComparison *comparison, double threshold, gboolean by_total)
{
  const FiresideChange *total = &comparison->total;
  const FiresideChange *elapsed = &comparison->elapsed.change;
  gboolean has_worse_cause = FALSE;

  for (guint i = 0; i < comparison->n_runs; i++)
    {
      const FiresideRun *run = &comparison->runs[i];

      if (run->side != FIRESIDE_SIDE_NEITHER && fireside_profile_is_cut_off (run->profile))
        return (FiresideGate){ FIRESIDE_GATE_CUT_OFF, i };
    }

  if (!by_total && elapsed->is_real && elapsed->certain > threshold * elapsed->base)
    return (FiresideGate){ FIRESIDE_GATE_FAILED_BY_ELAPSED, 0, elapsed->certain / elapsed->base };

  /* Cost that the base did not have at all is a regression, but no cost in a new run is no result.
   */
  for (guint i = 0; i < comparison->n_runs; i++)
    {
      const FiresideRun *run = &comparison->runs[i];
      double side = run->side == FIRESIDE_SIDE_BASE ? total->base : total->new;

      if (run->side != FIRESIDE_SIDE_NEITHER && run->total == 0 && !(fabs (side) > 0)
          && (run->side == FIRESIDE_SIDE_NEW || !total->is_real))
        return (FiresideGate){ FIRESIDE_GATE_EMPTY, i };
    }

  for (guint i = 0; !by_total && i < comparison->causes->len; i++)
    {
      double fraction =
          g_array_index (comparison->causes, FiresideCause, i).excess / fabs (total->base);

      if (fraction > threshold)
        return (FiresideGate){ FIRESIDE_GATE_FAILED_BY_CAUSE, i, fraction };
      has_worse_cause |= fraction > threshold / comparison->causes->len;
    }

  if (total->is_real && total->certain > threshold * fabs (total->base)
      && (by_total || has_worse_cause || comparison->is_past_drift))
    return (FiresideGate){ FIRESIDE_GATE_FAILED_BY_TOTAL, 0, total->certain / fabs (total->base) };
  return (FiresideGate){ FIRESIDE_GATE_PASSED, 0, total->certain / fabs (total->base) };
}
