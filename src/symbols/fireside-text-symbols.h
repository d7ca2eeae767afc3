/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-module-info.h"
#include "symbols/fireside-symbol-table.h"

/* Reads the symbols that are kept as text: the kernel's kallsyms, and a JIT's perf-PID.map. Each
 * function returns a sorted table, or NULL if no list is known to belong to @info. @symfs may be
 * NULL. Any thread may call. */

/* Sets @shift to what must be added to a recorded address before it is looked up. */
FiresideSymbolTable *fireside_read_kernel_symbols (const FiresideModuleInfo *info,
                                                   const char *symfs,
                                                   guint64 *shift);

FiresideSymbolTable *fireside_read_jit_symbols (const FiresideModuleInfo *info, const char *symfs);
