/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/fireside-system-code.h"

#include <string.h>

#include "analysis/fireside-catalog.h"

static const char *const folders[] = {
  "/usr/lib/",
  "/usr/lib64/",
  "/usr/lib32/",
  "/lib/",
  "/lib64/",
  "/usr/include/",
  "/System/",
  "/system/",
  "/apex/",
  "C:\\Windows\\",
  "C:\\WINDOWS\\",
  "/rustc/",
  "/usr/local/go/src/",
  "node:",
  "<frozen ",
  "php:internal",
  "java/",
  "javax/",
  "jdk/",
  "sun/",
  NULL,
};

/* For reports that give no folders. */
static const char *const libraries[] = {
  "libc.so",   "libc-",  "libm.so",   "libm-",        "libpthread", "libdl",   "librt.",
  "libstdc++", "libc++", "libgcc_s",  "ld-linux",     "ld-2.",      "ld-musl", "libsystem_",
  "libdyld",   "dyld",   "ntdll.dll", "kernel32.dll", "[vdso]",     NULL,
};

static gboolean
starts_with_any (const char *text, const char *const *prefixes)
{
  for (; text != NULL && *prefixes != NULL; prefixes++)
    if (g_str_has_prefix (text, *prefixes))
      return TRUE;
  return FALSE;
}

gboolean
fireside_is_system_code (const FiresideFunction *function)
{
  const char *file = function->file;

  /* Python's own library can be under any prefix, with the user's packages inside it. */
  if (file != NULL && strstr (file, "/lib/python") != NULL)
    return strstr (file, "-packages/") == NULL;

  return function->kind == FIRESIDE_KIND_KERNEL || starts_with_any (function->module, folders)
         || starts_with_any (file, folders)
         || (function->module != NULL
             && starts_with_any (fireside_path_get_name (function->module), libraries));
}
