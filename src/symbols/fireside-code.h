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

/* Makes a recorded @address virtual, and returns the symbol that holds it, or NULL. */
const FiresideSymbol *fireside_code_locate (FiresideCode *self, guint64 *address);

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
