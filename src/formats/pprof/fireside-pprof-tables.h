/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "formats/fireside-input.h"
#include "formats/pprof/fireside-pprof-schema.h"

/* The strings, mappings, functions and locations of a pprof profile, which its samples refer to.
 * It runs on the reader's thread. */
typedef struct _FiresidePprofTables FiresidePprofTables;

/* Adds the functions to @builder. @profile is the whole message, and must outlive the tables. */
FiresidePprofTables *fireside_pprof_tables_new (FiresideInput *input,
                                                FiresideBuilder *builder,
                                                FiresideSpan profile);
void fireside_pprof_tables_free (FiresidePprofTables *self);

/* Empty if there is no such string. */
FiresideSpan fireside_pprof_tables_get_string (FiresidePprofTables *self, guint64 index);

/* The stack for location @ids, leaf first, without what the profile asks to drop. */
guint32 fireside_pprof_tables_get_stack (FiresidePprofTables *self,
                                         const guint64 *ids,
                                         guint n_ids);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresidePprofTables, fireside_pprof_tables_free)
