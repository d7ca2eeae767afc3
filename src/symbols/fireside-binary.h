/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <elfutils/libdw.h>

#include "model/fireside-module-info.h"
#include "symbols/fireside-elf-file.h"

/* An ELF file that is known to be the one that was recorded. It is looked for under the user's
 * folder of binaries, in the caches of perf and debuginfod, and at its own path; never on the
 * network. One thread may use it at a time. */
typedef struct _FiresideBinary FiresideBinary;

/* Finds the binary that @info describes, or returns NULL. @symfs may be NULL. On failure, @differs
 * tells whether another build was found in its place. */
FiresideBinary *fireside_binary_find (const FiresideModuleInfo *info,
                                      const char *symfs,
                                      gboolean *differs);
void fireside_binary_free (FiresideBinary *self);

/* Returns whether the file is still as it was when it was found. */
gboolean fireside_binary_is_unchanged (FiresideBinary *self);

Elf *fireside_binary_get_elf (FiresideBinary *self);

/* Returns the binary's separate debug file, or else the binary itself. */
Elf *fireside_binary_get_debug (FiresideBinary *self);

/* Returns the DWARF in the file that fireside_binary_get_debug() gives, or NULL. */
Dwarf *fireside_binary_get_dwarf (FiresideBinary *self);

/* Returns the ELF file embedded in the section .gnu_debugdata, or NULL. That file has the symbols
 * which .dynsym lacks. */
Elf *fireside_binary_get_debug_data (FiresideBinary *self);

/* Converts a recorded address in the module to a virtual address of the ELF file. Returns FALSE if
 * no segment holds it. */
gboolean fireside_binary_translate (FiresideBinary *self, guint64 *address);

/* Returns the bytes between two virtual addresses, or NULL if the file does not have them. */
GBytes *fireside_binary_read (FiresideBinary *self, guint64 start, guint64 end);

/* Returns the folder in which perf caches binaries. */
char *fireside_get_cache_folder (void);

/* Returns the path at which perf caches the file called @name for @build_id, or NULL if the id is
 * not valid. */
char *fireside_get_cache_path (FiresideSpan build_id, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideBinary, fireside_binary_free)
