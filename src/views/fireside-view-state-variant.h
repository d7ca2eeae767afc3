/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "views/fireside-view-state.h"

/* A view state as a GVariant of type "a{sv}", which g_variant_print() turns into text. Keys that
 * are missing, unknown or of another type are passed over, as are unknown views, transforms and
 * switches. Saved files hold it, so a key keeps its name, type and meaning; see
 * docs/saved-files.md. Any thread may call. */

GVariant *fireside_view_state_to_variant (const FiresideViewState *self);
FiresideViewState *fireside_view_state_new_from_variant (GVariant *variant);
