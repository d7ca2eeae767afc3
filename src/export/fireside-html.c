/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "export/fireside-html.h"

struct _FiresideHtmlColors
{
  GArray *colors;
  GHashTable *numbers; /* from the bytes of a colour to its place in the array */
};

void
fireside_html_append (GString *html, const char *format, ...)
{
  g_autofree char *markup = NULL;
  va_list arguments;

  va_start (arguments, format);
  markup = g_markup_vprintf_escaped (format, arguments);
  va_end (arguments);
  g_string_append (html, markup);
}

void
fireside_html_add_remark (GString *html, const char *text)
{
  if (text != NULL)
    fireside_html_append (html, "<p class=\"dim\">%s</p>\n", text);
}

FiresideHtmlColors *
fireside_html_colors_new (void)
{
  FiresideHtmlColors *self = g_new (FiresideHtmlColors, 1);

  self->colors = g_array_new (FALSE, FALSE, sizeof (FiresideHtmlColor));
  self->numbers =
      g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL);
  return self;
}

void
fireside_html_colors_free (FiresideHtmlColors *self)
{
  g_array_unref (self->colors);
  g_hash_table_unref (self->numbers);
  g_free (self);
}

guint
fireside_html_colors_add (FiresideHtmlColors *self, FiresideHtmlColor color)
{
  g_autoptr (GBytes) key = g_bytes_new (&color, sizeof color);
  gpointer number;

  if (g_hash_table_lookup_extended (self->numbers, key, NULL, &number))
    return GPOINTER_TO_UINT (number);

  g_hash_table_insert (self->numbers, g_steal_pointer (&key), GUINT_TO_POINTER (self->colors->len));
  g_array_append_val (self->colors, color);
  return self->colors->len - 1;
}

static void
write_style (const FiresideHtmlColors *self, gboolean dark, GString *css)
{
  const FiresidePalette *palette = fireside_palette_get (dark);

  g_string_append_printf (css,
                          ":root{--background:#%08x;--text:#%08x;--dim:#%08x;--rule:#%08x;"
                          "--spark:#%08x;--neutral:#%08x;--faded:#%08x;--match:#%08x;"
                          "--callout:#%08x;--worse:#%08x;--better:#%08x}\n",
                          palette->background, palette->text, palette->dim_text, palette->rule,
                          palette->spark, palette->neutral_frame, palette->faded_frame,
                          palette->match, palette->callout, palette->worse, palette->better);
  for (guint i = 0; i < self->colors->len; i++)
    {
      const FiresideHtmlColor *color = &g_array_index (self->colors, FiresideHtmlColor, i);

      g_string_append_printf (css, ".c%u{--fill:#%08x;--ink:#%08x}", i, color->fill[dark],
                              color->ink[dark]);
    }
}

void
fireside_html_colors_write (const FiresideHtmlColors *self, GString *css)
{
  write_style (self, FALSE, css);
  g_string_append (css, "\n@media (prefers-color-scheme: dark){");
  write_style (self, TRUE, css);
  g_string_append (css, "}\n");
}
