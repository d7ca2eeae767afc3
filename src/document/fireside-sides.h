/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gio/gio.h>

/* Loads the sides of a comparison at the same time, since most readers use only one core. It
 * blocks, and any thread may call. */

typedef struct
{
  guint index;
  gsize held_size;         /* the bytes of the sides that are loaded already */
  gboolean shows_progress; /* only one side at a time does */
  GCancellable *cancellable;
} FiresideSideLoad;

/* Returns an array of FiresideProfile. Several threads call it at once. */
typedef GPtrArray *(*FiresideSideFunc) (gpointer data,
                                        const FiresideSideLoad *side,
                                        GError **error);

/* Returns an array with the result of @func for each side. It fails with the error of the first
 * side that does, or if the sides together are past the limit on memory. */
GPtrArray *fireside_load_sides (
    guint n_sides, FiresideSideFunc func, gpointer data, GCancellable *cancellable, GError **error);
