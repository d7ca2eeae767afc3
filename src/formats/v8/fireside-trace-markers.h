/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "formats/v8/fireside-trace-threads.h"

/* Collects the asynchronous spans, instants and counters of a Chrome trace, which become its
 * markers and counters. It copies all text, and runs on the reader's thread. */
typedef struct _FiresideTraceMarkers FiresideTraceMarkers;

typedef struct
{
  char phase;     /* 'b' begins a span, 'e' ends one, and 'i' is an instant */
  gint64 time;    /* in nanoseconds */
  guint32 thread; /* as FiresideTraceThreads knows it */
  FiresideSpan name;
  FiresideSpan category;
  FiresideSpan id;
  FiresideSpan process; /* within which the id is unique; empty for a global id */
} FiresideTraceEvent;

FiresideTraceMarkers *fireside_trace_markers_new (FiresideBuilder *builder);
void fireside_trace_markers_free (FiresideTraceMarkers *self);

void fireside_trace_markers_add (FiresideTraceMarkers *self, const FiresideTraceEvent *event);

/* Adds a point to one of the series of the counter that @event names. */
void fireside_trace_markers_count (FiresideTraceMarkers *self,
                                   const FiresideTraceEvent *event,
                                   const char *series,
                                   double value);

/* Adds the markers to the builder, once it has all threads that have costs. Spans with the id 0 are
 * left out if @are_calls, as LLVM's are. */
void fireside_trace_markers_build (FiresideTraceMarkers *self,
                                   FiresideTraceThreads *threads,
                                   gboolean are_calls);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideTraceMarkers, fireside_trace_markers_free)
