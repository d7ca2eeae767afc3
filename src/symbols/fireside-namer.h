/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "symbols/fireside-binary.h"
#include "symbols/fireside-symbol-table.h"

/* Works out which function each address is in, so that all copies of one function get the same
 * description and different functions get different ones. One thread may use it at a time. */
typedef struct _FiresideNamer FiresideNamer;

/* Fields that are not known are NULL or 0. */
typedef struct
{
  const char *name;      /* demangled, without arguments */
  const char *signature; /* the arguments */
  const char *module;    /* a module of the kernel */
  const char *file;
  guint32 line; /* where it starts */
  guint32 variant;
} FiresideNamedFunction;

/* The function and the texts live as long as the namer. */
typedef struct
{
  guint32 address; /* an index into the addresses that were asked for */
  const FiresideNamedFunction *function;
  const char *file; /* or NULL */
  guint32 line;     /* the line that was running */
} FiresideNamedFrame;

FiresideNamer *fireside_namer_new (void);
void fireside_namer_free (FiresideNamer *self);

/* The functions below append a FiresideNamedFrame to @frames for each of @addresses that has a
 * name. */

/* Names addresses in an ELF file. Each address's frame is followed by the frames inlined there. */
void fireside_namer_name_in_binary (FiresideNamer *self,
                                    FiresideBinary *binary,
                                    FiresideSymbolTable *symbols,
                                    const guint64 *addresses,
                                    guint32 n_addresses,
                                    GArray *frames);

/* Does the same for virtual addresses. */
void fireside_namer_name_in_code (FiresideNamer *self,
                                  FiresideBinary *binary,
                                  FiresideSymbolTable *symbols,
                                  const guint64 *addresses,
                                  guint32 n_addresses,
                                  GArray *frames);

/* Names addresses in the kernel or in a JIT's code. @shift is added to each address. */
void fireside_namer_name_in_table (FiresideNamer *self,
                                   FiresideSymbolTable *symbols,
                                   guint64 shift,
                                   const guint64 *addresses,
                                   guint32 n_addresses,
                                   GArray *frames);
