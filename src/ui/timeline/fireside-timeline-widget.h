/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <adwaita.h>

#include "document/fireside-document.h"
#include "ui/widgets/fireside-scrollable.h"

/* The lanes of a document's timeline under their ruler. Main thread only. */
#define FIRESIDE_TYPE_TIMELINE_WIDGET (fireside_timeline_widget_get_type ())
G_DECLARE_FINAL_TYPE (
    FiresideTimelineWidget, fireside_timeline_widget, FIRESIDE, TIMELINE_WIDGET, FiresideScrollable)

GtkWidget *fireside_timeline_widget_new (FiresideDocument *document);

/* Returns where @item is drawn, or would be if it were scrolled to. */
graphene_rect_t fireside_timeline_widget_locate (FiresideTimelineWidget *self,
                                                 FiresideLaneItem item);

/* Returns the words for what is at a point, or NULL. */
char *fireside_timeline_widget_describe_at (FiresideTimelineWidget *self, double x, double y);
