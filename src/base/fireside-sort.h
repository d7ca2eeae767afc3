/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib.h>

/* Sorts @array by the guint64 that lies @key_offset bytes into each element. Equal elements keep
 * their order. It is quickest for an array that is made of a few sorted stretches. Any thread may
 * call. */
void fireside_sort_by_key (GArray *array, gsize key_offset);
