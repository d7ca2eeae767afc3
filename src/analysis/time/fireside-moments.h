/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/fireside-analysis.h"

/* The samples of one run that a query takes, thread by thread in the order of time, each with the
 * stretch that it stands for. They never change, and any thread may read the fields. */

/* Times are nanoseconds since the run began. Cost is counted from the first moment, so that of any
 * run of them is a subtraction. */
typedef struct
{
  gint64 start;
  gint64 end;
  FiresideCost cost_before;
} FiresideMoment;

typedef struct
{
  FiresideAnalysis *analysis;
  const FiresideRun *run;
  guint32 *united; /* see fireside_unite_threads() */
  guint n_threads;

  FiresideMoment *moments; /* one more than there are */
  guint32 *leaves;         /* the innermost frame of each */
  guint32 *firsts; /* where each united thread's begin, then those without one, then the end */

  /* The frames, which are numbered depth first. */
  guint32 *parents;
  guint32 *entries;
  guint32 *sizes;
  guint32 collector; /* the root that is V8's garbage collector, or FIRESIDE_NONE */
  guint32 *depths;
} FiresideMoments;

FiresideMoments *fireside_moments_new (FiresideAnalysis *analysis, guint run);
FiresideMoments *fireside_moments_ref (FiresideMoments *self);
void fireside_moments_unref (FiresideMoments *self);

/* Returns the index in @firsts for a thread of the profile, or for FIRESIDE_NONE. */
static inline guint32
fireside_moments_get_slot (const FiresideMoments *self, guint32 thread)
{
  return thread != FIRESIDE_NONE ? self->united[thread] : self->n_threads;
}

/* What lights up: the entries that have a flag in @matches, or without those one entry. */
typedef struct
{
  const guint8 *matches;
  guint32 entry;
} FiresideLight;

static inline gboolean
fireside_light_is_on (FiresideLight light)
{
  return light.matches != NULL || light.entry != FIRESIDE_NONE;
}

/* Returns a flag for each frame that is lit or lies under one that is. */
guint8 *fireside_light_frames (FiresideLight light,
                               const guint32 *parents,
                               const guint32 *entries,
                               guint32 n_frames);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideMoments, fireside_moments_unref)
