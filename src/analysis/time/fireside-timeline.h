/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/time/fireside-chart.h"
#include "analysis/time/fireside-coverage.h"
#include "model/fireside-tracks.h"

/* The *lanes* of an analysis, from the top down. Times are nanoseconds since each run began. A
 * timeline never changes, and any thread may read its fields. */

typedef enum
{
  FIRESIDE_LANE_RUN,     /* a heading, in a comparison */
  FIRESIDE_LANE_PROCESS, /* a heading, where there are several */
  FIRESIDE_LANE_THREAD,
  FIRESIDE_LANE_MARKERS,
  FIRESIDE_LANE_COUNTER,
} FiresideLaneKind;

/* A thread has a coverage for each FiresideThreadState, or else this one. */
#define FIRESIDE_SAMPLED (FIRESIDE_BLOCKED + 1)
#define FIRESIDE_N_LAYERS (FIRESIDE_SAMPLED + 1)

typedef struct
{
  gint64 reach; /* the latest end of this marker and those before it in its level */
  const FiresideMarker *marker;
} FiresideLevelItem;

typedef struct
{
  double least;
  double most;
} FiresideBounds;

typedef struct
{
  FiresideLaneKind kind;
  char *title;  /* not yet printable */
  char *key;    /* names it in a view state */
  guint indent; /* how many headings it is under */
  guint run;
  FiresideMoments *moments; /* of that run */
  gint64 origin;            /* when that run began, on the clock of its tracks */

  /* These are for a thread. */
  guint32 slot;
  gboolean is_busiest;
  GArray *layers[FIRESIDE_N_LAYERS];
  GArray *spells; /* the guint32 index of each in the tracks, by start; or NULL */

  /* Markers that overlap lie in different levels, each a GArray of FiresideLevelItem. */
  GPtrArray *levels;

  const FiresideCounter *counter;
  FiresideBounds *bounds; /* a binary tree whose leaves are the counter's points */
} FiresideLane;

typedef struct
{
  GPtrArray *lanes;
  GPtrArray *runs;        /* the FiresideMoments of those that are shown */
  FiresideCallTree *axis; /* see fireside_make_axis() */
  guint layers;           /* a bit for each that any lane has */
} FiresideTimeline;

/* Returns why there can be no timeline, in translated words; or NULL. */
const char *fireside_find_timeline_obstacle (FiresideAnalysis *analysis);

/* Of several runs, it shows the first and the last. */
FiresideTimeline *fireside_timeline_new (FiresideAnalysis *analysis, GError **error);
FiresideTimeline *fireside_timeline_ref (FiresideTimeline *self);
void fireside_timeline_unref (FiresideTimeline *self);

/* Returns for each lane a coverage of the samples that are lit. */
GPtrArray *fireside_timeline_light (const FiresideTimeline *self, FiresideLight light);

/* Returns the bounds of the values that a counter holds from @from up to @to, or NaN for none. */
FiresideBounds fireside_lane_get_bounds (const FiresideLane *self, gint64 from, gint64 to);

static inline const FiresideSpell *
fireside_lane_get_spell (const FiresideLane *self, guint index)
{
  return &g_array_index (fireside_profile_get_tracks (self->moments->run->profile)->spells,
                         FiresideSpell, g_array_index (self->spells, guint32, index));
}

/* Returns the cost of a thread's samples. */
static inline FiresideCost
fireside_lane_get_cost (const FiresideLane *self)
{
  const FiresideMoments *all = self->moments;

  return all->moments[all->firsts[self->slot + 1]].cost_before
         - all->moments[all->firsts[self->slot]].cost_before;
}

static inline gboolean
fireside_lane_can_open (const FiresideLane *self)
{
  return self->kind < FIRESIDE_LANE_THREAD
         || (self->kind == FIRESIDE_LANE_THREAD
             && self->moments->firsts[self->slot + 1] > self->moments->firsts[self->slot]);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideTimeline, fireside_timeline_unref)
