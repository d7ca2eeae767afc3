/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "symbols/fireside-module-info.h"
#include "symbols/fireside-symbol-table.h"

/* The symbols that are kept as text. Both return a sorted table, or NULL if there is none that is
 * known to belong to @info. @symfs may be NULL. Any thread may call. */

/* @shift is what to add to a recorded address. */
FiresideSymbolTable *fireside_read_kernel_symbols (const FiresideModuleInfo *info,
                                                   const char *symfs,
                                                   guint64 *shift);

FiresideSymbolTable *fireside_read_jit_symbols (const FiresideModuleInfo *info, const char *symfs);
