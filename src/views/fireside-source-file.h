/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gio/gio.h>

/* The text of a source file that a profile names. Any thread may call, but reading blocks. */

#define FIRESIDE_MAX_SOURCE_SIZE 10000000

typedef struct
{
  char *path;        /* where it was found */
  char *text;        /* printable but for line ends, with spaces for tabs and long lines cut */
  gboolean is_newer; /* than the profile */
} FiresideSourceFile;

/* Looks for @name where it says, which for a relative name is beside @profile, if that is given.
 * Then it looks under each of @folders, with ever fewer of the name's own folders. Only regular
 * files are read. Fails with G_IO_ERROR_NOT_FOUND if there is none. */
FiresideSourceFile *fireside_source_file_read (const char *name,
                                               const char *const *folders,
                                               GFile *profile,
                                               GError **error);
void fireside_source_file_free (FiresideSourceFile *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideSourceFile, fireside_source_file_free)
