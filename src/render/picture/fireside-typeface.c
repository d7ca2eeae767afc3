/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "render/picture/fireside-typeface.h"

#include <pango/pangocairo.h>

#include "model/fireside-name.h"

#define ELLIPSIS "…"
#define EXPORT_FAMILY "Cantarell,Adwaita Sans,sans-serif"
#define EXPORT_SIZE 13
#define TITLE_SCALE 1.4

typedef struct
{
  PangoFontDescription *description;
  double size;
  GHashTable *widths;    /* in Pango units, of the characters beyond ASCII */
  int ascii_widths[128]; /* 0 until measured */
} Font;

struct _FiresideTypeface
{
  PangoContext *context;
  Font fonts[FIRESIDE_N_FONTS];
};

FiresideTypeface *
fireside_typeface_new (PangoContext *context, double size)
{
  FiresideTypeface *self = g_new0 (FiresideTypeface, 1);

  self->context = g_object_ref (context);
  for (FiresideFont id = 0; id < FIRESIDE_N_FONTS; id++)
    {
      Font *font = &self->fonts[id];

      font->size = id == FIRESIDE_FONT_TITLE ? size * TITLE_SCALE : size;
      font->widths = g_hash_table_new (NULL, NULL);
      font->description =
          pango_font_description_copy (pango_context_get_font_description (context));
      pango_font_description_set_absolute_size (font->description, font->size * PANGO_SCALE);
      pango_font_description_set_weight (font->description,
                                         id == FIRESIDE_FONT_BODY || id == FIRESIDE_FONT_CODE
                                             ? PANGO_WEIGHT_NORMAL
                                             : PANGO_WEIGHT_BOLD);
      if (id == FIRESIDE_FONT_CODE)
        pango_font_description_set_family (font->description, "monospace");
    }
  return self;
}

FiresideTypeface *
fireside_typeface_new_for_export (void)
{
  g_autoptr (PangoFontMap) fonts = pango_cairo_font_map_new ();
  PangoContext *context = pango_font_map_create_context (fonts);
  g_autoptr (PangoFontDescription) description = pango_font_description_new ();
  cairo_font_options_t *options = cairo_font_options_create ();
  FiresideTypeface *self;

  cairo_font_options_set_antialias (options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style (options, CAIRO_HINT_STYLE_NONE);
  cairo_font_options_set_hint_metrics (options, CAIRO_HINT_METRICS_OFF);
  pango_cairo_context_set_font_options (context, options);
  cairo_font_options_destroy (options);

  pango_font_description_set_family (description, EXPORT_FAMILY);
  pango_context_set_font_description (context, description);
  pango_context_set_round_glyph_positions (context, FALSE);
  self = fireside_typeface_new (context, EXPORT_SIZE);
  g_object_unref (context);
  return self;
}

void
fireside_typeface_free (FiresideTypeface *self)
{
  for (FiresideFont id = 0; id < FIRESIDE_N_FONTS; id++)
    {
      pango_font_description_free (self->fonts[id].description);
      g_hash_table_unref (self->fonts[id].widths);
    }
  g_object_unref (self->context);
  g_free (self);
}

const char *
fireside_typeface_get_family (FiresideTypeface *self)
{
  return pango_font_description_get_family (self->fonts[FIRESIDE_FONT_BODY].description);
}

double
fireside_typeface_get_size (FiresideTypeface *self, FiresideFont font)
{
  return self->fonts[font].size;
}

PangoLayout *
fireside_typeface_lay_out (FiresideTypeface *self, FiresideFont font, const char *text)
{
  PangoLayout *layout = pango_layout_new (self->context);

  pango_layout_set_font_description (layout, self->fonts[font].description);
  pango_layout_set_auto_dir (layout, FALSE);
  pango_layout_set_text (layout, text, -1);
  return layout;
}

static double
measure_character (FiresideTypeface *self, FiresideFont id, const char *at)
{
  Font *font = &self->fonts[id];
  gunichar c = (guchar) *at < 128 ? (guchar) *at : g_utf8_get_char (at);
  int width = c < 128 ? font->ascii_widths[c]
                      : GPOINTER_TO_INT (g_hash_table_lookup (font->widths, GUINT_TO_POINTER (c)));

  if (width == 0)
    {
      char text[8] = "";
      g_autoptr (PangoLayout) layout = NULL;

      g_unichar_to_utf8 (c, text);
      layout = fireside_typeface_lay_out (self, id, text);
      pango_layout_get_size (layout, &width, NULL);
      width = MAX (width, 1);

      if (c < 128)
        font->ascii_widths[c] = width;
      else
        g_hash_table_insert (font->widths, GUINT_TO_POINTER (c), GINT_TO_POINTER (width));
    }
  return (double) width / PANGO_SCALE;
}

double
fireside_typeface_measure (FiresideTypeface *self, FiresideFont font, const char *text)
{
  double width = 0;

  for (; *text != '\0'; text = g_utf8_next_char (text))
    width += measure_character (self, font, text);
  return width;
}

gsize
fireside_typeface_count_fitting (FiresideTypeface *self,
                                 FiresideFont font,
                                 const char *text,
                                 double width)
{
  const char *at = text;

  for (; *at != '\0'; at = g_utf8_next_char (at))
    {
      width -= measure_character (self, font, at);
      if (width < 0)
        break;
    }
  return (gsize) (at - text);
}

static gboolean
fits (FiresideTypeface *self, FiresideFont font, const char *text, double width)
{
  return text[fireside_typeface_count_fitting (self, font, text, width)] == '\0';
}

char *
fireside_typeface_fit (FiresideTypeface *self, FiresideFont font, const char *text, double width)
{
  gsize length;

  if (fits (self, font, text, width))
    return g_strdup (text);

  length = fireside_typeface_count_fitting (self, font, text,
                                            width - measure_character (self, font, ELLIPSIS));
  return length >= 2 ? g_strdup_printf ("%.*s" ELLIPSIS, (int) length, text) : NULL;
}

char *
fireside_typeface_fit_name (FiresideTypeface *self,
                            FiresideFont font,
                            const char *short_name,
                            double width)
{
  g_autofree char *two_parts = NULL;
  g_autofree char *last_part = NULL;

  if (fits (self, font, short_name, width))
    return g_strdup (short_name);

  two_parts = fireside_name_get_tail (short_name, 2);
  if (fits (self, font, two_parts, width))
    return g_steal_pointer (&two_parts);

  last_part = fireside_name_get_tail (short_name, 1);
  return fireside_typeface_fit (self, font, last_part, width);
}
