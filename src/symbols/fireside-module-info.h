/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-span.h"

typedef enum
{
  FIRESIDE_MODULE_FILE,     /* its addresses are offsets in an ELF file */
  FIRESIDE_MODULE_RELATIVE, /* they count from where that file's first segment is loaded */
  FIRESIDE_MODULE_KERNEL,   /* they are as they were, here and below */
  FIRESIDE_MODULE_JIT,      /* its path is that of a perf-PID.map */
} FiresideModuleType;

/* What a profile says about some code. What it does not say is empty or 0. */
typedef struct
{
  FiresideSpan path;
  FiresideSpan build_id; /* in hexadecimal */
  FiresideModuleType type;

  /* Without a build id, these decide whether what is on this machine is what was recorded. */
  guint64 inode;
  guint64 generation;
  gint64 recorded; /* no earlier than the end of the recording, in seconds since 1970 */
  gboolean is_from_here;

  /* For the kernel, which moves with each boot: a symbol, and where it was. */
  FiresideSpan anchor;
  guint64 anchor_address;
} FiresideModuleInfo;
