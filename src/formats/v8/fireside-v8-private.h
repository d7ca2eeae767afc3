/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "formats/v8/fireside-v8.h"

/* Ids are the file's own, and figures that it does not give are FIRESIDE_UNKNOWN. */
typedef struct
{
  gint64 id;
  gint64 parent_id;
  gint64 hits;
  gint64 bytes;
  guint32 holder;   /* the node whose object holds this one's, or FIRESIDE_NONE */
  guint32 function; /* FIRESIDE_NONE for the root */
} FiresideV8Node;

typedef struct
{
  guint32 parent;
  gint64 child_id;
} FiresideV8Link;

struct _FiresideV8Profile
{
  GArray *nodes;
  GArray *links;
  GArray *lines;      /* FiresideLineCost */
  GArray *samples;    /* gint64 ids */
  GArray *deltas;     /* gint64, in nanoseconds */
  GArray *timestamps; /* likewise; only the old layout has them */
  gint64 start;       /* as the file gives it, times 1000 */
  gint64 end;
  gboolean is_nested;
};
