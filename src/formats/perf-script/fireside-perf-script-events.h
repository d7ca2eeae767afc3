/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "formats/perf-script/fireside-perf-script-line.h"
#include "model/fireside-builder.h"

/* Files the samples of `perf script` under their metrics and threads. Each parser has its own
 * FiresidePerfEvents, and all of them report to one FiresidePerfFindings what only the whole file
 * can tell about an event. */
typedef struct _FiresidePerfEvents FiresidePerfEvents;
typedef struct _FiresidePerfFindings FiresidePerfFindings;

FiresidePerfFindings *fireside_perf_findings_new (void);
void fireside_perf_findings_free (FiresidePerfFindings *self);

/* Applies the findings to the run's @builder, once all parsers are freed. */
void fireside_perf_findings_apply (FiresidePerfFindings *self, FiresideBuilder *builder);

/* @builder and @findings must outlive the result. Freeing it reports to @findings, which any thread
 * may do. */
FiresidePerfEvents *fireside_perf_events_new (FiresideBuilder *builder,
                                              FiresidePerfFindings *findings);
void fireside_perf_events_free (FiresidePerfEvents *self);

void fireside_perf_events_add_sample (FiresidePerfEvents *self,
                                      const FiresidePerfHeader *header,
                                      guint32 stack,
                                      guint32 trace,
                                      gboolean has_call_chain);

/* Takes in a line of --show-switch-events or --show-task-events, and passes over other records. */
void fireside_perf_events_add_record (FiresidePerfEvents *self, const FiresidePerfHeader *header);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresidePerfFindings, fireside_perf_findings_free)
