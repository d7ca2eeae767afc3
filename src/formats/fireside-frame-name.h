/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-builder.h"

/* What the conventions of native profilers and of FlameGraph put into names. Any thread may call.
 * The results point into the arguments. */

/* Splits "file.c:23". Returns FALSE, and changes nothing, for any other text. */
gboolean fireside_split_file_line (FiresideSpan text, FiresideSpan *file, guint32 *line);

/* The kind of a function, judged by its name and by the binary that perf or OProfile gives. */
FiresideKind fireside_guess_kind (FiresideSpan name, FiresideSpan module);

/* Describes a frame of a folded stack or a flame graph. A suffix such as "_[k]" gives the kind
 * and leaves the name; "module`name" and "name (file.py:12)" give the module and the place, and
 * stay in the name. */
FiresideFunctionInfo fireside_describe_frame (FiresideSpan frame);
