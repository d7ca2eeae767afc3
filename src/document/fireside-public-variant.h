/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib.h>

/* Returns a floating copy of an investigation's @variant whose texts have no folders, and name
 * functions, files and threads as a saved file of @profiles does. The user's notes stay as they
 * are. Any thread may call. */
GVariant *fireside_make_variant_public (GVariant *variant, GPtrArray *profiles);
