/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/fireside-run.h"

/* What to show of a set of runs. The window and the command line fill in the same value. Change
 * only a new query or a copy; once it has been passed on, any thread may read it. */

typedef enum
{
  FIRESIDE_TRANSFORM_FOCUS, /* keeps the stacks with a match, from the outermost match on */
  FIRESIDE_TRANSFORM_DROP,  /* removes the stacks with a match */
  FIRESIDE_TRANSFORM_HIDE,  /* removes matching frames, whose self cost goes to the caller */
} FiresideTransformKind;

typedef struct
{
  FiresideTransformKind kind;
  char *pattern; /* a regular expression on function names */
} FiresideTransform;

typedef enum
{
  FIRESIDE_MODE_AUTOMATIC, /* absolute where the runs measure the same thing */
  FIRESIDE_MODE_ABSOLUTE,
  FIRESIDE_MODE_SHARE,
} FiresideMode;

typedef struct
{
  char *metric;       /* NULL for the default */
  GPtrArray *threads; /* names, ids or labels; empty for all */
  double from;        /* in seconds since the run's first sample; infinite for no bound */
  double to;
  GArray *transforms; /* FiresideTransform, applied in order */
  gboolean inverted;

  /* For several runs. The first ones are the base and the last ones are new; 1 each by default. */
  FiresideMode mode;
  guint n_base;
  guint n_new;
  GStrv names; /* one per run, or NULL for their own */
} FiresideQuery;

FiresideQuery *fireside_query_new (void);
FiresideQuery *fireside_query_copy (const FiresideQuery *self);
void fireside_query_free (FiresideQuery *self);

void fireside_query_add_transform (FiresideQuery *self,
                                   FiresideTransformKind kind,
                                   const char *pattern);

/* Whether both give the same costs, though perhaps the other way up. */
gboolean fireside_query_same_costs (const FiresideQuery *self, const FiresideQuery *other);

FiresideSide fireside_query_get_side (const FiresideQuery *self, guint run, guint n_runs);

gboolean fireside_query_has_time_range (const FiresideQuery *self);

/* Whether it leaves out or rearranges anything. */
gboolean fireside_query_is_filtered (const FiresideQuery *self);

gboolean fireside_query_includes_thread (const FiresideQuery *self, const FiresideThread *thread);

/* "worker (1234)", which also picks exactly this thread in a query. */
char *fireside_thread_get_label (const FiresideThread *thread);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideQuery, fireside_query_free)
