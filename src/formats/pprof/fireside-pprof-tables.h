/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "formats/pprof/fireside-pprof-schema.h"
#include "io/fireside-input.h"

/* Holds the strings, mappings, functions and locations of a pprof profile, which its samples refer
 * to. It runs on the reader's thread. */
typedef struct _FiresidePprofTables FiresidePprofTables;

/* Adds the functions to @builder. @profile is the whole message, and must outlive the tables. */
FiresidePprofTables *fireside_pprof_tables_new (FiresideInput *input,
                                                FiresideBuilder *builder,
                                                FiresideSpan profile);
void fireside_pprof_tables_free (FiresidePprofTables *self);

/* Returns the string at @index, or an empty span if there is none. */
FiresideSpan fireside_pprof_tables_get_string (FiresidePprofTables *self, guint64 index);

/* Returns the number in a @field of the profile itself, such as PROFILE_PERIOD, or 0. */
guint64 fireside_pprof_tables_get_value (FiresidePprofTables *self, guint field);

/* Writes a FiresideFrame, root first, for each frame of the locations @ids, which are leaf first.
 * They go into @frames at @end, which is moved past them; the array grows if it has to. Frames that
 * the profile asks to drop are left out. Returns the trace of the last location. */
guint32 fireside_pprof_tables_put_frames (FiresidePprofTables *self,
                                          const GArray *ids,
                                          GArray *frames,
                                          guint *end);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresidePprofTables, fireside_pprof_tables_free)
