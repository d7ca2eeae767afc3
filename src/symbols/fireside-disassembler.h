/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gio/gio.h>

/* Turns machine code into text, with binutils' objdump as a child process. Any thread may call. */

typedef struct
{
  guint64 address;
  const char *text;

  /* The address that the instruction names, if any. In the text, it starts with the "0x" at
   * @mention, and is the last thing. */
  const char *mention;
  guint64 target;
  gboolean is_jump; /* to the target, and no call */
} FiresideOperation;

/* Returns an array of FiresideOperation for @code, which lies at @address and is for the ELF
 * @machine. The texts go into @texts. The error is a sentence for users. */
GArray *fireside_disassemble (GBytes *code,
                              guint64 address,
                              guint machine,
                              GStringChunk *texts,
                              GCancellable *cancellable,
                              GError **error);
