/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "cli/fireside-command.h"

gboolean fireside_run_convert (FiresideCommand *command, GError **error);
