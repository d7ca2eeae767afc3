/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "base/fireside-span.h"

/* Keeps one copy of each distinct run of bytes, numbered in order of arrival. The copies are
 * NUL-terminated, never move and live as long as the pool. One thread may add at a time. */
typedef struct _FiresideStringPool FiresideStringPool;

FiresideStringPool *fireside_string_pool_new (void);
void fireside_string_pool_free (FiresideStringPool *self);

/* Returns the id of @text, which is added if it is new. */
guint32 fireside_string_pool_add (FiresideStringPool *self, FiresideSpan text);

/* Returns the id of @text, or FIRESIDE_NONE. */
guint32 fireside_string_pool_find (const FiresideStringPool *self, FiresideSpan text);

/* Starts to fetch the memory that a look-up of @text, a few look-ups from now, will wait for. */
void fireside_string_pool_prefetch (const FiresideStringPool *self, FiresideSpan text);

FiresideSpan fireside_string_pool_get (const FiresideStringPool *self, guint32 id);
guint32 fireside_string_pool_get_count (const FiresideStringPool *self);

/* Frees all but the copies. Afterwards the pool can only be freed, or be asked for its size. */
void fireside_string_pool_seal (FiresideStringPool *self);

/* Returns roughly how many bytes the pool has held at most. */
gsize fireside_string_pool_get_size (const FiresideStringPool *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideStringPool, fireside_string_pool_free)
