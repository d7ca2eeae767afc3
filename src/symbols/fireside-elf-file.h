/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <elfutils/libdw.h>
#include <gelf.h>

#include "base/fireside-span.h"

/* An ELF file that is open, on disk or in memory. One thread may use it at a time. A zeroed struct
 * is a closed file. Each way of opening closes what was open before, and returns whether there is
 * an ELF file now. */
typedef struct
{
  Elf *elf;
  int descriptor; /* only if there is no image */
  GBytes *image;
  GSList *inflated; /* the contents of sections that were compressed */
} FiresideElfFile;

/* Opens only a regular file, and never waits. @path may be NULL. */
gboolean fireside_elf_file_open (FiresideElfFile *self, const char *path);

/* Opens the kernel's vdso, as it is mapped into this process. */
gboolean fireside_elf_file_open_vdso (FiresideElfFile *self);

/* Opens the small file of symbols that @elf holds in its section .gnu_debugdata. */
gboolean fireside_elf_file_open_debug_data (FiresideElfFile *self, Elf *elf);

void fireside_elf_file_close (FiresideElfFile *self);

/* Returns the file's DWARF, or NULL. End it before the file is closed. */
Dwarf *fireside_elf_file_begin_dwarf (FiresideElfFile *self);

/* Returns whether the file on disk has the checksum that a .gnu_debuglink section gives. */
gboolean fireside_elf_file_has_checksum (const FiresideElfFile *self, guint32 checksum);

/* These functions return a build id as a new hexadecimal string, which is empty if there is no
 * id. */
char *fireside_elf_get_build_id (Elf *elf);
char *fireside_format_build_id (FiresideSpan bytes);

/* Returns the first section called @name, or NULL. */
Elf_Scn *fireside_elf_find_section (Elf *elf, const char *name, GElf_Shdr *header);

/* Reads a regular file, and never waits on anything else. Returns NULL on failure. */
GBytes *fireside_read_regular_file (const char *path);
