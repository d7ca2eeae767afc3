/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-profile.h"
#include "symbols/fireside-symbol-table.h"

/* What a profile says about a binary. What it does not say is empty or 0. */
typedef struct
{
  FiresideSpan path;
  FiresideSpan build_id; /* in hexadecimal */
  guint64 inode;

  /* Whether addresses count from where the binary's first segment is loaded, as opposed to from
   * the start of its file. */
  gboolean is_relative;
} FiresideModuleInfo;
