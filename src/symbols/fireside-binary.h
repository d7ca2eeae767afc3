/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gelf.h>

#include "symbols/fireside-module-info.h"

/* An ELF file that is known to be the one that was recorded. It is looked for under the user's
 * folder of binaries, in perf's cache and at its own path; never on the network. One thread at a
 * time. */
typedef struct _FiresideBinary FiresideBinary;

/* @symfs may be NULL. On failure, @differs tells whether there was another file in its place. */
FiresideBinary *fireside_binary_find (const FiresideModuleInfo *info,
                                      const char *symfs,
                                      gboolean *differs);
void fireside_binary_free (FiresideBinary *self);

Elf *fireside_binary_get_elf (FiresideBinary *self);

/* Its separate debug file, or else the binary itself. */
Elf *fireside_binary_get_debug (FiresideBinary *self);

/* Turns one of the module's addresses into the ELF file's own. */
gboolean fireside_binary_translate (FiresideBinary *self, guint64 *address);

/* Reads a regular file, and never waits on anything else. Returns NULL on failure. */
GBytes *fireside_read_regular_file (const char *path);

/* Where perf keeps the file called @name for a build id. */
char *fireside_get_cache_path (FiresideSpan build_id, const char *name);

char *fireside_format_build_id (FiresideSpan bytes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideBinary, fireside_binary_free)
