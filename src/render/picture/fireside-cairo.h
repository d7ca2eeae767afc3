/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <cairo.h>

#include "render/picture/fireside-picture.h"

/* Draws a picture with Cairo, on the picture's thread. */

/* With @scale pixels to each of the picture's. Fails if that is more than Cairo can hold. */
GBytes *fireside_picture_to_png (const FiresidePicture *picture, double scale, GError **error);

/* Returns a PDF of one page, with real text. */
GBytes *fireside_picture_to_pdf (const FiresidePicture *picture, GError **error);

/* Draws one path of a picture. GTK 4.8 has no paths of its own. */
void fireside_draw_path (cairo_t *cr, const FiresideItem *item);

/* Draws all items, without the background. */
void fireside_draw_items (cairo_t *cr, const FiresidePicture *picture);
