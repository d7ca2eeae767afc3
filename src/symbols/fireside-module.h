/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "symbols/fireside-namer.h"
#include "symbols/fireside-unwind-rule.h"

/* Code that was recorded: a binary, the kernel, or what a JIT compiled. Nothing is opened until it
 * is needed. Any thread may call. */
typedef struct _FiresideModule FiresideModule;

typedef enum
{
  FIRESIDE_MODULE_FOUND,
  FIRESIDE_MODULE_MISSING,
  FIRESIDE_MODULE_DIFFERS, /* only another build of the module was found */
} FiresideModuleStatus;

/* Copies @info. @symfs, which may be NULL, is a folder with binaries from elsewhere. */
FiresideModule *fireside_module_new (const FiresideModuleInfo *info, const char *symfs);
void fireside_module_free (FiresideModule *self);

const FiresideModuleInfo *fireside_module_get_info (FiresideModule *self);

/* Reads the symbols and the debug information, so that fireside_module_name() has less to do. It
 * does nothing once that has been called. */
void fireside_module_prepare (FiresideModule *self);

/* Appends a FiresideNamedFrame to @frames for each of @addresses that has a name, followed by the
 * frames that are inlined there. The frames' functions and texts live as long as the module.
 * Afterwards the module's files are closed and its unwind rules are freed. */
FiresideModuleStatus fireside_module_name (FiresideModule *self,
                                           const guint64 *addresses,
                                           guint32 n_addresses,
                                           GArray *frames);

/* Returns the rule for finding the caller of the code at @address, or NULL if there is none. The
 * rule is valid until fireside_module_name() is called. */
const FiresideUnwindRule *fireside_module_get_rule (FiresideModule *self, guint64 address);
