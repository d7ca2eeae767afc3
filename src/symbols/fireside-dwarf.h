/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <elfutils/libdw.h>

#include "model/fireside-span.h"

/* Source lines and inlined calls from DWARF. One thread at a time for each Dwarf. */

/* Texts belong to the Dwarf, and may be NULL. */
typedef struct
{
  guint32 address;    /* which of those asked for */
  const char *name;   /* still mangled */
  const char *folder; /* what a relative @file is in */
  const char *file;
  guint32 line; /* that was running */
} FiresideSourceFrame;

/* Returns an array of FiresideSourceFrame for @addresses, which must be sorted. It goes by address,
 * with the function itself first and then what is inlined into it. */
GArray *fireside_dwarf_look_up (Dwarf *dwarf, const guint64 *addresses, guint32 n_addresses);
