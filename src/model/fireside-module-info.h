/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "base/fireside-span.h"

typedef enum
{
  FIRESIDE_MODULE_FILE,      /* its addresses are offsets in an ELF file */
  FIRESIDE_MODULE_LINKED,    /* its addresses are those that the linker gave to an ELF file */
  FIRESIDE_MODULE_BY_SYMBOL, /* an ELF file loaded at an unknown page; see FiresideSite */
  FIRESIDE_MODULE_RELATIVE,  /* its addresses count from where the file's first segment lies */
  FIRESIDE_MODULE_KERNEL,    /* its addresses are absolute */
  FIRESIDE_MODULE_JIT,       /* its addresses are absolute, and its path is a perf-PID.map */
} FiresideModuleType;

/* What a profile says about some code. What it does not say is empty or 0. */
typedef struct
{
  FiresideSpan path;
  FiresideSpan build_id; /* in hexadecimal */
  FiresideModuleType type;

  /* Without a build id, the fields in this group decide whether a local file is the recorded
   * one. */
  guint64 inode;
  guint64 generation;
  gint64 recorded; /* no earlier than the end of the recording, in seconds since 1970 */
  gboolean is_from_here;

  /* The kernel moves with each boot. The anchor is one of its symbols, whose recorded address shows
   * how far. */
  FiresideSpan anchor;
  guint64 anchor_address;
} FiresideModuleInfo;
