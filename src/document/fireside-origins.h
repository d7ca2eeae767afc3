/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "document/fireside-gathering.h"
#include "document/fireside-origin.h"

/* The kinds of FiresideOrigin. Each @symfs is a folder with binaries, or NULL. */

/* Reads a file, an archive or a folder. */
FiresideOrigin *fireside_file_origin_new (GFile *file, const char *symfs);

/* Reads the files of all @origins together. Returns NULL unless each has files that will be there
 * again. */
FiresideOrigin *fireside_file_origin_join (FiresideOrigin *const *origins,
                                           guint n_origins,
                                           FiresideReading reading);

/* Reads what @origin does, but leaves out the files that cannot be read. */
FiresideOrigin *fireside_file_origin_skip_unreadable (FiresideOrigin *origin);

/* Returns an origin for each file, if @origin reads from two to @max_files of them and the user did
 * not say how. Else it returns NULL. */
GPtrArray *fireside_file_origin_part (FiresideOrigin *origin, guint max_files);

/* Reads a stream, and so can be loaded once. */
FiresideOrigin *fireside_stream_origin_new (GInputStream *stream,
                                            const char *name,
                                            const char *symfs);

/* Stands for @origin, but gives the @profiles that were loaded from it already. */
FiresideOrigin *fireside_loaded_origin_new (FiresideOrigin *origin, GPtrArray *profiles);

/* Whether @origin holds just one run, which is no sum. Every reading of it is then the same. */
gboolean fireside_origin_is_single (FiresideOrigin *origin);

/* Gives a run that no file holds as it is, such as that of a file before it changed. */
FiresideOrigin *fireside_loaded_origin_new_detached (FiresideProfile *profile, const char *label);

/* Gives such runs as one side of a comparison. */
FiresideOrigin *fireside_loaded_origin_new_for_side (GPtrArray *profiles);

/* Gives only the last run of @origin, under @label. */
FiresideOrigin *fireside_derived_origin_new_labelled (FiresideOrigin *origin, const char *label);

/* Gives the runs of @origin with their stacks turned round. */
FiresideOrigin *fireside_derived_origin_new_reversed (FiresideOrigin *origin);

/* These return the origin that fireside_origin_to_variant() described, or NULL if @variant is none.
 * The second knows only those that read files themselves. */
FiresideOrigin *fireside_origin_new_from_variant (GVariant *variant);
FiresideOrigin *fireside_file_origin_new_from_variant (GVariant *variant);
