/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-builder.h"

/* Makes the stacks of waits from those that Linux samples as a thread leaves its processor. Call
 * these on the builder's thread. */

/* Returns @stack without the scheduler's own frames, so that it ends in the call that waited. If
 * the thread @was_preempted by an interrupt, the handler's frames are left out too. */
guint32 fireside_trim_scheduler (FiresideBuilder *builder, guint32 stack, gboolean was_preempted);

/* Returns whether @stack is that of a thread which leaves its processor for good. */
gboolean fireside_is_last_switch (FiresideBuilder *builder, guint32 stack);
