/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "base/fireside-id-map.h"
#include "base/fireside-string-pool.h"
#include "model/fireside-builder.h"

/* Collects the threads of a Chrome trace and their spans. Names and spans come in any order, so
 * nothing reaches the builder before the end. Times are in nanoseconds. It runs on the reader's
 * thread. */
typedef struct _FiresideTraceThreads FiresideTraceThreads;

FiresideTraceThreads *fireside_trace_threads_new (FiresideBuilder *builder);
void fireside_trace_threads_free (FiresideTraceThreads *self);

/* Returns the number by which the other functions know a thread. @pid and @tid need not be
 * numbers. */
guint32 fireside_trace_threads_find (FiresideTraceThreads *self,
                                     FiresideSpan pid,
                                     FiresideSpan tid);

void fireside_trace_threads_name (FiresideTraceThreads *self, guint32 thread, const char *name);
void fireside_trace_threads_name_process (FiresideTraceThreads *self,
                                          const char *pid,
                                          const char *name);

/* @duration is unknown if the span never finished. */
void fireside_trace_threads_add_span (
    FiresideTraceThreads *self, guint32 thread, guint32 function, gint64 start, gint64 duration);

/* Marks the beginning of @function or, if that is FIRESIDE_NONE, the end of the innermost span. */
void fireside_trace_threads_add_mark (
    FiresideTraceThreads *self, guint32 thread, guint32 function, gint64 time, gboolean is_async);

/* Adds @thread to the builder if need be, and returns the builder's id for it. */
guint32 fireside_trace_threads_build (FiresideTraceThreads *self, guint32 thread);

/* Returns the builder's id for @thread, or FIRESIDE_NONE if it has not been added. */
guint32 fireside_trace_threads_get_built (FiresideTraceThreads *self, guint32 thread);

/* Adds the metric "duration", if there are spans. Only LLVM's asynchronous spans are calls. */
void fireside_trace_threads_build_spans (FiresideTraceThreads *self, gboolean with_async);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideTraceThreads, fireside_trace_threads_free)
