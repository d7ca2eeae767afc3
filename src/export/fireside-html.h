/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "render/picture/fireside-palette.h"

/* What the parts of a web page are written with. Any thread may call, but a set of colours belongs
 * to one. */

/* Appends markup. The @format is trusted, and every argument is escaped. */
void fireside_html_append (GString *html, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Appends a remark in dim text. NULL appends nothing. */
void fireside_html_add_remark (GString *html, const char *text);

/* The colours of a page, each of which is a class of its style sheet. The page's policy allows no
 * style attributes. */
typedef struct _FiresideHtmlColors FiresideHtmlColors;

/* Each array has the colour of the light style, and then that of the dark one. */
typedef struct
{
  FiresideColor fill[2];
  FiresideColor ink[2]; /* of text on the fill */
} FiresideHtmlColor;

FiresideHtmlColors *fireside_html_colors_new (void);
void fireside_html_colors_free (FiresideHtmlColors *self);

/* Returns the number N of the class "cN", which sets the properties --fill and --ink. */
guint fireside_html_colors_add (FiresideHtmlColors *self, FiresideHtmlColor color);

/* Appends the rules for those classes, and a property for each colour of the palettes. */
void fireside_html_colors_write (const FiresideHtmlColors *self, GString *css);

/* Returns how many of @count items to try next, after they took @size bytes of a smaller @budget.
 */
static inline guint
fireside_html_shrink (guint count, gsize size, gsize budget)
{
  return (guint) (0.9 * count * (double) budget / (double) size);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideHtmlColors, fireside_html_colors_free)
