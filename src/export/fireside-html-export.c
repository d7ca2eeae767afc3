/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A run or a comparison as one web page that needs nothing else. Every figure, colour and order is
 * worked out here, and the script in page/ only shows them. */

#include <glib/gi18n.h>

#include "export/fireside-html-flames.h"
#include "export/fireside-html-table.h"
#include "export/fireside-page-resources.h"
#include "export/fireside-prose.h"
#include "model/fireside-name.h"
#include "render/picture/fireside-page.h"
#include "render/picture/fireside-svg.h"
#include "views/fireside-flames.h"
#include "views/fireside-parts.h"

#define DEFAULT_ROWS 2000
#define PICTURE_WIDTH 900
#define PICTURE_ROWS 25
#define MAX_PICTURE_BYTES 1200000

static void
append_resource (GString *text, const char *path)
{
  g_autoptr (GBytes) bytes = g_resource_lookup_data (fireside_page_get_resource (), path, 0, NULL);

  g_string_append_len (text, g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes));
}

/* Returns the digest by which a content security policy allows @text. */
static char *
hash_source (const GString *text)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);
  guint8 digest[32];
  gsize length = sizeof digest;

  g_checksum_update (checksum, (const guchar *) text->str, (gssize) text->len);
  g_checksum_get_digest (checksum, digest, &length);
  return g_base64_encode (digest, length);
}

static void
add_list (GString *html, const char *id, GStrv lines)
{
  if (lines[0] != NULL)
    {
      fireside_html_append (html, "<ul id=\"%s\">\n", id);
      for (guint i = 0; lines[i] != NULL; i++)
        fireside_html_append (html, "<li>%s</li>\n", lines[i]);
      g_string_append (html, "</ul>\n");
    }
  g_strfreev (lines);
}

static void
add_search (GString *html, const char *search)
{
  g_autofree char *printable = fireside_make_printable (search != NULL ? search : "");

  fireside_html_append (html,
                        "<div class=\"bar\" role=\"search\"><input id=\"search\" type=\"search\" "
                        "aria-label=\"%s\" placeholder=\"%s\" value=\"%s\" autocomplete=\"off\">"
                        "<span id=\"found\" class=\"dim\" role=\"status\" data-label=\"%s\">"
                        "</span></div>\n",
                        _ ("Search"), _ ("Search"), printable, _ ("Matches in this page:"));
}

static void
append_picture (GString *html, FiresidePresentation *presentation, gboolean dark)
{
  g_autoptr (FiresideTypeface) typeface = fireside_typeface_new_for_export ();
  g_autoptr (FiresidePicture) picture =
      fireside_picture_new (typeface, fireside_palette_get (dark));
  g_autoptr (GBytes) svg = NULL;
  const char *start, *element;
  gsize size;

  picture->width = PICTURE_WIDTH;
  fireside_presentation_get_state (presentation)
      ->view->draw (presentation, (FiresideRowLimit){ PICTURE_ROWS, TRUE }, picture);
  fireside_page_write_notes (picture, TRUE);
  svg = fireside_picture_to_svg (picture);
  start = g_bytes_get_data (svg, &size);
  element = g_strstr_len (start, (gssize) size, "<svg");

  fireside_html_append (html, "<div class=\"picture %s\" tabindex=\"0\">", dark ? "dark" : "light");
  g_string_append_len (html, element, start + size - element);
  g_string_append (html, "</div>\n");
}

/* A view that the script cannot show, such as a trend, is a still picture. */
static gboolean
add_still_view (GString *html,
                FiresidePresentation *presentation,
                GCancellable *cancellable,
                GError **error)
{
  const FiresideView *view = fireside_presentation_get_state (presentation)->view;
  g_autoptr (GString) pictures = g_string_new (NULL);

  if (!fireside_view_build (view, presentation, cancellable, error))
    return FALSE;
  if ((view->frames == &fireside_flame_tree_part && view->list_graphs != NULL)
      || view == fireside_view_find ("functions"))
    return TRUE;

  append_picture (pictures, presentation, FALSE);
  append_picture (pictures, presentation, TRUE);
  fireside_html_append (html, "<section><h2>%s</h2>\n", _ (view->title));
  if (pictures->len <= MAX_PICTURE_BYTES)
    g_string_append (html, pictures->str);
  else
    fireside_html_add_remark (html, _ ("This view is left out, to keep the page small. Export it "
                                       "as a picture."));
  g_string_append (html, "</section>\n");
  return TRUE;
}

