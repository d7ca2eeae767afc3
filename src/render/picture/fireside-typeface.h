/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <pango/pango.h>

/* The fonts of a picture, and a quick way to fit text to a width without laying it out. It belongs
 * to the thread of its PangoContext. */
typedef struct _FiresideTypeface FiresideTypeface;

typedef enum
{
  FIRESIDE_FONT_BODY,
  FIRESIDE_FONT_BOLD,
  FIRESIDE_FONT_TITLE,
  FIRESIDE_FONT_CODE, /* of fixed width */
  FIRESIDE_N_FONTS,
} FiresideFont;

/* In the font family of @context, with body text of @size pixels. */
FiresideTypeface *fireside_typeface_new (PangoContext *context, double size);

/* For exports: independent of the display, its scale and the desktop's font settings. */
FiresideTypeface *fireside_typeface_new_for_export (void);

void fireside_typeface_free (FiresideTypeface *self);

const char *fireside_typeface_get_family (FiresideTypeface *self);

/* In pixels. */
double fireside_typeface_get_size (FiresideTypeface *self, FiresideFont font);

PangoLayout *fireside_typeface_lay_out (FiresideTypeface *self,
                                        FiresideFont font,
                                        const char *text);

/* Adds up the widths of the characters, which leaves out kerning. */
double fireside_typeface_measure (FiresideTypeface *self, FiresideFont font, const char *text);

/* How many bytes of @text fit in @width. */
gsize fireside_typeface_count_fitting (FiresideTypeface *self,
                                       FiresideFont font,
                                       const char *text,
                                       double width);

/* @text, cut with an ellipsis if it must be; or NULL if too little of it would be left. */
char *fireside_typeface_fit (FiresideTypeface *self,
                             FiresideFont font,
                             const char *text,
                             double width);

/* Fits a function's short label likewise, which loses its arguments and its scopes before its own
 * end. */
char *fireside_typeface_fit_name (FiresideTypeface *self,
                                  FiresideFont font,
                                  const char *short_name,
                                  double width);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideTypeface, fireside_typeface_free)
