/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "render/fireside-page.h"
#include "render/fireside-scene.h"

/* Adds the view itself to a page that has its heading. @matches is NULL without a search. */
gboolean fireside_scene_draw_flame (const FiresideScene *self,
                                    const guint8 *matches,
                                    FiresidePicture *picture,
                                    GCancellable *cancellable,
                                    GError **error);
