/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/time/fireside-timeline.h"

/* Where the lanes of a timeline lie, in *lines* of equal height, once some are opened into their
 * charts and some headings are closed. Its charts are lazy, so it belongs to one thread at a time.
 * The fields may be read directly. */

/* A view state lists the user's choices, each as one of these and the key of a lane. */
typedef enum
{
  FIRESIDE_LANE_CLOSED = '-',
  FIRESIDE_LANE_OPEN = '+', /* a deep chart shows only some of its rows */
  FIRESIDE_LANE_WHOLE = '*',
} FiresideLaneOpening;

/* An open thread has its own line, then the rows of its chart, and if that is cut one line more. */
typedef struct
{
  gint64 line;
  guint n_lines;
  guint index; /* of the lane in the timeline */
  const FiresideLane *lane;
  gboolean is_open;

  FiresideCallTree *chart; /* or NULL */
  guint first_row;
  guint n_rows;
} FiresidePlacedLane;

typedef struct
{
  FiresideTimeline *timeline;
  GArray *placed; /* FiresidePlacedLane */
  guint n_lines;
} FiresideLaneLayout;

/* One thing on a line: a spell, a stretch of samples, a frame, a marker or a counter's point. */
typedef struct
{
  guint line;
  guint32 index; /* of a frame, its node; FIRESIDE_NONE for the line as a whole */
  gint64 start;
  gint64 end;
} FiresideLaneItem;

/* @choices may be NULL. Without @cuts_charts, all of them are whole. */
FiresideLaneLayout *fireside_lane_layout_new (FiresideTimeline *timeline,
                                              const char *const *choices,
                                              gboolean cuts_charts,
                                              GCancellable *cancellable);
void fireside_lane_layout_free (FiresideLaneLayout *self);

/* Returns the lane that has @line, or NULL. */
const FiresidePlacedLane *fireside_lane_layout_get (const FiresideLaneLayout *self, guint line);

/* Returns the first item on @line that ends after @time, or else the line as a whole. */
FiresideLaneItem fireside_lane_layout_find (const FiresideLaneLayout *self,
                                            guint line,
                                            gint64 time);

/* Returns the item after @item on its line, or with a @step of -1 before it; or else that line. */
FiresideLaneItem fireside_lane_layout_step (const FiresideLaneLayout *self,
                                            FiresideLaneItem item,
                                            int step);

/* Returns the item for a node of the lane's chart, or the lane's own line if its row is cut off. */
FiresideLaneItem fireside_placed_lane_get_frame (const FiresidePlacedLane *self, guint32 node);

/* Returns the row of the chart that is on @line, or FIRESIDE_NONE. */
static inline guint
fireside_placed_lane_get_row (const FiresidePlacedLane *self, guint line)
{
  return line > self->line && line - self->line <= self->n_rows
             ? self->first_row + line - (guint) self->line - 1
             : FIRESIDE_NONE;
}

/* Whether @line is the one that stands for the rows that are cut off. */
static inline gboolean
fireside_placed_lane_is_cut_at (const FiresidePlacedLane *self, guint line)
{
  return self->chart != NULL && line - self->line > self->n_rows;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideLaneLayout, fireside_lane_layout_free)
