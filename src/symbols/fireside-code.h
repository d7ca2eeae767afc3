/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-module-info.h"
#include "symbols/fireside-disassembler.h"
#include "symbols/fireside-namer.h"

/* The machine code of a binary that is known to be the recorded one. Addresses are virtual, as
 * objdump prints them. What it returns lives as long as it does, unless that is an array. One
 * thread may use it at a time. Errors are sentences for users. */
typedef struct _FiresideCode FiresideCode;

FiresideCode *fireside_code_open (const FiresideModuleInfo *info,
                                  const char *symfs,
                                  GError **error);
void fireside_code_free (FiresideCode *self);

/* Prepares it for another use, and frees the frames that it has named. Returns FALSE if the file
 * has changed since it was opened. */
gboolean fireside_code_reset (FiresideCode *self);

/* Makes a recorded @address virtual, and returns the symbol that holds it, or NULL. */
const FiresideSymbol *fireside_code_locate (FiresideCode *self, guint64 *address);

/* Returns the symbol that a profiler calls @name, and that was loaded at @start; or NULL. */
const FiresideSymbol *fireside_code_find_loaded (FiresideCode *self,
                                                 const char *name,
                                                 guint64 start);

/* Returns whether a profiler could have called @symbol, or one of its aliases, @name. */
gboolean fireside_code_is_called (FiresideCode *self,
                                  const FiresideSymbol *symbol,
                                  const char *name);

/* Returns the sentence for a binary that is not the recorded one. Free it. */
char *fireside_describe_changed_binary (const FiresideModuleInfo *info);

/* Returns the demangled name, with the suffix of a clone or of a cold part. */
const char *fireside_code_get_name (FiresideCode *self, const FiresideSymbol *symbol);

/* Returns the FiresideOperation of @symbol, with the names of the addresses that they mention.
 * Their texts go into @texts. */
GArray *fireside_code_disassemble (FiresideCode *self,
                                   const FiresideSymbol *symbol,
                                   GStringChunk *texts,
                                   GCancellable *cancellable,
                                   GError **error);

/* Returns the FiresideNamedFrame of @addresses, in order of address and then the outermost first.
 */
GArray *fireside_code_name (FiresideCode *self, const guint64 *addresses, guint32 n_addresses);
