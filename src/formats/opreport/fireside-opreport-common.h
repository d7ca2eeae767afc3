/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-builder.h"

/* What opreport's text and its XML have in common. For the builder's thread. */

/* Adds the metric of one of a report's @n_events. It counts samples, and is called just that
 * unless it has to be told from others. */
guint32 fireside_opreport_add_metric (FiresideBuilder *builder,
                                      FiresideSpan event,
                                      guint n_events,
                                      FiresideEvidence evidence);

/* Records that a sample of @event was taken every @period times. */
void fireside_opreport_add_event_fact (FiresideBuilder *builder,
                                       FiresideSpan event,
                                       FiresideSpan period);

/* Gives a metric that period, by which runs at different rates are compared. */
void fireside_opreport_set_period (FiresideBuilder *builder,
                                   guint32 metric,
                                   FiresideSpan event,
                                   FiresideSpan period);

/* Adds the function that @info describes, with the kind that its names suggest. */
guint32 fireside_opreport_add_function (FiresideBuilder *builder, FiresideFunctionInfo info);

/* A number of samples: digits and nothing else. */
gboolean fireside_opreport_parse_samples (FiresideSpan text, gint64 *samples);
