/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib.h>

/* Allocates arrays that may have millions of items, to be freed with g_free(). They ask for huge
 * pages, without which page faults and TLB misses take longer than the work itself. */

#define fireside_bulk_new0(type, count)                                                            \
  ((type *) fireside_bulk_advise (g_new0 (type, count), sizeof (type) * (count)))
#define fireside_bulk_renew(type, memory, count)                                                   \
  ((type *) fireside_bulk_advise (g_renew (type, memory, count), sizeof (type) * (count)))
#define fireside_bulk_new(type, count) fireside_bulk_renew (type, NULL, count)

/* Returns @memory. */
gpointer fireside_bulk_advise (gpointer memory, gsize size);
