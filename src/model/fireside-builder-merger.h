/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-builder.h"

/* Moves a worker's findings into the builder of the whole run, a batch at a time.
 *
 * Whatever is new to the run was also new to the worker that met it first. So if the batches of all
 * workers are merged in the order of the input, every id but those of sites and traces comes out as
 * it would have with a single builder. Both builders must outlive the FiresideBuilderMerger, and no
 * other thread may use them during fireside_builder_merger_run(). */
typedef struct _FiresideBuilderMerger FiresideBuilderMerger;

FiresideBuilderMerger *fireside_builder_merger_new (FiresideBuilder *target,
                                                    FiresideBuilder *source);
void fireside_builder_merger_free (FiresideBuilderMerger *self);

/* Copies to the target builder the metrics, functions, threads, stacks, facts and notes that the
 * source builder has gained since the last call, and moves the samples there. The source's ids stay
 * valid. */
void fireside_builder_merger_run (FiresideBuilderMerger *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideBuilderMerger, fireside_builder_merger_free)