static void
add_callouts (GString *html, const GArray *callouts)
{
  if (callouts == NULL)
    return;

  g_string_append (html, "<ul id=\"pins\">\n");
  for (guint i = 0; i < callouts->len; i++)
    {
      const FiresideCallout *callout = &g_array_index (callouts, FiresideCallout, i);

      fireside_html_append (html,
                            "<li data-entry=\"%u\"><b class=\"badge\">%u</b> <span>%s</span>: "
                            "%s</li>\n",
                            callout->entry, callout->number, callout->name, callout->text);
    }
  g_string_append (html, "</ul>\n");
}

static GBytes *
wrap_page (const char *title, const FiresideHtmlColors *colors, const GString *body)
{
  g_autoptr (GString) style = g_string_new (NULL);
  g_autoptr (GString) script = g_string_new (NULL);
  g_autofree char *style_hash = NULL;
  g_autofree char *script_hash = NULL;
  GString *html = g_string_new (NULL);

  fireside_html_colors_write (colors, style);
  append_resource (style, "/page/page.css");
  append_resource (script, "/page/page.js");
  style_hash = hash_source (style);
  script_hash = hash_source (script);

  fireside_html_append (
      html,
      "<!DOCTYPE html>\n<html lang=\"%s\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"generator\" content=\"Fireside\">\n"
      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
      "script-src 'sha256-%s'; style-src 'sha256-%s'; base-uri 'none'; form-action 'none'\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<title>%s</title>\n",
      /* Translators: the code of your language, by which a screen reader chooses its voice. */
      C_ ("language of a web page", "en"), script_hash, style_hash, title);
  g_string_append_printf (html,
                          "<style>%s</style>\n</head>\n<body>\n<main>\n%s</main>\n"
                          "<div id=\"tooltip\" aria-hidden=\"true\" hidden></div>\n"
                          "<script>%s</script>\n</body>\n</html>\n",
                          style->str, body->str, script->str);
  return g_string_free_to_bytes (html);
}

static GBytes *
write_html (const FiresideExport *self,
            FiresidePresentation *presentation,
            FiresideRowLimit limit,
            GCancellable *cancellable,
            GError **error)
{
  g_autoptr (FiresideHtmlColors) colors = fireside_html_colors_new ();
  g_autoptr (GString) body = g_string_new (NULL);
  g_autofree char *title = fireside_export_get_title (self);

  fireside_analysis_complete (fireside_presentation_get_analysis (presentation));
  fireside_html_append (body, "<h1>%s</h1>\n", title);
  add_list (body, "heading",
            fireside_export_list_heading (self, FIRESIDE_HEADING_ALL,
                                          fireside_presentation_get_matches (presentation)));
  add_callouts (body, fireside_presentation_get (presentation, &fireside_callouts_part));
  if (!add_still_view (body, presentation, cancellable, error))
    return NULL;

  add_search (body, self->state->search);
  if (!fireside_html_add_flames (body, colors, presentation, cancellable, error)
      || g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  fireside_html_add_table (body, colors, presentation, limit, cancellable);
  add_list (body, "notes", fireside_export_list_footnotes (self, TRUE));
  if (self->caption != NULL)
    {
      g_autofree char *caption = fireside_make_printable (self->caption);

      fireside_html_append (body, "<p id=\"caption\">%s</p>\n", caption);
    }
  return wrap_page (title, colors, body);
}

const FiresideExportKind fireside_html_export = {
  .extension = "html",
  .mime_type = "text/html",
  .title = N_ ("Web Page"),
  .confirmation = N_ ("Copied as HTML"),
  .has_prose = TRUE,
  .is_text = TRUE,
  .is_page = TRUE,
  .default_rows = DEFAULT_ROWS,
  .write = write_html,
};
