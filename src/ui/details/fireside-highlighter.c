/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/details/fireside-highlighter.h"

#include <gtksourceview/gtksource.h>

#include "ui/widgets/fireside-snapshot.h"

/* Filling the buffer with a longer file would stall the window. */
#define MAX_ROWS 50000

struct _FiresideHighlighter
{
  GtkSourceBuffer *buffer;
  GtkWidget *widget;
  guint32 n_known; /* asking for a later row would analyse all before it at once */
};

static void
updated_cb (FiresideHighlighter *self, GtkTextIter *start, GtkTextIter *end)
{
  guint32 n_known = (guint32) gtk_text_iter_get_line (end) + 1;

  if (n_known <= self->n_known)
    return;
  self->n_known = n_known;
  gtk_widget_queue_draw (self->widget);
}

FiresideHighlighter *
fireside_highlighter_new (const FiresideCodeListing *listing, GtkWidget *widget)
{
  FiresideHighlighter *self = g_new0 (FiresideHighlighter, 1);
  g_autoptr (GString) text = g_string_new (NULL);

  gtk_source_init ();
  self->widget = widget;
  self->buffer = gtk_source_buffer_new (NULL);
  gtk_text_buffer_set_enable_undo (GTK_TEXT_BUFFER (self->buffer), FALSE);
  gtk_source_buffer_set_highlight_matching_brackets (self->buffer, FALSE);
  gtk_source_buffer_set_style_scheme (
      self->buffer, gtk_source_style_scheme_manager_get_scheme (
                        gtk_source_style_scheme_manager_get_default (),
                        fireside_get_current_palette ()->is_dark ? "Adwaita-dark" : "Adwaita"));
  g_signal_connect_swapped (self->buffer, "highlight-updated", G_CALLBACK (updated_cb), self);

  for (guint32 i = 0; i < MIN (listing->rows->len, MAX_ROWS); i++)
    g_string_append_c (g_string_append (text, fireside_code_listing_get_row (listing, i)->text),
                       '\n');
  gtk_text_buffer_set_text (GTK_TEXT_BUFFER (self->buffer), text->str, -1);
  gtk_source_buffer_set_language (
      self->buffer, gtk_source_language_manager_guess_language (
                        gtk_source_language_manager_get_default (), listing->path, NULL));
  return self;
}

void
fireside_highlighter_free (FiresideHighlighter *self)
{
  g_signal_handlers_disconnect_by_data (self->buffer, self);
  g_object_unref (self->buffer);
  g_free (self);
}

static FiresideColor
from_rgba (const GdkRGBA *rgba)
{
  return (guint32) (rgba->red * 255) << 24 | (guint32) (rgba->green * 255) << 16
         | (guint32) (rgba->blue * 255) << 8 | 0xff;
}

FiresideColor
fireside_highlighter_get_color (gpointer data, guint32 row, gsize start, gsize *end)
{
  FiresideHighlighter *self = data;
  FiresideColor color = fireside_get_current_palette ()->text;
  g_autoptr (GSList) tags = NULL;
  GtkTextIter at, next;

  if (row >= self->n_known
      || !gtk_text_buffer_get_iter_at_line_index (GTK_TEXT_BUFFER (self->buffer), &at, (int) row,
                                                  (int) start))
    return color;

  next = at;
  gtk_text_iter_forward_line (&next);
  gtk_source_buffer_ensure_highlight (self->buffer, &at, &next);

  /* The tags come in rising priority. */
  tags = gtk_text_iter_get_tags (&at);
  for (GSList *tag = tags; tag != NULL; tag = tag->next)
    {
      g_autoptr (GdkRGBA) rgba = NULL;
      gboolean is_set;

      g_object_get (tag->data, "foreground-set", &is_set, "foreground-rgba", &rgba, NULL);
      if (is_set && rgba != NULL)
        color = from_rgba (rgba);
    }

  if (gtk_text_iter_forward_to_tag_toggle (&at, NULL) && gtk_text_iter_get_line (&at) == (int) row)
    *end = (gsize) gtk_text_iter_get_line_index (&at);
  return color;
}
