/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "base/fireside-string-pool.h"
#include "model/fireside-builder.h"

/* Collects the functions of a Callgrind file. They are kept from the builder until the file ends,
 * because only all of a function's lines tell which source file is its own. It runs on the reader's
 * thread. */
typedef struct _FiresideCallgrindFunctions FiresideCallgrindFunctions;

/* @names holds all text that is passed by id, and must outlive the result. */
FiresideCallgrindFunctions *fireside_callgrind_functions_new (const FiresideStringPool *names);
void fireside_callgrind_functions_free (FiresideCallgrindFunctions *self);

/* Returns the same number whenever it is given the same function. Numbers count up from 0. */
guint32 fireside_callgrind_functions_add (FiresideCallgrindFunctions *self,
                                          guint32 name,
                                          guint32 object,
                                          guint32 file);

/* Says that the next line of @function, in the order of its code, is in @file. */
void fireside_callgrind_functions_add_line (FiresideCallgrindFunctions *self,
                                            guint32 function,
                                            guint32 file);

/* Joins the parts of each function in a Cachegrind file, which lists the code that a function has
 * inlined from each header as a function of that header. Call it once all functions are added. */
void fireside_callgrind_functions_join_parts (FiresideCallgrindFunctions *self);

/* Adds the functions to @builder, and returns its id for each. Free with g_free(). */
guint32 *fireside_callgrind_functions_finish (FiresideCallgrindFunctions *self,
                                              FiresideBuilder *builder);

/* Valgrind appends "'2" for a recursive call, and then "'caller" if asked to. Removes both from
 * @name, and returns whether the call is recursive. */
gboolean fireside_callgrind_strip_context (FiresideSpan *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideCallgrindFunctions, fireside_callgrind_functions_free)
