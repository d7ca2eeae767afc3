/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "base/fireside-span.h"
#include "model/fireside-profile.h"

/* Decides whose code a function is, going by its module, its file and its name. Any thread may
 * call. */

/* Owners are in order, from the likeliest to have edited the code to the least likely. */
typedef enum
{
  FIRESIDE_OWNER_USER,
  FIRESIDE_OWNER_PACKAGE, /* a dependency, such as those in node_modules */
  FIRESIDE_OWNER_SYSTEM,  /* the kernel, a system library, or a language's runtime and library */
  FIRESIDE_N_OWNERS,
} FiresideOwner;

/* In a path whose real folders were left out, one of these says whose the file is. */
#define FIRESIDE_SYSTEM_FOLDER "/[system]/"
#define FIRESIDE_PACKAGE_FOLDER "/[package]/"

FiresideOwner fireside_get_owner (const FiresideFunction *function);

/* Returns whether the function has no name of its own: a lambda, a comprehension or the like. */
gboolean fireside_is_closure (const FiresideFunction *function);

/* Returns the package in the name of a Go or Java function, such as "net/http" or "java.util". It
 * is empty for other languages. */
FiresideSpan fireside_get_package (const FiresideFunction *function);
