/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/tree/fireside-stack-set.h"

/* Goes through a run strand by strand, and gives the costs of each entry in each. A *strand* is a
 * member of a sum, or else a thread. Only one strand's costs are held at a time, so there may be
 * thousands. It belongs to one thread. */
typedef struct _FiresideBreakdown FiresideBreakdown;

typedef struct
{
  guint index;    /* among the strands that the query takes */
  guint32 member; /* or FIRESIDE_NONE */
  FiresideCost cost;
  gint64 n_samples; /* or FIRESIDE_UNKNOWN */

  /* The entries that it has. Any other costs nothing, unless the strand leaves functions out. */
  const guint32 *entries;
  guint n_entries;
  gboolean leaves_out;

  /*< private >*/
  FiresideCost *costs[2];
} FiresideStrand;

/* Takes @shaped, the run's stacks after the transforms, which is NULL for a run with rows. Then
 * @dropped, if given, flags the entries to leave out. The other arguments must outlive the result.
 */
FiresideBreakdown *fireside_breakdown_new (FiresideCatalog *catalog,
                                           const FiresideRun *runs,
                                           guint run,
                                           const FiresideQuery *query,
                                           FiresideGrouping grouping,
                                           FiresideStackSet *shaped,
                                           const guint8 *dropped);
void fireside_breakdown_free (FiresideBreakdown *self);

/* Returns a new reference to the names of the strands, or to their short names. */
GPtrArray *fireside_breakdown_ref_names (FiresideBreakdown *self, gboolean are_short);

/* Returns the next strand, which holds until the next call; or NULL at the end. */
const FiresideStrand *fireside_breakdown_next (FiresideBreakdown *self);

/* Returns the self cost or the total of any entry, which may be FIRESIDE_UNKNOWN. */
static inline FiresideCost
fireside_strand_get (const FiresideStrand *self, guint32 entry, gboolean of_total)
{
  return self->costs[of_total][entry];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideBreakdown, fireside_breakdown_free)
