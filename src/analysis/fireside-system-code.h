/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-profile.h"

/* Whether a function belongs to the kernel, a system library or a language's own runtime, going by
 * its module and its file. Any thread may call. */
gboolean fireside_is_system_code (const FiresideFunction *function);
