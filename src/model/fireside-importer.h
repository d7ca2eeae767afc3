/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-builder.h"

/* Moves a worker's findings into the builder of the whole run, a batch at a time.
 *
 * Whatever is new to the run was also new to the worker that met it first. So if the batches of
 * all workers are imported in the order of the input, every id comes out as it would have with a
 * single builder. Both builders must outlive the importer, and be left alone while it runs. */
typedef struct _FiresideImporter FiresideImporter;

FiresideImporter *fireside_importer_new (FiresideBuilder *target, FiresideBuilder *source);
void fireside_importer_free (FiresideImporter *self);

/* Imports the metrics, functions, threads, stacks, facts and notes that the source has gained,
 * and takes its samples away. The source's ids stay valid. */
void fireside_importer_run (FiresideImporter *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideImporter, fireside_importer_free)
