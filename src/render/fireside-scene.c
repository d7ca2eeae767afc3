/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gi18n.h>

#include "analysis/fireside-search.h"
#include "render/fireside-cairo.h"
#include "render/fireside-describe.h"
#include "render/fireside-name.h"
#include "render/fireside-scene-private.h"
#include "render/fireside-svg.h"

/* What a pull request shows without shrinking it. */
#define DEFAULT_WIDTH 900
#define SECTION_GAP 10

static const char *const format_words[] = { "png", "svg" };

FiresideScene *
fireside_scene_new (void)
{
  FiresideScene *self = g_new0 (FiresideScene, 1);

  self->selected = FIRESIDE_NONE;
  self->width = DEFAULT_WIDTH;
  self->scale = 1;
  return self;
}

void
fireside_scene_free (FiresideScene *self)
{
  g_clear_object (&self->analysis);
  g_free (self->search);
  g_free (self->title);
  g_free (self);
}

const char *
fireside_export_format_to_string (FiresideExportFormat format)
{
  return format_words[format];
}

gboolean
fireside_export_format_from_file_name (const char *name, FiresideExportFormat *format)
{
  const char *dot = strrchr (name, '.');

  for (FiresideExportFormat i = 0; dot != NULL && i < FIRESIDE_N_EXPORT_FORMATS; i++)
    if (g_ascii_strcasecmp (dot + 1, format_words[i]) == 0)
      {
        *format = i;
        return TRUE;
      }
  return FALSE;
}

static void
draw_heading (const FiresideScene *self, const guint8 *matches, FiresidePicture *picture)
{
  const FiresideRun *run = fireside_analysis_get_runs (self->analysis, NULL);
  const char *name = fireside_profile_get_name (run->profile);
  const char *own_title = fireside_profile_get_title (run->profile);
  g_autofree char *title = fireside_make_printable (self->title != NULL ? self->title
                                                    : own_title != NULL ? own_title
                                                                        : name);
  g_autofree char *total = fireside_describe_total (run, FIRESIDE_NUMBERS_PLAIN);
  g_autofree char *filters = fireside_describe_filters (self->analysis, FIRESIDE_NUMBERS_PLAIN);

  fireside_picture_set_title (picture, title);
  fireside_page_add_paragraph (picture, title, FIRESIDE_FONT_TITLE, picture->palette->text);
  if (g_str_equal (title, name))
    fireside_page_add_remark (picture, "%s", total);
  else
    fireside_page_add_remark (picture, "%s: %s", name, total);
  fireside_page_add_paragraph (picture, filters, FIRESIDE_FONT_BODY, picture->palette->dim_text);

  if (matches != NULL)
    {
      g_autofree char *share =
          fireside_describe_matches (self->analysis, matches, FIRESIDE_NUMBERS_PLAIN);

      fireside_page_add_remark (picture, _ ("Search for “%s”: %s"), self->search,
                                share != NULL ? share : FIRESIDE_DASH);
    }
}

static FiresidePicture *
draw (const FiresideScene *self,
      FiresideTypeface *typeface,
      GCancellable *cancellable,
      GError **error)
{
  g_autoptr (FiresidePicture) picture =
      fireside_picture_new (typeface, fireside_palette_get (self->dark));
  g_autofree guint8 *matches = NULL;

  if (self->search != NULL)
    {
      matches =
          fireside_search (fireside_analysis_get_catalog (self->analysis), self->search,
                           FIRESIDE_SEARCH_REGEX | FIRESIDE_SEARCH_SMART_CASE, cancellable, error);
      if (matches == NULL)
        return NULL;
    }

  picture->width = self->width;
  fireside_page_take (picture, FIRESIDE_PAGE_MARGIN - 4);
  draw_heading (self, matches, picture);
  fireside_page_take (picture, SECTION_GAP);

  if (!fireside_scene_draw_flame (self, matches, picture, cancellable, error))
    return NULL;

  fireside_page_take (picture, FIRESIDE_PAGE_MARGIN - 4);
  return g_steal_pointer (&picture);
}

GBytes *
fireside_scene_export (const FiresideScene *self,
                       FiresideExportFormat format,
                       GCancellable *cancellable,
                       GError **error)
{
  g_autoptr (FiresideTypeface) typeface = fireside_typeface_new_for_export ();
  g_autoptr (FiresidePicture) picture = draw (self, typeface, cancellable, error);

  if (picture == NULL)
    return NULL;
  return format == FIRESIDE_EXPORT_SVG ? fireside_picture_to_svg (picture)
                                       : fireside_picture_to_png (picture, self->scale, error);
}
